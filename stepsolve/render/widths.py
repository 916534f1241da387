"""The width of a line, as a user gives it."""

import re

from stepsolve.messages.errors import InputError

Width = float | str | None

# In em, with the class's own margins and type of 10, 11 or 12 pt.
PAGES = {"beamer": 26.0, "article": 32.0}
_POINTS = {"pt": 1.0, "mm": 72.27 / 25.4, "cm": 72.27 / 2.54, "in": 72.27}
_POINTS_IN_EM = 11
_MEASURE = re.compile(rf"(\d+\.?\d*|\.\d+)\s*(em|{'|'.join(_POINTS)})?")
_LEAST_EM, _LEAST_COLUMNS, _MOST = 10, 20, 10_000


def line_width(width: Width, format: str) -> float | None:
    """In columns for text, and in em for md, tex and html. A length is measured in type of 11 pt."""
    if width is None:
        return None
    written = str(width).strip().lower()
    if written in PAGES and format != "text":
        return PAGES[written]
    measure = _MEASURE.fullmatch(written)
    if format == "text" and (not measure or measure[2]):
        raise InputError("option.number", option="--width", value=str(width))
    if not measure:
        raise InputError("render.width", value=str(width))
    size = float(measure[1]) * _POINTS.get(measure[2], _POINTS_IN_EM) / _POINTS_IN_EM
    least = _LEAST_COLUMNS if format == "text" else _LEAST_EM
    if not least <= size <= _MOST:
        raise InputError("render.width-range", value=str(width), low=least, high=f"{_MOST:,}")
    return size
