import json
from hashlib import sha256
from itertools import pairwise
from zipfile import ZipFile

import numpy as np
import pytest
from clips import make_sound, tone
from fakes import STORY
from hypothesis import given, settings
from hypothesis import strategies as st

import coldopen
from coldopen.analysis.speakers.clustering import voices_of
from coldopen.analysis.speakers.telephone import is_telephone
from coldopen.analysis.speakers.voices import with_speakers
from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.analysis.speech.transcript_files import srt_text
from coldopen.core.errors import ModelError
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.lab.speakers import as_table, measure
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound
from coldopen.models.catalogue import Models
from coldopen.models.wheels import download_wheel
from coldopen.store.cache import Cache
from coldopen.text.sentences import joined_sentences, sentence_from

RATE = 16_000


def talk(path, voices):
    """A four-second sentence every six seconds, for each voice in turn."""
    silence = np.zeros(2 * RATE, "f4")
    sounds = (tone(4, 1000 * who + 200 + 7 * n, RATE) for n, who in enumerate(voices))
    make_sound(path, np.concatenate([part for sound in sounds for part in (silence, sound)]), RATE)
    return path


def speakers(project):
    return [sentence.speaker for sentence in project.transcript.sentences]


def test_voices_are_numbered_as_they_are_first_heard_and_a_name_holds(tmp_path, models):
    path = talk(tmp_path / "a.wav", [2, 2, 0, 1, 0, 2])
    project = coldopen.open(path, models=models)
    rows = json.loads(project.write_transcript()[0].read_text())["sentences"]
    assert [row["speaker"] for row in rows] == [f"Speaker {n}" for n in (1, 1, 2, 3, 2, 1)]
    project.rename_speaker("Speaker 2", "Ada")
    assert coldopen.open(path, models=models).transcript.speakers == [
        "Speaker 1",
        "Ada",
        "Speaker 3",
    ]


def test_a_label_given_once_names_that_voice_throughout(tmp_path, models):
    texts = [*STORY[:4], f"ADA: {STORY[4]}", STORY[5]]
    rows = tuple(Sentence(6 * n + 2, 6 * n + 6, text) for n, text in enumerate(texts))
    (tmp_path / "a.srt").write_text(srt_text(Transcript("en", rows)))
    path = talk(tmp_path / "a.wav", [0, 1, 0, 0, 1, 0])
    found = speakers(coldopen.open(path, subtitles=tmp_path / "a.srt", models=models))
    assert found == ["Speaker 1", "ADA", "Speaker 1", "Speaker 1", "ADA", "Speaker 1"]


def test_without_the_model_there_are_still_words(tmp_path, models, caplog, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("COLDOPEN_MODELS", str(tmp_path / "models"))
    del models.speaker_encoder
    assert speakers(coldopen.open(talk(tmp_path / "a.wav", [0, 1]), models=models)) == [None] * 2
    assert "Speakers are not told apart" in caplog.text


def test_a_wheel_with_another_digest_is_refused(tmp_path, monkeypatch):
    with ZipFile(wheel := tmp_path / "weights-1.0-py3-none-any.whl", "w") as archive:
        archive.writestr(
            "weights-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: weights\nVersion: 1.0\n"
        )
        archive.writestr("weights-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    download_wheel("weights==1.0", sha256(wheel.read_bytes()).hexdigest(), tmp_path / "good")
    assert (tmp_path / "good" / wheel.name).read_bytes() == wheel.read_bytes()
    with pytest.raises(ModelError, match="Cannot download weights"):
        download_wheel("weights==1.0", "0" * 64, tmp_path / "bad")


@settings(max_examples=25)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=40), st.integers(0, 99))
def test_the_number_of_voices_is_found(truth, seed):
    random = np.random.default_rng(seed)
    seconds = random.uniform(3, 8, len(truth)).astype("f4")
    noise = random.normal(size=(len(truth), 64)) * np.sqrt(0.4 / 64 / seconds)[:, None]
    vectors = (0.6 * np.eye(64)[truth] + 0.8 * np.eye(64)[9] + noise).astype("f4")
    found = voices_of(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), seconds)
    assert len(set(zip(truth, found, strict=True))) == len(set(truth)) == len(set(found))


