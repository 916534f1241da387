"""Inputs to least squares, likelihoods and gradients, each with its oracle."""

from typing import get_args

import numpy as np
import sympy as sp

from stepsolve.problems.fitting import Topic
from tests.sweep.draws import RATIONAL, expression
from tests.sweep.trials import Trial, near

COUNTS = ["0", "0", "1", "2", "7"]
# For each family: the values to draw from, and an estimate with its formula.
FAMILIES = {
    "normal": (["0", "1", "-2.5", "1/3", "100"], "sigma2", np.var),
    "bernoulli": (["0", "1"], "p", np.mean),
    "poisson": (COUNTS, "rate", np.mean),
    "exponential": (["0", "0.5", "2", "1/3"], "rate", lambda x: 1 / np.mean(x)),
    "uniform": (["-1", "0", "0.5", "3"], "b", np.max),
    "geometric": (["1", "1", "2", "9"], "p", lambda x: 1 / np.mean(x)),
}
DENSITIES = [
    ("T*x^(T-1)", "0<x<1"),
    ("(T+1)*x^T", "0<x<1"),
    ("2*x/T^2", "0<x<=T"),
    ("exp(T-x)", "x>=T"),
    ("x/T^2*exp(-x/T)", "x>0"),
    ("2*T*x*exp(-T*x^2)", "x>0"),
    ("sqrt(T)*x^(sqrt(T)-1)", "0<x<1"),
    ("1/(1-T)", "T<=x<=1"),
]
CDFS = [("x^T", "0<x<1"), ("1-exp(-x^2/T)", "x>=0"), ("(x/T)^3", "0<=x<=T"), ("1-exp(-2*(x-T))", "x>=T")]
# Pieces for the values 1/4, 1/3, 1/2 and 9/10, and the ranges that may be asked for.
PIECES = [
    "1/4: T^2; 1/3: 2*T*(1-T); 1/2: T^2; 0.9: 1-2*T",
    "1/4, 1/3: (1-T)/4; 1/2, 0.9: (1+T)/4",
    "1/4: 1-T; 1/3: T-T^2; 1/2: T^2-T^3; 0.9: T^3",
    "1/4: 1/2; 1/3: T/4; 1/2: T/4; 0.9: (1-T)/2",
    "0<x<1/2: 2*T; 1/2<=x<1: 2-2*T; otherwise: 0",
    "0<x<=1/2: 8*T*x; 1/2<x<1: 2*(1-T)",
]
JOINT = [
    ("1/c*exp(-(x-a)/c)", ["x>=a"]),
    ("1/(2*c)*exp(-|x-a|/c)", []),
    ("1/sqrt(2*pi*c^2)*exp(-(x-a)^2/(2*c^2))", []),
    ("a*c^a/x^(a+1)", ["x>=c"]),
    ("1/(c-a)", ["a<=x<=c"]),
]
PRIORS = {
    "bernoulli": ["Beta(2,2)", "Beta(1,1)", "Beta(1/2,1/2)", "Beta(1,3)", "Beta(a,b)", "2p"],
    "geometric": ["Beta(2,3)", "Beta(1,1)"],
    "poisson": ["Gamma(1,2)", "Gamma(1/2,1)", "Gamma(a,b)", "N(1,2)"],
    "exponential": ["Gamma(2,1)", "1/lambda"],
    "normal": ["N(0,1)", "N(m,t^2)"],
    "laplace": [None, "b~Gamma(2,1)"],
    "categorical": [None, "Dirichlet(2)", "Dirichlet(1/2)", "Dirichlet(1,2,3)"],
}
RANGES = [None, None, "0<T<1/2", "T>=1/4", "1/10<=T<=2/5"]
SCALAR_TERMS = "x x^2 x*y y^3 1 x/y 1/(1+x^2) exp(x*y) ln(x^2+y^2) sqrt(x^2+1) sin(x)*cos(y) x^y sqrt(x*y) 2^x".split()  # noqa: SIM905
MATRIX_TERMS = ["w^T A w", "b^T w", r"\|A w-b\|^2", "w^T w", "ln(1+exp(b^T w))", "(b^T w)^2", "w^T A^T A w"]


