"""Asides, the summary and description.txt, from a show's subtitles."""

import json
from itertools import pairwise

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
    "say what it is": "In this interview, Mara Holt talks about the lamp and a winter storm.",
    "Retell": "The storm sank nine boats.",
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
                sponsor=0.9 * ("coupon" in text) + 0.1 * ("handy" in text),
                fact=float("best" not in text),
            )
            for text in texts
        ]


@pytest.fixture
def show(tmp_path, models, monkeypatch):
    """Opens subtitles in which each sentence takes six seconds."""
    premise = Premise(
        kind="interview", people=["Mara Holt", "Mara"], question="Who kept the lamp lit?"
    )
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    models.english_scorer = Scorer()
    models.writer = FakeWriter(
        lambda chat: next(reply for key, reply in REPLIES.items() if key in chat[-1]["content"])
    )

    def opened(sentences=(*HELLO, *LAMP, *READ, *STORM, *BYE)):
        cues = (
            f"00:{clock(6 * n)}.000 --> 00:{clock(6 * n + 5)}.000\n<v Mara Holt>{text}\n"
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


def test_talk_that_only_faintly_sounds_like_a_read_is_not_called_one(show):
    titles = [c.title for c in show([*LAMP, *["That lamp is handy."] * 20, *STORM]).chapters()]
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
    assert summary.summary == f"{REPLIES['say what it is']} {LAMP[0]}"
    intro, lamp, read, storm, outro = summary.chapters
    assert not (intro.summary or read.summary or outro.summary)
    assert lamp.summary == LAMP[0] and not lamp.lines[0].quoted
    assert storm.summary in [f"Mara Holt: “{text}”" for text in STORM]
    lines = [line for part in (summary, lamp, storm) for line in part.lines]
    assert all(line.evidence and "coupon" not in str(line.evidence) for line in lines)


@pytest.mark.parametrize(
    ("reply", "entry"),
    [
        ("Whale oil is the best.", "Whale oil is the best, says Mara Holt."),
        ("Mara says whale oil is best.", "Mara says whale oil is best."),
    ],
)
def test_an_opinion_is_attributed(show, reply, entry):
    project = show(["Whale oil is the best."] * 12)
    project.models.writer = FakeWriter(lambda chat: f"Whale oil | {reply}")
    assert project.summary().chapters[0].summary == entry


def test_the_paragraph_opens_with_the_premises_subject(show, monkeypatch):
    premise = Premise(subject="The keepers fill a red lamp with oil.")
    project = show()
    monkeypatch.setattr("coldopen.summary.digest.understand", lambda *_: premise)
    assert project.summary().lines[0].text == premise.subject


def test_the_description_is_ready_to_paste(show):
    project = show()
    project.write_summary()
    assert (project.folder / "description.txt").read_text() == project.description()
    assert project.description() == (
        "== Title: choose one ==\nSkerry Point\nThe Red Lamp\nMara Holt on the Winter Storm\n\n"
        f"== Description ==\nWho kept the lamp lit? {REPLIES['say what it is']}\n\n"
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
