"""Gram-Schmidt, projection, Cholesky, the best approximation of a given rank, and PCA of a covariance matrix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain
from stepsolve.model.steps import Step, Vector, say
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.questions.goal import Goal, Input, Keys, Pen, about, line


@dataclass(frozen=True, slots=True)
class Bases:
    """A vector of each for every given one that adds a direction."""

    orthogonal: tuple[Term, ...]
    orthonormal: tuple[Sym, ...]


@dataclass(frozen=True)
class GramSchmidt(Goal[Bases]):
    vectors: tuple[Input, ...]

    def statement(self) -> Iterable[Step]:
        return about("gram.problem", *self.vectors)

    def answer_steps(self, answer: Bases, pen: Pen) -> Iterator[Step]:
        if not answer.orthogonal:
            yield line("gram.answer-empty")
            return
        yield line("gram.answer-orthogonal", *map(pen.stated, answer.orthogonal))
        yield line("gram.answer-orthonormal", *map(pen.stated, answer.orthonormal))

    def keys(self, answer: Bases) -> Keys:
        return {
            "orthogonal": list(map(Vector, answer.orthogonal)),
            "orthonormal": list(map(Vector, answer.orthonormal)),
        }


@dataclass(frozen=True, slots=True)
class Shadow:
    """The names of the projection, of what is left of the target, and of the matrix that projects."""

    projection: Sym
    residual: Sym
    matrix: Sym


@dataclass(frozen=True)
class OntoSpan(Goal[Shadow]):
    vectors: tuple[Input, ...]
    target: Input

    def statement(self) -> Iterable[Step]:
        names = [vector.name for vector in self.vectors]
        return about(say("project.problem", target=self.target.name, vectors=names), *self.vectors, self.target)

    def answer_steps(self, answer: Shadow, pen: Pen) -> Iterator[Step]:
        distance = b.call("norm", answer.residual)
        yield line("project.answer", pen.stated(answer.projection))
        yield line("project.answer-distance", pen.with_decimal(chain(distance, pen.written(distance))))

    def keys(self, answer: Shadow) -> Keys:
        return {
            "projection": Vector(answer.projection),
            "residual": Vector(answer.residual),
            "distance": b.call("norm", answer.residual),
            "P": answer.matrix,
        }


@dataclass(frozen=True)
class Cholesky(Goal[Define | None]):
    """The answer defines L, or is None if the matrix is not positive definite."""

    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("cholesky.problem", self.matrix)

    def answer_steps(self, answer: Define | None, pen: Pen) -> Iterator[Step]:
        if answer is None:
            yield line(say("cholesky.answer-none", matrix=self.matrix.name))
        else:
            yield line(say("cholesky.answer", product=Mul((answer.name, b.transpose(answer.name)))), answer)

    def keys(self, answer: Define | None) -> Keys:
        return {"definite": answer is not None, "L": answer and answer.name}


@dataclass(frozen=True, slots=True)
class Truncation:
    """``right`` names the leading right singular vectors, and ``error`` is in the Frobenius norm."""

    right: tuple[Sym, ...]
    approximation: Define
    error: Define
    is_unique: bool


@dataclass(frozen=True)
class LowRank(Goal[Truncation]):
    matrix: Input
    k: int

    def statement(self) -> Iterable[Step]:
        return about(say("lowrank.problem", k=self.k), self.matrix)

    def answer_steps(self, answer: Truncation, pen: Pen) -> Iterator[Step]:
        yield line("lowrank.answer" if answer.is_unique else "lowrank.answer-one", answer.approximation)
        yield line("lowrank.answer-error", answer.error)

    def keys(self, answer: Truncation) -> Keys:
        return {"approximation": answer.approximation.name, "error": answer.error.name, "unique": answer.is_unique}


@dataclass(frozen=True, slots=True)
class Axes:
    """The ``covariance`` is the correlation matrix, if the variables are standardized."""

    covariance: Sym
    variances: tuple[Sym, ...]
    leading: tuple[Chain, ...]  # the values of the variances that are kept
    W: Define


@dataclass(frozen=True)
class PrincipalAxes(Goal[Axes]):
    matrix: Input
    k: int
    standardize: bool

    def statement(self) -> Iterable[Step]:
        return about(say("pca.problem-covariance", k=self.k), self.matrix)

    def answer_steps(self, answer: Axes, pen: Pen) -> Iterator[Step]:
        yield line("pca.answer", answer.W)
        yield line("pca.answer-variances", *answer.leading)

    def keys(self, answer: Axes) -> Keys:
        variances = Vector(b.column(answer.variances))
        return {
            "mean": None,
            "covariance": answer.covariance,
            "variances": variances,
            "W": answer.W.name,
            "scores": None,
        }
