"""A subtitle file, or a saved transcript, read as whole sentences with word times."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from coldopen.analysis.speech.transcript_files import parse_transcript
from coldopen.analysis.subtitles.cues import (
    WORD_TIME,
    Cue,
    read_cues,
    seconds,
    speaker_labels,
    spoken_lines,
    without_repeats,
)
from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.store.files import read_text
from coldopen.text.languages import language_code, language_of_text
from coldopen.text.sentences import ends_sentence, is_unfinished, sentences_of
from coldopen.text.timed_words import bare, joint, pieces, spread

MOST_BYTES = 50 * 2**20
SUFFIXES = frozenset({".srt", ".vtt", ".ass", ".ssa", ".ttml", ".smi", ".sami", ".json"})
_SLOWEST_LETTER = 0.25  # seconds; a cue that stays up longer than this is outlasting its speech


def is_subtitles(path: Path | str) -> bool:
    return Path(path).suffix.lower() in SUFFIXES


def read_subtitles(path: Path | str, language: str | None = None) -> Transcript:
    """Read SRT, WebVTT, ASS or transcript.json. The content decides which, not the name."""
    path = Path(path)
    language = language_code(language) if language else None
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(
            f"{path.name} is larger than the {MOST_BYTES >> 20} MB limit on subtitles."
        )
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path.name} is empty.")
    if re.match(r'\s*\{\s*["}]', text):
        saved = parse_transcript(text, path)
        language = language or saved.language or language_of_text([s.text for s in saved.sentences])
        return Transcript(language, saved.sentences)
    cues = without_repeats(read_cues(text, path))
    words, turns, openings = _timed_words(cues)
    if not words:
        return Transcript(None)
    language = language or language_of_text([word.text for word in words])
    breaks = turns.keys() | _unmarked_breaks(words, openings)
    sentences = sentences_of(words, language, breaks=breaks, hints=set(openings))
    return Transcript(language, tuple(_with_speakers(sentences, turns)))


def _with_speakers(sentences: list[Sentence], turns: dict[int, str | None]) -> Iterator[Sentence]:
    first, speaker = 0, None
    for sentence in sentences:
        speaker = turns.get(first, speaker)
        unnamed = first > 0 and first in turns and speaker is None
        yield replace(sentence, speaker=speaker, new_voice=unnamed)
        first += len(sentence.words)


def _timed_words(cues: list[Cue]) -> tuple[list[Word], dict[int, str | None], list[int]]:
    """The words, the indexes at which the speaker changes, and those at which a cue begins."""
    labels = speaker_labels(cues)
    spoken = [(cue, lines) for cue in cues if (lines := list(spoken_lines(cue, labels)))]
    words: list[Word] = []
    turns: dict[int, str | None] = {}
    openings = []
    for index, (cue, lines) in enumerate(spoken):
        openings.append(len(words))
        texts: list[str] = []
        marks = [(0, cue.start)]  # the times that the file gives, by index into `texts`
        for line, turn, name in lines:
            if turn:
                turns[len(words) + len(texts)] = name
            before = texts[-1] if texts else words[-1].text if words else ""
            parts = WORD_TIME.split(joint(before, line) + line)
            texts += pieces(parts[0])
            for previous, stamp, part in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                marks.append((len(texts), seconds(stamp)))
                texts += pieces(" " + part.lstrip() if previous.endswith(" ") else part)
        # Automatic captions stay up while the next ones are said.
        following = spoken[index + 1][0].start if index + 1 < len(spoken) else cue.end
        end = min(cue.end, following) if following > cue.start else cue.end
        marks.append((len(texts), end))
        for (first, start), (last, stop) in itertools.pairwise(marks):
            start = max(start, words[-1].end if words else 0.0)
            slowest = 0.6 + _SLOWEST_LETTER * sum(map(len, texts[first:last]))
            words += spread(texts[first:last], start, max(start, min(stop, end, start + slowest)))
    return words, turns, openings


def _unmarked_breaks(words: list[Word], openings: list[int]) -> set[int]:
    """The cues that begin a sentence, in subtitles that leave out full stops but keep capitals."""
    starts = set(openings)
    inside = Counter(word.text.strip(" ,.?!") for i, word in enumerate(words) if i not in starts)
    capitals = [i for i in openings[1:] if words[i].text.strip(" \"“¿¡'.…")[:1].isupper()]
    unmarked = [i for i in capitals if not ends_sentence(words[i - 1].text)]
    if len(unmarked) * 2 < len(capitals):
        return set()  # full stops are the rule here, so these capitals are names
    every_cue = len(capitals) > 0.95 * len(openings)  # then a capital says nothing
    breaks = set()
    for index in unmarked:
        before, word = words[index - 1], words[index]
        text = word.text.strip(" ,.?!")
        common = inside[bare(text)] >= inside[text] and not every_cue
        if not is_unfinished(before.text) and (common or word.start - before.end > 0.3):
            breaks.add(index)
    return breaks
