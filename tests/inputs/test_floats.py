"""No answer hangs on the last bits of a float."""

import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import stepsolve
from stepsolve.inputs.matrices import read_matrix

A = np.arange(1, 10).reshape(3, 3)


def rank(source):
    return stepsolve.rank(source).answer["rank"]


@pytest.mark.parametrize(
    "matrix",
    [A * 0.1, A / 3, A / 7 * 0.1, A * 1.1e-9, A * (0.1 + 0.1j), np.float32(A) / 3, np.float32(A) * np.float32(0.1)],
)
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, list])
def test_a_scaled_matrix_keeps_its_rank(matrix, form):
    assert rank(form(matrix)) == 2


@pytest.mark.parametrize("spelling", ["%.18e", "%.17g", "%.15g", "%s"])
def test_floats_that_were_saved_as_text(tmp_path, spelling):
    np.savetxt(text := io.StringIO(), A / 30, fmt=spelling, delimiter=",")
    (tmp_path / "a.csv").write_text(text.getvalue())
    assert read_matrix(tmp_path / "a.csv").rows == [[Fraction(int(n), 30) for n in row] for row in A]


@pytest.mark.parametrize("seed", range(10))
def test_random_matrices_get_numpys_rank_or_a_refusal(seed):
    rng = np.random.default_rng(seed)
    assert rank(rng.random((4, 4))) == rank(np.float32(rng.normal(size=(4, 5)))) == rank(str(rng.random((4, 4)))) == 4
    low = rng.random((4, 2)) @ rng.random((2, 4))
    for source in (low, np.float32(low), np.float32(low).tolist(), str(low), str(low.tolist()), low * (1 + 2j)):
        with pytest.raises(stepsolve.InputError, match="Write the exact entries"):
            rank(source)


@pytest.mark.parametrize(
    "call",
    [
        lambda: rank(A * np.pi),
        lambda: rank(str(np.array([[1, 2], [3, 6]]) / 3)),
        lambda: rank([[0.1 + 0.2 - 0.3, 0], [0, 1]]),
        lambda: stepsolve.solve(A[:, :2], A[:, :2] @ [np.pi, np.e]),
        lambda: stepsolve.span(A[1] * np.pi, A[1] * np.e),
        lambda: stepsolve.classify([[np.cos(1), -np.sin(1)], [np.sin(1), np.cos(1)]]),
        lambda: stepsolve.ols(np.outer([1, 2, 5, 7, 11], [np.pi, np.e]), [1, 2, 3, 5, 4]),
    ],
)
def test_what_hangs_on_rounding_is_refused(call):
    with pytest.raises(stepsolve.InputError, match="exact|--x"):
        call()


@pytest.mark.parametrize(
    "text", ["1 1; 1 1.00000001", "1 1; 1 1.00000000000000000001", "1.2969 0.8648; 0.2161 0.1441", "1 0; 0 1e-30"]
)
def test_typed_decimals_stay_exact(text):
    assert rank(text) == 2


def test_random_data_is_fitted_as_numpy_fits_it():
    x = np.random.default_rng(0).random((60, 2))
    y = x @ [2, 3] + 1
    assert np.allclose(np.array(stepsolve.ols(x, y).answer["coefficients"], float).ravel(), [1, 2, 3])


def test_scaled_features_stay_dependent():
    x = np.array([1, 2, 3, 7])
    assert not stepsolve.ols(np.c_[x, x * 0.1], [1, 2, 2, 5]).answer["unique"]
