"""The names of a problem that is put as facts: which are arrays, of what size, and which stand for entries."""

from collections.abc import Container, Iterable, Iterator, Mapping

from stepsolve.meaning.letters import put
from stepsolve.meaning.shapes import Fit, Known, size_as_term
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import (
    Add,
    Call,
    Const,
    Frac,
    Group,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    children,
    names_in,
    walk,
)  # fmt: skip

Shape = tuple[Term, Term]


class Setting:
    """``entries`` has what each cofactor, minor and entry stands for, as a term in its matrix."""

    def __init__(self, sizes: Mapping[Sym, Shape], entries: Mapping[Sym, Term]) -> None:
        self.sizes, self.entries = sizes, entries
        self._known = Known({name.key: shape for name, shape in sizes.items()})
        self._shapes: dict[Term, Shape | None] = {}
        self._arrays: dict[Term, frozenset[Sym]] = {}

    def with_sizes(self, sizes: Mapping[Sym, Shape]) -> "Setting":
        return Setting({**self.sizes, **sizes}, self.entries) if sizes else self

    def shape(self, term: Term) -> Shape | None:
        """None for a scalar."""
        if term not in self._shapes:
            fit = Fit(self._known)
            found = fit(term)
            self._shapes[term] = found and (size_as_term(fit.size(found[0])), size_as_term(fit.size(found[1])))
        return self._shapes[term]

    def counts(self, term: Term) -> tuple[int | None, int | None]:
        """The rows and columns, where they are numbers."""
        rows, columns = self.shape(term) or (b.ONE, b.ONE)
        return count_of(rows), count_of(columns)

    def order(self, term: Term) -> Term | None:
        """None unless the term is a square matrix."""
        shape = self.shape(term)
        return shape[0] if shape and shape[0] == shape[1] else None

    def is_column(self, term: Term) -> bool:
        return (self.shape(term) or (None, None))[1] == b.ONE

    def arrays_in(self, *terms: Term) -> frozenset[Sym]:
        for term in terms:
            if term not in self._arrays:
                self._arrays[term] = frozenset(names_in(put(term, self.entries))).intersection(self.sizes)
        return frozenset[Sym]().union(*(self._arrays[term] for term in terms))

    def arrays_of(self, fact: f.Fact) -> frozenset[Sym]:
        """Without the unknown that an equation has of its own."""
        return self.arrays_in(*f.terms_of(fact)) - {fact.unknown if isinstance(fact, f.Solutions) else None}

    def is_scalar(self, fact: f.Fact) -> bool:
        return isinstance(fact, f.Equation) and not any(map(self.shape, fact.chain.terms))

    def definitions(self, facts: Iterable[f.Fact], kept: Container[Term] = ()) -> dict[Sym, Term]:
        """The arrays that facts define by formulas, each in names that have none. A name's first definition counts."""
        values = [fact for fact in facts if isinstance(fact, f.Value) and fact.name in self.sizes]
        blocks = {fact.name: fact.term for fact in values if is_block(fact.term)}
        opened: dict[Sym, Term] = {}
        for fact in values:
            if not isinstance(fact.term, Matrix) and fact.name not in kept:
                term = put(fact.term, opened)
                if fact.name not in (*opened, *names_in(term, put(term, blocks))):
                    opened = {name: put(own, {fact.name: term}) for name, own in opened.items()} | {fact.name: term}
        return opened


def count_of(size: Term | None) -> int | None:
    return int(size.value) if isinstance(size, Num) else None


def is_explicit(term: Term) -> bool:
    """Whether the term is a matrix that is written out."""
    return isinstance(term, Matrix) and not term.inline


def is_block(term: Term) -> bool:
    """Whether the term is arrays side by side."""
    return isinstance(term, Matrix) and term.inline


def rank(term: Term) -> Term:
    return b.call("rank", term)


def beside(vectors: Iterable[Term]) -> Term:
    return b.tuple_of(tuple(vectors))


def shifted(matrix: Term, value: Term) -> Term:
    """A − λE."""
    return b.sub(matrix, b.mul(value, b.IDENTITY))


