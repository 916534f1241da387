"""Formulas between delimiters. A stray dollar sign costs only itself, and a display left open is still read."""

import re
from collections.abc import Iterator

from stepsolve.notes.read.blanks import CELL_END, HIDDEN, blank
from stepsolve.notes.read.spans import Span
from stepsolve.syntax.layout import LAYOUTS

_OTHER_DISPLAYS = ("dmath", "IEEEeqnarray", "empheq")
_OPENER = re.compile(
    rf"\\\\[(\[]?|\\\$|\$\$?|\\[(\[]|\\ensuremath\{{"
    rf"|\\begin\{{(?:{'|'.join(LAYOUTS)}|(?P<other>{'|'.join(_OTHER_DISPLAYS)}))\*?\}}"
)
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_INLINE = ("$", r"\(", r"\\(", "\\ensuremath{")
_NESTING = re.compile(r"aligned|gathered|split")
_DOLLAR = re.compile(r"\\(?:text\w{0,6}|mbox)\{[^{}$]{0,200}(?:\$[^{}$]{1,200}\$[^{}$]{0,200}){1,5}\}|\\[\\$]|(\$)")
_BRACE = re.compile(r"\\.|[{}]")
_ARGUMENTS = re.compile(r"(?:\[[^\]\n]{0,80}\])?(?:\{[\w*]{1,20}\})?")
_COMMANDS = re.compile(
    r"\\(?:text\w*|mbox|math\w+|operatorname|label|tag|begin|end)\s*\{(?:[^{}]|\{[^{}]*\}){0,300}\}|\\[A-Za-z]+"
)
_AFTER_A_FORMULA = r"\A\s*(?:[,;:，。；：、)）]|\.(?![\d.]))"
_PROSE = re.compile(
    rf"{_AFTER_A_FORMULA}|\A\s*[\u4e00-\u9fff][^=]*\Z|。\s*[\u4e00-\u9fff]|[\u4e00-\u9fff]\s*[，：]\s*\Z"
    r"|(?<![\w^])(?:[A-Za-z]{2,}[,.:]? +){2}[a-z]{2,}\b|\b(?:the|then|and|is|are|we|that|so)\s+\Z"
)
_RELATION = re.compile(r"[=＝≈≤≥≠]|\\(?:approx|[lg]eq?|neq?|to|sim|x?rightarrow)(?![A-Za-z])")
_EMPTY_LINE = re.compile(r"\n\s*\n")
_LINE = re.compile(r"\s*([^\n$]{1,2000})")
_ROW_LEFT_OPEN = re.compile(r"(?:\\\\|[-+=&({]|\\begin\{\w+\*?\}(?:\{[lcr| ]*\})?|\\(?:times|cdot))\s*\Z")
_ROW_GOES_ON = re.compile(r"[-+=&)}]|\\(?![\[(]|begin\{(?:align\*?|equation\*?)\}|item|(?:sub)*section|end\{doc)")
_SCALED = re.compile(r"\\resizebox\{[^{}]*\}\{[^{}]*\}\{\$")
_PERCENT = re.compile(r"(?<!\\)%(.*)")
_HTML = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": " ", "<br/>": " "}
_ENTITY = re.compile("|".join(_HTML))
_LONGEST_ARGUMENT = 2_000


def delimited(text: str) -> Iterator[Span]:
    offset = 0
    for cell in text.split(CELL_END):
        for span in _Cell(cell).formulas():
            yield span._replace(start=offset + span.start, end=offset + span.end) if offset else span
        offset += len(cell) + 1


