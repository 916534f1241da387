"""Convex functions and sets, and Jensen's inequality."""

from collections.abc import Mapping, Sequence
from typing import Any

from stepsolve.exact.domains import standard
from stepsolve.exact.numbers import Scalar, total
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.rules import require
from stepsolve.kernel.rules.convexity_shapes import check_convexity
from stepsolve.kernel.rules.convexity_signs import holds_at, is_so, value_at, with_domain
from stepsolve.model.certificates import Convexity, Program
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, substitute

Chord = Mapping[str, Any]  # the points a and b, and the weight t of a
_BROKEN = {"=": ("!=",), "!=": ("=",), "<=": (">",), "<": (">=",)}


def function(
    scope: Scope, program: Program, proof: Convexity | None, kind: str, witness: Mapping[str, Chord] | None, **_: object
) -> None:
    """A function is convex or concave by a certificate. It is neither if its domain is not convex, or if its graph
    is above one chord and below another."""
    conditions = with_domain(program.constraints, program.objective)
    require((witness is not None) == (kind == "neither"), "the witness")
    if witness is not None and set(witness) == {"outside"}:
        _leaves(conditions, program, witness["outside"])
    elif witness is not None:
        require(set(witness) == {"not_convex", "not_concave"}, "both witnesses")
        for key, side in (("not_convex", ">"), ("not_concave", "<")):
            points, weight = _chord(conditions, program, witness[key]), witness[key]["t"]
            require(holds_at(conditions, points[2]), "the point between")
            a, b, between = (value_at(program.objective, each) for each in points)
            require(is_so(between - weight * a - (1 - weight) * b, side), "the broken inequality")
    elif kind != "undecided":
        require(proof and [each.kind for each in proof.shapes] == [kind], "the kind")
        assert proof is not None
        _region, solved = check_convexity(proof, conditions, program.variables, whole=True)
        require(not scalar_of(substitute(program.objective, solved)) - scalar_of(proof.shapes[0].term), "the function")


def region(
    scope: Scope, program: Program, proof: Convexity | None, kind: str, witness: Mapping[str, Chord] | None, **_: object
) -> None:
    """A set is convex by a certificate, and is not if a segment between two of its points leaves it."""
    conditions = with_domain(program.constraints)
    require(kind == ("nonconvex" if witness else "convex" if proof else "undecided"), "the kind")
    if witness:
        _leaves(conditions, program, witness["outside"])
    elif proof:
        check_convexity(proof, conditions, program.variables, whole=True)


def _chord(conditions: list[Chain], program: Program, chord: Chord) -> list[dict[Sym, Scalar]]:
    a, b, weight = chord["a"], chord["b"], chord["t"]
    points = [
        dict(zip(program.variables, each, strict=True)) for each in (a, b, a.scaled(weight) + b.scaled(1 - weight))
    ]
    require(is_so(weight * (1 - weight), ">") and all(holds_at(conditions, each) for each in points[:2]), "the ends")
    return points


def _leaves(conditions: list[Chain], program: Program, chord: Chord) -> None:
    between = _chord(conditions, program, chord)[2]
    broken = (is_so(value_at(term, between), *_BROKEN[sign]) for term, sign in map(standard, conditions))
    require(any(broken), "the point outside")


def jensen(
    scope: Scope,
    program: Program,
    points: Sequence[Mat],
    weights: Mat,
    f_of_mean: Scalar,
    mean_of_f: Scalar,
    **_: object,
) -> None:
    """Both sides of Jensen's inequality, for weights that are not negative and add up to one."""
    require(all(is_so(each, ">=") for each in weights) and not total(weights) - 1, "the weights")
    mean = Mat.beside(points) @ weights
    places = [dict(zip(program.variables, each, strict=True)) for each in (*points, mean)]
    require(all(holds_at(with_domain((), program.objective), each) for each in places), "the domain")
    *values, middle = (value_at(program.objective, each) for each in places)
    require(not middle - f_of_mean, "the value at the mean")
    require(not total(w * value for w, value in zip(weights, values, strict=True)) - mean_of_f, "the mean value")
