"""Rows that total or average other rows.

Such a row is known by its arithmetic. Small numbers add up by chance, so it is left out only where its label agrees,
it is data where chance explains it, and otherwise the user is asked.
"""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from stepsolve.inputs.tables.cells import PLAIN_NUMBER, Place, is_word, numeral
from stepsolve.inputs.tables.grids import Line
from stepsolve.messages.errors import InputError

_SUMMARY = re.compile(r"(?:grand |sub-?|\b)totals?\b|\b(?:sum|mean|average)\b|[合总小]计|总和|平均值?|均值", re.I)
# The odds against a coincidence at which we ask, for a row that has a label and for one that has none.
_SUM_ODDS, _PAIR_ODDS, _MEAN_ODDS = (20, 60), (300, 5_000), (200, 5_000)
_SAMPLE = 200


class _Column:
    """A column's numbers as floats, which is near enough to recognise a sum. NaN is a cell with no number."""

    def __init__(self, cells: list[str], mark: str) -> None:
        self.cells, self.mark = cells, mark
        self.data: list[float] = []  # of the rows that are no summaries, so far
        self.sums = [0.0]

    @cached_property
    def values(self) -> list[float]:
        if self.mark == "point" and all(map(PLAIN_NUMBER.fullmatch, self.cells)):
            return list(map(float, self.cells))
        return [_float(self.text(row)) for row in range(len(self.cells))]

    def text(self, row: int) -> str:
        read = numeral(self.cells[row])
        return read and (read.read(self.mark) or read.point or read.comma) or "nan"

    def add(self, row: int) -> None:
        self.data.append(self.values[row])
        self.sums.append(self.sums[-1] + self.values[row])

    def unit(self, row: int) -> float:
        """The last decimal place of a cell."""
        text = self.text(row)
        return 1e-12 if "/" in text else 10.0 ** max(-300, min(0, int(Decimal(text).as_tuple().exponent)))

    def gives(self, row: int, value: float) -> bool:
        """Whether the cell is this value, as rounded."""
        gap = abs(self.values[row] - value)
        return gap <= 1e-9 * abs(value) or gap <= 0.5 and gap <= self.unit(row) * 0.500001


def _float(text: str) -> float:
    above, _, below = text.partition("/")
    return float(above) / float(below or 1)


def summary_rows(
    body: list[Line], labels: list[str], numeric: list[int], mark: str, kept: set[int], place: Place, matrix: bool
) -> list[int]:
    """The positions in ``body`` of its summaries. In a ``matrix``, a row is often the sum of others."""
    labelled, last = any(labels), len(body) - 1
    if not numeric or not last or matrix and not labelled:
        return []
    columns = [_Column([line.cells[j] for line in body], mark) for j in numeric]
    summaries, block = list[int](), 0  # a subtotal covers the rows of data from ``block`` on
    for row in range(len(body)):
        count = len(columns[0].data)
        named = labelled and _SUMMARY.search(labels[row])
        if body[row].number in kept or not (labelled or row == last):
            is_summary = False
        else:
            filled = [column for column in columns if not math.isnan(column.values[row])]
            blocks = [(start, count) for start in {0, block} if count - start > (0 if named else 1)]
            odds = [_odds(filled, row, *each, bool(labelled), row >= last - 1 or bool(named)) for each in blocks]
            if row == 0 and labelled and last > 1:
                odds = [_odds_at_top(filled)]
            best = max((each for each in odds if each is not None), default=None)
            is_summary = _is_summary(row, labels, min(best, 1.0) if best and matrix else best, body, place)
        if is_summary:
            summaries.append(row)
            block = count
        else:
            for column in columns:
                column.add(row)
    if summaries and 0 < summaries[-1] < last and not re.search("sub|小", labels[summaries[-1]], re.I):
        for row in range(summaries[-1] + 1, len(body)):  # under a total may stand a maximum or a deviation
            if body[row].number not in kept:
                raise InputError("table.under-total", path=place, row=body[row].number, name=labels[row][:40])
    return summaries


