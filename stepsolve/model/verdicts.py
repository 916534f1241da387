"""What the kernel says of a claim."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from stepsolve.model.steps import Message, Status
from stepsolve.model.terms import Term

SOUND: frozenset[Status] = frozenset({"holds", "tested", "given"})
_WEAKEST_FIRST: tuple[Status, ...] = ("wrong", "suspect", "unchecked", "follows", "tested", "holds", "given")

Failure = Literal["value", "shape", "undefined", "operation", "rank", "row-space", "rounding", "solutions", "rule"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """``wrong`` comes with the kind of failure and, where they exist, both values and the point where they differ."""

    status: Status
    reason: Message | None = None
    failure: Failure | None = None
    left: Term | None = None
    right: Term | None = None
    point: tuple[tuple[Term, Term], ...] = ()


HOLDS, TESTED, GIVEN = Verdict("holds"), Verdict("tested"), Verdict("given")


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on several claims taken together."""
    return min(verdicts, key=lambda verdict: _WEAKEST_FIRST.index(verdict.status), default=GIVEN)
