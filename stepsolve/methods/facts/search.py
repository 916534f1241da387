"""Try the tactics until the goals are reached, by cases where need be, and write only the moves that were needed."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from stepsolve.meaning.setting import Setting
from stepsolve.messages.errors import NoAnswer, Undecided, Undefined
from stepsolve.methods.facts import endings
from stepsolve.methods.facts.board import Board, Move, Tactic
from stepsolve.methods.facts.endings import Ending, news_of
from stepsolve.methods.facts.numbers import of_letters
from stepsolve.methods.facts.repertoire import DEDUCTIONS, LAST_RESORTS
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.parameters.conditions import as_system
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import facts as f
from stepsolve.model.claims import Assume, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Term
from stepsolve.questions.facts import Findings, Search

_MOST_MOVES, _MOST_CASES = 150, 24
_NO_WAY = (Undecided, Undefined, NoAnswer)  # a tactic that meets one of these has nothing to offer


@dataclass(frozen=True)
class Branch:
    """Moves from the ``start``, and then further ``cases``, an ``ending``, a contradiction, or no way on."""

    start: Board
    moves: tuple[Move, ...]
    end: Board
    cases: tuple[tuple[Case, "Branch"], ...] = ()
    ending: Ending | None = None

    @property
    def is_contradictory(self) -> bool:
        return bool(self.moves) and self.moves[-1].is_contradiction

    def leaves(self) -> Iterator["Branch"]:
        yield from (leaf for _, inner in self.cases for leaf in inner.leaves()) if self.cases else [self]


def find(sheet: Worksheet, goal: Search) -> Work:
    board = Board(goal, Setting(goal.sizes, goal.entries), sheet.scratch(), goal.facts)
    root = _worked(replace(board, settled=frozenset(board.written.values())), _MOST_CASES)
    leaves = [leaf for leaf in root.leaves() if not leaf.is_contradictory]
    sheet.reserve(*(name for leaf in root.leaves() for name in leaf.end.names))
    _write(sheet, root)
    reached = [leaf.ending for leaf in leaves if leaf.ending]
    if reached and (goal.any_one or len(reached) == len(leaves)):
        sheet.answer(Findings("found", endings.merged(reached[:1] if goal.any_one else reached)))
    else:
        is_lost = leaves or any(("chosen",) in leaf.end.notes for leaf in root.leaves())
        sheet.answer(Findings("undecided" if is_lost else "none"))
    return sheet.work("find.title")


def _worked(start: Board, most_cases: int, resumed: tuple[Tactic, object] | None = None) -> Branch:
    board, moves = start, list[Move]()
    first = [move] if resumed and (move := _offers(resumed[0], board, resumed[1])) else []
    while len(moves) < _MOST_MOVES:
        made, first = first or _deduced(board) or _last_resort(board), []
        if not made:
            return Branch(start, tuple(moves), board, ending=endings.ending_of(board))
        for move in made:
            moves.append(move)
            board = board.after(move)
        if made[-1].is_contradiction or len(made[-1].branches) > most_cases:
            break
        if made[-1].branches:
            return Branch(start, tuple(moves), board, tuple(_cases(board, made[-1], most_cases)))
    return Branch(start, tuple(moves), board)


def _cases(board: Board, move: Move, most_cases: int) -> Iterator[tuple[Case, Branch]]:
    for case in move.branches:
        branch = _worked(_in_case(board, case), max(most_cases // 2, 1), move.resumes)
        yield case, branch
        if board.goal.any_one and any(leaf.ending for leaf in branch.leaves()):
            return


def _in_case(board: Board, case: Case) -> Board:
    """The values that the case gives to atoms become facts."""
    assumed = tuple(f.related(relation(*own)) for own in news_of(board, case))
    of_atoms = tuple(fact for fact in assumed if not board.is_of_letters(fact))
    return board.after(Move(conclusions=of_atoms, case=board.case if of_atoms else case))


def _offers(tactic: Tactic, board: Board, subject: object) -> Move | None:
    with suppress(*_NO_WAY):
        return next(filter(board.is_new, tactic.moves(board, subject)), None)
    return None


def _subjects(tactic: Tactic, board: Board) -> list[object]:
    with suppress(Split, *_NO_WAY):
        return list(tactic.subjects(board))
    return []


def _deduced(board: Board) -> list[Move]:
    """One round of the tactics that need no cases."""
    made: list[Move] = []
    for tactic in DEDUCTIONS:
        for subject in _subjects(tactic, board):
            with suppress(Split):
                while len(made) < _MOST_MOVES and (move := _offers(tactic, board, subject)):
                    made.append(move)
                    board = board.after(move)
                    if move.is_contradiction or move.case:
                        return made
    return made


def _last_resort(board: Board) -> list[Move]:
    for tactic in LAST_RESORTS:
        for subject in _subjects(tactic, board):
            try:
                move = _offers(tactic, board, subject)
            except Split:
                move = _dividing(tactic, board, subject)
            if move:
                return [move]
    return []


def _dividing(tactic: Tactic, board: Board, subject: object) -> Move | None:
    """Cases in which the tactic gets through, less those that the facts rule out at once."""
    limits, cases, pending = of_letters(board), list[Case](), [board.case]
    with suppress(*_NO_WAY):
        while pending and len(cases) + len(pending) <= _MOST_CASES:
            case = pending.pop(0)
            try:
                if not any(own.fails(case) for own in limits):
                    _rehearse(tactic, _in_case(board, case), subject)
                    cases.append(case)
            except Split as split:
                pending[:0] = case.narrowed(split)
        if cases and not pending:
            return Move(
                lambda sheet: sheet.note("cases.split"),
                tuple(own.fact for own in limits),
                branches=tuple(cases),
                resumes=(tactic, subject),
                joins="previous",
            )
    return None


def _rehearse(tactic: Tactic, board: Board, subject: object) -> None:
    """Go through the tactic's working up to its result. That raises ``Split`` if the case is too wide."""
    while (move := _offers(tactic, board, subject)) and move.notes:
        if move.settles or move.conclusions or move.is_contradiction:
            return
        board = board.after(move)


