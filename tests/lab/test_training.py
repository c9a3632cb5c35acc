import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import coldopen
from coldopen.core import progress
from coldopen.core.errors import InputError
from coldopen.lab.metrics.matching import match_frames
from coldopen.lab.networks.header import KEY, read_header
from coldopen.lab.networks.highlight import Highlighter
from coldopen.lab.networks.network import space
from coldopen.lab.networks.retriever import Retriever
from coldopen.lab.sampled_film import OpenedItem
from coldopen.lab.training.mmsum import cover_labels
from coldopen.lab.training.train import train

pytestmark = pytest.mark.usefixtures("one_torch_thread", "toy")
TINY = {"width": 16, "layers": 1, "prior_layers": 1, "rate": 0.01, "batch": 3}


@pytest.mark.parametrize("kind", ["retriever", "highlight", "segmenter", "lgss"])
def test_each_network_learns_what_holds_for_films_left_out(trained, kind):
    for curve in trained(kind)[1].values():
        before, after = curve.losses["test"]
        assert after < 0.95 * before


def test_the_highlight_scorer_learns_that_teasers_use_close_ups(trained, toy_items, models):
    [film] = [OpenedItem(item, models) for item in toy_items if item.split == "test"]
    network = Highlighter.load(trained("highlight")[0], models.embedder)
    [curve] = network.curves(film.body.embed([film.item.title]), film.body.vectors)
    used = np.isin(np.arange(len(curve)), match_frames(film.teaser, film.body))
    assert curve[used].mean() > curve[~used].mean()


def test_an_interrupted_run_resumes_to_the_same_weights(toy_items, models, tmp_path):
    def weights(name, listener=lambda task: None, **options):
        with progress.listening(listener):
            train("retriever", toy_items[:5], tmp_path / name, models, epochs=3, **TINY, **options)
        return load_file(tmp_path / name)

    def interrupt(task):
        if task.name == "Training the prior" and task.done > task.total * 0.7 and not task.finished:
            raise KeyboardInterrupt

    whole, seen = weights("whole"), []
    with pytest.raises(KeyboardInterrupt):
        weights("broken", interrupt)
    resumed = weights(
        "broken", lambda t: t.name == "Training the prior" and seen.append(t.done / t.total)
    )
    assert seen[1] == pytest.approx(2 / 3)
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    reseeded = weights("broken", seed=1)
    assert not torch.equal(whole["plain.head.weight"], reseeded["plain.head.weight"])


def test_films_without_teasers_are_their_own_pairs(toy_items, models, tmp_path):
    items = [item.model_copy(update={"teaser": None}) for item in toy_items]
    curves = train("retriever", items, tmp_path / "w", models, epochs=3, **TINY)
    before, after = curves["transformer"].losses["test"]
    assert after < before


@pytest.mark.parametrize(("method", "kind"), [("learned", "retriever"), ("threshold", "highlight")])
def test_the_product_cuts_with_trained_weights(trained, toy_items, models, tmp_path, method, kind):
    [item] = [item for item in toy_items if item.split == "test"]
    (tmp_path / "script.txt").write_text("\n".join(line.text for line in item.teaser.lines))
    project = coldopen.open(item.body.path, folder=tmp_path, models=models, title="")
    teaser = project.teaser(method=method, weights=trained(kind)[0], script=tmp_path / "script.txt")
    assert [beat.text for beat in teaser.plan.beats] == [line.text for line in item.teaser.lines]
    for beat in teaser.plan.beats:
        assert sum(clip.length for clip in beat.clips) > models.voice().speak(beat.text).seconds


def test_the_prior_is_seeded_and_varies(trained, models):
    network = Retriever.load(trained("retriever")[0], models.embedder)
    lines = models.embedder.embed_texts(["A red circle."])
    [one], [again], [other] = (network.predict(lines, [70], seed=seed) for seed in (0, 0, 1))
    assert np.array_equal(one, again) and not np.allclose(one, other, atol=1e-3)
    np.testing.assert_allclose(np.linalg.norm(one, axis=1), np.ones(70), atol=1e-5)


def test_wrong_weights_are_refused_in_a_sentence(trained, models, tmp_path, toy_items):
    path = trained("retriever")[0]
    newer = read_header(path).model_copy(update={"version": 2}).model_dump_json()
    save_file(load_file(path), tmp_path / "newer", {KEY: newer})
    save_file({}, tmp_path / "hollow", {KEY: read_header(path).model_dump_json()})
    (tmp_path / "notes").write_text("My notes")
    causes = {
        "newer": "format 2",
        "hollow": "do not match",
        "notes": "not a weights",
        "no": "is no",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            Retriever.load(tmp_path / name, models.embedder)
    with pytest.raises(InputError, match="holds retriever weights"):
        Highlighter.load(path, models.embedder)
    with pytest.raises(InputError, match="not a weights file"):
        train("retriever", toy_items, tmp_path / "notes", models)
    models.embedder.name = "google--other--int8-1"
    with pytest.raises(InputError, match="not google/other;"):
        Retriever.load(path, models.embedder)
    assert space("mine-0123abcd--int8-1") == space("mine-89abcdef--int8-2") == "mine"


def test_both_kinds_of_cover_label():
    frames, cover = np.array([[1, 0], [0.6, 0.8], [-1, 0]], "f4"), np.array([1, 0], "f4")
    assert cover_labels(frames, cover, "smooth").tolist() == pytest.approx([1, 0.6, 0])
    assert cover_labels(frames, cover, "max").tolist() == [1, 0, 0]


@pytest.fixture
def tiny_t5(tmp_path, toy_items):
    """An untrained T5 that knows the toy films' words."""
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

    tokenizer = Tokenizer(models.WordLevel(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    texts = [line.text for item in toy_items for line in item.body.lines]
    specials = trainers.WordLevelTrainer(
        special_tokens=["<pad>", "</s>", "<unk>"], show_progress=False
    )
    tokenizer.train_from_iterator([*texts, "Shapes on"], specials)
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>")
    fast.save_pretrained(tmp_path / "t5")
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=len(fast), decoder_start_token_id=0, **shape)
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(len(fast), 32))  # untied, as in mT5
    model.save_pretrained(tmp_path / "t5")
    return tmp_path / "t5"


def test_the_mmsum_model_learns_titles_and_covers_jointly(lab, toy, tiny_t5, tmp_path):
    weights = tmp_path / "mmsum.safetensors"
    shape = ["--base", tiny_t5, "--layers", 1, "--reads", 48, "--rate", 0.005, "--epochs", 12]
    assert lab("train", "summarizer", toy, "-o", weights, *shape, "--labels", "max").exit_code == 0
    skips = ["--skip", "meteor", "--skip", "spice", "--skip", "bertscore"]
    methods = ["cover+summarizer", "uniform", f"hf:model={tiny_t5}"]
    lab("run", toy, *methods, "--weights", weights, *skips, "-o", tmp_path)
    cells = json.loads((tmp_path / "table.json").read_text())
    means = {(c["method"], c["metric"]): c["mean"] for c in cells if "segment" in c["table"]}
    assert means[methods[0], "ROUGE-1"] > 60 > means[methods[2], "ROUGE-1"]
    assert (methods[0], "SSIM") in means
    assert len(list((tmp_path / "thumbnails").glob("*.jpg"))) == 1
