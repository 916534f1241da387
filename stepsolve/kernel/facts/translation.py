"""A fact about matrices that have entries, as a condition on the letters in those entries."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise, product

from stepsolve.exact import calculus
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, symbols, total
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.names import unknowns
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.formulas import Formula, all_of, any_of, negated, zero
from stepsolve.limits import spend
from stepsolve.meaning.setting import Setting, measured
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term, substitute

_MOST_MINORS = 500


class Translator:
    def __init__(self, value: Evaluator, setting: Setting) -> None:
        self.value, self.setting = value, setting

    def matrix(self, term: Term) -> Mat:
        return values.as_matrix(self.value(term))

    def __call__(self, fact: f.Fact) -> Formula:
        """A fact that speaks of what does not exist is false."""
        try:
            return self._condition(fact)
        except Undefined:
            return c.FALSE

    def _condition(self, fact: f.Fact) -> Formula:
        match fact:
            case f.Value(chain=chain) | f.Relation(chain):
                return self._relation(chain)
            case f.Property(subject, quality, holds):
                return _affirmed(has_quality(self.matrix(subject), quality), holds)
            case f.Pair(left, right, kind, holds):
                test = are_similar if kind == "similar" else are_congruent
                return _affirmed(test(self.matrix(left), self.matrix(right)), holds)
            case f.Independence(vectors, holds):
                return _affirmed(has_rank(Mat.beside(map(self.matrix, vectors)), len(vectors)), holds)
            case f.Spectrum(subject, roots):
                diagonal = Mat.of_diagonal(list(map(self.value.scalar, roots)))
                return have_one_polynomial(self.matrix(subject), diagonal)
            case f.Eigenvalue(subject, root, times):
                shifted = self.matrix(subject) - Mat.identity(self.matrix(subject).order, self.value.scalar(root))
                return all_of(map(zero, matrices.characteristic(shifted)[-times:]))
            case f.Inertia(subject, positive, negative):
                counts = list(map(self.value.scalar, (positive, negative)))
                ways = inertias(matrix := self.matrix(subject)).items()
                matching = (all_of((when, zero(counts[0] - p), zero(counts[1] - q))) for (p, q), when in ways)
                return all_of((has_quality(matrix, "symmetric"), any_of(matching)))
            case f.Solutions(equation, count, Sym() as unknown):
                return has_solutions(*self.linear_system([equation], unknown), count)
        raise Undecided("kernel.sign")

    def _relation(self, chain: Chain) -> Formula:
        if ranks := measured(chain.terms, "rank"):
            matrix = self.matrix(ranks[-1].args[0])
            ways = ((k, has_rank(matrix, k)) for k in range(min(matrix.shape) + 1))
            return any_of(all_of((when, self._with(chain, ranks[-1], k))) for k, when in ways if when != c.FALSE)
        ((left, link, right),) = chain.relations()
        gaps = values.entries(values.subtract(self.value(left), self.value(right)))
        if link.sign in ("=", "!="):
            return _affirmed(all_of(map(zero, gaps)), link.sign == "=")
        (gap,) = gaps
        return c.signed(gap, ALLOWED[link.sign])

    def _with(self, chain: Chain, rank: Term, count: int) -> Formula:
        return self._relation(
            Chain(tuple(substitute(side, {rank: b.term(count)}) for side in chain.terms), chain.links)
        )

    def linear_system(self, equations: Sequence[Chain], unknown: Sym) -> tuple[Mat, Mat]:
        """A and b, for the entries of the unknown row by row."""
        rows, columns = map(self.value.whole, self.setting.sizes[unknown])
        if not (rows and columns):
            raise Undecided("value.size-unknown")
        entries = unknowns(Sym("entry"), (rows, columns))
        value = self.value.binding({unknown.key: entries})
        gaps = [gap for own in equations for gap in values.entries(values.subtract(*map(value, own.terms)))]
        letters: list[Generator] = [letter for entry in entries for letter in symbols(entry)]
        matrix = Mat.of([calculus.derivative(gap, letter) for letter in letters] for gap in gaps)
        if not symbols(*matrix).isdisjoint(letters):
            raise Undecided("find.not-linear")
        return matrix, Mat.of([-calculus.substitute(gap, dict.fromkeys(letters, ZERO))] for gap in gaps)


def _affirmed(formula: Formula, holds: bool) -> Formula:
    return formula if holds else negated(formula)


def has_rank(matrix: Mat, count: int) -> Formula:
    pivots, rest = _cleared(matrix)
    return all_of((_has_rank_at_most(rest, count - pivots), negated(_has_rank_at_most(rest, count - pivots - 1))))


def _cleared(matrix: Mat) -> tuple[int, list[list[Scalar]]]:
    """How many pivots are numbers, and what is left beside them, without lines of zeros."""
    rows, pivots = [list(row) for row in dict.fromkeys(matrix.rows)], 0
    while place := next(_numbers(rows), None):
        lead = rows.pop(place[0])
        spend(len(rows) * len(lead))
        ratios = [row[place[1]] / lead[place[1]] for row in rows]
        rows = [[x - k * y for x, y in zip(row, lead, strict=True)] for k, row in zip(ratios, rows, strict=True)]
        pivots += 1
    columns = dict.fromkeys(column for column in zip(*filter(any, rows), strict=True) if any(column))
    return pivots, list(map(list, columns))


def _numbers(rows: list[list[Scalar]]) -> Iterator[tuple[int, int]]:
    return ((i, j) for i, row in enumerate(rows) for j, entry in enumerate(row) if not symbols(entry) and entry)


def _has_rank_at_most(rows: list[list[Scalar]], count: int) -> Formula:
    """Every minor of the next order is zero."""
    if count < 0 or not rows:
        return c.truth(count >= 0)
    matrix = Mat.of(rows)
    places = list(product(*(combinations(range(size), count + 1) for size in matrix.shape)))
    if len(places) > _MOST_MINORS:
        raise Undecided("find.too-long")
    spend(len(places) * (count + 1) ** 3)
    return all_of(zero(matrices.determinant(matrix.part(*place))) for place in places)


def have_one_rank(*group: Mat) -> Formula:
    counts = range(min(min(matrix.shape) for matrix in group) + 1)
    return any_of(all_of(has_rank(matrix, count) for matrix in group) for count in counts)


def has_solutions(matrix: Mat, right: Mat, count: f.Count) -> Formula:
    is_solvable = c.TRUE if right.is_zero else have_one_rank(matrix, Mat.beside((matrix, right)))
    if count in ("none", "some"):
        return _affirmed(is_solvable, count == "some")
    return all_of((is_solvable, _affirmed(has_rank(matrix, matrix.shape[1]), count == "one")))


def have_one_polynomial(left: Mat, right: Mat) -> Formula:
    if left.shape != right.shape:
        return c.FALSE
    return all_of(zero(x - y) for x, y in zip(*map(matrices.characteristic, (left, right)), strict=True))


def _powers(matrix: Mat, count: int) -> list[Mat]:
    return list(accumulate([Mat.identity(matrix.order), *[matrix] * (count - 1)], Mat.__matmul__))


def _of_powers(matrix: Mat) -> Mat:
    """Its rank is the degree of the minimal polynomial."""
    return Mat.of(map(list, _powers(matrix, matrix.order)))


def _hankel(matrix: Mat) -> Mat:
    """Its rank is the number of distinct eigenvalues."""
    traces = [total(power.diagonal) for power in _powers(matrix, 2 * matrix.order - 1)]
    return Mat.of(traces[k : k + matrix.order] for k in range(matrix.order))


def _commutator(left: Mat, right: Mat) -> Mat:
    """The matrix of X ↦ AX − XB."""
    places = list(product(range(left.order), repeat=2))
    return Mat.of(
        [(left.rows[i][k] if j == m else ZERO) - (right.rows[m][j] if i == k else ZERO) for k, m in places]
        for i, j in places
    )


def are_similar(left: Mat, right: Mat) -> Formula:
    """Up to order 3, the degree of the minimal polynomial settles it; beyond, the ranks of Byrnes and Gauger."""
    same = have_one_polynomial(left, right)
    if same == c.FALSE or left == right or left == left.T and right == right.T:
        return same
    if left.order <= 3:
        return all_of((same, have_one_rank(_of_powers(left), _of_powers(right))))
    return all_of((same, have_one_rank(_commutator(left, left), _commutator(left, right), _commutator(right, right))))


def inertias(matrix: Mat) -> dict[tuple[int, int], Formula]:
    """Of a symmetric matrix, by Descartes' rule, which is exact where all the roots are real."""
    coefficients = matrices.characteristic(matrix)
    options = [[(side, c.signed(own, frozenset([side]))) for side in (1, 0, -1)] for own in coefficients]
    ways: dict[tuple[int, int], list[Formula]] = {}
    for chosen in product(*([pair for pair in own if pair[1] != c.FALSE] for own in options)):
        spend(20)
        positive, negative = (_changes([side * turn**k for k, (side, _) in enumerate(chosen)]) for turn in (1, -1))
        if positive + negative == max(k for k, (side, _) in enumerate(chosen) if side):
            ways.setdefault((positive, negative), []).append(all_of(when for _, when in chosen))
    return {counts: any_of(whens) for counts, whens in ways.items()}


