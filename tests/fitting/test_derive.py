import pytest

import stepsolve

RESULTS = {
    "ols": r"b=\bar{y}-k\bar{x}",
    "normal-equations": r"w=(X^{\top}X)^{-1}X^{\top}y",
    "ridge": r"w=(X^{\top}X+\lambda I)^{-1}X^{\top}y",
    "mle-ols": r"-\frac{1}{2\sigma^{2}}\mathrm{SSE}",
    "pca": r"Sw=\lambda w",
    "svm-dual": r"\alpha_{i}\alpha_{j}y_{i}y_{j}x_{i}^{\top}x_{j}",
    "svm-soft": r"0\le\alpha_{i}\le C",
    "lda": r"S_{w}^{-1}(\mu_{0}-\mu_{1})",
}


@pytest.mark.parametrize("topic", RESULTS)
def test_the_result_is_the_standard_one(topic):
    assert RESULTS[topic] in stepsolve.derive(topic).answer["result"]


@pytest.mark.parametrize("topic", RESULTS)
def test_every_line_is_shown_exactly(topic):
    assert {step.verdict for step in stepsolve.derive(topic).steps} - {None, "given"} == {"holds"}
