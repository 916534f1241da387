"""What a worker process does for a request. No text of a request is ever taken as a file's name."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from stepsolve.inputs.files import files_from
from stepsolve.limits import time_limit
from stepsolve.messages import words
from stepsolve.messages.errors import InputError, StepsolveError
from stepsolve.model.steps import Lang, say
from stepsolve.render.formats import FORMATS, render, require
from stepsolve.web.forms import as_on_the_page, form_command

if TYPE_CHECKING:
    from stepsolve.solution import Solution

_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True)
class Reply:
    body: bytes
    status: int = 200
    media_type: str = "application/json"
    filename: str = ""


@dataclass(frozen=True, slots=True)
class Asked:
    """A request's JSON, and the seconds that it may take."""

    data: dict[str, Any]
    lang: Lang
    seconds: float

    def get(self, name: str, default: _Value) -> _Value:
        """The named member, which must have the type of its default."""
        if not isinstance(value := self.data.get(name, default), type(default)):
            raise InputError("serve.bad-request")
        return value


Job = Callable[[Asked], Reply]


def _json(status: int = 200, /, **members: Any) -> Reply:
    return Reply(json.dumps(members).encode(), status)


def failure(error: StepsolveError, lang: Lang, status: int = 422, problem: str = "") -> Reply:
    return _json(status, error=as_on_the_page(words(error.message, lang), problem, lang))


def perform(job: Job, asked: Asked) -> Reply:
    try:
        with files_from(None), time_limit(asked.seconds):
            return job(asked)
    except StepsolveError as error:
        return failure(error, asked.lang, problem=str(asked.data.get("problem")))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:200]
        return _json(500, error=words(say("command.internal", error=cause), asked.lang))


def _without_styles(html: str) -> str:
    """The security policy refuses style attributes, so the page's script applies those of MathML."""
    return re.sub(r'(<m[a-z]+\b[^<>]*) style="', r'\1 data-style="', html)


def _solution(asked: Asked) -> "Solution":
    values = asked.get("values", dict[str, Any]())
    if not all(isinstance(texts, list) and all(isinstance(x, str) for x in texts) for texts in values.values()):
        raise InputError("serve.bad-request")
    return _solved(asked.get("problem", ""), json.dumps(values), asked.lang, asked.seconds)


@lru_cache(maxsize=4)
def _solved(problem: str, values: str, lang: Lang, seconds: float) -> "Solution":
    """Remembered, since a download follows the solution that is on the screen."""
    return form_command(problem, json.loads(values)).solve(lang=lang, time_limit=seconds)


def solve(asked: Asked) -> Reply:
    solution = _solution(asked)
    width = min(max(asked.get("width", 40), 14), 60)
    return _json(
        html=_without_styles(str(render(solution.outline(level=2), "html", solution.style, True, width))),
        latex=solution.latex(fragment=True),
        markdown=solution.markdown(),
        decided=solution.decided,
    )


def download(asked: Asked) -> Reply:
    if (format := asked.get("format", "")) not in FORMATS:
        raise InputError("serve.bad-request")
    require(format, asked.lang)
    solution = _solution(asked)
    content = solution.render(format)
    name = solution.checked.problem + FORMATS[format].extensions[0]
    return Reply(content if isinstance(content, bytes) else content.encode(), 200, FORMATS[format].media_type, name)


def check(asked: Asked) -> Reply:
    from stepsolve.notes import checker

    report = checker.check(asked.get("text", ""), lang=asked.lang)
    return _json(html=_without_styles(report.html(fragment=True)), summary=report.summary)


def warm_up(asked: Asked) -> Reply:
    """Load the engine before the first request needs it."""
    check(Asked({"text": "$1+1=2$"}, asked.lang, asked.seconds))
    return solve(Asked({"problem": "inverse", "values": {"matrix": ["1 2; 3 4"]}}, asked.lang, asked.seconds))
