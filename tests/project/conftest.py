import shutil

import pytest
from stories import SENTENCES, spoken_film

from coldopen.cli.app import main
from coldopen.cli.common import ModelOptions

OTHER = (
    "Bakers in Lisbon start work long before dawn.",
    "Custard tarts need a very hot oven.",
    "Monks first sold the pastries to pay their debts.",
    "Only three people know the whole recipe.",
    "Cinnamon arrived on trading ships from Ceylon.",
    "Queues form outside the bakery every morning.",
    "Each tart is still pressed into its tin by thumb.",
    "Twenty thousand are eaten on a busy Sunday.",
)


@pytest.fixture(scope="session")
def _films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    spoken_film(folder / "keeper.mp4", SENTENCES[1:5] + SENTENCES[7:13], rate=5)
    spoken_film(folder / "bakers.mp4", OTHER, rate=5)
    return folder


@pytest.fixture
def film(_films, tmp_path):
    """A film of 50 s with its subtitles, in a folder whose name is private."""
    return shutil.copytree(_films, tmp_path / "Client NDA") / "keeper.mp4"


@pytest.fixture
def other(film):
    return film.with_name("bakers.mp4")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(monkeypatch, capsys, models):
    """Runs the command on fake models, checks its status, and returns what it printed."""
    monkeypatch.setattr(ModelOptions, "models", lambda options: models)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--quiet"])
        printed = "".join(capsys.readouterr())
        assert stop.value.code == status, printed
        return printed

    return run


@pytest.fixture
def make(run, film, out):
    """Runs a command on the film with its subtitles, into `out`."""

    def make(command, *options, **expected):
        length = ["--length", 15] if command in ("all", "teaser") else []
        subtitles = ["--subtitles", film.with_suffix(".srt")]
        return run(command, film, *subtitles, "-o", out, *length, *options, **expected)

    return make
