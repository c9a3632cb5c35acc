"""Code pages, full disks, long names and too little memory."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from faked import PROMISED, run
from hypothesis import given
from hypothesis import strategies as st

from coldopen.cli.app import main
from coldopen.cli.common import ModelOptions
from coldopen.core.errors import InputError, ModelError
from coldopen.core.memory import NO_MEMORY, ran_out
from coldopen.store.names import with_ending

CUES = "1\n00:00:01,000 --> 00:00:03,000\nThe stars are far away.\n"
needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


def coldopen(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    command = [sys.executable, "-m", "coldopen", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=stderr, env=os.environ | variables)


def test_redirected_output_is_utf8_under_any_code_page(tmp_path):
    (tmp_path / "Космос.srt").write_text(CUES)
    done = coldopen("transcribe", tmp_path / "Космос.srt", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0, done.stderr
    assert Path(done.stdout.decode().splitlines()[0]).exists()
    assert "Марс" in coldopen("transcribe", "Марс.srt", PYTHONIOENCODING="cp1252").stderr.decode()


@needs_a_full_disk
@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["cache"]])
def test_a_full_standard_output_is_one_sentence(arguments):
    with Path("/dev/full").open("w") as full:
        done = coldopen(*arguments, stdout=full)
    assert done.returncode == 1
    assert done.stderr == b"coldopen: Cannot write to standard output: the disk is full.\n"


def test_a_reader_that_has_left_gets_no_complaint():
    reading, writing = os.pipe()
    os.close(reading)
    done = coldopen("--help", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_film_with_the_longest_name_works(film, tmp_path):
    path = tmp_path / f"{'Жа ' * 50}a.mp4"
    assert len(path.name.encode()) == 255
    path.write_bytes(film.read_bytes())
    status, _, errors = run(path, "--length", 15, "--quiet")
    assert status == 0, errors
    [folder] = tmp_path.glob("*.coldopen")
    assert {path.name for path in folder.iterdir()} >= PROMISED


@given(st.text("aЖ映🎬.", min_size=2, max_size=254))
def test_a_derived_name_fits_and_stays_distinct(name):
    first, second = (with_ending(f"films/{name}{last}", ".coldopen") for last in "12")
    assert first != second and first.endswith(".coldopen")
    assert len(Path(first).name.encode()) <= 255 and Path(first).parent == Path("films")
    assert len(name.encode()) > 245 or first == f"films/{name}1.coldopen"


def caused(error, cause):
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    "error",
    [
        MemoryError("Unable to allocate 9 MiB for an array"),
        RuntimeError("Exception from src/inference/src/cpp/core.cpp:113:\nstd::bad_alloc"),
        RuntimeError("can't start new thread"),
        RuntimeError("Exception from src/inference/src/dev/plugin.cpp:54:\ncan't alloc"),
        ImportError("libopenvino.so: failed to map segment from shared object"),
        caused(ModelError("The voice is damaged."), OSError(12, "Cannot allocate memory")),
    ],
)
def test_a_lack_of_memory_is_one_sentence(error, monkeypatch, capsys):
    def fail(options):
        raise error

    monkeypatch.setattr(ModelOptions, "models", fail)
    with pytest.raises(SystemExit) as stop:
        main(["models", "list"])
    assert (stop.value.code, capsys.readouterr().err) == (1, f"coldopen: {NO_MEMORY}\n")


def test_a_film_about_memory_is_not_a_lack_of_it():
    assert not ran_out(FileNotFoundError(2, "No such file", "Out of Memory.mp4"))
    assert not ran_out(caused(InputError("The film is damaged."), MemoryError()))
