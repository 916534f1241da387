"""Tables with two readings are refused, the option that the refusal names settles them, and clean data is read."""

import random
import re
from fractions import Fraction as F

import pandas as pd
import pytest

import stepsolve
from stepsolve.inputs.data import read_data
from stepsolve.inputs.matrices import read_matrix
from stepsolve.inputs.tables.options import tables_read_with
from stepsolve.messages.errors import LimitError

XY = ((1, 2), (2, 3), (4, 4))


@pytest.fixture(params=["file", "pasted"])
def table(request, tmp_path):
    def source(text):
        (tmp_path / "t.csv").write_text(text := text.replace(" / ", "\n"), encoding="utf-8")
        return tmp_path / "t.csv" if request.param == "file" else text

    return source


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x;y / 1;1,125 / 2;2,250", ((1, F(9, 8)), (2, F(9, 4)))),
        ('x,y / 1,"1,125" / 2,"2,250"', ((1, 1125), (2, 2250))),
        ("x;y / 1,5;1.125 / 2;2.250", ((F(3, 2), 1125), (2, 2250))),
        ("x\ty / 1\t1,125 / 2\t2,250.5", ((1, 1125), (2, F(4501, 2)))),
        ("month,x,y / 2024-01,1,2 / 2024-02,2,3 / 2024-10,4,4", XY),
        ("x,y,month / 1,2,2024/10 / 2,3,2024/11 / 4,4,2024/12", XY),
        ("name,x,y / Ann,1,2 / Bob,2,3 / Cy,4,4 / Grand Total,7,9", XY),
        ("姓名,x,y / 甲,1,2 / 乙,2,3 / 小计,3,5 / 丙,4,4 / 小计,4,4 / 总计,7,9 / 平均,2.33,3", XY),
        ("id,x,y / 1,1,2 / 2,2,3 / 3,4,4 / Total,7,9", XY),
        (",2022,2023 / A,1,2 / B,2,3 / C,4,4", XY),
        ("x,2023 / 1,2 / 2,3 / 4,4", XY),
        ("   x  y / 0  1  2 / 1  2  3 / 2  4  4", XY),
        ("| x | y | / |---|--:| / | 1 | 2 | / | 2 | 3 | / | 4 | 4 |", XY),
        ("Exported,2024 /  / x,y / 1,2 / 2,3 / 4,4 /  / Source: a survey", XY),
        ("x,rate / 1,1% / 2,12.5 %", ((1, F(1, 100)), (2, F(1, 8)))),
        ('x,cost / 1,"$1,200.50" / 2,($3.00) / 3,-$0', ((1, F(2401, 2)), (2, -3), (3, 0))),
        ("x;cost / 1;1.200,50 € / 2;3,00- ", ((1, F(2401, 2)), (2, -3))),
        ("x,gain / 1,(4.25) / 2,3", ((1, F(-17, 4)), (2, 3))),
        ("x,z,y / 1,5,2 / 2,3,3 / 3,9,4 / 4,1,1", ((1, 5, 2), (2, 3, 3), (3, 9, 4), (4, 1, 1))),
        ("day,sales / 1,2 / 2,4 / 3,6", ((1, 2), (2, 4), (3, 6))),
        ("name,x,y / A,1,2 / B,2,3 / C,3,5", ((1, 2), (2, 3), (3, 5))),
        ("major,x,y / 数学,1,2 / 物理,2,3 / 会计,4,4", XY),
        ("x,y / -,kg / 1,2 / 2,3 / 4,4", XY),
        ("n,y / Ann,70 / Bob,90 / Eve,80 / Dave,80", ((70,), (90,), (80,), (80,))),
        ("x,y / 1,1e400 / 2,3 / 3,5", ((1, 10**400), (2, 3), (3, 5))),
        ("2020,5 / 2021,7 / 2022,8", ((2020, 5), (2021, 7), (2022, 8))),
    ],
)
def test_one_reading(table, text, rows):
    assert read_data(table(text)).rows == rows


