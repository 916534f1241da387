"""A typed determinant with ellipses: its name, its order and its cells."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from stepsolve.inputs.entries import entry_term, read_letters
from stepsolve.inputs.files import file_named
from stepsolve.inputs.typed import plain_characters, rough_count, typed_cells
from stepsolve.limits import LIMITS, within
from stepsolve.meaning.patterns.drawing import drawn
from stepsolve.meaning.patterns.entries import entry_at, written_out
from stepsolve.meaning.patterns.reading import order_of, read_pattern
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.patterns import BLANK, DOTS, Pattern
from stepsolve.model.steps import Message
from stepsolve.model.terms import Matrix, Sym, Term
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.reader import read_term
from stepsolve.syntax.tokens import ReadError, slant_at

_DOTS = re.compile(r"\.{3,}|…+|⋯+|[⋮⋱⋰]|·{3,}|\\[a-z]{0,2}dots[a-z]{0,3}")
_SCRIPT = r"_\s*(\{[^{}]*\}|\([^()]*\)|\w+)"
_NAME = re.compile(rf"(?:\\det\s*|\|)?([A-Za-zΔ]|\\Delta)\s*(?:{_SCRIPT}|(2?n|\d+))?\|?\s*=\s*")
_ORDER = re.compile(rf"(?:(?<=matrix\}})|(?<=[|)\]])|(?<=vert)|(?<=array\}}))\s*{_SCRIPT}$")
_ENVIRONMENT = re.compile(r"\\begin\s*\{(\w+)\}.*\\end\s*\{\1\}", re.DOTALL)
_AROUND = re.compile(r"\\(?:left|right|[lr]?vert|det|displaystyle)|[\s|()\[\]{}]")
_PRINTOUT = re.compile(r"\s*(?:[\w.]+\()?\[\s*\[[-+\d\s.,ej\[\]]*+(?:\w+=[^=]*+)*+\)?\s*")
_MOST_WORDS, _LONGEST_ENTRY = 2_000, 60
_FEW_LINES = 6  # a matrix with no more is written out


@dataclass(frozen=True)
class Typed:
    """``fixed`` is the value of the pattern's count, if the order is a number."""

    letter: str | None
    pattern: Pattern
    fixed: int | None
    notes: tuple[Message, ...]

    @property
    def is_small(self) -> bool:
        return self.fixed is not None and self.pattern.order.at(self.fixed) <= _FEW_LINES

    def in_full(self) -> list[list[Term]] | None:
        """The rows of a matrix of a fixed order, if it is within the limits of one that is written out."""
        has_letters = bool(t.names_in(*t.children(written_out(self.pattern, 3))))
        if not self.fixed or self.pattern.order.at(self.fixed) > LIMITS["symbolic" if has_letters else "elimination"]:
            return None
        return [list(row) for row in written_out(self.pattern, self.fixed).rows]

    def picture(self) -> Matrix:
        if matrix := drawn(partial(entry_at, self.pattern), self.pattern.order):
            return matrix
        raise InputError("pattern.none")


def has_ellipses(source: Any) -> bool:
    """The dots in a printout of a long array of numbers stand for data, and not for a pattern."""
    if not isinstance(source, str) or not _DOTS.search(source):
        return False
    return not _PRINTOUT.fullmatch(source) and not file_named(source)


def read_with_ellipses(source: str) -> Typed:
    if rough_count(source, _MOST_WORDS) > _MOST_WORDS:
        within("pattern", _MOST_WORDS)
    text = re.sub(r"^\\[\[(]|\\[\])]$", "", plain_characters(source).strip().strip("$").strip()).strip()
    text = re.sub(r"(?<=[\])}|])\s*(?:[.,;。]|=\s*\??)$", "", text)
    name = _NAME.match(text)
    text = text[name.end() :] if name else text
    subscript = _ORDER.search(text)
    text = text[: subscript.start()] if subscript else text
    orders = [_order(script) for script in (name and (name[2] or name[3]), subscript and subscript[1]) if script]
    if len(set(map(order_of, orders))) > 1:
        raise InputError("pattern.two-orders")
    rows = _from_latex(text) if r"\begin" in text else _from_plain(text)
    entries = [entry for row in rows for entry in row]
    if not all(map(_is_an_entry, entries)):
        raise InputError("pattern.entry", limit=_LONGEST_ENTRY)
    read, notes = read_letters(entries, keep=frozenset("ij"))
    width = len(rows[0])
    matrix = b.matrix(read[start : start + width] for start in range(0, len(read), width))
    pattern, fixed = read_pattern(matrix, orders[0] if orders else None)
    within("pattern-order", fixed or 0)
    return Typed(name[1].replace(r"\Delta", "Δ") if name else None, pattern, fixed, tuple(notes))


