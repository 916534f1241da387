"""A plain line as LaTeX, as it was read."""

from dataclasses import replace
from typing import TypeVar

from stepsolve.model.claims import Chain, Claim, Implication, Link, System
from stepsolve.model.terms import Frac, Group, Mul, Num, Term, rebuild
from stepsolve.notes.report.findings import Read
from stepsolve.syntax.latex import Style, join
from stepsolve.syntax.latex_claims import ClaimPrinter

_Claim = TypeVar("_Claim", bound=Claim)


def latex_as_read(read: Read, style: Style) -> str:
    """Of whole statements, or of a stretch of a chain."""
    printer, pieces = ClaimPrinter(style), list[str]()
    for piece in read:
        if isinstance(piece, Link):
            pieces.append(printer.link(piece))
        elif isinstance(piece, Term):
            pieces.append(printer(_as_typed(piece)))
        else:
            pieces += [r",\quad"] * bool(pieces) + [printer.claim(_claim_as_typed(piece))]
    return join(pieces)


def _claim_as_typed(claim: _Claim) -> _Claim:
    if isinstance(claim, Implication):
        return replace(claim, systems=tuple(map(_claim_as_typed, claim.systems)))
    if isinstance(claim, System):
        return replace(claim, chains=tuple(map(_claim_as_typed, claim.chains)))
    return replace(claim, terms=tuple(map(_as_typed, claim.terms))) if isinstance(claim, Chain) else claim


def _as_typed(term: Term) -> Term:
    """Without the brackets that the reader puts about a denominator, and about a number after a star."""
    match term := rebuild(term, _as_typed):
        case Frac(top, Group(bottom)):
            return Frac(top, bottom)
        case Mul(factors) if (bare := tuple(map(_without_brackets, factors))) != factors:
            return Mul(bare, "times")
    return term


def _without_brackets(term: Term) -> Term:
    return term.body if isinstance(term, Group) and isinstance(term.body, Num) and term.body.value >= 0 else term
