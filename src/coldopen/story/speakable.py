"""Whether a checked line is fit for a narrator, and how good it is."""

from coldopen.story.check import Line
from coldopen.story.selection import Terms, log_chance
from coldopen.text.sentences import ends_sentence, is_question, split_text
from coldopen.text.tokens import plain, word_count, words

FEWEST_WORDS, USUAL_WORDS, MOST_WORDS = 4, 13, 25
_MOST_FOREIGN = 3  # words that the film never uses; with more, the writer is making things up
_TAKEN_UP = 0.7  # the likeness of a sentence that is on the very point of a line
_PROMISES = 4.0  # points for a line that surely says what is ahead
_SINGULAR, _PLURAL = {"i", "me", "my"}, {"we", "our"}


def is_speakable(line: Line, *, as_host: bool = False, sentences: int = 1) -> bool:
    """One whole, short sentence that invents nothing, and that is nobody's own voice.

    A line that is written `as_host` may say "we" of the narrator and the viewer. One of the film's
    own may be two `sentences` once it is heard again.
    """
    return (
        FEWEST_WORDS <= word_count(line.text) <= MOST_WORDS
        and ends_sentence(line.text)
        and not (line.text[0].islower() or "..." in line.text or "…" in line.text)
        and 1 <= len(split_text(line.text, None)) <= sentences
        and not (line.invented or is_personal(line.text, as_host=as_host))
        and len(line.foreign) <= _MOST_FOREIGN
        and line.qualities.filler < 0.5
    )


def is_personal(text: str, *, as_host: bool = False) -> bool:
    tokens = words(text)
    first_person = _SINGULAR if as_host else _SINGULAR | _PLURAL
    # A capital I after a name is a numeral, as in World War I.
    return any(
        plain(word) in first_person
        and not (word == "I" and index > 1 and tokens[index - 1].istitle())
        for index, word in enumerate(tokens)
    )


def line_terms(line: Line, role: str) -> Terms:
    """`role` is the field of the premise that the line is for, or "bridge"."""
    found = line.qualities
    terms = {
        "clear to a stranger": 2.5
        * log_chance(found.clear + 0.4 * (1 - found.clear - found.baffling)),
        # The scorer that hears a line in its place is too ready to find "they" a referent.
        "stands alone": 1.2 * log_chance(1 - found.baffling),
        "gripping": 1.0 * found.grip,
        "in the film's words": -0.5 * len(line.foreign),
        "short": -0.12 * max(0, word_count(line.text) - USUAL_WORDS),
        "the film takes it up": 4.0 * min(0.0, line.nearest - _TAKEN_UP),
        "meant as said": 3.0 * log_chance(1 - found.misleading),
    }
    if role == "promise":  # the writer often tells the outcome instead
        terms["tells nothing yet"] = _PROMISES * (found.introduction - found.verdict)
    if is_question(line.text):
        terms["an open question"] = 1.0 * found.question
    else:
        # A true line that sums up a whole film seldom follows from three of its sentences.
        sums_up = role in ("subject", "promise")
        terms["follows from the film"] = (0.2 if sums_up else 1.0) * log_chance(line.support)
    return terms
