"""Vectors with no entries, by their coordinates in some of them: (β₁, β₂) = (α₁, α₂)C, and AP = PB."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from stepsolve.meaning.algebra import Algebra, atoms_in
from stepsolve.meaning.setting import beside, is_block, is_zero, measured, rank
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.tactics.polynomials import combination
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Add, Call, Group, Mul, Neg, Pow, Sym, Term, children, names_in, substitute
from stepsolve.model.theorems.deductions import Cancelled, Follows, Named
from stepsolve.model.theorems.ranks import RankKept
from stepsolve.model.theorems.spectra import Transformed
from stepsolve.questions.facts import Sought


@dataclass(frozen=True, slots=True)
class Frame:
    """Vectors side by side, the fact that names them if one does, and the fact that they are independent."""

    vectors: tuple[Term, ...]
    naming: f.Value | None
    independence: f.Independence | None

    @property
    def term(self) -> Term:
        return self.naming.name if self.naming else beside(self.vectors)


def frames(board: Board) -> list[Frame]:
    """Those of plain names come first."""
    blocks = {tuple(children(own.term)): own for own in board.of_kind(f.Value) if is_block(own.term)}
    listed = {own.vectors: own for own in board.of_kind(f.Independence) if own.holds}
    lists = [
        own
        for own in dict.fromkeys((*listed, *blocks))
        if board.abstract_in(*own) and all(map(board.setting.is_column, own))
    ]
    defined = board.setting.definitions(board.facts)
    lists.sort(key=lambda own: sum(not isinstance(vector, Sym) or vector in defined for vector in own))
    return [Frame(own, blocks.get(own), listed.get(own)) for own in lists]


def coordinates(algebra: Algebra, frame: Frame, term: Term) -> Rows | None:
    """C, with the term equal to the frame times C."""
    basis = list(map(algebra, frame.vectors))
    columns = [combination(column, basis) for column in algebra.columns(term)]
    if not columns or None in columns or atoms_in(*(x for own in columns for x in own or ())):
        return None
    return arithmetic.transposed(list(filter(None, columns)))


def named(board: Board, name: Sym, *line: Term) -> Move:
    conclusion, shape = equal(name, *line), board.setting.shape(line[-1])
    return citing(
        Named((), (conclusion,)), sizes={name: shape} if shape else {}, settles=(f.gist(conclusion),), joins="previous"
    )


def name_of(board: Board, matrix: Term) -> Sym | None:
    return next((name for name, fact in board.written.items() if fact.term == matrix), None)


def _factored(board: Board, frame: Frame, term: Term, *middle: Term) -> Iterator[Move]:
    """Write the term as the frame times a matrix, which gets a name."""
    if ("factored", term) in board.notes or not (rows := coordinates(board.algebra, frame, term)):
        return
    matrix = board.pen.matrix(rows)
    shown = equal(term, *middle, Mul((frame.term, matrix)))
    if not board.knows(shown):
        needed = board.needed(lambda algebra: all(algebra.are_equal(term, own) for own in shown.chain.terms[1:]))
        yield citing(Follows(needed, (shown,), "" if needed else "coordinates"))
    if not (name := name_of(board, matrix)):
        yield named(board, board.fresh("C", "B", "K", "D"), matrix)
        return
    short = equal(term, Mul((frame.term, name)))
    theorem = Follows((f.gist(shown),), (short,))
    move = citing(theorem, notes={("factored", term): (frame, name, f.gist(short))}, joins="previous")
    yield replace(move, write=lambda sheet: sheet.note(None, theorem))


def _blocks(board: Board) -> list[Term]:
    """The vectors side by side that the problem measures, calls independent or dependent, or has in a goal."""
    lists = [beside(own.vectors) for own in board.goal.facts if isinstance(own, f.Independence)]
    kinds = [own.subject for own in board.goal.facts if isinstance(own, f.Property)]
    asked = [*(own.args[0] for own in measured(board.problem_terms(), "det", "rank")), *kinds]
    asked += names_in(*(own.subject for own in board.goal.sought))
    terms = [*(own.term for own in frames(board) if own.term in asked), *lists, *filter(is_block, asked)]
    return [own for own in dict.fromkeys(terms) if board.abstract_in(own) and board.setting.shape(own)]


@on(_blocks)
def express(board: Board, term: Term) -> Iterator[Move]:
    for frame in frames(board):
        if term in (frame.term, beside(frame.vectors)):
            break
        if board.setting.counts(term)[0] == board.setting.counts(frame.term)[0] and (
            frame.independence or board.setting.order(frame.term)
        ):
            yield from _factored(board, frame, term)
    if factored := board.notes.get(("factored", term)):
        frame, matrix, equation = factored
        if frame.independence:
            premises = (*filter(None, [frame.naming]), frame.independence, equation)
            same = equal(rank(term), rank(matrix))
            yield citing(
                RankKept(premises, (same,), beside(frame.vectors), matrix, None, "rank-full"),
                rests_on=[("factored", term)],
            )


@on(frames)
def act_on(board: Board, frame: Frame) -> Iterator[Move]:
    """A matrix that keeps the span of a basis is similar to the matrix of its images."""
    order = board.setting.order(frame.term)
    full = f.Property(frame.term, "invertible")
    for name in (own for own in board.setting.sizes if board.setting.order(own) == order and board.abstract_in(own)):
        if order and frame.independence and not any(name == own.term for own in frames(board)):
            product = Mul((name, frame.term))
            yield from _factored(
                board,
                frame,
                product,
                beside(board.plain.term_of(board.plain(Mul((name, own)))) for own in frame.vectors),
            )
            if (factored := board.notes.get(("factored", product))) and board.knows(full):
                conclusion = f.Pair(name, factored[1], "similar")
                yield citing(Transformed((full, factored[2]), (conclusion,), frame.term))


def _in_frame(board: Board, algebra: Algebra, frame: Frame, term: Term) -> Term | None:
    """Y, with the term equal to the frame times Y. It has no abstract vector of the frame's kind."""
    if is_zero(term):
        return term
    if rows := coordinates(algebra, frame, term):
        return board.pen.matrix(rows)
    match term:
        case Add(parts) if all(inner := [_in_frame(board, algebra, frame, own) for own in parts]):
            return b.add(*filter(None, inner))
        case Neg(body) if own := _in_frame(board, algebra, frame, body):
            return b.neg(own)
        case Mul((first, *rest)) if board.setting.shape(first) and (rows := coordinates(algebra, frame, first)):
            return b.mul(1 if rows == arithmetic.identity(len(rows)) else board.pen.matrix(rows), *rest)
    return None


