"""Integrals and limits have their exact values, or none where SymPy would mean something else."""

import pytest
import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import Undecided
from tests.syntax.outline import read


def value(formula):
    (chain,) = read(formula)[1]
    return to_sympy(Evaluator(Scope()).scalar(chain.terms[0]))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\int_1^{\mathrm{e}}\log x\,\mathrm{d}x", 1),
        (r"\int_0^2 I\,dI", 2),
        (r"\int_0^1 0.5\theta\,d\theta", sp.Rational(1, 4)),
        (r"\int_0^1x(1-x)dx", sp.Rational(1, 6)),
        (r"\int_{-1}^1\sqrt{x^2}\,dx", 1),
        (r"\int_0^8\sqrt[3]{x}\,dx", 12),
        (r"\int_0^{+\infty}\mathrm{e}^{-x}dx", 1),
        (r"\int_{-\infty}^{\infty}\frac{dx}{1+x^2}", sp.pi),
        (r"\int_0^1dx\int_0^x y\,dy", sp.Rational(1, 6)),
        (r"\int_0^{\pi}x\,d\sin x", -2),
        (r"\int_0^x x\,dx", sp.Symbol("x", real=True) ** 2 / 2),
        (r"\lim_{x\to0}\sin x/x", 1),
        (r"\lim_{x\to0^-}\frac{|x|}{x}", -1),
        (r"\lim_{x\to0^+}\frac{|x|}{x}", 1),
        (r"\lim_{x\to-\infty}\frac{\sqrt{x^2+1}}{x}", -1),
        (r"\lim_{n\to\infty}\left(1+\frac1n\right)^n", sp.E),
        (r"\lim_{n\to\infty}\frac{1}{n^2}\sum_{k=1}^n k", sp.Rational(1, 2)),
        (r"\lim_{x\to0}\frac{\int_0^x t\,dt}{x^2}", sp.Rational(1, 2)),
        (r"\lim_{\Delta x\to0}\frac{(1+\Delta x)^2-1}{\Delta x}", 2),
    ],
)
def test_the_value_is_exact(formula, expected):
    assert value(formula) == expected


@pytest.mark.parametrize(
    "formula",
    [
        r"\int x\,dx",
        r"\int_D x\,dx",
        r"\int_0^1f(x)dx",
        r"\int_{-1}^1\frac{dx}{x^2}",
        r"\int_{-1}^1\frac{dx}{x}",
        r"\int_{-8}^0\sqrt[3]{x}\,dx",
        r"\int_{-1}^1x^{2/3}dx",
        r"\int_{-2}^{-1}\ln x\,dx",
        r"\int_0^1\sin^{150}x\,dx",
        r"\lim_{x\to0}\frac{|x|}{x}",
        r"\lim_{x\to-8}\sqrt[3]{x}",
        r"\lim_{x\to\infty}\sin x",
        r"\lim_{n\to\infty}a_n",
        r"\sum_{i=1,i\ne2}^3i",
    ],
)
def test_no_value_is_given_where_it_might_be_wrong(formula):
    with pytest.raises(Undecided):
        value(formula)
