"""Files from the Hugging Face hub, with progress. `HF_ENDPOINT` and `HF_TOKEN` work as usual."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import httpx
from huggingface_hub import HfApi, errors
from huggingface_hub.utils import logging as hub_logging
from tqdm import tqdm

from coldopen.core.errors import ModelError
from coldopen.core.progress import task

_LISTING_SECONDS = 30


def download(repository: str, patterns: Sequence[str], folder: Path, label: str) -> None:
    """Fetch the matching files, all from one revision. Those already in the folder are kept."""
    hub_logging.set_verbosity_error()
    hub = HfApi()
    try:
        info = hub.model_info(repository, files_metadata=True, timeout=_LISTING_SECONDS)
        files = [file for file in info.siblings or [] if _matches(file.rfilename, patterns)]
        if not any(file.rfilename.endswith((".safetensors", ".onnx")) for file in files):
            raise ModelError(f"The model hub has no safetensors or ONNX weights for {label}.")
        total = sum(file.size or 0 for file in files) or None
        with task(f"Downloading {label}", total) as work:

            class Bar(tqdm):
                def __init__(self, **options: Any) -> None:
                    super().__init__(disable=True)

                def update(self, n: float | None = 1) -> None:
                    work.advance(n or 0)

            for file in files:
                hub.hf_hub_download(
                    repository, file.rfilename, revision=info.sha, local_dir=folder, tqdm_class=Bar
                )
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        message = f"{repository} is neither a folder nor a model that the hub lets you download."
        raise ModelError(message) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        raise ModelError(f"The model hub refused {label} (HTTP {status}).") from error
    except (httpx.HTTPError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        message = f"Cannot reach the model hub to download {label}, which is needed only once."
        raise ModelError(message) from error


def _matches(name: str, patterns: Sequence[str]) -> bool:
    """Patterns start at the repository's top, so `*.json` leaves out its subfolders."""
    return any(PurePosixPath("/", name).match(f"/{pattern}") for pattern in patterns)
