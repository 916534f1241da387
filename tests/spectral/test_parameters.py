"""Eigenvalues, diagonalization and quadratic forms with parameters: NumPy's verdict at every special value."""

import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.methods.parameters.wide import WideCase
from stepsolve.model import build as b
from stepsolve.model.steps import ByCases
from stepsolve.questions.spectral import WrittenSimilarity
from tests.examples import posed, with_answer
from tests.sweep.draws import Typed
from tests.sweep.spectral import are_independent, eigenvector_count
from tests.sweep.trials import near, numeric, parsed

ROTATION, REFLECTION = "cos(t) -sin(t); sin(t) cos(t)", "cos(t) sin(t); sin(t) -cos(t)"
ABOUT_AN_AXIS = "cos(t) -sin(t) 0; sin(t) cos(t) 0; 0 0 1"
VALUES = [*map(sp.Integer, range(-3, 4)), sp.Rational(-2, 3), sp.Rational(1, 2)]
ANGLES = [sp.pi * k / 6 for k in range(-2, 14)]


def at_each_value(solution, text):
    """The one answer that applies, and the matrix, on a grid that has the special values."""
    answer = json.loads(solution.json())["answer"]
    cases = [(parsed(case["when"]), case["answer"]) for case in answer.get("cases", [])] or [(sp.true, answer)]
    matrix = Typed([row.split() for row in text.split(";")])
    names, used = sorted(matrix.symbols, key=str), set()
    grids = [ANGLES if name.name == "t" else VALUES if len(names) < 3 else VALUES[2:5] for name in names]
    for values in itertools.product(*grids):
        point = dict(zip(names, values, strict=True))
        (k,) = [k for k, (when, _) in enumerate(cases) if when.subs(point) == sp.true]
        used.add(k)
        yield numeric(cases[k][1], point), matrix.at(point)
    assert len(used) == len(cases)


def count_of_cases(solution):
    answer = json.loads(solution.json())["answer"]
    assert len(answer.get("cases", [])) != 1
    return len(answer.get("cases", [answer]))


@pytest.mark.parametrize(
    ("matrix", "count"),
    [
        ("1 p; p 1", 2),
        ("1 b b; b 1 b; b b 1", 2),
        ("a 0 1; 0 a -1; 1 -1 a-1", 1),
        ("2 1 0; 1 2 0; 1 a b", 5),
        ("1 1 0; 0 1 a; 0 0 1", 2),
        ("1-p q; p 1-q", 3),
        ("0 1; a 0", 2),
        ("1 a; a 2", 1),
        ("1 1 0; a 1 0; 3 0 2", 3),
        ("a b; b c", 3),
        ("a -b; b a", 2),
        (ROTATION, 2),
        (REFLECTION, 1),
        (ABOUT_AN_AXIS, 3),
        ("cos(pi/5) -sin(pi/5); sin(pi/5) cos(pi/5)", 1),
        ("cos(1) -sin(1); sin(1) cos(1)", 1),
    ],
)
def test_eigen(matrix, count):
    solution = stepsolve.eigen(matrix)
    assert count_of_cases(solution) == count and '"tested"' not in solution.json()
    for answer, a in at_each_value(solution, matrix):
        spaces = answer["eigenspaces"]
        values = [space["value"] for space in spaces for _ in range(space["multiplicity"])]
        vectors = [vector for space in spaces for vector in space["basis"]]
        assert near(np.poly(values), np.poly(a)) and len(set(np.round(values, 6))) == len(spaces)
        assert all(near(a @ vector, space["value"] * vector) for space in spaces for vector in space["basis"])
        assert are_independent(vectors) and len(vectors) == eigenvector_count(a)
        assert answer["diagonalizable"] == (len(vectors) == len(a))


