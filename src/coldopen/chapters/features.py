"""The features, at the start of each sentence, that a new chapter begins there.

Each is measured against the rest of the same film, so that it means the same in a lecture and in
an interview. Distance along the speech is counted in letters. The work is linear in its length.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coldopen.chapters.divisions import Column, boundary_log_chances
from coldopen.core.pictures import Floats
from coldopen.core.transcript import Transcript
from coldopen.core.vectors import standardised
from coldopen.text.keyphrases import terms
from coldopen.text.scripts import is_unspaced

Features = dict[str, Column]

_REACHES = (200, 500, 1200, 2500)  # letters, at about 15 a second
_NEARBY = 600
_FORGOTTEN = 3000  # a word that has not been heard for this many letters is new again
_SLOTS = 1024  # stems are hashed into this many columns
# Two views of a run of sentences on one subject: how many sentences it takes to show the subject,
# and how much their agreement counts.
_RUNS = {"short": (4.0, 12.0), "long": (10.0, 14.0)}
_RUN_COST = 4.0  # log-odds against each new run
_LONGEST_RUN = 150  # sentences


def scaled(values: Column) -> Column:
    """In standard deviations, with outliers reined in."""
    return np.clip(standardised(values), -4, 4)


def shifted(values: Column, by: int) -> Column:
    """Row `i` holds the values of row `i + by`, and zero where there is none."""
    moved = np.roll(values, -by, axis=0)
    moved[np.s_[max(0, len(values) - by) :] if by > 0 else np.s_[:-by]] = 0
    return moved


def sides(rows: Column, lengths: Column, reach: float) -> tuple[Column, Column]:
    """At each row, the sums of the rows before it and from it on, fading with distance."""
    fade = np.exp(-lengths / reach).astype(rows.dtype)
    centred = (rows.T * np.sqrt(fade)).T
    before, after = np.zeros_like(rows), centred.copy()
    for i in range(1, len(rows)):
        before[i] = before[i - 1] * fade[i - 1] + centred[i - 1]
        after[-i - 1] += after[-i] * fade[-i - 1]
    return before, after


def cosines(first: Column, second: Column) -> Column:
    def dots(a: Column, b: Column) -> Column:
        return np.einsum("ij,ij->i", a, b)

    return dots(first, second) / (np.sqrt(dots(first, first) * dots(second, second)) + 1e-9)


def _relief(values: Column, lengths: Column) -> Column:
    """How far each value stands above those near it."""
    before, after = sides(np.stack([values, np.ones_like(values)], axis=1), lengths, _NEARBY)
    total, weight = (before + after).T
    return values - total / weight


def _cohesion(name: str, rows: Column, lengths: Column) -> Features:
    """How much the speech on the two sides differs, and which side each near sentence is like."""
    features = {}
    for reach in _REACHES:
        before, after = sides(rows, lengths, reach)
        dip = -cosines(before, after)
        dip[0] = dip.mean()
        features[f"{name} dip {reach}"] = scaled(dip)
        features[f"{name} depth {reach}"] = scaled(_relief(dip, lengths))
        if reach in (500, 1200):
            back, ahead = scaled(cosines(rows, before)), scaled(cosines(rows, shifted(after, 1)))
            for by in (-2, -1, 0, 1):
                features[f"{name} back {reach} {by:+}"] = shifted(back, by)
                features[f"{name} ahead {reach} {by:+}"] = shifted(ahead, by)
    return features


def _run_starts(rows: Column, sizes: Column, settling: float, trust: float) -> Column:
    """The log of the chance that a run on one subject starts at each row, over all divisions."""
    sums = np.cumsum(np.vstack([np.zeros_like(rows[:1]), rows]), axis=0, dtype=float)
    squares, places = np.einsum("ij,ij->i", sums, sums), np.r_[0, np.cumsum(sizes)]

    def worth(others: slice, place: int) -> Column:
        agreement = squares[others] + squares[place] - 2 * sums[others] @ sums[place]
        size = abs(places[others] - places[place])
        return trust * (agreement / (size + settling) - np.log1p(size / settling)) - _RUN_COST

    found = boundary_log_chances(len(sums), _LONGEST_RUN, worth)[:-1]
    return np.r_[np.median(found), found[1:]]


def _runs(meanings: Floats, lengths: Column) -> Features:
    """Where the film falls apart into runs on one subject, when it is weighed as a whole."""
    sizes = np.minimum(lengths, 200) / 100  # in usual sentences
    rows = (meanings - np.average(meanings, 0, sizes)) * sizes[:, None]
    rows /= np.sqrt(np.square(rows).sum() / sizes.sum()) + 1e-6
    features = {}
    for name, view in _RUNS.items():
        starts = _run_starts(rows, sizes, *view)
        features[f"{name} run odds"] = scaled(np.maximum(starts, -15))
        features |= {
            f"{name} run {by:+}": shifted(scaled(np.exp(0.3 * starts)), by) for by in range(-1, 3)
        }
    return features


def _shared_words(stems: Sequence[list[str]], lengths: Column) -> Features:
    """Cohesion by shared words, and the words that are taken up or dropped near each sentence."""
    uses = defaultdict(list)
    for row, some in enumerate(stems):
        for stem in dict.fromkeys(some):
            uses[stem].append(row)
    bags = np.zeros((len(stems), _SLOTS), np.float32)
    new, dropped = np.zeros((2, len(stems)))
    places = np.cumsum(lengths)
    for stem, rows in uses.items():
        if len(rows) > 1:
            sign, slot = divmod(zlib.crc32(stem.encode()) % (2 * _SLOTS), _SLOTS)
            bags[rows, slot] += (2 * sign - 1) * np.log(len(stems) / len(rows))
            at, order = places[rows], np.arange(len(rows))
            coming = np.searchsorted(at, at + _FORGOTTEN, "right") - order
            past = order + 1 - np.searchsorted(at, at - _FORGOTTEN)
            new[rows] += (past == 1) * np.log(coming)
            dropped[rows] += (coming == 1) * np.log(past)
    features = _cohesion("words", bags, lengths)
    for reach in (150, 500):
        both = sides(np.stack([new, dropped, lengths], axis=1), lengths, reach)
        for side, (taken, left, letters) in zip(
            ("before", "after"), (b.T for b in both), strict=True
        ):
            features[f"new {side} {reach}"] = scaled(taken / (letters + 50))
            features[f"dropped {side} {reach}"] = scaled(left / (letters + 50))
    return features


def _timing(starts: Column, ends: Column, lengths: Column, duration: float) -> Features:
    pauses = np.log(np.maximum(0, starts - np.r_[starts[0], ends[:-1]]) + 0.3)
    pause = np.clip((pauses - np.median(pauses)) / (pauses.std() + 0.1), -3, 5)
    ordered = np.sort(pauses.round(2))
    rank = sum(np.searchsorted(ordered, pauses.round(2), side) for side in ("left", "right")) / 2
    # Subtitles often hide a pause in the cue before it, and a new speaker has another pace.
    slots = np.diff(starts, append=ends[-1])
    slack = scaled(np.arcsinh(slots - lengths * np.median(slots / lengths)))
    pace = np.log((np.maximum(0, ends - starts) + 0.7) / (lengths + 10))
    left = np.maximum(0, duration - starts)
    return {
        **{f"pause {by:+}": shifted(pause, by) for by in (-1, 0, 1)},
        "pause rank": -np.log(2 - 2 * rank / len(pauses)),
        "pause depth": _relief(pause, lengths),
        **{f"slack {by:+}": shifted(slack, by) for by in (-2, -1, 0, 1)},
        "pace change": scaled(abs(np.diff(pace, prepend=pace[0]))),
        "room": np.log(np.clip((slots + shifted(slots, -1)) / 2, 0.5, 30) / 5),
        **{f"near start {reach}": np.exp(-starts / reach) for reach in (30, 150)},
        **{f"near end {reach}": np.exp(-left / reach) for reach in (20, 120)},
    }


def _form(texts: Sequence[str], lengths: Column) -> Features:
    """Questions, as after a long answer, and the lengths of the near sentences."""
    asks = np.array([any(mark in text for mark in "?？؟") for text in texts], float)
    size = scaled(np.log(lengths + 5))
    features = {f"question {by:+}": shifted(asks, by) for by in range(-2, 3)}
    features |= {f"length {by:+}": shifted(size, by) for by in range(-2, 3)}
    for reach in (200, 600, 1500):
        before, after = np.sqrt(sides(asks, lengths, reach))
        features |= {f"question before {reach}": before, f"question after {reach}": after}
    return features


def letters(texts: Sequence[str]) -> Column:
    """Each text's length. A Chinese character says as much as about three letters."""
    return np.array([max(1, len(t)) * (3 if is_unspaced(t) else 1) for t in texts], float)


def features_of(transcript: Transcript, vectors: Floats, duration: float) -> Features:
    """A column for each feature, with a row for each sentence. None depends on the language."""
    texts = [sentence.text for sentence in transcript.sentences]
    starts, ends = np.array([(s.start, s.end) for s in transcript.sentences]).T
    lengths = letters(texts)
    weights = np.sqrt(np.minimum(lengths, 200)).astype(np.float32)
    meanings = (vectors - np.average(vectors, 0, weights)) * weights[:, None]
    features = _cohesion("meaning", meanings, lengths) | _runs(vectors, lengths)
    features |= _shared_words([terms(text, transcript.language) for text in texts], lengths)
    return features | _timing(starts, ends, lengths, duration) | _form(texts, lengths)
