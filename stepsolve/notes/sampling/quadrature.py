"""Integrals and series in floating point. One that does not plainly converge has no value."""

import math
from collections.abc import Callable
from itertools import count, islice

from stepsolve.limits import spend
from stepsolve.notes.sampling.grids import NoValue, Value, add, multiply, size, subtract, total

Integrand = Callable[[float], Value]

_REACH, _FINEST, _MOST_TERMS = 3.5, 32, 120


def integral(function: Integrand, low: float, high: float) -> Value:
    """By the double-exponential rule, which does not mind a singularity at an end."""
    if low >= high:
        return multiply(-1.0, integral(function, high, low)) if low > high else 0.0
    if low < 0 < high:  # where a kink or a root's steep point is likeliest
        return add(integral(function, low, 0.0), integral(function, 0.0, high))

    def weighted(step: float) -> Value:
        spend(5)
        place, weight = _node(step, low, high)
        try:
            return multiply(weight, function(place)) if low < place < high else 0.0
        except (OverflowError, ZeroDivisionError):
            if abs(step) < 1.5:
                raise
            return 0.0

    steps = 2
    terms = [weighted(k / steps) for k in range(-int(_REACH * steps), int(_REACH * steps) + 1)]
    largest, summed = max(map(size, terms)), total(terms)
    if max(size(terms[0]), size(terms[-1])) > 1e-7 * largest:
        raise NoValue
    while steps < _FINEST:
        steps *= 2
        between = total(weighted(k / steps) for k in range(1 - int(_REACH * steps), int(_REACH * steps), 2))
        change, summed = size(subtract(between, summed)), add(summed, between)
        if change <= 1e-6 * largest * steps and steps > 4:
            return multiply(1 / steps, summed)
    raise NoValue


def _node(step: float, low: float, high: float) -> tuple[float, float]:
    inner, slope = math.pi / 2 * math.sinh(step), math.pi / 2 * math.cosh(step)
    if math.isinf(low) or math.isinf(high):
        distance = math.exp(inner)
        return low + distance if math.isinf(high) else high - distance, distance * slope
    distance = (high - low) / (1 + math.exp(2 * abs(inner)))
    return low + distance if step < 0 else high - distance, (high - low) / 2 * slope / math.cosh(inner) ** 2


def series(term_at: Integrand, first: int) -> Value:
    summed, quiet = 0.0, 0
    for index in islice(count(first), _MOST_TERMS):
        spend(5)
        summed = add(summed, term := term_at(float(index)))
        quiet = quiet + 1 if size(term) < 1e-10 * size(summed) else 0
        if quiet == 4:
            return summed
    raise NoValue


def settled(function: Integrand, direction: int, is_whole: bool) -> Value:
    """A limit at infinity, if it is reached as fast as an exponential's. Far enough out, floats would mislead."""
    *near, far = (function(place * direction) for place in (100.0, 101.0 if is_whole else 101.3, 203.0))
    if any(size(subtract(value, far)) > 1e-9 for value in near):
        raise NoValue
    return far if size(far) > 1e-12 else 0.0
