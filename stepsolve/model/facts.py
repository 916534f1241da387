"""Facts: what a user says of the names in a problem. ``source`` is the text, by which a refusal names the fact."""

from dataclasses import dataclass, field
from typing import Literal

from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term

Quality = Literal[
    "real",
    "scalar",
    "constant",  # a scalar that is no variable
    "vector",
    "matrix",
    "square",
    "symmetric",
    "invertible",
    "orthogonal",
    "diagonal",
    "diagonalizable",
    "positive-definite",
    "full-row-rank",
    "full-column-rank",
    "repeated-eigenvalue",
    "distinct-eigenvalues",
]
Count = Literal["none", "some", "one", "infinite"]


@dataclass(frozen=True, slots=True)
class _Said:
    source: str = field(default="", compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Value(_Said):
    """A name's definition: a number, a matrix or a formula."""

    name: Sym
    term: Term


@dataclass(frozen=True, slots=True)
class Relation(_Said):
    """A chain with one sign."""

    chain: Chain


@dataclass(frozen=True, slots=True)
class Size(_Said):
    subject: Term
    rows: Term
    columns: Term


@dataclass(frozen=True, slots=True)
class Property(_Said):
    subject: Term
    quality: Quality
    holds: bool = True


@dataclass(frozen=True, slots=True)
class Pair(_Said):
    left: Term
    right: Term
    kind: Literal["similar", "congruent"]
    holds: bool = True


@dataclass(frozen=True, slots=True)
class Spectrum(_Said):
    """All the eigenvalues, with repeats."""

    subject: Term
    values: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Inertia(_Said):
    """The counts of positive and of negative squares."""

    subject: Term
    positive: Term
    negative: Term


@dataclass(frozen=True, slots=True)
class Independence(_Said):
    vectors: tuple[Term, ...]
    holds: bool = True


@dataclass(frozen=True, slots=True)
class Solutions(_Said):
    """How many solutions an equation has. Its unknown is its own."""

    equation: Chain
    count: Count


Fact = Value | Relation | Size | Property | Pair | Spectrum | Inertia | Independence | Solutions


def terms_of(fact: Fact) -> tuple[Term, ...]:
    """What the fact speaks of. The letters of a size are not among them."""
    match fact:
        case Value(first, second) | Pair(first, second):
            return first, second
        case Relation(chain) | Solutions(chain):
            return chain.terms
        case Size(subject) | Property(subject):
            return (subject,)
        case Spectrum(subject, values):
            return subject, *values
        case Inertia(subject, positive, negative):
            return subject, positive, negative
        case Independence(vectors):
            return vectors
