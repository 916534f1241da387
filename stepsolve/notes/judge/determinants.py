"""Exercises in which only the order and the determinant of a matrix are given: |A| = 2, so |2A| = 16."""

from dataclasses import replace
from fractions import Fraction
from random import Random

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core import claims
from stepsolve.kernel.decide.compare import term_of
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.notes.attempts import attempt
from stepsolve.notes.explain.differences import explained
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.judgement import Judgement, Site, judged

_TRIALS, _REACH = 3, 8  # the reach is in formulas


def from_determinants(site: Site, context: Context) -> Judgement | None:
    """None unless each side has one value for all matrices with the stated determinants."""
    orders = [int(each[-1]) for each in context.topics if each.startswith("order")]
    if site.link.sign != "=" or site.cues.mood != "so" or len(orders) != 1:
        return None
    stated, free = _stated(context), context.names(site.left, site.right).free
    if not free or not free <= stated.keys() or _measured(site.left):
        return None
    trials = [_with_matrices(stated, orders[0], Random(seed), context) for seed in range(_TRIALS)]
    for side in (site.left, site.right):
        values = [each.value(side) for each in trials]
        if not isinstance(values[0], Fraction) or len(set(values)) > 1:
            return None
    outcome = attempt([site.relation], trials[0])
    if outcome.is_sound:
        return judged("tested", "trials")
    return explained(site, outcome, trials[0]) if outcome.is_refuted else None


def _measured(term: Term) -> Sym | None:
    """The A of |A|."""
    match term:
        case t.Call("abs" | "det", (Sym() as name,)) if name.name.isupper():
            return name
    return None


def _stated(context: Context) -> dict[Sym, Fraction]:
    recent = (each for each in context.conditions if context.formula - each.formula <= _REACH)
    return {
        name: value
        for condition in recent
        for left, sign, right in condition.relations
        if sign == "=" and (name := _measured(left)) and isinstance(value := context.value(right), Fraction)
    }


def _with_matrices(stated: dict[Sym, Fraction], order: int, random: Random, context: Context) -> Context:
    def triangular(corner: Fraction) -> Mat:
        rows = [[Fraction(random.randint(2, 30) if j < i else j == i) for j in range(order)] for i in range(order)]
        rows[0][0] = corner
        return Mat(tuple(map(tuple, rows)))

    trial = context.copy()
    trial.scope = replace(trial.scope, assumptions=())
    for name, value in stated.items():
        trial.scope = claims.define(
            name, term_of(triangular(value) @ triangular(Fraction(1)).T, trial.scope), trial.scope
        )
    return trial
