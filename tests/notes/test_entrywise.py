"""Notes on networks, whose functions go through the entries of vectors; and problems that are written with s.t."""

import pytest

import stepsolve

NETWORK = r"""Let $w\in\mathbb{R}^n$, $X\in\mathbb{R}^{m\times n}$ and $y\in\mathbb{R}^m$. Let
$$\sigma(t)=\frac{1}{1+e^{-t}}$$
and let
$$L=-y^T\ln\sigma(Xw)-(1-y)^T\ln(1-\sigma(Xw))$$
Let $z=Xw$. Then
$$%s$$
"""


def last_verdict(notes):
    return stepsolve.check(notes).findings[-1].verdict


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (r"\nabla_w L=X^T(\sigma(Xw)-y)", "tested"),
        (r"\nabla_z L=\sigma(z)-y", "tested"),
        (r"\nabla_w^2 L=X^T\mathrm{diag}(\sigma(z)\odot(1-\sigma(z)))X", "tested"),
        (r"\nabla_w L=X^T(\sigma(Xw)+y)", "wrong"),
    ],
)
def test_the_logistic_loss(step, verdict):
    assert last_verdict(NETWORK % step) == verdict


@pytest.mark.parametrize(("gradient", "verdict"), [(r"\mathrm{softmax}(z)-y", "tested"), ("y", "unchecked")])
def test_softmax_with_labels_that_add_up_to_one(gradient, verdict):
    notes = r"""Let $z\in\mathbb{R}^m$, $y\in\mathbb{R}^m$ and $\mathbf{1}^Ty=1$. Let
$$L=-y^T\ln(\mathrm{softmax}(z))$$
Then $$\nabla_z L=%s$$"""
    assert last_verdict(notes % gradient) == verdict


@pytest.mark.parametrize(("slope", "verdict"), [("2x+3y", "holds"), ("2x-3y", "wrong")])
def test_an_objective_is_defined_and_a_constraint_defines_nothing(slope, verdict):
    notes = r"""$$\begin{aligned}\min_{x,y}\quad &f=x^2+3xy\\ \text{s.t.}\quad &x\ge0\\ &y=2x\end{aligned}$$
So $$\frac{\partial f}{\partial x}=%s$$"""
    assert last_verdict(notes % slope) == verdict
