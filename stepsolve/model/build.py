"""Short ways to write terms. ``add``, ``mul`` and ``neg`` tidy as a person would: no ``1x``, no ``+ -3``."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from stepsolve.model.terms import Add, Apply, Call, Const, Frac, Group, Matrix, Mul, Neg, Num, Pow, Sym, Term

ZERO, ONE, MINUS_ONE = Num(Fraction(0)), Num(Fraction(1)), Num(Fraction(-1))
IDENTITY, ZERO_MATRIX, INFINITY = Const("identity"), Const("zero"), Const("inf")

Like = Term | int | Fraction


def term(item: Like) -> Term:
    return Num(Fraction(item)) if isinstance(item, int | Fraction) else item


def sym(name: str, *sub: Like | str, accent: str = "") -> Sym:
    return Sym(name, tuple(Sym(each) if isinstance(each, str) else term(each) for each in sub), accent)


def hat(name: Sym) -> Sym:
    return replace(name, accent="hat")


def entry_of(vector: Sym) -> Sym:
    """xᵢ for x, and x₂ᵢ for x₂."""
    return Sym(vector.name, (*vector.sub, Sym("i")), vector.accent)


def first_free(letters: Iterable[str], taken: Container[str]) -> Sym:
    return Sym(next(letter for letter in (*letters, *"MNWZΓΘΦΨΩΞΠϒ") if letter not in taken))


def applied(head: Sym, *args: Like) -> Apply:
    return Apply(head, tuple(map(term, args)))


def call(name: str, *args: Like) -> Call:
    return Call(name, tuple(map(term, args)))


def is_negative(item: Term) -> bool:
    """Whether the term is a single term written with a leading minus sign."""
    match item:
        case Num(value):
            return value.numerator < 0
        case Mul(factors):
            return is_negative(factors[0])
    return isinstance(item, Neg)


def neg(item: Like) -> Term:
    match item := term(item):
        case Num(value, places):
            return Num(-value, places)
        case Neg(body):
            return body
        case Mul((first, *rest), sign) if is_negative(first):
            return Mul((neg(first), *rest), sign) if sign else mul(neg(first), *rest)
    return Neg(item)


def add(*items: Like) -> Term:
    """A sum with zeros dropped and inner sums opened."""
    terms: list[Term] = []
    for each in map(term, items):
        terms += each.terms if isinstance(each, Add) else [] if each == ZERO else [each]
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def sub(left: Like, right: Like) -> Term:
    return add(left, neg(right))


def mul(*items: Like) -> Term:
    """A product with ones dropped and the signs gathered in front."""
    factors: list[Term] = []
    negative = False
    for each in map(term, items):
        if each == ZERO:
            return ZERO
        if is_negative(each):
            negative, each = not negative, neg(each)
        factors += each.factors if isinstance(each, Mul) and not each.sign else [] if each == ONE else [each]
    body = Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE
    return neg(body) if negative else body


def times(*items: Like) -> Term:
    """A product with the numbers put in and nothing tidied: 1×(−3)."""
    first, *rest = map(term, items)
    return Mul((Group(first) if is_negative(first) else first, *rest), "times") if rest else first


def plus(*items: Like) -> Term:
    """A sum with the numbers put in and nothing tidied: 1+0+(−3)."""
    first, *rest = map(term, items)
    return Add((first, *(Group(each) if is_negative(each) else each for each in rest))) if rest else first


def minus(left: Like, right: Like) -> Term:
    """A difference with the numbers put in and nothing tidied: 1−(−3)."""
    first = term(left)
    return Add((*(first.terms if isinstance(first, Add) else (first,)), Neg(term(right))))


def frac(top: Like, bottom: Like) -> Term:
    return term(top) if term(bottom) == ONE else Frac(term(top), term(bottom))


def power(base: Like, exponent: Like) -> Term:
    return term(base) if term(exponent) == ONE else Pow(term(base), term(exponent))


def sqrt(item: Like) -> Term:
    return call("sqrt", item)


def transpose(item: Term) -> Term:
    return Call("transpose", (item,))


def inverse(item: Term) -> Term:
    return Pow(item, MINUS_ONE)


def det(item: Term) -> Term:
    return Call("det", (item,))


def matrix(rows: Iterable[Iterable[Like]], bar: int | None = None) -> Matrix:
    return Matrix(tuple(tuple(map(term, row)) for row in rows), bar)


def column(entries: Iterable[Like]) -> Matrix:
    return matrix([each] for each in entries)


def tuple_of(terms: Sequence[Term]) -> Term:
    """(a, b), or a alone."""
    return terms[0] if len(terms) == 1 else side_by_side(*terms)


def side_by_side(*blocks: Like, bar: int | None = None) -> Matrix:
    """Blocks in one row, written (v₁, v₂) or (A | b)."""
    return Matrix((tuple(map(term, blocks)),), bar, inline=True)
