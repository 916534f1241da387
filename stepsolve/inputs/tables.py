"""Tables as people save them: a title, a header, a column of labels, empty rows, decimal commas.

Whatever is left out is named in the solution. A cell that should be a number and is not one is an error.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from stepsolve.inputs.entries import NUMBER, entry_term
from stepsolve.inputs.grids import Grid, Line, read_grid
from stepsolve.inputs.typed import Cells, rectangular, typed_cells
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import names_in

_MISSING = re.compile(r"|-+|\?|n/?a|nan|null|none|inf|#.*[!?]|#N/A", re.IGNORECASE)
_COMMA_DECIMAL = re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:[. \u00a0\u202f]\d{3})+),\d+(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[,' \u00a0\u202f]\d{3})+(?:\.\d+)?")
_DOTTED_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but #DIV/0! is a cell
_BRACKETED = re.compile(r"\([\d.,]+\)")
_SUMMARIES = ("total", "totals", "sum", "mean", "average", "合计", "总计", "总和", "平均", "平均值", "均值")
_INDEX_HEADERS = ("", "unnamed: 0", "id", "index", "no.", "序号", "编号", "学号")


@dataclass(frozen=True, slots=True)
class Sheet:
    """The numeric part of a file. ``columns`` and each line's number say where it stood."""

    lines: list[Line]
    columns: list[int]
    header: list[str] | None
    notes: tuple[Message, ...] = ()


def is_number(cell: str) -> bool:
    """Whether a cell is a number in any spelling, such as 1/2 or sqrt(2)."""
    if NUMBER.fullmatch(cell) or _COMMA_DECIMAL.fullmatch(cell) or _GROUPED.fullmatch(cell):
        return True
    if not re.search(r"\d|^-?(pi|π)$", cell) or _DATE.fullmatch(cell):
        return False
    try:
        return {name.key for name in names_in(entry_term(cell))} <= {"i", "j", "I"}
    except InputError:
        return False


def _is_word(cell: str) -> bool:
    """Whether a cell could not be an entry even of a matrix with symbols."""
    try:
        entry_term(cell)
    except InputError:
        return not is_number(cell)
    return bool(_DATE.fullmatch(cell))


def matrix_cells(path: Path, limit: str) -> tuple[Cells, tuple[Message, ...]]:
    found = read_sheet(read_grid(path), path, limit, limit, symbols=True)
    if isinstance(found, str):
        return rectangular(typed_cells(found)), ()
    skipped = (say("table.header-skipped", names=found.header),) if found.header else ()
    return [list(line.cells) for line in found.lines], (*skipped, *found.notes)


def read_sheet(grid: Grid, path: Path, row_limit: str, column_limit: str, symbols: bool = False) -> Sheet | str:
    """The table in a file, or the file's text if that is a typed matrix."""
    if grid.typed is not None:
        return grid.typed
    lines: list[Line] = []
    for line in grid.lines:
        if any(line.cells):
            lines.append(line)
            within(row_limit, len(lines) - 10)  # room for a title and a header
            within("data-cells", (len(lines) - 10) * min(len(line.cells) - 2, LIMITS[column_limit]))
            if len(line.cells) > LIMITS[column_limit]:
                within(column_limit, sum(map(bool, line.cells)) - 10)
    if not lines:
        raise InputError("input.empty")
    start = _first_data_line(lines, symbols)
    body = lines[start:]
    header = _header(lines[start - 1], body) if start else None
    titles = lines[: start - bool(header)]
    notes = [say("table.title-skipped", rows=[line.number for line in titles])] if titles else []
    while len(body) > 1 and body[-1].cells[0].lower().strip(":") in _SUMMARIES:
        last = body.pop()
        notes.append(say("table.summary-skipped", row=last.number, name=last.cells[0]))
    width = max(_filled_width(line.cells) for line in (*body[:1], *([Line(0, header)] if header else [])))
    for line in body:
        if (own := _filled_width(line.cells)) > width or len(line.cells) < width:
            raise InputError("table.ragged", path=path, row=line.number, count=own, first=width)
    columns = []
    for j in range(width):
        name, cells = header[j] if header else None, [line.cells[j] for line in body]
        if _is_label(name, cells, symbols, j):
            notes.append(say("table.column-skipped", column=j + 1, name=name or cells[0]))
        elif name or any(cells):
            columns.append(j)
    if not columns:
        raise InputError("table.no-numbers", path=path)
    kept = [Line(line.number, [line.cells[j] for j in columns]) for line in body]
    within(row_limit, len(kept))
    within(column_limit, len(columns))
    sheet = Sheet(kept, columns, header and [header[j] for j in columns], tuple(notes))
    _settle_numbers(sheet, path, grid.delimiter, symbols)
    return sheet


