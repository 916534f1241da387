"""Our LaTeX, changed into what Pandoc turns into equations that both Word and LibreOffice show rightly."""

import re

from stepsolve.render import measure
from stepsolve.render.nodes import cells

_BARRED = re.compile(r"\\begin\{array\}\{(c+)\|(c+)\}(.*?)(?=\\end\{array\})")
_CASES = re.compile(r"\\begin\{cases\}(.*?)\\end\{cases\}")
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_TOKEN = re.compile(
    r"\\text\{(?:\\.|[^{}\\])*\}|\\(?:left|right)(?:\\[lr]angle|\\.|[^a-z])|\\(?:xrightarrow|sqrt)\["
    r"|\\(?:begin|end)\{vmatrix\}|\^\{[*+]\}|\{=\}|\\mathbb\{R\}|\\[A-Za-z]+|\\.|."
)
_OPENERS, _CLOSERS, _BARS = ("(", "[", r"\{", r"\langle"), (")", "]", r"\}", r"\rangle"), ("|", r"\|")
_SIGN = re.compile(r"(?:\\quad ?)?(?:[=<>]|\\(?:neq|le|ge|approx|to|sim|in|iff|Rightarrow|times|cdot)(?![a-z]))")
_NOTHING = "\\text{\u200b}"  # LibreOffice takes a sign with nothing beside it for an error
_CHANGED = {
    r"\begin{vmatrix}": r"\left|\begin{matrix}",
    r"\end{vmatrix}": r"\end{matrix}\right|",
    r"\boxed": r"\underline",
    r"\quad": "\\text{\u2003}",
    r"\textstyle": "",
    r"\displaystyle": "",
    r"\bar": r"\overline",
    r"\mathrm": r"\text",
    r"\mathbb{R}": r"\text{ℝ}",
    r"\Bigl": "",
    r"\Bigr": "",
    "{=}": r"{\text{=}}",
    "^{*}": r"^{\text{*}}",
    "^{+}": r"^{\text{+}}",
}


def width(latex: str) -> float:
    """In em. These programs set formulas wider than TeX, and fractions in a matrix at full size."""
    full_size = _FRACTION.sub(lambda found: f"{{{max(found.groups(), key=len)}}}", latex)
    return 1.22 * measure.width(full_size) + 0.2 * latex.count(",") + 2 * latex.count("c|c")


def for_word(latex: str) -> str:
    """Every bracket becomes one of a pair, with an unseen partner if the line was broken inside it."""
    parts, unclosed, unopened = [_NOTHING * bool(_SIGN.match(latex))], list[str](), 0
    for token in _TOKEN.findall(_CASES.sub(_braced, _BARRED.sub(_dotted, latex))):
        if token in _CLOSERS or token in _BARS and unclosed[-1:] == [token]:
            unopened += not unclosed
            is_option = bool(unclosed) and unclosed.pop() in (r"\xrightarrow[", r"\sqrt[")
            parts.append(token if is_option else rf"\right{token}")
        elif token in (*_OPENERS, *_BARS, r"\xrightarrow[", r"\sqrt["):
            unclosed.append(token)
            parts.append(rf"\left{token}" if token in (*_OPENERS, *_BARS) else token)
        else:
            parts.append(_CHANGED.get(token, token))
    return r"\left. " * unopened + "".join(parts) + r"\right." * len(unclosed)


def _braced(found: re.Match[str]) -> str:
    """As a matrix with every cell filled, or LibreOffice fails where only some lines have labels."""
    rows = cells(found[1])
    count = max(map(len, rows))
    body = "\\\\".join("&".join(row + [_NOTHING] * (count - len(row))) for row in rows)
    return rf"\left\{{\begin{{array}}{{{'l' * count}}}{body}\end{{array}}\right."


def _dotted(found: re.Match[str]) -> str:
    """Word's matrices have no bar, so a column of dots stands for it."""
    bar, rows = len(found[1]), cells(found[3])
    body = "\\\\".join("&".join([*row[:bar], r"\vdots", *row[bar:]]) for row in rows)
    return rf"\begin{{array}}{{{found[1]}c{found[2]}}}{body}"
