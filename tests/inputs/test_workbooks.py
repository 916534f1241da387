import re
import zipfile
from datetime import date
from fractions import Fraction

import openpyxl
import pytest

import stepsolve
from stepsolve.inputs.data import read_data
from stepsolve.inputs.tables.options import tables_read_with

XY = ((1, 2), (2, 3), (4, 4))
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in (("x", "y"), *XY):
        book.active.append(row)
    return book


@pytest.fixture
def saved(tmp_path):
    def save(book, part="", pattern="", replacement=""):
        """The workbook as a file, with one of its parts as another program would have written it."""
        book.save(tmp_path / "plain.xlsx")
        with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as changed:
            for name in plain.namelist():
                text, count = re.subn(pattern * (name == part), replacement * (name == part), plain.read(name).decode())
                assert count
                changed.writestr(name, text)
        return tmp_path / "t.xlsx"

    return save


def test_a_stale_dimension_drops_no_rows(book, saved):
    assert read_data(saved(book, SHEET, 'ref="A1:B4"', 'ref="A1:A2"')).rows == XY


def test_an_empty_fill_style(book, saved):
    assert read_data(saved(book, "xl/styles.xml", "<fill>.*?</fill>", "<fill/>")).rows == XY


@pytest.mark.parametrize("value", ["<v/>", "<v>0</v>"])
def test_a_formula_with_no_stored_value_is_named(book, saved, value):
    book.active.append(["=A4+1", "=B4+1"])
    with pytest.raises(stepsolve.InputError, match=r"“=A4\+1” in row 5, column 1.*no stored value"):
        read_data(saved(book, SHEET, "<v ?/>|<v></v>", value))


def test_a_formula_gives_its_stored_value(book, saved):
    book.active["B3"] = "=B2+1"
    assert read_data(saved(book, SHEET, "<v ?/>|<v></v>", "<v>3</v>")).rows == XY


def test_a_hidden_sheet_is_read_only_by_name(book, saved):
    other = book.create_sheet("Old", 0)
    other.append([5, 6])
    with pytest.raises(stepsolve.InputError, match="Old and Sheet.*--sheet"):
        read_data(saved(book))
    other.sheet_state, book.active = "hidden", 1
    assert read_data(saved(book)).rows == XY
    with tables_read_with(sheet="old"):
        assert read_data(saved(book)).rows == ((5, 6),)


def test_a_sheet_of_notes_is_no_table(book, saved):
    book.create_sheet("Read me", 0).append(["Measured in 2024."])
    assert read_data(saved(book)).rows == XY


def test_a_merged_header(saved):
    book = openpyxl.Workbook()
    for row in (["Report"], ["name", "hours", "scores"], [None, None, "art", "math"], ["a", 5, 1, 2], ["b", 7, 2, 3]):
        book.active.append(row)
    for cells in ("A1:D1", "A2:A3", "B2:B3", "C2:D2"):
        book.active.merge_cells(cells)
    data = read_data(saved(book))
    assert (data.names, data.rows) == (("hours", "art", "math"), ((5, 1, 2), (7, 2, 3)))


def test_formats_and_float_noise(saved):
    book = openpyxl.Workbook()
    for row in (["day", "x", "y"], [date(2024, 1, 1), 0.1 + 0.2, 1 / 3], [date(2024, 1, 2), 1.125, 2]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    assert read_data(saved(book)).rows == ((Fraction(3, 10), Fraction(1, 3)), (Fraction(9, 8), 2))
