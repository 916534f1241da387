"""Matrices typed over several lines, rewritten in place as ``[1 2; 3 4]``."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from stepsolve.notes.read.blanks import hidden

_ENTRY = r"(?:sqrt|(?![A-Za-z]{3})[-+−A-Za-zα-ω\d./*^()√|,_ \t])"
_ROW = re.compile(rf"(?<![\[\]\\])\[(?= *[^\s\]]){_ENTRY}{{1,300}}\](?![(\]])")
_NESTED = re.compile(
    rf"(?P<call>(?:np\.)?array\()?\[\s{{0,40}}(?P<rows>(?:\[{_ENTRY}{{1,300}}\],?\s{{0,40}}){{2,60}})\](?(call)\))"
)
_WRAPPED = re.compile(rf"\[(?:{_ENTRY}|;){{0,300}}(?:\n(?:{_ENTRY}|;){{1,300}}){{1,60}}\n?\]")
_ONLY_SIGNS = re.compile(r"[\s\d+\-*/×·=→~>]*")


class _Line(NamedTuple):
    start: int
    text: str
    rows: list[re.Match[str]]

    @property
    def before(self) -> str:
        return self.text[: self.rows[0].start()].strip()

    @property
    def after(self) -> str:
        return self.text[self.rows[-1].end() :].strip()

    @property
    def width(self) -> int:
        return len(re.findall(r"[^\s,|]+", re.sub(r" [-+*/] ", "+", self.rows[0][0][1:-1])))


def on_one_line(text: str) -> str:
    """The text, at the same offsets, with no line break inside a matrix."""
    if "[" not in text:
        return text
    text = _WRAPPED.sub(_unwrapped, _NESTED.sub(_unnested, text))
    pieces, position = [], 0
    for block in _blocks(text):
        for lines in _matrices(block) or ():
            start, end = lines[0].start + lines[0].rows[0].start(), lines[-1].start + lines[-1].rows[0].end()
            pieces += [text[position:start], _with_semicolons(text[start:end])]
            position = end
    return "".join(pieces) + text[position:]


def tangled_matrices(text: str) -> tuple[str, list[int]]:
    """Hide matrices that are drawn side by side, since one line of them alone says something false. Gives where."""
    pieces, places, position = [], [], 0
    for block in _blocks(_NESTED.sub(_unnested, text)) if "[" in text else ():
        start, end = block[0].start, block[-1].start + len(block[-1].text)
        has_bare_line = any("=" not in line.text and _ONLY_SIGNS.fullmatch(_ROW.sub("", line.text)) for line in block)
        if has_bare_line and _matrices(block) is None and not re.search(r"[$\\]", text[start:end]):
            pieces += [text[position:start], hidden(text[start:end])]
            places.append(start + block[0].rows[0].start())
            position = end
    return "".join(pieces) + text[position:], places


def _with_semicolons(rows: str) -> str:
    return re.sub(r"\],?\s*\[", lambda found: ";".ljust(len(found[0])), rows)


def _unnested(found: re.Match[str]) -> str:
    """Python's list of lists stays one. NumPy prints it with no commas."""
    rows = found["rows"].rstrip(", \t\n")
    matrix = "[" + rows.replace("\n", " ") + "]" if "]," in rows else _with_semicolons(rows)
    lead = found.start("rows") - found.start() - ("]," in rows)
    return (" " * lead + matrix).ljust(len(found[0]))


def _unwrapped(found: re.Match[str]) -> str:
    """Between a single pair of brackets, a line break ends a row."""
    rows = re.sub(r"[\[;,][ \t]*\n|\n[ \t]*[\];]", lambda edge: edge[0].replace("\n", " "), found[0])
    return rows.replace("\n", ";")


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Two or more lines in a row that each hold a row in brackets."""
    lines = (_Line(found.start(), found[0], list(_ROW.finditer(found[0]))) for found in re.finditer(r"(?m)^.*", text))
    for has_rows, group in groupby(lines, key=lambda line: bool(line.rows)):
        if has_rows and len(block := list(group)) > 1:
            yield block


def _matrices(block: list[_Line]) -> list[list[_Line]] | None:
    """The lines of each matrix of several rows. None if the rows do not simply stand one under another."""
    stacks: list[list[_Line]] = []
    for line in block:
        if line.before or not stacks:
            stacks.append([])
        stacks[-1].append(line)
    is_named_halfway = not block[0].before and len(stacks) > 1 and "=" in stacks[1][0].before[1:]
    tall = [lines for lines in stacks if len(lines) > 1]
    is_regular = all(
        len(line.rows) == 1 and line.width == lines[0].width and (line is lines[-1] or line.after in ("", ","))
        for lines in tall
        for line in lines
    )
    return tall if is_regular and not is_named_halfway else None
