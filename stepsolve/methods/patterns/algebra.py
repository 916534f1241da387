"""Sums and products up to n, and the shortest way to write a formula that has them."""

from collections.abc import Iterator
from functools import lru_cache

import sympy as sp

from stepsolve.exact.indexed import BIG, Expr, base_and_exponent, outermost
from stepsolve.limits import spend
from stepsolve.methods.patterns.spelling import is_count, spelled
from stepsolve.model.terms import Term, walk


def _masked(expr: Expr, keeps_form: bool) -> tuple[Expr, dict[Expr, Expr]]:
    """With a letter for each sum, product and power to a count, and the way back.

    With ``keeps_form``, the letter for a power of letters takes in the least constant that goes with its exponent.
    """
    letters: dict[Expr, Expr] = {big: sp.Dummy() for big in _outer(expr)}
    expr = expr.xreplace(letters)
    in_order = sp.ordered(own for own in expr.atoms(sp.Pow) if own.exp.free_symbols)
    powers = {own: sp.expand(own.exp).as_coeff_Add() for own in in_order}
    changes = {}
    for power, (number, rest) in powers.items():
        alike = [own for other, (own, same) in powers.items() if (other.base, same) == (power.base, rest)]
        keeps_own_form = keeps_form and not (power.base.is_Rational and rest.is_integer)
        least = min(alike) if keeps_own_form else 0
        summands = [summand.as_coeff_Mul() for summand in sp.Add.make_args(rest)]
        units: list[Expr] = [(1, rest + least)] if keeps_own_form else summands
        parts = (letters.setdefault(power.base**unit, sp.Dummy()) ** multiple for multiple, unit in units)
        changes[power] = power.base ** (number - least) * sp.Mul(*parts)
    return expr.xreplace(changes), {letter: meant for meant, letter in letters.items()}


def _outer(expr: Expr) -> list[Expr]:
    return [expr] if isinstance(expr, BIG) else list(dict.fromkeys(big for part in expr.args for big in _outer(part)))


@lru_cache(maxsize=8192)
def is_nil(expr: Expr) -> bool:
    spend(50)
    if expr.is_Atom or expr.is_Function:
        return bool(expr == 0)
    masked = _masked(sp.expand_trig(expr) if expr.has(sp.sin, sp.cos) else expr, False)[0]
    top = sp.expand(sp.together(masked).as_numer_denom()[0])
    if top.has(sp.sin):
        top = sp.expand(top.replace(lambda part: part.is_Pow and part.base.func == sp.sin, _by_cosines))
    return bool(top == 0)


