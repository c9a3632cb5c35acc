"""The editor's server."""

import logging
import secrets
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from coldopen.core.errors import ColdopenError, InputError
from coldopen.core.progress import listening
from coldopen.store.files import reason
from coldopen.web import film_routes, job_routes, picker_routes, plan_routes, preview_routes
from coldopen.web.editor import Editor
from coldopen.web.guard import Guard
from coldopen.web.workspace import Conflict

LOOPBACK = "127.0.0.1"
STATIC = Path(__file__).with_name("static")


def application(editor: Editor, token: str) -> ASGIApp:
    api = FastAPI(openapi_url=None)
    api.state.editor = editor
    for routes in (plan_routes, preview_routes, film_routes, job_routes, picker_routes):
        api.include_router(routes.router, prefix="/api")
    api.mount("/static", _Code(directory=STATIC))
    api.add_route("/", lambda request: FileResponse(STATIC / "index.html"))
    for kind in (ColdopenError, RequestValidationError, HTTPException):
        api.add_exception_handler(kind, _refusal)

    async def with_progress(scope: Scope, receive: Receive, send: Send) -> None:
        with listening(editor.activity.hear):
            await api(scope, receive, send)

    return Guard(with_progress, token)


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
        first = error.errors()[0]
        return JSONResponse({"error": f"Cannot use {first['loc'][-1]}: {first['msg']}."}, 422)
    return JSONResponse({"error": str(error)}, 409 if isinstance(error, Conflict) else 422)


class Server(uvicorn.Server):
    """Listens from the moment it is made, on loopback only. Port 0 takes any free port."""

    def __init__(self, editor: Editor, port: int = 0) -> None:
        token = secrets.token_urlsafe(24)
        try:
            self.listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(f"Cannot use port {port}: {reason(error)}.") from error
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._activity = editor.activity
        self.url = f"http://{LOOPBACK}:{self.listener.getsockname()[1]}/?token={token}"
        config = uvicorn.Config(
            application(editor, token),
            log_config=None,
            access_log=False,  # addresses hold the token
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    def serve_until_stopped(self) -> None:
        logger = logging.getLogger("coldopen")
        logger.addHandler(self._activity)
        try:
            self.run([self.listener])
        finally:
            logger.removeHandler(self._activity)
