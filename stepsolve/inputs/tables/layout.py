"""Which lines of a table are its title, its header, its data and its footnotes."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from stepsolve.inputs.tables.cells import PLAIN_NUMBER, is_entry, is_missing, is_number, is_word
from stepsolve.inputs.tables.grids import Grid, Line
from stepsolve.inputs.tables.options import table_options
from stepsolve.inputs.tables.summaries import row_label, stands_out
from stepsolve.messages.errors import InputError

_SAMPLE = 60  # lines that show which columns hold numbers
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but #DIV/0! is a cell
_YEARS = range(1900, 2101)


@dataclass(slots=True)
class Layout:
    """``remarks`` are the lines above and below the table. With ``symbolic``, every cell is a matrix's entry."""

    body: list[Line]
    header: list[str] | None = None
    remarks: list[Line] = field(default_factory=list)
    symbolic: bool = False


def find_layout(lines: list[Line], grid: Grid, symbols: bool) -> Layout:
    """``symbols``: letters may be entries."""
    if grid.header is not None:
        return Layout(lines, grid.header)
    told = (table_options().value("header") or "").lower()
    if told in ("none", "no", "false"):
        start = next((k for k, line in enumerate(lines) if not _is_comment(line)), 0)
        layout = Layout(lines[start:], None, lines[:start], symbols and _are_entries(lines[start:]))
    elif told:
        layout = _with_header_in(told, lines, grid)
    else:
        layout = symbols and _of_symbols(lines) or _judged(lines, grid, symbols)
    if not layout.body:
        raise InputError("table.no-rows", path=grid.place)
    end = len(layout.body)
    while end > 1 and not layout.symbolic and _is_footnote(layout.body, end - 1):
        end -= 1
    layout.remarks += layout.body[end:]
    del layout.body[end:]
    return layout


def filled_width(cells: list[str]) -> int:
    return len(cells) if cells[-1] else max((j + 1 for j, cell in enumerate(cells) if cell), default=0)


def cell_at(line: Line, j: int) -> str:
    return line.cells[j] if j < len(line.cells) else ""


def number_columns(lines: list[Line], holds: Callable[[str], bool] = is_number) -> list[int]:
    """The columns in which at least half of the lines with numbers have one."""
    sample = [{j for j, cell in enumerate(line.cells) if holds(cell)} for line in lines[:_SAMPLE]]
    counts = Counter(j for columns in sample for j in columns)
    return sorted(j for j, count in counts.items() if 2 * count >= sum(map(bool, sample)))


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _is_comment(line: Line) -> bool:
    return bool(_COMMENT.match(line.cells[0]))


def _are_entries(lines: list[Line]) -> bool:
    return all(is_entry(cell) for line in lines for cell in line.cells[: filled_width(line.cells)])


def _with_header_in(row: str, lines: list[Line], grid: Grid) -> Layout:
    position = 0 if row in ("yes", "true") else next((k for k, line in enumerate(lines) if str(line.number) == row), -1)
    if position < 0:
        raise InputError("table.bad-header", path=grid.place, value=row[:40])
    body = lines[position + 1 :]
    return Layout(body, _names(lines[position], body, grid) if body else None, lines[:position])


def _of_symbols(lines: list[Line]) -> Layout | None:
    """A matrix with letters or roots. But letters above numbers are a header, unless they make the matrix square."""
    is_wide = len(_filled(lines[-1])) > 1
    is_title = (
        _is_comment(line)
        or len(_filled(line)) == 1
        and (is_wide and is_word(line.cells[0]) or not _are_entries([line]))
        for line in lines
    )
    start = next((k for k, title in enumerate(is_title) if not title), 0)
    first, *rest = body = lines[start:]
    if all(all(map(is_number, _filled(line))) for line in body) or not _are_entries(body):
        return None
    names_only = all(re.fullmatch(r"[^\W\d]\w*", cell) for cell in _filled(first))
    numbers_below = rest and all(all(map(is_number, _filled(line))) for line in rest)
    if names_only and numbers_below and len(body) != filled_width(first.cells):
        return None
    return Layout(body, None, lines[:start], symbolic=True)


