import random

import numpy as np
import pytest
import sympy as sp
from numpy.linalg import det, inv, norm

import stepsolve
from tests.oracles import latex_of


def slope(function, at, step=1e-4):
    """Central differences, shaped like the point."""
    moves = np.eye(at.size).reshape(-1, *at.shape) * step
    found = np.array([(function(at + each) - function(at - each)) / (2 * step) for each in moves])
    return found.reshape(at.shape + found.shape[1:])


def assert_derivatives(answer, function, at):
    gradient = np.array(answer["gradient"], dtype=float).reshape(at.shape)
    assert gradient == pytest.approx(slope(function, at), rel=1e-5, abs=1e-5)
    if at.ndim == 2:
        assert answer["hessian"] is None
    else:
        expected = slope(lambda point: slope(function, point), at)
        assert np.array(answer["hessian"], dtype=float) == pytest.approx(expected, rel=1e-3, abs=1e-3)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "2*x", "x*y", "y^2", "3"])
    form = rng.choice(["A+B", "A-B", "(A)*(B)", "(A)/(1+(B)^2)", "(A)^3", "sin(A)", "exp((A)/9)", "sqrt(2+(A)^2)"])
    return form.replace("A", random_formula(rng, depth - 1)).replace("B", random_formula(rng, rng.randrange(depth)))


@pytest.mark.parametrize(
    "formula",
    [
        *(random_formula(random.Random(seed), 2) for seed in range(16)),
        "x^y",
        "log(exp(x)+exp(y))",
        "abs(x-y)*x",
        "abs(x-y)^2",
        "max(0, 1-x*y)^2",
        "atan(y/x)",
    ],
)
def test_scalar_derivatives_agree_with_finite_differences(formula):
    function = sp.lambdify([sp.symbols("x y")], sp.sympify(formula), "math")
    answer = stepsolve.grad(formula, wrt=["x", "y"], at=[0.5, 1.25]).answer
    assert_derivatives(answer, function, np.array([0.5, 1.25]))


SIZES = {"w": (3,), "a": (3,), "y": (4,), "X": (4, 3), "A": (3, 3), "W": (3, 2), "Y": (4, 2)}


@pytest.mark.parametrize(
    ("formula", "variable", "function"),
    [
        ("|y-Xw|^2", "w", lambda y, X, w: norm(y - X @ w) ** 2),
        ("|y-Xw|^2", "X", lambda y, X, w: norm(y - X @ w) ** 2),
        (r"\|y-Xw\|^2/2 + 3\|w\|_1", "w", lambda y, X, w: norm(y - X @ w) ** 2 / 2 + 3 * norm(w, 1)),
        (r"\|w-a\|", "w", lambda w, a: norm(w - a)),
        ("a^T w", "w", lambda a, w: a @ w),
        ("w^T A w/(w^T w)", "w", lambda w, A: w @ A @ w / (w @ w)),
        (r"\|w w^T - A\|^2", "w", lambda w, A: norm(np.outer(w, w) - A) ** 2),
        ("|a - (w^T a)w|^2", "w", lambda a, w: norm(a - (w @ a) * w) ** 2),
        ("ln(1+e^(-a^T w))", "w", lambda a, w: np.log1p(np.exp(-a @ w))),
        ("tr(W^T A W)", "W", lambda W, A: np.trace(W.T @ A @ W)),
        (r"\|Y-XW\|_F^2", "W", lambda Y, X, W: norm(Y - X @ W) ** 2),
        (r"\|W^T W - I\|^2", "W", lambda W: norm(W.T @ W - np.eye(2)) ** 2),
        ("det(A) + a^T A^{-1} w", "A", lambda A, a, w: det(A) + a @ inv(A) @ w),
        ("tr(A^3) tr(A)", "A", lambda A: np.trace(A @ A @ A) * np.trace(A)),
    ],
)
def test_matrix_derivatives_agree_with_finite_differences(formula, variable, function):
    rng = np.random.default_rng(3)
    names = function.__code__.co_varnames
    point = {name: rng.choice([-2, -1, -0.5, 0.5, 1, 1.5], SIZES[name]) for name in names}
    solution = stepsolve.grad(formula, wrt=variable, at=point)
    assert_derivatives(solution.answer, lambda value: function(**{**point, variable: value}), point[variable])
    assert "tested" not in {each.verdict for step in solution.steps for each in step.walk()}


@pytest.mark.parametrize(
    ("formula", "wrt", "gradient", "hessian"),
    [
        ("|y-Xw|^2", "w", r"-2X^{\top}(y-Xw)", r"2X^{\top}X"),
        ("x^T A x + c", "x", r"(A+A^{\top})x", r"A+A^{\top}"),
        ("tr(AX)", "X", r"A^{\top}", None),
        ("(y-w^T x-b)^2", "w,b", [r"-2(y-w^{\top}x-b)x", r"-2(y-w^{\top}x-b)"], None),
    ],
)
def test_general_results_are_written_as_in_a_textbook(formula, wrt, gradient, hessian):
    solution = stepsolve.grad(formula, wrt=wrt)
    assert (latex_of(solution, "gradient"), latex_of(solution, "hessian")) == (gradient, hessian)


def test_the_variables_keep_their_order_and_other_letters_are_constant():
    answer = stepsolve.grad("a*x1^2*x2", wrt=["x2", "x1"], at="x1=1, x2=3").answer
    assert answer["variables"] == ["x2", "x1"]
    assert list(answer["gradient"]) == [sp.Symbol("a"), 6 * sp.Symbol("a")]


def test_the_rules_are_named():
    assert "use the product rule, the chain rule and the power rule" in stepsolve.grad("x*sin(x^2)").markdown()


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("x+y", {"at": "1 2 3"}, "3 value"),
        ("x+y", {"at": "x=1"}, "no value for y"),
        ("x+y", {"at": "y x"}, "cannot contain a variable"),
        ("ln(x)", {"at": -1}, "not defined"),
        ("sqrt(x)", {"at": 0}, "derivative is not defined"),
        ("|x|", {"at": 0}, "do not apply"),
        ("x^(1/3)", {"at": -8}, "negative base"),
        ("x^T A x", {}, "--wrt"),
        (r"\|x\|_3", {}, "cannot be read as a scalar function"),
        ("a^T x", {"wrt": "x", "at": {"x": "1 2", "a": "1 2 3"}}, "do not fit"),
        ("ln(det(X))", {"at": "1 2; 2 1"}, "not defined"),
    ],
)
def test_bad_input_names_its_cause(formula, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.grad(formula, **options)


def test_the_derivative_of_an_absolute_difference_is_proved():
    solution = stepsolve.grad("|x-y|+x^2")
    assert "tested" not in {step.verdict for top in solution.checked.steps for step in top.walk()}
