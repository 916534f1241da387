"""Which letters of a typed function are matrices, vectors and scalars, and which of their sizes agree.

Capitals are matrices, small Latin letters columns and Greek letters scalars, with as few exceptions as give the
function a scalar value.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations, count, product
from typing import Literal

from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.terms import (
    Add,
    Call,
    Const,
    Frac,
    Group,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    children,
    names_in,
    rebuild,
    walk,
)

Kind = Literal["scalar", "vector", "matrix"]
Shape = tuple[int, int]  # two classes of sizes; 0 is the size 1
SCALAR: Shape = 0, 0
_MATRIX_CALLS = ("transpose", "norm", "tr", "det", "inner")
_MOST_EXCEPTIONS = 4


def has_matrices(term: Term) -> bool:
    """Whether the notation is that of matrices. Bars about a product with a capital in it are a norm."""
    calls = [each for each in walk(term) if isinstance(each, Call)]
    barred = [each.args[0] for each in calls if each.name == "abs" and not isinstance(each.args[0], Sym)]
    return any(each.name in _MATRIX_CALLS for each in calls) or any(name.name.isupper() for name in names_in(*barred))


class _Mismatch(Exception):
    pass


class Shapes:
    """One reading of the letters. ``read`` raises _Mismatch where it does not fit."""

    def __init__(self, kinds: Mapping[Sym, Kind]) -> None:
        self._same: dict[int, int] = {}
        self._sizes = count(1)
        self._names = {
            name: (next(self._sizes) * (kind != "scalar"), next(self._sizes) * (kind == "matrix"))
            for name, kind in kinds.items()
        }

    def of(self, term: Term) -> Shape:
        rows, columns = self.read(term)[1]
        return self._class(rows), self._class(columns)

    def add_like(self, name: Sym, other: Sym) -> None:
        self._names[name] = self._names[other]

    def _class(self, size: int) -> int:
        return self._class(self._same[size]) if size in self._same else size

    def _agree(self, one: int, other: int) -> None:
        if bool(one) != bool(other):
            raise _Mismatch
        if self._class(one) != self._class(other):
            self._same[self._class(other)] = self._class(one)

    def read(self, term: Term) -> tuple[Term, Shape]:
        """The term with bars and dots written as norms and transposes, and its shape."""
        match term:
            case Sym():
                return term, self._names[term]
            case Const("identity"):
                return term, (size := next(self._sizes), size)
            case Mul():
                return self._product(term)
            case Call("norm", (body, *order)):
                return self._norm(*self.read(body), order)
        parts = {each: self.read(each) for each in children(term)}
        result, shapes = rebuild(term, lambda part: parts[part][0]), [parts[each][1] for each in children(term)]
        first = shapes[0] if shapes else SCALAR
        match result:
            case Add() | Neg() | Group() | Call("sign"):
                for rows, columns in shapes:
                    self._agree(first[0], rows), self._agree(first[1], columns)  # type: ignore[func-returns-value]
                return result, first
            case Frac() if shapes[1] == SCALAR:
                return result, first
            case Pow(_, Num(exponent)) if all(first) and exponent in (-1, 2, 3, 4):
                self._agree(*first)
                return result, first
            case Call("transpose"):
                return result, (first[1], first[0])
            case Call("tr" | "det") if all(first):
                self._agree(*first)
                return result, SCALAR
            case Call("abs", (body,)) if first != SCALAR:
                return self._norm(body, first, [])
            case Call("inner", (left, right)) if first[0] and not first[1] and not shapes[1][1]:
                return self._product(Mul((b.transpose(left), right)))
            case Num() | Const() | Pow() | Call() if set(shapes) <= {SCALAR} and getattr(term, "name", "") != "inner":
                return result, SCALAR
        raise _Mismatch

    def _norm(self, body: Term, shape: Shape, order: list[Term]) -> tuple[Term, Shape]:
        if shape == SCALAR or order not in ([[], [Sym("F")]] if all(shape) else [[], [b.term(2)], [b.ONE]]):
            raise _Mismatch
        return b.call("norm", body, *([Sym("F")] if all(shape) else order)), SCALAR

    def _product(self, term: Mul) -> tuple[Term, Shape]:
        factors, shape = list[Term](), SCALAR
        for factor, own in map(self.read, term.factors):
            if term.sign == "cdot" and shape[0] and own[0] and not shape[1] and not own[1]:
                factors, shape = [b.transpose(b.mul(*factors))], (0, shape[0])
            closes = isinstance(factor, Mul) and not own[0] and any(self.of(each) != SCALAR for each in factor.factors)
            factors.append(Group(factor) if closes and (factors or own == SCALAR) else factor)
            if SCALAR not in (shape, own):
                self._agree(shape[1], own[0])
                shape = shape[0], own[1]
            elif shape == SCALAR:
                shape = own
        return Mul(tuple(factors)), shape


def letters_of(term: Term) -> list[Sym]:
    """The names, without the F of a Frobenius norm."""

    def plain(part: Term) -> Term:
        return plain(part.args[0]) if isinstance(part, Call) and part.name == "norm" else rebuild(part, plain)

    return names_in(plain(term))


def infer(term: Term, variables: list[Sym], known: Mapping[Sym, Kind]) -> tuple[Term, Shapes]:
    names = list(dict.fromkeys([*variables, *letters_of(term)]))
    within("variables", len(names))
    for kinds in _readings(
        {name: [known[name]] if name in known else _likely(name, name in variables) for name in names}
    ):
        shapes = Shapes(kinds)
        try:
            found, shape = shapes.read(term)
        except _Mismatch:
            continue
        if shape == SCALAR:
            return found, shapes
    raise InputError("grad.shapes")


def _likely(name: Sym, is_variable: bool) -> list[Kind]:
    if name.name.isupper():
        return ["matrix", "vector"] if is_variable else ["matrix", "scalar", "vector"]
    vector = name.bold or name.name.isascii() or name.name in "θβμ" or is_variable
    return ["vector", "scalar"] if vector else ["scalar", "vector"]


def _readings(options: Mapping[Sym, list[Kind]]) -> Iterator[dict[Sym, Kind]]:
    """The likeliest first. The variables come first among the names, and are the last to be made exceptions."""
    usual = {name: kinds[0] for name, kinds in options.items()}
    for size in range(_MOST_EXCEPTIONS + 1):
        for chosen in combinations(reversed(list(options)), size):
            for kinds in product(*(options[name][1:] for name in chosen)):
                yield usual | dict(zip(chosen, kinds, strict=True))
