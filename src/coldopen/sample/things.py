"""The sample's machines, and its lettering."""

from functools import cache

import numpy as np
from PIL import Image

from coldopen.media.fonts import BOLD, REGULAR
from coldopen.media.typeset import draw_text
from coldopen.sample.paint import HEIGHT, WIDTH, Sketch, glow, grid, mix, picture, ramp


def lettering(text: str, size: float, bold: bool = True) -> Image.Image:
    mask = draw_text(text.split("\n"), size, face=BOLD if bold else REGULAR)
    image = Image.new("RGBA", mask.size, "#fff6e2")
    image.putalpha(mask)
    return image


def _truss(sketch: Sketch, colour: str, start: complex, end: complex, width: float) -> None:
    """A lattice girder between two points, each given as x + yj."""
    side = (end - start) / abs(end - start) * 0.5j * width
    joints = np.linspace(start, end, round(abs(end - start) / width))
    zigzag = joints + side * (-1) ** np.arange(len(joints))
    for path in (joints + side, joints - side, zigzag):
        sketch.line(colour, 1 + width / 14, *path.view(float))


@cache
def probe() -> Image.Image:
    sketch = Sketch(720, 460)
    _truss(sketch, "#d8b25c", 330 + 270j, 10 + 30j, 7)
    _truss(sketch, "#b9c0cc", 400 + 290j, 640 + 270j, 16)
    _truss(sketch, "#b9c0cc", 320 + 300j, 190 + 350j, 14)
    sketch.line("#dfe4ec", 1.5, 200, 458, 350, 320, 600, 455)
    for x, y in ((160, 340), (116, 352), (72, 364)):
        sketch.box("#59606e", x, y, x + 48, y + 36, radius=6)
        sketch.box("#98a1b2", x + 3, y + 5, x + 45, y + 12, radius=3)
    sketch.box("#59606e", 622, 236, 668, 306, radius=5)
    sketch.box("#e6e9ef", 640, 242, 708, 262, radius=4)
    sketch.box("#c99a3c", 640, 272, 692, 298, radius=4)
    sketch.shape("#30343f", 288, 250, 432, 250, 432, 316, 396, 334, 324, 334, 288, 316)
    sketch.box("#c99a3c", 324, 262, 396, 332)
    sketch.oval("#f6d878", 360, 302, 22, 22)
    sketch.oval("#8a6420", 360, 302, 5, 5)
    sketch.oval("#8f99ad", 360, 216, 128, 60)
    sketch.oval("#fbfcff", 360, 196, 146, 54)
    for step in range(24):
        shade = ",".join(str(level - step * 2) for level in (236, 240, 249))
        sketch.oval(f"rgb({shade})", 360 + step, 197 + step / 2, 138 - step * 5, 48 - step * 1.8)
    for x, y in ((290, 200), (430, 200), (372, 228)):
        sketch.line("#6d7689", 3, x, y, 360, 112)
    sketch.oval("#fbfcff", 360, 110, 22, 9)
    return sketch.done()


def _cylinder(sketch: Sketch, x: float, radius: float, top: float, bottom: float) -> None:
    """A white tube with a pointed nose, lit from the left."""
    nose = top - radius * 2.2
    for left, colour in ((-1, "#fdfbf5"), (0.1, "#dcdde2"), (0.6, "#aeb3c2")):
        edge = x + left * radius
        sketch.shape(colour, x, nose, edge, top, edge, bottom, x + radius, bottom, x + radius, top)
    for y in np.linspace(top + 12, bottom - 10, 4):
        sketch.box("#2c3140", x - radius, y, x + radius, y + 3)
    sketch.shape("#3a3f4d", x - 7, bottom, x + 7, bottom, x + 12, bottom + 16, x - 12, bottom + 16)


