"""One sheet of an xlsx workbook as numbered rows of text cells."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from stepsolve.inputs.floats import stored
from stepsolve.inputs.tables.cells import Uncomputed, is_number
from stepsolve.inputs.tables.grids import SPARE, Line
from stepsolve.inputs.tables.options import columns_called, table_options
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, StepsolveError

_PIECE = 1 << 20
_ROOM = 100  # rows or cells for a title, a header and totals


class _Unstyled(zipfile.ZipFile):
    """A workbook without its fonts, fills and borders, which programs write in ways that openpyxl rejects."""

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        content = super().read(name, pwd)
        if name != "xl/styles.xml":
            return content
        styles = ElementTree.fromstring(content)
        styles[:] = [part for part in styles if part.tag.endswith(("numFmts", "cellXfs"))]  # these mark the dates
        for style in styles.iterfind("*/{*}xf"):
            style[:] = []
        return bytes(ElementTree.tostring(styles))


def workbook_lines(data: bytes, path: Path) -> Iterator[Line]:
    with _reading(path):
        archive = _Unstyled(io.BytesIO(data))
        within("unpacked-bytes", sum(part.file_size for part in archive.infolist()))
        sheet = _chosen_sheet(_open(data, values=False), archive, path)
        sheet.reset_dimensions()  # the size that the file states may be stale
        # A program that cannot calculate stores 0 for each formula, and asks for a calculation on opening.
        zeros_are_blanks = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
        results, seen = None, 0
        for number, row in enumerate(sheet.iter_rows(), 1):
            within("data-cells", (seen := seen + len(row)) // SPARE)
            if results is None and any(cell.data_type == "f" for cell in row):
                calculated = _open(data, values=True)[sheet.title]
                calculated.reset_dimensions()
                results = calculated.iter_rows(min_row=number)
            pairs = zip(row, next(results) if results else row, strict=True)
            if row:
                yield Line(number, [_text(cell, result, zeros_are_blanks) for cell, result in pairs])


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except StepsolveError:
        raise
    except (zipfile.BadZipFile, zlib.error, LookupError, OSError, SyntaxError, TypeError, ValueError):
        raise InputError("file.not-workbook", path=path) from None


def _open(data: bytes, values: bool) -> Any:
    """openpyxl gives either the formulas or their stored values."""
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
    reader.archive = _Unstyled(io.BytesIO(data))
    for name in reader.archive.namelist():
        if name.startswith("xl/worksheets/") and "sheet" not in table_options().given and not values:
            _refuse_oversize(reader.archive, name, SPARE)
    with warnings.catch_warnings(action="ignore"):
        reader.read()
    return reader.wb


def _chosen_sheet(book: Any, archive: zipfile.ZipFile, path: Path) -> Any:
    names = [sheet.title for sheet in book.worksheets]
    if (wanted := table_options().value("sheet")) is not None:
        sheets = [book.worksheets[k] for k in columns_called(wanted, names)]
        if len(sheets) != 1:
            raise InputError("file.no-sheet", path=path, name=wanted[:40], names=names)
    else:
        filled = list(filter(_has_table, book.worksheets)) or book.worksheets[:1]
        sheets = [sheet for sheet in filled if sheet.sheet_state == "visible"]
        if len(sheets) != 1:
            key = "file.several-sheets" if sheets else "file.hidden-sheets"
            raise InputError(key, path=path, names=[sheet.title for sheet in sheets or filled])
    _refuse_oversize(archive, sheets[0]._worksheet_path, 1)
    return sheets[0]


def _has_table(sheet: Any) -> bool:
    """Whether a sheet could be the table: it has a number, a formula or two cells side by side, unlike mere notes."""
    sheet.reset_dimensions()
    rows = ([str(value) for value in row if value is not None] for row in sheet.iter_rows(values_only=True))
    return any(len(cells) > 1 or is_number(cells[0]) or cells[0].startswith("=") for cells in rows if cells)


def _refuse_oversize(archive: zipfile.ZipFile, name: str, spare: int) -> None:
    """Counting tags is a hundred times quicker than parsing them."""
    rows = cells = -_ROOM
    with archive.open(name) as part:
        while piece := part.read(_PIECE):
            rows += piece.count(b"</c></row>")
            cells += piece.count(b"</v>")
            within("data-rows", rows // spare)
            within("data-cells", (cells - 2 * rows) // spare)


def _text(cell: Any, result: Any, zeros_are_blanks: bool) -> str:
    value = result.value
    if cell.data_type == "f" and (value is None and result.data_type == "n" or zeros_are_blanks and value == 0):
        return Uncomputed(cell.value if isinstance(cell.value, str) else "=")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return stored(value)
    return "" if value is None else str(value).strip()
