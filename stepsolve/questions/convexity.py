"""Convex functions and sets, and Jensen's inequality."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stepsolve.model import build as b
from stepsolve.model.certificates import Convexity
from stepsolve.model.claims import Chain, Define, Sign, System, chain, define
from stepsolve.model.steps import Step, Vector, say
from stepsolve.model.terms import Term
from stepsolve.model.theorems.convexity import Chord, kind_word
from stepsolve.questions.goal import Keys, Pen, line, remarks
from stepsolve.questions.optimization import AboutProgram


@dataclass(frozen=True, slots=True)
class Bending:
    """The chords that were found: the graph is above the middle of the first, and below that of the second."""

    not_convex: Chord | None
    not_concave: Chord | None

    @property
    def is_neither(self) -> bool:
        return bool(self.not_convex and self.not_concave)


def function_of(goal: AboutProgram[Any]) -> Define:
    return define(b.applied(goal.name, *goal.program.variables), goal.program.objective)


def _witness(**chords: Chord | None) -> Keys:
    def ends(chord: Chord) -> Keys:
        first, second = (Vector(b.column(end.shown)) for end in (chord.first, chord.second))
        return {"t": b.term(Fraction(1, 2)), "a": first, "b": second}

    return {key: ends(chord) for key, chord in chords.items() if chord}


@dataclass(frozen=True)
class KindOfFunction(AboutProgram[Convexity | Chord | Bending]):
    """The answer is a proof, a chord that leaves the domain, or the chords at which the graph bends."""

    def statement(self) -> Iterator[Step]:
        constraints = self.program.constraints
        key = "convex.problem-on" if constraints else "convex.problem"
        yield line(say(key, function=function_of(self), conditions=System(constraints)))
        yield from remarks(self.notes)

    def is_decided(self, answer: Convexity | Chord | Bending) -> bool:
        return not isinstance(answer, Bending) or answer.is_neither

    def answer_steps(self, answer: Convexity | Chord | Bending, pen: Pen) -> Iterator[Step]:
        if isinstance(answer, Convexity):
            kind = answer.shapes[0].kind
            stated = (piece.condition for piece in answer.pieces if piece.rule != "implied")
            conditions = System(tuple(dict.fromkeys((*self.program.constraints, *stated))))
            where = say("convex.where", conditions=conditions) if conditions.chains else say("convex.everywhere")
            yield line(say("convex.answer", function=self.name, kind=kind_word(kind), where=where))
            if kind != "affine":
                yield line(f"convex.graph-{kind}")
        elif isinstance(answer, Chord):
            yield line(say("convex.answer-domain", function=self.name))
        else:
            doubt = "convex.undecided-half" if answer.not_convex or answer.not_concave else "convex.undecided"
            yield line(say("convex.answer-neither" if answer.is_neither else doubt, function=self.name))

    def keys(self, answer: Convexity | Chord | Bending) -> Keys:
        if isinstance(answer, Convexity):
            return {"kind": answer.shapes[0].kind, "witness": None}
        if isinstance(answer, Chord):
            return {"kind": "neither", "witness": _witness(outside=answer)}
        if answer.is_neither:
            return {
                "kind": "neither",
                "witness": _witness(not_convex=answer.not_convex, not_concave=answer.not_concave),
            }
        return {"kind": "undecided", "witness": None}


@dataclass(frozen=True)
class KindOfSet(AboutProgram[Convexity | Chord | None]):
    """The answer is a proof, a chord that leaves the set, or None if neither was found."""

    def statement(self) -> Iterator[Step]:
        yield line(say("convex.problem-set", conditions=System(self.program.constraints)))
        yield from remarks(self.notes)

    def is_decided(self, answer: Convexity | Chord | None) -> bool:
        return answer is not None

    def answer_steps(self, answer: Convexity | Chord | None, pen: Pen) -> Iterator[Step]:
        if isinstance(answer, Convexity):
            yield line("convex.answer-intersection" if answer.pieces[1:] else "convex.answer-set")
        else:
            yield line("convex.answer-nonconvex" if answer else "convex.undecided-set")

    def keys(self, answer: Convexity | Chord | None) -> Keys:
        if isinstance(answer, Chord):
            return {"kind": "nonconvex", "witness": _witness(outside=answer)}
        return {"kind": "convex" if answer else "undecided", "witness": None}


@dataclass(frozen=True, slots=True)
class BothSides:
    """The ``proof``, if there is one, gives the function's kind on its domain or on a ``box`` that holds the points."""

    mean: tuple[Term, ...]
    of_mean: Term
    sign: Sign | None
    mean_of: Term
    proof: Convexity | None
    box: tuple[Chain, ...]


@dataclass(frozen=True)
class Jensen(AboutProgram[BothSides]):
    points: tuple[tuple[Term, ...], ...]
    weights: tuple[Term, ...]

    def statement(self) -> Iterator[Step]:
        points = list(map(b.tuple_of, self.points))
        yield line(say("jensen.problem", function=function_of(self), points=points, weights=self.weights))
        yield from remarks(self.notes)

    def answer_steps(self, answer: BothSides, pen: Pen) -> Iterator[Step]:
        sides = chain(b.applied(self.name, *answer.mean), answer.of_mean)
        kind = answer.proof.shapes[0].kind if answer.proof else "unknown"
        yield line(f"jensen.answer-{kind}", sides.then(answer.sign, answer.mean_of) if answer.sign else sides)

    def keys(self, answer: BothSides) -> Keys:
        return {"f_of_mean": answer.of_mean, "mean_of_f": answer.mean_of}
