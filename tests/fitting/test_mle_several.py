"""Several parameters, medians, priors, the categorical distribution and the multivariate normal."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy import optimize, stats

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.kernel.theorems.gaussian import Moments
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.questions import gaussian
from tests.examples import posed, solved, with_answer

NORMAL = "1/sqrt(2*pi*s^2)*e^(-(x-m)^2/(2*s^2))"
SHIFTED = 'mle "1 2 6" --density "1/t*e^(-(x-m)/t)" --param t --param m --support "x>=m"'
# A density, its parameters and its support, and SciPy's fit in the same order.
TYPED = [
    (NORMAL, "m s", [], stats.norm.fit),
    (NORMAL, "s^2 m", [], lambda x: [np.var(x), np.mean(x)]),
    ("1/t*e^(-(x-m)/t)", "m t", ["x>=m"], stats.expon.fit),
    ("1/(2t)*e^(-|x-m|/t)", "m t", [], stats.laplace.fit),
    ("1/(2t)*e^(-|(m-x)/t|)", "m t", [], stats.laplace.fit),
    ("1/4*e^(-|(x-m)/2|)", "m", [], lambda x: [np.median(x)]),
    ("1/(sqrt(2)*t)*e^(-sqrt(2)*|x-m|/t)", "m t", [], lambda x: np.multiply(stats.laplace.fit(x), [1, 2**0.5])),
    ("a*c^a/x^(a+1)", "a c", ["x>=c"], lambda x: stats.pareto.fit(x, floc=0)[::2]),
    ("1/(c-a)", "a c", ["a<x<c"], lambda x: np.cumsum(stats.uniform.fit(x))),
    ("1/(x*s*sqrt(2*pi))*e^(-(ln(x)-m)^2/(2*s^2))", "m s", ["x>0"], lambda x: stats.norm.fit(np.log(x))),
]
# A family, a prior and what is given; the log of their densities; and where to search.
PRIORS = [
    ("bernoulli", "Beta(3,2)", [], lambda x, t: stats.bernoulli.logpmf(x, t).sum() + stats.beta.logpdf(t, 3, 2), 1),
    ("bernoulli", "6p(1-p)", [], lambda x, t: stats.bernoulli.logpmf(x, t).sum() + stats.beta.logpdf(t, 2, 2), 1),
    ("geometric", "Beta(2,5)", [], lambda x, t: stats.geom.logpmf(x, t).sum() + stats.beta.logpdf(t, 2, 5), 1),
    ("poisson", "Gamma(3,2)", [], lambda x, t: stats.poisson.logpmf(x, t).sum() + stats.gamma.logpdf(t, 3, 0, 0.5), 9),
    ("poisson", "N(1,4)", [], lambda x, t: stats.poisson.logpmf(x, t).sum() + stats.norm.logpdf(t, 1, 2), 9),
    ("exponential", "Gamma(2,1)", [], lambda x, t: stats.expon.logpdf(x, 0, 1 / t).sum() + stats.gamma.logpdf(t, 2), 9),
    ("normal", "N(1,4)", ["sigma^2=9"], lambda x, t: stats.norm.logpdf(x, t, 3).sum() + stats.norm.logpdf(t, 1, 2), 9),
]


def estimates(solution):
    assert "tested" not in {step.verdict for step in solution.steps}
    return list(solution.answer["estimates"].values())


def floats(values):
    return np.array(sp.Matrix(values).evalf(), dtype=float).squeeze()


@pytest.mark.parametrize("size", [5, 6])
@pytest.mark.parametrize(("density", "names", "support", "fit"), TYPED)
def test_a_typed_density_agrees_with_scipy(density, names, support, fit, size):
    sample = np.random.default_rng(size).integers(1, 12, size)
    found = estimates(stepsolve.mle(data=sample, density=density, param=names.split(), support=support))
    assert np.allclose(floats(found), fit(sample))


@pytest.mark.parametrize(("density", "names", "support"), [own[:3] for own in TYPED])
def test_a_typed_density_is_worked_for_any_sample(density, names, support):
    assert None not in estimates(stepsolve.mle(density=density, param=names.split(), support=support))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("family", "prior", "given", "logarithm", "high"), PRIORS)
def test_a_map_estimate_agrees_with_a_search(family, prior, given, logarithm, high, seed):
    sample = np.random.default_rng(seed).integers(*((0, 2) if family == "bernoulli" else (1, 7)), 6)
    best = optimize.minimize_scalar(lambda t: -logarithm(sample, t), bounds=(0, high), method="bounded").x
    (found,) = estimates(stepsolve.mle(family, sample, prior=prior, given=given))
    assert float(found) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize(("rows", "width"), [(5, 2), (20, 3), (200, 4)])
def test_a_table_is_multivariate_normal(rows, width):
    table = np.random.default_rng(rows).normal(size=(rows, width)).round(1)
    mean, covariance = map(floats, estimates(stepsolve.mle("normal", table)))
    assert np.allclose(mean, table.mean(axis=0))
    assert np.allclose(covariance, np.cov(table.T, ddof=0))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('mle categorical "1 3 3 2 3"', "[Matrix([1/5, 1/5, 3/5])]"),
        ('mle categorical "red blue red"', "[Matrix([1/3, 2/3])]"),
        ('mle categorical "1 3 3" --prior "Dirichlet(2,1,3,2)"', "[Matrix([2/7, 0, 4/7, 1/7])]"),
        ('mle "0 1 1 2" --density "0: p*q; 1: p*(1-q); 2: 1-p" --param p --param q', "[3/4, 1/3]"),
        ('mle normal "1 2; 2 4; 3 6"', "[Matrix([2, 4]), None]"),
        ('mle laplace "2 2"', "[2, None]"),
        ('mle bernoulli "1 1" --prior "Beta(2,1)"', "[1]"),
        (f'mle "-1 -3" --density "{NORMAL}" --param m --param s^2 --support "m>=0"', "[0, 5]"),
        ('mle "1 3" --density "1/t" --param t --support "0<x<t" --support "t>=4" --prior "t^(-3)"', "[4]"),
    ],
)
def test_ends_and_counts(command, expected):
    assert estimates(solved(command, "en")) == sp.sympify(expected)


def test_an_even_count_has_an_interval_of_medians():
    solution = stepsolve.mle("laplace", "9 1 4 2", lang="en")
    assert solution.answer["intervals"] == {"mu": [2, 4]}
    assert "not unique" in solution.text()
    assert "intervals" not in stepsolve.mle("laplace", "9 2 2 1").answer


@pytest.mark.parametrize(
    ("command", "error", "cause"),
    [
        ('mle bernoulli "1 1" --prior "Beta(1/2,1/2)"', stepsolve.NoAnswer, "no bound"),
        ('mle categorical "1 1" --prior "Dirichlet(1,1/2)"', stepsolve.NoAnswer, "no bound"),
        ('mle "1 2" --density "1/t" --param a --param t --support "a<x<a+t"', stepsolve.NoAnswer, "each other"),
        ('mle "1 2" --density "a*b*e^(-a*b*x)" --param a --param b --support "x>0"', stepsolve.NoAnswer, "single"),
        ('mle normal "1 2" --prior "e^(-|mu|)" --given sigma=1', stepsolve.NoAnswer, "single maximum"),
        ('mle "2 2" --density "0: p*q; 1: p-p*q; 2: 1-p" --param p --param q', stepsolve.NoAnswer, "frequencies"),
        ('mle "1 2" --density "1: p; 2: q" --param p --param q', stepsolve.InputError, "add up"),
        ('mle bernoulli "1 0" --prior "t(1-t)"', stepsolve.InputError, "none of the parameters"),
        ('mle bernoulli "1 0" --prior "Beta(0,1)"', stepsolve.InputError, "positive"),
        ('mle normal "1 0" --prior "N(0,1)" --given sigma=-1', stepsolve.InputError, "No value"),
        ('mle poisson "1 0" --prior "Cauchy(0,1)"', stepsolve.InputError, "No prior"),
        ('mle laplace "1 0" --prior "N(0,1)"', stepsolve.InputError, "which parameter"),
        ('mle categorical "1 7" --prior "Dirichlet(2,2,2)"', stepsolve.InputError, "matched"),
    ],
)
def test_what_is_out_of_reach_is_refused(command, error, cause):
    with pytest.raises(error, match=cause):
        solved(command, "en")


@pytest.mark.parametrize(
    ("inputs", "options", "right", "wrong"),
    [
        (["laplace", "1 2 4 9"], {}, ["mu=2", "mu=3.7", "mu=4", "b=5/2"], ["mu=4.5", "mu=1", "b=3"]),
        (["laplace", "1 2 9"], {}, ["mu=2"], ["mu=4"]),
        (["normal", "1 2; 2 1; 3 5; 2 4"], {}, ["mu=2 3", "Sigma=1/2 3/4; 3/4 5/2"], ["Sigma=2/3 1; 1 10/3", "mu=3 2"]),
        (["normal", "1 2; 2 4"], {}, ["Sigma=none"], ["Sigma=1/4 1/2; 1/2 1"]),
        (["categorical", "1 3 3 2 3"], {}, ["p=0.2 0.2 0.6"], ["p=1/3 1/3 1/3"]),
        (["bernoulli", "1 0 1 1"], {"prior": "Beta(2,2)"}, ["p=2/3", "p=0.667"], ["p=3/4"]),
        (["1 2 6"], {"density": NORMAL, "param": ["m", "s^2"]}, ["m=3", "s2=14/3"], ["s2=7"]),
    ],
)
def test_answers_are_marked(inputs, options, right, wrong):
    marks = [stepsolve.grade("mle", *inputs, answer=[text], **options).ok for text in (*right, *wrong)]
    assert marks == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize(
    ("command", "change"),
    [
        (SHIFTED, lambda found: found[:1]),
        (SHIFTED, lambda found: found[::-1]),
        (SHIFTED, lambda found: (replace(found[0], line=chain(found[0].line.terms[0], 0)), found[1])),
        (SHIFTED, lambda found: (found[0], replace(found[1], line=None))),
        ('mle laplace "1 2 4 9"', lambda found: (replace(found[0], ties=None), found[1])),
        ('mle normal "1 2; 2 1; 3 5"', lambda fitted: replace(fitted, covariance=None)),
        ('mle categorical "1 2 2"', lambda lines: tuple(chain(own.terms[0], b.frac(1, 2)) for own in lines)),
    ],
)
def test_the_kernel_takes_only_the_maximum(command, change):
    with pytest.raises(FailedCheck):
        verify("mle", with_answer(posed(command), change))


def test_the_gaussian_derivation_holds_at_any_size():
    solution = stepsolve.derive("gaussian")
    assert r"\hat{\Sigma}=\frac{1}{n}\sum_{i=1}^{n}(x_{i}-\bar{x})(x_{i}-\bar{x})^{\top}" in solution.answer["result"]
    assert {step.verdict for step in solution.steps} - {None, "given"} == {"holds"}


def test_a_sum_that_needs_higher_moments_is_not_decided():
    with pytest.raises(Exception, match="moments"):
        Moments()(gaussian.total(b.power(gaussian.distance(gaussian.X_I), 2)))


def test_long_samples():
    rng = np.random.default_rng(0)
    labels, sizes = rng.integers(1, 4, 2000), rng.integers(2, 60, 40)
    assert np.allclose(floats(*estimates(stepsolve.mle("categorical", labels))), np.bincount(labels)[1:] / 2000)
    pareto = stepsolve.mle(data=sizes, density="a*c^a/x^(a+1)", param=["a", "c"], support="x>=c")
    assert np.allclose(floats(estimates(pareto)), stats.pareto.fit(sizes, floc=0)[::2])
