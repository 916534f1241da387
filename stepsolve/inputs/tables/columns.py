"""A column's one type, judged from all its cells: numbers in one notation, or labels."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from stepsolve.inputs.floats import Stored
from stepsolve.inputs.tables.cells import (
    PLAIN_NUMBER,
    Numeral,
    Place,
    Uncomputed,
    is_date,
    is_entry,
    is_missing,
    is_number,
    numeral,
)
from stepsolve.inputs.tables.options import heading_key
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Message, say

MARKS = ("point", "comma")
_INDEX_HEADING = re.compile(r"|unnamed:0(\.\d)?|id|index|no\.|序号|编号|学号")
_VARIABLE = re.compile(r"[a-zα-ω]_?\d*(\(.*\))?")
_CODE = re.compile(r"[A-Za-z][-_]?\d+|[A-Za-z]+(?:[-_]|0)\d+")  # A1 and ID-7, but not Rs120
_QUANTITY = re.compile(r"[^\w\s]*\s*\d[\d.,]*(\s*[-~±+*/^×]\s*[\d.]+)*\s*\S{0,8}")
_ONE_NUMBER = re.compile(r"\D{0,6}\d[\d.,]*\D{0,8}")


@dataclass(frozen=True)
class Column:
    """``number`` and ``rows`` say where the cells stand in the file. ``heading`` is None if there is no header."""

    number: int
    heading: str | None
    cells: list[str]
    rows: list[int]
    place: Place

    @cached_property
    def is_plain(self) -> bool:
        return all(map(PLAIN_NUMBER.fullmatch, self.cells))

    @property
    def name(self) -> str:
        return (self.heading or next(filter(None, self.cells), ""))[:40]

    def refuse(self, key: str, position: int) -> NoReturn:
        cell = self.cells[position][:40]
        raise InputError(key, path=self.place, row=self.rows[position], column=self.number, cell=cell)

    def holds_labels(self, leading: bool, symbols: bool) -> bool:
        """Names, dates and codes; but not what is nearly numbers, such as 120万. ``leading``: left of all numbers."""
        if self.is_plain:
            return False
        cells = [cell for cell in self.cells if not is_missing(cell)]
        numbers = [cell for cell in cells if is_number(cell)]
        if any(map(is_date, cells)) and all("/" in cell and not isinstance(cell, Stored) for cell in numbers):
            return not numbers or 2 * len(numbers) <= len(cells) or any("/0" in cell for cell in cells)
        if not cells or numbers and not (leading and 5 * len(numbers) < len(cells)):
            return False
        if symbols and all(map(is_entry, cells)) and (self.heading is None or not leading):
            return False
        return 2 * sum(_is_nearly_number(cell, leading) for cell in cells) < len(cells)

    def names_rows(self, others: int) -> bool:
        """Whether a first column numbers the rows. ``others`` is how many other columns the table has."""
        if self.heading is None or len(self.cells) < 2 or not others or not all(map(str.isdecimal, self.cells)):
            return False
        if _INDEX_HEADING.fullmatch(heading_key(self.heading)):
            return len(set(self.cells)) == len(self.cells)
        could_be_spared = others > 1 and len(self.cells) > 2 and not _VARIABLE.fullmatch(heading_key(self.heading))
        if could_be_spared and self._counts_rows():
            raise InputError("table.row-numbers-or-data", path=self.place, column=self.number, name=self.name)
        return False

    def _counts_rows(self) -> bool:
        """0, 1, 2, … or 1, 2, 3, …, with gaps only where rows were left out."""
        if self.cells[0] not in ("0", "1"):
            return False
        first = int(self.cells[0])
        in_order = all(cell == str(count) for count, cell in enumerate(self.cells, first))
        return in_order or all(
            cell == str(first + row - self.rows[0]) for cell, row in zip(self.cells, self.rows, strict=True)
        )

    def numbers(self, mark: str | None, forced: bool, symbols: bool) -> tuple[list[str], list[Message]]:
        """The cells as plain numbers. ``mark`` is the decimal mark that the rest of the table points to."""
        if self.is_plain and mark == "point":
            return self.cells, []
        numerals = list(map(numeral, self.cells))
        for position, read in enumerate(numerals):
            if read is None and not (symbols and self._is_formula(position)):
                self._refuse_text(position)
        known = {position: read for position, read in enumerate(numerals) if read}
        mark = self._mark(known, mark, forced)
        cells = [read and read.read(mark) or cell for read, cell in zip(numerals, self.cells, strict=True)]
        notes = self._units(known, cells, symbols)
        if doubtful := next((k for k, read in known.items() if _has_two_values(read) and "," in self.cells[k]), 0):
            notes.append(say("table.read-as", column=self.number, cell=self.cells[doubtful], value=cells[doubtful]))
        return cells, notes

    def _is_formula(self, position: int) -> bool:
        return not isinstance(self.cells[position], Uncomputed) and is_entry(self.cells[position])

    def _refuse_text(self, position: int) -> NoReturn:
        cell = self.cells[position]
        if isinstance(cell, Uncomputed):
            self.refuse("table.uncomputed", position)
        if not cell:
            self.refuse("table.empty-cell", position)
        has_unit = _ONE_NUMBER.fullmatch(cell) and not is_date(cell) and not is_missing(cell)
        self.refuse("table.has-unit" if has_unit else "table.not-a-number", position)

    def _mark(self, numerals: dict[int, Numeral], likely: str | None, forced: bool) -> str:
        allowed = (likely,) if forced and likely else MARKS
        misfits = {mark: [k for k, read in numerals.items() if read.read(mark) is None] for mark in allowed}
        fitting = [mark for mark in allowed if not misfits[mark]]
        if not fitting:
            self.refuse("table.two-marks", min(misfits.values(), key=len)[0])
        if len(fitting) == 1:
            return fitting[0]
        doubtful = [position for position, read in numerals.items() if _has_two_values(read)]
        if likely == "unless-comma" and not any("," in self.cells[position] for position in doubtful):
            return "point"
        if likely == "if-comma" and all("," in self.cells[position] for position in doubtful):
            return "comma"
        if doubtful and likely not in MARKS:
            self.refuse("table.ambiguous-comma", doubtful[0])
        return likely if likely in MARKS else "point"

    def _units(self, numerals: dict[int, Numeral], plain: list[str], symbols: bool) -> list[Message]:
        """Percentages, one currency and brackets for a minus are read, unless the column also has another way."""
        nonzero = {k: read for k, read in numerals.items() if plain[k].strip("-0.")}
        first = next((position for position, read in nonzero.items() if read.unit), None)
        if first is not None:
            unit = nonzero[first].unit
            for position, read in nonzero.items():
                if read.unit != unit and (read.unit or unit in "%‰"):
                    self.refuse("table.two-units", position)
        bracketed = [position for position, read in nonzero.items() if read.bracketed]
        has_minus = any(plain[k].startswith("-") and not read.bracketed for k, read in nonzero.items())
        if bracketed and (has_minus or first is None and (symbols or len(bracketed) == len(plain))):
            self.refuse("table.bracketed", bracketed[0])
        examples = dict.fromkeys([*([] if first is None else [first]), *bracketed[:1]])
        return [say("table.read-as", column=self.number, cell=self.cells[k], value=plain[k]) for k in examples]


def _has_two_values(read: Numeral) -> bool:
    return None not in (read.point, read.comma) and read.point != read.comma


def _is_nearly_number(cell: str, leading: bool) -> bool:
    if is_date(cell) or _CODE.fullmatch(cell):
        return False
    if cell.startswith("="):
        return True
    if leading:
        return bool(_QUANTITY.fullmatch(cell) or re.fullmatch(r"(?:[A-Z]{3} ?[1-9]\d*|\D{0,4}\d+[.,]\d+)", cell))
    return bool(_QUANTITY.fullmatch(cell) or _ONE_NUMBER.fullmatch(cell) or re.match(r"\W*\d", cell))


def likely_mark(columns: list[list[str]], delimiter: str) -> str | None:
    """The decimal mark that a table's numbers show; failing that, what its separator says of 1,125 and 1.125."""
    shown = set[str]()
    for cells in columns:
        marked = (cell for cell in cells if not isinstance(cell, Stored) and ("," in cell or "." in cell))
        telling = (read for cell in marked if (read := numeral(cell)) and None in (read.point, read.comma))
        if read := next(telling, None):
            shown.add("point" if read.point else "comma")
    if shown:
        return shown.pop() if len(shown) == 1 else None
    return {",": "point", ";": "if-comma"}.get(delimiter, "unless-comma")
