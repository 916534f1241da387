"""One P with P⁻¹AP = B, PᵀAP = B or both, where any will do."""

from collections.abc import Iterator, Sequence

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import Scalar
from stepsolve.exact.radicals import absolute, sqrt
from stepsolve.messages.errors import Undecided
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.examiner import Examiner
from stepsolve.methods.facts.squares import write_squares
from stepsolve.methods.facts.tactics.entries import working
from stepsolve.methods.facts.tactics.stand_ins import conjugations
from stepsolve.methods.facts.tactics.symmetric import write_eigenvectors
from stepsolve.methods.facts.values import is_symmetric
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.deductions import Chosen


def _is_diagonal(rows: Rows) -> bool:
    return not any(entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j)


def _eigenbasis(examiner: Examiner, matrix: Term, roots: Sequence[Scalar], is_orthogonal: bool) -> Rows:
    """Its columns are eigenvectors, in the order of the roots."""
    examiner.sheet.note(say("find.eigenvectors-of", matrix=matrix))
    bases = write_eigenvectors(examiner, matrix, roots, is_orthogonal)
    if sum(map(len, bases.values())) < len(roots):
        raise Undecided("kernel.sign")
    columns = [bases[root].pop(0) for root in roots]
    if is_orthogonal:
        columns = [[entry / sqrt(arithmetic.dot(own, own)) for entry in own] for own in columns]
    return arithmetic.transposed(columns)


def _normal_basis(examiner: Examiner, matrix: Term) -> Rows:
    """C, with CᵀAC in normal form: its ones, then its minus ones, then its zeros."""
    squares = sorted(write_squares(examiner, matrix), key=lambda own: -sign(own[0]))
    forms = [[sqrt(absolute(weight)) * entry for entry in form] for weight, form in squares]
    for unit in arithmetic.identity(len(examiner.values.rows(matrix)))[::-1]:
        forms += [unit] if examiner.values.rank([*forms, unit]) > len(forms) else []
    return examiner.values.inverse(forms)


@on(lambda board: board.goal.facts if board.goal.any_one else [])
def choose_transform(board: Board, fact: f.Fact) -> Iterator[Move]:
    for change, matrix, image, is_transposed in conjugations(board, fact):
        free = [image] if isinstance(image, Sym) and board.abstract_in(image) and board.has(image, "diagonal") else []
        if isinstance(change, Sym) and board.abstract_in(*f.terms_of(fact)) == {change, *free}:
            is_orthogonal = board.has(change, "orthogonal")
            if is_symmetric(board.values.rows(matrix)) or not (is_orthogonal or is_transposed):
                yield _transform(board, change, matrix, image, is_transposed and not is_orthogonal, is_orthogonal)


def _transform(
    board: Board, change: Sym, matrix: Term, image: Term | None, is_congruence: bool, is_orthogonal: bool
) -> Move:
    """Bring both matrices to one form, by P₁ and P₂; then P is P₁P₂⁻¹."""
    target = image if image and not board.abstract_in(image) else None

    def undoing(term: Term) -> Term:
        return b.transpose(term) if is_congruence or is_orthogonal else b.inverse(term)

    def job(examiner: Examiner) -> tuple[f.Relation, ...]:
        sheet, value = examiner.sheet, examiner.values
        is_reached = not target or _is_diagonal(value.rows(target)) and not is_congruence
        sides = [matrix, target] if target and not is_reached else [matrix]
        if is_congruence:
            bases = [_normal_basis(examiner, own) for own in sides]
        else:
            stated = list(map(value.scalar, examiner.state_eigenvalues(matrix).values))
            roots = [row[k] for k, row in enumerate(value.rows(target))] if is_reached and target else stated
            bases = [_eigenbasis(examiner, own, roots, is_orthogonal) for own in sides]
        first = sheet.matrix(bases[0])
        form = sheet.matrix(value.rows(Mul((undoing(first), matrix, first))))
        sheet.note("find.normal-forms" if is_congruence else "find.unit-columns" if is_orthogonal else "find.columns")
        if is_reached:
            return equal(change, first), *([equal(image, form)] if image and not target else [])
        letter = sheet.claim("C", "T", "S", "U").name
        names = [b.sym(letter, k) for k in (1, 2)]
        lines = (
            own
            for name, side, rows in zip(names, sides, bases, strict=True)
            for own in (define(name, sheet.matrix(rows)), chain(Mul((undoing(name), side, name)), form))
        )
        sheet.note("find.one-form", *lines)
        back = b.transpose if is_orthogonal else b.inverse
        second = sheet.matrix(value.rows(back(sheet.matrix(bases[1]))))
        result = sheet.matrix(value.rows(Mul((first, second))))
        sheet.note(None, chain(Mul((names[0], back(names[1]))), Mul((first, second)), result))
        return (equal(change, result),)

    def move_of(chosen: tuple[f.Relation, ...]) -> Move:
        return citing(
            Chosen((), chosen), settles=tuple(map(f.gist, chosen)), notes={("chosen",): True}, rests_on=(matrix, target)
        )

    return working(board, job, move_of)
