"""Programs in vectors and matrices of any size, against NumPy and SciPy; and the kernel against faulty methods."""

import numpy as np
import pytest
import scipy.linalg
from scipy.optimize import linprog, minimize

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck
from stepsolve.methods.optimization.arrays import convex, products
from stepsolve.problems.commands import read_command
from tests.oracles import at_data, latex_of

DEFINITE, WIDE = "Q is positive definite", "A has full row rank"
RANDOM = np.random.default_rng(1).normal
ROOT = RANDOM(size=(4, 4))
Q, A, B, C = ROOT.T @ ROOT + np.eye(4), RANDOM(size=(2, 4)), RANDOM(size=2), RANDOM(size=4)
DATA = {"Q": Q, "A": A, "b": B, "c": C, "a": A[0], "d": 3, "λ": 0.5}


@pytest.mark.parametrize(
    ("function", "st", "facts", "objective", "gap"),
    [
        ("1/2 x^T Q x+c^T x", "Ax=b", [DEFINITE, WIDE], lambda x: x @ Q @ x / 2 + C @ x, lambda x: A @ x - B),
        ("x^T Q x", "1^T x=1", [DEFINITE], lambda x: x @ Q @ x, lambda x: x.sum() - 1),
        ("||x-c||^2", "a^T x=d", ["a!=0"], lambda x: (x - C) @ (x - C), lambda x: A[0] @ x - 3),
        ("||Ax-b||^2+λ||x||^2", (), ["λ>0"], lambda x: np.sum((A @ x - B) ** 2) + x @ x / 2, None),
        ("(x-c)^T Q (x-c)+a^T x", (), [DEFINITE], lambda x: (x - C) @ Q @ (x - C) + A[0] @ x, None),
    ],
)
def test_a_closed_form_is_what_scipy_finds(function, st, facts, objective, gap):
    found = minimize(objective, np.zeros(4), constraints=[{"type": "eq", "fun": gap}] if gap else (), tol=1e-12)
    answer = stepsolve.kkt(function, st=st, vars="x", given=facts).answer
    assert at_data(answer["points"][0]["x"], DATA).ravel() == pytest.approx(found.x, abs=1e-4)
    assert np.ravel(at_data(answer["value"], DATA)) == pytest.approx([found.fun], abs=1e-6)


def test_a_matrix_as_the_variable_on_either_side():
    y = RANDOM(size=(3, 4))
    right = stepsolve.kkt("||WA-Y||_F^2", vars="W", given=WIDE).answer
    left = stepsolve.kkt("||AW-Y||_F^2", vars="W", given="A has full column rank").answer
    solution, squares, *_ = np.linalg.lstsq(A.T, y.T)
    assert at_data(right["points"][0]["W"], {"A": A, "Y": y}) == pytest.approx(solution.T)
    assert at_data(left["points"][0]["W"], {"A": A.T, "Y": y.T}) == pytest.approx(solution)
    assert at_data(right["value"], {"A": A, "Y": y}) == pytest.approx(squares.sum())


def test_the_dual_of_a_linear_program_has_its_value():
    solution = stepsolve.dual("c^T x", st=["Ax=b", "x>=0"], vars="x")
    assert solution.answer["dual_domain"] == [r"c+A^{\top}\nu-\lambda=0", r"\lambda\ge0"]
    right, cost = A @ np.ones(4), np.abs(C)
    found = linprog(cost, A_eq=A, b_eq=right)
    value = at_data(solution.answer["dual_function"], {"b": right, "ν": -found.eqlin.marginals})
    assert value.item() == pytest.approx(found.fun)


def test_the_dual_of_the_soft_margin_has_its_value():
    x, y = RANDOM(size=(6, 2)), np.array([1, 1, 1, -1, -1, -1])
    margins = {"type": "ineq", "fun": lambda v: np.r_[y * (x @ v[:2] + v[2]) - 1 + v[3:], v[3:]]}
    primal = minimize(lambda v: v[:2] @ v[:2] / 2 + 2 * v[3:].sum(), np.ones(9), constraints=margins, tol=1e-12)
    solution = stepsolve.derive("svm-soft")
    value = at_data(solution.answer["dual_function"], {"x": x, "y": y, "α": primal.multipliers[:6]})
    assert value == pytest.approx(primal.fun, abs=1e-5)


def test_the_range_of_a_constraint_may_be_written_out():
    solution = stepsolve.dual(r"\frac12\|w\|^2", st=r"y_i(w\cdot x_i+b)\ge1,\ i=1,2,\dots,N", vars="w,b")
    assert latex_of(solution, "dual_function").startswith(r"\sum_{i=1}^{N}\alpha_{i}-")


