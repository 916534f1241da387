"""A function under equations, as the kernel sees it: which points are stationary, and what its Hessian says there."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from stepsolve.exact.decide import is_real, sign
from stepsolve.exact.domains import smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols, total
from stepsolve.exact.polynomials import gradient, value_of
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.certificates.conditions import holds_at
from stepsolve.model import build as b
from stepsolve.model.theorems.extrema import Kind
from stepsolve.questions.extrema import Extrema

Point = Sequence[Scalar]


class Stationary:
    def __init__(self, goal: Extrema) -> None:
        self.goal, self.unknowns = goal, tuple(map(symbol, goal.program.variables))
        self.f = scalar_of(goal.program.objective)
        self.gs = [scalar_of(b.minus(*equation.terms)) for equation in goal.equations]
        self.domain = [*smooth_domain(*goal.terms), *goal.region]

    @cached_property
    def equations(self) -> list[Scalar]:
        """They hold just where the constraints do, and their gradients and that of f are dependent."""
        rows = Mat.of(gradient(function, self.unknowns) for function in (self.f, *self.gs))
        height, width = rows.shape
        minors = (matrices.determinant(rows.part(range(height), own)) for own in combinations(range(width), height))
        return [*(minor for minor in minors if minor or not self.gs), *self.gs]

    def lagrangian(self, multipliers: Point) -> Scalar:
        return self.f + total(weight * g for weight, g in zip(multipliers, self.gs, strict=True))

    def hessian(self, multipliers: Point) -> Mat:
        return Mat.of(gradient(slope, self.unknowns) for slope in gradient(self.lagrangian(multipliers), self.unknowns))

    def at(self, value: Scalar, point: Point) -> Scalar:
        return value_of(value, self.unknowns, point)

    def is_stationary(self, point: Point) -> bool:
        if len(point) != len(self.unknowns) or symbols(*point) or not all(map(is_real, point)):
            return False
        is_inside = holds_at(self.domain, dict(zip(self.goal.program.variables, point, strict=True)))
        return is_inside and not any(self.at(equation, point) for equation in self.equations)

    def gradients(self, functions: Point, point: Point) -> list[list[Scalar]]:
        return [[self.at(slope, point) for slope in gradient(function, self.unknowns)] for function in functions]

    def multipliers(self, point: Point) -> list[Scalar] | None:
        """At a stationary point. None if the gradients of the constraints are dependent."""
        reduced, pivots = matrices.reduce(Mat.of(self.gradients([*self.gs, self.f], point)).T)
        return [-row[-1] for row in reduced.rows[: len(self.gs)]] if pivots == list(range(len(self.gs))) else None

    def second_kind(self, point: Point) -> Kind:
        """By the eigenvalues of the Hessian on the tangent space, whose signs Descartes's rule gives."""
        if (multipliers := self.multipliers(point)) is None:
            return "undecided"
        form = self.hessian(multipliers).map(lambda entry: self.at(entry, point))
        if self.gs:
            tangents = self._tangents(point)
            form = tangents @ form @ tangents.T
        if not matrices.determinant(form):
            return "undecided"
        for kind, side in _DEFINITE:
            if len({sign(coefficient) for coefficient in matrices.characteristic(form.scaled(-side))}) == 1:
                return kind
        return "saddle"

    def _tangents(self, point: Point) -> Mat:
        """A basis, as rows."""
        reduced, pivots = matrices.reduce(Mat.of(self.gradients(self.gs, point)))
        columns = range(len(point))

        def entry(free: int, j: int) -> Scalar:
            return -reduced.rows[pivots.index(j)][free] if j in pivots else ONE if j == free else ZERO

        return Mat.of([entry(free, j) for j in columns] for free in columns if free not in pivots)


_DEFINITE: tuple[tuple[Kind, Scalar], ...] = (("min", ONE), ("max", -ONE))
