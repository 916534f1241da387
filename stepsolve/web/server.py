"""Listen on this computer alone."""

import socket
from contextlib import suppress

import uvicorn

from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang
from stepsolve.web.app import create_app

HOST, USUAL_PORT = "127.0.0.1", 8765


def listen(port: int | None) -> socket.socket:
    """With no port asked for, the usual one, or any that is free."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise InputError("serve.port", port=port or 0, why=(error.strerror or "").partition(" (")[0]) from None


def serve(listener: socket.socket, lang: Lang | None, seconds: float) -> None:
    """Until interrupted."""
    config = uvicorn.Config(
        create_app(lang, seconds), ws="none", log_level="critical", proxy_headers=False, timeout_graceful_shutdown=1
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