def test_inequalities_get_their_conditions_and_no_optimum():
    solution = stepsolve.kkt("||Ax-b||^2", st="x>=0", vars="x")
    assert not solution.decided
    assert solution.answer["conditions"][1:] == [r"x\ge0", r"\lambda\ge0", r"\lambda^{\top}x=0"]


def test_the_direction_of_a_discriminant_is_the_leading_eigenvector():
    answer = stepsolve.derive("lda").answer
    data = {"S_w": Q, "μ_0": C, "μ_1": A[0]}
    values, vectors = scipy.linalg.eigh(np.outer(C - A[0], C - A[0]), Q)
    assert at_data(answer["value"], data).item() == pytest.approx(values[-1])
    assert np.linalg.matrix_rank(np.c_[at_data(answer["direction"], data), vectors[:, -1]], tol=1e-9) == 1


@pytest.mark.parametrize(
    ("function", "st", "value"),
    [
        ("max x^T A x", "||x||=1", r"\lambda_{\text{max}}(A)"),
        ("x^T A x/(x^T Q x)", (), r"\lambda_{\text{min}}(Q^{-1}A)"),
    ],
)
def test_a_rayleigh_quotient(function, st, value):
    facts = ["A is symmetric", *[DEFINITE] * ("Q" in function)]
    assert stepsolve.kkt(function, st=st, vars="x", given=facts).answer["value"] == value


@pytest.mark.parametrize(
    ("function", "variables", "facts", "kind"),
    [
        ("||Ax-b||^2", "x", (), "convex"),
        ("c^T x-x^T x", "x", (), "concave"),
        ("c^T x+d", "x", (), "affine"),
        ("logsumexp(Ax+b)", "x", (), "convex"),
        ("-x^T ln(x)", "x", (), "concave"),
        (r"\sum_{i=1}^n x_i\ln x_i", "x", (), "convex"),
        ("-1^T ln(b-Ax)", "x", (), "convex"),
        (r"-y^T\ln(\sigma(Xw))-(1-y)^T\ln(1-\sigma(Xw))", "w", (), "convex"),
        ("-y^T ln(softmax(z))", "z", "1^T y=1", "convex"),
        (r"\|w\|^2+C\sum_{i=1}^m\max(0,1-y_i(w^Tx_i+b))", "w,b", "C>0", "convex"),
        ("c||x||_1", "x", "c<0", "concave"),
        ("tr(SX)-ln det(X)", "X", (), "convex"),
    ],
)
def test_kinds(function, variables, facts, kind):
    assert stepsolve.convex(function, vars=variables, given=facts).answer["kind"] == kind


@pytest.mark.parametrize(
    ("problem", "function", "options", "cause"),
    [
        ("convex", "x^T A x", {"given": "A is symmetric"}, "not shown"),
        ("convex", r"\sum_i (y_i-\sigma(a_i^Tx))^2", {}, "not shown"),
        ("convex", "||x||^2-||x||_1", {}, "not shown"),
        ("convex", "||Ax-b||^2+λ||x||^2", {}, "not shown"),
        ("convex", "x^T x", {"st": "x^T x>=1"}, "affine constraints"),
        ("kkt", "x^T A x", {"given": "A is symmetric"}, "facts do not show"),
        ("kkt", "x^T A x/(x^T B x)", {}, "facts do not show"),
        ("kkt", "||x||", {}, "at most quadratic"),
        ("kkt", "A^T x", {"given": "A is 3x3"}, "objective a scalar"),
        ("dual", "x^T x", {"st": "x^T x<=1"}, "must be affine"),
        ("dual", r"\sum_{i=1}^m x_i", {"st": r"x_i>=0, i=1,...,n"}, "one range"),
    ],
)
def test_what_is_not_shown_is_refused(problem, function, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        getattr(stepsolve, problem)(function, vars="x", lang="en", **options)


@pytest.mark.parametrize(
    ("owner", "name", "result", "command"),
    [
        (products.Products, "is_definite", True, 'kkt "||Ax-b||^2" --vars x'),
        (products.Products, "is_definite", True, 'kkt "x^T x/(x^T A x)" --vars x'),
        (products.Products, "is_semidefinite", True, 'kkt "x^T A x" --st "x>=0" --vars x'),
        (convex.Function, "side", 1, r'convex "\sum_i (y_i-\sigma(w^Tx_i))^2" --vars w'),
        (convex.Function, "side", 1, 'convex "c||x||_1" --vars x'),
        (convex.Function, "side", 1, 'convex "1/(a^Tx)" --vars x'),
        (convex.Function, "is_affine", True, 'convex "||x||" --vars x'),
    ],
)
def test_the_kernel_rejects_what_a_faulty_method_lets_through(monkeypatch, owner, name, result, command):
    monkeypatch.setattr(owner, name, lambda *_, **__: result)
    with pytest.raises(FailedCheck):
        read_command(command).solve()
