"""How many sentences get the right speaker, against reference turns and in joined conversations."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from math import isclose
from pathlib import Path

import numpy as np
from scipy.io import wavfile
from scipy.optimize import linear_sum_assignment

from coldopen.analysis.film import Analysis
from coldopen.analysis.speakers.naming import Turn
from coldopen.analysis.speech.soundtrack import at_usual_level
from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.models.catalogue import Models
from coldopen.models.protocols import SPEECH_RATE
from coldopen.store.files import read_text

_SIZES = (2, 3, 4)  # voices in a joined conversation
_TURNS, _LONGEST_TURN = 12, 3  # in a conversation; sentences
_PAUSES = (0.1, 0.7)  # seconds between turns

_Judged = tuple[list[str], str | None]  # several are true where they talk at once throughout


@dataclass(frozen=True)
class Score:
    kind: str
    sentences: int
    right: int
    words: int
    words_right: int
    speakers: int  # who have most of at least one sentence
    found: int


def measure(sources: Sequence[Path], conversations: int, seed: int, models: Models) -> list[Score]:
    """Score each folder's WAVs by its RTTM files, each other file as one voice, and
    conversations that are joined from those voices."""
    scores = [
        _score("reference clips", Analysis(clip, models), turns)
        for folder in sources
        if folder.is_dir()
        for clip, turns in _reference_clips(folder)
    ]
    voices = [Analysis(path, models) for path in sources if not path.is_dir()]
    scores += [_score("one voice", voice, [(0, voice.duration, "")]) for voice in voices]
    random = np.random.default_rng(seed)
    sizes = [size for size in _SIZES if size <= len(voices)]
    with tempfile.TemporaryDirectory() as folder:
        for number, size in enumerate(islice(cycle(sizes), conversations)):
            chosen = [voices[index] for index in random.choice(len(voices), size, replace=False)]
            sound, turns = _conversation(chosen, random)
            wavfile.write(path := Path(folder, f"{number}.wav"), SPEECH_RATE, sound)
            scores.append(_score(f"{size} voices joined", Analysis(path, models), turns))
    return scores


def as_table(scores: Sequence[Score]) -> str:
    """A Markdown row for each kind of recording."""
    rows = ["| Kind | Recordings | Sentences | Right | Words right | Count right |"]
    rows.append("|---|---|---|---|---|---|")
    for kind in dict.fromkeys(score.kind for score in scores):
        own = [score for score in scores if score.kind == kind and score.sentences]
        sentences = sum(score.sentences for score in own)
        right = sum(score.right for score in own) / max(1, sentences)
        words = sum(s.words_right for s in own) / max(1, sum(s.words for s in own))
        counted = sum(score.found == score.speakers for score in own)
        shares = f"{right:.1%} | {words:.1%}"
        rows.append(f"| {kind} | {len(own)} | {sentences} | {shares} | {counted} |")
    return "\n".join(rows)


def _reference_clips(folder: Path) -> Iterator[tuple[Path, list[Turn]]]:
    turns: dict[Path, list[Turn]] = defaultdict(list)
    for path in sorted(folder.glob("*.rttm")):
        for fields in map(str.split, read_text(path).splitlines()):
            if fields[:1] == ["SPEAKER"]:
                start, length = float(fields[3]), float(fields[4])
                turns[folder / f"{fields[1]}.wav"].append((start, start + length, fields[7]))
    if not turns:
        raise InputError(f"{folder} has no RTTM file with speakers' turns.")
    return ((clip, own) for clip, own in turns.items() if clip.is_file())


def _conversation(
    voices: Sequence[Analysis], random: np.random.Generator
) -> tuple[Floats, list[Turn]]:
    """The voices take turns. Each reads on from a random sentence, and says nothing twice."""
    unsaid = []
    for voice in voices:
        if not (sentences := list(voice.transcript.sentences)):
            raise InputError(f"Nobody speaks in {voice.path}.")
        first = random.integers(len(sentences))
        unsaid.append(iter(sentences[first:] + sentences[:first]))
    sounds: list[Floats] = []
    turns: list[Turn] = []
    order = [who for _ in range(_TURNS) for who in random.permutation(len(voices))]
    for who in order[:_TURNS]:
        track = voices[who].hearing.soundtrack
        assert track is not None
        for sentence in islice(unsaid[who], int(random.integers(1, _LONGEST_TURN + 1))):
            start = sum(map(len, sounds)) / SPEECH_RATE
            sounds.append(at_usual_level(track.excerpt(sentence.span)))
            sounds.append(np.zeros(round(random.uniform(*_PAUSES) * SPEECH_RATE), np.float32))
            turns.append((start, start + sentence.span.length, str(who)))
    return np.concatenate(sounds), turns


def _score(kind: str, recording: Analysis, turns: Sequence[Turn]) -> Score:
    """Found speakers are paired one to one with true ones, in the way that gets most right."""
    said = recording.transcript.sentences
    sentences = _judged(((s.span, s.speaker) for s in said), turns)
    words = _judged(((Span(w.start, w.end), s.speaker) for s in said for w in s.words), turns)
    true, found = {truths[0] for truths, _ in sentences}, {speaker for _, speaker in sentences}
    return Score(
        kind, len(sentences), _right(sentences), len(words), _right(words), len(true), len(found)
    )


def _judged(spans: Iterable[tuple[Span, str | None]], turns: Sequence[Turn]) -> list[_Judged]:
    """For each span that lies in a turn, who really speaks longest in it, and who was found."""
    judged = []
    for span, found in spans:
        seconds: dict[str, float] = defaultdict(float)
        for start, end, speaker in turns:
            seconds[speaker] += span.overlap(Span(start, end))
        if longest := max(seconds.values()):
            judged.append(([who for who in seconds if isclose(seconds[who], longest)], found))
    return judged


def _right(judged: Sequence[_Judged]) -> int:
    true = list({truth for truths, _ in judged for truth in truths})
    found = list({speaker for _, speaker in judged})
    counts = np.zeros((len(true), len(found)), int)
    for truths, speaker in judged:
        counts[[true.index(truth) for truth in truths], found.index(speaker)] += 1
    return int(counts[linear_sum_assignment(counts, maximize=True)].sum())
