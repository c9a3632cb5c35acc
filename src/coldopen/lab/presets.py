"""The papers' tables, as lists of methods."""

from collections.abc import Sequence
from pathlib import Path

from coldopen.core.errors import InputError
from coldopen.lab.manifest import DatasetItem
from coldopen.lab.networks.header import read_header
from coldopen.lab.stages.summarizers import PRESETS as SUMMARIZERS

_PT = "threshold:curve=highlight"
_LR = "learned:centre=no"
_MAIN = (
    "random",
    "nearest",
    "rank:curve=highlight,query=title",
    "clip-it",
    f"{_PT},query=title",
    _PT,
    "threshold",
    *(f"{_LR},decode={d},prior={p}" for d in ("greedy", "beam") for p in ("no", "yes")),
)
_LENGTHS = ((1, 0), (2, 0), (3, 0), (3, 1), (5, 1), (5, 3), (10, 5))
UNSEEN = "unseen"  # is run on the films of categories that the weights were not trained on

# A selection without a narration stage takes the run's --narration.
PRESETS: dict[str, tuple[str, ...]] = {
    "teasergen": (*_MAIN, "learned", "editor", "real+truth"),
    "real-narration": tuple(f"{n}+{m}" for m in (_PT, _LR) for n in ("real", "paper")),
    "writers": ("summaries", "t5", "paper"),
    "query": tuple(
        f"{m}query={q}" for m in (f"{_PT},", "threshold:") for q in ("title", "narration")
    ),
    "decoding": tuple(
        f"{_LR},decode={decode},prior={prior},smooth={smooth}"
        for decode in ("greedy", "beam")
        for prior in ("no", "yes")
        for smooth in ("no", "yes")
    ),
    "lambda": tuple(f"{_LR},prior=no,penalty={penalty}" for penalty in (0, 1, 10, 100)),
    "clip-length": tuple(f"{_PT},minimum={least},overlap={lap}" for least, lap in _LENGTHS),
    UNSEEN: ("random", f"{_PT},query=title", f"{_LR},prior=yes"),
    "segments": ("histogram", "moments", "twin", "pyscenedetect", "hsv", "lgss", "segmenter"),
    "keyframes": ("uniform", "kmeans", "sift", "vsumm", "extraction", "cover"),
    "summarizers": (*SUMMARIZERS, "summarizer"),
    "pipelines": (
        *(
            f"lgss+vsumm+{s}"
            for s in ("t5-small", "bart-large-xsum", "bert2bert", "bart-large-cnn")
        ),
        "segmenter+cover+summarizer",
    ),
}


def methods_of(names: Sequence[str]) -> list[str]:
    if unknown := set(names) - PRESETS.keys():
        raise InputError(f"There is no preset “{min(unknown)}”; there are {', '.join(PRESETS)}.")
    return [method for name in names for method in PRESETS[name]]


def unseen(items: Sequence[DatasetItem], weights: Sequence[Path]) -> list[DatasetItem]:
    """The films, of any split, in categories that none of the weights was trained on."""
    seen = {category for path in weights for category in read_header(path).categories}
    if found := [item for item in items if item.category not in seen]:
        return found
    raise InputError("The weights have seen every category; train them --without one.")
