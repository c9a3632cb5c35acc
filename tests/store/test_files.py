import errno
import os
import subprocess
import sys

import pytest

from coldopen.core.errors import InputError, OutputError
from coldopen.store import files
from coldopen.store.files import atomic, protect, read_text, write_text

WESTERN = [
    "Café",
    "Don’t stop.",
    "It costs €5.",
    "25 °C",
    "The café’s naïve owner paid £5.\nAnd left — twice…",
    "El niño comió mañana, ¿verdad?",
    "Où est la crème brûlée? Voilà, très bien.",
    "Größe und Übermut für Köln",
    "São Paulo não é a capital",
]
OTHERS = [
    ("Привет, это фильм о море и о людях, которые живут на берегу.", "cp1251"),
    ("Zażółć gęślą jaźń, powiedział człowiek który mieszkał w Łodzi.", "cp1250"),
    ("Bu, deniz hakkında bir film değil, şaşırtıcı.", "cp1254"),
    ("これは海についての映画です。", "cp932"),
    ("这是一部关于海洋的电影。", "gbk"),
    ("1\n00:00:01,000 --> 00:00:02,000\nCafé", "utf-16-be"),
]
ENCODINGS = ("cp1252", "utf-8", "utf-8-sig", "utf-16")


@pytest.mark.parametrize(
    ("text", "encoding"), [(t, e) for t in WESTERN for e in ENCODINGS] + OTHERS
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "t").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "t") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_still_decides_its_encoding(tmp_path, encoding):
    text = "Plain words.\n" * 50_000 + "The café’s owner."
    (tmp_path / "t").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "t") == text


def test_unreadable_text_gets_a_sentence(tmp_path, monkeypatch):
    (tmp_path / "binary").write_bytes(bytes(range(256)) * 4)
    for name, cause in (("binary", "not a text file"), ("absent", "no such"), (".", "folder")):
        with pytest.raises(InputError, match=cause):
            read_text(tmp_path / name)
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        read_text(tmp_path / "binary")


def test_an_output_has_ordinary_permissions_and_no_leftovers(tmp_path):
    (tmp_path / "ordinary").write_text("")
    path = write_text(tmp_path / "new" / ("n" * 250), "é\n")
    assert path.read_bytes() == "é\n".encode()
    assert path.stat().st_mode == (tmp_path / "ordinary").stat().st_mode
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("fault", "seen", "message"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space"), OutputError, r"out\.txt: the disk is full\.$"),
        (OSError("9000 requested and 12 written"), OutputError, "12 written"),
        (OSError(errno.EIO, "The input failed"), OSError, "input"),
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, fault, seen, message):
    path = write_text(tmp_path / "out.txt", "old")
    with pytest.raises(seen, match=message), atomic(path) as temporary:
        temporary.write_text("half")
        raise fault
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["out.txt"]  # noqa: PTH208


def test_a_killed_writer_is_cleaned_up_after_and_a_live_one_is_left_alone(tmp_path):
    code = (
        "import sys; from coldopen.store.files import atomic\n"
        "with atomic(sys.argv[1]) as t: t.write_text('half'); print(t, flush=True); input()"
    )
    command = [sys.executable, "-c", code, tmp_path / "slow.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        half = tmp_path / run.stdout.readline().strip()
        write_text(tmp_path / "a.txt", "a")
        assert half.read_text() == "half"
        run.kill()
    write_text(tmp_path / "b.txt", "b")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "b.txt"]


def test_a_file_in_the_place_of_the_folder_gets_a_sentence(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(OutputError, match="a file is in the way"):
        write_text(tmp_path / "out" / "plan.json", "{}")


def test_an_input_is_refused_as_an_output_under_any_name(tmp_path):
    film = write_text(tmp_path / "film.mp4", "film")
    (tmp_path / "teaser.mp4").hardlink_to(film)
    protect([film], tmp_path / "other.mp4")
    with pytest.raises(OutputError, match="one of the inputs"):
        protect([film], tmp_path / "teaser.mp4")
