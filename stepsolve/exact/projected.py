"""A long table of projected data. Its exact entries are made only when they are asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import mul

from stepsolve.exact.decide import discs
from stepsolve.exact.numbers import Scalar, total

_BITS = 192


@dataclass(frozen=True, slots=True)
class Projected:
    """The rows of (data − centre)·onto, for rational data and real ``onto``."""

    data: Sequence[Sequence[Scalar]]
    centre: Sequence[Scalar]
    onto: Sequence[Sequence[Scalar]]

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> list[Scalar]:
        centred = [a - b for a, b in zip(self.data[index], self.centre, strict=True)]
        return [total(map(mul, centred, column)) for column in zip(*self.onto, strict=True)]

    def __iter__(self) -> Iterator[list[Scalar]]:
        return map(self.__getitem__, range(len(self)))

    def approximations(self) -> Iterator[list[float]]:
        """Each row as floats. The sums are taken in whole numbers, so nothing is lost to cancellation."""
        scale = lcm(*{_ratio(each)[1] for row in (self.centre, *self.data) for each in row})
        centre = [top * scale // bottom for top, bottom in map(_ratio, self.centre)]
        columns = [list(map(_fixed, column)) for column in zip(*self.onto, strict=True)]
        for row in self.data:
            centred = [top * (scale // bottom) - c for (top, bottom), c in zip(map(_ratio, row), centre, strict=True)]
            yield [(sum(map(mul, centred, column)) + (1 << 63) >> 64) / (scale << _BITS - 64) for column in columns]


def _ratio(value: Scalar) -> tuple[int, int]:
    assert isinstance(value, Fraction)
    return value.as_integer_ratio()


def _fixed(value: Scalar) -> int:
    ball = next(each for each in discs(value) if each.radius.bit_length() < each.bits - _BITS)
    return ball.re >> ball.bits - _BITS
