"""The least value of the Lagrangian over the variables, in closed form, for multipliers that are symbols."""

from contextlib import suppress
from dataclasses import dataclass, field

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import substitute_positive
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, denominator, parts, quotient, symbols
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.exact.written import content, written
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import Rows, dot, identity, primitive
from stepsolve.methods.optimization.convexity.curvature import determinant, part
from stepsolve.methods.optimization.convexity.regions import Proof, Region
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import value_at
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import Vector, negated, negative_direction, solved
from stepsolve.methods.optimization.writing import weighted
from stepsolve.model import build as b
from stepsolve.model.certificates import Minimizer
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Add, Sym


@dataclass(frozen=True, slots=True)
class Inner:
    """``domain`` is every condition on the multipliers. The variables that are ``free`` do not matter, and are zero."""

    minimizer: Minimizer
    proof: Proof
    value: Scalar
    domain: list[Chain]
    free: list[int]


@dataclass(slots=True)
class _Work:
    problem: Standard
    slopes: Vector
    point: dict[Generator, Scalar] = field(default_factory=dict)
    positive: list[Scalar] = field(default_factory=list)
    directions: Rows = field(default_factory=list)
    free: list[int] = field(default_factory=list)

    @property
    def signs(self) -> Prover:
        return Prover((-symbol(self.problem.multipliers[k]).value(), "<=") for k in self.problem.inequalities)

    @property
    def prover(self) -> Prover:
        return self.signs.given(*((-each, "<") for each in self.positive))

    def need_positive(self, value: Scalar) -> bool:
        """Make it a condition, without the factors that are already positive. False if it cannot hold."""
        from stepsolve.exact.factoring import factorise

        prover = self.prover
        if prover.positive(value) or prover.prove(-value):
            return bool(prover.positive(value))
        constant, factors = factorise(value)
        rest: Scalar = ONE if constant > 0 else -ONE
        for factor, count in factors:
            if prover.positive(factor) or prover.positive(-factor):
                rest *= 1 if prover.positive(factor) else (-1) ** abs(count)
            else:
                rest *= factor ** abs(count)
        alone = self.signs.given((-rest, "<"))
        self.positive = [*(each for each in self.positive if not alone.positive(each)), rest / content(rest)]
        return True

    def quadratic(self, chosen: list[int]) -> bool:
        """The variables in which L is at most quadratic: it is linear in some directions, and definite in the rest."""
        unknowns = tuple(self.problem.unknowns[j] for j in chosen)
        rows = [affine_row(self.slopes[j], unknowns) for j in chosen]
        matrix = [row[:-1] for row in rows]
        if symbols(*(each for row in matrix for each in row)):
            lines = {k: unit for k, unit in enumerate(identity(len(rows))) if not any(matrix[k])}
        elif negative_direction(matrix):
            return False
        else:
            lines = (solved([[*row, ZERO] for row in matrix], len(rows)) or ([], {}))[1]
        for k, line in lines.items():
            self.free.append(chosen[k])
            self.point[unknowns[k]] = ZERO
            own = dict(zip(chosen, primitive(line), strict=True))
            if slope := dot(direction := [own.get(j, ZERO) for j in range(self.problem.size)], self.slopes):
                varying = written(slope - _constant(slope))
                falling = b.is_negative(varying.terms[0] if isinstance(varying, Add) else varying)
                self.directions.append(negated(direction) if falling else direction)
        kept = [k for k in range(len(rows)) if k not in lines]
        if not all(self.need_positive(determinant(part(matrix, kept[: k + 1]))) for k in range(len(kept))):
            return False
        for k in kept:  # Cramer's rule
            columns = [len(rows) if j == k else j for j in kept]
            self.point[unknowns[k]] = -determinant(part(rows, kept, columns)) / determinant(part(matrix, kept))
        return True

    def alone(self, j: int) -> bool:
        """A variable whose slope is a·φ(x) + c, for one function φ that can be inverted."""
        import sympy as sp

        from stepsolve.exact.bridge import from_sympy, to_sympy

        unknown, slope = self.problem.unknowns[j], self.slopes[j]
        x = to_sympy(unknown.value())
        whole = to_sympy(slope)
        opened = sp.apart(whole, x) if whole.is_rational_function(x) else sp.expand(whole, log=False)
        c, varying = opened.as_independent(x, as_Add=True)
        a, function = sp.factor(varying).as_independent(x, as_Add=False)
        inside = Prover(map(fact_of, self.problem.smooth))
        own, level = from_sympy(function), from_sympy(-c / a)
        rising = derivative(own, unknown)
        side = 1 if inside.prove(rising) else -1 if inside.prove(-rising) else 0
        bounded = bool(inside.positive(own))
        if not side or not self.need_positive(side * from_sympy(a)) or bounded and not self.need_positive(level):
            return False
        if function.is_Pow and not bounded and not self.prover.prove(level):
            return False
        target = sp.Dummy(real=True) if function.has(sp.log) else sp.Dummy(positive=True)
        for root in sp.solve(function - target, x):
            if not root.has(sp.I, sp.LambertW) and self._is_inside(
                unknown, found := from_sympy(root.xreplace({target: -c / a}))
            ):
                self.point[unknown] = found
                return True
        return False

    def _is_inside(self, unknown: Generator, value: Scalar) -> bool:
        facts = [each for each in map(fact_of, self.problem.smooth) if unknown in symbols(each[0])]
        return all(self.prover.shows((substitute(own, {unknown: value}), sign)) for own, sign in facts)


