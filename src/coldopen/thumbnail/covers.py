"""The thumbnail and its alternatives."""

from pathlib import Path

from PIL import Image
from pydantic import BaseModel, ValidationError

from coldopen.analysis.film import Analysis
from coldopen.core.errors import InputError
from coldopen.core.spans import clock
from coldopen.media.frames import image_at
from coldopen.media.typeset import can_draw
from coldopen.store.files import read_text, write_text
from coldopen.story.stills import covers as candidates
from coldopen.story.stills import jpeg, save_jpeg
from coldopen.thumbnail.poster import compose

__all__ = ["Choice", "candidates", "draw", "jpeg", "read_choice", "save_choice", "write_thumbnails"]

NAMES = ("thumbnail.jpg", "thumbnail-2.jpg", "thumbnail-3.jpg", "thumbnail-4.jpg")
MOST_LETTERS = 100
_CHOICE = "thumbnail.json"
_SPARE = 2  # more frames are tried than are needed, since some have no room for the words


class Choice(BaseModel):
    """The frame and the words that the user wants. Either may be left to Coldopen."""

    time: float | None = None
    text: str | None = None


def read_choice(folder: Path) -> Choice | None:
    path = folder / _CHOICE
    try:
        return Choice.model_validate_json(read_text(path)) if path.exists() else None
    except ValidationError:
        raise InputError(f'{path} should read like {{"time": 12.5, "text": "Words"}}.') from None


def save_choice(choice: Choice, folder: Path) -> None:
    write_text(folder / _CHOICE, choice.model_dump_json(indent=2, exclude_none=True) + "\n")


def check(analysis: Analysis, choice: Choice) -> None:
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


def _composed(analysis: Analysis, time: float, text: str) -> tuple[Image.Image, bool]:
    sight = analysis.sight
    frame = Image.fromarray(image_at(sight.media, time))
    return compose(
        frame, " ".join(text.split()), sight.faces(time), sight.subject(time), sight.active_area
    )


def draw(analysis: Analysis, time: float, text: str) -> Image.Image:
    """The frame at this time with these words, at 1280x720."""
    check(analysis, Choice(time=time, text=text))
    return _composed(analysis, time, text)[0]


def write_thumbnails(
    analysis: Analysis, folder: Path, subject: str, text: str, time: float | None = None
) -> Path:
    """Write the thumbnail, of the frame at `time` if one is given, and three alternatives."""
    times = candidates(analysis, subject, len(NAMES) + _SPARE)
    # A film of one picture, such as a talk to camera, still has other moments to offer.
    times += [analysis.duration * share for share in (0.25, 0.5, 0.75)][len(times) - 1 :]
    images = [] if time is None else [draw(analysis, time, text)]
    cramped: list[Image.Image] = []
    for other in times:
        if len(images) < len(NAMES) and (time is None or abs(other - time) > 0.01):
            image, fills = _composed(analysis, other, text)
            (images if fills else cramped).append(image)
    written = [
        save_jpeg(i, folder / name) for i, name in zip(images + cramped, NAMES, strict=False)
    ]
    return written[0]
