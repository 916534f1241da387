"""The rest of the looser grammar: F(x)|ₐᵇ, (AB)ᵢⱼ, cases, dy/dx on one line, intervals and sets."""

import re
from fractions import Fraction
from typing import Literal

from stepsolve.model.terms import (
    Add,
    Apply,
    Call,
    Const,
    Deriv,
    Frac,
    Integral,
    Matrix,
    Mul,
    Num,
    Sym,
    Term,
    names_in,
    walk,
)
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.layout import closing
from stepsolve.syntax.names import label
from stepsolve.syntax.notes.arrays import PIECEWISE
from stepsolve.syntax.notes.binders import Binders
from stepsolve.syntax.notes.events import is_infix, joined
from stepsolve.syntax.notes.groups import EVALUATED
from stepsolve.syntax.notes.names import INDICES
from stepsolve.syntax.tokens import ReadError

_SPACED_ENTRIES = re.compile(r"(?:\s*-?\\?[A-Za-z\d]+(?:_\{?\w+\}?)?\s*(?:\\[ ;]|~)+)+\s*-?\\?[\w{}]+\s*(?:\\\w+)?")
_FLOORED = re.compile(r"\s*(?:[xt]|-?\d+\.\d+)\s*")  # square brackets that group nothing
_SIGNED_ENTRIES = re.compile(r"\s*-?[\w.]+(?: +-[\w.]+)+\s*")
_DIFFERENTIALS: dict[str, Literal["d", "partial"]] = {"d": "d", r"\partial": "partial"}
_OTHERWISE = re.compile(r"\W*(?:otherwise|else(?:where)?|others?|o\W?w|其[他它余])", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\W*(?:if|for|when|and|[若当时且]|如果)?\W*", re.IGNORECASE)
_BETWEEN_CELLS = ("&", ",", ";", ".", r"\quad")
_EVALUATIONS = ("between", "where")
_DOTS = Const("dots")


class Habits(Binders):
    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.barred: dict[int, tuple[Term, int]] = {}  # by identity, the evaluations with no brackets, and their bars

    def starts_factor(self) -> bool:
        """A relation in round brackets after a value is a condition on it, and no factor."""
        return super().starts_factor() and not (self.sees("(") and self._is_aside())

    def _is_aside(self) -> bool:
        return self.peek(-1).kind != "function" and self.holds_relation()

    def marked(self, term: Term) -> Term | None:
        token = self.token
        if token.kind != "mark":
            return None
        if count := self.primes():
            return self.primed(term, count)
        if self.takes(r"\%"):
            return Frac(term, Num(Fraction(100)))
        if self.takes(EVALUATED):
            return self._evaluated(term)
        if token.text == "_" and not (isinstance(term, Sym) and not term.sub):
            return self._entry(term)
        if token.text == "*" and self._is_adjugate(term):
            self.advance()
            return Call("adj", (term,))
        if token.text == "(" and self.peek(2).text == ")" and isinstance(term, Call) and term.name == "prime":
            return Call("at", (term, *self.arguments()))
        return super().marked(term)

    def _is_adjugate(self, term: Term) -> bool:
        after = self.peek()
        ends = after.kind in ("sign", "arrow", "stop") or after.text in (")", "|", "/", ",", ".", r"\cdot", r"\times")
        return ends and any(each.name.isupper() for each in names_in(term))

    def atom(self) -> Term:
        token = self.token
        if token.text in _DIFFERENTIALS and (found := self._slashed_derivative(token.text)):
            return found
        if token.kind == "begin" and token.text == PIECEWISE:
            with self.deeper():
                return self._cases()
        if token.text == r"\cdot" and self.peek(-1).text in ("&", r"\\") and self._ends_cell(1):
            self.advance()
            return _DOTS
        return super().atom()

    def _ends_cell(self, ahead: int) -> bool:
        return self.peek(ahead).kind == "end" or self.peek(ahead).text in ("&", r"\\")

    def _slashed_derivative(self, mark: str) -> Term | None:
        """d/dx and dy/dx, typed on one line."""
        for width in (0, 1):
            slash, after, variable = (self.peek(k) for k in (width + 1, width + 2, width + 3))
            is_shaped = (slash.text, after.text, variable.kind) == ("/", mark, "letter")
            if is_shaped and (not width or self.peek().kind == "letter"):
                name = Sym(self.peek().text)
                self.position += width + 3
                wrt = self.power() if width else self.special()
                with self.deeper():
                    return Deriv(name if width else self.juxtaposed(), (wrt,), _DIFFERENTIALS[mark])
        return None

    def bracketed(self) -> Term:
        start, end = self.token, closing(self.tokens, self.position)
        inside = self.inside()
        brackets = start.text + self.tokens[end].text if end else ""
        if brackets in ("(]", "[)") and [each.text for each in inside].count(",") == 1:
            low = self.enclosed(",")
            high = self.expression()
            self.expect(brackets[1])
            return Apply(Sym(brackets), (low, high))
        if any(is_infix(each) or each.kind == "text" or each.text == r"\neg" for each in inside):
            items, bar = self.listed()
            if start.text == r"\{" and len(items) > 1:
                return Apply(Sym("{}"), items, bar)
            return joined("∩", list(items)) if bar is None else Apply(Sym("{}"), items, bar)
        found = super().bracketed()
        written = self.source[start.at + 1 : self.peek(-1).at]
        is_signed = self.dialect.plain and start.text == "[" and _SIGNED_ENTRIES.fullmatch(written)
        if is_signed or _SPACED_ENTRIES.fullmatch(written):
            raise ReadError("check.spaced-entries", start.at)  # [a b] may be a row, a product or a difference
        if start.text == "[" and self._sees_bounds(found):
            return self._evaluated(found)
        return Apply(Sym("floor"), (found,)) if start.text == "[" and _FLOORED.fullmatch(written) else found

    def enclosed(self, closer: str, bar: str = "") -> Term:
        """|α, β, γ| is the determinant of those columns."""
        if bar != "|":
            return super().enclosed(closer, bar)
        self.advance()
        outer, self.open_bar = self.open_bar, bar
        columns = [self.expression()]
        while self.takes(","):
            columns.append(self.expression())
        self.expect(closer)
        self.open_bar = outer
        return Matrix((tuple(columns),), inline=True) if len(columns) > 1 else columns[0]

    def _sees_bounds(self, body: Term) -> bool:
        """[F]ₐᵇ and [F]ₓ₌ₐ, against [A]ᵢⱼ² and [A]ᵢᵀ."""
        scripts: dict[str, list[str]] = {}
        position = self.position
        while self.tokens[position].text in ("_", "^") and position + 2 < len(self.tokens) and len(scripts) < 2:
            end = closing(self.tokens, position + 1) or position + 1
            if self.tokens[position].text in scripts:
                break
            scripts[self.tokens[position].text] = [each.text for each in self.tokens[position + 1 : end + 1]]
            position = end + 1
        below, above = scripts.get("_", []), scripts.get("^", [])
        is_entry = not {"i", "j"}.isdisjoint(below) or r"\times" in below or r"\top" in above
        return bool(below) and ("=" in below or bool(above)) and not is_entry and not isinstance(body, Matrix)

    def expression(self) -> Term:
        found = super().expression()
        if isinstance(found, Add) and self.barred:
            self._check_reach(found)
        return found

    def _check_reach(self, whole: Add) -> None:
        """In x² + x|₀¹ the bar may be meant for both terms."""
        earlier: set[Sym] = set()
        for summand in whole.terms:
            parts = list(walk(summand))
            for part in parts:
                at = self.barred.get(id(part), (part, None))[1]
                if at is not None and isinstance(part, Call) and earlier & set(names_in(part.args[0])):
                    raise ReadError("read.bar-reach", at)
            if not any(isinstance(x, Integral) or isinstance(x, Call) and x.name in _EVALUATIONS for x in parts):
                earlier |= set(names_in(summand)) - {Sym("e")}

    def product(self) -> Term:
        """A bar with bounds is for the whole product before it."""
        found = super().product()
        if not (self.sees("|") and not self.open_bar and self.peek().text in ("_", "^")):
            return found
        is_enclosed = isinstance(found, Add)
        bar = self.advance()
        found = self._evaluated(found)
        if not is_enclosed:
            self.barred[id(found)] = found, bar.at
        with self.deeper():
            if self.takes("/"):
                return Frac(found, self.juxtaposed())
            return Mul((found, self.product())) if self.takes(r"\cdot", r"\times") or self.starts_factor() else found

    def _evaluated(self, body: Term) -> Term:
        at = self.peek(-1).at
        below: list[Term] = []
        above: list[Term] = []
        for _ in range(2):
            if self.takes("_"):
                below = self.below()
            elif self.takes("^"):
                above = self.below()
        settings = [_setting(each) for each in (*below, *above)]
        if len(below) == len(above) == 1:
            (variable, low), (other, high) = settings
            if not variable or not other or variable == other:
                return Call("between", (body, low, high, *filter(None, [variable or other])))
        elif below and not above and all(variable for variable, _ in settings):
            for variable, value in settings:
                body = Call("where", (body, variable or value, value))
            return body
        raise ReadError("read.not-here", at, found=" ".join(self.source[at : self.token.at].split())[:40])

    def _entry(self, body: Term) -> Term:
        at = self.advance().at
        indices = self.subscript()
        if isinstance(body, Num) and body.value in (0, 1):  # a vector of ones, or zeros of some size
            return Sym("1", indices, bold=True) if body.value else body
        if isinstance(body, Num) and isinstance(indices[0], Num):
            raise ReadError("check.modular", at)
        is_determinant = isinstance(body, Call) and body.name in ("abs", "det") and isinstance(body.args[0], Matrix)
        match indices:
            case (Mul((_, _), "times"),) if not is_determinant or _DOTS not in walk(body):
                return body
            case (Mul((order, _), "times"),) | (order,) if is_determinant:
                return Call("entry", (body, _order(order))) if _DOTS in walk(body) else body
            case (Num(value),) if 10 < value < 100 and value.denominator == 1 and value % 10:
                indices = Num(Fraction(value // 10)), Num(value % 10)
        is_scalar = isinstance(body, Num) or isinstance(body, Call) and body.name in ("abs", "norm")
        if is_scalar or len(indices) > 2 or not all(map(_is_index, indices)) or _is_display(body, indices):
            raise ReadError("read.not-here", at, found=" ".join(self.source[at : self.token.at].split())[:40])
        return Call("entry", (body, *indices))

    def _cases(self) -> Term:
        self.advance()
        outer, self.open_bar = self.open_bar, ""
        parts: list[Term] = []
        while self.token.kind != "end":
            if not self.takes(r"\\", *_BETWEEN_CELLS):
                parts += self._case()
        self.advance()
        self.open_bar = outer
        if not parts:
            raise self.unexpected()
        return Call("cases", tuple(parts))

    def _case(self) -> tuple[Term, Term]:
        at, value = self.token.at, self.expression()
        if not (self.sees("(", *_BETWEEN_CELLS) or self.token.kind == "text" or self._ends_cell(0)):
            raise self.unexpected()
        conditions: list[Term] = []
        while self.token.kind != "end" and not self.sees(r"\\"):
            token = self.token
            is_word = token.kind == "text" or token.kind == "letter" and len(token.text) > 1
            if self.sees(*_BETWEEN_CELLS) or is_word and _CONDITIONAL.fullmatch(token.text):
                self.advance()
            elif is_word and _OTHERWISE.match(token.text) or _OTHERWISE.match(self.source, token.at, token.at + 9):
                conditions.append(Sym("otherwise"))
                while not self._ends_cell(0):
                    self.advance()
            else:
                conditions.append(self._condition())
        if not conditions:
            raise ReadError("read.no-condition", at)
        return value, joined("∩", conditions)

    def _condition(self) -> Term:
        """A relation; or, if it has words or a list of values, all the rest of the line as one name."""
        start = self.position
        while self.token.kind != "end" and not self.sees(r"\\"):
            self.position = closing(self.tokens, self.position) or self.position
            self.advance()
        rest, self.position = self.tokens[start : self.position], start
        words = [each.text for each in rest if each.kind == "text" and not _CONDITIONAL.fullmatch(each.text)]
        commas = sum(a.text == "," and b.text not in ("&", r"\quad") for a, b in zip(rest, rest[1:], strict=False))
        relations = sum(map(is_infix, rest))
        if words or not relations or relations <= commas and not any(each.text in "([" for each in rest):
            self.position += len(rest)
            return Sym(label(" ".join(each.text for each in rest if each.text not in _BETWEEN_CELLS)))
        return self.event(with_words=False)


def _setting(item: Term) -> tuple[Sym | None, Term]:
    match item:
        case Apply(Sym("="), (Sym() as variable, value)):
            return variable, value
    return None, item


def _order(written: Term) -> Term:
    return Sym(written.name) if isinstance(written, Sym) and written.accent == "label" else written


def _is_index(term: Term) -> bool:
    is_zero = isinstance(term, Num) and term.value < 1
    return not is_zero and all(each.name in INDICES or not each.accent for each in names_in(term))


def _is_display(body: Term, indices: tuple[Term, ...]) -> bool:
    """One index under a matrix that is written out is its order, or the number of a step."""
    return isinstance(body, Matrix) and len(indices) == 1
