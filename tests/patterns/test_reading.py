"""A pattern that is in doubt is refused, and the message names the cause."""

import json

import pytest

import stepsolve
from stepsolve.messages.errors import StepsolveError

EQUAL_SUMS = "x a ... a; a x ... a; ...; a a ... x"
CROSS = r"\begin{vmatrix}a&&&&&b\\&\ddots&&&⋰\\&&a&b\\&&c&d\\&⋰&&&\ddots\\c&&&&&d\end{vmatrix}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x ... a; ...; a ... x", "pattern.ambiguous"),  # either diagonal may be the one that differs
        ("1 0 ... 0; 0 1 ... 0; ...; 0 0 ... n", "pattern.none"),
        ("1 0 ... 0; 0 3 ... 0; ...; 0 0 ... n^2", "pattern.none"),
        ("a 0 ... 0; 0 b ... 0; ...; 0 0 ... z", "pattern.none"),
        ("2 1 ... 0; 1 2 ... 0; ...; 0 0 ... 2", "pattern.none"),  # one entry does not show a diagonal
        (r"\begin{vmatrix}a&&&b\\&\ddots&⋰\\&⋰&\ddots\\c&&&d\end{vmatrix}", "pattern.none"),
        (r"\begin{vmatrix}1\\\ddots&\ddots\\&\ddots&1\end{vmatrix}", "pattern.stray-dots"),
        ("x a ... a; a x ... a; a a ... x", "pattern.no-gap"),
        ("x a a ...; a x a ...; a a x ...; ...", "pattern.open-end"),
        ("2 1; 1 2 1; ...; 0 ... 0 1 2", "pattern.short-row"),
        ("1+...+n 0 ... 0; 0 1 ... 0; ...; 0 0 ... 1", "pattern.dots-in-entry"),
        ("D_n = a_0 0 ... 0; 0 a_1 ... 0; ...; 0 0 ... a_n", "pattern.other-order"),
        (f"D_n = ({EQUAL_SUMS})_(n+1)", "pattern.two-orders"),
        (rf"({EQUAL_SUMS})_{{m\times n}}", "pattern.not-square"),
        (f"D_{{n^2}} = {EQUAL_SUMS}", "pattern.order"),
        (f"D_2 = {EQUAL_SUMS}", "pattern.too-small"),
        (f"D_n = {CROSS}", "pattern.even"),
        (f"D_9 = {CROSS}", "pattern.even"),
        (f"2{CROSS}", "input.not-a-matrix"),
        (f"D_99999 = {EQUAL_SUMS}", "limit.passed"),
        ("; ".join(["1 " * 20 + "... 1"] * 20 + ["...", "1 ... 1"]), "limit.passed"),
        ("D_9999 = 1 0 ... 0; 0 2 ... 0; ...; 0 0 ... 9999", "limit.passed"),
        ("1 1 0 ... 0; 1 2 1 ... 0; 0 1 3 ... 0; ...; 0 0 0 ... n", "pattern.no-method"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(StepsolveError) as refusal:
        stepsolve.det(text, time_limit=600)
    assert refusal.value.message.key == cause


def test_a_method_is_only_for_a_determinant_that_can_be_written_out():
    assert stepsolve.det("D_7 = 3 1 ... 1; 1 3 ... 1; ...; 1 1 ... 3", method="elimination").answer["det"] == 576
    with pytest.raises(StepsolveError, match="--method"):
        stepsolve.det(EQUAL_SUMS, method="cofactor")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (EQUAL_SUMS, "D_{n}"),
        (f"A_m = {EQUAL_SUMS}", "A_{m}"),
        (CROSS, "D_{2n}"),
        ("a_0 0 ... 0; 0 a_1 ... 0; ...; 0 0 ... a_n", "D_{n+1}"),
        ("a_1 0 ... 0; 0 a_2 ... 0; ...; 0 0 ... a_k", "D_{k}"),
        ("1 0 ... 0; 0 2 ... 0; ...; 0 0 ... n-1", "D_{n-1}"),
    ],
)
def test_the_problem_shows_the_order_as_it_was_read(text, name):
    assert json.loads(stepsolve.det(text).json())["steps"][0]["latex"].startswith(rf"{name}=\begin{{vmatrix}}")
