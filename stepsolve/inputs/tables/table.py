"""The numbers of a table. Whatever is left out is named in the solution, and a table with two readings is refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stepsolve.inputs.files import decode, read_bytes
from stepsolve.inputs.tables.cells import is_number
from stepsolve.inputs.tables.columns import Column, likely_mark
from stepsolve.inputs.tables.grids import SPARE, Grid, Line, is_typed, text_grid
from stepsolve.inputs.tables.layout import Layout, filled_width, find_layout, number_columns
from stepsolve.inputs.tables.options import columns_called, listed_columns, table_options
from stepsolve.inputs.tables.summaries import row_label, summary_rows
from stepsolve.inputs.tables.workbooks import workbook_lines
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Message, say

_ROOM = 30  # rows or columns past the limit that may yet turn out to be titles, totals or labels


@dataclass(frozen=True, slots=True)
class Wanted:
    """The columns that a problem's options name. They are data; with ``only``, no others are."""

    columns: Sequence[str] = ()
    only: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    """``columns`` hold plain numbers, and ``positions`` say which of the file's columns they are, from 0.

    ``headings`` has a heading for each of the file's columns; they are empty if it has no header.
    """

    columns: list[list[str]]
    positions: list[int]
    headings: list[str]
    notes: tuple[Message, ...]

    @property
    def names(self) -> tuple[str, ...] | None:
        return tuple(self.headings[j] or f"#{j + 1}" for j in self.positions) if any(self.headings) else None


def read_file(path: Path) -> Grid | str:
    """The grid in a file, or the file's text if that is a typed matrix."""
    data = read_bytes(path)
    if path.suffix.lower() in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04"):
        return Grid(workbook_lines(data, path), path)
    text = decode(data, path).text
    return text if is_typed(text) else text_grid(text, path)


def read_table(grid: Grid, matrix_limit: str | None = None, wanted: Wanted | None = None) -> Table:
    """Data, or with ``matrix_limit`` a matrix, whose entries may also be roots and letters."""
    options, symbols, wanted = table_options(), matrix_limit is not None, wanted or Wanted()
    row_limit, column_limit = matrix_limit or "data-rows", matrix_limit or "data-columns"
    lines = _filled_lines(grid, row_limit, column_limit, wanted.only or "skip_columns" in options.given)
    skipped = options.rows("skip_rows", (line.number for line in lines))
    if not (lines := [line for line in lines if line.number not in skipped]):
        raise InputError("input.empty")
    layout = find_layout(lines, grid, symbols)
    notes = [say("table.rows-skipped", rows=_ranges(skipped))] if skipped else []
    if layout.remarks:
        notes.append(say("table.title-skipped", rows=_ranges({line.number for line in layout.remarks})))
    headings = _squared(layout, grid)
    named = {
        j
        for typed in wanted.columns
        for part in listed_columns(typed, headings)
        for j in columns_called(part, headings)
    }
    unwanted = options.columns("skip_columns", headings) if len(headings) > 1 else set()
    if wanted.only and named:
        unwanted |= set(range(len(headings))) - named
    numeric = [j for j in number_columns(layout.body) if j not in unwanted]
    forced = options.value("decimal")
    mark = forced or likely_mark([[line.cells[j] for line in layout.body] for j in numeric], grid.delimiter)
    body = _without_summaries(layout, grid, numeric, mark, symbols, notes)
    within(row_limit, len(body))

    rows, kept = [line.number for line in body], named | options.columns("keep_columns", headings)
    everything = zip(headings, zip(*(line.cells for line in body), strict=True), strict=True)
    columns = [
        Column(j + 1, heading if layout.header else None, list(cells), rows, grid.place)
        for j, (heading, cells) in enumerate(everything)
        if heading or any(cells)
    ]
    data = columns if layout.symbolic and not unwanted else _data_columns(columns, unwanted, kept, symbols, notes)
    if not data:
        raise InputError("table.no-numbers", path=grid.place)
    within(column_limit, len(data))
    within("data-cells", len(data) * len(body))
    read = [column.numbers(mark, bool(forced), symbols) for column in data]
    notes += [note for _, own in read for note in own]
    return Table([cells for cells, _ in read], [column.number - 1 for column in data], headings, tuple(notes))


def _filled_lines(grid: Grid, row_limit: str, column_limit: str, some_columns: bool) -> list[Line]:
    """The lines that hold anything. Reading stops as soon as they are past a limit."""
    lines, cells = list[Line](), 0
    widest = LIMITS[column_limit] + _ROOM * (SPARE**2 if some_columns else 1)
    room = _ROOM * (SPARE**2 if "skip_rows" in table_options().given else 1)
    for line in grid.lines:
        if not (filled := len(line.cells) - line.cells.count("")) and grid.header is None:
            continue
        lines.append(line)
        cells += max(filled - 2, 0)
        if filled > widest and any(map(is_number, line.cells)):
            within(column_limit, filled)
        within(row_limit, len(lines) - room)
        within("data-cells", cells - room * widest)
        if row_limit == "vector" and cells > widest * _ROOM:
            within(row_limit, cells)
    return lines


def _squared(layout: Layout, grid: Grid) -> list[str]:
    """Give every line of the body the table's width, and return the headings."""
    header = layout.header or []
    width = max(filled_width(layout.body[0].cells), filled_width(header) if header else 0)
    for line in layout.body:
        if len(line.cells) != width:
            own = filled_width(line.cells)
            if own > width or grid.delimiter == " ":  # spaces do not show which cell is the missing one
                raise InputError("table.ragged", path=grid.place, row=line.number, count=own, first=width)
            line.cells[:] = line.cells[:width] + [""] * (width - len(line.cells))
    within("data-cells", width * len(layout.body) // SPARE)
    return header[:width] + [""] * (width - len(header))


def _without_summaries(
    layout: Layout, grid: Grid, numeric: list[int], mark: str | None, matrix: bool, notes: list[Message]
) -> list[Line]:
    body = layout.body
    kept = table_options().rows("keep_rows", (line.number for line in body))
    if layout.symbolic:
        return body
    labels = [grid.labels[line.number] if grid.labels else row_label(line) for line in body]
    counts_rows = len(numeric) > 1 and all(line.cells[numeric[0]] == str(k) for k, line in enumerate(body, 1))
    if counts_rows and any(labels):
        numeric = numeric[1:]  # a total may have a row number like any other row
    notation = "comma" if mark in ("comma", "if-comma") else "point"
    summaries = set(summary_rows(body, labels, numeric, notation, kept, grid.place, matrix))
    notes += [say("table.summary-skipped", row=body[k].number, name=labels[k][:40]) for k in sorted(summaries)]
    return [line for k, line in enumerate(body) if k not in summaries]


def _data_columns(
    columns: list[Column], unwanted: set[int], kept: set[int], symbols: bool, notes: list[Message]
) -> list[Column]:
    data, leading = list[Column](), True
    for order, column in enumerate(columns):
        position = column.number - 1
        may_name_rows = leading and position not in kept and (order == 0 or not columns[order - 1].heading)
        if position in unwanted:
            why = "table.unwanted"
        elif column.holds_labels(leading, symbols) or may_name_rows and column.names_rows(len(columns) - 1):
            why = "table.labels"
        else:
            data.append(column)
            leading = False
            continue
        notes.append(say("table.column-skipped", column=column.number, name=column.name, why=say(why)))
    return data


def _ranges(numbers: set[int]) -> list[str]:
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    return [str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)]
