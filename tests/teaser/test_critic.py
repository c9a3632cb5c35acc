import pytest
from stories import SENTENCES, subtitle_file

import coldopen
from coldopen.story.moments import Material
from coldopen.teaser.critic import Critic
from coldopen.teaser.sequence import Part

SUBJECT = "This is the story of the lighthouse at Skerry Point."


@pytest.fixture
def points(tmp_path, models):
    said = [*SENTENCES[:12], "The electric power failed in a week.", *SENTENCES[12:]]
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", said), models=models)
    material = Material(project.analysis, project.tools)

    def points(*runs, question=""):
        take = [Part("quote", 5.0, {}, moment) for moment in material.moments_of(runs)]
        return Critic(material, SUBJECT, question).terms(take)

    return points


def test_quotes_that_raise_the_closing_question_gain(points):
    asked, bell, moss = "Where did divers find the lost bell?", range(18, 19), range(13, 14)
    name = "raises the question"
    assert points(bell, question=asked)[name] > points(moss, question=asked)[name]


def test_a_quote_loses_by_taking_up_words_that_were_cut_before_it(points):
    name = "needs nothing unheard"
    assert points(range(12, 13))[name] < points(range(11, 13))[name] == 0


def test_a_long_jump_loses_more_than_a_short_one(points):
    near, far = (points(range(1, 2), range(n, n + 1))["skips little"] for n in (3, 16))
    assert far < near < points(range(1, 2), range(2, 3))["skips little"] == 0
