"""LaTeX: a whole document for xelatex, or a body that needs no macros of ours."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from stepsolve.render.amsmath import aligned, spaced
from stepsolve.render.layout import Display, Layout, Line
from stepsolve.render.nodes import COMMAND_OF
from stepsolve.render.outline import Block, Heading, PageBreak, Paragraph, Space, has_chinese, sections, title_of
from stepsolve.syntax.latex import Style

_SETUP = r"""\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,amssymb,graphicx}
\allowdisplaybreaks
\pagestyle{plain}
\raggedbottom
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\fboxsep}{1.5pt}
\setlength{\emergencystretch}{12em}
\AtBeginDocument{\setlength{\abovedisplayshortskip}{0.5em}}
"""
_RULE = r"\par\medskip\hrule\smallskip"
_LEAST_SCALE = 0.45
_SECTIONS = ("section", "subsection", "subsubsection")
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "{}#%&_$"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | dict.fromkeys(map(chr, range(32)), " ")
)
# Characters that the text fonts lack.
_AS_MATH = (
    {char: command for char, command in COMMAND_OF.items() if char not in "·×÷±\u2003"}
    | {"∖": r"\backslash", "√": r"\surd", "−": "-", "‖": r"\|", "ᵀ": r"^{\top}", "⇔": r"\Leftrightarrow"}
    | {"ϵ": r"\epsilon", "ϕ": r"\phi", "ℝ": r"\mathbb{R}", "′": "'", "⁻": "^{-}", "⁺": "^{+}"}
    | {char: f"^{{{unicodedata.normalize('NFKC', char)}}}" for char in "⁰⁴⁵⁶⁷⁸⁹ⁿ"}
    | {char: f"_{{{unicodedata.normalize('NFKC', char)}}}" for char in "₀₁₂₃₄₅₆₇₈₉ᵢⱼ"}
)
_LACKING = re.compile(f"[{''.join(_AS_MATH)}]")
_SHRUNK = r"\[\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{$\displaystyle %s$}\]"


def write(blocks: Sequence[Block], style: Style, fragment: bool = False, width: float | None = None) -> str:
    layout, title = Layout(style, width, pivots=True), None if fragment else title_of(blocks)
    parts = [rf"\begin{{center}}\Large\bfseries {_line(layout.line(title.text))}\end{{center}}"] if title else []
    parts += filter(None, (_block(each, layout) for each in sections(blocks[len(parts) :])))
    body = "\n\n".join(parts) + "\n"
    if fragment and width:  # or on a small page, words would run into the margin, and rows past the bottom
        return f"\\begingroup\\sloppy\\allowdisplaybreaks\n{body}\\par\\endgroup\n"
    if fragment:
        return body
    preamble = f"\\documentclass[11pt,a4paper]{{{'ctexart' if style.lang == 'zh' else 'article'}}}\n"
    if style.lang == "zh":
        preamble += "\\ctexset{section/format=\\Large\\bfseries}\n"
    elif has_chinese(body):
        preamble += "\\usepackage[scheme=plain]{ctex}\n"
    return f"% !TeX program = xelatex\n{preamble}{_SETUP}\n\\begin{{document}}\n\n{body}\n\\end{{document}}\n"


def packages(fragment: str) -> list[str]:
    """The packages that a fragment needs."""
    needs = {"amssymb": r"\mathbb" in fragment, "graphicx": r"\resizebox" in fragment, "ctex": has_chinese(fragment)}
    return ["amsmath", *(name for name, needed in needs.items() if needed)]


def _block(block: Block | list[Paragraph], layout: Layout) -> str:
    match block:
        case Heading(text, level):
            return f"\\{_SECTIONS[min(level, len(_SECTIONS)) - 1]}*{{{_line(layout.line(text))}}}"
        case list([first, *_]):
            body = "\n\n".join(_step(each, layout, 0) for each in block)
            return f"{_RULE}\\nopagebreak\n{body}\n\\par\\nopagebreak{_RULE}" if first.role == "answer" else body
        case PageBreak():
            return r"\clearpage"
        case Space(lines):
            return rf"\vspace*{{{lines}\baselineskip}}"
    return ""


def _step(paragraph: Paragraph, layout: Layout, depth: int) -> str:
    opening, rest = layout.flow(paragraph, depth)
    label = rf"\textbf{{{_line([paragraph.label])}}}\enspace " if paragraph.label else ""
    alone = r"\par\nopagebreak" * (not opening and not rest and bool(label))
    lines = [(label + _line(opening)).rstrip() + alone, *_flow(rest, layout)]
    text = "\n".join(filter(None, lines))
    if not paragraph.inner:
        return text
    inner = "\n\n".join(_step(each, layout, depth + 1) for each in paragraph.inner)
    return (
        f"{text}\n\\par\\nopagebreak\\begingroup\\addtolength{{\\leftskip}}{{1.5em}}\n{inner}\n\\par\\endgroup".lstrip()
    )


def _flow(parts: list[Line | Display], layout: Layout) -> Iterator[str]:
    for part in parts:
        if not isinstance(part, Display):
            yield _line(part)
        elif part.fill > 1:
            yield from (_SHRUNK % _with_fonts(spaced(row)) for row in layout.cut(part, _LEAST_SCALE))
        elif len(part.rows) == 1:
            yield rf"\[{_with_fonts(spaced(part.rows[0].latex))}\]"
        else:
            yield f"\\begin{{align*}}\n{_with_fonts(aligned(part))}\n\\end{{align*}}"


def _line(line: Line) -> str:
    parts = (each.translate(_ESCAPES) if isinstance(each, str) else rf"\({spaced(each.latex)}\)" for each in line)
    return _with_fonts("".join(parts))


def _with_fonts(text: str) -> str:
    return text if text.isascii() else _LACKING.sub(lambda char: rf"\ensuremath{{{_AS_MATH[char[0]]}}}", text)
