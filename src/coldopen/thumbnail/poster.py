"""Laying a headline over a frame, clear of its faces and of the words that it already shows."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from coldopen.analysis.vision.lettering import lettering
from coldopen.core.pictures import Box, Floats
from coldopen.media.typeset import draw_text, fit_text

log = logging.getLogger("coldopen")

WIDTH, HEIGHT = 1280, 720
LEGIBLE = 84  # the font size at which capitals are 8 pixels high in a list's 168x94
_LARGEST = 140
_MARGIN = 44
_LEADING = 1.1
_PANEL, _WHITE = (14, 16, 22), (255, 255, 255)
_PAPER = 205  # the luma from which a ground takes dark letters
_STAMP = Box(0.86, 0.88, 1, 1)  # where YouTube prints the film's length


@dataclass(frozen=True)
class _Block:
    """A headline's mask, and where its top left corner lies."""

    mask: Image.Image
    left: int
    top: int
    size: float

    @property
    def area(self) -> tuple[slice, slice]:
        return np.s_[
            self.top : self.top + self.mask.height, self.left : self.left + self.mask.width
        ]


def _marked(size: tuple[int, int], boxes: Sequence[Box], spare: float) -> Image.Image:
    """A mask of the boxes, each grown by a share of its height."""
    mask = Image.new("L", size)
    for box in boxes:
        grown = spare * (box.bottom - box.top) * size[1]
        left, top = box.left * size[0] - grown, box.top * size[1] - grown
        right, bottom = box.right * size[0] + grown, box.bottom * size[1] + grown
        mask.paste(255, (round(left), round(top), round(right), round(bottom)))
    return mask


def _block(text: str, width: float, height: float, x: float, y: float, lines: int) -> _Block:
    """The text fitted to a box, which lies `x` and `y` of the way across and down the frame."""
    rows, size = fit_text(text, width, height * 1.15, size=_LARGEST, max_lines=lines)
    mask = draw_text(rows, size, align=x, leading=_LEADING)
    mask = mask.crop(mask.getbbox())
    left = _MARGIN + x * (WIDTH - 2 * _MARGIN - mask.width)
    top = _MARGIN + y * (HEIGHT - 2 * _MARGIN - mask.height)
    return _Block(mask, max(0, round(left)), max(0, round(top)), size)


def _clear_place(text: str, taken: np.ndarray, interest: Floats) -> _Block | None:
    """The legible place that hides least of the picture, if any is clear of all that is taken."""
    shapes = [(1190, 130, 1), (900, 110, 1), (1000, 250, 2), (760, 250, 2), (600, 400, 3)]
    shapes += [(470, 400, 4)]
    blocks = [
        _block(text, width, height, x, y, lines)
        for width, height, lines in shapes
        for x, y in [(0, 1), (0, 0), (1, 0), (1, 1), (0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)]
        if (y != 0.5 or lines > 2) and (x != 0.5 or lines < 3)
    ]
    clear = [b for b in blocks if b.size >= LEGIBLE and not taken[b.area].any()]
    return min(clear, key=lambda b: interest[b.area].sum() - 0.0016 * b.size, default=None)


def _interest(picture: Image.Image, subject: Image.Image) -> Floats:
    """How much each pixel is worth seeing, by its detail and the subject's place. Sums to 1."""
    detail = np.asarray(picture.convert("L").filter(ImageFilter.FIND_EDGES), np.float32) + 2
    detail *= 1 + np.asarray(subject, np.float32) / 128
    return detail / detail.sum()


def _write(canvas: Image.Image, block: _Block) -> Image.Image:
    """White letters with a dark edge on a soft shade, or the reverse on a ground like paper."""
    on_paper = np.percentile(np.asarray(canvas.convert("L"))[block.area], 25) > _PAPER
    ink, ground = (_PANEL, _WHITE) if on_paper else (_WHITE, _PANEL)
    letters = Image.new("L", canvas.size)
    letters.paste(block.mask, (block.left, block.top))
    distance = cv2.distanceTransform((np.asarray(letters) < 128).astype(np.uint8), cv2.DIST_L2, 5)
    shade = cv2.GaussianBlur((distance < 0.4 * block.size).astype(np.float32), (0, 0), 28)
    edge = np.clip(0.05 * block.size - distance, 0, 1)
    canvas.paste(ground, mask=Image.fromarray(np.uint8(255 * np.maximum(0.5 * shade, edge))))
    canvas.paste(ink, mask=letters)
    return canvas


def _apart(picture: Image.Image, text: str) -> Image.Image:
    """The whole picture, with the headline on a panel of its own beside it or above it."""
    ground = ImageOps.fit(picture, (32, 18)).filter(ImageFilter.GaussianBlur(4))
    ground = ground.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC)
    canvas = Image.blend(ground, Image.new("RGB", ground.size, _PANEL), 0.8)
    if not text:
        room, block = (0, 0, WIDTH, HEIGHT), None
    elif picture.width < 1.1 * picture.height:
        left = WIDTH - min(600, round(HEIGHT * picture.width / picture.height))
        room = left, 0, WIDTH, HEIGHT
        block = _block(text, left - 2 * _MARGIN, 520, 0, 0.5, 5)
    else:
        block = _block(text, WIDTH - 2 * _MARGIN, 120, 0.5, 0, 1)
        if block.size < LEGIBLE:
            block = _block(text, WIDTH - 2 * _MARGIN, 220, 0.5, 0, 3)
        room = 0, block.top + block.mask.height + 32, WIDTH, HEIGHT
    width, height = room[2] - room[0], room[3] - room[1]
    inset = ImageOps.contain(picture, (width, height), Image.Resampling.LANCZOS)
    if block:
        _write(canvas, block)
        if block.size < LEGIBLE:
            log.warning("The headline is too long to read in a small thumbnail; try five words.")
    corner = room[0] + (width - inset.width) // 2, room[1] + (height - inset.height) // 2
    canvas.paste(inset, corner)
    return canvas


def compose(
    frame: Image.Image, text: str, faces: Sequence[Box], subject: Box, area: Box
) -> tuple[Image.Image, bool]:
    """A 1280x720 thumbnail of this area of the frame, and whether the picture fills it."""
    heads, focus = _marked(frame.size, faces, 0.2), _marked(frame.size, [subject, *faces], 0)
    inner = _marked(frame.size, [area], 0).getbbox()
    frame, heads, focus = (image.crop(inner) for image in (frame, heads, focus))
    frame = ImageEnhance.Color(frame).enhance(1.1)
    if not 1.25 <= frame.width / frame.height <= 2.5:
        return _apart(frame, text), False
    left, top, right, bottom = heads.getbbox() or focus.getbbox() or (0, 0, *frame.size)
    centre = (left + right) / 2 / frame.width, (top + bottom) / 2 / frame.height
    picture, heads, focus = (
        ImageOps.fit(image, (WIDTH, HEIGHT), Image.Resampling.LANCZOS, centering=centre)
        for image in (frame, heads, focus)
    )
    if not text:
        return picture, True
    written = lettering(np.asarray(ImageOps.contain(picture, (960, 960))))
    words = _marked(picture.size, written, 0.3)
    taken = np.array([heads, words, _marked(picture.size, [_STAMP], 0)]).max(axis=0) > 127
    block = _clear_place(text, taken, _interest(picture, focus))
    return (_write(picture, block), True) if block else (_apart(frame, text), False)
