"""Quotes: the film's strongest sentences that stand alone, cut out at their pauses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence
from coldopen.edit.beats import sound_beat
from coldopen.edit.pauses import between_pauses
from coldopen.story.filler import is_filler
from coldopen.story.passages import Passage, pick
from coldopen.story.style import clarity, is_personal, is_question
from coldopen.text.tokens import word_count

SHORTEST, USUAL, LONGEST = 1.6, 6.5, 11.0  # seconds
_NAMES_LATER = re.compile(r"(It|He|She)\b")  # fine, if the sentence goes on to name its subject
_SPARE = 1  # quotes heard again beyond those wanted, in case one is not what it seemed


@dataclass(frozen=True, eq=False)
class Quote:
    passage: Passage
    sentence: Sentence
    span: Span

    def beat(self) -> Beat:
        return sound_beat(self.passage.source, self.span, self.sentence)


def choose_quotes(
    analyses: Sequence[Analysis],
    passages: Sequence[Passage],
    excluded: Sequence[Sequence[Span]],
    *,
    count: int,
    seconds: float,
    stale: Sequence[Passage] = (),
    listen: bool = True,
) -> list[Quote]:
    """Up to `count` quotes that last at most `seconds` together, best first.

    Without `listen`, they are chosen on their words alone and not heard again.
    """
    longest = min(LONGEST, max(4.0, 1.35 * seconds / max(1, count)))

    def worth(passage: Passage) -> float:
        analysis, sentence = analyses[passage.source], passage.sentence
        score = _quotable(passage, longest) - 3 * (passage in stale)
        if analysis.media and not analysis.has_sound:
            return -np.inf
        if listen and np.isfinite(score):
            span, doubt = between_pauses(analysis, sentence.span)
            if any(span.overlap(other) for other in excluded[passage.source]):
                return -np.inf
            score += _looks(analysis, sentence.span) - 4 * doubt
        return score

    picked = pick(passages, worth, count + _SPARE)
    heard = {passage: passage.sentence for passage in picked}
    for source, analysis in enumerate(analyses if listen else ()):
        own = [passage for passage in picked if passage.source == source]
        heard.update(zip(own, analysis.hearing.verified([p.sentence for p in own]), strict=True))

    found = []
    for passage, sentence in heard.items():
        span, doubt = between_pauses(analyses[passage.source], sentence.span)
        allowed = not any(span.overlap(other) for other in excluded[passage.source])
        if allowed and not is_filler(sentence.text):
            worse = clarity(sentence.text) < clarity(passage.text) - 0.3
            found.append((listen and (doubt > 0.5 or worse), Quote(passage, sentence, span)))
    quotes: list[Quote] = []
    for _, quote in sorted(found, key=lambda pair: pair[0]):
        fits = sum(q.span.length for q in [*quotes, quote]) <= seconds
        apart = not any(
            q.passage.source == quote.passage.source and q.span.overlap(quote.span) for q in quotes
        )
        if fits and apart and len(quotes) < count:
            quotes.append(quote)
    return quotes


def _quotable(passage: Passage, longest: float) -> float:
    sentence, count = passage.sentence, word_count(passage.text)
    if count < 4 or clarity(passage.text) < 0.2 or not SHORTEST <= sentence.span.length <= longest:
        return -np.inf
    return float(
        0.75 * passage.subject
        + 1.1 * passage.pull
        + 3.0 * clarity(passage.text)
        + 0.4 * is_personal(passage.text)
        - 2.0 * is_question(passage.text)
        - 0.35 * max(0, 8 - count)
        - 0.5 * max(0, 2.8 - sentence.span.length)
        - 0.35 * max(0, sentence.span.length - USUAL)
        + 1.0
        * (bool(_NAMES_LATER.match(passage.text)) and passage.cast.features_a_lead(passage.text))
        - 0.6 * passage.garbled
    )


def _looks(analysis: Analysis, span: Span) -> float:
    """A speaker in the picture makes a better quote, and a caption card or black a worse one.

    So do many cuts, which the teaser would have to keep.
    """
    if not analysis.has_picture:
        return 0.0
    pictures, traits = analysis.sight.pictures, analysis.sight.traits
    rows = slice(pictures.index_at(span.start + 0.3), pictures.index_at(span.end - 0.3) + 1)
    talking, text = traits.talking[rows].mean(), traits.text[rows].mean()
    junk = (traits.credits + traits.blank)[rows].max()
    restless = max(0.0, rows.stop - rows.start - span.length / 3 - 0.5) * (1 - talking)
    return float(2.0 * talking - 0.7 * text - 3 * junk - 0.6 * restless)
