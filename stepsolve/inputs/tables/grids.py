"""Text or a data frame as numbered rows of text cells."""

import csv
import numbers
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from stepsolve.inputs.floats import Stored, stored
from stepsolve.inputs.tables.cells import Place, is_number
from stepsolve.inputs.tables.options import table_options
from stepsolve.limits import LIMITS, within
from stepsolve.messages.errors import InputError

_TYPED = re.compile(
    r"""\s* (?:>+\s*)? (?: (?:[\[({$\\（【]|[\w.]+\s*\(|\S+\s*[=＝]|\S+\s*<-)
        .* [\])}$）】] (?:\.T|')? \s*;?\s* \Z  # in brackets
        | \S+\s*=[ \t]*\n | \[,1\] | \d+×\d+\ \w+\{ )  # as MATLAB, R and Julia print""",
    re.S | re.X,
)
_RULE = re.compile(r"(?m)^(?:```.*|[ |:+]*[-=]{3}[-= |:+]*)$")  # a fence, or a line of a Markdown table
_WIDE_SEPARATOR = re.compile(r"(（[^（）\n]{0,60}）)|[，；]")
_SAMPLE = 20_000  # characters that show what the separator is
SPARE = 4  # how many times its limit a table may seem to hold, for empty rows and cells, before it is read


class Line(NamedTuple):
    number: int  # in the file, from 1
    cells: list[str]


class Grid(NamedTuple):
    """A data frame has its ``header``, and perhaps ``labels`` for its rows, apart from its lines."""

    lines: Iterator[Line]
    place: Place
    delimiter: str = ""
    header: list[str] | None = None
    labels: dict[int, str] | None = None


def is_typed(text: str) -> bool:
    """Whether text is a typed matrix, and no table: it is one line, or in the notation of a language."""
    body = text.strip()
    return "\n" not in body and "\r" not in body or r"\begin" in body or bool(_TYPED.match(body))


def text_grid(text: str, place: Place) -> Grid:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    within("data-rows", text.count("\n") // SPARE)
    within("data-cells", sum(map(text.count, ",;\t|，；")) // SPARE)
    if not text.isascii():
        text = _WIDE_SEPARATOR.sub(lambda mark: mark[1] or ("," if mark[0] == "，" else ";"), text)
    text = _RULE.sub("", text)
    if declared := re.match(r"sep=(.)(?=\n)", text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(text.lstrip()[:_SAMPLE].splitlines()[:200])
    return Grid(_spaced(text) if delimiter == " " else _delimited(text, delimiter, place), place, delimiter)


def _delimiter(lines: list[str]) -> str:
    """The first separator that most lines have. A semicolon or tab outranks a comma, which may be decimal."""
    filled = [re.sub(r'"[^"]*"', "0", line).strip(" ").removesuffix(";") for line in lines if line.strip(" \t,;")]
    body = [line for line in filled if re.search(r"\d", line)][-50:] or filled
    most_have = [mark for mark in "\t;|," if 2 * sum(mark in line for line in body) > len(body)]
    if most_have and most_have != [","]:
        return most_have[0]
    if "decimal" in table_options().given and all(map(is_number, filled[1:])) and "," not in "".join(filled[:1]):
        return "\t"  # one column
    if "decimal" in table_options().given and table_options().given["decimal"] == ["comma"]:
        return "," if any('"' in line for line in lines) and most_have else " "
    if most_have:
        in_numbers = all(len(line.split()) > 1 and all(map(is_number, line.split())) for line in body)
        return " " if in_numbers and not any("," in line for line in filled if line not in body) else ","
    return " " if any(re.search(r"\S\s+[-+.\d]", line) for line in body) or "," not in "".join(body) else ","


def _lines(text: str) -> Iterator[str]:
    """One line at a time, so that a table past a limit is refused before the rest is cut up."""
    for line in re.finditer(r".*\n|.+", text):
        if line.end() - line.start() > LIMITS["formula"]:
            within("data-columns", line.end() - line.start())
        yield line[0]


def _spaced(text: str) -> Iterator[Line]:
    for number, line in enumerate(_lines(text), 1):
        cells = re.findall(r'"[^"]*"|(?:\S|(?<=\d)[\u00a0\u202f](?=\d))+', line.strip().removesuffix(";"))
        yield Line(number, [cell.strip('"') for cell in cells])


def _delimited(text: str, delimiter: str, place: Place) -> Iterator[Line]:
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield Line(reader.line_num, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise InputError("file.unreadable", path=place, why=str(error)) from None


def frame_grid(frame: Any, place: Place) -> Grid:
    """A pandas data frame. Its rows are numbered from 1, whatever its index."""
    count, width = frame.shape
    within("data-rows", count)
    within("data-cells", count * min(width, LIMITS["data-columns"]))
    within("data-columns", width // SPARE**2)
    series = [frame.iloc[:, j] for j in range(width)]
    columns = [
        ["" if missing else _frame_cell(value) for value, missing in zip(_values(column), column.isna(), strict=True)]
        for column in series
    ]
    lines = (Line(number, list(cells)) for number, cells in enumerate(zip(*columns, strict=True), 1))
    labels = dict(enumerate(map(str, frame.index), 1)) if any(isinstance(each, str) for each in frame.index) else None
    return Grid(lines, place, header=list(map(str, frame.columns)), labels=labels)


def _values(column: Any) -> Any:
    """Python's own numbers are quicker, but only NumPy's say that they are in single precision."""
    return column.to_numpy() if getattr(column.dtype, "itemsize", 8) < 8 else column.tolist()


def _frame_cell(value: Any) -> str:
    if isinstance(value, bool) or getattr(getattr(value, "dtype", None), "kind", "") == "b":
        return Stored(int(value))
    return stored(value) if isinstance(value, numbers.Real | Decimal) else str(value).strip()
