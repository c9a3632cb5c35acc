"""Who may use the editor's server, and what its pages may do."""

import secrets
from collections.abc import Callable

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


class Keys:
    """The token that requests need, and a ticket that a page can exchange for it once.

    The address that a browser is opened at stays on its command line, where others can read it.
    So it holds only the ticket. `renewed` is called when that has been used, and there is another.
    """

    def __init__(self, renewed: Callable[[], None] = lambda: None) -> None:
        self.token, self.ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._renewed = renewed

    def exchange(self, ticket: str) -> str | None:
        if not _same(ticket, self.ticket):
            return None
        self.ticket = secrets.token_urlsafe(24)
        self._renewed()
        return self.token


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())


class Guard:
    """The token travels in each request: a cookie would also go to every other local port."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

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
        elif scope["type"] == "http" and (scope["method"], scope["path"]) == ("POST", "/token"):
            ticket = Request(scope).query_params.get("ticket", "")
            app = JSONResponse({"token": self._keys.exchange(ticket)})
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
        path = request.scope["path"]
        public = path in ("/", "/token") or path.startswith("/static/")  # they hold no project data
        if not public and not _same(request.query_params.get("token", ""), self._keys.token):
            return 401, "Open the address that `coldopen edit` printed last. Each works only once."
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BYTES:
            return 413, f"A request must state its length, which is at most {MOST_BYTES} bytes."
        return None
