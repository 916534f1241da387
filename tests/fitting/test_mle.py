from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy import optimize, stats

import stepsolve
from stepsolve.kernel.core.verify import verify
from stepsolve.model.build import hat
from stepsolve.model.claims import chain
from stepsolve.model.terms import Sym
from tests.examples import posed, with_answer

FAMILIES = {
    "normal": (lambda rng: rng.normal(3, 2, 7).round(1), lambda x: [stats.norm.fit(x)[0], stats.norm.fit(x)[1] ** 2]),
    "exponential": (lambda rng: rng.exponential(2, 7).round(2), lambda x: [1 / stats.expon.fit(x, floc=0)[1]]),
    "uniform": (lambda rng: rng.uniform(-3, 3, 7).round(2), lambda x: np.cumsum(stats.uniform.fit(x))),
    "poisson": (lambda rng: rng.poisson(3, 40), lambda x: [likeliest(lambda t: stats.poisson.pmf(x, t), 0, 9)]),
    "geometric": (lambda rng: rng.geometric(0.3, 9), lambda x: [likeliest(lambda t: stats.geom.pmf(x, t), 0, 1)]),
    "bernoulli": (lambda rng: rng.integers(0, 2, 20), lambda x: [likeliest(lambda t: stats.bernoulli.pmf(x, t), 0, 1)]),
}


def likeliest(density, low, high):
    def cost(t):
        return -np.log(density(t)).sum()

    return optimize.minimize_scalar(cost, bounds=(low, high), method="bounded", options={"xatol": 1e-9}).x


def estimates(*inputs, **options):
    return list(stepsolve.mle(*inputs, **options).answer["estimates"].values())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_agrees_with_scipy(family, seed):
    draw, fit = FAMILIES[family]
    sample = draw(np.random.default_rng(seed))
    assert list(map(float, estimates(family, sample))) == pytest.approx(list(fit(sample)), rel=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_derived_exactly_for_any_size(family):
    verdicts = {each.verdict for step in stepsolve.mle(family).steps for each in step.walk()}
    assert verdicts - {None, "given"} == {"holds"}


@pytest.mark.parametrize(
    ("density", "support", "sample", "bounds"),
    [
        ("(t+1)*x^t", "0<x<1", [0.2, 0.5, 0.9], (-1, 9)),
        ("sqrt(t)*x^(sqrt(t)-1)", "0<x<1", [0.2, 0.5], (0, 9)),
        ("x/t^2*exp(-x^2/(2*t^2))", "x>=0", [1, 2, 3], (0.1, 9)),
        ("t^2/x^3*exp(-t/x)", "x>0", [1, 2, 5], (0, 9)),
        ("t*(1-t)^(x-1)", "x>=1", [1, 2, 4], (0, 1)),
        ("t*2^t/x^(t+1)", "x>=2", [3, 4], (0, 9)),
        ("exp(-abs(x)/t)/(2*t)", (), [1, -2, 3], (0.1, 9)),
        ("exp(-(x-t)^2/2)/sqrt(2*pi)", (), [1, 2, 4], (-9, 9)),
        ("(1+t*x)/2", ["-1<=x<=1", "-1<=t<=1"], [0.5, -0.4], (-1, 1)),
        ("2*(t-x)/t^2", "0<x<t", [1, 2], (2, 9)),
    ],
)
def test_a_typed_density_agrees_with_a_numerical_maximum(density, support, sample, bounds):
    function = sp.lambdify(sp.symbols("x t"), sp.sympify(density))
    expected = likeliest(lambda t: function(np.array(sample, dtype=float), t), *bounds)
    (found,) = estimates(data=sample, density=density, param="t", support=support)
    assert float(found) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("family", "sample", "expected"),
    [
        ("bernoulli", "1 1 1", [1]),
        ("bernoulli", "0", [0]),
        ("poisson", "0 0", [0]),
        ("geometric", "1 1", [1]),
        ("exponential", "0 0", [None]),
        ("normal", "3 3", [3, None]),
        ("uniform", "2 2", [None, None]),
    ],
)
def test_a_sample_on_the_boundary(family, sample, expected):
    assert estimates(family, sample) == expected


