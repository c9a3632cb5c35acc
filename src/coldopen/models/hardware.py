"""Which processor runs the models, and with how many threads."""

import os
from dataclasses import dataclass

from coldopen.core.errors import InputError, ModelError
from coldopen.models.hub import Recipe

DEVICES = ("auto", "cpu", "cuda", "mps", "torch-cpu")
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


@dataclass(frozen=True)
class Hardware:
    threads: int
    torch_device: str | None = None  # "cuda", "mps" or "cpu"; None means OpenVINO on the CPU
    memory: float = 0.0  # gigabytes on the GPU

    def recipe(self, source: str, variant: str, convert: str) -> Recipe:
        """OpenVINO runs the converted model, and torch the checkpoint as it is."""
        return (
            Recipe(source, "checkpoint") if self.torch_device else Recipe(source, variant, convert)
        )


def allowed_cores() -> int:
    """The cores that affinity and a container's quota leave to this process."""
    from joblib import cpu_count

    return int(cpu_count())


def limit_threads(threads: int) -> None:
    """Limit the numerical libraries: those loaded, those yet to be, and a conversion's."""
    from threadpoolctl import threadpool_limits

    if threads < 1:
        raise InputError("The number of threads must be at least 1.")
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(threads)))
    threadpool_limits(threads)


def choose(device: str, threads: int) -> Hardware:
    """`auto` is the CPU: no GPU has run the real models, so one has to be asked for."""
    if device in ("auto", "cpu"):
        return Hardware(threads)
    if device == "torch-cpu":
        return Hardware(threads, "cpu")
    import torch

    if device == "cuda" and torch.cuda.is_available():
        return Hardware(threads, "cuda", torch.cuda.mem_get_info()[1] / 1e9)
    if device == "mps" and torch.backends.mps.is_available():
        return Hardware(threads, "mps", torch.mps.recommended_max_memory() / 1e9)
    raise ModelError(f"The installed torch finds no {device} device; use --device cpu.")
