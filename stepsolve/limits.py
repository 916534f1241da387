"""The stated limits on input, and the two ways that long work is stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from stepsolve.messages.errors import LimitError
from stepsolve.model.steps import say
from stepsolve.timing import checkpoint, time_limit

__all__ = ["LIMITS", "spend", "time_limit", "within", "work_budget"]

LIMITS = {
    "elimination": 30,  # rows or columns of a matrix
    "spectral": 12,
    "symbolic": 8,  # order of a matrix with symbols
    "parametric-definite": 4,
    "vector": 1_000,
    "data-rows": 200_000,
    "data-columns": 30,
    "data-cells": 1_200_000,
    "file-bytes": 20_000_000,
    "unpacked-bytes": 200_000_000,  # of a workbook
    "notes-bytes": 10_000_000,
    "formula": 200_000,  # characters
    "nesting": 50,
    "digits": 500,  # of a number as typed
    "result-digits": 4_000,
    "exponent": 10_000,
    "degree": 200,
    "sum-terms": 10_000,
    "macro-expansions": 10_000,
    "variables": 12,
    "constraints": 16,
}


def within(name: str, size: int) -> None:
    """Refuse a size that is past the named limit."""
    if size > LIMITS[name]:
        raise LimitError("limit.passed", what=say(f"limit.{name}"), limit=f"{LIMITS[name]:,}")


_budget: ContextVar[list[int] | None] = ContextVar("budget", default=None)


@contextmanager
def work_budget(units: int) -> Iterator[None]:
    """Stop the block with LimitError after so much arithmetic. Unlike a time limit, it is repeatable.

    Within another budget, the work counts against that one too.
    """
    outer = _budget.get()
    granted = min(units, outer[0]) if outer else units
    token = _budget.set(left := [granted])
    try:
        yield
    finally:
        _budget.reset(token)
        if outer:
            outer[0] -= granted - left[0]


def spend(units: int) -> None:
    """Count work against the budget, if there is one. A unit is about one multiplication of small numbers."""
    checkpoint()
    if (left := _budget.get()) is not None:
        left[0] -= units
        if left[0] < 0:
            raise LimitError("limit.work")
