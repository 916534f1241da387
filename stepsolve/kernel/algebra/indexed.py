"""Show that a formula with sums, products and powers up to a count is zero, at every natural value of its counts.

Sums and products of like terms are cut to a common range, which becomes a new letter, and the terms left over are
written out. Powers with a count in the exponent become letters too. What remains is a quotient of polynomials.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import sympy as sp

from stepsolve.exact.indexed import BIG, Expr, base_and_exponent, opened, outermost, whole
from stepsolve.limits import spend

_SUM, _PRODUCT = sp.Function("#sum"), sp.Function("#product")  # of a body, its index and its bounds
_SHIFTS = (0, 1, -1, 2, -2, 3, -3)
_PERIOD = 4  # of the parity of a whole-valued polynomial whose coefficients are halves


@lru_cache(maxsize=4096)
def is_zero(expr: Expr) -> bool:
    """False says only that it was not shown."""
    if expr == 0 or expr.has(sp.nan, sp.zoo):
        return bool(expr == 0)
    spend(20 * sp.count_ops(expr))
    expr = _split(expr)
    while height := _height(expr):
        if (expr := _cut(expr, height)) is None:
            return False
    return all(map(_vanishes, _by_parity(expr)))


def factors(expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Bases that do not factor, each with its exponent. A base under an exponent that may not be whole is kept."""
    for part in sp.Mul.make_args(sp.factor(expr) if expr.is_Add else expr):
        base, exponent = base_and_exponent(part)
        if part.is_Rational and part != 0:
            yield from ((sp.Integer(prime), sp.Integer(k)) for prime, k in sp.factorrat(part, limit=3000).items())
        elif exponent != 1 and _is_whole(exponent):
            yield from ((inner, k * exponent) for inner, k in factors(base))
        elif part.is_Add and not expr.is_Add:
            yield from factors(part)
        elif part.is_Add and part.could_extract_minus_sign():
            yield from ((sp.S.NegativeOne, sp.S.One), (-part, sp.S.One))
        else:
            yield base, exponent


def _is_whole(exponent: Expr) -> bool:
    if exponent.is_integer:
        return True
    counts = list(exponent.free_symbols)
    if not all(count.is_integer for count in counts) or not sp.expand(2 * exponent).is_integer:
        return False
    points = product((0, 1), repeat=len(counts))
    return all(exponent.xreplace(dict(zip(counts, map(sp.Integer, at), strict=True))).is_Integer for at in points)


def _height(expr: Expr) -> int:
    return (expr.func in (_SUM, _PRODUCT)) + max(map(_height, expr.args), default=0)


def _split(expr: Expr) -> Expr:
    """With each sum split into sums of monomials, and each product into products of bases that do not factor."""
    if isinstance(expr, sp.factorial):
        expr = sp.Product(whole("#factor"), (whole("#factor"), 1, expr.args[0]))
    if not isinstance(expr, BIG):
        return expr.func(*map(_split, expr.args)) if expr.has(*BIG, sp.factorial) else expr
    body, (index, low, high) = outermost(expr)
    if (high - low).is_Integer and high - low >= -1:
        return _split(opened(expr))
    if isinstance(expr, sp.Sum):
        monomials = (_separated(term, index) for term in sp.Add.make_args(sp.expand_mul(_split(body))))
        return sp.Add(*(constant * _sum(varying, index, low, high) for constant, varying in monomials))
    return sp.Mul(*(_product(base, exponent, index, low, high) for base, exponent in factors(_split(body))))


def _separated(term: Expr, index: Expr) -> tuple[Expr, Expr]:
    """The factor of a term that is free of the index, and the rest."""
    constant, varying = sp.S.One, sp.S.One
    for base, exponent in factors(term):
        fixed, running = (0, exponent) if base.has(index) else sp.expand(exponent).as_independent(index, as_Add=True)
        is_alternating = base == -1 and (running / index).is_Integer
        constant *= base**fixed
        varying *= sp.expand(base) ** (running / index % 2 * index if is_alternating else running)
    return constant, varying


