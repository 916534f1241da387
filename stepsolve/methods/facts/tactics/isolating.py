"""Bring a matrix equation to the form LXR = M before any number goes in."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from stepsolve.exact.numbers import ONE, Scalar
from stepsolve.meaning import words as w
from stepsolve.meaning.algebra import Algebra, atoms_in
from stepsolve.meaning.setting import inverted, is_block, measured
from stepsolve.meaning.shapes import Misfit
from stepsolve.meaning.words import Letter, Sum
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.board import Board, Move, citing, each, equal, fewest, is_equation, on
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Add, Call, Mul, Sym, Term, names_in, walk
from stepsolve.model.theorems.deductions import Follows, Multiplied

_UNKNOWN_COEFFICIENT = 100  # what it costs that a coefficient cannot be worked out


@dataclass(frozen=True, slots=True)
class Isolated:
    """left · X · right = rest, where a missing factor is None."""

    left: Term | None
    right: Term | None
    rest: Term

    @property
    def coefficients(self) -> list[Term]:
        return [own for own in (self.left, self.right, self.rest) if own]


def isolated(fact: f.Fact, unknown: Sym, board: Board) -> Isolated | None:
    """The equation's parts, if it is written so."""
    for side, rest in (f.terms_of(fact), f.terms_of(fact)[::-1]) if is_equation(fact) else ():
        factors = list(side.factors if isinstance(side, Mul) else [side])
        if unknown in factors:
            place = factors.index(unknown)
            if unknown not in board.setting.arrays_in(rest, *factors[:place], *factors[place + 1 :]):
                left, right = (b.mul(*own) if own else None for own in (factors[:place], factors[place + 1 :]))
                if all(board.setting.shape(own) for own in (left, right) if own):
                    return Isolated(left, right, rest)
    return None


def side_facts(board: Board) -> list[f.Fact]:
    """What may be used while an equation is multiplied: kinds, and the values of determinants."""
    kinds = [
        own
        for own in board.of_kind(f.Property)
        if own.holds and own.quality in ("invertible", "orthogonal", "symmetric")
    ]
    values = [own for own in board.of_kind(f.Relation) if is_equation(own) and not board.has_arrays(own.chain.terms[1])]
    return [*kinds, *(own for own in values if measured(own.chain.terms[:1], "det") == [own.chain.terms[0]])]


def multiplied(board: Board, fact: f.Equation, left: Term | None, right: Term | None, result: f.Relation) -> Move:
    def is_enough(facts: Sequence[f.Fact]) -> bool:
        algebra = board.by_names(facts)
        has_inverses = all(f.Property(own, "invertible") in facts for own in inverted(filter(None, (left, right))))
        return (
            has_inverses
            and w.ratio(_gap(algebra, result), _product(algebra, _gap(algebra, fact), left, right)) is not None
        )

    return citing(Multiplied((fact, *fewest(side_facts(board), is_enough)), (result,), left, right))


def _gap(algebra: Algebra, fact: f.Equation) -> Sum:
    return w.less(*map(algebra, fact.chain.terms))


def _product(algebra: Algebra, gap: Sum, left: Term | None, right: Term | None) -> Sum:
    times = algebra.rules.times
    return algebra.settled(times(times(algebra(left or b.IDENTITY), gap), algebra(right or b.IDENTITY)))


def _undoing(board: Board, letters: Sequence[Letter]) -> list[Term | None]:
    """Nothing, and the factor that cancels each of the letters."""
    factors: list[Term | None] = [None]
    for letter in letters:
        if letter.form or board.has(letter.base, "invertible"):
            factors.append(replace(letter, form="" if letter.form else "inverse").term)
    return list(dict.fromkeys(factors))


def _parts(gap: Sum, unknown: Sym) -> tuple[Sum, Sum, Sum] | None:
    """L, R and M, if the gap is LXR − M."""
    table: dict[tuple[w.Word, w.Word], Scalar] = {}
    for word, factor in gap.items():
        places = [k for k, letter in enumerate(word) if unknown in names_in(letter.base)]
        if places and (places[1:] or word[places[0]].term != unknown):
            return None
        table |= {(word[:k], word[k + 1 :]): factor for k in places}
    if not table:
        return None
    prefix, suffix = max(table, key=lambda pair: (w.heaviness(pair[1]), w.heaviness(pair[0])))
    left = {before: factor for (before, after), factor in table.items() if after == suffix}
    right = {after: factor / table[prefix, suffix] for (before, after), factor in table.items() if before == prefix}
    if table != {(u, v): x * y for u, x in left.items() for v, y in right.items()}:
        return None
    rest = {word: -factor for word, factor in gap.items() if not any(unknown in names_in(own.base) for own in word)}
    return left, right, rest


def _given_adjugates(board: Board) -> list[Call]:
    sides = (fact.chain.terms for fact in board.array_equations())
    return [
        left for left, right in sides if isinstance(left, Call) and left.name == "adj" and not board.abstract_in(right)
    ]


def _with_known_adjugates(board: Board, algebra: Algebra, words: Sum) -> Sum:
    """A⁻¹ as A*/|A|, where it is A* that has entries."""
    known = {call.args[0] for call in _given_adjugates(board)}
    changed = {}
    for word, factor in words.items():
        for letter in (own for own in word if own.form == "inverse" and own.base in known):
            factor = factor / algebra.scalar(b.det(letter.base))
        changed[
            tuple(replace(own, form="adj") if own.form == "inverse" and own.base in known else own for own in word)
        ] = factor
    return changed


