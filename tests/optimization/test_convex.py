"""Convexity and Jensen's inequality. Every verdict is held against chords in floating point."""

import json

import numpy as np
import pytest
import sympy as sp

import stepsolve

NUMPY = {"ln": np.log, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs, "max": np.maximum, "min": np.minimum}
NUMPY |= {"sin": np.sin, "pi": np.pi}


def at(text, points):
    """The test's own text, evaluated by NumPy at rows (x, y, z)."""
    with np.errstate(all="ignore"):
        return eval(text.replace("^", "**"), NUMPY | dict(zip("xyz", np.asarray(points, float).T, strict=False)))


FUNCTIONS = {
    "affine": ["2*x-3*y+1", "abs(x); x>=0"],
    "convex": [
        *("x^4", "x^3; x>=0", "(x^2+y^2)^2", "x^2/y; y>0", "1/(x*y); x>0; y>0", "x*ln(x/y); x>0; y>0"),
        *("ln(exp(x)+exp(y))", "ln(1+exp(-x-2*y))+x^2", "max(x,y)+abs(x)", "max(0,1-x)^2", "exp(x^2+y^2)"),
        *("sqrt(x^2+y^2)", "(abs(x)^3+abs(y)^3)^(1/3)", "-ln(1-x^2-y^2)", "x*exp(x); x>=-2", "x^2+sin(x)"),
    ],
    "concave": [
        *("ln(x)", "min(x,y)", "x+y-ln(exp(x)+exp(y))", "sqrt(x*y); x>=0; y>=0", "x^(1/3)*y^(2/3)"),
        *("-x*ln(x)-(1-x)*ln(1-x)", "1/x; x<0", "sin(x); x>=0; x<=pi"),
    ],
    "neither": [
        *("x*y", "x^3", "x^2*y^2", "x^2+100*y^2+21*x*y", "x^4-x^2/10000", "exp(-x^2)", "sqrt(abs(x))"),
        *("abs(x)-abs(y)", "x^(2/3)*y^(2/3)", "x/y; y>0", "abs(max(y+2,2*x-y+1))"),
    ],
}


@pytest.mark.parametrize(("kind", "case"), [(kind, case) for kind, cases in FUNCTIONS.items() for case in cases])
def test_functions(kind, case):
    function, *constraints = case.split("; ")
    answer = stepsolve.convex(function, st=constraints).answer
    assert answer["kind"] == kind
    if kind == "neither":
        for key, side in (("not_convex", 1), ("not_concave", -1)):
            a, b = (np.array(answer["witness"][key][end], float).ravel() for end in "ab")
            first, second, middle = at(function, [a, b, (a + b) / 2])
            assert side * (middle - (first + second) / 2) > 0
        return
    a, b = np.random.default_rng(0).uniform(-3, 3, (2, 20_000, 3))
    gaps = at(function, (a + b) / 2) - (at(function, a) + at(function, b)) / 2
    gaps = gaps[np.all([np.isfinite(gaps), *(at(each, ends) for each in constraints for ends in (a, b))], axis=0)]
    assert (kind == "concave" or gaps.max() < 1e-9) and (kind == "convex" or gaps.min() > -1e-9)


def test_a_function_is_judged_on_its_equations():
    assert stepsolve.convex("x*y", st="x+y=1").answer["kind"] == "concave"
    assert stepsolve.convex("x^2-y^2", st="x=y").answer["kind"] == "affine"


def test_a_domain_that_is_not_convex():
    answer = stepsolve.convex("1/x^2").answer
    assert answer["kind"] == "neither"
    assert answer["witness"]["outside"]["a"] + answer["witness"]["outside"]["b"] == sp.zeros(1, 1)


@pytest.mark.parametrize(
    "case",
    [
        *("x^2+y^2<=1; x=y", "y>=x^2", "y<=ln(x)", "|x|+|y|<=1", "x*y>=1; x>=0", "x^2+y^2<=z^2; z>=0"),
        *("x^2<=y*z; y>=0; z>=0", "x^3<=8", "x^2+y^2=0", "x^2+y^2>=1; x>=2", "y>=x^3; x>=0", "exp(x-1)+y<=1"),
    ],
)
def test_convex_sets(case):
    assert stepsolve.convex(st=case.split("; ")).answer["kind"] == "convex"


