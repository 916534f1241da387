"""What stands around the statements on a line: its number, a remark, a prefix such as "H₀:", a full stop."""

import re

from stepsolve.syntax.layout import LAYOUTS, closing, is_relation, nesting, outermost, split
from stepsolve.syntax.notes.spelling import REFERENCE
from stepsolve.syntax.tokens import Token
from stepsolve.syntax.vocabulary import CONNECTIVES, REASONS

Line = list[Token]
_GAPS = ("&", r"\quad")
_OPERATORS = ("+", "-", r"\times", r"\cdot", r"\pm", "/", "^", "_")
_STARTS_OF_REMARKS = (*_GAPS, "(", "[", REFERENCE, r"\because")
_LONGEST_REMARK = 150  # tokens
_APPEALS = re.compile(r"[\s(]*(?:(?:by|from|see|use)\b|由|根据|依据|代入)", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"[\s,]*(?:and|or|[且或和及与]|或者)?[\s,]*")
_SPACE_AFTER_COLON = re.compile(r"[:：]\s*(?:&|~|\\[,;: ]|\\q?quad)")
_NAMES_OF_STATEMENTS = "HLlCmMTfgΓΣΠ"


class Margins:
    def __init__(self, source: str) -> None:
        self.source = source

    def cleared(self, tokens: list[Token]) -> list[Token]:
        return [*self._lines(tokens[:-1]), tokens[-1]]

    def _lines(self, tokens: list[Token]) -> list[Token]:
        pieces: list[Line] = [[]]  # lines, each followed by what ends it
        position = 0
        while position < len(tokens):
            token = tokens[position]
            end = closing(tokens, position) if token.kind == "begin" or token.text == "{" else None
            if token.kind in ("begin", "end") and self._is_layout(token, tokens[position + 1 : end or position]):
                columns = closing(tokens, position + 1) if token.kind == "begin" and _has_columns(token) else None
                pieces += [tokens[position : (columns or position) + 1], []]
                position = columns or position
            elif token.kind == "mark" and token.text == r"\\":
                pieces += [[token], []]
            else:
                pieces[-1] += tokens[position : (end or position) + 1]
                position = end or position
            position += 1
        pieces = _by_columns(pieces)
        for k in range(0, len(pieces), 2):
            below = next((each for each in pieces[k + 2] if not _is_gap(each)), None) if k + 2 < len(pieces) else None
            pieces[k] = self._line(pieces[k], goes_on=below is not None and is_relation(below))
        return [token for piece in pieces for token in piece]

    def _is_layout(self, edge: Token, body: list[Token]) -> bool:
        if edge.kind == "end" or edge.text in (*LAYOUTS, "cases", "dcases"):
            return True
        return edge.text in ("array", "matrix") and any(map(is_relation, outermost(body)))

    def _line(self, line: Line, goes_on: bool) -> Line:
        if len(line) < 2:
            return line
        line = _without_number(self._without_prefix(line))
        line = line[: self._remark(line, goes_on)]
        while goes_on and line and line[-1].kind == "mark" and line[-1].text in (",", ".", ";", *_GAPS):
            line = line[:-1]
        return line

    def _without_prefix(self, line: Line) -> Line:
        start = next((k for k, each in enumerate(line) if not _is_gap(each)), 0)
        if len(line) > start + 1 and _is_circled(line[start]) and _starts_statement(line[start + 1]):
            return line[start + 1 :]
        colons = [k for k, each in enumerate(line) if each.text == ":" and each.kind == "mark"]
        if not colons or colons[0] + 1 == len(line) or line[colons[0]] not in outermost(line):
            return line
        prefix, after = outermost(line[start : colons[0]]), line[colons[0] + 1]
        if not prefix or any(map(is_relation, prefix)):
            return line
        is_named = sum(each.kind == "letter" for each in prefix) == 1 and len(colons) == 1
        is_named = is_named and prefix[0].text in _NAMES_OF_STATEMENTS and after.text != prefix[0].text
        is_set_off = _SPACE_AFTER_COLON.match(self.source, line[colons[0]].at) and len(colons) == 1
        is_map = len(colons) == 1 and any(each.text == "to" for each in line)
        is_said = prefix[-1].kind == "text" or len(prefix[-1].text) > 1 and prefix[-1].kind == "letter"
        is_prefix = is_named or is_set_off or is_map or is_said or _is_circled(prefix[-1])
        return line[colons[0] + 1 :] if is_prefix else line

    def _remark(self, line: Line, goes_on: bool) -> int:
        """Where what is set apart at the end of the line starts."""
        depth = 0
        has_content = next((each.text for each in line if not _is_gap(each)), "") in _OPERATORS  # it goes on a sum
        for position, token in enumerate(line):
            before = line[position - 1]
            is_apart = token.text in _STARTS_OF_REMARKS or token.kind == "text"
            if is_apart and has_content and position and not depth and not _is_open(before) and not _is_gap(before):
                ahead = line[position : position + _LONGEST_REMARK + 1]
                rest = [each for each in ahead if not _is_gap(each)] if len(ahead) <= _LONGEST_REMARK else []
                if rest and _is_remark(rest, before, _is_gap(token), goes_on):
                    return position
            has_content = has_content or is_relation(token)
            depth = max(0, depth + nesting(token))
        return len(line)


