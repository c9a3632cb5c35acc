import pytest
from stories import spoken_film

import coldopen


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    return spoken_film(tmp_path_factory.mktemp("film") / "The Last Keeper.mp4")


@pytest.fixture
def project(film, models, tmp_path):
    subtitles = film.with_suffix(".srt")
    return coldopen.open(film, subtitles=subtitles, models=models, folder=tmp_path / "out")
