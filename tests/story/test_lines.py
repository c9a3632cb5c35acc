import pytest
from fakes import FakeRunScorer, FakeWriter
from stories import SENTENCES, subtitle_file

import coldopen

SUBJECT = "This is the story of the lighthouse at Skerry Point."
STOCK, KEEN = "What about the lighthouse at Skerry Point?", "Could the keeper keep the light alive?"


class Critic(FakeRunScorer):
    """Only the `gripping` lines pull, and a quote of the `lost` words baffles after narration."""

    name = "critic"

    def __init__(self, gripping=(), lost=None):
        self.gripping, self.lost = gripping, lost

    def _score(self, text, place):
        heard = super()._score(text, place)
        if text.startswith("# "):
            return heard._replace(grip=0.9 if text[2:] in self.gripping else 0.1)
        if self.lost and text.startswith("/ ") and self.lost in text:
            return heard._replace(clear=0.01, baffling=0.95)
        return heard


def script(tmp_path, models, critic, questions, asked=""):
    drafts = iter(questions * 4)

    def reply(chat):
        if "notes" not in chat[0]["content"]:
            return asked
        return f"Opening line: {SUBJECT}\nQuestion: {next(drafts)}"

    models.writer, models.english_run_scorer = FakeWriter(reply), critic
    project = coldopen.open(subtitle_file(tmp_path / "x.vtt", SENTENCES), models=models)
    return [beat for beat in project.script(length=60) if beat.kind != "title"]


@pytest.mark.parametrize("gripping", [STOCK, KEEN])
def test_the_closing_question_is_the_one_that_pulls_after_the_script(tmp_path, models, gripping):
    assert script(tmp_path, models, Critic([gripping]), [STOCK, KEEN])[-1].text == gripping


def test_a_question_is_written_from_a_passage_only_where_the_premise_has_none(tmp_path, models):
    assert script(tmp_path, models, Critic([KEEN]), [STOCK], asked=KEEN)[-1].text == STOCK
    assert all("notes" in chat[0]["content"] for chat in models.writer.chats)


def test_without_a_draft_the_writer_asks_from_an_unused_moment(tmp_path, models):
    assert script(tmp_path, models, Critic([KEEN]), [""], asked=KEEN)[-1].text == KEEN


def test_a_quote_that_baffles_in_its_place_gives_way_to_another(tmp_path, models):
    def quotes(critic):
        beats = script(tmp_path, models, critic, [KEEN])
        return [beat.text for beat in beats if beat.kind == "quote"]

    first = quotes(Critic([KEEN]))[0][:30]
    picky = Critic([KEEN], lost=first)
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
