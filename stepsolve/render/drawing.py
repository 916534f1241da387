"""Formulas drawn with characters, for a terminal or a text file."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from stepsolve.render.layout import Line
from stepsolve.render.nodes import LARGE, QUAD, Command, Fence, Grid, Node, Nodes, Scripts, Words, is_spaced, parse
from stepsolve.syntax.names import FONTS, STYLED

_ABOVE = dict(zip("0123456789+-()nikm⊤H*'", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵐᵀᴴ*'", strict=True))
_BELOW = dict(zip("0123456789+-ijkmnpx,", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₚₓ,", strict=True))
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308"}
_ACCENTS |= {"check": "\u030c", "breve": "\u0306", "mathring": "\u030a", "overrightarrow": "\u20d7"}
_ACCENTS |= {"widehat": _ACCENTS["hat"], "widetilde": _ACCENTS["tilde"]}
_ROOTS = {"2": "√", "3": "∛", "4": "∜"}
_TALL = {"[": "⎡⎢⎣", "]": "⎤⎥⎦", "(": "⎛⎜⎝", ")": "⎞⎟⎠", "{": "⎧⎪⎩", "}": "⎫⎪⎭", "|": "│││", "‖": "‖‖‖", "": "   "}
_SPELLED = {QUAD: "  ", ",": ", ", "≔": ":=", "∣": "|", "⟺": "⇔"}
_SIMPLE = re.compile(r"[√∂]?(?:[\d.]+|[^\W\d]|\([^()]*\)|\|[^|]*\||‖[^‖]*‖)[\u0300-\u036f₀-ₜᵢⱼ⁰-ⁿ¹²³ᵀ*!]*")


def columns(text: str) -> int:
    """The cells that text takes in a terminal: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


class Box(NamedTuple):
    """Lines of one width. ``base`` is the one that is level with the signs beside it."""

    lines: tuple[str, ...]
    base: int = 0

    @property
    def width(self) -> int:
        return columns(self.lines[0])


def _text(text: str) -> Box:
    return Box((text,))


def beside(boxes: Sequence[Box]) -> Box:
    base = max((each.base for each in boxes), default=0)
    height = max((base - each.base + len(each.lines) for each in boxes), default=1)
    lines = [""] * height
    for box in boxes:
        top, blank = base - box.base, " " * box.width
        for k in range(height):
            lines[k] += box.lines[k - top] if 0 <= k - top < len(box.lines) else blank
    return Box(tuple(lines), base)


def _widened(box: Box, width: int, left: int) -> Box:
    return Box(tuple(" " * left + line + " " * (width - box.width - left) for line in box.lines), box.base)


