"""Solutions of Mx = 0 that have no pole, for a matrix with parameters whose elimination would divide by them."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from stepsolve.exact.calculus import replace, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Generator, Scalar, coefficients, denominator, generators, parts, symbols, total
from stepsolve.exact.pieces import dividing_roots, varying_roots
from stepsolve.exact.scalars import function
from stepsolve.exact.trigonometry import Angle, angles, forms, shortest
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.parameters.case import in_order
from stepsolve.model.terms import Sym

Vector = Sequence[Scalar]


def without_poles(vector: Sequence[Scalar]) -> list[Scalar]:
    """The vector, which has an entry 1, times what clears its denominators."""
    entries = list(vector)
    for below in (dividing_roots, denominator):
        for k in range(len(entries)):
            scale = below(entries[k])
            entries = [entry * scale for entry in entries]
    return arithmetic.primitive(entries)


def minors(rows: Matrix, order: int) -> Iterator[Scalar]:
    for chosen in itertools.combinations(rows, order):
        for columns in itertools.combinations(range(len(rows[0])), order):
            yield value_of([[row[j] for j in columns] for row in chosen]) if order else ONE


def general_bases(rows: Matrix) -> Iterator[Rows]:
    """For each choice of free unknowns, the last ones first: solutions that are a basis for nearly all values."""
    there, back = _chart([entry for row in rows for entry in row])
    rows = [list(map(there, row)) for row in rows]
    size = len(rows[0])
    rank = len(_reduced(rows, range(size)))
    for bound in itertools.combinations(range(size), rank):
        if len(reduced := _reduced(rows, bound)) == rank:
            vectors = (
                [-reduced[j][free] if j in bound else ONE * (j == free) for j in range(size)]
                for free in range(size)
                if free not in bound
            )
            yield [arithmetic.primitive(back(without_poles(vector))) for vector in vectors]


def _reduced(rows: Matrix, columns: Sequence[int]) -> dict[int, list[Scalar]]:
    """The rows of the reduced form by their pivot columns, which are sought among these."""
    rest, done = [list(row) for row in rows], dict[int, list[Scalar]]()
    for j in columns:
        if (k := next((k for k, row in enumerate(rest) if row[j]), None)) is not None:
            (lead,) = arithmetic.scaled(1 / rest[k][j], [rest.pop(k)])
            rest = [arithmetic.added([row], [lead], -row[j])[0] for row in rest]
            done = {place: arithmetic.added([row], [lead], -row[j])[0] for place, row in done.items()} | {j: lead}
    return done


def _chart(entries: Vector) -> tuple[Callable[[Scalar], Scalar], Callable[[Vector], Vector]]:
    """A change to a symbol in which the entries are rational, so that common factors show; and the way back.

    It is tan(θ/2) for the sine and cosine of θ, and √q itself if q is linear in a parameter.
    """
    present = {own for entry in entries for own in generators(entry)}
    match angles(*entries, fixed=True), list(varying_roots(*entries)):
        case [angle], [] if {angle.sine, angle.cosine} <= present:
            return partial(substitute, values=angle.charts[0]), partial(_in_waves, angle=angle)
        case [], [root] if all(own.symbols <= {own} for own in present - {root} | generators(root.radicand)):
            stand_in = symbol(Sym("root"))
            if solved := _solved(root.radicand, stand_in.value() ** 2):
                there = partial(replace, changes={root: stand_in.value(), **solved})
                return there, lambda vector: [replace(entry, {stand_in: root.value()}) for entry in vector]
    return lambda entry: entry, list


def _solved(polynomial: Scalar, value: Scalar) -> dict[Generator, Scalar]:
    """A parameter in which the polynomial is linear, in terms of its value."""
    for name in () if symbols(denominator(polynomial)) else in_order(symbols(polynomial)):
        match coefficients(polynomial, name):
            case [constant, slope] if not symbols(slope):
                return {name: (value - constant) / slope}
    return {}


def in_half_angles(rows: Matrix, angle: Angle) -> Rows:
    sine, cosine = (function(name, [angle.size / 2]) for name in ("sin", "cos"))
    halved = angle.at(2 * cosine**2 - 1, 2 * sine * cosine)

    def rewritten(entry: Scalar) -> Scalar:
        return min(forms(substitute(entry, halved)), key=lambda form: len(parts(form)[0]))

    return [list(map(rewritten, row)) for row in rows]


def _in_waves(vector: Sequence[Scalar], angle: Angle) -> list[Scalar]:
    """Polynomials in tan(θ/2) of degree d, times cosᵈ(θ/2). An even degree needs no half angle."""
    polynomials = [coefficients(entry, angle.half_tangent) for entry in vector]
    degree = max(map(len, polynomials)) - 1
    sine, cosine = angle.sine.value(), angle.cosine.value()

    def monomial(k: int) -> Scalar:
        if degree % 2:
            return function("sin", [angle.size / 2]) ** k * function("cos", [angle.size / 2]) ** (degree - k)
        return (1 - cosine) ** (k // 2) * (1 + cosine) ** ((degree - k) // 2) * sine ** (k % 2)

    entries = (total(weight * monomial(k) for k, weight in enumerate(polynomial)) for polynomial in polynomials)
    return list(map(shortest, entries))
