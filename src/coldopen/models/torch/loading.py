"""Checkpoints onto a device, and turns at using it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers.utils import logging

from coldopen.core.errors import ModelError
from coldopen.models.hardware import Hardware

_TURN = threading.RLock()
# All but cuDNN's, which makes a new plan for each new length, and so for every pass of the writer.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@contextmanager
def in_turn() -> Iterator[None]:
    """Do all work with torch or transformers inside this, as a block or a decorator.

    Transformers imports its parts lazily and patches torch while it loads a model, and MPS takes
    work from one thread at a time. For the first reason, only this module imports transformers.
    """
    with _TURN, sdpa_kernel(_ATTENTION):
        try:
            yield
        except torch.OutOfMemoryError:
            raise ModelError("The GPU has too little memory; use --device cpu.") from None


@in_turn()
def named(name: str) -> Any:
    """One of transformers' classes."""
    return getattr(transformers, name)


@in_turn()
def load(kind: str, folder: Path, hardware: Hardware, **options: Any) -> Any:
    """The model of this transformers class, by default at the precision that suits the device."""
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    torch.set_num_threads(hardware.threads)
    dtype = torch.float32 if hardware.torch_device == "cpu" else torch.float16
    if hardware.torch_device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        dtype = torch.bfloat16
    try:
        model, report = named(kind).from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
            **{"dtype": dtype} | options,
        )
        if report["missing_keys"]:  # transformers would fill them with random numbers
            raise ValueError("it is another kind of model than this job needs")
        return model.to(hardware.torch_device).eval()
    except torch.OutOfMemoryError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise ModelError(f"The model does not load: {reason}.") from error
