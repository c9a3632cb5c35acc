"""What the writer reads of a chapter, and which of its topics and sentences are kept."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from clips import make_sound, tone
from fakes import FakeTranscriber, FakeWriter
from hypothesis import given, settings
from hypothesis import strategies as st

import coldopen
from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.spans import Span, clock
from coldopen.story.describe import describe
from coldopen.story.moments import Material
from coldopen.story.notes import CLOSE, SKIM, Notes, take_notes
from coldopen.summary.entries import entries, topics_of
from coldopen.summary.finding import LEAD, finding
from coldopen.summary.retelling import wordings

LAMP = "The red lamp burned whale oil all night."
BOATS = "The fishing boats carried salted herring south."
TOLD = "The speaker tells how the red lamp burned whale oil"
OURS = "We trimmed the wick of our lamp at dusk."


@pytest.fixture
def said(tmp_path, models):
    def material(texts, language="en"):
        cues = (
            f"00:{clock(6 * n)}.000 --> 00:{clock(6 * n + 5)}.000\n{text}\n"
            for n, text in enumerate(texts)
        )
        (tmp_path / "said.vtt").write_text("WEBVTT\n\n" + "\n".join(cues), "utf-8")
        return Material(Analysis(tmp_path / "said.vtt", models, language=language), Tools(models))

    return material


def one_each(material):
    """Notes in which each sentence is a passage."""
    passages = tuple((sentence,) for sentence in material.sentences)
    return Notes(range(len(passages)), phrases=("whale oil",), passages=passages)


def entry(material, *replies):
    """The chapter's lines, when the writer gives these replies in turn."""
    turns, notes = cycle(replies), [one_each(material)]
    material.tools.models.writer = FakeWriter(lambda _: next(turns), languages=("en", "de"))
    return entries(material, notes, topics_of(material, notes))[0]


class Judge:
    name = "one-mind"

    def __init__(self, chance):
        self.chance = chance

    def support(self, pairs):
        return np.full(len(pairs), self.chance)


@pytest.fixture
def trusting(models):
    models.careful_judge = Judge(1)


@pytest.mark.parametrize(
    ("second", "text"),
    [
        ("salted herring", "Covers the red lamp and salted herring."),
        ("Salted Herring.", "Covers the red lamp and salted herring."),
        ("boats and herring", "Covers the red lamp, and boats and herring."),
        ("burning whale oil", "Covers the red lamp."),  # said, but in the other passage
        ("herring from Portland", "Covers the red lamp."),
        ("the 40 fishing boats", "Covers the red lamp."),
        ("his fishing boats", "Covers the red lamp."),
        ("our fishing boats", "Covers the red lamp."),
        ("bakers kneading dough on boats", "Covers the red lamp."),
        ("<b>herring</b>", "Covers the red lamp."),
    ],
)
def test_a_topic_is_kept_only_in_its_own_passages_terms(said, trusting, second, text):
    [line] = entry(said([LAMP, BOATS]), f"(1) The red lamp (2) {second} | Title")
    assert (line.text, line.quoted) == (text, False)
    assert [each.text for each in line.evidence] == [LAMP, BOATS][: 1 + ("herring" in text)]


def test_a_name_keeps_its_capital(said, trusting):
    [line] = entry(said(["The lamp at Portland burned oil."]), "(1) Portland's lamp | Title")
    assert line.text == "Covers Portland's lamp."


@pytest.mark.parametrize(("times", "is_kept"), [(1, False), (2, True)])
def test_a_word_that_nobody_says_needs_two_drafts(said, trusting, times, is_kept):
    replies = ["(1) the red lamp's failure | Lamp"] * times + ["Lamp"] * (3 - times)
    [line] = entry(said([LAMP]), *replies)
    assert ("failure" in line.text) == is_kept


def test_a_topic_that_the_judge_doubts_gives_way_to_another(said, models):
    models.careful_judge = Judge(1)
    models.careful_judge.support = lambda pairs: np.array(["night" in x for _, x in pairs], float)
    [line] = entry(said([LAMP]), *["(1) the red lamp's whale oil | A"] * 2, "(1) oil at night | A")
    assert line.text == "Covers oil at night."


def test_a_topic_is_named_once(said, trusting):
    material = said([LAMP, "Sailors saw the red lamp from afar."])
    [line] = entry(material, "(1) the red lamp (2) the red lamp | Title")
    assert line.text == "Covers the red lamp."


@pytest.mark.parametrize(
    ("reply", "titles", "topics"),
    [
        ("(1) oil (2) boats | Trade | More", ["Trade"], [["oil"], ["boats"]]),
        ("(2) boats (3) gulls | Trade", ["Trade"], [[], ["boats"]]),
        ("(1) oil (2) fishing bo", [], [["oil"], []]),  # cut off
        ("Trade", ["Trade"], [[], []]),
        ("|", [], [[], []]),
    ],
)
def test_a_reply_is_read_by_its_numbers(said, models, reply, titles, topics):
    models.writer, material = FakeWriter(lambda _: reply), said([LAMP, BOATS])
    [drafts] = describe(material, [one_each(material)])
    assert drafts == (3 * titles, [3 * each for each in topics])


