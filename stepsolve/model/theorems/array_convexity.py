"""Why a function of vectors and matrices is convex, at any size."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Group, Mul, Sym, Term
from stepsolve.model.theorems.array_programs import ArrayProgram

Outer = Literal["affine", "norm", "one-norm", "square", "abs", "hinge", "exp", "softplus", "log-sum-exp", "log-det"]
Total = Literal["none", "entries", "samples"]


@dataclass(frozen=True, slots=True)
class Part:
    """The ``term`` is a weight times a standard function of an affine ``inner``, added up over the ``total``."""

    term: Term
    weight: Term
    total: Total
    outer: Outer
    inner: Term


@dataclass(frozen=True, slots=True)
class Square:
    """A weight times the square of a scalar or of a norm; those of a vector's entries, or of all samples, added up;
    baseᵀ·middle·base, for a positive definite ``middle``; or the variance of the base's entries under the softmax
    of the ``scores``."""

    weight: Term
    base: Term
    total: Total = "none"
    middle: Term | None = None
    scores: Term | None = None
    is_vector: bool = True

    def term(self, arrays: ArrayProgram) -> Term:
        weight, base = self.weight, self.base
        entry = Group(base) if isinstance(base, Mul) else base
        squares = b.call("hadamard", entry, entry)
        if self.total == "entries":
            return b.mul(b.transpose(weight), squares)
        if self.scores:
            shares = b.transpose(b.call("softmax", self.scores))
            body = b.sub(b.mul(shares, squares), b.power(b.mul(shares, base), 2))
        elif self.middle:
            body = b.mul(b.transpose(base), self.middle, base)
        else:
            body = b.power(b.call("norm", base) if self.is_vector else base, 2)
        return arrays.over_samples(b.mul(weight, body)) if self.total == "samples" else b.mul(weight, body)


def sum_of(squares: Iterable[Square], is_convex: bool, arrays: ArrayProgram) -> Term:
    """With every sign turned, for a concave function."""
    return b.add(*(b.mul(1 if is_convex else -1, square.term(arrays)) for square in squares))


@dataclass(frozen=True)
class Composed(Theorem):
    """A standard convex function of an affine one is convex, and so is a sum of such with weights that are not
    negative. With negative weights it is concave."""

    part: Part
    is_convex: bool

    def words(self) -> Message:
        if self.part.outer == "affine":
            return say("arrays.part-affine", part=self.part.term)
        outer, kind = say(f"arrays.outer-{self.part.outer}"), say(f"arrays.{'convex' if self.is_convex else 'concave'}")
        return say("arrays.part", part=self.part.term, outer=outer, inner=self.part.inner, kind=kind)


@dataclass(frozen=True)
class SecondOrder(Theorem):
    """A smooth function on a convex domain is convex if vᵀHv is a sum of squares with weights that are not negative,
    and concave if −vᵀHv is. The ``lines`` are its gradient, its Hessian H, and vᵀHv."""

    name: Sym
    function: Term
    direction: Sym
    squares: tuple[Square, ...]
    is_convex: bool
    lines: tuple[Chain, ...]
    wording: Literal["derivatives", "form", "signs"] = "signs"

    def words(self) -> Message:
        key = f"signs-{'convex' if self.is_convex else 'concave'}" if self.wording == "signs" else self.wording
        variance = say("arrays.variance") if any(square.scores for square in self.squares) else ""
        return say(f"arrays.{key}", function=self.name, direction=self.direction, variance=variance)
