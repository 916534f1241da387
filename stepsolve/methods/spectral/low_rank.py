"""The best approximation of rank at most k: the first terms of the singular value decomposition."""

from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.numbers import ZERO, total
from stepsolve.exact.radicals import sqrt
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.spectral import svd
from stepsolve.methods.spectral.orthonormal import Unit, flipped, has_named_roots, inner
from stepsolve.methods.spectral.singular_values import write_gram
from stepsolve.methods.worksheet import Worksheet, is_plain
from stepsolve.model import build as b
from stepsolve.model.claims import Define, chain
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Term
from stepsolve.model.theorems.projections import KeepLargest
from stepsolve.questions.projections import LowRank, Truncation


def _sum_of_terms(rows: Matrix, right: Sequence[Unit]) -> Rows:
    """σuvᵀ is Avvᵀ, in which the length of v leaves no root."""
    result: Rows = [[ZERO] * len(row) for row in rows]
    for unit in right:
        column = [[entry] for entry in unit.direction]
        outer = arithmetic.product(arithmetic.product(rows, column), arithmetic.adjoint(column))
        result = arithmetic.added(result, outer, 1 / inner(unit.direction, unit.direction))
    return result


def _approximation(sheet: Worksheet, name: Term, formula: Term, rows: Rows) -> Define:
    line = chain(name, formula)
    line = line if has_named_roots(rows) else line.then("=", sheet.matrix(rows))
    are_plain = all(is_plain(entry) for row in rows for entry in row)
    return Define(line if are_plain else line.then("approx", sheet.decimals(rows)))


def _error(sheet: Worksheet, dropped: Sequence[svd.Singular]) -> Define:
    value = sqrt(total(own.square for own in dropped))
    squares = b.plus(*(b.power(own.name, 2) for own in dropped))
    line = chain(sheet.claim("ε", "δ"), b.sqrt(squares) if dropped[1:] else dropped[0].name)
    if isinstance(value, Fraction) or not has_named_roots([[own.square for own in dropped]]):
        line = line.then("=", sheet.term(value))
    return Define(sheet.with_decimal(line, value))


def low_rank(sheet: Worksheet, goal: LowRank) -> Work:
    name, rows, k = goal.matrix.name, goal.matrix.rows, goal.k
    spectrum = write_gram(sheet, name, rows)
    values = svd.write_values(sheet, spectrum, min(goal.matrix.shape))
    kept = [value for value in values[:k] if value.square]
    sheet.step(KeepLargest(k))
    right = svd.write_vectors(sheet, spectrum, "svd.right", "ξvβ", len(kept)) if kept else []
    left = svd.write_images(sheet, name, rows, list(zip(right, kept, strict=True)))
    terms = [Mul((s.name, u.name, flipped(v.name, rows))) for s, u, v in zip(kept, left, right, strict=True)]
    formula = b.plus(*terms) if terms else name
    approximation = _approximation(sheet, b.sym(name.name, k), formula, _sum_of_terms(rows, right))
    is_unique = not values[k].square or bool(values[k - 1].square - values[k].square)
    sheet.answer(Truncation(tuple(unit.name for unit in right), approximation, _error(sheet, values[k:]), is_unique))
    return sheet.work("lowrank.title")
