"""Word, with native equations. Pandoc is given a document tree, so that no text is ever read as markup."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import pypandoc

from stepsolve.model.figures import Figure
from stepsolve.render import docx_math, docx_styles
from stepsolve.render.layout import Display, Layout, Line
from stepsolve.render.outline import Block, Heading, PageBreak, Paragraph, Space, sections, title_of
from stepsolve.render.pictures import picture
from stepsolve.render.programs import MOST_TYPESET, typeset
from stepsolve.syntax.latex import Style

Element = dict[str, Any]

_PAGE = 41.0  # em
_NO_ATTRIBUTES = ("", (), ())


def write(blocks: Sequence[Block], style: Style, fragment: bool = False, width: float | None = None) -> bytes:
    layout = Layout(style, _PAGE, pivots=True, width=docx_math.width, most=MOST_TYPESET)
    title = title_of(blocks)
    body = [_styled("Title", _line(layout.line(title.text)))] if title else []
    body += (each for block in sections(blocks[bool(title) :]) for each in _block(block, layout))
    tree = json.dumps({"pandoc-api-version": [1, 23], "meta": {}, "blocks": body}).encode()
    command = [pypandoc.get_pandoc_path(), "--from=json", "--to=docx", "--output=-"]
    written = typeset("Pandoc", command, tree)
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(written)) as before, zipfile.ZipFile(result, "w") as after:
        for member in before.infolist():
            after.writestr(member, docx_styles.restyled(member.filename, before.read(member), style.lang))
    return result.getvalue()


def _element(kind: str, content: Any) -> Element:
    return {"t": kind, "c": content}


def _styled(name: str, inlines: list[Element], **look: Any) -> Element:
    attributes = ("", (), [("custom-style", docx_styles.marker(name, **look))])
    return _element("Div", [attributes, [_element("Para", inlines)]])


def _block(block: Block | list[Paragraph], layout: Layout) -> Iterator[Element]:
    match block:
        case Heading(text, level):
            yield _styled(f"Heading{min(level, 3)}", _line(layout.line(text)))
        case list([first, *_]):
            for each in block:
                yield from _step(each, layout, 0, "Answer" if first.role == "answer" else "BodyText")
        case Figure():
            drawn = picture(block, "png", layout)
            if drawn.data:
                yield _styled("Figure", [_element("Image", [_NO_ATTRIBUTES, [], [drawn.uri, ""]])])
            yield _styled("Caption", _line(drawn.caption))
        case PageBreak():
            yield _element("RawBlock", ["openxml", '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'])
        case Space(lines):
            yield _element("RawBlock", ["openxml", "<w:p/>" * lines])


def _step(paragraph: Paragraph, layout: Layout, depth: int, name: str) -> Iterator[Element]:
    opening, rest = layout.flow(paragraph, depth)
    indent = 0 if name == "Answer" else 1.5 * depth
    label = [_element("Strong", _line([paragraph.label])), *_line(["\u2002"])] if paragraph.label else []
    if label or opening:
        yield _styled(name, label + _line(opening), indent=indent, leads=bool(rest or paragraph.inner or not opening))
    for part in rest:
        yield from (
            _display(part, layout, name, indent)
            if isinstance(part, Display)
            else [_styled(name, _line(part), indent=indent)]
        )
    for each in paragraph.inner:
        yield from _step(each, layout, depth + 1, name)


def _line(line: Line) -> list[Element]:
    return [
        _element("Str", "".join(char if char.isprintable() or char == "\u2002" else " " for char in each))
        if isinstance(each, str)
        else _math("InlineMath", each.latex)
        for each in line
    ]


def _display(display: Display, layout: Layout, name: str, indent: float) -> Iterator[Element]:
    """One equation a row, which every version of Word can break pages between. Indents line the rows up."""
    if display.fill > 1:
        for row in layout.cut(display, 1):
            scale = min(1, (_PAGE - indent) / docx_math.width(row))
            yield _styled(name, [_math("DisplayMath", row)], indent=indent, scale=scale)
        return
    heads = [docx_math.width(row.left) for row in display.rows]
    margin = indent + (1 - display.fill) * (_PAGE - indent) / 2
    for laid, head in zip(display.rows, heads, strict=True):
        lined_up = len(display.rows) > 1
        start = margin + max(heads) - head if lined_up and name != "Answer" else indent
        yield _styled(name, [_math("DisplayMath", laid.latex)], indent=start, left=lined_up)


def _math(kind: str, latex: str) -> Element:
    return _element("Math", [{"t": kind}, docx_math.for_word(latex)])
