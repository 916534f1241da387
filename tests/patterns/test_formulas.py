"""Formulas for determinants of order n, against the determinants written out, and as answers to be marked."""

import json

import pytest
import sympy as sp

import stepsolve
from tests.patterns.exams import EXAMS, at_seeded_point, determinant, solved

EQUAL_SUMS = "x a ... a; a x ... a; ...; a a ... x"
ON_DIAGONAL = "1+a_1 1 ... 1; 1 1+a_2 ... 1; ...; 1 1 ... 1+a_n"
LAST_COLUMN = "2 0 ... 0 2; -1 2 ... 0 2; ...; 0 0 ... 2 2; 0 0 ... -1 2"


def exact(solution):
    return sp.sympify(json.loads(solution.json())["answer"]["det"]["exact"])


def written_out(expr):
    """SymPy would first put the sums and products in closed form."""
    if isinstance(expr, sp.Sum | sp.Product):
        *inner, (index, low, high) = expr.limits
        body = expr.func(expr.function, *inner) if inner else expr.function
        items = (written_out(body.subs(index, k)) for k in range(low, high + 1))
        return sp.Add(*items) if isinstance(expr, sp.Sum) else sp.Mul(*items)
    return expr.func(*map(written_out, expr.args)) if expr.args else expr


@pytest.mark.parametrize("name", EXAMS)
def test_the_formula_is_the_determinant_from_its_least_order_on(name):
    solution = solved(name)
    assert solution.answer["least"] <= 3
    assert {step.verdict for step in solution.steps} <= {"holds", "given"}
    for n in range(solution.answer["least"], 8):
        ours, truth = at_seeded_point(written_out(exact(solution).subs("n", n))).evalf(200), determinant(name, n)
        assert abs(ours - truth) <= 1e-20 * max(1, abs(truth))


def test_the_exported_formula_does_not_divide_where_the_printed_one_does_not():
    assert exact(stepsolve.det(EQUAL_SUMS)).subs({"x": 2, "a": 2}).subs("n", 3) == 0
    assert stepsolve.det(EQUAL_SUMS).answer["nonzero"] == []


def test_a_proviso_is_stated_or_lifted():
    assert r"a_{i}\neq0" in solved("arrowhead").markdown().partition("**答案**")[2]
    assert solved("arrowhead").answer["nonzero"] == [sp.sympify("a(i)")]
    assert "条件可以去掉" in solved("arrowhead, last").markdown()
    assert r"(n+1)b^{n}" in solved("distinct roots").markdown().partition("**答案**")[2]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (f"D_10 = {LAST_COLUMN}", "2046"),
        (f"({LAST_COLUMN})_{{2024}}", "2**2025 - 2"),
        (f"D_5 = {EQUAL_SUMS}", "(x + 4*a)*(x - a)**4"),
        (f"D_{{100}} = {EQUAL_SUMS}", "(x + 99*a)*(x - a)**99"),
        ("1 2 2 ... 2; 2 2 2 ... 2; 2 2 3 ... 2; ...; 2 2 2 ... 20", "-2*factorial(18)"),
        ("a_1 0 ... 0; 0 a_2 ... 0; ...; 0 0 ... a_7", "a_1*a_2*a_3*a_4*a_5*a_6*a_7"),
        ("D_9 = 1 1 0 ... 0; -1 1 1 ... 0; 0 -1 1 ... 0; ...; 0 0 0 ... 1", "55"),
        ("D_8 = 1 1 0 ... 0; 1 2 1 ... 0; 0 1 3 ... 0; ...; 0 0 0 ... 8", "10241"),  # of no kind, so written out
        (r"\begin{vmatrix}2&&&&&1\\&\ddots&&&⋰\\&&2&1\\&&1&2\\&⋰&&&\ddots\\1&&&&&2\end{vmatrix}_{10}", "243"),
    ],
)
def test_an_order_that_is_a_number_gives_its_value(text, value):
    assert sp.factor(exact(stepsolve.det(text))) == sp.factor(sp.sympify(value))


@pytest.mark.parametrize(
    ("text", "answer", "is_right"),
    [
        (EQUAL_SUMS, "(x+(n-1)a)(x-a)^(n-1)", True),
        (EQUAL_SUMS, "(x-a)^n + n*a*(x-a)^(n-1)", True),
        (EQUAL_SUMS, "(x+(n-1)a)(a-x)^(n-1)", False),
        (ON_DIAGONAL, r"a_1a_2\cdots a_n(1+\sum_{k=1}^{n}\frac{1}{a_k})", True),
        (ON_DIAGONAL, "a1*a2*...*an*(1+1/a1+1/a2+...+1/an)", True),
        (ON_DIAGONAL, r"a_1a_2\cdots a_n(1+\sum_{k=2}^{n}\frac{1}{a_k})", False),
        ("0 ... 0 1; 0 ... 2 0; ...; n ... 0 0", "(-1)^(n(n-1)/2) n!", True),
        ("0 ... 0 1; 0 ... 2 0; ...; n ... 0 0", "(-1)^(n(n+1)/2) n!", False),
        (f"D_10 = {LAST_COLUMN}", "2^11-2", True),
        (f"D_10 = {LAST_COLUMN}", "2048", False),
    ],
)
def test_an_answer_is_marked(text, answer, is_right):
    assert stepsolve.grade("det", text, answer=[f"det={answer}"]).ok == is_right
