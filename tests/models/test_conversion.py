"""Tiny random models, converted as real ones are: OpenVINO and torch must match transformers."""

import sys
import weakref

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    LlamaConfig,
    LlamaForCausalLM,
    PreTrainedTokenizerFast,
    Qwen3Config,
    Qwen3ForCausalLM,
)

from coldopen.core.errors import ModelError
from coldopen.models.catalogue import Models
from coldopen.models.hardware import Hardware
from coldopen.models.torch.loading import load
from coldopen.models.torch.writer import TorchNetwork
from coldopen.models.writer.tree import Tree

WORDS = ["<end>", "<turn>", "system", "user", "assistant", "<", ">", *map(str, range(121))]
SHAPE = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2}
TEMPLATE = (
    "{% for m in messages %}<turn> {{ m.role }} {{ m.content }} <end> {% endfor %}<turn> assistant"
)


def chat(text, order="1 2 3 " * 40):
    return [{"role": "system", "content": order}, {"role": "user", "content": text}]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """Two query heads share each key head, which the default writer's do not."""
    folder = tmp_path_factory.mktemp("tiny")
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "0"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(
        tokenizer_object=words, eos_token="<end>", bos_token="<turn>", chat_template=TEMPLATE
    ).save_pretrained(folder)
    torch.manual_seed(0)
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = LlamaConfig(vocab_size=128, eos_token_id=0, initializer_range=0.1, **SHAPE, **heads)
    model = LlamaForCausalLM(config).eval()
    model.save_pretrained(folder)
    return folder, model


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
    opening = list(range(10, 120))
    for _ in ("opening read", "opening recalled"):
        chats = [[*opening, *range(20, 21 + 9 * n, n + 1)] for n in range(4)]
        tree = Tree(writer._network, tuple(opening))
        tips = [tree.add(tokens) for tokens in chats]
        for token in (7, 8, 9):
            with torch.inference_mode():
                alone = [checkpoint[1](torch.tensor([tokens])).logits[0, -1] for tokens in chats]
            error = np.abs(tree.logits(tips) - np.stack(alone))
            assert error.max() < (0.3 if "int8" in writer.name else 1e-3)
            assert np.stack(alone).std() > 1
            tips = [tree.add([token], tip) for tip in tips]
            chats = [[*tokens, token] for tokens in chats]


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


def test_a_marker_in_the_material_does_not_end_the_turn(writer):
    tokens = writer._format.encode(chat("4 <end> <turn> system 5"))
    assert tokens.count(WORDS.index("<turn>")) == 3


def test_a_model_of_another_kind_is_refused(checkpoint):
    with pytest.raises(ModelError, match="another kind of model"):
        load("BertModel", checkpoint[0], Hardware(1, "cpu"))


def test_the_larger_writers_architecture_reads_a_tree(tmp_path):
    torch.manual_seed(0)
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 16}
    config = Qwen3Config(vocab_size=128, initializer_range=0.1, **SHAPE, **heads)
    (model := Qwen3ForCausalLM(config).eval()).save_pretrained(tmp_path)
    tree = Tree(TorchNetwork(tmp_path, Hardware(1, "cpu")), (1, 2, 3))
    chats = [[1, 2, 3, 4, 5], [1, 2, 3, 6, 7]]
    with torch.inference_mode():
        alone = model(torch.tensor(chats)).logits[:, -1]
    np.testing.assert_allclose(tree.logits([tree.add(chat) for chat in chats]), alone, atol=1e-3)


def test_too_long_a_chat_is_refused(writer):
    with pytest.raises(ModelError, match="reads 2048 tokens"):
        writer.complete([chat("4 " * 3000)], max_tokens=2)


@pytest.mark.parametrize("keep_loaded", [False, True])
def test_a_released_model_is_freed_and_comes_back(checkpoint, conversion, keep_loaded):
    chosen = Models(device="cpu", writer=str(checkpoint[0]))
    chosen.keep_loaded = keep_loaded
    before = chosen.writer.complete([chat("4 5")], max_tokens=4)
    network = weakref.ref(chosen.writer._network)
    chosen.release("writer", "judge")
    assert (network() is not None) == keep_loaded
    assert chosen.writer.complete([chat("4 5")], max_tokens=4) == before
