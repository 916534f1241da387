"""A linear equation in an unknown matrix: isolated if it can be, and otherwise solved entry by entry."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar
from stepsolve.inputs.posed.calc import MatrixEquation
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.choosing import cheapest
from stepsolve.methods.linear.calc import values_of
from stepsolve.methods.linear.calculator import Calculator, Item
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.linear.isolating import UNIT, Isolated, Simplifier, Values
from stepsolve.methods.linear.one_sided import General, from_left, from_right
from stepsolve.methods.linear.systems import Equations, eliminate
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define, iff, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul, Sym, Term, walk
from stepsolve.model.terms import substitute as put
from stepsolve.model.theorems.linear import Coefficients, Invertible, TimesInvertible
from stepsolve.questions.calculations import Family

_Finish = Callable[[Worksheet, Simplifier, Isolated, Calculator], General | None]


@dataclass(frozen=True, slots=True)
class _Equation:
    sides: list[Term]
    unknown: Sym
    values: Values

    def at(self, sheet: Worksheet, rows: Rows) -> list[Rows]:
        """Both sides with these rows for the unknown. No broadcasting is allowed in an equation."""
        calculator = Calculator(sheet.scratch(), {**self.values, self.unknown: rows})
        found = [calculator(each) for each in self.sides]
        shape = next((each.shape for each in found if each.shape), (1, 1))
        if calculator.stretched or any(each.shape not in (None, shape) for each in found):
            raise InputError("equation.no-shape", unknown=self.unknown.key)
        if any(not each.shape and each.value and (not each.identity or shape[0] != shape[1]) for each in found):
            raise InputError("equation.no-shape", unknown=self.unknown.key)
        unit = [[ONE if i == j else ZERO for j in range(shape[1])] for i in range(shape[0])]
        return [each.rows if each.shape else arithmetic.scaled(each.rows[0][0], unit) for each in found]


def _simplified_first(sheet: Worksheet, equation: _Equation, shape: tuple[int, int]) -> General | None:
    """Each simpler form of the equation is tried with each way of finishing."""
    simplifier = Simplifier(sheet, equation.unknown, equation.values)
    forms = simplifier.forms(equation.sides)

    def route(count: int, finish: _Finish, sheet: Worksheet) -> General | None:
        _write_forms(sheet, equation, simplifier, forms[:count])
        try:
            found = finish(sheet, simplifier, forms[count - 1], Calculator(sheet, equation.values, brief=True))
        except (InputError, Undefined):  # an inverse that it needs does not exist
            return None
        return found if found and (not found[0] or (len(found[0]), len(found[0][0])) == shape) else None

    finishes = (_by_cancelling, _by_inverses, _by_reduction)
    return cheapest(sheet, (partial(route, k + 1, finish) for k in range(len(forms)) for finish in finishes))


def _write_forms(sheet: Worksheet, equation: _Equation, simplifier: Simplifier, forms: list[Isolated]) -> None:
    lines = [relation(equation.sides[0], "=", equation.sides[1]), *map(simplifier.equation, forms)]
    for form, (before, after) in zip(forms, pairwise(lines), strict=True):
        if form.by is None:
            if before != after:
                sheet.step(say("equation.collect", unknown=equation.unknown), iff(before, after))
            continue
        base = form.by.base
        size = sheet.term(value_of(simplifier.value(base).rows))
        grounds = [chain(b.det(base), size).then("!=", 0)]
        if any(b.call("adj", base) in walk(side) for side in before.terms):
            factors = (base, b.call("adj", base))
            product = Mul(factors if form.on_left else factors[::-1])
            grounds.append(chain(product, Mul((b.det(base), b.IDENTITY)), b.mul(size, b.IDENTITY)))
        words = TimesInvertible(form.by.term, "equation.times-left" if form.on_left else "equation.times-right")
        sheet.step(say("equation.since", grounds=grounds, then=words), iff(before, after))


def _by_cancelling(sheet: Worksheet, simplifier: Simplifier, form: Isolated, work: Calculator) -> General | None:
    if not (quotient := simplifier.quotient(form)):
        return None
    x, result = simplifier.unknown, simplifier.term(quotient)
    sheet.step("equation.factor", chain(simplifier.term(form.constant), simplifier.around(form, result)))
    for factor in (simplifier.term(words) for words in (form.left, form.right) if words != UNIT):
        found = determinant(sheet, simplifier.value(factor).rows, b.det(factor), short=True)
        if not found.value:
            return None
        sheet.step(Invertible(factor), chain(*found.chain.terms[:2], found.chain.terms[-1]).then("!=", 0))
    sheet.note("equation.cancel", iff(simplifier.equation(form), relation(x, "=", result)))
    return _rows_of(work(result), len(simplifier.value(factor).rows)), []


def _by_inverses(sheet: Worksheet, simplifier: Simplifier, form: Isolated, work: Calculator) -> General | None:
    if not form.constant:
        return None
    left, right = ([b.inverse(simplifier.term(words))] * (words != UNIT) for words in (form.left, form.right))
    (word, size), *others = form.constant.items()
    middle = [simplifier.term(form.constant)] if others else [simplifier.term({word: ONE})] * bool(word)
    formula = b.mul(1 if others else sheet.term(size), *([*left, *middle, *right] or [b.IDENTITY]))
    if left or right:
        solved = iff(simplifier.equation(form), relation(simplifier.unknown, "=", formula))
        sheet.step(say("equation.isolate", unknown=simplifier.unknown), solved)
    return work(formula).rows, []


def _by_reduction(sheet: Worksheet, simplifier: Simplifier, form: Isolated, work: Calculator) -> General | None:
    if (form.left == UNIT) == (form.right == UNIT):
        return None
    is_left = form.right == UNIT
    matrix = work(simplifier.term(form.left if is_left else form.right))
    if not form.constant or not matrix.shape:
        return None
    if not is_left and matrix.shape[0] == matrix.shape[1] and value_of(matrix.rows):
        return None  # reducing (A | E) is then the way to its inverse
    constant = work(simplifier.term(form.constant))
    constant = Item(constant.term, _rows_of(constant, matrix.shape[0 if is_left else 1]))
    return (from_left if is_left else from_right)(sheet, matrix, constant)


def _rows_of(item: Item, order: int) -> Rows:
    return item.rows if item.shape else arithmetic.scaled(item.rows[0][0], arithmetic.identity(order))


def _by_entries(sheet: Worksheet, equation: _Equation, shape: tuple[int, int]) -> General:
    within("elimination", shape[0] * shape[1])
    letter = sheet.fresh("x", "z", "u").name
    names = [b.sym(letter, k + 1) for k in range(shape[0] * shape[1])]
    unknowns: list[Generator] = list(map(symbol, names))

    def shaped(entries: list[Scalar]) -> Rows:
        return [entries[k : k + shape[1]] for k in range(0, len(entries), shape[1])]

    general = shaped([each.value() for each in unknowns])
    first, second = equation.at(sheet, general)
    gaps = [each for row in arithmetic.added(first, second, -ONE) for each in row]
    rows = [[derivative(gap, each) for each in unknowns] for gap in gaps]
    right = [-substitute(gap, dict.fromkeys(unknowns, ZERO)) for gap in gaps]
    matrix, target = sheet.fresh("M", "K"), sheet.fresh("d", "g") if any(right) else None
    filled = chain(*(put(each, {equation.unknown: sheet.matrix(general)}) for each in equation.sides))
    system = relation(Mul((sheet.matrix(rows), b.column(names))), "=", sheet.column(right))
    sheet.step(say("equation.entries", unknown=equation.unknown), iff(filled, system))
    names_of_parts = [define(matrix, sheet.matrix(rows)), *([define(target, sheet.column(right))] if target else [])]
    sheet.note(Coefficients(matrix, target), *names_of_parts)
    equations = Equations(matrix, target, names)
    if not (found := eliminate(sheet, equations, equations.start(rows, right))):
        return None, []
    weights = [b.sym(sheet.fresh("k", "c").name, k + 1) for k in range(len(found.basis))]
    solution = [found.particular]
    for weight, vector in zip(weights, found.basis, strict=True):
        solution = arithmetic.added(solution, [vector], symbol(weight).value())
    return shaped(solution[0]), weights


def matrix_equation(sheet: Worksheet, posed: MatrixEquation) -> Work:
    sides, x, shape, named = list(posed.sides), posed.unknown, posed.shape, posed.named
    sheet.reserve(*sides)
    equation = _Equation(sides, x, values_of(named))
    try:
        equation.at(sheet, [[ONE * (i == j) for j in range(shape[1])] for i in range(shape[0])])
    except (Undecided, Undefined) as error:
        raise InputError("calc.no-value", why=error.message) from None
    rows, weights = _simplified_first(sheet, equation, shape) or _by_entries(sheet, equation, shape)
    sheet.answer(rows and Family(sheet.matrix(rows), tuple(weights)))
    if rows:
        sheet.check(None, chain(sides[0], sheet.matrix(equation.at(sheet, rows)[0]), sides[1]))
    return sheet.work("equation.title")
