import functools
import http.server
import threading

import pytest
from fakes import fake_models
from typer.testing import CliRunner

from coldopen.cli import common
from coldopen.cli.app import app


@pytest.fixture
def lab(monkeypatch):
    """Runs `coldopen lab ...` on the fake models."""
    monkeypatch.setattr(common.ModelOptions, "models", lambda self: fake_models())

    def run(*arguments):
        return CliRunner().invoke(app, ["lab", *map(str, arguments), "-q"], catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def toy_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("toy-cache")


@pytest.fixture(scope="session")
def toy_items(tmp_path_factory):
    from coldopen.lab.datasets.generated import generate
    from coldopen.lab.manifest import read_manifest

    return read_manifest(generate(tmp_path_factory.mktemp("toy"), 10)).items


@pytest.fixture
def toy(toy_items, toy_cache, _private_cache, monkeypatch):
    """The folder of ten generated films, which are analysed once for all the tests."""
    monkeypatch.setenv("COLDOPEN_CACHE", str(toy_cache))
    return toy_items[0].body.path.parent


@pytest.fixture(scope="session")
def trained(toy_items, toy_cache, tmp_path_factory):
    """`trained(kind)` is the weights file and the loss curves of a tiny network."""
    from coldopen.lab.training.train import train

    folder = tmp_path_factory.mktemp("weights")
    options = {
        "retriever": {"prior_layers": 1, "epochs": 10},
        "highlight": {"epochs": 4},
        "segmenter": {"epochs": 15},
        "lgss": {"epochs": 15},
    }

    @functools.cache
    def weights(kind):
        path = folder / f"{kind}.safetensors"
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COLDOPEN_CACHE", str(toy_cache))
            shape = {"width": 32, "layers": 1, "rate": 0.005}
            return path, train(kind, toy_items, path, fake_models(), **shape, **options[kind])

    return weights


@pytest.fixture(scope="module")
def one_torch_thread():
    """Networks this small only lose time to threads."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder served on the loopback interface: (folder, address, the paths asked for)."""
    folder, asked = tmp_path / "site", []
    folder.mkdir()
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            asked.append(self.path)

    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}", asked
    server.shutdown()
    server.server_close()
