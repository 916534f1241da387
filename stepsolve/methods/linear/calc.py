"""The problem of evaluating an expression in named matrices."""

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar
from stepsolve.inputs.posed.calc import Calculation
from stepsolve.inputs.posed.values import Named
from stepsolve.messages.errors import InputError, Undefined
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model.steps import Work
from stepsolve.model.terms import Sym
from stepsolve.questions.calculations import Evaluated


def values_of(named: Named) -> dict[Sym, Scalar | Rows]:
    return {name: each.rows[0][0] if each.shape == (1, 1) else each.rows for name, each in named.items()}


def calc(sheet: Worksheet, posed: Calculation) -> Work:
    sheet.reserve(expression := posed.expression)
    positive = {name: symbol(name, True).value() for name in posed.positive}
    try:
        calculator = Calculator(sheet, values_of(posed.named) | positive)
        found = calculator(expression)
    except Undefined as error:
        raise InputError("calc.no-value", why=error.message) from None
    if found.identity:
        raise InputError("calc.identity-size")
    result = calculator.shown(found)
    if not found.shape and (put_in := calculator.with_values(found.term)) not in (result, found.term):
        sheet.step("calc.put-in", worked(found.term, put_in, result))
    sheet.answer(Evaluated(None if calculator.stretched else found.term, result, tuple(calculator.provided)))
    return sheet.work("calc.title")
