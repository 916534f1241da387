"""Discs in the complex plane that are certain to hold a number: how digits and signs are certified."""

from fractions import Fraction
from math import isqrt
from typing import NamedTuple


class TooWide(Exception):
    """The disc reaches a singularity; more bits are needed."""


class Ball(NamedTuple):
    """The disc of ``radius`` about ``re + im·i``, all in units of 2^-bits. A real number has ``im`` 0."""

    re: int
    im: int
    radius: int
    bits: int

    @staticmethod
    def of(value: Fraction | int, bits: int) -> "Ball":
        return Ball((value.numerator << bits) // value.denominator, 0, int(value.denominator > 1), bits)

    @property
    def size(self) -> int:
        """At least the centre's distance from zero."""
        return abs(self.re) + abs(self.im)

    @property
    def excludes_zero(self) -> bool:
        return max(abs(self.re), abs(self.im)) > self.radius

    def plus(self, other: "Ball", multiple: int = 1) -> "Ball":
        radius = self.radius + abs(multiple) * other.radius
        return Ball(self.re + multiple * other.re, self.im + multiple * other.im, radius, self.bits)

    def times(self, other: "Ball") -> "Ball":
        re, im = self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re
        radius = self.size * other.radius + other.size * self.radius + self.radius * other.radius
        return Ball(re >> self.bits, im >> self.bits, (radius >> self.bits) + 3, self.bits)

    def over(self, divisor: int) -> "Ball":
        return Ball(self.re // divisor, self.im // divisor, self.radius // abs(divisor) + 3, self.bits)

    def inverse(self) -> "Ball":
        square = self.re**2 + self.im**2
        distance = isqrt(square)
        if distance <= self.radius:
            raise TooWide
        shift = 2 * self.bits
        radius = (self.radius << shift) // (distance * (distance - self.radius)) + 3
        return Ball((self.re << shift) // square, (-self.im << shift) // square, radius, self.bits)

    def power(self, exponent: int) -> "Ball":
        if exponent < 0:
            return self.inverse().power(-exponent)
        if exponent < 2:
            return self if exponent else Ball.of(1, self.bits)
        half = self.power(exponent // 2)
        return half.times(half).times(self) if exponent % 2 else half.times(half)

    def sqrt(self) -> "Ball":
        """The square root of a positive number."""
        if self.re <= self.radius:
            raise TooWide
        low, high = isqrt(self.re - self.radius << self.bits), isqrt(self.re + self.radius << self.bits) + 1
        return Ball((low + high) // 2, 0, (high - low) // 2 + 1, self.bits)

    def complex_sqrt(self) -> "Ball":
        """The principal square root of a number right of the imaginary axis: √((|z| + Re z)/2) is its real part."""
        if self.re <= self.radius:
            raise TooWide
        size = Ball(isqrt(self.re**2 + self.im**2), 0, self.radius + 1, self.bits)
        re = size.plus(self._replace(im=0)).over(2).sqrt()
        return re.plus(self._replace(re=0).times(re.inverse()).over(2))

    def at(self, bits: int) -> "Ball":
        """The same disc, or a little more, in coarser units."""
        drop = self.bits - bits
        return Ball(self.re >> drop, self.im >> drop, (self.radius >> drop) + 3, bits)
