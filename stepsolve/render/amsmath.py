"""Displays as LaTeX, for Markdown and .tex."""

import re

from stepsolve.render.layout import Display

_INNERMOST = re.compile(r"\\begin\{\w+\}(?:[^\\]++|\\(?!begin|end).)*+\\end")
_TALL = re.compile(r"\\(?:frac|begin|sum)")


def spaced(latex: str) -> str:
    """With room between the rows of each matrix that has fractions, which would otherwise touch."""
    if "\\frac" not in latex:
        return latex
    return _INNERMOST.sub(lambda grid: grid[0].replace("\\\\", "\\\\[4pt]") if "\\frac" in grid[0] else grid[0], latex)


def aligned(display: Display) -> str:
    """The body of an aligned environment."""
    lines = []
    for left, right in display.rows:
        guarded = f"{{{left}}}" if left.startswith("[") else left  # or TeX would take it for an option
        lines += [spaced(f"{guarded}&{right}"), "\\\\[4pt]\n" if _TALL.search(right) else "\\\\\n"]
    return "".join(lines[:-1])
