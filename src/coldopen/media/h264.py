"""Just enough of H.264 to tell whether frames are missing, which FFmpeg mends without a word.

See ITU-T H.264, 7.3.2.1.1 (the sequence parameters) and 7.3.3 (the slice header).
"""

from collections.abc import Iterator

START = b"\0\0\1"
SLICES, PARAMETERS = (1, 5), (7,)  # types of unit
PLAIN_PROFILES = (66, 77, 88)  # the rest state their chroma format and bit depths


class _Bits:
    def __init__(self, unit: bytes) -> None:
        self.is_reference = unit[0] >= 32  # the frame number goes up after such a frame
        self.bits = "".join(f"{byte:08b}" for byte in unit[1:24].replace(b"\0\0\3", b"\0\0"))

    def take(self, count: int) -> int:
        taken, self.bits = self.bits[:count], self.bits[count:]
        return int(taken or "0", 2)

    def golomb(self) -> int:
        return self.take(2 * max(0, self.bits.find("1")) + 1) - 1


def _units(data: bytes, prefix: int) -> Iterator[bytes]:
    """Units stand after their length in `prefix` bytes or, if that is 0, after start codes."""
    if not prefix:
        yield from data.split(START)[1:]
    while prefix and data:
        end = prefix + int.from_bytes(data[:prefix])
        yield data[prefix:end]
        data = data[end:]


def _first(data: bytes, prefix: int, types: tuple[int, ...]) -> _Bits | None:
    units = (unit for unit in _units(data, prefix) if unit and unit[0] & 31 in types)
    return next(map(_Bits, units), None)


def _number_width(parameters: _Bits) -> int | None:
    profile = parameters.take(24) >> 16
    parameters.golomb()
    if profile not in PLAIN_PROFILES:
        parameters.take(parameters.golomb() == 3)
        parameters.golomb()
        parameters.golomb()
        if parameters.take(2) & 1:  # scaling lists follow
            return None
    return parameters.golomb() + 4


def skips_frames(extradata: bytes, before: bytes, after: bytes) -> bool:
    """Whether the frame numbers of two packets in a row show that a reference frame was lost."""
    boxed = len(extradata) > 8 and extradata[0] == 1  # as in MP4 and Matroska
    prefix = (extradata[4] & 3) + 1 if boxed else 0
    parameters = _first(extradata[6:], 2, PARAMETERS) if boxed else _first(extradata, 0, PARAMETERS)
    width = _number_width(parameters) if parameters else None
    slices = [header for data in (before, after) if (header := _first(data, prefix, SLICES))]
    if not width or len(slices) < 2:
        return False
    for header in slices * 3:  # the first macroblock, the slice's type, its picture parameters
        header.golomb()
    return (slices[1].take(width) - slices[0].take(width)) % 2**width != slices[0].is_reference
