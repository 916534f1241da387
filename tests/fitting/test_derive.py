import pytest

import stepsolve

RESULTS = {
    "ols": r"b=\bar{y}-k\bar{x}",
    "normal-equations": r"w=(X^{\top}X)^{-1}X^{\top}y",
    "ridge": r"w=(X^{\top}X+\lambda I)^{-1}X^{\top}y",
    "mle-ols": r"-\frac{1}{2\sigma^{2}}\mathrm{SSE}",
    "pca": r"Sw=\lambda w",
    "svm-dual": r"\alpha_{i}\alpha_{j}y_{i}y_{j}x_{i}^{\top}x_{j}",
}


@pytest.mark.parametrize("topic", RESULTS)
def test_the_result_is_the_standard_one(topic):
    assert RESULTS[topic] in stepsolve.derive(topic).answer["result"]


@pytest.mark.parametrize("topic", ["ols", "normal-equations", "ridge", "mle-ols", "pca"])
def test_every_line_is_shown_exactly(topic):
    assert {step.verdict for step in stepsolve.derive(topic).steps} - {None, "given"} == {"holds"}
