"""Optima, duals and convexity in a vector of any size."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.array_programs import lagrangian_of
from stepsolve.model import build as b
from stepsolve.model.claims import relation
from stepsolve.model.terms import Neg, Term, names_in
from stepsolve.model.theorems.array_programs import Curved
from stepsolve.questions import array_programs as asked


@checks(asked.OptimumOfArrays)
def _(goal: asked.OptimumOfArrays, answer: asked.ArrayOptimum, at: Place) -> None:
    """L is least only at the point, which is feasible; and L is the objective at every feasible point."""
    lagrangian = lagrangian_of(answer.form, at)
    names, found = (lagrangian.x, *answer.form.multipliers), (answer.point, *answer.multipliers)
    require(len(names) == len(found) and set(names).isdisjoint(names_in(*found, answer.value)), "closed forms")
    values: dict[Term, Term] = dict(zip(names, found, strict=True))
    lagrangian.require_least(values)
    for gap, sign in lagrangian.gaps:
        require(sign == "=", "an equation")
        lagrangian.require_equal(gap, b.ZERO, "feasibility", values)
    lagrangian.require_equal(goal.arrays.program.objective, answer.value, "the value", values)


@checks(asked.DualOfArrays)
def _(goal: asked.DualOfArrays, answer: asked.ArrayDual, at: Place) -> None:
    lagrangian, form = lagrangian_of(answer.form, at), answer.form
    least = Neg(answer.function) if goal.arrays.program.maximize else answer.function
    pairs = zip(form.multipliers, lagrangian.gaps, strict=True)
    domain = [relation(name, ">=", 0) for name, (_, sign) in pairs if sign != "="]
    require(lagrangian.x not in names_in(least), "a function of the multipliers")
    if answer.point is None:
        lagrangian.require_curvature("zero")
        lagrangian.require_equal(form.rest, least, "the dual function")
        domain.insert(0, relation(form.slope, "=", 0))
    else:
        lagrangian.require_least({lagrangian.x: answer.point})
        lagrangian.require_equal(lagrangian.term, least, "the dual function", {lagrangian.x: answer.point})
    require(list(answer.domain) == domain, "its domain")


@checks(asked.KindOfArrays)
def _(goal: asked.KindOfArrays, answer: Curved, at: Place) -> None:
    require(not goal.arrays.program.constraints and not goal.arrays.program.maximize, "a function alone")
    lagrangian_of(answer.form, at).require_curvature(answer.curvature)
