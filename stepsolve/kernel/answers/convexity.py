"""Convex functions and sets, and Jensen's inequality."""

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.certificates.conditions import holds_at, is_so, with_domain
from stepsolve.kernel.certificates.minimum import are_distinct, dot
from stepsolve.kernel.certificates.shapes import check_convexity
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems import convexity
from stepsolve.kernel.theorems.programs import function_at, general
from stepsolve.model.certificates import Convexity, Program
from stepsolve.model.claims import Chain, System
from stepsolve.model.theorems.convexity import Box, Chord, ConvexCombination
from stepsolve.questions import convexity as asked


def _require_kind(program: Program, proof: Convexity, conditions: list[Chain], at: Place) -> None:
    """The objective has the one shape of the proof, on just the set that the conditions give."""
    check_convexity(proof, conditions, program.variables, whole=True)
    require(len(proof.shapes) == 1, "one shape")
    require(
        not convexity.restricted(program.objective, proof.solved, at) - general(proof.shapes[0].term, at),
        "the function",
    )


@checks(asked.KindOfFunction)
def _(goal: asked.KindOfFunction, answer: Convexity | Chord | asked.Bending, at: Place) -> None:
    """A function is convex or concave by a certificate. It is neither if its domain is not convex, or if its graph
    is above one chord and below another."""
    if isinstance(answer, Convexity):
        _require_kind(goal.program, answer, convexity.conditions_of(at), at)
    elif isinstance(answer, Chord):
        convexity.require_leaving(answer, at)
    else:
        for chord, side in ((answer.not_convex, ">"), (answer.not_concave, "<")):
            if chord:
                convexity.require_bending(chord, side, at)


@checks(asked.KindOfSet)
def _(goal: asked.KindOfSet, answer: Convexity | Chord | None, at: Place) -> None:
    """A set is convex by a certificate, and is not if a segment between two of its points leaves it."""
    if isinstance(answer, Convexity):
        check_convexity(answer, convexity.conditions_of(at), goal.program.variables, whole=True)
    elif answer:
        convexity.require_leaving(answer, at)


@checks(asked.Jensen)
def _(goal: asked.Jensen, answer: asked.BothSides, at: Place) -> None:
    convexity.require_convex_combination(ConvexCombination(), at)
    objective, weights = goal.program.objective, list(map(at.scalar, goal.weights))
    points = [list(map(at.scalar, point)) for point in goal.points]
    mean = [dot(weights, coordinates) for coordinates in zip(*points, strict=True)]
    require(not are_distinct([mean, list(map(at.scalar, answer.mean))]), "the mean")
    require(
        all(holds_at(convexity.conditions_of(at), convexity.named(own, at)) for own in (*points, mean)), "the domain"
    )
    require(not function_at(objective, mean, at) - at.scalar(answer.of_mean), "the value at the mean")
    require(
        not dot(weights, [function_at(objective, own, at) for own in points]) - at.scalar(answer.mean_of),
        "the mean value",
    )
    if not symbols(gap := at.scalar(answer.of_mean) - at.scalar(answer.mean_of)):
        require(answer.sign in ("<", "=", ">") and is_so(gap, answer.sign), "the comparison")
    if answer.proof:
        convexity.require_in_box(Box(System(answer.box)), at)
        _require_kind(goal.program, answer.proof, with_domain(answer.box, objective), at)
