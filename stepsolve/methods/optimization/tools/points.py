"""Exact points of a set: tests of them, and a supply of simple ones."""

import itertools
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import approximate, is_real
from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import Opaque, Root, Symbol, symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, generators, numerator, symbols
from stepsolve.exact.polynomials import Unknowns, affine_row, has_degree, is_rational_polynomial
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.tools.algebra import real_solutions
from stepsolve.methods.optimization.tools.floats import Column, floats
from stepsolve.methods.optimization.tools.signs import SIGNS, fact_of, is_rational_function, line_points
from stepsolve.methods.optimization.tools.simplex import Vector, moved, side, solved, strictly_satisfying
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Num, Sym, Term, walk

_SIMPLE = [Fraction(each) for each in "0 1 -1 2 -2 1/2 -1/2 3 -3 4 -4 3/2 -3/2 1/4 -1/4 6 -6 10 -10 1/10 -1/10".split()]  # noqa: SIM905
_MOST_TRIED, _MOST_SOLVED, _TINY = 1500, 40, 1e-9


def value_at(term: Term, point: Mapping[Sym, Scalar]) -> Scalar:
    return scalar_of(term, lambda name: point.get(name, symbol(name).value()))


def defined_first(conditions: Sequence[Chain], *terms: Term) -> list[Chain]:
    """The conditions, after those of their own domains and of the terms'."""
    return [*domain_of(*terms, *itertools.chain.from_iterable(each.terms for each in conditions)), *conditions]


def broken(conditions: Iterable[Chain], point: Mapping[Sym, Scalar]) -> Chain | None:
    """The first condition that fails at the point."""
    return next((each for each in conditions if not _holds(each, point)), None)


def _holds(condition: Chain, point: Mapping[Sym, Scalar]) -> bool:
    term, sign = standard(condition)
    return side(value_at(term, point)) in SIGNS[sign]


def is_inside(conditions: Iterable[Chain], variables: Sequence[Sym], point: Sequence[Scalar]) -> bool:
    """Whether the point is shown to satisfy the conditions."""
    with suppress(Undecided, Undefined):
        return broken(conditions, dict(zip(variables, point, strict=True))) is None
    return False


def names_of(unknowns: Unknowns) -> list[Sym]:
    return [unknown.name for unknown in unknowns if isinstance(unknown, Symbol)]


def has_root(values: Iterable[Scalar]) -> bool:
    """Whether any of the values can be written only with the name of a root."""
    inner = (each for value in values for each in generators(value))
    return any(isinstance(each, Root) or has_root(each.modulus) or _is_function_of_root(each) for each in inner)


def _is_function_of_root(generator: Generator) -> bool:
    if not isinstance(generator, Opaque):
        return False
    from sympy import CRootOf

    return bool(generator.expr.has(CRootOf))


def columns_of(points: Sequence[Sequence[Scalar]], variables: Sequence[Sym]) -> dict[Sym, Column]:
    return {name: [approximate(each[j]).real for each in points] for j, name in enumerate(variables)}


def seem_inside(conditions: Iterable[Chain], columns: Mapping[Sym, Column], size: int) -> list[bool]:
    tests = {"<": lambda v: v < -_TINY, "<=": lambda v: v < _TINY, "=": lambda v: abs(v) < _TINY}
    found = [True] * size
    for term, sign in map(standard, conditions):
        test = tests.get(sign, lambda v: abs(v) > _TINY)
        found = [before and test(value) for before, value in zip(found, floats(term, columns, size), strict=True)]  # type: ignore[no-untyped-call]
    return found


def _central(conditions: Sequence[Chain], unknowns: Unknowns) -> Vector | None:
    """A point with the affine conditions, strictly inside as many of them as can be."""
    facts = [
        (affine_row(value, unknowns), sign)
        for value, sign in map(fact_of, conditions)
        if has_degree(1, value, unknowns)
    ]
    strict, limits, equations = ([row for row, sign in facts if sign == own] for own in ("<", "<=", "="))
    for inside, rest in (([*strict, *limits], []), (strict, limits)):
        with suppress(Undecided):
            if (found := strictly_satisfying(inside, rest, equations, len(unknowns))) and not symbols(*found):
                return found
    return None


