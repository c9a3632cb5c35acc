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
from coldopen.story.moments import Material
from coldopen.story.notes import Notes, take_notes
from coldopen.summary.entries import entries
from coldopen.summary.retelling import retold

LAMP = "The red lamp burned whale oil all night."
BOATS = "The fishing boats carried salted herring south."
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


def one_passage_each(material):
    return Notes(range(len(material.sentences)), passages=tuple((s,) for s in material.sentences))


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        (f"{LAMP} {BOATS}", [LAMP, BOATS]),
        (f"{LAMP} {LAMP}", [LAMP]),
        ("The fishing boats carried whale oil all night.", []),
        (f"The red lamp burned salted herring. {BOATS}", [BOATS]),
        ("The red lamp burned whale oil all night in 1887.", []),
        ("The red lamp burned whale oil all", []),
        (OURS, []),
        ("His red lamp burned whale oil all night.", []),
    ],
)
def test_a_sentence_is_kept_only_if_one_passage_bears_it_out(said, reply, kept):
    material = said([LAMP, BOATS, OURS])
    [lines] = retold(material, [reply], [one_passage_each(material)], "")
    assert [line.text for line in lines] == kept
    assert [[each.text for each in line.evidence] for line in lines] == [[text] for text in kept]


@pytest.mark.parametrize("job", ["judge", "careful_judge"])
def test_either_judge_can_refuse_a_sentence(said, models, job):
    class Doubter:
        name = "doubter"

        def support(self, pairs):
            return np.zeros(len(pairs))

    setattr(models, job, Doubter())
    material = said([LAMP])
    assert retold(material, [LAMP], [one_passage_each(material)], "") == [[]]


def test_without_a_judge_a_join_is_known_by_its_words(said):
    lamp, boats = "La lámpara roja quemaba aceite.", "Los barcos pesqueros llevaban arenques."
    material = said([lamp, boats], "es")
    reply = f"Los barcos pesqueros quemaban aceite. {lamp}"
    [lines] = retold(material, [reply], [one_passage_each(material)], "")
    assert [line.text for line in lines] == [lamp]


def test_in_another_language_a_view_that_nobody_owns_is_left_to_a_quotation(said, models):
    score = models.multilingual_scorer._score
    models.multilingual_scorer._score = lambda text: score(text)._replace(fact="Ich" not in text)
    view = "Der Wärter hatte damals keine Ahnung vom Leuchtturm."
    models.writer = FakeWriter(lambda chat: f"Leuchtturm | {view}", languages=("de",))
    material = said(["Ich hatte damals keine Ahnung vom Leuchtturm und seinem Wärter."], "de")
    [[line]] = entries(material, [one_passage_each(material)], "")
    assert line.quoted
    assert all("Write in German." in chat[-3]["content"] for chat in models.writer.chats)


def test_a_strong_opinion_of_an_unnamed_speaker_is_marked(said, models):
    score = models.english_scorer._score
    models.english_scorer._score = lambda text: score(text)._replace(fact=0.1, hook=0.8)
    material = said(["Whale oil is the best fuel."])
    [[line]] = retold(material, ["Whale oil is the best fuel."], [one_passage_each(material)], "")
    assert line.text == "Whale oil is the best fuel, in the speaker's view."


def test_after_a_wrong_join_the_writer_is_given_one_passage(said, models):
    def reply(chat):
        passages = [line[2:] for line in chat[-1]["content"].splitlines() if line[:2] == "- "]
        return f"Title | {'The red lamp carried herring south.' if passages[1:] else passages[0]}"

    models.writer = FakeWriter(reply)
    material = said([LAMP, BOATS])
    [[line]] = entries(material, [one_passage_each(material)], "")
    assert line.text in (LAMP, BOATS) and not line.quoted


def test_passages_are_runs_of_one_chapter_that_never_overlap(said):
    material = said([f"{text[:-1]} for {n} days." for n in range(25) for text in (LAMP, BOATS)])

    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(st.integers(0, 300))
    def check(edge):
        for notes in take_notes(material, [Span(0, edge), Span(edge, 300)]):
            runs = [[material.sentences.index(s) for s in passage] for passage in notes.passages]
            rows = [row for run in runs for row in run]
            assert all(run == list(range(run[0], run[-1] + 1)) for run in runs)
            assert rows == sorted(set(rows)) and set(rows) <= set(notes.rows)
            assert bool(rows) == bool(notes.rows)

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
