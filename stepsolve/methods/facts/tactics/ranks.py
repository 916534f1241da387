"""The laws of rank."""

from collections.abc import Iterator
from fractions import Fraction

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Generator, symbols
from stepsolve.exact.radicals import roots_of
from stepsolve.meaning.setting import beside, count_of, is_block, is_zero, measured, rank, shifted
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, each, equal, on
from stepsolve.methods.facts.tactics.coordinates import Frame, frames
from stepsolve.methods.facts.tactics.determinants import factors_of
from stepsolve.methods.facts.tactics.letters import contradiction
from stepsolve.methods.facts.tactics.polynomials import polynomial_of
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Sign, relation
from stepsolve.model.terms import Add, Call, Mul, Pow, Sym, Term, children
from stepsolve.model.theorems import ranks as laws
from stepsolve.model.theorems.deductions import Follows
from stepsolve.model.theorems.spectra import SimpleEigenvalues


def _said(left: b.Like, sign: Sign, right: b.Like) -> tuple[f.Fact]:
    return (f.Relation(relation(left, sign, right)),)


def _is_open(board: Board, matrix: Term) -> bool:
    return bool(board.abstract_in(matrix)) or board.has_letters(matrix)


def _asked(board: Board) -> list[Term]:
    """The matrices whose ranks the problem itself speaks of."""
    terms = [*(own.subject for own in board.open_goals()), *(x for own in board.goal.facts for x in f.terms_of(own))]
    lists = [beside(own.vectors) for own in board.goal.facts if isinstance(own, f.Independence)]
    return [
        own
        for own in dict.fromkeys([*(call.args[0] for call in measured(terms, "rank")), *lists])
        if _is_open(board, own)
    ]


def _array_factors(board: Board, matrix: Term) -> tuple[list[Term], tuple[f.Fact, ...]]:
    """The matrix as a product, and the definitions that this takes."""
    definitions = [
        own for own in board.goal.facts if isinstance(own, f.Value) and own.name == matrix and not is_block(own.term)
    ]
    matrix = definitions[0].term if definitions and board.abstract_in(matrix) else matrix
    columns = children(matrix) if is_block(matrix) else []
    firsts = {
        own.factors[0] if isinstance(own, Mul) and board.setting.shape(own.factors[0]) else None for own in columns
    }
    if len(firsts) == 1 and (first := firsts.pop()):
        factors = [first, beside(b.mul(*children(own)[1:]) for own in columns)]
    elif isinstance(matrix, Add):
        factors = factors_of(algebra := board.by_names(()), algebra(matrix))
    else:
        factors = list(matrix.factors) if isinstance(matrix, Mul) else [matrix]
    return (factors if all(map(board.setting.shape, factors)) else [matrix]), tuple(definitions[:1])


def _full_rank(board: Board, matrix: Term, side: int) -> tuple[f.Fact, ...] | None:
    """Why the rank is the number of rows (0) or of columns (1)."""
    while isinstance(matrix, Pow) or isinstance(matrix, Call) and board.has(matrix.args[0], "invertible"):
        matrix = children(matrix)[0]
    if board.has(matrix, "invertible"):
        return (f.Property(matrix, "invertible"),)
    gap = b.minus(rank(matrix), (board.setting.shape(matrix) or (b.ONE, b.ONE))[side])
    return numbers.grounds_of(board, gap) if board.abstract_in(matrix) and numbers.pinned(board, gap) == 0 else None


@on(_asked)
def drop_regular_factors(board: Board, matrix: Term) -> Iterator[Move]:
    factors, grounds = _array_factors(board, matrix)
    left = right = None
    if factors[1:] and (own := _full_rank(board, factors[-1], 0)) is not None:
        right, grounds = factors.pop(), (*grounds, *own)
    if factors[1:] and (own := _full_rank(board, factors[0], 1)) is not None:
        left, grounds = factors.pop(0), (*grounds, *own)
    if left or right:
        middle, are_square = b.mul(*factors), all(board.setting.order(own) for own in (left, right) if own)
        whole = Mul(tuple(filter(None, (left, middle, right))))
        same = (equal(rank(matrix), rank(whole), rank(middle)),)
        yield citing(
            laws.RankKept(grounds, same, left, middle, right, "rank-invertible" if are_square else "rank-full")
        )


