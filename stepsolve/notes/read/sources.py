"""Notes as one text, whatever file they came from, with code and comments blanked out."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from stepsolve.messages.errors import InputError
from stepsolve.notes.read.blanks import CELL_END, blank, hidden, holds_mathematics
from stepsolve.notes.read.blocks import without_code
from stepsolve.notes.read.typed_matrices import tangled_matrices

Kind = Literal["md", "tex", "ipynb", "txt"]
SUFFIXES: dict[str, Kind] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "md"),
    ".tex": "tex",
    ".ipynb": "ipynb",
    ".txt": "txt",
}
_BETWEEN_CELLS = "\n\n\n"

COMMENT = r"<!--(?P<comment>(?:(?!<!--).)*?)-->"  # one that is never closed hides nothing
_MARKDOWN = re.compile(
    rf"(?=[<`$:{{h-])(?:{COMMENT}"
    r"|(?P<opener>\$`|\{math\}`|:math:`)(?P<formula>[^`]{1,5000})(?P<closer>`\$?)"
    r"""|(?P<script><script type=["']math/tex(?P<mode>[^<>]{0,30})>)(?P<typeset>(?:(?!</?script).)*)</script>"""
    r"|(?<![`\\])(?!(?<=[A-Za-z])`(?:[a-z]{1,2}\b|\()|``[^`'\n]{1,80}'')"  # an apostrophe, a prime or TeX's quotes
    r"(?P<ticks>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<tag>code|pre|script|style)\b(?:(?!<(?P=tag)\b).)*?</(?P=tag)>|\A---\n[\w-]+:.*?\n---\n"
    r"|\bhttps?://[^\s)$<\u3000-\u9fff\uff00-\uffef]+)",
    re.DOTALL,
)
_LATEX = re.compile(
    r"(?P<escaped>\\[\\%])|%(?P<comment>[^\n]*)|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]{0,500}?(?P=mark)"
    r"|\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|tikzpicture)\}.*?(?:\\end\{(?P=name)\}|(?P<open>\Z))"
    r"|\\iffalse\b.*?(?:\\fi\b|(?P<endless>\Z))|\\end\{document\}.*",
    re.DOTALL,
)
_DIRECTIVE = re.compile(r"\s*stepsolve(?:-(ignore|assume|end)\b:?|(:))(.*)", re.DOTALL)


class Place(NamedTuple):
    """Counted from 1; in a notebook, within the cell."""

    cell: int | None
    line: int
    column: int


class Directive(NamedTuple):
    """A comment that speaks to us. ``fill`` and ``end`` enclose a solution that ``stepsolve fill`` wrote.

    ``unread`` is no comment: it marks mathematics that had to be left out, and its argument is the message's key.
    """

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
        sources = {
            number: _unix("".join(cell["source"])) + _BETWEEN_CELLS
            for number, cell in cells
            if cell["cell_type"] == "markdown"
        }
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("check.not-a-notebook", path=name) from None
    starts = accumulate(map(len, sources.values()), initial=0)
    return Notes(name, kind, "".join(sources.values()), tuple(zip(starts, sources, strict=False)))


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def visible(notes: Notes) -> tuple[str, list[Directive]]:
    """The text with code and comments blanked, at the same offsets, and the directives among the comments."""
    if not notes.cells:
        return _visible_part(notes.text, notes.kind)
    parts, directives = [], []
    for start, end in pairwise([*(start for start, _ in notes.cells), len(notes.text)]):
        text, found = _visible_part(notes.text[start:end], notes.kind)
        parts.append(f"{text[:-2]}{CELL_END}\n")
        directives += [each._replace(at=start + each.at) for each in found]
    return "".join(parts), directives


def _visible_part(text: str, kind: Kind) -> tuple[str, list[Directive]]:
    directives: list[Directive] = []

    def hide(found: re.Match[str]) -> str:
        groups = found.groupdict()
        if groups.get("escaped"):
            return found[0]
        if groups.get("opener") or groups.get("script"):
            return _with_usual_delimiters(found)
        if "" in (groups.get("open"), groups.get("endless")) and holds_mathematics(found[0][10:]):
            directives.append(Directive(found.start(), "unread", "check.unclosed-block"))
        if found["comment"] is None:
            return hidden(found[0])
        if spoken := _DIRECTIVE.match(found["comment"]):
            directives.append(Directive(found.start(), spoken[1] or "fill", spoken[3].strip()))
        return blank(found[0])

    if kind == "tex":
        return _LATEX.sub(hide, text), directives
    text, unclosed = without_code(text, indenting_makes_code=kind != "txt")
    text, tangled = tangled_matrices(_MARKDOWN.sub(hide, text))
    directives += [Directive(at, "unread", "check.unclosed-block") for at in unclosed]
    directives += [Directive(at, "unread", "check.tangled-matrices") for at in tangled]
    return text, sorted(directives)


def _with_usual_delimiters(found: re.Match[str]) -> str:
    """A formula that is marked up as code: GitHub's $`…`$, the role of MyST and Sphinx, or MathJax's script."""
    if found["script"]:
        opener, closer = (r"\[", r"\]") if "display" in found["mode"] else (r"\(", r"\)")
        return opener.ljust(len(found["script"])) + found["typeset"] + closer.rjust(len("</script>"))
    opener, closer = (r"\(", r"\)") if len(found["closer"]) == 2 else ("$", "$")
    return opener.ljust(len(found["opener"])) + found["formula"] + closer
