"""The film's own words in a narrator's mouth: plain facts as they stand, the rest as quotation."""

from collections.abc import Sequence

from coldopen.core.passages import Qualities
from coldopen.core.transcript import Sentence, is_named
from coldopen.story.check import Line, check
from coldopen.story.moments import Material, Moment
from coldopen.story.speakable import is_personal, is_speakable
from coldopen.text.sentences import is_question

PLAIN_FACT = 0.8  # the probability from which a sentence may be narrated as nobody's opinion
_FACT_IN_PLACE = 0.6  # less will do where the passage around it is read too
_MEANT = 0.3  # the highest probability that it is a joke or a supposition
_SURE = 0.7  # the transcriber's confidence in a word
# How a quotation is brought in, and who says it where the speaker has no name.
_SAYS = {
    "en": ("{} says", "One speaker"),
    "de": ("{} sagt", "Eine Stimme im Film"),
    "es": ("{} dice", "Una voz de la película"),
    "fr": ("{} dit", "Une voix du film"),
    "it": ("{} dice", "Una voce del film"),
    "pt": ("{} diz", "Uma voz do filme"),
}


def as_they_stand(material: Material, moments: Sequence[Moment]) -> dict[Moment, Line]:
    """The moments that are one plain fact, which a narrator can say word for word."""
    plain = [m for m in moments if m.qualities.fact >= PLAIN_FACT and not is_question(m.text)]
    plain = [m for m in plain if len(m.sentences) == 1 and _is_surely_heard(m.sentences[0])]
    lines = check(material, [m.text for m in plain], [m.sentences for m in plain])
    found = zip(plain, lines, strict=True)
    return {moment: line for moment, line in found if is_speakable(line, sentences=2)}


def read_aloud(material: Material, moment: Moment) -> dict[Moment, Line]:
    """The whole moment as lines, in order. Nothing is reworded, since that is where errors come in.

    One quotation runs from its first sentence that is no plain fact to its last.
    """
    own = [
        row
        for row, sentence in zip(moment.rows, moment.sentences, strict=True)
        if is_personal(sentence.text) or not _is_nobodys(material.qualities[row])
    ]
    quoted = range(own[0], own[-1] + 1) if own else range(0)
    pieces = material.split(moment, *(row for row in moment.rows[1:] if row not in quoted[1:]))
    texts = {
        piece: _quotation(piece.whole, material.language) if piece.rows == quoted else piece.text
        for piece in pieces
    }
    told = {piece: text for piece, text in texts.items() if text}
    lines = check(material, list(told.values()), [[piece.whole] for piece in told], headings=True)
    return dict(zip(told, lines, strict=True))


def _is_nobodys(found: Qualities) -> bool:
    return found.fact >= _FACT_IN_PLACE and found.misleading < _MEANT


def _quotation(said: Sentence, language: str | None) -> str:
    """Empty if it cannot be told whose words they are."""
    says, unnamed = _SAYS.get(language or "", ("{}", ""))
    who = said.speaker if is_named(said.speaker) else unnamed
    return f"{says.format(who)}: “{said.text}”" if who else ""


def _is_surely_heard(sentence: Sentence) -> bool:
    """A mishearing is harmless in a quote, but a narrator would say it.

    The first word is exempt: a transcriber doubts any word that has none before it.
    """
    return sentence.corrected or all(word.confidence >= _SURE for word in sentence.words[1:])