@pytest.mark.parametrize(
    ("density", "support", "sample", "expected"),
    [
        ("1/t", "0<x<t", "2 5 3", 5),
        ("e^(t-x)", "x>=t", "3 2 5", 2),
        ("1/(2t)", "|x|<=t", "1 -3", 3),
        ("1/t", "t<=x<=2t", "2 3", sp.Rational(3, 2)),
        ("t^x*(1-t)^(1-x)", "0<t<=1/2", "1 1 0", sp.S.Half),
        ("t^x*(1-t)^(1-x)", "0<t<1/2", "1 1 0", None),
        ("t*(1-t)^(x-1)", (), "1 1", 1),
        ("e^(t-x)", "x>=t", None, r"\min_{i}x_{i}"),
        ("1/t", "t<=x<=2t", None, r"\frac{\max_{i}x_{i}}{2}"),
    ],
)
def test_a_maximum_at_the_end_of_the_range(density, support, sample, expected):
    assert estimates(data=sample, density=density, param="t", support=support) == [expected]


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("正态", "normal"),
        ("Gaussian", "normal"),
        ("泊松分布", "poisson"),
        ("0-1分布", "bernoulli"),
        ("均匀", "uniform"),
    ],
)
def test_other_names_of_the_families(name, family):
    assert stepsolve.mle(name, "1 0 1").answer == stepsolve.mle(family, "1 0 1").answer


@pytest.mark.parametrize("sample", [None, "2 2.5"])
def test_a_flat_likelihood_has_many_estimates(sample):
    assert "not unique" in stepsolve.mle(data=sample, density="1", param="t", support="t<=x<=t+1").markdown()


def test_a_known_mean_stays_inside_the_square():
    text = stepsolve.mle(density="e^(-(x-m)^2/(2t))/sqrt(2pi*t)", param="t").markdown()
    assert r"\hat{t}=\frac{\sum_{i=1}^{n}(x_{i}-m)^{2}}{n}" in text


def test_other_letters_are_known_constants():
    (found,) = estimates(density=r"\binom{m}{x}p^x(1-p)^{m-x}", param="p")
    assert str(found) == "Sum(x(i), (i, 1, n))/(m*n)"


@pytest.mark.parametrize(
    ("inputs", "options", "cause"),
    [
        (("poisson", "1 -2"), {}, "Observation 2 is -2"),
        (("poisson", "1.5"), {}, "whole number"),
        (("bernoulli", "0 2"), {}, "0 or 1"),
        (("exponential", "-1"), {}, "never negative"),
        (("geometric", "2 0"), {}, "positive whole number"),
        (("gamma",), {}, "choices"),
        (("poisson", "1 2; 3 4"), {}, "--column"),
        (("normal",), {"density": "1/t"}, "not both"),
        (("2",), {"density": "t*x^(t-1)", "support": "0<x<1"}, "outside the support"),
        (("2 5",), {"density": "1", "support": "t<=x<=t+1"}, "no interval"),
        ((), {"density": "a*b*x"}, "--param"),
        ((), {"density": "1/t", "support": "x^2<t"}, "linear"),
    ],
)
def test_bad_input_names_its_cause(inputs, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.mle(*inputs, **options)


def test_several_stationary_points_give_no_answer():
    with pytest.raises(stepsolve.NoAnswer, match="single maximum"):
        stepsolve.mle(data="-3 3", density="1/(pi*(1+(x-t)^2))", param="t")


def test_a_long_sample():
    sample = np.random.default_rng(0).poisson(4, 12_000)
    assert estimates("poisson", sample) == [sp.Rational(int(sample.sum()), 12_000)]


@pytest.mark.parametrize(
    ("command", "wrong"),
    [
        ('mle bernoulli "1 1"', None),
        ('mle bernoulli "1 1"', chain(hat(Sym("p")), 0)),
        ('mle exponential "0 0"', chain(hat(Sym("λ")), 0)),
        ('mle "2 5" --density 1/t --support "0<x<t"', chain(hat(Sym("t")), 2)),
    ],
)
def test_a_wrong_verdict_on_the_boundary_is_refused(command, wrong):
    with pytest.raises(stepsolve.NoAnswer, match="the estimate"):
        verify("mle", with_answer(posed(command), lambda estimate: replace(estimate, line=wrong)))


def test_a_fixed_bound_joins_those_of_the_support():
    def solved(bound):
        return stepsolve.mle(density="1/t", param="t", support=["0<x<t", bound])

    assert (
        solved("t>=1").answer["estimates"]["t"].startswith(r"\max") and "1" in solved("t>=1").answer["estimates"]["t"]
    )
    assert "meets t > 1" in solved("t>1").text()
