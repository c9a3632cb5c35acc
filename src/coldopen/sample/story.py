"""The sample's words, and the shot under each passage."""

from collections.abc import Iterator
from dataclasses import dataclass

from coldopen.sample import things, worlds
from coldopen.sample.paint import MovingPicture, glow
from coldopen.sample.things import dish, golden_record, lettering, probe, rocket
from coldopen.sample.worlds import clouds, land, sky, space

TITLE = "Voyager: The Long Way Out"

_BLUE = "#0c1230", "#1a2c62", "#3f6fae"
_VIOLET = "#150f33", "#3d2168", "#b0508c"
_TEAL = "#08182b", "#12435a", "#3a9a9c"
_EMBER = "#1a0f24", "#4a2038", "#b8643c"


@dataclass(frozen=True)
class ScriptedShot:
    """A shot lasts as long as its sentences. One without any is an interlude, with music."""

    layers: list[MovingPicture]
    sentences: tuple[str, ...]


def _shot(*parts: MovingPicture | str) -> ScriptedShot:
    layers = [part for part in parts if isinstance(part, MovingPicture)]
    return ScriptedShot(layers, tuple(part for part in parts if isinstance(part, str)))


def shots() -> Iterator[ScriptedShot]:
    for section in (_leaving, _giants, _message, _beyond):
        yield from section()


def _leaving() -> Iterator[ScriptedShot]:
    yield _shot(
        MovingPicture(space(1, *_VIOLET)),
        MovingPicture(lettering("VOYAGER", 104), (0.5, 0.44, 0.94, 0), (0.5, 0.44, 1, 0)),
        MovingPicture(
            lettering("The Long Way Out", 36, False), (0.5, 0.61, 1, 0), (0.5, 0.61, 1, 0)
        ),
    )
    yield _shot(
        MovingPicture(space(2, *_BLUE)),
        MovingPicture(things.orbits(), (0.5, 0.5, 1.12, -4), (0.5, 0.5, 1, 2)),
        "Once in about 175 years, the four giant planets line up.",
        "A single spacecraft can then swing from one to the next.",
    )
    yield _shot(
        MovingPicture(sky("#27509b", "#8fa8d8", "#ffd2a0", "#ff9d5c")),
        MovingPicture(clouds(3, "#b58aa6", "#ffe6cf"), (0.46, 0.3, 1, 0), (0.54, 0.3, 1, 0)),
        MovingPicture(land(4, 0.84, 0.03, "#41603f", "#1b2c22")),
        MovingPicture(things.launch_tower(), (0.56, 0.52, 1, 0), (0.565, 0.52, 1.06, 0)),
        MovingPicture(rocket(False), (0.48, 0.89, 0.9, 0), (0.48, 0.912, 0.954, 0)),
        "In the summer of 1977, two rockets stood ready on the coast of Florida.",
    )
    yield _shot(
        MovingPicture(sky("#1553b8", "#4f9be6", "#c4e6fb")),
        MovingPicture(clouds(5, "#a9bfdc", "white"), (0.5, 0.27, 1, 0), (0.5, 0.73, 1, 0)),
        MovingPicture(rocket(True), (0.42, 0.92, 0.85, -14), (0.52, 0.66, 0.75, -22)),
        "Each rocket climbed through the clouds with a probe called Voyager.",
    )
    yield _shot(
        MovingPicture(space(6, *_BLUE)),
        MovingPicture(worlds.earth(), (0.3, 0.72, 1.25, 0), (0.3, 0.66, 0.95, 6)),
        MovingPicture(probe(), (0.7, 0.34, 0.35, -18), (0.76, 0.3, 0.55, -24)),
        "They left the Earth behind, and they would never come back.",
    )
    yield _shot(
        MovingPicture(space(7, *_TEAL)),
        MovingPicture(probe(), (0.47, 0.52, 1.05, 12), (0.52, 0.48, 1.3, -4)),
        "The probes were built to last five years.",
        "Their computers had less memory than a single photograph takes today.",
    )


def _giants() -> Iterator[ScriptedShot]:
    yield _shot(
        MovingPicture(space(8, *_EMBER)),
        MovingPicture(worlds.jupiter(), (0.66, 0.48, 0.3, 8), (0.64, 0.48, 0.42, 8)),
        MovingPicture(probe(), (0.22, 0.66, 0.62, 30), (0.32, 0.6, 0.48, 26)),
    )
    yield _shot(
        MovingPicture(space(9, *_BLUE)),
        MovingPicture(worlds.jupiter(), (0.56, 0.5, 0.85, 4), (0.54, 0.36, 1.35, 0)),
        "Voyager reached Jupiter in 1979.",
        "Its cameras watched the Great Red Spot, a storm wider than the whole Earth.",
    )
    yield _shot(
        MovingPicture(space(10, *_VIOLET)),
        MovingPicture(
            glow(300, 300, "#6f8cff", "#ffb066", "#fff2c4"), (0.4, 0.34, 0.4, 0), (0.4, 0.3, 1.3, 0)
        ),
        MovingPicture(worlds.io(), (0.52, 1.0, 1.25, 0), (0.52, 0.98, 1.3, -4)),
        "Then came a surprise.",
        "On the small yellow moon Io, a volcano was erupting.",
        "Nobody had ever seen an eruption on another world.",
    )
    yield _shot(
        MovingPicture(space(11, *_TEAL)),
        MovingPicture(worlds.jupiter(), (0.14, 0.24, 0.26, 8), (0.17, 0.24, 0.26, 8)),
        MovingPicture(worlds.europa(), (0.66, 0.54, 0.85, 0), (0.6, 0.54, 0.95, 8)),
        "Europa was covered in cracked ice, a hint of an ocean hidden below.",
    )
    yield _shot(
        MovingPicture(space(12, *_BLUE)),
        MovingPicture(worlds.saturn(), (0.5, 0.5, 0.58, 16), (0.5, 0.5, 0.78, 11)),
        "Saturn came next.",
        "Its famous rings turned out to be made of hundreds of narrow bands.",
    )
    yield _shot(
        MovingPicture(space(13, *_VIOLET)),
        MovingPicture(worlds.saturn(), (0.8, 0.24, 0.22, -14), (0.77, 0.24, 0.22, -14)),
        MovingPicture(worlds.titan(), (0.32, 0.58, 0.8, 0), (0.38, 0.56, 0.92, 0)),
        "Its largest moon, Titan, kept its secrets under a thick orange haze.",
    )
    yield _shot(
        MovingPicture(space(14, *_EMBER)),
        MovingPicture(worlds.uranus(), (0.64, 0.48, 0.62, 0), (0.6, 0.48, 0.76, 0)),
        MovingPicture(probe(), (0.14, 0.72, 0.4, 20), (0.28, 0.66, 0.34, 14)),
        "The second probe flew on alone to Uranus, a planet that lies on its side.",
    )
    yield _shot(
        MovingPicture(space(15, *_TEAL)),
        MovingPicture(worlds.neptune(), (0.42, 0.5, 0.76, 10), (0.45, 0.5, 0.98, 4)),
        "At Neptune it found the fastest winds in the solar system.",
        "No other spacecraft has been there since.",
    )


