"""Work a determinant by the method asked for, or by the one that a teacher would pick."""

from dataclasses import dataclass, replace
from fractions import Fraction

from stepsolve.exact.numbers import ONE, Scalar, denominator, product, symbols
from stepsolve.messages.errors import InputError
from stepsolve.methods.arithmetic import Matrix, is_whole
from stepsolve.methods.linear import cofactors
from stepsolve.methods.linear.cofactors import bars, expansion, is_triangular, multiplied, small_determinant, value_of
from stepsolve.methods.linear.elimination import BY_HAND, Elimination, labels
from stepsolve.methods.linear.reduction import Reduction
from stepsolve.methods.linear.shapes import Blocks, cuts, is_arrowhead, vandermonde_nodes
from stepsolve.methods.linear.whole_numbers import WholeReduction
from stepsolve.methods.worksheet import Worksheet, alike
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Link, Theorem, chain
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Add, Group, Mul, Neg, Pow, Term
from stepsolve.model.terms import Matrix as MatrixTerm
from stepsolve.model.theorems.determinants import Arrowhead, Expansion, Triangular, Vandermonde, ZeroBlock
from stepsolve.questions import linear as asked
from stepsolve.syntax.latex import latex

_LARGE = 100  # such entries are made smaller before they are multiplied
_LARGEST_EXPANSION = 5  # minors of a larger determinant are found by elimination


@dataclass(frozen=True, slots=True)
class Determinant:
    """The words, the chain down to the value, and the minors that are worked on their own beforehand."""

    how: Message | Theorem
    chain: Chain
    value: Scalar
    minors: tuple["Determinant", ...] = ()

    def write_minors(self, sheet: Worksheet) -> None:
        for each in self.minors:
            with sheet.inside(say("det.minor", how=each.how), each.chain, role="note", detail="normal"):
                each.write_minors(sheet)


def usual_method(rows: Matrix) -> str:
    size = len(rows)
    if size <= 2 or is_triangular(rows):
        return "cofactor"
    if symbols(*(each for row in rows for each in row)):
        return "elimination"
    if size == 3:
        return "elimination" if _has_large_entries(rows) else "cofactor"
    return "cofactor" if size == 4 and len(expansion(rows)[1]) <= 2 and not _is_by_hand(rows) else "elimination"


def _has_large_entries(rows: Matrix) -> bool:
    return _is_by_hand(rows) and any(
        isinstance(entry, Fraction) and abs(entry) >= _LARGE for row in rows for entry in row
    )


def _is_by_hand(rows: Matrix) -> bool:
    return len(rows) <= BY_HAND and all(map(is_whole, rows))


def determinant(
    sheet: Worksheet, rows: Matrix, *start: Term, method: str | None = None, short: bool = False, expand: bool = False
) -> Determinant:
    """``start`` leads up to the bars; with none, the chain starts at them. ``short`` leaves out ad − bc of minors.

    ``expand`` is for a polynomial that is wanted multiplied out: operations are used only to expose a factor.
    """
    opening = chain(*start, bars(sheet, rows))
    numeric = not symbols(*(each for row in rows for each in row))
    if not (method or expand) and (shaped := _by_shape(sheet, rows, opening)):
        return shaped
    if method == "sarrus":
        if len(rows) not in (2, 3):
            raise InputError("det.sarrus-order", order=len(rows))
        if len(rows) == 3:
            return _ended(sheet, say("det.sarrus"), opening, cofactors.sarrus(sheet, rows), value_of(rows))
    elif (method or usual_method(rows)) == "elimination" and len(rows) > 1:
        if not numeric:
            return _by_factors(sheet, rows, opening, not expand)
        if not _is_by_hand(rows) or is_triangular(rows):
            return _to_triangle(sheet, rows, opening)
        return (_to_whole_triangle if method else _by_lower_orders)(sheet, rows, opening)
    return _by_cofactors(sheet, rows, opening, short)


def _ended(
    sheet: Worksheet,
    how: Message | Theorem,
    opening: Chain,
    lines: list[Term],
    value: Scalar,
    minors: tuple[Determinant, ...] = (),
) -> Determinant:
    """The chain carried on through the lines to the value, factored if it has symbols."""
    if lines and symbols(value) and not _is_product(lines[-1]):
        lines = [*lines, sheet.term(value)]
    last = sheet.factored(value)
    if not (lines and symbols(value) and _sizes(lines[-1]) == _sizes(last)):
        lines = [*lines, last]
    for line in lines:
        if not alike(opening.terms[-1], line):
            opening = opening.then("=", line)
    return Determinant(how, opening, value, minors)


