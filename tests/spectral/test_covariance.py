"""PCA of a covariance matrix, and what the problems on symmetric matrices refuse."""

import numpy as np
import pytest

import stepsolve
from tests.oracles import answer_of, array, close, random_matrix


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_components_are_numpys(seed, standardize):
    factor = np.array(random_matrix(seed, 2 + (not standardize), 4))
    covariance = factor @ factor.T
    answer = answer_of(stepsolve.pca(covariance, covariance=True, k=2, standardize=standardize))
    scales = np.sqrt(np.diag(covariance)) if standardize else np.ones(len(covariance))
    variances, axes = np.linalg.eigh(covariance / np.outer(scales, scales))
    assert close(array(answer["variances"]), variances[::-1])
    assert close(abs(array(answer["W"])), abs(axes[:, ::-1][:, :2]))
    assert answer["mean"] is answer["scores"] is None


@pytest.mark.parametrize(
    ("problem", "inputs", "options", "cause"),
    [
        ("pca", ["1 2; 2 1"], {"covariance": True}, "negative eigenvalue"),
        ("pca", ["1 2; 3 9"], {"covariance": True}, "row 1, column 2"),
        ("pca", ["2 1; 1 2"], {"covariance": True, "ddof": 0}, "--ddof"),
        ("cholesky", ["2 1; 0 2"], {}, "symmetric"),
        ("cholesky", ["2 i; i 2"], {}, "real"),
        ("lowrank", ["1 2; 3 4"], {"k": 2}, "less than 2"),
        ("project", ["0 0"], {"target": "1 2"}, "all zero"),
        ("project", ["1 0"], {"target": "1 2 3"}, "one length"),
    ],
)
def test_bad_input_is_refused_with_its_cause(problem, inputs, options, cause):
    with pytest.raises(stepsolve.InputError, match=cause):
        getattr(stepsolve, problem)(*inputs, **options, lang="en")
