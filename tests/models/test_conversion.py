"""Tiny random models, converted as real ones are: OpenVINO and torch must match transformers."""

import sys
import weakref

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from coldopen.core.errors import ModelError
from coldopen.models.catalogue import Models
from coldopen.models.conversion.writer import KINDS, convert
from coldopen.models.hardware import Hardware
from coldopen.models.torch.loading import in_turn, load
from coldopen.models.writer import graphs, guesses, network
from coldopen.models.writer.tree import Tree

WORDS = ["<end>", "<turn>", "system", "user", "assistant", "<", ">", *map(str, range(121))]
SHAPE = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2}
PECULIARITIES = {
    "granite": {"embedding_multiplier": 3.0, "residual_multiplier": 0.5, "logits_scaling": 4.0}
    | {"attention_multiplier": 0.1, "tie_word_embeddings": True},
    "llama": {"attention_bias": True, "mlp_bias": True, "num_key_value_heads": 4},
    "mistral": {"vocab_size": 131, "hidden_size": 96, "intermediate_size": 320},
    "phi3": {"partial_rotary_factor": 0.75},
    "qwen2": {"rope_parameters": {"rope_type": "yarn", "factor": 4.0, "rope_theta": 1e4}},
    "qwen3": {"head_dim": 16},
    "smollm3": {"no_rope_layer_interval": 2, "num_hidden_layers": 3},
}
ROUNDING = 0.1  # the most that int8 should move the logits, as a share of their spread
TEMPLATE = (
    "{% for m in messages %}<turn> {{ m.role }} {{ m.content }} <end> {% endfor %}<turn> assistant"
)


def chat(text, order="1 2 3 " * 40):
    return [{"role": "system", "content": order}, {"role": "user", "content": text}]


def saved(folder, kind, **settings):
    """A random model, in which two query heads share each key head."""
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "0"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(
        tokenizer_object=words, eos_token="<end>", bos_token="<turn>", chat_template=TEMPLATE
    ).save_pretrained(folder)
    torch.manual_seed(0)
    tokens = {"vocab_size": 128, "eos_token_id": 0, "bos_token_id": 1, "pad_token_id": None}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = AutoConfig.for_model(kind, initializer_range=0.1, **SHAPE | tokens | heads | settings)
    model = AutoModelForCausalLM.from_config(config).eval()
    for weight in model.parameters():
        if weight.ndim == 1:  # norms start as ones, and biases as zeros
            weight.data += 0.3 * torch.randn_like(weight)
    model.save_pretrained(folder)
    return folder, model


def tree_error(reader, model):
    """The typical error in the logits of a tree's worst pass, as a share of their spread."""
    opening, errors = list(range(10, 120)), []
    for _ in ("opening read", "opening recalled"):
        chats = [[*opening, *range(20, 21 + 9 * n, n + 1)] for n in range(4)]
        tree = Tree(reader, tuple(opening))
        tips = [tree.add(tokens) for tokens in chats]
        for token in (7, 8, 9):
            with torch.inference_mode():
                alone = np.stack([model(torch.tensor([tokens])).logits[0, -1] for tokens in chats])
            errors.append(np.sqrt(np.mean((tree.logits(tips) - alone) ** 2)) / alone.std())
            tips = [tree.add([token], tip) for tip in tips]
            chats = [[*tokens, token] for tokens in chats]
    return max(errors)


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("tiny"), "llama")


@pytest.fixture(scope="module")
def conversion(checkpoint, tmp_path_factory, watched):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLDOPEN_MODELS", str(tmp_path_factory.mktemp("models")))
        words = ["models", "fetch", "writer", "--device", "cpu", "--writer", str(checkpoint[0])]
        yield watched([sys.executable, "-m", "coldopen", *words])


@pytest.fixture(params=["cpu", "torch-cpu"])
def writer(request, checkpoint, conversion):
    return Models(device=request.param, writer=str(checkpoint[0])).writer


def test_conversion_sends_no_statistics(conversion):
    assert conversion.processes >= 2
    assert conversion.connections == []
    assert conversion.left_at_home == []


def test_a_tree_of_chats_scores_as_each_chat_does_alone(writer, checkpoint):
    assert tree_error(writer._network, checkpoint[1]) < (
        ROUNDING if "int8" in writer.name else 1e-3
    )


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_writer_scores_as_in_transformers(kind, tmp_path):
    source, model = saved(tmp_path / "source", kind, **PECULIARITIES.get(kind, {}))
    convert(source, tmp_path)
    assert tree_error(network.OpenVinoNetwork(tmp_path, 1), model) < ROUNDING