def _is_product(term: Term) -> bool:
    return not isinstance(b.neg(term) if b.is_negative(term) else term, Add)


def _sizes(term: Term) -> list[list[str]]:
    """The factors of a product but for their order and signs: (b−a)(c−a) is as good as (a−b)(a−c)."""
    size = b.neg(term) if b.is_negative(term) else term
    factors = size.factors if isinstance(size, Mul) else (size,)
    return sorted(sorted(latex(each).replace("+", "").replace("-", "")) for each in factors)


def _by_cofactors(sheet: Worksheet, rows: Matrix, opening: Chain, short: bool = False) -> Determinant:
    how, lines, minors = _expansion_lines(sheet, rows, short)
    return _ended(sheet, how, opening, lines, value_of(rows), minors)


def _expansion_lines(
    sheet: Worksheet, rows: Matrix, short: bool = False
) -> tuple[Message | Theorem, list[Term], tuple[Determinant, ...]]:
    line, pieces = expansion(rows)
    if len(rows) <= 3 or is_triangular(rows) or not pieces:
        return *small_determinant(sheet, rows, short), ()
    numeric = not symbols(*(each for row in rows for each in row))
    method = "cofactor" if len(rows) <= _LARGEST_EXPANSION else "elimination"
    minors = tuple(determinant(sheet, each.minor, method=method, short=len(rows) > 4) for each in pieces)
    stages = [bars(sheet, each.minor) for each in pieces], [each.chain.terms[-1] for each in minors]
    lines = [cofactors.expanded(sheet, pieces, each, numeric) for each in stages]
    return Expansion(sheet.matrix(rows), line, "expand-minors"), lines, minors


def _to_triangle(sheet: Worksheet, rows: Matrix, opening: Chain) -> Determinant:
    if is_triangular(rows):
        return _ended(
            sheet, Triangular(sheet.matrix(rows)), opening, [cofactors.diagonal_product(sheet, rows)], value_of(rows)
        )
    work = Elimination(rows, purpose="determinant")
    work.forward()
    stages, corner = work.stages, len(rows) - 2
    before = stages[-2].rows if len(stages) > 1 else tuple(map(tuple, rows))
    crosswise = corner > 0 and is_whole(before[-1]) and not is_whole(work.rows[-1]) and not any(before[-1][:corner])
    outside: Scalar = ONE
    for stage in stages[:-1] if crosswise else stages:
        outside /= stage.factor
        shown = MatrixTerm(sheet.matrix(stage.rows).rows, pivots=frozenset(stage.pivots))
        opening = opening.then(Link("=", labels(sheet, stage)), b.mul(sheet.term(outside), b.det(shown)))
    diagonal = [row[k] for k, row in enumerate(work.rows)]

    def line(*last: Term) -> Term:
        front = [] if outside in (1, -1) else [outside]
        whole = b.times(*map(sheet.term, (*front, *(diagonal[:corner] if last else diagonal))), *last)
        return Neg(whole) if outside == -1 else whole

    block = [row[corner:] for row in before[corner:]]
    lines = [line(bars(sheet, block)), line(cofactors.crosswise(sheet, block))] if crosswise else [line()]
    how = say("det.eliminate", last=say("det.corner") if crosswise else "")
    return _ended(sheet, how, opening, lines, outside * product(diagonal))


def _by_factors(sheet: Worksheet, rows: Matrix, opening: Chain, eliminate: bool) -> Determinant:
    from stepsolve.methods.linear.factor_out import Factoring

    work = Factoring(sheet, rows, opening, eliminate)
    work.run()
    return _finished(work, short=not eliminate)


def _by_lower_orders(sheet: Worksheet, rows: Matrix, opening: Chain) -> Determinant:
    work = WholeReduction(sheet, rows, opening)
    work.to_order_two()
    return _finished(work)


def _to_whole_triangle(sheet: Worksheet, rows: Matrix, opening: Chain) -> Determinant:
    work = WholeReduction(sheet, rows, opening)
    work.to_triangle()
    return replace(_finished(work), how=say("det.eliminate", last=""))


def _finished(work: Reduction, short: bool = False) -> Determinant:
    """The moves, and then the expansion of what they leave."""
    sheet, inner = work.sheet, value_of(work.rows)
    how, lines, minors = _expansion_lines(sheet, work.rows, short)
    if not work.moves:
        return _ended(sheet, how, work.chain, lines, inner, minors)
    if lines and symbols(*work.outside) and not _is_product(lines[-1]):
        lines.append(sheet.term(inner))
    how = say("det.moves", moves=_in_turn(work.moves), last=how)
    return _ended(sheet, how, work.chain, list(map(work.times, lines)), inner * product(work.outside), minors)


