"""PDF, set by Typst, so that no TeX is needed."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import typst

from stepsolve.messages.errors import InputError
from stepsolve.model.figures import Figure
from stepsolve.render import fonts, measure
from stepsolve.render.drawing import plain
from stepsolve.render.layout import Display, Layout, Line
from stepsolve.render.outline import Block, Heading, PageBreak, Paragraph, Space, has_chinese, sections, title_of
from stepsolve.render.pictures import picture
from stepsolve.render.programs import MOST_TYPESET, typeset
from stepsolve.render.typst_math import formula, string
from stepsolve.syntax.latex import Style

_LEAST_SCALE = 0.6
_UNBROKEN = 12  # em: a formula so short is kept on one line of text
_SHORT_ANSWER = 1500  # characters of source: such an answer is kept on one page
_QUICK = 30_000  # bytes of source: so few are set sooner than a process could start and find the fonts
_COMPILE = "import sys, typst; sys.stdout.buffer.write(typst.compile(sys.stdin.buffer.read(), pdf_tags=False))"


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def require_chinese_font() -> None:
    """Typst prints a box for a character that no font has, and says so only when asked for PDF/A."""
    try:
        typst.compile("解".encode(), font_paths=_fonts(), pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        raise InputError("render.font") from None


def write(blocks: Sequence[Block], style: Style, fragment: bool = False, width: float | None = None) -> bytes:
    text = source(blocks, style)
    if has_chinese(text):
        require_chinese_font()
    data = text.encode("utf-8", "replace")
    if len(data) <= _QUICK:
        return typst.compile(data, font_paths=_fonts(), pdf_tags=False)
    return typeset("Typst", [sys.executable, "-P", "-c", _COMPILE], data)


def source(blocks: Sequence[Block], style: Style) -> str:
    layout, title = Layout(style, pivots=True, most=MOST_TYPESET), title_of(blocks)
    installed = set(_fonts().families())
    chinese = "".join(f"{string(each)}, " for each in (*fonts.SERIF, *fonts.SANS) if each in installed)
    latin = '(name: "New Computer Modern", covers: "latin-in-cjk")' if style.lang == "zh" else '"New Computer Modern"'
    parts = [
        f'#set text(11pt, lang: "{style.lang}", font: ({latin}, {chinese}))',
        f'#show math.equation: set text(font: ("New Computer Modern Math", {chinese}))',
        files(__package__).joinpath("page.typ").read_text(encoding="utf-8"),
    ]
    if title:
        line = layout.line(title.text)
        parts += [f"#set document(title: {string(plain(line))})", f"#opening[{_line(line)}]"]
    return "\n\n".join([*parts, *(_block(each, layout) for each in sections(blocks[bool(title) :]))])


def _block(block: Block | list[Paragraph], layout: Layout) -> str:
    match block:
        case Heading(text, level):
            return f"#heading(level: {level})[{_line(layout.line(text))}]"
        case list([first, *_]):
            is_answer = first.role == "answer"
            body = "\n\n".join(part for each in block for part in _step(each, layout, int(is_answer)))
            return f"#answer({str(len(body) < _SHORT_ANSWER).lower()})[{body}]" if is_answer else body
        case Figure():
            drawn = picture(block, "svg", layout)
            markup = string(drawn.data.decode())
            return f"#picture({f'image(bytes({markup}))' if drawn.data else 'none'})[{_line(drawn.caption)}]"
        case PageBreak():
            return "#pagebreak(weak: true)"
        case Space(lines):
            return f"#v({1.5 * lines}em)"
    return ""


def _step(paragraph: Paragraph, layout: Layout, depth: int) -> Iterator[str]:
    opening, rest = layout.flow(paragraph, depth)
    label = f"#strong({string(paragraph.label)})#h(0.6em)" if paragraph.label else ""
    if words := label + _line(opening):
        yield f"#lead[{words}]" if rest or paragraph.inner or not opening else words
    for part in rest:
        yield from _display(part, layout) if isinstance(part, Display) else [_line(part)]
    if paragraph.inner:
        body = "\n\n".join(part for each in paragraph.inner for part in _step(each, layout, depth + 1))
        yield f"#inner[{body}]"


def _line(line: Line) -> str:
    return "".join(f"#{string(each)};" if isinstance(each, str) else _inline(each.latex) for each in line)


def _inline(latex: str) -> str:
    return f"#box(${formula(latex)}$);" if measure.width(latex) < _UNBROKEN else f"${formula(latex)}$"


def _display(display: Display, layout: Layout) -> list[str]:
    if display.fill > 1 or len(display.rows) == 1:
        return [f"#fit($ {formula(row)} $)" for row in layout.cut(display, _LEAST_SCALE)]
    rows = (f"{formula(left) if left else ''} & {formula(right)}" for left, right, _ in display.rows)
    return ["#fit($ " + " \\\n".join(rows) + " $)"]
