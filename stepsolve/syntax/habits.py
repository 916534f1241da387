"""The looser habits of notes: E[X], x^{(i)}, 2^10, 30°, (x²)′, F(x)|ₐᵇ."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from stepsolve.model.terms import Add, Apply, Call, Const, Deriv, Frac, Matrix, Mul, Num, Pow, Sym, Term, names_in
from stepsolve.syntax.expressions import negated
from stepsolve.syntax.layout import nesting, outermost
from stepsolve.syntax.reader import Statements
from stepsolve.syntax.tokens import ReadError

_INDICES = "ijklmnpqrstdKLMN"
_SUMS = re.compile(r"\\(?:sum|prod)(?:\\limits)?(?:\s*[_^]\s*(?:\{[^{}]*\}|\w)){1,2}")
_SPACED_ENTRIES = re.compile(r"(?:\s*-?\\?[A-Za-z\d]+(?:_\{?\w+\}?)?\s*(?:\\[ ;]|~)+)+\s*-?\\?[\w{}]+\s*(?:\\\w+)?")
_DIFFERENTIALS: dict[str, Literal["d", "partial"]] = {"d": "d", r"\partial": "partial"}


def _from_lists(term: Term) -> Term:
    """[[1, 2], [3, 4]] is a matrix by rows, as in NumPy."""
    lists = term.rows[0] if isinstance(term, Matrix) and term.inline else ()
    rows = tuple(each.rows[0] for each in lists if isinstance(each, Matrix) and each.inline)
    return Matrix(rows) if len(rows) == len(lists) and len(set(map(len, rows))) == 1 else term


class Habits(Statements):
    @cached_property
    def _summed(self) -> set[str]:
        """The letters that are the index or a bound of a sum."""
        return {letter for found in _SUMS.findall(self.source) for letter in re.sub(r"\\[a-z]+", "", found)}

    def marked(self, term: Term) -> Term | None:
        if self.takes(r"\%"):
            return Frac(term, Num(Fraction(100)))
        if self.takes("'"):
            return Call("prime", (term,))
        if isinstance(term, Call) and term.name == "prime" and self.sees("(") and self.peek(2).text == ")":
            return Call("at", (term, *self.arguments()))
        if isinstance(term, Sym) and term.name in ("E", "P", "Var", "Cov") and self.sees("[", r"\{"):
            return Apply(term, self.arguments())
        if isinstance(term, Sym) and term.key in ("P", "Pr") and self.sees("(") and self._holds_event():
            return Apply(term, self.arguments())
        return None

    def _holds_event(self) -> bool:
        inside = self.tokens[self.position + 1 : self._closing()]
        return any(each.kind == "sign" for each in outermost(inside))

    def _closing(self) -> int:
        """The position of the bracket that closes the one here."""
        depth = 0
        for position in range(self.position, len(self.tokens)):
            if not (depth := depth + nesting(self.tokens[position])):
                return position
        raise ReadError("read.unfinished", self.tokens[-1].at)

    def arguments(self) -> tuple[Term, ...]:
        """An event, as in P(X ≤ 1), is kept as one name."""
        if not self._holds_event():
            return super().arguments()
        start, self.position = self.token.at, self._closing() + 1
        return (Sym(re.sub(r"[\s._]", "", self.source[start + 1 : self.peek(-1).at])),)

    def subscript(self) -> tuple[Term, ...]:
        """The w of S_w is a label, which stays when w is varied. An accent that is not printed keeps it apart."""

        braced = self.sees("{") and self.peek(2).text == "}"
        if (word := self.peek(braced)).kind == "function":  # λ_max
            self.position += 3 if braced else 1
            return (Sym(word.text, accent="label"),)

        def settled(part: Term) -> Term:
            if isinstance(part, Matrix):
                return Sym("".join(each.name for each in names_in(part)) or "0", accent="label")
            is_label = isinstance(part, Sym) and not part.sub and part.name not in (*_INDICES, *self._summed)
            return replace(part, accent="label") if isinstance(part, Sym) and is_label else part

        return tuple(map(settled, super().subscript()))

    def bracketed(self) -> Term:
        """[a b] with spaces typed between is a row, and must not be read as a product or a difference."""
        start, found = self.token.at, super().bracketed()
        if _SPACED_ENTRIES.fullmatch(self.source, start + 1, self.peek(-1).at):
            raise ReadError("check.spaced-entries", start)
        return _from_lists(found) if self.source.startswith("[", start) else found

    def atom(self) -> Term:
        """d/dx and dy/dx, typed on one line."""
        for mark, style in _DIFFERENTIALS.items():
            for width in (0, 1):
                before, slash, after, variable = (self.peek(k) for k in (0, width + 1, width + 2, width + 3))
                is_shaped = (before.text, slash.text, after.text, variable.kind) == (mark, "/", mark, "letter")
                if is_shaped and (not width or self.peek().kind == "letter"):
                    name = Sym(self.peek().text)
                    self.position += width + 3
                    wrt = self.power() if width else self.special()
                    return Deriv(name if width else self.juxtaposed(), (wrt,), style)
        return super().atom()

    def loosely_raised(self, base: Term) -> Term | None:
        if self.takes(r"\circ") or self.takes_run("{", r"\circ", "}"):
            return Frac(Mul((base, Const("pi"))), Num(Fraction(180)))
        if self.takes("'") or self.takes_run("{", "'", "}"):
            return (
                replace(base, accent="prime") if isinstance(base, Sym) and not base.accent else Call("prime", (base,))
            )
        if isinstance(base, Sym) and [self.peek(k).text for k in (0, 1, 3, 4)] == list("{()}"):
            index = self.atom()
            return replace(base, sub=(index, *base.sub, *(self.subscript() if self.takes("_") else ())))
        if self.takes("-"):
            return Pow(base, negated(self.argument()))
        if self.token.kind == "number" and len(self.token.text) == 1 and self.peek().text == "^":
            with self.deeper():
                return Pow(base, self.power())  # a tower is read from the top
        if self.token.kind == "number" and len(self.token.text) > 1 and self.peek().text != "^":
            return Pow(base, self.atom())  # nobody means 2¹·0 by 2^10
        return None

    def between(self, term: Term, start: int) -> Term:
        """F(x)|ₐᵇ and [F(x)]ₐᵇ, where the bar or the bracket plainly takes in the whole side."""
        enclosed = self.tokens[start].text in ("(", "[") and self.peek(-1).text in (")", "]")
        barred = self.sees("|") and self.peek().text == "_" and (enclosed or not isinstance(term, Add))
        if not barred and not (enclosed and self.sees("_") and self.peek(-1).text == "]"):
            return term
        self.takes("|")
        self.expect("_")
        low = self.argument()
        self.expect("^")
        return Call("between", (term, low, self.argument()))
