"""The stationary points of a function, and their kinds."""

from collections.abc import Iterator
from dataclasses import dataclass

from stepsolve.model.claims import Chain, System, define, relation
from stepsolve.model.steps import Message, Step, say
from stepsolve.model.terms import Apply, Term
from stepsolve.model.theorems.extrema import ByCurves, BySign, Coordinates, Fork, Kind, located, stated
from stepsolve.questions.goal import Keys, Pen, line, remarks
from stepsolve.questions.optimization import AboutProgram


@dataclass(frozen=True, slots=True)
class Classified:
    """With no ``proof``, the kind is what the second derivatives say."""

    point: Coordinates
    value: Term
    kind: Kind
    proof: ByCurves | BySign | None = None


@dataclass(frozen=True, slots=True)
class StationaryPoints:
    """Points at which one of the ``rough`` terms is not positive were not examined: f may have no derivative there."""

    points: tuple[Classified, ...]
    search: Fork
    rough: tuple[Term, ...]


@dataclass(frozen=True)
class Extrema(AboutProgram[StationaryPoints]):
    @property
    def equations(self) -> tuple[Chain, ...]:
        return tuple(own for own in self.program.constraints if own.links[0].sign == "=")

    @property
    def region(self) -> tuple[Chain, ...]:
        return tuple(own for own in self.program.constraints if own.links[0].sign != "=")

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.program.objective, *(side for own in self.program.constraints for side in own.terms)

    def at(self, point: Coordinates) -> Apply:
        return Apply(self.name, point)

    def statement(self) -> Iterator[Step]:
        function, constraints = (
            define(self.at(self.program.variables), self.program.objective),
            self.program.constraints,
        )
        if constraints:
            yield line(say("extrema.problem-under", function=function), System(constraints, len(constraints) > 1))
        else:
            yield line(say("extrema.problem", function=function))
        yield from remarks(self.notes)

    def is_decided(self, answer: StationaryPoints) -> bool:
        return not answer.rough and all(own.kind != "undecided" for own in answer.points)

    def answer_steps(self, answer: StationaryPoints, pen: Pen) -> Iterator[Step]:
        for kind in ("max", "min", "saddle", "undecided"):
            yield from (line(self._verdict(own, pen)) for own in answer.points if own.kind == kind)
        if answer.rough:
            conditions = tuple(relation(base, ">", 0) for base in answer.rough)
            yield line(say("extrema.answer-partial", conditions=stated(conditions)))
        elif all(own.kind == "saddle" for own in answer.points):
            yield line("extrema.answer-none" if answer.points else "extrema.answer-no-points")

    def _verdict(self, classified: Classified, pen: Pen) -> Message:
        point, kind = located(self.program.variables, classified.point), classified.kind
        is_level = kind == "saddle" and (len(classified.point) == 1 or bool(self.equations))
        value = pen.with_decimal(relation(self.at(classified.point), "=", classified.value))
        prefix = say("extrema.conditional") if self.equations else ""
        return say(f"extrema.answer-{'level' if is_level else kind}", point=point, value=value, prefix=prefix)

    def keys(self, answer: StationaryPoints) -> Keys:
        names = [variable.spelling for variable in self.program.variables]
        points = [
            {"point": dict(zip(names, own.point, strict=True)), "value": own.value, "kind": own.kind}
            for own in answer.points
        ]
        return {"points": points, "complete": not answer.rough}
