"""Markdown, with formulas between dollar signs, in what GitHub, Typora, Obsidian and Jupyter all show."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stepsolve.model.figures import Figure
from stepsolve.render.amsmath import aligned
from stepsolve.render.dollars import between_dollars
from stepsolve.render.layout import Display, Layout, Line
from stepsolve.render.outline import Block, Heading, PageBreak, Paragraph, Space
from stepsolve.syntax.latex import Style

_MARKUP = re.compile(r"[\\`*_$<>\[\]#|~&]")
_LIST_MARK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
_MAY_PRECEDE, _MAY_FOLLOW = " (", " .,;:)"  # what GitHub allows beside the dollar signs of a formula


def write(blocks: Iterable[Block], style: Style, fragment: bool = False, width: float | None = None) -> str:
    layout = Layout(style, width, indent=0)
    return "\n\n".join(part for block in blocks for part in _block(block, layout)) + "\n"


def for_notebook(blocks: Sequence[Block], style: Style) -> str:
    """With boxed pivots, and with the pictures inside it."""
    layout = Layout(style, pivots=True, indent=0)
    parts = (_figure(each, layout) if isinstance(each, Figure) else _block(each, layout) for each in blocks)
    return "\n\n".join(part for each in parts for part in each) + "\n"


def _figure(figure: Figure, layout: Layout) -> Iterator[str]:
    from stepsolve.render.pictures import picture

    drawn = picture(figure, "png", layout)
    if drawn.data:
        yield f'<img src="{drawn.uri}" width="{480 if len(figure.panels) == 1 else 640}">'
    yield _prose(drawn.caption)


def _block(block: Block, layout: Layout) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield f"{'#' * min(level, 6)} {_line(layout.line(text))}"
        case Paragraph(label=label, inner=inner):
            opening, rest = layout.flow(block)
            if words := f"**{_line([label])}** {_line(opening)}".rstrip() if label else _prose(opening):
                yield words
            yield from (_display(each) if isinstance(each, Display) else _prose(each) for each in rest)
            for each in inner:
                yield from _block(each, layout)
        case PageBreak():
            yield "---"
        case Space(lines):
            yield "<br>" * lines


def _prose(line: Line) -> str:
    return _LIST_MARK.sub(r"\1\\", _line(line))


def _line(line: Line) -> str:
    text, after_formula = "", False
    for piece in filter(None, line):
        if isinstance(piece, str):
            words = _MARKUP.sub(r"\\\g<0>", re.sub(r"[\r\n]+", " ", piece))
            text += " " * (after_formula and words[0] not in _MAY_FOLLOW) + words
        else:
            text += " " * (text[-1:] not in _MAY_PRECEDE) + f"${between_dollars(piece.latex).strip()}$"
        after_formula = not isinstance(piece, str)
    return text.strip()


def _display(display: Display) -> str:
    if len(display.rows) == 1:
        return f"$$\n{between_dollars(display.rows[0].latex)}\n$$"
    return f"$$\n\\begin{{aligned}}\n{between_dollars(aligned(display, roomy=False))}\n\\end{{aligned}}\n$$"