@pytest.mark.parametrize(
    ("matrix", "orthogonal", "count"),
    [
        ("1 p; p 1", False, 1),
        ("3 1 2; 0 2 a; 0 0 3", False, 2),
        ("2 1 0; 1 2 0; 1 a b", False, 4),
        ("1 2 -3; -1 4 -3; 1 a 5", False, 2),
        ("0 0 1; x 1 y; 1 0 0", False, 2),
        ("1 1 0; 0 1 a; 0 0 1", False, 1),
        ("0 1; a 0", False, 2),
        (ABOUT_AN_AXIS, False, 1),
        ("a 1 -1; 1 a -1; -1 -1 a", True, 1),
        ("1 a 1; a a^2 a; 1 a 1", True, 1),
        ("1 a; a 2", True, 1),
        ("a b; b c", True, 2),
        (REFLECTION, True, 1),
    ],
)
def test_diagonalize(matrix, orthogonal, count):
    solution = stepsolve.diagonalize(matrix, orthogonal=orthogonal)
    assert count_of_cases(solution) == count and '"tested"' not in solution.json()
    for answer, a in at_each_value(solution, matrix):
        assert answer["diagonalizable"] == (eigenvector_count(a) == len(a))
        if answer["diagonalizable"]:
            p, d = answer["P"], answer["D"]
            assert are_independent(p.T) and near(a @ p, p @ d) and near(d, np.diag(np.diag(d)))
            assert not orthogonal or near(p.T @ p, np.eye(len(a))) and near(p, p.real)


@pytest.mark.parametrize(
    ("form", "matrix", "method", "count"),
    [
        ("x1^2-x2^2+2a*x1x3+4x2x3", "1 0 a; 0 -1 2; a 2 0", "squares", 3),
        ("(x1-x2+x3)^2+(x2+x3)^2+(x1+a*x3)^2", "2 -1 a+1; -1 2 0; a+1 0 a^2+2", "squares", 2),
        ("a*x1^2+a*x2^2+(a-1)*x3^2+2x1x3-2x2x3", "a 0 1; 0 a -1; 1 -1 a-1", "orthogonal", 7),
        ("a*x1^2+a*x2^2+(a-1)*x3^2+2x1x3-2x2x3", "a 0 1; 0 a -1; 1 -1 a-1", "squares", 7),
        ("a*x1^2+2x1x2", "a 1; 1 0", "squares", 1),
        ("f(x,y)=x^2+2a*x*y+4y^2", "1 a; a 4", "orthogonal", 3),
        ("a b; b 1", "a b; b 1", "squares", 3),
        ("1 2 0; 2 1 0; 0 0 1", "1 2 0; 2 1 0; 0 0 1", "squares", 1),
    ],
)
def test_quadratic(form, matrix, method, count):
    solution = stepsolve.quadratic(form, method=method)
    assert count_of_cases(solution) == count
    for answer, a in at_each_value(solution, matrix):
        c, signs = answer["C"], np.sign(np.round(np.linalg.eigvalsh(a), 9))
        assert near(answer["A"], a) and are_independent(c.T) and near(c.T @ a @ c, answer["D"])
        assert (answer["positive"], answer["negative"]) == (sum(signs > 0), sum(signs < 0))
        assert method == "squares" or near(c.T @ c, np.eye(len(a)))


def test_the_working_of_a_form_ends_with_its_normal_form():
    text = stepsolve.quadratic("x1^2+4x1x2+x2^2+x3^2", lang="zh").markdown()
    assert "z_{1}^{2}+z_{2}^{2}-z_{3}^{2}" in text.partition("规范形")[2]


def test_a_form_in_all_its_letters_has_no_parameter():
    assert json.loads(stepsolve.quadratic("x1^2+a*x1").json())["answer"]["variables"] == ["a", "x1"]


def test_the_polynomial_is_worked_once():
    assert stepsolve.eigen("2 1 0; 1 2 0; 1 a b", lang="en").text().count("Find the characteristic polynomial") == 1