def _is_summary(row: int, labels: list[str], odds: float | None, body: list[Line], place: Place) -> bool:
    """``odds`` is None if the arithmetic does not fit, and past 1 if chance does not explain that it does."""
    label = labels[row]
    if odds is not None and _SUMMARY.search(label):
        return True
    is_named = _is_named(label)
    if is_named and row and all(map(_is_named, labels[row:])):
        return True
    if is_named or odds and (odds > 1 or stands_out(row, labels)):
        shown = label or ", ".join(filter(None, body[row].cells))
        raise InputError("table.summary-or-data", path=place, row=body[row].number, name=shown[:40])
    return False


def _is_named(label: str) -> bool:
    return bool(label and _SUMMARY.fullmatch(label.strip(":： ")))


def stands_out(row: int, labels: list[str]) -> bool:
    """Whether a label is unlike all the others: the only empty one, the only one, or of another length."""
    if len(labels) > _SAMPLE and row < len(labels) - 1:
        return False
    lengths = {len(re.sub(r"\d+", "0", label)) for k, label in enumerate(labels) if k != row}
    own = len(re.sub(r"\d+", "0", labels[row]))
    if (own == 0) != (0 in lengths):
        return own == 0 or lengths == {0}
    is_code = max(lengths) == 1 or all(re.search(r"\d", label) for k, label in enumerate(labels) if k != row)
    return own not in lengths and (is_code or len(labels) > 3 and (len(lengths) == 1 or own > max(lengths) + 2))


def _odds(columns: list[_Column], row: int, start: int, end: int, labelled: bool, means: bool) -> float | None:
    """How far the row passes the odds at which we ask, if each of its numbers is the sum or mean of those rows."""
    sums, averages = list[_Column](), list[_Column]()
    for column in columns:
        total = column.sums[end] - column.sums[start]
        if column.gives(row, total):
            sums.append(column)
        elif means and column.gives(row, total / (end - start)):
            averages.append(column)
        else:
            return None
    if not columns:
        return None
    odds = _against_sums([(column.data[start:end], column.values[row]) for column in sums])
    for column in averages:
        odds *= 1 + (max(column.data[start:end]) - min(column.data[start:end])) / column.unit(row)
    needed = _MEAN_ODDS if averages else _PAIR_ODDS if end - start < 3 else _SUM_ODDS
    rows_tried = 1 if row == len(columns[0].cells) - 1 else 1 + len(columns[0].cells) / 10
    lone = 20 if len(columns) == 1 and not labelled else 1
    if averages and len(columns) == 1 and odds <= needed[0]:
        return 0.0  # a value in the middle of its column is the commonest of all
    return (odds - 1) / needed[not labelled] / rows_tried / lone


def _odds_at_top(columns: list[_Column]) -> float | None:
    if not columns or not all(column.gives(0, sum(column.values[1:])) for column in columns):
        return None
    return _against_sums([(column.values[1:], column.values[0]) for column in columns]) / _PAIR_ODDS[0]


def _against_sums(columns: Sequence[tuple[list[float], float]]) -> float:
    """About how many totals were as likely. Columns in proportion count once, and 1, 2, 3 for little."""
    odds = dict[tuple[int, ...], float]()
    for values, total in columns:
        if not all(map(math.isfinite, (*values, total))):
            continue
        exact = [Fraction(f"{value:.12g}") for value in (*values[:_SAMPLE], total)]
        scale = math.lcm(*(value.denominator for value in exact))
        whole = [int(value * scale) for value in exact]
        step = math.gcd(*whole) or 1
        pattern = tuple(abs(value) // step for value in whole)
        if sum(map(bool, values)) > 1:
            odds[pattern] = 1.1 if pattern in ((1, 2, 3), (0, 1, 2, 3)) else min(max(pattern) + 1, 10**9)
    return float(math.prod(odds.values()))


def row_label(line: Line) -> str:
    """The first text in a row."""
    return next(filter(is_word, line.cells), "")