def rocket(burning: bool) -> Image.Image:
    sketch = Sketch(200, 900)
    _cylinder(sketch, 100, 17, 150, 400)
    _cylinder(sketch, 100, 23, 60, 170)
    sketch.box("#c43a2c", 77, 92, 123, 104)
    image = Image.new("RGBA", (200, 900))
    for x in (66, 134):
        _cylinder(sketch, x, 16, 220, 405)
        if burning:
            fire = glow(940, 120, "#d8502a", "#ff9a2e", "#ffe27a", "white")
            image.alpha_composite(fire, (x - 60, 418), (0, 460))
    image.alpha_composite(sketch.done())
    return image


def launch_tower() -> Image.Image:
    sketch = Sketch(260, 420)
    _truss(sketch, "#8c2f26", 190 + 400j, 190 + 60j, 44)
    sketch.line("#8c2f26", 3, 190, 60, 190, 0)
    for y in (110, 200, 290):
        _truss(sketch, "#8c2f26", complex(170, y), complex(90, y), 12)
    sketch.box("#3b3d48", 0, 392, 259, 419)
    return sketch.done()


@cache
def dish() -> Image.Image:
    bowl = Sketch(460, 460)
    bowl.oval("#7f7c98", 230, 256, 170, 66)
    for x in range(70, 400, 40):
        bowl.line("#55526e", 3, x, 250, 230 + (x - 230) * 0.3, 330)
    bowl.oval("#fff4e6", 230, 222, 214, 66)
    bowl.oval("#ddd3d6", 230, 224, 205, 59)
    for step in (1, 2, 3):
        bowl.oval("#b9b0c0", 230, 246 - step * 6, step * 54, step * 15, edge=1)
    for x, y in ((90, 222), (370, 222), (250, 268), (212, 178)):
        bowl.line("#6b6785", 3.5, x, y, 230, 84)
    bowl.oval("#fff4e6", 230, 84, 20, 9)
    mount = Sketch(460, 460)
    mount.shape("#a59fb4", 232, 290, 296, 270, 318, 440, 206, 440)
    mount.shape("#6b6785", 270, 278, 296, 270, 318, 440, 274, 440)
    mount.box("#4b4862", 176, 432, 348, 459, radius=3)
    return Image.alpha_composite(mount.done(), bowl.done().rotate(28, Image.Resampling.BICUBIC))


@cache
def golden_record() -> Image.Image:
    x, y = grid(700, 700)
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    sheen = 0.3 + 0.6 * np.cos(angle + 0.8) ** 6 + 0.07 * np.sin(radius * 420)
    sheen -= 0.25 * (np.abs(radius * 7 % 1 - 0.5) < 0.03)
    colour = ramp(sheen, "#6d4510", "#c8922a", "#f3cf62", "#fff7cf")
    colour = mix(colour, "#e9c869", (0.33 - radius) * 350)
    disc = picture(colour, (np.minimum(0.99 - radius, radius - 0.025) * 350).clip(0, 1))
    for text, top in (("THE SOUNDS\nOF EARTH", 262), ("1977", 372)):
        mask = draw_text(text.split("\n"), 21)
        disc.paste("#4a2f0a", (350 - mask.width // 2, top), mask)
    return disc


def orbits() -> Image.Image:
    """The outer planets in line, with a path that swings past each."""
    sketch = Sketch(WIDTH, HEIGHT)
    planets = (
        (90, 1.3, 8, "#58a6f2"),
        (230, 0.5, 27, "#dfae7c"),
        (390, 0.05, 21, "#f0d9a0"),
        (560, -0.3, 15, "#a5e3e4"),
        (730, -0.6, 15, "#4677ea"),
    )
    places = [(190 + r * np.cos(turn), 290 + r * np.sin(turn) / 2) for r, turn, *_ in planets]
    for radius, *_ in planets:
        sketch.oval("#7083b8", 190, 290, radius, radius / 2, edge=1.3)
    sketch.line("#ffd36b", 2.5, *np.ravel(places), 900, 10)
    for (x, y), (*_, size, colour) in zip(places, planets, strict=True):
        sketch.oval(colour, x, y, size, size)
    sketch.oval("#f0d9a0", *places[2], 42, 11, edge=3)
    image = sketch.done()
    image.alpha_composite(glow(240, 240, "#ff7a1e", "#ffb53c", "#fff0a8", "white"), (70, 170))
    return image
