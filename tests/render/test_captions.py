from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coldopen.core.brand import CaptionStyle
from coldopen.core.transcript import Word
from coldopen.edit.captions import captions_of, line_length
from coldopen.edit.timing import spoken_words
from coldopen.media import fonts, typeset
from coldopen.media.typeset_words import columns
from coldopen.models.protocols import Speech
from coldopen.text.timed_words import pieces, spread

SCRIPTS = {
    "accents": "Déjà vu, Łódź, Tiếng Việt",
    "Cyrillic": "Привет, мир",
    "Japanese": "東京の夜は静かに更けていく",
    "Arabic": "مرحبا بالعالم",
    "Thai": "ภาษาไทยเป็นภาษาที่มีระดับเสียง",
    "Hindi": "हिन्दी में क्षत्रिय",
}


def lines_of(text, seconds=5, width=42):
    return [c.lines for c in captions_of(spread(pieces(" " + text), 0, seconds), seconds, width)]


def ink(text):
    if not typeset.can_draw(text):
        pytest.skip("no font on this machine covers the text")
    mask = typeset.draw_text([text], 40)
    left, _, right, _ = mask.getbbox()
    return np.asarray(mask)[:, left:right] > 127


def test_lines_break_between_phrases():
    assert lines_of("We took it through the mountains, and then into the city.") == [
        ("We took it through the mountains,", "and then into the city.")
    ]
    assert lines_of("For nearly forty years Dr. Mara Holt kept the light burning alone.") == [
        ("For nearly forty years Dr. Mara Holt", "kept the light burning alone.")
    ]


def test_japanese_breaks_between_phrases_and_counts_wide_letters_twice():
    assert lines_of("東京の夜は静かに更けていき、人々はそれぞれの家へと帰っていきました。") == [
        ("東京の夜は静かに更けていき、", "人々はそれぞれの家へと帰っていきました。")
    ]


def test_a_caption_waits_for_words_that_follow_a_long_pause():
    words = [Word(0.5, 1.5, " Wait"), Word(1.5, 2, " here."), Word(6, 7.5, " Now!")]
    first, second = captions_of(words, 8)
    assert (first.lines, first.start, first.end) == (("Wait here.",), pytest.approx(0.42), 2.5)
    assert second.start == pytest.approx(5.92)


WORDS = st.sampled_from(["a", "the", "Holt,", "light.", "x" * 50, "?", *SCRIPTS.values(), "\n"])


@given(
    st.lists(WORDS, max_size=25),
    st.sampled_from([42, line_length((9, 16), CaptionStyle())]),
    st.floats(1, 30),
)
def test_every_word_is_shown_once_in_order_within_the_limits(words, width, seconds):
    text = " ".join(["So", *words])
    captions = captions_of(spread(pieces(" " + text), 0, seconds), seconds, width)
    lines = [line for caption in captions for line in caption.lines]
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(0 < columns(line) <= width for line in lines)
    assert all(len(c.lines) <= 2 and 0 <= c.start <= c.end <= seconds for c in captions)
    assert all(one.end <= other.start for one, other in pairwise(captions))


def test_narrated_words_are_pinned_to_the_voices_pauses():
    sound = np.concatenate([np.ones(1400), np.zeros(400), np.ones(1000)]).astype(np.float32)
    words = spoken_words("Some came early, some came later.", Speech(sound, 1000), str)
    assert (words[2].end, words[3].start, words[5].end) == pytest.approx((1.4, 1.8, 2.8))


@pytest.mark.parametrize("text", SCRIPTS.values(), ids=SCRIPTS)
def test_letters_are_drawn_as_themselves_and_not_as_boxes(text):
    assert ink(text).mean() > 0.05
    letters = {letter for letter in text if letter.isalpha()}
    assert len({ink(letter).tobytes() for letter in letters}) == len(letters)


def test_arabic_letters_join_and_hindi_ones_form_conjuncts():
    assert ink("ببب").any(axis=0).all()
    assert ink("क्ष").shape[1] < 0.75 * ink("कष").shape[1]


def test_right_to_left_text_ends_on_the_left_and_keeps_its_numbers_in_order():
    line, number = ink("שלום עולם 1984"), ink("1984")
    assert (line[:, : number.shape[1]] == number).mean() > 0.97


def test_a_character_that_no_font_has_is_known_and_left_out():
    assert not typeset.can_draw("a\U0010fff0")
    assert typeset.draw_text(["a\U0010fff0"], 30) == typeset.draw_text(["a"], 30)


def test_a_machine_without_fonts_still_draws_english(monkeypatch):
    monkeypatch.setattr(fonts, "_ranked", lambda script, bold: [])
    assert fonts.font_for("a", fonts.BOLD) and fonts.font_for("東", fonts.BOLD) is None


def test_text_is_fitted_to_its_box_in_balanced_lines():
    lines, size = typeset.fit_text("The Last Keeper of Skerry Point", 300, 200, size=80)
    assert " ".join(lines) == "The Last Keeper of Skerry Point" and len(lines) > 1
    assert max(typeset.text_width(line, size) for line in lines) <= 300.01
    assert len(lines) * size * typeset.LEADING <= 200.01
