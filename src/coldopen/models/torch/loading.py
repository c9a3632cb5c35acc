"""Checkpoints onto a device."""

from pathlib import Path
from typing import Any

import torch
from transformers.utils import logging

from coldopen.core.errors import ModelError
from coldopen.models.hardware import Hardware


def load(kind: Any, folder: Path, hardware: Hardware) -> Any:
    """The model of this transformers class, at the precision that suits the device."""
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    torch.set_num_threads(hardware.threads)
    dtype = torch.float32 if hardware.torch_device == "cpu" else torch.float16
    if hardware.torch_device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        dtype = torch.bfloat16
    try:
        model, report = kind.from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=dtype,
            output_loading_info=True,
        )
        if report["missing_keys"]:  # transformers would fill them with random numbers
            raise ValueError("it is another kind of model than this job needs")
        return model.to(hardware.torch_device).eval()
    except torch.OutOfMemoryError as error:
        raise ModelError(f"The GPU has no room for {folder.name}; use --device cpu.") from error
    except (OSError, ValueError, RuntimeError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise ModelError(f"The model does not load: {reason}.") from error
