"""Inverses that the shape of a matrix gives at once: of a diagonal, and by blocks."""

from stepsolve.exact.numbers import ONE, ZERO
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import crosswise, value_of
from stepsolve.methods.linear.gauss_jordan import inverse_by_elimination
from stepsolve.methods.linear.shapes import Blocks, cuts
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.terms import Frac, Mul, Neg, Sym, Term
from stepsolve.model.theorems.determinants import Corner
from stepsolve.model.theorems.linear import DiagonalInverse

_CORNERS: tuple[tuple[Corner, Corner], ...] = (("upper-left", "upper-right"), ("lower-left", "lower-right"))
_CROSSED: tuple[tuple[Corner, Corner], ...] = (("lower-right", "lower-left"), ("upper-right", "upper-left"))
_SMALL = 3  # larger blocks are no less work than the whole


def is_diagonal(rows: Matrix) -> bool:
    return not any(entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j)


def has_short_inverse(rows: Matrix) -> bool:
    return len(rows) > 1 and bool(is_diagonal(rows) or _useful_cut(rows)) and bool(value_of(rows))


def write_short_inverse(sheet: Worksheet, name: Term, rows: Matrix) -> Rows:
    if is_diagonal(rows):
        result = [[entry and 1 / entry for entry in row] for row in rows]
        sheet.step(DiagonalInverse(name), chain(b.inverse(name), sheet.matrix(result)))
        return result
    cut = _useful_cut(rows)
    assert cut
    return _by_blocks(sheet, name, cut)


def _useful_cut(rows: Matrix) -> Blocks | None:
    """One block of zeros is enough only where the four blocks are all of order 2."""
    for cut in cuts(rows) if len(rows) > 2 else ():
        if len(cut.empty) == 2 and len(rows) <= 2 * _SMALL or (len(rows), cut.height) == (4, 2):
            return cut
    return None


def _by_blocks(sheet: Worksheet, name: Term, cut: Blocks) -> Rows:
    letter = sheet.claim(*"BMNKH").name
    filled = [corner for row in _CORNERS for corner in row if corner not in cut.empty]
    names = {corner: b.sym(letter, k) for k, corner in enumerate(filled, 1)}
    parts = b.matrix([names.get(corner, b.ZERO_MATRIX) for corner in row] for row in _CORNERS)
    definitions = (define(own, sheet.matrix(cut.at(corner))) for corner, own in names.items())
    sheet.step("inverse.partition", *definitions, chain(name, parts))
    with sheet.inside("inverse.each-block"), sheet.continuing():
        values = {corner: _write_block(sheet, names[corner], cut.at(corner)) for corner in cut.squares}
    terms: dict[Corner, Term] = {corner: b.inverse(names[corner]) for corner in cut.squares}
    for corner in filled:
        if corner not in cut.squares:
            beside, above = sorted(cut.squares, key=lambda square: square[:5] != corner[:5])
            factors = values[beside], cut.at(corner), values[above]
            product = arithmetic.product(arithmetic.product(factors[0], factors[1]), factors[2])
            values[corner] = arithmetic.scaled(-ONE, product)
            terms[corner] = Neg(Mul((terms[beside], names[corner], terms[above])))
            put_in = Neg(Mul(tuple(map(sheet.matrix, factors))))
            sheet.step("inverse.third-block", chain(terms[corner], put_in, sheet.matrix(values[corner])))
    values |= {corner: arithmetic.scaled(ZERO, cut.at(corner)) for corner in cut.empty}
    places = _CORNERS if cut.is_falling else _CROSSED
    result = [row for left, right in places for row in arithmetic.beside(values[left], values[right])]
    formula = b.matrix([terms.get(corner, b.ZERO_MATRIX) for corner in row] for row in places)
    sheet.step("inverse.by-blocks", chain(b.inverse(name), formula, sheet.matrix(result)))
    return result


def _write_block(sheet: Worksheet, name: Sym, rows: Rows) -> Rows:
    if len(rows) == 1:
        sheet.note(None, chain(b.inverse(name), sheet.matrix([[1 / rows[0][0]]])))
        return [[1 / rows[0][0]]]
    if has_short_inverse(rows):
        return write_short_inverse(sheet, name, rows)
    if len(rows) > 2:
        return inverse_by_elimination(sheet, name, rows) or []
    return write_inverse_of_two(sheet, name, rows)


def write_inverse_of_two(sheet: Worksheet, name: Term, rows: Matrix) -> Rows:
    """In one line, by the formula for order 2."""
    (first, second), (third, last) = rows
    adjugate = [[last, -second], [-third, first]]
    result = arithmetic.scaled(1 / value_of(rows), adjugate)
    formula = Mul((Frac(b.ONE, crosswise(sheet, rows)), sheet.matrix(adjugate)))
    sheet.note(None, worked(b.inverse(name), formula, sheet.matrix(result)))
    return result
