"""Whether a frame that is not flagged as interlaced shows two moments in alternate rows."""

import av
import numpy as np

_COLUMNS = 128  # about this many are looked at
_BLOCK = 16, 4  # rows, and columns of those, that are judged together
_MEAN = np.full(_BLOCK[1], 1 / (_BLOCK[0] * _BLOCK[1]), np.float32)
# In a whole picture a row is more like the next than like the one after. In a combed block the
# difference from the next is larger by this factor, and by this many 8-bit levels besides.
_FACTOR, _MARGIN = 1.5, 2.0
_COMBED_SHARE = 0.004  # of the blocks; fine texture in progressive films reached 0.003


def is_combed(frame: av.VideoFrame) -> bool:
    format = frame.format
    if (
        format.is_rgb
        or not format.is_planar
        or frame.height < 2 * _BLOCK[0]
        or format.components[0].bits < 8
    ):
        return False
    bits = format.components[0].bits
    rows: np.ndarray = np.frombuffer(memoryview(frame.planes[0]), "u1" if bits <= 8 else "u2")
    columns = rows.reshape(frame.height, -1)[:, : frame.width : max(1, frame.width // _COLUMNS)]
    luma = columns.astype(np.int16) if bits == 8 else (columns >> (bits - 8)).astype(np.int16)
    down, across = (len(luma) - 2) // _BLOCK[0], luma.shape[1] // _BLOCK[1]
    height, width = down * _BLOCK[0], across * _BLOCK[1]

    def difference(apart: int) -> np.ndarray:
        steps = np.abs(luma[apart : height + apart, :width] - luma[:height, :width])
        sums = steps.reshape(down, _BLOCK[0], width).sum(axis=1, dtype=np.int16)
        return sums.reshape(down, across, _BLOCK[1]) @ _MEAN

    combed = difference(1) > _FACTOR * difference(2) + _MARGIN
    return bool(combed.sum() > _COMBED_SHARE * combed.size)
