"""Who may use the editor's server, and what its pages may do."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 8_000_000  # in a request; a plan of 200 cuts takes 0.1 MB

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    """The token travels in each address: a cookie would also go to every other local port."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._refusal(Request(scope))):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers = request.headers
        host = headers.get("host", "")
        # Any port will do, so that a forwarded one works; the name stops DNS rebinding.
        name, _, port = host.partition(":")
        if name not in ("127.0.0.1", "localhost") or not (port or "80").isdecimal():
            return 403, "The editor answers only at 127.0.0.1 and localhost."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The editor does not answer other sites."
        public = request.scope["path"].startswith("/static/")  # the page's code: no project data
        token = request.query_params.get("token", "").encode(errors="replace")
        if not public and not secrets.compare_digest(token, self._token):
            return 401, "Open the address that `coldopen edit` printed, with its token."
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BYTES:
            return 413, f"A request must state its length, which is at most {MOST_BYTES} bytes."
        return None