def _oblong_products(board: Board) -> list[Term]:
    """Those whose determinants are sought, though their factors have none."""
    goals = measured((own.subject for own in board.open_goals()), "det")
    products = (own.args[0] for own in goals if isinstance(own.args[0], Mul))
    return [own for own in products if not all(map(board.setting.order, filter(board.setting.shape, children(own))))]


@on(lambda board: [*_asked(board), *_oblong_products(board)])
def bound_by_parts(board: Board, matrix: Term) -> Iterator[Move]:
    match matrix:
        case Mul((Call("transpose", (inner,)), other)) | Mul((other, Call("transpose", (inner,)))) if inner == other:
            yield citing(laws.RankOfGram((), (equal(rank(matrix), rank(inner)),), inner, "rank-gram"))
    factors, grounds = _array_factors(board, matrix)
    if factors[1:] and board.abstract_in(matrix):
        left, right = factors[0], b.mul(*factors[1:])
        for own in (left, right):
            yield citing(laws.RankOfProduct(grounds, _said(rank(matrix), "<=", rank(own)), left, right, "rank-product"))
        least = b.minus(b.plus(rank(left), rank(right)), (board.setting.shape(right) or (b.ONE,))[0])
        yield citing(laws.RankOfProduct(grounds, _said(rank(matrix), ">=", least), left, right, "rank-sylvester"))


@on(lambda board: [own.args[0] for own in board.measured("rank") if isinstance(own, Call) and own.name == "adj"])
def relate_to_adjugate(board: Board, matrix: Term) -> Iterator[Move]:
    """Either rank from the other."""
    own, other, order = rank(matrix), rank(b.call("adj", matrix)), board.setting.order(matrix) or b.ONE
    if (short := numbers.pinned(board, b.minus(order, own))) is not None and not symbols(short):
        value = order if short == 0 else b.term(int(short == 1))
        yield citing(
            laws.RankOfAdjugate(numbers.grounds_of(board, b.minus(order, own)), (equal(other, value),), matrix)
        )
    size, known = count_of(order), numbers.pinned(board, other)
    if size and known in (0, 1, size):
        conclusion = _said(own, "<=", size - 2) if known == 0 else _said(own, "=", size - (known == 1))
        yield citing(laws.RankOfAdjugate(numbers.grounds_of(board, other), conclusion, matrix))
    elif size and (bounds := numbers.rank_range(board, b.call("adj", matrix))) and bounds[0].number:
        yield citing(laws.RankOfAdjugate(bounds[0].grounds, _said(own, ">=", size - 1), matrix))


@on(Board.array_equations)
def bound_by_equation(board: Board, fact: f.Equation) -> Iterator[Move]:
    """AB = O, AB = C, and (A − aE)(A − bE) = O."""
    product, result = fact.chain.terms
    if (read := polynomial_of(board, fact)) and fact in board.goal.facts and _asked(board):
        matrix, polynomial, letter = read
        roots = [root for root, count in roots_of(polynomial, symbol(letter)) for _ in range(count)]
        if len(roots) == 2 and all(isinstance(root, Fraction) for root in roots):
            left, right = (shifted(matrix, board.pen.term(root)) for root in roots)
            both, order = b.plus(rank(left), rank(right)), board.setting.order(matrix) or b.ONE
            yield citing(laws.RankOfProduct((fact,), _said(both, "<=", order), left, right, "rank-zero-product"))
            if left != right:
                yield citing(laws.RankOfSum((), _said(both, ">=", order), left, b.neg(right)))
                yield citing(Follows((*_said(both, "<=", order), *_said(both, ">=", order)), _said(both, "=", order)))
    elif isinstance(product, Mul) and all(map(board.setting.shape, product.factors)):
        left, right = b.mul(*product.factors[:-1]), product.factors[-1]
        if is_zero(result) and right not in (own.subject for own in board.goal.sought):
            conclusion = _said(b.plus(rank(left), rank(right)), "<=", (board.setting.shape(right) or (b.ONE,))[0])
            yield citing(laws.RankOfProduct((fact,), conclusion, left, right, "rank-zero-product"))
        elif _asked(board) and fact in board.goal.facts and not board.setting.is_column(product):
            least = (board.setting.shape(product) or (b.ONE,))[0] if result == b.IDENTITY else rank(result)
            for own in (left, right) if isinstance(result, Sym) or result == b.IDENTITY else ():
                yield citing(laws.RankOfProduct((fact,), _said(rank(own), ">=", least), left, right, "rank-product"))


