"""Skies, planets and moons."""

from functools import cache

import cv2
import numpy as np
from PIL import Image

from coldopen.sample.paint import HEIGHT, WIDTH, glow, grid, mix, noise, picture, ramp

_FRAME = HEIGHT, WIDTH
_MAP = 640, 640
_X, _Y = grid(*_MAP)


def space(seed: int, *colours: str) -> Image.Image:
    """Stars in front of a nebula."""
    random = np.random.default_rng(seed)
    stars = np.zeros(_FRAME, np.float32)
    stars.flat[random.integers(stars.size, size=700)] = random.random(700) ** 4 * 7
    nebula = ramp(noise(_FRAME, (2, 3), seed), *colours)
    return picture(mix(nebula, "white", cv2.GaussianBlur(stars, (0, 0), 0.8)))


def sky(*colours: str) -> Image.Image:
    return picture(ramp(grid(*_FRAME)[1] / 2 + 0.5, *colours))


def clouds(seed: int, *colours: str) -> Image.Image:
    shape = HEIGHT * 3 // 2, WIDTH * 5 // 4
    depth = noise(shape, (6, 3), seed)
    light = 0.6 + 3 * (depth - np.roll(depth, 9, axis=0))
    return picture(ramp(light, *colours), ((depth - 0.53) * 5).clip(0, 0.95))


def land(seed: int, level: float, relief: float, *colours: str) -> Image.Image:
    """A ridge whose skyline is `level` of the way down the frame."""
    down = grid(*_FRAME)[1] / 2 + 0.5
    depth = down - level + relief * (noise((1, WIDTH), (0, 4), seed) - 0.5)
    shade = depth / (1 - level) + 0.4 * (noise(_FRAME, (24, 5), seed) - 0.5)
    return picture(ramp(shade, *colours), (depth * HEIGHT).clip(0, 1))


def sunbeam() -> Image.Image:
    """Bands of scattered sunlight, with the Earth as a speck in one of them."""
    x, y = grid(*_FRAME)
    light = sum(
        strength * np.exp(-(((x + 0.25 * y - place) / width) ** 2))
        for place, width, strength in ((0.2, 0.16, 0.8), (-0.45, 0.2, 0.4), (0.8, 0.12, 0.3))
    )
    beam = picture(ramp(light + 0.2 * noise(_FRAME, (3, 4), 3), "#1c2440", "#8c6a68", "#f0bf94"))
    speck = glow(22, 22, "#5aa7ff", "#bfe3ff", "white")
    beam.paste(speck, (560, 280), speck)
    return beam


def _globe(surface: np.ndarray, air: str, haze: float = 0.6) -> Image.Image:
    """A map wrapped round a ball that is lit from the upper left."""
    x, y = _X * 1.06, _Y * 1.06
    radius = np.hypot(x, y)
    z = np.sqrt((1 - radius**2).clip(1e-4))
    across, down = np.arctan2(x, z), np.arcsin((y * 0.98 - z * 0.17).clip(-1, 1))
    places = [(angle / np.pi + 0.5) * (_MAP[0] - 1) for angle in (across, down)]
    colour = mix(
        cv2.remap(surface, places[0], places[1], cv2.INTER_LINEAR), air, haze * (1 - z) ** 3
    )
    light = ((-0.55 * x - 0.3 * y + 0.78 * z + 0.12) * 1.05).clip(0, 1) ** 0.75
    halo = haze * ((1.06 - radius) / 0.06).clip(0, 1) ** 3 * light
    solid = ((1 - radius) * _MAP[0] / 2).clip(0, 1)
    return picture(mix(colour, "#080a18", (0.93 - light) * solid), np.maximum(solid, halo))


def _belts(seed: int, count: int, swirl: float, *colours: str) -> np.ndarray:
    stripes = noise((_MAP[0], 1), (count, 0), seed)[:, 0]
    latitude = _Y + swirl * (noise(_MAP, (22, 12), seed) - 0.5)
    return ramp(np.interp(latitude, _Y[:, 0], stripes), *colours)


