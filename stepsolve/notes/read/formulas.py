"""Find the formulas in a text. A stray dollar sign costs only itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stepsolve.notes.read.sources import blank
from stepsolve.syntax.layout import LAYOUTS
from stepsolve.syntax.vocabulary import FUNCTIONS, GREEK, NAMES, PLAIN_FUNCTIONS

_DELIMITER = re.compile(rf"\\\\|\\\$|\$|\\[()\[\]]|\\(?:begin|end)\{{(?:{'|'.join(LAYOUTS)})\*?\}}")
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_COMMANDS = re.compile(r"\\(?:text\w*|mbox|math\w+|operatorname|label|tag|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+")
_PROSE = re.compile(
    r"\A\s*[,.;:，。；：、)）\u4e00-\u9fff][^=]*\Z|\A\s*[,.;:，。；：、)）]|。\s*[\u4e00-\u9fff]|[\u4e00-\u9fff]\s*[，：]\s*\Z"
    r"|(?<![\w^])(?:[A-Za-z]{2,}[,.:]? +){2}[a-z]{2,}\b|\b(?:the|then|and|is|are|we|that|so)\s+\Z"
)
_SIGN = (
    r"=|≈|\\(?:approx|to|sim|[lg]eq?|neq?|iff|implies|x?[rR]ightarrow|Long\w+|Leftrightarrow|overset|xlongequal)"
    r"(?![a-z])"
)
_GOES_ON = re.compile(
    rf"(?:\s|&|\\q?quad|\\displaystyle|\\[,; ]|\\thinspace|\\begin\{{\w+\*?\}})*(?:{_SIGN}|\+|\\times|\\cdot\b)"
)
_LEFT_OPEN = re.compile(rf"(?:{_SIGN}|[-+])\s*\Z")
_NO_WORDS = re.compile(r"(?:\s|<br\s*/?>|&\w+sp;|\\\\|\\cr\b|>)*")
_LISTING = re.compile(r"\s*(?:[,，、]\s*)?(?:(?P<either>或者?|or)|[,，、和且]|and)\s*")
_ARROW = re.compile(r"\\(?:Rightarrow|Longrightarrow|(?:Longl|L)eftrightarrow|implies|iff)|[⇒⇔]")
_ABOUT_A_NAME = re.compile(r"\s*(\\[a-z]+|[a-z])\s*(?:_\{?\d\}?)?\s*(?:[=<>]|\\[lg][et])")
_SCALED = re.compile(r"\\resizebox\{[^{}]*\}\{[^{}]*\}\{\$(.*)\$\}", re.DOTALL)
_BARE_LINE = re.compile(
    r"^(?:[ \t]*(?:[-*] |\d+[.、)] ))?"
    r"(?:[^\n$:：=]{1,30}[:：]|(?:所以|因此|于是|[解可]?得|已知|[则故即设令]|(?:[Ss]o|Then|Thus|Hence|Therefore|Let)\b)[,，]?)?"
    r"[ \t]*"
    r"(?P<formula>[-\w(|√\\][^\n$=¤:：\u4e00-\u9fff]{0,300}[=≈][^\n$¤:：\u4e00-\u9fff]{1,600})$|"
    r"^[ \t]*(?P<more>=[^\n$¤:：\u4e00-\u9fff]{1,600})$",
    re.MULTILINE,
)
_WORD = re.compile(r"[A-Za-z][a-z]{2}|^(?:[Ii][sfn]|o[fnr]|to|[Ss]o|[ckm][mg])$")
_MATH_WORDS = {*FUNCTIONS, *PLAIN_FUNCTIONS, *GREEK, *NAMES, "pi"}


class Span(NamedTuple):
    """A formula from ``start`` to ``end``. ``text`` is that stretch with the delimiters blanked."""

    start: int
    end: int
    text: str
    display: bool
    plain: bool = False  # a line of mathematics with no delimiters
    continued: bool = False  # several formulas that go on from one another


def find_formulas(text: str, bare_lines: bool) -> list[Span]:
    """In order. Formulas that go on from one another, with no words between, are one."""
    spans = list(_delimited(text))
    if bare_lines:
        spans = sorted([*spans, *_undelimited(text, spans)])
    runs: list[list[Span]] = []
    for span in spans:
        if runs and (mark := _joins_a_conclusion(last := runs[-1][-1], span, text)):
            joined = (last.text + mark).ljust(span.start - last.start) + span.text
            runs[-1][-1] = last._replace(end=span.end, text=joined)
        elif runs and _continues(runs[-1][-1], span, text):
            runs[-1].append(span)
        else:
            runs.append([span])
    return list(map(_merged, runs))


def _delimited(text: str) -> Iterator[Span]:
    unclosed: set[str] = set()
    position = 0
    while found := _DELIMITER.search(text, position):
        opener = "$$" if text.startswith("$$", found.start()) else found[0]
        position = found.start() + len(opener)
        closer = opener.replace("begin", "end") if "begin" in opener else _CLOSERS.get(opener)
        if closer is None or closer in unclosed:
            continue
        if (end := _next(text, closer, position)) < 0:
            unclosed.add(closer)
        elif _is_formula(opener, text, position, end):
            body = _tidied(text[position:end])
            edges = (opener, closer) if "begin" in opener else (blank(opener), blank(closer))
            position = end + len(closer)
            yield Span(found.start(), position, edges[0] + body + edges[1], opener not in ("$", r"\("))


def _next(text: str, closer: str, position: int) -> int:
    while (position := text.find(closer, position)) > 0 and text[position - 1] == "\\" != text[position - 2]:
        position += 1
    return position


def _is_formula(opener: str, text: str, start: int, end: int) -> bool:
    """Whether what stands between two delimiters is mathematics, and not the words between two formulas."""
    if opener[0] != "$":
        return text.find(opener, start, end) < 0 or "begin" in opener or text.find("\\" + opener, start, end) >= 0
    body = text[start:end]
    if opener == "$" and (re.search(r"\n\s*\n", body) or body[-1:].isspace() and text[end + 1 : end + 2].isdigit()):
        return body[:1].isspace() and "\n" not in body and not _PROSE.search(body)
    is_short_display = opener == "$$" and not re.search(r"\n\s*\n|\$", body.strip())
    words = _COMMANDS.sub(" 0 ", body)
    return bool(body.strip()) and (is_short_display and "=" in body or not _PROSE.search(words))


def _tidied(body: str) -> str:
    """Blank a comment, and the box that scales a wide formula."""
    body = re.sub(r"(?<![\d\\])%.*", lambda found: blank(found[0]), body)
    if scaled := _SCALED.search(body):
        body = blank(body[: scaled.start(1)]) + scaled[1] + blank(body[scaled.end(1) :])
    return body


def _undelimited(text: str, spans: list[Span]) -> Iterator[Span]:
    """Whole lines that hold a relation and no words."""
    for start, end in zip(
        [0, *(each.end for each in spans)], [*(each.start for each in spans), len(text)], strict=True
    ):
        for found in _BARE_LINE.finditer(text, start, end):
            group = "formula" if found["formula"] else "more"
            line = found[group].rstrip()
            words = {each for each in re.findall(r"[A-Za-z]{2,}", _COMMANDS.sub(" ", line)) if _WORD.search(each)}
            is_whole = text[found.end() : found.end() + 1] in ("", "\n")
            if is_whole and "==" not in line and words <= _MATH_WORDS:
                yield Span(found.start(group), found.start(group) + len(line), line, True, plain="\\" not in line)


def _joins_a_conclusion(before: Span, span: Span, text: str) -> str:
    """The mark that joins "x₂ = 2" or "or y = 0" to the conclusion in "… ⇒ x₁ = 1". Empty if it is no part of it."""
    gap = _LISTING.fullmatch(text, before.end, span.start)
    if not gap or _ARROW.search(span.text) or len(parts := _ARROW.split(before.text[-300:])) < 2:
        return ""
    first, other = _ABOUT_A_NAME.match(parts[-1]), _ABOUT_A_NAME.match(span.text)
    if gap["either"] and other:
        return "或"
    return "," if first and other and first[1] == other[1] else ""


def _continues(before: Span, span: Span, text: str) -> bool:
    if before.plain != span.plain or not _NO_WORDS.fullmatch(text, before.end, span.start):
        return False
    return bool(_GOES_ON.match(span.text) or _LEFT_OPEN.search(before.text[-40:]))


def _merged(run: list[Span]) -> Span:
    text = "".join(each.text.ljust(after.start - each.start) for each, after in zip(run, run[1:], strict=False))
    return run[0]._replace(end=run[-1].end, text=text + run[-1].text, continued=len(run) > 1)
