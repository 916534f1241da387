"""Plain text for a terminal or a file: no control codes, and no line past the width."""

import re
from collections.abc import Iterable, Iterator

from stepsolve.render.drawing import Box, beside, columns, draw, one_line
from stepsolve.render.layout import Display, Layout, Line
from stepsolve.render.outline import Block, Heading, PageBreak, Paragraph, Space
from stepsolve.syntax.latex import Style

WIDTH = 100
_INDENT, _MARGIN = 2, 4
_CLOSING = "，。、；：？！）”"
_WORD = re.compile(rf"\s+|（?[\u2e80-\u9fff][{_CLOSING}]*|（?[^\s\u2e80-\u9fff（{_CLOSING}]+[{_CLOSING}]*|.")
_GLUE = "\u00a0"  # holds a formula together while its line is wrapped


def write(blocks: Iterable[Block], style: Style, fragment: bool = False, width: float | None = None) -> str:
    most = max(int(width or WIDTH), 20)
    layout = Layout(style, most - _MARGIN, width=lambda latex: draw(latex).width, indent=_INDENT)
    groups = (group for block in blocks for group in _block(block, layout, most, 0))
    return "\n\n".join("\n".join(line.rstrip() for line in group) for group in groups if group) + "\n"


def _block(block: Block, layout: Layout, most: int, depth: int) -> Iterator[list[str]]:
    indent = " " * min(_INDENT * depth, most // 4)
    match block:
        case Heading(text, level):
            lines = _wrapped(layout.line(text), "", most)
            yield [*lines, ("=" if level == 1 else "-") * max(map(columns, lines), default=0)]
        case Paragraph(label=label, inner=inner):
            opening, rest = layout.flow(block, depth)
            yield _wrapped([f"{label}{'  ' if layout.style.lang == 'zh' else ' '}", *opening], indent, most)
            for part in rest:
                if isinstance(part, Display):
                    yield [indent + " " * _MARGIN + line for line in _display(part, most - _MARGIN - len(indent))]
                else:
                    yield _wrapped(part, indent, most)
            for each in inner:
                yield from _block(each, layout, most, depth + 1)
        case PageBreak():
            yield ["─" * most]
        case Space(lines=count):
            yield [""] * count


def _wrapped(line: Line, indent: str, most: int) -> list[str]:
    """Broken between words or Chinese characters, and never before a closing mark."""
    text = "".join(
        "".join(char if char.isprintable() else " " for char in each)
        if isinstance(each, str)
        else re.sub(",  +", ", ", one_line(each.latex)).replace(" ", _GLUE)
        for each in line
    )
    lines = [""]
    for word in _WORD.findall(text.strip().replace(_GLUE, "\0")):
        if lines[-1] and len(indent) + columns(lines[-1] + word) > most:
            lines.append("")
        lines[-1] += word if lines[-1] else word.lstrip()
    return [indent + each.replace("\0", " ") for each in lines if each]


def _display(display: Display, room: int) -> list[str]:
    lefts = [draw(row.left) for row in display.rows]
    edge = max(each.width for each in lefts)
    boxes = [
        beside([Box((" " * (edge - left.width),)), left, draw(row.right)])
        for left, row in zip(lefts, display.rows, strict=True)
    ]
    slabs = [slab for box in boxes for slab in _slabs(box, room)]
    gap = [""] * any(len(each) > 1 for each in slabs)
    return [line for slab in slabs for line in (*gap, *slab)][len(gap) :]


def _slabs(box: Box, room: int) -> Iterator[list[str]]:
    """A drawing that is too wide, cut between columns into parts that go one under another."""
    if box.width <= room:
        yield list(box.lines)
        return
    cells = [_cells(line) for line in box.lines]
    start, width = 0, len(cells[0])
    while start < width:
        end = width if width - start <= room - 2 else start + room - 4
        if end < width:
            gaps = (k for k in range(end, start + room // 4, -1) if all(line[k] == " " for line in cells))
            end = next(gaps, end)
        yield [
            ("⋯ " if k == box.base else "  ") * (start > 0)
            + "".join(line[start:end])
            + " ⋯" * (k == box.base and end < width)
            for k, line in enumerate(cells)
        ]
        start = end


def _cells(line: str) -> list[str]:
    """What each cell of the line holds. The second cell of a wide character is empty."""
    cells = [""]
    for char in line:
        if wide := columns(char):
            cells += [char, ""][:wide]
        else:
            cells[-1] += char
    return cells[1:]