@pytest.mark.parametrize(
    ("problem", "typed", "cause"),
    [
        ("eigen", "0 1 0; 0 0 1; a 0 0", "factor of degree 3"),
        ("eigen", "0 1 0 0; a 0 0 0; 0 0 0 1; 0 0 b 0", "two square roots"),
        ("eigen", "exp(a) 0; 0 1", "not a polynomial"),
        ("diagonalize", "t cos(t); 0 1", "outside its sine and cosine"),
        ("diagonalize", "abs(a) 1; 1 0", "no real polynomial|cannot be stated"),
        ("quadratic", "cos(t)*x1^2+x2^2", "sign of cos"),
        ("quadratic", "1 2; 3 1", "symmetric"),
        ("quadratic", "x^2+2a*x*y", "--vars"),
    ],
)
def test_what_is_out_of_reach_is_refused_with_its_cause(problem, typed, cause):
    with pytest.raises((stepsolve.NoAnswer, stepsolve.InputError), match=cause):
        getattr(stepsolve, problem)(typed, lang="en")


@pytest.mark.parametrize(
    "command",
    [
        'eigen "1 p; p 1"',
        'eigen "0 1; a 0"',
        'eigen "1 a; 0 1"',
        f'eigen "{ROTATION}"',
        'diagonalize "1 1; 0 a"',
        'diagonalize "3 1 2; 0 2 a; 0 0 3"',
        'diagonalize "a b; b c" --orthogonal',
        'quadratic "a*x1^2+2x1x2+a*x2^2"',
    ],
)
def test_the_kernel_refuses_a_method_that_forgets_the_special_values(command, monkeypatch):
    verify("example", posed(command))
    monkeypatch.setattr(WideCase, "obstacles", lambda case, value: [])
    monkeypatch.setattr(WideCase, "sign_of", lambda case, value: int(bool(value)))
    with pytest.raises(FailedCheck):
        verify("example", posed(command))


@pytest.mark.parametrize(
    "change",
    [
        lambda outcomes: outcomes[:1],
        lambda outcomes: (outcomes[0], replace(outcomes[1], answer=None)),
        lambda outcomes: (
            outcomes[0],
            replace(outcomes[1], answer=WrittenSimilarity((b.sym("P"), outcomes[1].answer.terms[1]))),
        ),
    ],
    ids=["a missing case", "a false denial", "a name that ends with its case"],
)
def test_the_kernel_refuses_wrong_outcomes(change):
    problem = posed('diagonalize "3 1 2; 0 2 a; 0 0 3"')
    with pytest.raises(FailedCheck):
        verify("example", with_answer(problem, lambda answer: ByCases(change(answer.outcomes))))


@pytest.mark.parametrize(
    ("problem", "typed", "answer", "is_right"),
    [
        ("eigen", "a 1; 1 a", ["values=a-1 a+1", "basis=1 1; 1 -1"], True),
        ("eigen", "a 1; 1 a", ["values=a a+1"], False),
        ("eigen", "a 1; 1 a", ["basis=a a; 1 -1"], False),
        ("eigen", REFLECTION, ["values=1 -1"], True),
        ("diagonalize", "1 p; p 1", ["P=1 1; -1 1", "D=1-p 1+p"], True),
        ("diagonalize", "1 p; p 1", ["P=1 1; -1 1", "D=1+p 1-p"], False),
        ("diagonalize", "1 p; p 1", ["P=p 1; -p 1"], False),
        ("diagonalize", "1 p; p 1", ["P=1/p 1; -1/p 1"], False),
        ("diagonalize", "1 1 0; 0 1 a; 0 0 1", ["diagonalizable=no"], True),
        ("diagonalize", ROTATION, ["P=1 1; -i i", "D=cos(t)+i*sin(t) cos(t)-i*sin(t)"], True),
        ("quadratic", "x1^2+2a*x1x2+(2a^2+1)x2^2", ["C=1 -a; 0 1", "D=1 a^2+1", "positive=2"], True),
        ("quadratic", "x1^2+2a*x1x2+(2a^2+1)x2^2", ["D=1 a"], False),
        ("quadratic", "x1^2+2a*x1x2+(2a^2+1)x2^2", ["C=a -a; 0 1"], False),
    ],
)
def test_an_answer_with_parameters_is_marked(problem, typed, answer, is_right):
    assert stepsolve.grade(problem, typed, answer=answer).ok == is_right
