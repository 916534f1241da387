"""The grammar of operators: sums, products, powers and brackets."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from stepsolve.limits import within
from stepsolve.model.build import MINUS_ONE, is_negative
from stepsolve.model.terms import Add, Apply, Call, Const, Frac, Group, Matrix, Mul, Neg, Num, Pow, Sym, Term
from stepsolve.syntax.cursor import Cursor, Dialect
from stepsolve.syntax.tokens import ReadError

_OPENERS = ("(", "[", "{", r"\{")
_SUPERSCRIPTS = {
    (r"\top",): "transpose",
    ("T",): "transpose",
    (r"\mathrm", "{", "T", "}"): "transpose",
    (r"\mathrm", "T"): "transpose",
    (r"\mathbf", "{", "T", "}"): "transpose",
    (r"\mathrm", "{", r"\top", "}"): "transpose",
    ("H",): "hermitian",
    (r"\mathrm", "{", "H", "}"): "hermitian",
    ("*",): "adj",
}


def quotient(top: Term, bottom: Term) -> Term:
    """A fraction; one of whole numbers in lowest terms is a number."""
    if isinstance(top, Num) and isinstance(bottom, Num) and top.places is bottom.places is None and bottom.value > 1:
        value = top.value / bottom.value
        if top.value == value.numerator and bottom.value == value.denominator:
            return Num(value)
    return Frac(top, bottom)


def negated(term: Term) -> Term:
    return Num(-term.value, term.places) if isinstance(term, Num) and term.value > 0 else Neg(term)


class Expressions(Cursor):
    """``commands`` holds the readers of the forms that start with a command; a subclass fills it."""

    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.commands: dict[str, Callable[[], Term]] = {}
        self.open_bar = ""  # the bar that would close the innermost bracket

    def special(self) -> Term:
        """A name, a function or an environment."""
        raise self.unexpected()

    def marked(self, term: Term) -> Term | None:
        """The term with a mark after it that only a looser reader knows."""
        return None

    def expression(self) -> Term:
        with self.deeper():
            terms = [self.signed(first=True)]
            while self.sees("+", "-", r"\pm"):
                terms.append(self.signed(first=False))
        return Add(tuple(terms)) if len(terms) > 1 else terms[0]

    def signed(self, first: bool) -> Term:
        sign = self.advance().text if self.sees("+", "-", r"\pm") else "+"
        with self.deeper():
            body = self.signed(True) if self.sees("+", "-") else self.product()
        if sign == "+":
            return Group(body) if is_negative(body) and not first and not isinstance(body, Mul) else body
        return negated(body) if sign == "-" else Call("pm", (body,))

    def product(self) -> Term:
        left = self.juxtaposed()
        count = 0
        while self.sees("*", "@", r"\times", r"\cdot", "/", r"\div", r"\odot"):
            within("nesting", count)
            operator = self.advance()
            if operator.text in ("/", r"\div"):
                left, count = self.divided(left, operator.at), count + 1
                continue
            right = negated(self.juxtaposed()) if self.takes("-") else self.juxtaposed()
            if operator.text == r"\odot":
                left, count = Call("hadamard", (left, right)), count + 1
                continue
            right = Group(right) if self.dialect.notes and operator.text == "*" else right
            product = Mul((left, right), "times" if operator.text == r"\times" else "cdot")
            if self.dialect.plain and operator.text in "*@":
                product = Mul(product.factors)
            if isinstance(left, Mul) and left.sign == product.sign:
                product = Mul((*left.factors, right), product.sign)
            else:
                count += 1
            left = product
        return left

    def divided(self, top: Term, at: int) -> Term:
        negative = self.takes("-")
        bottom = self.power()
        if self.dialect.slash == "tight" and self.starts_factor() and self.token.kind != "begin":
            bottom = Group(Mul((bottom, self.juxtaposed())))  # the brackets are ours, and show that we chose
        result = quotient(top, negated(bottom) if negative else bottom)
        if not self.starts_factor():
            return result
        plainly_a_coefficient = isinstance(result, Num) and (
            self.token.kind == "begin" or self.dialect.plain and (self.token.spaced or self.sees("(", r"\|", "|"))
        )
        if self.dialect.slash == "refuse" and not plainly_a_coefficient:
            raise ReadError("read.ambiguous-slash", at)
        return Mul((result, self.juxtaposed()))

    def juxtaposed(self, stop_at_function: bool = False) -> Term:
        bare_number = self.token.kind == "number"
        factors = [self.power()]
        while self.starts_factor() and not (stop_at_function and self.ends_argument(factors)):
            token = self.token
            factor = self.power()
            if bare_number and isinstance(factors[-1], Num):
                if token.kind == "number":
                    raise ReadError("read.two-numbers", token.at)
                if token.text == r"\frac" and isinstance(factor, Num) and 0 < factor.value < 1:
                    raise ReadError("read.mixed-number", token.at)
            bare_number = token.kind == "number"
            factors.append(factor)
        return Mul(tuple(factors)) if len(factors) > 1 else factors[0]

    def ends_argument(self, factors: list[Term]) -> bool:
        """Whether an argument with no brackets, of which these factors are read, ends here."""
        return self.token.kind == "function"

    def starts_factor(self) -> bool:
        token = self.token
        if token.kind == "mark":
            if token.text in ("|", r"\|"):
                return not (self.open_bar and self.open_bar in (token.text, "||")) and self.bar_closes()
            return token.text in _OPENERS or token.text in self.commands
        return token.kind in ("number", "letter", "function") or token.kind == "begin" and token.text != "cases"

    def bar_closes(self) -> bool:
        """Whether the bar here has a partner before its bracket ends; if not, it divides, as in (A|b)."""
        depth = 0
        for position in range(self.position + 1, len(self.tokens)):
            token = self.tokens[position]
            depth += (token.text in _OPENERS) - (token.text in (")", "]", "}", r"\}"))
            if depth < 0 or token.kind == "sign" and not depth:
                break
            if not depth and token.text == self.token.text:
                return True
        return False

    def power(self) -> Term:
        term = self.atom()
        for count in range(len(self.tokens)):
            within("nesting", count)
            if self.takes("^"):
                term = self.raised(term)
            elif self.takes("!"):
                term = Call("factorial", (term,))
            elif self.dialect.plain and self.takes_run(".", "T"):
                term = Call("transpose", (term,))
            elif marked := self.marked(term):
                term = marked
            elif self.sees("'") and isinstance(term, Sym) and not term.accent:
                self.advance()
                term = replace(term, accent="prime")
            elif self.sees("_") and isinstance(term, Sym) and not term.sub:
                self.advance()
                term = replace(term, sub=self.subscript())
            elif self.sees("(") and isinstance(term, Sym) and (value := self.applied(term)):
                term = value
            else:
                break
        return term

    def applied(self, head: Sym) -> Term | None:
        """f(x) is a function's value if f is known as one, or if nobody would write the product that way."""
        lone = self.peek().kind == "letter" and self.peek(2).text == ")" and not self.dialect.plain
        if self.is_rank(head) and not self.dialect.plain:
            return Call("rank", (self.atom(),))
        if head.key in self.dialect.functions or lone or self.lists_arguments():
            return Apply(head, self.arguments())
        return None

    def is_rank(self, head: Sym) -> bool:
        if head.key not in ("r", "R"):
            return False
        first = next(each for each in map(self.peek, range(1, 9)) if each.kind != "mark" or each is self.peek(8))
        return first.kind == "begin" or first.kind == "letter" and (first.text.isupper() or first.text in "αβξ")

    def lists_arguments(self) -> bool:
        depth = 0
        for position in range(self.position, len(self.tokens)):
            text = self.tokens[position].text
            depth += (text in _OPENERS) - (text in (")", "]", "}", r"\}"))
            if not depth:
                return False
            if depth == 1 and text == ",":
                return not self._closes_transposed(position)
        return False

    def _closes_transposed(self, position: int) -> bool:
        """k(1,2)^T is a multiple of a vector."""
        depth = 1
        while depth and self.tokens[position].kind != "stop":
            depth += (self.tokens[position].text == "(") - (self.tokens[position].text == ")")
            position += 1
        after = [token.text for token in self.tokens[position : position + 5]]
        return after[:1] == ["^"] and ("T" in after or r"\top" in after)

    def arguments(self) -> tuple[Term, ...]:
        closer = {"(": ")", "[": "]", r"\{": r"\}"}[self.advance().text]
        outer, self.open_bar = self.open_bar, ""
        found = [self.expression()]
        while self.takes(",", ";", "|"):
            found.append(self.expression())
        self.expect(closer)
        self.open_bar = outer
        return tuple(found)

    def raised(self, base: Term) -> Term:
        """What follows a caret."""
        for spelling, name in _SUPERSCRIPTS.items():
            if self.takes_run(*spelling) or self.takes_run("{", *spelling, "}"):
                if name == "adj" and isinstance(base, Sym) and not base.name.isupper():
                    return replace(base, accent="star")
                return self.subscripted(Call(name, (base,)), base)
        if self.takes_run("{", "+", "}") or self.takes(r"\dagger") or self.takes_run("{", r"\dagger", "}"):
            return Call("pinv", (base,))
        if self.takes_run("{", "-", "T", "}") or self.takes_run("{", "-", r"\top", "}"):
            return Call("transpose", (Pow(base, MINUS_ONE),))
        return self.exponentiated(base)

    def exponentiated(self, base: Term) -> Term:
        if self.dialect.plain:
            with self.deeper():
                return Pow(base, negated(self.power()) if self.takes("-") else self.power())
        return self.subscripted(Pow(base, self.argument()), base)

    def subscripted(self, term: Call | Pow, base: Term) -> Term:
        """x^2_i is (x_i)^2."""
        if isinstance(base, Sym) and not base.sub and self.takes("_"):
            base = replace(base, sub=self.subscript())
            return Pow(base, term.exponent) if isinstance(term, Pow) else Call(term.name, (base,))
        return term

    def subscript(self) -> tuple[Term, ...]:
        """_{ij} and _{i,j} are two indices; _{12} is one."""
        if not self.takes("{"):
            return (self.argument(),)
        start = self.position
        while self.token.kind in ("number", "letter"):
            self.advance()
        if self.position > start and self.takes("}"):
            run = self.tokens[start : self.position - 1]
            return tuple(Sym(each.text) if each.kind == "letter" else number(each.text) for each in run)
        self.position = start
        found = [self.expression()]
        while self.takes(","):
            found.append(self.expression())
        self.expect("}")
        return tuple(found)

    def argument(self) -> Term:
        """One TeX argument: a group or a single token."""
        if not self.dialect.plain:
            self.split_digit()
        if self.token.kind == "letter":
            return Sym(self.advance().text)
        return self.atom()

    def atom(self) -> Term:
        token = self.token
        if token.kind == "number":
            return number(self.advance().text)
        with self.deeper():
            if self.sees("{"):
                return self.enclosed("}")
            if self.sees("(", "[", r"\{"):
                return self.bracketed()
            if self.sees("|", r"\|"):
                return self._barred()
            if token.kind == "mark" and token.text in self.commands:
                return self.commands[token.text]()
            return self.special()

    def enclosed(self, closer: str, bar: str = "") -> Term:
        self.advance()
        outer, self.open_bar = self.open_bar, bar
        body = self.expression()
        self.expect(closer)
        self.open_bar = outer
        return body

    def bracketed(self) -> Term:
        opener = self.advance().text
        outer, self.open_bar = self.open_bar, ""
        rows, bar = [[self.expression()]], None
        while self.sees(",", ";", "|"):
            separator = self.advance().text
            if separator == ";":
                rows.append([])
            elif separator == "|":
                bar = len(rows[0])
            rows[-1].append(self.expression())
        self.expect({"(": ")", "[": "]", r"\{": r"\}"}[opener])
        self.open_bar = outer
        if len(rows) == len(rows[0]) == 1:
            return rows[0][0]
        if opener == r"\{":
            return Call("set", tuple(each for row in rows for each in row))
        if len({len(row) for row in rows}) > 1:
            raise ReadError("read.ragged", self.token.at)
        return Matrix(tuple(map(tuple, rows)), bar, inline=len(rows) == 1)

    def _barred(self) -> Term:
        if self.sees("|") and self.peek().text == "|" and self._is_double():
            self.advance()
            body = self.enclosed("|", "||")
            self.expect("|")
        elif self.sees("|"):
            return Call("abs", (self.enclosed("|", "|"),))
        else:
            body = self.enclosed(r"\|", r"\|")
        raised = self.argument() if self.peek(2).text == "_" and self.takes("^") else None
        norm = Call("norm", (body, self.argument()) if self.takes("_") else (body,))
        return Pow(norm, raised) if raised else norm

    def _is_double(self) -> bool:
        """||x|| is a norm, but ||A|B| is not."""
        for position in range(self.position + 2, len(self.tokens) - 1):
            if self.tokens[position].text == "|":
                return self.tokens[position + 1].text == "|"
        return False

    def constant(self, value: Const) -> Callable[[], Term]:
        def read() -> Term:
            self.advance()
            return value

        return read


def number(text: str) -> Num:
    """Decimals are exact: 0.1 is 1/10, and remembers that it was written with one place."""
    if text.isdecimal():
        return Num(Fraction(int(text)))
    digits, _, exponent = text.lower().partition("e")
    within("digits", abs(int(exponent or 0)))
    places = len(digits.partition(".")[2]) - int(exponent or 0)
    return Num(Fraction(text), places if places > 0 else None)
