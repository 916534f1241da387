"""The adjugate from the cofactors, and the inverse as the adjugate over the determinant."""

from stepsolve.exact.numbers import Scalar
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import bars, value_of
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Define, chain
from stepsolve.model.steps import Work
from stepsolve.model.terms import Add, Mul, Neg, Pow, Sym, Term
from stepsolve.model.theorems.determinants import Cofactors
from stepsolve.questions.linear import Adjugate


def write_adjugate(sheet: Worksheet, name: Sym, rows: Matrix) -> Rows:
    size, adjugate = len(rows), b.call("adj", name)
    if size == 1:
        sheet.step("adjugate.single", chain(adjugate, b.matrix([[1]])))
        return arithmetic.identity(1)
    letter = name.name if sheet.lang == "zh" else sheet.claim(*"CKHG").name

    def cofactor(i: int, j: int) -> Sym:
        return b.sym(letter, 10 * (i + 1) + j + 1) if size < 10 else b.sym(letter, i + 1, j + 1)

    values: dict[tuple[int, int], Scalar] = {}
    lines, minors = [], []
    for i in range(size):
        for j in range(size):
            minor, odd = arithmetic.minor(rows, i, j), (i + j) % 2
            found = determinant(sheet, minor, short=True)
            values[i, j] = -found.value if odd else found.value
            sign = Pow(b.MINUS_ONE, Add((b.term(i + 1), b.term(j + 1))))
            formula = Mul((sign, bars(sheet, minor))) if size > 2 else Mul((sign, sheet.term(minor[0][0])), "times")
            middle: list[Term] = []
            if size == 3:
                middle = [Neg(found.chain.terms[1]) if odd else found.chain.terms[1]]
            elif size > 3:
                middle = [Mul((sign, found.chain.terms[-1]), "times")]
                minors.append(found)
            lines.append(Define(worked(cofactor(i, j), formula, *middle, sheet.entry(values[i, j]))))
    names = b.matrix([cofactor(i, j) for j in range(size)] for i in range(size))
    with sheet.inside(Cofactors(name, names), *lines):
        for found in minors:
            with sheet.inside(found.how, found.chain, role="note", detail="normal" if size == 4 else "full"):
                found.write_minors(sheet)
    result = [[values[j, i] for j in range(size)] for i in range(size)]
    named = b.matrix([cofactor(j, i) for j in range(size)] for i in range(size))
    sheet.step("adjugate.transpose", chain(adjugate, named, sheet.matrix(result)))
    return result


def inverse_by_adjugate(sheet: Worksheet, name: Sym, rows: Matrix, value: Scalar) -> Rows:
    """``value`` is the determinant, already shown not to be zero."""
    adjugate = write_adjugate(sheet, name, rows)
    result = arithmetic.scaled(1 / value, adjugate)
    formula = b.mul(b.frac(1, b.det(name)), b.call("adj", name))
    put_in = b.mul(sheet.factored(1 / value), sheet.matrix(adjugate))
    sheet.step("inverse.formula", chain(b.inverse(name), formula, put_in, sheet.matrix(result)))
    return result


def adjugate(sheet: Worksheet, goal: Adjugate) -> Work:
    name, rows = goal.matrix.name, goal.matrix.rows
    result = sheet.matrix(write_adjugate(sheet, name, rows))
    sheet.answer(result)
    scaled = sheet.matrix(arithmetic.scaled(value_of(rows), arithmetic.identity(len(rows))))
    product = Mul((name, b.call("adj", name)))
    sheet.check(
        "adjugate.check", chain(product, Mul((sheet.matrix(rows), result)), scaled, b.mul(b.det(name), b.IDENTITY))
    )
    return sheet.work("adjugate.title")
