"""How well each stretch of picture suits each slot. A point is about one standard deviation."""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis.tools import Tools
from coldopen.core.pictures import Box, Floats, Pictures
from coldopen.core.spans import Span
from coldopen.edit.shots import ALIKE, placed
from coldopen.teaser.slots import Slot
from coldopen.teaser.stretches import Stretches
from coldopen.text.tokens import names


def suitability(footage: Stretches, tools: Tools, slots: Sequence[Slot]) -> Floats:
    """Slots x stretches: showing what is said, and lying near where the film said it."""
    scores = np.zeros((len(slots), len(footage.stretches)), np.float32)
    if worded := [row for row, slot in enumerate(slots) if slot.text]:
        texts = [slots[row].text for row in worded]
        embedder = tools.models.embedder
        queries = tools.cache.arrays(
            ("lines", embedder.name, texts), lambda: embedder.embed_texts(texts)
        )
        likeness = queries @ footage.vectors.T
        titles = [place for place, row in enumerate(worded) if slots[row].calm]
        likeness = likeness + 0.4 * likeness[titles].sum(axis=0)  # the subject suits any line
        likeness -= likeness.mean(axis=1, keepdims=True)
        scores[worded] = np.clip(likeness / (likeness.std() + 1e-6), -2, 2.5)
    for row, slot in enumerate(slots):
        away = _distance(footage, slot)
        scores[row] += 2.2 * np.exp(-away / 6) + 1.2 * np.exp(-away / 45)
        scores[row] -= 3.0 * (np.isinf(away) & bool(slot.near))  # another film's picture
        scores[row] -= 4.0 * slot.calm * (footage.text + footage.talking)
    return scores


def repetition(echo: Floats) -> Floats:
    """What each stretch loses for its likeness to the pictures already taken."""
    return 6 * np.maximum(0, echo - 0.78) + 4.0 * (echo >= ALIKE)


def shortness(slots: Sequence[Slot], lengths: Floats, most: int) -> Floats:
    """What each stretch loses for being too short for a slot, which forces another cut.

    That costs little until the slots have the `most` shots that the pace allows.
    """
    left = np.array([[max(1, slot.shots - len(slot.picks))] for slot in slots])
    short = np.maximum(0, np.array([[slot.missing] for slot in slots]) / left - lengths)
    planned = sum(max(slot.shots, len(slot.picks) + (not slot.full)) for slot in slots)
    return 0.3 * short + (0.3 if planned < most else 3.0) * ((short > 0) & (left == 1))


def faults(footage: Stretches, slot: Slot, index: int, room: Span) -> float:
    """What only the frame itself shows: a title over it, or faces that speak or are not named."""
    stretch = footage.stretches[index]
    sight = footage.analyses[stretch.source].sight
    faces = sight.faces(stretch.time)
    largest = max((face.bottom - face.top for face in faces), default=0.0)
    speaks = (largest > 0.16) * footage.spoken[index] * (1 - footage.talking[index])
    stranger = largest > 0.1 and names(slot.text) and _distance(footage, slot)[index] > 2
    shown = placed(room, stretch.time, min(room.length, slot.seconds / slot.shots))
    moments = {stretch.time, *_unseen(sight.pictures, stretch.row, shown)}
    titled = max(_titled(sight.lettering(time)) for time in moments) * (1 - footage.text[index])
    hidden = slot.calm and largest > 0.1
    return float(2.5 * speaks + 4.0 * bool(stranger) + 2.0 * hidden + 12.0 * titled)


def _unseen(pictures: Pictures, row: int, shown: Span) -> list[float]:
    """The clip's last picture, if it only borrows the row's vector: a title may have faded in."""
    last = pictures.index_at(shown.end)
    borrowed = last != row and np.array_equal(pictures.vectors[last], pictures.vectors[row])
    return [float(pictures.times[last])] if borrowed else []


def _titled(lines: Sequence[Box]) -> float:
    """From 0 to 1. Logos and captions keep to the edges, and a sign or a number plate is small."""
    central = [line for line in lines if 0.15 < (line.top + line.bottom) / 2 < 0.78]
    area = sum((line.right - line.left) * (line.bottom - line.top) for line in central)
    return min(1.0, max(0.0, (area - 0.012) / 0.02))


def _distance(footage: Stretches, slot: Slot) -> Floats:
    """Seconds from each stretch to where the slot's words were spoken."""
    away = np.full(len(footage.stretches), np.inf, np.float32)
    for place in slot.near:
        gap = np.maximum(0, np.maximum(place.start - footage.times, footage.times - place.end))
        away = np.where(footage.sources == place.source, np.minimum(away, gap), away)
    return away
