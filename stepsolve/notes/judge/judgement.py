"""What is said of one relation sign, and where that sign stands."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from stepsolve.kernel.decide.trials import SPARSE, tried
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.messages.errors import StepsolveError
from stepsolve.model import build
from stepsolve.model.claims import Link
from stepsolve.model.steps import Message, Status, say
from stepsolve.model.terms import Matrix, Term
from stepsolve.model.verdicts import Verdict
from stepsolve.notes.interpret.readings import Outcome
from stepsolve.notes.read.prose import Cues


@dataclass(frozen=True, slots=True)
class Judgement:
    """``fix`` is what should stand right of the sign."""

    verdict: Status
    code: str
    message: Message
    details: tuple[Message, ...] = ()
    fix: Term | None = None

    @property
    def is_sound(self) -> bool:
        return self.verdict in ("holds", "tested")

    @property
    def is_spoiled(self) -> bool:
        return self.verdict in ("wrong", "follows")


@dataclass(frozen=True, slots=True)
class Site:
    """A relation in its place. ``equated``: its chain goes on to a constant, as an equation to solve does."""

    left: Term
    link: Link
    right: Term
    cues: Cues
    in_chain: bool = False
    is_last: bool = True
    equated: bool = False

    @property
    def relation(self) -> Relation:
        return self.left, self.link.sign, self.right


class Judged(NamedTuple):
    site: Site
    judgement: Judgement


def judged(verdict: Status, code: str, *details: Message, fix: Term | None = None, **args: Any) -> Judgement:
    """Each code has the message ``finding.CODE``."""
    return Judgement(verdict, code, say(f"finding.{code}", **args), details, fix)


def accepted(outcome: Outcome, *details: Message) -> Judgement:
    return judged(outcome.verdict.status, "exact" if outcome.verdict.status == "holds" else "trials", *details)


def _simplest(outcome: Outcome) -> Verdict:
    """A counterexample of small matrices of zeros and ones, if there is one."""
    reading = outcome.reading
    if any(isinstance(value, Matrix) and len(value.rows) > 1 for _, value in outcome.verdict.point):
        with suppress(StepsolveError):
            sparse = tried(list(reading.claims), reading.scope, list(reading.premises), SPARSE)
            return sparse if sparse.status == "wrong" else outcome.verdict
    return outcome.verdict


def evidence(outcome: Outcome) -> Message:
    """Both values, and the point at which they differ."""
    verdict, shown = _simplest(outcome), outcome.reading.names.free
    point = [
        say("check.is", name=name, value=value)
        for name, value in verdict.point
        if name in shown or getattr(name, "key", "") not in outcome.reading.scope.counts
    ]
    key = "check.counterexample" if point else "check.both-values"
    return say(key, point=point, left=verdict.left or build.ZERO, right=verdict.right or build.ZERO)


def undecided(reason: Message | None) -> Judgement:
    reason = reason or say("kernel.needs-trials")
    if reason.key.startswith("limit."):
        return judged("unchecked", "past-limit", why=reason)
    codes = {"value.unknown-function": "unknown-function", "value.constant-dots": "ellipsis"}
    return judged("unchecked", codes.get(reason.key, "undecided"), why=reason)


DEFINITION, CONDITION = judged("given", "definition"), judged("given", "condition")
FOLLOWS = judged("follows", "carried-on")
