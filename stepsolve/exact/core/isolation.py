"""Certified discs about all the roots of a square-free integer polynomial.

The disc of radius n·|p(z)/p′(z)| about any z holds a root. So n such discs that do not meet hold one root each,
and by symmetry one that is centred on the real axis holds a real root. How the centres were found does not matter.
"""

import cmath
import itertools
from math import isqrt

from stepsolve.exact.core.balls import Ball
from stepsolve.limits import counted_cache, spend

Point = tuple[int, int]


class Isolation:
    """``polynomial`` is constant first. The roots are in a fixed order: real ones ascending, then conjugate pairs."""

    def __init__(self, polynomial: tuple[int, ...]) -> None:
        self.polynomial = polynomial
        self._slope = tuple(k * each for k, each in enumerate(polynomial))[1:]
        degree, bits = len(polynomial) - 1, 64
        scale = max(
            (each.bit_length() - polynomial[-1].bit_length()) // (degree - k) + 1
            for k, each in enumerate(polynomial[:-1])
            if each
        )
        bits += max(-scale, 0)
        circle = (cmath.rect(1 << 30, 0.4 + 2 * cmath.pi * k / degree) for k in range(degree))
        points = [(int(z.real) << bits + scale - 30, int(z.imag) << bits + scale - 30) for z in circle]
        while not (found := self._certified(points := self._polished(points, bits), bits)):
            points, bits = [(re << bits, (im << bits) + k + 1) for k, (re, im) in enumerate(points)], 2 * bits
        real = sorted(ball for ball in found if not ball.im)
        upper = sorted(ball for ball in found if ball.im > 0)
        self._balls = real + [each for ball in upper for each in (ball._replace(im=-ball.im), ball)]
        self.real_count = len(real)

    def balls(self, bits: int) -> list[Ball]:
        best = self._balls
        now = best[0].bits
        while best[0].bits < bits:
            now *= 2
            shift = now - best[0].bits
            found = self._certified(self._polished([(ball.re << shift, ball.im << shift) for ball in best], now), now)
            if found and self._matches(found, best):
                best = self._balls = found
        return [ball.at(bits) for ball in best]

    @staticmethod
    def _matches(new: list[Ball], old: list[Ball]) -> bool:
        """Whether each new disc meets no old disc but its own, and so holds the same root."""
        coarse = [ball.at(old[0].bits) for ball in new]
        return all(_apart(coarse[i], old[j]) for i, j in itertools.permutations(range(len(old)), 2))

    def _polished(self, points: list[Point], bits: int) -> list[Point]:
        """Weierstrass's iteration, in fixed point with guard bits."""
        degree, guard = len(points), bits
        work = bits + guard
        points = [(re << guard, im << guard) for re, im in points]
        for _ in range(40 + 10 * degree):
            spend(degree * degree)
            largest = 0
            for k, (re, im) in enumerate(points):
                a, b = 0, 0
                for coefficient in reversed(self.polynomial):
                    a, b = (a * re - b * im >> work) + (coefficient << work), a * im + b * re >> work
                c, d = self.polynomial[-1] << work, 0
                for x, y in points[:k] + points[k + 1 :]:
                    c, d = c * (re - x) - d * (im - y) >> work, c * (im - y) + d * (re - x) >> work
                square = c * c + d * d or 1
                x, y = (a * c + b * d << work) // square, (b * c - a * d << work) // square
                points[k], largest = (re - x, im - y), max(largest, abs(x), abs(y))
            if not largest >> guard:
                break
        return [(re >> guard, im >> guard) for re, im in points]

    def _certified(self, points: list[Point], bits: int) -> list[Ball] | None:
        balls = []
        for re, im in points:
            im = im if abs(im) >> 8 else 0
            value, slope = _square_size(self.polynomial, re, im, bits), _square_size(self._slope, re, im, bits)
            if not slope:
                return None
            balls.append(Ball(re, im, len(points) * (isqrt(value // slope) + 1) + 8, bits))
        sharp = all(ball.radius < 1 << 16 and (not ball.im or abs(ball.im) > ball.radius) for ball in balls)
        return balls if sharp and all(_apart(a, b, 1 << 18) for a, b in itertools.combinations(balls, 2)) else None


def _square_size(polynomial: tuple[int, ...], re: int, im: int, bits: int) -> int:
    """|p(z)|² exactly, times 2^(2·bits·degree)."""
    a, b = 0, 0
    for k, coefficient in enumerate(reversed(polynomial)):
        a, b = a * re - b * im + (coefficient << bits * k), a * im + b * re
    return a * a + b * b


def _apart(a: Ball, b: Ball, margin: int = 0) -> bool:
    return max(abs(a.re - b.re), abs(a.im - b.im)) > a.radius + b.radius + margin


@counted_cache(128)
def isolate(polynomial: tuple[int, ...]) -> Isolation:
    return Isolation(polynomial)
