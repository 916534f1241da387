"""Tables of rational data, with a sample in each row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.entries import entry_term
from stepsolve.inputs.floats import denoised, float_slack
from stepsolve.inputs.matrices import cells_of, table_in
from stepsolve.inputs.noise import Rounded, rank_hangs_on_rounding
from stepsolve.inputs.tables.cells import is_date, numeral
from stepsolve.inputs.tables.grids import Grid
from stepsolve.inputs.tables.options import columns_called, listed_columns
from stepsolve.inputs.tables.table import Table, Wanted, read_table
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, LimitError, StepsolveError
from stepsolve.model.steps import Message

_DECIMAL = re.compile(r"(-?[0-9]{1,30})\.?([0-9]{0,30})")
_SUM = re.compile(r"[\d.]\s*[-+]\s*\d")
_SAMPLE = 50  # rows that nearly always show that columns are independent


@dataclass(frozen=True, slots=True)
class Data:
    """``names`` are the user's own words: show them only as text. ``table`` is how the columns were written."""

    rows: tuple[tuple[Fraction, ...], ...]
    names: tuple[str, ...] | None = None
    notes: tuple[Message, ...] = ()
    table: Table | None = None

    def positions(self, typed: str | int) -> list[int]:
        """The columns in a list of headings, or of numbers in the user's table, counted from 1."""
        own = self.table.positions if self.table else list(range(len(self.rows[0])))
        headings = self.table.headings if self.table else [""] * len(own)
        positions = list[int]()
        for name in listed_columns(str(typed).strip(), headings):
            called = columns_called(name, headings)
            if not called:
                raise InputError("fitting.no-column", name=name[:60], names=self.names or [j + 1 for j in own])
            if len(called) > 1 and not re.fullmatch(r"\d+-\d+", name):
                raise InputError("fitting.column-twice", name=name)
            if not set(called) <= set(own):
                raise InputError("fitting.column-of-labels", name=name)
            positions += map(own.index, called)
        return positions

    def refuse_noisy_dependence(self, positions: Sequence[int], constant: bool) -> None:
        """Refuse columns of floats that, with a ``constant`` one, are independent only by their last digits."""
        cells = [self.table.columns[k] for k in positions] if self.table else []
        sample = range(0, len(self.rows), len(self.rows) // _SAMPLE + 1)
        noisy = next((column[i] for column in cells for i in sample if float_slack(column[i])), None)

        def row(i: int) -> list[Rounded]:
            entries = (Rounded(self.rows[i][k], float_slack(cells[j][i])) for j, k in enumerate(positions))
            return [*entries, *[Rounded(Fraction(1), 0)] * constant]

        if noisy and all(rank_hangs_on_rounding(list(map(row, rows))) for rows in (sample, range(len(self.rows)))):
            raise InputError("float.dependent", entry=str(noisy))


def read_data(source: Any, row_is_column: bool = False, wanted: Wanted | None = None) -> Data:
    """``row_is_column``: a single typed row holds one variable's values, not one sample."""
    source = table_in(source, symbols=False)
    table = read_table(source, wanted=wanted) if isinstance(source, Grid) else _typed_table(source, row_is_column)
    if row_is_column and len(table.columns[0]) == 1 and not table.names:
        table = Table([[column[0] for column in table.columns]], [0], [""], table.notes)
    value = lru_cache(maxsize=1 << 16, typed=True)(_rational)
    columns, said = [], list[Message]()
    for j, written in enumerate(table.columns):
        cells, notes = denoised(written)
        table.columns[j], said = list(cells), said or notes
        column = list[Fraction]()
        try:
            for cell in cells:
                column.append(value(cell) if isinstance(cell, str | int | float) else _rational(cell))
        except LimitError:
            raise
        except StepsolveError as error:
            at = {"row": len(column) + 1, "column": table.positions[j] + 1}
            raise InputError("input.entry", **at, entry=str(cells[len(column)])[:40], why=error.message) from None
        columns.append(column)
    return Data(tuple(zip(*columns, strict=True)), table.names, (*table.notes, *said), table)


def _typed_table(source: Any, row_is_column: bool) -> Table:
    cells = cells_of(source)
    is_column = row_is_column and len(cells) == 1
    count, width = (len(cells[0]), 1) if is_column else (len(cells), len(cells[0]))
    within("data-rows", count)
    within("data-columns", width)
    within("data-cells", count * width)
    columns = cells if is_column else [list(column) for column in zip(*cells, strict=True)]
    return Table(columns, list(range(width)), [""] * width, ())


def _rational(cell: Any) -> Fraction:
    if isinstance(cell, str):
        if plain := _DECIMAL.fullmatch(cell):  # nearly every cell, so it skips the parser
            return Fraction(int(plain[1] + plain[2]), 10 ** len(plain[2]))
        if is_date(cell) or _SUM.search(cell):
            raise InputError("input.not-rational")
        if (read := numeral(cell)) and read.unit and read.point:
            cell = read.point
    if not isinstance(value := scalar_of(entry_term(cell)), Fraction):
        raise InputError("input.not-rational")
    return value
