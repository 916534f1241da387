"""What is said of one relation sign, and where that sign stands."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from stepsolve.kernel.decide.trials import SPARSE, tried
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model.claims import Link
from stepsolve.model.steps import Message, Status, say
from stepsolve.model.terms import Matrix, Sym, Term
from stepsolve.notes.attempts import Outcome, briefly, exactly
from stepsolve.notes.read.prose import Cues
from stepsolve.notes.sampling.trials import SAMPLED

_SEARCH = 60_000  # units of work


class Shown(NamedTuple):
    """An identity that holds, with what is needed to name the laws behind it."""

    left: Term
    right: Term
    shapes: tuple[tuple[str, tuple[Term, Term]], ...]
    assumptions: tuple[Relation, ...]


@dataclass(frozen=True, slots=True)
class Judgement:
    """``fix`` is what should stand right of the sign."""

    verdict: Status
    code: str
    message: Message
    details: tuple[Message, ...] = ()
    fix: Term | None = None
    shown: Shown | None = field(default=None, compare=False)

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


def accepted(outcome: Outcome) -> Judgement:
    status = outcome.verdict.status
    if outcome.reading.lines:
        return judged(status, "step", lines=list(outcome.reading.lines))
    reading, judgement = outcome.reading, judged(status, "exact" if status == "holds" else "trials")
    match reading.claims:
        case [(left, "=", right)] if reading.names.free and not reading.premises:
            return replace(
                judgement, shown=Shown(left, right, tuple(reading.scope.shapes.items()), reading.scope.assumptions)
            )
    return judgement


def with_exact_values(outcome: Outcome) -> Outcome:
    """The outcome with a counterexample that a reader can follow: whole numbers, and matrices with many zeros."""
    reading = outcome.reading
    if outcome.verdict.reason is not SAMPLED or reading.unknown:
        return outcome
    sizes: list[Relation] = [(Sym.from_key(key), ">=", build.term(2)) for key in reading.scope.counts if "#" not in key]
    scope = reading.scope.plus(assumptions=sizes)
    found = briefly(lambda: exactly(replace(reading, scope=scope)), _SEARCH)
    if any(isinstance(value, Matrix) and len(value.rows) > 1 for _, value in found.point):
        sparse = briefly(lambda: tried(list(reading.claims), scope, list(reading.premises), SPARSE), _SEARCH)
        found = sparse if sparse.status == "wrong" else found
    return replace(outcome, verdict=found) if found.status == "wrong" else outcome


def both_values(outcome: Outcome) -> Message:
    verdict = outcome.verdict
    if not verdict.left or not verdict.right:
        return say("finding.undefined", why=verdict.reason)
    return say(
        "check.at-seeded" if verdict.reason is SAMPLED else "check.both-values", left=verdict.left, right=verdict.right
    )


def counterexample(outcome: Outcome) -> Message:
    """Both values, and the point at which they differ."""
    outcome = with_exact_values(outcome)
    verdict, reading = outcome.verdict, outcome.reading
    point = [
        say("check.is", name=name, value=value)
        for name, value in verdict.point
        if name in reading.names.free or getattr(name, "key", "") not in reading.scope.counts
    ]
    if not point:
        return both_values(outcome)
    return say("check.counterexample", point=point, left=verdict.left, right=verdict.right)


def undecided(reason: Message | None) -> Judgement:
    reason = reason or say("kernel.needs-trials")
    if reason.key.startswith("limit."):
        return judged("unchecked", "past-limit", why=reason)
    if reason.key.startswith("check.rests-on"):
        return judged("unchecked", "unknown-function", why=reason)
    codes = {"value.unknown-function": "unknown-function", "value.constant-dots": "ellipsis"}
    return judged("unchecked", codes.get(reason.key, "undecided"), why=reason)


DEFINITION, CONDITION = judged("given", "definition"), judged("given", "condition")
FOLLOWS = judged("follows", "carried-on")
