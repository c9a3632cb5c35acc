"""Whole `coldopen` processes on fake models, which can be stopped at a chosen point.

A point is any report of progress, or any moment at which a file is about to get its final name.
"""

import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import av

TESTS = Path(__file__).parent
PROMISED = {
    *("teaser.mp4", "teaser.srt", "plan.json", "transcript.json", "transcript.srt"),
    *("chapters.txt", "chapters.json", "summary.md", "thumbnail.jpg", "keyframes", "index.html"),
    *("chapters.podcast.json", "description.txt"),
}


def start(*arguments, path=(), cwd=None, **orders):
    """The orders are `journal` (a file), `stop` (a signal and a point) and `largest` (bytes)."""
    variables = {"PYTHONPATH": os.pathsep.join(map(str, [*path, TESTS]))}
    return subprocess.Popen(
        [sys.executable, "-m", "faked", json.dumps(orders, default=str), *map(str, arguments)],
        env=os.environ | variables,
        cwd=cwd,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def finish(process):
    """The exit status, the output and the errors."""
    with process:
        try:
            out, err = process.communicate(timeout=600)
        finally:
            process.kill()
    return process.returncode, out, err


def run(*arguments, **options):
    return finish(start(*arguments, **options))


def played(path):
    """The seconds of picture in a video, having decoded all its picture and sound."""
    with av.open(f"file:{path}") as container:
        frames = [isinstance(frame, av.VideoFrame) for frame in container.decode(video=0, audio=0)]
        assert not all(frames)
        return float(sum(frames) / container.streams.video[0].average_rate)


def _main(arguments, journal=None, stop=(0, 0), largest=None):
    from itertools import count

    from fakes import fake_models

    import coldopen
    from coldopen.cli.app import main
    from coldopen.cli.common import ModelOptions

    record = os.open(journal or os.devnull, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    points, models = count(1), fake_models()

    def note(word, times=1):
        os.write(record, f"{word}\n".encode() * times)

    def point(*_):
        note("point")
        if next(points) == stop[1]:
            os.kill(os.getpid(), stop[0])

    def noting(model, method):
        real = getattr(model, method)

        def call(items, *rest, **options):
            note(method, 1 if isinstance(items, str) else len(items))
            return real(items, *rest, **options)

        setattr(model, method, call)

    noting(models.transcriber, "transcribe")
    noting(models.embedder, "embed_images")
    noting(models.writer, "complete")
    noting(models.voice(), "speak")
    note(f"from:{Path(coldopen.__file__).parents[1]}")
    ModelOptions.models = lambda options: models
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    sys.addaudithook(lambda event, _: point() if event == "os.rename" else None)
    if largest:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, largest))
    with coldopen.listening(point):
        main(arguments)


if __name__ == "__main__":
    sys.dont_write_bytecode = True  # its renames would count as points
    _main(sys.argv[2:], **json.loads(sys.argv[1]))
