"""Convex functions and sets."""

import itertools
from collections.abc import Sequence
from functools import lru_cache

from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Scalar, symbols, total
from stepsolve.exact.polynomials import Unknowns, has_degree
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.certificates.conditions import as_gap, breaks, fact_of, holds_at, is_so, with_domain
from stepsolve.kernel.certificates.minimum import Numbers
from stepsolve.kernel.certificates.shapes import (
    Region,
    check_convexity,
    check_solved,
    hessian_of,
    is_definite,
    regions_of,
)
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.programs import function_at, general, program_of, require_start, values_of
from stepsolve.model.certificates import Convexity, Program, Shape
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.model.theorems import convexity as said
from stepsolve.questions.convexity import Jensen

_WANTED = {"<=": "nonpositive", "<": "negative", "=": "zero", "!=": "nonzero"}


def conditions_of(at: Place) -> list[Chain]:
    return list(_conditions(program_of(at)))


@lru_cache(maxsize=8)  # most sentences of a solution need them
def _conditions(program: Program) -> tuple[Chain, ...]:
    return tuple(with_domain(program.constraints, program.objective))


def named(point: Numbers, at: Place) -> dict[Sym, Scalar]:
    return dict(zip(program_of(at).variables, point, strict=True))


def chord_of(chord: said.Chord, at: Place) -> tuple[Numbers, Numbers, Numbers]:
    """The ends, which meet the problem's conditions, and the point halfway between them."""
    first, second, middle = (values_of(point, at) for point in (chord.first, chord.second, chord.middle))
    require(not any(a + b - 2 * m for a, b, m in zip(first, second, middle, strict=True)), "the midpoint")
    require(all(holds_at(conditions_of(at), named(end, at)) for end in (first, second)), "the ends")
    return first, second, middle


def require_leaving(chord: said.Chord, at: Place) -> None:
    middle = named(chord_of(chord, at)[2], at)
    require(any(breaks(condition, middle) for condition in conditions_of(at)), "the point outside")


def require_bending(chord: said.Chord, side: str, at: Place) -> None:
    points = chord_of(chord, at)
    require(holds_at(conditions_of(at), named(points[2], at)), "the point between")
    first, second, middle = (function_at(program_of(at).objective, point, at) for point in points)
    require(is_so(middle - (first + second) / 2, side), "the broken inequality")


def restricted(function: Term, solved: Sequence[tuple[Sym, Term]], at: Place) -> Scalar:
    """The function, with the solved variables put in."""
    values = {name: general(name, at) for name in program_of(at).variables} | {
        name: general(own, at) for name, own in solved
    }
    return function_at(function, list(values.values()), at)


def _unknowns(at: Place) -> Unknowns:
    return tuple(map(symbol, program_of(at).variables))


def _region(proof: Convexity, shape: Shape, function: Term, at: Place) -> Region:
    """Where the proof shows the shape, which is that of the function."""
    regions = regions_of(proof, program_of(at).variables)
    require(shape in regions and not general(function, at) - general(shape.term, at), "a shape of the proof")
    return regions[shape]


def _hessian(shape: Shape, at: Place) -> tuple[Mat, Unknowns]:
    """Of the shape's term or, if that is concave, of its opposite; in the variables that it has."""
    require(shape.rule == "hessian", "the rule")
    value = general(shape.term, at) * (ONE if shape.kind == "convex" else -ONE)
    unknowns = tuple(unknown for unknown in _unknowns(at) if unknown in symbols(value))
    return hessian_of(value, unknowns), unknowns


@checks(said.Composed)
def _(theorem: said.Composed, at: Place) -> None:
    shape = theorem.shape
    _region(theorem.proof, shape, theorem.function, at)
    weights = (
        [w for w, part in zip(shape.numbers, shape.parts, strict=True) if part.rule != "affine"]
        if shape.rule == "sum"
        else []
    )
    require(shape.rule != "hessian" and theorem.negative == any(is_so(w, "<") for w in weights), "the rule")


@checks(said.Affine)
def _(theorem: said.Affine, at: Place) -> None:
    require(has_degree(1, general(theorem.function, at), _unknowns(at)), "an affine function")


@checks(said.Hessian)
def _(theorem: said.Hessian, at: Place) -> None:
    truth = hessian_of(general(theorem.function, at), tuple(map(symbol, theorem.variables)))
    require(truth.equals(at.matrix(theorem.line.terms[-1])), "the Hessian")


