from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from fakes import FakeEncoder
from hypothesis import example, given, settings
from hypothesis import strategies as st

from coldopen.chapters.best_starts import divided
from coldopen.chapters.boundaries import decide, find_starts
from coldopen.chapters.divisions import boundary_log_chances
from coldopen.chapters.vectors import Vectors
from coldopen.core.errors import InputError
from coldopen.core.pictures import Pictures
from coldopen.core.transcript import Sentence, Transcript
from coldopen.lab.chapters.scoring import boundary_f1


def encoded(sentences):
    rows = FakeEncoder().encode([sentence.text for sentence in sentences])
    return Vectors(rows, rows, FakeEncoder.name)


def talk(lengths, language="en", opening=None):
    """Subjects with words of their own, in sentences of 6 s, with a pause before each subject."""
    random, sentences, starts, now = np.random.default_rng(0), [], [], 0.0
    for subject, length in enumerate(lengths):
        starts.append(now)
        words = [f"{chr(97 + subject)}{chr(97 + n)}orium" for n in range(12)]
        for index in range(length // 6):
            text = " ".join(random.choice(words, 9)) + "."
            sentences.append(Sentence(now, now + 5.5, opening if opening and not index else text))
            now += 5.8 + 0.4 * random.random()
        now += 2
    vectors = encoded(sentences)
    return Transcript(language, tuple(sentences)), vectors, now, starts


def scenes(lengths, step=4):
    """Pictures that differ a little within each scene and much between scenes."""
    random = np.random.default_rng(0)
    rows = [
        look + 0.3 * random.normal(size=32)
        for length in lengths
        for look in [random.normal(size=32)] * (length // step)
    ]
    vectors = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype("f4")
    starts, half = np.arange(len(rows)) * float(step), np.full(len(rows), 0.5, "f4")
    return Pictures(starts + 1, starts, starts + step, vectors, half, half, half)


@pytest.mark.parametrize("language", ["en", "fi"])
@pytest.mark.parametrize("lengths", [(150, 300, 120, 240), (200, 100, 260, 180, 140, 320, 160)])
def test_changes_of_subject_and_their_number_are_found(lengths, language):
    transcript, vectors, duration, starts = talk(lengths, language)
    assert find_starts(transcript, vectors, duration) == starts


def test_a_programme_of_short_items_with_one_opening_formula():
    transcript, vectors, duration, starts = talk(
        [48] * 20, "fi", "Tervetuloa päivän uutisiin taas."
    )
    assert find_starts(transcript, vectors, duration) == starts


@pytest.mark.parametrize("count", [1, 2, 9, 30])
def test_a_count_is_met_on_sentence_starts(count):
    transcript, vectors, duration, _ = talk((150, 300, 120, 240))
    found = find_starts(transcript, vectors, duration, count=count)
    assert len(found) == count
    assert set(found) <= {sentence.start for sentence in transcript.sentences}


@pytest.mark.parametrize("count", [0, 11])
def test_a_count_that_cannot_fit_is_refused(count):
    with pytest.raises(InputError, match="from 1 to 10"):
        find_starts(Transcript(None), encoded([]), 100, count=count)


def test_a_chapter_that_is_far_too_long_is_divided_where_that_is_likeliest():
    times, chance = np.arange(10.0, 1200, 10), np.full(119, 0.001)
    chance[[20, 59]] = 0.05, 0.02  # the likelier is just after a start
    assert divided([0, 200, 1000], times, chance, 1200) == [0, 200, 600, 1000]


def test_pictures_alone_give_chapters():
    found = find_starts(Transcript(None), encoded([]), 600, scenes([120, 200, 100, 180]))
    assert found == [0, 120, 320, 420]


def test_pictures_decide_where_the_words_do_not():
    sentences = tuple(Sentence(start, start + 3.5, "On and on.") for start in range(0, 600, 4))
    found = decide(
        Transcript("en", sentences), np.full(150, np.log(4 / 190)), 600, scenes([160, 280, 160])
    )
    assert {160, 440} < set(found) and len(found) <= 6


@settings(max_examples=60, derandomize=True)
@example(gaps=[], tail=20.0, share=None)
@given(
    gaps=st.lists(st.tuples(st.floats(0, 40), st.floats(0, 30), st.text(max_size=12)), max_size=25),
    tail=st.floats(0.1, 200),
    share=st.none() | st.floats(0, 1),
)
def test_any_transcript_gives_chapters_that_youtube_takes(gaps, tail, share):
    sentences, now = [], 0.0
    for pause, length, text in gaps:
        sentences.append(Sentence(now + pause, now := now + pause + length, text))
    duration, room = now + tail, max(1, int((now + tail) // 10))
    count = None if share is None else max(1, round(share * room))
    vectors = encoded(sentences)
    found = find_starts(Transcript("en", tuple(sentences)), vectors, duration, count=count)
    assert found[0] == 0
    assert len(found) == count if count else len(found) >= min(3, room)
    assert duration < 10 or all(int(b) - int(a) >= 10 for a, b in pairwise([*found, duration]))


def test_a_chapter_starts_with_the_new_voice_where_the_words_leave_it_open():
    sentences = [Sentence(start, start + 3.5, "On and on.") for start in range(0, 600, 4)]
    voiced = [replace(s, speaker=f"Speaker {s.start // 212}") for s in sentences]
    assert decide(Transcript("en", tuple(voiced)), np.full(150, -4.0), 600, count=3) == [
        0,
        212,
        424,
    ]


def test_chances_are_sums_over_every_division():
    worth = np.random.default_rng(0).normal(size=(7, 7))
    worth += worth.T
    weights = np.zeros(7)
    for cuts in (cuts for count in range(6) for cuts in combinations(range(1, 6), count)):
        parts = list(pairwise([0, *cuts, 6]))
        if all(end - start <= 3 for start, end in parts):
            weights[[0, *cuts, 6]] += np.exp(sum(worth[part] for part in parts))
    found = boundary_log_chances(7, 3, lambda others, place: worth[others, place])
    assert np.exp(found) == pytest.approx(weights / weights[0])


def test_f1_pairs_one_to_one_and_leaves_out_the_start():
    assert boundary_f1([0, 95, 105, 300], [0, 100, 200]) == pytest.approx(2 * 1 / (3 + 2))
    assert boundary_f1([0, 109, 125], [0, 100, 116]) == 1
    assert boundary_f1([0], [0, 50]) == 0
