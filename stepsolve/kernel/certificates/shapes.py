"""The calculus of convex functions and sets: each rule of a certificate, checked on its own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from stepsolve.exact.decide import ascending
from stepsolve.exact.domains import domain_of, has_kink, is_monotone_along_lines, smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols, total
from stepsolve.exact.polynomials import Unknowns, affine_row, gradient, has_degree
from stepsolve.exact.radicals import absolute, sqrt
from stepsolve.exact.scalars import function, power, scalar_of
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known, sample_points, sign_at
from stepsolve.kernel.certificates.conditions import as_gap, fact_of, holds_at, is_so, put_in, value_at
from stepsolve.kernel.core.citing import require, required
from stepsolve.model.certificates import Convexity, Piece, Shape
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term

SIDES = {"convex": {1}, "concave": {-1}, "affine": {1, -1}}  # the signs s for which s·f is convex


@dataclass(frozen=True)
class Region:
    """A convex set. The facts of ``interior`` hold on a convex part of it that is dense in it."""

    unknowns: Unknowns
    known: Known
    interior: tuple[Fact, ...] = ()

    @property
    def inside(self) -> Known:
        return self.known.given(*self.interior)

    def shows(self, value: Scalar, sign: str) -> bool:
        return self.known.shows(value, ALLOWED[sign])

    def given(self, fact: Fact) -> "Region":
        return replace(self, known=self.known.given(fact))


def hessian_of(value: Scalar, unknowns: Unknowns) -> Mat:
    return Mat.of(gradient(first, unknowns) for first in gradient(value, unknowns))


def is_definite(matrix: Mat, known: Known) -> bool:
    """Sylvester's criterion, or a positive diagonal and nothing else."""
    if matrix.is_diagonal and all(known.shows(entry, ALLOWED[">"]) for entry in matrix.diagonal):
        return True
    corners = (matrix.part(range(k + 1), range(k + 1)) for k in range(matrix.order))
    return all(known.shows(matrices.determinant(each), ALLOWED[">"]) for each in corners)


def is_semidefinite(matrix: Mat, known: Known) -> bool:
    """No principal minor is negative; for numbers, the characteristic polynomial alternates in sign."""
    if not symbols(*matrix):
        return all(is_so(each, ">=") for each in matrices.characteristic(matrix.scaled(-ONE)))
    size = matrix.order
    diagonal = not any(matrix.rows[i][j] for i in range(size) for j in range(i))
    chosen = (each for k in range(1 if diagonal else size) for each in itertools.combinations(range(size), k + 1))
    minors = (matrices.determinant(matrix.part(each, each)) for each in chosen)
    return not diagonal and is_definite(matrix, known) or all(known.shows(each, ALLOWED[">="]) for each in minors)


def check_shape(shape: Shape, region: Region) -> None:
    """The term is defined on the region, and is of its kind there."""
    require(all(region.known.shows(*fact_of(each)) for each in domain_of(shape.term)), "the function's domain")
    for part in shape.parts:
        check_shape(part, region)
    value = scalar_of(shape.term)
    if shape.rule == "affine":
        require(has_degree(1, value, region.unknowns), "an affine function")
    elif shape.rule == "hessian":
        _check_hessian(shape, value, region)
    else:
        rebuilt, sides = _composed(shape, value, region)
        require(not rebuilt - value and SIDES[shape.kind] <= sides, f"the rule for {shape.rule}")


def _check_hessian(shape: Shape, value: Scalar, region: Region) -> None:
    """A continuous function is convex if it is smooth, with a semidefinite Hessian, on a dense convex part."""
    inside = region.inside
    smooth = not has_kink(shape.term) and all(inside.shows(*fact_of(each)) for each in smooth_domain(shape.term))
    require(smooth, "smoothness")
    matrix = hessian_of(value, tuple(each for each in region.unknowns if each in symbols(value)))
    require(all(is_semidefinite(matrix.scaled(ONE * side), inside) for side in SIDES[shape.kind]), "the Hessian")


