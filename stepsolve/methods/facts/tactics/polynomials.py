"""A matrix that satisfies a polynomial: inverses by division, and eigenvalues among the roots."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement, pairwise
from math import comb

from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import Root, symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, generators, monic, product, symbols, total
from stepsolve.exact.radicals import roots_of
from stepsolve.meaning import words as w
from stepsolve.meaning.setting import count_of, inverted, measured
from stepsolve.meaning.spectral import StandIn
from stepsolve.meaning.words import Sum
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods import arithmetic
from stepsolve.methods.facts.board import Board, Move, citing, equal, fewest, on
from stepsolve.methods.facts.examiner import Examiner
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Split
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Add, Mul, Sym, Term
from stepsolve.model.theorems.deductions import Follows
from stepsolve.model.theorems.spectra import Annulled, OnlySpectrum, OrderedSpectrum

_HIGHEST_POWER, _MOST_LISTS, _MOST_LETTERED = 6, 130, 4


def combination(target: Sum, basis: Sequence[Sum]) -> list[Scalar] | None:
    """Weights with which the sums of words add up to the target. The later ones are 0 where that can be."""
    words = list(dict.fromkeys(word for own in (*basis, target) for word in own))
    if not words:
        return [ZERO] * len(basis)
    work = Elimination(
        [[own.get(word, ZERO) for own in (*basis, target)] for word in words], len(basis), purpose="factors"
    )
    rows = work.reduce()
    if any(row[-1] for row in rows[len(work.pivots) :]):
        return None
    weights = dict(zip(work.pivots, (row[-1] for row in rows), strict=False))
    return [weights.get(k, ZERO) for k in range(len(basis))]


def _to_invert(board: Board) -> list[Term]:
    """The sums and names whose inverses the goals have; and the sums that are factors of an unknown."""
    goals = [own.subject for own in board.open_goals()]
    sides = (own.chain.terms[0] for own in board.array_equations())
    factors = [own for side in sides if isinstance(side, Mul) for own in side.factors if isinstance(own, Add)]
    factors = [own for own in factors if not board.algebra.rows(own)]
    ranked = [own.args[0] for own in measured(goals, "rank") if isinstance(own.args[0], Add)]
    return [own for own in (*inverted(goals), *factors, *ranked) if board.abstract_in(own) and board.setting.order(own)]


@on(_to_invert)
def invert_by_division(board: Board, matrix: Term) -> Iterator[Move]:
    """Seek Y with XY = cE, among the short words that the equations leave."""
    if ("inverted", matrix) in board.notes or not board.array_equations():
        return
    algebra = board.algebra
    names = [own for own in board.setting.sizes if board.setting.shape(own) == board.setting.shape(matrix)]
    powers = [
        b.power(own, k)
        for k in range(1, _HIGHEST_POWER)
        for own in (*sorted(board.setting.arrays_in(matrix) & set(names), key=repr), matrix)
    ]
    tried = [b.IDENTITY, *dict.fromkeys(own for own in (*names, *powers) if board.abstract_in(own))]
    words = list(
        dict.fromkeys(word for own in tried for word in algebra(own) if not any(letter.form for letter in word))
    )
    words.sort(key=w.heaviness)
    weights = combination({(): ONE}, [algebra.rules.times(algebra(matrix), {word: ONE}) for word in words])
    if weights is None or symbols(*weights):
        return
    inverse = {word: weight for word, weight in zip(words, weights, strict=True) if weight}
    lead = inverse[max(inverse, key=w.heaviness)]
    scale = (1 if b.is_negative(board.pen.term(-lead)) else -1) / arithmetic.common_content(inverse.values())
    other, multiple = algebra.term_of(w.scaled(scale, inverse)), b.mul(board.pen.term(ONE * scale), b.IDENTITY)
    product = f.Relation(relation(Mul((matrix, other)), "=", multiple))
    result = equal(b.inverse(matrix), b.mul(board.pen.term(ONE / scale), other))
    if not board.knows(product):
        yield citing(Follows(board.needed_for(*product.chain.terms), (product,)))
    notes = {("inverted", matrix): True, ("formula", b.inverse(matrix)): result}
    yield citing(Follows((product,), (f.Property(matrix, "invertible"), result), "inverse"), notes=notes)


def polynomial_of(board: Board, fact: f.Equation) -> tuple[Sym, Scalar, Sym] | None:
    """The matrix A, p(λ) and λ, if the equation says that p(A) = O."""
    gap, letter = w.less(*map(board.plain, fact.chain.terms)), board.fresh("λ", "μ", "t")
    letters = {own for word in gap for own in word}
    if len(letters) != 1 or symbols(*gap.values()) or not isinstance(matrix := next(iter(letters)).term, Sym):
        return None
    polynomial = total(factor * symbol(letter).value() ** len(word) for word, factor in gap.items())
    return (matrix, monic(polynomial), letter) if board.setting.order(matrix) and max(map(len, gap)) > 1 else None


@on(Board.array_equations)
def bound_eigenvalues(board: Board, fact: f.Equation) -> Iterator[Move]:
    if fact not in board.goal.facts or not (read := polynomial_of(board, fact)):
        return
    matrix, polynomial, letter = read
    roots, shown = roots_of(polynomial, symbol(letter)), board.pen.factored(polynomial)
    if all(count == 1 for _, count in roots):
        yield citing(Annulled((fact,), (f.Property(matrix, "diagonalizable"),), shown, letter, "annulled-simply"))
    real = [root for root, _ in roots if is_real(root)]
    is_narrowed = len(real) < len(roots) and board.has(matrix, "symmetric")
    listed = real if is_narrowed else [root for root, _ in roots]
    if listed and not any(isinstance(own, Root) for root in listed for own in generators(root)):
        premises = (fact, *[f.Property(matrix, "symmetric")] * is_narrowed)
        among = f.Among(matrix, tuple(map(board.pen.term, listed)))
        yield citing(Annulled(premises, (among,), shown, letter, "annulled-real" if is_narrowed else "annulled"))


def _lists_left(board: Board, among: f.Among, facts: Sequence[f.Fact]) -> list[tuple[Term, ...]]:
    """The lists of eigenvalues that none of the facts rules out."""
    order = count_of(board.setting.order(among.subject)) or 0
    left = []
    for values in combinations_with_replacement(among.values, order):
        stand_in = StandIn.of(f.Spectrum(among.subject, values), among.subject, facts)
        versions = (stand_in.version_of(fact, board.setting, facts) for fact in facts if stand_in)
        if not any(_is_false(board, own) for own in versions if own):
            left.append(values)
    return left


def _is_false(board: Board, fact: f.Fact) -> bool:
    if ("false", fact) not in board.memory:
        board.memory["false", fact] = False
        with suppress(Split, Undecided, Undefined):
            board.memory["false", fact] = Examiner(board.pen.scratch(), board).conditions(fact) is None
    return bool(board.memory["false", fact])


def _open_lists(board: Board) -> list[f.Among]:
    sized = [
        own
        for own in board.of_kind(f.Among)
        if (order := count_of(board.setting.order(own.subject)))
        and comb(order + len(own.values) - 1, order) <= _MOST_LISTS
    ]
    return [own for own in sized if not board.spectrum(own.subject)]


@on(_open_lists)
def count_eigenvalues(board: Board, among: f.Among) -> Iterator[Move]:
    """The one list of eigenvalues that a rank, a determinant, a trace or the like leaves."""
    kinds = ("symmetric", "diagonalizable")
    facts = [
        own
        for own in board.facts
        if among.subject in board.setting.arrays_of(own) and not isinstance(own, f.Among | f.Eigenvalue)
    ]
    facts = [own for own in facts if own in board.goal.facts or isinstance(own, f.Property) and own.quality in kinds]
    if not board.spectrum(among.subject) and len(left := _lists_left(board, among, facts)) <= 1:
        needed = fewest(facts, lambda some: _lists_left(board, among, some) == left)
        values = left[0] if left else among.values[:1] * (count_of(board.setting.order(among.subject)) or 0)
        yield citing(OnlySpectrum((among, *needed), (f.Spectrum(among.subject, values),)))


@on(lambda board: _open_lists(board) if any(own.aspect != "value" for own in board.open_goals()) else [])
def letter_eigenvalues(board: Board, among: f.Among) -> Iterator[Move]:
    order, roots = count_of(board.setting.order(among.subject)) or 0, list(map(board.values.scalar, among.values))
    if order <= _MOST_LETTERED and all(map(is_real, roots)):
        letters = board.fresh_list(order, "λ", "μ", "t")
        values = (product(symbol(letter).value() - root for root in roots) for letter in letters)
        equations = (equal(board.pen.factored(own), 0) for own in values)
        ordering = (f.Relation(relation(first, ">=", second)) for first, second in pairwise(letters))
        yield citing(OrderedSpectrum((among,), (f.Spectrum(among.subject, tuple(letters)), *ordering, *equations)))
