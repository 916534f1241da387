"""A column of data, and how the user picks one."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from stepsolve.inputs.data import Data
from stepsolve.limits import within
from stepsolve.messages.errors import InputError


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


def position_of(data: Data, wanted: str | int) -> int:
    """A column by its heading, or by its number in the user's table, counted from 1."""
    text, headings = str(wanted).strip(), [each.strip() for each in data.names or ()]
    found = [k for k, each in enumerate(headings) if each == text]
    found = found or [k for k, each in enumerate(headings) if each.casefold() == text.casefold()]
    if len(found) > 1:
        raise InputError("fitting.column-twice", name=text)
    labels = {note.args["column"]: note.args["name"] for note in data.notes if note.key == "table.column-skipped"}
    numbers = [k for k in range(1, len(data.rows[0]) + len(labels) + 1) if k not in labels]
    found = found or [k for k, number in enumerate(numbers) if str(number) == text]
    if found:
        return found[0]
    if text in (*labels.values(), *map(str, labels)):
        raise InputError("fitting.column-of-labels", name=text)
    raise InputError("fitting.no-column", name=text[:60], names=headings or numbers)
