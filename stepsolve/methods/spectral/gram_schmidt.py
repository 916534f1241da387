"""Gram-Schmidt on a list of vectors, and the projection onto their span by the basis that it gives."""

from collections.abc import Sequence
from itertools import combinations

from stepsolve.exact.numbers import ONE, ZERO
from stepsolve.methods import arithmetic
from stepsolve.methods.spectral.eigenspaces import Named
from stepsolve.methods.spectral.orthonormal import flipped, inner, normalised, orthogonalised
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Define, chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Frac, Mul, Term
from stepsolve.model.theorems.spaces import NoNewDirection
from stepsolve.questions.goal import Input
from stepsolve.questions.projections import Bases, GramSchmidt, OntoSpan, Shadow


def write_gram_schmidt(sheet: Worksheet, vectors: Sequence[Named], letter: str, words: str) -> list[Named]:
    """The orthogonal vectors that are not zero."""
    kept: list[Named] = []
    with sheet.inside(words):
        for j, given in enumerate(vectors):
            vector, line = orthogonalised(sheet, given, kept, b.sym(letter, j + 1))
            sheet.note(None, Define(line))
            if any(vector.entries):
                kept.append(vector)
            else:
                sheet.note(NoNewDirection(given.name, tuple(earlier.name for earlier in vectors[:j])))
    return kept


def _named(inputs: Sequence[Input]) -> list[Named]:
    return [Named(own.name, own.entries) for own in inputs]


def _spare_letter(sheet: Worksheet) -> str:
    return sheet.claim(*("βγη" if sheet.lang == "zh" else "uwz")).name


def gram_schmidt(sheet: Worksheet, goal: GramSchmidt) -> Work:
    kept = write_gram_schmidt(sheet, _named(goal.vectors), _spare_letter(sheet), "gram.orthogonalise")
    letter = sheet.claim("q", "p", "g").name
    pairs = [normalised(sheet, vector, b.sym(letter, k)) for k, vector in enumerate(kept, 1)]
    if pairs:
        sheet.step("orthonormal.normalise", *(claim for _, claim in pairs))
    sheet.answer(Bases(tuple(vector.name for vector in kept), tuple(unit.name for unit, _ in pairs)))
    return sheet.work("gram.title")


def _orthogonal_basis(sheet: Worksheet, vectors: list[Named]) -> list[Named]:
    pairs = list(combinations(vectors, 2))
    if not all(any(vector.entries) for vector in vectors) or any(inner(x.entries, y.entries) for x, y in pairs):
        return write_gram_schmidt(sheet, vectors, _spare_letter(sheet), "project.orthogonalise")
    if pairs:
        sheet.step("project.inner-products", *(chain(_inner_term(x, y), 0) for x, y in pairs))
    return vectors


def _inner_term(left: Named, right: Named) -> Term:
    return Mul((flipped(left.name, [left.entries]), right.name))


def project(sheet: Worksheet, goal: OntoSpan) -> Work:
    (target,), size = _named([goal.target]), len(goal.target.rows)
    basis = _orthogonal_basis(sheet, _named(goal.vectors))
    names = Shadow(sheet.claim("p", "y", "h"), sheet.claim("r", "d", "s"), sheet.claim("P", "H", "M"))
    matrix: arithmetic.Rows = [[ZERO] * size for _ in range(size)]
    shares, put_in, outers = list[Term](), list[Term](), list[Term]()
    for vector in basis:
        top, bottom = inner(vector.entries, target.entries), inner(vector.entries, vector.entries)
        column, square = [[entry] for entry in vector.entries], _inner_term(vector, vector)
        shares.append(Mul((Frac(_inner_term(vector, target), square), vector.name)))
        put_in.append(Mul((b.frac(sheet.term(top), sheet.term(bottom)), sheet.matrix(column))))
        outers.append(Frac(Mul((vector.name, flipped(vector.name, column))), square))
        matrix = arithmetic.added(matrix, arithmetic.product(column, arithmetic.adjoint(column)), 1 / bottom)
    projection = arithmetic.applied(matrix, target.entries)
    (residual,) = arithmetic.added([target.entries], [projection], -ONE)
    sheet.step("project.add", define(names.projection, b.plus(*shares), b.plus(*put_in), sheet.column(projection)))
    sheet.step(
        "project.residual", define(names.residual, b.minus(target.name, names.projection), sheet.column(residual))
    )
    sheet.step("project.matrix", define(names.matrix, b.plus(*outers), sheet.matrix(matrix)))
    sheet.answer(names)
    left = Named(names.residual, residual)
    sheet.check(None, *(chain(_inner_term(vector, left), 0) for vector in _named(goal.vectors)))
    return sheet.work("project.title")
