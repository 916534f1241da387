"""Facts: what a user says of the names in a problem. ``source`` is the text, by which a refusal names the fact."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from stepsolve.model.build import ONE
from stepsolve.model.claims import Chain, Sign, System, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Mul, Sym, Term, names_in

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
_SAID_BY_A_VERB = ("repeated-eigenvalue", "distinct-eigenvalues", "diagonalizable", "invertible", "positive-definite")


@dataclass(frozen=True, slots=True)
class _Said:
    source: str = field(default="", compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Value(_Said):
    """A name's definition: a number, a matrix or a formula."""

    name: Sym
    term: Term
    variables: tuple[Sym, ...] = field(default=(), compare=False)  # of a form that was typed f(x1, x2) = …

    @property
    def chain(self) -> Chain:
        return relation(self.name, "=", self.term)


@dataclass(frozen=True, slots=True)
class Relation(_Said):
    """A chain with one sign. One that a step concludes may show more of the way."""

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
    unknown: Sym | None = None  # once it is settled


@dataclass(frozen=True, slots=True)
class Eigenvalue(_Said):
    """An eigenvalue, whose multiplicity is at least ``times``."""

    subject: Term
    value: Term
    times: int = 1


@dataclass(frozen=True, slots=True)
class Among(_Said):
    """There is no other eigenvalue than these."""

    subject: Term
    values: tuple[Term, ...]


Fact = Value | Relation | Size | Property | Pair | Spectrum | Inertia | Independence | Solutions | Eigenvalue | Among
Equation = Value | Relation  # or an inequality


def terms_of(fact: Fact) -> tuple[Term, ...]:
    """What the fact speaks of. The letters of a size are not among them."""
    match fact:
        case Value(first, second) | Pair(first, second) | Eigenvalue(first, second):
            return first, second
        case Relation(chain) | Solutions(chain):
            return chain.terms
        case Size(subject) | Property(subject):
            return (subject,)
        case Spectrum(subject, values) | Among(subject, values):
            return subject, *values
        case Inertia(subject, positive, negative):
            return subject, positive, negative
        case Independence(vectors):
            return vectors


def with_terms(fact: Fact, change: Callable[[Term], Term]) -> Fact:
    """The fact, said of the changed terms."""
    match fact:
        case Value(chain=chain) | Relation(chain):
            return replace(related(replace(chain, terms=tuple(map(change, chain.terms)))), source=fact.source)
        case Solutions(chain):
            return replace(fact, equation=replace(chain, terms=tuple(map(change, chain.terms))))
        case Size() | Property():
            return replace(fact, subject=change(fact.subject))
        case Spectrum() | Among():
            return replace(fact, subject=change(fact.subject), values=tuple(map(change, fact.values)))
        case Eigenvalue(subject, value):
            return replace(fact, subject=change(subject), value=change(value))
        case Inertia(subject, positive, negative):
            return replace(fact, subject=change(subject), positive=change(positive), negative=change(negative))
        case Pair(left, right):
            return replace(fact, left=change(left), right=change(right))
    assert isinstance(fact, Independence)
    return replace(fact, vectors=tuple(map(change, fact.vectors)))


def related(chain: Chain) -> Equation:
    """What a chain says of its two ends. All its signs but one are equals signs."""
    left, right = chain.terms[0], chain.terms[-1]
    signs: list[Sign] = [link.sign for link in chain.links if link.sign != "="]
    (sign,) = signs or ["="]
    if sign == "=" and isinstance(left, Sym) and left not in names_in(right) and len(left.sub) < 2:  # aᵢⱼ is an entry
        return Value(left, right)
    return Relation(relation(left, sign, right))


def gist(fact: Fact) -> Fact:
    return related(fact.chain) if isinstance(fact, Relation) else fact


def in_words(fact: Fact) -> Message | System:
    match fact:
        case Value(chain=chain) | Relation(chain):
            return System((chain,))
        case Size(subject, rows, columns) if columns in (rows, ONE):
            return say("facts.order" if rows == columns else "facts.length", subject=subject, order=rows, length=rows)
        case Size(subject, rows, columns):
            return say("facts.size", subject=subject, size=Mul((rows, columns), "times"))
        case Property(subject, quality, True) if quality in _SAID_BY_A_VERB:
            return say(f"facts.has-{quality}", subject=subject)
        case Property(subject, quality, holds):
            return say(f"facts.{'is' if holds else 'is-not'}", subject=subject, quality=say(f"facts.{quality}"))
        case Pair(left, right, kind, holds):
            return say(f"facts.{'' if holds else 'not-'}{kind}", left=left, right=right)
        case Spectrum(subject, values):
            return say("facts.spectrum", subject=subject, values=list(values))
        case Among(subject, values):
            return say("facts.among", subject=subject, values=list(values))
        case Eigenvalue(subject, value, times):
            return say("facts.eigenvalue" + "-times" * (times > 1), subject=subject, value=value, times=times)
        case Inertia(subject, positive, negative):
            return say("facts.inertia", subject=subject, positive=positive, negative=negative)
        case Independence(vectors, holds):
            return say("facts.independent" if holds else "facts.dependent", vectors=list(vectors))
    assert isinstance(fact, Solutions)
    return say(f"facts.solutions-{fact.count}", equation=System((fact.equation,)))
