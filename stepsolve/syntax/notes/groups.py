r"""Groups that are not what they seem: \left.F\right|, {n \choose k}, and braces that only hold a cell or a box."""

from stepsolve.syntax.layout import closing, is_relation, outermost
from stepsolve.syntax.tokens import INVISIBLE, Token

EVALUATED = "evaluated"
_INFIX = {r"\choose": r"\binom", r"\over": r"\frac"}
_EDGES = ("&", r"\\", r"\quad", ",", ";", ".")
_OPERATORS = ("+", "-", r"\times", r"\cdot")


def without_invisible(tokens: list[Token]) -> list[Token]:
    r"""\left. F \right| becomes a group and the mark EVALUATED. Other invisible delimiters are dropped."""
    tokens, opened = [*tokens], []
    for position, token in enumerate(tokens):
        if token.size == "left":
            opened.append(position)
        elif token.size == "right" and opened and tokens[start := opened.pop()].text == INVISIBLE and token.text == "|":
            inside = tokens[start + 1 : position]
            is_whole = outermost([*inside, token])[-1:] == [token] and not any(map(is_relation, outermost(inside)))
            if inside and is_whole and tokens[position + 1].text in ("_", "^", r"\_"):
                tokens[start], tokens[position] = tokens[start]._replace(text="{"), token._replace(text=EVALUATED)
    kept: list[Token] = []
    for token in tokens:
        if token.kind == "mark" and token.text == EVALUATED:
            kept.append(token._replace(text="}"))
        if token.kind == "sign" and token.size and token.text in "<>":
            token = token._replace(kind="mark", text=r"\langle" if token.text == "<" else r"\rangle")
        if token.kind != "mark" or token.text != INVISIBLE:
            kept.append(token)
    return kept


def regrouped(tokens: list[Token]) -> list[Token]:
    """The tokens with every fraction in its usual form, and without the braces and labels that mean nothing."""
    tokens = _without_cell_braces(tokens) if any(each.kind == "begin" for each in tokens) else tokens
    changed: dict[int, list[Token]] = {}
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind != "mark":
            continue
        if token.text == "{":
            opened.append(position)
        elif token.text in _INFIX and opened and (end := closing(tokens, opened[-1])) and end not in changed:
            opener, closer = tokens[opened[-1]], tokens[end]
            changed[opened[-1]] = [opener, token._replace(text=_INFIX[token.text]), opener]
            changed[position], changed[end] = [closer, opener], [closer, closer]
        elif token.text == "}" and opened and (start := opened.pop()) not in changed:
            if _is_idle(tokens, start, position):
                changed[start] = changed[position] = []
            elif start > 3 and _labels_operator(tokens, start, position):
                command = _opener(tokens, start - 1) - 1
                if command >= 0 and tokens[command].text in (r"\overset", r"\underset"):
                    changed |= dict.fromkeys((*range(command, start + 1), position), [])
    if not changed:
        return tokens
    return [each for position, token in enumerate(tokens) for each in changed.get(position, (token,))]


def _without_cell_braces(tokens: list[Token]) -> list[Token]:
    """Scanners put one or two pairs of braces around every cell."""
    dropped: set[int] = set()
    for start, token in enumerate(tokens):
        if token.text != "{" or token.kind != "mark" or not start or not (end := closing(tokens, start)):
            continue
        if start - 1 in dropped and tokens[start - 1].text == "{":
            is_cell = end + 1 in dropped or tokens[end + 1].text in _EDGES
        else:
            ends = tokens[end + 1].kind == "end" or tokens[end + 1].text in _EDGES
            is_cell = ends and (tokens[start - 1].text in ("&", r"\\") or _opens_rows(tokens, start))
        if is_cell and not any(each.text in _INFIX for each in outermost(tokens[start + 1 : end])):
            dropped |= {start, end}
    return [token for position, token in enumerate(tokens) if position not in dropped]


def _is_idle(tokens: list[Token], start: int, end: int) -> bool:
    before, after = tokens[start - 1], tokens[end + 1]
    is_free = not start or before.kind in ("sign", "arrow") or before.text in _EDGES or _opens_rows(tokens, start)
    if end == start + 1:
        precedes = after.kind == "sign" or after.text in _OPERATORS
        return is_free and after.text not in "_^" or precedes and before.kind in ("letter", "number")
    if not is_free or after.kind not in ("stop", "end") and after.text not in _EDGES:
        return False
    inside = tokens[start + 1 : end]
    return inside[-1].text in _EDGES or any(is_relation(each) or each.kind == "text" for each in outermost(inside))


def _opens_rows(tokens: list[Token], position: int) -> bool:
    """Whether the first cell of an environment starts here."""
    before = tokens[position - 1]
    if before.text != "}":
        return before.kind == "begin" and before.text not in ("array", "alignat", "alignedat")
    columns = _opener(tokens, position - 1)
    return columns > 0 and tokens[columns - 1].kind == "begin" and tokens[columns - 1].text == "array"


def _labels_operator(tokens: list[Token], start: int, end: int) -> bool:
    base = tokens[start + 1]
    is_operator = base.kind == "mark" and base.text in (*_OPERATORS, r"\propto")
    return end == start + 2 and is_operator and tokens[start - 1].text == "}"


def _opener(tokens: list[Token], end: int) -> int:
    depth = 0
    for position in range(end, -1, -1):
        if tokens[position].kind == "mark":
            depth += (tokens[position].text == "}") - (tokens[position].text == "{")
        if not depth:
            return position
    return 0
