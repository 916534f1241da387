"""Which names before a bracket are functions in notes, and the expectations, however they are written."""

from dataclasses import replace

from stepsolve.model.build import MINUS_ONE
from stepsolve.model.operators import OPERATORS, SHORTHANDS
from stepsolve.model.terms import Apply, Call, Mul, Num, Pow, Sym, Term
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.layout import closing
from stepsolve.syntax.names import ENCLOSING, MARKS, STYLED_LATEX, accented, accents, label
from stepsolve.syntax.notes.events import CLOSERS, Events, is_infix

EXPECTATION = "𝔼"
_ALWAYS = ("Γ", "Φ", "ψ", "Var", "Cov")
_USUALLY = "fghFGPpqφσ"  # before brackets that a product would not need
_DECORATIONS = ("{", "}", "'", "*", r"\mathbf", r"\mathrm", r"\hat", r"\bar", r"\tilde", r"\widehat", r"\overline")
_OPEN_OPERATORS = (r"\int", r"\iint", r"\lim", r"\sum", r"\prod", r"\nabla")


class Functions(Events):
    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.commands |= {r"\langle": self._angled, r"\lfloor": self._rounded, r"\lceil": self._rounded}

    def special(self) -> Term:
        token = self.token
        if token.kind == "letter" and token.text in ("E", EXPECTATION) and (found := self._expectation()):
            return found
        return super().special()

    def _expectation(self) -> Term | None:
        """A plain E with a number below is an elementary matrix."""
        start, is_plain = self.position, self.advance().text == "E"
        below = self._label_below()
        power = self.peek().kind == "number" or self.peek(2).kind == "number" and self.peek(3).text == "}"
        exponent = self.argument() if power and self.takes("^") else None
        is_elementary = is_plain and self.sees("(") and below and all(c in "0123456789ijn " for c in below[0].name)
        if self.sees(*CLOSERS) and not is_elementary and not (is_plain and self.peek().kind == "begin"):
            found: Term = Apply(Sym("E", below), *self.listed())
        elif not is_plain and self.starts_factor():
            factors = [self.power()]
            while self.starts_factor() and self.token.text != EXPECTATION:
                factors.append(self.power())
            found = Apply(Sym("E", below), (Mul(tuple(factors)) if len(factors) > 1 else factors[0],))
        else:
            self.position = start
            return None
        return Pow(found, exponent) if exponent else found

    def _label_below(self) -> tuple[Sym, ...]:
        if not self.takes("_"):
            return ()
        start = self.position
        self.split_digit()
        self.skip_group()
        kept = (each for each in self.tokens[start : self.position] if each.text not in _DECORATIONS[:2])
        said = "".join(MARKS.get(each.text, each.text) for each in kept if each.text not in (r"\mathbf", r"\mathrm"))
        return (Sym(label(said), accent="label"),)

    def _angled(self) -> Term:
        first = self._after_opener()
        if self.takes(",", "|"):
            second = self.expression()
            self.expect(r"\rangle")
            return Call("inner", (first, second))
        self.expect(r"\rangle")
        return Apply(Sym("E", self._label_below()), (first,))

    def _after_opener(self) -> Term:
        self.advance()
        outer, self.open_bar = self.open_bar, ""
        body = self.expression()
        self.open_bar = outer
        return body

    def _rounded(self) -> Term:
        name = self.token.text[2:]
        return Apply(Sym(name), (self.enclosed(ENCLOSING[name][1]),))

    def is_function(self, head: Sym) -> bool:
        """Whether the name takes arguments, whatever the brackets after it hold."""
        if "arrow" in accents(head):
            return False
        if head.key in self.dialect.functions or head.name in _ALWAYS or head.name in STYLED_LATEX:
            return True
        if len(head.name) > 1 or (head.key == "E" or head.key == "D" and not head.bold) and self.peek().kind != "begin":
            return True
        of_variable = head.name in "pFMφP" and any(isinstance(x, Sym) and x.name in "XYZ" for x in head.sub)
        is_derived = "prime" in accents(head) and head.name in "FGφ"
        return of_variable or is_derived or head.name in "fgh" and head.name in self.dialect.functions

    def applied(self, head: Sym) -> Term | None:
        """f(x) is a function's value if f is known as one, or if nobody would write the product that way."""
        if self.is_rank(head) and not self.dialect.plain:
            return Call("rank", (self.atom(),))
        if self.holds_relation():
            takes_events = head.name in "PpqIDHθ1" or self.is_function(head) and head.name not in "fgh"
            return Apply(head, *self.listed()) if takes_events else None
        if self.is_function(head) or self.lists_arguments() or self._shows_arguments(head):
            return Apply(head, *self.listed())
        return None

    def _shows_arguments(self, head: Sym) -> bool:
        inside = self.inside()
        texts = [each.text for each in inside]
        if ";" in texts or any(each.kind == "text" or is_infix(each) for each in inside) or self._holds_divider():
            return True
        if self.dialect.plain or not inside or any(each.kind == "end" for each in inside):
            return False
        is_usual = head.name in _USUALLY and not (head.bold and head.name.isupper())
        if is_usual and ("+" not in texts and "-" not in texts[1:] or len(inside) == 1):
            return True
        return self._holds_one_name(head)

    def _holds_divider(self) -> bool:
        texts = [each.text for each in self.inside()]
        return bool(texts.count("|") % 2 or texts.count(r"\|") % 2 or "".join(texts).count("||") == 1)

    def _holds_one_name(self, head: Sym) -> bool:
        end = closing(self.tokens, self.position) or self.position
        if end == self.position + 2:
            return self.peek().kind in ("letter", "number")
        if head.name in "nmNabck" and self.tokens[end + 1].text == "^":  # n(x̄)²
            return False
        position, count = self.position + 1, 0
        while position < end:
            token = self.tokens[position]
            if token.text == "_" or token.text == "^" and self.tokens[position + 2].text in ("(", "'", "*", "+", "-"):
                if token.text == "^" and self.tokens[position + 2].text == "-" != self.tokens[position + 3].text != "}":
                    return False
                position = closing(self.tokens, position + 1) or position + 1
            elif token.kind == "letter":
                count += 1
            elif token.text not in _DECORATIONS and not (token.text == "^" and self.tokens[position + 1].text == "*"):
                return False
            position += 1
        return count == 1

    def marked(self, term: Term) -> Term | None:
        if isinstance(term, Sym) and self.sees("[", r"\{") and self._takes_any_bracket(term):
            return Apply(term, *self.listed())
        if not isinstance(term, Pow) or not isinstance(head := term.base, Sym) or not self.sees("(", "["):
            return None
        is_function = self.is_function(head) and head.key not in "DE"
        if term.exponent == MINUS_ONE:
            is_inverse = (head.name.islower() or head.name in "FG") and self._holds_one_name(head)
            if self.sees("(") and (is_function or is_inverse):
                return Apply(accented(head, "inverse"), *self.listed())
        elif is_function and self.sees("(") or head.name in "FGPφ" and self.sees("(") and self._holds_one_name(head):
            return replace(term, base=Apply(head, *self.listed()))
        return None

    def _takes_any_bracket(self, head: Sym) -> bool:
        if self.peek().kind == "begin":
            return False
        is_named = head.key in ("P", "D", "I", "1") and not head.bold or head.name in "PI1" and self.holds_relation()
        return (
            is_named
            or head.name == "E"
            and not head.accent
            and self.sees("[")
            or self.is_function(head)
            or self._holds_divider()
            and head.name in "pqHI"
        )

    def function_call(self, name: str) -> Term:
        if name in OPERATORS or name in SHORTHANDS:
            if self.token.kind == "sign":
                return Sym(name)
            if name == "log" and self.peek(2).text == "_" and self.takes("^"):
                power = self.argument()
                return Pow(super().function_call(name), power)
            return super().function_call(name)
        head = Sym(name, self.subscript() if self.takes("_") else ())
        exponent = self.argument() if self.peek().text != "*" and self.takes("^") else None
        found: Term = head
        if self.sees(*CLOSERS):
            found = Apply(head, *self.listed())
        elif self.starts_factor():
            found = Apply(head, (self.juxtaposed(stop_at_function=True),))
        if exponent == MINUS_ONE and isinstance(found, Apply):
            return replace(found, head=accented(head, "inverse"))
        return Pow(found, exponent) if exponent else found

    def ends_argument(self, factors: list[Term]) -> bool:
        """sin x eˣ, cos x (1 − sin x) and ln x ∫… have a second factor, which is no part of the argument."""
        if super().ends_argument(factors):
            return True
        if all(isinstance(each, Num) for each in factors):
            return False
        if self.sees("(", "["):
            return any(each.kind == "function" for each in self.inside())
        texts = [self.peek(k).text for k in range(5)]
        return self.sees(*_OPEN_OPERATORS) or texts[:2] == ["e", "^"] or texts == [r"\mathrm", *"{e}^"]
