import pytest
from fakes import FakeWriter

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.chapters.titles import write_titles
from coldopen.core.premise import Premise
from coldopen.core.spans import Span
from coldopen.story.headings import checked_headings
from coldopen.story.moments import Material
from coldopen.text.keyphrases import key_phrases
from coldopen.text.tokens import word_count
from coldopen.thumbnail.headline import headline

ENGLISH = [
    "The oil lamp burns all night. Keepers fill the oil lamp at dusk and trim the wick.",
    "A winter storm broke the pier at Skerry Point. The winter storm lasted a month.",
    "The museum shop sells brass models. Visitors love the museum shop and its maps.",
]
SPANISH = [
    "La lámpara de aceite arde toda la noche. Los fareros llenan la lámpara de aceite.",
    "Una tormenta rompió el muelle. La tormenta hundió dos barcos junto al muelle.",
    "El museo vende mapas. Los visitantes del museo compran mapas y maquetas.",
]
JAPANESE = [
    "灯台の光は毎晩海を照らします。",
    "冬の台風で漁船が沈みました。",
    "博物館でガラスの模型を売っています。",
]
SPANS = [Span(0, 20), Span(20, 40), Span(40, 60)]


@pytest.fixture
def said(tmp_path, models):
    def material(texts, language, reply=None):
        models.writer = FakeWriter(reply if callable(reply) else reply and (lambda chat: reply))
        cues = (
            f"{n + 1}\n00:00:{20 * n:02},000 --> 00:00:{20 * n + 19},000\n{text}\n"
            for n, text in enumerate(texts)
        )
        (tmp_path / "said.srt").write_text("\n".join(cues), "utf-8")
        return Material(Analysis(tmp_path / "said.srt", models, language=language), Tools(models))

    return material


@pytest.mark.parametrize(
    ("reply", "title"),
    [
        ('Chapter 2: "The winter storm".', "The winter storm"),
        ("how the pier broke", "How the pier broke"),
        ("The Winter Storm At Skerry Point", "The winter storm at Skerry Point"),
        ("Remembering Skerry Point", "Remembering Skerry Point"),
        ("The storm of 1902", ""),
        ("The storm named Ida", ""),
        ("Overview of the storm", "Overview of the storm"),
        ("Winter storm storm", ""),
        ("Baking sourdough bread", ""),
        ("Keywords: storm, pier", ""),
        ("<b>storm</b> ahead", ""),
        ("Storm at 12:30", ""),
    ],
)
def test_a_reply_is_tidied_or_dropped(said, reply, title):
    [line] = checked_headings(said(ENGLISH, "en"), [reply])
    assert (line.text if line else "") == title


def test_a_title_of_another_chapter_gets_a_second_try(said):
    replies = iter(3 * ["The oil lamp"] + 6 * ["The museum shop"])
    material = said(ENGLISH, "en", lambda chat: next(replies, "A month of storm"))
    assert write_titles(material, SPANS) == ["The oil lamp", "A month of storm", "The museum shop"]


@pytest.mark.parametrize(
    ("drafts", "title"),
    [
        (["The lamp |", "Filling the oil lamp |", "Keepers |"], "Filling the oil lamp"),
        (["The lamp |", "Filling the oil la", "Filling the oil la"], "The lamp"),  # two are cut off
    ],
)
def test_of_several_drafts_the_one_that_sets_its_chapter_apart_is_taken(said, drafts, title):
    replies = iter(drafts)
    texts = [ENGLISH[0], "The storm put out the lamp."]
    material = said(texts, "en", lambda _: next(replies, "The lamp in a storm"))
    assert write_titles(material, SPANS[:2]) == [title, "The lamp in a storm"]


@pytest.mark.parametrize(("times", "title"), [(1, "Oil lamp"), (5, "The oil lamp at Skerry Point")])
def test_a_title_borrows_only_a_name_that_the_film_often_says(said, times, title):
    material = said(
        [ENGLISH[0], " ".join(times * ENGLISH[1:2])], "en", "The oil lamp at Skerry Point"
    )
    assert write_titles(material, SPANS[:1]) == [title]


