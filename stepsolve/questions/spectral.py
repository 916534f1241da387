"""Eigenvalues, and the decompositions that rest on them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, chain, define, relation
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Message, Projection, Step, Vector, say
from stepsolve.model.terms import Matrix, Mul, Num, Pow, Sym, Table, Term, children
from stepsolve.model.theorems.spectral import Defective, Definiteness
from stepsolve.questions.goal import Goal, Input, Keys, Pen, about, line, remarks
from stepsolve.questions.systems import weights_for


@dataclass(frozen=True, slots=True)
class Polynomial:
    """The coefficients go from the highest power down."""

    unknown: Sym
    coefficients: tuple[Term, ...]

    @property
    def term(self) -> Term:
        *leading, constant = self.coefficients
        powers = (b.mul(own, b.power(self.unknown, len(leading) - k)) for k, own in enumerate(leading))
        return b.add(*powers, constant)


@dataclass(frozen=True)
class Characteristic(Goal[Polynomial]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("charpoly.problem", self.matrix)

    def answer_steps(self, answer: Polynomial, pen: Pen) -> Iterator[Step]:
        yield line(None, chain(b.det(b.sub(b.mul(answer.unknown, b.IDENTITY), self.matrix.name)), answer.term))

    def keys(self, answer: Polynomial) -> Keys:
        return {"coefficients": Vector(b.column(answer.coefficients))}


@dataclass(frozen=True, slots=True)
class Eigenspace:
    """The value and the vectors are given by the names that the working gave them, or written out after a case."""

    value: Term
    multiplicity: int
    basis: tuple[Term, ...]

    @property
    def is_full(self) -> bool:
        return len(self.basis) == self.multiplicity


@dataclass(frozen=True)
class Eigenspaces(Goal[tuple[Eigenspace, ...]]):
    """Of the matrix or, if there is one, ``of`` an expression in it."""

    matrix: Input
    of: Term | None = None
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)
    lists_a_lone_case = False

    def statement(self) -> Iterator[Step]:
        yield from about(say("eigen.of-problem", matrix=self.of) if self.of else "eigen.problem", self.matrix)
        yield from remarks(self.notes)

    def answer_steps(self, answer: tuple[Eigenspace, ...], pen: Pen) -> Iterator[Step]:
        yield from (_family(space, pen) for space in answer)
        short, name = next((space for space in answer if not space.is_full), None), self.matrix.name
        if self.of:
            yield line(say("eigen.of-short" if short else "eigen.of-full", matrix=self.of))
        elif short:
            yield line(Defective(name, short.value, short.multiplicity, len(short.basis)).words())
        else:
            is_distinct = all(space.multiplicity == 1 for space in answer)
            yield line(say("eigen.distinct" if is_distinct else "eigen.full", matrix=name))

    def summary(self, answer: tuple[Eigenspace, ...], pen: Pen) -> Message:
        is_full = all(space.is_full for space in answer)
        words = say("eigen.summary-full" if is_full else "eigen.summary-short", matrix=self.matrix.name)
        for space in reversed(answer):
            in_line = replace(space, basis=tuple(map(_as_transposed_row, space.basis)))
            words = say("eigen.summary", **_eigenvectors(in_line, pen), value=space.value, rest=words)
        return words

    def keys(self, answer: tuple[Eigenspace, ...]) -> Keys:
        spaces = [
            {"value": space.value, "multiplicity": space.multiplicity, "basis": list(map(Vector, space.basis))}
            for space in answer
        ]
        return {"eigenspaces": spaces, "diagonalizable": all(space.is_full for space in answer)}


def _as_transposed_row(vector: Term) -> Term:
    is_tall = isinstance(vector, Matrix) and len(vector.rows) > 1
    return b.transpose(b.side_by_side(*children(vector))) if is_tall else vector


def _eigenvectors(space: Eigenspace, pen: Pen) -> dict[str, Any]:
    """The parts of a sentence that gives every eigenvector of one eigenvalue."""
    weights = weights_for(len(space.basis), pen, "kc" if pen.lang == "zh" else "ck")
    counts = say("eigen.multiplicities", algebraic=space.multiplicity, geometric=len(space.basis))
    nonzero = System((relation(weights[0], "!=", 0),))
    return {
        "counts": counts if space.multiplicity > 1 else "",
        "vectors": b.add(*map(Mul, zip(weights, space.basis, strict=True))),
        "weights": say("eigen.not-all-zero", weights=weights) if weights[1:] else nonzero,
    }


def _family(space: Eigenspace, pen: Pen) -> Step:
    words = say("eigen.family", value=pen.with_decimal(pen.stated(space.value)), **_eigenvectors(space, pen))
    return line(words, *map(pen.stated, space.basis))


@dataclass(frozen=True, slots=True)
class Similarity:
    """P⁻¹AP is the ``form``."""

    P: Define
    form: Define

    @property
    def terms(self) -> tuple[Term, Term]:
        return self.P.name, self.form.name

    @property
    def written_out(self) -> "WrittenSimilarity":
        return WrittenSimilarity((self.P.chain.exact_end, self.form.chain.exact_end))


@dataclass(frozen=True, slots=True)
class WrittenSimilarity:
    """P and the form entry by entry, as the outcome of a case: the names of the case end with it."""

    terms: tuple[Term, Term]


Diagonalized = Similarity | WrittenSimilarity | Defective | None  # None: defective, for whichever eigenvalue


@dataclass(frozen=True)
class Diagonalization(Goal[Diagonalized]):
    matrix: Input
    orthogonal: bool
    lists_a_lone_case = False

    def statement(self) -> Iterable[Step]:
        return about("diagonalize.problem-orthogonal" if self.orthogonal else "diagonalize.problem", self.matrix)

    def answer_steps(self, answer: Diagonalized, pen: Pen) -> Iterator[Step]:
        if isinstance(answer, Similarity):
            product = Mul((b.inverse(answer.P.name), self.matrix.name, answer.P.name))
            yield line(say("diagonalize.answer", P=answer.P.name, product=product), answer.P, answer.form)
        elif isinstance(answer, Defective):
            yield line(answer.words())
        else:
            raise TypeError("the outcome of a case has only a summary")

    def summary(self, answer: Diagonalized, pen: Pen) -> Message:
        if answer is None or isinstance(answer, Defective):
            return say("eigen.summary-short", matrix=self.matrix.name)
        key = "diagonalize.summary-orthogonal" if self.orthogonal else "diagonalize.summary"
        return say(key, matrix=self.matrix.name, P=answer.terms[0], form=answer.terms[1])

    def keys(self, answer: Diagonalized) -> Keys:
        if answer is None or isinstance(answer, Defective):
            return {"diagonalizable": False, "P": None, "D": None}
        return {"diagonalizable": True, "P": answer.terms[0], "D": answer.terms[1]}


@dataclass(frozen=True, slots=True)
class JordanBasis:
    similarity: Similarity
    is_diagonal: bool


@dataclass(frozen=True)
class JordanForm(Goal[JordanBasis]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("jordan.problem", self.matrix)

    def answer_steps(self, answer: JordanBasis, pen: Pen) -> Iterator[Step]:
        words = "jordan.answer-diagonal" if answer.is_diagonal else "jordan.answer"
        yield line(words, answer.similarity.P, answer.similarity.form)

    def keys(self, answer: JordanBasis) -> Keys:
        return {"P": answer.similarity.P.name, "J": answer.similarity.form.name}


@dataclass(frozen=True, slots=True)
class Raised:
    """For a letter, the formula holds ``from_power`` on."""

    value: Term
    from_power: int = 1


@dataclass(frozen=True)
class Power(Goal[Raised]):
    matrix: Input
    exponent: Num | Sym
    vector: Input | None

    @property
    def target(self) -> Term:
        power = Pow(self.matrix.name, self.exponent)
        return Mul((power, self.vector.name)) if self.vector else power

    def statement(self) -> Iterable[Step]:
        key = "power.problem-letter" if isinstance(self.exponent, Sym) else "power.problem"
        return about(say(key, target=self.target, n=self.exponent), *filter(None, (self.matrix, self.vector)))

    def provisos(self, answer: Raised) -> tuple[Chain, ...]:
        return (relation(self.exponent, ">=", answer.from_power),) if answer.from_power > 1 else ()

    def answer_steps(self, answer: Raised, pen: Pen) -> Iterator[Step]:
        when = self.provisos(answer)
        yield line(say("power.answer-from", when=System(when)) if when else None, chain(self.target, answer.value))

    def keys(self, answer: Raised) -> Keys:
        first = {"valid_from": answer.from_power} if isinstance(self.exponent, Sym) else {}
        return {"value": Vector(answer.value) if self.vector else answer.value, **first}


@dataclass(frozen=True)
class KindOfForm(Goal[Definiteness]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("definite.problem", self.matrix)

    def answer_steps(self, answer: Definiteness, pen: Pen) -> Iterator[Step]:
        yield line(say("definite.answer", kind=say(f"definite.{answer}"), matrix=self.matrix.name))

    def summary(self, answer: Definiteness, pen: Pen) -> Message:
        return say("definite.summary", kind=say(f"definite.{answer}"))

    def keys(self, answer: Definiteness) -> Keys:
        return {"kind": answer}


@dataclass(frozen=True, slots=True)
class SingularFactors:
    U: Define
    S: Define
    V: Define
    is_complex: bool


@dataclass(frozen=True)
class SingularValues(Goal[SingularFactors]):
    matrix: Input
    thin: bool

    def statement(self) -> Iterable[Step]:
        return about("svd.problem-thin" if self.thin else "svd.problem", self.matrix)

    def answer_steps(self, answer: SingularFactors, pen: Pen) -> Iterator[Step]:
        flipped = b.call("hermitian" if answer.is_complex else "transpose", answer.V.name)
        yield line(
            say("svd.answer", product=Mul((answer.U.name, answer.S.name, flipped))), answer.U, answer.S, answer.V
        )
        yield line("svd.signs")

    def keys(self, answer: SingularFactors) -> Keys:
        return {"U": answer.U.name, "S": answer.S.name, "V": answer.V.name}


@dataclass(frozen=True, slots=True)
class Principal:
    """The ``scores`` are the centred data times ``onto``. Of a long table, only those of the rows shown are printed."""

    mean: Sym
    covariance: Sym
    variances: tuple[Sym, ...]
    leading: tuple[Chain, ...]  # the values of the variances that are kept
    W: Define
    scores: Define
    onto: Term


@dataclass(frozen=True, eq=False)
class PrincipalComponents(Goal[Principal]):
    name: Sym
    data: Matrix | Table
    k: int
    ddof: int
    standardize: bool
    headings: tuple[str, ...] = ()
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def statement(self) -> Iterator[Step]:
        count, width = len(self.data.rows), len(self.data.rows[0])
        columns = say("pca.columns", names=self.headings) if self.headings else ""
        yield line(
            say("pca.problem", count=count, width=width, k=self.k, columns=columns), define(self.name, self.data)
        )
        yield from remarks(self.notes)

    def answer_steps(self, answer: Principal, pen: Pen) -> Iterator[Step]:
        yield line("pca.answer", answer.W)
        yield line("pca.answer-variances", *answer.leading)
        yield line("pca.scores-long" if isinstance(self.data, Table) else "pca.scores", answer.scores)
        yield line("pca.signs")

    def keys(self, answer: Principal) -> Keys:
        scores: Term | Projection = answer.scores.name
        if isinstance(self.data, Table):
            ones = Table(((b.ONE.value,),) * len(self.data.rows))
            shown = b.mul(b.sub(self.name, Mul((ones, b.transpose(answer.mean)))), answer.onto)
            scores = Projection(self.name, answer.mean, answer.onto, shown)
        return {
            "mean": Vector(answer.mean),
            "covariance": answer.covariance,
            "variances": Vector(b.column(answer.variances)),
            "W": answer.W.name,
            "scores": scores,
        }
