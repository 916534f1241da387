"""A = LLᵀ, a column of L at a time."""

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ZERO, Scalar
from stepsolve.exact.radicals import sqrt
from stepsolve.methods import arithmetic
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Add, Frac, Mul, Pow, Sym, Term, substitute
from stepsolve.model.theorems.projections import FactorColumn, NoRealPivot
from stepsolve.questions.projections import Cholesky


class _Factor:
    def __init__(self, sheet: Worksheet, goal: Cholesky) -> None:
        self.sheet, self.given = sheet, goal.matrix.rows
        self.letter = sheet.claim("l", "g", "m").name
        self.rows: list[list[Scalar]] = [[ZERO] * len(self.given) for _ in self.given]
        self.known: dict[Term, Term] = {}

    def name(self, row: int, column: int) -> Sym:
        places = row + 1, column + 1
        return b.sym(self.letter, *places) if len(self.given) > 9 else b.sym(self.letter, 10 * places[0] + places[1])

    def left_over(self, row: int, column: int) -> tuple[Term, Scalar]:
        """The entry of A, less what the earlier columns of L give it."""
        pairs = ((self.name(row, k), self.name(column, k)) for k in range(column))
        products = (b.neg(Pow(x, b.term(2)) if x == y else Mul((x, y), "cdot")) for x, y in pairs)
        value = self.given[row][column] - arithmetic.dot(self.rows[row][:column], self.rows[column][:column])
        entry = self.sheet.term(self.given[row][column])
        return Add((entry, *products)) if column else entry, value

    def line(self, formula: Term, value: Scalar, *start: Term) -> Chain:
        return worked(*start, formula, substitute(formula, self.known), self.sheet.term(value))

    def entry(self, row: int, column: int) -> Define:
        formula, value = self.left_over(row, column)
        if row == column:
            formula, value = b.sqrt(formula), sqrt(value)
        else:
            formula, value = Frac(formula, self.name(column, column)), value / self.rows[column][column]
        line = self.line(formula, value, self.name(row, column))
        self.rows[row][column], self.known[self.name(row, column)] = value, self.sheet.term(value)
        return Define(line)


def cholesky(sheet: Worksheet, goal: Cholesky) -> Work:
    factor, matrix, size = _Factor(sheet, goal), goal.matrix.name, len(goal.matrix.rows)
    columns: tuple[tuple[Sym, ...], ...] = ()
    for j in range(size):
        formula, square = factor.left_over(j, j)
        if sign(square) <= 0:
            sheet.step(NoRealPivot(matrix, columns, formula), factor.line(formula, square).then("<=", 0))
            sheet.answer(None)
            return sheet.work("cholesky.title")
        columns += (tuple(factor.name(i, j) for i in range(j, size)),)
        sheet.step(FactorColumn(matrix, columns), *(factor.entry(i, j) for i in range(j, size)))
    name, lower = sheet.claim("L", "G"), sheet.matrix(factor.rows)
    names = b.matrix([factor.name(i, j) if j <= i else 0 for j in range(size)] for i in range(size))
    sheet.answer(define(name, names, lower))
    product = Mul((lower, sheet.matrix(arithmetic.transposed(factor.rows))))
    sheet.check(None, chain(Mul((name, b.transpose(name))), product, sheet.matrix(factor.given), matrix))
    return sheet.work("cholesky.title")
