"""The blocks of Markdown: which lines are code, and which only look so because they are fenced or indented."""

import re
from typing import NamedTuple

from stepsolve.notes.read.blanks import blank, hidden, holds_mathematics

_QUOTATION = re.compile(r"(?: {0,12}>){1,20}")
_ITEM = re.compile(r"(?:[-*+:]|\d{1,9}[.)]|\[\^\w{1,30}\]:)[ \t]{1,4}(?=\S)")
ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) *[\w"]|===[+!]? +"')
_FENCE = re.compile(r"(?P<mark>`{3,}(?!`)|~{3,}|:{3,})[ \t]*(?P<info>(?:\{(?P<directive>[\w:-]+)\}|[^\s`]*))")
_MATH_FENCES = ("math", "{math}", "{.math}", "katex")
PROSE_FENCE = re.compile(
    r"ad-|\{(?:prf:\w+|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    r"|dropdown|toggle|margin|sidebar|topic|card|figure|(?:tab|grid|exercise|solution)[\w-]*)\}"
)
_CODE_DIRECTIVE = re.compile(r"code|raw|eval|literal")
_OPTION = re.compile(r"\s*:[\w-]+:(?:\s|$)")
_HTML_BLOCK = re.compile(r"<(/?)(?:details|div|center|table|blockquote|section|figure|[uod]l)\b")
_DISPLAY_EDGE = re.compile(r"\\\\|\\\$|\$\$|\\[\[\]]|\\begin\{(?!document)|\\end\{")
# A display, or a sentence with a formula in it. An inline formula alone is a sample of source.
_STARTS_AS_NOTES = re.compile(
    r"""\\{1,2}[(\[]|\\begin\{(?:align|eq|gather|multline|\w?matrix)|\$\$(?![A-Za-z]{3})"""
    r"""|(?!\$[^$]*\$\Z)[^"'`$#%=]*(?<![A-Za-z\d])(?:\$\$|\$[^\s$](?:[^$]*[^\s$])?\$(?![A-Za-z\d{(]))"""
)
_SENTENCE = re.compile(r"#{1,6} |[\u4e00-\u9fff]{2}|[A-Za-z]{2,} [a-z]{2,}")


class Blocks(NamedTuple):
    text: str
    unclosed: list[int]  # the offsets of fences that are never closed, and hide mathematics


def without_code(text: str, indenting_makes_code: bool) -> Blocks:
    """Code is hidden, a fence marked ``math`` becomes ``$$``, and the marks of quotations and notes are blanked."""
    scanner = _Scanner(text.split("\n"), indenting_makes_code)
    while scanner.number < len(scanner.lines):
        scanner.take_line()
    text = "\n".join(scanner.lines)
    starts, ends = [0, *(at + 2 for at in scanner.breaks)], [*scanner.breaks, len(text)]
    return Blocks(r"\\".join(text[start:end] for start, end in zip(starts, ends, strict=True)), scanner.unclosed)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _unquoted(line: str) -> tuple[str, int]:
    """The line with the marks of a quotation blanked, and their width."""
    width = marks.end() if (marks := _QUOTATION.match(line)) else 0
    return " " * width + line[width:], width


