"""The solutions of Ax = b when A has no entries: from its rank, and from its columns or some solutions."""

from collections.abc import Iterator

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.meaning.algebra import Algebra, atoms_in
from stepsolve.meaning.setting import beside, is_block, is_zero, rank
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.tactics.isolating import isolated
from stepsolve.methods.facts.tactics.polynomials import combination
from stepsolve.methods.facts.values import entries_of
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.systems import whole_basis
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.deductions import Follows
from stepsolve.model.theorems.ranks import RankOfProduct, SolutionSet


def _unknown_vectors(board: Board) -> list[Sym]:
    sought = [own.subject for own in board.goal.sought if own.shape and own.shape[1] == b.ONE]
    return [own for own in sought if isinstance(own, Sym)]


def _laws(board: Board) -> list[f.Fact]:
    """Without the equations that are to be solved."""
    return [own for own in board.laws if board.setting.arrays_of(own).isdisjoint(_unknown_vectors(board))]


def null_vectors(algebra: Algebra, matrix: Term) -> Rows:
    """A basis of the relations that are known between the columns."""
    columns = algebra.columns(matrix)
    words = list(dict.fromkeys(word for column in columns for word in column))
    if not columns:
        return []
    work = Elimination(
        [[column.get(word, ZERO) for column in columns] for word in words] or [[ZERO] * len(columns)], purpose="factors"
    )
    work.reduce()
    basis = [] if symbols(*entries_of(work.null_basis())) else whole_basis(work.null_basis())[0]
    return [
        [-entry for entry in own] if b.is_negative(algebra.written(next(filter(None, own)))) else own for own in basis
    ]


def _named_vectors(board: Board, matrix: Term) -> list[Sym]:
    shape = (board.setting.shape(matrix) or (b.ONE, b.ONE))[1], b.ONE
    return [name for name, own in board.setting.sizes.items() if own == shape and name not in _unknown_vectors(board)]


def _by_solutions(board: Board, matrix: Term, vector: Term) -> Term | None:
    """The vector as a combination of those that have names, such as 2η₁ − η₂ − η₃."""
    algebra, names = board.using(_laws(board)), _named_vectors(board, matrix)
    weights = combination(algebra(vector), list(map(algebra, names))) if names else None
    return (
        b.add(*(b.mul(board.pen.term(own), name) for own, name in zip(weights, names, strict=True)))
        if weights
        else None
    )


def _image(board: Board, matrix: Term, vector: Term, result: Term) -> Iterator[Move]:
    """That Av is the result, by way of the columns of A if they have names."""
    product = Mul((matrix, vector))
    blocks = [own for own in board.of_kind(f.Value) if own.name == matrix and is_block(own.term)]
    middle = [board.using(blocks).term_of(board.using(blocks)(product))] if blocks else []
    if not blocks and not isinstance(vector, Sym) and (meant := _by_solutions(board, matrix, vector)):
        middle = [Mul((matrix, meant))]
    conclusion = equal(product, *middle, result)
    if not board.knows(conclusion):
        needed = board.needed(
            lambda algebra: all(algebra.are_equal(product, own) for own in conclusion.chain.terms), _laws(board)
        )
        yield citing(Follows(needed, (conclusion,)))


def _with_known_columns(board: Board) -> list[Term]:
    names = [own for own in board.setting.sizes if board.abstract_in(own) and (board.setting.counts(own)[1] or 1) > 1]
    is_of_use = _unknown_vectors(board) or board.measured("rank", "det")
    return [own for own in names if is_of_use and own not in board.setting.definitions(board.facts)]


@on(_with_known_columns)
def bound_by_null_vectors(board: Board, matrix: Term) -> Iterator[Move]:
    vectors = list(map(board.pen.column, null_vectors(board.using(_laws(board)), matrix)))
    most, bounds = (board.setting.counts(matrix)[1] or 0) - len(vectors), numbers.rank_range(board, matrix)
    if vectors and (not bounds or bounds[1].number > most):
        for vector in vectors:
            yield from _image(board, matrix, vector, b.ZERO)
        premises = tuple(equal(Mul((matrix, own)), 0) for own in vectors)
        conclusion = f.Relation(relation(rank(matrix), "<=", most))
        yield citing(RankOfProduct(premises, (conclusion,), matrix, beside(vectors), "rank-null-vectors"))


def _particular(board: Board, matrix: Term, right: Term) -> list[Scalar] | None:
    """A solution that is given, or else the coefficients of the right side in the columns."""
    algebra = board.using(_laws(board))
    for name in (own for own in _named_vectors(board, matrix) if not board.abstract_in(own) and not is_zero(right)):
        if algebra.are_equal(Mul((matrix, name)), right):
            return entries_of(board.values(name))
    as_written = [own for own in board.goal.facts if isinstance(own, f.Value) and own.name in (matrix, right)]
    ways = (combination(own(right), own.columns(matrix)) for own in (board.using(as_written), algebra))
    return next(filter(None, ways), None)


@on(_unknown_vectors)
def describe_solutions(board: Board, unknown: Sym) -> Iterator[Move]:
    for fact in board.array_equations() if board.abstract_in(unknown) else ():
        form = isolated(fact, unknown, board)
        if not (form and form.left and board.abstract_in(form.left)) or form.right:
            continue
        matrix, algebra = form.left, board.using(_laws(board))
        basis, width = null_vectors(algebra, matrix), board.setting.counts(matrix)[1]
        if not width or numbers.pinned(board, rank(matrix)) != width - len(basis):
            continue
        if (start := _particular(board, matrix, form.rest)) is None or atoms_in(*start):
            continue
        particular, vectors = board.pen.column(start) if any(start) else None, tuple(map(board.pen.column, basis))
        images = [*((own, b.ZERO) for own in vectors), *([(particular, form.rest)] if particular else [])]
        for vector, result in images:
            yield from _image(board, matrix, vector, result)
        constants = tuple(board.fresh_list(len(basis), "k", "c", "t")) if basis else ()
        for constant, direction in zip(constants, basis, strict=True):
            (start,) = arithmetic.added([start], [direction], symbol(constant).value())
        general = b.add(particular or 0, *map(Mul, zip(constants, vectors, strict=True)))
        conclusion = equal(unknown, *[general] * bool(basis), board.pen.column(start))
        known = (f.gist(equal(Mul((matrix, vector)), result)) for vector, result in images)
        zero = () if particular or is_zero(form.rest) else board.needed_for(form.rest, b.ZERO)
        premises = (fact, *numbers.grounds_of(board, rank(matrix)), *known, *zero)
        yield citing(
            SolutionSet(premises, (conclusion,), matrix, form.rest, particular, vectors, constants),
            settles=(f.gist(conclusion),),
        )
