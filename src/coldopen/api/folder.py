"""What lies where in an output folder."""

from collections.abc import Iterable
from pathlib import Path

from coldopen.core.errors import OutputError
from coldopen.store.files import scratch, writing
from coldopen.store.names import with_ending
from coldopen.store.outputs import is_edited, was_written

CLIPS = "clips"  # the folder of clips, whose plans belong to the project above it
TRANSCRIPTS = ("transcript.*",)
CUTS = ("plan*.json", "teaser*", "timeline*", "clips/*")
# What tells of the film as a whole, and can always be made again.
DESCRIPTIONS = (
    "premise.json",
    *("chapters.*", "summary.*", "description.*"),
    *("keyframes/*.jpg", "thumbnail*.jpg", "index.*html"),
)
# What later runs take as the user's word on whichever film the folder is for.
_DECISIONS = ("premise.json", "chapters.txt", "chapters.json", "summary.json", "thumbnail.json")


def default_folder(film: Path) -> Path:
    return Path(with_ending(film, ".coldopen"))


def transcript_folder(folder: Path, source: int) -> Path:
    """The first film's transcript is in the folder itself, and the second's in film-2."""
    return folder / f"film-{source + 1}" if source else folder


def results(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """The files of these names that Coldopen wrote, whether or not they were edited since."""
    found = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return [path for path in found if path.is_file() and was_written(path)]


def decisions(folder: Path) -> list[Path]:
    """The user's own chapters, summary and choice of thumbnail."""
    return [folder / name for name in _DECISIONS if is_edited(folder / name)]


def is_in_use(folder: Path) -> bool:
    return bool(results(folder, (*TRANSCRIPTS, *CUTS, *DESCRIPTIONS)) or decisions(folder))


def discard(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """Remove the results of these names that nobody has edited, and return them."""
    unedited = [path for path in results(folder, patterns) if not is_edited(path)]
    for path in unedited:
        with writing(path):
            path.unlink(missing_ok=True)
    return unedited


def check_writable(folder: Path) -> None:
    """Fail before the work, not after it, if nothing can be written."""
    try:
        with writing(folder):
            if folder.exists() and not folder.is_dir():
                raise OutputError(f"{folder} is a file, and the output must be a folder.")
        with scratch(folder):
            pass
    except OutputError as error:
        raise OutputError(f"{str(error).rstrip('.')}; choose another place with -o.") from error
