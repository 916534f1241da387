"""Dual functions against a numerical inner minimum, and the ways in which duality can fail."""

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize

import stepsolve


def solved(function, constraints, **options):
    return stepsolve.dual(function, st=constraints.split("; "), **options)


@pytest.mark.parametrize(
    ("function", "constraint", "value"),
    [
        ("x**2+x*y+y**2", "1-x-y", "3/4"),
        ("x**2+1", "(x-2)*(x-4)", "5"),
        ("x+y", "x**2+y**2-1", "-sqrt(2)"),
        ("x**2-y**2+2*y", "x**2+y**2-1", "-3"),
        ("-log(x)-2*log(y)", "x+y-6", "-5*log(2)"),
        ("-sqrt(x)-sqrt(y)", "x+2*y-6", "-3"),
        ("x*log(x)+y*log(y)", "1-x-y", "-log(2)"),
        ("exp(x)", "1-x", "E"),
        ("x**4", "1-x", "1"),
    ],
)
def test_the_dual_function_is_the_inner_minimum(function, constraint, value):
    answer = solved(function, f"{constraint}<=0").answer
    lagrangian = sp.sympify(function) + 1.5 * sp.sympify(constraint)
    names = sorted(lagrangian.free_symbols, key=str)
    with np.errstate(all="ignore"):
        least = minimize(sp.lambdify([names], lagrangian), [0.3] * len(names), method="Nelder-Mead", tol=1e-10).fun
    assert float(answer["dual_function"].subs(sp.Symbol("λ"), 1.5)) == pytest.approx(least, abs=1e-6)
    assert float(answer["dual_value"]) == pytest.approx(float(sp.sympify(value)))
    assert answer["gap"] == 0


def test_the_dual_of_a_linear_program_has_equations():
    answer = solved("3x+2y", "x+y<=4; x<=3; y>=0", maximize=True).answer
    assert answer["dual_function"] == 4 * sp.Symbol("λ_1") + 3 * sp.Symbol("λ_2")
    assert answer["dual_domain"][-2:] == [r"\lambda_{1}+\lambda_{2}=3", r"\lambda_{1}-\lambda_{3}=2"]
    assert answer["dual_value"] == answer["primal_value"] == 11


@pytest.mark.parametrize(
    ("function", "constraints", "values", "words"),
    [
        ("x", "x^2=1; x>=0", (0, 1, 1), "there is a duality gap"),
        ("x", "x^2<=0", (0, 0, 0), "So it fails"),
        ("-x^2", "x^2<=1", (-1, -1, 0), "on the edge"),
        ("x^2+y^2", "x>=1; x<=1", (1, 1, 0), "refined form"),
        ("-x^2", "0<=x<=1", (None, -1, None), "nowhere finite"),
        ("e^x+(y-1)^2", "x>=0; y<=0", (2, 2, 0), "strong duality holds"),
        ("x^3", "x>=1", (None, 1, None), "nowhere finite"),
        ("-x-y", "x-y<=1; x>=0", (None, None, None), "primal is unbounded"),
        ("x^2", "x>=2; x<=1", (None, None, None), "primal is infeasible"),
    ],
)
def test_edges_of_duality(function, constraints, values, words):
    solution = solved(function, constraints)
    assert tuple(solution.answer[key] for key in ("dual_value", "primal_value", "gap")) == values
    assert solution.decided and words in solution.markdown()


def test_with_no_closed_form_the_values_are_still_given():
    solution = solved("x^4+x^2", "x>=1")
    assert (solution.decided, solution.answer["dual_function"], solution.answer["dual_value"]) == (False, None, 2)


def test_logarithms_in_the_dual_function_hold_one_fraction():
    text = stepsolve.dual("-ln(1+x)-ln(2+y)", st=["x+y=3", "x>=0", "y>=0"]).markdown()
    assert r"\ln\left(\frac{1}{\nu-\lambda_{1}}\right)" in text
