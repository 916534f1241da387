"""What rounding may have hidden, and whether it can account for several conditions at once.

Each rounded number is the written one plus half a unit of its last place times a noise in [−1, 1]. A quantity
that is worked out from such numbers is linear in the noises, up to a small rest.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

_TOLERANCE = 1e-6  # of a condition's reach: it lets a tie go either way, and covers floating point
_MOST_OPERATIONS = 1_000_000


@dataclass(frozen=True, slots=True)
class Blur:
    """The true number is the written one, plus Σ weight·noise, plus at most ``rest``."""

    weights: Mapping[Hashable, complex] = field(default_factory=dict)
    rest: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.weights or self.rest)

    @property
    def reach(self) -> float:
        return sum(map(abs, self.weights.values())) + self.rest

    def conjugate(self) -> Blur:
        return Blur({noise: weight.conjugate() for noise, weight in self.weights.items()}, self.rest)


def combined(parts: Iterable[tuple[complex, Blur]], rest: float = 0.0) -> Blur:
    """The blur of Σ factor·number."""
    weights = defaultdict[Hashable, complex](complex)
    for factor, blur in parts:
        if factor:
            rest += abs(factor) * blur.rest
            for noise, weight in blur.weights.items():
                weights[noise] += factor * weight
    return Blur({noise: weight for noise, weight in weights.items() if weight}, rest)


@dataclass(frozen=True, slots=True)
class Condition:
    """low ≤ Σ weight·noise ≤ high, scaled so that the sum can reach at most 1."""

    weights: Mapping[Hashable, float]
    low: float
    high: float

    def excess(self, total: float) -> float:
        return total - min(max(total, self.low), self.high)

    @property
    def is_possible(self) -> bool:
        reach = sum(map(abs, self.weights.values()))
        return self.low <= reach and -reach <= self.high


def conditions_for(value: complex, blur: Blur, *, or_negative: bool = False) -> list[Condition]:
    """That the true number is zero: one condition for its real part, and one for its imaginary part."""
    reach, found = blur.reach, []
    margin = blur.rest / reach + _TOLERANCE
    for turn in (1, -1j):
        weights = {noise: part / reach for noise, weight in blur.weights.items() if (part := (weight * turn).real)}
        wanted = -(value * turn).real / reach
        found.append(Condition(weights, -math.inf if or_negative and turn == 1 else wanted - margin, wanted + margin))
    return found


def are_contradictory(conditions: list[Condition]) -> bool:
    """True only with a proof: a combination of the conditions that no noises can meet.

    Coordinate descent lowers the sum of the squared excesses. At its least, the excesses are such a combination.
    """
    uses = defaultdict[Hashable, list[tuple[int, float]]](list)
    for k, condition in enumerate(conditions):
        for noise, weight in condition.weights.items():
            uses[noise].append((k, weight))
    noises, totals = dict.fromkeys(uses, 0.0), [0.0] * len(conditions)
    for _ in range(min(2000, 1 + _MOST_OPERATIONS // (1 + sum(map(len, uses.values()))))):
        excesses = [condition.excess(total) for condition, total in zip(conditions, totals, strict=True)]
        if max(map(abs, excesses), default=0) < 1e-3:
            return False
        least = -sum(abs(sum(excesses[k] * weight for k, weight in places)) for places in uses.values())
        allowed = sum(e * (c.high if e > 0 else c.low) for e, c in zip(excesses, conditions, strict=True) if e)
        if least > allowed:
            return True
        for noise, places in uses.items():
            slope = sum(conditions[k].excess(totals[k]) * weight for k, weight in places)
            moved = min(max(noises[noise] - slope / sum(weight**2 for _, weight in places), -1), 1)
            for k, weight in places:
                totals[k] += weight * (moved - noises[noise])
            noises[noise] = moved
    return False
