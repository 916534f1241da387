"""Terms: formulas kept exactly as a person would write them.

SymPy cannot hold written form (it distributes ``2(x+1)`` and reorders ``1*4-2*3``), so we have our own tree.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

Slant = Literal["level", "upright", "falling", "rising"]


@dataclass(frozen=True, slots=True)
class Num:
    """A signed rational in lowest terms, or a decimal written with ``places`` digits after the point."""

    value: Fraction
    places: int | None = None


@dataclass(frozen=True, slots=True)
class Const:
    """A fixed symbol. ``identity`` and ``zero`` are the identity and zero matrices of whatever size fits."""

    name: Literal["pi", "e", "i", "inf", "identity", "zero", "dots"]
    slant: Slant = field(default="level", compare=False)  # of dots


@dataclass(frozen=True, slots=True)
class Sym:
    """A name. Greek letters are Unicode; ``accent`` is hat, bar, tilde, star or prime.

    Notes have more accents (``syntax.names`` lists them), and several on one name are joined by hyphens.
    """

    name: str
    sub: tuple[Term, ...] = ()
    accent: str = ""
    bold: bool = field(default=False, compare=False)
    bare: bool = field(default=False, compare=False)  # typed as x1, not x_1
    stem: str = field(init=False, compare=False, repr=False)  # the key without the subscript
    key: str = field(init=False, compare=False, repr=False)  # what identifies the name, such as x_1 or β.hat_0

    def __post_init__(self) -> None:
        stem = f"{self.name}.{self.accent}" if self.accent else self.name
        object.__setattr__(self, "stem", stem)
        object.__setattr__(self, "key", f"{stem}_{','.join(map(_index_key, self.sub))}" if self.sub else stem)

    @property
    def spelling(self) -> str:
        """The key as the user typed it: x1 or x_1."""
        return self.key.replace("_", "") if self.bare else self.key

    @staticmethod
    def from_key(key: str) -> Sym:
        stem, _, sub = key.partition("_")
        name, _, accent = stem.partition(".")
        indices = tuple(Num(Fraction(part)) if part.isdecimal() else Sym(part) for part in sub.split(",") if part)
        return Sym(name, indices, accent)

    @property
    def order(self) -> tuple[tuple[int, str], ...]:
        """Natural order: x_2 before x_10."""
        return _natural_order(self.key)


@lru_cache(maxsize=4096)
def _natural_order(key: str) -> tuple[tuple[int, str], ...]:
    return tuple((int(run), "") if run.isdecimal() else (-1, run) for run in re.split(r"(\d+)", key))


@dataclass(frozen=True, slots=True)
class Text:
    """Words inside a formula. Always printed as text, so it is safe for what a user wrote."""

    text: str


@dataclass(frozen=True, slots=True)
class Add:
    """A sum. A term that starts with a minus sign prints as a subtraction; wrap it in Group for ``+(-3)``."""

    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Neg:
    body: Term


@dataclass(frozen=True, slots=True)
class Group:
    """Brackets that precedence alone would not ask for."""

    body: Term


@dataclass(frozen=True, slots=True)
class Mul:
    """A product. With no ``sign`` the factors stand side by side, except where that would misread."""

    factors: tuple[Term, ...]
    sign: Literal["", "times", "cdot"] = ""


@dataclass(frozen=True, slots=True)
class Frac:
    top: Term
    bottom: Term


@dataclass(frozen=True, slots=True)
class Pow:
    base: Term
    exponent: Term


@dataclass(frozen=True, slots=True)
class Call:
    """A built-in operation; ``model.operators`` lists them. ``abs`` is a pair of bars, so also a determinant."""

    name: str
    args: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Apply:
    """A named function at its arguments, such as p(1). ``bar`` of them stand left of the bar in p(y | x)."""

    head: Sym
    args: tuple[Term, ...]
    bar: int | None = None


@dataclass(frozen=True, slots=True)
class Matrix:
    """A matrix of scalars or blocks. ``bar`` columns stand left of the augmentation bar."""

    rows: tuple[tuple[Term, ...], ...]
    bar: int | None = None
    inline: bool = False  # one row written (a, b, c)
    pivots: frozenset[tuple[int, int]] = field(default=frozenset(), compare=False)


TABLE_HEAD, TABLE_TAIL = 4, 2


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A long table of data: printed by its first and last rows, and evaluated whole."""

    rows: tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True, slots=True)
class Big:
    """A sum or product over an index. Notes often leave the bounds out, or give a ``condition`` such as x ∈ D."""

    op: Literal["sum", "prod"]
    index: Sym
    lower: Term | None
    upper: Term | None
    body: Term
    condition: Term | None = None


