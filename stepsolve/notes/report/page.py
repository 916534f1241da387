"""The notes as HTML, with each formula marked by its verdict. Nothing in them is taken as markup or fetched."""

import re
from collections.abc import Iterator
from html import escape
from importlib import resources
from itertools import groupby

from markdown_it import MarkdownIt

from stepsolve.messages import words
from stepsolve.model.steps import Lang, say
from stepsolve.notes.read.blocks import ADMONITION, PROSE_FENCE
from stepsolve.notes.read.sources import COMMENT
from stepsolve.notes.report.findings import Passage, Report
from stepsolve.notes.report.formulas import formula_html
from stepsolve.render import html

_SLOT = re.compile("\ue000(\\d+)\ue001")  # holds a formula's place while the Markdown is typeset
_NOT_SHOWN = re.compile(rf"{COMMENT}|\A---\n[\w-]+:.*?\n---\n|[\ue000-\ue002]", re.DOTALL)
_TEX_FURNITURE = re.compile(
    r"\A.*?\\begin\{document\}|\\end\{document\}.*|(?<!\\)%[^\n]*|^[ \t]+", re.DOTALL | re.MULTILINE
)
_STAR = re.compile(r"(?<=[\dA-Za-z)\]])\*(?=[\d(\[])|(?<=\d)\*(?=[A-Za-z]\b)")  # a product, and no emphasis
_FENCE = re.compile(r"\s*(`{3,}|~{3,}|:{3,})\s*(\S*)(.*)")
_TEX_HEADING = re.compile(r"\\((?:sub)*)section\*?\{([^{}]*)\}")


def stylesheet() -> str:
    """The CSS that a fragment needs."""
    return html.stylesheet() + _own_styles()


def _own_styles() -> str:
    return resources.files(__package__).joinpath("notes.css").read_text(encoding="utf-8")


def marked_up(report: Report, fragment: bool) -> str:
    files = [(name, list(passages)) for name, passages in groupby(report.passages, key=lambda each: each.file)]
    parts = [f'<p class="totals">{escape(report.totals())}</p>']
    for name, passages in files:
        parts += [f'<h2 class="file">{escape(name)}</h2>'] * (len(files) > 1 or not fragment)
        parts.append(_typeset(passages, report.lang))
    body = f'<article class="stepsolve checked">\n{"".join(parts)}</article>\n'
    return body if fragment else html.page(words(say("check.title"), report.lang), body, report.lang, _own_styles())


def _typeset(passages: list[Passage], lang: Lang) -> str:
    slots = (f"\ue000{k}\ue001" if each.latex else "" for k, each in enumerate(passages))
    text = "".join(_NOT_SHOWN.sub("", each.words) + slot for each, slot in zip(passages, slots, strict=True))
    if is_tex := r"\begin{document}" in text:
        text = _TEX_HEADING.sub(
            lambda found: f"\n\n{'#' * (2 + len(found[1]) // 3)} {found[2]}\n\n", _TEX_FURNITURE.sub("", text)
        )
    text = _STAR.sub("\ue002", "\n".join(_as_prose(text.split("\n"))))
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": not is_tex})
    markdown.enable("table").disable(["image", "link", "autolink", "reference"])
    page = str(markdown.render(text)).replace("\ue002", "*")
    return _SLOT.sub(lambda found: formula_html(passages[int(found[1]) % len(passages)], lang), page)


def _as_prose(lines: list[str]) -> Iterator[str]:
    """The lines without the indents and fences that would show an admonition, or any formula, as code."""
    fences: list[tuple[str, bool]] = []  # the mark of each open fence, and whether it holds code
    in_admonition = False
    for line in lines:
        fence, in_code = _FENCE.match(line), bool(fences) and fences[-1][1]
        if in_admonition := in_admonition and (not line.strip() or line.startswith(("    ", "\t"))):
            line = line.removeprefix("\t") if line.startswith("\t") else line[4:]
        if fence and fences and not fence[2] and fence[1].startswith(fences[-1][0]):
            yield line if fences.pop()[1] else ""
        elif in_code and not _SLOT.search(line):
            yield line
        elif in_code:  # the fence was left open in an earlier cell
            yield from (fences.pop()[0], line.lstrip())
        elif fence and "`" not in fence[2] + fence[3]:
            is_code = fence[1][0] != ":" and not PROSE_FENCE.match(fence[2])
            fences.append((fence[1], is_code))
            yield line if is_code else f"\n{fence[2].strip('{}')}{fence[3]}\n"
        elif ADMONITION.match(line.lstrip()):
            in_admonition = True
            yield f"\n{line.lstrip(' !?=+')}\n"
        else:
            yield line.lstrip() if line.startswith(("    ", "\t")) and _SLOT.search(line) else line
