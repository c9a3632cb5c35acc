import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from coldopen.backends import hub


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty folder of models."""
    monkeypatch.setenv("COLDOPEN_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def serve():
    """Start a server on loopback that passes each request to a function, and give its address."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                answer(self)

            do_HEAD = do_POST = do_GET

            def reply(self, status, body=b"", **headers):
                self.send_response(status)
                for name, value in ({"Content_Length": len(body)} | headers).items():
                    self.send_header(name.replace("_", "-"), str(value))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *_: None  # clients hang up on purpose
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


WATCHER = """
import os, sys

def note(text):
    with open(os.environ["WATCH_LOG"], "a") as log:
        print(text, file=log)

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        note(f"{event} {arguments}")
        raise OSError("no network in this test")

note("started")
sys.addaudithook(watch)
"""


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    """Run a command, and note and stop what any of its Python processes does with the network.

    Native code passes the watcher by. But every library that reports its use first writes an
    identifier into the home folder, so that folder is new, and is searched afterwards.
    """

    def run(command):
        folder = tmp_path_factory.mktemp("watched")
        (folder / "sitecustomize.py").write_text(WATCHER)
        (home := folder / "home").mkdir()
        # Some libraries keep quiet under CI, and this process has already told the others to.
        quieting = ("CI", "GITHUB_ACTIONS", "ORT_", "HF_", "XDG_", "DO_NOT_TRACK", "NNCF_")
        env = {name: value for name, value in os.environ.items() if not name.startswith(quieting)}
        env |= {
            "COLDOPEN_MODELS": str(hub.root()),
            "HOME": str(home),
            "PYTHONPATH": os.pathsep.join([str(folder), *filter(None, [env.get("PYTHONPATH")])]),
            "WATCH_LOG": str(folder / "log"),
        }
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        notes = (folder / "log").read_text().splitlines()
        return SimpleNamespace(
            output=result.stdout,
            processes=notes.count("started"),
            connections=[note for note in notes if note != "started"],
            left_at_home=[file for file in home.rglob("*") if file.is_file()],
        )

    return run
