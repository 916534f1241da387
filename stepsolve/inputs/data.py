"""Tables of rational data, with a sample in each row."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.entries import entry_term
from stepsolve.inputs.files import file_named
from stepsolve.inputs.grids import read_grid, text_grid
from stepsolve.inputs.matrices import cells_of
from stepsolve.inputs.tables import is_number, read_sheet
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, LimitError, StepsolveError
from stepsolve.model.steps import Message, say

_DECIMAL = re.compile(r"(-?[0-9]{1,30})\.?([0-9]{0,30})")


@dataclass(frozen=True, slots=True)
class Data:
    """``names`` are the user's own words: show them only as text."""

    rows: tuple[tuple[Fraction, ...], ...]
    names: tuple[str, ...] | None = None
    notes: tuple[Message, ...] = ()


def read_data(source: Any, row_is_column: bool = False) -> Data:
    """``row_is_column``: a single typed row holds one variable's values, not one sample."""
    names, places = None, None
    notes: tuple[Message, ...] = ()
    if (path := file_named(source)) or _has_header(source):
        grid = read_grid(path) if path else text_grid(source, Path("-"))
        source = read_sheet(grid, path or Path("-"), "data-rows", "data-columns")
        if not isinstance(source, str):
            sheet, source = source, [line.cells for line in source.lines]
            names, notes, places = sheet.header and tuple(sheet.header), sheet.notes, sheet
    elif hasattr(source, "select_dtypes"):
        words = [name for name in source.columns if all(isinstance(each, str) for each in source[name][:200])]
        words = words if len(words) < len(source.columns) else []
        order = list(source.columns)
        notes = tuple(say("table.column-skipped", column=order.index(name) + 1, name=str(name)) for name in words)
        source = source.drop(columns=words)
        names = tuple(map(str, source.columns))
    cells = source if places else cells_of(source)
    if row_is_column and len(cells) == 1 and not names:
        cells = [[each] for each in cells[0]]
    within("data-rows", len(cells))
    within("data-columns", len(cells[0]))
    within("data-cells", len(cells) * len(cells[0]))
    value = lru_cache(maxsize=1 << 16, typed=True)(_rational)
    rows = []
    for i, row in enumerate(cells):
        found = []
        for j, cell in enumerate(row):
            try:
                found.append(value(cell) if isinstance(cell, str | int | float) else _rational(cell))
            except LimitError:
                raise
            except StepsolveError as error:
                at = (places.lines[i].number, places.columns[j] + 1) if places else (i + 1, j + 1)
                raise InputError(
                    "input.entry", row=at[0], column=at[1], entry=str(cell)[:40], why=error.message
                ) from None
        rows.append(tuple(found))
    return Data(tuple(rows), names or None, notes)


def _has_header(source: Any) -> bool:
    """Whether text is a table pasted with its column names."""
    first, _, rest = source.strip().partition("\n") if isinstance(source, str) else ("", "", "")
    cells = re.split(r"[\s,;，；]+", first.strip())
    return bool(rest) and not re.search(r"[\\=\[]|array\(", first) and not any(map(is_number, cells))


def _rational(cell: Any) -> Fraction:
    if isinstance(cell, str) and (plain := _DECIMAL.fullmatch(cell)):  # nearly every cell, so it skips the parser
        return Fraction(int(plain[1] + plain[2]), 10 ** len(plain[2]))
    if not isinstance(value := scalar_of(entry_term(cell)), Fraction):
        raise InputError("input.not-rational")
    return value