@pytest.mark.parametrize(
    ("text", "option", "rows"),
    [
        ("x\ty / 1\t1,125 / 2\t2,250", "--decimal comma", ((1, F(9, 8)), (2, F(9, 4)))),
        ("x\ty / 1\t1,125 / 2\t2,250", "--decimal point", ((1, 1125), (2, 2250))),
        ("x;y / 1;850 / 2;1.200", "--decimal comma", ((1, 850), (2, 1200))),
        ("y / 1,125 / 2,250", "--decimal comma", ((F(9, 8),), (F(9, 4),))),
        ("y / 1,125 / 2,250", "--decimal point", ((1125,), (2250,))),
        ("country,2022,2023 / A,1,2 / B,2,3 / C,4,4", "--header 1", XY),
        ("A,2022,2023 / B,2,3", "--header none", ((2022, 2023), (2, 3))),
        ("name,x,y / Ann,1,2 / Bob,2,3 / Cy,4,4 / Summe,7,9", "--skip-rows 5", XY),
        ("name,x,y / Ann,1,2 / Bob,2,3 / Cy,4,4 / ,7,9", "--skip-rows 5", XY),
        ("name,x,y / 甲,1,2 / 乙,2,3 / 一组,3,5 / 丙,4,4", "--skip-rows 4", XY),
        ("name,x,y / A,1,2 / B,2,3 / C,4,4 / Mittel,2.33,3", "--skip-rows 5", XY),
        ("name,x,y / World,7,9 / A,1,2 / B,2,3 / C,4,4", "--skip-rows 2", XY),
        ("x,y / 1,2 / 2,3 / 4,4 / 7,9", "--keep-rows 5", (*XY, (7, 9))),
        ("rownames,t,v / 1,1,2 / 2,2,3 / 3,4,4", "--skip-columns 1", XY),
        ("week,t,v / 1,1,2 / 2,2,3 / 3,4,4", "--keep-columns 1", ((1, 1, 2), (2, 2, 3), (3, 4, 4))),
        ("area,age,price / 1,2,120万 / 2,3,150万 / 4,4,90万", "--skip-columns 3", XY),
        ("area,age,price / 1,2,USD 120 / 2,3,USD 150 / 4,4,USD 90", "--skip-columns 3", XY),
        ("area,age,price / 1,2,面议 / 2,3,150 / 4,4,面议", "--skip-columns 3", XY),
        ("size,x,y / 50㎡,1,2 / 60㎡,2,3 / 70㎡,4,4", "--skip-columns 1", XY),
        ("x,y / 1,2 / 2,3 / 3,2+2 / 4,4", "--skip-rows 4", XY),
        ("n,x,y / A,1,2 / B,2,3 / C,4,4 / Total,7,9 / Std,1.5,1", "--skip-rows 6", XY),
        ("dose,10,20 / A,1,2 / B,2,3 / C,4,4", "--header 1", XY),
        ("2022,2023 / 1,2 / 2,3 / 4,4", "--header 1", XY),
        ("x,y,z / 1,2,=A2*2 / 2,3,=A3*2 / 4,4,=A4*2", "--skip-columns 3", XY),
        ("x,y / n/a,n/a / 1,2 / 2,3 / 4,4", "--skip-rows 2", XY),
    ],
)
def test_two_readings_and_the_option_that_settles_them(table, text, option, rows):
    with pytest.raises(stepsolve.InputError, match=option):
        read_data(table(text))
    name, value = option.split()
    with tables_read_with(**{name[2:].replace("-", "_"): value}):
        assert read_data(table(text)).rows == rows


