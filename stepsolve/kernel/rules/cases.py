"""Cases on real parameters."""

import itertools

from stepsolve.kernel.claims import relations
from stepsolve.kernel.equations import is_contradictory, is_proved
from stepsolve.kernel.rules import require
from stepsolve.kernel.scope import Relation, Scope
from stepsolve.model.claims import Sign, System

_OPPOSITE: dict[Sign, Sign] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def partition(scope: Scope, cases: list[System]) -> None:
    """For every real value of the parameters, exactly one case holds."""
    conditions = list(map(relations, cases))
    for first, second in itertools.combinations(conditions, 2):
        require(_cannot_hold([*first, *second], scope), "disjoint cases")
    require(_covers(conditions, [], scope), "exhaustive cases")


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
    require(any(is_proved([], relations(each), scope) for each in alternatives), "the case's conditions")
