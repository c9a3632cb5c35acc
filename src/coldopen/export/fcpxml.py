"""FCPXML 1.10, for Final Cut Pro and for Resolve."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from xml.etree.ElementTree import Element

from coldopen.edit.timeline import BeatMark
from coldopen.export.sequence import File, Sequence, TrackItem
from coldopen.export.urls import file_url
from coldopen.export.xmltext import add, document

_BASIC_TITLE = ".../Titles.localized/Bumper:Opener.localized/Basic Title.localized/Basic Title.moti"
_ROLES = {"Narration": "dialogue.Narration", "Quotes": "dialogue.Quotes", "Bed": "music.Bed"}
_NAMED_RATES = {"23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60"}


def final_cut_xml(sequence: Sequence) -> str:
    return document(_FcpxmlWriter(sequence, resolve=False).root())


def resolve_xml(sequence: Sequence) -> str:
    return document(_FcpxmlWriter(sequence, resolve=True).root())


def _time(seconds: Fraction, rate: Fraction) -> str:
    """Rational seconds, over the rate's own time scale where that is exact: 3003/30000s."""
    ticks = seconds * rate.numerator
    return f"{ticks}/{rate.numerator}s" if ticks and ticks.denominator == 1 else f"{seconds}s"


def _allowed(name: str) -> str:
    """Final Cut refuses the whole file if any name has a slash or a line break."""
    return re.sub(r"[/\\]", "-", " ".join(name.splitlines()))


@dataclass(frozen=True)
class _Host:
    """A clip or gap in the spine. What is attached to it is timed on its own clock."""

    element: Element
    at: int
    start: Fraction


