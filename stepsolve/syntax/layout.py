"""Drop what only aligns a formula, and the line breaks across which a statement goes on."""

from stepsolve.syntax.tokens import Token
from stepsolve.syntax.vocabulary import REASONS

LAYOUTS = (
    *("aligned", "align", "alignat", "alignedat", "flalign", "split", "gathered", "gather"),
    *("equation", "eqnarray", "multline", "multlined", "displaymath", "math"),
)
LABELLED = (r"\xrightarrow", r"\xlongequal", r"\overset", r"\underset", r"\underrightarrow")
_OPERATORS = ("+", "-", r"\times", r"\cdot", r"\pm")
_STEPS = dict.fromkeys(("(", "[", "{", r"\{"), 1) | dict.fromkeys((")", "]", "}", r"\}"), -1)
_BREAK = r"\\"

Line = list[Token]


def is_relation(token: Token) -> bool:
    return token.kind in ("sign", "arrow") or token.kind == "mark" and token.text in LABELLED


def nesting(token: Token) -> int:
    """1 for what opens a bracket or an environment, -1 for what closes one."""
    if token.kind != "mark":
        return (token.kind == "begin") - (token.kind == "end")
    return _STEPS.get(token.text, 0)


def without_layout(tokens: list[Token], notes: bool = False) -> list[Token]:
    """The tokens with every braced system as ``cases``, and a line break only where a new statement starts."""
    tokens = _with_subscripts(tokens, notes)
    stack: list[tuple[Token, list[Token]]] = [(tokens[-1], [])]
    for position, token in enumerate(tokens[:-1]):
        if token.kind == "begin":
            stack.append((token, []))
        elif token.kind == "end" and len(stack) > 1:
            begin, body = stack.pop()
            _close(begin, body, token, stack[-1][1], tokens[position + 1])
        else:
            stack[-1][1].append(token)
    unclosed = [each for begin, body in stack[1:] for each in (begin, *body)]
    return [*_joined([*stack[0][1], *unclosed], system=False), tokens[-1]]


def _with_subscripts(tokens: list[Token], keeps_relations: bool) -> list[Token]:
    r"""\underset{w}{\min} is \min_{w}. Only on a sign does such a command make a labelled relation."""
    closes, opened = {}, []
    for position, token in enumerate(tokens):
        if token.kind == "mark" and token.text == "{":
            opened.append(position)
        elif token.kind == "mark" and token.text == "}" and opened:
            closes[opened.pop()] = position
    kept, position = [], 0
    while position < len(tokens):
        token, start, position = tokens[position], position + 1, position + 1
        if token.text in (r"\underset", r"\overset"):
            middle = min(closes.get(start, start) + 1, len(tokens) - 1)
            base = tokens[middle + 1 : closes[middle]] if middle in closes else tokens[middle : middle + 1]
            if len(base) != 1 or not is_relation(base[0]):
                token = token._replace(text="_" if token.text == r"\underset" and middle in closes else "annotated")
            if token.text == "_":
                kept += [
                    *base,
                    token,
                    *(each for each in tokens[start:middle] if keeps_relations or not is_relation(each)),
                ]
                position = closes[middle] + 1
                continue
        kept.append(token)
    return kept


def _close(begin: Token, body: list[Token], end: Token, outer: list[Token], after: Token) -> None:
    """Put a finished environment into the tokens around it."""
    has_relations = any(map(is_relation, outermost(body)))
    if begin.text not in (*LAYOUTS, "cases", "dcases") and not (begin.text in ("array", "matrix") and has_relations):
        outer += [begin, *body, end]
        return
    if begin.text in ("array", "alignat", "alignedat") and body[0].text == "{":
        body = body[next((k + 1 for k, each in enumerate(body) if each.text == "}"), 0) :]
    braced = bool(outer) and outer[-1].text == r"\{" and after.text != r"\}"
    if braced or begin.text.endswith("cases"):
        del outer[len(outer) - braced :]
        outer += [begin._replace(text="cases"), *_joined(body, system=True), end._replace(text="cases")]
    else:
        outer += body


