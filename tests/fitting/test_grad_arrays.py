"""Gradients in the notation of machine learning, against finite differences."""

import random
import re

import numpy as np
import pytest
import sympy as sp
from scipy.special import expit, logsumexp, softmax

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.model import build as b
from stepsolve.model.operators import OPERATORS
from stepsolve.model.terms import Sym, substitute
from stepsolve.questions.gradients import ArrayDerivatives
from tests.examples import posed, with_answer
from tests.fitting.test_grad import slope
from tests.oracles import at_data, latex_of

FUNCTIONS = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "sqrt", "sign")},
    **{name: getattr(np, name) for name in ("arcsin", "arccos", "arctan", "absolute")},
    "cot": lambda u: 1 / np.tan(u),
    "sec": lambda u: 1 / np.cos(u),
    "csc": lambda u: 1 / np.sin(u),
    "ln": np.log,
    "lg": np.log10,
    "sigmoid": expit,
    "relu": lambda u: np.maximum(u, 0),
    "softmax": softmax,
}
POINT = {
    "w": np.array([0.5, -0.25]),
    "a": np.array([0.75, 1.25]),
    "c": np.array([-0.5, 0.25]),
    "A": np.array([[1, -0.5], [0.25, 0.75]]),
}


def test_every_function_with_a_derivative_is_drawn():
    assert {name for name, own in OPERATORS.items() if own.derivative} - {"abs"} <= set(FUNCTIONS)


def applied(name, text, value):
    """Within the function's domain."""
    if OPERATORS[name].domain[1:]:
        text, value = f"({text})/9", lambda at, inner=value: inner(at) / 9
    elif OPERATORS[name].domain:
        text, value = f"sigmoid({text})", lambda at, inner=value: expit(inner(at))
    return f"{name.replace('absolute', 'abs')}({text})", lambda at: FUNCTIONS[name](value(at))


def random_column(rng, depth):
    if not depth:
        return rng.choice([("w", lambda at: at["w"]), ("A*w+c", lambda at: at["A"] @ at["w"] + at["c"])])
    (u, first), (v, second) = random_column(rng, depth - 1), random_column(rng, 0)
    forms = [
        (f"A*({u})", lambda at: at["A"] @ first(at)),
        (rf"({u})\odot({v})", lambda at: first(at) * second(at)),
        (f"diag({u})*({v})", lambda at: first(at) * second(at)),
        (f"({u})-2*({v})", lambda at: first(at) - 2 * second(at)),
        (f"(a^T*({u}))*({v})", lambda at: at["a"] @ first(at) * second(at)),
    ]
    return rng.choice(forms) if rng.random() < 0.6 else applied(rng.choice(sorted(FUNCTIONS)), u, first)


def _kinds(point, formula):
    """What the values say of the letters that have no index."""
    plain = (name for name in point if re.search(rf"(?<![a-z\\]){name}(?![a-z_]|\^\{{\()", formula))
    return [f"{name} is a {'vector' if point[name].ndim == 1 else 'matrix'}" for name in plain]


def assert_agrees(formula, function, point, variable):
    solution = stepsolve.grad(formula, wrt=variable, at=point)
    answer, at = solution.answer, point[variable]

    def moved(value):
        return function({**point, variable: value})

    expected = slope(moved, at, 1e-6)
    if np.ndim(moved(at)):
        assert np.array(answer["jacobian"], dtype=float) == pytest.approx(expected.T, rel=1e-4, abs=1e-5)
    else:
        found = np.array(answer["gradient"], dtype=float).reshape(at.shape)
        assert found == pytest.approx(expected, rel=1e-4, abs=1e-5)
    if at.ndim == 1 and not np.ndim(moved(at)):
        second = slope(lambda value: slope(moved, value), at)
        assert np.array(answer["hessian"], dtype=float) == pytest.approx(second, rel=1e-3, abs=1e-3)
    general = stepsolve.grad(formula, wrt=variable, given=_kinds(point, formula)).answer
    for key in (key for key in ("gradient", "hessian", "jacobian") if answer.get(key) is not None):
        value = (
            0
            if isinstance(general[key], sp.ZeroMatrix)
            else np.ravel(at_data(general[key], point, general["gradient"] or 0))
        )
        assert np.array(answer[key], dtype=float).ravel() == pytest.approx(value)
    assert "tested" not in {each.verdict for step in solution.steps for each in step.walk()}


