"""The options that settle how a table is read. They hold for every table of one command."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from stepsolve.messages.errors import InputError

_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


@dataclass(frozen=True, slots=True)
class TableOptions:
    """Rows and columns are numbered as in the file, from 1. ``heeded`` gains each choice that found its object."""

    given: dict[str, list[str]] = field(default_factory=dict)
    heeded: set[tuple[str, str]] = field(default_factory=set)

    def value(self, option: str) -> str | None:
        """The value of an option that takes one, which counts as heeded from now on."""
        if option not in self.given:
            return None
        self.heeded.add((option, self.given[option][0]))
        return self.given[option][0]

    def rows(self, option: str, numbers: Iterable[int]) -> set[int]:
        """Those of these rows that the option names."""
        chosen, present = set[int](), list(numbers) if option in self.given else []
        for typed in self.given.get(option, ()):
            for part in typed.split(","):
                if not (span := _span(part)):
                    raise InputError("table.bad-rows", option=_flag(option), value=typed[:40])
                if named := set(filter(span.__contains__, present)):
                    self.heeded.add((option, part.strip()))
                    chosen |= named
        return chosen

    def columns(self, option: str, names: list[str]) -> set[int]:
        """The positions, from 0, of the columns that the option names."""
        chosen = set[int]()
        for typed in self.given.get(option, ()):
            for part in listed_columns(typed, names):
                if named := columns_called(part, names):
                    self.heeded.add((option, part))
                    chosen.update(named)
        return chosen


def heading_key(heading: str) -> str:
    """A heading without its case, its spaces and the width of its brackets."""
    return "".join(unicodedata.normalize("NFKC", heading).casefold().split())


def listed_columns(typed: str, names: Iterable[str]) -> list[str]:
    """Commas separate columns, unless the whole text is a heading."""
    is_heading = heading_key(typed) in map(heading_key, names)
    return [typed] if is_heading else [part.strip() for part in re.split("[,，]", typed)]


def columns_called(typed: str, names: list[str]) -> list[int]:
    """The positions of the columns with this heading, or else with this number or range of numbers."""
    return (
        [j for j, name in enumerate(names) if name and name == typed]
        or [j for j, name in enumerate(names) if name and heading_key(name) == heading_key(typed)]
        or [j for j in range(len(names)) if j + 1 in _span(typed)]
    )


def _span(typed: str) -> range:
    ends = _RANGE.fullmatch(typed.strip())
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else range(0)


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


_current: ContextVar[TableOptions | None] = ContextVar("table_options", default=None)


def table_options() -> TableOptions:
    return _current.get() or TableOptions()


@contextmanager
def tables_read_with(**values: Any) -> Iterator[None]:
    """Read the block's tables with these options. One that applies to nothing is an error."""
    listed = {option: value if isinstance(value, list | tuple) else [value] for option, value in values.items()}
    options = TableOptions(
        {option: [str(each).strip() for each in texts] for option, texts in listed.items() if texts not in ([None], ())}
    )
    token = _current.set(options)
    try:
        yield
    finally:
        _current.reset(token)
    for option, texts in options.given.items():
        parts = (part for typed in texts if (option, typed) not in options.heeded for part in re.split("[,，]", typed))
        for part in parts:
            if (option, part.strip()) not in options.heeded:
                raise InputError("table.option-unused", option=_flag(option), value=part[:40])
