"""Only our own page, on this computer, may use the server."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that a forwarded one works. Another name is another site whose address was pointed at this computer.
_OUR_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.I)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        allowed = scope["type"] == "lifespan" or _is_ours(Headers(scope=scope))
        app = self.app if allowed else PlainTextResponse("stepsolve answers only its own page, at 127.0.0.1.", 403)
        await app(scope, receive, send_with_headers)


def _is_ours(headers: Headers) -> bool:
    host = headers.get("host", "")
    return bool(_OUR_HOST.fullmatch(host)) and headers.get("origin") in (None, f"http://{host}")
