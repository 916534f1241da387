"""Matrices that have entries: work out what is defined by them, and see what each fact about them comes to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.forms import form_matrix
from stepsolve.meaning.indexed import places_among
from stepsolve.meaning.setting import inverted, is_explicit, measured
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.board import Board, Move, citing, each, equal, on
from stepsolve.methods.facts.examiner import Examiner
from stepsolve.methods.facts.numbers import unworked
from stepsolve.methods.facts.values import like
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.worksheet import Worksheet, then
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, System
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in, substitute
from stepsolve.model.theorems.deductions import Amounts, Examined, Follows, Impossible, MatrixOfForm
from stepsolve.questions.facts import Form, Sought

_Result = TypeVar("_Result")


def working(board: Board, job: Callable[[Examiner], _Result], move_of: Callable[[_Result], Move]) -> Move:
    """The move that does a job, and then what its result calls for. The job is first done on scratch paper."""
    trial = Examiner(board.pen.scratch(), board)
    move = move_of(job(trial))

    def write(sheet: Worksheet) -> None:
        job(Examiner(sheet, board))
        move.write(sheet)

    return replace(move, write=write, rests_on=(*move.rests_on, *trial.used), notes={**trial.notes, **move.notes})


def working_by_cases(
    board: Board, job: Callable[[Examiner], _Result], move_of: Callable[[_Result], Move], *rests_on: Any
) -> Move:
    """If the job needs cases, the move first does what they all share. If it cannot be finished, what can be done."""
    trial = Examiner(board.pen.scratch(), board)

    def shared(examiner: Examiner) -> None:
        with suppress(Split, Undecided):
            job(examiner)

    try:
        job(trial)
    except (Split, Undecided):
        if trial.notes:
            return working(board, shared, lambda _: Move(rests_on=rests_on, is_kept=True))
        raise
    return working(board, job, move_of)


def established(fact: f.Fact) -> Move:
    """The move that records a fact which the working has just stated."""
    return Move(rests_on=f.terms_of(fact)[:1], conclusions=(f.gist(fact),), settles=(f.gist(fact),))


@on(lambda board: [form for form in board.goal.forms if form.matrix not in board.written])
def matrix_of_form(board: Board, form: Form) -> Iterator[Move]:
    conclusion = equal(form.matrix, board.pen.matrix(form_matrix(form.term, form.variables).rows))
    yield citing(MatrixOfForm((), (conclusion,), form.name), settles=(f.gist(conclusion),), is_kept=True)


@on(each(f.Value))
def work_out_definition(board: Board, fact: f.Value) -> Iterator[Move]:
    if board.abstract_in(fact.name) and not board.abstract_in(fact.term) and fact.name in board.setting.sizes:
        height, width = board.setting.counts(fact.name)

        def move_of(line: list[Term]) -> Move:
            rows = like(board.values(fact.term), [[ZERO] * (width or 1)] * (height or 1))
            conclusion = equal(fact.name, *line[:-1], board.pen.matrix(rows))
            return citing(Follows((fact,), (conclusion,)), settles=(fact, f.gist(conclusion)))

        if height and width:
            yield working(board, lambda examiner: examiner.line(fact.term), move_of)


def _unsettled(board: Board) -> list[f.Fact]:
    return [fact for fact in board.unsettled() if not board.is_of_letters(fact)]


def _is_worth_showing(board: Board, fact: f.Fact) -> bool:
    """That a given fact holds is shown if it was about letters, or about a matrix that was chosen."""
    given = {own.name: own.term for own in board.goal.facts if isinstance(own, f.Value)}
    given |= {form.matrix: board.written[form.matrix].term for form in board.goal.forms}
    arrays = board.setting.arrays_of(fact)
    if fact not in board.goal.facts or not fact.source:
        return False
    if not arrays <= given.keys():
        return ("chosen",) in board.notes and isinstance(fact, f.Relation) and not inverted(fact.chain.terms)
    entries = (given[name] for name in arrays if is_explicit(given[name]))
    return any(not board.has_arrays(name) for name in names_in(*entries)) or board.case != Case()


def _examination(
    board: Board, fact: f.Fact
) -> tuple[Callable[[Examiner], list[Chain] | None], Callable[[list[Chain] | None], Move]]:
    def job(examiner: Examiner) -> list[Chain] | None:
        is_plain = isinstance(fact, f.Equation) and (
            fact not in board.goal.facts or not measured(f.terms_of(fact), "rank")
        )
        if not (is_plain or examiner.recalled("examined", fact)):
            examiner.sheet.note(Examined(fact))
        return examiner.conditions(fact)

    def move_of(conditions: list[Chain] | None) -> Move:
        if conditions is None:
            return citing(Impossible((fact,)), is_contradiction=True)
        theorem = Amounts(fact, tuple(conditions))
        shown = [System(tuple(conditions), braced=True)] if conditions[1:] else []
        return Move(
            lambda sheet: sheet.note(theorem, *shown),
            (fact,),
            tuple(map(f.related, conditions)),
            settles=(fact,),
            is_kept=not conditions and _is_worth_showing(board, fact),
        )

    return job, move_of


def _is_direct(board: Board, fact: f.Fact) -> bool:
    """Whether it is best compared entry by entry. With letters, a theorem may give simpler equations first."""
    if not board.has_letters(*f.terms_of(fact)):
        return True
    is_spectral = isinstance(fact, f.Spectrum | f.Pair)
    return not is_spectral and not (measured(f.terms_of(fact), "adj") or inverted(f.terms_of(fact)))


@on(_unsettled)
def examine(board: Board, fact: f.Fact) -> Iterator[Move]:
    if fact not in board.settled and _is_direct(board, fact) and ("splits", fact) not in board.memory:
        board.memory["splits", fact] = True
        move = working(board, *_examination(board, fact))
        del board.memory["splits", fact]
        yield move if move.is_kept or move.conclusions else replace(move, notes={})


def _simplest_first(board: Board) -> list[f.Fact]:
    """What was derived, the newest first; and then relations, which narrow the letters down most."""
    return sorted(
        _unsettled(board),
        key=lambda own: (not isinstance(own, f.Equation)) if own in board.goal.facts else -board.facts.index(own),
    )


@on(_simplest_first)
def examine_by_cases(board: Board, fact: f.Fact) -> Iterator[Move]:
    move = working_by_cases(board, *_examination(board, fact), fact)
    yield replace(move, notes={**move.notes, ("examined", fact): True})


def _putting_in(
    board: Board, fact: f.Equation, calls: Sequence[Term]
) -> tuple[Callable[[Examiner], list[Any]], Callable[[list[Any]], Move]]:
    def move_of(values: list[Any]) -> Move:
        numbers = {call: board.pen.factored(own) for call, own in zip(calls, values, strict=True)}
        sides = (board.plain.written(board.plain.scalar(substitute(side, numbers))) for side in fact.chain.terms)
        conclusion = f.Relation(replace(fact.chain, terms=tuple(sides)))
        return citing(Follows((fact,), (conclusion,)), settles=(fact,))

    return lambda examiner: list(map(examiner.work_out, calls)), move_of


def _mixed(board: Board) -> list[f.Fact]:
    """The relations between numbers that have abstract matrices, and may have others."""
    return [
        own
        for own in board.facts
        if board.setting.is_scalar(own) and not board.has_entries(own) and own not in board.settled
    ]


@on(_mixed)
def put_in_measures(board: Board, fact: f.Equation) -> Iterator[Move]:
    """Work out the determinants and ranks of the matrices that have entries."""
    if fact not in board.settled and (calls := unworked(board, *fact.chain.terms)):
        yield working(board, *_putting_in(board, fact, calls))


@on(_mixed)
def put_in_ranks_by_cases(board: Board, fact: f.Equation) -> Iterator[Move]:
    ranks = measured(fact.chain.terms, "rank")
    calls = [own for own in ranks if not board.abstract_in(own)]
    if calls and any(own.subject in ranks for own in board.open_goals()):
        yield working_by_cases(board, *_putting_in(board, fact, calls), fact)


def _beside_abstract(board: Board) -> list[Sym]:
    """The square matrices with entries that stand in a goal or an equation with one that has none."""
    sides = [f.terms_of(fact) for fact in board.array_equations()] + [(own.subject,) for own in board.open_goals()]
    sides += [(term,) for term in board.measured("rank")]
    names = {name for terms in sides if board.abstract_in(*terms) for name in board.setting.arrays_in(*terms)}
    return [name for name in board.written if name in names and board.setting.order(name)]


@on(_beside_abstract)
def take_determinant(board: Board, name: Sym) -> Iterator[Move]:
    value = board.values.scalar(b.det(name))
    if symbols(value) and not board.case.is_nonzero(value):
        return
    stated = equal(b.det(name), board.pen.factored(value))
    if not board.knows(stated):
        move = citing(Follows((), (stated,)), settles=(stated,))
        silent = replace(move, write=lambda sheet: sheet.note(None, Follows((), (stated,))))
        yield working(board, lambda examiner: examiner.determinant(name), lambda _: silent)
    if board.case.is_nonzero(value):
        yield citing(
            Follows((stated,), (regular := f.Property(name, "invertible"),), "invertible"),
            settles=(regular,),
            joins="previous",
        )


def _replaced_line(board: Board, term: Term) -> Rows | None:
    """A sum of the cofactors of one line is the determinant with the sum's coefficients in that line."""
    places = places_among([term], board.setting.sizes)
    letters = tuple(map(symbol, places))
    if not places or board.setting.arrays_in(substitute(term, dict.fromkeys(places, b.ZERO))):
        return None
    first, *_ = places.values()
    if not has_degree(1, value := scalar_of(term), letters) or any(
        own.kind == "entry" or own.matrix != first.matrix for own in places.values()
    ):
        return None
    *weights, constant = affine_row(value, letters)
    is_row = len({own.row for own in places.values()}) == 1
    if constant or not is_row and len({own.column for own in places.values()}) > 1:
        return None
    rows = board.values.rows(first.matrix if is_row else b.transpose(first.matrix))
    line: list[Scalar] = [ZERO] * len(rows)
    for place, weight in zip(places.values(), weights, strict=True):
        sign = (-1) ** (place.row + place.column) if place.kind == "minor" else 1
        line[place.column if is_row else place.row] += sign * weight
    rows = [line if k == (first.row if is_row else first.column) else row for k, row in enumerate(rows)]
    return board.case.put(rows if is_row else arithmetic.transposed(rows))


@on(lambda board: [own for own in board.open_goals() if not board.abstract_in(own.subject)])
def work_out_goal(board: Board, sought: Sought) -> Iterator[Move]:
    subject = sought.subject

    def job(examiner: Examiner) -> f.Fact:
        sheet = examiner.sheet
        if sought.aspect == "eigenvalues":
            return examiner.state_eigenvalues(subject)
        if sought.aspect == "inertia":
            if not (counts := examiner.inertia(subject)):
                raise Undefined("find.not-symmetric")
            return f.Inertia(subject, *map(b.term, counts))
        if rows := _replaced_line(board, subject):
            work = determinant(sheet, rows, subject)
            with sheet.inside(then(say("find.replaced-line"), work.how), work.chain, role="note"):
                work.write_minors(sheet)
        else:
            sheet.note(say("find.work-out", goal=sought.words()) if not examiner.is_heavy(subject) else None)
            examiner.work_out(subject)
        return equal(subject, examiner.shown(board.values(subject)))

    yield working_by_cases(board, job, established, subject)