def ols(draw):
    width = draw.size()
    table = draw.matrix(draw.choice([2, 3, 4, 6, 13]), width + 1, RATIONAL)
    options = {
        "method": draw.maybe("partials", "normal"),
        "intercept": draw.maybe(None, False),
        "degree": draw.maybe(2, 3) if width == 1 else None,
        "ridge": draw.maybe(None, None, "0", "0.5", "2"),
    }

    def agrees(answer, x, y):
        ones = [] if options["intercept"] is False else [np.ones((len(x), 1))]
        design = np.hstack([*ones, *(x.real**k for k in range(1, (options["degree"] or 1) + 1))])
        penalty = np.sqrt(float(options["ridge"] or 0)) * np.eye(design.shape[1])[len(ones) :]
        target = np.concatenate([y.real[:, 0], np.zeros(len(penalty))])
        whole = np.vstack([design, penalty])
        best = np.linalg.lstsq(whole, target, rcond=1e-13)[0]
        assert np.linalg.cond(whole) > 1e7 or near(answer["coefficients"], best)

    return Trial([table.columns(0, -1), table.columns(-1, None)], options, agrees)


def _several(draw, count):
    """Several parameters, a prior, or a table."""
    if draw.random() < 0.15:
        return Trial(["normal", draw.matrix(max(count, 2), draw.choice([2, 3]), RATIONAL)])
    if draw.random() < 0.5:
        density, support = draw.choice(JOINT)
        sample = [" ".join(draw.choices(["1", "2", "0.5", "7/3"], k=count))] if count else []
        bound = draw.choice([[], [], ["a>=1"], ["a<2"], ["c<=1"], ["c>1/2"]])
        return Trial(sample, {"density": density, "param": ["a", "c"], "support": [*support, *bound]})
    family, priors = draw.choice(list(PRIORS.items()))
    sample = [" ".join(draw.choices(FAMILIES.get(family, [COUNTS])[0], k=count))] if count else []
    return Trial([family, *sample], {"prior": draw.choice(priors)})


def mle(draw):
    count = draw.choice([0, 1, 2, 3, 5, 14])
    if draw.random() < 0.4:
        return _several(draw, count)
    if draw.random() < 0.6:
        name = draw.choice(["theta", "t", "a", "lambda", "n", "L", "N"])
        pieces = [(text, draw.choice(RANGES)) for text in PIECES]
        option, choices = draw.choice([("density", DENSITIES), ("density", pieces), ("cdf", CDFS)])
        formula, support = (text and text.replace("T", name) for text in draw.choice(choices))
        sample = [" ".join(draw.choices(["1/2", "0.25", "0.9", "1/3"], k=count))] if count else []
        return Trial(sample, {option: formula, "param": name, "support": support})
    family = draw.choice(list(FAMILIES))
    values, key, estimate = FAMILIES[family]
    sample = draw.choices(values, k=count)

    def agrees(answer):
        numbers, own = [float(expression(text)) for text in sample], answer["estimates"][key]
        assert len(set(numbers)) == 1 if own is None else near(own, estimate(numbers))

    return Trial([family, " ".join(sample)], {}, agrees) if sample else Trial([family])


def derive(draw):
    return Trial([draw.choice(get_args(Topic))])


def grad(draw):
    if draw.random() < 0.3:
        at = [f"{name}={draw.matrix(2, width, RATIONAL)}" for name, width in (("w", 1), ("b", 1), ("A", 2))]
        function = draw.polynomial(MATRIX_TERMS)
        return Trial([function], {"wrt": ["w"], "at": draw.maybe([text for text in at if text[0] in function])})
    function = draw.polynomial(SCALAR_TERMS)
    point = {name: draw.choice(["1", "2", "1/2", "0.1", "sqrt(2)"]) for name in "xy"}
    at = draw.maybe(" ".join(point.values()))

    def agrees(answer):
        values = {sp.Symbol(name): expression(text) for name, text in point.items()}
        assert near(answer["gradient"], [complex(expression(function).diff(name).subs(values)) for name in values])

    return Trial([function], {"wrt": ["x", "y"], "at": at}, agrees if at else None)


GENERATORS = {generator.__name__: generator for generator in (ols, mle, derive, grad)}
