"""Determinants of matrices that have no entries."""

from collections.abc import Iterator
from itertools import product

from stepsolve.exact.numbers import ONE, symbols
from stepsolve.exact.scalars import power
from stepsolve.meaning import words as w
from stepsolve.meaning.algebra import Algebra, word_term
from stepsolve.meaning.setting import beside, is_block, measured
from stepsolve.meaning.words import Sum
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, on
from stepsolve.methods.facts.tactics.isolating import multiplied
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.terms import Add, Call, Mul, Pow, Sym, Term, children, names_in
from stepsolve.model.theorems.deductions import Determinants, Follows
from stepsolve.model.theorems.ranks import RankOfGram


def factors_of(algebra: Algebra, words: Sum) -> list[Term]:
    """With the letters that all the words start or end with taken out."""
    for end in (0, -1):
        if len(words) > 1 and all(words) and len({word[end] for word in words}) == 1:
            common = word_term((next(iter(words))[end],))
            rest = factors_of(algebra, {word[1:] if end == 0 else word[:-1]: own for word, own in words.items()})
            return [common, *rest] if end == 0 else [*rest, common]
    return [algebra.term_of(words)]


def _expanded(board: Board, matrix: Term) -> Term:
    """|2AB| as 8|A||B|. A matrix with entries keeps its bars."""
    order = board.setting.order(matrix)
    factors = [own for own in children(matrix) if board.setting.shape(own)]
    is_of_one = all(map(board.abstract_in, factors)) and len(board.abstract_in(matrix)) == 1
    if isinstance(matrix, Mul) and all(map(board.setting.order, factors)) and not is_of_one:
        return b.mul(*(_expanded(board, own) if own in factors else Pow(own, order or b.ONE) for own in matrix.factors))
    return board.plain.written(board.plain.scalar(b.det(matrix))) if board.abstract_in(matrix) else b.det(matrix)


@on(Board.array_equations)
def take_determinants(board: Board, fact: f.Equation) -> Iterator[Move]:
    """Of both sides, where each is a product."""
    order = board.setting.order(b.plus(*fact.chain.terms))
    parts = [own for side in fact.chain.terms for own in (side.factors if isinstance(side, Mul) else [side])]
    wanted = board.measured("det")
    if not order or any(isinstance(own, Add) and board.abstract_in(own) and own not in wanted for own in parts):
        return
    is_oblong = any(board.setting.shape(own) and not board.setting.order(own) for own in parts)
    if is_oblong or isinstance(fact, f.Value) and is_block(fact.term):
        return
    sides = []
    for side in fact.chain.terms:
        multiple = w.ratio(board.plain(side), {(): ONE})
        sides.append(
            _expanded(board, side)
            if multiple is None
            else board.plain.written(power(multiple, board.plain.scalar(order)))
        )
    if sides[0] != sides[1]:
        adjugates = [b.det(own) for own in fact.chain.terms if isinstance(own, Call) and own.name == "adj"]
        yield citing(Determinants((fact,), (equal(sides[0], *adjugates, sides[1]),)))


def _wanted(board: Board) -> list[Term]:
    goals = measured((own.subject for own in board.open_goals()), "det")
    given = measured((term for fact in board.goal.facts for term in f.terms_of(fact)), "det")
    return [own.args[0] for own in dict.fromkeys((*goals, *given)) if board.abstract_in(own)]


@on(_wanted)
def simplify_inside(board: Board, matrix: Term) -> Iterator[Move]:
    """|(2A)⁻¹ − 5A*| is the determinant of one term, and |A² − AB| that of a product."""
    kinds = [
        own
        for own in board.laws
        if own not in board.array_equations() or isinstance(own, f.Value) and not is_block(own.term)
    ]
    for laws in (kinds, board.laws):
        algebra = board.using(laws)
        words = algebra(matrix)
        if any(letter.form == "unit" or not board.setting.order(letter.base) for word in words for letter in word):
            continue
        simpler = b.mul(*factors_of(algebra, words))
        if isinstance(simpler, Add) or not board.abstract_in(simpler):
            continue
        derived = (own for own in board.of_kind(f.Relation) if own not in board.goal.facts)
        is_done = any(own.chain.terms[0] == b.det(matrix) for own in derived)
        if not is_done and board.plain.scalar(b.det(simpler)) != board.plain.scalar(b.det(matrix)):
            conclusion = equal(b.det(matrix), b.det(simpler), _expanded(board, simpler))
            wording = "adjugate" if measured([matrix], "adj") else "determinants"
            yield citing(Follows(board.needed_for(matrix, simpler, laws=laws), (conclusion,), wording))


