"""Programs in vectors and matrices of any size, whose Lagrangian is quadratic."""

from functools import lru_cache
from typing import Any

from stepsolve.kernel.certificates.conditions import as_gap
from stepsolve.kernel.certificates.lagrangians import Lagrangian
from stepsolve.kernel.core.citing import Place, Refuted, checks, require
from stepsolve.model import build as b
from stepsolve.model.claims import relation
from stepsolve.model.terms import Add, Neg, Term, names_in
from stepsolve.model.theorems import array_programs as said
from stepsolve.questions.array_programs import AboutArrays


def lagrangian_of(form: said.QuadraticLagrangian, at: Place) -> Lagrangian:
    goal: AboutArrays[Any] = at.asked(AboutArrays)
    is_free = not goal.arrays.program.constraints
    require(not is_free or form.name == (b.neg(goal.name) if goal.arrays.program.maximize else goal.name), "the name")
    return _checked(goal.arrays, form)


@lru_cache(maxsize=1)  # every step of a solution cites the same one
def _checked(arrays: said.ArrayProgram, form: said.QuadraticLagrangian) -> Lagrangian:
    return Lagrangian(arrays, form)


@checks(said.QuadraticLagrangian)
def _(theorem: said.QuadraticLagrangian, at: Place) -> None:
    lagrangian_of(theorem, at)


@checks(said.Curved)
def _(theorem: said.Curved, at: Place) -> None:
    lagrangian_of(theorem.form, at).require_curvature(theorem.block, theorem.curvature)


@checks(said.LeastAt)
@checks(said.BoundedIf)
def _(theorem: said.LeastAt | said.BoundedIf, at: Place) -> None:
    _least(theorem, at)


def _least(part: said.LeastAt | said.BoundedIf, at: Place) -> Term:
    lagrangian = lagrangian_of(part.form, at)
    if isinstance(part, said.LeastAt):
        require(part.line == relation(part.block.variable, "=", part.point), "the line")
        return lagrangian.least_value(part.block, part.point)
    lagrangian.require_curvature(part.block, "zero")
    ((left, link, right),) = part.line.relations()
    require(link.sign == "=" and right == b.ZERO, "an equation")
    _require_equal_up_to_sign(lagrangian, left, part.block.gradient)
    return b.ZERO


def _require_equal_up_to_sign(lagrangian: Lagrangian, left: Term, right: Term) -> None:
    try:
        lagrangian.require_equal(left, right, "the equation")
    except Refuted:
        lagrangian.require_equal(Neg(left), right, "the equation")


@checks(said.LeastValue)
def require_least_value(theorem: said.LeastValue, at: Place) -> None:
    form = theorem.parts[0].form
    require([(part.form, part.block) for part in theorem.parts] == [(form, own) for own in form.blocks], "each block")
    lagrangian, least = lagrangian_of(form, at), b.add(*(_least(part, at) for part in theorem.parts), form.rest)
    require(all(link.sign == "=" for link in theorem.line.links), "equations")
    for value in theorem.line.terms[1:]:
        lagrangian.require_constant(value)
        lagrangian.require_divisors(value)
        lagrangian.require_equal(least, value, "the dual function")


@checks(said.Slack)
def require_slack(theorem: said.Slack, at: Place) -> None:
    """The equation says that the multiplier is minus the gap of the condition."""
    _least(theorem.equation, at)
    lagrangian, name, (gap, sign) = (
        lagrangian_of(theorem.equation.form, at),
        theorem.multiplier,
        as_gap(theorem.condition),
    )
    signs = dict(zip(lagrangian.form.weights, (sign for _, sign in lagrangian.gaps), strict=True))
    require(sign == signs.get(name) == "<=" and name not in names_in(gap), "a multiplier that is not negative")
    _require_equal_up_to_sign(lagrangian, Add((gap, name)), theorem.equation.block.gradient)


@checks(said.FeasibleFor)
def _(theorem: said.FeasibleFor, at: Place) -> None:
    _least(theorem.least, at)
    lagrangian, (left, right) = lagrangian_of(theorem.least.form, at), theorem.equation.terms
    name, value = theorem.multiplier.terms
    signs = [each.links[0].sign for each in (theorem.equation, theorem.multiplier)]
    require(lagrangian.form.weights == [name] and name not in names_in(value), "the multiplier")
    require({*signs, lagrangian.gaps[0][1]} == {"="}, "equations")
    point = {theorem.least.block.variable: theorem.least.point}
    lagrangian.require_divisors(value)
    lagrangian.require_equal(lagrangian.gaps[0][0], Add((right, Neg(left))), "the constraint", point)
    lagrangian.require_equal(left, right, "the solution", {lagrangian.form.weights[0]: value})
