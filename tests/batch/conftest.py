import os
import shutil

import pytest
from batch_models import worker_models
from stories import SENTENCES, spoken_film

from coldopen.batch.work import Settings


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    return spoken_film(tmp_path_factory.mktemp("film") / "film.mp4", SENTENCES[1:10])


@pytest.fixture
def archive(film, tmp_path):
    """Makes a folder that holds the film under each of these names."""

    def make(*names):
        for name in names:
            (tmp_path / "archive" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(film, tmp_path / "archive" / name)
        return tmp_path / "archive"

    return make


@pytest.fixture
def settings(tmp_path):
    options = {"journal": str(tmp_path / "journal"), "test_process": os.getpid()}
    return Settings({"length": 15}, models=options, make_models=worker_models)


@pytest.fixture
def journal(tmp_path):
    """Lists the (process id, name) of each of the workers' notes of one kind."""
    (tmp_path / "journal").touch()

    def read(kind):
        notes = [line.split(" ", 2) for line in (tmp_path / "journal").read_text().splitlines()]
        return [(int(pid), name) for pid, word, name in notes if word == kind]

    return read
