"""From the words of a fact to relations, and from relations back to kinds of matrix."""

from collections.abc import Iterator

from stepsolve.meaning.setting import is_block, meanings, measured, rank
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, each, equal, on
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.terms import Mul, Sym, Term, children, walk
from stepsolve.model.theorems.deductions import Follows, Means


@on(lambda board: board.facts)
def spell_out(board: Board, fact: f.Fact) -> Iterator[Move]:
    """Of a matrix with entries, only what narrows its letters down: that a square one is singular."""
    if fact in board.settled:
        return
    for meant in meanings(fact, board.setting):
        if not board.has_entries(fact):
            yield citing(Means((fact,), (meant,)), joins="next")
        elif isinstance(fact, f.Solutions) and fact.count != "one" and board.has_letters(*f.terms_of(meant)):
            (matrix,) = children(f.terms_of(meant)[0])
            if board.setting.order(matrix) and board.values.scalar(b.det(matrix)):
                yield citing(Means((fact,), (meant,)), joins="next")


def abstract_squares(board: Board) -> list[Term]:
    """The square names with no entries, and the other square terms that are measured or sought."""
    sought = [own.subject for own in board.goal.sought]
    terms = [*board.setting.sizes, *sought, *board.measured("det", "rank", "tr")]
    return [own for own in dict.fromkeys(terms) if board.setting.order(own) and board.abstract_in(own)]


@on(abstract_squares)
def find_invertible(board: Board, matrix: Term) -> Iterator[Move]:
    if not board.has(matrix, "invertible"):
        regular, shortfall = (
            (f.Property(matrix, "invertible"),),
            b.minus(rank(matrix), board.setting.order(matrix) or 0),
        )
        if grounds := numbers.grounds_for_nonzero(board, b.det(matrix)):
            yield citing(Follows(grounds, regular, "invertible"), joins="previous")
        elif numbers.pinned(board, shortfall) == 0:
            yield citing(Follows(numbers.grounds_of(board, shortfall), regular, "full-rank"), joins="previous")


def _transposable(board: Board) -> list[Term]:
    """Nothing is symmetric unless something says so, or has a transpose."""
    kinds = [own for own in board.of_kind(f.Property) if own.quality == "symmetric"]
    return abstract_squares(board) if kinds or measured(board.terms, "transpose") else []


@on(_transposable)
def find_symmetric(board: Board, matrix: Term) -> Iterator[Move]:
    turned, terms = b.transpose(matrix), board.problem_terms()
    if not (isinstance(matrix, Sym) or any(matrix == part for term in terms for part in walk(term))):
        return
    if not board.has(matrix, "symmetric") and board.algebra.are_equal(turned, matrix):
        yield citing(Follows(board.needed_for(turned, matrix), (f.Property(matrix, "symmetric"),), "transposed"))
    if isinstance(matrix, Sym) and not board.has(matrix, "orthogonal"):
        for product in (Mul((turned, matrix)), Mul((matrix, turned))):
            if board.algebra.are_equal(product, b.IDENTITY):
                yield citing(Follows(board.needed_for(product, b.IDENTITY), (f.Property(matrix, "orthogonal"),)))


@on(each(f.Value))
def find_independent(board: Board, fact: f.Value) -> Iterator[Move]:
    """The columns of an invertible matrix, and the other way round."""
    if is_block(fact.term) and not board.has_entries(fact) and all(map(board.setting.is_column, children(fact.term))):
        vectors = tuple(children(fact.term))
        regular, independent = f.Property(fact.name, "invertible"), f.Independence(vectors)
        if board.knows(regular):
            yield citing(Follows((fact, regular), (independent,)))
        elif board.knows(full := equal(rank(fact.term), len(vectors))):
            yield citing(Follows((fact, full), (equal(rank(fact.name), rank(fact.term), len(vectors)),)))
