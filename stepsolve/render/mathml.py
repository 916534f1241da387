"""LaTeX as MathML, which browsers typeset with no script. It is safe for whatever a user wrote."""

import html
import re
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
# Without a mathematical font, a browser cannot stretch a bracket. The style sheet draws those of a matrix.
_MATRIX = re.compile(r"<mrow><mo>([\[|])</mo>(<mtable(?:(?!<mtable).)*?</mtable>)<mo>[\]|]</mo></mrow>")


@cache
def _converter() -> math_core.LatexToMathML:
    return math_core.LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)


def mathml(latex: str, display: bool = False) -> str:
    """A ``math`` element or, for what cannot be converted, the source as ``code``."""
    depths = accumulate(bool(opens) - bool(closes) for opens, closes in _NESTING.findall(latex))
    if len(latex) <= 50 * LIMITS["formula"] and max(depths, default=0) <= 2 * LIMITS["nesting"]:
        try:
            markup = _converter().convert_with_local_state(_ROW_SPACE.sub(r"\1 ", latex), displaystyle=display)
        except (math_core.LatexError, UnicodeError):
            pass
        else:
            return _MATRIX.sub(_drawn_brackets, markup)
    return f"<code>{html.escape(latex)}</code>"


def _drawn_brackets(found: re.Match[str]) -> str:
    return f'<mrow class="{"bars" if found[1] == "|" else "brackets"}">{found[2]}</mrow>'
