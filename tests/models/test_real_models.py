"""The default models, each on a job whose answer is plain."""

import json
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from coldopen.core.errors import ModelError
from coldopen.models import hub
from coldopen.models.catalogue import Models

pytestmark = pytest.mark.real

EVERY_MODEL = """
import json, sys
import numpy as np
from coldopen.models.catalogue import Models

models = Models(device="cpu")
speech = models.voice().speak("The lighthouse keeper burned her furniture.")
times = np.arange(0, speech.seconds, 1 / 16000) * speech.rate
sound = np.interp(times, np.arange(len(speech.samples)), speech.samples).astype(np.float32)
models.detector.detect(sound)
models.embedder.embed_texts(["a tower"])
models.encoder("en").encode(["a tower"])
models.judge.support([("It rains.", "It is wet.")])
chats = [
    [{"role": "user", "content": f"What is the capital of {country}? Answer in one word."}]
    for country in ("France", "Japan")
]
print(json.dumps({
    "heard": "".join(word.text for word in models.transcriber.transcribe([sound], "en")[0]),
    "replies": models.writer.complete(chats, max_tokens=8, one_line=True),
    "heavy": [name for name in ("torch", "transformers", "huggingface_hub") if name in sys.modules],
}))
"""


@pytest.fixture(scope="module")
def real():
    return Models(device="cpu")


@pytest.fixture(scope="module")
def run(real, watched):
    for job in ("transcriber", "embedder", "writer", "judge", "english_encoder", "voice"):
        hub.prepared(real.recipes()[job])
    return watched([sys.executable, "-c", EVERY_MODEL])


def test_a_run_needs_neither_the_network_nor_torch(run):
    assert run.connections == []
    assert run.left_at_home == []
    assert json.loads(run.output)["heavy"] == []


def test_the_writer_answers_each_chat(run):
    first, second = json.loads(run.output)["replies"]
    assert "Paris" in first
    assert "Tokyo" in second


def test_the_voice_is_understood(run):
    assert "furniture" in json.loads(run.output)["heard"]


def test_the_voice_keeps_its_pace_and_has_no_silence_at_its_ends(real):
    first, second = (real.voice().speak("Who was she? Nobody knows.") for _ in range(2))
    assert first.seconds == pytest.approx(second.seconds, abs=0.1)
    for end in (first.samples[: first.rate // 10], first.samples[-first.rate // 10 :]):
        assert np.abs(end).max() > 0.005
    assert real.voice().speak(" … ").seconds == 0


def test_a_voice_can_be_a_file(real, tmp_path):
    file = next(hub.prepared(real.voice().recipe).rglob("*.onnx"))
    assert real.voice(str(file)).language == "en"
    (tmp_path / "cut.onnx").write_bytes(file.read_bytes()[:1000])
    (tmp_path / "cut.onnx.json").write_bytes(file.with_suffix(".onnx.json").read_bytes())
    with pytest.raises(ModelError, match="not a Piper voice"):
        real.voice(str(tmp_path / "cut.onnx")).speak("Hello.")


@pytest.mark.parametrize(
    ("language", "alike"), [("en", "A kitten sleeps on a rug."), ("es", "El gato duerme.")]
)
def test_sentences_are_alike_by_meaning_whatever_their_batch(real, language, alike):
    encoder = real.encoder(language)
    texts = ["The cat is asleep.", "Share prices fell sharply. " * 100, alike, ""]
    vectors = encoder.encode(texts)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.3
    assert encoder.encode(texts[:1])[0] @ vectors[0] > 0.999
    assert encoder.encode([]).shape == (0, 384)


def test_the_judge_supports_only_what_follows(real):
    evidence = "The bridge was finished in 1932, after eight years of work."
    claims = ["The bridge took eight years.", "The bridge was never finished.", "It fell down."]
    support = real.judge.support([(evidence, claim) for claim in claims])
    assert support[0] > 0.8
    assert support[1:].max() < 0.1


def test_pictures_match_their_descriptions_on_both_back_ends(real):
    pictures = [Image.new("RGB", (224, 224), "white") for _ in range(2)]
    ImageDraw.Draw(pictures[0]).ellipse((40, 40, 184, 184), "red")
    ImageDraw.Draw(pictures[1]).rectangle((40, 40, 184, 184), "blue")
    pictures, texts = [np.array(picture) for picture in pictures], ["a red disc", "A blue square."]
    seen, read = real.embedder.embed_images(pictures), real.embedder.embed_texts(texts)
    assert (read @ seen.T).argmax(axis=1).tolist() == [0, 1]
    on_torch = Models(device="torch-cpu").embedder
    assert (on_torch.embed_images(pictures) * seen).sum(axis=1).min() > 0.98
    assert (on_torch.embed_texts(texts) * read).sum(axis=1).min() > 0.99


def test_the_voice_sounds_the_same_in_each_run():
    first, second = (Models().voice().speak("The tide came in.").samples for _ in range(2))
    np.testing.assert_allclose(first, second, atol=1e-3)


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_sentence_is_clear_after_the_one_that_it_leans_on(real, language):
    opening, leaning = {
        "en": ("A lighthouse keeper lived on a rock.", "He had to row there from it every week."),
        "de": ("Ein Wärter lebte auf einem Felsen.", "Er musste jede Woche von dort rudern."),
    }[language]
    together, alone, long = real.run_scorer(language).score(
        [[opening, leaning], [leaning, opening], [opening] * 90]
    )
    assert together[0].clear > alone[0].clear and together[1].baffling < alone[0].baffling
    assert len(long) == 90


def test_the_speaker_encoder_is_the_network_that_was_published(real):
    import torch
    from safetensors.torch import load_file

    from coldopen.models import speaker_encoder

    weights = load_file(hub.prepared(real.speaker_encoder.recipe) / speaker_encoder.WEIGHTS)
    layers = {"lstm": torch.nn.LSTM(40, 256, 3), "linear": torch.nn.Linear(256, 256)}
    torch.nn.ModuleDict(layers).load_state_dict(weights, strict=False)
    sound = real.voice().speak("The tide came in over the sands.").samples
    sounds = [sound[start:] / sound.std() for start in (0, 9000)]
    spectra = torch.tensor(np.stack([speaker_encoder._spectra(each) for each in sounds], axis=1))
    expected = layers["linear"](layers["lstm"](spectra)[0][-1]).relu().detach().numpy()
    cosines = (real.speaker_encoder.encode(sounds) * expected).sum(axis=1)
    assert (cosines / np.linalg.norm(expected, axis=1)).min() > 0.999
