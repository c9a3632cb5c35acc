"""A timeline's titles, captions and name straps: their words, their frames and their places."""

import logging
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import regex

from coldopen.edit.framing import is_wide
from coldopen.edit.straps import straps
from coldopen.edit.timeline import Cut, Timeline
from coldopen.render.placing import Taken
from coldopen.text.capitals import capitals, displayed

_SUBTITLE = regex.compile(r"(?<=\S)(?:\s*\n\s*| ?: | [-–—|] (?!\w\b(?! \w)))")  # but not in "1 - x"
_ROLE = regex.compile(r"\s*(?:\n|, (?![JS]r\b)| [-–—|] | \((?=.*\)$))\s*")

log = logging.getLogger("coldopen")


@dataclass(frozen=True)
class Lettering:
    """Words that show from frame `start` of a segment up to `end`. Either may lie outside."""

    lines: tuple[str, ...]  # a title's or a strap's second line is set smaller
    start: int
    end: int
    place: float | None  # how far down the frame: a title's middle, else the foot
    spoken: tuple[tuple[int, str], ...] = ()  # each word, with its frame from `start`

    def earlier(self, frames: int) -> Self:
        return replace(self, start=self.start - frames, end=self.end - frames)


def title_lines(title: str) -> list[str]:
    """The title, and its subtitle if it has one."""
    return _SUBTITLE.split(title.strip(), maxsplit=1)


def titles_for(timeline: Timeline) -> list[Lettering]:
    titles = []
    for mark in timeline.marks:
        if mark.kind == "title" and mark.text.strip():
            main, *rest = title_lines(mark.text)
            end = mark.at + mark.frames
            middle = Taken(_under(timeline, mark.at, end), timeline).title_middle()
            lines = displayed(main, timeline.plan.language, timeline.brand), *rest
            titles.append(Lettering(lines, mark.at, end, middle))
    return _drawable(titles, timeline, "The title is left off its card")


def captions_for(timeline: Timeline) -> list[Lettering]:
    """Those that are burnt in: all if the plan asks, and an audiogram's always."""
    style, rate, captions = timeline.brand.captions, timeline.rate, []
    unseen = [mark for mark in timeline.marks if timeline.is_audiogram(mark)]

    @cache
    def foot(indexes: tuple[int, ...]) -> float:
        return Taken((timeline.cuts[n] for n in indexes), timeline).caption_zone(style).bottom

    def cased(text: str) -> str:
        return capitals(text, timeline.plan.language) if style.capitals else text

    for caption in timeline.captions:
        start, end = round(caption.start * rate), round(caption.end * rate)
        in_audiogram = any(mark.at <= start < mark.at + mark.frames for mark in unseen)
        if not (in_audiogram or timeline.plan.delivery.captions):
            continue
        lively = in_audiogram or not is_wide((timeline.width, timeline.height))
        words = caption.words if (lively if style.highlight is None else style.highlight) else ()
        spoken = tuple((round(word.start * rate), cased(word.text)) for word in words)
        under = tuple(n for n, cut in enumerate(timeline.cuts) if _shows(cut, start, end))
        captions.append(
            Lettering(tuple(map(cased, caption.lines)), start, end, foot(under), spoken)
        )
    return _drawable(captions, timeline, "Some captions are only in the .srt file")


def straps_for(timeline: Timeline) -> list[Lettering]:
    """A name such as "Ada Okafor, harbour pilot" gets its second part on a smaller line."""
    found = []
    for strap in straps(timeline):
        taken = Taken(_under(timeline, strap.start, strap.end), timeline)
        burnt = timeline.plan.delivery.captions
        zone = taken.strap_zone(taken.caption_zone(timeline.brand.captions) if burnt else None)
        name, *role = _ROLE.split(strap.name.strip(), maxsplit=1)
        lines = name, *(part if "(" in part else part.removesuffix(")") for part in role)
        found.append(Lettering(lines, strap.start, strap.end, zone.bottom))
    return _drawable(found, timeline, "A speaker's name is not shown")


def _shows(cut: Cut, start: int, end: int) -> bool:
    return cut.at < end and cut.at + cut.frames > start


def _under(timeline: Timeline, start: int, end: int) -> list[Cut]:
    return [cut for cut in timeline.cuts if _shows(cut, start, end)]


def _drawable(items: list[Lettering], timeline: Timeline, otherwise: str) -> list[Lettering]:
    if all(line.isascii() for item in items for line in item.lines):
        return items
    from coldopen.media.fonts import Typeface
    from coldopen.media.typeset import can_draw

    face = Typeface(own=timeline.brand.font)
    kept = [item for item in items if can_draw(" ".join(item.lines), face)]
    if len(kept) < len(items):
        log.warning("%s: no font on this machine has its letters (the Noto fonts do).", otherwise)
    return kept
