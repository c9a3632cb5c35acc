"""CMX 3600 edit decision lists."""

import logging
import math

from coldopen.core.errors import OutputError
from coldopen.export.sequence import Sequence, TrackItem
from coldopen.media.timecode import can_drop, to_frames, to_timecode

MOST_EVENTS = 999
_CHANNELS = ("A", "A2", "A3")

log = logging.getLogger("coldopen")


def edl_text(sequence: Sequence) -> str:
    rate = sequence.rate
    events = [(at, frames, "V", item) for at, frames, item in sequence.with_gaps(sequence.picture)]
    for channel, track in zip(_CHANNELS, sequence.sound, strict=False):
        events += [(item.at, item.frames, channel, item) for item in track.items]
    if len(events) > MOST_EVENTS:
        raise OutputError(f"An EDL holds {MOST_EVENTS} events and this teaser has {len(events)}.")
    log.info("An EDL does not store its rate: import it at %.5g frames a second.", rate)
    for name in {item.file.path.name for item in sequence.picture if item.file.rate != rate}:
        log.warning("An EDL has one frame rate, so cuts in %s may be a frame off.", name)

    mode = sequence.drop_frame
    lines = [f"TITLE: {_one_line(sequence.name)[:70]}", _counting(mode), ""]
    events.sort(key=lambda event: event[0])
    for number, (at, frames, channel, item) in enumerate(events, 1):
        first, drop_frame = _source(sequence, item)
        if drop_frame != mode:
            mode = drop_frame
            lines.append(_counting(mode))
        times = [to_timecode(frame, rate, drop_frame) for frame in (first, first + frames)]
        times += [to_timecode(frame, rate, sequence.drop_frame) for frame in (at, at + frames)]
        reel = "AX" if item else "BL"
        lines.append(f"{number:03}  {reel:<8} {channel:<5} C        {' '.join(times)}")
        if item:
            lines.append(f"* FROM CLIP NAME: {_one_line(item.file.path.name)}")
            lines.append(f"* FROM CLIP: {_one_line(str(item.file.path))}")
        for mark in sequence.marks:
            if channel == "V" and at <= mark.at < at + frames:
                # Some readers drop a locator with a semicolon; FCM says how it counts.
                time = to_timecode(mark.at, rate, sequence.drop_frame).replace(";", ":")
                lines.append(f"* LOC: {time} GREEN   {_one_line(mark.text) or mark.kind}")
        lines.append("")
    return "\n".join(lines)


def _source(sequence: Sequence, item: TrackItem | None) -> tuple[int, bool]:
    """An event's first source frame at the list's rate, and whether it counts in drop frame."""
    if item is None:
        return 0, sequence.drop_frame
    file, rate = item.file, sequence.rate
    if file.video is None:  # a WAV has no timecode, and counts as the list does
        return item.first, sequence.drop_frame
    start = file.timecode
    frames = start.frames + item.first * start.rate / file.rate
    if start.rate == rate:
        return math.floor(frames), start.drop_frame
    # Timecode counts its own seconds, so keep the hours, minutes and seconds as they read.
    drop_frame = start.drop_frame and can_drop(rate)
    if start.drop_frame and not drop_frame:
        frames += to_frames(to_timecode(int(frames), start.rate, True), start.rate, False) - int(
            frames
        )
    base = start.rate if start.rate.denominator == 2 else round(start.rate)
    return math.floor(frames * round(rate) / base), drop_frame


def _counting(drop_frame: bool) -> str:
    return "FCM: DROP FRAME" if drop_frame else "FCM: NON-DROP FRAME"


def _one_line(text: str) -> str:
    """Text that cannot start an event of its own."""
    return " ".join(text.splitlines()).strip()
