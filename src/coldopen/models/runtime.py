"""Running converted models with OpenVINO on the CPU."""

import os
import platform
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from openvino import CompiledModel, Core, Model, Type

# OpenVINO picks kernels for the processor, unaware of a limit that is set for oneDNN.
ISA_LIMIT = (os.getenv("ONEDNN_MAX_CPU_ISA") or os.getenv("DNNL_MAX_CPU_ISA") or "ALL").upper()
_WITHOUT_VNNI = ("SSE41", "AVX", "AVX2", "AVX512_CORE")
ON_ARM = platform.machine().lower() in ("aarch64", "arm64")
# On ARM, OpenVINO keeps weights as bytes only if activations are rounded a whole row at a time.
# With any other group it holds them in 32 bits, which takes several times the memory.
_WHOLE_ROW = str(2**64 - 1)
_GROUP = _WHOLE_ROW if ON_ARM else 0 if ISA_LIMIT in _WITHOUT_VNNI else 128
# For int8 weights. Only at f32 does OpenVINO round the activations to int8 as well, which is
# quicker than bfloat16. It takes VNNI; without that, the activations stay as they are.
INT8 = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": _GROUP}


@cache
def core() -> Core:
    return Core()


def computing_type() -> Type:
    """bfloat16 where the processor has it. OpenVINO's answer ignores a limit set for oneDNN."""
    if ON_ARM or not re.search("ALL|DEFAULT|16|AMX|AVX10", ISA_LIMIT):
        return Type.f32
    return core().get_property("CPU", "INFERENCE_PRECISION_HINT")


def settings(threads: int) -> dict[str, Any]:
    """Properties for `compile_model`."""
    # Pinned threads cannot move aside for the stages and processes that run beside them.
    shared = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
    # ARM's default is float16, whose narrow range no model here has been tried in.
    return shared | {"INFERENCE_PRECISION_HINT": "f32"} if ON_ARM else shared


def compiled(model: Path | Model, threads: int, **properties: Any) -> CompiledModel:
    """A converted model's graph is kept beside it as compiled, without its weights. That takes a
    megabyte, and halves the time of later loads."""
    properties = settings(threads) | properties
    if isinstance(model, Path) and model.suffix == ".xml":
        kept = model.with_name("compiled") / ISA_LIMIT
        with suppress(OSError, RuntimeError):  # the folder may be read-only, or the disk full
            kept.mkdir(parents=True, exist_ok=True)
            keeping = {"CACHE_DIR": str(kept), "CACHE_MODE": "OPTIMIZE_SIZE"}
            return core().compile_model(model, "CPU", properties | keeping)
    return core().compile_model(model, "CPU", properties)
