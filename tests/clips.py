"""Small films for tests, made with PyAV."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

COLOURS = {
    "red": (200, 40, 40),
    "green": (40, 180, 60),
    "blue": (50, 70, 210),
    "yellow": (210, 200, 50),
    "purple": (150, 50, 180),
    "cyan": (50, 190, 200),
    "orange": (220, 130, 40),
    "grey": (128, 128, 128),
}
PLAIN = {"black": (0, 0, 0), "white": (255, 255, 255)}


def shot_colour(index):
    """The mean RGB of shot `index` of a film whose shots were given as lengths alone."""
    return list(COLOURS.values())[index % len(COLOURS)]


def shot_images(seconds, colour, *, seed=0, rate=25, size=(320, 180), speed=1):
    """RGB frames of a textured shot that pans `speed` pixels a frame. Black and white are plain."""
    width, height = size
    count = round(seconds * rate)
    if colour in PLAIN:
        return [np.full((height, width, 3), PLAIN[colour], np.uint8)] * count
    cell = max(2, height // 9)
    cells = np.random.default_rng(seed).integers(-35, 36, (height // cell + 1, width // cell + 1))
    texture = np.kron(cells - round(cells.mean()), np.ones((cell, cell), int))[
        :height, :width, None
    ]
    image = (texture + COLOURS.get(colour, colour)).clip(0, 255).astype(np.uint8)
    return (np.roll(image, index * speed, axis=1) for index in range(count))


def tone(seconds, hertz=440, rate=48000, level=0.3):
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(
        "f4"
    )


def make_film(path, shots=(2, 2, 2), *, rate=25, size=(320, 180), speed=1, **options):
    """A film of shots, each a length in seconds or (length, colour), where colour is a name or RGB.

    `speed=0` makes stills. See `write_film` for the rest, such as `sound` and `title`.
    """
    shots = [
        shot if isinstance(shot, tuple) else (shot, shot_colour(i)) for i, shot in enumerate(shots)
    ]
    images = (
        image
        for seed, (seconds, colour) in enumerate(shots)
        for image in shot_images(seconds, colour, seed=seed, rate=rate, size=size, speed=speed)
    )
    return write_film(path, images, rate=rate, size=size, **options)


def write_film(
    path, images, *, rate=25, size=(320, 180), sound=None, sound_rate=48000, title=None, x264=""
):
    """An H.264 film of RGB images (None for a sound file), tagged BT.709.

    `sound` is float samples, (n,) or (n, 2); without it there is no sound track. `x264` holds
    encoder settings, such as "keyint=50:scenecut=0".
    """
    path = Path(path)
    with av.open(f"file:{path}", "w") as container:
        if title:
            container.metadata["title"] = title
        if images is not None:
            video = container.add_stream("libx264", rate=Fraction(rate))
            video.width, video.height = size
            video.options = {"preset": "superfast", "crf": "20", "x264-params": x264}
            context = video.codec_context
            context.colorspace = context.color_primaries = context.color_trc = 1
            context.color_range = context.thread_count = 1
        if sound is not None:
            planes = np.ascontiguousarray(np.atleast_2d(np.asarray(sound, "f4").T))
            layout = "mono" if len(planes) == 1 else "stereo"
            codec = "pcm_s16le" if path.suffix in (".wav", ".mov") else "aac"
            audio = container.add_stream(codec, rate=sound_rate, layout=layout)
            if codec == "aac":
                audio.options = {"aac_coder": "fast"}
            frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
            frame.sample_rate, frame.pts = sound_rate, 0
            container.mux([*audio.encode(frame), *audio.encode(None)])
        if images is not None:
            converter = av.video.reformatter.VideoReformatter()
            for index, image in enumerate(images):
                frame = converter.reformat(
                    av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="rgb24"),
                    format="yuv420p",
                    dst_colorspace="ITU709",
                    dst_color_range="MPEG",
                    threads=1,
                )
                frame.pts = index
                container.mux(video.encode(frame))
            container.mux(video.encode(None))
    return path


def make_sound(path, sound, rate=48000):
    """A sound file: PCM for .wav, else AAC."""
    return write_film(path, None, sound=sound, sound_rate=rate)
