"""The stated limits on input, and the two ways that long work is stopped."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from stepsolve.messages.errors import LimitError
from stepsolve.model.steps import say
from stepsolve.timing import checkpoint, time_limit

__all__ = ["LIMITS", "counted_cache", "spend", "time_limit", "within", "work_budget"]

LIMITS = {
    "elimination": 30,  # rows or columns of a matrix
    "spectral": 12,
    "symbolic": 8,  # order of a matrix with symbols
    "pattern": 12,  # written rows or columns of a matrix with ellipses
    "pattern-order": 10_000,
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


Function = TypeVar("Function", bound=Callable[..., Any])

_NO_BOUND = 10**18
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


def counted_cache(size: int) -> Callable[[Function], Function]:
    """A cache whose hits cost the budget what the work did, so that no result hangs on what was done before."""

    def cached(function: Function) -> Function:
        @lru_cache(maxsize=size)
        def with_cost(*arguments: Hashable) -> tuple[Any, int]:
            granted = outer[0] if (outer := _budget.get()) else _NO_BOUND
            token = _budget.set(left := [granted])
            try:
                return function(*arguments), granted - left[0]
            except BaseException:
                if outer:
                    outer[0] = left[0]
                raise
            finally:
                _budget.reset(token)

        @wraps(function)
        def counted(*arguments: Hashable) -> Any:
            result, cost = with_cost(*arguments)
            spend(cost)
            return result

        return cast(Function, counted)

    return cached
