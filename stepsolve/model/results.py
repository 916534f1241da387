"""A solution that the kernel has accepted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from stepsolve.model.figures import Figure
from stepsolve.model.steps import Message, Step
from stepsolve.model.terms import Term


@dataclass(frozen=True, slots=True)
class Result:
    """A value of an answer: how it is written, and its exact entries by rows (scalars of ``stepsolve.exact``)."""

    term: Term
    kind: Literal["scalar", "vector", "matrix"]
    rows: Any


@dataclass(frozen=True, slots=True)
class Condition:
    """An "or" of "ands" of relations, each (exact scalar, sign, exact scalar)."""

    alternatives: tuple[tuple[tuple[Any, str, Any], ...], ...]


@dataclass(frozen=True, slots=True)
class Checked:
    """Every step carries its verdict. ``answer`` holds results, formulas, plain values, and lists and dicts of them.

    ``spellings`` maps the keys of names to how the user typed them, as x_1 to x1.
    """

    problem: str
    method: str | None
    title: Message
    steps: tuple[Step, ...]
    answer: Mapping[str, Any]
    figures: tuple[Figure, ...]
    decided: bool
    spellings: Mapping[str, str]
    asides: tuple[Message, ...] = ()  # how the input was read
