"""AX = B and XA = B by row reduction, whatever the rank of A."""

from stepsolve.exact.core.field import Scalar
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.calculator import Item
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.systems import whole_basis
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.linear import NullBasis

General = tuple[Rows | None, list[Sym]]  # the solution, if there is one, and its free constants


def from_left(sheet: Worksheet, matrix: Item, constant: Item) -> General:
    """AX = B: each column of B is a right side."""
    width, augmented = len(matrix.rows[0]), b.side_by_side(matrix.term, constant.term, bar=1)
    work = Elimination(arithmetic.beside(matrix.rows, constant.rows), width)
    work.reduce()
    sheet.step("equation.augmented", work.shown(sheet, augmented, bar=width))
    if any(map(any, work.rows[len(work.pivots) :])):
        work.widen()
        _compare_ranks(sheet, matrix.term, len(work.pivots), augmented, sum(map(any, work.rows)))
        return None, []
    particular: Rows = [[ZERO] * len(constant.rows[0]) for _ in range(width)]
    for row, j in zip(work.rows, work.pivots, strict=False):
        particular[j] = list(row[width:])
    if not (basis := whole_basis(work.null_basis())[0]):
        sheet.note("equation.read-off")
        return particular, []
    known, names = sheet.claim("P", "Q", "Y"), _numbered(sheet.claim("ξ", "ζ"), len(basis))
    sheet.step(
        "equation.particular", define(known, sheet.matrix(particular)), chain(Mul((matrix.term, known)), constant.term)
    )
    sheet.step("equation.null-columns", *map(define, names, map(sheet.column, basis)), NullBasis(matrix.term, names))
    general, weights = _with_multiples(sheet, arithmetic.transposed(particular), basis)
    return arithmetic.transposed(general), weights


def from_right(sheet: Worksheet, matrix: Item, constant: Item) -> General:
    """XA = B: (A | E) becomes (F | Q) with QA = F, and each row of B is made of the rows of F."""
    height, width = len(matrix.rows), len(matrix.rows[0])
    work = Elimination(arithmetic.beside(matrix.rows, arithmetic.identity(height)), width)
    work.reduce()
    sheet.step(
        say("equation.record", matrix=matrix.term),
        work.shown(sheet, b.side_by_side(matrix.term, b.IDENTITY, bar=1), bar=width),
    )
    rank, form, record = len(work.pivots), [row[:width] for row in work.rows], [row[width:] for row in work.rows]
    shares = [[*(row[j] for j in work.pivots), *[ZERO] * (height - rank)] for row in constant.rows]
    if arithmetic.product(shares, form) != constant.rows:
        stacked = Elimination([*matrix.rows, *constant.rows])
        stacked.forward()
        _compare_ranks(sheet, matrix.term, rank, b.column([matrix.term, constant.term]), len(stacked.pivots))
        return None, []
    reduced, moves = sheet.claim("F", "R"), sheet.claim("Q", "T")
    halves = define(reduced, sheet.matrix(form)), define(moves, sheet.matrix(record))
    sheet.note("equation.halves", *halves, chain(Mul((moves, matrix.term)), reduced))
    particular, mixing = arithmetic.product(shares, record), sheet.claim("K", "H")
    sheet.step(
        say("equation.rows-of", constant=constant.term, form=reduced),
        define(mixing, sheet.matrix(shares)),
        chain(constant.term, Mul((mixing, reduced)), Mul((mixing, moves, matrix.term))),
        chain(Mul((mixing, moves)), sheet.matrix(particular)),
    )
    if not (basis := [arithmetic.primitive(row) for row in record[rank:]]):
        return particular, []
    names = _numbered(sheet.claim("ξ", "ζ"), len(basis))
    annulled = (chain(Mul((b.transpose(name), matrix.term)), 0) for name in names)
    null = NullBasis(b.transpose(matrix.term), names)
    sheet.step(say("equation.null-rows", moves=moves), *map(define, names, map(sheet.column, basis)), *annulled, null)
    return _with_multiples(sheet, particular, basis)


def _compare_ranks(sheet: Worksheet, matrix: Term, rank: int, enlarged: Term, larger: int) -> None:
    line = chain(b.call("rank", enlarged), larger).then(">", b.call("rank", matrix)).then("=", rank)
    sheet.step("equation.ranks", line)


def _numbered(letter: Sym, count: int) -> tuple[Sym, ...]:
    return (letter,) if count == 1 else tuple(b.sym(letter.name, k + 1) for k in range(count))


def _with_multiples(sheet: Worksheet, lines: Rows, basis: list[list[Scalar]]) -> tuple[Rows, list[Sym]]:
    """Each line plus its own multiples of the basis."""
    weights = _numbered(sheet.fresh("k", "c"), len(lines) * len(basis))
    values = [symbol(weight).value() for weight in weights]
    shares = [values[k : k + len(basis)] for k in range(0, len(values), len(basis))]
    return arithmetic.added(lines, arithmetic.product(shares, basis)), list(weights)
