"""PA = LU, with rows exchanged only where a pivot is zero."""

from stepsolve.exact.numbers import ONE, ZERO
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.claims import Swap, chain
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym
from stepsolve.model.theorems.linear import Echelon
from stepsolve.questions.spaces import LU, Triangles


def lu(sheet: Worksheet, goal: LU) -> Work:
    name, given = goal.matrix.name, goal.matrix
    size, work = len(given.rows), Elimination(given.rows, purpose="factors")
    work.forward()
    permutation = arithmetic.identity(size)
    multipliers: Rows = [[ZERO] * size for _ in range(size)]
    for move in (move for stage in work.stages for move in stage.moves):
        if isinstance(move, Swap):
            for rows in (permutation, multipliers):
                rows[move.first], rows[move.second] = rows[move.second], rows[move.first]
        else:
            target, (_, (multiple, source)) = move
            multipliers[target][source] = -multiple
    sheet.step(
        "lu.eliminate" if work.stages else Echelon(sheet.matrix(work.rows), "echelon.already"), work.shown(sheet, name)
    )
    lower = arithmetic.added(multipliers, arithmetic.identity(size), ONE)
    factors = Triangles(sheet.matrix(permutation), sheet.matrix(lower), sheet.matrix(work.rows))
    sheet.answer(factors)
    product = sheet.matrix(arithmetic.product(permutation, given.rows))
    sheet.check(None, chain(Mul((Sym("L"), Sym("U"))), Mul((factors.L, factors.U)), product, Mul((Sym("P"), name))))
    return sheet.work("lu.title")
