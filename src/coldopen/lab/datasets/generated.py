"""A small invented data set, with every kind of label, for trying the lab without a download.

Each shot is one coloured shape on its chapter's ground, and a sentence says what it shows.
Some shots are close-ups, and the teaser is cut from those: there is importance to learn.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from pathlib import Path

import av
from PIL import Image as Pillow
from PIL import ImageDraw

from coldopen.core.errors import OutputError
from coldopen.core.progress import task
from coldopen.lab.manifest import (
    DatasetItem,
    FilmPart,
    ReferenceChapter,
    TimedText,
    draw_splits,
    write_manifest,
)
from coldopen.store.files import atomic

SIZE, RATE = (256, 144), 5
COLOURS = ("red", "green", "blue", "yellow", "cyan", "magenta", "orange")
GROUNDS = {"snow": "white", "fog": "grey", "sand": "tan", "the sea": "steelblue", "moss": "olive"}
SIDES = {"triangle": 3, "square": 4, "hexagon": 6, "circle": 48}
PHRASES = ("A {} drifts across {}.", "Then a {} appears over {}.", "Here is a {}, seen against {}.")
CHAPTERS, TEASER_SHOTS = 3, 4


@dataclass(frozen=True)
class _Shot:
    colour: str
    shape: str
    ground: str
    seconds: int
    close: bool
    phrase: str

    def picture(self, time: float) -> Pillow.Image:
        picture = Pillow.new("RGB", SIZE, GROUNDS[self.ground])
        circle = (90 + 80 * time / self.seconds, SIZE[1] / 2, 66 if self.close else 36)
        ImageDraw.Draw(picture).regular_polygon(circle, SIDES[self.shape], fill=self.colour)
        return picture


def generate(folder: Path, films: int, seed: int = 0) -> Path:
    if any(folder.glob("*")):
        raise OutputError(f"{folder} is not empty, so choose another place for the data set.")
    names = [f"film-{number:02}" for number in range(films)]
    splits, items = draw_splits(names), []
    with task("Drawing films", films) as work:
        for name in names:
            item = _film(name, folder, random.Random(f"{seed} {name}"))
            items.append(item.model_copy(update={"split": splits[name]}))
            work.advance()
    return write_manifest(items, folder)


def _film(name: str, folder: Path, dice: random.Random) -> DatasetItem:
    grounds = [g for g in dice.sample(list(GROUNDS), CHAPTERS) for _ in range(dice.randint(4, 7))]
    subjects = dice.sample([(c, s) for c in COLOURS for s in SIDES], len(grounds))
    close = dice.sample(range(len(grounds)), TEASER_SHOTS)
    shots = [
        _Shot(*subject, ground, dice.randint(3, 6), place in close, dice.choice(PHRASES))
        for place, (subject, ground) in enumerate(zip(subjects, grounds, strict=True))
    ]
    segments, start = [], 0
    for number, (ground, group) in enumerate(groupby(shots, lambda shot: shot.ground)):
        chapter = list(group)
        end = start + sum(shot.seconds for shot in chapter)
        keyframe = folder / "keyframes" / f"{name}-{number}.png"
        cover = max(chapter, key=lambda shot: shot.close)
        with atomic(keyframe) as temporary:
            cover.picture(cover.seconds / 2).save(temporary)
        segments.append(
            ReferenceChapter(start=start, end=end, title=f"Shapes on {ground}", keyframe=keyframe)
        )
        start = end
    return DatasetItem(
        id=name,
        body=_filmed(shots, folder / f"{name}.mp4"),
        teaser=_filmed([shots[place] for place in close], folder / f"{name}.teaser.mp4"),
        title=f"Shapes on {grounds[0]} and {grounds[-1]}",
        category=grounds[0].removeprefix("the "),
        segments=segments,
        thumbnail=segments[0].keyframe,
    )


def _filmed(shots: Sequence[_Shot], path: Path) -> FilmPart:
    with atomic(path) as temporary, av.open(f"file:{temporary}", "w") as file:
        stream = file.add_stream("libx264", rate=RATE, options={"preset": "ultrafast"})
        stream.width, stream.height = SIZE
        for picture in _pictures(shots):
            file.mux(stream.encode(av.VideoFrame.from_image(picture)))
        file.mux(stream.encode(None))
    spans = pairwise(accumulate((shot.seconds for shot in shots), initial=0))
    lines = [
        TimedText(
            start=start,
            end=end,
            text=shot.phrase.format(f"{shot.colour} {shot.shape}", shot.ground),
        )
        for shot, (start, end) in zip(shots, spans, strict=True)
    ]
    return FilmPart(path=path, end=lines[-1].end, lines=lines)


def _pictures(shots: Sequence[_Shot]) -> Iterator[Pillow.Image]:
    return (shot.picture(frame / RATE) for shot in shots for frame in range(shot.seconds * RATE))
