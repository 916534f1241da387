"""latex2sympy2 re-reads the numeric formulas that we print, so that our printer and reader cannot share a mistake."""

import pytest
import sympy as sp
from latex2sympy2 import LatexCalculator

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.foreign import foreign_value
from stepsolve.kernel.algebra.values import as_matrix
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model import terms as t
from stepsolve.model.build import is_negative
from stepsolve.model.claims import Chain
from stepsolve.syntax.latex import latex
from stepsolve.syntax.latex_claims import shown
from tests.examples import EXAMPLES, solved

MOST = 8  # of each example, the longest


def both_read(term):
    """That library has no transpose, norm, augmentation bar or tuple, and fails on a negated matrix product."""
    if is_negative(term) and r"\begin{bmatrix}" in latex(term):
        return False
    if isinstance(term, t.Matrix):
        return term.bar is None and not term.inline
    if isinstance(term, t.Call):
        return term.name in ("sqrt", "det") or term.name == "abs" and isinstance(term.args[0], t.Matrix)
    return isinstance(term, t.Num | t.Add | t.Neg | t.Group | t.Mul | t.Frac | t.Pow)


def numeric_terms(command):
    claims = [shown(claim) for top in solved(command).steps for step in top.walk() for claim in step.claims]
    terms = {term for claim in claims if isinstance(claim, Chain) for term in claim.terms}
    found = [term for term in terms if all(map(both_read, t.walk(term))) and len(latex(term)) < 250]
    return sorted(found, key=lambda term: (len(latex(term)), latex(term)))[-MOST:]


@pytest.mark.parametrize("problem", sorted({command.split()[0] for command in EXAMPLES}))
def test_a_second_reader_finds_the_same_values(problem):
    for term in {each for command in EXAMPLES if command.split()[0] == problem for each in numeric_terms(command)}:
        theirs = LatexCalculator().parse(latex(term)).doit()
        theirs = sp.Matrix(theirs) if theirs.is_Matrix else sp.Matrix([theirs])
        ours = sp.Matrix([list(map(to_sympy, row)) for row in as_matrix(Evaluator(Scope())(term)).rows])
        assert (theirs - ours).evalf(30).norm() < 1e-9, latex(term)


def test_the_second_reader_has_formulas_to_read():
    assert sum(len(numeric_terms(command)) for command in EXAMPLES if command.startswith(("det", "inverse"))) > 30


def value(formula):
    return to_sympy(foreign_value(formula, Evaluator(Scope()).scalar))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\int_1^{\mathrm{e}}\log x\,\mathrm{d}x", 1),  # natural, not base 10
        (r"\int_0^2 I\,dI", 2),  # a name, not the imaginary unit
        (r"\int_0^1 0.5\theta\,d\theta", sp.Rational(1, 4)),
        (r"\int_0^1x(1-x)dx", sp.Rational(1, 6)),  # a product, not a function x
        (r"\lim_{x\to0^-}\frac{|x|}{x}", -1),
        (r"\lim_{x\to0^+}\frac{|x|}{x}", 1),
    ],
)
def test_the_adapter_reads_calculus_rightly(formula, expected):
    assert value(formula) == expected


@pytest.mark.parametrize(
    "formula", [r"\lim_{x\to0}\frac{|x|}{x}", r"\int_0^1A^Tdx", r"\int_0^1\|A\|dx", r"\int_0^1x_idx", r"\int_0^1f(x)dx"]
)
def test_the_adapter_refuses_what_the_library_would_misread(formula):
    with pytest.raises(Undecided):
        value(formula)
