"""Determinants by expansion along the row or column with most zeros, and by Sarrus's rule."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from stepsolve.exact.numbers import ONE, ZERO, Scalar, product, symbols, total
from stepsolve.exact.trigonometry import shortest
from stepsolve.methods.arithmetic import Matrix, Rows, minor, transposed
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Axis, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Add, Call, Mul, Neg, Num, Pow, Term, names_in
from stepsolve.model.theorems.determinants import Expansion, Line, Triangular, ZeroLine


@dataclass(frozen=True, slots=True)
class Piece:
    """One nonzero term of an expansion: ± entry × minor."""

    negative: bool
    entry: Scalar
    minor: Rows


def value_of(rows: Matrix) -> Scalar:
    """The determinant with no steps shown, by fraction-free elimination."""
    rest, sign = [list(row) for row in rows], 1
    before: Scalar = ONE
    if len(rest) <= 4 and symbols(*(each for row in rest for each in row)) and len(rest) > 1:
        return shortest(total((-1) ** x.negative * x.entry * value_of(x.minor) for x in expansion(rest)[1]))
    while len(rest) > 1:
        k = next((i for i, row in enumerate(rest) if row[0]), None)
        if k is None:
            return ZERO
        top, sign = rest.pop(k), sign * (-1) ** k
        rest = [[(top[0] * row[j] - row[0] * top[j]) / before for j in range(1, len(top))] for row in rest]
        before = top[0]
    return shortest(sign * rest[0][0])


def bars(sheet: Worksheet, rows: Matrix) -> Term:
    return b.det(sheet.matrix(rows))


def expansion(rows: Matrix) -> tuple[Line, list[Piece]]:
    """The line with most zeros, and the terms of the expansion along it."""
    lines: list[tuple[Axis, int, Sequence[Scalar]]] = [("row", k, row) for k, row in enumerate(rows)]
    lines += [("column", k, column) for k, column in enumerate(transposed(rows))]
    axis, k, line = min(lines, key=lambda each: sum(entry != 0 for entry in each[2]))
    places = [(k, other) if axis == "row" else (other, k) for other, entry in enumerate(line) if entry != 0]
    return Line(axis, k), [Piece((i + j) % 2 == 1, rows[i][j], minor(rows, i, j)) for i, j in places]


def is_triangular(rows: Matrix) -> bool:
    return any(all(each[i][j] == 0 for i in range(len(rows)) for j in range(i)) for each in (rows, transposed(rows)))


def multiplied(factors: list[Term], algebraic: bool = False) -> Term:
    """Numbers get a × between them and keep their ones; among symbols, a product is written as in algebra."""
    if not algebraic and not names_in(*factors):
        return b.times(*factors)
    numbers = [each for each in factors if isinstance(each, Num)]
    signs = [-1 for each in factors if b.is_negative(each) and not isinstance(each, Num)]
    sizes = [b.neg(each) if b.is_negative(each) else each for each in factors if not isinstance(each, Num)]
    others = [part for each in sizes for part in (each.factors if isinstance(each, Mul) and not each.sign else (each,))]
    numbers += [each for each in others if isinstance(each, Num)]
    counts = Counter[Term]()
    for each in sorted((each for each in others if not isinstance(each, Num)), key=_place):
        match each:
            case Pow(base, Num(exponent)) if exponent.denominator == 1:
                counts[base] += int(exponent)
            case _:
                counts[each] += 1
    return b.mul(prod(each.value for each in numbers) * prod(signs), *(b.power(*pair) for pair in counts.items()))


def signed_sum(terms: list[tuple[bool, Term]]) -> Term:
    """Σ ± term, with a double minus kept only among plain numbers, where it is a step worth seeing."""
    if any(names_in(term) for _, term in terms):
        return b.add(*(b.neg(term) if negative else term for negative, term in terms))
    parts = [Neg(term) if negative else term for negative, term in terms]
    return Add(tuple(parts)) if len(parts) > 1 else parts[0] if parts else b.ZERO


def expanded(sheet: Worksheet, pieces: list[Piece], minors: list[Term], numeric: bool) -> Term:
    """Σ ± entry × minor, with the minors written as given."""
    terms = []
    for piece, shown in zip(pieces, minors, strict=True):
        entry = sheet.term(piece.entry)
        if numeric:
            terms.append(Neg(b.times(entry, shown)) if piece.negative else b.times(entry, shown))
        else:
            body = multiplied([entry, shown], algebraic=True)
            terms.append(b.neg(body) if piece.negative else body)
    return (Add(tuple(terms)) if len(terms) > 1 else terms[0]) if numeric else b.add(*terms)


def crosswise(sheet: Worksheet, rows: Matrix) -> Term:
    """ad − bc."""
    (a, c), (d, e) = sheet.matrix(rows).rows
    algebraic = bool(names_in(a, c, d, e))
    return signed_sum([(False, multiplied([a, e], algebraic)), (True, multiplied([c, d], algebraic))])


def diagonal_product(sheet: Worksheet, rows: Matrix) -> Term:
    return multiplied([sheet.term(row[k]) for k, row in enumerate(rows)])


def small_determinant(sheet: Worksheet, rows: Matrix, short: bool = False) -> tuple[Message | Theorem, list[Term]]:
    """What to say, and the lines of working between the bars and the value, for an order up to 3."""
    if len(rows) == 1:
        return say("det.single"), []
    if len(rows) == 2:
        return say("det.crosswise"), [crosswise(sheet, rows)]
    if is_triangular(rows):
        return Triangular(sheet.matrix(rows)), [diagonal_product(sheet, rows)]
    line, pieces = expansion(rows)
    if not pieces:
        return ZeroLine(sheet.matrix(rows), line), []
    numeric = not symbols(*(each for row in rows for each in row))
    stages = [
        [bars(sheet, each.minor) for each in pieces],
        [crosswise(sheet, each.minor) for each in pieces],
        [sheet.term(value_of(each.minor)) for each in pieces],
    ]
    shown = stages[::2] if short else stages
    return Expansion(sheet.matrix(rows), line), [expanded(sheet, pieces, each, numeric) for each in shown]


def sarrus(sheet: Worksheet, rows: Matrix) -> list[Term]:
    """The three products down to the right, less the three down to the left."""
    diagonals = [
        [rows[i][(k + step * i) % 3] for i in range(3)] for step, ks in ((1, (0, 1, 2)), (-1, (2, 1, 0))) for k in ks
    ]
    algebraic = bool(symbols(*(each for row in rows for each in row)))
    put_in = signed_sum(
        [(k > 2, multiplied(list(map(sheet.term, each)), algebraic)) for k, each in enumerate(diagonals)]
    )
    values = [sheet.term(product(each) * (-1 if k > 2 else 1)) for k, each in enumerate(diagonals)]
    return [put_in, b.add(*values)]


def _place(factor: Term) -> int:
    """Letters come first in a product, then brackets, and a determinant last."""
    base = factor.base if isinstance(factor, Pow) else factor
    return 1 if isinstance(base, Add) else 2 if isinstance(base, Call) and base.name == "det" else 0
