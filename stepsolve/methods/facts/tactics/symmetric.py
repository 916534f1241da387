"""A symmetric matrix from some of its eigenvectors, and a positive definite square root."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.radicals import sqrt
from stepsolve.meaning.setting import beside, count_of, shifted
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.examiner import Examiner
from stepsolve.methods.facts.tactics.coordinates import name_of, named
from stepsolve.methods.facts.tactics.eigenvalues import Eigenpair, eigenpairs, independent, stating
from stepsolve.methods.facts.tactics.entries import working
from stepsolve.methods.facts.values import is_symmetric
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.systems import whole_basis
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import chain
from stepsolve.model.steps import say
from stepsolve.model.terms import Frac, Mul, Pow, Sym, Term
from stepsolve.model.theorems.deductions import Follows, Named
from stepsolve.model.theorems.spectra import Complement, OrthogonalEigenvectors, SquareRoot


def _symmetric(board: Board) -> list[Sym]:
    return [name for name in board.setting.sizes if board.abstract_in(name) and board.has(name, "symmetric")]


def _sought(board: Board) -> list[Sym]:
    """Those that a goal needs the entries of. One that is a formula in another is sought first."""
    wanted, goals = board.wanted_arrays(), [own.subject for own in board.open_goals()]
    return sorted((name for name in _symmetric(board) if name in wanted), key=lambda name: name not in goals)


def _known_pairs(board: Board, matrix: Term) -> list[Eigenpair]:
    return independent(board, [own for own in eigenpairs(board, matrix) if not board.abstract_in(own.vector)])


def _entries(board: Board, vector: Term) -> list[Scalar]:
    return [row[0] for row in board.values.rows(vector)]


@on(_symmetric)
def use_orthogonality(board: Board, matrix: Sym) -> Iterator[Move]:
    """Where eigenvectors have letters, or fail to be orthogonal."""
    for first, second in combinations(eigenpairs(board, matrix), 2):
        product = Mul((b.transpose(first.vector), second.vector))
        values = [board.pen.term(own.value) for own in (first, second)]
        if (
            not board.abstract_in(product)
            and board.values.scalar(product)
            and (apart := numbers.grounds_for_nonzero(board, b.minus(*values))) is not None
        ):
            yield from stating(board, [first, second])
            premises = (f.Property(matrix, "symmetric"), first.equation, second.equation, *apart)
            pairs = ((first.vector, values[0]), (second.vector, values[1]))
            yield citing(OrthogonalEigenvectors(premises, (equal(product, 0),), matrix, pairs))


def orthogonal_null_basis(examiner: Examiner, matrix: Term, rows: Matrix, is_orthogonal: bool = True) -> Rows:
    """Reduce the matrix, and give whole solutions of Mx = 0. Each is made orthogonal to those before it."""
    work = Elimination(rows, case=examiner.case)
    work.reduce()
    examiner.sheet.note(None, work.shown(examiner.sheet, matrix))
    basis: Rows = []
    for vector in whole_basis(work.null_basis())[0]:
        for earlier in basis if is_orthogonal else ():
            (vector,) = arithmetic.added(
                [vector], [earlier], -arithmetic.dot(vector, earlier) / arithmetic.dot(earlier, earlier)
            )
        basis.append(arithmetic.primitive(vector))
    return basis


def naming(board: Board, vectors: Rows, *letters: str) -> Move:
    names = board.next_names(len(vectors), *letters)
    conclusions = tuple(equal(name, board.pen.column(own)) for name, own in zip(names, vectors, strict=True))
    sizes = dict.fromkeys(names, (b.term(len(vectors[0])), b.ONE))
    return citing(Named((), conclusions), sizes=sizes, settles=tuple(map(f.gist, conclusions)))


@on(_sought)
def complete_eigenvectors(board: Board, matrix: Sym) -> Iterator[Move]:
    spectrum, pairs = board.spectrum(matrix), _known_pairs(board, matrix)
    left = list(map(board.values.scalar, spectrum.values)) if spectrum else []
    for pair in (own for own in pairs if own.value in left):
        left.remove(pair.value)
    if not (spectrum and pairs) or len(set(left)) != 1 or len(left) + len(pairs) != len(spectrum.values):
        return
    yield from stating(board, pairs)
    rows = [_entries(board, own.vector) for own in pairs]
    if not (names := board.notes.get(("complement", matrix))):
        known = b.transpose(beside(own.vector for own in pairs))

        def job(examiner: Examiner) -> Rows:
            examiner.sheet.note(say("find.complement", vectors=[own.vector for own in pairs]))
            return orthogonal_null_basis(examiner, known, rows)

        move = working(board, job, lambda basis: naming(board, basis, "ξ", "η", "ζ"))
        yield replace(
            move, notes={**move.notes, ("complement", matrix): tuple(move.sizes)}, rests_on=(*move.rests_on, known)
        )
        return
    conclusions = tuple(equal(Mul((matrix, name)), b.mul(board.pen.term(left[0]), name)) for name in names)
    premises: tuple[f.Fact, ...] = (f.Property(matrix, "symmetric"), spectrum, *(own.equation for own in pairs))
    yield citing(Complement(premises, conclusions, tuple((own.vector, board.pen.term(own.value)) for own in pairs)))


@on(_sought)
def assemble(board: Board, matrix: Sym) -> Iterator[Move]:
    """A = Σ λqqᵀ, from a full set of eigenvectors that are orthogonal."""
    pairs = _known_pairs(board, matrix)
    if not board.abstract_in(matrix) or len(pairs) != count_of(board.setting.order(matrix)):
        return
    vectors = {own.vector: _entries(board, own.vector) for own in pairs}
    if any(
        arithmetic.dot(vectors[x.vector], vectors[y.vector]) for x, y in combinations(pairs, 2) if x.value or y.value
    ):
        return
    yield from stating(board, pairs)
    parts, numeric = [], []
    for pair in (own for own in pairs if own.value):
        outer, length = Mul((pair.vector, b.transpose(pair.vector))), Mul((b.transpose(pair.vector), pair.vector))
        parts.append(b.mul(board.pen.term(pair.value), Frac(outer, length)))
        numeric.append(
            b.mul(board.pen.entry(pair.value / board.values.scalar(length)), board.pen.matrix(board.values.rows(outer)))
        )
    if parts:
        conclusion = equal(matrix, b.add(*parts), b.add(*numeric), board.pen.matrix(board.values.rows(b.add(*parts))))
        yield citing(
            Follows(tuple(own.equation for own in pairs), (conclusion,), "spectral"), settles=(f.gist(conclusion),)
        )


def write_eigenvectors(
    examiner: Examiner, matrix: Term, roots: Sequence[Scalar], is_orthogonal: bool
) -> dict[Scalar, Rows]:
    bases = {}
    for root in dict.fromkeys(roots):
        own = shifted(matrix, examiner.sheet.term(root))
        bases[root] = orthogonal_null_basis(examiner, own, examiner.values.rows(own), is_orthogonal)
        examiner.sheet.note(None, *(chain(Mul((own, examiner.sheet.column(vector))), 0) for vector in bases[root]))
    return bases


@on(Board.array_equations)
def take_square_root(board: Board, fact: f.Equation) -> Iterator[Move]:
    match fact.chain.terms:
        case (Pow(Sym() as root, two), square) | (square, Pow(Sym() as root, two)) if two == b.term(2):
            if (
                board.abstract_in(square)
                or not board.has(root, "positive-definite")
                or not is_symmetric(board.values.rows(square))
            ):
                return
        case _:
            return
    if not isinstance(square, Sym):
        entries = board.pen.matrix(board.values.rows(square))
        if not (name := name_of(board, entries)):
            yield named(board, board.fresh("B", "M", "S"), square, entries)
            return
        square = name
    if not (known := board.notes.get(("root", root))):

        def job(examiner: Examiner) -> dict[Scalar, Rows]:
            roots = list(map(board.values.scalar, examiner.state_eigenvalues(square).values))
            examiner.sheet.note("find.eigenvectors")
            return write_eigenvectors(examiner, square, roots, is_orthogonal=True)

        def move_of(bases: dict[Scalar, Rows]) -> Move:
            move = naming(board, [vector for basis in bases.values() for vector in basis], "ξ", "η", "ζ")
            values = [value for value, basis in bases.items() for _ in basis]
            return replace(
                move, notes={("root", root): tuple(zip(move.sizes, values, strict=True))}, rests_on=(square,)
            )

        yield working(board, job, move_of)
    elif not symbols(*(value for _, value in known)) and all(board.case.sign_of(value) > 0 for _, value in known):
        conclusions = tuple(equal(Mul((root, name)), b.mul(board.pen.term(sqrt(value)), name)) for name, value in known)
        yield citing(SquareRoot((f.Property(root, "positive-definite"), fact), conclusions, root))
