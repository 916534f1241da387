"""Stationary points: against known answers, against SciPy and NumPy, and against a kernel that is handed false ones."""

import random
from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy import optimize

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.model import build as b
from stepsolve.model.claims import relation
from stepsolve.model.theorems.extrema import Fork, Rejected
from tests.examples import posed, with_answer
from tests.oracles import answer_of

X, Y, Z = sp.symbols("x y z")
E, ROOT_3 = np.e, np.sqrt(3)


def points_of(function, *constraints):
    answer = answer_of(stepsolve.extrema(function, st=constraints))
    return [(own["kind"], *(value["approx"] for value in own["point"].values())) for own in answer["points"]]


KNOWN = [
    (["x^3+8y^3-x*y"], [("saddle", 0, 0), ("min", 1 / 6, 1 / 12)]),
    (["(y+x^3/3)*e^(x+y)"], [("saddle", -1, -2 / 3), ("min", 1, -4 / 3)]),
    (["(y-x^2)*(y-x^3)"], [("saddle", 0, 0), ("min", 2 / 3, 10 / 27), ("saddle", 1, 1)]),
    (["(y-x^2)*(y-2x^2)"], [("saddle", 0, 0)]),  # a minimum along every line
    (["e^(2x)*(x+y^2+2y)"], [("min", 0.5, -1)]),
    (["x*y+50/x+20/y"], [("min", 5, 2)]),
    (["x*y+2/x+2/y"], [("min", 2 ** (1 / 3), 2 ** (1 / 3))]),
    (["2ln(x)+((x-1)^2+y^2)/(2x^2)"], [("min", 0.5, 0)]),
    (["2ln|x|+((x-1)^2+y^2)/(2x^2)"], [("min", -1, 0), ("min", 0.5, 0)]),
    (["x*y*(3-x-y)"], [("saddle", 0, 0), ("saddle", 0, 3), ("max", 1, 1), ("saddle", 3, 0)]),
    (["x^2*y*(4-x-y)", "x>0", "y>0"], [("max", 2, 1)]),
    (["-(x-1)^4-(y+2)^6"], [("max", 1, -2)]),
    (["(x-y)^4+(y-1)^4+2"], [("min", 1, 1)]),
    (["x^4-4x^3+6x^2-4x+y^2"], [("min", 1, 0)]),
    (["(x*y+(x-y)^2)*e^x"], [("saddle", -2, -1), ("min", 0, 0)]),  # a derivative is zero all along x = 2y
    (["(1+x+y)/sqrt(1+x^2+y^2)"], [("max", 1, 1)]),
    (["(x^2-1)^3+1"], [("saddle", -1), ("min", 0), ("saddle", 1)]),
    (["x^4*e^x"], [("max", -4), ("min", 0)]),
    (["x^x"], [("min", 1 / E)]),
    (["x+sqrt(1-x)"], [("max", 0.75)]),
    (["x*sqrt(1-x^2)"], [("min", -(0.5**0.5)), ("max", 0.5**0.5)]),
    (["e^x+x^2/2-x"], [("min", 0)]),
    (["x+y"], []),
    (["x+y^2/(4x)+z^2/y+2/z", "x>0", "y>0", "z>0"], [("min", 0.5, 1, 1)]),
    (["x^2+y^2+z^3"], [("saddle", 0, 0, 0)]),
    (["x*ln(x)+y*ln(y)", "x+y=1"], [("min", 0.5, 0.5)]),
    (["x^2+y^2", "x*y=1"], [("min", -1, -1), ("min", 1, 1)]),
    (["x^3+y", "y=x^4"], [("min", -0.75, 0.75**4), ("saddle", 0, 0)]),
    (["y^3", "x^2+y^2=4"], [("saddle", -2, 0), ("min", 0, -2), ("max", 0, 2), ("saddle", 2, 0)]),
    (["x*y*z", "x+y+z=3"], [("saddle", 0, 0, 3), ("saddle", 0, 3, 0), ("max", 1, 1, 1), ("saddle", 3, 0, 0)]),
    (
        ["x^2+y^2+z^2", "z=x^2+y^2", "x+y+z=1"],
        [("max", *[(-1 - ROOT_3) / 2] * 2, 2 + ROOT_3), ("min", *[(ROOT_3 - 1) / 2] * 2, 2 - ROOT_3)],
    ),
]


