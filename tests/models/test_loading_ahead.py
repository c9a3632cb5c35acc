import threading
from types import SimpleNamespace

import pytest
from stories import SENTENCES, spoken_film

import coldopen

JOBS = "careful_transcriber", "embedder", "thing_finder"


def test_nothing_is_downloaded_ahead_of_its_use(tmp_path, monkeypatch):
    monkeypatch.setenv("COLDOPEN_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr("coldopen.models.hub._build", lambda *_: pytest.fail("It was fetched."))
    coldopen.Models().load(*JOBS)
    assert not (tmp_path / "models").exists()


@pytest.mark.parametrize("threads", [1, 2])
def test_only_a_first_teaser_loads_the_careful_transcriber_ahead(models, tmp_path, threads):
    film, loads = spoken_film(tmp_path / "a.mp4", SENTENCES[:12]), []
    models.threads = threads
    for length in 15, 20:
        models.careful_transcriber.load = lambda length=length: loads.append(length)
        coldopen.open(film, models=models).teaser(length=length)
    assert set(loads) == {15}  # a spare core may ask for it a second time


def test_a_load_that_fails_on_the_spare_core_stops_neither_the_block_nor_the_next_load(models):
    loaded, models.threads = threading.Event(), 2
    with models.loading(SimpleNamespace(load=lambda: 1 / 0), SimpleNamespace(load=loaded.set)):
        assert loaded.wait(60)


def test_the_script_does_not_wait_for_the_careful_transcriber_to_load(models, tmp_path):
    asked, waits, complete = threading.Event(), [], models.writer.complete
    models.careful_transcriber.load = lambda: waits.append(asked.wait(60))
    models.writer.complete = lambda *chats, **how: asked.set() or complete(*chats, **how)
    coldopen.open(spoken_film(tmp_path / "a.mp4", SENTENCES[:12]), models=models).teaser(length=15)
    assert waits and all(waits)
