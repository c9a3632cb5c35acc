"""Leaving stretches out of a quote, so that neither the ear nor the eye catches the joins."""

from collections.abc import Sequence
from dataclasses import replace

from coldopen.core.plan import Crop, Range
from coldopen.core.spans import Span
from coldopen.edit.fitting import FLASH, Fitter
from coldopen.edit.layout import Layout
from coldopen.edit.timeline import Cut, Sound

_CLOSER = 1.2  # a smaller change of size reads as a slip, and not as a second camera


def tightened(
    beat: str, layout: Layout, omit: Sequence[Range], fitter: Fitter
) -> tuple[list[Cut], list[Sound], int]:
    """The layout's cuts, its sounds and its length in frames, less what is omitted."""
    rate = fitter.rate
    gaps = [
        Span(
            sound.at + max(0, round((part.start - sound.start) * rate)),
            sound.at + min(sound.frames, round((part.end - sound.start) * rate)),
        )
        for sound in layout.sounds
        for part in (omit if sound.track == "quotes" else ())
    ]
    kept = Span(0, layout.frames).without(gap for gap in gaps if gap.length > 0)
    kept = kept or [Span(0, layout.frames)]

    def pieces(at: int, frames: int) -> list[tuple[int, int, int]]:
        """For each part that is kept: its new place, how far into the whole it is, its frames."""
        found, place = [], 0
        for part in kept:
            start, end = int(max(at, part.start)), int(min(at + frames, part.end))
            if start < end:
                found.append((place + start - int(part.start), start - at, end - start))
            place += int(part.length)
        return found

    cuts = []
    for shot, (at, take) in enumerate(layout.pictures):
        parts = pieces(at, take.frames) if fitter.media[take.source].video else []
        heard = (s for s in layout.sounds if s.source == take.source)
        in_sync = any(abs((take.start - s.start) * rate - (at - s.at)) < 1.5 for s in heard)
        if parts and not in_sync:  # a cutaway just runs on
            parts = [(parts[0][0], 0, sum(frames for _, _, frames in parts))]
        closer = False
        for number, (place, skip, frames) in enumerate(parts):
            if number and min(frames, parts[number - 1][2]) >= FLASH * rate:
                closer = not closer
            start = fitter.snap(take.source, take.start + skip / rate) if skip else take.start
            crop = _reframed(take.crop) if closer else take.crop
            cuts.append(Cut(beat, place, frames, take.source, start, crop, shot))
    sounds = [
        replace(sound, at=place, frames=frames, start=sound.start + skip / rate)
        for sound in layout.sounds
        for place, skip, frames in pieces(sound.at, sound.frames)
    ]
    return cuts, sounds, int(sum(part.length for part in kept))


def _reframed(crop: Crop) -> Crop:
    """Closer, or wider if it is close already. A picture that is shown whole stays whole."""
    if crop.mode == "fit":
        return crop
    zoom = crop.zoom / _CLOSER if crop.zoom >= _CLOSER else crop.zoom * _CLOSER
    return crop.model_copy(update={"zoom": round(zoom, 3)})