def test_the_writer_gets_the_room_of_the_models_that_hear_and_see(said, models, monkeypatch):
    released, material = [], said([LAMP])
    monkeypatch.setattr(models, "release", lambda *jobs: released.extend(jobs))
    models.writer = FakeWriter(lambda _: " ".join(released))
    [drafts] = describe(material, [one_each(material)])
    assert {"transcriber", "careful_transcriber", "embedder"} <= set(drafts.titles[0].split())


@pytest.mark.parametrize(
    ("claim", "chance", "is_kept"),
    [
        ("the red lamp burned whale oil.", 0.95, True),
        ("the red lamp burned whale oil.", 0.85, False),
        ("the red lamp burned whale oil in 1887.", 1, False),
        ("our red lamp burned whale oil.", 1, False),
        ("his red lamp burned whale oil.", 1, False),
        ("the lamp burned.", 1, False),
        ("bakers knead their dough by the red lamp.", 1, False),
        ("the red lamp burned whale oil all", 1, False),
    ],
)
def test_a_finding_must_follow_from_the_closing_words(said, models, claim, chance, is_kept):
    models.writer, models.careful_judge = FakeWriter(lambda _: LEAD + claim), Judge(chance)
    lines = finding(said([BOATS] * 40 + [LAMP]))
    assert [line.text for line in lines] == [LEAD + claim] * is_kept
    assert models.writer.chats[0][-1]["content"].count(BOATS) < 30


@pytest.mark.parametrize(
    ("draft", "forms"),
    [
        (f"{TOLD}, highlighting its worth.", [f"{TOLD}, highlighting its worth.", f"{TOLD}."]),
        (f"{TOLD}, highlighting its", [f"{TOLD}."]),
        (f"{TOLD}, trimming and filling.", [f"{TOLD}, trimming and filling."]),
        ("The lamp burned, lighting the", []),
    ],
)
def test_an_afterthought_may_be_left_off(draft, forms):
    assert list(wordings(draft, "en")) == forms


def test_in_another_language_the_topics_are_listed_in_it(said):
    material = said(["Der Wärter putzte den Leuchtturm.", "Dann kamen Stürme vom Meer."], "de")
    [line] = entry(material, "(1) Der Leuchtturm (2) Stürme | Titel")
    assert line.text == "Themen: der Leuchtturm und Stürme."
    chats = material.tools.models.writer.chats
    assert all("Write in German." in chat[n]["content"] for chat in chats for n in (-3, -1))


def test_when_all_drafts_fail_the_writer_tries_again(said, trusting):
    replies = ["(1) the lamp of 1887 | Title"] * 3 + ["(1) the red lamp | Title"] * 3
    assert entry(said([LAMP]), *replies)[0].text == "Covers the red lamp."


@pytest.mark.parametrize(("text", "is_quoted"), [(LAMP, True), (OURS, False)])
def test_without_topics_the_entry_is_a_quotation_on_the_subject_or_nothing(said, text, is_quoted):
    lines = entry(said([text]), "Title")
    assert [(line.text, line.quoted) for line in lines] == [(text, True)] * is_quoted


def test_passages_are_runs_of_one_chapter_within_the_time_for_reading(said):
    material = said([f"{text[:-1]} for {n} days." for n in range(25) for text in (LAMP, BOATS)])

    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(st.integers(0, 300))
    def check(edge):
        spans = [Span(0, edge), Span(edge, 300)]
        for notes in take_notes(material, spans, CLOSE):
            assert len(notes.passages) <= 3
            assert material.lengths[notes.rows].sum() > 400 or len(notes.sentences) == len(
                notes.rows
            )
        for notes in take_notes(material, spans, SKIM):
            runs = [[material.sentences.index(s) for s in passage] for passage in notes.passages]
            rows = [row for run in runs for row in run]
            assert all(run == list(range(run[0], run[-1] + 1)) for run in runs)
            assert rows == sorted(set(rows)) and set(rows) <= set(notes.rows)
            assert bool(rows) == bool(notes.rows)
            assert material.lengths[rows].sum() <= SKIM.most + 30

    check()


def test_a_mishearing_reaches_neither_the_writer_nor_the_summary(tmp_path, models):
    class Careful:
        name = "careful"

        def transcribe(self, windows, language):
            heard = FakeTranscriber(script).transcribe(windows, language)
            return [[replace(w, text=w.text.replace("Edo", "Io")) for w in ws] for ws in heard]

    script = ("The moon Edo has many active volcanoes.",)
    models.transcriber, models.careful_transcriber = FakeTranscriber(script), Careful()
    burst = np.concatenate([tone(4, rate=16000), 0 * tone(1, rate=16000)], axis=-1)
    sound = make_sound(tmp_path / "talk.wav", np.concatenate([burst] * 8, axis=-1), 16000)
    project = coldopen.open(sound, title="Volcanoes", models=models)
    assert "Edo" in project.analysis.transcript.sentences[0].text
    summary = project.summary()
    assert "Io" in summary.chapters[0].summary
    assert "Edo" not in summary.model_dump_json()
