"""What in a glance is worth keeping in frame, and what must not be cut through."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.core.pictures import Box, Glance, Scene, Thing

# COCO's classes that move of themselves. Its others are mostly furniture and props.
_MOVERS = {
    "bicycle", "car", "motorcycle", "airplane", "bus", "train", "truck", "boat", "bird", "cat",
    "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe",
}  # fmt: skip

# A subject's pull is its kind's weight times its size: the root of its share of the picture.
_FACE, _PERSON, _MOVER, _PROP = 9.0, 2.0, 1.3, 0.4
_QUOTED_PERSON = 4.5  # someone too far off to show a face is still likelier to speak than a car
_NEAR_PERSON = 0.45  # of the height; any such person may be the speaker, if no face shows
_FULL_SIZE = 0.35  # a thing pulls no harder for being larger than this
_STANDOUT = 0.15  # the pull of what merely stands out, which any real subject exceeds
_CLOSE_UP, _LABELS = 0.2, 0.25  # and those of part of a thing, and of a map's few words
_BELIEVED = 0.65  # how far from the middle towards what stands out the frame goes
_OFF_CENTRE = 3.0  # the share of its pull that a subject loses, by its squared offset
_SILENT = 0.3  # the pull left to a face whose lips rest while another's move
_STILLER = 0.45  # lips that move less than this share of another's are taken to rest
_FULL_LIPS = 1.1  # as in speech; any more comes from a head that moves about
_BACKGROUND = 0.35  # a face less than this share as high as the largest is in the background
_LIPS_SECONDS = 1.2  # before and after a glance, over which lips are compared
_PAGE = 0.025  # the share of the picture's middle that writing covers in a slide or a title
_LOW, _CAPTIONS = 0.7, 0.8  # a centred line below this is a caption, and they get this wide
_BADGE, _MARGIN = 0.14, 0.035  # words that start this near the left often follow a badge from here
_PAGE_PULL = 1.2  # about that of a face a fifth as high as the picture


@dataclass(frozen=True)
class Subject:
    core: Box  # the part that must show
    pull: float
    is_face: bool = False
    needed: bool = False  # someone who may be the one that the shot is about


def subjects(scene: Scene, glance: Glance, quoted: bool) -> list[Subject]:
    """What the frame could stay on, strongest first. `quoted` is whether its own voice is heard."""
    faces = [thing for thing in glance.things if thing.kind == "face"]
    largest = max((face.box.height for face in faces), default=0)
    needed = [face for face in faces if face.box.height > _BACKGROUND * largest]
    needed = _possible_speakers(scene, glance, needed) if quoted else needed
    found = []
    for face in faces:
        core = face.box.grown(face.box.width / 5, face.box.height / 6)
        pull = _pull(face, _FACE)
        if face not in needed:
            pull = _SILENT * min(pull, *(_pull(other, _FACE) for other in needed))
        found.append(Subject(core, pull, is_face=True, needed=face in needed))
    for thing in glance.things:
        has_face = thing.kind == "person" and any(f.box.share_in(thing.box) > 0.6 for f in faces)
        surrounds = thing.box.width > 0.88 * scene.area.width  # as the inside of a car does
        if not (thing.kind == "face" or has_face or surrounds):
            found.append(_subject(thing, scene.area, may_speak=quoted and not faces))
    if is_page(glance.writing, scene.plain):
        found.append(Subject(scene.area, _PAGE_PULL))
    elif labels := central(glance.writing):
        pull = max(_LABELS, _PAGE_PULL * sum(line.area for line in labels) / _PAGE)
        found.append(Subject(labels[0].joined(*labels), pull))
    if all(subject.pull < _STANDOUT for subject in found):
        spot = glance.standout
        found.append(Subject(_around(0.5 + _BELIEVED * (spot.x - 0.5), spot.y), _STANDOUT))
    return sorted(found, key=lambda subject: -subject.pull)


def _subject(thing: Thing, area: Box, may_speak: bool) -> Subject:
    box, seen = thing.box, thing.box.seen_from(area)
    at_a_side = min(seen.left, 1 - seen.right) < 0.02
    is_limb = thing.kind == "person" and at_a_side and seen.width > 0.25
    if is_limb or seen.area > 0.6 or (at_a_side and seen.height > 0.9 and seen.width > 0.25):
        # In a close-up, what matters is the part that the camera has put nearest the middle.
        inset = min(0.06 if is_limb else 0.12, box.width / 2)
        x = min(max(0.5, box.left + inset), box.right - inset)
        return Subject(_around(x, box.y), _CLOSE_UP)
    core = box.grown(-0.15 * box.width, -0.15 * box.height)
    if thing.kind != "person":
        return Subject(core, _pull(thing, _MOVER if thing.kind in _MOVERS else _PROP))
    core = Box(box.left, box.top, box.right, box.y)  # the head may be anywhere along the top
    if may_speak and seen.height > 0.15:  # and a presenter often stands aside
        pull = _pull(thing, _QUOTED_PERSON, _OFF_CENTRE / 2)
        return Subject(core, pull, needed=seen.height > _NEAR_PERSON)
    return Subject(core, _pull(thing, _PERSON))


def _around(x: float, y: float) -> Box:
    return Box(x, y, x, y).grown(0.1, 0.15)


def is_page(lines: Sequence[Box], plain: bool) -> bool:
    """Whether the writing is the picture's point."""
    return sum(line.area for line in central(lines)) > (0 if plain else _PAGE)


def central(lines: Sequence[Box]) -> list[Box]:
    """The writing that is neither a logo nor a caption: those keep to the edges."""
    return [
        line
        for line in lines
        if 0.08 < line.y < _LOW and abs(line.x - 0.5) < min(0.4, 0.2 + line.y)
    ]


def graphics(lines: Sequence[Box], shape: float) -> list[Box]:
    """Lines that stand together as one box, with room for the plate that they may be on.

    `shape` is the picture's width over its height.
    """
    blocks: list[Box] = []
    for line in lines:
        height = min(line.height, 0.08)
        block = line.grown(0.5 * height / shape, 0.25 * height)
        if line.y > _LOW and abs(line.x - 0.5) < 0.06 and line.width > 0.2:
            block = block.grown(max(0, _CAPTIONS - block.width) / 2, 0)  # the next may be longer
        elif block.width > 0.08 and block.left < _BADGE:
            block = block.joined(Box(_MARGIN, block.top, _MARGIN, block.bottom))
        while touching := [other for other in blocks if other.share_in(block)]:
            blocks = [other for other in blocks if other not in touching]
            block = block.joined(*touching)
        blocks.append(block)
    return blocks


def _pull(thing: Thing, weight: float, off_centre: float = _OFF_CENTRE) -> float:
    size = min(thing.box.area**0.5, _FULL_SIZE)
    return weight * size * (1 - off_centre * (thing.box.x - 0.5) ** 2)


def _possible_speakers(scene: Scene, glance: Glance, faces: Sequence[Thing]) -> list[Thing]:
    """The faces, less those whose lips are clearly the stiller."""
    near = [
        thing
        for other in scene.glances
        if abs(other.time - glance.time) <= _LIPS_SECONDS
        for thing in other.things
        if thing.kind == "face"
    ]
    lips = {
        face: np.median([t.lips for t in near if t.box.share_in(face.box) > 0.3]) for face in faces
    }
    return [face for face in lips if lips[face] >= _STILLER * min(_FULL_LIPS, max(lips.values()))]