class _Scanner:
    def __init__(self, lines: list[str], indenting_makes_code: bool) -> None:
        self.lines, self.indenting_makes_code = lines, indenting_makes_code
        self.number = self.offset = 0
        self.unclosed: list[int] = []
        self.breaks: list[int] = []  # the offsets of the empty lines that separate the equations of a fence
        self.margins = [0]  # the indent of the content of each open list item and admonition
        self.notes: list[str] = []  # the marks of the open fences that hold prose
        self.html_depth = self.environments = 0
        self.in_dollars = self.in_paragraph = self.in_code = self.display_is_quoted = False

    @property
    def in_display(self) -> bool:
        return self.in_dollars or self.environments > 0

    def put(self, line: str) -> None:
        self.lines[self.number] = line
        self.number, self.offset = self.number + 1, self.offset + len(line) + 1

    def take_line(self) -> None:
        written = self.lines[self.number]
        keeps_sign = self.in_display and self.in_paragraph and not self.display_is_quoted
        line, quoted = (written, 0) if keeps_sign else _unquoted(written)
        if not (content := line.strip()):
            self.in_paragraph = False
            return self.put(line)
        indent = _indent(line[quoted + bool(quoted) :])
        while indent < self.margins[-1] and not quoted and (not self.in_paragraph or _ITEM.match(content)):
            self.margins.pop()
        if self.in_display and not self.in_paragraph and indent <= self.margins[-1] and _SENTENCE.match(content):
            self.in_dollars, self.environments = False, 0
        self.in_code = self._is_indented_code(indent, content)
        if self.in_code:
            return self.put(hidden(line))
        start = len(line) - len(line.lstrip())
        if not self.in_display and (item := _ITEM.match(line, start)):
            self.margins.append(indent + len(item[0]))
            start = item.end()
        if (fence := _FENCE.match(line, start)) and (fence["mark"][0] != "`" or "`" not in line[fence.end() :]):
            return self._take_fence(line, fence, quoted)
        return self._take_prose(line, content, indent, bool(quoted))

    def _is_indented_code(self, indent: int, content: str) -> bool:
        if not self.indenting_makes_code or indent < self.margins[-1] + 4:
            return False
        is_exempt = self.in_paragraph or self.in_display or self.html_depth > 0
        return self.in_code or not is_exempt and not _STARTS_AS_NOTES.match(content[:500])

    def _take_prose(self, line: str, content: str, indent: int, is_quoted: bool) -> None:
        if ADMONITION.match(content):
            self.margins.append(indent + 4)
            line = line.replace(content[:3], "   ", 1)
        for closes in _HTML_BLOCK.findall(content) if content[0] == "<" or self.html_depth else ():
            self.html_depth = max(0, self.html_depth + (-1 if closes else 1))
        if not self.in_display:
            self.display_is_quoted = is_quoted
        for edge in _DISPLAY_EDGE.findall(re.sub(r"`[^`]*`", "", content) if "`" in content else content):
            self.in_dollars ^= edge == "$$"
            change = (edge in (r"\[", r"\begin{")) - (edge in (r"\]", r"\end{"))
            self.environments = max(0, self.environments + change)
        self.in_paragraph = content[0] != "#"
        self.put(line)

    def _take_fence(self, line: str, fence: re.Match[str], quoted: int) -> None:
        mark, info, directive = fence["mark"], fence["info"], fence["directive"] or ""
        self.in_paragraph, self.in_dollars, self.environments = False, False, 0
        if not info and self.notes and mark.startswith(self.notes[-1]):
            self.notes.pop()
            return self.put(blank(line))
        if info not in _MATH_FENCES and (
            PROSE_FENCE.match(info) or mark[0] == ":" and not _CODE_DIRECTIVE.search(info)
        ):
            self.notes += [mark] * bool(info)
            self.put(blank(line[: fence.end()]) + line[fence.end() :])
            return self._skip_options()
        body, is_closed = self._fenced(mark, quoted)
        written = "\n".join(body)
        if info in _MATH_FENCES and is_closed:
            return self._take_display(line, fence, body)
        is_reopened = any((inner := _FENCE.match(each.strip())) and inner["mark"] == mark for each in body)
        is_faulty = is_reopened or not is_closed
        if is_faulty and (holds_mathematics(written) or info in _MATH_FENCES):
            self.unclosed.append(self.offset + fence.start())
        is_prose = bool(directive) and not _CODE_DIRECTIVE.search(directive) and "$$" in map(str.strip, body)
        self.put(hidden(line))
        for each in body:
            self.put(each if is_prose and not is_faulty else hidden(each))
        return self.put(hidden(self.lines[self.number])) if is_closed else None

    def _skip_options(self) -> None:
        while self.number < len(self.lines) and _OPTION.match(self.lines[self.number]):
            self.put(blank(self.lines[self.number]))

    def _fenced(self, mark: str, quoted: int) -> tuple[list[str], bool]:
        """The lines inside the fence that opens here, and whether a closing fence follows them."""
        body: list[str] = []
        for number in range(self.number + 1, len(self.lines)):
            line, width = _unquoted(self.lines[number]) if quoted else (self.lines[number], 0)
            content = line.strip()
            if quoted and not width:
                break
            if content.startswith(mark) and not content.strip(mark[0]):
                return body, True
            body.append(line)
        return body, False

    def _take_display(self, line: str, fence: re.Match[str], body: list[str]) -> None:
        """In MyST, options may come first, and an empty line separates two equations."""
        written = "\n".join(body)
        dollars = "" if "$$" in written else "$$"
        argument = line[fence.end() :] if fence["directive"] else blank(line[fence.end() :])
        self.put(blank(line[: fence.start()]) + dollars.ljust(len(fence[0])) + argument)
        if options := re.match(r"(?: *:[\w-]+:.*\n)+| *---\n(?: *[\w-]+:.*\n)+ *---\n", written):
            written = blank(options[0]) + written[options.end() :]
        separates = dollars and r"\begin" not in written
        rows = written.split("\n") if body else []
        for number, row in enumerate(rows):
            is_last_of_equation = separates and row.strip() and rows[number + 1 : number + 2] == [""]
            self.put(row)
            self.breaks += [self.offset - 1] if is_last_of_equation and not row.rstrip().endswith("\\") else []
        self.put(dollars.rjust(len(self.lines[self.number].rstrip())).ljust(len(self.lines[self.number])))