def _judged(lines: list[Line], grid: Grid, symbols: bool) -> Layout:
    """The header is the last line of names above the first line that has all its numbers."""
    numeric = number_columns([line for line in lines[:_SAMPLE] if not _is_comment(line)])
    if not numeric:
        return Layout(lines[1:], _names(lines[0], lines[1:] or lines, grid))
    complete = (not _is_comment(line) and all(is_number(cell_at(line, j)) for j in numeric) for line in lines)
    first = next((k for k, is_complete in enumerate(complete) if is_complete), min(len(lines), _SAMPLE) - 1)
    below = lines[first:]
    headers = [k for k in range(first) if _is_header(lines[k], below, numeric, grid)]
    if len(below) > 1 and _has_empty_corner(below, numeric) and (not headers or _are_years(below[0], numeric)):
        headers.append(first)
    if headers:
        return _under(headers, lines, numeric, grid)
    has_numbers = (not _is_comment(line) and any(is_number(cell_at(line, j)) for j in numeric) for line in lines)
    start = next(k for k, is_data in enumerate(has_numbers) if is_data)
    if start and not symbols and _may_be_one_column(lines[start - 1], lines[start:], grid):
        row = lines[start]
        raise InputError("table.one-column-or-two", path=grid.place, row=row.number, cell=",".join(row.cells))
    if _may_be_header(lines[start], lines[start + 1 : start + _SAMPLE], numeric):
        raise InputError("table.header-or-data", path=grid.place, row=lines[start].number, cells=_filled(lines[start]))
    return Layout(lines[start:], None, lines[:start])


def _is_header(line: Line, below: list[Line], numeric: list[int], grid: Grid) -> bool:
    names, width = _names(line, below, grid), filled_width(below[0].cells)
    if grid.delimiter == " " and len(names) != width:
        return False
    above_numbers = [names[j] for j in numeric if j < len(names)]
    is_lone = len(_filled(line)) == 1 < len(_filled(below[0]))
    is_title = is_lone and cell_at(line, next(j for j, cell in enumerate(below[0].cells) if cell)) != ""
    if is_title or not any(map(is_word, above_numbers)):
        return False
    years = [j for j in numeric if is_number(cell_at(line, j))]
    return not years or _are_years(line, years) and not _holds_years(below, years)


def _names(line: Line, below: list[Line], grid: Grid) -> list[str]:
    names, width = line.cells, filled_width(below[0].cells)
    if _is_comment(line):
        names = names[1:] if names[0] == "#" and len(names) > width else [names[0].lstrip("# "), *names[1:]]
    if grid.delimiter and len(names) == width - 1 > 1:  # R and pandas give the row names no heading
        row_names = [cell_at(row, 0) for row in below]
        if len(set(row_names)) == len(row_names) and not any("." in name and is_number(name) for name in row_names):
            names = ["", *names]
    return [" ".join(name.split()) for name in names]


def _under(headers: list[int], lines: list[Line], numeric: list[int], grid: Grid) -> Layout:
    """A header of two lines has merged cells above the names, or units below them."""
    last = headers[-1]
    body = lines[last + 1 :]
    names = _names(lines[last], body, grid)
    upper = lines[last - 1] if last and lines[last - 1].number + 1 == lines[last].number else None
    if upper is None or _is_comment(upper) or len(_filled(upper)) < 2 or grid.delimiter == " ":
        return Layout(body, names, lines[:last])
    if len(_filled(upper)) == len(set(_filled(upper))) == len(_filled(body[0])) and last - 1 in headers:
        if any(name.strip("-–—/") and not is_word(name) for name in names):
            return Layout(lines[last:], _names(upper, body, grid), lines[: last - 1])
        if len(_filled(lines[last])) < len(_filled(upper)) or any(_is_unit(cell_at(lines[last], j)) for j in numeric):
            return Layout(body, _names(upper, body, grid), [*lines[: last - 1], lines[last]])
    width = filled_width(body[0].cells)
    names += [""] * (width - len(names))
    merged = [name or (cell_at(upper, j) if j < width else "") for j, name in enumerate(names)]
    return Layout(body, merged, lines[:last])


