"""latex2sympy2 re-reads the numeric formulas that we print, so that our printer and reader cannot share a mistake."""

import pytest
import sympy as sp
from latex2sympy2 import LatexCalculator

from stepsolve.exact.bridge import to_sympy
from stepsolve.kernel.algebra.values import as_matrix
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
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
