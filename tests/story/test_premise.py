import json
from itertools import cycle

import pytest
from fakes import FakeWriter
from stories import SENTENCES, spoken_film, subtitle_file

import coldopen
from coldopen.core.errors import InputError, ModelError

NOTES = """Kind: Documentary
People: Napoleon, Skerry Point
Subject: This is the story of the lighthouse at Skerry Point.
Problem: But Napoleon cut the island off.
Question: Could the keeper keep the light alive?
Title: The Light at Skerry Point"""
MINE = "A lonely tower guards the northern coast."


@pytest.fixture(autouse=True)
def writer(models):
    models.writer = FakeWriter(lambda chat: NOTES if "notes" in chat[0]["content"] else "")
    return models.writer


def narration(beats):
    return [beat.text for beat in beats if beat.kind == "narration"]


def test_the_premise_holds_only_what_the_film_bears_out(project):
    premise = project.premise
    assert (premise.kind, premise.title) == ("documentary", "The Light at Skerry Point")
    assert premise.subject == "This is the story of the lighthouse at Skerry Point."
    assert premise.question == "Could the keeper keep the light alive?"
    assert "Napoleon" not in premise.model_dump_json()


def test_the_writer_reads_a_film_once_and_sees_no_sponsor_or_ending(project, writer):
    _ = project.premise
    asked = len(writer.chats)
    _ = coldopen.open(project.analysis.path, models=project.models).premise

    assert len(writer.chats) == asked
    excerpts = writer.chats[0][-1]["content"].partition("Its topics")[0]
    assert SENTENCES[1] in excerpts
    assert "Brightsock" not in excerpts and "collapsed" not in excerpts


def test_a_correction_is_spoken_and_the_other_fields_follow_the_film(project):
    path = project.correct_premise(subject=MINE, title="The Tower")
    saved = json.loads(path.read_text())
    assert saved["subject"] == MINE and "subject" not in saved["as_understood"]

    again = coldopen.open(project.analysis.path, models=project.models)
    beats = again.script(length=40)
    assert narration(beats)[0] == MINE and beats[-1].text == "The Tower"
    assert narration(beats)[-1] == saved["question"]


@pytest.mark.parametrize("file", ["premise.json", "plan.json"])
def test_a_premise_corrected_by_hand_is_kept_and_used(tmp_path, models, file):
    film = spoken_film(tmp_path / "x.mp4")
    project = coldopen.open(film, subtitles=film.with_suffix(".srt"), models=models)
    project.teaser(length=30).save()
    saved = json.loads((project.folder / file).read_text())
    saved.get("premise", saved)["subject"] = MINE
    (project.folder / file).write_text(json.dumps(saved))

    teaser = coldopen.load(project.folder, models).regenerate()
    assert narration(teaser.plan.beats)[0] == teaser.plan.premise.subject == MINE
    project.teaser(length=20).save()
    assert coldopen.open(film, models=models).premise.subject == MINE
    assert not (project.folder / "premise.new.json").exists()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"kind": "poem"}', "mistake in kind"),
        ('{"subjet": "A tower."}', "no field called subjet"),
        ('{"subject": "A tower.",}', "not valid JSON at line 1"),
        ("[]", "between braces"),
    ],
)
def test_a_mistake_in_the_file_is_named(project, text, fault):
    project.folder.mkdir()
    (project.folder / "premise.json").write_text(text)
    with pytest.raises(InputError, match=fault):
        project.script()


def test_of_two_drafts_the_one_that_joins_no_two_places_is_taken(project, writer):
    plain = "Why had storms wrecked ships on the red rocks?"
    joined = "Why had seabirds wrecked the electric lantern?"
    drafts = cycle([joined, plain])
    writer.reply = lambda chat: f"Question: {next(drafts)}"
    assert project.premise.question == plain


def test_quotes_are_in_the_voice_that_the_narrator_introduces(tmp_path, models):
    names = ["Mara Holt", "Ivo Brand"]
    said = [f"<v {names[row // 2 % 2]}>{text}" for row, text in enumerate(SENTENCES)]
    for name in names:
        notes = NOTES.replace("This is the story", f"{name} tells the story")
        models.writer = FakeWriter(lambda chat, notes=notes: notes)
        models.writer.name = name
        beats = coldopen.open(subtitle_file(tmp_path / "y.vtt", said), models=models).script(
            length=30
        )
        quoted = [beat.text for beat in beats if beat.kind == "quote"]
        theirs = " ".join(text for text in said if name in text)
        assert quoted and all(text.split(". ")[0] in theirs for text in quoted)


@pytest.mark.parametrize(("asks", "guest"), [("Why is that?", True), ("That is so.", False)])
def test_the_writer_is_told_who_the_guest_is_where_one_asks(tmp_path, models, writer, asks, guest):
    said = [
        text
        for pair in zip(SENTENCES[1:19:2], SENTENCES[2:19:2], strict=True)
        for text in (asks, *pair)
    ]
    voices = ["Ivo", "Mara Holt", "Mara Holt"] * 9
    _ = coldopen.open(subtitle_file(tmp_path / "x.vtt", said, voices), models=models).premise
    assert ("Its guest is Mara Holt." in writer.chats[0][-1]["content"]) == guest


def test_a_writer_that_loses_the_form_is_told_it(project, writer):
    lost = "Kind: talk\nOpening line: This is the story of the lighthouse.\nBackground: A tower."
    writer.reply = lambda chat: NOTES if "exactly these lines" in chat[-1]["content"] else lost
    premise = project.premise
    assert premise.subject == "This is the story of the lighthouse."
    assert premise.question == "Could the keeper keep the light alive?"


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("The First Keeper of the Lighthouse at Skerry Point", None),
        (
            "Storms, Ships, Rocks, Keepers, Lamps, Gales, Boats, Oil and Salt: Skerry Point",
            "Skerry Point",
        ),
    ],
)
def test_a_long_title_is_shortened_or_else_kept(project, writer, written, title):
    writer.reply = lambda chat: NOTES.replace("The Light at Skerry Point", written)
    assert project.premise.title == (title or written)


def test_a_title_that_was_cut_off_is_not_used(project, writer):
    writer.reply = lambda chat: NOTES + " and the"
    assert not project.premise.title.endswith("the")


def test_a_name_that_the_writer_made_up_is_in_no_title(project, writer):
    writer.reply = lambda chat: NOTES.replace("The Light at", "Napoleon at")
    assert "Napoleon" not in project.premise.title


@pytest.mark.parametrize("has_room", [True, False])
def test_a_large_writer_reads_the_whole_film_if_it_has_room(project, writer, has_room):
    def reply(chat):
        if not all(sentence in chat[-1]["content"] for sentence in SENTENCES):
            return NOTES
        if not has_room:
            raise ModelError("The writer's server answered HTTP 400: the context is too small.")
        return NOTES.replace("The Light at", "The Keeper of")

    writer.reply, writer.reads_whole_films = reply, True
    assert project.premise.title == f"The {'Keeper of' if has_room else 'Light at'} Skerry Point"