def _is_unit(cell: str) -> bool:
    return cell.startswith(("(", "[", "（")) or not any(map(str.isalpha, cell))


def _has_empty_corner(lines: list[Line], numeric: list[int]) -> bool:
    """Years, or pandas' 0, 1, 2, beside an empty cell that has the names of the rows under it."""
    first, *rest = lines[:_SAMPLE]
    counted = [cell for cell in first.cells if cell] == list(map(str, range(len(_filled(first)))))
    return not first.cells[0] and all(line.cells[0] for line in rest) and (counted or _are_years(first, numeric))


def _are_years(line: Line, columns: list[int]) -> bool:
    cells = [cell_at(line, j) for j in columns]
    if not all(len(cell) == 4 and cell.isdecimal() and int(cell) in _YEARS for cell in cells):
        return False
    steps = [int(later) - int(earlier) for earlier, later in pairwise(cells)]
    return all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)


def _holds_years(lines: list[Line], columns: list[int]) -> bool:
    return all(_are_years(line, [j]) for line in lines[:_SAMPLE] for j in columns)


def _may_be_header(line: Line, below: list[Line], numeric: list[int]) -> bool:
    """Whether a first line of numbers is a run, such as years or 0, 1, 2, that is unlike the numbers under it."""
    cells = [cell_at(line, j) for j in numeric]
    if not line.cells[0] and numeric[0] == 0 and below and _is_count(cells[1:]):
        return True
    if not below or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    run = list(map(int, cells))
    columns = [[float(cell) for row in below if PLAIN_NUMBER.fullmatch(cell := cell_at(row, j))] for j in numeric]
    apart = all(map(_stands_apart, run, columns))
    if _are_years(line, numeric):
        return not _holds_years(below, numeric) and (len(run) > 1 or apart)
    steps = {later - earlier for earlier, later in pairwise(run)}
    if len(steps) != 1 or min(steps) <= 0 or len(below) < 3:
        return False
    if stands_out(0, [row_label(row) for row in (line, *below)]) or _is_count(cells) and len(run) > 3:
        return True
    only_whole_line = all(sum(not value.is_integer() for value in column) > 2 for column in columns)
    return (_is_count(cells) or len(run) > 2) and (apart or only_whole_line)


def _is_count(cells: list[str]) -> bool:
    return cells == list(map(str, range(len(cells)))) != []


def _stands_apart(value: int, column: list[float]) -> bool:
    low, high = min(column, default=0.0), max(column, default=0.0)
    return max(low - value, value - high) > 2 * (high - low) + 1


def _may_be_one_column(above: Line, body: list[Line], grid: Grid) -> bool:
    """One name above lines such as 1,125 is a title above two columns, or the heading of one."""
    is_heading = len(above.cells) == 1 and above.number + 1 == body[0].number and not _is_comment(above)
    has_commas = grid.delimiter == "," and len(body[0].cells) > 1
    return is_heading and has_commas and all(is_number(",".join(line.cells)) for line in body[:_SAMPLE])


def _is_footnote(body: list[Line], position: int) -> bool:
    """A comment, or a lone text that cannot be the name of a row whose numbers are missing."""
    line, above = body[position], body[position - 1]
    if len(_filled(line)) > 1 or len(_filled(body[0])) == 1:
        return _is_comment(line) and not any(map(is_number, line.cells[1:]))
    set_apart = line.number > above.number + 1 or len(_filled(above)) == 1
    is_prose = bool(re.search(r"[:：]|\w \w+ \w", _filled(line)[0]))
    return (
        _is_comment(line) or not is_missing(_filled(line)[0]) and is_word(_filled(line)[0]) and (set_apart or is_prose)
    )