def _written(board: Board, algebra: Algebra, parts: tuple[Sum, Sum, Sum]) -> Isolated:
    """With whole coefficients that share no factor, and no minus sign in front."""
    left, right, rest = (_with_known_adjugates(board, algebra, own) for own in parts)
    for k, own in enumerate((left, right)):
        scale = 1 / arithmetic.common_content(own.values())
        first = algebra.term_of(w.scaled(scale, own))
        scale *= -1 if b.is_negative(first.terms[0] if isinstance(first, Add) else first) else 1
        left, right = (w.scaled(scale, left), right) if k == 0 else (left, w.scaled(scale, right))
        rest = w.scaled(scale, rest)
    before, after = (None if own == {(): ONE} else algebra.term_of(own) for own in (left, right))
    return Isolated(before, after, algebra.term_of(rest))


def _unknowns(board: Board, fact: f.Fact) -> list[Sym]:
    abstract = board.abstract_in(*f.terms_of(fact))
    sought = board.abstract_in(*(own.subject for own in board.open_goals()))
    return sorted(abstract if len(abstract) == 1 else abstract & sought, key=lambda name: name.order)


@on(Board.array_equations)
def isolate(board: Board, fact: f.Equation) -> Iterator[Move]:
    if any(is_block(part) for side in fact.chain.terms for part in walk(side)) or fact not in board.goal.facts:
        return
    algebra = board.by_names(side_facts(board))
    gap = _gap(algebra, fact)
    if any(atoms_in(algebra.scalar(b.det(own.args[0]))) for own in _given_adjugates(board)):
        return  # the determinant is found first
    lefts, rights = (_undoing(board, [word[k] for word in gap if word]) for k in (0, -1))
    for unknown in _unknowns(board, fact):
        forms = []
        for left, right in product(lefts, rights):
            if all(board.setting.order(own) for own in (left, right) if own):
                with suppress(Misfit):
                    board.setting.shape(Mul(tuple(filter(None, (left, fact.chain.terms[0], right, b.ONE)))))
                    if parts := _parts(_product(algebra, gap, left, right), unknown):
                        forms.append((_written(board, algebra, parts), left, right))
        forms = [own for own in forms if not measured(own[0].coefficients, "det")]
        if not forms:
            continue
        form, left, right = min(forms, key=lambda own: (_cost(board, own[0]), bool(own[1]) + bool(own[2])))
        written = isolated(fact, unknown, board)
        if not written or _cost(board, form) < _cost(board, written) and (left or right):
            side = b.mul(*filter(None, (form.left, unknown, form.right)))
            if not board.knows(result := f.Relation(relation(side, "=", form.rest))):
                yield multiplied(board, fact, left, right, result)


def _cost(board: Board, form: Isolated) -> int:
    """How much there is to work out."""
    laws = [own for own in board.laws if len(board.setting.arrays_of(own)) == 1]
    unknown = sum(bool(board.abstract_in(own)) and not _rows(board, own, laws) for own in form.coefficients)
    inverses = (
        len(inverted(form.coefficients)) + len(measured(form.coefficients, "adj")) + bool(form.left) + bool(form.right)
    )
    return (
        _UNKNOWN_COEFFICIENT * unknown
        + 3 * inverses
        + sum(len(board.setting.arrays_in(own)) for own in form.coefficients)
    )


def _gives(values: Mapping[Term, Rows | None], algebra: Algebra) -> bool:
    return all(algebra.rows(term) == rows for term, rows in values.items())


def _rows(board: Board, term: Term, laws: Sequence[f.Fact]) -> list[list[Scalar]] | None:
    rows = board.using(laws).rows(term) if board.setting.shape(term) else None
    return rows if rows and not atoms_in(*(entry for row in rows for entry in row)) else None


@on(Board.array_equations)
def put_in_coefficients(board: Board, fact: f.Equation) -> Iterator[Move]:
    """Coefficients that the facts give entries to, though their names have none."""
    for unknown in board.wanted_arrays():
        form = isolated(fact, unknown, board)
        abstract = (
            [own for own in form.coefficients if board.abstract_in(own)] if form and (form.left or form.right) else []
        )
        laws = [own for own in board.laws if unknown not in board.setting.arrays_of(own)]
        values = {own: _rows(board, own, laws) for own in abstract}
        if form and values and all(values.values()):
            matrices = {own: board.pen.matrix(rows or []) for own, rows in values.items()}
            left, right, rest = (own and matrices.get(own, own) for own in (form.left, form.right, form.rest))
            result = equal(b.mul(*filter(None, (left, unknown, right))), rest or form.rest)
            if not board.knows(result):
                needed = board.needed(partial(_gives, values), laws)
                yield citing(Follows((*needed, fact), (result,)))


@on(each(f.Relation))
def clear_adjugate(board: Board, fact: f.Relation) -> Iterator[Move]:
    """A*α = λα is |A|α = λAα, which needs no cofactor of a matrix with letters."""
    if (
        is_equation(fact)
        and board.has_entries(fact)
        and not board.setting.is_scalar(fact)
        and fact not in board.settled
    ):
        sides = fact.chain.terms
        for matrix in (*(call.args[0] for call in measured(sides, "adj")), *inverted(sides)):
            algebra = board.by_names(side_facts(board))
            left, right = (_product(algebra, algebra(side), matrix, None) for side in sides)
            if board.has_letters(matrix) and not any(letter.form for word in (*left, *right) for letter in word):
                result = f.Relation(relation(algebra.term_of(left), "=", algebra.term_of(right)))
                if not board.knows(result):
                    yield multiplied(board, fact, matrix, None, result)
