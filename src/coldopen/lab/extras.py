"""A plain message when a library of an install extra is missing."""

from importlib.util import find_spec

from coldopen.core.errors import ColdopenError

EXTRAS = {
    "lab": (
        "matplotlib",
        "pycocoevalcap",
        "rouge_score",
        "scenedetect",
        "skimage",
        "sklearn",
        "yt_dlp",
    ),
    "separate": ("demucs",),
}


def require(extra: str) -> None:
    for module in EXTRAS[extra]:
        if find_spec(module) is None:
            raise ColdopenError(
                f"This needs {module}, which comes with `pip install 'coldopen[{extra}]'`."
            )
