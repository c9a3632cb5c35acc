import pytest

from coldopen.text.keyphrases import terms
from coldopen.text.tokens import stem


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Running", "runs"),
        ("en", "battery’s", "batteries"),
        ("de", "Bäume", "Baum"),
        ("es", "barcos", "barco"),
        ("ru", "маяками", "маяк"),
        ("sw", "kitabuni", "kitabu"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, one, other):
    assert terms(one, language) == terms(other, language) == [stem(other, language)]


@pytest.mark.parametrize(("one", "other"), [("transformer", "transfer"), ("interview", "interval")])
def test_words_that_only_begin_alike_do_not(one, other):
    assert stem(one) != stem(other)