def _constant(value: Scalar) -> Scalar:
    return substitute(value, dict.fromkeys(symbols(value), ZERO))


def _equation(value: Scalar) -> Chain:
    return relation(written(value - _constant(value)), "=", written(-_constant(value)))


def _condition(value: Scalar) -> Chain:
    """value > 0, with a lone constant moved to the right."""
    top = parts(value)[0]
    if len(top) == 2 and () in top and not symbols(denominator(value)):
        constant = quotient({(): top[()]}, parts(value)[1])
        size = content(value - constant) * (1 if next(c for m, c in top.items() if m) > 0 else -1)
        return relation(written((value - constant) / size), ">" if size > 0 else "<", written(-constant / size))
    return relation(written(value), ">", 0)


def inner_minimum(problem: Standard) -> Inner | None:
    """L must be quadratic in some variables, and must have each of the others in terms of its own."""
    lagrangian = problem.f + dot([symbol(each).value() for each in problem.multipliers], problem.gs)
    work = _Work(problem, [derivative(lagrangian, each) for each in problem.unknowns])
    curved = [j for j, slope in enumerate(work.slopes) if not has_degree(1, slope, problem.unknowns)]
    if any(symbols(work.slopes[j]) & set(problem.unknowns) != {problem.unknowns[j]} for j in curved):
        return None
    with suppress(Undecided, Undefined, NotImplementedError):
        if work.quadratic([j for j in range(problem.size) if j not in curved]) and all(map(work.alone, curved)):
            return _certified(work, lagrangian)
    return None


def _certified(work: _Work, lagrangian: Scalar) -> Inner | None:
    problem = work.problem
    equations = [_equation(dot(each, work.slopes)) for each in work.directions]
    conditions = [*equations, *map(_condition, work.positive)]
    signs = [relation(problem.multipliers[k], ">=", 0) for k in problem.inequalities]
    domain = [*(each for each in signs if relation(each.terms[0], ">", 0) not in conditions), *conditions]
    term = b.add(problem.objective, *map(weighted, problem.multipliers, problem.terms))
    region = Region([*(each for each in domain if each not in equations), *problem.smooth], problem.variables)
    point = [work.point[each] for each in problem.unknowns]
    at: dict[Sym, Scalar] = problem.named(point)
    inside = all(region.finder.prover.shows((value_at(own, at), sign)) for own, sign in map(standard, problem.smooth))
    if not inside or not (shape := region.convex(term)):
        return None
    if any(not symbols(dot(each, work.slopes)) for each in work.directions):
        return None  # no multipliers keep L from falling
    if any(
        substitute_positive(slope, work.point, conditions) for j, slope in enumerate(work.slopes) if j not in work.free
    ):
        return None
    proof = region.proof(shape)
    minimizer = Minimizer(
        tuple(problem.multipliers),
        tuple(conditions),
        tuple(map(tuple, work.directions)),
        tuple(point),
        proof.certificate,
    )
    return Inner(minimizer, proof, substitute_positive(lagrangian, work.point, conditions), domain, work.free)