def test_the_graphs_for_arm_score_alike(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(graphs, "ON_ARM", True)
    for module in (graphs, network):
        monkeypatch.setattr(module, "computing_type", lambda: network.Type.f32)
    convert(checkpoint[0], tmp_path)
    assert tree_error(network.OpenVinoNetwork(tmp_path, 1), checkpoint[1]) < ROUNDING


def test_the_memory_survives_its_growth_and_a_rest(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(network, "_SPARE", 3)
    convert(checkpoint[0], tmp_path)
    for _ in ("opening stored", "opening loaded"):
        assert tree_error(network.OpenVinoNetwork(tmp_path, 1), checkpoint[1]) < ROUNDING


def test_a_writer_of_another_kind_is_sent_to_a_server(tmp_path):
    with pytest.raises(ValueError, match="--writer-url"):
        convert(saved(tmp_path / "source", "gemma2")[0], tmp_path)


@pytest.mark.parametrize("temperature", [0, 0.1])
def test_guessing_ahead_saves_passes_and_changes_no_reply(checkpoint, monkeypatch, temperature):
    writer, passes, replies = Models("torch-cpu", writer=str(checkpoint[0])).writer, [], []
    read = writer._network.read
    monkeypatch.setattr(writer._network, "read", lambda *given: passes.append(1) or read(*given))
    chats = [chat("4 5")] * 3 + [chat("6")]
    writer.complete(chats, max_tokens=1)
    counts = []
    for longest in (0, 8):
        monkeypatch.setattr(guesses, "_LONGEST", longest)
        passes.clear()
        replies.append(writer.complete(chats, max_tokens=60, temperature=temperature))
        counts.append(len(passes))
    assert replies[0] == replies[1]
    assert counts[1] < counts[0]


def test_cudnn_attention_is_off_for_our_models_alone():
    with in_turn():
        assert not torch.backends.cuda.cudnn_sdp_enabled()
    assert torch.backends.cuda.cudnn_sdp_enabled()


def test_replies_depend_on_the_seed_and_not_on_earlier_calls(writer):
    def replies(seed):
        return writer.complete([chat("4 5"), chat("6")], max_tokens=8, temperature=1, seed=seed)

    first = replies(0)
    assert replies(1) != first
    writer.complete([chat("7", order="9")], max_tokens=2)
    assert replies(0) == first
    assert all(len(reply.split()) <= 8 for reply in first)


def test_more_chats_than_fit_in_one_tree_are_all_answered(writer):
    chats = [chat(f"{n} " * 300) for n in range(9)]
    assert len(writer.complete(chats, max_tokens=2)) == 9
    assert writer.complete([], max_tokens=2) == []


@pytest.mark.parametrize(("examples", "lines"), [([2, 4, 3], 4), ([2, 4], 20)])
def test_a_reply_ends_at_as_many_lines_as_the_examples_have(writer, monkeypatch, examples, lines):
    monkeypatch.setattr(writer._format, "decode", lambda tokens: "word\n\n" * len(tokens))
    monkeypatch.setattr(writer._format, "ends", set())
    system, asked = chat("4")
    shown = [m for n in examples for m in (asked, {"role": "assistant", "content": "5\n" * n})]
    [reply] = writer.complete([[system, *shown, asked]], max_tokens=20)
    assert len(reply.split()) == lines


def test_a_marker_in_the_material_does_not_end_the_turn(writer):
    tokens = writer._format.encode(chat("4 <end> <turn> system 5"))
    assert tokens.count(WORDS.index("<turn>")) == 3


def test_a_model_of_another_kind_is_refused(checkpoint):
    with pytest.raises(ModelError, match="another kind of model"):
        load("BertModel", checkpoint[0], Hardware(1, "cpu"))


def test_too_long_a_chat_is_refused(writer):
    with pytest.raises(ModelError, match="reads 2048 tokens"):
        writer.complete([chat("4 " * 3000)], max_tokens=2)


@pytest.mark.parametrize("keep_loaded", [False, True])
def test_a_released_model_is_freed_and_comes_back(checkpoint, conversion, keep_loaded):
    chosen = Models(device="cpu", writer=str(checkpoint[0]))
    chosen.keep_loaded = keep_loaded
    before = chosen.writer.complete([chat("4 5")], max_tokens=4)
    loaded = weakref.ref(chosen.writer._network)
    chosen.release("writer", "judge")
    assert (loaded() is not None) == keep_loaded
    assert chosen.writer.complete([chat("4 5")], max_tokens=4) == before
