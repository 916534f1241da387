"""Displays as LaTeX, for Markdown and .tex."""

import re

from stepsolve.render.layout import Display

_TALL = re.compile(r"\\(?:frac|begin|sum)")


def spaced(latex: str) -> str:
    """With room between the rows of each matrix that has fractions, which would otherwise touch."""
    first, *grids = latex.split("\\begin")
    parts = (each.partition("\\end") for each in grids)
    return "\\begin".join([first, *(_roomy(body) + end + rest for body, end, rest in parts)])


def _roomy(body: str) -> str:
    if "\\displaystyle" in body:
        return body.replace("\\\\", "\\\\[10pt]")
    return body.replace("\\\\", "\\\\[4pt]") if "\\frac" in body else body


def aligned(display: Display, roomy: bool = True) -> str:
    """The body of an aligned environment. If ``roomy``, rows with fractions stand further apart."""
    lines = []
    for left, right, _ in display.rows:
        guarded = f"{{{left}}}" if left.startswith("[") else left  # or TeX would take it for an option
        row = f"{guarded}&{right}"
        lines += [spaced(row) if roomy else row, "\\\\[4pt]\n" if roomy and _TALL.search(right) else "\\\\\n"]
    return "".join(lines[:-1])
