"""Short ways to write the sums and derivatives of this family."""

from collections.abc import Sequence

from stepsolve.model import build as b
from stepsolve.model.terms import Big, Deriv, Sym, Term
from stepsolve.syntax.latex import latex

INDEX = Sym("i")
_SHORT = 120  # in characters of LaTeX


def over_rows(body: Term, count: b.Like) -> Big:
    return Big("sum", INDEX, b.ONE, b.term(count), body)


def over_product(body: Term, count: Term) -> Big:
    return Big("prod", INDEX, b.ONE, count, body)


def partial(body: Term, *variables: Term) -> Deriv:
    return Deriv(body, variables)


def d(term: Term) -> Term:
    return b.call("differential", term)


def is_short(hessian: Sequence[Term]) -> bool:
    """Whether second derivatives are printed without being asked for."""
    return sum(len(latex(each)) for each in hessian) <= _SHORT
