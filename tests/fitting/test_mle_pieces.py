"""Maximum likelihood from a distribution function, a table, or a density in pieces."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.model import build as b
from tests.examples import posed
from tests.fitting.test_mle import likeliest

T = sp.Symbol("t")
GENES = "1: t^2; 2: 2t(1-t); 3: (1-t)^2"
# A table's probabilities, and the range of its parameter.
TABLES = [
    ([T**2, 2 * T * (1 - T), (1 - T) ** 2], 0, 1),
    ([T**2, 2 * T * (1 - T), T**2, 1 - 2 * T], 0, 0.5),
    ([(1 - T) / 2, (1 + T) / 4, (1 + T) / 4], -1, 1),
    ([1 - T, T - T**2, T**2], 0, 1),
    ([(2 + T) / 4, (1 - T) / 4, (1 - T) / 4, T / 4], 0, 1),
]


def estimate(*inputs, **options):
    return stepsolve.mle(*inputs, param="t", **options).answer["estimates"]["t"]


def typed(probabilities):
    return "; ".join(f"{value}: {probability}" for value, probability in enumerate(probabilities))


@pytest.mark.parametrize("size", [2, 9, 500])
@pytest.mark.parametrize(("probabilities", "low", "high"), TABLES)
def test_a_table_agrees_with_scipy(probabilities, low, high, size):
    chances = sp.lambdify(T, probabilities)
    sample = np.random.default_rng(size).choice(len(probabilities), size, p=chances(0.3))
    best = likeliest(lambda t: np.array(chances(t))[sample], low, high)
    assert float(estimate(sample, density=typed(probabilities))) == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("probabilities", [TABLES[k][0] for k in (0, 2, 3)])
def test_the_formula_in_the_counts_gives_the_estimate_from_data(probabilities):
    formula = estimate(density=typed(probabilities))
    counts = dict(zip(sorted(formula.free_symbols, key=str), (2, 1, 4), strict=True))
    assert formula.subs(counts) == estimate("0 0 1 2 2 2 2", density=typed(probabilities))


@pytest.mark.parametrize(
    "options",
    [
        {"density": r"\begin{cases}t&0<x<1\\1-t&1\le x<2\end{cases}"},
        {"density": r"f(x;t)=\begin{cases}t, & 0<x<1, \\[4pt] 1-t, & 1\le x<2, \\ 0, & \text{其他}.\end{cases}"},
        {"density": r"\left\{\begin{array}{ll}t & \text{if } 0<x<1\\ 1-t & \text{if } 1\le x<2\end{array}\right."},
        {"density": "0<x<1: t; 1<=x<2: 1-t; else: 0"},
        {"density": "t if 0<x<1; 1-t if 1<=x<2; 0 otherwise"},
        {"density": "t，0<x<1；1-t，1≤x<2；0，其他"},
        {"density": "0<x<1: 2*t*x; 1<=x<2: 1-t"},
        {"cdf": "x<0: 0; 0<=x<1: t*x; 1<=x<2: t+(1-t)*(x-1); x>=2: 1"},
    ],
)
def test_each_way_to_write_pieces(options):
    assert estimate("0.5 1.5 0.2 0.7 1", **options) == sp.Rational(3, 5)


@pytest.mark.parametrize(
    ("cdf", "support", "low", "high"),
    [
        ("1-x**(-t)", "x>1", 0.1, 9),
        ("1-exp(-x**2/t)", "x>=0", 0.1, 99),
        ("1-exp(-(x/t)**3)", "x>=0", 0.5, 9),
        ("1-exp(-2*(x-t))", "x>=t", -3, 1.5),
        ("1-(t/x)**2", "x>=t", 0.1, 1.5),
        ("(x/t)**3", "0<=x<=t", 4, 9),
    ],
)
def test_a_distribution_function_agrees_with_scipy(cdf, support, low, high):
    density, sample = sp.lambdify(sp.symbols("x t"), sp.sympify(cdf).diff("x")), np.array([1.5, 4, 2, 3])
    best = likeliest(lambda t: density(sample, t), low, high)
    assert float(estimate(sample, cdf=cdf, support=support)) == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cdf": r"\begin{cases}0&x<0\\(x/t)^3&0\le x<t\\1&x\ge t\end{cases}"}, 3),
        ({"cdf": "0 if x<0; 1-e^(-x/t) otherwise"}, 2),
        ({"density": r"\begin{cases}\frac{1}{4-t}&t\le x\le 4\\0&\text{otherwise}\end{cases}"}, 1),
    ],
)
def test_the_one_piece_that_is_left_gives_the_support(options, expected):
    assert estimate("1 2 3", **options) == expected


def test_an_end_of_the_range_is_the_estimate_only_if_it_is_allowed():
    assert estimate("1 1", density=GENES) == 1
    assert estimate("1 1", density=GENES, support="0<t<1") is None
    assert estimate("1 2", density=GENES, support="t<=1/2") == sp.Rational(1, 2)


@pytest.mark.parametrize(
    ("sample", "options", "cause"),
    [
        ("1 2", {"density": "1: t^2; 2: t*(1-t); 3: (1-t)^2"}, r"add up to t\^2 - t \+ 1"),
        ("1 4", {"density": GENES}, "Observation 2 is 4"),
        ("0 1", {"density": "0: 0; 1: t; 2: 1-t"}, "Observation 1 is 0"),
        ("1", {"density": "1: t; 1: 1-t"}, "more than once"),
        ("1", {"density": "1: t; 2: 1-t", "support": "t>2"}, "no interval"),
        ("1", {"density": "0: t^2; 1: 1-t^2"}, "Give an interval"),
        ("1", {"density": "0: t; 0<x<2: (1-t)/2"}, "all be intervals"),
        ("1", {"density": "x=0,1,2,...: t*(1-t)^x"}, "ellipsis"),
        ("1", {"density": "0: t; 1-t"}, "cannot be read"),
        ("3", {"density": "0<x<1: t; 1<=x<2: 1-t"}, "Observation 1 is 3"),
        ("1", {"density": "0<x<1: t; 1<=x<3: 1-t"}, "integral"),
        ("1", {"density": "0<x<2: t/2; 1<x<2: 1-t"}, "overlap"),
        ("1", {"density": "0<x<t: 1/(2t); t<=x<2: 1/(4-2t)"}, "must be numbers"),
        ("1", {"density": "0<x<1: t; otherwise: 1-t"}, "write out its range"),
        ("1", {"cdf": "(x/t)^3"}, "left end"),
        ("2", {"cdf": "1-e^(-x/t)", "support": "x>1"}, "left end"),
        ("2", {"cdf": "2-2e^(-x/t)", "support": "x>0"}, "right end"),
        ("1", {"cdf": "x<0: 0; 0<=x<1: t; x>=1: 1"}, "must be 0 or 1"),
        ("1", {"cdf": "0<=x<1: t*x; 1<=x<2: x-1"}, "no jump"),
        ("1", {"cdf": "0<=x<1: t*x; 1<=x<2: 2t; 2<=x<3: t+(1-t)*(x-2)"}, "must be 0 or 1"),
        ("1", {"cdf": "x^t", "density": "t*x^(t-1)"}, "not both"),
    ],
)
def test_what_is_no_distribution_or_no_sample_of_it_is_refused(sample, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        estimate(sample, **options)


def test_the_kernel_differentiates_the_distribution_function_itself():
    problem = posed('mle "1 2" --cdf "1-e^(-x/t)" --support "x>0"')
    doubled = replace(problem.goal, density=b.mul(2, problem.goal.density))
    with pytest.raises(FailedCheck, match="the derivative"):
        verify("mle", replace(problem, goal=doubled))


@pytest.mark.parametrize(("answer", "is_right"), [("t=N1/n", True), ("t=N_1/(N_1+N_2)", True), ("t=N2/n", False)])
def test_a_students_formula_in_the_counts(answer, is_right):
    assert stepsolve.grade("mle", density="0<x<1: t; 1<=x<2: 1-t", answer=[answer]).ok == is_right
