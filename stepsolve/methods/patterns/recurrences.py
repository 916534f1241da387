"""Solve Dₙ = p·Dₙ₋₁ + q, and Dₙ = p·Dₙ₋₁ + q·Dₙ₋₂ with constant p and q."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from stepsolve.exact.indexed import Expr, opened
from stepsolve.methods.patterns.algebra import is_nil, length, product_of, simplest, sum_of
from stepsolve.methods.patterns.squares import Unfit


@dataclass(frozen=True)
class Recurrence:
    """``coefficients`` are by the number of steps back, and by 0 for the term that stands alone."""

    count: Expr
    coefficients: dict[int, Expr]

    @property
    def reach(self) -> int:
        return max(self.coefficients)

    @property
    def is_nested(self) -> bool:
        return 0 in self.coefficients and self.coefficients[self.reach].has(self.count)

    def holds_at(self, count: int, determinant: Callable[[int], Expr]) -> bool:
        terms = (
            opened(coefficient.subs(self.count, count)) * (determinant(count - steps) if steps else 1)
            for steps, coefficient in self.coefficients.items()
        )
        return is_nil(sp.Add(*terms) - determinant(count))

    def first_order(self, first: int, value: Expr, indices: list[Expr]) -> Expr:
        """From its value at the first count. ``indices`` are letters to choose from."""
        n, low = self.count, sp.Integer(first + 1)
        p, q = self.coefficients[1], self.coefficients.get(0, sp.S.Zero)
        k, *others = (index for index in indices if not p.has(index) and not q.has(index))
        if q == 0 and not p.has(n) and is_nil(value - p**first):
            return sp.expand(p) ** n
        if not p.has(n):
            return simplest(p ** (n - first) * value + sum_of(simplest(q.subs(n, k) * p ** (n - k)), k, low, n))
        if q == 0:
            return simplest(value * product_of(p.subs(n, k), k, low, n))
        if not others:
            raise Unfit
        scaled = simplest(q.subs(n, k) / product_of(p.subs(n, others[0]), others[0], low, k))
        return simplest(product_of(p.subs(n, k), k, low, n) * (value + sum_of(scaled, k, low, n)))

    @property
    def constants(self) -> tuple[Expr, Expr]:
        p, q = self.coefficients.get(1, sp.S.Zero), self.coefficients[2]
        if 0 in self.coefficients or p.has(self.count) or q.has(self.count):
            raise Unfit
        return p, q

    @property
    def angle(self) -> Expr | None:
        """That of complex roots, if it is a letter or a rational multiple of π."""
        p, q = self.constants
        if not q.is_negative:
            return None
        cosine = p / (2 * sp.sqrt(-q))
        if isinstance(cosine, sp.cos):
            return cosine.args[0]
        is_complex = cosine.is_number and cosine.is_real and abs(cosine) < 1
        return sp.acos(cosine) if is_complex and (sp.acos(cosine) / sp.pi).is_Rational else None

    @property
    def roots(self) -> tuple[Expr, Expr]:
        p, q = self.constants
        if (angle := self.angle) is not None:
            first, second = (sp.expand(sp.sqrt(-q) * (sp.cos(angle) + sign * sp.I * sp.sin(angle))) for sign in (1, -1))
            return first, second
        number, factors = sp.factor_list(p**2 + 4 * q) if (p**2 + 4 * q).free_symbols else (p**2 + 4 * q, [])
        square = sp.Mul(*(factor ** (times // 2) for factor, times in factors))
        gap = square * sp.sqrt(number * sp.Mul(*(factor ** (times % 2) for factor, times in factors)))
        return sp.expand((p + gap) / 2), sp.expand((p - gap) / 2)

    def second_order(self, at_one: Expr, at_two: Expr) -> Expr:
        """The recurrence is run back to a value at 0, which gives the plainest coefficients."""
        (p, q), n = self.constants, self.count
        at_zero = sp.cancel((at_two - p * at_one) / q)
        if (angle := self.angle) is not None:
            size = sp.sqrt(-q)
            if is_nil(at_one - p * at_zero):
                return at_zero * size**n * sp.sin((n + 1) * angle) / sp.sin(angle)
            odd_part = sp.expand(at_one / size - at_zero * sp.cos(angle)) / sp.sin(angle)
            return size**n * (at_zero * sp.cos(n * angle) + odd_part * sp.sin(n * angle))
        first, second = self.roots
        if is_nil(first - second):
            return simplest((at_zero + sp.cancel(at_one / first - at_zero) * n) * first**n)

        def term(root: Expr, other: Expr) -> Expr:
            coefficient = sp.expand(at_one - other * at_zero)
            return root ** (n + 1) if is_nil(coefficient - root) else sp.factor(coefficient) * root**n

        formula = (term(first, second) - term(second, first)) / sp.expand(first - second)
        return formula if _has_radical(first) else min(formula, simplest(formula), key=length)

    def with_equal_roots(self) -> tuple[Expr, Expr] | None:
        """A letter, and the one value of it that makes the roots equal."""
        gap = sp.expand(self.roots[0] - self.roots[1])
        for letter in sorted(gap.free_symbols, key=str):
            if gap.is_polynomial(letter) and (slope := gap.diff(letter)).is_number:
                return letter, sp.expand(letter - gap / slope)
        return None


def _has_radical(expr: Expr) -> bool:
    return expr.has(sp.I) or any(not power.exp.is_Integer for power in expr.atoms(sp.Pow))
