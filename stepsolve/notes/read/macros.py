r"""Expand \newcommand and its kin, remembering where each character of the result came from."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from stepsolve.limits import within
from stepsolve.notes.read.blanks import blank

_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|g?def)\*?\s*(?:\{\s*)?"
    r"(?P<name>\\[A-Za-z]+)\s*(?:\}\s*)?"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]\n]{0,200})\]\s*)?|(?P<numbered>(?:#\d)+)\s*)?(?=\{)"
)
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.")
_BRACE = re.compile(r"\\.|[{}]")
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|\\?.)", re.DOTALL)
_DISPLAY = r"\{(?:equation|eqnarray|align|gather|multline|displaymath)\*?\}"
_DISPLAY_EDGE = re.compile(rf"\s*\\(?:(?P<opens>\[|begin{_DISPLAY})|\]|end{_DISPLAY})\s*")
_LONGEST_BODY = 2_000


class Macro(NamedTuple):
    body: str
    arity: int
    default: str | None


class Expanded(NamedTuple):
    """``origins`` gives, for each character, its offset in the formula as it was written."""

    text: str
    origins: list[int] | range


@dataclass
class Macros:
    defined: list[tuple[int, str, Macro]] = field(default_factory=list)  # by offset, the last first
    active: dict[str, Macro] = field(default_factory=dict)

    def collect(self, text: str) -> str:
        """Note the definitions in the text, and give it back with them blanked."""
        pieces, position = [], 0
        while found := _DEFINITION.search(text, position):
            end = _group_end(text, found.end(), found.end() + _LONGEST_BODY) or found.end()
            body = text[found.end() + 1 : end - 1]
            count = int(found["count"] or len(found["numbered"] or "") // 2)
            macro = Macro(rf"\operatorname{{{body}}}" if found["operator"] else body, count, found["default"])
            self.defined += [(found.start(), found["name"], macro)] if end > found.end() else []
            pieces += [text[position : found.start()], blank(text[found.start() : end])]
            position = end
        self.defined.reverse()
        return self._with_displays("".join(pieces) + text[position:])

    def _with_displays(self, text: str) -> str:
        r"""Shorthands such as \be and \ee, which open and close a display, become its delimiters."""
        edges = {
            name: r"\[" if edge["opens"] else r"\]"
            for _, name, macro in self.defined
            if (edge := _DISPLAY_EDGE.fullmatch(macro.body))
        }
        return _COMMAND.sub(lambda found: edges.get(found[0], found[0]).ljust(len(found[0])), text) if edges else text

    def reach(self, offset: int) -> None:
        """Let the definitions before this offset take effect."""
        while self.defined and self.defined[-1][0] < offset:
            _, name, self.active[name] = self.defined.pop()

    def expand(self, text: str) -> Expanded:
        if not self.active:
            return Expanded(text, range(len(text) + 1))
        origins, position, count = list(range(len(text) + 1)), 0, 0
        while found := _COMMAND.search(text, position):
            position = found.end()
            if macro := self.active.get(found[0]):
                within("macro-expansions", count := count + 1)
                end, parts = _call(macro, text, found.end())
                position, here = found.start(), origins[found.start()]
                new = [
                    (each, [here] * len(each)) if isinstance(each, str) else (text[each], origins[each])
                    for each in parts
                ]
                origins[position:end] = [at for _, places in new for at in places]
                text = text[:position] + "".join(each for each, _ in new) + text[end:]
                within("formula", len(text))
        return Expanded(text, origins)


def _call(macro: Macro, text: str, position: int) -> tuple[int, list[str | slice]]:
    """Where the call ends, and its result as pieces of the body and stretches of the text."""
    arguments: list[str | slice] = []
    if macro.default is not None:
        close = text.find("]", position) if text.startswith("[", position) else -1
        arguments.append(slice(position + 1, close) if close > 0 else macro.default)
        position = max(position, close + 1)
    while len(arguments) < macro.arity and (found := _ARGUMENT.match(text, position)):
        end = _group_end(text, found.start(1), len(text)) if found[1] == "{" else None
        arguments.append(slice(found.end(), end - 1) if end else slice(*found.span(1)))
        position = end or found.end()
    parts: list[str | slice] = []
    for k, piece in enumerate(re.split(r"#([1-9])", macro.body)):
        parts += [" ", *arguments[int(piece) - 1 : int(piece)], " "] if k % 2 else [piece]
    return position, [*parts, " "]


def _group_end(text: str, start: int, limit: int) -> int | None:
    depth = 0
    for found in _BRACE.finditer(text, start, limit):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.end()
    return None
