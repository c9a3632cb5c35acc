import json

import pytest
from fakes import FakeWriter
from stories import SENTENCES

from coldopen.core.errors import ModelError

GOOD = [
    {"sentences": [4]},
    {"narration": "Storms had wrecked forty ships.", "sentences": [2]},
    {"sentences": [8, 9]},
    {"narration": "Could the walls survive another century?", "sentences": [15]},
]
TOLD = [SENTENCES[4], GOOD[1]["narration"], " ".join(SENTENCES[8:10]), GOOD[3]["narration"]]


def large_writer(project, first, mended=None):
    """It has no room for the job if `first` is None. Gives the chats about the whole script."""
    small, chats = FakeWriter(), []

    def reply(chat):
        if "numbered sentences" not in chat[0]["content"]:
            return small.reply(chat)
        chats.append(chat)
        if first is None:
            raise ModelError("The writer's server answered HTTP 400: the context is too small.")
        return f"```json\n{json.dumps({'beats': mended if mended and chat[2:] else first})}\n```"

    project.models.writer = FakeWriter(reply)
    project.models.writer.reads_whole_films = True
    return chats


def told(project, **brief):
    return [beat.text for beat in project.script(length=22, **brief)[:-1]]


def test_a_large_writer_gets_the_whole_film_and_a_sound_script_is_kept(project):
    chats = large_writer(project, GOOD)
    assert told(project) == TOLD
    assert all(sentence in chat[-1]["content"] for sentence in SENTENCES for chat in chats)


@pytest.mark.parametrize(
    ("beat", "fault"),
    [
        ({"narration": "Storms had wrecked ninety ships.", "sentences": [2]}, "lack: 90"),
        ({"narration": "Children visit fishermen in winter.", "sentences": [2]}, "not follow"),
        ({"narration": "We burned the furniture.", "sentences": [9]}, "without I or we"),
        ({"sentences": [5, 6]}, "a sponsor's"),
        ({"sentences": [0]}, "chatter"),
        ({"sentences": [19]}, "the ending"),
        ({"sentences": [999]}, "the numbers"),
        ({"sentences": [4]}, "repeats"),
    ],
)
def test_a_beat_that_fails_goes_back_to_the_writer(project, beat, fault):
    chats = large_writer(project, [GOOD[0], beat, *GOOD[1:]], mended=GOOD)
    assert told(project) == TOLD
    [said] = chats[-1][-1]["content"].splitlines()[1:]
    assert said.startswith("Beat 2") and fault in said


@pytest.mark.parametrize(
    ("beats", "fault"),
    [
        (GOOD[1::2], "It lasts"),
        ([*GOOD, {"sentences": [10, 11, 12]}], "It lasts"),
        ([*GOOD[:3], {"sentences": [15]}], "at least 2 narrated lines"),
    ],
)
def test_a_script_of_the_wrong_shape_goes_back_to_the_writer(project, beats, fault):
    chats = large_writer(project, beats, mended=GOOD)
    assert told(project) == TOLD
    assert fault in chats[-1][-1]["content"]


def test_a_quote_never_runs_over_an_excluded_sentence(project):
    chats = large_writer(project, [*GOOD[:2], {"sentences": [8, 9]}, GOOD[3]])
    script = told(project, exclude="0:45-0:50")
    assert SENTENCES[9] not in " ".join(script) + chats[0][-1]["content"]
    assert "quote fewer sentences" in chats[-1][-1]["content"]


def test_what_is_included_stays_where_the_writer_put_it(project):
    large_writer(project, [{"sentences": [19]}, *GOOD[1:]])
    first, *rest = project.script(length=32, include="the lighthouse collapsed")[:-1]
    assert SENTENCES[19] in first.text and [beat.text for beat in rest] == TOLD[1:]


@pytest.mark.parametrize(
    "beats", [None, "nonsense", [*GOOD, {"narration": "Then Napoleon came.", "sentences": [1]}]]
)
def test_a_large_writer_that_fails_leaves_the_job_to_the_usual_steps(project, beats, caplog):
    chats = large_writer(project, beats)
    script = told(project)
    assert script[0] == project.premise.subject and "Napoleon" not in " ".join(script)
    assert "The writer" in caplog.text and len(chats) <= 5
