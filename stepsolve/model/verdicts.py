"""What the kernel says of a claim."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import Chain
from stepsolve.model.steps import Message, Status
from stepsolve.model.terms import Term

SOUND: frozenset[Status] = frozenset({"holds", "tested", "given"})
_WEAKEST_FIRST: tuple[Status, ...] = ("wrong", "suspect", "unchecked", "follows", "tested", "holds", "given")

Failure = Literal["value", "shape", "undefined", "operation", "rank", "row-space", "rounding", "solutions", "rule"]
Reason = Literal[
    "arithmetic",
    "rounding",
    "operations",
    "row-space",
    "roots",
    "algebra",
    "any-size",
    "logarithms",
    "recurrence",
    "signs",
    "trials",
]


@dataclass(frozen=True, slots=True)
class Verdict:
    """A status, the ``provisos`` under which the terms are defined, and the procedure or theorem that it came ``by``.

    ``wrong`` comes with the kind of failure and, where they exist, both values and the point where they differ.
    """

    status: Status
    reason: Message | None = None
    failure: Failure | None = None
    left: Term | None = None
    right: Term | None = None
    point: tuple[tuple[Term, Term], ...] = ()
    provisos: tuple[Chain, ...] = ()
    by: Reason | type | None = None


HOLDS, TESTED, GIVEN = Verdict("holds"), Verdict("tested", by="trials"), Verdict("given")


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on several claims taken together."""
    return min(verdicts, key=lambda verdict: _WEAKEST_FIRST.index(verdict.status), default=GIVEN)
