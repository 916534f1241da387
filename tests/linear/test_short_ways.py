"""The route that a teacher would take, and numbers that she would write."""

import re
import string

import numpy as np
import pytest
import sympy as sp

import stepsolve


def working(problem, *inputs, **options):
    return getattr(stepsolve, problem)(*inputs, lang="zh", **options).markdown()


@pytest.mark.parametrize("method", [None, "elimination"])
@pytest.mark.parametrize("seed", range(12))
def test_a_determinant_of_whole_numbers_stays_whole(seed, method):
    rows = np.random.default_rng(seed).integers(-9, 10, (4 + seed % 2,) * 2)
    solution = stepsolve.det(rows, method=method, lang="zh")
    assert solution.answer["det"] == round(np.linalg.det(rows))
    assert r"\frac" not in solution.markdown()


@pytest.mark.parametrize(
    ("problem", "matrix", "options", "word"),
    [
        ("det", "1 1 1 1; 2 -1 3 4; 4 1 9 16; 8 -1 27 64", {}, "范德蒙德"),
        ("det", "1 1 1 1; 1 2 0 0; 1 0 3 0; 1 0 0 4", {}, "爪形"),
        ("det", "0 0 1 2; 0 0 3 4; 5 6 1 1; 7 9 1 1", {}, "分块"),
        ("inverse", "5 2 0 0; 2 1 0 0; 0 0 8 3; 0 0 5 2", {}, "分块"),
        ("inverse", "0 0 2; 1 3 0; 1 4 0", {}, "分块"),
        ("power", "2 4 -6; 1 2 -3; 4 8 -12", {"n": 7}, "一列乘一行"),
        ("power", "3 1 0; 0 3 1; 0 0 3", {"n": 7}, "二项式"),
    ],
)
def test_a_shape_is_seen(problem, matrix, options, word):
    solution, exact = (
        getattr(stepsolve, problem)(matrix, lang="zh", **options),
        sp.Matrix([row.split() for row in matrix.split(";")]),
    )
    key, truth = {"det": ("det", exact.det()), "inverse": ("inverse", exact.pinv()), "power": ("value", exact**7)}[
        problem
    ]
    assert solution.answer[key] == truth
    assert word in solution.markdown() and "特征" not in solution.markdown()


def test_a_high_power_keeps_its_powers():
    assert "2^{99}-2" in working("power", "0 -1 1; 2 -3 0; 0 0 0", n=99)
    assert r"1&0&5^{100}-1" in working("power", "1 4 2; 0 -3 4; 0 4 3", n=100)


def test_a_matrix_equation_is_factored_before_numbers_go_in():
    text = working("calc", "AB+E=A^2+B", let={"A": "1 0 1; 0 2 0; 1 0 1"})
    assert "(A-E)(A+E)" in text and r"\xrightarrow" not in text


@pytest.mark.parametrize("matrix", ["1 0 1; 4 1 3; 1 0 2", "1 2 3; 2 3 4; 3 4 5"])
def test_an_unknown_on_the_left_comes_from_reducing_beside_the_identity(matrix):
    assert r"(A\mid E)" in working("calc", "PA=B", let={"A": matrix, "B": "1 0 -1; 0 1 2"}).replace(r"\left", "")


def test_a_form_with_no_squares_starts_from_a_sum_and_a_difference():
    text = working("quadratic", "x1x2+x2x3+x1x3")
    assert "x_{1}=y_{1}+y_{2}" in text and "规范形" in text and r"\xrightarrow" not in text


def test_the_answer_answers_the_question():
    assert "不唯一" in working("span", "1 0", "0 1", "1 1", target="2 3").partition("答案")[2]
    assert "方差" in working("pca", "1 2; 3 5; 4 4", k=1).partition("答案")[2]
    assert r"x\gt0" in working("convex", "-ln(x)").partition("答案")[2]
    assert stepsolve.dual("x^2+y^2", st="x+y>=1").answer["multipliers"] == sp.Matrix([1])


def test_decimals_are_worked_in_decimals_and_answered_exactly():
    x, y = "1.0 1.5 2.2 3.1 3.7", "2.1 2.9 4.4 6.0 7.3"
    rounded, exact = stepsolve.ols(x, y), stepsolve.ols(x, y, exact=True)
    assert rounded.answer["coefficients"] == exact.answer["coefficients"]
    assert rounded.answer["coefficients"][1] == sp.Rational(953, 494)
    assert "953}{494" in exact.markdown() and "953}{494" not in rounded.markdown()
    assert r"\sqrt" not in working("pca", "2.5 2.4; 0.5 0.7; 2.2 2.9; 1.9 2.2; 3.1 3.0")


def test_a_small_value_keeps_its_figures():
    assert "0.0000157" in working("ols", "1000.5 2000.5 4000.5", "0.01 0.03 0.058")


@pytest.mark.parametrize(
    ("formula", "printed"),
    [("10^(1/3)*3*3^(1/3)*5^(2/3)/135", r"\frac{\sqrt[3]{6}}{9}"), ("1/(pi+4+3*sqrt(3))", r"\frac{1}{")],
)
def test_radicals_are_tidy(formula, printed):
    assert printed in stepsolve.calc(formula).markdown().partition("Answer")[2]


@pytest.mark.parametrize("problem", ["inverse", "diagonalize", "svd", "lu"])
def test_any_name_is_kept_or_a_note_says_why_not(problem):
    for letter in string.ascii_uppercase:
        solution = getattr(stepsolve, problem)(f"{letter}=2 1; 1 2")
        is_kept = re.search(rf"\n{letter}=\\begin", solution.markdown().partition("Solution")[0])
        assert bool(is_kept) != bool(solution.notes), letter


def test_a_determinant_with_an_adjugate_is_simplified_first():
    assert "-2A^{-1}" in working("find", "|(2A)^{-1}-5A^*|", given=["A is 3x3", "|A|=1/2"])
