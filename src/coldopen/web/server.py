"""The editor's server."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from coldopen.core.errors import ColdopenError, InputError
from coldopen.core.progress import listening
from coldopen.edit.draft import Missing
from coldopen.store.digests import digest
from coldopen.store.files import reason
from coldopen.web import (
    change_routes,
    chapter_routes,
    job_routes,
    picker_routes,
    plan_routes,
    preview_routes,
    story_routes,
    thumbnail_routes,
    transcript_routes,
)
from coldopen.web.editor import Editor
from coldopen.web.guard import Guard, Keys
from coldopen.web.history import Conflict

LOOPBACK = "127.0.0.1"
STATIC = Path(__file__).with_name("static")
_USUAL_PORTS = range(20000, 30000)  # below those that systems hand out by themselves
_ROUTES = (
    change_routes,
    chapter_routes,
    job_routes,
    picker_routes,
    plan_routes,
    preview_routes,
    story_routes,
    thumbnail_routes,
    transcript_routes,
)


def application(editor: Editor, keys: Keys) -> ASGIApp:
    api = FastAPI(openapi_url=None)
    api.state.editor = editor
    for routes in _ROUTES:
        api.include_router(routes.router, prefix="/api")
    api.mount("/static", _Code(directory=STATIC))
    api.add_route("/", lambda request: FileResponse(STATIC / "index.html"))
    for kind in (ColdopenError, RequestValidationError, HTTPException):
        api.add_exception_handler(kind, _refusal)

    async def with_progress(scope: Scope, receive: Receive, send: Send) -> None:
        with listening(editor.activity.hear):
            await api(scope, receive, send)

    return Guard(with_progress, keys)


class _Code(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if path.endswith(".js"):  # some Windows registries call it text/plain, which cannot run
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": _in_plain_words(error.errors()[0])}, 422)
    if isinstance(error, Conflict):
        return JSONResponse({"error": str(error), "theirs": error.theirs}, 409)
    return JSONResponse({"error": str(error), "gone": isinstance(error, Missing)}, 422)


def _in_plain_words(fault: dict[str, Any]) -> str:
    name, limits = str(fault["loc"][-1]).replace("_", " "), fault.get("ctx", {})
    for limit, words in ("ge", "at least {:g}"), ("le", "at most {:g}"), ("max_length", "shorter"):
        if limit in limits:
            return f"The {name} must be {words.format(limits[limit])}."
    return f"The editor cannot use that {name}. If you typed nothing wrong, reload the page."


def _listener(port: int, subject: str) -> socket.socket:
    """Without a port, the same one as last time if it is free, so that an open tab can go on."""
    if not port:
        usual = _USUAL_PORTS[int(digest(subject.encode(errors="replace")), 16) % len(_USUAL_PORTS)]
        with suppress(OSError):
            return socket.create_server((LOOPBACK, usual))
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {reason(error)}.") from error


class Server(uvicorn.Server):
    """Listens from the moment it is made, on loopback only. Port 0 takes a free port.

    `url` lets one browser in. Once it has, `announce` is given the next.
    """

    def __init__(
        self, editor: Editor, port: int = 0, announce: Callable[[str], None] = lambda url: None
    ) -> None:
        self.keys = Keys(lambda: announce(self.url))
        self.listener = _listener(port, str(editor.home))
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._activity, self._port = editor.activity, self.listener.getsockname()[1]
        config = uvicorn.Config(
            application(editor, self.keys),
            log_config=None,
            access_log=False,  # addresses hold the token
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self._port}/?ticket={self.keys.ticket}"

    def serve_until_stopped(self) -> None:
        logger = logging.getLogger("coldopen")
        logger.addHandler(self._activity)
        try:
            self.run([self.listener])
        finally:
            logger.removeHandler(self._activity)
