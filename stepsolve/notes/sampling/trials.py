"""Claims at several points at which their premises hold."""

import cmath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.messages.errors import Undecided
from stepsolve.model import build
from stepsolve.model.claims import Sign
from stepsolve.model.steps import say
from stepsolve.model.terms import Num, Term, names_in
from stepsolve.model.verdicts import TESTED, Verdict
from stepsolve.notes.sampling.grids import Grid, NoValue, Number, Unit, Value, cells, size, subtract
from stepsolve.notes.sampling.opaque import Sampler
from stepsolve.notes.sampling.points import Point
from stepsolve.notes.sampling.premises import settle

NO_TRIALS = Verdict("unchecked", say("kernel.no-trials"))
SAMPLED = say("kernel.counterexample")
ENOUGH, ENOUGH_WITH_KINKS, FEWEST, _MOST_POINTS, _HOPELESS = 5, 12, 3, 16, 3
NO_VALUE = (ArithmeticError, ValueError, TypeError)  # outside a domain, past the range of floats, or not real
_TOLERANCES = {False: (1e-10, 1e-13), True: (1e-5, 1e-6)}  # of the sides and of their largest part, by roughness
_TOO_LARGE = {False: 1e7, True: 1e4}  # beside such a part, a real difference could pass for rounding error
_SIGNS: dict[str, tuple[int, ...]] = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Sample(NamedTuple):
    point: Point
    left: Value
    right: Value
    largest: float


class Trials:
    """The points are found once, so that many claims can be tried at them."""

    def __init__(self, sampler: Sampler, premises: Sequence[Relation]) -> None:
        self.sampler = sampler
        self._equations = [(sampler(left), sampler(right)) for left, sign, right in premises if sign == "="]
        self._bounds = [premise for premise in premises if premise[1] != "="]
        self._samples: dict[tuple[int, int], tuple[Relation, Sample | None]] = {}
        self._points: dict[int, Point | None] = {}

    def _point(self, number: int) -> Point | None:
        if number not in self._points:
            point, self._points[number] = Point(number, gentle=bool(self._equations)), None
            try:
                if self._equations:
                    settle(point, self._residuals)
                    point.is_rough, point.least_scale = True, 1.0
                if all(holds(self._sample(bound, point), bound[1]) for bound in self._bounds):
                    self._points[number] = point
            except NO_VALUE:
                return None
        return self._points[number]

    def _residuals(self, point: Point) -> list[Number]:
        return [gap for left, right in self._equations for gap in cells(subtract(left(point), right(point)))]

    def _sample(self, claim: Relation, point: Point) -> Sample:
        point.largest = point.least_scale
        return Sample(point, self.value(claim[0], point), self.value(claim[2], point), point.largest)

    def value(self, term: Term, point: Point) -> Value:
        point.pay(4)
        value = self.sampler(term)(point)
        if not all(map(cmath.isfinite, cells(value))):
            raise NoValue
        return value

    def samples(self, claim: Relation) -> Iterator[Sample]:
        """Both sides, at each point where they have values."""
        found = 0
        for number in range(_MOST_POINTS):
            if number - 2 * found >= _HOPELESS * (1 if self._equations else 3):
                return
            if point := self._point(number):
                if (id(claim), number) not in self._samples:
                    self._samples[id(claim), number] = claim, None
                    with suppress(*NO_VALUE):
                        self._samples[id(claim), number] = claim, self._sample(claim, point)
                if sample := self._samples[id(claim), number][1]:
                    found += 1
                    yield sample

    def has_a_sample(self, claim: Relation) -> bool:
        return next(self.samples(claim), None) is not None

    def verdict(self, claim: Relation, enough: int = ENOUGH) -> Verdict:
        """Raises Undecided if the claim has something that cannot be sampled."""
        passed = vacuous = 0
        for sample in self.samples(claim):
            if not holds(sample, claim[1]):
                return _refutation(sample)
            is_telling = sample.largest < _TOO_LARGE[sample.point.is_rough] and not (
                self._equations and _is_degenerate(claim, sample)
            )
            passed, vacuous = passed + is_telling, vacuous + (not is_telling)
            if passed == enough or vacuous > passed + 1:
                break
        return TESTED if passed >= FEWEST else NO_TRIALS


def _is_degenerate(claim: Relation, sample: Sample) -> bool:
    """Equations are easily met by zeros, at which any two formulas may agree."""
    has_names = bool(names_in(claim[0]) and names_in(claim[2]))
    return has_names and claim[1] == "=" and max(size(sample.left), size(sample.right)) < 1e-5


def tolerance(sample: Sample) -> float:
    of_sides, of_parts = _TOLERANCES[sample.point.is_rough]
    return of_sides * max(size(sample.left), size(sample.right)) + of_parts * sample.largest


def holds(sample: Sample, sign: Sign) -> bool:
    try:
        gaps = cells(subtract(sample.left, sample.right))
    except NoValue:
        return sign == "!="  # the shapes differ
    noise = tolerance(sample)
    if sign in ("=", "!="):
        return all(abs(gap) <= noise for gap in gaps) == (sign == "=")
    is_ordered = not any(
        type(side) is Unit or type(side) is Grid and not side.is_vector for side in (sample.left, sample.right)
    )
    if sign not in _SIGNS or complex in map(type, gaps) or not is_ordered:
        raise Undecided("value.not-real" if is_ordered else "kernel.matrix-order")
    return all((gap > noise) - (gap < -noise) in _SIGNS[sign] for gap in gaps)


def _refutation(sample: Sample) -> Verdict:
    return Verdict("wrong", SAMPLED, "value", _written(sample.left), _written(sample.right))


def _written(value: Value) -> Term:
    def decimal(cell: Number) -> Term:
        return Num(Fraction(round(cell.real * 10**4), 10**4), 4 if cell.real % 1 else None)

    return build.matrix(map(decimal, row) for row in value.rows) if type(value) is Grid else decimal(cells(value)[0])
