"""Powers that need no eigenvectors: of a matrix of rank one, of λE + N, and of one whose square is a multiple of E."""

from fractions import Fraction

from stepsolve.exact.numbers import ONE, total
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.spectral.modes import Mode, summed, weight
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.terms import Group, Mul, Num, Pow, Term
from stepsolve.questions.spectral import Power


def by_structure(sheet: Worksheet, goal: Power) -> Term | None:
    """Nothing is written unless a way applies. The exponent is a letter, or at least 3."""
    return _of_rank_one(sheet, goal) or _by_binomial_theorem(sheet, goal) or _by_square(sheet, goal)


def _of_rank_one(sheet: Worksheet, goal: Power) -> Term | None:
    name, rows, n = goal.matrix.name, goal.matrix.rows, goal.exponent
    if not (trace := total(row[k] for k, row in enumerate(rows))):
        return None
    across = arithmetic.primitive(next(filter(any, rows)))
    place = next(k for k, entry in enumerate(across) if entry)
    down = [row[place] / across[place] for row in rows]
    if len(rows) == 1 or [[first * second for second in across] for first in down] != rows:
        return None
    column, row = sheet.claim("α", "u"), sheet.claim("β", "w")
    outer, inner = Mul((column, b.transpose(row))), Mul((b.transpose(row), column))
    vectors = define(column, sheet.column(down)), define(row, sheet.column(across))
    sheet.step("power.rank-one", *vectors, chain(name, outer), chain(inner, sheet.term(trace)))
    tail, fewer = _tail(goal), Num(n.value - 1) if isinstance(n, Num) else b.sub(n, 1)
    factor = b.ONE if trace == 1 else Pow(sheet.term(trace), fewer)
    result = b.mul(factor, sheet.matrix(_applied(goal, rows)))
    regrouped = Mul((column, Pow(Group(inner), fewer), b.transpose(row), *tail))
    sheet.step("power.regroup", worked(goal.target, regrouped, b.mul(factor, name, *tail), result))
    return result


def _by_binomial_theorem(sheet: Worksheet, goal: Power) -> Term | None:
    name, rows, n = goal.matrix.name, goal.matrix.rows, goal.exponent
    value, unit = total(row[k] for k, row in enumerate(rows)) / len(rows), arithmetic.identity(len(rows))
    powers = [unit, rest := arithmetic.added(rows, unit, -value)]
    while any(map(any, powers[-1])) and len(powers) <= len(rows):
        powers.append(arithmetic.product(powers[-1], rest))
    if any(map(any, powers.pop())) or not value or len(powers) == 1:
        return None
    part, scalar = sheet.claim("N", "B"), b.mul(sheet.term(value), b.IDENTITY)
    higher = [chain(b.power(part, k), sheet.matrix(own)) for k, own in enumerate(powers) if k > 1]
    vanishing = chain(b.power(part, len(powers)), b.ZERO_MATRIX)
    sheet.step("power.split", define(part, b.sub(name, scalar), sheet.matrix(rest)), *higher, vanishing)
    terms = [b.mul(weight(sheet, n, value, k), b.power(part, k) if k else b.IDENTITY) for k in range(len(powers))]
    result = summed(sheet, n, [Mode(value, k, _applied(goal, own)) for k, own in enumerate(powers)])
    stages = (b.mul(own, *_tail(goal)) for own in (Pow(b.add(scalar, part), n), b.add(*terms)))
    sheet.step("power.binomial", chain(goal.target, *stages, result))
    return result


def _by_square(sheet: Worksheet, goal: Power) -> Term | None:
    name, rows, n = goal.matrix.name, goal.matrix.rows, goal.exponent
    square, unit = arithmetic.product(rows, rows), arithmetic.identity(len(rows))
    if not isinstance(n, Num) or not (value := square[0][0]) or square != arithmetic.scaled(value, unit):
        return None
    half, odd = divmod(int(n.value), 2)
    sheet.step("power.square", chain(b.power(name, 2), sheet.matrix(square), b.mul(sheet.term(value), b.IDENTITY)))
    factor = weight(sheet, Num(Fraction(half)), value, 0, ONE)
    result = b.mul(factor, sheet.matrix(_applied(goal, rows if odd else unit)))
    paired = b.mul(b.power(Group(b.power(name, 2)), half), *[name] * odd, *_tail(goal))
    sheet.step("power.in-pairs", chain(goal.target, paired, result))
    return result


def _tail(goal: Power) -> list[Term]:
    return [goal.vector.name] if goal.vector else []


def _applied(goal: Power, rows: Rows) -> Rows:
    return arithmetic.product(rows, goal.vector.rows) if goal.vector else rows
