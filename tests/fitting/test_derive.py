from dataclasses import replace

import pytest

import stepsolve
from stepsolve.kernel.core.verify import verify
from stepsolve.model.build import add
from stepsolve.model.claims import Chain
from stepsolve.problems import all_problems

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


@pytest.mark.parametrize("topic", RESULTS)
def test_no_equality_is_taken_on_trust(topic):
    work = all_problems()["derive"].work(topic)
    places = [
        (k, j)
        for k, step in enumerate(work.steps)
        for j, claim in enumerate(step.claims)
        if isinstance(claim, Chain) and claim.links[-1].sign == "="
    ]
    assert places
    for k, j in places:
        step, line = work.steps[k], work.steps[k].claims[j]
        wrong = Chain((*line.terms[:-1], add(line.terms[-1], line.terms[-1], line.terms[0], 1)), line.links)
        steps = (*work.steps[:k], replace(step, claims=(*step.claims[:j], wrong)))
        with pytest.raises(stepsolve.NoAnswer) as refusal:
            verify("derive", replace(work, steps=steps))
        assert refusal.value.claim == wrong
