"""Putting pictures to timed beats."""

from collections.abc import Callable, Iterator, Sequence

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.plan import LEAD_IN, LEAD_OUT, Beat, Clip, Excerpt
from coldopen.core.plugins import plugin
from coldopen.core.spans import Span
from coldopen.core.threads import meanwhile
from coldopen.edit.crops import vary
from coldopen.edit.framing import frame_size
from coldopen.teaser.brief import Brief
from coldopen.teaser.matching import Matcher
from coldopen.teaser.slots import Slot, share_out_shots
from coldopen.teaser.stretches import Stretches
from coldopen.teaser.sync import in_sync


def shape_of(analyses: Sequence[Analysis], brief: Brief) -> float:
    """The teaser's width over its height."""
    video = next(a.media.video for a in analyses if a.media and a.media.video)
    width, height = frame_size(brief.delivery, video)
    return width / height


def cut(
    timed: Sequence[tuple[Beat, float]],
    analyses: Sequence[Analysis],
    tools: Tools,
    brief: Brief,
    excluded: Sequence[Sequence[Span]],
    title: str,
    stale: Sequence[Beat] = (),
    give: Callable[[Beat, float], float] = lambda beat, seconds: 0.0,
) -> None:
    """Give clips to each beat that has none. `give` says how far one may fall short of its time."""
    if brief.method != "editor":
        _as_in_the_paper(timed, analyses, tools, brief, excluded, title)
    shape = shape_of(analyses, brief)
    with meanwhile(lambda: tools.models.load("embedder", "writing_finder", "thing_finder")):
        layouts = list(_layouts(timed, analyses, brief, give))
    slots = [part for _, laid in layouts for part in laid if isinstance(part, Slot)]
    shown: list[Excerpt] = [clip for beat, _ in timed for clip in beat.clips]
    shown += [part for _, laid in layouts for part in laid if isinstance(part, Clip)]
    most = share_out_shots(slots, sum(seconds for _, seconds in timed), len(shown))
    # A cutaway from inside a quote's own seconds would be taken for its picture in sync.
    barred = [list(spans) for spans in excluded]
    for beat, _ in timed:
        if beat.kind == "quote" and beat.text and beat.sound:
            barred[beat.sound.source].append(beat.sound.span)
    earlier = [clip for beat in stale for clip in beat.clips]
    Matcher(Stretches(analyses), tools, shape, barred, shown, earlier).fill(slots, most)

    for beat, laid in layouts:
        beat.clips = [
            c for part in laid for c in (part.clips if isinstance(part, Slot) else [part])
        ]
        beat.alternatives = next((p.alternatives for p in laid if isinstance(p, Slot)), [])
        beat.cut_for = beat.text
        if all(isinstance(part, Clip) for part in laid):
            beat.sound = None  # so that trimming the clips trims the quote
    vary([clip for beat, _ in layouts for clip in beat.clips], analyses)


def _layouts(
    timed: Sequence[tuple[Beat, float]],
    analyses: Sequence[Analysis],
    brief: Brief,
    give: Callable[[Beat, float], float],
) -> Iterator[tuple[Beat, list[Clip | Slot]]]:
    """Each beat without clips, with its own pictures and the slots that others must fill."""
    for index, (beat, seconds) in enumerate(timed):
        if beat.clips:
            continue
        if beat.kind == "quote" and beat.sound and beat.text:
            parts = in_sync(analyses[beat.sound.source], beat)
            laid = [p if isinstance(p, Clip) else Slot(p, beat.text, beat.evidence) for p in parts]
        elif beat.kind == "title":
            laid = [Slot(seconds, beat.text, give=give(beat, seconds), calm=True)]
        else:  # a breath stays with the subject of the words before it
            before = next((b for b, _ in timed[index::-1] if b.text), None)
            text = before.text if before else brief.prompt or ""
            laid = [Slot(seconds, text, before.evidence if before else (), give(beat, seconds))]
        yield beat, laid


def _as_in_the_paper(
    timed: Sequence[tuple[Beat, float]],
    analyses: Sequence[Analysis],
    tools: Tools,
    brief: Brief,
    excluded: Sequence[Sequence[Span]],
    title: str,
) -> None:
    lines = [(b, s) for b, s in timed if b.kind == "narration" and b.text and not b.clips]
    chosen = plugin("pictures").select(
        brief.method,
        analyses,
        tools.models.embedder,
        [beat.text for beat, _ in lines],
        [seconds if beat.sound else seconds - LEAD_IN - LEAD_OUT for beat, seconds in lines],
        title=title,
        query=brief.query,
        weights=brief.weights,
        exclude=excluded,
    )
    for (beat, _), clips in zip(lines, chosen, strict=True):
        beat.clips, beat.cut_for = clips, beat.text
