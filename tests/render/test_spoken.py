import pytest
from fakes import FakeVoice
from hypothesis import given
from hypothesis import strategies as st

from coldopen.edit.speech import Narrator
from coldopen.text.spoken_forms import spoken_form

SAID = """
In 1984, not 2005 or 1900. | In nineteen eighty-four, not two thousand and five or nineteen hundred.
In 1969 astronauts landed. | In nineteen sixty-nine astronauts landed.
1-x, n - 1 and an x-ray | one minus x, n minus one and an x-ray
1500 soldiers | one thousand five hundred soldiers
the 1960s, the '80s, her 20s | the nineteen sixties, the eighties, her twenties
$34,500 | thirty-four thousand five hundred dollars
$1.5 million or $5bn | one point five million dollars or five billion dollars
£3.50, €1, $0.99 | three pounds and fifty pence, one euro, ninety-nine cents
a $5 bill | a five dollar bill
$10-20 | ten to twenty dollars
the 1st and the 22nd | the first and the twenty-second
Henry VIII and Elizabeth I | Henry the Eighth and Elizabeth the First
Henry V. He won. | Henry the Fifth. He won.
World War II, World War I, Rocky IV | World War two, World War one, Rocky four
Mr. and Mrs. Lee, Dr. Ode | Mister and Missus Lee, Doctor Ode
St. Paul on Baker St. | Saint Paul on Baker Street.
e.g. No. 10, etc. | for example number ten, et cetera.
the U.S. won | the U-S won
the U.S.A. | the U-S-eigh.
1 km at 60 mph | one kilometer at sixty miles per hour
a 10-km run at -5°C | a ten kilometer run at minus five degrees Celsius
5m people walk 20 m. | five million people walk twenty meters.
5m viewers in 3m new homes | five million viewers in three million new homes
a 5m wall, 100m in seconds | a five meter wall, one hundred meters in seconds
in 2:03:59 | in two hours three minutes fifty-nine seconds
1:00:01 | one hour one second
at 9:05:30 pm | at thirty seconds past nine oh five P-M
1.5t and a 2.0T | one point five tonnes and a two point zero T
€3,2 million, 4,5% | three point two million euros, four point five percent
€1.234,50 | one thousand two hundred and thirty-four euros and fifty cents
In March 20 people died. | In March, twenty people died.
On March 20 troops left. | On March twentieth troops left.
1914–1918 | nineteen fourteen to nineteen eighteen
5-10% | five to ten percent
between 3-4 km | between three and four kilometers
3:30, 9:05 pm, 12:00 | three thirty, nine oh five P-M, twelve o'clock
3.14 and .5 | three point one four and point five
July 4, 1776 | July fourth, seventeen seventy-six
2 3/4 and 1½ | two and three quarters and one and a half
20 000 km | twenty thousand kilometers
S90, F-150, 330i, 4K | S-ninety, F-one fifty, three thirty-I, four-K
Boeing 747 | Boeing seven forty-seven
COVID-19 R&D | COVID-nineteen R and D
"""


@pytest.mark.parametrize("row", SAID.strip().splitlines())
def test_written_forms_are_spelt_out(row):
    written, said = row.split(" | ")
    assert spoken_form(written, {}) == said


@pytest.mark.parametrize(
    "text",
    [
        "Then I made the MIX in Washington DC.",
        "I told Mary I would come.",
        "Malcolm X drove a Model X.",
        "John V. Lindsay met George L. Jackson.",
        "After the War I went home.",
        "The answer was no. Nobody came.",
    ],
)
def test_words_that_only_look_like_figures_are_left(text):
    assert spoken_form(text, {}) == text


def test_pronunciations_come_first_and_match_whole_words():
    said = {"Nguyen": "Win", "US": "you ess", "C++": "see plus plus", "X5": r"ex \1 five"}
    text = "NGUYEN's C++ took us to the US, Nguyenville and an X5."
    assert spoken_form(text, said, "de") == (
        r"Win's see plus plus took us to the you ess, Nguyenville and an ex \1 five."
    )


def test_a_voice_in_another_language_gets_no_english():
    assert spoken_form("En 1984 costó $5.", {}, "es") == "En 1984 costó $5."


@given(st.text("0123456789$£%.,:-–/' sthmkIVXAa", max_size=30))
def test_no_figure_is_ever_left_or_breaks_a_rule(text):
    assert not any(character.isdigit() for character in spoken_form(text, {}))


def test_a_line_is_spoken_once_for_each_voice():
    voice, other = FakeVoice(), FakeVoice("other")
    first, again = Narrator(voice).say("In 1984."), Narrator(voice).say("In 1984.")
    Narrator(other).say("In 1984.")
    assert voice.spoken == other.spoken == ["In nineteen eighty-four."]
    assert (first.samples == again.samples).all() and again.rate == voice.RATE


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("IT'S UP TO US IN THE US, SAYS THE FBI.", "it's up to us in the US, SAYS the FBI."),
        ("Kate says: “VOTERS WANT IT BADLY TODAY.”", "Kate says: “VOTERS WANT it BADLY today.”"),
        ("US IT firms ask WHO.", "US IT firms ask WHO."),
    ],
)
def test_captions_in_capitals_are_not_spelt_out(written, said):
    assert spoken_form(written, {}) == said