def outermost(tokens: list[Token]) -> list[Token]:
    """The tokens that stand in no bracket and no environment."""
    found, depth = [], 0
    for token in tokens:
        depth += nesting(token)
        if depth <= 0:
            found.append(token)
    return found


def closing(tokens: list[Token], start: int) -> int | None:
    """The position of what closes the bracket or the environment that opens at ``start``."""
    depth = 0
    for position in range(start, len(tokens)):
        if (depth := depth + nesting(tokens[position])) <= 0:
            return position if position > start else None
    return None


def split(tokens: list[Token], mark: str) -> list[list[Token]]:
    """The runs between the outermost tokens that are this mark."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += nesting(token)
        if not depth and token.kind == "mark" and token.text == mark:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _joined(tokens: list[Token], system: bool) -> list[Token]:
    kept: list[Token] = []
    above: Line = []
    for line in _lines(tokens):
        if not (words := _without_tabs(line)):
            continue
        if kept and not _goes_on(kept[-1], above, line, system):
            kept.append(Token("mark", _BREAK, words[0].at))
        elif kept:
            if is_relation(words[0]) and (remark := _remark(_without_tabs(above))):
                del kept[-len(remark) :]
            words = words[next((k for k, each in enumerate(words) if each.text != r"\quad"), 0) :]
        kept += words
        above = line
    return kept


def _remark(line: Line) -> Line:
    """What is set apart at the end of a line, if it is only words, a number in brackets, or a reason."""
    rest = line[max((k for k, each in enumerate(line) if _is_gap(each)), default=len(line)) :]
    said = [each for each in rest[1:] if each.text not in ("(", ")", "[", "]")]
    is_words = all(each.kind == "text" or each.kind == "letter" and len(each.text) > 1 for each in said)
    is_tag = len(rest) == 4 and [each.kind for each in said] == ["number"]
    return rest if is_words or is_tag or REASONS.match(said[0].text) else []


def _lines(tokens: list[Token]) -> list[Line]:
    """Split at the line breaks that are in no environment and no braces. A tab inside those is left alone."""
    lines: list[Line] = [[]]
    depth = 0
    for token in tokens:
        depth += nesting(token) if token.kind != "mark" or token.text in "{}" else 0
        if token.kind == "mark" and token.text == _BREAK and depth <= 0:
            lines.append([])
        else:
            lines[-1].append(token._replace(text="tab") if token.text == "&" and depth <= 0 else token)
    return lines


def _is_gap(token: Token) -> bool:
    return token.kind == "mark" and token.text in ("tab", r"\quad")


def _without_tabs(line: Line) -> Line:
    """A tab or a wide space beside a sign only aligns. After a relation, any other starts a new column."""
    kept: Line = []
    gap: Token | None = None
    related = False
    for token in line:
        if _is_gap(token):
            gap = token if token.text != "tab" or related else gap
            continue
        if gap and kept and not is_relation(token) and not is_relation(kept[-1]) and kept[-1].text not in _OPERATORS:
            kept += [] if gap.text == "tab" and token.text in _OPERATORS else [gap._replace(text=r"\quad")]
        related, gap = related or token.kind == "sign", None
        kept.append(token)
    return kept


def _goes_on(last: Token, above: Line, line: Line, system: bool) -> bool:
    """Whether the line continues the statement of the line above."""
    start = next(k for k, each in enumerate(line) if not _is_gap(each))
    first = line[start]
    if is_relation(first) or is_relation(last) or last.kind == "mark" and last.text in _OPERATORS:
        return True
    if system or first.kind == "text":
        return False
    if last.text == "," or first.text in ("+", r"\times", r"\cdot"):
        return True
    if not any(map(is_relation, outermost(line))):
        return first.text == "-" or start > 0 and last.text not in ".;"
    hangs = any(a.text == "tab" and is_relation(b) for a, b in zip(above, above[1:], strict=False))
    indented = any(each.text == r"\quad" for each in line[:start])
    return first.text == "-" and (indented or start > 0 and hangs)
