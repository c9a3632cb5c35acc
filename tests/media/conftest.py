import shutil
import subprocess

import numpy as np
import pytest
from clips import make_film


@pytest.fixture(scope="session")
def sweep():
    """Six seconds of rising tone, in which no two moments are alike."""
    time = np.arange(6 * 48000) / 48000
    return (0.3 * np.sin(2 * np.pi * (200 + 150 * time) * time)).astype("f4")


@pytest.fixture(scope="session")
def clean(tmp_path_factory, sweep):
    """Cuts at 1.6, 3 and 4.4 seconds."""
    path = tmp_path_factory.mktemp("clean") / "clean.mp4"
    return make_film(path, (1.6, 1.4, 1.4, 1.6), sound=np.stack([sweep, sweep], axis=1))


@pytest.fixture
def resave(clean, tmp_path):
    """Save the clean film, or `source`, again through the ffmpeg command."""
    if not shutil.which("ffmpeg"):
        pytest.skip("the ffmpeg command is not installed")

    def run(name, options, source=clean):
        quick = ["-preset", "superfast", "-threads", "1"]
        command = ["ffmpeg", "-nostdin", "-y", "-i", source, *options.split()]
        command += [] if "-preset" in options else quick
        subprocess.run([*command, tmp_path / name], check=True, capture_output=True)
        return tmp_path / name

    return run