@pytest.mark.parametrize("seed", range(2 * len(FUNCTIONS)))
def test_random_expressions_agree_with_finite_differences(seed):
    rng = random.Random(seed)
    text, column = applied(sorted(FUNCTIONS)[seed // 2], *random_column(rng, 1))
    formula, function = rng.choice(
        [
            (text, column),
            (f"a^T*{text}", lambda at: at["a"] @ column(at)),
            (rf"\|A*{text}-a\|^2", lambda at: np.sum((at["A"] @ column(at) - at["a"]) ** 2)),
        ]
    )
    variable = "A" if "A" in text and formula != text and seed % 2 else "w"
    assert_agrees(formula, function, POINT, variable)


DATA = {"x": np.array([[1, 2], [-1, 1], [3, -2.0]]), "y": np.array([1, 0, 1.0]), "w": POINT["w"]}
LAYERS = {"X": DATA["x"], "W": np.array([[1, 0.5], [-1, 0.25]]), "v": POINT["a"], "y": DATA["y"]}


@pytest.mark.parametrize(
    ("formula", "point", "variable", "function"),
    [
        (
            r"\sum_{i=1}^m (-y_i w^T x_i + \ln(1+e^{w^T x_i}))",
            DATA,
            "w",
            lambda at: np.sum(np.logaddexp(0, at["x"] @ at["w"]) - at["y"] * (at["x"] @ at["w"])),
        ),
        (
            r"\frac{1}{2m}\sum_{i=1}^m (y^{(i)}-w^T x^{(i)})^2",
            DATA,
            "w",
            lambda at: np.mean((at["y"] - at["x"] @ at["w"]) ** 2) / 2,
        ),
        (
            r"\sum_i \max(0, 1-y_i w^T x_i) + \|w\|^2",
            DATA,
            "w",
            lambda at: np.sum(np.maximum(0, 1 - at["y"] * (at["x"] @ at["w"]))) + at["w"] @ at["w"],
        ),
        (r"\ln\sum_i \exp(x_i^T w+y_i)", DATA, "w", lambda at: logsumexp(at["x"] @ at["w"] + at["y"])),
        (r"\sum_i \|x_i-w\|^2", DATA, "w", lambda at: np.sum((at["x"] - at["w"]) ** 2)),
        (r"\sum_j a_j w_j^2", POINT, "w", lambda at: at["a"] @ at["w"] ** 2),
        ("logsumexp(Aw+c)", POINT, "w", lambda at: logsumexp(at["A"] @ at["w"] + at["c"])),
        (r"\ln\det(A+diag(w))", POINT, "w", lambda at: np.log(np.linalg.det(at["A"] + np.diag(at["w"])))),
        (
            r"\|\tanh(XW)v-y\|^2",
            LAYERS,
            "W",
            lambda at: np.sum((np.tanh(at["X"] @ at["W"]) @ at["v"] - at["y"]) ** 2),
        ),
        (
            r"-y^T\ln(softmax(X\sigma(Wv)))",
            LAYERS,
            "W",
            lambda at: -at["y"] @ np.log(softmax(at["X"] @ expit(at["W"] @ at["v"]))),
        ),
    ],
)
def test_losses_agree_with_finite_differences(formula, point, variable, function):
    assert_agrees(formula, function, point, variable)


@pytest.mark.parametrize(
    ("formula", "options", "gradient"),
    [
        (r"-y^T\ln(\sigma(Xw))-(1-y)^T\ln(1-\sigma(Xw))", {"wrt": "w"}, r"X^{\top}[\sigma(Xw)-y]"),
        ("-y^T ln(softmax(z))", {"wrt": "z", "given": ["1^T y=1"]}, r"\operatorname{softmax}(z)-y"),
        (r"\ln\sum_j e^{z_j}", {"wrt": "z"}, r"\operatorname{softmax}(z)"),
        ("(x-m)^T S^{-1}(x-m)", {"wrt": "x", "given": ["S is symmetric"]}, "2S^{-1}(x-m)"),
        ("g(w^T x)", {"wrt": "w"}, r"g'(w^{\top}x)x"),
        (r"\sum_{i=1}^m (y_i-kx_i)^2", {"wrt": "k"}, r"-2\sum_{i=1}^{m}x_{i}(y_{i}-kx_{i})"),
    ],
)
def test_results_are_written_as_in_a_textbook(formula, options, gradient):
    assert latex_of(stepsolve.grad(formula, **options), "gradient") == gradient


@pytest.mark.parametrize("formula", [r"\|y-\sigma(Xw)\|^2", "w^T A w/(w^T B w)"])
def test_a_long_hessian_is_printed_only_when_asked_for(formula):
    plain, asked = (stepsolve.grad(formula, wrt="w", hessian=flag) for flag in (False, True))
    assert plain.answer["hessian"] == asked.answer["hessian"]
    assert r"\nabla_{w}^{2}" in asked.markdown()
    assert r"\nabla_{w}^{2}" not in plain.markdown()


@pytest.mark.parametrize(
    "command",
    ["derive logistic", "derive softmax", "derive backprop", r"grad '\|y-\sigma(Xw)\|^2' --wrt w"],
)
def test_a_wrong_value_is_refused_even_if_it_is_not_printed(command):
    def changed(answer):
        last = substitute(answer.values[-1], {Sym("y"): b.mul(2, Sym("y")), b.ONE: b.term(2)})
        return ArrayDerivatives(answer.lines, (*answer.values[:-1], last))

    verify("example", posed(command))
    with pytest.raises(FailedCheck):
        verify("example", with_answer(posed(command), changed))


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        (r"\sum_{i=0}^m w^T x_i", {}, "must run from 1"),
        (r"\sum_{i=1}^m i w^T x_i", {}, "whole subscript"),
        (r"1^T exp(w w^T) w", {}, "square matrix"),
        ("g(w^T w)", {"at": {"w": "1 2"}}, "no formula"),
        ("a^T relu(w)", {"at": {"w": "0 2", "a": "1 1"}}, "do not apply"),
        ("a^T ln(w)", {"at": {"w": "-1 2", "a": "1 1"}}, "not defined"),
        (r"\sum_i y_i w^T x_i", {"at": {"w": "1 2", "x": "1 2; 3 4", "y": "1 2 3"}}, "do not fit"),
    ],
)
def test_bad_input_names_its_cause(formula, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.grad(formula, wrt="w", **options)


def test_the_sigmoid_of_a_scalar_keeps_its_name():
    assert r"\sigma(x)[1-\sigma(x)]" in stepsolve.grad("sigmoid(x)").markdown()
