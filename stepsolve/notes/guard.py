"""Bound the work on one sign, and keep its failure from costing any other."""

import os
from collections.abc import Callable
from typing import TypeVar

from stepsolve.limits import time_limit, work_budget
from stepsolve.messages.errors import StepsolveError
from stepsolve.model.steps import Message, say
from stepsolve.notes.judgement import Judgement, undecided

WORK = 800_000  # units of arithmetic for one sign, so that the same notes always give the same report
LAST_RESORT = 60  # seconds for one formula; only SymPy's own searches, which count no work, can reach it

Result = TypeVar("Result")


def bounded(work: Callable[[], Result], failed: Callable[[Message], Result], units: int = WORK) -> Result:
    try:
        with work_budget(units):
            return work()
    except StepsolveError as error:
        if error.message.key == "limit.time":
            raise
        return failed(error.message)
    except (RecursionError, MemoryError, OverflowError):
        return failed(say("limit.work"))
    except Exception as error:
        if os.environ.get("STEPSOLVE_DEBUG"):
            raise
        return failed(say("check.internal", error=type(error).__name__))


def guarded(judge: Callable[[], Result]) -> Result | Judgement:
    attempt: Callable[[], Result | Judgement] = judge
    return bounded(attempt, undecided)


def timed(work: Callable[[], Result], failed: Callable[[Message], Result]) -> Result:
    try:
        with time_limit(LAST_RESORT):
            return work()
    except StepsolveError:
        return failed(say("limit.work"))
