"""Refusing input whose answer would hang on the last digits of rounded numbers."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import Any, NamedTuple

from stepsolve.inputs.floats import float_slack, printed_slack
from stepsolve.messages.errors import InputError

_FIGURES = 90  # of the arithmetic here; what is 70 figures below the entries is exactly zero
_ZERO = Decimal("1e-70")
_CANCELLED = 2.0**-44  # of the largest entry: what a float computation leaves where terms cancel


class Rounded(NamedTuple):
    """A number that may be ``slack`` away from the one that was meant."""

    value: Fraction
    slack: float
    written: Any = None


@dataclass(slots=True)
class _Inputs:
    asks_orthogonality: bool
    matrices: list[list[list[Rounded]]] = field(default_factory=list)


_inputs: ContextVar[_Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def noise_refused(problem: str) -> Iterator[None]:
    """The matrices that the block reads are a problem's inputs. An answer to be marked is read outside it."""
    token = _inputs.set(_Inputs(asks_orthogonality=problem == "classify"))
    try:
        yield
    finally:
        _inputs.reset(token)


def refuse_noise(cells: Sequence[Sequence[Any]], values: Sequence[Sequence[Any]]) -> None:
    """Check a matrix by itself, and beside the inputs before it: A beside b, or the vectors of a span."""
    if (inputs := _inputs.get()) is None:
        return
    if not all(isinstance(value, Fraction) for row in values for value in row):
        if not any(isinstance(cell, complex) and float_slack(cell) for row in cells for cell in row):
            return
        cells = values = _as_real(cells)
    rows = [
        [
            Rounded(Fraction(value), float_slack(cell) or printed_slack(cell), cell)
            for cell, value in zip(*pair, strict=True)
        ]
        for pair in zip(cells, values, strict=True)
    ]
    rows = [[entry] for entry in rows[0]] if len(rows) == 1 else rows
    if noisy := _first_rounded(rows):
        _refuse_residues([entry for row in rows for entry in row])
        if rank_hangs_on_rounding(rows):
            raise InputError("float.rank", entry=str(noisy.written))
        if len(rows) == len(rows[0]) and inputs.asks_orthogonality and _is_nearly_special(rows):
            raise InputError("float.special", entry=str(noisy.written))
    inputs.matrices.append(rows)
    alike = [matrix for matrix in inputs.matrices if len(matrix) == len(rows)]
    together = [[entry for part in parts for entry in part] for parts in zip(*alike, strict=True)]
    if len(alike) > 1 and (noisy := _first_rounded(together)) and rank_hangs_on_rounding(together):
        raise InputError("float.rank", entry=str(noisy.written))


def _as_real(cells: Sequence[Sequence[Any]]) -> list[list[float]]:
    """The real matrix that acts as the complex one does, and has twice its rank."""
    try:
        rows = [list(map(complex, row)) for row in cells]
    except (TypeError, ValueError):
        return [[0.0]]
    upper = [[part for z in row for part in (z.real, -z.imag)] for row in rows]
    return upper + [[part for z in row for part in (z.imag, z.real)] for row in rows]


def _first_rounded(rows: Sequence[Sequence[Rounded]]) -> Rounded | None:
    return next((entry for row in rows for entry in row if entry.slack), None)


def _refuse_residues(entries: list[Rounded]) -> None:
    """2.9999999999999942 and 5.5e-17 are too far from 3 and 0 to be taken for them, and too near not to be."""
    floats = [entry for entry in entries if float_slack(entry.written)]
    if not floats or (largest := max(abs(entry.value) for entry in entries)) > 10**300:
        return
    places = 5 - math.floor(math.log10(largest))
    for entry in floats:
        meant = round(entry.value, places)
        if 0 < abs(entry.value - meant) < _CANCELLED * largest:
            raise InputError("float.residue", entry=str(entry.written), meant=f"{float(meant):g}")


def _is_nearly_special(rows: list[list[Rounded]]) -> bool:
    """Whether a square matrix is symmetric or orthogonal but for its rounding."""
    order = range(len(rows))
    mirrored = [
        (rows[i][j].value - rows[j][i].value, rows[i][j].slack + rows[j][i].slack) for i, j in combinations(order, 2)
    ]
    slack = 2 * len(rows) * max(entry.slack for row in rows for entry in row)
    products = [
        (sum(u.value * v.value for u, v in zip(rows[i], rows[j], strict=True)) - Fraction(i == j), slack)
        for i, j in combinations_with_replacement(order, 2)
    ]
    return any(
        all(abs(gap) <= allowed for gap, allowed in gaps) and any(gap for gap, _ in gaps)
        for gaps in (mirrored, products)
    )


def symmetrized(cells: list[list[Any]]) -> list[list[Any]]:
    """A matrix of floats that differs from its transpose only by rounding, with its upper half mirrored."""
    if len(cells) != len(cells[0]):
        return cells
    for i, j in combinations(range(len(cells)), 2):
        upper, lower = cells[i][j], cells[j][i]
        if upper != lower and not (isinstance(upper, float) and isinstance(lower, float)):
            return cells
        if upper != lower and not abs(upper - lower) <= min(
            float_slack(upper) + float_slack(lower), abs(upper) * _CANCELLED
        ):
            return cells
    return [[cells[min(i, j)][max(i, j)] for j in range(len(cells))] for i in range(len(cells))]


def rank_hangs_on_rounding(rows: Sequence[Sequence[Rounded]]) -> bool:
    """Whether elimination meets a pivot that is not zero, but that the entries' slack could make zero.

    A pivot is Σ lᵢ aᵢⱼ rⱼ, for the combinations l of rows and r of columns that leave it, so to first order the
    slack moves it by at most Σ |lᵢ| slackᵢⱼ |rⱼ|.
    """
    with localcontext(prec=_FIGURES):
        work = [[Decimal(entry.value.numerator) / entry.value.denominator for entry in row] for row in rows]
        zero = max(abs(value) for row in work for value in row) * _ZERO
        free_rows, free_columns = set(range(len(work))), set(range(len(work[0])))
        steps: list[tuple[int, int, dict[int, Decimal], dict[int, Decimal]]] = []
        while free_rows and free_columns:
            size, row, column = max((abs(work[i][j]), i, j) for i in free_rows for j in free_columns)
            if size <= zero:
                break
            left, right = {row: Decimal(1)}, {column: Decimal(1)}
            for i, j, earlier_left, earlier_right in steps:
                _subtract(left, work[row][j] / work[i][j], earlier_left)
                _subtract(right, work[i][column] / work[i][j], earlier_right)
            if size <= sum(abs(left[i] * right[j]) * Decimal(rows[i][j].slack) for i in left for j in right):
                return True
            steps.append((row, column, left, right))
            free_rows.remove(row)
            free_columns.remove(column)
            for i in free_rows:
                factor = work[i][column] / work[row][column]
                for j in free_columns:
                    work[i][j] -= factor * work[row][j]
    return False


def _subtract(combination: dict[int, Decimal], factor: Decimal, other: dict[int, Decimal]) -> None:
    for index, weight in other.items():
        combination[index] = combination.get(index, Decimal(0)) - factor * weight