@checks(said.Curved)
def _(theorem: said.Curved, at: Place) -> None:
    region, (matrix, unknowns) = (
        _region(theorem.proof, theorem.shape, theorem.function, at),
        _hessian(theorem.shape, at),
    )
    require(theorem.varies == bool(symbols(*matrix)), "whether the Hessian varies")
    require(theorem.test != "second" or matrix.order == 1, "one variable")
    require(theorem.test != "diagonal" or matrix.is_diagonal, "a diagonal Hessian")
    if theorem.strict or theorem.test == "leading":
        require(is_definite(matrix, region.inside), "a definite Hessian")
    starts = [general(line.terms[0], at) for line in theorem.lines]
    if theorem.test == "squares":
        column = Mat.of([unknown.value()] for unknown in unknowns)
        require(not any(start - total(column.T @ matrix @ column) for start in starts), "the quadratic form")
    elif starts:
        subsets = (rows for k in range(matrix.order) for rows in itertools.combinations(range(matrix.order), k + 1))
        wanted = (rows for rows in subsets if theorem.test != "leading" or rows[-1] == len(rows) - 1)
        minors = [matrices.determinant(matrix.part(rows, rows)) for rows in wanted]
        require(all(any(not start - minor for minor in minors) for start in starts), "the minors")


@checks(said.OfKind)
def _(theorem: said.OfKind, at: Place) -> None:
    region, term = _region(theorem.proof, theorem.shape, theorem.function, at), theorem.shape.term
    if theorem.strictly:
        matrix, unknowns = _hessian(theorem.shape, at)
        require(
            len(unknowns) == len(names_in(term)) and domain_of(term) == smooth_domain(term), "no flat direction or edge"
        )
        require(is_definite(matrix, region.inside), "a definite Hessian")


@checks(said.Eliminated)
def _(theorem: said.Eliminated, at: Place) -> None:
    check_solved(theorem.solved, conditions_of(at), _unknowns(at))


@checks(said.Becomes)
def _(theorem: said.Becomes, at: Place) -> None:
    require(not restricted(theorem.name, theorem.solved, at) - general(theorem.term, at), "the function")


@checks(said.HalfSpaces)
def _(theorem: said.HalfSpaces, at: Place) -> None:
    conditions = theorem.conditions.chains
    require(set(conditions) <= {piece.condition for piece in theorem.proof.pieces}, "conditions of the proof")
    regions_of(theorem.proof, program_of(at).variables)
    require(all(has_degree(1, fact_of(condition)[0], _unknowns(at)) for condition in conditions), "affine conditions")


@checks(said.KeepsConvex)
def _(theorem: said.KeepsConvex, at: Place) -> None:
    require(theorem.piece in theorem.proof.pieces, "a piece of the proof")
    regions_of(theorem.proof, program_of(at).variables)


@checks(said.ConvexSet)
def _(theorem: said.ConvexSet, at: Place) -> None:
    check_convexity(theorem.proof, conditions_of(at), program_of(at).variables, theorem.whole)


@checks(said.Midpoint)
def _(theorem: said.Midpoint, at: Place) -> None:
    chord_of(theorem.chord, at)


@checks(said.Bends)
def _(theorem: said.Bends, at: Place) -> None:
    require_bending(theorem.chord, ">" if theorem.refutes == "convex" else "<", at)


@checks(said.AsFunction)
def _(theorem: said.AsFunction, at: Place) -> None:
    require(theorem.condition in conditions_of(at), "a condition of the problem")
    gap, sign = as_gap(theorem.condition)
    require(_WANTED[sign] == theorem.wanted and not general(gap, at) - general(theorem.function, at), "the function")


@checks(said.Leaves)
def _(theorem: said.Leaves, at: Place) -> None:
    require_leaving(theorem.chord, at)


@checks(said.ChordOfFunction)
def _(theorem: said.ChordOfFunction, at: Place) -> None:
    first, second, middle = (function_at(program_of(at).objective, point, at) for point in chord_of(theorem.chord, at))
    require_start(theorem.line, (first + second) / 2, at)
    require(not at.scalar(theorem.line.terms[-1]) - middle, "the value at the middle")


@checks(said.PointOfSet)
def _(theorem: said.PointOfSet, at: Place) -> None:
    is_chord, constraints = isinstance(theorem.place, said.Chord), program_of(at).constraints
    point = chord_of(theorem.place, at)[2] if isinstance(theorem.place, said.Chord) else values_of(theorem.place, at)
    require(not is_chord or holds_at(conditions_of(at), named(point, at)), "a midpoint in the set")
    for constraint, function, line in zip(constraints, theorem.functions, theorem.lines, strict=True):
        require(not fact_of(constraint)[0] - general(function, at), "the constraint's function")
        require_start(line, function_at(function, point, at), at)


@checks(said.ConvexCombination)
def require_convex_combination(theorem: said.ConvexCombination, at: Place) -> None:
    weights = list(map(at.scalar, at.asked(Jensen).weights))
    require(all(is_so(weight, ">=") for weight in weights) and not total(weights) - 1, "the weights")


@checks(said.Box)
def require_in_box(theorem: said.Box, at: Place) -> None:
    points = (named(list(map(at.scalar, point)), at) for point in at.asked(Jensen).points)
    require(all(holds_at(theorem.conditions.chains, point) for point in points), "points in the box")
