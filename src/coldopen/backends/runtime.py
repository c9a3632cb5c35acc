"""Running converted models with OpenVINO on the CPU."""

from functools import cache
from pathlib import Path
from typing import Any

import openvino as ov


@cache
def core() -> ov.Core:
    return ov.Core()


def settings(threads: int) -> dict[str, Any]:
    """Properties for `compile_model`, and for the pipelines of OpenVINO GenAI."""
    # Pinned threads cannot move aside for the stages and processes that run beside them.
    return {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}


def compiled(model: Path | ov.Model, threads: int, **properties: Any) -> ov.CompiledModel:
    return core().compile_model(model, "CPU", settings(threads) | properties)
