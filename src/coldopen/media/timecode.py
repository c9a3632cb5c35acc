"""SMPTE timecode at any whole or NTSC rate. OpenTimelineIO's refuses rates such as 15 and 120."""

import re
from fractions import Fraction


def can_drop(rate: Fraction) -> bool:
    """Drop frame exists only at 30 frames a second and its multiples. Some cameras flag others."""
    return round(rate) % 30 == 0


def _dropped(rate: Fraction, drop_frame: bool) -> int:
    """How many frame numbers are skipped in nine minutes out of ten."""
    return round(rate) // 15 if drop_frame else 0


def to_frames(timecode: str, rate: Fraction, drop_frame: bool) -> int:
    hours, minutes, seconds, frames = map(int, re.split("[:;]", timecode))
    minutes += 60 * hours
    skipped = _dropped(rate, drop_frame) * (minutes - minutes // 10)
    return (minutes * 60 + seconds) * round(rate) + frames - skipped


def to_timecode(frames: int, rate: Fraction, drop_frame: bool) -> str:
    base, dropped = max(1, round(rate)), _dropped(rate, drop_frame)
    tens, rest = divmod(frames, 600 * base - 9 * dropped)
    frames += dropped * (9 * tens + max(0, rest - dropped) // (60 * base - dropped))
    seconds, frame = divmod(frames, base)
    minutes, second = divmod(seconds, 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour % 24:02}:{minute:02}:{second:02}{';' if drop_frame else ':'}{frame:02}"
