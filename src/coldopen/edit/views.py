"""What the frame shows of a cut, as a path through its source."""

from coldopen.core.pictures import Box
from coldopen.edit.framing import Size, View, same_shape, window
from coldopen.edit.glide import glide
from coldopen.edit.timeline import Cut, Timeline


def views_of(cut: Cut, timeline: Timeline) -> tuple[View, ...]:
    """In order of time. A cut that was not watched, or has a crop of its own, has one view.

    A slow push is not in them: see `pushed`.
    """
    video = timeline.media[cut.source].picture
    source: Size = video.width, video.height
    frame, crop = (timeline.width, timeline.height), cut.crop
    if crop.mode != "auto" or not cut.scenes or (crop.zoom == 1 and same_shape(source, frame)):
        return (View(cut.start, window(crop, source, frame)),)
    return tuple(
        view for scene in cut.scenes for view in glide(scene, source, frame, crop.zoom, cut.in_sync)
    )


def pushed(view: View, closer: float, towards: tuple[float, float]) -> Box:
    """The view's window, that many times closer, as near the point as its edges allow.

    A picture that is shown whole stays so.
    """
    box = view.window
    if box.share_in(view.area) < 0.98:
        return box
    across, down = (side * (1 - 1 / closer) / 2 for side in (box.width, box.height))
    x = min(max(towards[0], box.x - across), box.x + across)
    y = min(max(towards[1], box.y - down), box.y + down)
    return Box(x, y, x, y).grown(box.width / 2 - across, box.height / 2 - down)
