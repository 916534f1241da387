"""The entries of a pattern as terms, and their residues, by which two spellings of one entry are known."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from math import factorial, prod

from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.patterns import COLUMN, ROW, Pattern
from stepsolve.model.terms import Sym, Term

LARGE = 10**12  # stands for the count, so that a place such as n − 1 is a whole number
_PRIME = 2**89 - 1
_SMALL_FACTORIALS = range(20)
Linear = dict[Term, Fraction]  # by letter, and by ONE for the constant


@lru_cache(maxsize=4096)
def _scrambled(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=11).digest())


def residue(term: Term, whole: Mapping[Term, int]) -> int:
    """The value modulo a large prime, with these whole numbers for some letters and arbitrary ones for the others."""
    match term:
        case t.Num(value):
            return value.numerator * pow(value.denominator, -1, _PRIME) % _PRIME
        case Sym(sub=()) if term in whole:
            return whole[term] % _PRIME
        case t.Big(op, index, lower, upper, body) if lower and upper:
            return _scrambled(op, residue(lower, whole), residue(upper, whole), residue(body, {**whole, index: -LARGE}))
    parts = [residue(part, whole) for part in t.children(term)]
    match term:
        case t.Add() | t.Group():
            return sum(parts) % _PRIME
        case t.Neg():
            return -parts[0] % _PRIME
        case t.Mul():
            return prod(parts) % _PRIME
        case t.Frac() if parts[1]:
            return parts[0] * pow(parts[1], -1, _PRIME) % _PRIME
        case t.Pow() if parts[0] or parts[1] < _PRIME // 2:
            return pow(parts[0], parts[1] - _PRIME * (parts[1] > _PRIME // 2), _PRIME)
        case t.Call("factorial") if parts[0] in _SMALL_FACTORIALS:
            return factorial(parts[0])
    label = term.stem if isinstance(term, Sym) else getattr(term, "name", getattr(term, "head", None))
    return _scrambled(type(term).__name__, label, *parts)


def linear(term: Term, letters: tuple[Term, ...]) -> Linear | None:
    """The term as a sum of multiples of the letters and a constant, if it is one."""
    if term in letters:
        return {term: Fraction(1)}
    if isinstance(term, t.Num):
        return {b.ONE: term.value} if term.places is None else None
    if not isinstance(term, t.Add | t.Neg | t.Group | t.Mul):
        return None
    total: Linear = {b.ONE: Fraction(1)} if isinstance(term, t.Mul) else {}
    for part in t.children(term):
        if (own := linear(part, letters)) is None:
            return None
        if not isinstance(term, t.Mul):
            total = {key: total.get(key, 0) + own.get(key, Fraction(0)) for key in (*total, *own)}
        elif set(own) == {b.ONE} or set(total) == {b.ONE}:
            number, other = (own, total) if set(own) == {b.ONE} else (total, own)
            total = {key: number[b.ONE] * value for key, value in other.items()}
        else:
            return None
    return {key: -value for key, value in total.items()} if isinstance(term, t.Neg) else total


def tidied(term: Term, letters: tuple[Term, ...]) -> Term:
    """With the arithmetic on whole numbers and these letters carried out: n − 1 + 1 is n, and x⁰ is 1."""
    if (form := linear(term, letters)) is not None:
        summands = [b.mul(form[key], key) for key in (*letters, b.ONE) if form.get(key)]
        return b.add(*sorted(summands, key=b.is_negative))
    match term := t.rebuild(term, lambda part: tidied(part, letters)):
        case t.Pow(base, exponent):
            return b.ONE if exponent == b.ZERO or base == b.ONE else b.power(base, exponent)
        case t.Add(parts):
            return _collected(b.add(*parts), letters)
        case t.Mul(factors, ""):
            return b.mul(*factors)
        case t.Neg(body):
            return b.neg(body)
        case t.Frac(top, bottom):
            return b.frac(top, bottom)
    return term


def _collected(total: Term, letters: tuple[Term, ...]) -> Term:
    """a + 1 − 3 is a − 2."""
    summands = total.terms if isinstance(total, t.Add) else (total,)
    counted = [summand for summand in summands if linear(summand, letters) is not None]
    if len(counted) < 2:
        return total
    others = (summand for summand in summands if summand not in counted)
    return b.add(*others, tidied(t.Add(tuple(counted)), letters))


def at_count(term: Term, count: Sym, value: Term) -> Term:
    return tidied(t.substitute(term, {count: value}), (count,))


def place_term(place: int, count: Sym) -> Term:
    """n − 1 for LARGE − 1."""
    times = round(place / LARGE)
    return b.add(b.mul(times, count), place - times * LARGE)


def entry_at(pattern: Pattern, row: int, column: int, count: int = LARGE) -> Term:
    letter = pattern.order.count
    places = {ROW: row, COLUMN: column, letter: count}
    values: dict[Term, Term] = {name: place_term(place, letter) for name, place in places.items()}
    return tidied(t.substitute(pattern.formula(row, column, pattern.order.at(count)), values), (letter,))


def written_out(pattern: Pattern, count: int) -> t.Matrix:
    places = range(1, pattern.order.at(count) + 1)
    return b.matrix((entry_at(pattern, row, column, count) for column in places) for row in places)


def earlier(pattern: Pattern, steps: int) -> Pattern:
    """The pattern at a count that is so much less."""
    count = pattern.order.count
    lower: dict[Term, Term] = {count: b.sub(count, steps)}
    pieces = tuple((region, t.substitute(formula, lower)) for region, formula in pattern.pieces)
    return Pattern(pattern.order.less(steps * pattern.order.times), pieces)
