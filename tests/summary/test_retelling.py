"""What the writer reads of a chapter, and which of its sentences are kept."""

from dataclasses import replace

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
from coldopen.story.describe import TOPICS, describe
from coldopen.story.moments import Material
from coldopen.story.notes import CLOSE, SKIM, Notes, take_notes
from coldopen.summary.entries import entries
from coldopen.summary.retelling import cited, retold, wordings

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


def whole(material):
    return Notes(range(len(material.sentences)), passages=(tuple(material.sentences),))


def best(material, *drafts):
    [line] = retold(material, [drafts], [whole(material)], "")
    return line and cited(line).text


class Judge:
    name = "one-mind"

    def __init__(self, chance):
        self.chance = chance

    def support(self, pairs):
        return np.full(len(pairs), self.chance)


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        (f"{LAMP} {BOATS}", LAMP),
        ("The speaker tells how the lamp burned oil.", "Tells how the lamp burned oil."),
        ("The red lamp burned whale oil all night in 1887.", None),
        ("Priya tells how the red lamp burned whale oil.", None),
        ("The speaker tells how bakers knead their dough.", None),
        ("The red lamp burned whale oil all", None),
        (OURS, None),
        ("His red lamp burned whale oil all night.", None),
        ("", None),
    ],
)
def test_a_draft_is_kept_only_in_the_chapters_own_terms(said, models, draft, kept):
    models.careful_judge = Judge(1)
    assert best(said([LAMP, BOATS, OURS]), draft) == kept


@pytest.mark.parametrize(("chance", "kept"), [(0.3, 0), (0.7, 1), (0.95, 2)])
def test_a_plain_statement_needs_a_surer_judge_than_a_report(said, models, chance, kept):
    models.careful_judge = Judge(chance)
    drafts = ["The speaker tells how the lamp burned oil.", LAMP]
    assert [bool(best(said([LAMP]), x)) for x in drafts] == [kept > 0, kept > 1]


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


def test_of_sound_drafts_the_one_that_others_agree_with_is_taken(said, models):
    models.careful_judge = Judge(1)
    assert best(said([LAMP, BOATS]), BOATS, LAMP, LAMP) == LAMP
    assert best(said([LAMP, BOATS]), LAMP, BOATS, BOATS) == BOATS


def test_a_report_that_names_is_preferred_to_one_that_asserts(said, models):
    models.careful_judge, asserted = Judge(1), TOLD.replace("how", "that")
    assert best(said([LAMP]), f"{asserted}.", f"{TOLD}.").startswith("Tells how")


def test_an_opinion_is_never_told_as_a_fact(said, models):
    score = models.english_scorer._score
    models.english_scorer._score = lambda text: score(text)._replace(fact=0.1)
    models.careful_judge, view = Judge(1), "Whale oil is the best fuel."
    assert best(said([view]), view) is None
    assert best(said([view]), view, "The speaker calls whale oil best.") == "Calls whale oil best."


@pytest.mark.parametrize(
    ("report", "quoted"),
    [
        ("Es geht um den Leuchtturm und seinen Wärter.", False),
        ("Ich hatte damals keine Ahnung vom Leuchtturm und seinem Wärter.", True),
        ("Explains the lighthouse and its keeper.", True),
    ],
)
def test_in_another_language_a_report_is_known_by_its_words(said, models, report, quoted):
    models.writer = FakeWriter(lambda chat: f"Leuchtturm | {report}", languages=("de",))
    material = said(["Ich hatte damals keine Ahnung vom Leuchtturm und seinem Wärter."], "de")
    [[line]] = entries(material, [whole(material)], "")
    assert line.quoted == quoted
    assert all("Write in German." in chat[-3]["content"] for chat in models.writer.chats)


def test_when_all_drafts_fail_the_writer_tries_again(said, models):
    replies = iter(["Title | The red lamp burned in 1887."] * 3)
    models.writer = FakeWriter(lambda chat: next(replies, f"Title | {LAMP}"))
    material = said([LAMP, BOATS])
    [[line]] = entries(material, [whole(material)], "")
    assert (line.text, line.quoted, line.evidence[0].text) == (LAMP, False, LAMP)


def test_the_writer_gets_the_room_of_the_models_that_hear_and_see(said, models, monkeypatch):
    released, material = [], said([LAMP])
    monkeypatch.setattr(models, "release", lambda *jobs: released.extend(jobs))
    models.writer = FakeWriter(lambda _: " ".join(released))
    [drafts] = describe(material, [whole(material)], reports=False)
    assert {"transcriber", "careful_transcriber", "embedder"} <= set(drafts.titles[0].split())


def test_passages_are_runs_of_one_chapter_within_the_time_for_reading(said):
    material = said([f"{text[:-1]} for {n} days." for n in range(25) for text in (LAMP, BOATS)])

    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(st.integers(0, 300))
    def check(edge):
        spans = [Span(0, edge), Span(edge, 300)]
        for notes in take_notes(material, spans, CLOSE):
            assert notes.sentences == [material.sentences[row] for row in notes.rows]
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


@pytest.mark.parametrize(
    ("listed", "entry"),
    [
        (
            "the red lamp; whale oil; salted herring | Lamp",
            "the red lamp, whale oil and salted herring",
        ),
        ("the lamp; the oil; whale oil; boats; herring | Lamp", "the lamp, whale oil and herring"),
        ("the red lamp; oil from Portland; the boats | Lamp", "the red lamp and the boats"),
        ("the red lamp; the boats; salted", "the red lamp and the boats"),  # cut off
        ("the red lamp; his boats; baking bread | Lamp", None),
    ],
)
def test_when_no_report_passes_the_entry_names_the_chapters_topics(said, models, listed, entry):
    models.writer = FakeWriter(
        lambda chat: listed if TOPICS in chat[-1]["content"] else "Lamp | It burned in 1887."
    )
    material = said([LAMP, BOATS])
    [[line]] = entries(material, [whole(material)], "")
    assert line.evidence and (line.text == f"Covers {entry}." if entry else line.quoted)
