"""Angles, kinds of matrix, LU, QR, the pseudoinverse and quadratic forms."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field

from stepsolve.model import build as b
from stepsolve.model.claims import Define, chain, define
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Message, Step, say
from stepsolve.model.terms import Matrix, Mul, Sym, Term
from stepsolve.questions.goal import Goal, Input, Keys, Pen, about, line, remarks


@dataclass(frozen=True, slots=True)
class Angles:
    """``degrees`` is there when it is rational."""

    dot: Term
    cos: Term
    radians: Term
    degrees: Term | None


@dataclass(frozen=True)
class Angle(Goal[Angles]):
    first: Input
    second: Input

    def statement(self) -> Iterable[Step]:
        return about("angle.problem", self.first, self.second)

    def answer_steps(self, answer: Angles, pen: Pen) -> Iterator[Step]:
        key = "angle.orthogonal" if answer.dot == b.ZERO else "angle.degrees" if answer.degrees else "angle.answer"
        angle = chain(pen.fresh("θ"), b.call("arccos", answer.cos), answer.radians)
        yield line(say(key, degrees=answer.degrees), Define(pen.with_decimal(angle)))

    def keys(self, answer: Angles) -> Keys:
        return {"dot": answer.dot, "cos": answer.cos, "angle": answer.radians}


@dataclass(frozen=True, slots=True)
class Kinds:
    diagonal: bool
    upper: bool
    lower: bool
    symmetric: bool
    orthogonal: bool


@dataclass(frozen=True)
class Classification(Goal[Kinds]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("classify.problem", self.matrix)

    def answer_steps(self, answer: Kinds, pen: Pen) -> Iterator[Step]:
        for key, wanted in (("classify.is", True), ("classify.is-not", False)):
            if kinds := [say(f"classify.{kind}") for kind, holds in asdict(answer).items() if holds == wanted]:
                yield line(say(key, matrix=self.matrix.name, kinds=kinds))

    def keys(self, answer: Kinds) -> Keys:
        return asdict(answer)


@dataclass(frozen=True, slots=True)
class Triangles:
    P: Matrix
    L: Matrix
    U: Matrix


@dataclass(frozen=True)
class LU(Goal[Triangles]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("lu.problem", self.matrix)

    def answer_steps(self, answer: Triangles, pen: Pen) -> Iterator[Step]:
        is_swapped = any(row[k] != b.ONE for k, row in enumerate(answer.P.rows))
        factors = (define(Sym(name), factor) for name, factor in self.keys(answer).items())
        yield line("lu.answer-swapped" if is_swapped else "lu.answer", *factors)

    def keys(self, answer: Triangles) -> Keys:
        return {"P": answer.P, "L": answer.L, "U": answer.U}


@dataclass(frozen=True, slots=True)
class Factors:
    Q: Define
    R: Define


@dataclass(frozen=True)
class QR(Goal[Factors]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("qr.problem", self.matrix)

    def answer_steps(self, answer: Factors, pen: Pen) -> Iterator[Step]:
        yield line("qr.answer", answer.Q, answer.R)

    def keys(self, answer: Factors) -> Keys:
        return {"Q": answer.Q.name, "R": answer.R.name}


@dataclass(frozen=True)
class Pseudoinverse(Goal[Matrix]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("pinv.problem", self.matrix)

    def answer_steps(self, answer: Matrix, pen: Pen) -> Iterator[Step]:
        yield line(None, chain(b.call("pinv", self.matrix.name), answer))

    def keys(self, answer: Matrix) -> Keys:
        return {"pinv": answer}


@dataclass(frozen=True, slots=True)
class StandardForm:
    """x = Cy turns xᵀAx into yᵀDy, which is the ``form`` in the ``new`` variables."""

    A: Sym
    C: Define
    D: Define
    new: tuple[Sym, ...]
    form: Term
    positive: int
    negative: int


@dataclass(frozen=True)
class QuadraticForm(Goal[StandardForm]):
    name: Sym
    form: Term
    unknowns: tuple[Sym, ...]
    orthogonal: bool
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    @property
    def method(self) -> str:
        return "orthogonal" if self.orthogonal else "squares"

    def statement(self) -> Iterator[Step]:
        yield line(f"quadratic.problem-{self.method}", define(self.name, self.form))
        yield from remarks(self.notes)

    def answer_steps(self, answer: StandardForm, pen: Pen) -> Iterator[Step]:
        old = b.transpose(b.side_by_side(*self.unknowns)) if self.unknowns[1:] else self.unknowns[0]
        yield line(say(f"quadratic.answer-{self.method}", old=old, matrix=answer.C.name), answer.C, answer.D)
        in_new = Mul((b.matrix([answer.new]), answer.D.name, b.column(answer.new)))
        yield line("quadratic.standard", chain(*([] if self.orthogonal else [self.name]), in_new, answer.form))
        yield line(say("quadratic.inertia", **_inertia(answer)))

    def keys(self, answer: StandardForm) -> Keys:
        return {"A": answer.A, "C": answer.C.name, "D": answer.D.name, **_inertia(answer)}

    def shared_keys(self) -> Keys:
        return {"variables": [name.spelling for name in self.unknowns]}


def _inertia(answer: StandardForm) -> dict[str, int]:
    return {"rank": answer.positive + answer.negative, "positive": answer.positive, "negative": answer.negative}
