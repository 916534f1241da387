"""A formula in n as a textbook writes it: [x + (n − 1)a](x − a)ⁿ⁻¹, 2ⁿ⁺¹ − 2, n!."""

from functools import lru_cache
from math import lcm

import sympy as sp

from stepsolve.exact.bridge import FUNCTION_NAMES
from stepsolve.exact.indexed import BIG, Expr, base_and_exponent, outermost
from stepsolve.exact.written import term_of
from stepsolve.model import build as b
from stepsolve.model.terms import Big, Call, Mul, Sym, Term

Powers = dict[Expr, Expr]  # exponents by base


@lru_cache(maxsize=4096)
def spelled(expr: Expr) -> Term:
    if expr.is_Add:
        return _sum(expr)
    if expr.is_Mul or expr.is_Pow:
        return _product(expr)
    if isinstance(expr, BIG):
        body, (index, low, high) = outermost(expr)
        if _is_factorial(expr):
            return b.call("factorial", spelled(high))
        op = "sum" if isinstance(expr, sp.Sum) else "prod"
        return Big(op, Sym(index.name), spelled(low), spelled(high), spelled(body))  # type: ignore[arg-type]
    if isinstance(expr, sp.core.function.AppliedUndef):
        stem = Sym.from_key(expr.func.__name__)
        return Sym(stem.name, tuple(map(spelled, expr.args)), stem.accent)
    if expr.func in FUNCTION_NAMES:
        return Call(FUNCTION_NAMES[expr.func], tuple(spelled(sp.factor(argument)) for argument in expr.args))
    return term_of(expr)


def _is_factorial(expr: Expr) -> bool:
    return isinstance(expr, sp.Product) and expr.function == expr.limits[-1][0] and expr.limits[-1][1] in (1, 2)


def is_count(expr: Expr) -> bool:
    """Whether it is a polynomial in counts and indices, or a rational number."""
    if expr.is_Atom:
        return bool(expr.is_Rational or expr.is_Symbol and expr.is_integer)
    is_arithmetic = expr.is_Add or expr.is_Mul or expr.is_Pow and expr.exp.is_Integer and expr.exp > 0
    return bool(is_arithmetic) and all(map(is_count, expr.args))


def _sum(expr: Expr) -> Term:
    """Like terms are collected, with a formula in n as their coefficient."""
    denominators = [summand.as_coeff_Mul(rational=True)[0].q for summand in expr.args]
    if min(denominators) > 1:
        return b.frac(_sum(expr * lcm(*denominators)), lcm(*denominators))
    coefficients: dict[Expr, Expr] = {}
    for summand in expr.as_ordered_terms():
        counts, others = sp.sift(sp.Mul.make_args(summand), is_count, binary=True)
        coefficients[sp.Mul(*others)] = coefficients.get(sp.Mul(*others), 0) + sp.Mul(*counts)
    alone = sp.expand(coefficients.pop(sp.S.One, 0))
    is_a_product = coefficients and alone.free_symbols and sp.total_degree(alone) > 1
    plain = [sp.factor(alone)] if is_a_product else alone.as_ordered_terms()
    ranked = sorted(coefficients.items(), key=lambda pair: _rank_in_sum(*pair))
    terms = [_multiple(coefficient, rest) for rest, coefficient in ranked]
    leading = sum(not rest.has(*BIG) and not rest.is_number for rest, _ in ranked)
    terms[leading:leading] = map(spelled, plain)
    first = next((k for k, term in enumerate(terms) if term != b.ZERO and not b.is_negative(term)), 0)
    return b.add(terms.pop(first), *terms)


def _rank_in_sum(rest: Expr, coefficient: Expr) -> tuple[bool, ...]:
    alternates = any(base_and_exponent(factor)[0] == -1 for factor in sp.Mul.make_args(rest))
    return rest.has(*BIG), alternates, not coefficient.is_number


def _multiple(coefficient: Expr, rest: Expr) -> Term:
    sign = -1 if coefficient.free_symbols and sp.Poly(coefficient).LC() < 0 else 1
    return _product(sp.Integer(sign), sp.factor(sign * coefficient), rest)