def _filled_width(cells: list[str]) -> int:
    return len(cells) if cells[-1] else max(j for j, cell in enumerate(cells) if cell) + 1


def _first_data_line(lines: list[Line], symbols: bool) -> int:
    """Data starts at the first line that has numbers where the last lines do, and is not a short title."""
    width = max(sum(map(bool, line.cells)) for line in lines[:20])
    for position, line in enumerate(lines[:20]):
        filled = [cell for cell in line.cells if cell]
        words = sum(map(_is_word, filled))
        if _COMMENT.match(line.cells[0]) or words and 2 * len(filled) <= width + 1 and not is_number(filled[0]):
            continue
        if any(map(is_number, filled)) and not _is_numbered_header(line, lines[position + 1 :]):
            return position
        rest = lines[position + 1 :]
        numeric_below = rest and all(is_number(cell) or _is_word(cell) for each in rest[:20] for cell in each.cells)
        if symbols and not words and not (numeric_below and len(rest) + 1 != len(filled)):
            return position
    return len(lines[:20]) - 1


def _is_numbered_header(line: Line, rest: list[Line]) -> bool:
    """A header such as ``name,2023,2024`` cannot be told from data, but pandas' ``,0,1,2`` can."""
    return bool(rest) and not line.cells[0] and bool(rest[0].cells[0]) and line.cells[1:3] in (["0", "1"], ["0"])


def _header(line: Line, body: list[Line]) -> list[str] | None:
    cells, width = [cell.lstrip("# ") for cell in line.cells], _filled_width(body[0].cells)
    cells = cells[1:] if line.cells[0] == "#" and len(cells) > width else cells
    if len(cells) == width - 1 > 1:  # R leaves out the name of the column of row names
        cells = ["", *cells]
    filled = sum(map(bool, cells))
    return cells if len(cells) >= width and filled >= sum(map(bool, body[0].cells)) - 1 + (filled < 2 < width) else None


def _is_label(name: str | None, cells: list[str], symbols: bool, position: int) -> bool:
    if position == 0 and name is not None and name.lower() in _INDEX_HEADERS and all(map(str.isdecimal, cells)):
        return len(cells) > 1 and len(set(cells)) == len(cells)
    sample = [cell for cell in cells[:200] if not _MISSING.fullmatch(cell)]
    if (
        not sample
        or any(map(is_number, sample))
        or any(re.fullmatch(r"[$€£¥￥]?[-\d.,]+ ?[%€元]?", c) and not _DATE.fullmatch(c) for c in sample)
    ):
        return False
    return not symbols or name is not None or any(map(_is_word, sample))


def _settle_numbers(sheet: Sheet, path: Path, delimiter: str, symbols: bool) -> None:
    """Rewrite decimal commas and digit groups in place, and refuse a cell that is no number."""
    odd = [(line, j) for line in sheet.lines for j, cell in enumerate(line.cells) if not NUMBER.fullmatch(cell)]
    cells = [line.cells[j] for line, j in odd]
    commas = any(_COMMA_DECIMAL.fullmatch(cell) and not _GROUPED.fullmatch(cell) for cell in cells)
    groups = any(_GROUPED.fullmatch(cell) and not _COMMA_DECIMAL.fullmatch(cell) and "," in cell for cell in cells)
    if commas:
        odd += [
            (line, j) for line in sheet.lines for j, cell in enumerate(line.cells) if _DOTTED_GROUPS.fullmatch(cell)
        ]
    for line, j in odd:
        cell = line.cells[j]
        place = {"path": path, "row": line.number, "column": sheet.columns[j] + 1, "cell": cell[:40]}
        if _COMMA_DECIMAL.fullmatch(cell) or _DOTTED_GROUPS.fullmatch(cell):
            points = (
                delimiter == "," or any("." in c for each in sheet.lines[:50] for c in each.cells)
                if not commas
                else False
            )
            if commas == (groups or points) and (commas or delimiter != ";"):
                raise InputError("table.ambiguous-comma", **place)
            if not (groups or points):
                line.cells[j] = re.sub(r"[.\s]", "", cell).replace(",", ".")
                continue
        if _GROUPED.fullmatch(cell):
            line.cells[j] = re.sub(r"[,'\s]", "", cell)
        elif _BRACKETED.fullmatch(cell):
            raise InputError("table.bracketed", **place)
        elif not cell:
            raise InputError("table.empty-cell", **place)
        elif _is_word(cell) or _MISSING.fullmatch(cell) or not symbols and not is_number(cell):
            raise InputError("table.not-a-number", **place)