@dataclass(frozen=True, slots=True)
class Deriv:
    """A derivative by each of ``wrt`` in turn, shaped like the variable (denominator layout).

    ``nabla`` and ``hessian`` with no ``wrt`` are taken by all the free names of the body, in natural order.
    """

    body: Term
    wrt: tuple[Term, ...]
    style: Literal["partial", "d", "nabla", "hessian"] = "partial"


@dataclass(frozen=True, slots=True)
class Integral:
    """From ``lower`` to ``upper``; over the region ``lower``, if there is no ``upper``; or with neither, indefinite."""

    variable: Sym
    lower: Term | None
    upper: Term | None
    body: Term


@dataclass(frozen=True, slots=True)
class Limit:
    variable: Sym
    point: Term
    side: Literal["", "+", "-"]
    body: Term


Term = (
    Num | Const | Sym | Text | Add | Neg | Group | Mul | Frac | Pow | Call | Apply | Matrix | Table | Big | Deriv
    | Integral | Limit
)  # fmt: skip


def _index_key(term: Term) -> str:
    if isinstance(term, Sym):
        return term.key
    if isinstance(term, Num | Text):
        return str(term.value) if isinstance(term, Num) else term.text
    label = term.name if isinstance(term, Call | Const) else type(term).__name__
    return f"{label}({' '.join(map(_index_key, children(term)))})"


def rebuild(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node with ``change`` applied to each direct part."""
    match term:
        case Sym(sub=sub) if sub:
            return replace(term, sub=tuple(map(change, sub)))
        case Add(terms):
            return Add(tuple(map(change, terms)))
        case Neg(body) | Group(body):
            return replace(term, body=change(body))
        case Mul(factors, sign):
            return Mul(tuple(map(change, factors)), sign)
        case Frac(top, bottom):
            return Frac(change(top), change(bottom))
        case Pow(base, exponent):
            return Pow(change(base), change(exponent))
        case Call(_, args) | Apply(_, args):
            return replace(term, args=tuple(map(change, args)))
        case Matrix(rows):
            return replace(term, rows=tuple(tuple(map(change, row)) for row in rows))
        case Big(op, index, lower, upper, body, condition):
            lower, upper = lower and change(lower), upper and change(upper)
            return Big(op, index, lower, upper, change(body), condition and change(condition))
        case Integral(variable, lower, upper, body):
            return Integral(variable, lower and change(lower), upper and change(upper), change(body))
        case Limit(variable, point, side, body):
            return Limit(variable, change(point), side, change(body))
        case Deriv(body, wrt, style):
            return Deriv(change(body), tuple(map(change, wrt)), style)
    return term


def children(term: Term) -> list[Term]:
    """The direct parts, in the order in which ``rebuild`` meets them."""
    parts = _PARTS.get(type(term))
    return list(parts(term)) if parts else []


_PARTS: dict[type, Callable[[Any], Iterable[Term]]] = {
    Sym: attrgetter("sub"),
    Add: attrgetter("terms"),
    Mul: attrgetter("factors"),
    Frac: attrgetter("top", "bottom"),
    Pow: attrgetter("base", "exponent"),
    **dict.fromkeys((Neg, Group), lambda term: [term.body]),
    **dict.fromkeys((Call, Apply), attrgetter("args")),
    Matrix: lambda term: (entry for row in term.rows for entry in row),
    Big: lambda term: filter(None, (term.lower, term.upper, term.body, term.condition)),
    Integral: lambda term: filter(None, (term.lower, term.upper, term.body)),
    Limit: attrgetter("point", "body"),
    Deriv: lambda term: (term.body, *term.wrt),
}


def walk(term: Term) -> Iterator[Term]:
    """The term and everything in it, parents first."""
    pending = [term]
    while pending:
        yield (each := pending.pop())
        if type(each) is not Num and (type(each) is not Sym or each.sub) and (parts := _PARTS.get(type(each))):
            pending += reversed(tuple(parts(each)))


def substitute(term: Term, values: dict[Term, Term]) -> Term:
    """Put terms in place of terms, simplifying nothing: the "numbers put in" line."""
    return values[term] if term in values else rebuild(term, lambda part: substitute(part, values))


def names_in(*terms: Term) -> list[Sym]:
    """The names in the terms, in natural order. A subscript is part of its name."""
    found: set[Sym] = set()
    pending = list(terms)
    while pending:
        if isinstance(term := pending.pop(), Sym):
            found.add(term)
        elif not isinstance(term, Num):
            pending += children(term)
    return sorted(found, key=lambda name: name.order) if len(found) > 1 else list(found)


def mentions(term: Term, name: Sym) -> bool:
    """Whether the name is free in the term, be it only in a subscript."""
    if term == name:
        return True
    parts = children(term)
    if isinstance(term, Big | Integral | Limit) and name == (term.index if isinstance(term, Big) else term.variable):
        parts = [each for each in parts if each is not term.body and each is not getattr(term, "condition", None)]
    return any(mentions(each, name) for each in parts)
