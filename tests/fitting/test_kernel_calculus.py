"""Sums over data, products, logarithms, differentials and matrices of any size, as the kernel decides them."""

import random

import pytest

from stepsolve.kernel.core.claims import decide
from stepsolve.kernel.core.implications import where_defined
from stepsolve.kernel.decide.trials import tried
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model.claims import Assume, Define, System
from stepsolve.model.verdicts import weakest
from stepsolve.syntax.reader import read_formula, read_term

SHAPES = [r"A\in\mathbb{R}^{n\times n}", r"B\in\mathbb{R}^{n\times n}", r"x\in\mathbb{R}^n", r"y\in\mathbb{R}^n"]


def scope_of(assumed=(), defined=()):
    scope = Scope()
    for each in assumed:
        _, scope = decide(Assume(System(tuple(read_formula(each)))), scope)
    for each in defined:
        _, scope = decide(Define(*read_formula(each)), scope)
    return scope


def verdict(formula, assumed=(), defined=()):
    (claim,) = read_formula(formula)
    return weakest(decide(claim, scope_of(assumed, defined))[0]).status


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\sum_{i=1}^{3}x_iy_i=8", "holds"),
        (r"\sum_{i=1}^{3}x_iy_i=9", "wrong"),
        (r"\sum_{i=1}^{3}(x_i-c)^2=5-6c+3c^2", "holds"),
        (r"\sum_{i=1}^{3}ix_i=8", "holds"),
        (r"\prod_{i=1}^{3}y_i=6", "holds"),
        (r"\sum_{i=1}^{3}\frac{x_i}{y_i}=\frac{7}{6}", "holds"),
        (r"\sum_{i=1}^{3}\frac{x_i}{x_i}=3", "wrong"),
    ],
)
def test_a_sum_runs_over_the_entries_of_a_defined_vector(formula, expected):
    assert verdict(formula, defined=["x=(0,1,2)", "y=(1,2,3)"]) == expected


@pytest.mark.parametrize(
    ("formula", "assumed"),
    [
        (r"\prod_{i=1}^{n}p^{x_i}(1-p)^{1-x_i}=p^{\sum_{i=1}^{n}x_i}(1-p)^{n-\sum_{i=1}^{n}x_i}", ["0<p<1"]),
        (r"\ln(\prod_{i=1}^{n}tx_i)=n\ln t+\sum_{i=1}^{n}\ln x_i", ["t>0", "x_i>0"]),
        (r"\ln((a-b)^2)=2\ln(a-b)", ["a>b"]),
    ],
)
def test_the_laws_of_logarithms_need_positive_factors(formula, assumed):
    assert verdict(formula, assumed) == "holds"
    assert verdict(formula) != "holds"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"(AB)^\top=B^\top A^\top", "holds"),
        (r"\operatorname{tr}(Axy^\top)=y^\top Ax", "holds"),
        (r"xy^\top x=(x^\top y)x", "holds"),
        (r"\nabla_A\ln\det A=(A^{-1})^\top", "holds"),
        (r"\frac{\partial}{\partial x}(Ax)=A^\top", "holds"),
        (r"\mathrm{d}(x^\top Ax)=x^\top(A+A^\top)\mathrm{d}x", "holds"),
        (r"Ax=y\Rightarrow x^\top Ax=x^\top y", "holds"),
        (r"A^\top Ax=A^\top y\iff x=(A^\top A)^{-1}A^\top y", "unchecked"),  # A may be singular
        (r"x=(A^\top A)^{-1}A^\top y\Rightarrow A^\top Ax=A^\top y", "holds"),
        (r"AB=BA", "wrong"),
        (r"x^\top Ay=y^\top Ax", "wrong"),
        (r"\operatorname{tr}(AABB)=\operatorname{tr}(ABAB)", "wrong"),
        (r"\nabla_x(x^\top Ax)=2Ax", "wrong"),
        (r"\mathrm{d}(x^\top Ax)=2x^\top A\mathrm{d}x", "wrong"),
        (r"x^\top y=0\Rightarrow y^\top y=0", "wrong"),
        (r"(A+B)^{-1}=A^{-1}+B^{-1}", "wrong"),
    ],
)
def test_matrices_of_any_size(formula, expected):
    assert verdict(formula, SHAPES) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\mathrm{d}(uv)=u\mathrm{d}v+v\mathrm{d}u", "holds"),
        (r"\mathrm{d}u=2x\mathrm{d}x", "unchecked"),
        (r"\mathrm{d}x=0.1", "unchecked"),
    ],
)
def test_a_differential_of_an_undeclared_name_is_never_called_wrong(formula, expected):
    assert verdict(formula) == expected


def test_what_is_proved_at_any_size_passes_the_trials():
    """Random pairs of short words are often equal, and otherwise nearly so."""
    rng, scope, proved = random.Random(0), scope_of(SHAPES), 0
    pieces = ["A", "A^T", "B", "xy^T", "yx^T", "(A+B^T)"]

    def scalar(chosen):
        word = "".join(rng.sample(chosen, len(chosen)))
        return rng.choice([rf"\operatorname{{tr}}({word}xy^T)", f"y^T{word}x", f"x^T({word})^Ty"])

    for _ in range(40):
        chosen, form = rng.sample(pieces, 2), rng.choice(["{}", r"\nabla_x({})", r"\nabla_A({})"])
        left, right = (read_term(form.format(scalar(chosen))) for _ in range(2))
        status = where_defined([], [(left, "=", right)], scope).status
        if status == "holds":
            proved += 1
            assert tried([(left, "=", right)], scope).status == "tested"
    assert 10 < proved < 35
