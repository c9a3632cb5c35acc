"""The words on a thumbnail."""

import logging
import re

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span
from coldopen.media.typeset import can_draw
from coldopen.story.describe import describe
from coldopen.story.headings import phrase_titles, shortened, tidied
from coldopen.story.notes import take_notes

log = logging.getLogger("coldopen")

MOST_WORDS = 5
_MOST_LETTERS = 40  # more cannot be read in a list of videos
_NOTE_WORDS = 50


def _short(text: str) -> bool:
    return 0 < len(text) <= _MOST_LETTERS


def _from_speech(analysis: Analysis) -> str:
    language = analysis.transcript.language
    [notes] = take_notes(analysis, [Span(0, analysis.duration)])
    [(reply, _)] = describe(analysis, [notes], _NOTE_WORDS, sentence=False)
    written = tidied(reply, " ".join(s.text for s in notes.said), language, MOST_WORDS)
    return next(filter(_short, [written, *phrase_titles(notes.phrases, language, MOST_WORDS)]), "")


def headline(analysis: Analysis, title: str) -> str:
    """The title or its first part, if that is short enough. Else words written from the speech."""
    first_part = re.split(r":\s|\s[-–—|]\s|\s\(", title)[0]
    whole = (text for text in (title, first_part) if shortened(text, MOST_WORDS) == text)
    words = next(filter(_short, whole), "") or _from_speech(analysis)
    words = words or shortened(title, MOST_WORDS)[:_MOST_LETTERS]
    if not can_draw(words):
        log.warning("No installed font has the letters of “%s”, so the thumbnail is bare.", words)
        return ""
    return words
