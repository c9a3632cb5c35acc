from itertools import combinations

import numpy as np
import pytest
from fakes import fake_models
from hypothesis import given, settings
from hypothesis import strategies as st
from stories import SENTENCES, subtitle_file

import coldopen
from coldopen.core.spans import Span
from coldopen.models.catalogue import Models
from coldopen.story.moments import Material
from coldopen.story.selection import Choice, select, several
from coldopen.story.sponsors import sponsor_reads


def test_a_moment_is_in_one_voice_and_has_no_filler(tmp_path, models):
    speakers = ["Host" if row % 4 == 0 else "Keeper" for row in range(len(SENTENCES))]
    path = subtitle_file(tmp_path / "x.vtt", SENTENCES, speakers)
    project = coldopen.open(path, models=models)
    moments = Material(project.analysis, project.tools).moments()

    assert any(len(moment.sentences) == 3 for moment in moments)
    for moment in moments:
        assert len({sentence.speaker for sentence in moment.sentences}) == 1
        assert not any(word in moment.text for word in ("welcome", "Brightsock", "subscribe"))


def test_no_moment_spans_an_excluded_pause(project):
    project.exclude([(9.8, 10.2)])
    moments = Material(project.analysis.publishable, project.tools).moments()
    assert moments and not any(moment.span.overlap(Span(9.8, 10.2)) for moment in moments)


def test_the_plain_middle_of_a_sponsors_read_is_part_of_it():
    read = [0.3, 0.5, 0.01, 0.04, 0.02, 0.4, 0.8, 0.7]
    found = sponsor_reads(np.array([0.001] * 10 + read + [0.001] * 10 + [0.2] + [0.001] * 5))
    assert np.flatnonzero(found > 0.5).tolist() == list(range(10, 18))


@pytest.fixture(scope="module")
def moments(tmp_path_factory):
    path = subtitle_file(tmp_path_factory.mktemp("moments") / "x.vtt", SENTENCES)
    project = coldopen.open(path, models=fake_models())
    return Material(project.analysis, project.tools).moments()


@settings(max_examples=25)
@given(seed=st.integers(0, 99), seconds=st.floats(4, 60), cohesion=st.floats(0, 4))
def test_a_selection_fits_never_overlaps_and_keeps_what_is_required(
    moments, seed, seconds, cohesion
):
    scores = np.random.default_rng(seed).normal(size=len(moments))
    choices = [Choice(m, {"luck": x}, m.span.length) for m, x in zip(moments, scores, strict=True)]
    required = min(choices, key=lambda choice: (choice.seconds, choice.score))
    chosen = select(choices, seconds=seconds, required=[required], cohesion=cohesion)

    assert required in chosen
    assert sum(choice.seconds for choice in chosen) <= seconds
    assert not any(a.moment.overlaps(b.moment) for a, b in combinations(chosen, 2))
    assert chosen == sorted(chosen, key=lambda choice: choice.moment.span.start)


def test_one_outstanding_moment_does_not_leave_the_rest_of_the_time_empty(moments):
    choices = [Choice(m, {"luck": 6.0 * (m is moments[0])}, m.span.length) for m in moments]
    assert sum(choice.seconds for choice in select(choices, seconds=40)) > 32


@pytest.mark.real
def test_the_real_scorer_knows_what_a_stranger_can_follow():
    war, stream, leaning, mine, goodbye, advert = Models().english_scorer.score(
        [
            "World War I left ten million soldiers dead.",
            "This mountain stream feeds the largest lake in Switzerland.",
            "So that one goes over there, like the other one did.",
            "I think the government lied to every one of us.",
            "Thanks so much for watching, and I'll see you next time.",
            "Use code KEEPER at checkout for twenty percent off your first month.",
        ]
    )
    assert war.fact > 0.5 > mine.fact and war.clear > 0.5
    assert stream.filler < 0.2
    assert leaning.baffling > 0.8
    assert goodbye.filler > 0.8 and advert.filler > 0.5


@pytest.mark.real
def test_the_real_scorer_serves_a_language_that_it_has_no_labels_in():
    fact, leaning, goodbye = Models().multilingual_scorer.score(
        [
            "El mar de Aral fue una vez el cuarto lago más grande del mundo.",
            "Entonces ese va allí, igual que el otro.",
            "Muchas gracias por ver el vídeo, y nos vemos la próxima semana.",
        ]
    )
    assert fact.baffling < 0.3 and leaning.baffling > 0.7
    assert goodbye.filler > 0.7 > fact.filler


def test_a_sentence_may_lean_on_one_in_its_own_moment(tmp_path, models):
    said = [SENTENCES[3], "He rowed out through the dangerous waves.", *SENTENCES[7:]]
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", said), models=models)
    material = Material(project.analysis, project.tools)
    with_it, without = material.in_context([range(3), range(1, 3)])
    assert with_it.qualities.clear > 0.7 and without.qualities.clear < 0.1


def test_poor_moments_are_better_than_a_long_gap(project):
    moments = Material(project.analysis, project.tools).single_sentences()
    chosen = select([Choice(moment, {"poor": -12.0}, 4.0) for moment in moments], seconds=40)
    assert sum(choice.seconds for choice in chosen) >= 28


def test_several_sets_differ_and_each_fits(moments):
    choices = [Choice(m, {"merit": m.qualities.grip}, m.span.length) for m in moments]
    sets = several(choices, [20.0] * 4)

    assert len(sets) > 1 and sets[0] == select(choices, seconds=20.0)
    assert all(sum(choice.seconds for choice in each) <= 20 for each in sets)
    assert all(choice in choices for each in sets for choice in each)


@pytest.mark.real
def test_the_real_run_scorer_prefers_a_question_of_the_films_own():
    *_, stock, own, strange = Models().english_run_scorer.score(
        [
            [
                "* This is the story of the Aral Sea, once the fourth largest lake in the world.",
                "/ We had five hundred boats here. Now they lie in the sand, far from any water.",
                "# What does the future hold?",
                "# So where did all the water go?",
                "# But why did Petrov sign the second decree?",
            ]
        ]
    )[0]
    assert own.grip > stock.grip + 0.2 and strange.clear < 0.05 < own.clear
