"""A quadratic form as a sum of squares, by Lagrange's method of completing the square."""

import itertools
from collections.abc import Sequence

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.inverse import write_inverse
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import define
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Mul, Pow, Sym, Term
from stepsolve.model.theorems.spaces import NoSquare


def linear_form(sheet: Worksheet, row: Sequence[Scalar], names: Sequence[Sym]) -> Term:
    return b.add(*(b.mul(sheet.term(each), name) for each, name in zip(row, names, strict=True)))


def quadratic_form(sheet: Worksheet, rows: Matrix, names: Sequence[Sym]) -> Term:
    x = [symbol(each).value() for each in names]
    return sheet.term(arithmetic.dot(x, arithmetic.applied(rows, x)))


def _less_square(rows: Matrix, weight: Scalar, form: Sequence[Scalar]) -> Rows:
    return arithmetic.added(rows, [[a * c for c in form] for a in form], -weight)


def write_squares(
    sheet: Worksheet, name: Term, matrix: Matrix, names: Sequence[Sym], new: Sequence[Sym]
) -> tuple[Rows, list[Scalar]]:
    """Returns C, with x = Cy, and the coefficients of the squares of y."""
    rest, size = [list(row) for row in matrix], len(names)
    squares: list[tuple[Scalar, list[Scalar]]] = []
    used: list[int] = []
    words: Message | NoSquare

    def so_far(*middle: Term) -> Term:
        done = (b.mul(sheet.term(weight), Pow(linear_form(sheet, form, names), b.term(2))) for weight, form in squares)
        return b.add(*done, *middle, quadratic_form(sheet, rest, names))

    with sheet.inside("squares.complete"):
        while any(each for row in rest for each in row):
            if (k := next((k for k in range(size) if rest[k][k]), None)) is not None:
                found, words = (
                    [(rest[k][k], [each / rest[k][k] for each in rest[k]])],
                    say("squares.one", name=names[k]),
                )
                used.append(k)
            else:  # 2a·uv = (a/2)(u + v)² − (a/2)(u − v)²
                i, j = next((i, j) for i, j in itertools.combinations(range(size), 2) if rest[i][j])
                size_of, (u, v) = rest[i][j], arithmetic.scaled(1 / rest[i][j], [rest[j], rest[i]])
                found = [(side * size_of / 2, arithmetic.added([u], [v], side)[0]) for side in (ONE, -ONE)]
                words = NoSquare(quadratic_form(sheet, rest, names), (names[i], names[j]))
                used += [i, j]
            before = so_far()
            for weight, form in found:
                rest = _less_square(rest, weight, form)
            product = []
            if len(found) == 2:
                product = [
                    so_far(b.mul(sheet.term(2 * size_of), linear_form(sheet, u, names), linear_form(sheet, v, names)))
                ]
            squares += found
            if so_far() != before or len(squares) == 1:
                sheet.note(words, worked(name, *product, so_far()))
    unit = arithmetic.identity(size)
    forms = [*(form for _, form in squares), *(unit[k] for k in range(size) if k not in used)]
    change = sheet.fresh("B", "T")
    renamed = define(
        b.column(new), b.column(linear_form(sheet, x, names) for x in forms), Mul((change, b.column(names)))
    )
    words = say(
        "squares.rename", old=list(names), new=list(new), extra=say("squares.extra") if len(used) < size else ""
    )
    sheet.step(words, define(change, sheet.matrix(forms)), renamed)
    with sheet.inside(say("squares.invert", matrix=change)), sheet.continuing():
        inverse = write_inverse(sheet, change, forms, "gauss-jordan") or []
    return inverse, [*(weight for weight, _ in squares), *[ZERO] * (size - len(squares))]
