import numpy as np
import pytest
import sympy as sp

import stepsolve
from tests.oracles import answer_of, array, close, low_rank, random_matrix

SEEDS = range(6)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("size", "method"), [(1, None), (2, "sarrus"), (3, "sarrus"), (4, "cofactor"), (5, "elimination"), (8, None)]
)
def test_determinant(seed, size, method):
    rows = random_matrix(seed, size, size)
    assert stepsolve.det(rows, method=method).answer["det"] == round(np.linalg.det(rows))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", [None, "cofactor", "elimination"])
def test_symbolic_determinant(seed, method):
    matrix = sp.Matrix(random_matrix(seed, 4, 4, sp.sympify("[0, 1, -1, 2, a, b, a + 1, a**2]")))
    assert sp.expand(stepsolve.det(matrix, method=method).answer["det"] - matrix.det()) == 0


def test_a_symbolic_determinant_ends_factored():
    assert answer_of(stepsolve.det("1 1 1; a b c; a^2 b^2 c^2"))["det"]["latex"] == "(b-a)(c-a)(c-b)"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", ["adjugate", "gauss-jordan"])
@pytest.mark.parametrize(
    "entries", [range(-5, 6), [0, 1, 2, 1j, 1 - 1j], sp.sympify("[0, 1, 1/2, sqrt(2), 1 - sqrt(3)]")]
)
def test_inverse(seed, method, entries):
    rows = random_matrix(seed, 3, 3, entries)
    found, numbers = answer_of(stepsolve.inverse(rows, method=method)), np.array(rows, dtype=complex)
    assert found["invertible"] == (np.linalg.matrix_rank(numbers) == 3)
    assert found["inverse"] is None or close(array(found["inverse"]), np.linalg.inv(numbers))


@pytest.mark.parametrize("seed", SEEDS)
def test_adjugate_of_a_singular_matrix(seed):
    rows = low_rank(seed, 4, 4, 3)
    assert stepsolve.adjugate(rows).answer["adjugate"] == sp.Matrix(rows).adjugate()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shape", [(3, 5, 2), (5, 3, 3), (8, 9, 5)])
def test_reduced_form_and_rank(seed, shape):
    rows = low_rank(seed, *shape)
    assert stepsolve.rref(rows).answer["rref"] == sp.Matrix(rows).rref()[0]
    assert stepsolve.rank(rows).answer["rank"] == np.linalg.matrix_rank(rows)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("method", ["elimination", "cramer", "inverse"])
def test_system(seed, method):
    *columns, right = np.array(
        low_rank(seed, 3, 4, 2 + seed % 2) if seed % 3 else random_matrix(seed, 3, 4, [0, 0, 1])
    ).T
    matrix = np.array(columns).T
    found, rank = answer_of(stepsolve.solve(matrix, right, method=method)), np.linalg.matrix_rank(matrix)
    if np.linalg.matrix_rank(np.c_[matrix, right]) > rank:
        assert found["status"] == "none"
        return
    assert close(matrix @ array(found["particular"]), right)
    assert len(found["basis"]) == 3 - rank
    assert all(close(matrix @ array(each), np.zeros(3)) for each in found["basis"])


def test_equations_name_their_unknowns_in_natural_order():
    found = stepsolve.solve("x10 + x2 = 3", "x10 - x2 = 1").answer
    assert (found["variables"], list(found["particular"])) == (["x2", "x10"], [1, 2])


@pytest.mark.parametrize("order", [0, 1, 2, 3, 2.5, np.inf])
def test_vector_norm(order):
    vector = [3, -4, 0, 1 + 1j]
    assert close(array(answer_of(stepsolve.norm(vector, ord=order))["norm"]), np.linalg.norm(vector, order))


@pytest.mark.parametrize("order", [1, 2, np.inf, "fro"])
@pytest.mark.parametrize("shape", [(2, 2), (3, 4)])
def test_matrix_norm(order, shape):
    rows = random_matrix(0, *shape)
    assert close(array(answer_of(stepsolve.norm(rows, ord=order))["norm"]), np.linalg.norm(rows, order))


A, B, X = np.array([[1, 2], [3, 4]]), np.array([[0, -1], [5, 2]]), np.array([1, -2])


@pytest.mark.parametrize(
    ("expression", "truth"),
    [
        ("2A - B^T", 2 * A - B.T),
        ("(A B)^{-1} A", np.linalg.inv(B)),
        ("A^5 - 3E", np.linalg.matrix_power(A, 5) - 3 * np.eye(2)),
        ("A^-2", np.linalg.matrix_power(np.linalg.inv(A), 2)),
        (r"A \odot B + x", A * B + X),
        ("A + 1/2", A + 0.5),
        ("x^T A x", X @ A @ X),
        ("x A", [X @ A]),
        (r"x \cdot x", 5),
        ("det(A) tr(B) + r(A)", -2),
        ("|2A|", -8),
        ("A^*", [[4, -2], [-3, 1]]),
        ("A* + B", [[4, -3], [2, 3]]),
        (r"\|A\|_F", 30**0.5),
        ("[[1,2],[3,4]] B", A @ B),
        ("np.exp(B)", np.exp(B)),
        ("abs(B)", abs(B)),
        (r"\|A x\|_1", 8),
    ],
)
def test_expression(expression, truth):
    assert close(array(answer_of(stepsolve.calc(expression, let={"A": A, "B": B, "x": X}))["value"]), truth)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("A^2 + 3", "ambiguous"),
        ("A*-2B", "ambiguous"),
        ("pinv(A)", "“pinv” is not a known function"),
        ("A + C", "C is not defined"),
        ("A/B", "must be a scalar"),
        ("(A-A)^-1", "singular"),
    ],
)
def test_expression_is_refused_with_its_cause(expression, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        stepsolve.calc(expression, let={"A": A, "B": B})


@pytest.mark.parametrize(
    ("equation", "residual"),
    [
        ("AX = B", lambda x: A @ x - B),
        ("XA + B = X", lambda x: x @ A + B - x),
        ("AXB = A + E", lambda x: A @ x @ B - A - np.eye(2)),
        ("AX + XB = E", lambda x: A @ x + x @ B - np.eye(2)),
        ("X + 2X^T = A", lambda x: x + 2 * x.T - A),
    ],
)
def test_matrix_equation(equation, residual):
    found = answer_of(stepsolve.calc(equation, let={"A": A, "B": B}))
    assert found["status"] == "unique"
    assert close(residual(array(found["value"])), np.zeros((2, 2)))


@pytest.mark.parametrize("order", [4, 6])
def test_a_larger_matrix_equation(order):
    a, c = (np.array(random_matrix(seed, order, order)) for seed in (1, 2))
    found = array(answer_of(stepsolve.calc("AX + C = X", let={"A": a, "C": c}))["value"])
    assert close(a @ found + c, found)


def test_a_singular_matrix_equation_has_a_family_or_nothing():
    family = stepsolve.calc("AX = XA", let={"A": A}).answer["value"]
    assert len(family.free_symbols) == 2
    assert sp.expand(sp.Matrix(A) * family - family * sp.Matrix(A)).is_zero_matrix
    assert stepsolve.calc("AX = E", let={"A": "1 2; 2 4"}).answer == {"value": None, "status": "none"}


def test_a_typed_bar_is_drawn_through_the_elimination():
    solution = stepsolve.rref("1 2 | 3; 2 4 | 7")
    assert solution.answer["rank"] == 2
    assert solution.markdown().count("begin{array}") == solution.markdown().count("|") > 3