def _by_shape(sheet: Worksheet, rows: Matrix, opening: Chain) -> Determinant | None:
    if len(rows) < 3 or is_triangular(rows):
        return None
    if nodes := vandermonde_nodes(rows):
        shown = tuple(map(sheet.term, nodes))
        gaps = [Group(b.minus(later, earlier)) for k, later in enumerate(shown) for earlier in shown[:k]]
        sizes = [sheet.term(later - earlier) for k, later in enumerate(nodes) for earlier in nodes[:k]]
        lines = [multiplied(sizes, algebraic=True)] if symbols(*nodes) else [Mul(tuple(gaps)), b.times(*sizes)]
        return _ended(sheet, Vandermonde(sheet.matrix(rows), shown), opening, lines, value_of(rows))
    if cut := next((own for own in cuts(rows) if 1 < own.height < len(rows) - 1), None):
        return _by_blocks(sheet, cut, opening)
    return _as_arrowhead(sheet, rows, opening) if len(rows) > 3 and is_arrowhead(rows) else None


def _by_blocks(sheet: Worksheet, cut: Blocks, opening: Chain) -> Determinant:
    blocks = [determinant(sheet, cut.at(corner), short=True) for corner in cut.squares]
    sign = [] if cut.is_falling else [Pow(b.MINUS_ONE, b.times(cut.height, cut.width))]
    are_small = len(cut.rows) == 4
    stages = [[own.chain.terms[k] for own in blocks] for k in ((0, 1, -1) if are_small else (0, -1))]
    lines: list[Term] = [Mul((*sign, *stages[0])), *(multiplied([*sign, *stage]) for stage in stages[1:])]
    words = ZeroBlock(sheet.matrix(cut.rows), cut.height, cut.empty[0])
    return _ended(sheet, words, opening, lines, value_of(cut.rows), () if are_small else tuple(blocks))


def _as_arrowhead(sheet: Worksheet, rows: Matrix, opening: Chain) -> Determinant:
    """The diagonal clears the first column. Where that would divide, the first row is expanded instead."""
    rest, shown = range(1, len(rows)), sheet.matrix(rows)
    multiples = [(-rows[k][0] / rows[k][k], k) for k in rest]
    if all(denominator(multiple) == 1 for multiple, _ in multiples):
        work = Reduction(sheet, rows, opening)
        work.operate(Arrowhead(shown, "det.move-arrowhead"), "column", [(0, multiples)])
        return _finished(work)
    entries, terms = shown.rows, [(False, cofactors.diagonal_product(sheet, rows))]
    for k in rest:
        terms.append((True, multiplied([entries[0][k], entries[k][0], *(entries[j][j] for j in rest if j != k)])))
    return _ended(sheet, Arrowhead(shown, "det.arrowhead"), opening, [cofactors.signed_sum(terms)], value_of(rows))


def _in_turn(moves: list[Message | Theorem]) -> Message | Theorem:
    return moves[0] if len(moves) == 1 else say("det.then", first=moves[0], rest=_in_turn(moves[1:]))


def det(sheet: Worksheet, goal: asked.Determinant, method: str | None) -> Work:
    name, rows = goal.matrix.name, goal.matrix.rows
    worked = determinant(sheet, rows, b.det(name), method=method)
    is_ours, method = method is None and len(rows) > 3, method or usual_method(rows)
    with sheet.inside(worked.how, worked.chain):
        worked.write_minors(sheet)
    sheet.answer(worked.chain.terms[-1])
    if not _has_large_entries(rows):
        _check(sheet, rows, name, method)
    is_direct = len(rows) <= 2 and method != "elimination" or is_triangular(rows)
    is_mixed = method == "elimination" and symbols(*goal.matrix.entries)  # operations, and expansion too
    return sheet.work(
        "det.title"
        if is_direct or is_mixed or is_ours or isinstance(worked.how, Vandermonde)
        else f"det.title-{method}",
        method,
    )


def _check(sheet: Worksheet, rows: Matrix, name: Term, method: str) -> None:
    """A small numeric determinant is done again another way."""
    if len(rows) == 3 and not is_triangular(rows) and not symbols(*(each for row in rows for each in row)):
        again = determinant(sheet, rows, method="cofactor" if method == "sarrus" else "sarrus", short=True)
        sheet.check(again.how, chain(b.det(name), *again.chain.terms[1:]))
