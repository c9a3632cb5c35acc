"""What kind of picture each frame is, from its likeness to descriptions of each kind."""

import numpy as np

from coldopen.core.pictures import Floats, Pictures, Traits

SHARPNESS = 100.0  # cosines are scaled by about this much before SigLIP's own decision

KINDS = {
    "text": (
        "a presentation slide with text and bullet points",
        "a screenshot of a document or a web page",
        "a graphic with a large word in capital letters",
        "an infographic with numbers and labels",
        "a title card with text",
        "mathematical equations and formulas",
        "a picture with a text caption over it",
    ),
    "credits": (
        "end credits, a list of names",
        "a logo",
        "a television channel's logo animation",
        "a youtube end screen with a subscribe button",
        "thanks for watching",
    ),
    "talking": (
        "a presenter talking to the camera",
        "a person being interviewed",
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
        "people doing something",
        "an animal",
        "a scene from an animated film",
        "the inside of a room",
    ),
}
PROMPTS = tuple(prompt for prompts in KINDS.values() for prompt in prompts)


def traits_of(pictures: Pictures, prompts: Floats) -> Traits:
    """`prompts` holds the vectors of `PROMPTS`."""
    kinds = np.array([kind for kind, texts in KINDS.items() for _ in texts])
    scores = pictures.vectors @ prompts.T * SHARPNESS

    def against(kind: str, *others: str) -> Floats:
        ours, theirs = (
            np.logaddexp.reduce(scores[:, np.isin(kinds, names)], axis=1)
            for names in ([kind], others)
        )
        return (0.5 + 0.5 * np.tanh((ours - theirs) / 2)).astype(np.float32)

    blank = np.maximum((0.03 - pictures.contrast) / 0.018, (0.2 - pictures.sharpness) / 0.2)
    return Traits(
        text=against("text", "scene", "talking"),
        credits=against("credits", "scene", "talking", "text"),
        talking=against("talking", "scene", "credits", "text"),
        blank=blank.clip(0, 1).astype(np.float32),
    )
