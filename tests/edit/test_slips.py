"""Which words were not meant, by the weights that ship. Capitals mark what the transcript lacks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coldopen.core.transcript import Word
from coldopen.edit.slips import uttered


def heard(tokens, english=True):
    words = [Word(at, at + 0.9, f" {token}") for at, token in enumerate(tokens)]
    lacked = [word for word in words if word.text.isupper() and word.text != " I"]
    return uttered([word for word in words if word not in lacked], lacked, english)


def meant(text, english=True):
    return "".join(each.word.text for each in heard(text.split(), english) if each.meant).strip()


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("So the, the harbour was closed.", "So the harbour was closed."),
        ("We sailed to the, uh, to the island.", "We sailed to the island."),
        ("Then THAY WER they were gone.", "Then they were gone."),
        ("It was a DIFI difficult year.", "It was a difficult year."),
        ("We knew EM nothing about it.", "We knew nothing about it."),
    ],
)
def test_a_false_start_is_not_meant(said, expected):
    assert meant(said) == expected


@pytest.mark.parametrize(
    "said",
    [
        "It was a very, very long night.",
        "That is one plus x plus x squared.",
        "We shall build the roads, we shall build the schools.",
        "Two numbers have a mean m and a product p.",
        "If you can, you should go.",
        "When I was young, I was poor.",
        "It grew bigger and bigger.",
        "You get a report— you can see every repair.",
        "We did NOT want to leave the island.",
    ],
)
def test_what_is_meant_stays(said):
    assert meant(said) == said


def test_in_another_language_only_what_is_written_as_breaking_off_goes():
    assert meant("nous nous sommes ren- rencontrés", False) == "nous nous sommes rencontrés"
    assert meant("ich habe... ich habe es äh gesehen", False) == "ich habe es gesehen"


@given(st.lists(st.sampled_from(["we", "WE", "had", "HAD", "um", "A", "it.", "…"]), max_size=12))
def test_the_written_words_keep_their_order(tokens):
    said = heard(tokens)
    written = [each.word.text.strip() for each in said if each.written]
    assert written == [token for token in tokens if not token.isupper()]
    assert [each.word.start for each in said] == list(range(len(tokens)))
