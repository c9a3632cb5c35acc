from itertools import cycle

import pytest
from fakes import FakeWriter
from stories import EVERY, SENTENCES, SHOT, spoken_film

import coldopen
from coldopen.core.errors import InputError


def quoted(beats):
    return " ".join(beat.text for beat in beats if beat.kind == "quote")


@pytest.mark.parametrize("wish", ["1:27", 87, (85, 90), "the lost bell", "FOUND THE LOST BEL"])
@pytest.mark.parametrize("style", ["mixed", "narrated", "quotes"])
def test_what_is_included_is_quoted(project, wish, style):
    assert SENTENCES[17] in quoted(project.script(length=20, style=style, include=[wish]))


def test_the_ending_can_be_included_and_survives_regenerating(project):
    teaser = project.teaser(length=30, include="the lighthouse collapsed").regenerate()
    [beat] = [beat for beat in teaser.plan.beats if SENTENCES[19] in beat.text]
    assert beat.reason.endswith("asked for.")


def test_a_time_where_nobody_speaks_includes_its_picture(tmp_path, models):
    film = spoken_film(tmp_path / "f.mp4", shots=[SHOT] * 24)
    project = coldopen.open(film, subtitles=film.with_suffix(".srt"), models=models)
    time = len(SENTENCES) * EVERY + 7
    beats = project.teaser(length=30, include=[time]).plan.beats
    assert any(clip.start <= time <= clip.end for beat in beats for clip in beat.clips)


@pytest.mark.parametrize(
    ("brief", "fault"),
    [
        ({"include": "59:00"}, "ends at"),
        ({"include": "quantum chromodynamics"}, "no such words"),
        ({"include": "1:27", "exclude": "1:20-1:30"}, "excluded"),
        ({"include": "the lost bell", "exclude": "1:20-1:30"}, "no such words"),
        ({"include": "2@0:10"}, "no film 2"),
        ({"include": "0:30-0:10"}, "runs forward"),
    ],
)
def test_what_cannot_be_included_is_refused(project, brief, fault):
    with pytest.raises(InputError, match=fault):
        project.script(**brief)


def test_a_prompt_that_the_film_cannot_meet_is_owned_up_to(project, caplog):
    assert quoted(project.script(length=30, prompt="quantum chromodynamics"))
    assert "says nothing about “quantum chromodynamics”" in caplog.text


def test_the_plan_says_why_each_beat_was_chosen(project):
    for beat in project.teaser(length=45).plan.beats[:-1]:
        assert not beat.text or (beat.reason and beat.scores and beat.evidence)


@pytest.mark.parametrize("angled", [0, 1, 2])
def test_the_narrators_question_keeps_to_the_prompt(project, angled):
    asked = ["Why do volunteers fight the rising tide?", "Could the walls survive the salt?"]
    asked.insert(angled, "Why do seabirds nest?")
    small, drafts = FakeWriter(), cycle(asked)
    project.models.writer = FakeWriter(
        lambda chat: next(drafts) if "that they raise" in chat[0]["content"] else small.reply(chat)
    )
    question = project.script(length=20, prompt="seabirds that nest")[-2]
    assert question.text == asked[angled] and question.scores["on the angle"] > 0
