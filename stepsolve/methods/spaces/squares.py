"""A quadratic form as a sum of squares, by Lagrange's method of completing the square."""

import itertools
from collections.abc import Sequence

from stepsolve.exact.numbers import ONE, ZERO, Scalar, denominator, symbols
from stepsolve.inputs.forms import collected_form
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import System, chain, relation
from stepsolve.model.steps import say
from stepsolve.model.terms import Pow, Sym, Term
from stepsolve.model.theorems.spaces import NoSquare, Substitution, Wording


def linear_form(sheet: Worksheet, row: Sequence[Scalar], names: Sequence[Sym]) -> Term:
    return b.add(*(b.mul(sheet.factored(each), name) for each, name in zip(row, names, strict=True)))


def quadratic_form(sheet: Worksheet, rows: Matrix, names: Sequence[Sym]) -> Term:
    return collected_form(rows, names, sheet.factored)


def _less_square(rows: Matrix, weight: Scalar, form: Sequence[Scalar]) -> Rows:
    return arithmetic.added(rows, [[a * c for c in form] for a in form], -weight)


def _pivot(rest: Matrix, case: Case) -> tuple[int, int]:
    """The place of the next square, or of a product whose second variable has no square.

    Its coefficient may be zero in the case only if it divides its whole row.
    """
    squared = [k for k, row in enumerate(rest) if row[k]]
    for k in sorted(squared, key=lambda k: bool(symbols(rest[k][k]))):
        if all(case.is_nonzero(denominator(entry / rest[k][k])) for entry in rest[k]):
            return k, k
    products = [(k, j) for k, j in itertools.permutations(range(len(rest)), 2) if rest[k][j] and j not in squared]
    for k, j in products:
        if all(case.is_nonzero(denominator(entry / rest[k][j])) for entry in (*rest[k], *rest[j])):
            return k, j
    k, j = (squared[0], squared[0]) if squared else products[0]
    raise Split(rest[k][j])


def has_no_square(rows: Matrix) -> bool:
    """Of a form of numbers that is not zero."""
    entries = [entry for row in rows for entry in row]
    return any(entries) and not symbols(*entries) and not any(row[k] for k, row in enumerate(rows))


def _state(
    sheet: Worksheet, wording: Wording, left: Sequence[Sym], rows: Matrix, right: Sequence[Sym], new: Sequence[Sym]
) -> None:
    """left = rows · right, line by line."""
    lines = tuple(relation(name, "=", linear_form(sheet, row, right)) for name, row in zip(left, rows, strict=True))
    system = System(lines, braced=len(lines) > 1)
    sheet.write("note" if wording == "squares.back" else "step", Substitution(system, tuple(new), wording), [system])


def write_after_substituting(
    sheet: Worksheet, name: Term, matrix: Matrix, names: Sequence[Sym], middle: Sequence[Sym], new: Sequence[Sym]
) -> tuple[Rows, list[Scalar]]:
    """As ``write_squares``, for a form with no square: a sum and a difference of two variables make some."""
    (k, j), first = _pivot(matrix, Case()), arithmetic.identity(len(names))
    first[k][j], first[j][k], first[j][j] = ONE, ONE, -ONE
    sheet.step(NoSquare(quadratic_form(sheet, matrix, names), (names[k], names[j])))
    with sheet.continuing():
        _state(sheet, "squares.first", names, first, middle, middle)
    rest = arithmetic.product(arithmetic.product(arithmetic.transposed(first), matrix), first)
    sheet.note("squares.put-in", chain(name, quadratic_form(sheet, rest, middle)))
    second, weights = write_squares(sheet, name, rest, middle, new)
    _state(sheet, "squares.together", names, change := arithmetic.product(first, second), new, new)
    return change, weights


def write_squares(
    sheet: Worksheet, name: Term, matrix: Matrix, names: Sequence[Sym], new: Sequence[Sym], case: Case | None = None
) -> tuple[Rows, list[Scalar]]:
    """Returns C, with x = Cy, and the coefficients of the squares of y. It may split the ``case``."""
    rest, size = [list(row) for row in matrix], len(names)
    squares: list[tuple[Scalar, list[Scalar]]] = []
    used: list[int] = []
    is_written = False

    def so_far(*middle: Term) -> Term:
        done = (
            b.mul(sheet.factored(weight), Pow(linear_form(sheet, form, names), b.term(2))) for weight, form in squares
        )
        return b.add(*done, *middle, quadratic_form(sheet, rest, names))

    with sheet.inside("squares.complete"):
        while any(each for row in rest for each in row):
            k, j = _pivot(rest, case or Case())
            if k == j:
                found, words = (
                    [(rest[k][k], [each / rest[k][k] for each in rest[k]])],
                    say("squares.one", name=names[k]),
                )
                used.append(k)
            else:  # 2a·uv = (a/2)(u + v)² − (a/2)(u − v)²
                size_of, (u, v) = rest[k][j], arithmetic.scaled(1 / rest[k][j], [rest[j], rest[k]])
                (v,) = arithmetic.added([v], [u], -rest[k][k] / (2 * size_of))
                found = [(side * size_of / 2, arithmetic.added([u], [v], side)[0]) for side in (ONE, -ONE)]
                key = "squares.product" if any(rest[i][i] for i in range(size)) else "squares.pair"
                words = say(key, names=(names[k], names[j]))
                used += [k, j]
            before = so_far()
            for weight, form in found:
                rest = _less_square(rest, weight, form)
            product = []
            if len(found) == 2:
                product = [
                    so_far(b.mul(sheet.term(2 * size_of), linear_form(sheet, u, names), linear_form(sheet, v, names)))
                ]
            squares += found
            if so_far() != before or not is_written and not any(map(any, rest)):
                is_written = True
                sheet.note(words, worked(name, *product, so_far()))
    unit = arithmetic.identity(size)
    forms = [*(form for _, form in squares), *(unit[k] for k in range(size) if k not in used)]
    _state(sheet, "squares.rename-more" if len(used) < size else "squares.rename", new, forms, names, new)
    inverse = [row[size:] for row in Elimination(arithmetic.beside(forms, unit), size, case).reduce()]
    if forms != unit:
        _state(sheet, "squares.back", names, inverse, new, new)
    return inverse, [*(weight for weight, _ in squares), *[ZERO] * (size - len(squares))]
