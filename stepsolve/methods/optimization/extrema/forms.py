"""Values as a teacher writes them: powers of e gathered, and products kept as products."""

from collections.abc import Mapping
from contextlib import suppress

import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.expressions import term_of
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import Opaque, Surd
from stepsolve.exact.numbers import ZERO, Scalar, generators, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.messages.errors import Undecided
from stepsolve.methods.optimization.tools.points import has_root, value_at
from stepsolve.methods.optimization.writing import evaluation, gathered
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term


def if_equal(term: Term, value: Scalar) -> Term | None:
    """The term, unless SymPy has rewritten a root or a logarithm so that it is no longer seen to be the value."""
    with suppress(Undecided):
        return None if scalar_of(term) - value else term
    return None


def _has_function(value: Scalar) -> bool:
    parts = generators(value)
    inner = (part.radicand for part in parts if isinstance(part, Surd))
    return any(isinstance(part, Opaque) for part in parts) or any(map(_has_function, inner))


def plainly(sheet: Worksheet, value: Scalar) -> Term:
    if symbols(value) or has_root([value]) or not _has_function(value):
        return sheet.term(value or ZERO)
    return if_equal(term_of(sp.powsimp(to_sympy(value), combine="exp")), value) or sheet.term(value)


def as_product(sheet: Worksheet, value: Scalar) -> Term:
    if not has_root([value]) and to_sympy(value).has(sp.exp) and (term := if_equal(gathered(value), value)):
        return term
    return sheet.term(value) if is_irreducible(value) else sheet.factored(value)


def is_irreducible(value: Scalar) -> bool:
    """Whether factoring it would only take out a number."""
    return [count for factor, count in factorise(value)[1] if symbols(factor)] == [1]


def evaluated(sheet: Worksheet, term: Term, point: Mapping[Sym, Scalar], head: Term) -> Chain:
    """head = the term with the numbers put in = its value."""
    is_short = not any(map(_has_function, point.values()))
    middle = evaluation(sheet, term, point, head).terms[1:-1] if is_short else ()
    return worked(head, *middle, plainly(sheet, value_at(term, point)))
