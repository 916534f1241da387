"""Integrals and limits: where the body ends, and what the variable is."""

from typing import Literal

from stepsolve.model.build import ONE
from stepsolve.model.terms import Add, Apply, Deriv, Integral, Limit, Mul, Sym, Term, mentions, names_in
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.expressions import quotient
from stepsolve.syntax.forms import Forms
from stepsolve.syntax.layout import closing, is_relation, nesting
from stepsolve.syntax.tokens import ReadError

Differential = tuple[Sym, Term | None]  # the variable, and the slope of what stands after d if that is more than a name
_AFTER_D = ("(", "{", r"\mathbf", r"\mathrm", r"\frac", r"\sqrt", r"\hat", r"\bar", r"\tilde")
_BINDERS = (r"\lim", r"\int", r"\iint", r"\iiint", r"\arg", "max", "min", "sup", "inf")
_ENDS = (",", ";", "&", r"\\", r"\quad")


class Calculus(Forms):
    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.commands |= {r"\int": self.integral, r"\lim": self._limit}
        self.integrals: list[list[Differential]] = []  # for each open integral, the differentials met so far

    def starts_factor(self) -> bool:
        return not (self.integrals and self._sees_differential()) and super().starts_factor()

    def _sees_differential(self) -> bool:
        start = self.position
        found = self.differential() == "d" and (self.token.kind in ("letter", "function") or self.sees(*_AFTER_D))
        if found and self.sees("(") and self.position == start + 1:  # d(x, y) dx has a function named d
            end = closing(self.tokens, self.position)
            found = end is not None and self.tokens[end + 1].text not in ("d", r"\mathrm")
        self.position = start
        return found

    def integral(self) -> Term:
        start = self.advance()
        lower = upper = None
        for _ in range(2):
            if self.takes("_"):
                lower = self.bound()
            elif self.takes("^"):
                upper = self.bound()
        if upper and not lower:
            raise ReadError("read.expected", start.at, wanted="_")
        body, differentials = self._integrand(start.at)
        while (start.text != r"\int" or not self.integrals) and self._sees_differential():
            differentials.append(self._variable())
        if len(differentials) == 1:
            body = self._with_later_factors(body, differentials[0][0])
        for variable, slope in differentials:
            factors = tuple(filter(None, (body, slope))) or (ONE,)
            body = Integral(variable, lower, upper, Mul(factors) if len(factors) > 1 else factors[0])
        assert body is not None
        return body

    def bound(self) -> Term:
        return self.tex_argument()

    def _integrand(self, at: int) -> tuple[Term | None, list[Differential]]:
        found: list[Differential] = []
        terms: list[Term] = []
        self.integrals.append(found)
        try:
            while not found and not self._sees_differential():
                if terms and not self.sees("+", "-"):
                    if self.token.kind != "mark" or nesting(self.token) < 0 or self.sees(*_ENDS, "."):
                        raise ReadError("read.no-differential", at)
                    raise self.unexpected()
                terms.append(self.signed(first=not terms))
        finally:
            self.integrals.pop()
        if found and len(terms) > 1:  # ∫a + dx/x
            raise ReadError("read.no-differential", at)
        return Add(tuple(terms)) if len(terms) > 1 else next(iter(terms), None), found or [self._variable()]

    def _with_later_factors(self, body: Term | None, variable: Sym) -> Term | None:
        """In ∫dx f and in ∫x dx ∫₀ˣ y dy, the body goes on after the differential."""
        if body is None:
            return self.product() if self.starts_factor() else None
        if self.sees(r"\int") and self._is_free_ahead(variable):
            return Mul((body, self.atom()))
        return body

    def _is_free_ahead(self, variable: Sym) -> bool:
        """Whether the integrals that start here have the variable, other than as their own."""
        texts = [each.text for each in self.tokens[self.position : self._summand_end(self.position, r"\int")]]
        places = [k for k, text in enumerate(texts) if text == variable.name]
        is_own = any(texts[k - 1] == "d" or texts[k - 2 : k] == ["d", "}"] for k in places)
        return bool(places) and not is_own

    def _variable(self) -> Differential:
        start = self.token.at
        self.differential()
        self.integrals.append([])
        try:
            moved = self.power()
        finally:
            self.integrals.pop()
        if isinstance(moved, Sym):
            return moved, None
        names = {name for name in names_in(moved) if name != Sym("e")}
        if len(names) != 1 or isinstance(moved, Apply) and moved.bar:
            raise ReadError("read.which-variable", start, found=self.source[start : self.token.at].strip()[:30])
        variable = names.pop()
        return variable, Deriv(moved, (variable,), "d")

    def fraction(self) -> Term:
        """Under an integral sign, the differential may close a numerator."""
        if not self.integrals or self.integrals[-1] or self.peek().text != "{":
            return super().fraction()
        self.advance()
        if found := self.derivative():
            return found
        self.advance()
        top = ONE if self._sees_differential() else self.expression()
        while self._sees_differential():
            self.integrals[-1].append(self._variable())
        self.expect("}")
        return quotient(top, self.tex_argument())

    def _limit(self) -> Term:
        start = self.advance()
        if not self.takes_run("_", "{"):
            raise ReadError("read.no-approach", start.at)
        end = closing(self.tokens, self.position - 1)
        variable = self.power()
        if end is None or not isinstance(variable, Sym) or self.token.text != "to":
            raise ReadError("read.no-approach", start.at)
        self.advance()
        point, side = self._approach()
        return Limit(variable, point, side, self.reaching([variable]))

    def _approach(self) -> tuple[Term, Literal["", "+", "-"]]:
        """The point and the side, as in 0⁺ or 0+, with the closing brace."""
        whole, end = self.tokens, self.position
        while whole[end].text != "}" and whole[end].kind != "stop":
            end = (closing(whole, end) or end) + 1 if nesting(whole[end]) > 0 else end + 1
        written = "".join(each.text for each in whole[self.position : end])
        endings = (each.replace("±", sign) for each in ("^{±}", "^±", "_{±}", "_±", "±") for sign in "+-")
        ending = next((each for each in endings if written.endswith(each)), "")
        self.tokens = [*whole[: end - len(ending)], *whole[end:]]
        try:
            point = self.expression()
            self.expect("}")
        finally:
            self.tokens, self.position = whole, min(end + 1, len(whole) - 1)
        return point, "+" if "+" in ending else "-" if ending else ""

    def reaching(self, variables: list[Sym], whole: bool = False) -> Term:
        """The body of what binds the variables: it takes in later summands as far as those have one of them.

        It takes all of them if it is to be ``whole``, or if the first does not show a variable either.
        """
        terms = [self.signed(first=True)]
        whole = whole or not any(mentions(terms[0], each) for each in variables)
        letters, position, count, kept = {each.name for each in variables}, self.position, 0, 0
        while self.tokens[position].kind == "mark" and self.tokens[position].text in ("+", "-"):
            start, position = position, self._summand_end(position + 1)
            texts = {each.text for each in self.tokens[start:position]}
            if not texts.isdisjoint(_BINDERS):
                break
            count += 1
            kept = count if whole or not texts.isdisjoint(letters) else kept
        while len(terms) <= kept and self.sees("+", "-"):
            terms.append(self.signed(first=False))
        return Add(tuple(terms)) if len(terms) > 1 else terms[0]

    def _summand_end(self, position: int, opener: str = "") -> int:
        """Where the summand that starts here ends. After an ``opener``, a sign before the first d is inside it."""
        depth, inside = 0, False
        while (token := self.tokens[position]).kind != "stop":
            depth += nesting(token)
            inside = token.text == opener or inside and token.text != "d"
            ends = is_relation(token) or token.text in _ENDS or token.text in ("+", "-") and not inside
            if depth < 0 or ends and not depth:
                break
            position += 1
        return position
