"""A csv, tsv, txt or xlsx file as numbered rows of text cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stepsolve.inputs.files import decode, read_bytes
from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.syntax.tokens import narrow


class Line(NamedTuple):
    number: int  # in the file, from 1
    cells: list[str]


class Grid(NamedTuple):
    lines: Iterator[Line]
    delimiter: str  # empty for a workbook
    typed: str | None = None  # the whole text, if it is a typed matrix and no table


def read_grid(path: Path) -> Grid:
    data = read_bytes(path)
    if path.suffix.lower() in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04"):
        return Grid(_sheet(data, path), "")
    return text_grid(decode(data, path).text, path)


def text_grid(text: str, path: Path) -> Grid:
    if not text.isascii():
        text = narrow(text).replace("−", "-").replace("\u3000", " ")
    text = re.sub(r"(?m)^```.*$", "", text) if "```" in text else text
    if declared := re.match(r"sep=(.)(?=\r?\n)", text):
        return Grid(_delimited(text[declared.end() :], declared[1], path), declared[1])
    body = text.strip()
    one_line = "\n" not in body and "\r" not in body
    if re.match(r"[\[({$\\]|(\w+\.)?(array|Matrix)\(|\w+\s*=", body) and re.search(r"[\])}$]$", body) or one_line:
        return Grid(iter(()), "", body)
    delimiter = _delimiter(body[:20_000].splitlines()[:200])
    return Grid(_delimited(text, delimiter, path), delimiter)


def _delimiter(lines: list[str]) -> str:
    """The first separator that most lines have. A semicolon or tab outranks a comma, which may be decimal."""
    filled = [re.sub(r'"[^"]*"', "x", line).strip(" ").removesuffix(";") for line in lines if line.strip(" \t,;")]
    body = [line for line in filled if re.search(r"\d", line)][-50:] or filled
    for mark in "\t;|,":
        if 2 * sum(mark in line for line in body) > len(body):
            spaced = mark == "," and all(re.fullmatch(r"\S*\d,\d\S*( +\S+)+|\S+( +\S+)* +\S*\d,\d.*", x) for x in body)
            return " " if spaced and not any(re.search(r", |[A-Za-z]", line) for line in body) else mark
    return " " if any(re.search(r"\d\s+[-+.\d]", line) for line in body) or not any("," in x for x in body) else ","


def _delimited(text: str, delimiter: str, path: Path) -> Iterator[Line]:
    if delimiter == " ":
        for number, line in enumerate(io.StringIO(text, newline=None), 1):
            yield Line(number, [each.strip('"') for each in re.findall(r'"[^"]*"|\S+', line.strip().removesuffix(";"))])
        return
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield Line(reader.line_num, [each.strip() for each in cells])
    except csv.Error as error:
        raise InputError("file.unreadable", path=path, why=str(error)) from None


def _sheet(data: bytes, path: Path) -> Iterator[Line]:
    from openpyxl import load_workbook

    try:
        within("unpacked-bytes", sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        filled = [sheet for sheet in book.worksheets if any(any(row) for row in sheet.iter_rows(values_only=True))]
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise InputError("file.not-workbook", path=path) from None
    if len(filled) > 1:
        raise InputError("file.several-sheets", path=path, names=[sheet.title for sheet in filled])
    for sheet in filled or book.worksheets[:1]:
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Line(number, list(map(_cell_text, row)))


def _cell_text(value: object) -> str:
    """A spreadsheet keeps 15 digits, so 0.1 + 0.2 is 0.3."""
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else narrow(str(value)).strip()
