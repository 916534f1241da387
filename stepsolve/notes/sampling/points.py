"""One trial: a seeded value for each free name, and a seeded function for each unknown one."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal
from zlib import crc32

from stepsolve.limits import spend
from stepsolve.notes.sampling.grids import Number, Value, grid

Spread = Literal["small", "large", "mixed", "signed", "wide", "far"]
Shape = tuple[int, int] | None

# At positive values logarithms are real, and small ones can be probabilities. The first two signed trials have
# opposite signs, and so have the far ones.
_SPREADS: tuple[Spread, ...] = (
    *("small", "signed", "large", "mixed", "wide"),
    *("small", "signed", "mixed", "signed", "wide", "far", "far"),
)
_SIZES = (((2,), (2,)), ((3,), (2,)), ((3,), (3,)), ((4,), (2, 3)), ((2,), (3, 3, 2)), ((3,), (2,)))
CANDIDATE = "~"  # starts the name of a world in which the variable of a maximum has one of its trial values
_MISSING = object()


@lru_cache(maxsize=20_000)
def chance(label: str, seed: int = 0) -> float:
    """A number from 0 to 1 that depends on nothing else."""
    mixed = (crc32(label.encode()) + 0x9E3779B97F4A7C15 * (seed + 1)) * 0xBF58476D1CE4E5B9 % 2**64
    return ((mixed ^ mixed >> 29) * 0x94D049BB133111EB % 2**64 >> 11) / 2**53


@lru_cache(maxsize=1_000)
def _weights(label: str, count: int) -> list[tuple[float, float]]:
    return [(0.4 + chance(label, 2 * k + 2), 0.3 + chance(label, 2 * k + 3)) for k in range(count)]


class Point:
    """``values`` are those of the free names, each drawn when it is first asked for. ``bound`` overrides any name.

    ``worlds`` says in which outcome a random name is, or at which candidate the variable of a maximum.
    ``largest`` is the greatest number that went into a sum, by which rounding error is told from a difference.
    """

    def __init__(self, number: int, gentle: bool = False) -> None:
        spread = _SPREADS[number % len(_SPREADS)]
        self.number, self.spread = number, "signed" if gentle and spread in ("wide", "far") else spread
        self.values: dict[str, Value] = {}
        self.counts: dict[str, float] = {}
        self.bound: dict[str, Value] = {}
        self.worlds: dict[str, str] = {}
        self.opening: set[str] = set()
        self.largest = self.least_scale = 0.0
        self.work = 0
        self.is_rough = False  # a derivative or an integral was only approximated

    def pay(self, units: int) -> None:
        """Count this work against the budget, with the ``work`` that has been done since it was last counted."""
        spend(units + self.work)
        self.work = 0

    @contextmanager
    def binding(self, bound: dict[str, Value]) -> Iterator[dict[str, Value]]:
        outer, self.bound = self.bound, self.bound | bound
        try:
            yield self.bound
        finally:
            self.bound = outer

    @contextmanager
    def within(self, worlds: dict[str, str]) -> Iterator[None]:
        outer, self.worlds = self.worlds, self.worlds | worlds
        try:
            yield
        finally:
            self.worlds = outer

    def count(self, key: str) -> float:
        """A size is never 1, at which the first term is the last. The first trial is the cheapest.

        In every other trial the size that is asked for first is the largest, as that of a matrix of data is.
        """
        if key not in self.counts:
            first, later = _SIZES[self.number % len(_SIZES)]
            choices = later if self.counts else first
            self.counts[key] = float(choices[int(chance(key, self.number) * len(choices))])
        return self.counts[key]

    def value(self, key: str, shape: Shape = None, positive: bool = False, symmetric: bool = False) -> Value:
        if (found := self.values.get(key, _MISSING)) is _MISSING:
            found = self.values[key] = self._matrix(key, shape, symmetric) if shape else self._number(key, positive)
        return found

    def _number(self, key: str, positive: bool = False) -> float:
        share, other = chance(key, self.number), chance(key, -1 - self.number)
        if self.spread == "small" or self.spread == "mixed" and other < 0.5:
            return 0.3 + 0.6 * share
        if self.spread == "far":
            return (15 + 20 * share) * (1 if positive or (chance(key) < 0.5) == self.number % 2 else -1)
        size = 0.3 + share * (12 if self.spread == "wide" else 1.5) if self.is_signed else 1.2 + 1.5 * share
        is_negative = (chance(key) < 0.5) == (self.number == 1) if self.number < 5 else other < 0.5
        return -size if self.is_signed and not positive and is_negative else size

    @property
    def is_signed(self) -> bool:
        return self.spread in ("signed", "wide", "far")

    def _matrix(self, key: str, shape: tuple[int, int], symmetric: bool) -> Value:
        """Among positive values the diagonal is heavy, so that a determinant has a logarithm and X'X an inverse."""

        def entry(i: int, j: int) -> float:
            drawn = self._number(f"{key}[{min(i, j)},{max(i, j)}]" if symmetric else f"{key}[{i},{j}]")
            return drawn if self.is_signed or min(shape) == 1 else drawn + 1 if i == j else drawn / 3

        return grid(*shape, [entry(i, j) for i in range(shape[0]) for j in range(shape[1])])

    def function(self, key: str, arguments: Sequence[Number], shape: Shape = None, positive: bool = False) -> Value:
        """The value of some smooth function. Its scale is a free name, which a premise can fix."""

        def one(name: str) -> float:
            first, second = 6 * chance(name), float(self.number)
            for x, (weight, other) in zip(arguments, _weights(name, len(arguments)), strict=True):
                first, second = first + x.real * weight + x.imag, second + x.real * other
            shifted = math.sin(first) + math.cos(second)
            wave = math.exp(0.25 * shifted) * 0.6 if positive or not self.is_signed else shifted
            return float(wave * self.value(f"{name}()", positive=True))

        return grid(*shape, [one(f"{key}[{k}]") for k in range(shape[0] * shape[1])]) if shape else one(key)
