"""One steady clock for broadcast-style files whose own clock jumps.

Joined camcorder clips, DVD titles and stream captures start their timestamps afresh at each join.
"""

import io
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from coldopen.media.pyav import LENIENT_TAGS

FORMATS = ("mpegts", "mpeg")
TICKS = 90_000  # a second, in both formats
WRAP = 2**33
BACK, FORWARD = TICKS // 2, 60 * TICKS  # larger steps are jumps of the clock, not lost packets
FOLLOWING = range(1, TICKS // 10)  # the steps at which a new recording keeps the old one's clock
PROBES, PROBE_BYTES = 24, 300_000


def _signed(ticks: int) -> int:
    return (ticks + WRAP // 2) % WRAP - WRAP // 2


@dataclass(frozen=True)
class Splices:
    """Marks about a second apart, and at each jump: a byte, its steady time, and what was added."""

    positions: list[int]
    times: list[int]
    shifts: list[int]

    def position_before(self, time: float) -> int:
        return self.positions[max(0, bisect_right(self.times, time * TICKS) - 1)]

    def shift(self, position: int, stamp: int) -> int:
        """What to add to a timestamp. Sound may cross a join a little before or after picture."""
        mark = max(0, bisect_right(self.positions, position) - 1)
        near = [self.shifts[mark], *self.shifts[max(0, mark - 2) : mark + 3]]
        offsets = [_signed(stamp + shift - self.times[mark]) for shift in near]
        offset = offsets[0] if abs(offsets[0]) < 3 * TICKS else min(offsets, key=abs)
        return self.times[mark] + offset - stamp


def may_jump(path: Path, format: str) -> bool:
    """Whether the clock, read at a few places, fails to climb steadily through the file."""
    size, stamps = path.stat().st_size, []
    with path.open("rb") as file:
        for place in range(PROBES + 1):
            file.seek(max(0, size - PROBE_BYTES // 4) * place // PROBES)
            piece = io.BytesIO(file.read(PROBE_BYTES))
            options = {"probesize": "32", "skip_estimate_duration_from_pts": "1"}
            with (
                suppress(av.FFmpegError, StopIteration),
                av.open(piece, "r", format, options, **LENIENT_TAGS) as container,
            ):
                stamps.append(next(one.pts for one in container.demux() if one.pts is not None))
    steps = np.array([_signed(step) for step in np.diff(stamps).tolist()])
    return len(steps) < 2 or steps.min() < -BACK or steps.max() > 3 * np.median(steps) + FORWARD / 2


def find_splices(recordings: Iterable[Iterable[av.Packet]]) -> Splices | None:
    """From each recording's packets of picture, or else of sound. None if there is no join."""
    found, shift, last, shown, joined = Splices([], [], []), 0, None, 0, False
    for leading in recordings:
        steps = FOLLOWING
        for packet in leading:
            if packet.dts is None or packet.pos is None:
                continue
            pts = packet.dts if packet.pts is None else packet.pts
            jump = last is not None and packet.dts - last not in steps
            if jump:
                shift = shown - pts
            joined |= jump or (last is not None and steps is FOLLOWING)
            if jump or last is None or packet.dts + shift >= found.times[-1] + TICKS:
                found.positions.append(packet.pos)
                found.times.append(packet.dts + shift)
                found.shifts.append(shift)
            shown = max(0 if last is None else shown, pts + shift + (packet.duration or 0))
            last, steps = packet.dts, range(-BACK, FORWARD)
    return found if joined else None
