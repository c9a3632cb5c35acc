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
_FACE, _PERSON, _MOVER, _PROP = 9.0, 1.5, 1.3, 0.4
_QUOTED_PERSON = 4.5  # someone too far off to show a face is still likelier to speak than a car
_FULL_SIZE = 0.35  # a thing pulls no harder for being larger than this
_STANDOUT = 0.15  # the pull of what merely stands out, which any real subject exceeds
_OFF_CENTRE = 0.8  # the pull lost for each width of the picture between a subject and its middle
_SILENT = 0.3  # the pull left to a face whose lips rest while another's move
_STILLER = 0.45  # lips that move less than this share of another's are taken to rest
_FULL_LIPS = 1.1  # as in speech; any more comes from a head that moves about
_BACKGROUND = 0.35  # a face less than this share as high as the largest is not the speaker's
_LIPS_SECONDS = 1.2  # before and after a glance, over which lips are compared
_PAGE = 0.025  # the share of the picture's middle that writing covers in a slide or a title
_PAGE_PULL = 1.2  # about that of a face a fifth as high as the picture


@dataclass(frozen=True)
class Subject:
    core: Box  # the part that must show
    pull: float
    is_face: bool = False
    may_speak: bool = False


def subjects(scene: Scene, glance: Glance, quoted: bool) -> list[Subject]:
    """What the frame could stay on, strongest first. `quoted` is whether its own voice is heard."""
    faces = [thing for thing in glance.things if thing.kind == "face"]
    speakers = _possible_speakers(scene, glance, faces) if quoted else []
    found = []
    for face in faces:
        core = face.box.grown(face.box.width / 5, face.box.height / 6)
        pull = _pull(face, _FACE)
        if speakers and face not in speakers:
            pull = _SILENT * min(pull, *(_pull(speaker, _FACE) for speaker in speakers))
        found.append(Subject(core, pull, is_face=True, may_speak=face in speakers))
    for thing in glance.things:
        box = thing.box.seen_from(scene.area)
        has_face = thing.kind == "person" and any(f.box.share_in(thing.box) > 0.6 for f in faces)
        surrounds = box.width > 0.88 or box.area > 0.6  # the inside of a car, or a close-up
        if thing.kind == "face" or has_face or surrounds:
            continue
        weight = _MOVER if thing.kind in _MOVERS else _PROP
        core = thing.box.grown(-0.15 * thing.box.width, -0.15 * thing.box.height)
        if thing.kind == "person":
            weight = _QUOTED_PERSON if quoted and box.height > 0.15 else _PERSON
            core = Box(core.left, thing.box.top, core.right, thing.box.y)
        found.append(Subject(core, _pull(thing, weight)))
    if is_page(glance.writing, scene.plain):
        found.append(Subject(scene.area, _PAGE_PULL))
    spot = glance.standout
    if all(subject.pull < _STANDOUT for subject in found):
        narrow = spot.grown(-max(0, spot.width - 0.2) / 2, -max(0, spot.height - 0.3) / 2)
        found.append(Subject(narrow, _STANDOUT))
    return sorted(found, key=lambda subject: -subject.pull)


def is_page(lines: Sequence[Box], plain: bool) -> bool:
    """Whether the writing is the picture's point. Logos and captions keep to the edges."""
    central = [line for line in lines if 0.08 < line.y < 0.7 and 0.1 < line.x < 0.9]
    return sum(line.area for line in central) > (0 if plain else _PAGE)


def graphics(lines: Sequence[Box], shape: float) -> list[Box]:
    """Lines that stand together as one box, with room for the plate that they may be on.

    `shape` is the picture's width over its height.
    """
    blocks: list[Box] = []
    for line in lines:
        height = min(line.height, 0.08)
        block = line.grown(0.5 * height / shape, 0.25 * height)
        while touching := [other for other in blocks if other.share_in(block)]:
            blocks = [other for other in blocks if other not in touching]
            block = block.joined(*touching)
        blocks.append(block)
    return blocks


def _pull(thing: Thing, weight: float) -> float:
    size = min(thing.box.area**0.5, _FULL_SIZE)
    return weight * size * (1 - _OFF_CENTRE * abs(thing.box.x - 0.5))


def _possible_speakers(scene: Scene, glance: Glance, faces: Sequence[Thing]) -> list[Thing]:
    """The faces that are not in the background, less those whose lips are clearly the stiller."""
    near = [
        thing
        for other in scene.glances
        if abs(other.time - glance.time) <= _LIPS_SECONDS
        for thing in other.things
        if thing.kind == "face"
    ]
    largest = max((face.box.height for face in faces), default=0)
    lips = {
        face: np.median([t.lips for t in near if t.box.share_in(face.box) > 0.3])
        for face in faces
        if face.box.height > _BACKGROUND * largest
    }
    return [face for face in lips if lips[face] >= _STILLER * min(_FULL_LIPS, max(lips.values()))]
