"""Optima and duals in vectors and matrices of any size."""

from stepsolve.kernel.certificates.lagrangians import Lagrangian
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.array_programs import lagrangian_of, require_least_value, require_slack
from stepsolve.meaning.letters import put
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Group, Mul, Neg, names_in
from stepsolve.model.theorems.array_programs import BoundedIf
from stepsolve.questions import array_programs as asked


@checks(asked.OptimumOfArrays)
def _(goal: asked.OptimumOfArrays, answer: asked.ArrayOptimum | asked.Conditions, at: Place) -> None:
    lagrangian = lagrangian_of(answer.form, at)
    if isinstance(answer, asked.Conditions):
        _require_conditions(answer, lagrangian)
    else:
        _require_optimum(answer, lagrangian)


def _require_optimum(answer: asked.ArrayOptimum, lagrangian: Lagrangian) -> None:
    """L is least only at the point, which is feasible; and L is the objective at every feasible point."""
    form, found = answer.form, (answer.point, *answer.multipliers, answer.value)
    require(len(form.blocks) == 1 and len(form.weights) == len(answer.multipliers), "a value for each name")
    require(set(form.weights).isdisjoint(names_in(*found)), "closed forms")
    lagrangian.require_constant(*found)
    lagrangian.require_divisors(*found)
    (block,), weights = form.blocks, dict(zip(form.weights, answer.multipliers, strict=True))
    least = b.add(lagrangian.least_value(block, answer.point, weights), put(form.rest, weights))
    for gap, sign in lagrangian.gaps:
        require(sign == "=", "an equation")
        lagrangian.require_equal(gap, b.ZERO, "feasibility", {block.variable: answer.point})
    lagrangian.require_equal(Neg(least) if lagrangian.program.maximize else least, answer.value, "the value")


def _signs(lagrangian: Lagrangian) -> list[Chain]:
    pairs = zip(lagrangian.form.weights, lagrangian.gaps, strict=True)
    return [relation(name, ">=", 0) for name, (_, sign) in pairs if sign != "="]


def _require_conditions(answer: asked.Conditions, lagrangian: Lagrangian) -> None:
    """With a convex objective and affine constraints, they are necessary and sufficient."""
    for block in answer.form.blocks:
        lagrangian.require_curvature(block, "zero", "definite", "semidefinite")
    require(answer.feasibility == lagrangian.program.constraints, "the constraints")
    require(list(answer.signs) == _signs(lagrangian) and len(answer.slackness) == len(answer.signs), "the signs")
    gaps = dict(zip(answer.form.weights, (gap for gap, _ in lagrangian.gaps), strict=True))
    for name, line in zip(
        (name for name in gaps if relation(name, ">=", 0) in answer.signs), answer.slackness, strict=True
    ):
        require(line == relation(line.terms[0], "=", 0), "an equation")
        product = lagrangian.paired(name, gaps[name]) if lagrangian.is_array(name) else Mul((name, Group(gaps[name])))
        lagrangian.require_equal(Neg(line.terms[0]), product, "complementary slackness")


@checks(asked.DualOfArrays)
def _(goal: asked.DualOfArrays, answer: asked.ArrayDual, at: Place) -> None:
    require_least_value(answer.least, at)
    lagrangian, least = lagrangian_of(answer.form, at), answer.least.line.terms[-1]
    for function in (answer.function, answer.compact):
        lagrangian.require_equal(Neg(least) if goal.arrays.program.maximize else least, function, "the function")
    equations = [part for part in answer.least.parts if isinstance(part, BoundedIf)]
    require(list(answer.domain) == [*(part.line for part in equations), *_signs(lagrangian)], "its domain")
    for slack in answer.slacks:
        require_slack(slack, at)
        others = [side for part in equations if part != slack.equation for side in part.line.terms]
        require(slack.equation in equations and slack.multiplier not in names_in(answer.function, *others), "a slack")
    require(len({slack.equation for slack in answer.slacks}) == len(answer.slacks), "an equation for each slack")
