"""A symmetric matrix as a sum of weighted squares, in a case on its letters."""

from itertools import combinations

from stepsolve.exact.numbers import ONE, Scalar, symbols
from stepsolve.meaning.spectral import diagonal
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.facts.reckoning import Reckoner
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.spaces.squares import linear_form
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.terms import Mul, Pow, Term

Square = tuple[Scalar, list[Scalar]]  # a weight, and the coefficients of what is squared


def squares_of(matrix: Matrix, case: Case) -> list[Square]:
    """The linear forms are independent. Only a square that is completed must be known not to vanish."""
    rest, squares = [list(row) for row in matrix], list[Square]()
    places = range(len(rest))
    while pairs := [(i, j) for i, j in combinations(places, 2) if rest[i][j]]:
        pivots = sorted(
            (k for k in places if rest[k][k] and any(k in pair for pair in pairs)),
            key=lambda k: len(symbols(rest[k][k])),
        )
        if pivots:
            case.decide(weight := rest[pivots[0]][pivots[0]])
            taken = [(weight, [entry / weight for entry in rest[pivots[0]]])]
        else:  # 2a·uv = (a/2)(u + v)² − (a/2)(u − v)²
            i, j = pairs[0]
            case.decide(weight := rest[i][j])
            u, v = arithmetic.scaled(1 / weight, [rest[j], rest[i]])
            taken = [(side * weight / 2, arithmetic.added([u], [v], side)[0]) for side in (ONE, -ONE)]
        for weight, form in taken:
            rest = arithmetic.added(rest, [[x * y for y in form] for x in form], -weight)
        squares += taken
    return squares + [(rest[k][k], arithmetic.identity(len(rest))[k]) for k in places if rest[k][k]]


def write_squares(reckoner: Reckoner, matrix: Term) -> list[Square]:
    """The form of the matrix, with its squares completed."""
    if known := reckoner.recalled("squares", matrix):
        return [(reckoner.now(weight), list(map(reckoner.now, form))) for weight, form in known]
    board, sheet, rows = reckoner.board, reckoner.sheet, reckoner.values.rows(matrix)
    squares = reckoner.notes["squares", matrix] = squares_of(rows, reckoner.case)
    form = next((own for own in board.goal.forms if own.matrix == matrix), None)
    names = form.variables if form else board.fresh_list(len(rows), "x", "y", "z", "u")
    whole = form.term if form else Mul((b.matrix([names]), matrix, b.column(names)))
    parts = (b.mul(sheet.entry(weight), Pow(linear_form(sheet, own, names), b.term(2))) for weight, own in squares)
    if squares and sheet.matrix(rows) != diagonal([sheet.entry(row[k]) for k, row in enumerate(rows)]):
        sheet.note("find.squares", chain(whole, b.add(*parts)))
    return squares
