"""Names for what is seen in a chapter where nobody speaks."""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.spans import Span

_NAMES = """
forest, trees, meadow, flowers, garden, mountains, desert, snow, beach, sea, river, lake, waterfall,
underwater, cave, farmland, sky, clouds, sunset, night sky, outer space, storm, fire, city, street,
village, bridge, harbour, market, factory, building site, ruins, castle, church, temple, house,
kitchen, living room, office, classroom, laboratory, hospital, workshop, shop, restaurant, museum,
stage, stadium, playground, road, car, car interior, engine, train, boat, aircraft, bicycle,
motorcycle, rocket, machinery, tools, robot, computer, phone, dog, cat, horse, cattle, bird, fish,
rabbit, squirrel, mouse, monkey, bear, deer, lion, elephant, whale, reptile, butterfly, insect,
crowd, children, workers, soldiers, musicians, dancers, runners, swimmers, football, wedding,
interview, hands, portrait, cooking, food, fruit, drinks, painting, sculpture, books, toys, clothes,
map, chart, diagram, equations, slides, code, video game, title card, credits, logo
"""
_SHARPNESS = 100.0  # about SigLIP's own scale from cosines to logits
_SEEN = 0.04  # the share of a chapter for which a thing must be in view to be named


def subjects(analysis: Analysis, tools: Tools, spans: Sequence[Span]) -> list[list[str]]:
    """For each span, English names of what it shows, with what sets it apart first."""
    names = [name.strip() for name in _NAMES.split(",")]
    embedder, pictures = tools.models.embedder, analysis.sight.pictures
    prompts = [f"a picture of {name}" for name in names]
    vectors = tools.cache.arrays(
        ("subjects", embedder.name, prompts), lambda: embedder.embed_texts(prompts)
    )
    likely = np.exp(_SHARPNESS * (pictures.vectors @ vectors.T).astype(float))
    likely /= likely.sum(axis=1, keepdims=True)
    seconds = np.array([[pictures.span(i).overlap(s) for i in range(len(pictures))] for s in spans])
    shares = seconds @ likely / (seconds.sum(axis=1, keepdims=True) + 1e-6)
    worth = shares / np.sqrt(shares.mean(axis=0) + 0.01)
    return [
        [names[column] for column in np.argsort(-own)[:4] if seen[column] >= _SEEN]
        for own, seen in zip(worth, shares, strict=True)
    ]