def _is_open(token: Token) -> bool:
    """Whether an operand must follow."""
    return is_relation(token) or token.text in _OPERATORS


def _has_columns(begin: Token) -> bool:
    return begin.text in ("array", "alignat", "alignedat")


def _is_gap(token: Token) -> bool:
    return token.kind == "mark" and token.text in _GAPS


def _is_circled(token: Token) -> bool:
    return token.kind == "letter" and "①" <= token.text <= "⑳"


def _starts_statement(token: Token) -> bool:
    return token.kind in ("letter", "number", "function") or _is_gap(token)


def _is_remark(rest: Line, before: Token, after_gap: bool, goes_on: bool) -> bool:
    """Whether the rest of a line only comments on it. A condition stays, unless the chain ``goes_on`` below."""
    end = closing(rest, 0) if rest[0].text in ("(", "[") else None
    bracketed = end is not None and all(each.text in (".", ",") for each in rest[end + 1 :])
    first = rest[1] if bracketed else rest[0]
    signs = [each.text for each in rest if is_relation(each)]
    if first.text in (REFERENCE, r"\because", "∵"):
        return goes_on or bracketed or first.text == REFERENCE
    is_word = first.kind == "letter" and (len(first.text) > 3 or _is_circled(first))
    is_word = is_word and all(each.kind in ("letter", "text") or each.text in "()[].," for each in rest)
    if first.kind != "text" and not is_word or _ALTERNATIVES.fullmatch(first.text):
        return goes_on and after_gap and bool(signs) and (bracketed or "=" not in signs)
    is_reason = bool(REASONS.match(first.text) or _APPEALS.match(first.text))
    is_condition = bool(CONNECTIVES.match(first.text)) and not is_reason
    is_aside = first.text.startswith("(") or bracketed
    if not after_gap:
        is_closed = before.kind == "number" or before.text in (")", "]") or not bracketed
        if not is_reason and not (is_aside and is_closed and first.kind == "text"):
            return False
    if goes_on:
        return is_aside or is_reason or is_condition or not signs
    return is_aside and not (is_condition and bracketed and signs) or not signs and not is_condition


def _by_columns(pieces: list[Line]) -> list[Line]:
    """Chains that run down side by side are put one after the other."""
    start = 0
    while start < len(pieces):
        rows, end = [_cells(pieces[start])], start
        while len(rows[0]) > 3 and end + 2 < len(pieces) and pieces[end + 1][0].text == r"\\":
            row = _cells(pieces[end + 2])
            if len(row) != len(rows[0]) or any(row[::2]) or not all(_is_link(cell) for cell in row[1::2]):
                break
            rows, end = [*rows, row], end + 2
        if len(rows) > 1 and all(map(_is_link, rows[0][1::2])):
            lines = [[*row[k], *row[k + 1]] for k in range(0, len(rows[0]) - 1, 2) for row in rows]
            pieces[start : end + 1] = [piece for line in lines for piece in (line, pieces[start + 1])][:-1]
            end = start + 2 * len(lines) - 2
        start = end + 2
    return pieces


def _cells(line: Line) -> list[Line]:
    return split(line, "&") if sum(each.text == "&" for each in line) > 2 else [line]


def _is_link(cell: Line) -> bool:
    return bool(cell) and is_relation(cell[0])


def _without_number(line: Line) -> Line:
    """The line without the number of its equation: ①, or (1) after a gap or a row of dots."""
    end = len(line)
    while end and (line[end - 1].text in (".", ",", ";") or _is_gap(line[end - 1])):
        end -= 1
    texts = [each.text for each in line[max(0, end - 3) : end]]
    circled = end > 1 and _is_circled(line[end - 1])
    numbered = end > 3 and texts[::2] == ["(", ")"] and (line[end - 2].kind == "number" or texts[1] == "*")
    if not circled and not numbered:
        return line
    start = number = end - (1 if circled else 3)
    while start and (_is_gap(line[start - 1]) or line[start - 1].text in (r"\dots", ",", ".")):
        start -= 1
    leader = [each.text for each in line[start:number]]
    is_apart = circled or leader not in ([], [r"\dots"], [","]) or leader == [r"\dots"] and _has_no_run(line[:start])
    is_operand = not start or _is_open(line[start - 1])
    return line[:start] if is_apart and not is_operand else line


def _has_no_run(line: Line) -> bool:
    """Whether dots after the line cannot go on a product such as n(n−1)⋯(1)."""
    return bool(line) and line[-1].kind in ("number", "letter")
