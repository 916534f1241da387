"""Solve linear equations for an unknown matrix or vector, and give a small one letters for its entries."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.meaning.setting import has_identity, is_explicit, is_zero, measured
from stepsolve.messages.errors import Undecided
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.board import Board, Move, citing, equal, is_equation, on
from stepsolve.methods.facts.examiner import Examiner, is_solvable, linear_system
from stepsolve.methods.facts.tactics.entries import working, working_by_cases
from stepsolve.methods.facts.tactics.isolating import Isolated, isolated
from stepsolve.methods.facts.values import entries_of, like
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.linear.systems import whole_basis
from stepsolve.methods.parameters.case import Case
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Mul, Pow, Sym, Term, names_in, walk
from stepsolve.model.theorems.deductions import AllSolutions, Lettered, NoSolution

_MOST_ENTRIES, _MOST_LETTERS = 16, 4


def _chain(fact: f.Fact, unknown: Sym) -> Chain:
    return fact.chain if isinstance(fact, f.Equation) else relation(b.transpose(unknown), "=", unknown)


def linear_facts(board: Board, unknown: Sym) -> list[f.Fact]:
    """The equations that are linear in the unknown and have no other, less those that the later ones seem to give.

    One that is left out is still checked against the solution.
    """
    facts: list[f.Fact] = []
    rank = 0
    for fact in (own for own in reversed(board.facts) if _is_linear(board, own, unknown)):
        if (more := _rank(_augmented(board, [_chain(own, unknown) for own in (fact, *facts)], unknown))) > rank:
            facts, rank = [fact, *facts], more
    return facts


def _is_linear(board: Board, fact: f.Fact, unknown: Sym) -> bool:
    terms = f.terms_of(fact)
    if not (is_equation(fact) or fact == f.Property(unknown, "symmetric")) or board.abstract_in(*terms) != {unknown}:
        return False
    powers = [part for term in terms for part in walk(term) if isinstance(part, Pow)]
    if unknown in board.setting.arrays_in(*powers, *measured(terms, "det", "adj", "rank")):
        return False
    with suppress(Undecided):
        return bool(_augmented(board, [_chain(fact, unknown)], unknown))
    return False


def _augmented(board: Board, equations: list[Chain], unknown: Sym) -> Rows:
    rows, right, _ = linear_system(board, equations, unknown)
    return arithmetic.beside(rows, [[own] for own in right])


def _rank(rows: Rows) -> int:
    """At a point where no letter has a special value."""
    letters = sorted(symbols(*entries_of(rows)), key=lambda own: own.serial)
    point = {letter: Fraction(1009 + 97 * k * k, 31 + k) for k, letter in enumerate(letters)}
    work = Elimination([[substitute(entry, point) for entry in row] for row in rows], purpose="factors")
    work.forward()
    return len(work.pivots)


def _unknowns(board: Board) -> list[Sym]:
    """Those that the goals need come first."""
    sized = [name for name in board.setting.sizes if board.abstract_in(name) and all(board.setting.counts(name))]
    return sorted(sized, key=lambda name: name not in board.wanted_arrays())


def _may_tell(board: Board, fact: f.Fact) -> bool:
    """Whether it has letters; or had them, so that their values are to be shown to leave it a solution."""
    terms = f.terms_of(fact)
    entries = [board.written[name].term for name in board.setting.arrays_of(fact) if name in board.written]
    entries += [part for term in terms for part in walk(term) if is_explicit(part)]
    had_letters = bool(names_in(*entries)) and not board.setting.is_scalar(fact) and not any(map(is_zero, terms))
    return board.has_letters(*terms) or had_letters


def _is_worth_solving(board: Board, unknown: Sym, facts: Sequence[f.Fact], size: int) -> bool:
    """If it is sought, may narrow the letters down, or is all but determined. Many constants make other facts hard."""
    has_letters = any(_may_tell(board, own) for own in facts)
    if not (has_letters or board.open_goals()):
        return False
    if size > _MOST_ENTRIES:
        return True
    free = size - _rank([row[:-1] for row in _augmented(board, [_chain(own, unknown) for own in facts], unknown)])
    others = [
        own
        for own in board.goal.facts
        if unknown in board.setting.arrays_of(own) and not _is_linear(board, own, unknown)
    ]
    is_sought = any(own.subject == unknown for own in board.open_goals())
    return free <= _MOST_LETTERS if others or not (is_sought or has_letters) else True


@on(_unknowns)
def solve_linear(board: Board, unknown: Sym) -> Iterator[Move]:
    height, width = (own or 1 for own in board.setting.counts(unknown))
    if not (board.open_goals() or any(_may_tell(board, own) for own in board.array_equations())):
        return
    facts = linear_facts(board, unknown) if height * width <= _MOST_ENTRIES else _isolating(board, unknown)
    if not any(map(is_equation, facts)) or not _is_worth_solving(board, unknown, facts, height * width):
        return
    forms = list(filter(None, (isolated(fact, unknown, board) for fact in facts)))
    is_isolated = len(forms) == len(facts) and all(own.left or own.right for own in forms)
    if is_isolated and (formula := _by_inverses(board, forms)):
        yield working(
            board, lambda examiner: examiner.line(formula), lambda line: _solution(board, facts, unknown, line)
        )
        return
    is_by_rows = is_isolated and not any(own.right for own in forms)

    def job(examiner: Examiner) -> Elimination | None:
        if is_by_rows:
            work = examiner.augmented(*_stacked(board, forms, width))
        else:
            work = examiner.by_entries([_chain(fact, unknown) for fact in facts], unknown)
        if not is_solvable(work):
            return None
        work.backward()
        if work.stages:
            examiner.sheet.note(
                "echelon.backward",
                work.shown(examiner.sheet, bar=work.width if len(work.rows[0]) > work.width else None),
            )
        return work

    def move_of(work: Elimination | None) -> Move:
        if not work:
            return citing(NoSolution(tuple(facts), unknown), rests_on=facts, is_contradiction=True)
        columns, constants = _general(board, work, width if is_by_rows else 1)
        rows = (
            arithmetic.transposed(columns)
            if is_by_rows
            else [columns[0][k : k + width] for k in range(0, height * width, width)]
        )
        return _solution(board, facts, unknown, [board.pen.matrix(rows)], constants)

    move = working_by_cases(board, job, move_of, *facts)
    yield replace(move, is_kept=move.is_kept or unknown not in board.wanted_arrays() and board.case != Case())


def _isolating(board: Board, unknown: Sym) -> list[f.Fact]:
    alone = [fact for fact in board.array_equations() if board.abstract_in(*fact.chain.terms) == {unknown}]
    solved: list[f.Fact] = [fact for fact in alone if isolated(fact, unknown, board)]
    return solved[-1:]


def _solution(
    board: Board, facts: Sequence[f.Fact], unknown: Sym, line: Sequence[Term], constants: Sequence[Sym] = ()
) -> Move:
    conclusion = equal(unknown, *line)
    return citing(AllSolutions(tuple(facts), (conclusion,), tuple(constants)), settles=(*facts, f.gist(conclusion)))


def _by_inverses(board: Board, forms: Sequence[Isolated]) -> Term | None:
    """L⁻¹MR⁻¹, unless reducing (L | M) is less work. Equations Xu = v are put side by side."""
    form = forms[0]
    if forms[1:]:
        if any(own.left or not own.right or not board.setting.is_column(own.right) for own in forms):
            return None
        height = board.setting.counts(forms[0].right or b.ZERO)[0] or 1
        rests = (b.column([0] * height) if is_zero(own.rest) else own.rest for own in forms)
        form = Isolated(None, b.side_by_side(*filter(None, (own.right for own in forms))), b.side_by_side(*rests))
    factors = list(filter(None, (form.left, form.right)))
    if is_zero(form.rest) or not all(map(board.setting.order, factors)):
        return None
    matrices = list(map(board.values.rows, factors))
    is_inverse = has_identity(form.rest) and not board.setting.arrays_in(form.rest) and not is_explicit(factors[0])
    is_easy = len(matrices[0]) == 2 or form.right or is_inverse
    if not is_easy or not all(board.case.is_nonzero(value_of(rows)) for rows in matrices):
        return None
    whole = b.mul(b.inverse(form.left) if form.left else 1, form.rest, b.inverse(form.right) if form.right else 1)
    parts = [own for own in whole.factors if own != b.IDENTITY] if isinstance(whole, Mul) else [whole]
    return b.mul(*sorted(parts, key=lambda own: bool(board.setting.shape(own))))


def _stacked(board: Board, forms: Sequence[Isolated], width: int) -> tuple[Term, Term]:
    """One matrix of coefficients and one right side for them all."""
    if not forms[1:] and forms[0].left:
        return forms[0].left, forms[0].rest
    lefts = [board.values.rows(own.left or b.ZERO) for own in forms]
    rests = (like(board.values(own.rest), [[ZERO] * width] * len(rows)) for own, rows in zip(forms, lefts, strict=True))
    right = [row for rows in rests for row in rows]
    matrix = board.pen.matrix(row for rows in lefts for row in rows)
    return matrix, board.pen.matrix(right) if any(entries_of(right)) else b.ZERO


def _general(board: Board, work: Elimination, count: int) -> tuple[Rows, list[Sym]]:
    """A general solution for each right side, each with constants of its own."""
    basis = work.null_basis() if symbols(*entries_of(work.null_basis())) else whole_basis(work.null_basis())[0]
    constants = board.fresh_list(len(basis) * count, "k", "c", "t", "s") if basis else []
    columns: Rows = []
    for j in range(count):
        column: list[Scalar] = [ZERO] * work.width
        for row, pivot in zip(work.rows, work.pivots, strict=False):
            column[pivot] = row[work.width + j] if len(row) > work.width else ZERO
        for constant, vector in zip(constants[j * len(basis) :], basis, strict=False):
            (column,) = arithmetic.added([column], [vector], symbol(constant).value())
        columns.append(column)
    return columns, constants


@on(lambda board: sorted(board.wanted_arrays(), key=lambda name: name.order))
def give_letters(board: Board, unknown: Sym) -> Iterator[Move]:
    """When nothing else helps: letters for the entries of a small matrix that is sought, or of a vector."""
    height, width = board.setting.counts(unknown)
    is_defined = any(own.name == unknown for own in board.of_kind(f.Value))
    is_sought = any(own.subject == unknown and own.aspect == "value" for own in board.goal.sought)
    if not (height and width) or not (is_sought or width == 1) or is_defined:
        return
    kinds = [own for own in (f.Property(unknown, "diagonal"), f.Property(unknown, "symmetric")) if board.knows(own)][:1]
    places = [(i, j) for i in range(height) for j in range(width)]
    places = [(i, j) for i, j in places if not kinds or i == j or i < j and kinds[0].quality == "symmetric"]
    if len(places) <= _MOST_LETTERS:
        names = dict(zip(places, board.fresh_list(len(places), "x", "y", "z", "u"), strict=True))
        entries = ([names.get((i, j)) or names.get((j, i), b.ZERO) for j in range(width)] for i in range(height))
        conclusion = equal(unknown, b.matrix(entries))
        yield citing(Lettered(tuple(kinds), (conclusion,)), settles=(f.gist(conclusion),))
