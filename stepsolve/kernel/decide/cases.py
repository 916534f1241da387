"""Cases on real parameters. A set of conditions is held as the signs allowed to each of some polynomials."""

import itertools
from typing import cast

from stepsolve.exact.calculus import substitute
from stepsolve.exact.numbers import Scalar, denominator, numerator
from stepsolve.exact.trigonometry import angles
from stepsolve.kernel.algebra.signs import ALLOWED, ANY, Fact
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.decide.equations import is_contradictory, is_proved
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.messages.errors import Undefined
from stepsolve.model.build import ZERO
from stepsolve.model.claims import Sign


def is_partition(cases: list[list[Relation]], scope: Scope) -> bool:
    """Whether exactly one case holds for every real value of the parameters."""
    conditions = [_cleared(case, scope) for case in cases]
    are_disjoint = all(
        _cannot_hold([*first, *second], scope) for first, second in itertools.combinations(conditions, 2)
    )
    return are_disjoint and _covers(conditions, [], scope)


def is_implied(case: list[Relation], scope: Scope) -> bool:
    try:
        return is_proved([], _written(_cleared(case, scope), scope), scope)
    except Undefined:
        return False


def _cleared(case: list[Relation], scope: Scope) -> list[Fact]:
    """a = 1/b is ab − 1 = 0, which is simply false where b is zero."""
    found: list[Fact] = []
    for left, sign, right in case:
        gap = Evaluator(scope).scalar(left) - Evaluator(scope).scalar(right)
        found.append((numerator(gap) * (1 if sign in ("=", "!=") else denominator(gap)), ALLOWED[sign]))
    return found


def _written(conditions: list[Fact], scope: Scope) -> list[Relation]:
    return [
        (term_of(value, scope), cast(Sign, sign), ZERO)
        for value, signs in conditions
        for sign, allowed in ALLOWED.items()
        if allowed == signs
    ]


def _cannot_hold(conditions: list[Fact], scope: Scope) -> bool:
    for angle in angles(*(value for value, _ in conditions))[:1]:
        places = ([(substitute(value, chart), signs) for value, signs in conditions] for chart in angle.charts)
        return all(_cannot_hold(there, scope) for there in places)
    merged: dict[Scalar, frozenset[int]] = {}
    for value, signs in conditions:
        side = -1 if -value in merged else 1
        merged[value * side] = merged.get(value * side, ANY) & {each * side for each in signs}
    return not all(merged.values()) or is_contradictory(_written(list(merged.items()), scope), scope)


def _covers(cases: list[list[Fact]], known: list[Fact], scope: Scope) -> bool:
    """Whether every point with ``known`` is in some case: split on each condition of the first that is possible."""
    cases = list(itertools.dropwhile(lambda case: _cannot_hold([*known, *case], scope), cases))
    if not cases:
        return _cannot_hold(known, scope)
    outside = ([*known, *cases[0][:k], (value, ANY - signs)] for k, (value, signs) in enumerate(cases[0]))
    return all(_cannot_hold(each, scope) or _covers(cases[1:], each, scope) for each in outside)