def test_once_a_film_is_summarized_its_chapters_keep_those_titles(said):
    assert write_titles(said(ENGLISH, "en", "The oil lamp |"), SPANS[:1]) == ["The oil lamp"]
    material = said(ENGLISH, "en", "Keepers at dusk | Keepers fill the oil lamp at dusk.")
    assert write_titles(material, SPANS[:1], summarizing=True) == ["Keepers at dusk"]
    assert write_titles(said(ENGLISH, "en", "The wick |"), SPANS[:1]) == ["Keepers at dusk"]


@pytest.mark.parametrize("reply", [" ", "|||", "Storm", "The lamp, storm and museum", "word " * 40])
def test_whatever_the_writer_says_the_titles_are_sound(said, reply):
    titles = write_titles(said(ENGLISH, "en", reply), SPANS)
    assert len(set(titles)) == 3
    assert all(1 <= word_count(title) <= 7 for title in titles)
    assert all(w in t.lower() for w, t in zip(["lamp", "storm", "museum"], titles, strict=True))


@pytest.mark.parametrize(
    ("texts", "language", "words"),
    [
        (SPANISH, "es", ["lámpara", "tormenta", "museo"]),
        (JAPANESE, "ja", ["灯台", "台風", "博物館"]),
    ],
)
def test_a_language_that_the_writer_lacks_gets_key_phrases(said, texts, language, words):
    material = said(texts, language)
    titles = write_titles(material, SPANS)
    assert all(word in title.lower() for word, title in zip(words, titles, strict=True))
    assert not material.tools.models.writer.chats


def test_identical_chapters_get_different_titles(said):
    assert len(set(write_titles(said(ENGLISH[:1] * 3, "en", "The oil lamp"), SPANS))) == 3


@pytest.mark.parametrize("reply", [" ", "_The OP_RETURN wars_ | They began."])
def test_a_name_from_code_stays_whole(said, reply):
    material = said(["The OP_RETURN wars began. Miners fought the OP_RETURN wars."], "en", reply)
    assert write_titles(material, SPANS[:1]) == ["OP_RETURN wars" if reply == " " else reply[1:19]]


def test_a_headline_keeps_to_what_the_film_speaks_of(said, monkeypatch):
    premise = Premise(question="Could the pier outlast a month of winter storm?")
    monkeypatch.setattr("coldopen.thumbnail.headline.understand", lambda *_: premise)
    replies = iter(["What broke the pier?"])
    material = said(ENGLISH, "en", lambda _: next(replies, "Was the pier in water?"))
    assert headline(material.analysis, material.tools, "The Winter Storm") == "What broke the pier?"


def test_key_phrases_are_what_sets_a_text_apart():
    texts = [f"{text} The lighthouse is old." for text in ENGLISH]
    assert key_phrases(texts, "en", 1) == [["oil lamp"], ["winter storm"], ["museum shop"]]
    assert key_phrases(["", "the of and"], "en") == [[], []]


@pytest.mark.parametrize(
    ("question", "reply", "words"),
    [
        ("Who broke the pier?", "Unasked", "Who broke the pier?"),
        ("Could the pier outlast a month of storm?", "Will the pier hold?", "Will the pier hold?"),
        ("Could the pier outlast a month of storm?", "The pier broke", "Oil lamp"),
        ("Could the pier outlast a month of storm?", "Storm at Portland?", "Oil lamp"),
        ("What overwhelmed Skerry Point's lighthousekeepers?", "Unasked", "Oil lamp"),
        ("", "Unasked", "Oil lamp"),
    ],
)
def test_a_headline_is_the_question_in_short(said, monkeypatch, question, reply, words):
    premise = Premise(question=question)
    monkeypatch.setattr("coldopen.thumbnail.headline.understand", lambda *_: premise)
    material = said(ENGLISH, "en", reply)
    assert headline(material.analysis, material.tools, "The Winter Storm") == words
