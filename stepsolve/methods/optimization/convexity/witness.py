"""Chords that refute convexity: floats suggest them, and exact arithmetic confirms them."""

import itertools
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import approximate
from stepsolve.exact.domains import has_kink
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.exact.polynomials import Unknowns
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import identity, scaled
from stepsolve.methods.optimization.convexity.curvature import hessian
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.tools.floats import Column, floats
from stepsolve.methods.optimization.tools.points import broken, columns_of, is_inside, samples, seem_inside, value_at
from stepsolve.methods.optimization.tools.signs import is_rational_function, line_points
from stepsolve.methods.optimization.tools.simplex import Vector, moved, negative_direction, side
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Sym, Term

_MOST_SIMPLE, _MOST_SCATTERED, _MOST_CENTRES, _MOST_CONFIRMED = 36, 80, 60, 12
_STEPS = [Fraction(1, each) for each in (1, 2, 10, 100, 10_000)]


@dataclass(frozen=True, slots=True)
class Chord:
    first: Vector
    second: Vector

    @property
    def middle(self) -> Vector:
        return [(p + q) / 2 for p, q in zip(self.first, self.second, strict=True)]


class Search:
    """Chords whose ends satisfy the conditions."""

    def __init__(self, conditions: list[Chain], variables: Sequence[Sym], terms: Sequence[Term] = ()) -> None:
        self.conditions, self.variables = conditions, variables
        self.points = samples(conditions, variables, terms)
        rest = self.points[_MOST_SIMPLE:]
        ends = [*self.points[:_MOST_SIMPLE], *random.Random(0).sample(rest, min(len(rest), _MOST_SCATTERED))]
        self._pairs = [(i, j) for j in range(len(ends)) for i in range(j)]
        self._ends, self._columns = ends, columns_of(ends, variables)
        self._middles = {name: [(own[i] + own[j]) / 2 for i, j in self._pairs] for name, own in self._columns.items()}

    def _chords(self, chosen: Sequence[bool]) -> Iterator[Chord]:
        pairs = itertools.islice(itertools.compress(self._pairs, chosen), _MOST_CONFIRMED)
        return (Chord(self._ends[i], self._ends[j]) for i, j in pairs)

    def _has_ends(self, chord: Chord) -> bool:
        return all(is_inside(self.conditions, self.variables, each) for each in (chord.first, chord.second))

    def _named(self, point: Vector) -> dict[Sym, Scalar]:
        return dict(zip(self.variables, point, strict=True))

    def leaving(self) -> Chord | None:
        """A chord whose middle is outside."""
        inside = seem_inside(self.conditions, self._middles, len(self._pairs))
        for chord in itertools.chain(self._chords([not each for each in inside]), self._across_holes()):
            with suppress(Undecided, Undefined):
                if self._has_ends(chord) and broken(self.conditions, self._named(chord.middle)):
                    return chord
        return None

    def _across_holes(self) -> Iterator[Chord]:
        """Short chords about the points where one condition, taken alone, fails."""
        for term, sign in map(standard, self.conditions):
            outside = samples([relation(term, "=" if sign == "!=" else ">=", 0)], self.variables) if sign != "=" else []
            chords = [
                Chord(moved(point, -step, unit), moved(point, step, unit))
                for point in outside[:_MOST_CENTRES]
                for unit in identity(len(point))
                for step in _STEPS[:3]
            ]
            ends = ([each.first for each in chords], [each.second for each in chords], [each.middle for each in chords])
            seen = (seem_inside(self.conditions, columns_of(each, self.variables), len(chords)) for each in ends)
            yield from (chord for chord, p, q, m in zip(chords, *seen, strict=True) if p and q and not m)

    def bending(self, term: Term, wanted: int) -> Chord | None:
        """A chord at whose middle the graph is above it (``wanted`` is 1) or below it (−1)."""
        ends: Column = floats(term, self._columns, len(self._ends))
        middles = floats(term, self._middles, len(self._pairs))
        inside = seem_inside(self.conditions, self._middles, len(self._pairs))
        gaps = (
            wanted * (m - (ends[i] + ends[j]) / 2) - 1e-9 * (1 + abs(m))
            for m, (i, j) in zip(middles, self._pairs, strict=True)
        )
        likely = [gap > 0 and ok for gap, ok in zip(gaps, inside, strict=True)]
        for chord in itertools.chain(self._chords(likely), self._curved(term, wanted)):
            with suppress(Undecided, Undefined):
                if self._has_ends(chord) and is_inside(self.conditions, self.variables, chord.middle):
                    p, q, m = (value_at(term, self._named(each)) for each in (chord.first, chord.second, chord.middle))
                    if side(m - (p + q) / 2) == wanted:
                        return chord
        return None

    def _curved(self, term: Term, wanted: int) -> Iterator[Chord]:
        """Short chords along a direction in which the Hessian has the wrong sign."""
        unknowns: Unknowns = tuple(map(symbol, self.variables))
        if has_kink(term) or not symbols(value := scalar_of(term)) <= set(unknowns):
            return
        rows, centres = scaled(ONE * wanted, hessian(value, unknowns)), self.points[:_MOST_CENTRES]
        if len(unknowns) == 1 and is_rational_function(rows[0][0], unknowns[0]):
            centres = [[each] for each in line_points(rows[0], unknowns[0])[::2]] + centres
        for centre in centres:
            with suppress(Undecided, Undefined, OverflowError):
                at = dict(zip(unknowns, centre, strict=True))
                near = [
                    [Fraction(approximate(substitute(each, at)).real).limit_denominator(10**6) for each in row]
                    for row in rows
                ]
                if direction := negative_direction(near):
                    size = max(abs(approximate(each)) for each in direction)
                    direction = [Fraction(approximate(each).real / size).limit_denominator(1000) for each in direction]
                    yield from (
                        Chord(moved(centre, -step, direction), moved(centre, step, direction)) for step in _STEPS
                    )
