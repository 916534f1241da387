"""One HTML file that needs no network and no script. Steps and their sub-steps fold."""

import html
from collections.abc import Sequence
from importlib.resources import files

from stepsolve.model.figures import Figure
from stepsolve.model.steps import Lang
from stepsolve.render.drawing import plain
from stepsolve.render.layout import Display, Layout, Line
from stepsolve.render.mathml import own_mathml
from stepsolve.render.outline import Block, Heading, PageBreak, Paragraph, Space, sections
from stepsolve.render.pictures import picture
from stepsolve.syntax.latex import Style

_PAGE_CSS = ":root { color-scheme: light dark; } body { max-width: 44em; margin: 1.5em auto; padding: 0 1em; "
_PAGE_CSS += "font-size: 18px; } @media (max-width: 600px), print { body { font-size: 15px; } }"


def stylesheet() -> str:
    """The rules for a fragment, all under the class ``stepsolve``."""
    return files(__package__).joinpath("solution.css").read_text(encoding="utf-8")


def page(title: str, body: str, lang: Lang, css: str = "") -> str:
    """A whole page. ``title`` is text, and ``body`` is HTML."""
    return (
        f'<!DOCTYPE html>\n<html lang="{"zh-CN" if lang == "zh" else "en"}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(title)}</title>\n<style>\n{_PAGE_CSS}\n{stylesheet()}{css}</style>\n</head>\n"
        f"<body>\n{body}</body>\n</html>\n"
    )


def write(blocks: Sequence[Block], style: Style, fragment: bool = False, width: float | None = None) -> str:
    """An ``article`` with one ``section`` for each step at the top level, whose class is the step's role."""
    layout = Layout(style, width, pivots=True)
    parts = "\n".join(_block(each, layout) for each in sections(blocks))
    article = f'<article class="stepsolve">\n{parts}\n</article>\n'
    title = next((plain(layout.line(each.text)) for each in blocks if isinstance(each, Heading)), "stepsolve")
    return article if fragment else page(title, article, style.lang)


def _block(block: Block | list[Paragraph], layout: Layout) -> str:
    match block:
        case Heading(text, level):
            return f"<h{min(level, 6)}>{_line(layout.line(text))}</h{min(level, 6)}>"
        case list([first, *others]):
            return f'<section class="{first.role}">\n{_step(first, layout, 0, others)}\n</section>'
        case Figure():
            drawn = picture(block, "svg", layout)
            image = f'<img src="{drawn.uri}" alt="{html.escape(plain(drawn.caption))}">' if drawn.data else ""
            return f"<figure>{image}<figcaption>{_line(drawn.caption)}</figcaption></figure>"
        case PageBreak():
            return '<hr class="page-break">'
        case Space(lines):
            return f"<div>{'<br>' * lines}</div>"
    return ""


def _step(paragraph: Paragraph, layout: Layout, depth: int, following: Sequence[Paragraph] = ()) -> str:
    opening, rest = layout.flow(paragraph, depth)
    label = f'<strong class="label">{html.escape(paragraph.label)}</strong> ' if paragraph.label else ""
    words = (label + _line(opening)).rstrip()
    parts = [_display(each) if isinstance(each, Display) else f"<p>{_line(each)}</p>" for each in rest]
    if paragraph.inner:
        inner = "\n".join(_step(each, layout, depth + 1) for each in paragraph.inner)
        parts.append(f'<div class="inner">\n{inner}\n</div>')
    parts += (_step(each, layout, depth) for each in following)
    if words and parts and (paragraph.role in ("step", "case") or paragraph.inner and paragraph.role != "answer"):
        return "\n".join([f"<details open><summary>{words}</summary>", *parts, "</details>"])
    return "\n".join([f"<p>{words}</p>", *parts] if words else parts)


def _line(line: Line) -> str:
    return "".join(html.escape(each) if isinstance(each, str) else own_mathml(each.latex) for each in line)


def _display(display: Display) -> str:
    if len(display.rows) == 1:
        return f'<div class="display">{own_mathml(display.rows[0].latex, display=True)}</div>'
    body = r"\\ ".join(f"{left}&{{}}{right}" for left, right, _ in display.rows)
    markup = own_mathml(rf"\begin{{aligned}}{body}\end{{aligned}}", display=True)
    return f'<div class="display rows">{markup}</div>'
