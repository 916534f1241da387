"""The solution in which a branch of the search ends, and the list of them all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ZERO
from stepsolve.meaning.letters import put
from stepsolve.messages.errors import NoAnswer, Undecided, Undefined
from stepsolve.methods.facts.board import Board, Writer
from stepsolve.methods.facts.numbers import of_letters, where
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.parameters.conditions import Condition, as_system, conditions, joined
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Mul, Sym, Term, names_in
from stepsolve.model.theorems.deductions import Candidates
from stepsolve.questions.facts import Solution, Sought


@dataclass(frozen=True)
class Ending:
    """The goals' values, wherever one of the lists of conditions holds."""

    board: Board
    values: tuple[Term, ...]
    when: list[list[Condition]]
    rests_on: tuple[f.Fact, ...]
    write: Writer


def news_of(board: Board, case: Case) -> list[Condition]:
    """What a narrower case says that the board's does not."""
    atoms = {atom.name: shown for atom, shown in board.plain.atoms.items() if isinstance(atom, Symbol)}
    try:
        before, after = conditions(board.pen, board.case), conditions(board.pen, case)
    except LookupError:  # a root that has no name
        raise Undecided("value.roots-out-of-reach") from None
    return [(put(left, atoms), sign, right) for left, sign, right in after if (left, sign, right) not in before]


def ending_of(board: Board) -> Ending | None:
    """None if a goal has no value, or a fact about matrices with entries is not seen through."""
    left = board.unsettled()
    limits = [own for own in of_letters(board) if own.fact in left]
    sizes = set(names_in(*terms_in(board.goal.sizes)))
    has_open_size = any(own.subject in sizes and board.has_letters(own.subject) for own in board.goal.sought)
    if board.open_goals() or len(limits) < len(left) or has_open_size:
        return None
    facts, own = tuple(limit.fact for limit in limits), conditions(board.pen, board.case)
    try:
        values = tuple(_value(board, sought) for sought in board.goal.sought)
    except (Split, Undecided, Undefined):
        return None
    raw = [
        (fact.chain.terms[0], fact.chain.links[0].sign, fact.chain.terms[1])
        for fact in facts
        if isinstance(fact, f.Equation)
    ]
    alternatives = [raw]
    with suppress(NoAnswer, Undecided):
        alternatives = joined([news_of(board, case) for case in where(limits, board.case)])

    if alternatives[1:] and all(own.sign == "!=" for own in limits):
        alternatives = [raw]

    def write(sheet: Worksheet) -> None:
        if limits and alternatives not in ([raw], [[]]):
            sheet.note(Candidates(facts, tuple(map(as_system, alternatives))))

    results = filter(None, (board.result(sought) for sought in board.goal.sought if board.has_arrays(sought.subject)))
    return Ending(board, values, [own + more for more in alternatives], (*facts, *results), write)


def _value(board: Board, sought: Sought) -> Term:
    if not board.has_arrays(sought.subject):
        return board.pen.entry(board.values.scalar(sought.subject))
    fact = board.result(sought)
    assert fact
    parts = f.terms_of(fact)[1:]
    if sought.aspect != "value":
        return board.pen.column(map(board.values.scalar, parts))
    if ("formula", sought.subject) in board.notes and board.notes["formula", sought.subject] == fact:
        return parts[0]
    if not sought.shape:
        return board.pen.factored(board.values.scalar(parts[0]))
    return _by_constants(board, parts[0]) if sought.shape[1] == b.ONE else board.pen.matrix(board.values.rows(parts[0]))


def _by_constants(board: Board, vector: Term) -> Term:
    """A general solution is written η + k₁ξ₁ + k₂ξ₂."""
    entries = [row[0] for row in board.values.rows(vector)]
    given = names_in(*terms_in(board.goal))
    constants = [name for name in names_in(board.pen.column(entries)) if name not in given]
    directions = [board.pen.column(derivative(entry, symbol(name)) for entry in entries) for name in constants]
    if not constants or set(constants) & set(names_in(*directions)):
        return board.pen.column(entries)
    start = [substitute(entry, {symbol(name): ZERO for name in constants}) for entry in entries]
    return b.add(board.pen.column(start) if any(start) else 0, *map(Mul, zip(constants, directions, strict=True)))


def _visible(when: list[Condition], letters: set[Sym]) -> list[Condition]:
    """The conditions on the letters, and on those that these tie them to. A value for any other letter is left out."""
    kept = [own for own in when if own[0] in letters or own[1] != "=" or not isinstance(own[0], Sym)]
    kept = [own for own in kept if letters & set(names_in(own[0], own[2]))]
    wider = letters.union(names_in(*(side for left, _, right in kept for side in (left, right))))
    return kept if wider == letters else _visible(when, wider)


def _parameters(endings: Sequence[Ending]) -> set[Sym]:
    """If the solutions differ, the problem's letters that the facts do not fix: the answer turns on those."""
    if len({own.values for own in endings}) == 1:
        return set()
    board = endings[0].board
    names = set(names_in(*terms_in(board.goal.facts))).difference(names_in(*terms_in(board.goal.sizes)))
    letters = (name for name in names if not board.has_arrays(name))
    return {name for name in letters if any(own.board.values.scalar(name) == symbol(name).value() for own in endings)}


def _when(ending: Ending, values: Sequence[Term], parameters: set[Sym]) -> list[list[Condition]]:
    """What the problem itself supposes of other letters is not said again."""
    letters, board = {*names_in(*values), *parameters}, ending.board
    given = [
        own
        for own in of_letters(board)
        if own.fact in board.goal.facts and set(names_in(*f.terms_of(own.fact))) - letters
    ]
    supposed = {(gap, own.sign == "!=") for own in given for gap in (own.gap, -own.gap) if own.sign != "="}

    def is_supposed(condition: Condition) -> bool:
        return (board.values.scalar(b.minus(condition[0], condition[2])), condition[1] == "!=") in supposed

    return [_visible([own for own in when if not is_supposed(own)], letters) for when in ending.when]


def _is_instance(special: Ending, values: Sequence[Term]) -> bool:
    """Whether the values, with those of the ending's letters put in, are the ending's."""
    with suppress(Split, Undecided, Undefined):
        value = special.board.values
        return not special.board.abstract_in(*values) and list(map(value, values)) == list(map(value, special.values))
    return False


def _united(alternatives: list[list[Condition]]) -> list[list[Condition]]:
    united = joined([own for k, own in enumerate(alternatives) if own not in alternatives[:k]])
    return [[]] if [] in united else united


def merged(endings: Sequence[Ending]) -> tuple[Solution, ...]:
    """Equal solutions are one, and so are those whose conditions adjoin."""
    groups: dict[tuple[Term, ...], list[list[Condition]]] = {}
    parameters = _parameters(endings) - {own.subject for own in endings[0].board.goal.sought}
    for ending in sorted(endings, key=lambda own: -len(names_in(*own.values))):
        for values, when in groups.items():
            both = _united(when + _when(ending, values, parameters))
            if values == ending.values or len(both) <= len(when) and _is_instance(ending, values):
                groups[values] = both
                break
        else:
            groups[ending.values] = _united(_when(ending, ending.values, parameters))
    return tuple(Solution(values, tuple(map(as_system, when))) for values, when in groups.items())
