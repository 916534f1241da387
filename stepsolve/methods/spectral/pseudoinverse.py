"""The Moore-Penrose inverse, from a factorization into full column rank times full row rank."""

from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.inverse import write_inverse
from stepsolve.methods.spectral.orthonormal import flipped
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym
from stepsolve.model.theorems.linear import Invertible
from stepsolve.model.theorems.spaces import FullRank, RankFactors
from stepsolve.questions.spaces import Pseudoinverse


def _write_one_sided(sheet: Worksheet, name: Sym, rows: Matrix, gram_name: Sym, tall: bool) -> Rows:
    """(AᵀA)⁻¹Aᵀ for independent columns, or Aᵀ(AAᵀ)⁻¹ for independent rows."""
    order, across, adjoint = 1 if tall else -1, flipped(name, rows), arithmetic.adjoint(rows)
    factors = [adjoint, rows][::order]
    gram = arithmetic.product(*factors)
    line = define(gram_name, Mul((across, name)[::order]), Mul(tuple(map(sheet.matrix, factors))), sheet.matrix(gram))
    with sheet.inside(FullRank(name, gram_name, "columns" if tall else "rows"), line), sheet.continuing():
        inverse = [[1 / gram[0][0]]] if len(gram) == 1 else write_inverse(sheet, gram_name, gram) or []
        factors = [inverse, adjoint] if tall else [adjoint, inverse]
        result = arithmetic.product(*factors)
        formula, put_in = Mul((b.inverse(gram_name), across)[::order]), Mul(tuple(map(sheet.matrix, factors)))
        sheet.note("pinv.multiply", chain(b.call("pinv", name), formula, put_in, sheet.matrix(result)))
    return result


def _write_factored(sheet: Worksheet, name: Sym, rows: Matrix, work: Elimination) -> Rows:
    left, right = [[row[j] for j in work.pivots] for row in rows], work.rows[: len(work.pivots)]
    f, g = Sym("F"), Sym("G")
    sheet.step(
        RankFactors(name, f, g), define(f, sheet.matrix(left)), define(g, sheet.matrix(right)), chain(name, Mul((f, g)))
    )
    first, second = _write_one_sided(sheet, f, left, Sym("M"), True), _write_one_sided(sheet, g, right, Sym("N"), False)
    result, formula = arithmetic.product(second, first), Mul((b.call("pinv", g), b.call("pinv", f)))
    put_in = Mul((sheet.matrix(second), sheet.matrix(first)))
    sheet.step("pinv.combine", chain(b.call("pinv", name), formula, put_in, sheet.matrix(result)))
    return result


def pinv(sheet: Worksheet, goal: Pseudoinverse) -> Work:
    name, given = goal.matrix.name, goal.matrix
    rows, (height, width), plus = given.rows, given.shape, b.call("pinv", name)
    work = Elimination(rows)
    work.forward()
    rank = len(work.pivots)
    if rank < min(height, width):
        work.backward()
    sheet.step("pinv.rank", work.shown(sheet, name), chain(b.call("rank", name), rank))
    if not rank:
        result = arithmetic.transposed(rows)
        sheet.note("pinv.zero")
    elif rank == height == width:
        with sheet.inside(Invertible(name, "pinv.invertible")), sheet.continuing():
            result = write_inverse(sheet, name, rows) or []
    elif rank == min(height, width):
        result = _write_one_sided(sheet, name, rows, Sym("M"), rank == width)
    else:
        result = _write_factored(sheet, name, rows, work)
    sheet.answer(sheet.matrix(result))
    symmetric = (
        chain(product, sheet.matrix(arithmetic.product(*factors)), flipped(product, rows))
        for product, factors in ((Mul((name, plus)), (rows, result)), (Mul((plus, name)), (result, rows)))
    )
    sheet.check("pinv.check", *symmetric, chain(Mul((name, plus, name)), name), chain(Mul((plus, name, plus)), plus))
    return sheet.work("pinv.title")
