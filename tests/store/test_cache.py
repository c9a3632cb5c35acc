import os
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from typer.testing import CliRunner

from coldopen.cli.cache import app
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.store import hashing
from coldopen.store.cache import LEASE_SECONDS, Cache
from coldopen.store.hashing import content_hash


def never(*_):
    raise AssertionError("computed again")


def fill(cache, number):
    return (
        cache.json("words", lambda: {"n": number}),
        cache.arrays("vectors", lambda: {"n": np.full(99, number)})["n"][0],
        cache.file("piece", ".mp4", lambda path: path.write_text(f"{number}" * 99)).read_text()[0],
    )


def test_values_come_back_as_they_first_did():
    key = ("film", Span(1, np.float32(2)), Fraction(30000, 1001), {"b", "a"})
    assert Cache().json(key, lambda: (1, "é")) == Cache().json(key, never) == [1, "é"]
    assert Cache().json("nothing", lambda: None) is Cache().json("nothing", never) is None
    Cache().put_arrays(key, np.eye(3, dtype="f2"))
    assert Cache().arrays(key, never).dtype == "f2"
    Cache().put_json(key, "replaced")
    assert Cache().get_json(key) == "replaced"


def test_keys_that_differ_anywhere_are_different_entries():
    long = np.zeros(5000)
    Cache().put_json(["ab", "c", long], 1)
    assert Cache().get_json(["a", "bc", long]) is None
    long[2500] = 1
    assert Cache().get_json(["ab", "c", long]) is None


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:-1], lambda d: d[:-2] + b"7" + d[-1:]]
)
def test_a_damaged_entry_is_rebuilt(damage):
    cache = Cache()
    assert fill(cache, 1) == fill(cache, 2) == ({"n": 1}, 1, "1")
    for entry in cache.entries():
        entry.path.write_bytes(damage(entry.path.read_bytes()))
    assert fill(cache, 2) == fill(cache, 3) == ({"n": 2}, 2, "2")
    assert len(cache.entries()) == 3


def test_objects_are_never_pickled():
    with pytest.raises(ValueError, match="allow_pickle"):
        Cache().put_arrays("objects", np.array([print], dtype=object))


def test_the_least_recently_used_go_first_and_the_limit_holds(tmp_path):
    cache = Cache(tmp_path, limit=200_000)
    for number in range(60):
        cache.put_json(number, "x" * 9_000)
        for entry in cache.entries():  # a file system's clock is too coarse for this loop
            os.utime(entry.path, (entry.used - 1,) * 2)
        assert cache.get_json(0)
        assert sum(entry.size for entry in cache.entries()) <= cache.limit
    kept = [number for number in range(60) if cache.get_json(number)]
    assert kept == [0, *range(kept[1], 60)]
    assert len(kept) > 15


def test_a_file_in_use_outlasts_the_limit_for_a_while(tmp_path):
    cache = Cache(tmp_path, limit=1000)
    path = cache.file("piece", ".mp4", lambda path: path.write_bytes(bytes(5000)))
    assert path.exists()
    os.utime(path, (path.stat().st_mtime - LEASE_SECONDS - 1,) * 2)
    cache.put_json("next", 1)
    assert not path.exists()


def test_nothing_of_the_users_is_ever_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("COLDOPEN_CACHE", str(tmp_path))
    monkeypatch.setenv("COLDOPEN_CACHE_GB", "0.000001")
    fill(Cache(), 1)
    shelf = Cache().entries()[0].path.parent
    mine = [
        tmp_path / "thesis.json",
        tmp_path / f"{'0' * 32}-{'0' * 32}.json",
        shelf / "notes.json",
    ]
    for path in mine:
        path.write_text("mine" * 1000)
    Cache().trim()
    assert str(tmp_path) in CliRunner().invoke(app, []).output
    assert CliRunner().invoke(app, ["clear"]).output.startswith("Freed")
    assert Cache().entries() == []
    assert all(path.exists() for path in mine)


@pytest.mark.parametrize("size", ["ten", "0", "-1", "nan", "inf"])
def test_a_mistaken_limit_is_refused(monkeypatch, size):
    monkeypatch.setenv("COLDOPEN_CACHE_GB", size)
    with pytest.raises(InputError, match="COLDOPEN_CACHE_GB"):
        Cache()


def test_writers_readers_and_eviction_can_race(tmp_path):
    def use(number):
        cache = Cache(tmp_path, limit=30_000)
        return cache.json(number % 7, lambda: str(number % 7) * 8000)[0]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(use, range(150))) == [str(number % 7) for number in range(150)]
    assert not list(tmp_path.rglob(".coldopen-partial*"))


def test_a_large_film_is_read_once_and_any_change_is_seen(tmp_path, monkeypatch):
    monkeypatch.setattr(hashing, "SMALL_BYTES", 0)
    monkeypatch.setattr(hashing, "SETTLED_SECONDS", -1)
    film, copy = tmp_path / "film.mp4", tmp_path / "copy.mov"
    for path in (film, copy):
        path.write_bytes(bytes(3_000_000))
    first, before = content_hash(film), film.stat()
    assert content_hash(copy) == first
    with monkeypatch.context() as patch:
        patch.setattr(hashing, "file_digest", never)
        assert content_hash(film) == first
    while film.stat().st_ctime_ns == before.st_ctime_ns:  # one byte; same size, same date
        with film.open("r+b") as file:
            file.seek(1_234_567)
            file.write(b"x")
        os.utime(film, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert content_hash(film) != first
