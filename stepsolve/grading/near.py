"""Matrices whose entries may be rounded. An entry that was written exactly is judged exactly."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import approximate, conjugate, rounded
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.inputs.entries import is_sympy
from stepsolve.inputs.files import file_named
from stepsolve.inputs.matrices import cells_of, read_matrix
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.decide.compare import places_of
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Term
from stepsolve.syntax.tokens import narrow

_FLOAT_DIGITS = 11  # of the largest entry; digits past these come from floating point, not from rounding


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
        cells = None if file_named(source) else [list(map(_without_named_roots, row)) for row in cells_of(source)]
        given = read_matrix(cells or source, "vector")
        places = [list(map(_places, row)) for row in cells or given.term.rows]
        finest = max((each for row in places for each in row if each is not None), default=None)
        noise = (
            max(_size(each) for each in given.entries) / 10**_FLOAT_DIGITS if finest and not given.has_symbols else ZERO
        )

        def slack(entry: Scalar, own: int | None) -> Scalar:
            shown = finest if own is None and isinstance(entry, Fraction) and entry.denominator == 1 else own
            return ZERO if shown is None or symbols(entry) else max(Fraction(10) ** -shown / 2, noise)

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


def _size(value: Scalar) -> Fraction:
    return abs(value) if isinstance(value, Fraction) else Fraction(abs(approximate(value)))


def _is_within(value: Scalar, slack: Scalar) -> bool:
    if not slack or symbols(value):
        return _is_zero(value)
    assert isinstance(slack, Fraction)
    if isinstance(value, Fraction):
        return abs(value) <= slack
    near = approximate(value)
    return max(abs(near.real), abs(near.imag)) <= slack


def _is_zero(value: Scalar) -> bool:
    """Where algebra cannot tell, as between cos(nπ/2) and powers of i, 50 digits at several whole numbers do."""
    try:
        return not value
    except Undecided:
        points = ({each: Fraction(k + 2 * j) for j, each in enumerate(symbols(value))} for k in range(12, 24))
        return not any(any(rounded(substitute(value, each), 50)) for each in points)


def _without_named_roots(cell: Any) -> Any:
    """A CRootOf, as from our own answer, is judged as the float that it is nearest to."""
    return complex(approximate(from_sympy(cell))) if is_sympy(cell) and "CRootOf" in str(cell) else cell


def _places(cell: Any) -> int | None:
    """The place to which a decimal is written: 2 for 0.25, −4 for 1.23e6."""
    if isinstance(cell, Term):
        return places_of(cell)
    found = re.finditer(r"\d*\.(\d+)(?:e([-+]?\d{1,4}))?|\d()e(-\d{1,4})", narrow(str(cell)).lower())
    return min((len(each[1] or "") - int(each[2] or each[4] or 0) for each in found), default=None)
