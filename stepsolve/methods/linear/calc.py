"""The problem of evaluating an expression in named matrices."""

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar
from stepsolve.inputs.posed.calc import Calculation
from stepsolve.inputs.posed.values import Named, as_term
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model.claims import Assume, Claim, System, chain, define, relation
from stepsolve.model.steps import Vector, Work, say
from stepsolve.model.terms import Sym


def values_of(named: Named) -> dict[Sym, Scalar | Rows]:
    return {name: each.rows[0][0] if each.shape == (1, 1) else each.rows for name, each in named.items()}


def definitions(named: Named) -> list[Claim]:
    return [define(name, as_term(value)) for name, value in named.items()]


def calc(sheet: Worksheet, posed: Calculation) -> Work:
    expression, named = posed.expression, posed.named
    sheet.reserve(expression, *named, *(value.term for value in named.values()))
    notes = [*posed.notes, *(note for value in named.values() for note in value.notes)]
    words = say("calc.problem-with" if named else "calc.problem", expression=expression)
    sheet.problem(words, *definitions(named), notes=notes)
    if posed.bounds:
        sheet.problem(say("facts.assumed", conditions=Assume(System(posed.bounds))))
    positive = {name: symbol(name, True).value() for name in posed.positive}
    try:
        calculator = Calculator(sheet, values_of(named) | positive)
        found = calculator(expression)
    except (Undecided, Undefined) as error:
        raise InputError("calc.no-value", why=error.message) from None
    if found.identity:
        raise InputError("calc.identity-size")
    result = calculator.shown(found)
    line = chain(found.term, result)
    if not found.shape:
        put_in = calculator.with_values(found.term)
        if put_in not in (result, found.term):
            sheet.step("calc.put-in", worked(found.term, put_in, result))
        line = sheet.with_decimal(line, found.scalar)
    sheet.answer(None, line if line.links else relation(result, "=", result))
    value = Vector(result) if found.shape and found.shape[1] == 1 < found.shape[0] else result
    return sheet.work("linear.value", "calc.title", {"expression": found.term}, {"value": value})
