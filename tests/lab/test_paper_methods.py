import itertools

import numpy as np
import pytest
from clips import make_film
from fakes import STORY, FakeWriter
from hypothesis import given
from hypothesis import strategies as st

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError, ModelError
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript
from coldopen.lab.papers import frame_search, narration, threshold
from coldopen.lab.papers.pictures import select


def everywhere(count):
    return np.ones(count, bool)


@given(st.permutations(range(30)), st.floats(0.5, 25), st.integers(1, 5))
def test_the_search_finds_the_highest_threshold_that_passes_the_target(curve, target, minimum):
    def above(level):
        groups = itertools.groupby(range(30), lambda second: curve[second] > level)
        runs = [list(run) for high, run in groups if high]
        return [second for run in runs if len(run) >= minimum for second in run]

    expected = next(above(level) for level in range(29, -2, -1) if len(above(level)) > target)
    clips = threshold.search(np.array(curve, "f4"), target, everywhere(30), minimum)
    assert [second for clip in clips for second in clip] == expected


def test_a_still_picture_is_not_taken_whole():
    [seconds] = threshold.by_line(np.zeros((1, 600)), [4.2], everywhere(600))
    assert len(seconds) == 6


def test_a_clip_is_barred_for_two_lines_but_for_a_second_at_each_end():
    curve = -np.abs(np.arange(100) - 50.2)
    first, second, third, fourth = threshold.by_line([curve] * 4, [5] * 4, everywhere(100))
    assert first == list(range(47, 54))
    assert set(second) & set(first) == {47, 53}
    assert set(third) & set(first[1:-1]) == set()
    assert set(fourth) & set(first[1:-1])


@given(st.integers(1, 12), st.lists(st.floats(0.1, 20), min_size=1, max_size=4))
def test_every_line_is_covered_however_short_the_film(seconds, lengths):
    curves = np.random.default_rng(0).random((len(lengths), seconds))
    for chosen in (
        threshold.by_line(curves, lengths, everywhere(seconds)),
        threshold.by_title(curves[0], lengths, everywhere(seconds)),
    ):
        assert all(len(line) >= length + 1 for line, length in zip(chosen, lengths, strict=True))


def test_the_title_query_repeats_nothing_and_keeps_the_films_order():
    chosen = threshold.by_title(np.sin(np.arange(200) / 5), [4] * 6, everywhere(200))
    seconds = [second for line in chosen for second in line]
    assert seconds == sorted(set(seconds))


def test_a_wide_beam_maximises_equation_1():
    rng = np.random.default_rng(1)
    frames, predicted = (rng.normal(size=(n, 3)) for n in (4, 4))
    frames /= np.linalg.norm(frames, axis=1, keepdims=True)

    def score(path):
        penalty = sum(frames[a] @ frames[b] for a in path[:2] for b in path[2:])
        return (predicted * frames[list(path)]).sum() - 0.7 * penalty

    best = max(itertools.product(range(4), repeat=4), key=score)
    lines = [predicted[:2], predicted[2:]]
    found = frame_search.beam(lines, frames, everywhere(4), 0.7, beams=256)
    assert found == [list(best[:2]), list(best[2:])]
    assert found != frame_search.greedy(lines, frames, everywhere(4))
    assert frame_search.beam(lines, frames, everywhere(4), 0) == frame_search.greedy(
        lines, frames, everywhere(4)
    )


def test_what_all_predictions_share_does_not_choose_the_frames():
    frames = np.eye(3)
    predicted = [np.array([[0.9, 0.4, 0]]), np.array([[0.9, 0, 0.4]])]
    assert frame_search.greedy(predicted, frames, everywhere(3)) == [[0], [0]]
    assert frame_search.greedy(*frame_search.centred(predicted, frames), everywhere(3)) == [
        [1],
        [2],
    ]


def test_smoothing_centres_on_the_frame_and_stays_in_usable_film():
    usable = everywhere(20)
    usable[10] = False
    assert frame_search.smooth([5, 5, 5, 15], usable) == [4, 5, 6, 15]
    assert frame_search.smooth([0, 0, 0, 9, 9, 9, 19, 19], usable) == [0, 1, 2, 7, 8, 9, 18, 19]
    assert frame_search.smooth([1] * 5, everywhere(2)) == [0, 1, 0, 1, 0]


@pytest.fixture
def films(tmp_path, models):
    shots = {"a": [(6, "green"), (8.4, "red")], "b": [(8, "red"), (8, "blue")]}
    paths = [make_film(tmp_path / f"{n}.mp4", s, rate=5, size=(64, 36)) for n, s in shots.items()]
    return [Analysis(path, models) for path in paths]


def test_clips_come_from_the_right_film_and_never_join_two(films, models):
    blue, red = select(
        "threshold", films, models.embedder, ["A blue sea.", "A red sky."], [2, 12], title=""
    )
    assert [(clip.source, clip.start >= 8) for clip in blue] == [(1, True)]
    assert {clip.source for clip in red} == {0, 1}
    assert all(clip.end <= films[clip.source].duration for clip in red)


def test_excluded_seconds_are_never_shown(films, models):
    barred = [[Span(7.5, float("inf"))], [Span(0, 3.2)]]
    [clips] = select("threshold", films, models.embedder, ["Red."], [9], title="", exclude=barred)
    assert not any(clip.span.overlap(barred[clip.source][0]) for clip in clips)
    with pytest.raises(InputError, match="not one whole second"):
        select(
            "threshold",
            films,
            models.embedder,
            ["Red."],
            [9],
            title="",
            exclude=[[Span(0, 99)]] * 2,
        )


def test_the_title_can_be_the_query(films, models):
    [[clip]] = select(
        "threshold", films, models.embedder, ["Red."], [2], title="Blue", query="title"
    )
    assert (clip.source, clip.start >= 8) == (1, True)


def transcript(count):
    sentences = (Sentence(4 * i, 4 * i + 3, STORY[i % len(STORY)]) for i in range(count))
    return Transcript("en", tuple(sentences))


def test_the_chain_makes_ten_summaries_a_story_and_a_question(models):
    def reply(chat):
        request, _, text = chat[0]["content"].partition("\n\n")
        return {
            narration.SUMMARIZE: text,
            narration.STORY: f"{STORY[6]} {STORY[3]} And then the",
            narration.QUESTION: "Here is one. What became of her diary? And why?",
        }[request]

    models.writer = FakeWriter(reply)
    beats = narration.write("paper", transcript(23), models, "The Keeper")
    assert [beat.text for beat in beats] == [STORY[6], STORY[3], "What became of her diary?"]
    assert beats[0].evidence[0].text == STORY[6]
    assert len(models.writer.chats) == 12
    question = models.writer.chats[-1][0]["content"]
    assert "The Keeper" in question and "And then the" not in question


def test_a_short_transcript_has_fewer_parts_and_a_silent_model_is_named(models):
    assert [b.text for b in narration.write("summaries", transcript(3), models, "")] == list(
        STORY[:3]
    )
    models.writer = FakeWriter(lambda chat: "")
    with pytest.raises(ModelError, match="wrote nothing"):
        narration.write("paper", transcript(3), models, "")
