"""Corrections carried into beats, quotes found by their words, and hesitations cut out."""

from dataclasses import replace

import numpy as np
import pytest
from clips import make_sound
from fakes import FakeAligner
from hypothesis import given
from hypothesis import strategies as st

import coldopen
from coldopen import Beat
from coldopen.core.plan import Range
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.edit.beats import sound_beat, timed
from coldopen.edit.corrections import correct_quote, corrected_line
from coldopen.edit.slips import uttered
from coldopen.edit.tightening import hesitations, tighten
from coldopen.teaser.supplied_words import from_script
from coldopen.text.sentences import sentence_from
from coldopen.text.timed_words import pieces, retimed, spread, text_of

SAID = "We drove the new car to Sanimalagat, and the roads were the best of the year."
OLD = spread(pieces(f" {SAID}"), 10, 16)
RATE = 16_000


def reworded(text):
    return retimed(pieces(f" {text}"), OLD)


@given(st.integers(0, 13), st.integers(2, 8), st.floats(-0.1, 0.1), st.data())
def test_a_correction_changes_one_word_of_a_quote_however_it_is_cut(first, count, lag, data):
    own = [Word(w.start + lag, w.end + lag, w.text) for w in OLD[first : first + count]]
    at, put = data.draw(st.integers(0, 15)), data.draw(st.sampled_from([" X", " sunny Malaga"]))
    texts = [put if n == at else word.text for n, word in enumerate(OLD)]
    beat = Beat(kind="quote", text=text_of(own), words=timed(own))
    for _ in range(2):
        correct_quote(beat, OLD, reworded("".join(texts).strip()), reword=True)
        assert beat.text == "".join(texts[first : first + count]).strip()


@pytest.mark.parametrize(
    ("old", "new", "line", "sure", "expected"),
    [
        ("Sanimalagat", "sunny Malaga", "Sanimalagat: a test.", True, "Sunny Malaga: a test."),
        ("the new", "a new", "In the end, the new car wins.", False, "In the end, a new car wins."),
        ("roads", "rods", "Good roads matter.", False, "Good roads matter."),
    ],
)
def test_a_line_follows_a_correction(old, new, line, sure, expected):
    assert corrected_line(line, OLD, reworded(SAID.replace(old, new)), sure) == expected


def test_a_script_quotes_part_of_a_sentence(teaser):
    project, script = teaser.project, [Beat(kind="quote", text="our own furnature")]
    [beat] = from_script(script, project.analyses, project.tools, [[]])
    assert "".join(word.text for word in beat.words) == " our own furnature"
    assert 46 < beat.sound.start < beat.sound.end < 48.3


def voiced(seconds, steady):
    """A buzz with one resonance, which holds still in an "um" and moves in a word."""
    times = np.arange(round(seconds * RATE)) / RATE
    centre = 600 if steady else 1500 + 1200 * np.sin(2 * np.pi * 5 * times)
    tones = [
        np.sin(2 * np.pi * f * times) / (1 + ((f - centre) / 150) ** 2)
        for f in range(120, 3600, 120)
    ]
    return 0.1 * np.sum(tones, axis=0)


def spoken(script):
    """Numbers are pauses, "~" is an unwritten "um", and "?" a word that was not transcribed."""
    parts, words, time = [], [], 0.0
    for token in script.split():
        seconds = float(token) if token[0].isdigit() else 0.45
        parts.append(
            np.zeros(round(seconds * RATE)) if token[0].isdigit() else voiced(seconds, token == "~")
        )
        if token[0].isalpha():
            words.append(Word(time, time + seconds, f" {token}"))
        time += seconds
    return np.concatenate(parts), words


def cuts_in(sound, words, language="en"):
    return hesitations(sound, 0, uttered(words, [], language == "en"))


@pytest.mark.parametrize(
    ("script", "language", "gone"),
    [
        ("we 0.2 ~ 0.2 left", "en", Span(0.65, 1.1)),
        ("we 0.2 um, 0.2 left", "en", Span(0.65, 1.1)),
        ("um, 0.2 we left", "en", Span(0, 0.45)),
        ("we 2 left", "en", Span(0.7, 2.2)),
        ("so 0.2 we were 0.2 we were late", "en", Span(0.65, 1.55)),
        ("we 0.2 ? 0.2 left", "en", None),
        ("era 0.2 um 0.2 carro", "pt", None),
        ("it 0.2 was 0.5 very 0.1 very late", "en", None),
        ("one 0.1 plus 0.1 x 0.1 plus 0.1 x 0.1 squared", "en", None),
        ("uno 0.1 más 0.1 x 0.1 más 0.1 x 0.1 cuadrado", "es", None),
        ("so 0.2 I think, 0.2 I think not", "en", Span(0.65, 1.55)),
    ],
)
def test_hesitations_are_cut_in_the_quiet_and_words_are_not(script, language, gone):
    sound, words = spoken(script)
    cuts = cuts_in(sound, words, language)
    assert [cut.overlap(gone) for cut in cuts] == ([pytest.approx(gone.length)] if gone else [])
    assert not any(sound[round(t * RATE)] for cut in cuts for t in (cut.start, cut.end) if t)


