"""Subtitles that were timed for another copy of the film."""

import av
import numpy as np
import pytest
from clips import make_film, make_sound, tone

import coldopen
from coldopen.analysis.speech.transcript_files import srt_text
from coldopen.core.transcript import Sentence, Transcript, Word

RATE = 16_000
COUNT = 48
_random = np.random.default_rng(0)
LENGTHS = _random.uniform(2, 5, COUNT).round(1)
STARTS = (np.cumsum(LENGTHS + _random.uniform(1, 3, COUNT)) - LENGTHS + 10).round(1)


def words_of(number):
    return [f"Word{number}a", *(f"word{number}{letter}" for letter in "bcde"), "then."]


class PitchReader:
    """Hears the sentence whose number a tone's pitch gives."""

    name, heard = "pitch-reader", 0

    def languages(self, windows):
        return [{"es": 0.9, "en": 0.1} for _ in windows]

    def transcribe(self, windows, language):
        self.heard += len(windows)
        return [list(self._words(window)) for window in windows]

    def _words(self, window):
        loud = np.abs(window[: len(window) // 160 * 160]).reshape(-1, 160).max(axis=1) > 0.01
        for first, last in np.flatnonzero(np.diff(loud, prepend=0, append=0)).reshape(-1, 2):
            pitch = np.abs(np.fft.rfft(window[first * 160 :][:RATE], RATE)).argmax()
            times = np.linspace(first / 100, last / 100, 7).tolist()
            for n, text in enumerate(words_of(round((pitch - 200) / 10))):
                yield Word(times[n], times[n + 1], f" {text}")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    sound = np.zeros(round(STARTS[-1] + 7) * RATE, "f4")
    for number, (start, length) in enumerate(zip(STARTS, LENGTHS, strict=True)):
        said = tone(length, 200 + 10 * number, RATE)
        sound[round(start * RATE) :][: len(said)] = said
    make_sound(path := tmp_path_factory.mktemp("film") / "a.wav", sound, RATE)
    return path


@pytest.fixture
def read(film, tmp_path, models):
    models.transcriber = models.careful_transcriber = PitchReader()

    def read(starts, text=lambda n: " ".join(words_of(n)), extra=(), language="en"):
        rows = [Sentence(a, a + LENGTHS[n], text(n)) for n, a in enumerate(starts)]
        (tmp_path / "a.srt").write_text(srt_text(Transcript("en", (*rows, *extra))))
        options = {"subtitles": tmp_path / "a.srt", "folder": tmp_path, "language": language}
        return coldopen.open(film, models=models, **options).transcript

    return read


def starts_of(transcript):
    return [sentence.start for sentence in transcript.sentences]


def test_subtitles_that_fit_are_not_touched_and_nothing_is_transcribed(read, models, caplog):
    assert starts_of(read(STARTS - 0.3)) == pytest.approx(STARTS - 0.3)
    assert (models.transcriber.heard, caplog.text) == (0, "")


@pytest.mark.parametrize(
    "shown",
    [
        STARTS - 8,
        STARTS + 2,
        STARTS + 36_000,
        STARTS * 25 / 23.976 + 3,
        STARTS + 40 * (np.arange(COUNT) >= 30),
        STARTS + 5 * (np.arange(COUNT) >= 10) + 9 * (np.arange(COUNT) >= 44),
    ],
    ids=["early", "late", "ten hours", "frame rate", "a break", "two breaks"],
)
def test_subtitles_are_moved_to_where_they_are_said(read, caplog, shown):
    assert starts_of(read(shown)) == pytest.approx(STARTS, abs=0.35)
    assert "out of step" in caplog.text


def test_a_scene_that_was_cut_from_the_film_is_left_out(read, caplog):
    cut = [Sentence(STARTS[30] + 5 * n, STARTS[30] + 5 * n + 4, f"Gone {n}.") for n in range(6)]
    found = read(STARTS + 30 * (np.arange(COUNT) >= 30), extra=cut)
    assert starts_of(found) == pytest.approx(STARTS, abs=0.35)
    assert "6 of their sentences are not heard" in caplog.text


def test_a_translation_is_moved_by_its_pauses(read):
    found = read(STARTS - 8, lambda n: f"Line {n} is in some other words here.")
    assert starts_of(found) == pytest.approx(STARTS, abs=0.2)


def test_another_films_subtitles_keep_their_times_with_a_warning(read, caplog):
    shown = np.arange(COUNT) * 5.5
    assert starts_of(read(shown, lambda n: f"This is line {n} of another.")) == pytest.approx(shown)
    assert "could not be matched" in caplog.text


def test_of_two_languages_the_spoken_one_is_taken(read):
    both = "The ferry left the harbour on day {0}.\nEl barco salió del puerto el día {0}."
    found = read(STARTS, both.format, language=None)
    assert (found.language, found.sentences[3].text) == (
        "es",
        "El barco salió del puerto el día 3.",
    )


@pytest.mark.parametrize("hours", [0, 1])
def test_cues_may_count_from_the_films_timecode(tmp_path, models, hours):
    plain, path = make_film(tmp_path / "plain.mp4", [4]), tmp_path / "a.mov"
    with av.open(plain) as source, av.open(path, "w") as target:
        target.metadata["timecode"] = "01:00:00:00"
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in (each for each in source.demux() if each.dts is not None):
            packet.stream = stream
            target.mux(packet)
    (tmp_path / "a.srt").write_text(f"1\n0{hours}:00:01,000 --> 0{hours}:00:03,000\nIt left.\n")
    project = coldopen.open(path, subtitles=tmp_path / "a.srt", models=models)
    assert starts_of(project.transcript) == [1]
