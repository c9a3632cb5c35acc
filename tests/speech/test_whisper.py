import itertools
import re

import numpy as np
import pytest
from clips import make_sound, tone
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.signal import resample_poly

from coldopen.analysis.speech.hearing import Hearing
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.core.transcript import Transcript
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound
from coldopen.models.catalogue import TRANSCRIBER, Models
from coldopen.models.hardware import Hardware
from coldopen.models.whisper import Whisper, on_openvino
from coldopen.models.whisper.greedy import DecodedTokens, looped
from coldopen.models.whisper.spectrogram import spectrogram
from coldopen.models.whisper.timing import cheapest_path, timed_words
from coldopen.store.cache import Cache

RATE = 16_000
LINES = (
    "The old lighthouse stands on a small island.",
    "Every night the keeper climbed two hundred steps to light the lamp.",
    "Why did she never leave?",
)


def plain(text):
    return re.sub(r"[^\w']+", " ", text.lower().replace("200", "two hundred")).strip()


def error_rate(truth, heard):
    return pytest.importorskip("jiwer").wer(plain(truth), plain(heard))


def said(words):
    return "".join(word.text for word in words)


@pytest.mark.parametrize(
    ("tokens", "excess"),
    [([1, 2, *[7] * 24], 23), ([1, *[5, 6, 7] * 8], 21), ([*range(20)] * 3, 40), ([1, 2] * 4, 0)],
)
def test_loops_are_cut_and_real_repeats_are_not(tokens, excess):
    assert looped(tokens) == excess


@settings(derandomize=True, deadline=None, max_examples=60)
@given(arrays(float, (3, 6), elements=st.integers(-5, 5)))
def test_the_path_is_the_cheapest(costs):
    def cost(starts):
        edges = [*starts, 6]
        shared = sum(min(0, costs[r, b]) for r, b in enumerate(starts[1:]) if b > starts[r])
        rows = zip(costs, edges, edges[1:], strict=False)
        return shared + sum(row[a : max(b, a + 1)].sum() for row, a, b in rows)

    paths = ((0, *rest) for rest in itertools.combinations_with_replacement(range(6), 2))
    assert cost(cheapest_path(costs).tolist()) == min(map(cost, paths))


def test_tokens_join_into_words_in_every_script():
    parts = [
        b" \xc2\xbf",
        b"Qu",
        b"\xc3\xa9",
        b"?",
        b" \xe6\xb5",
        b"\xb7",
        "は".encode(),
        "。".encode(),
    ]
    attention = np.kron(np.eye(9, dtype="f4"), np.ones(10, "f4"))[:, None]
    decoded = DecodedTokens(list(range(8)), [1.0] * 8, list(attention))
    words = timed_words(
        decoded, 1.8, lambda ids: b"".join(parts[i] for i in ids).decode(errors="replace")
    )
    assert [word.text for word in words] == [" ¿Qué?", " 海", "は。"]
    assert [word.start for word in words] == pytest.approx([0.26, 0.86, 1.26], abs=0.05)


@pytest.mark.parametrize("mels", [80, 128])
def test_the_spectrogram_is_the_one_that_whisper_was_trained_on(mels):
    from transformers import WhisperFeatureExtractor

    sound = tone(3, rate=RATE) + np.random.default_rng(0).normal(0, 0.02, 3 * RATE).astype("f4")
    expected = WhisperFeatureExtractor(mels)(sound, sampling_rate=RATE).input_features[0]
    assert np.abs(spectrogram(sound, mels) - expected).max() < 1e-3


@pytest.fixture(scope="module")
def real():
    return Models(device="cpu")


@pytest.fixture(scope="module")
def spoken(real):
    speeches = [real.voice().speak(line) for line in LINES]
    return [resample_poly(speech.samples, RATE, speech.rate).astype("f4") for speech in speeches]


def chords(seconds):
    notes = (tone(0.5, 220 * 2 ** (step % 13 / 12), RATE, 0.2) for step in range(0, seconds * 8, 4))
    return np.concatenate(list(notes))


@pytest.mark.real
def test_speech_after_music_is_heard_at_its_times(real, spoken, tmp_path):
    parts = [chords(40), *(part for line in spoken for part in (line, np.zeros(RATE * 2, "f4")))]
    edges = np.cumsum([len(part) for part in parts]) / RATE
    path = make_sound(tmp_path / "a.wav", np.concatenate(parts), RATE)
    hearing = Hearing(probe(path), real, Cache())
    assert hearing.transcript.language == "en"
    for sentences in (heard := hearing.transcript.sentences, hearing.verified(heard)):
        assert error_rate(" ".join(LINES), " ".join(s.text for s in sentences)) < 0.1
        assert [t for s in sentences for t in (s.start, s.end)] == pytest.approx(edges[:6], abs=0.2)


@pytest.mark.real
def test_music_alone_gives_no_words(real, tmp_path):
    path = make_sound(tmp_path / "a.wav", chords(20), RATE)
    assert Hearing(probe(path), real, Cache()).transcript == Transcript(None)


@pytest.mark.real
def test_a_cartoon_of_grunts_and_laughs_gives_no_words(real, shared):
    media = probe(shared / "footage" / "big-buck-bunny.mp4")
    assert Hearing(media, real, Cache()).transcript == Transcript(None)


@pytest.mark.real
def test_a_window_is_heard_alike_in_any_batch(real, spoken):
    """Kernels round differently for each size of batch, which may tip a word that is in doubt."""
    alone = [word for sound in spoken for word in real.transcriber.transcribe([sound], "en")[0]]
    together = [w for words in real.transcriber.transcribe(spoken[::-1], "en")[::-1] for w in words]
    for one, other in zip(alone, together, strict=True):
        assert plain(one.text) == plain(other.text) or max(one.confidence, other.confidence) < 0.5
        assert one.end == pytest.approx(other.end, abs=0.1)
    with pytest.raises(InputError, match='"zu"'):
        real.transcriber.transcribe(spoken, "zu")


@pytest.mark.real
@pytest.mark.parametrize("other", ["torch", "without bfloat16"])
def test_every_back_end_agrees(real, spoken, other, monkeypatch):
    expected = real.transcriber.transcribe(spoken, "en")
    monkeypatch.setattr(on_openvino, "computing_type", lambda: on_openvino.ov.Type.f32)
    whisper = Whisper(TRANSCRIBER, Hardware(real.threads, "cpu" if other == "torch" else None))
    assert whisper.languages(spoken[:1])[0]["en"] > 0.9
    found = whisper.transcribe(spoken, "en")
    assert error_rate(*(" ".join(map(said, windows)) for windows in (expected, found))) < 0.1
    for ours, theirs in zip(expected, found, strict=True):
        assert theirs[-1].start == pytest.approx(ours[-1].start, abs=0.1)


@pytest.mark.real
@pytest.mark.parametrize(
    ("name", "language", "seconds", "most"),
    [("english", "en", 223, 0.059), ("spanish", "es", 25, 0.1)],
)
def test_word_error_rate_on_read_speech(real, shared, tmp_path, name, language, seconds, most):
    path = shared / "footage" / "speech" / f"{name}.opus"
    truth = path.with_suffix(".txt").read_text("utf-8")
    if seconds < probe(path).duration:
        path = make_sound(tmp_path / "a.wav", read_sound(probe(path), Span(0, seconds)), RATE)
        truth = ".".join(truth.split(".")[:2])
    transcript = Hearing(probe(path), real, Cache()).transcript
    assert transcript.language == language
    assert error_rate(truth, " ".join(sentence.text for sentence in transcript.sentences)) < most
