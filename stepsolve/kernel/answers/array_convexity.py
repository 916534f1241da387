"""Convexity of a function of vectors and matrices of any size."""

from stepsolve.kernel.certificates.conditions import as_gap
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.array_convexity import Bending
from stepsolve.model.terms import Add, Mul, Sym
from stepsolve.model.theorems.array_convexity import Square
from stepsolve.questions.array_convexity import KindOfArrays, Pieces


@checks(KindOfArrays)
def _(goal: KindOfArrays, answer: Pieces, at: Place) -> None:
    """A sum of convex functions is convex, on any convex part of their domain."""
    bending, program, smooth = Bending(at), goal.arrays.program, answer.smooth
    for gap, sign in map(as_gap, program.constraints):
        require(sign != "!=", "a convex set")
        bending.require_affine(gap)
    terms = [*(theorem.part.term for theorem in answer.parts), *([smooth.function] if smooth else [])]
    bending.require_equal(program.objective, Add(tuple(terms)), "the sum of the parts")
    for theorem in answer.parts:
        bending.require_part(theorem)
    if smooth:
        bending.require_smooth(smooth)
    require(list(answer.positive) == bending.positive, "the domain")
    bends = {own.is_convex for own in answer.parts if own.part.outer != "affine"} | (
        {smooth.is_convex} if smooth else set()
    )
    require(bends == {"affine": set(), "convex": {True}, "concave": {False}}[answer.kind], "the kind")
    if answer.strictly:
        require(smooth and any(_is_definite(own, smooth.direction, bending) for own in smooth.squares), "strictness")


def _is_definite(square: Square, direction: Sym, bending: Bending) -> bool:
    """Whether the square is zero only where the direction is."""
    match square.base:
        case Mul((matrix, last)) if last == direction:
            is_one_to_one = bending.arrays.has(matrix, "full-column-rank", "invertible", "positive-definite")
        case base:
            is_one_to_one = base == direction
    is_definite = not square.middle or bending.algebra.matrices.is_definite(bending.algebra(square.middle))
    return is_one_to_one and is_definite and not square.scores and bending.has_sign(square.weight, ">")
