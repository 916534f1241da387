"""The floating-point sampler, against NumPy and SciPy."""

import math

import numpy as np
import pytest
from scipy import integrate, special

from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model import build
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.notation import Notation
from stepsolve.notes.read.statements import Reader
from stepsolve.notes.sampling.grids import Grid
from stepsolve.notes.sampling.opaque import Sampler
from stepsolve.notes.sampling.points import Point
from stepsolve.notes.sampling.trials import Trials

SHAPES = {"A": (3, 3), "B": (3, 3), "X": (4, 3), "v": (3, 1), "y": (4, 1)}
SCOPE = Scope(shapes={name: tuple(map(build.term, shape)) for name, shape in SHAPES.items()})
POSITIVE_POINTS = (0, 2, 3)


def chain(formula):
    (written,) = Reader(formula, (), False).statements()
    notation = Notation([written], Context())
    return [notation(term) for term in written.terms]


def as_array(value):
    return np.array(value.rows) if isinstance(value, Grid) else value


def sampled(formula, number):
    """The formula's value at a point, and the values of its names there."""
    point = Point(number)
    value = Sampler(SCOPE, False, (), False)(chain(formula)[0])(point)
    return as_array(value), {name: as_array(each) for name, each in point.values.items()}


ALGEBRA = {
    "A^TB-2BA+3I": lambda A, B: A.T @ B - 2 * B @ A + 3 * np.eye(3),
    "A^{-2}B^3": lambda A, B: np.linalg.matrix_power(A, -2) @ B @ B @ B,
    r"\det(AB)+\operatorname{tr}(A)": lambda A, B: np.linalg.det(A @ B) + np.trace(A),
    "A^*": lambda A: np.linalg.det(A) * np.linalg.inv(A),
    "(X^TX)^{-1}X^Ty": lambda X, y: np.linalg.lstsq(X, y, rcond=None)[0],
    r"\|Xv-y\|^2+\|X\|_F+\|v\|_1": lambda X, v, y: np.sum((X @ v - y) ** 2) + np.linalg.norm(X) + np.abs(v).sum(),
    r"\begin{pmatrix}A&B\\B&A\end{pmatrix}": lambda A, B: np.block([[A, B], [B, A]]),
    r"\frac{\partial}{\partial v}\|Xv-y\|^2": lambda X, v, y: 2 * X.T @ (X @ v - y),
    r"\frac{\partial}{\partial A}\det(A)": lambda A: np.linalg.det(A) * np.linalg.inv(A).T,
    r"\sum_{k=1}^4\binom4k a^k": lambda a: (1 + a) ** 4 - 1,
}
ANALYSIS = {
    r"\int_0^a e^{-t^2}dt": lambda a: integrate.quad(lambda t: math.exp(-t * t), 0, a)[0],
    r"\int_0^\infty t^a e^{-bt}dt": lambda a, b: special.gamma(a + 1) / b ** (a + 1),
    r"\int_{-\infty}^{\infty}e^{-a(t-b)^2}dt": lambda a, b: math.sqrt(math.pi / a),
    r"\sum_{k=0}^\infty\frac{a^k}{k!}": lambda a: math.exp(a),
    r"\frac{d}{da}\ln\Gamma(a)": lambda a: special.digamma(a),
}


@pytest.mark.parametrize("formula", ALGEBRA)
def test_algebra_agrees_with_numpy(formula):
    for number in range(6):
        value, names = sampled(formula, number)
        np.testing.assert_allclose(value, ALGEBRA[formula](**names), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("formula", ANALYSIS)
def test_analysis_agrees_with_scipy(formula):
    for number in POSITIVE_POINTS:
        value, names = sampled(formula, number)
        assert value == pytest.approx(ANALYSIS[formula](**names), rel=1e-5)


@pytest.mark.parametrize(
    ("premise", "gap"),
    [
        ("X^TX=I", lambda X: X.T @ X - np.eye(3)),
        ("v^Tv=1", lambda v: v.T @ v - 1),
        ("Av=cv", lambda A, v, c: A @ v - c * v),
        ("a^2+b^2=4ab", lambda a, b: a * a + b * b - 4 * a * b),
    ],
)
def test_the_points_meet_the_premises_and_enough_are_not_zero(premise, gap):
    left, right = chain(premise)
    trials = Trials(Sampler(SCOPE, False, (), False), [(left, "=", right)])
    samples = trials.samples((left, "=", right))
    points = [{name: as_array(value) for name, value in sample.point.values.items()} for sample in samples]
    for names in points:
        np.testing.assert_allclose(gap(**names), 0, atol=1e-8)
    assert sum(all(np.abs(value).max() > 1e-3 for value in names.values()) for names in points) >= 5
