"""Final Cut 7 XML (xmeml 4), which Premiere imports."""

import itertools
from fractions import Fraction
from xml.etree.ElementTree import Element

from coldopen.edit.timeline import BeatMark
from coldopen.export.sequence import File, Sequence, Track, TrackItem
from coldopen.export.urls import premiere_url
from coldopen.export.wav import SAMPLE_RATE
from coldopen.export.xmltext import add, add_values, document
from coldopen.media.tags import Timecode

# The format names pixel shapes, and has no way to give a ratio.
_PIXELS = {
    "square": Fraction(1),
    "NTSC-601": Fraction(10, 11),
    "PAL-601": Fraction(59, 54),
    "HD-(1440x1080)": Fraction(4, 3),
    "HD-(1280x1080)": Fraction(3, 2),
}
_WIDE_PIXELS = {"NTSC-601": Fraction(40, 33), "PAL-601": Fraction(118, 81)}  # "anamorphic"
# Degrees clockwise, by whether the picture is transposed, mirrored and flipped.
_TURNS = {(True, True, False): 90, (False, True, True): 180, (True, False, True): -90}


def premiere_xml(sequence: Sequence) -> str:
    return document(_PremiereWriter(sequence).root())


def _flag(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def _rate(parent: Element, rate: Fraction) -> None:
    add_values(add(parent, "rate"), timebase=round(rate), ntsc=_flag(rate.denominator == 1001))


def _timecode(parent: Element, start: Timecode) -> None:
    timecode = add(parent, "timecode")
    _rate(timecode, start.rate)
    counting = "DF" if start.drop_frame else "NDF"
    add_values(timecode, string=str(start), frame=start.frames, displayformat=counting)


def _picture(parent: Element, rate: Fraction, size: tuple[int, int], pixel: Fraction) -> None:
    shapes = [(name, False, ratio) for name, ratio in _PIXELS.items()]
    shapes += [(name, True, ratio) for name, ratio in _WIDE_PIXELS.items()]
    name, wide, _ = min(shapes, key=lambda shape: abs(shape[2] - pixel))
    picture = add(parent, "samplecharacteristics")
    _rate(picture, rate)
    add_values(
        picture, width=size[0], height=size[1], anamorphic=_flag(wide), pixelaspectratio=name
    )


def _sound(parent: Element, rate: int) -> None:
    add_values(add(parent, "samplecharacteristics"), depth=16, samplerate=rate)


def _effect(parent: Element, name: str, key: str, category: str, kind: str) -> Element:
    return add_values(
        add(parent, "effect"),
        name=name,
        effectid=key,
        effectcategory=category,
        effecttype=kind,
        mediatype="video",
    )


def _parameter(effect: Element, key: str, name: str, value: object = None) -> Element:
    return add(add_values(add(effect, "parameter"), parameterid=key, name=name), "value", value)


class _PremiereWriter:
    def __init__(self, sequence: Sequence) -> None:
        self.sequence = sequence
        self.files: dict[File, int] = {}
        self.ids = (f"clipitem-{number}" for number in itertools.count(1))

    def root(self) -> Element:
        sequence = self.sequence
        root = Element("xmeml", version="4")
        top = add(root, "sequence", id="sequence-1", explodedTracks="true")
        add_values(top, name=sequence.name, duration=sequence.frames)
        _rate(top, sequence.rate)
        media = add(top, "media")
        self.video(add(media, "video"))
        self.audio(add(media, "audio"))
        _timecode(top, Timecode(0, sequence.rate, sequence.drop_frame))
        for mark in sequence.marks:
            marker = add_values(add(top, "marker"), name=mark.text or mark.kind, comment=mark.kind)
            add_values(marker, **{"in": mark.at, "out": mark.at + mark.frames})
        return root

    def video(self, video: Element) -> None:
        sequence = self.sequence
        _picture(add(video, "format"), sequence.rate, sequence.size, Fraction(1))
        add(video[0][0], "fielddominance", "none")
        track = add(video, "track", **{"MZ.TrackName": "Picture"})
        for item in sequence.picture:
            self.motion(self.clip(track, item, next(self.ids)), item)
        if sequence.titles:
            track = add(video, "track", **{"MZ.TrackName": "Titles"})
            for mark in sequence.titles:
                self.title(track, mark)

    def audio(self, audio: Element) -> None:
        add(audio, "numOutputChannels", 2)
        _sound(add(audio, "format"), SAMPLE_RATE)
        for track in self.sequence.sound:
            self.sound_track(audio, track)

    def sound_track(self, audio: Element, track: Track) -> None:
        """A stereo track is written as one track for each channel, with their clips linked."""
        channels = range(track.file.channels)
        before = len(audio.findall("track"))
        ids = [[next(self.ids) for _ in channels] for _ in track.items]
        for channel in channels:
            element = add(
                audio,
                "track",
                currentExplodedTrackIndex=channel,
                totalExplodedTrackCount=len(channels),
                premiereTrackType="Stereo",
                **{"MZ.TrackName": track.name},
            )
            for index, item in enumerate(track.items):
                clip = self.clip(element, item, ids[index][channel])
                clip.set("premiereChannelType", "stereo")
                add_values(add(clip, "sourcetrack"), mediatype="audio", trackindex=channel + 1)
                for other in channels:
                    add_values(
                        add(clip, "link"),
                        linkclipref=ids[index][other],
                        mediatype="audio",
                        trackindex=before + other + 1,
                        clipindex=index + 1,
                        groupindex=1,
                    )
            add(element, "outputchannelindex", channel + 1)

    def place(self, clip: Element, name: str, at: int, frames: int, first: int, of: int) -> None:
        add_values(clip, name=name, enabled="TRUE", duration=of)
        _rate(clip, self.sequence.rate)
        add_values(clip, start=at, end=at + frames, **{"in": first, "out": first + frames})

    def clip(self, track: Element, item: TrackItem, key: str) -> Element:
        file, rate = item.file, self.sequence.rate
        known = file in self.files
        number = self.files.setdefault(file, len(self.files) + 1)
        clip = add(track, "clipitem", id=key)
        add(clip, "masterclipid", f"masterclip-{number}")
        self.place(
            clip, file.path.name, item.at, item.frames, item.first_at(rate), file.frames_at(rate)
        )
        element = add(clip, "file", id=f"file-{number}")
        if not known:
            self.define(element, file)
        return clip

    def define(self, element: Element, file: File) -> None:
        add_values(element, name=file.path.name, pathurl=premiere_url(file.path))
        rate = file.rate * 2 if file.rate.denominator == 2 else file.rate  # the format has no 12.5
        _rate(element, rate)
        add(element, "duration", file.frames_at(rate))
        _timecode(
            element, file.timecode if file.timecode.frames else file.timecode._replace(rate=rate)
        )
        media = add(element, "media")
        if video := file.video:
            stored = (video.stored_width, video.stored_height)
            _picture(add(media, "video"), rate, stored, video.pixel_aspect)
        for sound in file.audio:
            audio = add(media, "audio")
            _sound(audio, sound.rate)
            add(audio, "channelcount", sound.channels)

    def motion(self, clip: Element, item: TrackItem) -> None:
        """Premiere shows a clip as stored, pixel for pixel, and measures shifts in its size."""
        video, place = item.file.video, item.placement
        assert video
        scale = place.width / video.width
        turn = _TURNS.get((video.transposed, video.mirrored, video.flipped), 0)
        if abs(scale - 1) > 1e-3 or place.shifted or turn:
            effect = _effect(add(clip, "filter"), "Basic Motion", "basic", "motion", "motion")
            _parameter(effect, "scale", "Scale", round(100 * scale, 3))
            _parameter(effect, "rotation", "Rotation", turn)
            add_values(
                _parameter(effect, "center", "Center"),
                horiz=f"{place.right / video.stored_width:.6f}",
                vert=f"{place.down / video.stored_height:.6f}",
            )

    def title(self, track: Element, mark: BeatMark) -> None:
        generator = add(track, "generatoritem", id=next(self.ids))
        self.place(generator, mark.text, mark.at, mark.frames, 0, mark.frames)
        _parameter(
            _effect(generator, "Text", "Text", "Text", "generator"), "str", "Text", mark.text
        )
