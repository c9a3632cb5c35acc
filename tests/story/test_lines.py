from itertools import cycle

import pytest
from fakes import FakeRunScorer, FakeScorer, FakeWriter
from stories import SENTENCES, subtitle_file

import coldopen

SUBJECT = "This is the story of the lighthouse at Skerry Point."
STOCK, KEEN = "What about the lighthouse at Skerry Point?", "Could the keeper keep the light alive?"


class Stranger(FakeRunScorer):
    """Only the `followed` lines are clear after the script, and a quote of `lost` words baffles."""

    name = "stranger"

    def __init__(self, followed=(), lost=None):
        self.followed, self.lost = followed, lost

    def _score(self, text, place):
        heard = super()._score(text, place)
        if text.startswith("# "):
            clear = 0.98 if text[2:] in self.followed else 0.05
            return heard._replace(clear=clear, baffling=0.9 * (1 - clear), grip=1 - clear)
        if self.lost and text.startswith("/ ") and self.lost in text:
            return heard._replace(clear=0.01, baffling=0.95)
        return heard


def script(tmp_path, models, stranger, questions, asked=""):
    drafts = cycle(questions)

    def reply(chat):
        if "notes" not in chat[0]["content"]:
            return asked
        return f"Opening line: {SUBJECT}\nQuestion: {next(drafts)}"

    models.writer, models.english_run_scorer = FakeWriter(reply), stranger
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", SENTENCES), models=models)
    return [beat for beat in project.script(length=60) if beat.kind != "title"]


@pytest.mark.parametrize("followed", [STOCK, KEEN])
def test_the_closing_question_is_the_one_that_is_followed_after_the_script(
    tmp_path, models, followed
):
    assert script(tmp_path, models, Stranger([followed]), [STOCK, KEEN])[-1].text == followed


def test_a_question_is_written_from_a_passage_only_where_the_premise_has_none(tmp_path, models):
    assert script(tmp_path, models, Stranger([KEEN]), [STOCK], asked=KEEN)[-1].text == STOCK
    assert all("notes" in chat[0]["content"] for chat in models.writer.chats)


def test_without_a_draft_the_writer_asks_from_an_unused_moment(tmp_path, models):
    assert script(tmp_path, models, Stranger([KEEN]), [""], asked=KEEN)[-1].text == KEEN


def test_a_quote_that_baffles_in_its_place_gives_way_to_another(tmp_path, models):
    def quotes(stranger):
        beats = script(tmp_path, models, stranger, [KEEN])
        return [beat.text for beat in beats if beat.kind == "quote"]

    first = quotes(Stranger([KEEN]))[0][:30]
    picky = Stranger([KEEN], lost=first)
    picky.name = "picky"
    assert not any(text.startswith(first) for text in quotes(picky))


@pytest.mark.parametrize("mine", [None, "But the tide is rising around the tower."])
def test_a_lone_link_is_the_promise_unless_the_user_wrote_the_problem(tmp_path, models, mine):
    promise = "Ahead lie a gale on the island, and the lost bell."
    notes = f"Opening line: {SUBJECT}\nProblem: But a gale cut the island off.\nPromise: {promise}"
    models.writer = FakeWriter(lambda chat: f"{notes}\nQuestion: {KEEN}")
    opinions = [f"I say that {text[0].lower()}{text[1:]}" for text in SENTENCES]
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", opinions), models=models)
    if mine:
        project.correct_premise(problem=mine)
    lines = [beat.text for beat in project.script(length=60) if beat.kind == "narration"]
    assert lines == [SUBJECT, mine or promise, KEEN]


def narration(tmp_path, models, promise, stranger, said=SENTENCES, voices=None):
    notes = f"Kind: journey\nOpening line: {SUBJECT}\nPromise: {promise}\nQuestion: {KEEN}"
    models.writer, models.english_run_scorer = FakeWriter(lambda chat: notes), stranger
    models.english_scorer = Introduces(promise)
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", said, voices), models=models)
    return [beat.text for beat in project.script(length=60) if beat.kind == "narration"]


class Introduces(FakeScorer):
    name = "introduces"

    def __init__(self, line):
        self.line = line

    def _score(self, text):
        found = super()._score(text)
        return found._replace(introduction=1.0, detail=0.0) if text == self.line else found


PROMISE = "We will see a gale on the island, and the lost bell."


def test_a_journey_ends_on_a_promise_that_is_surely_followed_even_as_we(tmp_path, models):
    first, link, last = narration(tmp_path, models, PROMISE, Stranger([PROMISE, KEEN]))
    assert (first, last) == (SUBJECT, PROMISE) and link in SENTENCES


def test_a_doubtful_promise_gives_way_to_the_question(tmp_path, models):
    first, link, last = narration(tmp_path, models, PROMISE, Stranger([KEEN]))
    assert (first, last) == (SUBJECT, KEEN) and link in SENTENCES


def test_the_narrator_takes_nothing_over_from_a_conversation(tmp_path, models):
    voices = [["Ivo", "Mara"][row // 3 % 2] for row in range(2 * len(SENTENCES))]
    lines = narration(tmp_path, models, PROMISE, Stranger([KEEN]), [*SENTENCES] * 2, voices)
    assert lines == [SUBJECT, PROMISE, KEEN]


def test_no_quote_starts_or_ends_inside_a_sentence_where_others_are_whole(tmp_path, models):
    broken = "and the lighthouse at Skerry Point is where the keeper had to keep the light alive"
    notes = f"Opening line: {SUBJECT}\nQuestion: {KEEN}"
    models.writer = FakeWriter(lambda chat: notes)
    said = [f"{broken}.", *SENTENCES[1:]]
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", said), models=models)
    assert not any(beat.text.startswith(broken) for beat in project.script(length=60))
