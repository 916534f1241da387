"""Linear systems, and combinations of vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, chain, define, relation
from stepsolve.model.steps import Message, Step, Vector, say
from stepsolve.model.terms import Add, Matrix, Mul, Sym, Term
from stepsolve.questions.goal import Goal, Input, Keys, Pen, about, line


@dataclass(frozen=True, slots=True)
class Solutions:
    """One solution, and a basis of those of Ax = 0. ``names`` are what the working called them, in that order."""

    particular: Matrix
    basis: tuple[Matrix, ...] = ()
    names: tuple[Sym | None, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class MatrixForm:
    """Ax = b. With no ``right`` side, Ax = 0."""

    matrix: Input
    unknown: Sym
    right: Input | None


@dataclass(frozen=True)
class LinearSystem(Goal[Solutions | None]):
    """The answer is None if there is no solution."""

    system: MatrixForm | tuple[Chain, ...]
    unknowns: tuple[Sym, ...]

    @property
    def solution(self) -> Term:
        """What a solution is called: x, or the column of the unknowns."""
        return self.system.unknown if isinstance(self.system, MatrixForm) else b.column(self.unknowns)

    def statement(self) -> Iterator[Step]:
        if not isinstance(form := self.system, MatrixForm):
            yield line(say("solve.problem-equations", unknowns=self.unknowns), System(form, braced=len(form) > 1))
            return
        stated = relation(Mul((form.matrix.name, form.unknown)), "=", form.right.name if form.right else 0)
        yield from about(say("solve.problem", system=System((stated,))), *filter(None, (form.matrix, form.right)))

    def answer_steps(self, answer: Solutions | None, pen: Pen) -> Iterator[Step]:
        if answer is None:
            yield line("solve.none")
        elif not answer.basis:
            words = "solve.only-zero" if _is_zero(answer.particular) else "solve.unique"
            yield line(words, define(self.solution, answer.particular))
        else:
            weights = weights_for(len(answer.basis), pen, "kct" if pen.lang == "zh" else "ctk")
            named = [_general(answer.names[0], answer.names[1:], weights)] if answer.names else []
            general = _general(answer.particular, answer.basis, weights)
            yield line(say("solve.general", weights=weights), define(self.solution, *named, general))

    def summary(self, answer: Solutions | None, pen: Pen) -> Message:
        if answer is None:
            return say("solve.summary-none")
        if not answer.basis:
            return say("solve.summary-unique", solution=answer.particular)
        weights = weights_for(len(answer.basis), pen, "kct" if pen.lang == "zh" else "ctk")
        return say(
            "solve.summary-infinite", solution=_general(answer.particular, answer.basis, weights), weights=weights
        )

    def keys(self, answer: Solutions | None) -> Keys:
        if answer is None:
            return {"status": "none", "particular": None, "basis": None}
        status = "infinite" if answer.basis else "unique"
        return {"status": status, "particular": Vector(answer.particular), "basis": list(map(Vector, answer.basis))}

    def shared_keys(self) -> Keys:
        return {"variables": [name.spelling for name in self.unknowns]}


def weights_for(count: int, pen: Pen, letters: str) -> list[Sym]:
    """k, or k₁, k₂, …."""
    letter = pen.fresh(*letters)
    return [letter] if count == 1 else [b.sym(letter.name, k + 1) for k in range(count)]


def _is_zero(vector: Term) -> bool:
    return isinstance(vector, Matrix) and all(row == (b.ZERO,) for row in vector.rows)


def _general(particular: Term | None, basis: Sequence[Term | None], weights: Sequence[Sym]) -> Term:
    start = [] if particular is None or _is_zero(particular) else [particular]
    terms = [*start, *(Mul((weight, vector)) for weight, vector in zip(weights, basis, strict=True) if vector)]
    return Add(tuple(terms)) if len(terms) > 1 else terms[0]


@dataclass(frozen=True, slots=True)
class Spanned:
    """The places of a maximal independent set, counted from 0, and its vectors.

    ``target`` holds the target's coefficients in them, if it has any, and ``others`` those of each other vector.
    ``matrix`` is the name that the working gave to the vectors side by side.
    """

    places: tuple[int, ...]
    basis: tuple[Matrix, ...]
    target: tuple[Term, ...] | None
    others: tuple[tuple[Term, ...], ...]
    matrix: Sym


@dataclass(frozen=True)
class Span(Goal[Spanned]):
    vectors: tuple[Input, ...]
    target: Input | None

    def statement(self) -> Iterator[Step]:
        words = say("span.problem", target=say("span.problem-target", name=self.target.name) if self.target else "")
        yield from about(words, *self.vectors, *filter(None, [self.target]))

    def answer_steps(self, answer: Spanned, pen: Pen) -> Iterator[Step]:
        count, rank, basis = len(self.vectors), len(answer.places), self._basis(answer)
        ranked = chain(b.call("rank", answer.matrix), rank)
        if rank == count:
            yield line(say("span.independent", count=count), ranked)
        else:
            yield line(say("span.dependent", count=count), ranked.then("<", count))
            others = (vector.name for k, vector in enumerate(self.vectors) if k not in answer.places)
            lines = (chain(name, _combination(own, basis)) for name, own in zip(others, answer.others, strict=True))
            yield line(say("span.basis", basis=basis) if basis else "span.no-basis", *lines)
        if self.target and answer.target is not None:
            words = say("span.inside" if rank == count else "span.inside-many", name=self.target.name)
            yield line(words, chain(self.target.name, _combination(answer.target, basis)))
            if rank < count:
                weights, combination = self._every_way(answer, pen)
                yield line(say("span.every-way", weights=weights), chain(self.target.name, combination))
        elif self.target:
            augmented = b.call("rank", b.side_by_side(answer.matrix, self.target.name, bar=1))
            raised = chain(augmented, rank + 1).then(">", b.call("rank", answer.matrix))
            yield line(say("span.outside", name=self.target.name), raised)

    def summary(self, answer: Spanned, pen: Pen) -> Message:
        basis = self._basis(answer)
        reach: Message | str = say("span.summary-outside", name=self.target.name) if self.target else ""
        if self.target and answer.target is not None:
            reach = say("span.summary-inside", name=self.target.name, combination=_combination(answer.target, basis))
            if len(basis) < len(self.vectors):
                weights, combination = self._every_way(answer, pen)
                reach = say("span.summary-many", name=self.target.name, combination=combination, weights=weights)
        kind = "independent" if len(basis) == len(self.vectors) else "dependent" if basis else "zero"
        return say(f"span.summary-{kind}", rank=len(basis), basis=basis, target=reach)

    def keys(self, answer: Spanned) -> Keys:
        return {
            "independent": len(answer.places) == len(self.vectors),
            "rank": len(answer.places),
            "indices": [k + 1 for k in answer.places],
            "basis": list(map(Vector, answer.basis)),
            "coefficients": Vector(b.column(answer.target)) if answer.target else None if answer.target is None else [],
        }

    def _every_way(self, answer: Spanned, pen: Pen) -> tuple[list[Sym], Term]:
        """Any multiple of each other vector, made up for in the basis."""
        weights = weights_for(len(answer.others), pen, "kct" if pen.lang == "zh" else "ctk")
        spare = [k for k in range(len(self.vectors)) if k not in answer.places]
        shares: dict[int, Term] = dict(zip(spare, weights, strict=True))
        for row, place in enumerate(answer.places):
            made_up = (
                b.neg(b.mul(own[row], weight))
                for own, weight in zip(answer.others, weights, strict=True)
                if own[row] != b.ZERO
            )
            shares[place] = b.add((answer.target or ())[row], *made_up)
        return weights, _combination([shares[k] for k in sorted(shares)], [vector.name for vector in self.vectors])

    def _basis(self, answer: Spanned) -> list[Sym]:
        return [self.vectors[k].name for k in answer.places]


def _combination(weights: Sequence[Term], names: Sequence[Sym]) -> Term:
    return b.add(*(b.mul(weight, name) for weight, name in zip(weights, names, strict=True)))
