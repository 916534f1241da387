"""What a worker process does for a request. No text of a request is ever taken as a file's name."""

from contextlib import suppress

from stepsolve.inputs.files import files_from
from stepsolve.limits import time_limit
from stepsolve.messages import words
from stepsolve.messages.errors import StepsolveError
from stepsolve.model.steps import say
from stepsolve.web.errors import failure
from stepsolve.web.jobs.checking import check
from stepsolve.web.jobs.papers import paper
from stepsolve.web.jobs.previews import preview
from stepsolve.web.jobs.solving import download, solve
from stepsolve.web.jobs.study import another, line, mark
from stepsolve.web.requests import Asked, Job, Reply, as_json

JOBS = (solve, download, preview, mark, line, another, paper, check)


def perform(job: Job, asked: Asked) -> Reply:
    with files_from(None):
        try:
            with time_limit(asked.seconds):
                return job(asked)
        except StepsolveError as error:
            return _failure(error, asked)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"[:200]
            return as_json(500, error=words(say("command.internal", error=cause), asked.lang))


def _failure(error: StepsolveError, asked: Asked) -> Reply:
    """Looking for the field at fault reads the inputs again, so it has a time limit too."""
    with suppress(StepsolveError), time_limit(asked.seconds):
        return failure(error, asked.lang, problem=asked.get("problem", ""), values=asked.values)
    return failure(error, asked.lang)


def warm_up(asked: Asked) -> Reply:
    """Load the engine before the first request needs it."""
    check(Asked({"text": "$1+1=2$"}, asked.lang, asked.seconds))
    return solve(Asked({"problem": "inverse", "values": {"matrix": ["1 2; 3 4"]}}, asked.lang, asked.seconds))
