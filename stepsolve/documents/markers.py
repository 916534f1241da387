"""The markers in a user's notes, and the solutions between them. docs/documents.md defines the format."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from stepsolve.documents.places import LINE_END, located
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang

Markup = Literal["md", "tex"]
VERSION = 1

_MARKER = re.compile(r"\s*stepsolve(?:\s*[:：](?P<command>.*)|-end\b(?P<seal>.*))", re.S)
_SEAL = re.compile(r"\s+v1\s+(zh|en)\s+([0-9a-f]{12})\s*")
# Each finds the comments, and steps over what only looks like one.
_COMMENTS = {
    "md": re.compile(
        r"\\.|(?P<ticks>`+)(?!`)(?:(?:(?!\n[ \t>]*(?:\r?\n|<!--)).){,2000}?(?<!`)(?P=ticks)(?!`))?"
        r"|(?im:^ *<(?P<tag>pre|script|style|textarea)[\s>].*?(?:</(?P=tag)>|\Z))"
        r"|<!--(?P<comment>.*?)(?:(?P<closed>-->)|\Z)",
        re.S,
    ),
    "tex": re.compile(
        r"\\begin\{(?P<kind>[BL]?[Vv]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?)\}"
        r".*?(?:\\end\{(?P=kind)\}|\Z)"
        r"|\\(?:verb\*?|lstinline)(?P<bar>[^\w\s])[^\n]*?(?P=bar)|\\end\{document\}.*|\\."
        r"|%+(?P<comment>[^\r\n]*)(?P<closed>)",
        re.S,
    ),
}
_SPELLING = re.compile(r"\\\\(?:\[\d+pt\])?|\\[A-Za-z]+|[\W_]")
_MARGINS = {"md": re.compile(r"(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])*"), "tex": re.compile(r"[ \t]*")}


@dataclass(frozen=True, slots=True)
class Seal:
    """What the closing marker records of the solution, as it was written."""

    lang: Lang
    digest: str


@dataclass(frozen=True, slots=True)
class Marker:
    """``start`` and ``end`` bound the text that filling replaces, from the end of the marker's line to the end of
    the closing marker's line, without that line's end. ``margin`` starts each line of it, in a list or a quotation."""

    line: int
    command: str
    margin: str
    start: int
    end: int
    body: str = ""
    seal: Seal | None = None


@dataclass(frozen=True, slots=True)
class _Comment:
    line: int
    margin: str
    start: int  # of its first line
    end: int  # of its last line
    command: str | None
    seal: Seal | None


def _bare(body: str) -> str:
    """Editors reflow and indent, so spaces, line ends and the marks of a quotation do not count."""
    return "".join("".join(line.lstrip(" \t>").split()) for line in LINE_END.split(body))


def digest(body: str) -> str:
    return hashlib.sha256(_bare(body).encode()).hexdigest()[:12]


def opens_with(text: str, solution: str) -> bool:
    """Whether the text starts as the solution does, with its statement of the problem, however LaTeX spells it."""
    start, statement = (_SPELLING.sub("", each[:1000]) for each in (text, solution))
    return start.startswith(statement[:40])


def filling(marker: Marker, body: str, lang: Lang, markup: Markup, line_end: str) -> str:
    """The text to put from ``marker.start`` to ``marker.end``."""
    seal = f"stepsolve-end v{VERSION} {lang} {digest(body)}"
    lines = ["", *body.strip("\n").split("\n"), "", f"<!-- {seal} -->" if markup == "md" else f"% {seal}"]
    return "".join(line_end + (marker.margin + line).rstrip() for line in lines)


def find_markers(text: str, markup: Markup, name: str) -> list[Marker]:
    markers = list[Marker]()
    for comment in _comments(text, markup, name):
        if comment.command is not None:
            markers.append(Marker(comment.line, comment.command, comment.margin, comment.end, comment.end))
        elif markers and markers[-1].seal is None:
            body = text[markers[-1].start : comment.start]
            markers[-1] = replace(markers[-1], end=comment.end, body=body, seal=comment.seal)
        else:
            with located(f"{name}:{comment.line}"):
                raise InputError("fill.stray-end")
    return markers


def _comments(text: str, markup: Markup, name: str) -> Iterator[_Comment]:
    """The comments that are ours. Each must have its lines to itself."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    line, counted = 1, 0
    for found in _COMMENTS[markup].finditer(_without_code_blocks(text) if markup == "md" else text):
        if found["comment"] is None or not (ours := _MARKER.fullmatch(text[slice(*found.span("comment"))])):
            continue
        start, end = text.rfind("\n", 0, found.start()) + 1, _line_end(text, found.end())
        line, counted = line + text.count("\n", counted, start), start
        with located(f"{name}:{line}"):
            if found["closed"] is None or "<!--" in ours[0]:
                raise InputError("fill.open-comment")
            if not _MARGINS[markup].fullmatch(margin := text[start : found.start()]) or text[found.end() : end].strip():
                raise InputError("fill.not-alone")
            seal = None if ours["seal"] is None else _seal(ours["seal"])
        command = ours["command"] and re.sub(r"\r?\n[ \t>]*", "\n", ours["command"])
        yield _Comment(line, re.sub(r"[^>\t]", " ", margin), start, end, command, seal)


def _line_end(text: str, start: int) -> int:
    found = LINE_END.search(text, start)
    return found.start() if found else len(text)


def _seal(text: str) -> Seal:
    if found := _SEAL.fullmatch(text):
        return Seal("zh" if found[1] == "zh" else "en", found[2])
    version = re.match(r"\s+v(\d{1,6})\b", text)
    raise InputError("fill.newer" if version and int(version[1]) > VERSION else "fill.damaged-end")


def _without_code_blocks(text: str) -> str:
    """The same text, with spaces in place of its fenced and indented code."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.type in ("fence", "code_block") and token.map:
            lines[slice(*token.map)] = (" " * len(each) for each in lines[slice(*token.map)])
    return "\n".join(lines)