class _Cell:
    def __init__(self, text: str) -> None:
        self.text = text
        self.ahead: dict[str, int] = {}  # where each delimiter was last found, so that no stretch is searched twice

    def formulas(self) -> Iterator[Span]:
        position = 0
        while found := _OPENER.search(self.text, position):
            span = self._closed(found) or self._left_open(found)
            position = span.end if span else found.end()
            if span:
                yield span

    def _next(self, delimiter: str, position: int) -> int:
        """The end of the text if there is none."""
        text = self.text
        if delimiter == "$":
            return next((found.start() for found in _DOLLAR.finditer(text, position) if found[1]), len(text))
        if self.ahead.get(delimiter, -1) < position:
            while (position := text.find(delimiter, position)) > 0 and text[position - 1] == "\\" != text[position - 2]:
                position += 1
            self.ahead[delimiter] = position if position >= 0 else len(text)
        return self.ahead[delimiter]

    def _closed(self, found: re.Match[str]) -> Span | None:
        text, opener, start = self.text, found[0], found.end()
        closer = opener.replace("begin", "end") if "begin" in opener else _CLOSERS.get(opener, "")
        if "ensuremath" in opener:
            closer, end = "}", self._closing_brace(start)
        elif not closer or (end := self._next(closer, start)) == len(text):
            return None
        elif opener[0] == "$":
            end = end if _is_formula(opener, text[start:end], text[end + 1 : end + 2]) else len(text)
        elif self._next(opener, start) < end and not _NESTING.search(opener):
            return None
        if end == len(text):
            return None
        if found["other"] and (arguments := _ARGUMENTS.match(text, start)):
            start = arguments.end()
        body = _tidied(_undoubled(text[start:end]) if opener.startswith(r"\\") else text[start:end])
        is_layout = "begin" in opener and not found["other"]
        whole = opener + body + closer if is_layout else " " * (start - found.start()) + body + blank(closer)
        return Span(found.start(), end + len(closer), whole, opener not in _INLINE)

    def _closing_brace(self, start: int) -> int:
        depth, limit = 1, min(start + _LONGEST_ARGUMENT, self._next("\\ensuremath{", start))
        for found in _BRACE.finditer(self.text, start, limit):
            depth += (found[0] == "{") - (found[0] == "}")
            if not depth:
                return found.start()
        return len(self.text)

    def _left_open(self, found: re.Match[str]) -> Span | None:
        """A display that is never closed lasts as long as each line plainly goes on from the one before."""
        if found[0] not in ("$$", r"\[") and "begin" not in found[0]:
            return None
        text, start = self.text, found.end()
        end, depth = start, 0
        limit = min(self._next(found[0], start), self._next(r"\[", start), start + 10 * _LONGEST_ARGUMENT)
        while (line := _LINE.match(text, end, limit)) and not _is_prose(line[1]) and HIDDEN not in line[1]:
            goes_on = depth > 0 or _ROW_GOES_ON.match(line[1]) or _ROW_LEFT_OPEN.search(text, max(start, end - 40), end)
            if not goes_on and (end > start or _EMPTY_LINE.search(line[0])):
                break
            end, depth = line.end(), depth + line[1].count(r"\begin{") - line[1].count(r"\end{")
        body = text[start:end]
        if not _RELATION.search(body) or found[0] == r"\[" and "]" in body and "[" not in body:
            return None
        half_closed = found[0] == "$$" and text.startswith("$", end) and not text.startswith("$$", end)
        return Span(found.start(), end + half_closed, blank(found[0]) + _tidied(body) + " " * half_closed, True)


def _is_prose(body: str) -> bool:
    return bool(_PROSE.search(_COMMANDS.sub(" 0 ", body)))


def _is_formula(opener: str, body: str, after: str) -> bool:
    """Whether what stands between dollar signs is mathematics, and not the words between two formulas."""
    if not body.strip():
        return False
    if opener == "$$":
        is_short = not re.search(r"\n\s*\n|\$", body.strip())
        return is_short and bool(_RELATION.search(body)) or not _is_prose(body)
    if _EMPTY_LINE.search(body) or body[-1].isspace() and after.isdigit():
        return body[0].isspace() and "\n" not in body and not _PROSE.search(body)
    is_balanced = body[0].isspace() == body[-1].isspace() and not re.match(_AFTER_A_FORMULA, body)
    is_latex = is_balanced and "\n" not in body and _RELATION.search(body) and re.search(r"[\\^]|_[{\d]", body)
    return bool(is_latex) or not _is_prose(body)


def _undoubled(body: str) -> str:
    """Without the backslashes that only get a formula through Markdown."""
    if not re.search(r"(?<!\\)\\[A-Za-z]", body):
        body = re.sub(r"\\{4}|\\\\(?=\S)", lambda found: found[0][len(found[0]) // 2 :].rjust(len(found[0])), body)
    return re.sub(r"\\{4}|(?<!\\)\\[_*]", lambda found: found[0][len(found[0]) // 2 :].rjust(len(found[0])), body)


def _tidied(body: str) -> str:
    """Blank a comment, HTML, and the box that scales a wide formula."""
    body = _ENTITY.sub(lambda found: _HTML[found[0]].ljust(len(found[0])), _PERCENT.sub(_without_comment, body))
    if (scaled := _SCALED.search(body)) and (end := body.rfind("$}")) >= scaled.end():
        body = blank(body[: scaled.end()]) + body[scaled.end() : end] + blank(body[end:])
    return body


def _without_comment(found: re.Match[str]) -> str:
    """In Markdown, % starts a comment only where it is neither a percentage nor a remainder."""
    before, rest = found.string[max(0, found.start() - 80) : found.start()].rpartition("\n")[2], found[1]
    is_words = re.match(r"\s*(?:[A-Za-z]{3}|[\u4e00-\u9fff])", rest)
    if not before.strip() or before.rstrip().endswith(r"\\") or is_words and not before[-1].isdigit():
        return blank(found[0])
    if re.match(r"\s*[A-Za-z\d(]", rest) and _RELATION.search(rest):
        return HIDDEN + rest
    return found[0] if before.rstrip()[-1].isdigit() or _RELATION.search(rest) else blank(found[0])
