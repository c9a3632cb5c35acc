"""Subtitles that show each cue in two languages, one above the other."""

from dataclasses import replace
from itertools import groupby

from coldopen.analysis.subtitles.cues import Cue
from coldopen.text.languages import language_of_text, likelier_language

_FEWEST_CUES, _SAMPLES = 2, 100
_AGREEING = 0.7  # the share of top lines, and of bottom lines, that must be in their own language


def stacked(cues: list[Cue]) -> list[Cue]:
    """One voice's cues that come and go together, as one cue of several lines."""
    groups = (list(g) for _, g in groupby(cues, lambda c: (c.start, c.end, c.lines[0].speaker)))
    return [
        replace(group[0], lines=tuple(line for cue in group for line in cue.lines))
        for group in groups
    ]


def two_languages(cues: list[Cue]) -> tuple[str, str] | None:
    """The language above and the one below, if most cues have both."""
    doubled = [cue for cue in cues if len(cue.lines) > 1]
    if len(doubled) < max(_FEWEST_CUES, 0.6 * len(cues)):
        return None
    sample = doubled[:: len(doubled) // _SAMPLES + 1]
    tops, bottoms = ([cue.lines[place].text for cue in sample] for place in (0, -1))
    top, bottom = language_of_text(tops), language_of_text(bottoms)
    if not top or not bottom or top == bottom:
        return None
    for language, texts in ((top, tops), (bottom, bottoms)):
        agreeing = sum(likelier_language(text, (top, bottom)) == language for text in texts)
        if agreeing < _AGREEING * len(texts):
            return None
    return top, bottom


def in_one_language(cues: list[Cue], languages: tuple[str, str], wanted: str) -> list[Cue]:
    """The cues with only their lines in the wanted one of the two languages."""
    kept = []
    for cue in cues:
        found = [languages[0], *(likelier_language(n.text, languages) for n in cue.lines[1:-1])]
        found.append(languages[1])
        if len(cue.lines) == 1:  # a name or a cry may be the same in both, and is given once
            text = cue.text
            found = [
                wanted
                if len(text.split()) < 3 and text.isascii()
                else likelier_language(text, languages)
            ]
        if lines := tuple(n for n, code in zip(cue.lines, found, strict=True) if code == wanted):
            kept.append(replace(cue, lines=lines))
    return kept
