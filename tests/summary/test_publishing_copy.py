"""Asides, the summary and description.txt, from a show's subtitles."""

import json
from itertools import pairwise

import numpy as np
import pytest
from fakes import FakeWriter
from hypothesis import given, settings
from hypothesis import strategies as st

import coldopen
from coldopen.chapters.aside_starts import with_asides
from coldopen.core.passages import Qualities
from coldopen.core.premise import Premise
from coldopen.core.spans import clock
from coldopen.story.moments import Material
from coldopen.summary.description import as_description
from coldopen.summary.model import Summary

HELLO = ["Hello and welcome to the show, everyone."] * 4
LAMP = ["Keepers filled the red lamp with whale oil.", "The red lamp burned oil all night."] * 12
READ = ["Use our coupon at Brass Works for a discount."] * 5
STORM = ["A winter storm tore the boats from the pier.", "The storm sank two fishing boats."] * 12
BYE = ["Goodbye and thanks for listening, everyone."] * 4
REPLIES = {
    "say what it is": "Mara Holt on the red lamp and a winter storm.",
    "its conclusion": "Keepers filled the red lamp with oil.",
    "the question": "",
    "titles": "The Red Lamp | Storm at Portland | Mara Holt on the Winter Storm",
    "tags": "whale oil, winter storm, cryptocurrency, Mara Holt",
    "lamp": "The red lamp | Keepers filled the red lamp with whale oil.",
    "storm": "The winter storm | The storm sank nine fishing boats.",
}


class Scorer:
    name = "scorer-by-keywords"

    def score(self, texts):
        plain = Qualities(*[0.0] * len(Qualities._fields))._replace(clear=1, lands=1, grip=0.5)
        return [
            plain._replace(
                chatter=0.9 * ("everyone" in text),
                sponsor=0.9 * ("coupon" in text)
                + 0.1 * ("handy" in text)
                + 0.55 * ("fitted" in text),
                fact=float("best" not in text),
            )
            for text in texts
        ]


@pytest.fixture
def show(tmp_path, models, monkeypatch):
    """Opens subtitles in which each sentence takes six seconds."""
    premise = Premise(
        kind="interview", people=["Mara Holt", "Mara"], question="Who filled the lamp with oil?"
    )
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    models.english_scorer = Scorer()
    models.writer = FakeWriter(
        lambda chat: next(reply for key, reply in REPLIES.items() if key in chat[-1]["content"])
    )

    def opened(sentences=(*HELLO, *LAMP, *READ, *STORM, *BYE), speaker="<v Mara Holt>"):
        cues = (
            f"00:{clock(6 * n)}.000 --> 00:{clock(6 * n + 5)}.000\n{speaker}{text}\n"
            for n, text in enumerate(sentences)
        )
        (tmp_path / "show.vtt").write_text("WEBVTT\n\n" + "\n".join(cues))
        return coldopen.open(tmp_path / "show.vtt", title="Skerry Point", models=models)

    return opened


def test_asides_are_chapters_of_their_own(show):
    assert [(chapter.start, chapter.title) for chapter in show().chapters()] == [
        (0, "Intro"),
        (24, "The red lamp"),
        (168, "Sponsor: Brass Works"),
        (198, "The winter storm"),
        (342, "Outro"),
    ]


def test_a_read_is_not_named_for_the_films_own_subject(show):
    lamps = ["Keepers filled the Fresnel lamp with whale oil."] * 24
    project = show([*lamps, *["Use our coupon for any Fresnel lamp."] * 5, *STORM])
    assert (144, "Sponsor") in [(c.start, c.title) for c in project.chapters()]


@pytest.mark.parametrize("praise", ["That lamp is handy.", "It is fitted with a brass dial."])
def test_talk_that_only_faintly_sounds_like_a_read_is_not_called_one(show, praise):
    titles = [c.title for c in show([*LAMP, *[praise] * 20, *STORM]).chapters()]
    assert not any(title.startswith(("Sponsor", "Intro", "Outro")) for title in titles)


def test_asides_never_make_a_chapter_too_short(show):
    project = show()
    material = Material(project.analysis, project.tools)

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(st.sets(st.integers(1, 29), min_size=2))
    def check(dozens):
        starts = with_asides(material, [0, *sorted(12.0 * n for n in dozens)])
        assert starts[0] == 0 and {168, 198} < set(starts)
        assert all(b - a >= 10 for a, b in pairwise([*starts, material.analysis.duration]))

    check()


def test_the_summary_keeps_what_the_film_bears_out_and_nothing_of_the_sponsor(show):
    summary = show().summary()
    assert summary.summary == f"{REPLIES['say what it is']} {REPLIES['its conclusion']}"
    intro, lamp, read, storm, outro = summary.chapters
    assert not (intro.summary or read.summary or outro.summary)
    assert lamp.summary == LAMP[0] and not lamp.lines[0].quoted
    assert storm.summary in [f"Mara Holt: “{text}”" for text in STORM]
    lines = [line for part in (summary, lamp, storm) for line in part.lines]
    assert all(line.evidence and "coupon" not in str(line.evidence) for line in lines)


def test_a_read_goes_on_past_an_anecdote_if_it_names_its_sponsor_again(show):
    anecdote = ["My uncle once lost a brass hinge."] * 9
    project = show([*LAMP, READ[0], *anecdote, READ[0], *STORM])
    assert (144, "Sponsor: Brass Works") in [(c.start, c.title) for c in project.chapters()]


