"""A time for each word of the cues, and the words in runs of one voice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from coldopen.analysis.subtitles.cues import FASTEST_SPEECH, Cue
from coldopen.core.transcript import Word
from coldopen.text.sentences import ends_sentence
from coldopen.text.timed_words import joint, pieces, spread

_SLOWEST_LETTER = 0.25  # seconds; a cue that stays up longer than this is outlasting its speech
_RESUMES = 1.5  # seconds within which a sentence goes on after someone else's interjection


@dataclass
class SpeakerRun:
    """What one person says until another takes over."""

    speaker: str | None
    new_voice: bool  # marked as someone else, who is not named
    words: list[Word] = field(default_factory=list)
    openings: list[int] = field(default_factory=list)  # the words that begin a cue


def runs_of(cues: list[Cue], labels_hold: bool) -> list[SpeakerRun]:
    """The runs in order of their starts. One that is talked over keeps its words together.

    A line's speaker lasts until the next turn if `labels_hold`, and else until a cue ends a
    sentence.
    """
    runs: list[SpeakerRun] = []
    latest: dict[str, SpeakerRun] = {}
    current = None
    for cue, end, is_aside in _spoken_times(cues):
        if is_aside:
            runs.append(
                SpeakerRun(None, True, [w for line in _line_words(cue, end, "") for w in line], [0])
            )
            continue
        before = current.words[-1].text if current else ""
        for index, (line, words) in enumerate(
            zip(cue.lines, _line_words(cue, end, before), strict=True)
        ):
            lapsed = not (labels_hold or index) and ends_sentence(before)
            held = None if current is None or line.is_turn or lapsed else current.speaker
            speaker = line.speaker or held
            if current is None or speaker != current.speaker or (line.is_turn and not speaker):
                current = latest.get(speaker or "")
                if current is None or not _resumes(current, words[0]):
                    runs.append(
                        current := SpeakerRun(speaker, bool(runs) and not speaker and line.is_turn)
                    )
                if speaker:
                    latest[speaker] = current
            if not index:
                current.openings.append(len(current.words))
            current.words += _after(current.words[-1].end if current.words else 0.0, words)
    return runs


def _resumes(run: SpeakerRun, word: Word) -> bool:
    last = run.words[-1]
    return not ends_sentence(last.text) and word.start - last.end < _RESUMES


def _after(time: float, words: list[Word]) -> list[Word]:
    if words[0].start >= time:
        return words
    return spread([word.text for word in words], time, max(time, words[-1].end))


def _spoken_times(cues: list[Cue]) -> Iterator[tuple[Cue, float, bool]]:
    """Each cue, when its speech ends, and whether it is an unnamed voice talking over another.

    Automatic captions stay up while the next are said, so one voice's cue ends at its next.
    """
    asides: set[int] = set()
    floor = None  # the cue of the one who is speaking
    for index, cue in enumerate(cues):
        inside = floor and floor.start < cue.start and cue.end < floor.end
        if (
            floor
            and inside
            and not any(line.speaker for line in cue.lines)
            and (len(floor.text) > FASTEST_SPEECH * (cue.start - floor.start))
        ):
            asides.add(index)
        else:
            floor = cue
    ends = [cue.end for cue in cues]
    latest: dict[str | None, int] = {}
    for index, cue in enumerate(cues):
        if index not in asides:
            before = latest.get(cue.lines[0].speaker)
            if before is not None and cues[before].start < cue.start:
                ends[before] = min(ends[before], cue.start)
            latest[cue.lines[-1].speaker] = index
    return ((cue, ends[index], index in asides) for index, cue in enumerate(cues))


def _line_words(cue: Cue, end: float, before: str) -> list[list[Word]]:
    """The words of each line: at the times that the file gives, and spread evenly between."""
    lines: list[list[str]] = []
    marks, count = [(0, cue.start)], 0
    for line in cue.lines:
        lines.append(pieces(joint(lines[-1][-1] if lines else before, line.text) + line.text))
        marks += [(count + min(said, len(lines[-1])), time) for said, time in line.marks]
        count += len(lines[-1])
    texts = [text for line in lines for text in line]
    words: list[Word] = []
    for (first, start), (last, stop) in pairwise([*marks, (count, end)]):
        start = max(start, words[-1].end if words else cue.start)
        slowest = 0.6 + _SLOWEST_LETTER * sum(map(len, texts[first:last]))
        words += spread(texts[first:last], start, max(start, min(stop, end, start + slowest)))
    each = iter(words)
    return [[next(each) for _ in line] for line in lines]