@on(lambda board: _wanted(board) if board.open_goals() else [])
def expand_columns(board: Board, matrix: Term) -> Iterator[Move]:
    """A determinant is linear in each column."""
    blocks = [own for own in board.of_kind(f.Value) if is_block(own.term) and own in board.goal.facts]
    algebra = board.using(blocks)
    columns = algebra.columns(matrix)
    if not columns or any(letter.form == "unit" for column in columns for word in column for letter in word):
        return
    block = beside(map(algebra.term_of, columns))
    conclusion = equal(b.det(matrix), b.det(block), board.plain.written(board.plain.scalar(b.det(block))))
    if all(columns) and not board.knows(conclusion) and conclusion.chain.terms[0] != conclusion.chain.terms[-1]:
        needed = board.needed_for(matrix, block, laws=blocks)
        yield citing(Follows(needed, (conclusion,), "columns" if len(conclusion.chain.links) > 1 else ""))


@on(_wanted)
def relate_sums(board: Board, matrix: Term) -> Iterator[Move]:
    """A + B⁻¹ is A(A⁻¹ + B)B⁻¹; and for an orthogonal A, A + E is A(A + E)ᵀ."""
    if not isinstance(matrix, Add) or ("related", matrix) in board.notes or not board.open_goals():
        return
    names = [own for own in names_in(matrix) if board.has(own, "invertible")]
    factors = [None, *names, *(b.inverse(own) for own in names if not board.has(own, "orthogonal"))]
    others: list[Term] = [
        own
        for own in _wanted(board)
        if isinstance(own, Add) and own != matrix and set(names_in(own)) == set(names_in(matrix))
    ]
    others += [b.transpose(matrix)] * any(board.has(own, "orthogonal") for own in names)
    for inner, left, right in product(others, factors, factors):
        other = Mul(tuple(filter(None, (left, inner, right))))
        side = w.ratio(board.algebra(other), board.algebra(matrix)) if left or right else None
        if side in (ONE, -ONE):
            same = other if side == ONE else Mul((b.MINUS_ONE, *other.factors))
            conclusion = equal(b.det(matrix), b.det(same), _expanded(board, same))
            theorem = Follows(board.needed_for(matrix, same), (conclusion,), "determinants")
            yield citing(theorem, notes={("related", own): True for own in (matrix, inner)})


@on(Board.array_equations)
def adjugate_is_transpose(board: Board, fact: f.Equation) -> Iterator[Move]:
    """If A* = cAᵀ, then cAAᵀ = |A|E, and its trace shows that |A| is not zero unless A is."""
    algebra = board.by_names(())
    gap = w.less(*map(algebra, fact.chain.terms))
    letters = {word[0].form: (word[0], factor) for word, factor in gap.items() if len(word) == 1}
    if len(gap) != 2 or set(letters) != {"", "adj"} or letters["adj"][0].is_flipped or symbols(*gap.values()):
        return
    matrix, ratio = letters["adj"][0].base, -letters[""][1] / letters["adj"][1]
    if letters[""][0].term != b.transpose(matrix) or not isinstance(matrix, Sym):
        return
    gram, size = Mul((matrix, b.transpose(matrix))), b.mul(board.pen.term(1 / ratio), b.det(matrix))
    if not board.knows(result := equal(gram, b.mul(size, b.IDENTITY))):
        yield multiplied(board, fact, matrix, None, result)
    trace = b.call("tr", gram)
    yield citing(Follows((f.gist(result),), (equal(trace, b.mul(board.setting.order(matrix) or 1, size)),)))
    if (bounds := numbers.rank_range(board, matrix)) and bounds[0].number:
        yield citing(RankOfGram(bounds[0].grounds, (f.Relation(relation(trace, ">", 0)),), matrix, "trace-gram"))
