"""The writer's network on OpenVINO."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coldopen.backends.runtime import INT8, compiled
from coldopen.core.pictures import Floats


class OpenVinoNetwork:
    def __init__(self, folder: Path, threads: int) -> None:
        model = compiled(folder / "model.xml", threads, **INT8, KV_CACHE_PRECISION="f16")
        self._request = model.create_infer_request()

    def read(
        self, tokens: list[int], positions: list[int], visible: NDArray[np.bool_], rows: list[int]
    ) -> Floats:
        inputs = {
            "input_ids": np.array([tokens]),
            "position_ids": np.array([positions]),
            "attention_mask": np.ones((1, visible.shape[1]), np.int64),
            "mask": np.where(visible, np.float32(0), np.float32(-np.inf))[None, None],
            "rows": np.array(rows),
            "beam_idx": np.zeros(1, np.int32),
        }
        return np.asarray(self._request.infer(inputs)[0][0])

    def forget(self) -> None:
        self._request.reset_state()
