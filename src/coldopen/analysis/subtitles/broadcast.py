"""SCC, TTML and EBU STL, through ttconv."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ttconv import model
from ttconv.imsc import reader as ttml
from ttconv.scc import reader as scc
from ttconv.stl import reader as stl

from coldopen.analysis.subtitles.cues import Cue, CueLine, WordsSaidBy, plain
from coldopen.text.timed_words import pieces

_TTML = "{http://www.w3.org/ns/ttml"
_DRAFT_TTML = ("http://www.w3.org/2006/10/ttaf1", "http://www.w3.org/2006/04/ttaf1")  # DFXP
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_OPEN_ENDED = 10  # seconds for a caption that is never cleared


def scc_cues(text: str) -> list[Cue]:
    # An editor may have saved the tab after each timecode as spaces.
    lines = ("\t".join(line.split(None, 1)) for line in text.splitlines())
    return list(_cues(scc.to_model("\n".join(lines)).get_body(), {}))


def stl_cues(path: Path) -> list[Cue]:
    with path.open("rb") as file:
        return list(_cues(stl.to_model(file).get_body(), {}))


def ttml_cues(text: str) -> list[Cue]:
    if "<!ENTITY" in text:
        raise ValueError("entities can swell without limit, and TTML has no use for them")
    for draft in _DRAFT_TTML:
        text = text.replace(draft, _TTML[1:])
    root = ElementTree.fromstring(text.strip())
    speakers = _speakers_by_paragraph(root)
    return list(_cues(ttml.to_model(ElementTree.ElementTree(root)).get_body(), speakers))


def _speakers_by_paragraph(root: ElementTree.Element) -> dict[int, str]:
    """ttconv passes over TTML's agents."""
    agent = f"{_TTML}#metadata}}agent"
    names = {
        each.get(_ID): plain(each.findtext(f"{_TTML}#metadata}}name") or each.get(_ID, ""))
        for each in root.iter(agent)
    }
    speakers = {}
    for number, paragraph in enumerate(root.iter(f"{_TTML}}}p")):
        if name := names.get(paragraph.get(agent)):
            speakers[number] = name
    return speakers


def _cues(body: Any, speakers: dict[int, str]) -> Iterator[Cue]:
    paragraphs = _timed(body, model.P, Fraction(0), None) if body else ()
    for number, (paragraph, start, end) in enumerate(paragraphs):
        parts = list(_timed(paragraph, (model.Text, model.Br), start, end, is_timed=True))
        texts = [part for part in parts if isinstance(part[0], model.Text)]
        texts = [part for part in texts if part[0].get_text().strip()]
        if not texts:
            continue
        start = min(begin for _, begin, _ in texts)
        stop = max(begin + _OPEN_ENDED if until is None else until for _, begin, until in texts)
        yield Cue(
            float(start), float(max(start, stop)), tuple(_lines(parts, start, speakers.get(number)))
        )


def _lines(
    parts: list[tuple[Any, Fraction, Fraction | None]], start: Fraction, speaker: str | None
) -> Iterator[CueLine]:
    text = ""
    marks: list[WordsSaidBy] = []
    for element, begin, _ in [*parts, (None, start, None)]:
        if isinstance(element, model.Text):
            if begin > start and element.get_text().strip():
                marks.append((len(pieces(text)), float(start := begin)))
            text += element.get_text()
            continue
        if said := plain(text):
            yield CueLine(said, speaker, marks=tuple(marks))
        text, marks = "", []


def _timed(
    element: Any, kinds: Any, start: Fraction, end: Fraction | None, is_timed: bool = False
) -> Iterator[tuple[Any, Fraction, Fraction | None]]:
    """The elements of these kinds, with times on the document's clock and not their parents'."""
    if not is_timed and not isinstance(element, model.Text | model.Br):
        if element.get_end() is not None:
            end = start + element.get_end()
        start += element.get_begin() or 0
    if isinstance(element, kinds):
        yield element, start, end
    elif not isinstance(element, model.Rt | model.Rp):  # readings above the line
        for child in element:
            yield from _timed(child, kinds, start, end)
