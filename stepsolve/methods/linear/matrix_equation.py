"""A linear equation in an unknown matrix: by inverses where they isolate it, and otherwise entry by entry."""

import itertools
from dataclasses import dataclass

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar
from stepsolve.inputs.posed.calc import MatrixEquation
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.calc import values_of
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.linear.systems import Equations, eliminate
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define, iff, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Add, Group, Mul, Neg, Sym, Term, names_in
from stepsolve.model.terms import substitute as put
from stepsolve.model.theorems.linear import Coefficients
from stepsolve.questions.calculations import Family

Values = dict[Sym, Scalar | Rows]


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


def _pieces(term: Term, unknown: Sym) -> list[list[Term]]:
    """The term multiplied out as far as the unknown requires: each piece is a list of factors."""
    if unknown not in names_in(term) or term == unknown:
        return [[term]]
    match term:
        case Add(terms):
            return [piece for each in terms for piece in _pieces(each, unknown)]
        case Group(body):
            return _pieces(body, unknown)
        case Neg(body):
            return [[b.MINUS_ONE, *piece] for piece in _pieces(body, unknown)]
        case Mul(factors):
            return [sum(each, []) for each in itertools.product(*(_pieces(x, unknown) for x in factors))]
    return [[term]]


def _collected(equation: _Equation) -> tuple[Term | None, Term | None, Term] | None:
    """L, R and C with LXR = C, if the equation can be put so; None stands for no factor."""
    x, (first, second) = equation.unknown, equation.sides
    pieces = _pieces(first, x) + [[b.MINUS_ONE, *each] for each in _pieces(second, x)]
    constant = b.add(*(b.mul(-1, *each) for each in pieces if x not in names_in(*each)))
    linear = [each for each in pieces if x in names_in(*each)]
    if any(x not in each for each in linear):
        return None

    def is_matrix(term: Term) -> bool:
        return any(isinstance(equation.values.get(name), list) for name in names_in(term))

    def side(piece: list[Term], left: bool) -> list[Term]:
        return list(filter(is_matrix, piece[: piece.index(x)] if left else piece[piece.index(x) + 1 :]))

    for left in (True, False):
        if all(side(each, not left) == side(linear[0], not left) for each in linear):
            scalars = [[y for y in each if y not in (x, b.IDENTITY) and not is_matrix(y)] for each in linear]
            terms = [
                b.mul(*own, *(side(each, left) or [b.IDENTITY])) for own, each in zip(scalars, linear, strict=True)
            ]
            if b.is_negative(constant) and b.is_negative(terms[-1]):
                terms, constant = list(map(b.neg, terms[::-1])), b.neg(constant)
            other = b.mul(*fixed) if (fixed := side(linear[0], not left)) else None
            summed = None if terms == [b.IDENTITY] else b.add(*terms)
            return (summed, other, constant) if left else (other, summed, constant)
    return None


def _by_inverses(sheet: Worksheet, equation: _Equation, shape: tuple[int, int]) -> Rows | None:
    if not (found := _collected(equation)) or found[2] == b.ZERO:
        return None
    (left, right, constant), x = found, equation.unknown
    formula = b.mul(*([b.inverse(left)] if left else []), constant, *([b.inverse(right)] if right else []))
    try:
        if Calculator(sheet.scratch(), equation.values)(formula).shape != shape:
            return None
    except (InputError, Undefined):
        return None
    original = relation(equation.sides[0], "=", equation.sides[1])
    collected = relation(b.mul(left or 1, x, right or 1), "=", constant)
    if collected != original:
        sheet.step(say("equation.collect", unknown=x), iff(original, collected))
    if left or right:
        sheet.step(say("equation.isolate", unknown=x), iff(collected, relation(x, "=", formula)))
    return Calculator(sheet, equation.values)(formula).rows


def _by_entries(sheet: Worksheet, equation: _Equation, shape: tuple[int, int]) -> tuple[Rows | None, list[Sym]]:
    """The general solution and its free constants."""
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
    rows, weights = _by_inverses(sheet, equation, shape), list[Sym]()
    if rows is None:
        rows, weights = _by_entries(sheet, equation, shape)
    sheet.answer(rows and Family(sheet.matrix(rows), tuple(weights)))
    if rows:
        sheet.check(None, chain(sides[0], sheet.matrix(equation.at(sheet, rows)[0]), sides[1]))
    return sheet.work("equation.title")
