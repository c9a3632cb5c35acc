"""Films whose every frame shows its own number, so a cut can be checked by looking at it."""

import av
import numpy as np

BITS = 12
SIZE = (192, 108)


def _picture(number, size):
    stripes = np.array([(number >> bit) & 1 for bit in range(BITS)], np.uint8) * 200 + 28
    row = stripes[np.arange(size[0]) * BITS // size[0]]
    return np.ascontiguousarray(np.broadcast_to(row[None, :, None], (size[1], size[0], 3)))


def numbered_film(path, rate, seconds=8, timecode=None, size=SIZE, channels=(2,), **picture):
    """`picture` may hold `pixel` (the pixel's shape), `rotation`, and `ticks` (frames' times)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{path}", "w") as container:
        video = container.add_stream("libx264", rate=rate, options={"preset": "ultrafast"})
        video.width, video.height = size
        if timecode:
            video.metadata["timecode"] = timecode
        if "pixel" in picture:
            video.codec_context.sample_aspect_ratio = picture["pixel"]
        if "rotation" in picture:
            video.set_display_rotation(picture["rotation"])
        layouts = [{1: "mono", 2: "stereo"}[count] for count in channels]
        tracks = [container.add_stream("pcm_s16le", rate=48000, layout=name) for name in layouts]
        for number, (track, count) in enumerate(zip(tracks, channels, strict=True), 1):
            times = np.arange(seconds * 48000) / 48000
            waves = [0.2 * np.sin(2 * np.pi * 300 * number * times + i) for i in range(count)]
            frame = av.AudioFrame.from_ndarray(np.float32(waves), "fltp", layouts[number - 1])
            frame.sample_rate, frame.pts = 48000, 0
            container.mux([*track.encode(frame), *track.encode(None)])
        for number, tick in enumerate(picture.get("ticks", range(round(seconds * rate)))):
            frame = av.VideoFrame.from_ndarray(_picture(number, size), "rgb24")
            frame.pts = tick
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
    return path


def numbers_in(path):
    """The number that each frame of a video shows along its top."""
    with av.open(f"file:{path}") as container:
        rows = [frame.to_ndarray(format="gray")[2] for frame in container.decode(video=0)]
    stripes = np.array(rows)[:, ((np.arange(BITS) + 0.5) * len(rows[0]) / BITS).astype(int)]
    middle = (
        stripes.min(axis=1, keepdims=True) + stripes.max(axis=1, keepdims=True).astype(int)
    ) / 2
    return ((stripes > middle) @ (1 << np.arange(BITS))).tolist()
