"""LaTeX as MathML, which browsers typeset with no script. It is safe for whatever a user wrote."""

import html
import re
from contextlib import suppress
from functools import cache
from itertools import accumulate

import math_core

from stepsolve.limits import LIMITS

_MACROS = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "xlongequal": r"\overset{#1}{=}",
    "bm": r"\boldsymbol{#1}",
}
_ROW_SPACE = re.compile(r"(\\\\)\[-?[\d.]+(?:pt|ex|em|mm|cm)\]")
_NESTING = re.compile(r"(\{|\\left\b|\\begin\b)|(\}|\\right\b|\\end\b)|\\.")
_COMMAND = re.compile(r"\\[A-Za-z]+|\\[^\\]|\^")
_MOST_COMMANDS = 600
_DEFINITION = re.compile(r"\\(?:[a-z]*command|[gex]?def|let|Declare[A-Za-z]*)(?![A-Za-z])")
# Without a mathematical font, a browser cannot stretch a bracket. The style sheet draws those of a matrix.
_MATRIX = re.compile(r"<mrow>(?=<mo[^>]*>([\[|])</mo><mtable(?:(?!<mtable).)*?</mtable><mo[^>]*>[\]|]</mo></mrow>)")
# As an accent, the bar of a mean sinks into its letter in Chromium.
_BAR = re.compile(r'<mover accent="true">(?=<mi[^>]*>[^<]*</mi><mo stretchy="false">¯)')


@cache
def _converter() -> math_core.LatexToMathML:
    return math_core.LatexToMathML(
        macros=_MACROS, max_expansions=100_000, allow_unreliable_rendering=True, fancy_error=False
    )


def mathml(latex: str, display: bool = False) -> str:
    """A ``math`` element or, for what cannot be converted, the source as ``code``."""
    # The converter recurses, and would end the process on nesting deep enough. Braces are not needed to nest.
    depth = max(accumulate(bool(a) - bool(b) for a, b in _NESTING.findall(latex)), default=0)
    if depth <= LIMITS["nesting"] and len(_COMMAND.findall(latex)) <= _MOST_COMMANDS and not _DEFINITION.search(latex):
        with suppress(math_core.LatexError, UnicodeError):
            return own_mathml(_ROW_SPACE.sub(r"\1 ", latex), display)
    return f"<code>{html.escape(latex)}</code>"


def own_mathml(latex: str, display: bool = False) -> str:
    """For LaTeX that our printer wrote, which may be of any length."""
    markup = _converter().convert_with_local_state(latex, displaystyle=display)
    markup = _MATRIX.sub(lambda found: f'<mrow class="{"bars" if found[1] == "|" else "brackets"}">', markup)
    return _BAR.sub('<mover class="bar">', markup)
