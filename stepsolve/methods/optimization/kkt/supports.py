"""Show a KKT point to be the optimum through a convex Lagrangian, and tell whether there is another."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import ascending
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.methods.arithmetic import Rows, dot, primitive
from stepsolve.methods.optimization.convexity.curvature import hessian
from stepsolve.methods.optimization.convexity.regions import Proof, Region
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.simplex import (
    Vector,
    combination,
    moved,
    negated,
    negative_direction,
    null_space,
    rank,
    satisfying,
    side,
)
from stepsolve.model import build as b
from stepsolve.model.certificates import Supported
from stepsolve.model.terms import Term


@dataclass(frozen=True, slots=True)
class Support:
    """``curved`` are the constraints whose shapes follow that of f; None if the one shape is the Lagrangian's."""

    proof: Proof
    weights: Vector
    curved: list[int] | None

    def certificate(self, pinning: Vector | None = None) -> Supported:
        return Supported(self.proof.certificate, tuple(self.weights), None if pinning is None else tuple(pinning))


def _regions(problem: Standard, terms: list[Term], constrained: bool) -> Iterator[Region]:
    """The functions' own domain, which needs least explaining; then with the constraints; then on the equations."""
    yield Region(problem.domain, problem.variables, terms)
    if constrained and problem.gs:
        yield Region(problem.conditions, problem.variables, terms)
    if constrained and problem.rows(problem.equations):
        yield Region(problem.conditions, problem.variables, terms, flat=True)


def convex_parts(problem: Standard, multipliers: Vector, constrained: bool = True) -> Support | None:
    """f is convex, and so is each constraint that has a multiplier."""
    curved = [k for k, flat in enumerate(problem.flat) if not flat and multipliers[k]]
    if any(side(multipliers[k]) < 0 for k in curved):
        return None
    terms = [problem.objective, *(problem.terms[k] for k in curved)]
    for region in _regions(problem, terms, constrained):
        shapes = [region.convex(each) for each in terms]
        if all(shapes):
            return Support(region.proof(*filter(None, shapes)), [ONE, *(multipliers[k] for k in curved)], curved)
    return None


def convex_whole(problem: Standard, multipliers: Vector, constrained: bool = True) -> Support | None:
    """The Lagrangian is convex with these multipliers, though its parts may not be."""
    if has_root(multipliers):  # no term can hold them, so the kernel is left to find a quadratic semidefinite
        value = problem.f + dot(multipliers, problem.gs)
        convex = has_degree(2, value, problem.unknowns) and not negative_direction(hessian(value, problem.unknowns))
        return Support(Region((), problem.variables).proof(), [], None) if convex else None
    terms = [b.mul(written(w), term) for w, term in zip(multipliers, problem.terms, strict=True)]
    whole = b.add(problem.objective, *terms)
    whole = written(scalar_of(whole)) if problem.is_polynomial else whole
    for region in _regions(problem, [whole], constrained):
        if shape := region.convex(whole):
            return Support(region.proof(shape), [ONE], None)
    return None


class Freedom:
    """The directions in which an optimum might move: L is flat along them, and they keep the affine constraints."""

    def __init__(self, problem: Standard, support: Support, point: Vector, multipliers: Vector) -> None:
        self.problem, self.point = problem, point
        solved: dict[Generator, Scalar] = {
            symbol(name): scalar_of(term) for name, term in support.proof.certificate.solved
        }
        lagrangian = substitute(problem.f + dot(multipliers, problem.gs), solved)
        self.hessian: Rows = [
            [problem.at(each, point) for each in row] for row in hessian(lagrangian, problem.unknowns)
        ]
        self.is_curved = rank(self.hessian) == problem.size - len(solved)
        flat = [] if self.is_curved and not solved else [k for k in problem.active_at(point) if problem.flat[k]]
        self.tight = [k for k in flat if problem.equal[k] or multipliers[k]]
        self.loose = [k for k in flat if k not in self.tight]
        self._fixed = [*self.hessian, *(row[:-1] for row in problem.rows(self.tight))]
        self._normals = [row[:-1] for row in problem.rows(self.loose)]

    def held(self) -> list[int]:
        """The constraints that keep the only optimum in place."""
        return self.tight if rank(self._fixed) == self.problem.size else [*self.tight, *self.loose]

    def pinning(self) -> Vector | None:
        """Positive weights with which the loose constraints cancel, so that none can be left, if no direction is."""
        size = self.problem.size
        if rank(self._fixed) == size:
            return [ZERO] * len(self.problem.gs)
        if rank([*self._fixed, *self._normals]) < size:
            return None
        target = negated([sum(column, ZERO) for column in zip(*self._normals, strict=True)])
        found = combination(target, self._normals, self._fixed)
        return found and self.problem.spread(self.loose, [1 + each for each in found[: len(self.loose)]])

    def neighbour(self) -> Vector | None:
        """Another feasible point with the same value, as far off as the affine constraints allow."""
        problem, size = self.problem, self.problem.size
        inward = [sum(column, ZERO) for column in zip(*self._normals, [ZERO] * size, strict=True)]
        limits = [[*inward, ONE], *([*row, ZERO] for row in self._normals)]
        lines = null_space([*self._fixed, *self._normals], size)
        ray = satisfying(limits, [[*row, ZERO] for row in self._fixed], size)
        for direction in map(primitive, filter(None, (ray, *lines, *map(negated, lines)))):
            for step in (*self._reach(direction), ONE, Fraction(1, 2), Fraction(1, 100)):
                other = moved(self.point, step, direction)
                if problem.is_feasible(other) and not problem.at(problem.f, other) - problem.at(problem.f, self.point):
                    return other
        return None

    def _reach(self, direction: Vector) -> list[Scalar]:
        rows = self.problem.rows(self.problem.inequalities)
        slopes = [(dot(row[:-1], direction), dot(row, [*self.point, ONE])) for row in rows]
        steps = sorted((-value / slope for slope, value in slopes if side(slope) > 0 and value), key=ascending)
        return [*steps[:1], *(each / 2 for each in steps[:1])]
