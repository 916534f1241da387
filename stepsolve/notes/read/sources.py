"""Notes as one text, whatever file they came from, with code and comments blanked out."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from stepsolve.messages.errors import InputError

Kind = Literal["md", "tex", "ipynb", "txt"]
SUFFIXES: dict[str, Kind] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "md"),
    ".tex": "tex",
    ".ipynb": "ipynb",
    ".txt": "txt",
}
HIDDEN = "¤"  # stands where code was, so that the formulas around it are not taken as neighbours

_MARKDOWN = re.compile(
    r"<!--(?P<comment>.*?)(?:-->|\Z)|(?<![`\\])(?P<ticks>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<tag>code|pre|script|style)\b.*?(?:</(?P=tag)>|\Z)|\A---\n[\w-]+:.*?\n---\n|\bhttps?://[^\s)$]+",
    re.DOTALL,
)
_LATEX = re.compile(
    r"(?P<escaped>\\[\\%])|%(?P<comment>[^\n]*)|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]*?(?P=mark)"
    r"|\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|tikzpicture)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\Z)|\\end\{document\}.*",
    re.DOTALL,
)
_QUOTATION = re.compile(r"(?: *>)+")
_DIRECTIVE = re.compile(r"\s*stepsolve(?:-(ignore|assume|end)\b:?|(:))(.*)", re.DOTALL)


class Place(NamedTuple):
    """Counted from 1; in a notebook, within the cell."""

    cell: int | None
    line: int
    column: int


class Directive(NamedTuple):
    """A comment that speaks to us. ``fill`` and ``end`` enclose a solution that ``stepsolve fill`` wrote."""

    at: int
    name: str
    argument: str


@dataclass(frozen=True)
class Notes:
    name: str
    kind: Kind
    text: str
    cells: tuple[tuple[int, int], ...] = ()  # the offset and number of each Markdown cell of a notebook

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        column = offset - self._starts[line - 1] + 1
        if not self.cells:
            return Place(None, line, column)
        start, number = self.cells[bisect_right(self.cells, offset, key=lambda cell: cell[0]) - 1]
        return Place(number, line - bisect_right(self._starts, start) + 1, column)

    def around(self, offset: int, reach: int) -> tuple[str, str]:
        """The line's text before and from the offset, each cut to ``reach`` characters."""
        line = bisect_right(self._starts, offset)
        start, end = max(self._starts[line - 1], offset - reach), min(self._starts[line] - 1, offset + reach)
        return self.text[start:offset], self.text[offset:end]


def notes_of(text: str, name: str, kind: Kind | None) -> Notes:
    text = _unix(text.removeprefix("\ufeff"))
    kind = kind or ("tex" if re.search(r"^\\(documentclass|begin\{document\})", text, re.MULTILINE) else "md")
    if kind != "ipynb":
        return Notes(name, kind, text)
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        sources = {k: _unix("".join(cell["source"])) + "\n\n" for k, cell in cells if cell["cell_type"] == "markdown"}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("check.not-a-notebook", path=name) from None
    starts = accumulate(map(len, sources.values()), initial=0)
    return Notes(name, kind, "".join(sources.values()), tuple(zip(starts, sources, strict=False)))


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def visible(notes: Notes) -> tuple[str, list[Directive]]:
    """The text with code and comments blanked, at the same offsets, and the directives among the comments."""
    directives: list[Directive] = []

    def hide(found: re.Match[str]) -> str:
        if found.groupdict().get("escaped"):
            return found[0]
        if found["comment"] is None:
            return HIDDEN + blank(found[0][1:])
        if spoken := _DIRECTIVE.match(found["comment"]):
            directives.append(Directive(found.start(), spoken[1] or "fill", spoken[3].strip()))
        return blank(found[0])

    if notes.kind == "tex":
        return _LATEX.sub(hide, notes.text), directives
    return _unquoted(_MARKDOWN.sub(hide, _without_code_blocks(notes))), directives


def _unquoted(text: str) -> str:
    """Blank the marks of a quotation. In a display that began outside one, > is a sign."""
    lines, in_display = text.split("\n"), False
    for number, line in enumerate(lines):
        if not in_display and (marks := _QUOTATION.match(line)):
            lines[number] = blank(marks[0]) + line[marks.end() :]
        else:
            in_display = bool(line.strip()) and in_display != line.count("$$") % 2
    return "\n".join(lines)


def _without_code_blocks(notes: Notes) -> str:
    """A fence marked ``math`` is a formula. In plain text, indenting makes no code."""
    if not re.search(r"```|~~~|^(?: {4}|\t)", notes.text, re.MULTILINE):
        return notes.text
    from markdown_it import MarkdownIt

    reader = MarkdownIt("commonmark").disable(["inline", "lheading", "html_block", "reference"])
    lines = notes.text.split("\n")
    for token in reader.parse(notes.text):
        if token.map and (token.type == "fence" or token.type == "code_block" and notes.kind != "txt"):
            first, end = token.map
            if token.info.strip() in ("math", "{math}"):
                for edge in (first, end - 1):
                    lines[edge] = re.sub(r"(```|~~~).*", lambda found: "$$".ljust(len(found[0])), lines[edge])
            else:
                lines[first:end] = [(HIDDEN + blank(line))[: len(line)] for line in lines[first:end]]
    return "\n".join(lines)
