"""What a weights file says about itself. Reading it needs no torch."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open

from coldopen.core.errors import InputError

VERSION = 1
KEY = "coldopen"  # the header is JSON under this key of the safetensors metadata


class Header(BaseModel):
    version: int = VERSION
    kind: str
    settings: dict[str, Any]  # the arguments that build the network
    embedder: str  # the model whose vectors it was trained on
    films: list[str] = []  # fingerprints of the training films, to keep them out of tests
    categories: list[str] = []


def read_header(path: Path, kind: str | None = None) -> Header:
    try:
        with safe_open(path, "numpy") as file:
            header = Header.model_validate_json((file.metadata() or {})[KEY])
    except FileNotFoundError:
        raise InputError(f"There is no weights file at {path}.") from None
    except (OSError, SafetensorError, KeyError, ValidationError):
        raise InputError(f"{path} is not a weights file from `coldopen lab train`.") from None
    if header.version != VERSION:
        raise InputError(
            f"{path} is in weights format {header.version}, and this release reads {VERSION}."
        )
    if kind and header.kind != kind:
        raise InputError(f"{path} holds {header.kind} weights, where {kind} weights are needed.")
    return header
