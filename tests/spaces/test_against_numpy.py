import numpy as np
import pytest
import sympy as sp

import stepsolve
from tests.oracles import answer_of, array, close, low_rank, random_matrix


@pytest.mark.parametrize("seed", range(5))
def test_angle(seed):
    x, y = np.array(random_matrix(seed, 2, 3))
    found = answer_of(stepsolve.angle(x, y))
    assert close(array(found["angle"]), np.arccos(x @ y / np.linalg.norm(x) / np.linalg.norm(y)))


def test_a_familiar_angle_is_exact():
    assert stepsolve.angle("1 0", "-1 sqrt(3)").answer["angle"] == 2 * sp.pi / 3


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("1 0; 0 -1", "diagonal upper lower symmetric orthogonal"),
        ("1 0 0; 0 2 0", "diagonal upper lower"),
        ("1 0; 2 3", "lower"),
        ("sqrt(2)/2 -sqrt(2)/2; sqrt(2)/2 sqrt(2)/2", "orthogonal"),
        ("1 0; 0 1; 0 0", "diagonal upper lower"),
    ],
)
def test_classify(text, kinds):
    assert {kind for kind, holds in stepsolve.classify(text).answer.items() if holds} == set(kinds.split())


@pytest.mark.parametrize("seed", range(6))
def test_span(seed):
    *vectors, target = np.array(low_rank(seed, 5, 4, 2 + seed % 2))
    found, rank = answer_of(stepsolve.span(*vectors, target=target)), np.linalg.matrix_rank(vectors)
    basis = np.array([array(each) for each in found["basis"]])
    assert found["rank"] == len(basis) == np.linalg.matrix_rank(basis) == rank
    assert (found["coefficients"] is None) == (np.linalg.matrix_rank([*vectors, target]) > rank)
    assert found["coefficients"] is None or close(array(found["coefficients"]) @ basis, target)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", [(4, 4), (3, 5), (5, 2)])
def test_lu(seed, shape):
    rows = random_matrix(seed, *shape, [0, 0, 1, 2, -3])
    p, lower, upper = (stepsolve.lu(rows).answer[name] for name in "PLU")
    assert lower.is_lower and upper.is_upper and p * sp.Matrix(rows) == lower * upper


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", ["squares", "orthogonal"])
def test_quadratic_form(seed, method):
    half, x = np.triu(random_matrix(seed, 3, 3, [0, 1, -2, 3]), seed % 2), sp.Matrix(sp.symbols("x y z"))
    matrix = half + half.T
    found = answer_of(stepsolve.quadratic(sp.expand((x.T * sp.Matrix(matrix) * x)[0]), method=method, vars="x,y,z"))
    c, values = array(found["C"]), np.round(np.linalg.eigvalsh(matrix), 9)
    assert close(c.T @ matrix @ c, array(found["D"])) and np.linalg.matrix_rank(c) == 3
    assert (found["positive"], found["negative"]) == (sum(values > 0), sum(values < 0))


@pytest.mark.parametrize("form", ["x^2+x", "x^3", "x*y+1", "sin(x)*y"])
def test_what_is_no_quadratic_form_is_refused(form):
    with pytest.raises(stepsolve.InputError, match="not a real quadratic form"):
        stepsolve.quadratic(form)
