import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.analysis.speech.glossary import Glossary
from coldopen.analysis.speech.name_spellings import agreed
from coldopen.core.errors import InputError
from coldopen.core.transcript import Word
from coldopen.text.sentences import sentence_from, sentences_of, split_text
from coldopen.text.timed_words import pieces, retimed, spread

seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Holt paid $3.50 in the U.S. for it.", "Why?"],
        ["It must be... must be awful.", "It is."],
        ['"Who is there?" she asked.', "Nobody."],
        ["Multiply it by x.", "Now add one."],
        ["John F. Kennedy came in 1962.", "He left."],
    ],
)
def test_split_text(sentences):
    assert split_text(" ".join(sentences), "en") == sentences


def test_an_empty_line_ends_a_sentence_and_a_wrapped_one_does_not():
    assert split_text("A title\n\nIt was\ndark.", None) == ["A title", "It was dark."]


def test_a_long_text_is_split_all_through():
    assert (
        split_text("The lamp was lit at dusk. " * 300, "en") == ["The lamp was lit at dusk."] * 300
    )


def test_a_long_pause_ends_a_sentence():
    words = spread(pieces(" It was dark"), 0, 1) + spread(pieces(" Then it was light."), 9, 10)
    assert [(s.start, s.end) for s in sentences_of(words, "en")] == [(0, 1), (9, 10)]


@seeded
@given(st.text("ab 海ก่「。?«é\u0301-"))
def test_pieces_lose_nothing(text):
    assert "".join(pieces(text)) == text.rstrip()


@seeded
@given(*[st.lists(st.sampled_from([" a", " b", " cc", " d."]), min_size=1, max_size=12)] * 2)
def test_retimed_words_stay_in_order_and_in_time(old, new):
    words = retimed(new, spread(old, 2, 7))
    assert [word.text for word in words] == new
    times = [2, *(time for word in words for time in (word.start, word.end)), 7]
    assert times == sorted(times)


@pytest.fixture
def glossary(tmp_path):
    path = tmp_path / "names.txt"
    lines = [
        "# People",
        "Shivon, chevron -> Siobhán = shiv-awn",
        "- Skerry Point",
        "",
        "Nguyen: win  # the keeper",
        "YouTube",
        "Will",
        "C++ = see plus plus",
        "東今日 => 東京",
    ]
    path.write_text("\r\n".join(lines), "utf-16")
    return Glossary.read(path)


def test_pronunciations(glossary):
    assert glossary.pronunciations == {
        "Siobhán": "shiv-awn",
        "Nguyen": "win",
        "C++": "see plus plus",
    }


@pytest.mark.parametrize(
    ("heard", "spelt"),
    [
        ('"Shivon\'s lamp," said Siobhan.', '"Siobhán\'s lamp," said Siobhán.'),
        ("to skerry-point, on you tube", "to Skerry Point, on YouTube"),
        ("東今日へ行く", "東京へ行く"),
        ("We will see Will.", None),
        ("a skerry. Point taken", None),
        ("Plan C is in C++.", None),
        ("chevrons", None),
    ],
)
def test_spelling(glossary, heard, spelt):
    assert glossary.spell(heard) == (spelt or heard)


def test_a_respelt_name_keeps_its_time(glossary):
    words = spread(pieces(" On you tube now."), 0, 4)
    sentence = glossary.spell_sentence(sentence_from(words))
    assert sentence.text == "On YouTube now."
    assert (sentence.words[1].start, sentence.words[1].end) == (words[1].start, words[2].end)


def test_a_bad_glossary_line_is_named(tmp_path):
    (tmp_path / "names.txt").write_text("Mara\nhalt ->\n")
    with pytest.raises(InputError, match=r"Line 2 of names\.txt"):
        Glossary.read(tmp_path / "names.txt")


@pytest.mark.parametrize(
    ("heard", "spelt"),
    [
        ("the S19's~ seats", "the S90's seats"),
        ("the S9 T~, too", "the S90, too"),
        ("by Polvo~ and Katherine~.", "by Volvo and Catherine."),
        ("the S19 and the S19~", None),
        ("the S80~ and D4~ of Julio~", None),
        ("with Boris~", None),
    ],
)
def test_doubtful_names_follow_sure_ones(heard, spelt):
    """A word with ~ is heard with doubt."""
    film = " so the S90 and D5 by Volvo in Paris for Catherine and Julia" * 2
    texts = pieces(f"{film} {heard}")
    words = [Word(0, 1, text.replace("~", ""), 0.4 if "~" in text else 0.95) for text in texts]
    expected = f"{film} {spelt or heard.replace('~', '')}"
    assert "".join(word.text for word in agreed(words)) == expected
