"""Our LaTeX, changed into what Pandoc turns into equations that both Word and LibreOffice show rightly."""

import re

_BARRED = re.compile(r"\\begin\{array\}\{(c+)\|(c+)\}(.*?)(?=\\end\{array\})")
_TOKEN = re.compile(
    r"\\text\{(?:\\.|[^{}\\])*\}|\\(?:left|right)\\?\||\\Big[lr](?:\\.|.)|\\(?:begin|end)\{vmatrix\}|\^\{[*+]\}|\{=\}"
    r"|\\[A-Za-z]+|\\.|\|"
)
_NOTHING = "\\text{\u200b}"  # LibreOffice takes a sign with nothing beside it for an error
_CHANGED = {
    r"\begin{vmatrix}": r"\left|\begin{matrix}",
    r"\end{vmatrix}": r"\end{matrix}\right|",
    r"\boxed": r"\underline",
    r"\quad": "\\text{\u2003}",
    "{=}": r"{\text{=}}",
    "^{*}": r"^{\text{*}}",
    "^{+}": r"^{\text{+}}",
}


def for_word(latex: str) -> str:
    open_bars: set[str] = set()

    def change(found: re.Match[str]) -> str:
        token = found[0]
        if token in ("|", r"\|"):
            open_bars.symmetric_difference_update({token})
            return (r"\left" if token in open_bars else r"\right") + token
        return rf"\text{{{token[5:]}}}" if token.startswith(r"\Big") else _CHANGED.get(token, token)

    starts_with_sign = re.match(r"[=<>]|\\(?:neq|le|ge|approx|to|sim|in|iff|Rightarrow)(?![a-z])", latex)
    return _NOTHING * bool(starts_with_sign) + _TOKEN.sub(change, _BARRED.sub(_dotted, latex))


def _dotted(found: re.Match[str]) -> str:
    """Word's matrices have no bar, so a column of dots stands for it."""
    bar, rows = len(found[1]), (row.split("&") for row in found[3].split("\\\\"))
    body = "\\\\".join("&".join([*row[:bar], r"\vdots", *row[bar:]]) for row in rows)
    return rf"\begin{{array}}{{{found[1]}c{found[2]}}}{body}"