def _spot(x: float, y: float, width: float, height: float) -> np.ndarray:
    """The distance from an oval's centre on the map: 1 at its ragged edge."""
    return np.hypot((_X - x) / width, (_Y - y) / height) + 0.35 * (noise(_MAP, (30, 20), 5) - 0.5)


@cache
def earth() -> Image.Image:
    height = noise(_MAP, (4, 4), 11)
    ground = ramp((height - 0.55) * 3.5, "#3f8a45", "#7d9448", "#d2b779")
    surface = mix(ramp(height * 1.7, "#082a66", "#0e4a9c", "#1d7fc4"), ground, (height - 0.55) * 90)
    return _globe(mix(surface, "white", (noise(_MAP, (12, 6), 2) - 0.55) * 4), "#8fd0ff", 0.9)


@cache
def jupiter() -> Image.Image:
    surface = _belts(4, 16, 0.075, "#7a4226", "#b9794a", "#e2c39b", "#f6ecd9", "#cdbfae")
    storm = _spot(-0.08, 0.16, 0.19, 0.09)
    whorl = ramp(
        storm / 1.25 + 0.06 * np.sin(storm * 17), "#b23a1e", "#cf5a30", "#dc7c4c", "#faeedb"
    )
    return _globe(mix(surface, whorl, (1.3 - storm) * 7), "#e9d8bd", 0.3)


def io() -> Image.Image:
    surface = ramp(noise(_MAP, (7, 7), 8), "#b4501c", "#e3a62f", "#f1dc62", "#f7f2c4")
    vents = noise(_MAP, (20, 20), 9)
    surface = mix(mix(surface, "#cf4a1a", (vents - 0.72) * 9), "#2a140c", (vents - 0.85) * 25)
    return _globe(surface, "#f7e9a0", 0.15)


def europa() -> Image.Image:
    surface = ramp(noise(_MAP, (5, 5), 14), "#bfa385", "#e9e6df", "#d8ecf7")
    for seed, cells in enumerate([(1, 5), (5, 1), (3, 3), (7, 2)]):
        field = cv2.GaussianBlur(noise(_MAP, cells, seed), (0, 0), 9)
        surface = mix(surface, "#8d4a2b", 0.75 - np.abs(field * 5 % 1 - 0.5) * 14)
    return _globe(surface, "#e6f4ff", 0.2)


def titan() -> Image.Image:
    return _globe(_belts(6, 2, 0.2, "#c9761c", "#e39a2f", "#eeb650"), "#9db8e8", 0.9)


def uranus() -> Image.Image:
    surface = _belts(3, 3, 0.01, "#7fcfd6", "#a5e3e4", "#c9f3ee")
    return _globe(np.rot90(surface).copy(), "#e2ffff")


def neptune() -> Image.Image:
    surface = _belts(7, 5, 0.06, "#1c3cae", "#2f62d8", "#5c92f0")
    surface = mix(surface, "#142878", (1.1 - _spot(-0.15, 0.05, 0.15, 0.07)) * 3)
    return _globe(mix(surface, "white", (noise(_MAP, (26, 4), 1) - 0.8) * 5), "#9cc4ff")


@cache
def saturn() -> Image.Image:
    shape = 640, 1440
    x, y = grid(*shape)
    radius = np.hypot(x, y * 1.45)
    ringlets = np.interp(radius, np.linspace(0.5, 1, 900), noise((1, 900), (0, 14), 2)[0])
    opacity = ((radius - 0.53) * 14).clip(0, 1) * ((0.98 - radius) * 150).clip(0, 1)
    opacity *= (np.abs(radius - 0.84) * 130 - 1).clip(0.08, 1) * (0.55 + ringlets * 0.7).clip(0, 1)
    rings = picture(ramp(ringlets, "#6f5f4c", "#cbb48c", "#fbf0d5"), opacity)
    ball = _globe(_belts(9, 9, 0.008, "#b08d58", "#e0c48c", "#f5e6bd"), "#f5e6bd", 0.3)
    whole = rings.copy()
    whole.alpha_composite(ball, (400, 0))
    whole.alpha_composite(rings, (0, 320), (0, 320))
    return whole
