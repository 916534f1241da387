"""Convex functions and sets. A ``proof`` is a certificate, which is checked whole whichever part of it is cited."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.certificates import Convexity, Piece, Shape
from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.programs import Point


def kind_word(kind: str) -> Message:
    return say(f"convex.is-{kind}")


@dataclass(frozen=True)
class Composed(Theorem):
    """The function is of its kind by the rule of composition that its shape names.

    ``negative`` says that a sum has a negative weight on a part that is not affine.
    """

    proof: Convexity
    shape: Shape
    function: Term
    negative: bool = False

    def words(self) -> Message:
        parts = [part.term for part in self.shape.parts]
        return say(f"convex.rule-{self._rule()}", function=self.function, parts=parts, kind=kind_word(self.shape.kind))

    def _rule(self) -> str:
        shape = self.shape
        if shape.rule == "power":
            exponent, is_of_affine = shape.numbers[0], shape.parts[0].rule == "affine"
            if exponent < 0:
                return "reciprocal"
            return "even" if is_of_affine and exponent % 2 == 0 else "power" if exponent >= 1 else "root"
        if shape.rule == "norm" and shape.numbers[0] == 1:
            return "abs"
        return "difference" if self.negative else shape.rule


@dataclass(frozen=True)
class Affine(Theorem):
    """An affine function is convex."""

    function: Term

    def words(self) -> Message:
        return say("kkt.affine", function=self.function)


@dataclass(frozen=True)
class Hessian(Theorem):
    """The line ends in the matrix of the second derivatives of the function."""

    function: Term
    variables: tuple[Sym, ...]
    line: Chain

    def words(self) -> Message:
        return say("convex.hessian", function=self.function, variables=self.variables)


@dataclass(frozen=True)
class Curved(Theorem):
    """The Hessian, or its opposite for a concave function, passes the test: it is semidefinite or, if ``strict``,
    definite. Each of the lines starts from one of its principal minors, or from its quadratic form."""

    proof: Convexity
    shape: Shape
    function: Term
    test: Literal["second", "diagonal", "leading", "principal", "squares"]
    strict: bool
    varies: bool
    lines: tuple[Chain, ...] = ()

    def words(self) -> Message:
        return say(
            f"convex.{self.test}",
            function=self.function,
            matrix=say(f"convex.matrix-{self.shape.kind}"),
            sign=say(f"convex.{self.shape.kind}-{'strict' if self.strict else 'weak'}"),
            where=say("convex.there") if self.varies else "",
        )


@dataclass(frozen=True)
class OfKind(Theorem):
    """A function is of its kind where its Hessian is semidefinite, and ``strictly`` so if it is always definite."""

    proof: Convexity
    shape: Shape
    function: Term
    strictly: bool

    def words(self) -> Message:
        key = "convex.so-strictly" if self.strictly else "convex.so"
        return say(key, function=self.function, kind=kind_word(self.shape.kind))


@dataclass(frozen=True)
class Eliminated(Theorem):
    """The affine equations give these variables in terms of the others."""

    solved: tuple[tuple[Sym, Term], ...]

    def words(self) -> Message:
        return say(
            "convex.eliminate", pairs=[say("convex.put-for", name=name, value=value) for name, value in self.solved]
        )


@dataclass(frozen=True)
class Becomes(Theorem):
    """With the solved variables put in, the function is this term."""

    name: Term
    solved: tuple[tuple[Sym, Term], ...]
    term: Term

    def words(self) -> Message:
        return say("convex.becomes", name=self.name, function=self.term)


@dataclass(frozen=True)
class HalfSpaces(Theorem):
    """Each of the conditions is affine, so it gives a half-space or a hyperplane."""

    proof: Convexity
    conditions: System

    def words(self) -> Message:
        return say("convex.piece-affine", conditions=self.conditions)


@dataclass(frozen=True)
class KeepsConvex(Theorem):
    """The condition keeps the set convex, by the rule that the piece names."""

    proof: Convexity
    piece: Piece

    def words(self) -> Message:
        piece = self.piece
        helpers = dict(zip(("first", "second"), piece.helpers, strict=False))
        function = piece.shape.term if piece.shape else ""
        return say(f"convex.piece-{piece.rule}", condition=System((piece.condition,)), function=function, **helpers)


@dataclass(frozen=True)
class ConvexSet(Theorem):
    """The pieces of the proof make a convex set that holds every feasible point. If ``whole``, it holds no other."""

    proof: Convexity
    whole: bool

    def words(self) -> Message:
        return say("convex.domain" if self.whole else "kkt.convex-region")


@dataclass(frozen=True, slots=True)
class Chord:
    first: Point
    second: Point
    middle: Point

    @property
    def points(self) -> dict[str, Message | Term]:
        return {"first": self.first.words(), "second": self.second.words(), "middle": self.middle.words()}


@dataclass(frozen=True)
class Midpoint(Theorem):
    """The ends meet the problem's conditions, and the middle is halfway between them."""

    chord: Chord
    function: Sym | None
    wording: Literal["not-convex", "not-concave", "domain-broken", "set-broken"]

    def words(self) -> Message:
        return say(f"convex.{self.wording}", function=self.function, **self.chord.points)


@dataclass(frozen=True)
class Bends(Theorem):
    """A function is not convex if its graph is above the middle of a chord, and not concave if it is below."""

    chord: Chord
    function: Sym
    refutes: Literal["convex", "concave"]

    def words(self) -> Message:
        return say(f"convex.so-not-{self.refutes}", function=self.function)


@dataclass(frozen=True)
class AsFunction(Theorem):
    """One of the problem's conditions says that the function just defined has this sign."""

    condition: Chain
    function: Term
    wanted: Literal["nonpositive", "negative", "zero", "nonzero"]

    def words(self) -> Message:
        wanted = say(f"convex.wanted-{self.wanted}")
        return say("convex.asks", condition=System((self.condition,)), wanted=wanted)


@dataclass(frozen=True)
class Leaves(Theorem):
    """The ends of the chord meet the problem's conditions, and its middle breaks one."""

    chord: Chord

    def words(self) -> Message:
        return say("convex.middle-outside")


@dataclass(frozen=True)
class ChordOfFunction(Theorem):
    """The line goes from the mean of the function's values at the ends of the chord to its value at the middle."""

    chord: Chord
    line: Chain

    def words(self) -> Message:
        return say("convex.check", **self.chord.points)


@dataclass(frozen=True)
class PointOfSet(Theorem):
    """The lines start from the values of the constraints' functions: at the middle of a chord that lies in the set, or
    at some point if none is known."""

    place: Chord | Point
    functions: tuple[Term, ...]
    lines: tuple[Chain, ...]

    def words(self) -> Message:
        if isinstance(self.place, Chord):
            return say("convex.check-set", functions=self.functions, **self.place.points)
        return say("convex.check-empty", functions=self.functions, first=self.place.words())


@dataclass(frozen=True)
class ConvexCombination(Theorem):
    """No weight of the problem is negative, and they add up to 1."""

    def words(self) -> Message:
        return say("jensen.weights")


@dataclass(frozen=True)
class Box(Theorem):
    """Every point of the problem meets the conditions."""

    conditions: System

    def words(self) -> Message:
        return say("jensen.on-box", conditions=self.conditions)
