"""Conditions in standard form: a term compared with zero. The kernel reads them apart."""

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Sign
from stepsolve.model.terms import Add, Term

_FLIPPED: dict[Sign, Sign] = {">=": "<=", ">": "<"}


def opposite(term: Term) -> Term:
    """Minus the term, with a sum's brackets opened."""
    return b.add(*map(b.neg, term.terms)) if isinstance(term, Add) else term if term == b.ZERO else b.neg(term)


def standard(condition: Chain) -> tuple[Term, Sign]:
    """g and a sign such that the condition says g ≤ 0, g < 0, g = 0 or g ≠ 0."""
    (left, right), sign = condition.terms, condition.links[0].sign
    if sign in _FLIPPED:
        left, right = right, left
    return b.add(left, opposite(right)), _FLIPPED.get(sign, sign)
