"""The routes."""

import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from stepsolve.messages.errors import InputError, LimitError, NoAnswer
from stepsolve.model.steps import Lang, say
from stepsolve.notes.report.page import stylesheet
from stepsolve.web import jobs
from stepsolve.web.errors import failure
from stepsolve.web.forms import page_data
from stepsolve.web.guard import Guard
from stepsolve.web.requests import Asked, Job, Reply
from stepsolve.web.workers import Workers

MOST_BYTES = 1_000_000
_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

Endpoint = Callable[[Request], Awaitable[Response]]


def create_app(lang: Lang | None, seconds: float) -> ASGIApp:
    """The page starts in ``lang``, or else in the browser's language. ``seconds`` is the time limit of one request."""
    workers = Workers(seconds)

    def language(request: Request) -> Lang:
        wanted = (
            request.query_params.get("lang"),
            lang,
            *re.findall(r"\b[a-z]{2}\b", request.headers.get("accept-language", "")),
        )
        return "zh" if next((each for each in wanted if each in ("zh", "en")), "en") == "zh" else "en"

    async def page(request: Request) -> Response:
        return JSONResponse(page_data(language(request)))

    def working(job: Job) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            reply = await _reply(request, job, workers, language(request))
            saved = {"Content-Disposition": f'attachment; filename="{reply.filename}"'} if reply.filename else {}
            return Response(reply.body, reply.status, saved, reply.media_type)

        return endpoint

    async def warm_up() -> None:
        with suppress(NoAnswer):
            await workers.run(jobs.perform, jobs.warm_up, Asked({}, lang or "en", seconds))

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        async with anyio.create_task_group() as group:
            group.start_soon(warm_up)
            yield
            group.cancel_scope.cancel()

    files = (each for each in _STATIC.rglob("*") if each.suffix in _MEDIA_TYPES)
    routes = [
        *(_file(each.relative_to(_STATIC).as_posix(), each.read_bytes()) for each in files),
        _file("solution.css", stylesheet().encode()),
        Route("/api/page", page),
        *(Route(f"/api/{job.__name__}", working(job), methods=["POST"]) for job in jobs.JOBS),
    ]
    return Guard(Starlette(routes=routes, lifespan=lifespan))


def _file(name: str, content: bytes) -> Route:
    """Each file has a route of its own, so no part of an address is ever looked up on the disk."""

    async def endpoint(_request: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[Path(name).suffix])

    return Route("/" + name.removesuffix("index.html"), endpoint)


async def _reply(request: Request, job: Job, workers: Workers, lang: Lang) -> Reply:
    """The job's reply. When the browser stops waiting, the job is ended."""
    reply = Reply(b"", 499)
    try:
        asked = Asked(await _read(request), lang, workers.seconds)
    except InputError as error:
        return failure(error, lang, 413 if isinstance(error, LimitError) else 400)
    except ClientDisconnect:
        return reply

    async def end_on_leaving() -> None:
        await request.receive()  # after the body, only a disconnection comes
        group.cancel_scope.cancel()

    async with anyio.create_task_group() as group:
        group.start_soon(end_on_leaving)
        try:
            reply = await workers.run(jobs.perform, job, asked)
        except NoAnswer as error:
            reply = failure(error, lang)
        group.cancel_scope.cancel()
    return reply


async def _read(request: Request) -> dict[str, object]:
    """JSON alone is taken, since no other site can send that type without asking first."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise InputError("serve.bad-request")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise LimitError("limit.passed", what=say("serve.request-bytes"), limit=f"{MOST_BYTES:,}")
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(body), dict):
            return data
    raise InputError("serve.bad-request")
