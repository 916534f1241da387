"""Matrices whose entries may be rounded. An entry that was written exactly is judged exactly."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stepsolve.exact.decide import approximate, conjugate
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.inputs.files import file_named
from stepsolve.inputs.matrices import cells_of, read_matrix
from stepsolve.kernel import matrices
from stepsolve.kernel.compare import places_of
from stepsolve.kernel.matrices import Mat
from stepsolve.model.terms import Term
from stepsolve.syntax.expressions import number
from stepsolve.syntax.tokens import tokenize

_FLOAT_PLACES = 11  # digits past these come from floating point, not from rounding


@dataclass(frozen=True, slots=True)
class Near:
    """Each entry of ``value`` is within the matching entry of ``slack`` of the number that was meant."""

    value: Mat
    slack: Mat

    @staticmethod
    def exact(value: Mat) -> Near:
        return Near(value, value.scaled(ZERO))

    @staticmethod
    def read(source: Any) -> Near:
        """A whole number among decimals, as in NumPy's printing, counts as rounded like the finest of them."""
        given = read_matrix(source, "vector")
        places = [list(map(_places, row)) for row in (given.term.rows if file_named(source) else cells_of(source))]
        finest = max((each for row in places for each in row if each), default=None)

        def slack(entry: Scalar, own: int | None) -> Scalar:
            shown = own or (finest if isinstance(entry, Fraction) and entry.denominator == 1 else None)
            size = max(1, int(abs(approximate(entry)))) if shown and shown > _FLOAT_PLACES else 1
            return Fraction(size, 2 * 10 ** min(shown, _FLOAT_PLACES)) if shown and not symbols(entry) else ZERO

        return Near(Mat.of(given.rows), Mat.of(map(slack, *pair) for pair in zip(given.rows, places, strict=True)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.value.shape

    @property
    def T(self) -> Near:
        return Near(self.value.T, self.slack.T)

    @property
    def adjoint(self) -> Near:
        return Near(self.value.T.map(conjugate), self.slack.T)

    def part(self, rows: Iterable[int], columns: Iterable[int]) -> Near:
        kept = list(rows), list(columns)
        return Near(self.value.part(*kept), self.slack.part(*kept))

    def columns(self, which: Iterable[int]) -> Near:
        return self.part(range(self.shape[0]), which)

    def __sub__(self, other: Near) -> Near:
        return Near(self.value - other.value, self.slack + other.slack)

    def __neg__(self) -> Near:
        return Near(self.value.map(lambda each: -each), self.slack)

    def __matmul__(self, other: Near) -> Near:
        product = self.value @ other.value
        if self.slack.is_zero and other.slack.is_zero:
            return Near.exact(product)
        left, right = self.value.map(_size), other.value.map(_size)
        return Near(product, left @ other.slack + self.slack @ (right + other.slack))

    def stray(self) -> tuple[int, int] | None:
        """The first entry that is not zero within its slack, counted from 1."""
        for i, pair in enumerate(zip(self.value.rows, self.slack.rows, strict=True), 1):
            for j, (entry, slack) in enumerate(zip(*pair, strict=True), 1):
                if not _is_within(entry, slack):
                    return i, j
        return None

    def matches(self, other: Near) -> bool:
        return self.shape == other.shape and not (self - other).stray()

    @property
    def has_independent_columns(self) -> bool:
        """Whether the columns are independent, by more than their rounding could account for."""
        if self.slack.is_zero:
            return len(matrices.reduce(self.value)[1]) == self.shape[1]
        units: list[list[complex]] = []
        doubt = 0.0
        for column, slack in zip(self.value.T.rows, self.slack.T.rows, strict=True):
            rest = list(map(approximate, column))
            length = _length(rest)
            for unit in units:
                weight = sum(a.conjugate() * c for a, c in zip(unit, rest, strict=True))
                rest = [c - weight * a for a, c in zip(unit, rest, strict=True)]
            doubt += _length(map(approximate, slack)) / length if length else 1
            if _length(rest) <= doubt * length:
                return False
            units.append([each / _length(rest) for each in rest])
        return True


def _length(entries: Iterable[complex]) -> float:
    return float(sum(abs(each) ** 2 for each in entries) ** 0.5)


def _size(value: Scalar) -> Scalar:
    return abs(value) if isinstance(value, Fraction) else Fraction(abs(approximate(value)))


def _is_within(value: Scalar, slack: Scalar) -> bool:
    if not slack or symbols(value):
        return not value
    assert isinstance(slack, Fraction)
    if isinstance(value, Fraction):
        return abs(value) <= slack
    near = approximate(value)
    return max(abs(near.real), abs(near.imag)) <= slack


def _places(cell: Any) -> int | None:
    if isinstance(cell, Term):
        return places_of(cell)
    found = (number(each.text.rstrip(".")).places for each in tokenize(str(cell), plain=True) if each.kind == "number")
    return min(filter(None, found), default=None)
