import numpy as np
import pytest
import scipy.linalg
import sympy as sp

import stepsolve
from tests.oracles import answer_of, array, close, low_rank, random_matrix

TWICE_A_CUBIC = scipy.linalg.block_diag(*[[[1, 1, 0], [1, 2, 1], [0, 1, 4]]] * 2)
DEFECTIVE_CUBIC = TWICE_A_CUBIC + np.eye(6, k=3, dtype=int)
SQUARE = [
    *(random_matrix(seed, size, size) for seed in range(3) for size in (2, 3, 4)),
    random_matrix(0, 6, 6),
    [[7]],
    [[0, -1], [1, 0]],
    [[1, 1j], [-1j, 2]],
    [[-1, 1, 0], [-4, 3, 0], [1, 0, 2]],
    [[2, 1, 0, 0], [0, 2, 0, 0], [0, 0, 2, 1], [1, 0, 0, 2]],
    [[0, 1, 1, 0], [-1, 0, 0, 1], [0, 0, 0, 1], [0, 0, -1, 0]],
    TWICE_A_CUBIC,
    DEFECTIVE_CUBIC,
]
ANY_SHAPE = [
    *(random_matrix(1, *shape) for shape in [(1, 3), (3, 1), (2, 2), (2, 3), (4, 3), (4, 4)]),
    low_rank(0, 4, 3, 2),
    [[0, 0, 0], [0, 0, 0]],
    [[1, 2], [2, -1]],
    [[2, 1, 1], [1, 2, 1], [1, 1, 2]],
    [[1, 1j], [0, 2]],
]


def is_orthonormal(q):
    return close(q.conj().T @ q, np.eye(q.shape[1]))


@pytest.mark.parametrize("rows", SQUARE)
def test_eigenspaces(rows):
    matrix, spaces = np.array(rows), answer_of(stepsolve.eigen(rows))["eigenspaces"]
    assert close(
        np.poly([array(each["value"]) for each in spaces for _ in range(each["multiplicity"])]), np.poly(matrix)
    )
    assert close(array(answer_of(stepsolve.charpoly(rows))["coefficients"]), np.poly(matrix))
    for space in spaces:
        shifted, basis = (
            matrix - array(space["value"]) * np.eye(len(matrix)),
            np.array([array(v) for v in space["basis"]]).T,
        )
        assert np.allclose(shifted @ (basis / np.linalg.norm(basis, axis=0)), 0)
        assert np.linalg.matrix_rank(basis) == len(matrix) - np.linalg.matrix_rank(shifted, 1e-9)


@pytest.mark.parametrize("rows", SQUARE)
def test_jordan_form_and_diagonalization(rows):
    found, diagonal = answer_of(stepsolve.jordan(rows)), answer_of(stepsolve.diagonalize(rows))
    p, j = array(found["P"]), array(found["J"])
    assert close(p @ j @ np.linalg.inv(p), rows)
    assert diagonal["diagonalizable"] == (not np.diag(j, 1).any())


@pytest.mark.parametrize("seed", range(4))
def test_orthogonal_diagonalization_and_definiteness(seed):
    half = np.array(low_rank(seed, 4, 4, seed + 1))
    matrix = half @ half.T
    found = answer_of(stepsolve.diagonalize(matrix, orthogonal=True))
    assert is_orthonormal(array(found["P"]))
    assert close(np.diag(array(found["D"])), np.linalg.eigvalsh(matrix)[::-1])
    kind = "positive" if np.linalg.matrix_rank(matrix) == 4 else "positive-semi"
    for method in ("minors", "eigenvalues"):
        assert stepsolve.definite(matrix, method=method).answer["kind"] == kind
        assert stepsolve.definite(-matrix, method=method).answer["kind"] == kind.replace("positive", "negative")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("0 0; 0 -1", "negative-semi"),
        ("1 4; 0 1", "indefinite"),
        ("0 1; -1 0", "zero"),
        ("0 0 0; 0 1 2; 0 2 1", "indefinite"),
    ],
)
def test_leading_minors_and_eigenvalues_alone_would_mislead(text, kind):
    assert stepsolve.definite(text).answer["kind"] == kind


@pytest.mark.parametrize("rows", ANY_SHAPE)
@pytest.mark.parametrize("options", [{}, {"method": "both"}, {"thin": True}])
def test_svd(rows, options):
    found = answer_of(stepsolve.svd(rows, **options))
    u, s, v = (array(found[name]) for name in "USV")
    assert close(np.diag(s), np.linalg.svd(rows, compute_uv=False))
    assert is_orthonormal(u) and is_orthonormal(v)
    assert close(u @ s @ v.conj().T, rows)


@pytest.mark.parametrize("rows", ANY_SHAPE)
def test_pseudoinverse_and_qr(rows):
    assert close(array(answer_of(stepsolve.pinv(rows))["pinv"]), np.linalg.pinv(rows, 1e-10))
    found = answer_of(stepsolve.qr(rows))
    q, r = array(found["Q"]), array(found["R"])
    assert q.shape == np.linalg.qr(rows)[0].shape and is_orthonormal(q)
    assert close(r, np.triu(r)) and close(q @ r, rows)