def _needed(branch: Branch) -> tuple[list[Move], set[Hashable]]:
    """The moves to write, and all that they and the later cases rest on. If it got nowhere, all are written."""
    wanted: set[Hashable] = set(branch.ending.rests_on if branch.ending else ())
    for _, inner in branch.cases:
        wanted |= _needed(inner)[1]
    is_stuck = not (branch.cases or branch.ending or branch.is_contradictory)
    kept: list[Move] = []
    boards = [branch.start]
    for move in branch.moves:
        boards.append(boards[-1].after(move))
    for move, before in zip(reversed(branch.moves), reversed(boards[:-1]), strict=True):
        gives = {*move.conclusions, *move.notes}.difference(before.facts, before.notes)
        is_news = is_stuck and any(not before.has_entries(own) for own in move.conclusions)
        if gives & wanted or move.is_kept or move.is_contradiction or move.branches or move.case or is_news:
            kept.insert(0, move)
            terms = [own for own in move.rests_on if isinstance(own, Term)]
            terms += [term for own in move.rests_on if isinstance(own, f.Fact) for term in f.terms_of(own)]
            wanted |= {*move.rests_on, *(before.written.get(name) for name in before.setting.arrays_in(*terms))}
    return kept, wanted


def _write(sheet: Worksheet, branch: Branch, prefix: str = "") -> None:
    """``prefix`` numbers the case that the branch is in."""
    steps: list[list[Move]] = []
    for move in _needed(branch)[0]:
        if steps and (move.joins == "previous" or steps[-1][-1].joins == "next"):
            steps[-1].append(move)
        else:
            steps.append([move])
    for moves in steps:
        with sheet.as_one_step():
            for move in moves:
                move.write(sheet)
    has_working = any(_needed(inner)[0] or inner.cases for _, inner in branch.cases)
    for number, (case, inner) in enumerate(branch.cases, 1):
        heading = say(
            "cases.case" if has_working else "find.unsaid",
            number=f"{prefix}{number}",
            when=Assume(as_system(news_of(branch.end, case))),
        )
        with sheet.inside(heading, role="case"), sheet.continuing():
            _write(sheet, inner, f"{prefix}{number}.")
    if branch.ending:
        with sheet.continuing():
            branch.ending.write(sheet)
