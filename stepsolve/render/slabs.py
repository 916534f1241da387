"""What could not be read if it were shrunk to the line: a matrix is cut between columns, a number between digits."""

import re
from collections.abc import Callable, Iterator

from stepsolve.render.measure import column_widths
from stepsolve.render.nodes import cells

_MATRIX = re.compile(
    r"(?:\\begin\{(?P<kind>[bv])matrix\}|\\left(?P<opener>[\[|])\\begin\{array\}\{(?P<columns>[c|]+)\})"
    r"(?P<body>.*?)\\end\{(?:.matrix\}|array\}\\right.)"
)
_LONGEST_NUMBER, _DIGITS = 110, 75
_AS_ZEROS = bytes.maketrans(b"123456789.", b"0" * 10)
_DOTS = 3.6  # em, for a column of dots, and a bracket


def slabs(latex: str, total: float, room: float, width: Callable[[str], float]) -> Iterator[str]:
    """A row of this ``total`` width as rows that fit, if a matrix in it allows. Dots show where the matrix goes on."""
    found = max(_MATRIX.finditer(latex), key=lambda each: len(each[0]), default=None) if total > room else None
    if not found or "\\begin" in found["body"]:
        yield latex
        return
    rows = cells(found["body"])
    prefix, suffix = latex[: found.start()], latex[found.end() :]
    bar = (found["columns"] or "").find("|")
    opener, closer = "||" if found["opener"] == "|" or found["kind"] == "v" else "[]"
    widths, first, last = column_widths(rows), width(prefix), width(suffix)
    stretch = (total - first - last) / sum(widths)
    widths = [each * stretch for each in widths]
    widths[0], widths[-1] = widths[0] + first, widths[-1] + last
    for start, end in _cuts(widths, bar, room):
        before, after = [r"\cdots"] * (start > 0), [r"\cdots"] * (end < len(widths))
        body = "\\\\".join("&".join([*before, *row[start:end], *after]) for row in rows)
        columns = "c" * len(before) + "".join("|c" if k == bar else "c" for k in range(start, end))
        columns += ("|c" if end == bar else "c") * len(after)
        left = r"\left." if before else rf"{prefix}\left{opener}"
        right = r"\right." if after else rf"\right{closer}{suffix}"
        yield rf"{left}\begin{{array}}{{{columns}}}{body}\end{{array}}{right}"


def with_numbers_cut(latex: str) -> str:
    def stacked(found: re.Match[str]) -> str:
        lines = (found[0][start : start + _DIGITS] for start in range(0, len(found[0]), _DIGITS))
        return r"\begin{matrix}" + r"\cdots\\".join(lines) + r"\end{matrix}"

    is_there = b"0" * _LONGEST_NUMBER in latex.encode().translate(_AS_ZEROS)  # far quicker than the search
    return re.sub(rf"[\d.]{{{_LONGEST_NUMBER},}}", stacked, latex) if is_there else latex


def _cuts(widths: list[float], bar: int, room: float) -> Iterator[tuple[int, int]]:
    """Runs of columns of about equal width, cut at the bar where there is a choice."""
    start, count = 0, len(widths)
    while start < count:
        free, left = room - _DOTS * (1 + (start > 0)), sum(widths[start:])
        share = left / -(-left // free)
        end = start + 1
        while end < count and sum(widths[start:end]) < share and sum(widths[start : end + 1]) <= free:
            end += 1
        if start < bar and left > free >= sum(widths[start:bar]):
            end = bar
        yield start, end
        start = end