def _is_an_entry(entry: Term) -> bool:
    parts = list(t.walk(entry))
    is_scalar = not any(isinstance(part, Matrix | t.Text | t.Apply | t.Deriv | t.Integral | t.Limit) for part in parts)
    return entry == BLANK or is_scalar and len(parts) <= _LONGEST_ENTRY


def _order(script: str) -> Term:
    """n, from n × n."""
    sides = re.split(r"\\times|×|(?<=[\w)])\s*x(?=\s*[\w(])", script.strip("{}"))
    try:
        terms = {entry_term(side) for side in sides}
    except ReadError:
        raise InputError("pattern.order") from None
    if len(terms) > 1:
        raise InputError("pattern.not-square")
    return terms.pop()


def _from_latex(text: str) -> list[list[Term]]:
    environment = _ENVIRONMENT.search(text)
    if not environment or _AROUND.sub("", text.replace(environment[0], "")):
        raise InputError("input.not-a-matrix")
    try:
        term = read_term(re.sub(r"\\dots[cbmio](?![a-z])", r"\\dots ", environment[0]), Dialect(functions=()))
    except ReadError as error:
        raise InputError("input.unreadable", at=environment.start() + error.at + 1, why=error.message) from None
    match term:
        case Matrix(rows, None) | t.Call("abs", (Matrix(rows, None),)):
            return [[_as_product(entry) for entry in row] for row in rows]
    raise InputError("input.not-a-matrix")


def _as_product(term: Term) -> Term:
    """No entry has a function of the user's: x(n) is a product."""
    if isinstance(term, t.Apply) and len(term.args) == 1:
        return b.mul(term.head, *term.args)
    return t.rebuild(term, _as_product)


def with_subscript_n(text: str) -> str:
    """Beside a1, an is aₙ."""
    numbered = "".join(sorted(set(re.findall(r"(?<![A-Za-z\\])([A-Za-z])\d", text))))
    return re.sub(rf"(?<![A-Za-z\\])([{numbered}])n(?![A-Za-z])", r"\1_n", text) if numbered else text


def _from_plain(text: str) -> list[list[Term]]:
    """A short row is filled out at its dots."""
    text = with_subscript_n(text[1:-1] if text[:1] == text[-1:] == "|" else text)
    marked = _DOTS.sub(lambda dots: _MARKS[slant_at(dots[0], 0)], text)
    rows = [[_cell(cell, r, c) for c, cell in enumerate(row)] for r, row in enumerate(typed_cells(marked))]
    width = max(map(len, rows))
    for number, row in enumerate(rows, 1):
        if len(row) < width and DOTS not in row:
            raise InputError("pattern.short-row", row=number)
        while len(row) < width:
            row.insert(row.index(DOTS), row[row.index(DOTS)])
    return rows


# The reader of typed matrices takes dots for a printout that was cut short, so they pass it as private characters.
_MARKS: dict[t.Slant, str] = {"level": "\ue000", "upright": "\ue001", "falling": "\ue002", "rising": "\ue003"}


def _cell(cell: Term | str, row: int, column: int) -> Term:
    if slant := next((slant for slant, mark in _MARKS.items() if mark == cell), None):
        return t.Const("dots", slant)
    if isinstance(cell, str) and any(mark in cell for mark in _MARKS.values()):
        raise InputError("pattern.dots-in-entry")
    try:
        return _with_plain_subscripts(entry_term(cell)) if cell else BLANK
    except ReadError as error:
        raise InputError(
            "input.entry", row=row + 1, column=column + 1, entry=str(cell)[:40], why=error.message
        ) from None


def _with_plain_subscripts(term: Term) -> Term:
    return replace(term, bare=False) if isinstance(term, Sym) else t.rebuild(term, _with_plain_subscripts)
