"""The writer's weights as they are stored: a file of each kind, in which the layers are stacked.

A matrix is int8 with a scale for each output. Its inputs are first mixed in blocks by an orthogonal
matrix, and so are the activations that it meets. That leaves the product as it was, and spreads the
few very large activations out, so that one scale for each token is enough to round them to bytes.
"""

import json
import math
import mmap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coldopen.core.pictures import Floats

SIZES = "sizes.json"
BLOCK = 128  # outputs that are stored together; oneDNN reads such blocks quickest
_MIXED = 64  # inputs that are mixed together
_TOUCHED = 1 << 16  # bytes between touches; the system reads those around each

Weights = dict[str, NDArray]


@dataclass(frozen=True)
class Sizes:
    layers: int
    vocabulary: int
    width: int
    key_heads: int
    head_width: int
    epsilon: float  # of the norms
    score_scale: float  # multiplies a query's products with the keys
    turn_scale: float  # multiplies the rotary position encoding

    @classmethod
    def read(cls, folder: Path) -> "Sizes":
        return cls(**json.loads((folder / SIZES).read_bytes()))


def mixer(inputs: int) -> Floats:
    """The Hadamard matrix that mixes each block of so many inputs. It is its own inverse."""
    matrix = np.ones((1, 1))
    while len(matrix) < math.gcd(inputs, _MIXED):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]]) / math.sqrt(2)
    return matrix.astype(np.float32)


def mixed(rows: Floats) -> Floats:
    matrix = mixer(rows.shape[1])
    return (rows.reshape(-1, len(matrix)) @ matrix).reshape(rows.shape)


def rounded(name: str, matrix: Floats, bias: Floats | None = None) -> Weights:
    """A matrix of outputs by inputs, as blocks by inputs by outputs, with what goes with it."""
    matrix = mixed(matrix)
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12) / 127
    matrix /= scales[:, None]
    np.rint(matrix, out=matrix)
    block = math.gcd(len(matrix), BLOCK)
    columns = {"scales": scales, "sums": matrix.sum(axis=1), "bias": bias}
    return {name: matrix.astype(np.int8).reshape(-1, block, matrix.shape[1]).swapaxes(1, 2)} | {
        f"{name}.{part}": values.reshape(-1, 1, block)
        for part, values in columns.items()
        if values is not None
    }


def rows_of(weights: Weights, name: str, rows: list[int]) -> Floats:
    """Rows of the matrix that was rounded."""
    blocks, places = np.divmod(rows, weights[name].shape[2])
    return mixed(weights[name][blocks, :, places] * weights[f"{name}.scales"][blocks, :, places])


def stacks(folder: Path) -> Weights:
    """All the arrays in a folder, mapped and not read. OpenVINO takes only writable ones."""
    return {file.stem: np.load(file, mmap_mode="c") for file in sorted(folder.glob("*.npy"))}


def read_ahead(folder: Path) -> None:
    """Touch the arrays under a folder, so that the first pass need not wait for the disk."""
    for file in folder.rglob("*.npy"):
        np.memmap(file, mode="r")[::_TOUCHED].sum()


def let_go(stack: NDArray) -> None:
    """Stop counting its pages as this process's. The system keeps them while it has room."""
    if isinstance(stack.base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        stack.base.madvise(mmap.MADV_DONTNEED)
