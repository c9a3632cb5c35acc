"""Which of a checkpoint's files are needed."""

import re
from collections.abc import Collection


def spare_weights(names: Collection[str]) -> set[str]:
    """Those of a checkpoint's files that hold its weights a second time, as in 32 bits."""
    weights = {name for name in names if re.fullmatch(r"model.*\.safetensors.*", name)}
    if "model.safetensors" in weights:
        return weights - {"model.safetensors"}
    variants = {name for name in weights if re.match(r"model\.(?!safetensors)", name)}
    return variants if variants != weights else set()
