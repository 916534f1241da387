"""How wide TeX sets a formula, in em: a quick estimate that errs on the wide side."""

import re
import unicodedata
from functools import lru_cache
from itertools import zip_longest

from stepsolve.render.nodes import LARGE, QUAD, Command, Fence, Grid, Node, Nodes, Scripts, Words, is_spaced, parse

_SCRIPT = 0.8  # small type is wider than its size suggests
_PAST_ANY_LINE = 48  # em: such a matrix is shrunk or cut anyway, so its longest entries measure it well enough
_SPACING = {"+": 0.45, "-": 0.45, "×": 0.45, "·": 0.45}
_CHARACTERS = {
    **dict.fromkeys("()[]|'!,.· ", 0.42),
    **dict.fromkeys("ijlrt", 0.47),
    **dict.fromkeys("=+-×÷±<>≤≥≠≈∼∈⊙⊤", 0.78),
    **dict.fromkeys("mMW→←↔⇒≔∞" + QUAD, 1.05),
    **dict.fromkeys(LARGE, 1.65),
    "w": 0.75,
    "⋯": 1.5,
    "⟺": 2.5,
}
_NUMERATOR = re.compile(r"\\frac\{\d+\}(?=\{\d{3})")
_UNSEEN = re.compile(r"\\[A-Za-z]+|[{}_^\[ ]")
_RATIONAL = re.compile(r"(-?)(?:([\d.]+)|\\frac\{(\d+)\}\{(\d+)\})")


@lru_cache(maxsize=1024)
def width(latex: str) -> float:
    if latex.startswith(r"\xrightarrow") and "\\begin" not in latex and latex.endswith("}"):
        return _arrow(latex)
    return _row(parse(latex), display=True)


def column_widths(rows: list[list[str]]) -> list[float]:
    """Each with the space beside it."""
    columns = list(zip_longest(*rows, fillvalue=""))
    rough = [0.92 + _cell(max(column, key=len)) for column in columns]
    return rough if sum(rough) > _PAST_ANY_LINE else [0.92 + max(map(_cell, column)) for column in columns]


def _arrow(latex: str) -> float:
    """By counting the characters of its labels: a long elimination has hundreds of them."""
    seen = _UNSEEN.sub("", _NUMERATOR.sub("", latex).replace(r"\leftarrow", "<-").replace("\\\\", "]"))
    return 2.2 + 0.45 * max(map(len, seen.split("]")))


@lru_cache(maxsize=8192)
def _cell(latex: str) -> float:
    if not (found := _RATIONAL.fullmatch(latex)):
        return _row(parse(latex), display=False)
    sign, whole, top, bottom = found.groups()
    return 0.78 * len(sign) + (0.5 * len(whole) if whole else 0.39 * max(len(top), len(bottom)) + 0.22)


def _row(nodes: Nodes, display: bool) -> float:
    total = 0.0
    for position, node in enumerate(nodes):
        total += _node(node, display)
        if is_spaced(nodes, position):
            total += _SPACING.get(node, 0.56) if isinstance(node, str) else 0.56
    return total


def _small(nodes: Nodes) -> float:
    return _SCRIPT * sum(_node(each, display=False) for each in nodes)


def _node(node: Node, display: bool) -> float:
    match node:
        case str():
            return 0.5 * len(node) if node[:1].isdigit() else _CHARACTERS.get(node, 0.86 if node.isupper() else 0.6)
        case Words(text, operator):
            return 0.34 * operator + sum(
                1 if unicodedata.east_asian_width(each) in "WF" else 0.75 if each.isupper() else 0.5 for each in text
            )
        case Scripts(base, below, above):
            wide, scripts = _node(base, display), max(_small(below), _small(above))
            return max(wide, scripts + 0.2) if display and isinstance(base, str) and base in LARGE else wide + scripts
        case Fence(_, body, _):
            return 1.5 + _row(body, display)
        case Grid("substack", rows):
            return max(_small(parse(row[0])) for row in rows) / _SCRIPT
        case Grid(kind, rows):
            return sum(column_widths(rows)) - {"array": 0, "cases": 0.5}.get(kind, 0.92)
        case Command():
            return _command(node, display)


def _command(node: Command, display: bool) -> float:
    if node.name in ("xrightarrow", "overset"):
        return max(map(_small, node.args)) + 0.8
    if node.name in ("frac", "binom"):
        widest = max(_row(each, False) if display else _small(each) for each in node.args)
        return widest + (0.24 if node.name == "frac" else 1.5)
    return _row(node.args[0], display or node.name == "displaystyle") + {
        "sqrt": 1.0,
        "boxed": 0.6,
        "Bigl": 0.2,
        "Bigr": 0.2,
    }.get(node.name, 0)
