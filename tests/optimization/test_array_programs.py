"""Programs in vectors of any size, against NumPy; and the kernel against spoiled answers."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.arrays import products, quadratic
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b

FACTS = ["Q is positive definite", "A has full row rank"]


def evaluated(expr, data):
    if isinstance(expr, sp.MatrixSymbol):
        return data[expr.name]
    if expr.is_number:
        return float(expr)
    parts = [evaluated(each, data) for each in expr.args]
    if isinstance(expr, sp.Transpose):
        return parts[0].T
    if isinstance(expr, sp.Inverse):
        return np.linalg.inv(parts[0])
    result = parts[0]
    for part in parts[1:]:
        result = result + part if isinstance(expr, sp.MatAdd) else np.dot(result, part)
    return result


def test_a_quadratic_program_agrees_with_its_linear_system():
    random = np.random.default_rng(1).normal
    root, a, right, c = (random(size=size) for size in ((4, 4), (2, 4), (2, 1), (4, 1)))
    q = root.T @ root + np.eye(4)
    x = np.linalg.solve(np.block([[q, a.T], [a, np.zeros((2, 2))]]), np.vstack([-c, right]))[:4]
    answer = stepsolve.kkt("1/2 x^T Q x+c^T x", st="Ax=b", vars="x", given=FACTS).answer
    data = {"Q": q, "A": a, "b": right, "c": c}
    assert np.allclose(evaluated(answer["points"][0]["x"], data), x)
    assert np.allclose(evaluated(answer["value"], data), x.T @ q @ x / 2 + c.T @ x)


def test_the_dual_of_a_linear_program():
    answer = stepsolve.dual("c^T x", st=["Ax=b", "x>=0"], vars="x").answer
    assert answer["dual_function"] == r"-\nu^{\top}b"
    assert answer["dual_domain"] == [r"c+A^{\top}\nu-\lambda=0", r"\lambda\ge0"]


@pytest.mark.parametrize(
    ("function", "kind"),
    [("||Ax-b||^2", "convex"), ("c^T x-x^T x", "concave"), ("c^T x", "affine"), ("(a^T x-1)^2", "convex")],
)
def test_kinds(function, kind):
    assert stepsolve.convex(function, vars="x").answer["kind"] == kind


@pytest.mark.parametrize(
    ("function", "st"),
    [("||Ax-b||^2", ()), ("x^T x", "Ax=b"), ("x^T A x", "x^T x=1"), ("x^T x", "Ax<=b"), ("||x||", ())],
)
def test_what_is_not_shown_is_refused(function, st):
    with pytest.raises(InputError) as refusal:
        stepsolve.kkt(function, st=st, vars="x")
    assert str(refusal.value)


@pytest.mark.parametrize("part", ["point", "value"])
def test_the_kernel_rejects_a_wrong_answer(monkeypatch, part):
    answer = Worksheet.answer
    monkeypatch.setattr(
        Worksheet, "answer", lambda sheet, own: answer(sheet, replace(own, **{part: b.mul(2, getattr(own, part))}))
    )
    with pytest.raises(FailedCheck):
        stepsolve.kkt("x^T x", st="Ax=b", vars="x", given=FACTS[1])


def test_the_kernel_rejects_a_missing_rank(monkeypatch):
    monkeypatch.setattr(products.Products, "is_definite", lambda *_: True)
    with pytest.raises(FailedCheck):
        stepsolve.kkt("||Ax-b||^2", vars="x")


def test_the_kernel_rejects_an_indefinite_hessian(monkeypatch):
    monkeypatch.setattr(quadratic.Products, "is_semidefinite", lambda *_: True)
    with pytest.raises(FailedCheck):
        stepsolve.convex("x^T A x", vars="x", given="A is symmetric")
