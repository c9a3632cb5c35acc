import pytest
from stories import SENTENCES, spoken_film


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    return spoken_film(tmp_path_factory.mktemp("film") / "The Last Keeper.mp4", SENTENCES[:12])
