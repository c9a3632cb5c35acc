"""A brand's pictures and font, and a sound file's cover art.

A brand's file is read only if it is the one that the brand was made from.
"""

import hashlib
import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from av.stream import Disposition
from PIL import Image, ImageOps

from coldopen.core.brand import Asset
from coldopen.core.errors import InputError
from coldopen.media.container import open_container

MOST_MEGABYTES = 50
LONGEST_SIDE = 2160  # pixels; a larger picture is reduced as it is read
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


@dataclass(frozen=True)
class Cover:
    """Cover art: a picture file, or the picture that is `attached` to a sound file."""

    asset: Asset
    attached: bool = False

    def picture(self) -> Image.Image:
        if self.attached:
            return decoded_picture(_attached(Path(self.asset.path)), self.asset.path)
        return picture_of(self.asset)


def cover_in(path: Path) -> Cover | None:
    """The art in a sound file's tags, if it has any that can be drawn."""
    content = _attached(path)
    try:
        decoded_picture(content, str(path))
    except InputError:
        return None
    return Cover(Asset(path=str(path), sha256=hashlib.sha256(content).hexdigest()), attached=True)


def asset_at(path: Path) -> Asset:
    """The asset that stands for a file as it is now."""
    return Asset(path=str(path), sha256=hashlib.sha256(_read(path)).hexdigest())


def content_of(asset: Asset) -> bytes:
    content = _read(Path(asset.path))
    if hashlib.sha256(content).hexdigest() != asset.sha256:
        raise InputError(
            f"{asset.path} is not the file that the plan's brand was made with;"
            " give --brand again to use it."
        )
    return content


def picture_of(asset: Asset) -> Image.Image:
    """The asset as an upright RGBA picture, which the caller must not change."""
    return decoded_picture(content_of(asset), asset.path)


@lru_cache(maxsize=4)
def decoded_picture(content: bytes, name: str) -> Image.Image:
    """An image file's bytes as RGBA. `name` is for the error."""
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(content), formats=_FORMATS))
        if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey to white
            image = image.convert("I").point(lambda value: value / 257)
        image = image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"Cannot read {name} as a picture; save it as PNG or JPEG.") from None
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return image


def _attached(path: Path) -> bytes:
    with open_container(path) as container:
        for stream in container.streams.video:
            if stream.disposition & Disposition.attached_pic:
                return bytes(next(container.demux(stream)))
    return b""


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"The brand names {path}, and there is no such file.")
        if path.stat().st_size > MOST_MEGABYTES * 10**6:
            raise InputError(f"{path} is over the limit of {MOST_MEGABYTES} MB for a brand's file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