def _by_cosines(power: Expr) -> Expr:
    if not power.exp.is_Integer:
        return power
    return (1 - sp.cos(power.base.args[0]) ** 2) ** (power.exp // 2) * power.base ** (power.exp % 2)


def length(expr: Expr) -> int:
    return len(list(walk(spelled(expr))))


def _with_plain_bases(expr: Expr) -> Expr:
    """(2a/3)ⁿ as 2ⁿaⁿ3⁻ⁿ, so that like powers meet."""

    def opened(power: Expr) -> Expr:
        number, rest = power.base.as_coeff_Mul(rational=True)
        letters = (base ** (times * power.exp) for base, times in rest.as_powers_dict().items())
        return sp.Mul(sp.Integer(number.p) ** power.exp, sp.Integer(number.q) ** -power.exp, *letters)

    def is_compound(part: Expr) -> bool:
        is_to_a_count = part.is_Pow and part.exp.free_symbols and part.exp.is_integer
        return bool(is_to_a_count and (part.base.is_Mul or part.base.is_Rational and part.base.q > 1))

    return expr.replace(is_compound, opened)


def _compact(expr: Expr) -> Expr:
    spend(500)
    masked, meant = _masked(sp.powsimp(_with_plain_bases(expr), combine="exp"), True)
    factored = sp.factor(masked)
    opened = sp.Mul(*(sp.expand(factor) for factor in sp.Mul.make_args(factored)))
    spread = sp.Mul(*(sp.expand(factor) if factor.is_Add else factor for factor in sp.Mul.make_args(masked)))
    forms = (factored, masked, spread, sp.factor_terms(spread), opened, sp.expand(masked))
    return min((form.xreplace(meant) for form in forms), key=length)


@lru_cache(maxsize=4096)
def simplest(expr: Expr) -> Expr:
    """Sums and products take in the terms next to their ends, if that is shorter."""
    best = _compact(expr)
    for candidate in _variants(best):
        is_defined = not candidate.has(sp.zoo, sp.nan) and all(power.base != 0 for power in candidate.atoms(sp.Pow))
        if is_defined and length(compact := _compact(candidate)) < length(best):
            return simplest(compact)
    return best


def shortest(expr: Expr) -> Term:
    return spelled(simplest(expr))


def _variants(expr: Expr) -> Iterator[Expr]:
    bigs = _outer(expr)
    for chosen in (bigs, *([big] for big in bigs if bigs[1:])) if bigs else ():
        for ends in ((1, 0), (0, 1)):
            yield expr.xreplace({big: _widened(big, *ends) for big in chosen})
    for big in bigs:
        body, (index, low, high) = outermost(big)
        if isinstance(big, sp.Product) and body.is_Add:
            yield expr.xreplace({big: (-1) ** (high - low + 1) * sp.Product(-body, (index, low, high))})
        elif isinstance(big, sp.Sum):
            yield expr.xreplace({big: -sp.Sum(-body, (index, low, high))})


def _widened(big: Expr, below: int, above: int) -> Expr:
    body, (index, low, high) = outermost(big)
    wider, gained = big.func(body, (index, low - below, high + above)), body.subs(index, low - 1 if below else high + 1)
    return wider - gained if isinstance(big, sp.Sum) else wider / gained


def _reindexed(kind: type, body: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    """With the index counted so that the body is shortest: aᵢ rather than aᵢ₋₁ or aₙ₊₁₋ᵢ."""
    shifts = (0, 1, -1, 2, -2)
    ways = [(index + shift, low - shift, high - shift) for shift in shifts]
    ways += [(high + low + shift - index, low + shift, high + shift) for shift in shifts]
    moved = ((body.subs(index, value), (index, start, stop)) for value, start, stop in ways)
    return kind(*min(moved, key=lambda way: length(way[0])))


@lru_cache(maxsize=1024)
def sum_of(body: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    """A polynomial, or one times a power of a number, is summed."""
    if body.is_Add:
        return sp.Add(*(sum_of(summand, index, low, high) for summand in body.args))
    constant, varying = sp.factor_terms(body).as_independent(index, as_Add=False)
    others = [factor for factor in sp.Mul.make_args(varying) if not (factor.is_Pow and factor.base.is_Rational)]
    if all(factor.is_polynomial(index) and not factor.has(*BIG) for factor in others):
        return constant * sp.summation(sp.expand(varying), (index, low, high))
    return constant * _reindexed(sp.Sum, varying, index, low, high)


def product_of(body: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    """Constants and their powers are multiplied out, and a run of whole numbers is kept apart, for a factorial."""
    product, rest = sp.S.One, sp.S.One
    for factor in sp.Mul.make_args(sp.factor_terms(body) if not body.is_Add or is_count(body) else body):
        base, exponent = base_and_exponent(factor)
        if base == 0:
            return base
        if not base.has(index) and exponent.is_polynomial(index):
            product *= base ** sp.expand(sp.summation(exponent, (index, low, high)))
        elif is_count(base) and base.diff(index) in (1, -1) and not exponent.has(index):
            product *= _run(base, index, low, high) ** exponent
        else:
            rest *= factor
    return product if rest == 1 else product * _reindexed(sp.Product, rest, index, low, high)


def _run(base: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    first, last = (sp.expand(base.subs(index, end)) for end in (low, high)[:: base.diff(index)])
    if last.is_Integer:
        return (-1) ** (high - low + 1) * _run(-base, index, low, high)
    return sp.S.Zero if first in (0, -1) else sp.Product(index, (index, first, last))
