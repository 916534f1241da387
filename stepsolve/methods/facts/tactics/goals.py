"""The values of goals whose matrices have no entries."""

from collections.abc import Iterator

from stepsolve.meaning import words as w
from stepsolve.meaning.algebra import atoms_in
from stepsolve.meaning.setting import measured
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.tactics.entries import working
from stepsolve.methods.facts.tactics.isolating import isolated, multiplied
from stepsolve.methods.facts.values import entries_of
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.terms import Sym
from stepsolve.model.theorems.deductions import Follows
from stepsolve.questions.facts import Sought


def _abstract(board: Board) -> list[Sought]:
    return [own for own in board.open_goals() if own.aspect == "value" and board.abstract_in(own.subject)]


@on(_abstract)
def reach_number(board: Board, sought: Sought) -> Iterator[Move]:
    subject = sought.subject
    if sought.shape or board.result(sought):
        return
    if (value := numbers.pinned(board, subject)) is not None:
        expanded = board.plain.written(board.plain.scalar(subject))
        factors = set(measured([expanded], "det")) - set(measured([subject], "det"))
        is_expanded = factors and all(isinstance(own.args[0], Sym) for own in factors)
        conclusion = equal(subject, *[expanded] * bool(is_expanded), board.pen.factored(value))
        move = citing(Follows(numbers.grounds_of(board, subject), (conclusion,), "determinants" if is_expanded else ""))
        yield working(
            board, lambda examiner: list(map(examiner.work_out, numbers.unworked(board, subject))), lambda _: move
        )


@on(_abstract)
def reach_number_at_last(board: Board, sought: Sought) -> Iterator[Move]:
    """In one leap, where no tactic shows the way."""
    subject = sought.subject
    if not sought.shape and not atoms_in(value := board.algebra.scalar(subject)):
        needed = board.needed(lambda algebra: algebra.scalar(subject) == value)
        yield citing(Follows(needed, (equal(subject, board.pen.factored(value)),)))


@on(_abstract)
def reach_entries(board: Board, sought: Sought) -> Iterator[Move]:
    """A matrix that the equations give without any being solved."""
    subject = sought.subject
    is_solved_for = isinstance(subject, Sym) and (
        subject not in board.setting.definitions(board.facts) or board.has(subject, "symmetric")
    )
    if sought.shape and not is_solved_for and not board.result(sought):
        yield from _entries(board, sought)


@on(_abstract)
def reach_entries_at_last(board: Board, sought: Sought) -> Iterator[Move]:
    yield from _entries(board, sought) if sought.shape else ()


def _entries(board: Board, sought: Sought) -> Iterator[Move]:
    rows = board.algebra.rows(sought.subject)
    if rows and not atoms_in(*entries_of(rows)):
        conclusion = equal(sought.subject, board.pen.matrix(rows))
        yield citing(Follows(board.needed_for(*conclusion.chain.terms), (conclusion,)))


@on(_abstract)
def cancel_factors(board: Board, sought: Sought) -> Iterator[Move]:
    """LXR = M gives X = L⁻¹MR⁻¹, though L and R have no entries."""
    unknown = sought.subject
    for fact in board.array_equations() if isinstance(unknown, Sym) else ():
        assert isinstance(unknown, Sym)
        form = isolated(fact, unknown, board)
        factors = list(filter(None, (form.left, form.right))) if form else []
        if (
            form
            and factors
            and board.abstract_in(*form.coefficients)
            and all(board.has(own, "invertible") for own in factors)
        ):
            left, right = (own and b.inverse(own) for own in (form.left, form.right))
            if not board.knows(result := equal(unknown, b.mul(*filter(None, (left, form.rest, right))))):
                yield multiplied(board, fact, left, right, result)


@on(_abstract)
def reach_formula(board: Board, sought: Sought) -> Iterator[Move]:
    """The goal in the simplest words that the facts give, if those are not the goal's own."""
    subject, algebra = sought.subject, board.algebra
    if not sought.shape:
        return
    words, before = algebra(subject), board.plain(subject)
    letters = {letter for word in words for letter in word}
    is_plain = all(letter.form in ("", "inverse") for letter in letters)
    weight = max(map(w.heaviness, words), default=(0,))[0]
    is_simpler = (
        isinstance(subject, Sym)
        or weight < max(map(w.heaviness, before), default=(0,))[0]
        or len(before) > 1
        or bool(measured([subject], "adj"))
    )
    formula = algebra.term_of(words)
    if is_plain and is_simpler and formula != subject and words != before:
        conclusion = equal(subject, formula)
        move = citing(
            Follows(board.needed_for(subject, formula), (conclusion,)), notes={("formula", subject): f.gist(conclusion)}
        )
        yield move