@pytest.mark.parametrize(("problem", "expected"), KNOWN, ids=[" ".join(problem) for problem, _ in KNOWN])
def test_textbook_questions(problem, expected):
    assert points_of(*problem) == [pytest.approx(point) for point in expected]


def random_polynomial(rng, monomials):
    return sum(rng.choice([-3, -2, -1, 1, 2, 3]) * monomial for monomial in monomials)


def roots_from_many_starts(equations, unknowns):
    gaps = sp.lambdify([unknowns], equations)
    starts = np.random.default_rng(0).uniform(-4, 4, (60, len(unknowns)))
    results = (optimize.root(gaps, start, tol=1e-13).x for start in starts)
    return [root for root in results if np.allclose(gaps(root), 0, atol=1e-11)]


@pytest.mark.parametrize("seed", range(12))
def test_no_point_that_scipy_finds_is_missing_and_numpy_agrees_on_the_kinds(seed):
    rng = random.Random(seed)
    names = [X, Y, Z][: 2 + seed % 3 // 2]
    function = random_polynomial(rng, [X**3, X * Y, X, *(name**2 for name in names[1:]), rng.choice([Y, X * X * Y])])
    ours = points_of(function)
    for root in roots_from_many_starts([function.diff(name) for name in names], names):
        assert any(np.allclose(root, point[1:], atol=1e-4) for point in ours)
    for kind, *point in ours:
        assert np.allclose(sp.lambdify(names, [function.diff(name) for name in names])(*point), 0, atol=1e-8)
        values = np.linalg.eigvalsh(sp.lambdify(names, sp.hessian(function, names))(*point))
        assert min(abs(values)) < 1e-9 or kind == ("min" if values[0] > 0 else "max" if values[-1] < 0 else "saddle")


@pytest.mark.parametrize("seed", range(8))
def test_the_extrema_on_a_circle_are_those_of_a_fine_walk_round_it(seed):
    rng = random.Random(seed)
    function = random_polynomial(rng, rng.sample([X * Y, X, Y, X**2, X**3], 2))
    turns = np.linspace(0.001, 2 * np.pi + 0.001, 20_000, endpoint=False)
    places = np.array([2 * np.cos(turns), 2 * np.sin(turns)])
    values, ours = sp.lambdify([X, Y], function)(*places), points_of(function, "x^2+y^2=4")
    for kind, side in (("max", 1), ("min", -1)):
        is_peak = (side * (values - np.roll(values, 1)) > 0) & (side * (values - np.roll(values, -1)) > 0)
        listed = [point[1:] for point in ours if point[0] == kind]
        assert len(listed) == is_peak.sum()
        assert all(any(np.allclose(peak, point, atol=1e-3) for point in listed) for peak in places.T[is_peak])


@pytest.mark.parametrize("function", ["1-sqrt(x^2+y^2)", "x^(2/3)*(x-5)", "x^(-1/3)"])
def test_points_with_no_derivative_are_not_passed_over_in_silence(function, cli):
    status, out, _ = cli("extrema", function)
    assert status == 3
    assert "may be incomplete" in out
    assert "no local extremum" not in out
    assert answer_of(stepsolve.extrema(function))["complete"] is False


def test_a_region_can_leave_them_out():
    assert answer_of(stepsolve.extrema("x^(2/3)*(x-5)", st=["x>0"]))["complete"] is True


def test_a_point_that_no_test_settles_is_undecided():
    assert points_of("x", "y^2=x^3") == [("undecided", 0, 0)]
    assert not stepsolve.extrema("x", st=["y^2=x^3"]).decided


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["x^2*y^2"], 3, "infinitely many"),
        (["(x^2+y^2-1)^2"], 3, "infinitely many"),
        (["sin(x)+y^2"], 3, "infinitely many"),
        (["x^2+y^2", "--st", "x^2+y^2=1"], 3, "infinitely many"),
        (["e^x-x^2"], 3, "could be found"),
        (["|x|+y^2"], 2, "derivatives"),
        (["x*y", "--st", "x+y<=1"], 2, "kkt"),
        (["x*y", "--st", "x=1", "--st", "y=2"], 2, "fewer equations"),
        (["x*y", "--st", "1>2"], 2, "does not depend"),
        (["x*y*z", "--st", "x+y=1", "--st", "2x+2y=2"], 2, "redundant"),
        (["a*x^2", "--vars", "x"], 2, "may depend on a"),
    ],
)
def test_what_cannot_be_listed_is_refused_with_its_cause(cli, arguments, status, cause):
    ended, out, error = cli("extrema", *arguments)
    assert (ended, out) == (status, "")
    assert cause in error


