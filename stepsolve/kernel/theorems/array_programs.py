"""Quadratic functions of a vector of any size, and their least values."""

from stepsolve.kernel.certificates.arrays import Lagrangian
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Neg, names_in
from stepsolve.model.theorems import array_programs as said
from stepsolve.questions.array_programs import AboutArrays


def lagrangian_of(form: said.QuadraticLagrangian, at: Place) -> Lagrangian:
    arrays = at.asked(AboutArrays).arrays
    name = b.neg(form.name) if arrays.program.maximize and not form.multipliers else form.name
    require(form.lines == said.lines_of(form, arrays.variable, name), "the lines")
    return Lagrangian(arrays, form)


@checks(said.QuadraticLagrangian)
def _(theorem: said.QuadraticLagrangian, at: Place) -> None:
    lagrangian_of(theorem, at)


@checks(said.Curved)
def _(theorem: said.Curved, at: Place) -> None:
    lagrangian_of(theorem.form, at).require_curvature(theorem.curvature)


def _stationary(theorem: said.StationaryAt, at: Place) -> Lagrangian:
    lagrangian, ((name, link, point),) = lagrangian_of(theorem.form, at), theorem.point.relations()
    require(name == lagrangian.x and link.sign == "=", "the variable")
    lagrangian.require_least({name: point})
    return lagrangian


@checks(said.StationaryAt)
def _(theorem: said.StationaryAt, at: Place) -> None:
    _stationary(theorem, at)


@checks(said.FeasibleFor)
def _(theorem: said.FeasibleFor, at: Place) -> None:
    lagrangian, (left, right) = _stationary(theorem.stationary, at), theorem.equation.terms
    name, value = theorem.multiplier.terms
    signs = [each.links[0].sign for each in (theorem.equation, theorem.multiplier)]
    require(lagrangian.form.multipliers == (name,) and name not in names_in(value), "the multiplier")
    require({*signs, lagrangian.gaps[0][1]} == {"="}, "equations")
    point = {theorem.stationary.point.terms[0]: theorem.stationary.point.terms[1]}
    lagrangian.require_equal(lagrangian.gaps[0][0], Add((right, Neg(left))), "the constraint", point)
    lagrangian.require_equal(left, right, "the solution", {name: value})
