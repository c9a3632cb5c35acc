"""Running converted models with OpenVINO on the CPU."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from openvino import CompiledModel, Core, Model

from coldopen.core.pictures import Floats

# For int8 weights. Only at f32 does OpenVINO round the activations to int8 as well, which is
# quicker than bfloat16 and gives the same path on processors that lack it.
INT8 = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128}


@cache
def core() -> Core:
    return Core()


def settings(threads: int) -> dict[str, Any]:
    """Properties for `compile_model`, and for the pipelines of OpenVINO GenAI."""
    # Pinned threads cannot move aside for the stages and processes that run beside them.
    return {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}


def compiled(model: Path | Model, threads: int, **properties: Any) -> CompiledModel:
    return core().compile_model(model, "CPU", settings(threads) | properties)


def unit_rows(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
