"""The eigenvalues of a matrix that has no entries: from eigenvectors, from ranks, and the last from its trace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from stepsolve.exact.numbers import ZERO, Scalar, product, symbols, total
from stepsolve.meaning import words as w
from stepsolve.meaning.algebra import atoms_in
from stepsolve.meaning.letters import put
from stepsolve.meaning.setting import count_of, inverted, is_block, measured, rank, shifted
from stepsolve.methods import arithmetic
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.tactics.coordinates import named
from stepsolve.methods.facts.tactics.isolating import isolated, multiplied
from stepsolve.methods.facts.tactics.kinds import abstract_squares
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.deductions import Follows
from stepsolve.model.theorems.ranks import RankOfOuterProducts
from stepsolve.model.theorems.spectra import AllEigenvalues, HasEigenvectors, HasNullSpace


@dataclass(frozen=True, slots=True)
class Eigenpair:
    """The ``grounds`` show that the vector is not zero."""

    matrix: Term
    vector: Sym
    value: Scalar
    grounds: tuple[f.Fact, ...]
    equation: f.Relation


def primary(board: Board) -> list[Term]:
    """The square matrices that are no formula in another: names, and what is made of vectors."""
    definitions = board.setting.definitions(board.facts)

    def is_primary(matrix: Term) -> bool:
        names = board.abstract_in(opened := put(matrix, definitions))
        return (
            isinstance(opened, Sym) or all(1 in board.setting.counts(name) for name in names) and not is_block(opened)
        )

    return list(filter(is_primary, abstract_squares(board)))


def _nonzero(board: Board, vector: Sym) -> tuple[f.Fact, ...] | None:
    if not board.abstract_in(vector):
        return () if any(not symbols(row[0]) and row[0] for row in board.values.rows(vector)) else None
    if listed := [own for own in board.of_kind(f.Independence) if own.holds and vector in own.vectors]:
        return (listed[0],)
    if (bounds := numbers.rank_range(board, vector)) and bounds[0].number:
        return bounds[0].grounds
    return numbers.grounds_for_nonzero(board, Mul((b.transpose(vector), vector)))


def eigenpairs(board: Board, matrix: Term) -> list[Eigenpair]:
    """Among the vectors that have names."""
    pairs, algebra = [], board.algebra
    for vector, (rows, columns) in board.setting.sizes.items():
        if columns == b.ONE and rows == board.setting.order(matrix):
            value = w.ratio(algebra(Mul((matrix, vector))), algebra(vector))
            if value is not None and not atoms_in(value) and (grounds := _nonzero(board, vector)) is not None:
                equation = equal(Mul((matrix, vector)), b.mul(board.pen.term(value), vector))
                pairs.append(Eigenpair(matrix, vector, value, grounds, equation))
    return pairs


def stating(board: Board, pairs: Sequence[Eigenpair]) -> Iterator[Move]:
    """The equations of the pairs, where they are not yet on the board."""
    for pair in pairs:
        if not board.knows(pair.equation):
            yield citing(Follows(board.needed_for(*pair.equation.chain.terms), (pair.equation,)), joins="next")


def independent(board: Board, pairs: Sequence[Eigenpair]) -> list[Eigenpair]:
    """As many as are known to be independent."""
    for listed in (own for own in board.of_kind(f.Independence) if own.holds):
        if len(own := [pair for pair in pairs if pair.vector in listed.vectors]) > 1:
            return own
    kept: list[Eigenpair] = []
    for pair in (own for own in pairs if not board.abstract_in(own.vector)):
        rows = [board.values.rows(b.transpose(own.vector))[0] for own in (*kept, pair)]
        kept += [pair] if board.values.rank(rows) > len(kept) else []
    return kept or list(pairs[:1])


@on(Board.array_equations)
def name_columns(board: Board, fact: f.Equation) -> Iterator[Move]:
    """In AM = N, the columns of M that A only stretches are eigenvectors."""
    for matrix in (own for own in board.abstract_in(*fact.chain.terms) if board.setting.order(own)):
        form = isolated(fact, matrix, board)
        if (
            form
            and form.right
            and not form.left
            and not board.abstract_in(*form.coefficients)
            and board.has(matrix, "symmetric")
        ):
            known = [board.values.rows(name) for name in board.written]
            columns = [[[entry] for entry in own] for own in arithmetic.transposed(board.values.rows(form.right))]
            for column in (board.pen.matrix(own) for own in columns if own not in known):
                if w.ratio(board.algebra(Mul((matrix, column))), board.algebra(column)) is not None:
                    yield named(board, board.next_names(1, "ξ", "η", "ζ")[0], column)


@on(primary)
def from_eigenvectors(board: Board, matrix: Term) -> Iterator[Move]:
    pairs = eigenpairs(board, matrix)
    for value in dict.fromkeys(pair.value for pair in pairs):
        own = independent(board, [pair for pair in pairs if pair.value == value])
        yield from stating(board, own)
        premises = tuple(dict.fromkeys(fact for pair in own for fact in (pair.equation, *pair.grounds)))
        root = f.Eigenvalue(matrix, board.pen.term(value), len(own))
        yield citing(HasEigenvectors(premises, (root,), tuple(pair.vector for pair in own)))


@on(primary)
def invert_eigenvectors(board: Board, matrix: Term) -> Iterator[Move]:
    """Aξ = λξ gives A⁻¹ξ and A*ξ, where a goal has use for them."""
    goals = [
        put(own.subject, {**board.setting.definitions(board.facts), **board.setting.entries})
        for own in board.open_goals()
    ]
    if not board.has(matrix, "invertible"):
        return
    for pair in (own for own in eigenpairs(board, matrix) if not symbols(own.value) and own.value):
        ways = [(b.inverse(matrix), 1 / pair.value)] if matrix in inverted(goals) else []
        if b.call("adj", matrix) in measured(goals, "adj") and (size := numbers.pinned(board, b.det(matrix))):
            ways.append((b.call("adj", matrix), size / pair.value))
        for factor, value in ways:
            yield from stating(board, [pair])
            if not board.knows(result := equal(Mul((factor, pair.vector)), b.mul(board.pen.term(value), pair.vector))):
                yield multiplied(board, pair.equation, factor, None, result)


def _root_of(board: Board, term: Term, matrix: Term) -> Scalar | None:
    """λ, if the term is a multiple of A − λE."""
    own, other = board.plain(term), board.plain(matrix)
    factor = w.ratio({word: x for word, x in own.items() if word}, {word: x for word, x in other.items() if word})
    return other.get((), ZERO) - own.get((), ZERO) / factor if factor and not symbols(factor) else None


@on(primary)
def from_ranks(board: Board, matrix: Term) -> Iterator[Move]:
    if not (order := count_of(board.setting.order(matrix))):
        return
    definitions = [
        own for own in board.laws if isinstance(own, f.Value) and own.name == matrix and not is_block(own.term)
    ]
    words = dict(board.using(definitions)(matrix))
    shift = words.pop((), ZERO)
    if 0 < len(words) < order and all(any(letter.shape[1] == b.ONE for letter in word) for word in words):
        rest = shifted(matrix, board.pen.term(shift)) if isinstance(matrix, Sym) else board.plain.term_of(words)
        rest = b.neg(rest) if b.is_negative(rest) else rest
        yield citing(
            RankOfOuterProducts(tuple(definitions), (f.Relation(relation(rank(rest), "<=", len(words))),), rest)
        )
    for term in (
        own for own in board.measured("rank", "det") if board.setting.shape(own) == board.setting.shape(matrix)
    ):
        if (root := _root_of(board, term, matrix)) is None:
            continue
        if (bounds := numbers.rank_range(board, term)) and bounds[1].number < order and bounds[1].grounds:
            conclusion = f.Eigenvalue(matrix, board.pen.term(root), order - bounds[1].number)
            yield citing(
                HasNullSpace(bounds[1].grounds, (conclusion,), "null-space" if conclusion.times > 1 else "singular")
            )
        elif numbers.pinned(board, b.det(term)) == 0 and not board.knows(
            conclusion := f.Eigenvalue(matrix, board.pen.term(root))
        ):
            yield citing(HasNullSpace(numbers.grounds_of(board, b.det(term)), (conclusion,), "characteristic"))


@on(primary)
def complete_spectrum(board: Board, matrix: Term) -> Iterator[Move]:
    order = count_of(board.setting.order(matrix))
    roots = {
        board.values.scalar(own.value): own
        for own in sorted(board.of_kind(f.Eigenvalue), key=lambda own: own.times)
        if own.subject == matrix
    }
    values = [value for value, own in roots.items() for _ in range(own.times)]
    if board.spectrum(matrix) or not order or not order - 1 <= len(values) <= order:
        return
    apart = [numbers.grounds_for_nonzero(board, b.minus(x.value, y.value)) for x, y in combinations(roots.values(), 2)]
    if None in apart:
        return
    premises = (*roots.values(), *dict.fromkeys(fact for own in apart for fact in own or ()))
    known = tuple(own.value for own in roots.values() for _ in range(own.times))
    trace, determinant = b.call("tr", matrix), b.det(matrix)
    if len(values) == order:
        yield citing(AllEigenvalues(premises, (f.Spectrum(matrix, known),), "count"))
    elif not atoms_in(whole := board.algebra.scalar(trace)):
        if not board.knows(stated := equal(trace, board.pen.term(whole))):
            yield citing(Follows(board.needed(lambda algebra: algebra.scalar(trace) == whole), (stated,)))
        last = board.pen.term(whole - total(values))
        yield citing(AllEigenvalues((*premises, stated), (f.Spectrum(matrix, (*known, last)),), "trace"))
    elif (size := numbers.pinned(board, determinant)) is not None and board.case.is_nonzero(product(values)):
        spectrum = f.Spectrum(matrix, (*known, board.pen.term(size / product(values))))
        yield citing(AllEigenvalues((*premises, *numbers.grounds_of(board, determinant)), (spectrum,), "determinant"))
