"""Angles, kinds of matrix, LU, QR, the pseudoinverse and quadratic forms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, chain, define, relation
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


Scaling = tuple[tuple[Term, int], ...]


@dataclass(frozen=True, slots=True)
class StandardForm:
    """x = Cy turns xᵀAx into yᵀDy, the sum of squares with these ``weights``. C and D may be defined here.

    ``new`` is the letter of y, and ``last`` that of the variables of the normal form. Each of those is a multiple of
    some yₖ, as the ``scaling`` says; the outcome of a case leaves that out.
    """

    A: Sym
    C: Define | Term
    D: Define | Term
    weights: tuple[Term, ...]
    new: str
    last: str
    positive: int
    negative: int
    scaling: Scaling = ()

    @property
    def matrices(self) -> list[Term]:
        """C and D."""
        return [part.name if isinstance(part, Define) else part for part in (self.C, self.D)]

    @property
    def standard(self) -> Term:
        return sum_of_squares(self.weights, numbered_names(self.new, len(self.weights)))

    @property
    def normal(self) -> Term:
        weights = [1] * self.positive + [-1] * self.negative
        return sum_of_squares(weights, numbered_names(self.last, len(weights)))


def numbered_names(letter: str, count: int) -> list[Sym]:
    return [b.sym(letter, k + 1) for k in range(count)]


def sum_of_squares(weights: Iterable[b.Like], names: Sequence[Sym]) -> Term:
    return b.add(*(b.mul(weight, b.power(name, 2)) for weight, name in zip(weights, names, strict=True)))


@dataclass(frozen=True)
class QuadraticForm(Goal[StandardForm]):
    """The ``matrix`` is there if the form was given by it."""

    name: Sym
    form: Term
    unknowns: tuple[Sym, ...]
    orthogonal: bool
    matrix: Input | None = None
    lists_a_lone_case = False

    @property
    def method(self) -> str:
        return "orthogonal" if self.orthogonal else "squares"

    @property
    def column(self) -> Term:
        return b.transpose(b.side_by_side(*self.unknowns)) if self.unknowns[1:] else self.unknowns[0]

    def in_new(self, diagonal: Term, new: Sequence[Sym], standard: Term) -> Chain:
        """Only completing the squares defines the new variables by the old."""
        as_product = Mul((b.matrix([new]), diagonal, b.column(new)))
        return chain(*([] if self.orthogonal else [self.name]), as_product, standard)

    def _change(self, matrix: Term, new: Sequence[Sym]) -> System:
        """x = Cy, or with the variables listed if they are not x₁, x₂, …."""
        letter, sides = self.unknowns[0].name, [self.column, b.transpose(b.side_by_side(*new)) if new[1:] else new[0]]
        if new[1:] and list(self.unknowns) == numbered_names(letter, len(new)):
            sides = [Sym(letter, bold=True), Sym(new[0].name, bold=True)]
        return System((relation(sides[0], "=", Mul((matrix, sides[1]))),))

    def statement(self) -> Iterator[Step]:
        words = f"quadratic.problem-{self.method}"
        if not self.matrix:
            yield line(words, define(self.name, self.form))
            return
        as_product = Mul((b.matrix([self.unknowns]), self.matrix.name, b.column(self.unknowns)))
        yield line(words, self.matrix.definition, define(self.name, as_product, self.form))
        yield from remarks(self.matrix.notes)

    def answer_steps(self, answer: StandardForm, pen: Pen) -> Iterator[Step]:
        new, last = (numbered_names(letter, len(self.unknowns)) for letter in (answer.new, answer.last))
        if isinstance(answer.C, Define) and isinstance(answer.D, Define):
            words = say(f"quadratic.answer-{self.method}", change=self._change(answer.C.name, new))
            yield line(words, answer.C, answer.D)
            yield line("quadratic.standard", self.in_new(answer.D.name, new, answer.standard))
        yield line(say("quadratic.inertia", **_inertia(answer)))
        if answer.scaling == tuple((b.ONE, k) for k in range(len(new))):
            yield line(say("quadratic.normal-already", form=answer.standard))
            return
        scaled = (define(name, b.mul(scale, new[k])) for name, (scale, k) in zip(last, answer.scaling, strict=True))
        yield line("quadratic.scaling", *scaled)
        yield line("quadratic.normal", chain(*([] if self.orthogonal else [self.name]), answer.standard, answer.normal))

    def summary(self, answer: StandardForm, pen: Pen) -> Message:
        forms = {"standard": answer.standard, "normal": answer.normal}
        return say(f"quadratic.summary-{self.method}", matrix=answer.matrices[0], **forms, **_inertia(answer))

    def keys(self, answer: StandardForm) -> Keys:
        change, diagonal = answer.matrices
        return {"A": answer.A, "C": change, "D": diagonal, **_inertia(answer)}

    def shared_keys(self) -> Keys:
        return {"variables": [name.spelling for name in self.unknowns]}


def _inertia(answer: StandardForm) -> dict[str, int]:
    return {"rank": answer.positive + answer.negative, "positive": answer.positive, "negative": answer.negative}