def _composed(shape: Shape, value: Scalar, region: Region) -> tuple[Scalar, set[int]]:
    """What the rule makes of the parts, and the sides on which that is convex."""
    parts, numbers = [scalar_of(each.term) for each in shape.parts], shape.numbers
    sides = [SIDES[each.kind] for each in shape.parts]
    common = {1, -1}.intersection(*sides)
    require(all(symbols(each).isdisjoint(region.unknowns) for each in numbers), "constant weights")
    match shape.rule:
        case "sum":
            turns = [1 if region.shows(w, ">=") else -1 if region.shows(w, "<=") else 0 for w in numbers]
            kept = {
                s
                for s in (1, -1)
                if all(len(own) == 2 or s * turn in own for turn, own in zip(turns, sides, strict=True))
            }
            return total(w * u for w, u in zip(numbers, parts, strict=True)), kept
        case "max" | "min":
            return function(shape.rule, parts), common & {1 if shape.rule == "max" else -1}
        case "exp" | "ln":
            return function(shape.rule, parts), common & {1 if shape.rule == "exp" else -1}
        case "log-sum-exp":
            require(all(is_so(w, ">") for w in numbers), "positive weights")
            inside = total(w * function("exp", [u]) for w, u in zip(numbers, parts, strict=True))
            return function("ln", [inside]), common & {1}
        case "signed":  # |u| is u where u is not negative
            require(not absolute(parts[0]) - value and region.shows(parts[0], ">="), "the sign inside the bars")
            return value, common
        case "norm":
            return _norm(parts, numbers), {1} if len(common) == 2 else set()
    base, exponent = parts[0], numbers[0]
    if len(common) == 2 and exponent > 0 and exponent % 2 == 0:
        return power(base, exponent), {1}
    require(region.shows(base, ">" if exponent < 0 else ">="), "the sign of the base")
    needed, side = (1, 1) if exponent >= 1 else (-1, -1) if exponent > 0 else (-1, 1)
    return power(base, exponent), {side} if needed in common else set()


def _norm(parts: list[Scalar], numbers: Sequence[Scalar]) -> Scalar:
    """(Σ wᵢ|uᵢ|ᵖ)^(1/p), with p at least 1."""
    order, *weights = numbers
    require(is_so(order - 1, ">=") and all(is_so(w, ">") for w in weights), "the order and weights of a norm")
    sizes = parts if isinstance(order, Fraction) and order % 2 == 0 else list(map(absolute, parts))
    return power(total(w * power(u, order) for w, u in zip(weights, sizes, strict=True)), 1 / order)


def check_piece(piece: Piece, region: Region) -> tuple[Region, Region]:
    """Where the piece's shape is shown, and the part of the region where the condition holds, which is convex too."""
    value, allowed = fact = fact_of(piece.condition)
    require(all(region.known.shows(*fact_of(each)) for each in domain_of(*piece.condition.terms)), "a domain")
    if piece.rule == "implied":
        require(region.known.shows(value, allowed), "a condition that the others imply")
    elif piece.rule == "interval":
        _check_interval(fact, region)
    elif piece.rule == "monotone":  # on any line, such a function is on one side of zero along an interval
        is_monotone = is_monotone_along_lines(as_gap(piece.condition)[0], region.unknowns)
        require(is_monotone and allowed != ALLOWED["!="], "a monotone function")
    else:
        shape = required(piece.shape, Shape, "the shape of the constraint")
        region = _check_sublevel(piece, scalar_of(shape.term), region)
        check_shape(shape, region)
        flat = allowed == {0} and piece.rule == "sublevel"
        require(SIDES[shape.kind] >= ({1, -1} if flat else {1}), "a convex constraint")
        return region, region.given((scalar_of(shape.term), allowed)).given(fact)
    return region, region.given(fact)


