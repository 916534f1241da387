"""Solve the relations between numbers: for letters, and for atoms such as |A|."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import Generator, symbols
from stepsolve.meaning.algebra import atoms_in
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, fewest, on, once
from stepsolve.methods.facts.endings import news_of
from stepsolve.methods.facts.numbers import Constraint, constraints, linked, of_letters
from stepsolve.methods.parameters.case import Case, in_order
from stepsolve.methods.parameters.conditions import as_system
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Sym, names_in
from stepsolve.model.theorems.deductions import Candidates, Chosen, Impossible, Solved

_TRIED = tuple(map(Fraction, (0, 1, -1, 2, 3)))


def contradiction(facts: Sequence[f.Fact]) -> Move:
    return citing(Impossible(tuple(facts)), is_contradiction=True)


def _open(board: Board) -> list[Constraint]:
    return [own for own in of_letters(board) if own.fact not in board.settled]


def _systems(board: Board) -> list[list[Constraint]]:
    """The open equations in letters, in groups that share none."""
    equations = [own for own in _open(board) if own.sign == "=" and symbols(own.gap)]
    return list(map(list, dict.fromkeys(tuple(linked(equations, symbols(own.gap))) for own in equations)))


def _solutions(board: Board, system: Sequence[Constraint]) -> list[Case]:
    """Letters that the working made up get values first, and then the goals."""
    given = names_in(*terms_in(board.goal))
    goals = [own.subject for own in board.goal.sought if isinstance(own.subject, Sym)]
    first: list[Generator] = [symbol(name) for name in (*(own for own in board.names if own not in given), *goals)]
    return numbers.solved([own.gap for own in system], board.case, first)


def narrowing(board: Board, premises: Sequence[f.Fact], case: Case, settles: Sequence[f.Fact] = ()) -> Move:
    """The move to the one case that the premises leave. It says nothing if they are already its conditions."""
    news = news_of(board, case)
    theorem = Solved(tuple(premises), tuple(f.Relation(relation(*own)) for own in news))
    is_said = set(map(f.gist, theorem.conclusions)) <= set(premises)
    words = None if is_said else Candidates(tuple(premises), (as_system(news),))
    return Move(
        lambda sheet: sheet.note(words, theorem), tuple(premises), settles=tuple(settles), case=case, joins="previous"
    )


@on(_open)
def decide(board: Board, constraint: Constraint) -> Iterator[Move]:
    """A relation that the case settles."""
    if constraint.holds(board.case):
        yield Move(settles=(constraint.fact,))
    else:
        yield contradiction([constraint.fact])


@on(_systems)
def solve(board: Board, system: list[Constraint]) -> Iterator[Move]:
    facts = [own.fact for own in system]
    if set(facts) <= board.settled:
        return
    cases = _solutions(board, system)
    if not cases:
        yield contradiction(fewest(facts, lambda some: not _solutions(board, [x for x in system if x.fact in some])))
    elif not cases[1:]:
        yield narrowing(board, facts, cases[0], facts)


@on(_systems)
def take_each_solution(board: Board, system: list[Constraint]) -> Iterator[Move]:
    cases = _solutions(board, system)
    alternatives = tuple(as_system(news_of(board, case)) for case in cases)
    yield citing(Candidates(tuple(own.fact for own in system), alternatives), branches=tuple(cases), joins="previous")


@on(once)
def restrict(board: Board, _: None) -> Iterator[Move]:
    """Inequalities that leave one case, or none."""
    if limits := [own for own in _open(board) if own.sign != "="]:
        facts, cases = [own.fact for own in limits], numbers.where(limits, board.case)
        if not cases:
            yield contradiction(
                fewest(facts, lambda some: not numbers.where([x for x in limits if x.fact in some], board.case))
            )
        elif not cases[1:]:
            yield narrowing(board, facts, cases[0], facts)


def _with_atoms(board: Board) -> list[list[Constraint]]:
    every = constraints(board)
    mixed = [own for own in every if not board.is_of_letters(own.fact)]
    return list(map(list, dict.fromkeys(tuple(linked(every, symbols(own.gap)) or [own]) for own in mixed)))


@on(_with_atoms)
def solve_for_atoms(board: Board, group: list[Constraint]) -> Iterator[Move]:
    """Each determinant or trace that has just one value, and each letter that gets one from them."""
    if not (cases := numbers.possible(board, group)):
        facts = [own.fact for own in group]
        yield contradiction(
            fewest(facts, lambda some: not numbers.possible(board, [x for x in group if x.fact in some]))
        )
        return
    for letter in in_order(symbols(*(own.gap for own in group)) & cases[0].values.keys()):
        values = numbers.values_of(board, letter.value(), group)
        if not values or values[1:]:
            continue
        if shown := board.plain.atoms.get(letter):
            if not board.knows(conclusion := equal(shown, board.pen.factored(values[0]))) and not _is_stated(
                board, letter
            ):
                yield citing(Solved(numbers.grounds_of(board, shown), (conclusion,)), joins="previous")
        elif letter not in board.case.values and len(narrower := board.case.with_value(letter, values[0])) == 1:
            yield narrowing(board, numbers.grounds_of(board, letter.name), narrower[0])


def _is_stated(board: Board, atom: Generator) -> bool:
    """Whether a fact gives its value, in whatever words."""
    for own in constraints(board):
        left, right = f.terms_of(own.fact)
        if own.sign == "=" and not board.has_arrays(right) and board.plain.scalar(left) == atom.value():
            return True
    return False


def _loose_atoms(board: Board) -> list[Symbol]:
    """Those that a goal has or is tied to, and the determinants that adjugates need."""
    terms = [own.subject for own in board.open_goals() if own.aspect == "value" and not own.shape]
    terms += [b.det(own) for own in board.measured("adj") if board.open_goals()]
    wanted = atoms_in(*map(board.plain.scalar, terms))
    tied = atoms_in(*(own.gap for own in linked(constraints(board), wanted)))
    return sorted(in_order(tied | wanted), key=lambda own: own not in wanted)


@on(_loose_atoms)
def take_each_value(board: Board, atom: Symbol) -> Iterator[Move]:
    """An atom that has a few values, as |A| = ±1."""
    values, shown = numbers.values_of(board, atom.value()) or [], board.plain.atoms[atom]
    grounds = numbers.grounds_of(board, shown) if values[1:] else ()
    is_goal = any(own.subject == shown for own in board.open_goals())
    if is_goal and not values and (bounds := numbers.rank_ranges(board).get(atom)):
        values = list(map(Fraction, range(bounds[0].number, bounds[1].number + 1)))
        grounds = tuple(dict.fromkeys((*bounds[0].grounds, *bounds[1].grounds)))
    if values[1:] and grounds and not symbols(*values):
        cases = tuple(replace(board.case, values=board.case.values | {atom: value}) for value in values)
        yield citing(Candidates(grounds, tuple(as_system(news_of(board, case)) for case in cases)), branches=cases)


@on(once)
def choose(board: Board, _: None) -> Iterator[Move]:
    """Where one solution is enough, small numbers for the letters that are still free in it."""
    if not board.goal.any_one or board.open_goals():
        return
    results = (board.result(own) for own in board.goal.sought if board.has_arrays(own.subject))
    terms = [*(own.subject for own in board.goal.sought), *(f.terms_of(own)[-1] for own in results if own)]
    scalars = [name for name in names_in(*terms) if not board.has_arrays(name)]
    free = in_order(symbols(*map(board.values.scalar, scalars)))
    limits = _open(board)
    choices = sorted(
        product(_TRIED[: 5 if len(free) < 5 else 2], repeat=len(free)), key=lambda own: sum(map(_TRIED.index, own))
    )
    for values in choices[:2000] if free else ():
        cases = [board.case]
        for letter, value in zip(free, values, strict=True):
            cases = [part for case in cases for part in case.with_value(letter, value)]
        if len(cases) == 1 and not any(own.fails(cases[0]) for own in limits):
            chosen = tuple(equal(letter.name, value) for letter, value in zip(free, values, strict=True))
            yield replace(citing(Chosen((), chosen), case=cases[0], notes={("chosen",): True}), conclusions=())
            return