def _values(conditions: Sequence[Chain], terms: Sequence[Term]) -> list[Scalar]:
    """Simple numbers, then those near the problem's own, then those between the roots of its conditions."""
    everything = (*terms, *(side for each in conditions for side in each.terms))
    own = sorted({abs(each.value) for term in everything for each in walk(term) if isinstance(each, Num)})
    shifts = (0, 1, -1, Fraction(1, 2), Fraction(-1, 2))
    found: list[Scalar] = [*_SIMPLE, *(s * (each + shift) for each in own[-4:] for shift in shifts for s in (1, -1))]
    for value, _ in map(fact_of, conditions):
        if len(symbols(value)) == 1 and is_rational_function(value, unknown := next(iter(symbols(value)))):
            found += [each for each in line_points([value], unknown) if isinstance(each, Fraction)]
    return list(dict.fromkeys(found))


def _tuples(values: list[Scalar], size: int) -> Iterator[tuple[Scalar, ...]]:
    """Those of the simplest values first, and at random when there are too many."""
    for count in range(len(values)):
        if (count + 1) ** size > _MOST_TRIED:
            rng = random.Random(0)
            for _ in range(_MOST_TRIED):
                pool = values[: rng.randint(2, len(values))]
                pool = pool if rng.random() < 0.5 else [each for each in pool if side(each) > 0]
                yield tuple(rng.choices(pool, k=size))
            return
        yield from (each for each in itertools.product(values[: count + 1], repeat=size) if values[count] in each)
    yield from [()] * (not size)


def _on_curves(equations: list[Scalar], unknowns: Unknowns, values: list[Scalar]) -> Iterator[Vector]:
    """Solutions of polynomial equations, or of one that is linear in some unknown, where the others are simple."""
    for j, unknown in (
        enumerate(unknowns) if len(equations) == 1 and not is_rational_polynomial(equations[0], unknowns) else ()
    ):
        if unknown in symbols(equations[0]) and has_degree(1, equations[0], (unknown,)):
            slope, rest = affine_row(equations[0], (unknown,))
            for chosen in itertools.islice(_tuples(values, len(unknowns) - 1), _MOST_SOLVED // 2):
                with suppress(Undecided, Undefined):
                    others = dict(zip((*unknowns[:j], *unknowns[j + 1 :]), chosen, strict=True))
                    if is_real(own := substitute(-rest / slope, others)):
                        yield [*chosen[:j], own, *chosen[j:]]
    equations = [each for each in map(numerator, equations) if is_rational_polynomial(each, unknowns)]
    for fixed in itertools.islice(itertools.combinations(unknowns, max(len(unknowns) - len(equations), 0)), 4):
        for chosen in itertools.islice(_tuples(values, len(fixed)), _MOST_SOLVED // 2):
            cuts = [each.value() - value for each, value in zip(fixed, chosen, strict=True)]
            found = real_solutions([*equations, *cuts], unknowns)
            yield from (each for each in (found.points if found else ()) if not has_root(each))


def samples(conditions: Sequence[Chain], variables: Sequence[Sym], terms: Sequence[Term] = ()) -> list[Vector]:
    """Points that seem to satisfy the conditions, the simplest first."""
    unknowns: Unknowns = tuple(map(symbol, variables))
    values, size = _values(conditions, terms), len(unknowns)
    equations = [value for value, sign in map(fact_of, conditions) if sign == "=" and symbols(value) <= set(unknowns)]
    flat = [affine_row(each, unknowns) for each in equations if has_degree(1, each, unknowns)]
    start, directions = solved(flat, size) or ([ZERO] * size, {})

    def along(point: Vector, steps: Iterable[Scalar]) -> Vector:
        for step, direction in zip(steps, directions.values(), strict=True):
            point = moved(point, step, direction) if step else point
        return point

    found = [along(start, each) if flat else list(each) for each in _tuples(values, len(directions))]
    if centre := _central(conditions, unknowns):
        near = list(itertools.islice(_tuples(values[:5], len(directions)), 25))
        found += [along(centre, (step / scale for step in each)) for scale in (1, 10, 1000) for each in near]
    if len(flat) < len(equations):
        found += _on_curves(equations, unknowns, values)
    found = [list(each) for each in dict.fromkeys(map(tuple, found))]
    return list(itertools.compress(found, seem_inside(conditions, columns_of(found, variables), len(found))))


def some_point(conditions: Sequence[Chain], variables: Sequence[Sym]) -> Vector | None:
    centre = _central(conditions, tuple(map(symbol, variables)))
    if centre and is_inside(conditions, variables, centre):
        return centre
    return next((each for each in samples(conditions, variables)[:20] if is_inside(conditions, variables, each)), None)


def strictly(condition: Chain) -> Chain:
    term, sign = standard(condition)
    return relation(term, "<" if sign == "<=" else sign, 0)


def inner_point(conditions: Sequence[Chain], variables: Sequence[Sym]) -> Vector | None:
    """A point at which every inequality is strict."""
    return some_point(list(map(strictly, conditions)), variables)
