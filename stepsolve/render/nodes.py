"""The LaTeX that our printer writes, as a tree of what is seen: for measuring it, and for formats that are not TeX.

Starting from the printed form keeps every choice of brackets and signs in one place, the printer.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from stepsolve.syntax.latex import RISING_DOTS
from stepsolve.syntax.names import FONTS, OVER, OVER_COMPOUNDS
from stepsolve.syntax.vocabulary import GREEK, TEX_OPERATORS


class Command(NamedTuple):
    """A command without its backslash, such as ``frac``. A group in braces has no name."""

    name: str
    args: tuple["Nodes", ...]


class Words(NamedTuple):
    """Upright text. An ``operator``, such as sin, stands a little apart from its neighbours."""

    text: str
    operator: bool = False


class Scripts(NamedTuple):
    base: "Node"
    below: "Nodes"
    above: "Nodes"


class Fence(NamedTuple):
    """Brackets as tall as what they hold."""

    opener: str
    body: "Nodes"
    closer: str


class Grid(NamedTuple):
    """An environment. Its cells are still LaTeX, since most of them recur from one matrix to the next."""

    kind: str
    rows: list[list[str]]
    bar: int | None = None


Node = str | Command | Words | Scripts | Fence | Grid  # a string is a number or one character
Nodes = tuple[Node, ...]

QUAD = "\u2003"
RELATIONS = frozenset("=≠<≤>≥≈→∼∈←↔⇒⟺∣≔")
OPERATIONS = frozenset("+-±×·÷⊙")
LARGE = frozenset("∑∏∫")
_SYMBOLS = {
    **GREEK,
    **dict(zip(("neq", "le", "ge", "approx", "to", "sim", "in", "mid"), "≠≤≥≈→∼∈∣", strict=True)),
    **dict(zip(("leftarrow", "leftrightarrow", "Rightarrow", "iff"), "←↔⇒⟺", strict=True)),
    **dict(zip(("pm", "times", "cdot", "div", "odot", "sum", "prod", "int"), "±×·÷⊙∑∏∫", strict=True)),
    **dict(zip(("pi", "infty", "partial", "nabla", "top", "cdots", "vdots"), "π∞∂∇⊤⋯⋮", strict=True)),
    "ddots": "⋱",
    "iddots": "⋰",
    "langle": "⟨",
    "rangle": "⟩",
    "|": "‖",
    "{": "{",
    "}": "}",
    "quad": QUAD,
    " ": " ",
    ",": " ",
}
COMMAND_OF = {symbol: f"\\{name}" for name, symbol in _SYMBOLS.items() if name.isalpha()}
_ARGUMENTS = dict.fromkeys(("frac", "binom", "overset"), 2) | dict.fromkeys(("sqrt", "xrightarrow", "Bigl", "Bigr"), 1)
_ARGUMENTS |= dict.fromkeys(
    ("boldsymbol", "boxed", *FONTS, *OVER_COMPOUNDS.values(), *(each[1:] for each in OVER.values())), 1
)
_BRACKETS = {"bmatrix": "[]", "vmatrix": "||", "cases": ("{", "")}
_TOKEN = re.compile(
    r"\s*(?:\\(?P<upright>text|mathrm|operatorname)\{(?P<words>(?:\\.|[^{}\\])*)\}"
    r"|\\begin\{(?P<environment>\w+)\}(?:\{(?P<columns>[c|]+)\})?"
    r"|(?P<token>\d+(?:\.\d+)?|\\[A-Za-z]+|\\.|:=|.)|$)"
)
_EDGE = re.compile(r"\\(begin|end)\{\w+\}")


@lru_cache(maxsize=256)
def parse(latex: str) -> Nodes:
    return _Parser(latex.replace(RISING_DOTS, r"\iddots ")).until("")


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.position = source, 0

    def _advance(self) -> re.Match[str]:
        found = _TOKEN.match(self.source, self.position)
        assert found
        self.position = found.end()
        return found

    def until(self, closer: str) -> Nodes:
        nodes: list[Node] = []
        while (token := (found := self._advance())[0].lstrip()) and token != closer:
            if token in ("_", "^"):
                base = nodes.pop() if nodes else ""
                base = base if isinstance(base, Scripts) else Scripts(base, (), ())
                script = self._argument()
                nodes.append(base._replace(below=script) if token == "_" else base._replace(above=script))
            else:
                nodes.append(self._node(found))
        return tuple(nodes)

    def _argument(self) -> Nodes:
        node = self._node(self._advance())
        return node.args[0] if isinstance(node, Command) and not node.name else (node,)

    def _bracket(self) -> str:
        return str(self._argument()[0]).strip(".")

    def _node(self, found: re.Match[str]) -> Node:
        if found["upright"]:
            return Words(re.sub(r"\\(.)", r"\1", found["words"]), found["upright"] == "operatorname")
        if found["environment"]:
            return self._grid(found["environment"], found["columns"] or "")
        token = found["token"] or ""
        if token == "{":
            return Command("", (self.until("}"),))
        if token.startswith("\\"):
            return _SYMBOLS.get(token[1:]) or self._command(token[1:])
        return "≔" if token == ":=" else token

    def _command(self, name: str) -> Node:
        if name == "left":
            return Fence(self._bracket(), self.until(r"\right"), self._bracket())
        if name == "substack":
            start = self.position + 1
            self._argument()
            return Grid(name, [[each] for each in self.source[start : self.position - 1].split("\\\\")])
        if name == "textstyle":
            return self._node(self._advance())
        if name == "displaystyle":  # it opens a cell
            return Command(name, (self.until(""),))
        if name not in _ARGUMENTS:
            return Words(name, name in (*TEX_OPERATORS, "arg", "lim"))
        optional: tuple[Nodes, ...] = ()
        if name in ("sqrt", "xrightarrow") and self.source.startswith("[", self.position):
            self.position += 1
            optional = (self.until("]"),)
        return Command(name, (*(self._argument() for _ in range(_ARGUMENTS[name])), *optional))

    def _grid(self, kind: str, columns: str) -> Node:
        depth = 1
        for edge in _EDGE.finditer(self.source, self.position):
            if not (depth := depth + (1 if edge[1] == "begin" else -1)):
                break
        body, self.position = self.source[self.position : edge.start()], edge.end()
        grid = Grid(kind, cells(body), columns.index("|") if "|" in columns else None)
        return Fence(_BRACKETS[kind][0], (grid,), _BRACKETS[kind][1]) if kind in _BRACKETS else grid


def cells(body: str) -> list[list[str]]:
    """The inside of an environment, by rows."""
    return [_split(row, "&") for row in _split(body, "\\\\")]


def _split(body: str, separator: str) -> list[str]:
    """Split, but not in an inner environment or at an escaped ampersand."""
    parts = body.split(separator)
    if "\\begin" not in body and "\\&" not in body:
        return parts
    whole = parts[:1]
    for part in parts[1:]:
        if whole[-1].endswith("\\") or whole[-1].count("\\begin") > whole[-1].count("\\end"):
            whole[-1] += separator + part
        else:
            whole.append(part)
    return whole


def is_spaced(nodes: Nodes, position: int) -> bool:
    """Whether the node is a relation or a binary operation. The minus of −3 is neither."""
    node = nodes[position]
    if not isinstance(node, str):
        return isinstance(node, Command) and node.name in ("xrightarrow", "overset")
    if node not in OPERATIONS:
        return node in RELATIONS
    before = nodes[position - 1] if position else "("
    if isinstance(before, str):
        if before == QUAD:  # between formulas it starts a new one; at the start of a line it continues one
            return position == 1
        return before not in "([{⟨, " and before not in RELATIONS and before not in OPERATIONS
    return not (isinstance(before, Command) and before.name in ("xrightarrow", "overset", "Bigl"))