@pytest.mark.parametrize("case", ["x^2+y^2>=1", "x*y>=1", "x^2+y^2<=z^2", "y>=x^3", "x!=3", "x^2+y^2==1", "y==exp(x)"])
def test_a_set_that_is_not_convex_has_a_witness(case):
    answer = stepsolve.convex(st=case.replace("==", "=")).answer
    a, b = (np.array(answer["witness"]["outside"][end], float).ravel() for end in "ab")
    assert answer["kind"] == "nonconvex"
    assert list(at(case, [a, b, (a + b) / 2])) == [True, True, False]


def test_what_is_beyond_the_rules_is_undecided():
    solution = stepsolve.convex("x^x")
    assert (solution.decided, solution.answer["kind"], solution.answer["witness"]) == (False, "undecided", None)


def test_a_parameter_is_kept_only_where_there_are_no_cases():
    assert stepsolve.convex("|x|+a*x", vars="x").answer["kind"] == "convex"
    with pytest.raises(stepsolve.InputError, match="may depend on a"):
        stepsolve.convex("a*x^2", vars="x")


@pytest.mark.parametrize(
    ("function", "points", "weights", "sides", "words"),
    [
        ("x^2", "1 2 4", "1/2 1/4 1/4", (4, "11/2"), "is convex between"),
        ("ln(x)", [1, 4], None, ("log(5/2)", "log(2)"), "is concave between"),
        ("x^3", "1 3", "0.5 0.5", (8, 14), "is convex between"),
        ("x^3", "-2 1", None, ("-1/8", "-7/2"), "gives no direction"),
        ("x^2+y^2", "1 0; 3 2", None, (5, 7), "is convex between"),
    ],
)
def test_jensen(function, points, weights, sides, words):
    solution = stepsolve.jensen(function, points=points, weights=weights)
    for key, side in zip(("f_of_mean", "mean_of_f"), sides, strict=True):
        assert float(solution.answer[key]) == pytest.approx(float(sp.sympify(side)))
    assert words in solution.markdown()
    assert len(solution.checked.figures) == ("y" not in function)


@pytest.mark.parametrize(
    ("function", "points", "weights", "cause"),
    [
        ("x^2", "1 2", "3/2 -1/2", "Weight 2 is negative"),
        ("x^2", "1 2", "1/2 1/3", "add up to 5/6"),
        ("x^2", "1 2 3", "1/2 1/2", "3 point"),
        ("ln(x)", "1 0", None, "Point 2 is outside"),
        ("1/x", "-1 1", None, "mean of the points is outside"),
        ("x*y", "1 2 3", None, "2 variable"),
    ],
)
def test_jensen_refuses(function, points, weights, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.jensen(function, points=points, weights=weights)


@pytest.mark.parametrize(
    ("function", "constraints"),
    [("max(x,y)+|x|", []), ("2x+1", []), (None, ["x+y<=1"]), (None, ["x>=2", "x<=1"]), (None, ["x^3<=8"])],
)
def test_a_verdict_by_rules_still_shows_a_checked_formula(function, constraints):
    steps = json.loads(stepsolve.convex(function, st=constraints).json())["steps"]
    assert any(step["latex"] and step["verdict"] == "holds" for step in steps)


@pytest.mark.parametrize("conditions", ["ln(x)<=2", "sqrt(x+y)<=2; exp(x)>=2", "3-2*ln(x-y)>1", "x^2<=a; a>0"])
def test_a_bound_on_a_monotone_function_leaves_a_convex_set(conditions):
    assert stepsolve.convex(st=conditions, vars="x" if "a" in conditions else None).answer["kind"] == "convex"


def test_a_monotone_function_of_a_curved_one_does_not():
    assert stepsolve.convex(st="ln(x*y)<=0; x>0; y>0").answer["kind"] == "nonconvex"
