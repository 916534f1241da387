"""Breaking one term that is too long for a line."""

import re
from collections.abc import Callable
from fractions import Fraction

from stepsolve.model.build import MINUS_ONE, ONE, mul, transpose
from stepsolve.model.terms import Add, Call, Frac, Group, Matrix, Mul, Num, Pow, Term, rebuild
from stepsolve.syntax.latex import join

TALLEST_COLUMN = 32
_HALF = Num(Fraction(1, 2))
_TOKEN = re.compile(
    r"\\xrightarrow\[.*?\](?=\{)"
    r"|\\begin\{\w+\}(?:[-\d&]+|\\\\|\\frac\{\d+\}\{\d+\})*"  # with its numbers, to pass them quickly
    r"|\\end\{\w+\}|\\(?:left|right)(?:\\[lr]angle|\\.|[^a-z])|\\Big[lr](?:\\.|.)|\\[A-Za-z]+|\\.|[^\w.]"
)
_OPENERS, _CLOSERS = ("(", "[", r"\{", r"\Bigl"), (")", "]", r"\}", r"\Bigr")
_OPERATORS = (r"\times", r"\cdot")
_ROUND = re.compile(r"\\left(?:\(|\\\{|\[(?!\\begin\{array\}))")
_SIZED = re.compile(r"\\(left|right)(?=[^a-z]|[lr]angle)|\\[{}]|[{}]|\\(?:begin|end)")
_MATRIX = re.compile(r"(?:\\left[\[|])?\\begin")
_AFTER_MATRIX = re.compile(r"(?:\\end\{[bv]matrix\}|\\end\{array\}\\right[\]|])(?:\^\{[^{}]*\})?$")


def loosened(term: Term, too_wide: Callable[[Term], bool]) -> Term:
    """The same value, written so that it can be broken: with no long root or fraction bar, and no tall column."""
    match term:
        case Matrix(rows) if len(rows) > TALLEST_COLUMN and len(rows[0]) == 1:
            return transpose(Matrix((tuple(row[0] for row in rows),), inline=True))
        case Matrix() | Num():
            return term
        case Call("sqrt", (body,)) if not isinstance(body, Num) and too_wide(term):
            term = Pow(Group(body), _HALF)
        case Frac(top, bottom) if too_wide(term):
            if isinstance(bottom, Add) and too_wide(bottom):
                term = mul(top, Pow(bottom, MINUS_ONE))
            elif isinstance(top, Add | Mul) and too_wide(top):
                term = Mul((Frac(ONE, bottom), top))
    return rebuild(term, lambda part: loosened(part, too_wide))


def split(latex: str) -> list[str]:
    """The parts between the best places to break: the outermost, and between terms rather than factors."""
    if len(parts := _split(latex)) == 1 and len(opened := _split(_unsized(latex))) > 1:
        return opened
    return parts


def continued(part: str) -> str:
    """The part at the start of a line, where a factor that stood next to the one before it needs its sign."""
    return join((r"\times", part)) if _MATRIX.match(part) or part.startswith(("(", r"\left(", r"\Bigl(")) else part


def _split(latex: str) -> list[str]:
    places: list[tuple[int, int]] = []  # (cost, offset)
    sealed = depth = 0
    in_bars = False
    for found in _TOKEN.finditer(latex):
        token, at = found[0], found.start()
        if not sealed and not in_bars and at:
            if token == ",":
                places.append((3 * depth, found.end()))
            elif (cost := _cost(token, latex, at)) is not None:
                places.append((3 * depth + cost, at))
        sealed += (token == "{" or token.startswith((r"\begin", r"\left"))) - (
            token == "}" or token.startswith((r"\end", r"\right"))
        )
        if not sealed:
            depth += token.startswith(_OPENERS) - token.startswith(_CLOSERS)
            in_bars ^= token in ("|", r"\|")
    places = [each for each in places if each[1] < len(latex)]
    least = min(places, default=(0, 0))[0]
    cuts = [0, *(at for cost, at in places if cost == least), len(latex)]
    return [latex[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]


def _cost(token: str, latex: str, at: int) -> int | None:
    """What it costs to break before the token, if one may."""
    before = latex[max(0, at - 40) : at]
    if token in ("+", "-"):
        return None if before.endswith(("(", "[", ",", r"\{", *_OPERATORS)) else 1
    if token in _OPERATORS or _MATRIX.match(latex, at) and _AFTER_MATRIX.search(before):
        return 2
    return 2 if token in ("(", r"\left(") and before.endswith(")") else None


def _unsized(latex: str) -> str:
    r"""With the outermost \left( … \right) as \Bigl( … \Bigr), which a line break may come between."""
    changed: list[bool] = []
    sealed = 0

    def change(found: re.Match[str]) -> str:
        nonlocal sealed
        sealed += (found[0] in ("{", r"\begin")) - (found[0] in ("}", r"\end"))
        if found[1] == "left":
            changed.append(not sealed and not changed and bool(_ROUND.match(latex, found.start())))
            return r"\Bigl" if changed[-1] else found[0]
        return r"\Bigr" if found[1] and changed.pop() else found[0]

    return _SIZED.sub(change, latex)
