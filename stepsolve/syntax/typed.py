"""A reader of typed formulas that also reports what a term cannot keep: which names touch a bracket, or each other."""

from dataclasses import dataclass
from itertools import pairwise

from stepsolve.model.terms import Apply, Pow, Sym, Term
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.layout import nesting
from stepsolve.syntax.reader import Statements
from stepsolve.syntax.tokens import Token


@dataclass(frozen=True, slots=True)
class Opening:
    """A run of letters before a bracket: a function, or a product.

    ``letters`` are those of the run, without a known function that ends it; none if it cannot be a product.
    ``needed``: a product would need these brackets, since they hold a sum or are raised to a power.
    """

    word: str
    at: int
    letters: tuple[str, ...]
    before_function: bool = False
    needed: bool = False
    raised: bool = False  # the name is, as in f^2(x)
    lone: bool = False  # the brackets hold one letter or number, as in x(t)


class Typed(Statements):
    """``abutting`` has each name that another follows with no sign between them, but for powers."""

    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.openings: list[Opening] = []
        self.abutting: list[tuple[Sym, Sym]] = []
        self._before_brackets: set[int] = set()
        self._last_name: tuple[int, Sym] | None = None  # with the position of the token after it

    @property
    def standing(self) -> set[str]:
        """The letters that also stand somewhere else than before a bracket, and so have values."""
        return {token.text for token in self.tokens if token.kind == "letter" and token.at not in self._before_brackets}

    @property
    def matrix_factors(self) -> list[Sym]:
        """The letters beside an ``@``."""
        pairs = (pair for pair in pairwise(self.tokens) if "@" in (pair[0].text, pair[1].text))
        return [Sym(token.text) for pair in pairs for token in pair if token.kind == "letter"]

    def whole_term(self) -> Term:
        term = self.expression()
        if self.token.kind != "stop":
            raise self.unexpected()
        return term

    def power(self) -> Term:
        start, before = self.position, self._last_name
        if self.token.kind == "function" and self.peek().text in ("(", "[") and (run := self._run_before(start)):
            self._note(run, self.peek().at, tuple(token.text for token in run), before_function=True)
        term = super().power()
        if isinstance(factor := term.base if isinstance(term, Pow) else term, Sym):
            if before and before[0] == start:
                self.abutting.append((before[1], factor))
            self._last_name = self.position, factor
        elif isinstance(factor, Apply) and self.tokens[start].text == factor.head.name:
            self._before_brackets.add(self.tokens[start].at)
        name = term.base if isinstance(term, Pow) and self.tokens[start].kind == "letter" else term
        if isinstance(name, Sym) and self.sees("(", "[") and self.tokens[start].text not in ("(", "["):
            run = [] if name is not term else self._run_before(start)
            letters = (*(token.text for token in run), name.name)
            own = self.tokens[start : self.position if name is term else start + 1]
            self._note([*run, *own], self.token.at, letters, raised=name is not term)
        return term

    def _run_before(self, position: int) -> list[Token]:
        """The letters and words that are typed right up to this token."""
        start = position
        while start and not self.tokens[start].spaced and self._is_spelled(start) and self._is_spelled(start - 1):
            start -= 1
        is_script = start > 0 and self.tokens[start - 1].text in ("^", "_")
        return self.tokens[min(start + is_script, position) : position]

    def _is_spelled(self, position: int) -> bool:
        token = self.tokens[position]
        first = self.source[token.at]
        return (token.kind in ("letter", "function") or token.text == r"\pi") and first.isascii() and first.isalpha()

    def _note(
        self, run: list[Token], end: int, letters: tuple[str, ...], before_function: bool = False, raised: bool = False
    ) -> None:
        self._before_brackets |= {token.at for token in run}
        if any(token.kind == "function" for token in run):
            letters = ()
        word, needed = self.source[run[0].at : end].strip(), not before_function and self._needs_brackets()
        lone = not before_function and self.peek().kind in ("letter", "number") and self.peek(2).text == ")"
        self.openings.append(Opening(word, run[0].at, letters, before_function, needed, raised, lone))

    def _needs_brackets(self) -> bool:
        depth = 0
        for position in range(self.position, len(self.tokens) - 1):
            token = self.tokens[position]
            depth += nesting(token)
            if depth == 1 and token.text in ("+", "-") and position > self.position + 1:
                return True
            if not depth:
                return position > self.position + 2 and self.tokens[position + 1].text in ("^", "!")
        return False
