"""Norms of vectors and matrices: the formula, the numbers put in, the result."""

from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.decide import ascending, is_real
from stepsolve.exact.numbers import Scalar, total
from stepsolve.exact.radicals import absolute, sqrt
from stepsolve.exact.scalars import power
from stepsolve.messages.errors import InputError
from stepsolve.methods.arithmetic import Matrix, transposed
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.steps import Work
from stepsolve.model.terms import Pow, Term
from stepsolve.questions.linear import Norms, Order, norm_term


def write_norm(sheet: Worksheet, operand: Term, rows: Matrix, order: Order, quiet: bool = False) -> tuple[Scalar, Term]:
    """Write the step (with no words, if ``quiet``), and return the value and how it is written."""
    entries, vector = [each for row in rows for each in row], min(len(rows), len(rows[0])) == 1
    if order == "fro" or vector and order == 2:
        kind, (value, lines) = "2" if order == 2 else "fro", _root_of_powers(sheet, entries, Fraction(2))
    elif vector and order == 0:
        kind, value, lines = "0", Fraction(sum(map(bool, entries))), []
    elif vector and order not in (1, "inf"):
        kind, (value, lines) = "p", _root_of_powers(sheet, entries, Fraction(order))
    elif order in (1, "inf"):
        groups = ([entries] if order == 1 else [[each] for each in entries]) if vector else rows
        value, lines = _largest_sum(sheet, transposed(rows) if order == 1 and not vector else groups)
        kind = f"{order}" if vector else f"matrix-{order}"
    elif order == 2:
        from stepsolve.methods.spectral.singular_values import write_largest_singular_value

        return write_largest_singular_value(sheet, operand, rows)
    else:
        raise InputError("norm.matrix-order", order=str(order))
    result = lines.pop() if kind == "p" and not isinstance(value, Fraction) else sheet.term(value)
    sheet.step(
        None if quiet else f"norm.{kind}", sheet.with_decimal(worked(norm_term(operand, order), *lines, result), value)
    )
    return value, result


def _bars(sheet: Worksheet, entry: Scalar) -> Term:
    return b.call("abs", sheet.term(entry))


def _root_of_powers(sheet: Worksheet, entries: Sequence[Scalar], order: Fraction) -> tuple[Scalar, list[Term]]:
    powers = [power(absolute(each), order) for each in entries]
    bases = [sheet.term(each) if order == 2 and is_real(each) else _bars(sheet, each) for each in entries]
    sums = [
        b.plus(*(Pow(each, b.term(order)) for each in bases)),
        b.plus(*map(sheet.term, powers)),
        sheet.term(total(powers)),
    ]
    if order == 2:
        return sqrt(total(powers)), list(map(b.sqrt, sums))
    return power(total(powers), 1 / order), [Pow(each, b.term(1 / order)) for each in sums]


def _largest_sum(sheet: Worksheet, groups: Matrix) -> tuple[Scalar, list[Term]]:
    sums = [total(map(absolute, each)) for each in groups]
    stages = [[b.plus(*(_bars(sheet, entry) for entry in each)) for each in groups]]
    stages.append([b.plus(*(sheet.term(absolute(entry)) for entry in each)) for each in groups])
    if len(groups) == 1:
        return sums[0], [each[0] for each in stages]
    return max(sums, key=ascending), [b.call("max", *each) for each in (*stages, list(map(sheet.term, sums)))]


def norm(sheet: Worksheet, goal: Norms) -> Work:
    name, rows = goal.operand.name, goal.operand.rows
    sheet.answer({key: write_norm(sheet, name, rows, order)[1] for key, order in goal.orders.items()})
    return sheet.work("norm.title")