def _held(kind: Expr, body: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    """Its index is named by its height, so that like sums inside others are identical."""
    own = whole(f"#index{_height(body)}")
    return kind(body.xreplace({index: own}), own, sp.expand(low), sp.expand(high))


def _sum(body: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    powers = [part for part in sp.Mul.make_args(body) if part.is_Pow and part.base.is_Rational]
    if (body / sp.Mul(*powers)).is_polynomial(index) and not (total := sp.summation(body, (index, low, high))).has(
        *BIG
    ):
        return total
    ratio = sp.powsimp(body.xreplace({index: index + 1}) / body)
    if ratio.free_symbols and not any(letter.is_integer for letter in ratio.free_symbols) and not is_zero(ratio - 1):
        return (body.xreplace({index: high + 1}) - body.xreplace({index: low})) / (ratio - 1)
    return _held(_SUM, body, index, low, high)


def _product(base: Expr, exponent: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    if not base.has(index) and exponent.is_polynomial(index):
        return base ** sp.summation(exponent, (index, low, high))
    if exponent.has(index):
        return _held(_PRODUCT, base**exponent, index, low, high)
    if not base.is_integer or not base.is_polynomial(index) or base.diff(index) not in (1, -1):
        return _held(_PRODUCT, base, index, low, high) ** exponent
    first, last = (base.xreplace({index: end}) for end in (low, high)[:: base.diff(index)])
    if last.is_Integer:  # whole numbers from a count up to a number are the negatives of a usual run
        return ((-1) ** (high - low + 1) * _held(_PRODUCT, index, index, -last, -first)) ** exponent
    return _held(_PRODUCT, index, index, first, last) ** exponent


@dataclass
class _Run:
    """A sum or a product as a multiple of one with the body of its family."""

    held: Expr
    multiple: Expr
    low: Expr
    high: Expr


def _cut(expr: Expr, height: int) -> Expr | None:
    """With letters for the common ranges of the sums and products of this height, if each is surely a range."""
    families: list[list[_Run]] = []
    for held in sorted((own for own in expr.atoms(_SUM, _PRODUCT) if _height(own) == height), key=sp.default_sort_key):
        for family in families:
            if run := _like(held, family[0].held):
                family.append(run)
                break
        else:
            families.append([_Run(held, sp.S.One, *held.args[2:])])
    values = {}
    for family in families:
        kind, (body, index, low, high) = family[0].held.func, family[0].held.args
        low += max(*(run.low - low for run in family), 1 - low if body == index and low.is_Integer else 0)
        high += min(run.high - high for run in family)
        if not (high - low + 1).is_nonnegative:
            return None
        common = sp.Dummy()
        for run in family:
            ends = [*(run.low + k for k in range(low - run.low)), *(high + 1 + k for k in range(run.high - high))]
            left_over = [body.xreplace({index: end}) for end in ends]
            values[run.held] = run.multiple * (sp.Add if kind == _SUM else sp.Mul)(common, *left_over)
    return expr.xreplace(values)


def _like(held: Expr, model: Expr) -> _Run | None:
    """The sum or product with its index shifted or reversed, if that gives it the model's body."""
    body, index, low, high = held.args
    model_body, _, model_low, model_high = model.args
    if held.func != model.func or not (high - low - model_high + model_low).is_Integer:
        return None
    model_constant, wanted = _separated(model_body, index)
    for shift, is_reversed in product(_SHIFTS, (False, True)):
        start = model_low + shift
        moved = high + start - index if is_reversed else low - start + index
        constant, varying = _separated(body.xreplace({index: moved}), index)
        if varying == wanted:
            multiple = (constant / model_constant) ** (1 if held.func == _SUM else high - low + 1)
            return _Run(held, multiple, start, start + high - low)
    return None


def _is_to_a_count(part: Expr) -> bool:
    """Whether it is a power with letters in its exponent, for which the laws of exponents hold."""
    return bool(part.is_Pow and part.exp.free_symbols) and bool(_is_whole(part.exp) or part.base.is_positive)


def _by_parity(expr: Expr) -> set[Expr]:
    """With letters for the powers to a count: one formula for each way that the powers of −1 can fall."""
    letters: dict[tuple[Expr, Expr], Expr] = {}
    signs: dict[Expr, Expr] = {}

    def raised(base: Expr, exponent: Expr) -> Expr:
        number, rest = sp.expand(exponent).as_coeff_Add()
        if base == -1 and _is_whole(exponent):
            return signs.setdefault(exponent, sp.Dummy())
        summands = (summand.as_coeff_Mul() for summand in sp.Add.make_args(rest) if summand != 0)
        halves = (letters.setdefault((base, unit), sp.Dummy()) ** (2 * multiple) for multiple, unit in summands)
        return base**number * sp.Mul(*halves)

    expr = expr.replace(_is_to_a_count, lambda power: sp.Mul(*(raised(*pair) for pair in factors(power))))
    counts = list({count for exponent in signs for count in exponent.free_symbols})
    residues = product(map(sp.Integer, range(_PERIOD)), repeat=len(counts))
    points = (dict(zip(counts, at, strict=True)) for at in residues)
    return {expr.xreplace({sign: (-1) ** exponent.xreplace(at) for exponent, sign in signs.items()}) for at in points}


def _vanishes(expr: Expr) -> bool:
    if expr.has(sp.sin, sp.cos):
        expr = sp.expand_trig(sp.expand(expr))
    top, bottom = (sp.expand(part) for part in sp.together(expr).as_numer_denom())
    for sine in top.atoms(sp.sin):
        top = sp.rem(top, sine**2 + sp.cos(sine.args[0]) ** 2 - 1, sine)
    return bool(sp.expand(top) == 0 and bottom != 0)