def test_random_clean_tables_are_seldom_taken_for_totals():
    rng, refused = random.Random(0), 0
    for _ in range(500):
        rows = tuple((rng.randint(1, 9), rng.randint(1, 20)) for _ in range(rng.randint(3, 8)))
        try:
            assert read_data("n,x,y\n" + "".join(f"S{k},{x},{y}\n" for k, (x, y) in enumerate(rows))).rows == rows
        except stepsolve.InputError:
            refused += 1
    assert refused <= 2


def test_a_title_above_a_matrix(tmp_path):
    (tmp_path / "m.csv").write_text("Matrix A\n1,2\n3,4\n")
    assert read_matrix(tmp_path / "m.csv").rows == [[1, 2], [3, 4]]


def test_a_row_of_a_matrix_may_be_the_sum_of_the_others(table):
    assert read_matrix(table("1,2,5 / 2,3,11 / 4,4,7 / 7,9,23")).shape == (4, 3)


@pytest.mark.parametrize("typed", ["销售额（万元）", "销售额(万元)", 1])
def test_a_heading_with_wide_brackets(table, typed):
    solution = stepsolve.ols(table("销售额（万元）,广告费 / 3,1 / 5,2 / 9,4"), y=typed)
    assert list(solution.answer["coefficients"]) == [1, 2]


def test_columns_that_are_not_chosen_need_not_be_numbers(table):
    solution = stepsolve.ols(table("id,price,y / 1,120万,3 / 2,,5 / 4,90万,9"), x="id", y="y")
    assert list(solution.answer["coefficients"]) == [1, 2]


def test_the_options_work_in_commands_sheets_and_python(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text("country,2022,2023\nA,1,3\nB,2,5\nC,4,9\nD,0,0\n")
    (tmp_path / "a.sheet").write_text("ols t.csv --header 1 --skip-rows 5\n")
    assert list(stepsolve.ols(path, header=1, skip_rows=[5]).answer["coefficients"]) == [1, 2]
    for command in (("ols", path, "--header", 1, "--skip-rows", 5), ("sheet", tmp_path / "a.sheet")):
        assert re.search(r'"exact": \[\s*"1",\s*"2"\s*\]', cli(*command, "--format", "json")[1])
    assert "--skip-rows" in cli("det", "--help")[1] and "--skip-rows" not in cli("kkt", "--help")[1]


@pytest.mark.parametrize("options", [{"skip_rows": "2,9"}, {"skip_columns": "z"}, {"sheet": 1}])
def test_an_option_that_names_nothing_is_an_error(table, options):
    with pytest.raises(stepsolve.InputError, match="names nothing"):
        stepsolve.pca(table("x,y / 1,2 / 2,3 / 4,4"), **options)


def test_a_data_frame_is_judged_like_a_file():
    frame = pd.DataFrame({"x": [1, 2, 4], "y": ["2", "3", "4"], "day": pd.date_range("2024-01-01", periods=3)})
    assert read_data(frame).rows == XY
    assert read_data(pd.DataFrame([*XY, (7, 9)], index=["a", "b", "c", "Total"])).rows == XY
    with pytest.raises(stepsolve.InputError, match="120万"):
        read_data(frame.assign(price=["120万", "9万", "8万"]))
    with pytest.raises(stepsolve.InputError, match="row 2, column 1 of the data frame is empty"):
        read_data(frame.assign(x=[1, None, 3]))


def test_a_typed_month_is_not_worked_out():
    with pytest.raises(stepsolve.InputError, match="2024-01"):
        read_data("2024-01 2024-02")


@pytest.mark.parametrize("piece", ["1,", "1 ", "1;", "1\n", "\n", "[", "1", "1,2,3,4,5,6,7,8\n"])
def test_every_shape_of_oversize_meets_a_limit(tmp_path, piece):
    (tmp_path / "t.csv").write_text("1\n" * (piece == "\n") + piece * (6_000_000 // len(piece)) + "1")
    for read in (read_data, read_matrix):
        with pytest.raises(LimitError):
            read(tmp_path / "t.csv")