class _FcpxmlWriter:
    def __init__(self, sequence: Sequence, resolve: bool) -> None:
        self.sequence, self.resolve = sequence, resolve
        self.resources = Element("resources")
        self.assets: dict[File, Element] = {}
        self.hosts: list[_Host] = []

    def frames(self, count: int) -> str:
        return _time(count / self.sequence.rate, self.sequence.rate)

    def resource(self, tag: str, **attributes: object) -> Element:
        """The resource with these attributes, added if it is new."""
        new = add(Element("new"), tag, id=f"r{len(self.resources) + 1}", **attributes)
        for old in self.resources.findall(tag) if tag != "asset" else ():
            if {**old.attrib, "id": ""} == {**new.attrib, "id": ""}:
                return old
        self.resources.append(new)
        return new

    def format(self, rate: Fraction, size: tuple[int, int], pixel: Fraction = Fraction(1)) -> str:
        shape = {} if pixel == 1 else {"paspH": pixel.numerator, "paspV": pixel.denominator}
        return self.resource(
            "format", frameDuration=_time(1 / rate, rate), width=size[0], height=size[1], **shape
        ).attrib["id"]

    def origin(self, file: File) -> Fraction:
        """Final Cut does not read Sony's timecode, and would find no media at that time."""
        unread = file.timecode.cameras_own and not self.resolve
        return Fraction(0) if unread else file.timecode.seconds

    def asset(self, file: File) -> Element:
        if file not in self.assets:
            streams: dict[str, object] = {}
            if video := file.video:
                size, pixel = (video.stored_width, video.stored_height), video.pixel_aspect
                if video.transposed:  # both programs turn the picture themselves
                    size, pixel = (size[1], size[0]), 1 / pixel
                shape = self.format(file.rate, size, pixel)
                streams |= {"hasVideo": 1, "format": shape, "videoSources": 1}
            if file.audio:
                streams |= {
                    "hasAudio": 1,
                    "audioSources": len(file.audio),
                    "audioChannels": file.channels,
                    "audioRate": file.audio[0].rate,
                }
            self.assets[file] = self.resource(
                "asset",
                name=file.path.name,  # Resolve links by name, extension included
                start=_time(self.origin(file), file.rate),
                duration=_time(file.frames / file.rate, file.rate),
                **streams,
            )
            add(self.assets[file], "media-rep", kind="original-media", src=file_url(file.path))
        return self.assets[file]

    def root(self) -> Element:
        sequence = self.sequence
        root = Element("fcpxml", version="1.10")
        root.append(self.resources)
        event = add(add(root, "library"), "event", name="Coldopen")
        top = add(
            add(event, "project", name=sequence.name),
            "sequence",
            format=self.format(sequence.rate, sequence.size),
            duration=self.frames(sequence.frames),
            tcStart="0s",
            tcFormat="DF" if sequence.drop_frame else "NDF",
            audioLayout="stereo",
            audioRate="48k",
        )
        spine = add(top, "spine")
        for at, frames, item in sequence.with_gaps(sequence.picture):
            self.hosts.append(self.picture(spine, item) if item else self.gap(spine, at, frames))
        # The DTD wants a clip's adjustments first, then what is attached, then its markers.
        for lane, track in enumerate(sequence.sound, 1):
            for item in track.items:
                host, offset = self.anchor(item.at)
                self.clip(host, item, offset, lane=-lane, audioRole=_ROLES[track.name])
        for number, mark in enumerate(sequence.titles, 1):
            self.title(mark, f"ts{number}")
        for mark in sequence.marks:
            host, start = self.anchor(mark.at)
            value = mark.text or mark.kind
            add(host, "marker", start=start, duration=self.frames(1), value=value, note=mark.kind)
        for element in root.iterfind(".//*[@name]"):
            element.set("name", _allowed(element.attrib["name"]))
        return root

    def anchor(self, frame: int) -> tuple[Element, str]:
        """The part of the spine that a frame lies in, and that frame's time on its clock."""
        host = self.hosts[bisect_right(self.hosts, frame, key=lambda host: host.at) - 1]
        rate = self.sequence.rate
        return host.element, _time(host.start + (frame - host.at) / rate, rate)

    def start(self, item: TrackItem) -> Fraction:
        return self.origin(item.file) + item.first / item.file.rate

    def clip(self, parent: Element, item: TrackItem, offset: str, **attributes: object) -> Element:
        return add(
            parent,
            "asset-clip",
            ref=self.asset(item.file).get("id"),
            offset=offset,
            name=item.file.path.name,
            start=_time(self.start(item), item.file.rate),
            duration=self.frames(item.frames),
            **attributes,
        )

    def gap(self, spine: Element, at: int, frames: int) -> _Host:
        offset, duration = self.frames(at), self.frames(frames)
        gap = add(spine, "gap", name="Gap", offset=offset, start="0s", duration=duration)
        return _Host(gap, at, Fraction(0))

    def picture(self, spine: Element, item: TrackItem) -> _Host:
        file = item.file
        clip = self.clip(
            spine,
            item,
            self.frames(item.at),
            format=self.asset(file).get("format"),
            tcFormat="DF" if file.timecode.drop_frame else "NDF",
            srcEnable="video" if file.audio else None,
        )
        if file.rate != self.sequence.rate:  # or Final Cut would change its speed to match
            name = f"{float(file.rate):.4g}"
            known = name if name in _NAMED_RATES else None
            add(clip, "conform-rate", scaleEnabled=0, srcFrameRate=known)
        self.transform(clip, item)
        if file.audio and self.resolve:  # which ignores srcEnable here
            add(clip, "adjust-volume", amount="-96dB")
        return _Host(clip, item.at, self.start(item))

    def transform(self, clip: Element, item: TrackItem) -> None:
        """Scale counts from the fitted size, and position is in hundredths of the height."""
        video, place, (width, height) = item.file.video, item.placement, self.sequence.size
        assert video
        fit = min(width / video.width, height / video.height)
        scale = place.width / (fit * video.width)
        if abs(scale - 1) > 2e-3 or place.shifted:
            x, y = 100 * place.right / height, -100 * place.down / height
            if self.resolve:  # which multiplies a position by the fitted share of the frame
                x, y = x * width / (fit * video.width), y * height / (fit * video.height)
            position, size = f"{x:z.4f} {y:z.4f}", f"{scale:.5f} {scale:.5f}"
            add(clip, "adjust-transform", position=position, scale=size)

    def title(self, mark: BeatMark, style: str) -> None:
        host, offset = self.anchor(mark.at)
        effect = self.resource("effect", name="Basic Title", uid=_BASIC_TITLE).get("id")
        duration = self.frames(mark.frames)
        title = add(
            host, "title", ref=effect, lane=1, offset=offset, name=mark.text, duration=duration
        )
        add(add(title, "text"), "text-style", mark.text, ref=style)
        add(
            add(title, "text-style-def", id=style),
            "text-style",
            font="Helvetica",
            fontSize=80,
            fontColor="1 1 1 1",
            bold=1,
            alignment="center",
        )
