"""The thumbnail and its alternatives."""

import logging
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from pydantic import BaseModel, ConfigDict, ValidationError

from coldopen.analysis.film import Analysis
from coldopen.core.brand import Brand
from coldopen.core.errors import InputError
from coldopen.core.spans import Span, clock
from coldopen.media.frames import image_at
from coldopen.media.paint import BrandStyle
from coldopen.media.typeset import can_draw, fit_text
from coldopen.store.files import read_text, write_text
from coldopen.story.stills import covers as candidates
from coldopen.story.stills import jpeg, save_jpeg
from coldopen.text.capitals import displayed
from coldopen.thumbnail import poster
from coldopen.thumbnail.still import Still

__all__ = [
    "CoverChoice",
    "candidates",
    "draw",
    "jpeg",
    "read_choice",
    "save_choice",
    "write_thumbnails",
]

NAMES = ("thumbnail.jpg", "thumbnail-2.jpg", "thumbnail-3.jpg", "thumbnail-4.jpg")
MOST_LETTERS = 100
_CHOICE = "thumbnail.json"
_FRAMES = 7  # that are looked at
_FIRST_FROM = 4  # the best frames, of which the first with room for the words is the thumbnail

log = logging.getLogger("coldopen")


class CoverChoice(BaseModel):
    """The frame and the words that the user wants. Either may be left to Coldopen."""

    model_config = ConfigDict(extra="forbid")  # another program's thumbnail.json is not replaced

    time: float | None = None
    text: str | None = None


def read_choice(folder: Path) -> CoverChoice | None:
    path = folder / _CHOICE
    try:
        return CoverChoice.model_validate_json(read_text(path)) if path.exists() else None
    except ValidationError:
        raise InputError(f'{path} should read like {{"time": 12.5, "text": "Words"}}.') from None


def save_choice(choice: CoverChoice, folder: Path) -> None:
    write_text(folder / _CHOICE, choice.model_dump_json(indent=2, exclude_none=True) + "\n")


def check(analysis: Analysis, choice: CoverChoice) -> None:
    """Refuse a choice that cannot be drawn, before any work is done on it."""
    if not analysis.has_picture:
        raise InputError(f"{analysis.path.name} has no picture, so it can have no thumbnail.")
    if choice.time is not None and not 0 <= choice.time <= analysis.duration:
        raise InputError(f"The thumbnail's time must lie in the film's {clock(analysis.duration)}.")
    if choice.text and len(choice.text) > MOST_LETTERS:
        raise InputError(f"A thumbnail holds at most {MOST_LETTERS} letters.")
    if choice.text and not can_draw(choice.text):
        raise InputError(
            "No installed font has the headline's letters; install a Noto font for it."
        )


def draw(analysis: Analysis, time: float, text: str, brand: Brand | None = None) -> Image.Image:
    """The frame at this time with these words, at 1280x720, as thumbnail.jpg would show it."""
    check(analysis, CoverChoice(time=time, text=text))
    still, look = _still(analysis, time), BrandStyle(brand or Brand())
    words = _as_set(text, look)
    return poster.scene(still, words, look) or poster.banner(still, words, look)


def write_thumbnails(
    analysis: Analysis,
    folder: Path,
    subject: str,
    text: str,
    time: float | None = None,
    brand: Brand | None = None,
) -> Path:
    """Write the thumbnail, of the frame at `time` if one is given, and three other ideas."""
    look = BrandStyle(brand or Brand())
    words = _as_set(text, look)
    roomy = 2 * poster.LEGIBLE  # at the least size, a second line would not earn its place
    if text and fit_text(words, 1180, 300, size=roomy, face=look.display)[1] < poster.LEGIBLE:
        log.warning("The headline is too long to read in a small thumbnail; try five words.")
    stills = [_still(analysis, other) for other in _times(analysis, subject)]
    stills.sort(key=lambda still: still.has_words)
    unused = list(stills)

    def take(suits: Callable[[Still], bool]) -> Still:
        """The best frame that suits, unused if that can be."""
        still = next(filter(suits, unused + stills), (unused + stills)[0])
        unused[:] = [other for other in unused if other is not still]
        return still

    scenes = ((still, poster.scene(still, words, look)) for still in stills[:_FIRST_FROM])
    best, first = next((pair for pair in scenes if pair[1]), (stills[0], None))
    take(lambda still: still is best)
    first = first if time is None else draw(analysis, time, text, brand)
    close = poster.portrait(
        take(lambda still: still.close_up.subject.is_face).close_up, words, look
    )
    bold = poster.billboard(take(lambda s: not (s.heads or s.has_words)), words, look)
    three = [stills[1], stills[0], stills[2]]  # the best in the middle
    ideas = [
        first or poster.banner(best, words, look),
        close,
        poster.triptych(three, words, look),
        bold,
    ]
    written = [save_jpeg(image, folder / name) for image, name in zip(ideas, NAMES, strict=True)]
    return written[0]


def _times(analysis: Analysis, subject: str) -> list[float]:
    """A film of one picture, such as a talk to camera, still has other moments to offer."""
    times = candidates(analysis, subject, _FRAMES)
    parts = Span(0, analysis.duration).without(analysis.excluded)
    longest = max(parts, key=lambda part: part.length)
    more = [longest.start + longest.length * share for share in (0.25, 0.5, 0.75)]
    return times + more[max(0, len(times) - 1) :]


def _still(analysis: Analysis, time: float) -> Still:
    [scene] = analysis.sight.scenes(Span(time, time))
    return Still(Image.fromarray(image_at(analysis.sight.media, time)), scene)


def _as_set(text: str, look: BrandStyle) -> str:
    return displayed(" ".join(text.split()), None, look.brand)
