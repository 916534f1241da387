"""Short ways to write the sums and derivatives of this family."""

from stepsolve.model import build as b
from stepsolve.model.terms import Big, Deriv, Sym, Term

INDEX = Sym("i")


def over_rows(body: Term, count: b.Like) -> Big:
    return Big("sum", INDEX, b.ONE, b.term(count), body)


def over_product(body: Term, count: Term) -> Big:
    return Big("prod", INDEX, b.ONE, count, body)


def partial(body: Term, *variables: Term) -> Deriv:
    return Deriv(body, variables)


def d(term: Term) -> Term:
    return b.call("differential", term)
