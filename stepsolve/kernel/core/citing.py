"""How a theorem of the table, or the answer to a goal, reaches its check."""

import importlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import Known
from stepsolve.kernel.algebra.values import as_matrix
from stepsolve.kernel.core.claims import decide
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.meaning.shapes import Misfit
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.claims import Claim, Theorem
from stepsolve.model.steps import say
from stepsolve.model.terms import Term
from stepsolve.model.verdicts import Verdict, weakest
from stepsolve.questions.goal import Goal

_Kind = TypeVar("_Kind")
_Check = TypeVar("_Check", bound=Callable[..., Any])
CHECKS: dict[type, Callable[..., Iterable[Relation] | Scope | None]] = {}


class Refuted(Exception):
    """A premise is false."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Refuted(what)


def required(item: Any, kind: type[_Kind], what: str) -> _Kind:
    if not isinstance(item, kind):
        raise Refuted(what)
    return item


class Place:
    """Where a theorem is cited: the goal, what is known by then, and the claims that the step shows."""

    def __init__(self, goal: Goal[Any], scope: Scope, shown: tuple[Claim, ...] = ()) -> None:
        self.goal, self.scope, self.shown = goal, scope, shown
        self.value = Evaluator(scope)
        self.verdicts: list[Verdict] = []

    @property
    def known(self) -> Known:
        return self.value.known

    def asked(self, kind: Callable[..., _Kind]) -> _Kind:
        """The goal, which must be of this class. The class may be abstract."""
        return required(self.goal, cast(type[_Kind], kind), "the kind of problem")

    def scalar(self, term: Term) -> Scalar:
        return self.value.scalar(term)

    def matrix(self, term: Term) -> Mat:
        return as_matrix(self.value(term))

    def rank(self, matrix: Mat) -> int:
        return self.value.rank(matrix)

    def require_claim(self, claim: Claim, what: str) -> None:
        """A premise that is a claim. If it passes only trials, so does the theorem."""
        self.verdicts.append(verdict := weakest(decide(claim, self.scope)[0]))
        require(verdict.status in ("holds", "tested"), what)


def checks(kind: type) -> Callable[[_Check], _Check]:
    """Enter a check in the table: ``(theorem, place)`` for a theorem, ``(goal, answer, place)`` for a goal.

    A theorem's check may return relations that it has established, or the scope that comes after it.
    """

    def enter(check: _Check) -> _Check:
        CHECKS[kind] = check
        return check

    return enter


def check_of(kind: type) -> Callable[..., Iterable[Relation] | Scope | None]:
    """A family's checks are loaded when one is first needed, so that a command starts quickly."""
    if kind not in CHECKS:
        folder = "theorems" if issubclass(kind, Theorem) else "answers"
        importlib.import_module(f"stepsolve.kernel.{folder}.{kind.__module__.rpartition('.')[2]}")
    return CHECKS[kind]


def cite(theorem: Theorem, at: Place) -> tuple[Verdict, Scope]:
    return _applied(type(theorem), at, theorem)


def judge(answer: Any, at: Place) -> Verdict:
    """Whether this is a right and complete answer to the goal."""
    return _applied(type(at.goal), at, at.goal, answer)[0]


def _applied(kind: type, at: Place, *premises: Any) -> tuple[Verdict, Scope]:
    try:
        established = check_of(kind)(*premises, at)
    except Refuted as error:
        return Verdict("wrong", say("kernel.wrong-rule", rule=kind.__name__, what=str(error)), "rule"), at.scope
    except Misfit:
        return Verdict("wrong", say("kernel.wrong-shape"), "shape"), at.scope
    except Undecided as error:
        return Verdict("unchecked", error.message), at.scope
    except Undefined as error:
        return Verdict("wrong", error.message, "undefined"), at.scope
    verdict = Verdict(weakest([Verdict("holds"), *at.verdicts]).status, by=kind)
    if isinstance(established, Scope):
        return verdict, established
    return verdict, at.scope.plus(assumptions=established) if established else at.scope
