"""A column of data, and how the user picks one."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from stepsolve.inputs.data import Data
from stepsolve.limits import within


@dataclass(frozen=True)
class Column:
    """``heading`` is the user's own word: show it only as text."""

    values: Sequence[Fraction]
    heading: str | None = None

    @cached_property
    def whole(self) -> tuple[list[int], int]:
        """The numerators over a common denominator, and that denominator."""
        ratios = list(map(Fraction.as_integer_ratio, self.values))
        scale = lcm(*{below for _, below in ratios})
        within("result-digits", scale.bit_length() * 3 // 10)
        return [above * (scale // below) for above, below in ratios], scale

    def __len__(self) -> int:
        return len(self.values)


def columns_of(data: Data) -> list[Column]:
    headings = data.names or [None] * len(data.rows[0])
    return list(map(Column, zip(*data.rows, strict=True), headings))