def _changes(signs: list[int]) -> int:
    return sum(x != y for x, y in pairwise(filter(None, signs)))


def are_congruent(left: Mat, right: Mat) -> Formula:
    symmetries = [has_quality(matrix, "symmetric") for matrix in (left, right)]
    if c.TRUE not in symmetries:
        raise Undecided("kernel.sign")
    ways = inertias(right)
    alike = (all_of((when, ways[counts])) for counts, when in inertias(left).items() if counts in ways)
    return all_of((*symmetries, any_of(alike)))


def has_quality(matrix: Mat, quality: f.Quality) -> Formula:
    match quality:
        case "symmetric":
            return all_of(map(zero, matrix - matrix.T))
        case "diagonal":
            return all_of(map(zero, matrix - Mat.of_diagonal(matrix.diagonal)))
        case "orthogonal":
            return all_of(map(zero, matrix.T @ matrix - Mat.identity(matrix.order, ONE)))
        case "invertible":
            return negated(zero(matrices.determinant(matrix)))
        case "full-row-rank" | "full-column-rank":
            return has_rank(matrix, matrix.shape[quality == "full-column-rank"])
        case "positive-definite":
            corners = (matrix.part(range(k + 1), range(k + 1)) for k in range(matrix.order))
            minors = (c.signed(matrices.determinant(corner), ALLOWED[">"]) for corner in corners)
            return all_of((has_quality(matrix, "symmetric"), *minors))
        case "repeated-eigenvalue" | "distinct-eigenvalues":
            return _affirmed(zero(matrices.determinant(_hankel(matrix))), quality == "repeated-eigenvalue")
        case "diagonalizable":
            return c.TRUE if matrix == matrix.T else have_one_rank(_of_powers(matrix), _hankel(matrix))
    raise Undecided("kernel.sign")