def _message() -> Iterator[ScriptedShot]:
    yield _shot(
        MovingPicture(space(16, *_VIOLET)),
        MovingPicture(probe(), (0.4, 0.5, 0.7, -30), (0.56, 0.46, 0.9, -18)),
    )
    yield _shot(
        MovingPicture(space(17, *_BLUE)),
        MovingPicture(golden_record(), (0.5, 0.5, 0.62, 50), (0.5, 0.5, 0.74, -50)),
        "Each probe carries a golden record, a message for anyone who might find it.",
        "It holds greetings in 55 languages.",
    )
    yield _shot(
        MovingPicture(sky("#3a5fae", "#f2a6a0", "#ffd98e", "#ffd98e")),
        MovingPicture(
            glow(420, 420, "#ffb060", "#fff0b8", "white"), (0.6, 0.56, 1, 0), (0.6, 0.5, 1.1, 0)
        ),
        MovingPicture(land(18, 0.6, 0, "#f2b48e", "#3e7fae", "#17497c")),
        MovingPicture(land(19, 0.75, 0.07, "#bfe4ee", "#1f6aa0", "#123e6e"), (0.45, 0.5, 1.12, 0)),
        MovingPicture(land(20, 0.88, 0.1, "#e6f7fb", "#175a92", "#0b2c55"), (0.55, 0.5, 1.12, 0)),
        "There is music by Bach and Chuck Berry, and the sound of waves on a shore.",
    )
    yield _shot(
        MovingPicture(worlds.sunbeam(), end=(0.44, 0.47, 1.4, 0)),
        "In 1990, the astronomer Carl Sagan got his wish for one last look home.",
        "From six billion kilometers away, the Earth was a pale blue dot.",
    )


def _beyond() -> Iterator[ScriptedShot]:
    yield _shot(
        MovingPicture(space(21, *_BLUE)),
        MovingPicture(land(22, 0.8, 0.25, "#232a52", "#0e1228")),
        MovingPicture(dish(), (0.74, 0.7, 0.4, 0), (0.76, 0.71, 0.42, 0)),
        MovingPicture(dish(), (0.36, 0.64, 0.72, 0), (0.34, 0.65, 0.78, 0)),
    )
    yield _shot(
        MovingPicture(sky("#35307a", "#c4588a", "#ffa35e", "#ffe2a0")),
        MovingPicture(land(23, 0.66, 0.3, "#9a5578", "#c9776a"), end=(0.5, 0.5, 1.02, 0)),
        MovingPicture(land(24, 0.84, 0.08, "#b9683f", "#5a2c26")),
        MovingPicture(dish(), (0.58, 0.5, 1, 0), (0.55, 0.49, 1.12, 0)),
        "Giant antennas in California, Spain and Australia listen for the faint signal.",
        "It takes about a day to arrive.",
    )
    yield _shot(
        MovingPicture(space(25, *_EMBER)),
        MovingPicture(
            glow(300, 300, "#ff8a3c", "#ffd98a", "white"), (0.2, 0.3, 1.3, 0), (0.2, 0.3, 0.6, 0)
        ),
        MovingPicture(probe(), (0.55, 0.55, 0.7, 40), (0.64, 0.58, 0.95, 32)),
        "In 2012, Voyager became the first craft to enter the space between the stars.",
        "Its power is fading, and one by one its instruments are being switched off.",
    )
    yield _shot(
        MovingPicture(
            space(26, "#101238", "#3a3a96", "#c46fb4", "#ffd9c0"), end=(0.5, 0.5, 1.25, 3)
        ),
        MovingPicture(probe(), (0.44, 0.56, 0.8, -8), (0.58, 0.44, 0.3, -22)),
        "In forty thousand years, it will drift past another star.",
        "The golden record will still be on board, waiting to be played.",
    )
    yield _shot(
        MovingPicture(sky("#0c1230", "#05060f")),
        MovingPicture(
            lettering("A sample film made by Coldopen\nDrawn and spoken by computer", 30, False)
        ),
    )
