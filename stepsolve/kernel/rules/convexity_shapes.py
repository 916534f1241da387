"""The calculus of convex functions and sets: each rule of a certificate, checked on its own."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from stepsolve.exact.decide import ascending
from stepsolve.exact.domains import domain_of, has_kink, smooth_domain, standard
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols, total
from stepsolve.exact.polynomials import Unknowns, affine_row, gradient, has_degree
from stepsolve.exact.radicals import absolute, sqrt
from stepsolve.exact.scalars import function, power, scalar_of
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known, sample_points, sign_at
from stepsolve.kernel.rules import require
from stepsolve.kernel.rules.convexity_signs import fact_of, holds_at, is_so, value_at
from stepsolve.model.certificates import Convexity, Piece, Shape
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Sym, Term, substitute

SIDES = {"convex": {1}, "concave": {-1}, "affine": {1, -1}}  # the signs s for which s·f is convex


@dataclass(frozen=True)
class Region:
    """A convex set. The facts of ``interior`` hold on a convex part of it that is dense in it."""

    unknowns: Unknowns
    known: Known
    interior: tuple[Fact, ...] = ()

    def shows(self, value: Scalar, sign: str) -> bool:
        return self.known.shows(value, ALLOWED[sign])

    def given(self, fact: Fact) -> "Region":
        return replace(self, known=self.known.given(fact))


def hessian_of(value: Scalar, unknowns: Unknowns) -> Mat:
    return Mat.of(gradient(first, unknowns) for first in gradient(value, unknowns))


def is_definite(matrix: Mat, known: Known) -> bool:
    """Sylvester's criterion."""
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
    inside = region.known.given(*region.interior)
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


def check_piece(piece: Piece, region: Region) -> Region:
    """The part of the region where the condition holds, which is convex too."""
    value, allowed = fact = fact_of(piece.condition)
    require(all(region.known.shows(*fact_of(each)) for each in domain_of(*piece.condition.terms)), "a domain")
    if piece.rule == "implied":
        require(region.known.shows(value, allowed), "a condition that the others imply")
    elif piece.rule == "interval":
        _check_interval(fact, region)
    else:
        assert piece.shape is not None
        region = _check_sublevel(piece, scalar_of(piece.shape.term), region)
        check_shape(piece.shape, region)
        flat = allowed == {0} and piece.rule == "sublevel"
        require(SIDES[piece.shape.kind] >= ({1, -1} if flat else {1}), "a convex constraint")
        region = region.given((scalar_of(piece.shape.term), allowed))
    return region.given(fact)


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


def check_convexity(
    proof: Convexity, conditions: list[Chain], variables: Sequence[Sym], whole: bool = False
) -> tuple[Region, dict[Term, Term]]:
    """A convex set that holds every point with the conditions (and, if ``whole``, no other), and shapes on it."""
    solved: dict[Term, Term] = dict(proof.solved)
    unknowns: Unknowns = tuple(map(symbol, variables))
    _check_solved(proof, conditions, unknowns)
    stated = {relation(substitute(a, solved), link.sign, substitute(b, solved)) for each in conditions
              for a, link, b in each.relations()}  # fmt: skip
    used = {each.condition for each in proof.pieces}
    require(used == stated if whole else used <= stated, "the conditions")
    inner = dict(zip(variables, proof.inner, strict=True)) if proof.inner else None
    require(inner is None or holds_at((each.condition for each in proof.pieces), inner), "the inner point")
    region = Region(unknowns, Known((), proof.lemmas))
    for piece in proof.pieces:
        region, term = check_piece(piece, region), standard(piece.condition)[0]
        if inner and piece.rule == "sublevel" and is_so(value_at(term, inner), "<"):
            region = replace(region, interior=(*region.interior, (scalar_of(term), ALLOWED["<"])))
    for shape in proof.shapes:
        check_shape(shape, region)
    return region, solved


def _check_solved(proof: Convexity, conditions: list[Chain], unknowns: Unknowns) -> None:
    """Each substitution is a combination of the affine equations, and is in the remaining variables alone."""
    if not proof.solved:
        return
    flat = [value for value, allowed in map(fact_of, conditions) if allowed == {0} and has_degree(1, value, unknowns)]
    values = [scalar_of(term) for _, term in proof.solved]
    gaps = [scalar_of(name) - value for (name, _), value in zip(proof.solved, values, strict=True)]
    require(symbols(*values).isdisjoint(symbol(name) for name, _ in proof.solved), "the remaining variables")
    require(all(has_degree(1, each, unknowns) for each in gaps), "affine substitutions")
    rows = [affine_row(each, unknowns) for each in (ZERO, *flat, *gaps)]
    require(rank(rows) == rank(rows[: len(flat) + 1]), "what the equations give")


def rank(rows: Sequence[Sequence[Scalar]]) -> int:
    return len(matrices.reduce(Mat.of(rows), lambda pivot: is_so(pivot, "!="))[1]) if rows and rows[0] else 0