def _stack(above: Box | None, middle: Box, below: Box | None) -> Box:
    boxes = [each for each in (above, middle, below) if each and each.width]
    width = max(each.width for each in boxes)
    lines = tuple(line for each in boxes for line in _widened(each, width, (width - each.width) // 2).lines)
    return Box(lines, middle.base + (len(above.lines) if above and above.width else 0))


@lru_cache(maxsize=256)
def draw(latex: str) -> Box:
    return _row(parse(latex), flat=False)


@lru_cache(maxsize=8192)
def one_line(latex: str) -> str:
    return _flat(parse(latex))


def plain(line: Line) -> str:
    """Words and formulas as one line of text."""
    return "".join(each if isinstance(each, str) else one_line(each.latex) for each in line)


def _flat(nodes: Nodes) -> str:
    return _row(nodes, flat=True).lines[0]


def _tight(nodes: Nodes) -> str:
    return _flat(nodes).replace(" ", "")


def _row(nodes: Nodes, flat: bool) -> Box:
    boxes: list[Box] = []
    for position, node in enumerate(nodes):
        box, after = _node(node, flat), nodes[position + 1] if position + 1 < len(nodes) else None
        continues = position == 1 and nodes[0] == QUAD and node in ("+", "-", "×", "·")
        head = node.base if isinstance(node, Scripts) else node
        if is_spaced(nodes, position) or continues:
            boxes += [box] if node in ("×", "·") and not continues else [_text(" "), box, _text(" ")]
        elif isinstance(node, Command) and node.name in ("frac", "sqrt") and len(box.lines) == 1:
            runs_on = _runs_on(nodes, position) or node.name == "frac" and after in ("×", "·")
            boxes.append(_text(f"({box.lines[0]})") if runs_on else box)
        elif isinstance(node, Command) and node.name == "frac":  # or its bar would run into a minus sign
            before, runs_on = position > 0 and not is_spaced(nodes, position - 1), _runs_on(nodes, position)
            boxes += [_text(" " * before), box, _text(" " * runs_on)]
        elif isinstance(head, Words) and head.operator or isinstance(head, str) and head in LARGE:
            before = position > 0 and not is_spaced(nodes, position - 1) and nodes[position - 1] not in tuple("([-,")
            boxes += [_text(" " * before), box, _text(" " * (after != "(" or len(box.lines) > 1))]
        else:
            boxes.append(box)
    return beside(boxes)


def _runs_on(nodes: Nodes, position: int) -> bool:
    """Whether a factor follows with no sign between."""
    after = position + 1
    return after < len(nodes) and not is_spaced(nodes, after) and nodes[after] not in tuple(",)]}")


def _node(node: Node, flat: bool) -> Box:
    match node:
        case str():
            return _text(_SPELLED.get(node, node))
        case Words(text):
            return _text("".join(each if each.isprintable() else " " for each in text))
        case Scripts():
            return _scripts(node, flat)
        case Fence(opener, body, closer):
            return _fenced(opener, _row(body, flat), closer, bool(body) and isinstance(body[0], Grid))
        case Grid():
            return _grid(node, flat)
        case Command():
            return _command(node, flat)


def _fenced(opener: str, body: Box, closer: str, roomy: bool = False) -> Box:
    height = len(body.lines)
    if height == 1:
        return _text(opener + body.lines[0] + closer)

    def side(bracket: str) -> Box:
        top, middle, bottom = list(_TALL.get(bracket, bracket * 3))
        lines = [top, *[middle] * (height - 2), bottom]
        if bracket == "{" and height > 2:
            lines[(height - 1) // 2] = "⎨"
        return Box(tuple(lines), body.base)

    return beside([side(opener), _text(" " * roomy), body, _text(" " * (roomy and bool(closer))), side(closer)])


def _script(nodes: Nodes, small: dict[str, str], mark: str) -> str:
    text = _tight(nodes)
    if all(each in small for each in text):
        return "".join(small[each] for each in text)
    return mark + (text if len(text) == 1 and mark == "_" else f"({text})")


def _scripts(node: Scripts, flat: bool) -> Box:
    base = _node(node.base, flat)
    if isinstance(node.base, str) and node.base in LARGE and not flat:
        return _stack(_text(_tight(node.above)), base, _text(_tight(node.below)))
    below, above = _script(node.below, _BELOW, "_"), _script(node.above, _ABOVE, "^")
    if len(base.lines) == 1:
        return _text(base.lines[0] + below + above)
    width = max(columns(below), columns(above))
    corners = (above, *[""] * (len(base.lines) - 2), below)
    return beside([base, Box(tuple(each + " " * (width - columns(each)) for each in corners), base.base)])


def _grid(node: Grid, flat: bool) -> Box:
    if flat:
        return _text("; ".join(_flat_row(row, node.bar) for row in node.rows))
    cells = [[draw(cell) if "\\begin" in cell else _text(one_line(cell)) for cell in row] for row in node.rows]
    widths = [max(each.width for each in column) for column in zip_longest(*cells, fillvalue=_text(""))]
    at_left = node.kind in ("cases", "substack")
    lines: list[str] = []
    for row in cells:
        boxes: list[Box] = []
        for k, (cell, width) in enumerate(zip_longest(row, widths, fillvalue=_text(""))):
            assert isinstance(cell, Box) and isinstance(width, int)
            boxes += [_text(" │ " if k == node.bar else "  " * (k > 0))]
            boxes += [_widened(cell, width, 0 if at_left else width - cell.width)]
        drawn = beside(boxes)
        lines += [" " * drawn.width] * (bool(lines) and len(drawn.lines) > 1) + list(drawn.lines)
    return Box(tuple(lines), (len(lines) - 1) // 2)


def _flat_row(cells: list[str], bar: int | None) -> str:
    return "".join((" | " if k == bar else ", " * (k > 0)) + one_line(cell) for k, cell in enumerate(cells))


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _command(node: Command, flat: bool) -> Box:
    name, (first, *others) = node
    if name in ("xrightarrow", "overset"):
        return _labelled(node, flat)
    if name == "frac":
        top, bottom = _flat(first), _flat(others[0])
        if flat or _SIMPLE.fullmatch(top) and _SIMPLE.fullmatch(bottom) and "∂" not in top:
            return _text(f"{_grouped(top) if ' ' in top or '/' in top else top}/{_grouped(bottom)}")
        above, below = (_row(each, flat=False) for each in node.args)
        return _stack(above, _text("─" * (max(above.width, below.width) + 2)), below)
    if name == "sqrt":
        degree, body = _tight(others[0]) if others else "2", _grouped(_flat(first))
        return _text(_ROOTS[degree] + body if degree in _ROOTS else f"({body}^(1/{_grouped(degree)}))")
    if name in ("binom", "overline"):
        return _text(f"{'C' if name == 'binom' else 'conj'}({', '.join(map(_flat, node.args))})")
    if name in _ACCENTS:
        return _text(unicodedata.normalize("NFC", _flat(first) + _ACCENTS[name]))
    if name in FONTS:
        return _text("".join(STYLED.get((name, letter), letter) for letter in _flat(first)))
    return _row(first, flat)


def _labelled(node: Command, flat: bool) -> Box:
    """An arrow or an equals sign with its row operations."""
    is_arrow = node.name == "xrightarrow"
    labels = [_row(each, flat) for each in (node.args if is_arrow else node.args[:1])]
    if flat:
        return _text(f"{'→' if is_arrow else _flat(node.args[1])}({'; '.join(each.lines[0] for each in labels)})")
    length = max(each.width for each in labels) + 1
    sign = _text("─" * length + "→") if is_arrow else _row(node.args[1], flat)
    return _stack(labels[0], sign, labels[1] if len(labels) > 1 else None)
