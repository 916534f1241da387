"""Matrices whose entries may be rounded. An entry that was written exactly is judged exactly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepsolve.exact.decide import approximate, conjugate, rounded
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.grading.rounding import Blur, combined, conditions_for
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.messages.errors import Undecided


@dataclass(frozen=True, slots=True)
class Entry:
    """``value`` is what follows from the numbers as written."""

    value: Scalar
    blur: Blur = Blur()

    @property
    def is_exact(self) -> bool:
        return not self.blur or bool(symbols(self.value))

    @property
    def may_be_zero(self) -> bool:
        if self.is_exact:
            return _is_zero(self.value)
        return all(condition.is_possible for condition in conditions_for(approximate(self.value), self.blur))

    def __sub__(self, other: Entry) -> Entry:
        return Entry(self.value - other.value, combined([(1, self.blur), (-1, other.blur)]))


@dataclass(frozen=True, slots=True)
class Near:
    rows: tuple[tuple[Entry, ...], ...]

    @staticmethod
    def of(rows: Iterable[Iterable[Entry]]) -> Near:
        return Near(tuple(map(tuple, rows)))

    @staticmethod
    def exact(value: Mat) -> Near:
        return Near.of(map(Entry, row) for row in value.rows)

    @staticmethod
    def column(entries: Iterable[Entry | Scalar]) -> Near:
        return Near.of([entry if isinstance(entry, Entry) else Entry(entry)] for entry in entries)

    def __iter__(self) -> Iterator[Entry]:
        return (entry for row in self.rows for entry in row)

    @property
    def value(self) -> Mat:
        return Mat.of([entry.value for entry in row] for row in self.rows)

    @property
    def is_exact(self) -> bool:
        return not any(entry.blur for entry in self)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def T(self) -> Near:
        return Near.of(zip(*self.rows, strict=True))

    @property
    def adjoint(self) -> Near:
        return Near.of([Entry(conjugate(entry.value), entry.blur.conjugate()) for entry in row] for row in self.T.rows)

    @property
    def diagonal(self) -> Near:
        return Near.column(self.rows[k][k] for k in range(min(self.shape)))

    def columns(self, which: Iterable[int]) -> Near:
        kept = list(which)
        return Near.of([row[j] for j in kept] for row in self.rows)

    def __sub__(self, other: Near) -> Near:
        return Near.of(map(Entry.__sub__, *pair) for pair in zip(self.rows, other.rows, strict=True))

    def __neg__(self) -> Near:
        return Near.of([Entry(ZERO) - entry for entry in row] for row in self.rows)

    def __matmul__(self, other: Near) -> Near:
        product = self.value @ other.value
        if self.is_exact and other.is_exact or symbols(*self.value, *other.value):
            return Near.exact(product)
        left, right = (
            [[(approximate(entry.value), entry.blur) for entry in row] for row in factor.rows]
            for factor in (self, other.T)
        )
        return Near.of(
            [Entry(value, _of_dot_product(row, column)) for value, column in zip(values, right, strict=True)]
            for values, row in zip(product.rows, left, strict=True)
        )

    def stray(self) -> tuple[int, int] | None:
        """The first entry that rounding cannot make zero, counted from 1."""
        entries = ((i, j, entry) for i, row in enumerate(self.rows, 1) for j, entry in enumerate(row, 1))
        return next(((i, j) for i, j, entry in entries if not entry.may_be_zero), None)

    def matches(self, other: Near) -> bool:
        return self.shape == other.shape and not (self - other).stray()

    @property
    def has_independent_columns(self) -> bool:
        """Whether the columns are independent, by more than their rounding could account for."""
        if self.is_exact or symbols(*self.value):
            return len(matrices.reduce(self.value)[1]) == self.shape[1]
        units: list[list[complex]] = []
        doubt = 0.0
        for column in self.T.rows:
            rest = [approximate(entry.value) for entry in column]
            length = _length(rest)
            for unit in units:
                weight = sum(a.conjugate() * c for a, c in zip(unit, rest, strict=True))
                rest = [c - weight * a for a, c in zip(unit, rest, strict=True)]
            doubt += _length(entry.blur.reach for entry in column) / length if length else 1
            if _length(rest) <= doubt * length:
                return False
            units.append([each / _length(rest) for each in rest])
        return True


def _of_dot_product(row: list[tuple[complex, Blur]], column: list[tuple[complex, Blur]]) -> Blur:
    pairs = list(zip(row, column, strict=True))
    linear = (part for (a, of_a), (c, of_c) in pairs for part in ((c, of_a), (a, of_c)))
    return combined(linear, rest=sum(of_a.reach * of_c.reach for (_, of_a), (_, of_c) in pairs))


def _length(entries: Iterable[complex]) -> float:
    return float(sum(abs(each) ** 2 for each in entries) ** 0.5)


def _is_zero(value: Scalar) -> bool:
    """A formula that algebra cannot decide is left to ``agree_where_defined``."""
    try:
        return not value
    except Undecided:
        if symbols(value):
            return False
        return not any(rounded(value, 50))