def _check_sublevel(piece: Piece, function: Scalar, region: Region) -> Region:
    """On the region, the condition says just that the function is at most zero, below it, or equal to it."""
    value, allowed = fact_of(piece.condition)
    helpers = list(map(scalar_of, piece.helpers))
    require(1 not in allowed and (allowed != {0} or piece.rule in ("sublevel", "one-sided")), "the kind of relation")
    if piece.rule == "sublevel":
        require(not function - value, "the constraint's function")
    elif piece.rule == "one-sided":  # what is never negative is zero just where it is not positive
        require(allowed == {0} and function in (value, -value) and region.shows(function, ">="), "a one-sided function")
    elif piece.rule == "cone":  # q ≤ r² with r ≥ 0 says √q ≤ r
        q, r = helpers
        require(not q - r * r - value and not sqrt(q) - r - function, "the square roots")
        require(region.shows(q, ">=") and region.shows(r, ">="), "the signs under the squares")
    else:  # b − ay ≤ 0 says b/a − y ≤ 0 where a > 0, and with b > 0 it rules out a = 0
        a, y, b = helpers
        require(not b - a * y - value and not function * a - value, "the division")
        if not region.shows(a, ">"):
            require(has_degree(1, a, region.unknowns) and region.shows(a, ">="), "the divisor")
            require(region.shows(b, ">" if 0 in allowed else ">="), "that the divisor is not zero")
            return region.given((a, ALLOWED[">"]))
    return region


def _check_interval(fact: Fact, region: Region) -> None:
    """With the other conditions on its one variable, the condition holds on an interval."""
    require(len(symbols(fact[0])) == 1, "one variable")
    (unknown,) = symbols(fact[0])
    facts = [fact, *(each for each in region.known.facts if symbols(each[0]) == {unknown})]
    points = sorted(sample_points([value for value, _ in facts], unknown), key=ascending)
    inside = [all(sign_at(value, unknown, at) in allowed for value, allowed in facts) for at in points]
    require(sum(key for key, _ in itertools.groupby(inside)) <= 1, "an interval")


def check_convexity(proof: Convexity, conditions: list[Chain], variables: tuple[Sym, ...], whole: bool = False) -> None:
    """A convex set that holds every point with the conditions (and, if ``whole``, no other), and shapes on it."""
    check_solved(proof.solved, conditions, tuple(map(symbol, variables)))
    stated, used = put_in(conditions, dict(proof.solved)), {piece.condition for piece in proof.pieces}
    require(used == stated if whole else used <= stated, "the conditions")
    regions_of(proof, variables)


@lru_cache(maxsize=8)  # each sentence of an explanation cites the whole proof
def regions_of(proof: Convexity, variables: tuple[Sym, ...]) -> dict[Shape, Region]:
    """Check each piece and each shape. For each shape, and each of its parts, the region where it is shown."""
    inner = dict(zip(variables, proof.inner, strict=True)) if proof.inner else None
    require(inner is None or holds_at((piece.condition for piece in proof.pieces), inner), "the inner point")
    region, regions = Region(tuple(map(symbol, variables)), Known((), proof.lemmas)), dict[Shape, Region]()
    for piece in proof.pieces:
        before, region = check_piece(piece, region)
        regions |= dict.fromkeys(_with_parts(piece.shape), before) if piece.shape else {}
        if inner and piece.rule == "sublevel" and is_so(value_at(term := as_gap(piece.condition)[0], inner), "<"):
            region = replace(region, interior=(*region.interior, (scalar_of(term), ALLOWED["<"])))
    for shape in proof.shapes:
        check_shape(shape, region)
        regions |= dict.fromkeys(_with_parts(shape), region)
    return regions


def _with_parts(shape: Shape) -> list[Shape]:
    return [shape, *(inner for part in shape.parts for inner in _with_parts(part))]


def check_solved(solved: Sequence[tuple[Sym, Term]], conditions: list[Chain], unknowns: Unknowns) -> None:
    """Each substitution is a combination of the affine equations, and is in the remaining variables alone."""
    if not solved:
        return
    flat = [value for value, allowed in map(fact_of, conditions) if allowed == {0} and has_degree(1, value, unknowns)]
    values = [scalar_of(term) for _, term in solved]
    gaps = [scalar_of(name) - value for (name, _), value in zip(solved, values, strict=True)]
    require(symbols(*values).isdisjoint(symbol(name) for name, _ in solved), "the remaining variables")
    require(all(has_degree(1, each, unknowns) for each in gaps), "affine substitutions")
    rows = [affine_row(each, unknowns) for each in (ZERO, *flat, *gaps)]
    require(rank(rows) == rank(rows[: len(flat) + 1]), "what the equations give")


def rank(rows: Sequence[Sequence[Scalar]]) -> int:
    return len(matrices.reduce(Mat.of(rows), lambda pivot: is_so(pivot, "!="))[1]) if rows and rows[0] else 0
