r"""LaTeX that means the same between dollar signs whether or not Markdown is read there first.

GitHub reads it first: it drops the backslash before ASCII punctuation, finds emphasis, tags and links, and refuses
\operatorname. Typora, Obsidian and Jupyter do not. Every spelling here is known to both MathJax and KaTeX.
"""

import re

_SPELLINGS = {
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\|": r"\Vert",
    r"\,": r"\thinspace",
    r"\:": r"\thinspace",
    r"\;": r"\thinspace",
    r"\!": r"\negthinspace",
    "*": r"\ast",
    "<": r"\lt",
    ">": r"\gt",
}
# In words no command is known to both, so a character that looks the same stands in.
_LOOKALIKES = dict(zip("{}#%&_$*<>`~", "﹛﹜＃％＆＿＄∗＜＞ˋ˜", strict=True))
_IN_WORDS = re.compile(r"\\([{}#%&_$])|([*<>`~])")
_FRAGILE = re.compile(
    r"\\text\{(?P<words>(?:\\.|[^{}\\])*)\}"
    r"|\\operatorname\{(?P<operator>[^{}]*)\}"
    r"|(?P<row>\\\\)(?P<line_end>\n)?"
    r"|(?P<sign>\\[{}|,:;!]|[*<>])(?=(?P<letter>[A-Za-z])?)"
    r"|\\(?P<escaped>[#%&_$])"
    r"|(?<![A-Za-z0-9])_"
)


def between_dollars(latex: str) -> str:
    return _FRAGILE.sub(_respelled, latex).replace("](", "] (")


def _respelled(found: re.Match[str]) -> str:
    if found["words"] is not None:
        return rf"\text{{{_IN_WORDS.sub(lambda mark: _LOOKALIKES[mark[1] or mark[2]], found['words'])}}}"
    if found["operator"] is not None:
        return rf"\mathop{{\mathrm{{{found['operator']}}}}}"
    if found["row"]:
        return r"\cr" + (found["line_end"] or " ")
    if found["sign"]:
        return _SPELLINGS[found["sign"]] + " " * bool(found["letter"])
    if found["escaped"]:
        return rf"\text{{{_LOOKALIKES[found['escaped']]}}}"
    return "_ "  # before a space, an underscore cannot open emphasis
