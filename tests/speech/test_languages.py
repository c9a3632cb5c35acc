"""Each stretch of a film is heard in the language that it is spoken in."""

import numpy as np
import pytest
from clips import make_sound, tone

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound
from coldopen.models.catalogue import Models

RATE = 16_000
LEVELS = {"e": 0.2, "s": 0.4, "f": 0.6}
CODES = {"e": "en", "s": "es", "f": "fr"}


class Bilingual:
    """A phrase's loudness is its language. Told another, it writes a doubtful "Garbled."."""

    name = "fake-bilingual"

    def __init__(self):
        self.asked = 0

    def phrases(self, window):
        peaks = np.abs(window[: len(window) // 160 * 160]).reshape(-1, 160).max(axis=1)
        edges = np.flatnonzero(np.diff(peaks > 0.05, prepend=False, append=False)).reshape(-1, 2)
        for first, last in edges.tolist():
            letter = min(LEVELS, key=lambda key: abs(LEVELS[key] - peaks[first:last].max()))
            yield first / 100, last / 100, CODES[letter]

    def languages(self, windows):
        self.asked += len(windows)
        spoken = [[code for *_, code in self.phrases(window)] for window in windows]
        return [{max(codes, key=codes.count): 1.0} for codes in spoken]

    def transcribe(self, windows, language):
        return [
            [
                Word(start, end, f" Said{code}.")
                if code == language
                else Word(start, end, " Garbled.", 0.3)
                for start, end, code in self.phrases(window)
            ]
            for window in windows
        ]


@pytest.fixture
def hear(tmp_path, models):
    def hear(letters, **options):
        models.transcriber = models.careful_transcriber = Bilingual()
        pause = np.zeros(RATE, "f4")
        sound = [part for key in letters for part in (pause, tone(3.5, 300, RATE, LEVELS[key]))]
        path = make_sound(tmp_path / "a.wav", np.concatenate([*sound, pause]), RATE)
        return Analysis(path, models, **options).hearing

    return hear


@pytest.mark.parametrize(
    ("letters", "main"),
    [
        ("e" * 8 + "s" * 5, "en"),
        ("s" * 4 + "e" * 20, "en"),
        ("e" * 9 + "s" + "e" * 9, "en"),
        ("s" * 10 + "e" + "s" * 10 + "e" * 7, "es"),
        ("eeeeessseeeeefffeeeee", "en"),
    ],
)
def test_nothing_is_garbled(letters, main, hear, caplog):
    hearing = hear(letters)
    sentences, codes = hearing.transcript.sentences, [CODES[key] for key in letters]
    assert [sentence.text for sentence in sentences] == [f"Said{code}." for code in codes]
    assert [hearing.language_of(sentence.span) for sentence in sentences] == codes
    assert hearing.transcript.language == main
    assert f'is "{main}", but for' in caplog.text
    assert [s.text for s in hearing.verified(sentences)] == [s.text for s in sentences]


def test_one_language_needs_no_questions_about_phrases(hear, models, caplog):
    assert hear("s" * 40).transcript.language == "es"
    assert models.transcriber.asked <= 5 + 7  # the voters, and each window as it is heard
    assert not caplog.messages


def test_a_given_language_is_not_questioned(hear, models):
    assert hear("eeeees", language="EN").transcript.sentences[-1].text == "Garbled."
    assert models.transcriber.asked == 0


@pytest.mark.real
def test_real_speech_in_two_languages(shared, tmp_path):
    english, spanish = (
        read_sound(probe(shared / f"footage/speech/{name}.opus"), Span(0, seconds))
        for name, seconds in (("english", 18), ("spanish", 10))
    )
    path = make_sound(tmp_path / "a.wav", np.concatenate([english, spanish]), RATE)
    hearing = Analysis(path, Models()).hearing
    assert [stretch.language for stretch in hearing.stretches] == ["en", "es"]
    assert hearing.stretches[1].span.start == pytest.approx(18, abs=1.5)
