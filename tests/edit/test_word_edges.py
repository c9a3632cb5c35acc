"""Cuts inside a sentence: the aligner's path, and what is done with and without its answer."""

import numpy as np
import pytest
from clips import make_film
from fakes import FakeAligner
from hypothesis import given
from hypothesis import strategies as st

import coldopen
from coldopen import edit
from coldopen.core.errors import ModelError
from coldopen.core.spans import Span
from coldopen.core.transcript import Word
from coldopen.edit.beats import passage_in, words_in
from coldopen.edit.word_edges import Passage, cut_around, timed_within
from coldopen.models.aligner import word_rows
from coldopen.text.timed_words import pieces, spread, text_of

BURNED = Span(45, 50)  # "We burned our own furniture to keep the light alive."


def odds_of(heard):
    """A row for each character, of which "_" is no letter."""
    return np.where(np.arange(128) == np.array(list(heard.encode()))[:, None], 0.0, -10.0)


def rows_of(heard, text):
    return word_rows(odds_of(heard), [list(word.encode()) for word in text.split()], [ord("_")])


@pytest.mark.parametrize(
    ("heard", "text", "rows"),
    [
        ("__wwe_g_o_", "we go", [(2, 5), (6, 9)]),
        ("so_we_go_on", "we go", [(3, 5), (6, 8)]),
        ("we_um_go", "we go", [(0, 2), (6, 8)]),
        ("_t_a_l_k_s_", "tolk s", [(1, 8), (9, 10)]),
        ("tt_oo_o__o_n", "too on", [(0, 7), (9, 12)]),
        ("we", "we go", []),
    ],
)
def test_words_are_found_among_others_and_through_a_misheard_letter(heard, text, rows):
    assert rows_of(heard, text) == rows


@given(
    st.text("abc_", min_size=16, max_size=40),
    st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, max_size=4),
)
def test_whatever_is_heard_the_words_lie_in_turn(heard, words):
    rows = rows_of(heard, " ".join(words))
    edges = [0, *(edge for pair in rows for edge in pair), len(heard)]
    assert edges == sorted(edges)
    assert all(end - first >= len(word) for word, (first, end) in zip(words, rows, strict=True))


@given(st.floats(9.5, 11), st.floats(11.2, 12.5))
def test_words_are_timed_within_their_cut(start, end):
    words = spread(pieces(" a cut of it is in"), 10, 12)
    moved = timed_within(words, Span(start, end))
    assert text_of(moved) == text_of(words)
    assert all(start <= (word.start + word.end) / 2 <= end for word in moved)


def late_by(seconds, words, confidence=1.0):
    """An aligner that finds "our" and the word before it later than the transcript has them."""
    edge = words[2].start - words[0].start + 0.3 + seconds
    pair = [(edge - 0.2, edge - 0.02, "burned"), (edge + 0.02, edge + 0.1, "our")]
    return FakeAligner([Word(*word, confidence) for word in pair])


@pytest.fixture
def words(teaser):
    film = teaser.project.analysis
    passage = passage_in(film, Span(words_in(film, BURNED)[2].start, BURNED.end))
    return [*passage.before, *passage.words]


def test_a_quote_starts_where_the_aligner_finds_its_word_and_keeps_its_caption(
    teaser, models, words
):
    models.aligner = late_by(0.4, words)
    project, quote = teaser.project, edit.Quote(start=words[2].start, end=words[-1].end)
    plan = edit.apply(teaser.plan, project.analyses, project.tools, [quote])
    timeline = coldopen.Teaser(project, plan).timeline
    assert timeline.sounds[0].start == pytest.approx(words[2].start + 0.4, abs=0.051)
    assert timeline.captions[0].lines[0].startswith("our own furniture")


class Absent:
    name = "absent"

    def align(self, sound, words):
        raise ModelError("Cannot reach the model hub.")


@pytest.mark.parametrize("fault", ["unsure", "other script", "absent"])
def test_without_the_aligner_a_cut_stays_near_the_transcribers_time(
    teaser, models, words, fault, caplog
):
    aligners = {"unsure": late_by(0.4, words, 0.4), "other script": FakeAligner()}
    models.aligner = aligners.get(fault, Absent())
    project = teaser.project
    cut = cut_around(project.analysis, project.tools, Passage(words[:2], words[2:], []))
    assert cut.start == pytest.approx(words[2].start, abs=0.2)
    assert ("Cannot reach" in caplog.text) == (fault == "absent")


def test_a_whole_sentence_asks_for_no_aligner(teaser, models, words):
    del models.aligner
    cut_around(teaser.project.analysis, teaser.project.tools, Passage([], words, []))
    assert "aligner" not in vars(models)


@pytest.mark.real
@pytest.mark.parametrize("error", [-0.22, 0.22])
def test_the_real_aligner_mends_a_transcribers_times(tmp_path, error):
    models = coldopen.Models(device="cpu")
    runs = ["In 1984 the keeper", " burned her own", " furniture to keep warm."]
    said = [models.voice().speak(run) for run in runs]
    rate, joins = said[0].rate, np.cumsum([1, *(speech.seconds for speech in said)])
    sound = np.pad(np.concatenate([speech.samples for speech in said]), rate)
    film = make_film(tmp_path / "film.mp4", [len(sound) / rate], sound=sound, sound_rate=rate)
    times = joins + np.array([0, error, error, 0])
    passage = Passage(*(spread(pieces(run), *times[n : n + 2]) for n, run in enumerate(runs)))
    (subtitles := tmp_path / "film.srt").write_text(
        f"1\n00:00:01,000 --> 00:00:05,000\n{''.join(runs)}\n"
    )
    project = coldopen.open(film, subtitles=subtitles, language="en", models=models)
    cut = cut_around(project.analysis, project.tools, passage)
    assert [cut.start, cut.end] == pytest.approx(joins[1:3], abs=0.13)


@pytest.mark.real
def test_the_real_aligner_spells_a_false_start_that_the_transcript_lacks(tmp_path):
    models = coldopen.Models(device="cpu")
    said = [models.voice().speak(run) for run in ("They burned the,", "They burned the chairs.")]
    rate = said[0].rate
    sound = np.concatenate([np.pad(speech.samples, rate // 10) for speech in said])
    film = make_film(tmp_path / "film.mp4", [len(sound) / rate], sound=sound, sound_rate=rate)
    (subtitles := tmp_path / "film.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nThey.\n")
    hearing = coldopen.open(
        film, subtitles=subtitles, language="en", models=models
    ).analysis.hearing
    whole = Span(0, len(sound) / rate)
    found = hearing.aligned(spread(pieces(" They burned the chairs."), 0, whole.end), whole)
    assert len(found.words) == 4 and 2 <= len(found.unwritten) <= 4
