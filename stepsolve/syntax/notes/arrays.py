"""Matrices typed on one line, as in [1 2; 3 4], and the braces that hold a piecewise value."""

from stepsolve.syntax.layout import closing, nesting, split
from stepsolve.syntax.tokens import Token

PIECEWISE = "piecewise"
_BEFORE_VALUES = ("=", ":=", "approx", "+", "-", r"\cdot", r"\times")
_OPENS_ENTRY = ("(", r"\sqrt", r"\frac", r"\pi", r"\dots")
_CLOSES_ENTRY = (")", "}", r"\pi", r"\dots")

Row = list[list[Token]]


def with_matrices(tokens: list[Token], plain: bool) -> list[Token]:
    """The tokens with each matrix that is typed on one line as an environment."""
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        end = _end(tokens, position, plain) if token.kind == "mark" and token.text in "[(|" else None
        follows_name = position > 0 and tokens[position - 1].kind in ("letter", "function")
        if end and (rows := _rows(tokens[position + 1 : end], token.text, plain, follows_name)):
            kept += _environment(rows, token, tokens[end])
            position = end
        else:
            kept.append(token)
        position += 1
    return kept


def _end(tokens: list[Token], start: int, plain: bool) -> int | None:
    if tokens[start].text != "|":
        return closing(tokens, start) if plain or tokens[start].text == "[" else None
    ends = (k for k in range(start + 1, len(tokens)) if tokens[k].text == "|" or tokens[k].kind == "sign")
    end = next(ends, None) if plain else None
    return end if end and tokens[end].text == "|" else None


def _rows(inside: list[Token], opener: str, plain: bool, follows_name: bool) -> list[Row]:
    """The entries by rows, or nothing if the brackets hold something else."""
    lines = _lists(inside) if opener == "[" else []
    if not lines:
        lines = split(inside, ";")
        is_numeric = all(each.kind == "number" or each.text in "-/,;" for each in inside)
        if len(lines) == 1:
            has_neighbours = any(a.kind == b.kind == "number" for a, b in zip(inside, inside[1:], strict=False))
            if not (plain and opener == "[" and is_numeric and has_neighbours):
                return []
        elif follows_name and not is_numeric and not (plain and opener == "["):
            return []
    has_commas = any(len(split(line, ",")) > 1 for line in lines)
    rows = [split(line, ",") if has_commas else _spaced(line) for line in lines]
    is_tuple = opener != "[" and len(rows[0]) == 1
    return rows if all(all(row) and row for row in rows) and not is_tuple else []


def _lists(inside: list[Token]) -> list[list[Token]]:
    """The rows of [[1, 2], [3, 4]]."""
    rows, position = [], 0
    while position < len(inside):
        if inside[position].text != "[" or not (end := closing(inside, position)):
            return []
        rows.append(inside[position + 1 : end])
        position = end + 1 + (end + 1 < len(inside) and inside[end + 1].text in ",;")
    is_list = len(rows) > 1 and all(len(split(row, ",")) > 1 or len(_spaced(row)) > 1 for row in rows)
    is_separated = len(split(inside, ",")) == len(rows)
    is_numeric = all(each.kind == "number" or each.text in "-/,;[]" for each in inside)
    return rows if len(rows) > 1 and is_separated or is_list and is_numeric else []


def _spaced(line: list[Token]) -> Row:
    """Entries between spaces. A sign with a space before it and none after starts an entry."""
    entries: Row = []
    depth = 0
    for position, token in enumerate(line):
        is_signed = token.text in "+-" and position + 1 < len(line) and not line[position + 1].spaced
        opens = token.kind in ("number", "letter", "function") or token.text in _OPENS_ENTRY or is_signed
        before = line[position - 1]
        closes = before.kind in ("number", "letter") or before.text in _CLOSES_ENTRY
        if not entries or not depth and token.spaced and opens and closes:
            entries.append([])
        entries[-1].append(token)
        depth += nesting(token)
    return entries


def _environment(rows: list[Row], opener: Token, closer: Token) -> list[Token]:
    name = "vmatrix" if opener.text == "|" else "bmatrix"
    found = [opener._replace(kind="begin", text=name)]
    for row in rows:
        for entry in row:
            found += [*entry, entry[-1]._replace(kind="mark", text="&")]
        found[-1] = found[-1]._replace(text=r"\\")
    return [*found[:-1], closer._replace(kind="end", text=name)]


def with_piecewise(tokens: list[Token]) -> list[Token]:
    """A one-sided brace after an equals sign or an operator holds cases of a value, not a system."""
    tokens = [*tokens]
    for position in reversed(range(1, len(tokens))):
        if (begin := tokens[position]).kind != "begin" or not (end := closing(tokens, position)):
            continue
        braced = tokens[position - 1].text == r"\{" and tokens[end + 1].text != r"\}"
        before = next((each for each in tokens[: position - braced][:-4:-1] if each.text not in ("&", "{")), None)
        if (braced or begin.text.endswith("cases")) and before and before.text in _BEFORE_VALUES:
            columns = closing(tokens, position + 1) if begin.text == "array" else None
            tokens[end] = tokens[end]._replace(text=PIECEWISE)
            tokens[position - braced : (columns or position) + 1] = [begin._replace(text=PIECEWISE)]
    return tokens
