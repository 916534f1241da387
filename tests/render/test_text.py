import re

import pytest

import stepsolve
from stepsolve.render.drawing import columns, draw, one_line


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"-\frac{3}{2}", "-3/2"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"\frac{1}{2x}", "1/(2x)"),
        (r"\frac{a+1}{a-1}", "(a + 1)/(a - 1)"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2)/3"),
        (r"\frac{1}{2\sqrt{3}}", "1/(2√3)"),
        (r"\sqrt{2}x", "(√2)x"),
        (r"\sqrt{2x}", "√(2x)"),
        (r"2\sqrt[3]{2}", "2∛2"),
        (r"\left(\frac{1}{2}\right)^{2}", "(1/2)²"),
        (r"x^{\frac{1}{2}}", "x^(1/2)"),
        (r"\mathrm{e}^{x}y", "e^(x)y"),
        (r"A^{\top}A^{-1}x_{12}", "AᵀA⁻¹x₁₂"),
        (r"a-(-b)=-c", "a - (-b) = -c"),
        (r"a=1,\quad -2+b=0", "a = 1,   -2 + b = 0"),
        (r"2\sin x", "2 sin x"),
        (r"\left[\begin{array}{c|c}1&2\\3&4\end{array}\right]", "[1 | 2; 3 | 4]"),
    ],
)
def test_a_formula_on_one_line_cannot_be_misread(latex, text):
    assert one_line(latex) == text


def test_a_matrix_is_aligned_with_its_bar():
    assert draw(r"B=\left[\begin{array}{cc|c}1&-20&\frac{1}{2}\\300&4&5\\0&0&0\end{array}\right]").lines == (
        "    ⎡   1  -20 │ 1/2 ⎤",
        "B = ⎢ 300    4 │   5 ⎥",
        "    ⎣   0    0 │   0 ⎦",
    )


def test_a_minus_sign_stands_clear_of_a_fraction_bar():
    assert draw(r"-\frac{a+b}{2}x").lines[1] == "- ─────── x"


def test_chinese_takes_two_columns():
    assert draw(r"\begin{bmatrix}\text{身高}&1\\2&3\end{bmatrix}").lines == ("⎡ 身高  1 ⎤", "⎣    2  3 ⎦")


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_a_narrow_terminal_loses_no_digit(lang):
    solution = stepsolve.inverse("3 1 4 1 5; 9 2 6 5 3; 5 8 9 7 9; 3 2 3 8 4; 6 2 6 4 3", lang=lang)
    narrow, wide = solution.text(40), solution.text(1000)
    assert max(map(columns, narrow.splitlines())) <= 40
    assert sorted(re.findall(r"\d+", narrow)) == sorted(re.findall(r"\d+", wide))
    assert not re.search("(?m)^ *[，。；]", narrow)
