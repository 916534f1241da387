"""Mathematics with no delimiters: a student's typed working, and LaTeX that lacks its dollar signs."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from stepsolve.notes.read.blanks import blank
from stepsolve.notes.read.spans import Span
from stepsolve.notes.read.typed_edges import formulas_in, has_matrix, signs_left_out
from stepsolve.notes.read.typed_matrices import on_one_line
from stepsolve.notes.read.typed_tokens import ENVIRONMENT, FORMULA, OPERANDS, Token, typed_tokens
from stepsolve.syntax.tokens import narrow

_TELLING = re.compile(rf"[=≈≠≤≥⩽⩾{ENVIRONMENT}]|[\w)] ?[<>] ?[-\d(]|\[ *\[|\[[^\[\]\n]{{1,300}};")
_EDGE = re.compile(r"\\(begin|end)\{(?:[A-Za-z]{0,6}matrix|[dr]?cases|array)\*?\}")
_TAG = re.compile(
    r"</?[A-Za-z][\w-]{0,20}(?:\s+[\w:-]+=[^<>]{0,500})?\s?/?>|\]\([^\s()]{0,500}[./?#][A-Za-z][^\s()]{0,500}\)"
)
_SCRIPT = re.compile(r"<su([pb])>([^<>\n]{1,40})</su[pb]>")
_DECORATION = re.compile(r"[✓✔✅☑√](?=[ \t.。]{0,9}$)|[✓✔✅☑\ufe0f]|&(?:nb|e[mn])sp;|\\(?=\*)", re.MULTILINE)
_EMPHASIS = re.compile(
    r"(?<![A-Za-z\d)\]*^_|])(?:(\*\*|__)(?=\S)([^\n]{1,200}?)(?<=\S)\1"
    r"|(?<![\d)] )([*_])(?=[^\s*])([^\n]{1,200}?)(?<=\S)\3(?![A-Za-z\d(*]))"
)
_MARKER = re.compile(
    r"[ \t]*(?:#{1,6} +)?(?:(?P<bullet>[-*+•]) +(?:\[[ x]\] +)?)?"
    r"(?:\d{1,3}(?:\.(?!\d)|[、)])|[a-z][.)](?= )"
    r"|\((?:\d{1,2}|[a-h]|[ivx]{2,4})\)(?! \(-?\d+\)[^^])(?= +[^-+*/^=×· ]| *[\u4e00-\u9fff]))?"
)
_BROKEN_LINE = re.compile(
    r"(?<=[\w)\]|] [-+*/×·])[ \t]{0,9}\n(?=[ \t]*[\w(\[])|(?<=[\d)\]][-+×·])\n(?=[ \t]*[\d(\[])"  # after an operator
    r"|(?<==)\s{0,9}\n(?=\s{0,40}\[[^=\n]*$)"  # before a matrix
    r"|(?<=[^=]=)[ \t]{0,9}\n(?![ \t]*(?:[-*] |\d+[.)、]\D))(?=[^=\n]+$)"  # after a sign
    r"|(?<=[^\s.。:])[ \t]{0,9}\n(?=[ \t]*[=≈](?![=>]))",  # before a sign
    re.MULTILINE,
)
_OTHER_VALUE = re.compile(r"(?<=\d) ?(?:or|and|或者?|和) ?(?=-?[\d./]{1,20} *(?:[,;。]|$|(?:are|so)\b))", re.MULTILINE)
_TIMES = re.compile(r"(?<=\d )x(?= \d)")
_NUMBERED = re.compile(r"(?<=\S)(?: {2,9}|\t| ?(?:\.{3,9}|…{1,3}) ?)\(\d{1,2}(?:\.\d{1,2})?\)(?= *$)", re.MULTILINE)
_PRICE = re.compile(r"[$€£¥￥]\d")
_ARITHMETIC = re.compile(r"(?:[-+*/=≈().,\s\d×·]|(?<![A-Za-z])[A-Za-z](?![A-Za-z\d]))*")
_VALUE = r"-?\d{1,9}(?:[./]\d{1,9})?"
_EIGENVALUES = re.compile(
    rf"(?:[Ee]igenvalues(?: of [A-Z])? are|特征值(?:分别)?[为是]):? ?"
    rf"(?P<list>{_VALUE}(?: ?(?:,|、|,? and|和) ?{_VALUE}){{1,9}})"
    r"(?= ?(?:[.。;](?!\d)|$))",
    re.MULTILINE,
)
_LONE_NAME = re.compile(r"\s*(?:\\[a-z]+\s*)?\{?\\?[A-Za-z]*\}?(?:_\S{1,6})?\s*")


def undelimited(text: str, spans: list[Span], typed: bool) -> Iterator[Span]:
    """The formulas outside ``spans``. Unless ``typed``, only those that hold a LaTeX environment."""
    written = narrow(_filled(text, [(span.start, span.end) for span in spans], FORMULA))
    environments = list(_environments(written))
    if not typed and not environments:
        return
    for listed in _EIGENVALUES.finditer(written) if typed else ():
        values = re.compile(_VALUE).finditer(written, *listed.span("list"))
        yield from (Span(*value.span(), value[0], False, plain=True) for value in values)
    prepared = _prepared(_filled(written, environments, ENVIRONMENT))
    ends = {span.end: span for span in spans}
    for line in re.finditer(r"[^\n]+", prepared):
        if not (_TELLING.search(line[0]) if typed else ENVIRONMENT in line[0]) or _PRICE.search(line[0]):
            continue
        tokens = _line_tokens(prepared, line)
        runs = list(formulas_in(tokens))
        for sign in signs_left_out(tokens, runs) if typed else ():
            yield Span(sign.start, sign.end, sign.text, False, is_left_out=True)
        for run in runs:
            span = _span(run, tokens, prepared, text)
            if span and (typed or not span.plain):
                yield from _beside_formulas(span, run, ends)


def _filled(text: str, stretches: list[tuple[int, int]], mark: str) -> str:
    pieces, position = [], 0
    for start, end in stretches:
        pieces += [text[position:start], mark * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def _environments(text: str) -> Iterator[tuple[int, int]]:
    """The outermost that are closed, and hold no other formula."""
    opened: list[int] = []
    closed: list[tuple[int, int]] = []
    for found in _EDGE.finditer(text):
        if found[1] == "begin":
            opened.append(found.start())
        elif opened:
            start = opened.pop()
            while closed and closed[-1][0] > start:
                closed.pop()
            closed.append((start, found.end()))
    return (each for each in closed if text.find(FORMULA, *each) < 0)


def _prepared(text: str) -> str:
    """The text without markup, and with each formula on one line."""

    def unmarked(found: re.Match[str]) -> str:
        return (found[2] or found[4]).center(len(found[0]))

    def written_as(mark: str) -> Callable[[re.Match[str]], str]:
        return lambda found: mark.ljust(len(found[0]))

    text = _SCRIPT.sub(lambda found: f"{'^' if found[1] == 'p' else '_'}{{{found[2]}}}".ljust(len(found[0])), text)
    text = _TAG.sub(lambda found: ("]" if found[0][0] == "]" else "。") + blank(found[0][1:]), text)
    text = _DECORATION.sub(written_as(""), _EMPHASIS.sub(unmarked, text))
    text = _OTHER_VALUE.sub(written_as(","), _TIMES.sub("×", _NUMBERED.sub(written_as(""), text)))
    text = _BROKEN_LINE.sub(written_as(""), on_one_line(text))
    lines = text.split("\n")
    joints = (" " if _is_next_term(above, line) else "\n" for above, line in pairwise(lines))
    return lines[0] + "".join(joint + line for joint, line in zip(joints, lines[1:], strict=True))


def _is_next_term(above: str, line: str) -> bool:
    """A line that starts with + or − goes on with the formula above, unless it is an item of a list."""
    if not re.match(r"[ \t]+[-+] |\+ ", line) or not re.search(r"[\d)\]A-Za-z] ?\Z", above[-2:]):
        return False
    return (
        "=" in above and not re.match(r"[ \t]*(?:[-*+]|\d+\.) ", above) or bool(re.match(r" {4,}[-+] [^=]*\Z", above))
    )


def _line_tokens(text: str, line: re.Match[str]) -> list[Token]:
    marker = _MARKER.match(text, *line.span())
    tokens = typed_tokens(text, marker.end() if marker else line.start(), line.end())
    if marker and marker["bullet"] == "-" and re.match(r"[\d.]+ *=", text[marker.end() : marker.end() + 30]):
        tokens[0].kind = "foreign"  # the bullet may be a minus sign
    if len(tokens) > 2 and tokens[0].text == tokens[-1].text == "|" and tokens[1].gap:
        for token, after in pairwise([*tokens, tokens[1]]):
            if token.text == "|" and after.gap and (token.gap or token is tokens[0]):
                token.kind = "stop"  # the rule of a table
    return tokens


def _span(run: list[Token], line: list[Token], prepared: str, text: str) -> Span | None:
    start, end = run[0].start, run[-1].end
    letters = [
        source if mark == ENVIRONMENT else mark
        for mark, source in zip(prepared[start:end], text[start:end], strict=True)
    ]
    for at in _unmarked_breaks(run):
        letters[at - start] = ","
    formula = "".join(letters)
    is_whole = (run[0] is line[0] or line[0].kind == "arrow" and run[0] is line[1]) and (
        run[-1] is line[-1] or run[-1] is line[-2] and line[-1].text in (".", "。", ",", ";")
    )
    if len(run) == 3 and run[0].kind == run[2].kind == "number" and not is_whole:
        return None  # "rule 2, 3 = 4": two bare numbers among words are seldom a claim
    is_continued = "\n" in text[start:end] and not has_matrix(run)
    return Span(start, end, formula, is_whole, plain="\\" not in formula, continued=is_continued)


def _unmarked_breaks(run: list[Token]) -> Iterator[int]:
    """The spaces that alone separate two relations, as in "x=1 y=2"."""
    has_sign, waiting = False, None
    for position, token in enumerate(run[1:], 1):
        if token.depth:
            continue
        before, after = run[position - 1], run[position + 1 : position + 2]
        if token.kind in ("sign", "comma", "arrow"):
            yield from [waiting] if waiting is not None and token.kind == "sign" else []
            has_sign, waiting = token.kind == "sign", None
        elif has_sign and token.gap and before.kind in OPERANDS and token.kind in ("name", "number"):
            is_named = bool(after) and after[0].kind == "sign" and token.kind == "name" and before.kind == "number"
            is_next = is_named and (not after[0].gap or token.text[-1].isdigit() and token.text[0] == run[0].text[0])
            waiting = token.start - 1 if token.gap > 1 or is_next else waiting


def _beside_formulas(span: Span, run: list[Token], ends: dict[int, Span]) -> Iterator[Span]:
    """A sign next to a delimited formula goes on from it, if the typed part means the same in LaTeX."""
    before = ends.get(span.start - run[0].gap) if run[0].kind == "sign" else None
    if not before and run[-1].kind != "sign":
        yield span
    elif _ARITHMETIC.fullmatch(span.text) and not (before and _LONE_NAME.fullmatch(before.text[:80])):
        yield span._replace(plain=False, display=False)
    elif any(token.kind == "sign" and not token.depth for token in run[1:-1]):
        start = run[1].start if before else span.start
        end = run[-2].end if run[-1].kind == "sign" else span.end
        yield span._replace(start=start, end=end, text=span.text[start - span.start : end - span.start], display=False)
