"""A table of probabilities with several parameters, which are enough to match the sample's frequencies."""

from collections.abc import Sequence
from fractions import Fraction

import sympy as sp

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.inputs.posed.likelihood import TypedPieces
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.methods.fitting.likelihood.categorical import best_shares
from stepsolve.methods.fitting.likelihood.densities import Expr, closed, gap
from stepsolve.methods.fitting.samples import Column
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, iff, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import names_in
from stepsolve.questions.categorical import TableEstimation
from stepsolve.questions.goal import Posed


def estimation(sheet: Worksheet, typed: TypedPieces, sample: Column | None, notes: tuple[Message, ...]) -> Posed:
    names, formulas = [own.name for own in typed.parameters], tuple(piece.term for piece in typed.pieces)
    unknowns, probabilities = list(map(expr_of, names)), list(map(expr_of, formulas))
    values = [expr_of(piece.value) for piece in typed.pieces if piece.value]
    are_values = all(own.is_Rational for own in values) and len(set(values)) == len(values)
    are_polynomials = names_in(*formulas) == names_in(*names) and all(own.is_polynomial() for own in probabilities)
    if typed.is_cdf or not (are_values and are_polynomials and sp.expand(sum(probabilities)) == 1):
        raise InputError("categorical.bad-table")
    if any(name.name in "Nℓ" for name in names):
        raise InputError("categorical.letters")
    observed, possible = sample.values if sample else (), set(map(from_sympy, values))
    for number, value in ((k, own) for k, own in enumerate(observed, 1) if own not in possible):
        raise InputError("mle.outside-support", number=number, value=str(value))
    sheet.reserve(*formulas)
    categories, letter = tuple(b.term(Fraction(own.p, own.q)) for own in values), sheet.claim("p", "P", "Q").name
    goal = TableEstimation(
        categories, tuple(map(b.term, observed)), (), notes, letter, formulas, typed.parameters, typed.conditions
    )
    sheet.note(say("categorical.free", names=goal.probabilities))
    shares = best_shares(sheet, goal)
    point = _only_zero([own - expr_of(share) for own, share in zip(probabilities, shares, strict=True)], unknowns)
    if not all(sp.cancel(own * sum(map(expr_of, goal.counts))).is_polynomial() for own in point):
        raise NoAnswer("categorical.needs-data")  # the formula would divide by counts that may be zero
    for condition in typed.conditions if sample else ():
        margin = gap(condition).xreplace(dict(zip(unknowns, point, strict=True)))
        if not (margin.is_nonnegative if condition == closed(condition) else margin.is_positive):
            raise NoAnswer("categorical.no-match")
    solved = list(zip(names, map(term_of, point), strict=True))
    equations = [relation(formula, "=", share) for formula, share in zip(formulas, shares, strict=True)]
    sheet.step("categorical.match", iff(equations, [relation(name, "=", value) for name, value in solved]))
    sheet.answer(tuple(chain(b.hat(name), value) for name, value in solved))
    return Posed(goal, sheet.work("mle.title"))


def _only_zero(polynomials: Sequence[Expr], unknowns: Sequence[Expr]) -> list[Expr]:
    """If there is just one, the reduced Gröbner basis has a linear equation for each unknown."""
    basis = sp.groebner(polynomials, *unknowns, order="lex", field=True).exprs
    point = [sp.factor(unknown - own) for unknown, own in zip(unknowns, basis, strict=False)]
    if len(basis) != len(unknowns) or any(own.has(*unknowns) for own in point):
        raise NoAnswer("categorical.no-match")
    return point
