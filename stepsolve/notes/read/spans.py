"""Where a formula stands in the notes."""

from typing import NamedTuple


class Span(NamedTuple):
    """A formula from ``start`` to ``end``. ``text`` is that stretch with the delimiters blanked."""

    start: int
    end: int
    text: str
    display: bool
    plain: bool = False  # typed with no delimiters and no LaTeX
    continued: bool = False  # several formulas that go on from one another
    is_left_out: bool = False  # the sign of a typed relation whose ends could not be told from the words
    parts: tuple[tuple[int, int, bool], ...] = ()  # the start, end and ``display`` of each that was joined into it
