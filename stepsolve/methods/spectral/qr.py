"""The thin QR decomposition, by Gram-Schmidt."""

from fractions import Fraction

from stepsolve.methods import arithmetic
from stepsolve.methods.spectral.diagonalize import orthogonality_check
from stepsolve.methods.spectral.eigenspaces import Named
from stepsolve.methods.spectral.gram_schmidt import write_gram_schmidt
from stepsolve.methods.spectral.orthonormal import (
    assembled,
    flipped,
    inner,
    matrix_of,
    normalised,
    write_completion,
)
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym
from stepsolve.questions.spaces import QR, Factors


def qr(sheet: Worksheet, goal: QR) -> Work:
    name, given = goal.matrix.name, goal.matrix
    own, spare = ("α", "β") if sheet.lang == "zh" else ("a", "u")
    columns = [Named(b.sym(own, j + 1), each) for j, each in enumerate(arithmetic.transposed(given.rows))]
    together = chain(b.side_by_side(*(each.name for each in columns)) if len(columns) > 1 else columns[0].name, name)
    sheet.step("qr.columns", *(define(each.name, sheet.column(each.entries)) for each in columns), together)
    kept = write_gram_schmidt(sheet, columns, spare, "qr.orthogonalise")
    pairs = [normalised(sheet, each, b.sym("q", k + 1)) for k, each in enumerate(kept)]
    if pairs:
        sheet.step("orthonormal.normalise", *(claim for _, claim in pairs))
    units, count = [unit for unit, _ in pairs], min(given.shape)
    if len(units) < count:
        names = (b.sym("q", k + 1) for k in range(len(units), count))
        units += write_completion(sheet, name, given.rows, names, count - len(units))
    q, r = Sym("Q"), Sym("R")
    upper = sheet.matrix([inner(unit.direction, each.entries) / unit.length for each in columns] for unit in units)
    plain = all(isinstance(entry, Fraction) for entry in given.entries)
    put_in = [Mul((b.matrix(each.entry_terms(sheet) for each in units), sheet.matrix(given.rows)))] if plain else []
    sheet.answer(Factors(assembled(sheet, q, units), define(r, Mul((flipped(q, given.rows), name)), *put_in, upper)))
    product = chain(Mul((q, r)), Mul((matrix_of(sheet, units), upper)), sheet.matrix(given.rows), name)
    sheet.check(None, product, *orthogonality_check(q, units))
    return sheet.work("qr.title")