@pytest.mark.parametrize(
    ("reply", "corrected", "is_written"),
    [
        (REPLIES["say what it is"], {}, True),
        (REPLIES["say what it is"], {"subject": "The keepers fill a red lamp."}, False),
        ("Mara Holt on the storm at Portland.", {}, False),
        ("Keepers and the red lamp in a winter storm.", {}, False),  # none of its people
    ],
)
def test_the_premises_subject_opens_the_paragraph_if_corrected_or_as_a_reserve(
    show, monkeypatch, reply, corrected, is_written
):
    premise = Premise(subject="The keepers fill a red lamp.", people=["Mara Holt"])
    project = show()
    monkeypatch.setitem(REPLIES, "say what it is", reply)
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    monkeypatch.setattr("coldopen.summary.overview.corrections", lambda _: corrected)
    assert project.summary().lines[0].text == (reply if is_written else premise.subject)


@pytest.mark.parametrize(
    "finding", [LAMP[0], "Mara Holt had the red lamp.", "Whales are hunted for their meat.", ""]
)
def test_a_finding_that_says_nothing_new_or_is_not_borne_out_is_left_off(
    show, monkeypatch, finding
):
    monkeypatch.setitem(REPLIES, "its conclusion", finding)
    assert show().summary().summary == REPLIES["say what it is"]


def test_a_question_on_a_passing_point_gives_way_to_one_on_the_whole_film(show, monkeypatch):
    project = show()
    premise = Premise(question="How deep was the water by the pier?", people=["Mara Holt"])
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    monkeypatch.setitem(REPLIES, "the question", "Who filled the lamp with oil?")
    assert project.summary().description.startswith("Who filled the lamp with oil? ")


def test_a_question_that_only_says_the_same_is_left_off(show, monkeypatch):
    monkeypatch.setitem(REPLIES, "say what it is", "Mara Holt on who filled the lamp with oil.")
    assert show().summary().description == "Mara Holt on who filled the lamp with oil."


def test_without_the_writer_the_paragraph_is_a_quotation(show):
    project = show()
    project.models.writer = FakeWriter(languages=())
    [line] = project.summary().lines
    assert line.quoted and line.text in [*LAMP, *STORM]


def test_a_host_who_gives_a_name_is_among_the_people(show):
    project = show(["Hello everyone, my name is Ivo Brandt.", *LAMP, *STORM], speaker="")
    assert project.summary().people == ["Ivo Brandt"]


def test_a_host_who_is_named_just_after_the_first_is_among_the_people(show, monkeypatch):
    project = show(["My name is Ivo Brandt.", "With me is Ana Ruiz.", *LAMP, *STORM], speaker="")
    premise = Premise(people=["Ivo Brandt", "Ana Ruiz"])
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    assert project.summary().people == premise.people


def test_an_institution_is_not_among_the_people(show, monkeypatch):
    project = show(["Ada Lund ran the Lamp Board.", *LAMP, *STORM], speaker="")
    premise = Premise(people=["Ada Lund", "Lamp Board"])
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    monkeypatch.setitem(REPLIES, "say what it is", "Ada Lund, the Lamp Board and a winter storm.")
    assert project.summary().people == ["Ada Lund"]


@pytest.mark.parametrize("times", [1, 2])
def test_a_name_that_is_heard_only_once_does_not_open_the_paragraph(show, monkeypatch, times):
    project = show([*["The red lamp came from Portland."] * times, *LAMP, *STORM])
    monkeypatch.setitem(REPLIES, "say what it is", "This video shows the red lamp from Portland.")
    assert ("Portland" in project.summary().summary) == (times > 1)


def test_the_judge_has_no_say_on_what_the_film_is(show, monkeypatch):
    project, about = show(), "This documentary shows the red lamp in a winter storm."
    monkeypatch.setitem(REPLIES, "say what it is", about)
    monkeypatch.setattr(project.models.careful_judge, "support", lambda pairs: np.zeros(len(pairs)))
    assert project.summary().summary == about


def test_the_description_is_ready_to_paste(show):
    project = show()
    project.write_summary()
    assert (project.folder / "description.txt").read_text() == project.description()
    assert project.description() == (
        "== Title: choose one ==\nSkerry Point\nThe Red Lamp\nMara Holt on the Winter Storm\n\n"
        f"== Description ==\nWho filled the lamp with oil? {REPLIES['say what it is']}\n\n"
        "People: Mara Holt\n\n"
        f"Chapters:\n{(project.folder / 'chapters.txt').read_text()}\n"
        "== Tags ==\nMara Holt, whale oil, winter storm\n"
    )


def test_an_excluded_range_reaches_neither_the_writer_nor_the_files(show):
    project = show()
    project.models.writer = FakeWriter()
    project.exclude([(198, 342)])
    project.write_summary()
    written = [(project.folder / name).read_text() for name in ("summary.json", "description.txt")]
    asked = [chat[-1]["content"] for chat in project.models.writer.chats]
    assert "lamp" in written[1] and "storm" not in json.dumps([written, asked]).lower()


def test_the_description_keeps_to_youtubes_limits(caplog):
    summary = Summary(
        title="A <b> long title " * 20,
        language="de",
        chapters=[],
        people=["Ana\nRuiz"],
        tags=[f"one, tag {n}" for n in range(99)],
    )
    text = as_description(summary, "00:00 Anfang\n" * 400)
    lines = text.splitlines()
    assert "<" not in text and 80 < len(lines[1]) <= 100 and 400 < len(lines[-1]) <= 500
    assert "Personen: Ana Ruiz" in lines and lines[-1].startswith("one tag 0, one tag 1")
    assert "5,000 bytes" in caplog.text
