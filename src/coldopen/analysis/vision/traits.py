"""What kind of picture each frame is, from its likeness to descriptions of each kind."""

import numpy as np

from coldopen.core.pictures import Floats, Pictures, Traits

SCALE = 100.0  # turns cosines into log odds, much as SigLIP's own decision does
OPENING, CLOSING = 0.04, 0.1  # the shares of a film in which logos and credits are expected

KINDS = {
    "text": (
        "a presentation slide with text and bullet points",
        "a screenshot of a document or a web page",
        "a graphic with a large word in capital letters",
        "an infographic with numbers and labels",
        "a title card with text",
        "a film's title in big letters over a picture",
        "mathematical equations and formulas",
        "a picture with a text caption over it",
    ),
    "credits": (
        "end credits, a list of names",
        "a logo",
        "a company logo on a plain background",
        "the opening logo of a television show",
        "a youtube end screen with a subscribe button",
        "subscribe to our channel, with video thumbnails and social media icons",
        "thanks for watching",
    ),
    "talking": (
        "a presenter talking to the camera",
        "a talking head interview, head and shoulders",
        "a news anchor in a studio",
        "a man talking to the camera",
        "a woman talking to the camera",
    ),
    "scene": (
        "a photo",
        "a still from a documentary film",
        "a landscape",
        "a street with buildings",
        "a vehicle",
        "a close-up of an object",
        "a close-up of hands",
        "people doing something",
        "people at work",
        "a worker busy with a task, looking down",
        "a group of people",
        "people walking outdoors",
        "an animal",
        "a scene from an animated film",
        "an illustration",
        "the inside of a room",
    ),
}
PROMPTS = tuple(prompt for prompts in KINDS.values() for prompt in prompts)


def traits_of(pictures: Pictures, prompts: Floats) -> Traits:
    """`prompts` holds the vectors of `PROMPTS`."""
    kinds = np.array([kind for kind, texts in KINDS.items() for _ in texts])
    scores = pictures.vectors @ prompts.T * SCALE

    def odds(ours: list[str], theirs: list[str]) -> Floats:
        a, b = (np.logaddexp.reduce(scores[:, np.isin(kinds, x)], axis=1) for x in (ours, theirs))
        return a - b

    place = pictures.times / pictures.ends[-1]
    expected = np.where((place < OPENING) | (place > 1 - CLOSING), 1.0, -1.5)
    credits = np.minimum(odds(["credits"], ["scene", "talking"]) - 1, odds(["credits"], ["text"]))
    blank = np.maximum((0.03 - pictures.contrast) / 0.018, (0.2 - pictures.sharpness) / 0.2)
    return Traits(
        text=_chance(odds(["text"], ["scene", "talking"])),
        credits=_chance(credits + expected),
        talking=_chance(odds(["talking"], ["scene", "credits", "text"])),
        blank=blank.clip(0, 1).astype(np.float32),
    )


def _chance(log_odds: np.ndarray) -> Floats:
    return (0.5 + 0.5 * np.tanh(log_odds / 2)).astype(np.float32)
