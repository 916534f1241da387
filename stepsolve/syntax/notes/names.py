"""Names in notes: accents, and the scripts that are labels and no powers or indices."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from stepsolve.model.terms import Apply, Call, Const, Frac, Matrix, Mul, Num, Pow, Sym, Term, names_in, walk
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.expressions import negated, number
from stepsolve.syntax.layout import closing
from stepsolve.syntax.names import MARKS, OVER, OVER_COMPOUNDS, RAISED, accented, accents, label
from stepsolve.syntax.reader import Statements
from stepsolve.syntax.tokens import ReadError, Token
from stepsolve.syntax.vocabulary import ACCENTS

INDICES = "ijklmnpqrstdKLMN"
_ACCENTS = {f"\\{command}": accent for command, accent in ACCENTS.items()} | {
    command: accent for accent, command in OVER.items()
}
_RAISED = {mark: accent for accent, mark in RAISED.items()}
_ONLY_IN_LABELS = (":", "|", r"\setminus", "*")
_UNSEEN = ("{", "}", ",", r"\mathrm", r"\mathbf", r"\mathbb", r"\quad")
_LONE_UPPER_INDEX = re.compile(r"\^\s*\{\s*(?:\\left)?\(\s*\w\s*(?:\\right)?\)")


class Names(Statements):
    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.commands |= dict.fromkeys(_ACCENTS, self._under_accent)

    @cached_property
    def _running(self) -> set[str]:
        """The letters that are the index or a bound of a sum, or the variable of a limit."""
        found: set[str] = set()
        tokens = self.tokens
        for position, token in enumerate(tokens):
            if token.kind == "mark" and token.text in (r"\sum", r"\prod", r"\lim"):
                while position + 3 < len(tokens) and tokens[position + 1].text in ("_", "^"):
                    start, position = position + 2, closing(tokens, position + 2) or position + 2
                    script = tokens[start : position + 1]
                    end = next((k for k, each in enumerate(script) if each.text in ("in", "to")), len(script))
                    found |= {each.text for each in script[:end] if each.kind == "letter"}
        return found

    def special(self) -> Term:
        if self.token.text != "Δ":
            return super().special()
        after = self.peek()
        is_letter = after.kind == "letter" and len(after.text) == 1 or after.text in (r"\mathbf", r"\hat", r"\bar")
        if not is_letter or self._is_diagonal():
            return super().special()
        start = self.position
        self.advance()
        if isinstance(name := self.atom(), Sym):
            return accented(name, "delta")
        self.position = start + 1
        return Sym("Δ")

    def _is_diagonal(self) -> bool:
        """The Δ of U Δ Vᵀ is a matrix."""
        before, after = self.tokens[max(0, self.position - 2) : self.position], map(self.peek, range(1, 4))
        follows = any(each.kind == "letter" and each.text.isupper() for each in before)
        is_factor = follows and (before[-1].kind == "letter" or before[-1].text == "}")
        return is_factor and next((each.text for each in after if each.kind == "letter"), "").isupper()

    def _under_accent(self) -> Term:
        command = self.advance()
        accent, start = _ACCENTS[command.text], self.position
        body = self.argument()
        if isinstance(body, Sym):
            return replace(body, bold=True) if accent == "arrow" and len(body.name) == 1 else accented(body, accent)
        if accent == "arrow":
            spelled = (each.text for each in self.tokens[start : self.position] if each.kind != "mark")
            return Sym("".join(spelled), accent=accent)
        if accent not in OVER_COMPOUNDS:
            raise ReadError("read.not-here", command.at, found=command.text)
        return Apply(Sym(OVER_COMPOUNDS[accent]), (body,))

    def subscript(self) -> tuple[Term, ...]:
        """The w of S_w is a label, which stays when w is varied. An accent that is not printed keeps it apart."""
        start = self.position
        end = closing(self.tokens, start) if self.sees("{") else start if self.token.kind != "stop" else None
        if end is None:
            return super().subscript()
        inside = self.tokens[start + 1 : end] if end > start else [self.token]
        texts = [each.text for each in inside]
        is_label = len(inside) == 1 and inside[0].kind == "function" or any(each in _ONLY_IN_LABELS for each in texts)
        is_label = is_label or r"\cdot" in texts and not any(each in ("+", "-", "(") for each in texts)
        if not is_label and not (texts[:1] == ["("] and closing(inside, 0) == len(inside) - 1):
            try:
                return tuple(map(self._settled, super().subscript()))
            except ReadError:
                if end == start and texts[0] not in ("+", "-", *MARKS) or not inside:
                    raise
                end = closing(self.tokens, start) or start
        self.position = end + 1
        return tuple(self._piece(each) for each in inside if each.kind != "mark" or each.text not in _UNSEEN)

    def _piece(self, token: Token) -> Term:
        """One token of a subscript that is no expression, such as i• or +−."""
        if token.kind == "number":
            return number(token.text)
        if token.kind == "letter":
            return self._settled(Sym(token.text))
        return Sym(MARKS.get(token.text) or label(token.text), accent="label")

    def _settled(self, part: Term) -> Term:
        if isinstance(part, Matrix):
            return Sym("".join(each.name for each in names_in(part)) or "0", accent="label")
        if isinstance(part, Sym) and not part.sub and part.name not in (*INDICES, *self._running):
            return part if part.accent else replace(part, name=label(part.name), accent="label")
        return part

    def primed(self, base: Term, count: int) -> Term:
        """y″ is the derivative of y′, but f″ before its argument is a name."""
        if isinstance(base, Sym) and (self.sees("(") and count > 1 and not base.name.isupper() or self._is_slope(base)):
            for _ in range(count):
                base = accented(base, "prime")
            return base
        for _ in range(count):
            is_name = isinstance(base, Sym) and "prime" not in accents(base)
            base = accented(base, "prime") if is_name and isinstance(base, Sym) else Call("prime", (base,))
        return base

    def _is_slope(self, base: Sym) -> bool:
        return base.name in "FGΦ" and self.sees("(") or self.sees("_") or base.name in "fgz" and bool(base.sub)

    def primes(self) -> int:
        count = 0
        while self.takes("'"):
            count += 1
        return count

    def raised(self, base: Term) -> Term:
        start = self.position
        braced = self.takes("{")
        if (count := self.primes()) and (not braced or self.takes("}")):
            return self.primed(base, count)
        self.position = start
        if self.takes(r"\circ") or self.takes_run("{", r"\circ", "}"):
            return Frac(Mul((base, Const("pi"))), Num(Fraction(180)))
        if isinstance(base, Sym) and (name := self._labelled_above(base)):
            return name
        if _is_number(base) and self.peek(braced).text in ("T", "H", r"\mathrm"):
            return Pow(base, self.argument())
        if self.sees("+") and self.peek().kind != "number":
            self.advance()
            return Call("pinv", (base,))
        return super().raised(base)

    def _labelled_above(self, base: Sym) -> Sym | None:
        braced = self.sees("{")
        if braced and self.peek().text == "(":
            return self._with_upper_index(base)
        token, after = self.peek(braced), self.peek(braced + 1)
        if braced and after.text != "}":
            return None
        if token.kind == "text" or token.kind in ("letter", "function") and len(token.text) > 1 and braced:
            accent = "^" + label(token.text).replace("-", " ")
        elif token.kind == "mark" and token.text in _RAISED:
            accent = _RAISED[token.text]
        else:
            return None
        is_operator = accent in ("plus", "star") and base.name.isupper()  # a pseudoinverse or an adjugate
        if is_operator or accent in ("plus", "minus") and not braced and self._is_signed_exponent(base, after):
            return None
        self.position += 3 if braced else 1
        return accented(base, accent)

    def _is_signed_exponent(self, base: Sym, after: Token) -> bool:
        """A^-1 and e^-x, against m^- x."""
        is_open = after.kind == "letter" or after.text == "("
        return after.kind == "number" or is_open and (base.name == "e" or self.dialect.plain or base.name.isupper())

    def _with_upper_index(self, base: Sym) -> Sym | None:
        """x^{(i)} and w^{(t+1)} are names; x^{(n−1)} is a power unless such names stand beside it."""
        end = closing(self.tokens, self.position + 1)
        if end is None or self.tokens[end + 1].text != "}" or base.name == "e":
            return None
        inside = self.tokens[self.position + 2 : end]
        is_step = len(inside) == 3 and inside[1].text in "+-" and inside[2].kind == "number"
        is_usual = is_step and (inside[0].text in "tkl" or base.name in "fgy")
        if len(inside) != 1 and not is_usual and not (is_step and _LONE_UPPER_INDEX.search(self.source)):
            return None
        index = self.atom()
        below = self.subscript() if not base.sub and self.takes("_") else ()
        return accented(replace(base, sub=(index, *base.sub, *below)), "upper")

    def exponentiated(self, base: Term) -> Term:
        if self.takes("-"):
            return Pow(base, negated(self.power() if self.dialect.plain else self.argument()))
        if self.token.kind == "number" and len(self.token.text) == 1 and self.peek().text == "^":
            with self.deeper():
                return Pow(base, self.power())  # a tower is read from the top
        if self.token.kind == "number" and len(self.token.text) > 1 and self.peek().text != "^":
            return Pow(base, self.atom())  # nobody means 2¹·0 by 2^10
        return super().exponentiated(base)


def _is_number(term: Term) -> bool:
    """0ᵀ and 1ᵀ are rows of zeros and of ones."""
    if isinstance(term, Num):
        return term.value not in (0, 1)
    return not any(isinstance(each, Sym | Matrix | Call | Apply | Const) for each in walk(term))
