"""Cases on real parameters."""

import itertools

from stepsolve.exact.numbers import denominator, numerator
from stepsolve.kernel.claims import relations
from stepsolve.kernel.compare import term_of
from stepsolve.kernel.equations import is_contradictory, is_proved
from stepsolve.kernel.evaluate import Evaluator
from stepsolve.kernel.rules import require
from stepsolve.kernel.scope import Relation, Scope
from stepsolve.messages.errors import Undefined
from stepsolve.model.build import ZERO
from stepsolve.model.claims import Sign, System

_OPPOSITE: dict[Sign, Sign] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def partition(scope: Scope, cases: list[System]) -> None:
    """For every real value of the parameters, exactly one case holds."""
    conditions = [_cleared(each, scope) for each in cases]
    for first, second in itertools.combinations(conditions, 2):
        require(_cannot_hold([*first, *second], scope), "disjoint cases")
    require(_covers(conditions, [], scope), "exhaustive cases")


def _cleared(case: System, scope: Scope) -> list[Relation]:
    """The conditions on polynomials: a = 1/b is ab − 1 = 0, which is simply false where b is zero."""
    found: list[Relation] = []
    for left, sign, right in relations(case):
        gap = Evaluator(scope).scalar(left) - Evaluator(scope).scalar(right)
        found.append((term_of(numerator(gap) * (1 if sign in ("=", "!=") else denominator(gap)), scope), sign, ZERO))
    return found


def is_implied(case: System, scope: Scope) -> bool:
    try:
        return is_proved([], _cleared(case, scope), scope)
    except Undefined:
        return False


def _cannot_hold(conditions: list[Relation], scope: Scope) -> bool:
    plainly = any((left, _OPPOSITE[sign], right) in conditions for left, sign, right in conditions)
    return plainly or is_contradictory(conditions, scope)


def _covers(cases: list[list[Relation]], known: list[Relation], scope: Scope) -> bool:
    """Whether every point with ``known`` is in some case: split on a condition of the first that is possible."""
    cases = list(itertools.dropwhile(lambda case: _cannot_hold([*known, *case], scope), cases))
    if not cases:
        return _cannot_hold(known, scope)
    return all(
        _covers(cases[1:], [*known, *cases[0][:k], (left, _OPPOSITE[sign], right)], scope)
        for k, (left, sign, right) in enumerate(cases[0])
        if (left, sign, right) not in known
    )


def within(scope: Scope, alternatives: list[System]) -> None:
    """What is assumed implies one of the alternatives."""
    require(any(is_implied(each, scope) for each in alternatives), "the case's conditions")
