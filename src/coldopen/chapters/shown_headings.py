"""The headings that a film's own slides and title cards give its chapters."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from coldopen.core.spans import Span
from coldopen.story.headings import is_fit, recased
from coldopen.story.moments import Material
from coldopen.story.notes import Notes
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import ends_sentence, is_question
from coldopen.text.tokens import word_count

if TYPE_CHECKING:
    from coldopen.analysis.vision.sight import Sight

_FRAMES = 3  # that are read for each chapter
_WORDY = 0.3  # the chance from which a frame may be a slide or a card
_SAME_PICTURE = 0.95  # the cosine from which a frame is not worth reading after another
_LEAD = 6.0  # seconds: a card is often shown just before the chapter's first sentence
_EARLY = 0.4  # the share of a chapter within which its heading is first shown
_LOWEST = 0.7  # of the picture's height; below it are captions and people's names
_LARGE = 0.055  # the least height of a heading's line, as a share of the picture's
_SAME_SIZE = 0.8  # of the tallest line's height
_MOST_LINES, _MOST_WORDS = 2, 8
_SAID = 2  # times that the chapter must say each of a heading's words, on average


def shown_headings(
    material: Material, spans: Sequence[Span], notes: Sequence[Notes]
) -> list[list[str]]:
    """For each chapter, the headings that it alone shows and that its speech bears out.

    A chapter without speech takes what it shows on trust.
    """
    if not material.analysis.has_picture:
        return [[] for _ in spans]
    sight, language = material.analysis.sight, material.language
    shown = [{time: _heading(sight, time) for time in _times(sight, span)} for span in spans]
    # What is shown just before a chapter may be left over from the last, and counts against none.
    within = [
        {text.casefold() for time, text in texts.items() if time >= span.start}
        for texts, span in zip(shown, spans, strict=True)
    ]
    said = [
        Counter(terms(" ".join(material.sentences[row].text for row in each.rows), language))
        for each in notes
    ]

    def names(index: int, text: str) -> bool:
        others = within[:index] + within[index + 1 :]
        own = terms(text, language or "en")
        if not own or any(text.casefold() in texts for texts in others):
            return False
        times = [sum(counts[term] for term in own) for counts in said]
        heard = all(said[index][term] for term in own) and times[index] >= _SAID * len(own)
        return not notes[index].rows or (heard and times[index] == max(times))

    return [
        [recased(material, text) for text in dict.fromkeys(texts.values()) if names(index, text)]
        for index, texts in enumerate(shown)
    ]


def _times(sight: "Sight", span: Span) -> list[float]:
    """Of the wordiest unlike frames in the span's early part, and of one just before; in order."""
    pictures, wordy = sight.pictures, sight.traits.text
    times, rows = pictures.times, np.argsort(-wordy, kind="stable")
    rows = rows[wordy[rows] >= _WORDY]
    early = (pictures.starts < span.start + _EARLY * span.length) & (times < span.end)
    inside = early & (times >= span.start)
    before = (span.start - _LEAD <= times) & (times < span.start)
    chosen: list[int] = []
    for among, most in ((inside, _FRAMES - 1), (before, _FRAMES)):
        for row in rows[among[rows]]:
            likeness = pictures.vectors[chosen] @ pictures.vectors[row]
            if len(chosen) < most and likeness.max(initial=0) < _SAME_PICTURE:
                chosen.append(row)
    return sorted(times[chosen].tolist())


def _heading(sight: "Sight", time: float) -> str:
    """The frame's largest writing, if that is a line or two that reads as a heading."""
    lines = [line for line in sight.lettering(time) if line.y < _LOWEST and line.height >= _LARGE]
    tallest = max((line.height for line in lines), default=0.0)
    lines = sorted((x for x in lines if x.height >= _SAME_SIZE * tallest), key=lambda x: x.top)
    if not 0 < len(lines) <= _MOST_LINES or lines[-1].top - lines[0].bottom > tallest:
        return ""
    texts = [sight.reading(time, line) for line in lines]
    text = " ".join(texts).strip(" :")
    statement = ends_sentence(text) and not is_question(text)
    sound = all(texts) and is_fit(text) and not statement and word_count(text) <= _MOST_WORDS
    return text if sound else ""
