"""Short ways to write the sums, derivatives and claims of this family."""

from dataclasses import replace

from stepsolve.model import build as b
from stepsolve.model.claims import Arrow, Assume, Chain, Implication, System, relation
from stepsolve.model.terms import Big, Deriv, Sym, Term

INDEX = Sym("i")


def hat(name: Sym) -> Sym:
    return replace(name, accent="hat")


def entry_of(vector: Sym) -> Sym:
    """xᵢ for x, and x₂ᵢ for x₂."""
    return Sym(vector.name, (*vector.sub, INDEX), vector.accent)


def over_rows(body: Term, count: b.Like) -> Big:
    return Big("sum", INDEX, b.ONE, b.term(count), body)


def over_product(body: Term, count: Term) -> Big:
    return Big("prod", INDEX, b.ONE, count, body)


def partial(body: Term, *variables: Term) -> Deriv:
    return Deriv(body, variables)


def assumed(*chains: Chain) -> Assume:
    return Assume(System(chains))


def shaped(name: Sym, *sizes: Term) -> Chain:
    """X ∈ ℝ^{m×n}."""
    return relation(name, "in", b.call("reals", *sizes))


def iff(*sides: Chain | list[Chain]) -> Implication:
    systems = (System(tuple(each), len(each) > 1) if isinstance(each, list) else System((each,)) for each in sides)
    return Implication(tuple(systems), (Arrow("iff"),) * (len(sides) - 1))


def d(term: Term) -> Term:
    return b.call("differential", term)


def squared_norm(term: Term) -> Term:
    return b.power(b.call("norm", term), 2)
