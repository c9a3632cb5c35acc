"""The timecode of a film's first frame, as editing programs read it."""

from dataclasses import dataclass

from av.stream import Discard

from coldopen.export.timecode import to_frames
from coldopen.media.container import open_container, packets
from coldopen.media.probe import MediaInfo


@dataclass(frozen=True)
class Origin:
    frame: int = 0  # counted at the picture's rate
    drop_frame: bool = False
    sony: bool = False  # it is only in a Sony `rtmd` stream, not in a QuickTime timecode track


def origin_of(media: MediaInfo) -> Origin:
    video = media.picture
    tag, rate = video.timecode or "", video.rate
    drop_frame = video.drop_frame and round(rate) % 30 == 0
    with open_container(media.path) as container:
        data = container.streams.data
        # A timecode track has one sample: the first frame's number, in four bytes.
        tracks = [stream for stream in data if stream.frames == 1]
        for stream in container.streams:
            stream.discard = Discard.default if stream in tracks else Discard.all
        samples = [bytes(packet) for track in tracks for packet in packets(container, track)]
        number = next((int.from_bytes(sample) for sample in samples if len(sample) == 4), None)
        sony = number is None and any("timecode" in stream.metadata for stream in data)
    if number is not None and not tag:  # FFmpeg gives no tag for drop frame at 24 frames a second
        return Origin(number)
    for step in (2, 4):  # a fast camera may number every second or fourth frame
        if round(rate) % step == 0 and to_frames(tag, rate / step, drop_frame) == number:
            return Origin(number * step, drop_frame)
    return Origin(to_frames(tag, rate, drop_frame), drop_frame, sony)
