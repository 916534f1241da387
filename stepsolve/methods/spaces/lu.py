"""PA = LU, with rows exchanged only where a pivot is zero."""

from stepsolve.exact.numbers import ONE, ZERO
from stepsolve.inputs.matrices import Given
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.claims import Swap, chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym


def lu(sheet: Worksheet, given: Given) -> Work:
    name, definition = sheet.introduce(given, "A")
    sheet.problem("lu.problem", definition, notes=given.notes)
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
    swapped = permutation != arithmetic.identity(size)
    sheet.step("lu.eliminate" if work.stages else "echelon.already", work.shown(sheet, name))
    lower = arithmetic.added(multipliers, arithmetic.identity(size), ONE)
    found = {"P": sheet.matrix(permutation), "L": sheet.matrix(lower), "U": sheet.matrix(work.rows)}
    sheet.answer(
        "lu.answer-swapped" if swapped else "lu.answer", *(define(Sym(key), each) for key, each in found.items())
    )
    product = sheet.matrix(arithmetic.product(permutation, given.rows))
    sheet.check(None, chain(Mul((Sym("L"), Sym("U"))), Mul((found["L"], found["U"])), product, Mul((Sym("P"), name))))
    return sheet.work("spaces.lu", "lu.title", {"matrix": given.term}, found)