@pytest.mark.parametrize("shape", [(5, 2), (9, 3), (150, 4)])
@pytest.mark.parametrize("options", [{}, {"ddof": 0}, {"standardize": True}])
def test_pca(shape, options):
    data, ddof = np.array(random_matrix(0, *shape)) / 2, options.get("ddof", 1)
    found = answer_of(stepsolve.pca(data, k=2, **options))
    centred = (data - data.mean(0)) / (data.std(0, ddof=ddof) if "standardize" in options else 1)
    variances, vectors = np.linalg.eigh(np.cov(centred.T, ddof=ddof))
    assert close(array(found["variances"]), variances[::-1])
    assert close(abs(array(found["W"])), abs(vectors[:, ::-1][:, :2]))
    assert close(array(found["scores"]), centred @ array(found["W"]))


def test_a_long_table_is_shown_by_its_ends_and_read_back_with_nothing_wrong():
    text = stepsolve.pca(random_matrix(0, 300, 2), k=1).markdown()
    assert r"\vdots" in text and len(text) < 8000
    assert {each.verdict for each in stepsolve.check(text).findings} <= {"holds", "given", "unchecked"}


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 1], [1, 0]],
        [[0, -1], [1, 0]],
        [[3, 1], [-1, 1]],
        [[0, 1, 0], [0, 0, 1], [0, 0, 2]],
        [[1, 1, 0], [1, 2, 1], [0, 1, 4]],
    ],
)
def test_power_for_a_letter_and_a_number(rows):
    general = stepsolve.power(rows, n="n").answer["value"]
    general = general.xreplace({each: each.eval_approx(30) for each in general.atoms(sp.CRootOf)})
    for count in (3, 8):
        truth = np.linalg.matrix_power(rows, count)
        assert close(np.array(general.subs("n", count).evalf(20), dtype=complex), truth)
        assert list(stepsolve.power(rows, n=count, vector=[1] * len(rows)).answer["value"]) == list(truth.sum(1))


@pytest.mark.parametrize(
    ("of", "function"),
    [
        ("A^2+3A+E", lambda a: a @ a + 3 * a + np.eye(3)),
        ("A^-1", np.linalg.inv),
        ("A^*", lambda a: np.linalg.det(a) * np.linalg.inv(a)),
        ("(A-I)^2", lambda a: (a - np.eye(3)) @ (a - np.eye(3))),
    ],
)
@pytest.mark.parametrize("rows", [[[-1, 1, 0], [-4, 3, 0], [1, 0, 2]], [[1, 1, 0], [1, 2, 1], [0, 1, 4]]])
def test_eigenvalues_of_a_polynomial_in_the_matrix(rows, of, function):
    matrix, spaces = function(np.array(rows)), answer_of(stepsolve.eigen(rows, of=of))["eigenspaces"]
    assert close(
        np.poly([array(each["value"]) for each in spaces for _ in range(each["multiplicity"])]), np.poly(matrix)
    )
    for space in spaces:
        assert len(space["basis"]) == 3 - np.linalg.matrix_rank(matrix - array(space["value"]) * np.eye(3), 1e-8)


def test_an_ordinary_matrix_is_exact_and_short():
    solution = stepsolve.eigen(random_matrix(1, 4, 4))
    assert len(solution.markdown()) < 6000 and "CRootOf" not in solution.markdown()
    assert all(each["value"].has(sp.CRootOf) for each in solution.answer["eigenspaces"])


def test_close_eigenvalues_get_enough_digits_to_tell_them_apart():
    matrix = np.eye(3, dtype=int) * 10**7 + np.array([[1, 1, 0], [1, 2, 1], [0, 1, 4]])
    assert r"\lambda_{2}\approx1.0000002" in stepsolve.eigen(sp.Matrix(matrix) / 10**7).markdown()


def test_roots_beyond_square_roots_of_an_irrational_polynomial_are_refused():
    with pytest.raises(stepsolve.NoAnswer, match="not rational"):
        stepsolve.eigen("sqrt(2) 1 0; 1 2 1; 0 1 4")


def test_a_power_says_from_which_exponent_it_holds():
    solution = stepsolve.power("0 1 0; 0 0 1; 0 0 0", n="n")
    assert solution.answer["valid_from"] == 3 and r"**Answer.** For $n\ge3$" in solution.markdown()


@pytest.mark.parametrize("problem", [stepsolve.qr, stepsolve.svd, stepsolve.eigen])
@pytest.mark.parametrize("text", ["sqrt(2) 0; 0 1", "0 1; sqrt(3) 1", "1e400 1; 1 1", "1e160 1; 1 1"])
def test_square_roots_and_numbers_past_floats(problem, text):
    assert answer_of(problem(text))


def test_eigenvalues_with_nested_complex_roots():
    spaces = stepsolve.eigen("I/2 2-I 0; 0 2-I I; 0 2 I/2").answer["eigenspaces"]
    truth = np.linalg.eigvals([[0.5j, 2 - 1j, 0], [0, 2 - 1j, 1j], [0, 2, 0.5j]])
    assert np.allclose(np.sort_complex([complex(space["value"]) for space in spaces]), np.sort_complex(truth))
