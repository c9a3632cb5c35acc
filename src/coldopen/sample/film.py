"""Putting the sample's shots, voice and music together as an MP4."""

from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter
from scipy.signal import resample_poly

from coldopen.core.errors import OutputError
from coldopen.core.progress import task
from coldopen.edit.speech import Narrator
from coldopen.models.catalogue import Models
from coldopen.render.loudness import RATE as SOUND_RATE
from coldopen.render.pad import pad
from coldopen.sample.paint import HEIGHT, WIDTH, compose
from coldopen.sample.story import TITLE, ScriptedShot, shots
from coldopen.store.outputs import recorded

VOICE = "en_US-ljspeech-medium"  # not the teaser's narrator, so that quotes stand out
RATE = 24
INTERLUDE_SECONDS = 4
PAUSE_SECONDS = 0.3  # on each side of a sentence

_BT709 = 1


def make_sample(path: Path | str, models: Models) -> Path:
    """Write the sample documentary. A file that is already there is never replaced."""
    path = Path(path)
    if path.exists():
        raise OutputError(f"{path} already exists; remove it or choose another name.")
    narrator = Narrator(models.voice(VOICE))
    with recorded(path) as temporary, av.open(f"file:{temporary}", "w", "mp4") as container:
        container.metadata["title"] = TITLE
        video = container.add_stream("libx264", RATE, {"preset": "superfast", "crf": "21"})
        video.width, video.height = WIDTH, HEIGHT
        codec = video.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.thread_type, codec.thread_count = "FRAME", models.threads
        audio = container.add_stream("aac", SOUND_RATE, {"aac_coder": "fast"}, layout="mono")
        converter = VideoReformatter()
        story, position = list(shots()), 0
        with task("Making the sample documentary", len(story)) as work:
            for number, shot in enumerate(story):
                samples = _sound(shot, narrator, number)
                sound = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
                sound.sample_rate, sound.pts = SOUND_RATE, position * SOUND_RATE // RATE
                container.mux(audio.encode(sound))
                for moment in np.linspace(0, 1, len(samples) * RATE // SOUND_RATE):
                    drawn = av.VideoFrame.from_numpy_buffer(compose(shot.layers, moment), "rgba")
                    frame = converter.reformat(
                        drawn,
                        format="yuv420p",
                        dst_colorspace=_BT709,
                        dst_color_range=ColorRange.MPEG,
                        threads=1,
                    )
                    frame.pts, position = position, position + 1
                    container.mux(video.encode(frame))
                work.advance()
        container.mux([*audio.encode(None), *video.encode(None)])
    return path


def _sound(shot: ScriptedShot, narrator: Narrator, number: int) -> np.ndarray:
    """A shot's sound, a whole number of frames long."""
    if not shot.sentences:
        return _music(number)
    lines = [
        np.pad(resample_poly(said.samples, SOUND_RATE, said.rate), int(PAUSE_SECONDS * SOUND_RATE))
        for said in map(narrator.say, shot.sentences)
    ]
    speech = np.concatenate(lines, dtype=np.float32)
    speech *= 0.7 / np.abs(speech).max()
    return np.pad(speech, (0, -len(speech) % (SOUND_RATE // RATE)))


def _music(number: int) -> np.ndarray:
    count = INTERLUDE_SECONDS * SOUND_RATE
    passage = pad(seed=0).mean(axis=1).take(np.arange(count) + number * count, mode="wrap")
    swell = np.sin(np.linspace(0, np.pi, count, dtype=np.float32)).clip(0, 0.5)
    return passage * swell * (0.8 / np.abs(passage).max())