def test_the_lab_scores_reference_turns_and_joined_voices(tmp_path, models):
    (folder := tmp_path / "clips").mkdir()
    talk(folder / "a.wav", [0, 1, 1, 1])
    lines = (f"SPEAKER a 1 {6 * n + 2} 4 <NA> <NA> {who}\n" for n, who in enumerate("xyyx"))
    (folder / "a.rttm").write_text("".join(lines))
    voices = [talk(tmp_path / f"{who}.wav", [who] * 3) for who in (0, 1)]
    table = as_table(measure([folder, *voices], 1, 0, models))
    assert "| reference clips | 1 | 4 | 75.0% |" in table
    assert "| one voice | 2 | 6 | 100.0% | 100.0% | 2 |" in table
    assert "| 2 voices joined | 1 | 6 | 100.0% | 100.0% | 1 |" in table


def said_in(span, count):
    edges = np.linspace(span.start, span.end, count + 1).tolist()
    return sentence_from([Word(a, b, f" w{n}") for n, (a, b) in enumerate(pairwise(edges))])


def found_in(path, sentences, models, may_part=True):
    track = Soundtrack(probe(path), models.detector, Cache())
    transcript = Transcript("en", tuple(sentences))
    encoder = models.speaker_encoder
    return with_speakers(transcript, track, (), encoder, Cache(), may_part=may_part).sentences


@pytest.mark.parametrize("may_part", [True, False])
def test_a_sentence_is_parted_in_the_pause_where_another_voice_takes_over(
    tmp_path, models, may_part
):
    gap, pause = np.zeros(2 * RATE, "f4"), np.zeros(RATE // 2, "f4")
    one, other = tone(4, 200, RATE), tone(4, 1200, RATE)
    sound = np.concatenate([one, gap, other, gap, one, pause, other])
    make_sound(tmp_path / "a.wav", sound, RATE)
    halves = said_in(Span(12, 16), 8), said_in(Span(16.5, 20.5), 8)
    sentences = said_in(Span(0, 4), 8), said_in(Span(6, 10), 8), joined_sentences(halves)
    found = found_in(tmp_path / "a.wav", sentences, models, may_part)
    assert [s.span for s in found[2:]] == [s.span for s in (halves if may_part else sentences[2:])]
    if may_part:
        assert [s.speaker for s in found] == ["Speaker 1", "Speaker 2"] * 2


@pytest.mark.parametrize(
    ("band", "expected"), [((300, 3400), True), ((300, 7000), False), ((60, 3400), False)]
)
def test_a_telephone_has_neither_bass_nor_treble(band, expected):
    hertz = np.fft.rfftfreq(RATE, 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=RATE)) / (hertz + 300)
    assert is_telephone(np.fft.irfft(spectrum * (band[0] < hertz) * (hertz < band[1]))) is expected
    assert not is_telephone(np.zeros(RATE))


@pytest.mark.real
def test_the_real_encoder_tells_two_readers_apart_even_in_one_sentence(shared, tmp_path):
    readers = [probe(shared / f"footage/speech/{name}.opus") for name in ("english", "spanish")]
    truth = [0, 0, 1, 0, 1, 1, 0, 1]
    sounds = [
        read_sound(readers[who], Span(9 * n, 9 * n + 4), rate=RATE) for n, who in enumerate(truth)
    ]
    make_sound(tmp_path / "a.wav", np.concatenate(sounds), RATE)
    sentences = [*(said_in(Span(4 * n, 4 * n + 4), 8) for n in range(6)), said_in(Span(24, 32), 16)]
    found = found_in(tmp_path / "a.wav", sentences, Models())
    assert [sentence.speaker for sentence in found] == [f"Speaker {who + 1}" for who in truth]
    assert found[-1].start == pytest.approx(28, abs=0.5)


def test_microphones_tell_alike_voices_apart(tmp_path, models):
    channels = np.zeros((26 * RATE, 2), "f4")
    for turn in range(4):
        said = tone(4, 200 + 7 * turn, RATE)
        channels[(6 * turn + 1) * RATE :, turn % 2][: len(said)] = said
    make_sound(tmp_path / "a.wav", channels, RATE)
    project = coldopen.open(tmp_path / "a.wav", models=models)
    assert speakers(project) == ["Speaker 1", "Speaker 2"] * 2