@on(frames)
def bound_by_columns(board: Board, frame: Frame) -> Iterator[Move]:
    """A matrix has at least the rank of some of its columns."""
    for part in (
        own for own in frames(board) if own.independence and frame.naming and set(own.vectors) < set(frame.vectors)
    ):
        assert frame.naming
        picked = b.matrix([int(vector == own) for own in part.vectors] for vector in frame.vectors)
        conclusion = _said(rank(frame.term), ">=", rank(beside(part.vectors)))
        yield citing(laws.RankOfProduct((frame.naming,), conclusion, frame.term, picked, "rank-part"))


@on(each(f.Property))
def bound_by_eigenvalues(board: Board, fact: f.Property) -> Iterator[Move]:
    if fact.holds and fact.quality == "distinct-eigenvalues" and not board.has_entries(fact):
        least = board.pen.term(board.values.scalar(board.setting.order(fact.subject) or b.ONE) - 1)
        yield citing(SimpleEigenvalues((fact,), _said(rank(fact.subject), ">=", least)))


@on(lambda board: [own for own in board.measured("rank", "det") if board.setting.order(own) and _is_open(board, own)])
def link_to_determinant(board: Board, matrix: Term) -> Iterator[Move]:
    order, bounds = count_of(board.setting.order(matrix)) or 0, numbers.rank_range(board, matrix)
    if bounds and bounds[1].number < order:
        is_news = board.plain.scalar(b.det(matrix)) != 0 and (
            not board.abstract_in(matrix) or numbers.pinned(board, b.det(matrix)) != 0
        )
        if (
            is_news
            and not any(own in board.settled for own in bounds[1].grounds)
            and not _is_only_singular(bounds, order, board, matrix)
        ):
            yield citing(laws.RankAndDeterminant(bounds[1].grounds, (equal(b.det(matrix), 0),), matrix))
    elif board.abstract_in(matrix) and matrix in board.measured("rank") and numbers.pinned(board, b.det(matrix)) == 0:
        conclusion = _said(rank(matrix), "<", board.setting.order(matrix) or b.ONE)
        yield citing(laws.RankAndDeterminant(numbers.grounds_of(board, b.det(matrix)), conclusion, matrix))


def _is_only_singular(bounds: numbers.Range, order: int, board: Board, matrix: Term) -> bool:
    """r(A) < n of a matrix with entries is examined by its determinant anyway."""
    return not board.abstract_in(matrix) and (bounds[0].number, bounds[1].number) == (0, order - 1)


@on(lambda board: list(numbers.rank_ranges(board)))
def settle_rank(board: Board, atom: Generator) -> Iterator[Move]:
    """A rank that its bounds leave one value; for a matrix with letters, any bound that abstract facts give."""
    (low, high), shown = numbers.rank_ranges(board)[atom], board.plain.atoms[atom]
    grounds = tuple(dict.fromkeys((*low.grounds, *high.grounds)))
    if low.number > high.number:
        yield contradiction(grounds)
    elif all(measured(f.terms_of(own), "rank") == [shown] and board.has_entries(own) for own in grounds):
        return
    elif low.number == high.number:
        if not any(own.sign == "=" and symbols(own.gap) == {atom} for own in numbers.constraints(board)):
            yield citing(Follows(grounds, (equal(shown, low.number),)))
    elif not board.abstract_in(shown):
        if low.grounds:
            yield citing(Follows(low.grounds, _said(shown, ">=", low.number)))
        if high.grounds:
            yield citing(Follows(high.grounds, _said(shown, "<=", high.number)))