def without_first_case(fork):
    return Fork(replace(fork.deduction, cases=fork.deduction.cases[1:]), fork.branches[1:])


def rejecting_first_case(fork):
    case = fork.deduction.cases[0]
    return replace(fork, branches=(Rejected((case,), relation(case.terms[0], ">", 0)), *fork.branches[1:]))


@pytest.mark.parametrize("hide", [lambda fork: fork, without_first_case, rejecting_first_case])
@pytest.mark.parametrize("function", ["x^3-3x", "x^2*e^x", "x^3-3x+y^2"])
def test_the_kernel_notices_a_lost_point(function, hide):
    problem = posed(f"extrema {function}")

    def losing(answer):
        search = answer.search
        if len(search.branches) == 1:
            return replace(
                answer, points=answer.points[1:], search=replace(search, branches=(hide(search.branches[0]),))
            )
        return replace(answer, points=answer.points[1:], search=hide(search))

    verify("extrema", problem)
    with pytest.raises(FailedCheck):
        verify("extrema", with_answer(problem, losing))


def test_the_kernel_does_not_take_one_curve_for_a_neighbourhood():
    def as_minimum(answer):
        (point,) = answer.points
        rising = tuple(curve for curve in point.proof.curves if not b.is_negative(curve.leading))
        return replace(
            answer, points=(replace(point, kind="min", proof=replace(point.proof, curves=rising, kind="min")),)
        )

    with pytest.raises(FailedCheck, match="the only curve"):
        verify("extrema", with_answer(posed('extrema "(y-x^2)*(y-2x^2)"'), as_minimum))


def test_the_kernel_wants_points_with_no_derivative_named():
    with pytest.raises(FailedCheck, match="the derivatives"):
        verify("extrema", with_answer(posed('extrema "sqrt(x^2+y^2)"'), lambda answer: replace(answer, rough=())))


CUBIC = "x^3-y^3+3x^2+3y^2-9x"


@pytest.mark.parametrize(
    ("function", "answer", "is_right"),
    [
        (CUBIC, "min=(1,0)", True),
        (CUBIC, "min=-5", True),
        (CUBIC, "极大值=31", True),
        (CUBIC, "saddle=(1,2),(-3,0)", True),
        (CUBIC, "points=1 0; 1 2; -3 0; -3 2", True),
        (CUBIC, "max=(1,0)", False),
        (CUBIC, "min=(0,1)", False),
        (CUBIC, "saddle=(1,2)", False),
        (CUBIC, "saddle=(1,2),(1,2)", False),
        (CUBIC, "minimum=31", False),
        (CUBIC, "min=none", False),
        ("x^2*(2+y^2)+y*ln(y)", "min=(0,1/e)", True),
        ("x^2*(2+y^2)+y*ln(y)", "minimum=-0.368", True),
        ("x^2*(2+y^2)+y*ln(y)", "max=无", True),
        ("x^4+y^4-(x+y)^2", "minimum=-2", True),
        ("x^3-3x", "min=1", True),
        ("x^3-3x", "min=-2", False),
    ],
)
def test_a_students_answer(function, answer, is_right):
    assert stepsolve.grade("extrema", function, answer=[answer]).ok == is_right
