"""Where lines break and what stands side by side. Every format lays out alike, each by its own measure."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from stepsolve.messages.errors import LimitError
from stepsolve.model.claims import Chain, Implication, Optimize, System
from stepsolve.model.terms import Matrix, Term
from stepsolve.render import breaking, measure
from stepsolve.render.outline import Inline, Paragraph
from stepsolve.render.slabs import slabs, with_numbers_cut
from stepsolve.syntax.latex import Style, join
from stepsolve.syntax.latex_claims import ARROWS, ClaimPrinter, Shown
from stepsolve.timing import checkpoint

PAGE = 40.0  # em
INDENT = 1.5  # em, for each level of sub-steps
_SHORT, _LONGEST_HEAD, _LONGEST_INLINE = 0.14, 0.3, 0.6  # as parts of a line
_APART = r",\quad"
_STOPS = "。，；.,; "


class Math(NamedTuple):
    """A formula in a line of text."""

    latex: str


Line = list[str | Math]


class Row(NamedTuple):
    left: str
    right: str
    width: float

    @property
    def latex(self) -> str:
        return join((self.left, self.right))


@dataclass(frozen=True, slots=True)
class Display:
    """Rows of LaTeX, aligned where ``left`` meets ``right``.

    ``fill`` is the part of a line that they take. It passes 1 only for what cannot be broken, such as a wide matrix.
    """

    rows: tuple[Row, ...]
    fill: float


class _Piece(NamedTuple):
    """A stretch of a formula. A ``fresh`` one starts a row, unless it or the row so far is short."""

    latex: str
    width: float
    fresh: bool = False
    solid: bool = False  # it has no place to break


class Layout:
    """``width`` measures LaTeX in the unit of ``page`` and ``indent``. Past ``most`` characters of displayed
    formulas, the document is refused."""

    def __init__(
        self,
        style: Style,
        page: float | None = None,
        pivots: bool = False,
        width: Callable[[str], float] = measure.width,
        indent: float = INDENT,
        most: float = math.inf,
    ) -> None:
        self.style, self.page, self._width, self._indent = style, page or PAGE, width, indent
        self._printer = ClaimPrinter(style, pivots)
        self._room = self.page
        self._most, self._characters = most, 0
        self._gap, self._step_in = width(_APART), width(r"\quad")

    def line(self, text: Iterable[Inline]) -> Line:
        return [each if isinstance(each, str) else Math(self._inline(each)) for each in text]

    def flow(self, paragraph: Paragraph, depth: int = 0) -> tuple[Line, list[Line | Display]]:
        """The words that open the paragraph, and what follows them. A large formula in the words is displayed."""
        checkpoint()
        self._room = max(self.page - depth * self._indent, self.page / 2)
        line = self.line(paragraph.text)
        lone_matrix = sum(isinstance(each, Math) and "\\\\" in each.latex for each in line) == 1
        opening: Line = []
        words, rest = opening, list[Line | Display]()
        for item, piece in zip(paragraph.text, line, strict=True):
            if isinstance(piece, str):
                piece = piece if words or words is opening else piece.lstrip(_STOPS)
                words += [piece] if piece else []
            elif lone_matrix and "\\\\" in piece.latex or self._width(piece.latex) > _LONGEST_INLINE * self._room:
                assert not isinstance(item, str)
                words = []
                rest += [*self._displays([Chain((item,), ()) if isinstance(item, Term) else item]), words]
            else:
                words.append(piece)
        return opening, [*filter(None, rest), *self._displays(paragraph.display)]

    def cut(self, display: Display, least_scale: float) -> list[str]:
        """The rows of a display that is too wide, with a matrix cut up where shrinking it so far is not enough."""
        room = self._room / least_scale
        cut = [slab for row in display.rows for slab in slabs(row.latex, row.width, room, self._width)]
        return [with_numbers_cut(each) for each in cut]

    def _inline(self, item: Term | Shown) -> str:
        if isinstance(item, Term):
            return self._printer(item)
        return re.sub(r",\\quad ?", r",\\ ", self._printer.claim(item))

    def _displays(self, claims: Sequence[Shown]) -> Iterator[Display]:
        for is_program, run in groupby(claims, lambda claim: isinstance(claim, Optimize)):
            own = list(run)
            programs = (self._program(claim) for claim in own if isinstance(claim, Optimize))
            yield from programs if is_program else self._formulas(own)

    def _program(self, program: Optimize) -> Display:
        """Aligned after min and s.t."""
        lines = self._printer.program_rows(program)
        margin, rows = max(self._width(left) for left, _ in lines), list[Row]()
        for left, right in lines:
            for k, row in enumerate(self._packed([self._piece(right)], self._room - margin)):
                rows.append(Row("" if k else left, _joined(row), margin + _total(row)))
        return Display(tuple(rows), max(row.width for row in rows) / self._room)

    def _formulas(self, claims: Sequence[Shown]) -> Iterator[Display]:
        bare = map(_unwrapped, claims)
        printed = [(each, self._pieces(each)) for each in bare]
        self._characters += sum(len(piece.latex) for _, pieces in printed for piece in pieces)
        if self._characters > self._most:
            raise LimitError("render.too-long", limit=f"{self._most:,}")
        for short, run in groupby(printed, lambda each: isinstance(each[0], Chain) and self._fits(each[1])):
            if short:
                yield from self._together([pieces for _, pieces in run])
            else:
                yield from (self._broken(pieces, isinstance(claim, Chain)) for claim, pieces in run)

    # Claims as pieces

    def _piece(self, *parts: str) -> _Piece:
        latex = join(parts)
        return _Piece(latex, self._width(latex))

    def _pieces(self, claim: Shown, before: str = "", after: str = "") -> list[_Piece]:
        """One piece for each term of a chain, each line of a list, or each side of an arrow."""
        match claim:
            case Chain(terms, links):
                signs = [before, *map(self._printer.link, links)]
                fresh = [False, *(each.sign != "to" and not each.operations for each in links)]
                return [self._term(signs[k], term, after * (k == len(links)), fresh[k]) for k, term in enumerate(terms)]
            case System(chains, braced=False):
                last = len(chains) - 1
                return [
                    piece
                    for k, each in enumerate(chains)
                    for piece in self._whole(self._pieces(each, r"\quad" if k else before, "," * (k < last)))
                ]
            case System() | Optimize():
                return [self._piece(before, self._printer.claim(claim))]
            case Implication(systems, arrows):
                signs = ["", *(ARROWS[each.sign] for each in arrows)]
                sides = (self._whole(self._pieces(each, sign)) for each, sign in zip(systems, signs, strict=True))
                return [piece for side in sides for piece in side]

    def _term(self, sign: str, term: Term, after: str, fresh: bool) -> _Piece:
        latex = self._printer(term)
        if self._width(latex) > 0.8 * self._room or latex.count("\\\\") >= breaking.TALLEST_COLUMN:
            loose = breaking.loosened(term, lambda part: self._width(self._printer(part)) > 0.8 * self._room)
            term, latex = loose, latex if loose is term else self._printer(loose)
        width = self._width(sign) + self._width(latex) + self._width(after)
        return _Piece(join((sign, latex, after)), width, fresh, solid=isinstance(term, Matrix) and not term.inline)

    def _fits(self, pieces: Iterable[_Piece]) -> bool:
        return _total(pieces) <= self._room

    def _whole(self, pieces: list[_Piece]) -> list[_Piece]:
        """As one piece, if that fits on a line."""
        return [_Piece(_joined(pieces), _total(pieces))] if self._fits(pieces) else pieces

    # Pieces as rows

    def _together(self, chains: list[list[_Piece]]) -> Iterator[Display]:
        """Chains that each fit on a line: side by side in even rows if they are short, else aligned if alike."""
        count = len(chains)
        most = next(k for k in range(count, 0, -1) if all(self._across(row) <= self._room for row in _rows(chains, k)))
        even = _rows(chains, -(-count // -(-count // most)))
        rows = even if all(self._across(row) <= self._room for row in even) else _rows(chains, most)
        heads = [each[0].width for each in chains]
        aligned = max(heads) + max(_total(each[1:]) for each in chains)
        alike = max(heads) - min(heads) < _SHORT * self._room and all(len(each) > 1 for each in chains)
        worked = count > 2 and min(map(len, chains)) > 2 and max(map(_total, chains)) > _LONGEST_HEAD * self._room
        if (most == 1 < count or worked) and alike and aligned <= self._room:
            laid = tuple(Row(each[0].latex, _joined(each[1:]), _total(each)) for each in chains)
            yield Display(laid, aligned / self._room)
            return
        for row in rows:
            latex = join([part for each in row for part in (_APART, _joined(each))][1:])
            yield Display((Row("", latex, self._across(row)),), self._across(row) / self._room)

    def _across(self, chains: list[list[_Piece]]) -> float:
        return sum(map(_total, chains)) + self._gap * (len(chains) - 1)

    def _broken(self, pieces: list[_Piece], is_chain: bool) -> Display:
        """Rows aligned at the first sign or, where that would waste the line, at the left."""
        if self._fits(pieces):
            return Display((Row("", _joined(pieces), _total(pieces)),), _total(pieces) / self._room)
        head, *rest = pieces
        hangs = is_chain and rest and head.width <= _LONGEST_HEAD * self._room
        if hangs and head.width > _SHORT * self._room:
            hangs = "\\begin" not in head.latex and all(self._fits((head, each)) for each in rest)
        left = head if hangs else _Piece("", 0)
        rows = self._packed(rest if hangs else pieces, self._room - left.width)
        laid = tuple(
            Row("" if k else left.latex, _joined(row), _total(row) + left.width * (k == 0))
            for k, row in enumerate(rows)
        )
        return Display(laid, (left.width + max(map(_total, rows))) / self._room)

    def _packed(self, pieces: list[_Piece], room: float) -> list[list[_Piece]]:
        rows: list[list[_Piece]] = []
        after_break = False
        for piece in pieces:
            used = _total(rows[-1]) if rows else room
            short = piece.width <= _SHORT * self._room or used <= _SHORT * self._room * (1 + (len(rows) == 1) / 2)
            near = not piece.fresh or short and not after_break
            if near and used + piece.width <= room:
                rows[-1].append(piece)
                continue
            parts = self._parts(piece, room)
            rows.append(parts[:1])
            for part in parts[1:]:
                if _total(rows[-1]) + part.width <= room:
                    rows[-1].append(part)
                else:
                    after_comma = rows[-1][-1].latex.endswith(",")
                    rows.append([part if after_comma else self._piece(r"\quad", breaking.continued(part.latex))])
            after_break = len(parts) > 1 and piece.width > room
        return rows

    def _parts(self, piece: _Piece, room: float) -> list[_Piece]:
        """The piece in parts that each fit, as far as it can be broken."""
        if piece.width <= room or piece.solid or len(parts := breaking.split(piece.latex)) == 1:
            return [piece]
        measured = (_Piece(each, self._width(f"{{}}{each}")) for each in parts)  # after {}, a sign has its spaces
        return [part for each in measured for part in self._parts(each, min(room, self._room - 3 * self._step_in))]


def _unwrapped(claim: Shown) -> Shown:
    return claim.chains[0] if isinstance(claim, System) and len(claim.chains) == 1 and not claim.braced else claim


def _total(pieces: Iterable[_Piece]) -> float:
    return sum(each.width for each in pieces)


def _joined(pieces: Iterable[_Piece]) -> str:
    return join(each.latex for each in pieces)


def _rows(chains: list[list[_Piece]], length: int) -> list[list[list[_Piece]]]:
    return [chains[start : start + length] for start in range(0, len(chains), length)]
