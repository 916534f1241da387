"""A program in standard form, with the names that its solution uses."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from stepsolve.exact.domains import smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols
from stepsolve.exact.polynomials import (
    Unknowns,
    affine_row,
    gradient,
    has_degree,
    is_rational_polynomial,
    monomials,
    value_of,
)
from stepsolve.exact.scalars import scalar_of
from stepsolve.methods.arithmetic import Rows, dot
from stepsolve.methods.optimization.forms import opposite, standard
from stepsolve.methods.optimization.tools.points import defined_first, is_inside
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import Vector, mixed_combination, negated, rank, satisfying
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.terms import Sym
from stepsolve.model.theorems.programs import Constraint

Point = Sequence[Scalar]


class Standard:
    """Minimize ``f`` where each of ``gs`` is zero, if ``equal`` says so, or else is not positive."""

    def __init__(self, program: Program, sheet: Worksheet, name: Sym | None = None) -> None:
        self.program, self.variables, self.sheet = program, program.variables, sheet
        self.unknowns: Unknowns = tuple(map(symbol, self.variables))
        self.size, self.side = len(self.variables), -1 if program.maximize else 1
        self.objective = opposite(program.objective) if program.maximize else program.objective
        forms = list(map(standard, program.constraints))
        self.terms, self.signs = [term for term, _ in forms], [sign for _, sign in forms]
        self.equal = [sign == "=" for sign in self.signs]
        self.f, self.gs = scalar_of(self.objective), list(map(scalar_of, self.terms))
        self.flat = [has_degree(1, each, self.unknowns) for each in self.gs]
        self.conditions = defined_first(program.constraints, program.objective)
        self.domain = self.conditions[: len(self.conditions) - len(self.gs)]
        self.parameters = symbols(self.f, *self.gs) - set(self.unknowns)
        self.smooth = smooth_domain(self.objective, *self.terms)
        self.inequalities, self.equations = ([k for k, e in enumerate(self.equal) if e == own] for own in (False, True))
        self.f_name, self.l_name = name or sheet.fresh("f"), sheet.fresh("L", "Λ")
        self.names = self._numbered(sheet.fresh("g", "G"), sheet.fresh("h", "H"))
        self.multipliers = self._numbered(sheet.fresh("λ", "α", "γ"), sheet.fresh("ν", "μ", "β"))

    def _numbered(self, inequality: Sym, equation: Sym) -> list[Sym]:
        groups = [(equation, self.equations) if equal else (inequality, self.inequalities) for equal in self.equal]
        return [b.sym(name.name, own.index(k) + 1) if own[1:] else name for k, (name, own) in enumerate(groups)]

    @cached_property
    def gradients(self) -> Rows:
        """Of f, and then of each constraint."""
        return [list(gradient(value, self.unknowns)) for value in (self.f, *self.gs)]

    @cached_property
    def is_quadratic(self) -> bool:
        """Whether it is a linear or quadratic program, whose KKT equations are linear."""
        return all(self.flat) and has_degree(2, self.f, self.unknowns)

    @cached_property
    def is_polynomial(self) -> bool:
        return all(is_rational_polynomial(each, self.unknowns) for each in (self.f, *self.gs))

    def rows(self, chosen: Sequence[int]) -> Rows:
        """The chosen constraints that are affine."""
        return [affine_row(self.gs[k], self.unknowns) for k in chosen if self.flat[k]]

    @cached_property
    def _coefficients(self) -> Rows | None:
        tables = [monomials(each, self.unknowns) for each in self.gs]
        keys = list({key for table in tables for key in table or ()})
        return None if None in tables else [[(table or {}).get(key, ZERO) for key in keys] for table in tables]

    def are_independent(self, chosen: Sequence[int]) -> bool:
        """False if one of the constraints is plainly a combination of the others."""
        rows = self._coefficients
        return (
            rows is None
            or symbols(*(x for k in chosen for x in rows[k])) != set()
            or rank([rows[k] for k in chosen]) == len(chosen)
        )

    @cached_property
    def kept(self) -> list[int]:
        """The equations, less those that are combinations of earlier ones."""
        found: list[int] = []
        for k in self.equations:
            found += [k] if self.are_independent([*found, k]) else []
        return found

    @cached_property
    def inside(self) -> Prover:
        """Signs where the functions have derivatives."""
        return Prover(map(fact_of, self.smooth))

    @cached_property
    def dormant(self) -> list[int]:
        """The inequalities that are strict wherever the functions have derivatives."""
        if self.is_polynomial or not self.smooth:
            return []
        return [k for k in self.inequalities if self.inside.positive(-self.gs[k])]

    def constraints(self, chosen: Iterable[int]) -> tuple[Constraint, ...]:
        return tuple(Constraint(k, self.names[k]) for k in chosen)

    def named(self, point: Point) -> dict[Sym, Scalar]:
        return dict(zip(self.variables, point, strict=True))

    def at(self, value: Scalar, point: Point) -> Scalar:
        return value_of(value, self.unknowns, point)

    def gradients_at(self, point: Point) -> Rows:
        return [[self.at(each, point) for each in row] for row in self.gradients]

    def is_feasible(self, point: Point) -> bool:
        return is_inside(self.conditions, self.variables, point)

    def is_smooth(self, point: Point) -> bool:
        return is_inside(self.smooth, self.variables, point)

    def active_at(self, point: Point) -> list[int]:
        return [k for k, g in enumerate(self.gs) if not self.at(g, point)]

    def spread(self, chosen: Sequence[int], values: Sequence[Scalar]) -> Vector:
        """A value for each constraint: zero for those not chosen."""
        own = dict(zip(chosen, values, strict=True))
        return [own.get(k, ZERO) for k in range(len(self.gs))]

    def equations_of(self, active: Sequence[int]) -> tuple[Vector, Unknowns]:
        """Stationarity and the active constraints, in the variables and the active multipliers."""
        multipliers = tuple(symbol(self.multipliers[k]) for k in active)
        rows = [self.gradients[0], *(self.gradients[k + 1] for k in active)]
        weights: Vector = [ONE, *(each.value() for each in multipliers)]
        stationarity = [dot(weights, [row[j] for row in rows]) for j in range(self.size)]
        return [*stationarity, *(self.gs[k] for k in active)], self.unknowns + multipliers

    def multipliers_at(self, point: Point) -> Vector | None:
        """Multipliers that make a feasible point a KKT point."""
        (own, *normals), active = self.gradients_at(point), self.active_at(point)
        found = mixed_combination(negated(own), [normals[k] for k in active], [self.equal[k] for k in active])
        return None if found is None else self.spread(active, found)

    def descent_at(self, point: Point) -> Vector | None:
        """A direction that shows that the point has no multipliers."""
        (own, *normals), active = self.gradients_at(point), self.active_at(point)
        limits, equations = ([[*normals[k], ZERO] for k in active if self.equal[k] == e] for e in (False, True))
        return satisfying([[*own, ONE], *limits], equations, self.size)


def same(first: Point, second: Point) -> bool:
    return not any(p - q for p, q in zip(first, second, strict=True))
