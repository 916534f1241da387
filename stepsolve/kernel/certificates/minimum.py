"""A program in standard form, as the kernel reads it from the problem's own terms."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from stepsolve.exact.domains import has_kink, smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar, total
from stepsolve.exact.polynomials import Unknowns, gradient, value_of
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.certificates.conditions import as_gap, holds_at, is_so, with_domain
from stepsolve.kernel.core.citing import require
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain

Numbers = Sequence[Scalar]


class Minimum:
    """Minimize ``f`` where each of ``gs`` is zero, if ``equal`` says so, or else is not positive."""

    def __init__(self, program: Program) -> None:
        self.program, self.side = program, -1 if program.maximize else 1
        self.unknowns: Unknowns = tuple(map(symbol, program.variables))
        forms = list(map(as_gap, program.constraints))
        require(all(sign != "!=" for _, sign in forms), "equations and inequalities")
        self.terms = [program.objective, *(term for term, _ in forms)]
        self.f, self.gs = self.side * scalar_of(program.objective), list(map(scalar_of, self.terms[1:]))
        self.equal = [sign == "=" for _, sign in forms]
        self.conditions = with_domain(program.constraints, program.objective)

    @cached_property
    def gradients(self) -> list[list[Scalar]]:
        """Of f, and then of each constraint."""
        return [list(gradient(value, self.unknowns)) for value in (self.f, *self.gs)]

    @cached_property
    def _smooth_domain(self) -> list[Chain]:
        return smooth_domain(*self.terms)

    def at(self, value: Scalar, point: Numbers) -> Scalar:
        return value_of(value, self.unknowns, point)

    def gradients_at(self, point: Numbers) -> list[list[Scalar]]:
        is_smooth = holds_at(self._smooth_domain, dict(zip(self.program.variables, point, strict=True)))
        require(is_smooth and not any(map(has_kink, self.terms)), "derivatives at the point")
        return [[self.at(each, point) for each in row] for row in self.gradients]

    def is_feasible(self, point: Numbers) -> bool:
        return holds_at(self.conditions, dict(zip(self.program.variables, point, strict=True)))

    def combination(self, weights: Numbers) -> Scalar:
        """A sum of multiples of the constraints that is not positive at any feasible point."""
        require(
            all(equal or is_so(w, ">=") for w, equal in zip(weights, self.equal, strict=True)), "the weights' signs"
        )
        return dot(weights, self.gs)


minimum_of = lru_cache(maxsize=8)(Minimum)


def dot(left: Numbers, right: Numbers) -> Scalar:
    return total(a * b for a, b in zip(left, right, strict=True) if a != 0 and b != 0)


def are_distinct(points: Sequence[Numbers]) -> bool:
    return all(any(a - b for a, b in zip(p, q, strict=True)) for k, p in enumerate(points) for q in points[:k])
