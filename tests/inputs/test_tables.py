from fractions import Fraction

import openpyxl
import pytest

import stepsolve
from stepsolve.inputs.data import read_data
from stepsolve.inputs.files import files_from
from stepsolve.inputs.matrices import read_matrix

ROWS = ((Fraction(3, 2), 2), (3, Fraction(-17, 4)), (5, 6))
CLEAN = "身高,体重\n1.5,2\n3,-4.25\n5,6\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="table.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", ",\n\n,,\n"),
        "2024 年体检结果\n\n" + CLEAN,
        "体检结果,,\n姓名,身高,体重\n张三,1.5,2\n李四,3,-4.25\n王五,5,6\n",
        "姓名,身高,体重\n张三,1.5,2\n李四,3,-4.25\n王五,5,6\n合计,9.5,3.75\n",
        ",身高,体重\n0,1.5,2\n1,3,-4.25\n2,5,6\n",
        '"身高","体重"\n"1.5","2"\n"3","-4.25"\n"5","6"',
    ],
)
def test_a_table_as_people_save_it(saved, text, encoding):
    data = read_data(saved(text, encoding))
    assert (data.rows, data.names) == (ROWS, ("身高", "体重"))


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Results"], [], ["name", "x", "y"], ["a", 1.5, 2], ["b", 3, -4.25], ["c", 5.0, "6"]):
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    assert read_data(tmp_path / "table.xlsx").rows == ROWS


def test_a_pasted_table_keeps_its_names():
    data = read_data(CLEAN.replace(",", "\t"))
    assert (data.rows, data.names) == (ROWS, ("身高", "体重"))


def test_what_is_left_out_is_named_beside_the_solution(saved):
    solution = stepsolve.pca(saved("Results\nname,x,y\nann,1,2\nbob,3,5\ncat,4,4\n"), k=1)
    notes = " ".join(solution.notes)
    assert "Row 1 of the file is a title" in notes and "Column 1 (name) holds labels" in notes
    assert "holds labels" not in solution.markdown()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,2\n3,\n5,6\n", "row 3, column 2.*empty"),
        ("x,y\n1,2\n\n3,n/a\n5,6\n", "“n/a” in row 4, column 2"),
        ("x,y\n1,oops\n3,4\n5,6\n", "“oops” in row 2, column 2"),
        ("oops,2\n3,4\n5,6\n", "“oops” in row 1, column 1"),
        ("x,y\n1,2\n3,4,5\n", "Row 3.*3 cells"),
        ("x\ty\n1,234\t2\n3\t4\n", "“1,234” in row 2, column 1.*ambiguous"),
        ("x,y\n#DIV/0!,2\n3,4\n5,6\n", "row 2, column 1"),
        ("x,y\n1,(4.25)\n3,-4\n", "row 2, column 2.*ambiguous"),
        ("x,y\n1,5%\n3,7\n", "“7” in row 3, column 2.*another unit"),
        ("x,y\n", "“x” in row 1, column 1"),
        ("\n\n", "empty"),
    ],
)
def test_a_bad_cell_is_named_by_row_and_column(saved, text, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        read_data(saved(text))


@pytest.mark.parametrize(
    "text", ["1,2\n3,4\n", "1 2; 3 4", "[[1 2]\n [3 4]]", "a,b\n1,2\n3,4\n", "1 2;\n3 4;\n", "# a comment\n1 2\n3 4\n"]
)
def test_a_matrix_in_a_file(saved, text):
    assert read_matrix(saved(text, name="m.txt")).rows == [[1, 2], [3, 4]]


def test_a_file_may_hold_symbols(saved):
    assert str(stepsolve.det(saved("a,b\n1,2\n")).answer["det"]) == "2*a - b"


def test_file_names_can_be_turned_off(saved):
    with files_from(None), pytest.raises(stepsolve.InputError):
        read_matrix(saved("1,2\n3,4\n"))


@pytest.mark.parametrize(
    ("text", "encoding"), [("3,−4\n1,2\n", "utf-8"), ("3，-4\n1，2\n", "gbk"), ("Größe;Maß\n3;-4\n1;2\n", "cp1252")]
)
def test_a_short_file_is_not_taken_for_another_encoding(saved, text, encoding):
    assert read_data(saved(text, encoding)).rows == ((3, -4), (1, 2))
