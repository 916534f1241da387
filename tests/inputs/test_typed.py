from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp

import stepsolve
from stepsolve.inputs.matrices import read_matrix

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    "source",
    [
        "-1 0.5; 3 4",
        "-1, 1/2; 3, 4;",
        "-1 .5\n3\t4\n",
        "[-1 0.5; 3 4]",
        "[[-1, 0.5], [3, 4]]",
        "[[-1.   0.5]\n [ 3.   4. ]]",
        "[[-1.e+00 5.e-01][3.e+00 4.e+00]]",
        "A = np.array([[-1, 0.5], [3, 4]], dtype=float)",
        "Matrix([[-1, 1/2], [3, 4]])",
        "{{-1, 1/2}, {3, 4}}",
        "((-1, 0.5), (3, 4))",
        "(-1, 0.5), (3, 4)",
        "（-1，0.5）（3，4）",
        "－１，０．５；３，４",
        "−1 ½; 3 4".replace("½", "1/2"),
        "[[-1, 3], [0.5, 4]].T",
        r"$\begin{pmatrix}-1 & \frac12 \\ 3 & 2^2 \\ \end{pmatrix}$",
        r"\left[\begin{array}{c|c}{-1}&{0.5}\\3&4\end{array}\right]",
        r"\frac{1}{2}\begin{bmatrix}-2&1\\6&8\end{bmatrix}",
        r"-1 & \frac{1}{2} \\ 3 & \sqrt{16}",
        [[-1, HALF], [Decimal("3"), "4"]],
        np.array([[-1, 0.5], [3, 4]], dtype=np.float32),
        pd.DataFrame({"u": [-1, 3], "v": [0.5, 4]}),
        sp.Matrix([[-1, sp.Rational(1, 2)], [3.0, 4]]),
    ],
)
def test_one_matrix_as_people_type_it(source):
    assert read_matrix(source).rows == [[-1, HALF], [3, 4]]


def test_decimals_are_exact():
    assert stepsolve.rank(np.arange(1, 10).reshape(3, 3) / 10).answer["rank"] == 2
    assert read_matrix(np.array([0.1], dtype=np.float32)).rows == [[Fraction(1, 10)]]


@pytest.mark.parametrize(
    "source", ["1+2i 3-i", "1+2I, 3 - I", str(np.array([1 + 2j, 3 - 1j])), "[1. +2.j 3. -1.j]", [1 + 2j, 3 - 1j]]
)
def test_complex_entries(source):
    assert list(stepsolve.calc("x", let={"x": source}).answer["value"]) == [1 + 2 * sp.I, 3 - sp.I]


@pytest.mark.parametrize(
    ("text", "truth", "said"),
    [
        ("i 0; 0 i", -1, "imaginary unit"),
        ("i 0; 0 a", "i*a", "real parameter"),
        ("e^2 0; 0 1", "exp(2)", "Euler"),
        ("e 0; 0 1", "e", "real parameter"),
    ],
)
def test_a_note_says_how_a_letter_was_read(text, truth, said):
    solution = stepsolve.det(text)
    assert solution.answer["det"] == sp.sympify(truth) and said in solution.notes[0] and said not in solution.markdown()


def test_a_name_that_sympy_reserves_is_quoted_in_json():
    assert '"exact": "Symbol(\'S\')*λ"' in stepsolve.det("S 0; 0 lambda").json()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "empty"),
        ([], "empty"),
        ("1 2; 3", "Row 2 has 1 entries"),
        ("1 2 3; 4 5 6", "2×3"),
        ("1 - 2 3", "ambiguous"),
        ("1 2, 3 4", "one entry or two"),
        ("1,5 2,5; 1 2", "one entry or two"),
        (r"2\frac{1}{2} 0; 0 1", "mixed number"),
        ("1/2x 0; 0 1", "slash is ambiguous"),
        ("1 2; 3 1/0", "row 2, column 2.*divides by zero"),
        ("1 nan; 3 4", "row 1, column 2.*nan"),
        ("1,,2; 3,4,5; 6,7,8", "row 1, column 2.*empty"),
        ([[1, float("nan")], [3, 4]], "row 1, column 2"),
        ("1 __import__('os'); 3 4", "row 1, column 2"),
        ("1 (2; 3 4", "cannot be used"),
        ("missing.csv", "no file missing.csv"),
    ],
)
def test_bad_input_is_refused_with_where_and_why(source, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.det(source)


def test_an_error_speaks_the_language_that_was_asked_for():
    with pytest.raises(stepsolve.InputError, match="第 2 行有 1 个元素"):
        stepsolve.det("1 2; 3", lang="zh")


@pytest.mark.parametrize("text", ["1 2 | 3; 4 5 | 6", r"\left[\begin{array}{cc|c}1&2&3\\4&5&6\end{array}\right]"])
def test_a_bar_makes_an_augmented_matrix(text):
    assert list(stepsolve.solve(text).answer["particular"]) == [-1, 2]


def test_the_unknown_e_is_not_taken_for_an_exponent():
    with pytest.raises(stepsolve.InputError, match="scientific notation"):
        stepsolve.solve("2e+3f=5", "e-f=0")
    assert stepsolve.solve("x=2e+3").answer["particular"][0] == 2000


def test_a_form_keeps_the_variables_that_it_declares():
    assert stepsolve.quadratic("f(x1,x2,x3)=x1^2+2x1x2").answer["A"].shape == (3, 3)
    assert stepsolve.definite("x1*x2").answer["kind"] == "indefinite"
    assert stepsolve.definite("x^2 + 2x*y + 3y^2").answer["kind"] == "positive"


@pytest.mark.parametrize("value", ["1,200\t\n3,400\t", "1\t(5)\n2\t3"])
def test_a_spreadsheets_cell_with_two_readings_is_refused_in_a_fact(value):
    with pytest.raises(stepsolve.InputError, match="more than one reading"):
        stepsolve.calc("2A", given=[f"A={value}"], lang="en")