def measured(terms: Iterable[Term], *measures: str) -> list[Call]:
    """The determinants, traces or ranks in the terms."""
    parts = (part for term in terms for part in walk(term))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Call) and part.name in measures))


def inverted(terms: Iterable[Term]) -> list[Term]:
    parts = (part for term in terms for part in walk(term))
    return list(dict.fromkeys(part.base for part in parts if isinstance(part, Pow) and b.is_negative(part.exponent)))


def has_identity(term: Term) -> bool:
    return any(isinstance(part, Const) and part.name in ("identity", "zero") for part in walk(term))


def linear_sides(equation: Chain, unknown: Sym | None) -> tuple[Term, Term] | None:
    """The A and b of an equation that is written Ax = b."""
    for left, right in (equation.terms, equation.terms[::-1]):
        if isinstance(left, Mul) and left.factors[-1] == unknown:
            matrix = b.mul(*left.factors[:-1])
            if unknown not in names_in(matrix, right):
                return matrix, right
    return None


def is_zero(term: Term) -> bool:
    return term in (b.ZERO, b.ZERO_MATRIX)


def meanings(fact: f.Fact, setting: Setting) -> Iterator[f.Fact]:
    """What a fact says by the definitions of its words."""
    match fact:
        case f.Property(subject, quality, holds) if shape := setting.shape(subject):
            yield from _of_kind(subject, quality, holds, shape)
        case f.Independence(vectors, holds):
            yield f.Relation(relation(rank(beside(vectors)), "=" if holds else "<", len(vectors)))
        case f.Relation(Chain((left, right), (link,))) if link.sign == "!=" and setting.shape(left):
            yield f.Relation(relation(rank(left if is_zero(right) else b.sub(left, right)), ">=", 1))
        case f.Solutions(equation, count, unknown) if sides := linear_sides(equation, unknown):
            if (shape := setting.shape(sides[0])) and count in ("one", "infinite"):
                yield f.Relation(relation(rank(sides[0]), "=" if count == "one" else "<", shape[1]))
            elif shape and count == "none":
                yield f.Relation(relation(rank(sides[0]), "<", shape[0]))
        case f.Inertia(subject, positive, negative):
            yield f.Property(subject, "symmetric")
            yield f.Relation(relation(rank(subject), "=", b.plus(positive, negative)))


def _of_kind(subject: Term, quality: f.Quality, holds: bool, shape: Shape) -> Iterator[f.Fact]:
    match quality, holds:
        case "invertible", _:
            yield f.Relation(relation(b.det(subject), "!=" if holds else "=", 0))
            yield f.Relation(relation(rank(subject), "=" if holds else "<", shape[0]))
        case "full-row-rank" | "full-column-rank", _:
            yield f.Relation(relation(rank(subject), "=" if holds else "<", shape[quality == "full-column-rank"]))
        case "orthogonal", True:
            yield f.Relation(relation(Mul((b.transpose(subject), subject)), "=", b.IDENTITY))
            yield f.Property(subject, "invertible")
        case "positive-definite", True:
            yield f.Property(subject, "symmetric")
            yield f.Property(subject, "invertible")
            yield f.Relation(relation(b.det(subject), ">", 0))
        case "diagonal", True:
            yield f.Property(subject, "symmetric")
        case "symmetric" | "distinct-eigenvalues", True:
            yield f.Property(subject, "diagonalizable")


def is_function_of(term: Term, subject: Term, setting: Setting, with_ranks: bool) -> bool:
    """Whether the term is made from the subject and numbers alone, by operations that a change of basis respects."""
    if term == subject or not setting.arrays_in(term):
        return term == subject or not any(isinstance(part, Matrix) for part in walk(term))
    is_respected = isinstance(term, Call) and term.name in ("det", "tr", "adj", *["rank"] * with_ranks)
    if not (is_respected or isinstance(term, Add | Neg | Group | Mul | Frac | Pow)):
        return False
    return all(is_function_of(part, subject, setting, with_ranks) for part in children(term))