def _of_abstract_arrays(board: Board) -> list[f.Equation]:
    given = (own for own in board.relations() if own in board.goal.facts)
    return [own for own in given if not board.has_entries(own) and not board.setting.is_scalar(own)]


@on(_of_abstract_arrays)
def compare_coordinates(board: Board, fact: f.Equation) -> Iterator[Move]:
    """An equation between combinations of independent vectors is one between their coordinates."""
    if ("compared", fact) not in board.notes:
        yield from islice(filter(None, (_compared(board, fact, frame) for frame in frames(board))), 1)


def _compared(board: Board, fact: f.Equation, frame: Frame) -> Move | None:
    def sides(algebra: Algebra) -> list[Term | None]:
        return [_in_frame(board, algebra, frame, side) for side in fact.chain.terms]

    def heights(*terms: Term) -> set[Term]:
        return {shape[0] for shape in map(board.setting.shape, filter(board.abstract_in, terms)) if shape}

    if not frame.independence or heights(*fact.chain.terms) != heights(frame.term):
        return None
    laws = [own for own in board.laws if own != fact and own in board.goal.facts]
    left, right = sides(board.using(laws))
    if not (left and right) or left == right:
        return None
    needed = board.needed(lambda algebra: sides(algebra) == [left, right], laws)
    blocks = [own for own in board.of_kind(f.Value) if is_block(own.term) and own.name in board.setting.arrays_of(fact)]
    premises: tuple[f.Fact, ...] = (*dict.fromkeys((*blocks, *needed)), fact, frame.independence)
    conclusion = f.Relation(relation(left, fact.chain.links[0].sign, right))
    return citing(Cancelled(premises, (conclusion,), beside(frame.vectors)), notes={("compared", fact): True})


@on(Board.open_goals)
def change_basis(board: Board, sought: Sought) -> Iterator[Move]:
    """Q⁻¹AQ or QᵀAQ from the same of P, where Q = PC."""
    match sought.subject:
        case Mul((Pow(change, b.MINUS_ONE) | Call("transpose", (change,)) as first, _, other)) if change == other:
            if not (factored := board.notes.get(("factored", change))):
                return
            frame, inner, equation = factored
            old = substitute(sought.subject, {change: frame.term})
            for fact in (
                own
                for own in board.array_equations()
                if own.chain.terms[0] == old and not board.abstract_in(own.chain.terms[1])
            ):
                outer, known = substitute(first, {change: inner}), fact.chain.terms[1]
                value = Mul((outer, known, inner))
                line = (
                    substitute(sought.subject, {change: Mul((frame.term, inner))}),
                    Mul((outer, Group(old), inner)),
                    value,
                )
                conclusion = equal(sought.subject, *line, board.pen.matrix(board.values.rows(value)))
                yield citing(Follows((equation, fact), (conclusion,)))