def test_a_long_pause_at_either_end_is_shortened():
    sound, words = spoken("1 we left 2")
    lead_in, tail = cuts_in(sound, words)
    assert (lead_in.start, tail.end) == pytest.approx((0, 3.9))
    assert 0.5 < lead_in.end < 0.7 and 2.2 < tail.start < 2.4


def test_a_knock_does_not_save_a_pause_but_music_does():
    sound, words = spoken("we 2 left")
    knocked = sound.copy()
    knocked[RATE : RATE + 800] = np.random.default_rng(0).normal(0, 0.05, 800)
    assert cuts_in(knocked, words) == cuts_in(sound, words) != []
    for decibels in (-12, -18):
        music = voiced(len(sound) / RATE, steady=True)
        music *= sound[:7000].std() / music.std() * 10 ** (decibels / 20)
        assert cuts_in(sound + music, words) == []


def test_an_um_that_the_transcriber_took_for_a_word_is_cut_and_the_word_stays(tmp_path, models):
    sound, words = spoken("0.3 then 0.3 ~ 0.3 we left 0.3")
    models.aligner = FakeAligner([replace(word, text=word.text.strip()) for word in words])
    given = [words[0], replace(words[1], start=1.05), words[2]]
    project = coldopen.open(make_sound(tmp_path / "a.wav", sound, RATE), models=models)
    beat = sound_beat(0, Span(0, len(sound) / RATE), sentence_from(given))
    tighten(beat, project.analysis)
    [cut] = beat.omit
    assert cut.start < 1.05 and 1.5 < cut.end < beat.words[1].start == pytest.approx(1.8)


def tightened(script, text, folder, models):
    """The beat whose transcript has only `text` of the script, and what is left to be heard."""
    sound, said = spoken(script)
    models.aligner = FakeAligner([replace(word, text=word.text.strip()) for word in said])
    project = coldopen.open(make_sound(folder / "a.wav", sound, RATE), models=models, language="en")
    whole = Span(0, len(sound) / RATE)
    beat = sound_beat(0, whole, sentence_from(spread(pieces(f" {text}"), 0.1, whole.end - 0.1)))
    tighten(beat, project.analysis)
    left = [w for w in said if not any(cut.span.overlap(Span(w.start, w.end)) for cut in beat.omit)]
    return beat, left


def test_a_false_start_that_the_transcriber_left_out_is_cut(tmp_path, models):
    script = "0.3 then 0.3 we had 0.1 we had a long talk 0.3"
    beat, left = tightened(script, "then we had a long talk", tmp_path, models)
    assert text_of(left) == "then we had a long talk"
    assert [word.start for word in beat.words] == pytest.approx([word.start for word in left])


def test_a_false_start_that_runs_into_its_second_try_stays(tmp_path, models):
    script = "0.3 then 0.3 we had we had a long talk 0.3"
    assert not tightened(script, "then we had a long talk", tmp_path, models)[0].omit


def test_the_unit_of_a_figure_is_not_taken_for_a_false_start(tmp_path, models):
    script = "0.3 it cost seven million 0.2 dollars 0.2 dollars that we lacked 0.3"
    _, left = tightened(script, "it cost $7 million that we lacked", tmp_path, models)
    assert text_of(left).count("dollars") == 2


def test_a_false_start_over_music_stays():
    sound, words = spoken("so 0.2 we were 0.2 we were late")
    music = voiced(len(sound) / RATE, steady=True)
    music *= sound[:7000].std() / music.std() * 10 ** (-18 / 20)
    assert cuts_in(sound, words) and not cuts_in(sound + music, words)


def test_a_vowel_between_the_stops_of_a_word_is_no_um():
    sound, words = spoken("a 0.1 ? 0.1 ~ 0.3 term")
    words.insert(1, Word(0.85, 1.7, " square"))
    assert cuts_in(sound, words) == []


def test_what_is_omitted_leaves_sound_picture_and_caption(teaser):
    quote, before = teaser.plan.beats[1], teaser.timeline
    quote.omit = [Range(start=quote.words[4].start, end=quote.words[5].end)]
    after = teaser.timeline
    one, other = [cut for cut in after.cuts if cut.beat == "quote"]
    sounds = [(s.at, s.frames, round(s.start, 3)) for s in after.sounds if s.beat == "quote"]
    assert sounds == [(cut.at, cut.frames, round(cut.start, 3)) for cut in (one, other)]
    assert before.frames - after.frames == pytest.approx(30 * quote.omit[0].length, abs=1)
    assert other.crop.zoom / one.crop.zoom == pytest.approx(1.2)
    assert "I had never seen waves in my life." in " ".join(
        " ".join(c.lines) for c in after.captions
    )
