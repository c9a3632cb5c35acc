"""Files from the Hugging Face hub, with progress. `HF_ENDPOINT` and `HF_TOKEN` work as usual."""

import logging
from collections.abc import Sequence
from contextvars import copy_context
from pathlib import Path, PurePosixPath
from typing import Any

import httpx
from huggingface_hub import HfApi, errors
from huggingface_hub.utils import logging as hub_logging
from tqdm import tqdm

from coldopen.core.errors import ModelError
from coldopen.core.progress import Task, task
from coldopen.models.checkpoints import spare_weights
from coldopen.models.revisions import REVISIONS

_LISTING_SECONDS = 30
_Sizes = dict[str, int]  # of files by name; 0 where the hub does not say


def download(repository: str, patterns: Sequence[str], folder: Path, label: str) -> None:
    """Fetch the matching files, all from one revision. Those already in the folder are kept."""
    hub_logging.set_verbosity_error()
    hub = HfApi()
    try:
        commit, sizes = _pinned(hub, repository, patterns) or _listing(hub, repository, patterns)
        if not _has_weights(sizes):
            raise ModelError(f"The model hub has no safetensors or ONNX weights for {label}.")
        if commit != REVISIONS.get(repository, commit):
            logging.getLogger("coldopen").warning(
                "The model hub lacks the tested revision of %s, so its newest is used.", label
            )
        with task(f"Downloading {label}", sum(sizes.values()) or None) as work:
            for name, size in sizes.items():
                end, bar = work.done + size, _bar_for(work, size)
                hub.hf_hub_download(
                    repository, name, revision=commit, local_dir=folder, tqdm_class=bar
                )
                work.reach(end)
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        message = f"{repository} is neither a folder nor a model that the hub lets you download."
        raise ModelError(message) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        raise ModelError(f"The model hub refused {label} (HTTP {status}).") from error
    except (httpx.HTTPError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        message = f"Cannot reach the model hub to download {label}, which is needed only once."
        raise ModelError(message) from error


def _pinned(hub: HfApi, repository: str, patterns: Sequence[str]) -> tuple[str, _Sizes] | None:
    """The listing at the tested commit. A mirror may lack it, and a voice may be newer than it."""
    if repository not in REVISIONS:
        return None
    try:
        commit, sizes = _listing(hub, repository, patterns, REVISIONS[repository])
    except errors.HfHubHTTPError as error:
        if error.response.status_code in (403, 404):
            return None
        raise
    return (commit, sizes) if _has_weights(sizes) else None


def _listing(
    hub: HfApi, repository: str, patterns: Sequence[str], revision: str | None = None
) -> tuple[str, _Sizes]:
    info = hub.model_info(
        repository, revision=revision, files_metadata=True, timeout=_LISTING_SECONDS
    )
    sizes = {
        f.rfilename: f.size or 0 for f in info.siblings or [] if _matches(f.rfilename, patterns)
    }
    spare = spare_weights(sizes)
    return str(info.sha), {name: size for name, size in sizes.items() if name not in spare}


def _has_weights(sizes: _Sizes) -> bool:
    return any(name.endswith((".safetensors", ".onnx")) for name in sizes)


def _matches(name: str, patterns: Sequence[str]) -> bool:
    """Patterns start at the repository's top, so `*.json` leaves out its subfolders."""
    return any(PurePosixPath("/", name).match(f"/{pattern}") for pattern in patterns)


def _bar_for(work: Task, size: int) -> type[tqdm]:
    """A class of bars that report the next file's bytes to the task.

    Xet has two bars for a file, of bytes received and of bytes written, so the further one counts.
    It updates them from its own threads, where nobody listens.
    """
    before, context = work.done, copy_context()

    class Bar(tqdm):
        def __init__(self, initial: int = 0, **options: Any) -> None:
            super().__init__(disable=True, initial=initial)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            context.copy().run(work.reach, max(work.done, before + min(self.n, size)))

    return Bar