def _product(*parts: Expr) -> Term:
    factors = [factor for part in parts for factor in sp.Mul.make_args(part)]
    opened = (sp.factor(own) if own.is_Add and isinstance(_sum(own), Mul) else own for own in factors)
    number, powers = _collected([factor for part in opened for factor in sp.Mul.make_args(part)], len(parts) == 1)
    above: list[b.Like] = [abs(int(number.p))]
    below: list[b.Like] = [int(number.q)]
    for base, exponent in sorted(powers.items(), key=_rank):
        is_divisor = exponent.is_Rational and exponent < 0
        size = -exponent if is_divisor else exponent
        factor = b.sqrt(spelled(base)) if size == sp.S.Half else b.power(spelled(base), spelled(_exponent(size)))
        (below if is_divisor else above).insert(0 if base == -1 else len(powers) + 1, factor)
    if below == [1] or not any(base == -1 or base.has(*BIG) and not _is_factorial(base) for base in powers):
        product = b.frac(b.mul(*above), b.mul(*below))
    else:
        outside = [factor for factor in above if _stays_outside(factor)]
        fraction = b.frac(b.mul(*(factor for factor in above if factor not in outside)), b.mul(*below))
        product = b.mul(*sorted([fraction, *outside], key=lambda factor: not _is_sign(factor)))
    return b.neg(product) if number < 0 else product


def _is_sign(factor: b.Like) -> bool:
    return getattr(factor, "base", None) == b.MINUS_ONE


def _stays_outside(factor: b.Like) -> bool:
    return _is_sign(factor) or isinstance(factor, Big)


def _exponent(exponent: Expr) -> Expr:
    return exponent if exponent.is_integer and sp.total_degree(exponent) < 2 else sp.factor(exponent)


def _rank(power: tuple[Expr, Expr]) -> tuple[object, ...]:
    base, exponent = power
    is_long = base.has(*BIG) and not _is_factorial(base)
    kind = (is_long, isinstance(base, BIG), not exponent.is_number, not is_count(base), base.is_Add)
    return *kind, base.is_Function and base.func in FUNCTION_NAMES, sp.default_sort_key(base)


def _collected(factors: list[Expr], stands_alone: bool) -> tuple[Expr, Powers]:
    """Powers of one base are joined, and a number or a sign goes into a factor that can take it."""
    number, powers = sp.S.One, Powers()
    for factor in sorted(factors, key=lambda own: own.as_base_exp()[1].is_number):
        base, exponent = (factor, sp.S.One) if factor == sp.I else base_and_exponent(factor)
        if factor.is_Rational:
            number *= factor
            continue
        if exponent.is_Integer and -base in powers:
            number, base = number * (-1) ** exponent, -base
        powers[base] = sp.expand(powers.get(base, 0) + exponent)
    for base in (base for base, exponent in powers.items() if base.is_Integer and exponent.free_symbols):
        if abs(base) > 1:
            taken = sp.multiplicity(abs(base), abs(number.p)) - sp.multiplicity(abs(base), number.q)
            number, powers[base] = number / base**taken, powers[base] + taken
    if sp.S.NegativeOne in powers:
        number, powers[sp.S.NegativeOne] = _signed(number, powers[sp.S.NegativeOne])
    differences = (base for base, exponent in powers.items() if exponent in (1, -1) and _has_minus(base))
    turned = next((base for base in differences if not is_count(base) or stands_alone), None)
    if number < 0 and turned is not None:
        number, powers[-turned] = -number, powers.pop(turned)
    return number, {base: exponent for base, exponent in powers.items() if exponent != 0}


def _has_minus(base: Expr) -> bool:
    return bool(base.is_Add) and any(summand.as_coeff_Mul()[0] < 0 for summand in base.args)


def _signed(number: Expr, exponent: Expr) -> tuple[Expr, Expr]:
    """number·(−1)^exponent, with the plainest exponent that gives the same signs."""
    if len(counts := exponent.free_symbols) != 1 or not is_count(exponent):
        return number, exponent
    (n,) = counts
    if number > 0 and exponent == n - 1:
        return number, exponent
    signs = [sp.sign(number) * (-1) ** exponent.xreplace({n: sp.Integer(k)}) for k in range(4)]
    if len(set(signs)) == 1:
        return abs(number) * signs[0], sp.S.Zero
    usual = (n, n + 1, n * (n - 1) / 2, n * (n + 1) / 2, (n - 1) * (n - 2) / 2, (n - 1) * (n + 2) / 2)
    same = (own for own in usual if signs == [(-1) ** own.xreplace({n: sp.Integer(k)}) for k in range(4)])
    return (abs(number), plainest) if (plainest := next(same, None)) is not None else (number, exponent)
