"""The forms that start with a name, a command or an environment."""

from dataclasses import replace
from typing import Literal

from stepsolve.model.build import MINUS_ONE, ONE
from stepsolve.model.operators import OPERATORS, SHORTHANDS
from stepsolve.model.terms import Big, Call, Const, Deriv, Matrix, Num, Pow, Sym, Term, Text
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.expressions import Expressions, negated, number, quotient
from stepsolve.syntax.tokens import ReadError, slant_at
from stepsolve.syntax.vocabulary import ACCENTS, FUNCTIONS, NAMES

_MATRICES = ("matrix", "bmatrix", "pmatrix", "Bmatrix", "smallmatrix", "vmatrix", "Vmatrix", "array")


class Forms(Expressions):
    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.commands = {
            r"\frac": self.fraction,
            r"\binom": self._binomial,
            r"\sqrt": self._radical,
            r"\sum": self._big,
            r"\prod": self._big,
            r"\nabla": self._nabla,
            r"\langle": self._inner,
            r"\mathbf": self._bold,
            r"\mathrm": self._upright,
            r"\mathbb": self._reals,
            r"\arg": self._argument_of_extremum,
            r"\underbrace": self._annotated,
            r"\overbrace": self._annotated,
            r"\pi": self.constant(Const("pi")),
            r"\infty": self.constant(Const("inf")),
            r"\dots": self._dots,
        } | {f"\\{accent}": self._accented for accent in ACCENTS}

    def special(self) -> Term:
        token = self.token
        if token.kind == "letter":
            return self._name()
        if token.kind == "function":
            return self.function_call(self.advance().text)
        if token.kind == "begin" and token.text in _MATRICES:
            return self.matrix()
        if self.dialect.notes and token.kind == "text" and token.text:
            return Sym(self.advance().text)
        raise self.unexpected()

    def _name(self) -> Term:
        for name in NAMES if self.dialect.plain else ():
            if name.isupper() and self.takes_run(*name):
                return Sym(name)
        name, after = self.advance().text, self.token
        if self.dialect.plain and after.kind == "number" and after.text.isdecimal() and not after.spaced:
            return Sym(name, (number(self.advance().text),), bare=True)
        return Sym(name)

    def function_call(self, name: str) -> Term:
        under = self.argument() if name in ("log", "max", "min") and self.takes("_") else self._attached_base(name)
        if under and name != "log":
            return Call(f"{name}over", (under, self.expression()))
        exponent = self.argument() if self.takes("^") else None
        if exponent == MINUS_ONE:
            raise ReadError("read.inverse-function", self.token.at)
        if self.sees("(", "[", r"\{"):
            args = self.arguments()
        else:
            args = (self.power() if self.sees("{") else self.juxtaposed(stop_at_function=True),)
        if name in ("det", "rank") and len(args) > 1:
            args = (Matrix((args,), inline=True),)
        operator = OPERATORS.get(name) or SHORTHANDS[name]
        if len(args) + bool(under) not in operator.arity:
            raise ReadError("read.arguments", self.token.at, name=name)
        args = (*args, under) if under else args
        name = "abs" if name == "absolute" and not self.dialect.matrices else name
        found: Term = Call("ln" if name == "log" and len(args) == 1 and self.dialect.plain else name, args)
        found = operator.means(*args) if name in SHORTHANDS and operator.means else found
        return Pow(found, exponent) if exponent else found

    def _attached_base(self, name: str) -> Term | None:
        """The 10 of log10(x). No other digits may stand between a function and its bracket."""
        digits, after, start = self.token, self.peek(), self.peek(-1).at
        is_word = self.dialect.plain or self.source[start] != "\\"
        if not (is_word and self.peek(-1).kind == "function" and digits.kind == "number" and not digits.spaced):
            return None
        if after.text == "(" and name == "log":
            return number(self.advance().text)
        if after.text == "(" or name == "log" and after.kind in ("letter", "function"):
            raise ReadError("read.attached-digits", start, name=self.source[start : digits.at], digits=digits.text)
        return None

    def fraction(self) -> Term:
        self.advance()
        if found := self.derivative():
            return found
        return quotient(self.tex_argument(), self.tex_argument())

    def tex_argument(self) -> Term:
        self.split_digit()
        return self.argument()

    def _dots(self) -> Term:
        return Const("dots", slant_at(self.source, self.advance().at))

    def _binomial(self) -> Term:
        self.advance()
        return Call("binom", (self.tex_argument(), self.tex_argument()))

    def differential(self) -> Literal["partial", "d"] | None:
        if self.takes(r"\partial"):
            return "partial"
        spellings = (r"\mathrm", "{", "d", "}"), ("{", r"\mathrm", "d", "}"), (r"\mathrm", "d"), ("d",)
        return "d" if any(self.takes_run(*each) for each in spellings) else None

    def derivative(self) -> Term | None:
        start = self.position
        style = self.differential() if self.takes("{") else None
        alone = self.sees("}") and style == "d"  # d/dk with nothing after it is a quotient of letters
        if style == "d" and not self._denominator_is_differential(start, alone):
            style = None
        if not style:
            self.position = start
            return None
        if higher := self.takes("^"):
            self.argument()
        body = None if self.sees("}") else self.expression()
        self.expect("}")
        self.expect("{")
        wrt: list[Term] = []
        while self.differential():
            variable = self.power()
            # ∂x² is a second derivative only under ∂²; under ∂ it is a derivative by the square, as by σ².
            if isinstance(variable, Pow) and isinstance(variable.exponent, Num) and higher:
                wrt += [variable.base] * min(int(variable.exponent.value), 9)
            else:
                wrt.append(variable)
        if not wrt:
            raise self.unexpected()
        self.expect("}")
        return Deriv(body or self.juxtaposed(), tuple(wrt), style)

    def _denominator_is_differential(self, start: int, needs_body: bool) -> bool:
        here, self.position = self.position, start
        self.skip_group()
        found = self.takes("{")
        while found and not self.sees("}"):
            found = self.differential() == "d" and self.starts_factor() and bool(self.power())
        found = found and self.takes("}") and (not needs_body or self.starts_factor())
        self.position = here
        return found

    def _nabla(self) -> Term:
        self.advance()
        wrt: tuple[Term, ...] = ()
        second = False
        for _ in range(2):
            if self.takes("_"):
                wrt = (self.argument(),)
            elif self.takes_run("^", "2") or self.takes_run("^", "{", "2", "}"):
                second = True
        return Deriv(self.juxtaposed(), wrt, "hessian" if second else "nabla")

    def _radical(self) -> Term:
        typed = self.source[self.advance().at] == "√"
        degree = self.enclosed("]") if self.sees("[") else None
        body = self.atom() if typed else self.tex_argument()
        return Call("root", (body, degree)) if degree else Call("sqrt", (body,))

    def _big(self) -> Term:
        start = self.advance()
        index, lower, upper = None, None, None
        second: Term | None = None
        for _ in range(2):
            if self.takes("^"):
                upper = self.tex_argument()
            elif self.takes("_"):
                braced = self.takes("{")
                index = self.argument()
                second = self.argument() if braced and (self.takes(",") or self.token.kind == "letter") else None
                lower = self.expression() if braced and self.takes_run("=") else None
                if braced:
                    self.expect("}")
        body = negated(self.product()) if self.takes("-") else self.product()
        if not isinstance(index, Sym):
            raise ReadError("read.no-index", start.at)
        outer = Big("sum" if start.text == r"\sum" else "prod", index, lower or (upper and ONE), upper, body)
        return replace(outer, body=replace(outer, index=second)) if isinstance(second, Sym) else outer

    def _inner(self) -> Term:
        left = self.enclosed(",")
        right = self.expression()
        self.expect(r"\rangle")
        return Call("inner", (left, right))

    def _annotated(self) -> Term:
        self.advance()
        body = self.argument()
        if self.takes("_", "^"):
            self.skip_group()
        return body

    def _bold(self) -> Term:
        self.advance()
        body = self.argument()
        if body == ONE and self.dialect.notes:
            return Sym("1", bold=True)  # a vector of ones
        return replace(body, bold=True) if isinstance(body, Sym) else body

    def _accented(self) -> Term:
        command = self.advance()
        accent, body = ACCENTS[command.text[1:]], self.argument()
        if isinstance(body, Sym) and not body.accent:
            return replace(body, accent=accent)
        raise ReadError("read.unexpected", command.at, found=command.text)

    def _upright(self) -> Term:
        self.advance()
        start = self.position
        if self.takes("{"):
            word = ""
            while self.token.kind in ("letter", "function"):
                word += self.advance().text
            if word and self.takes("}"):
                if word in ("argmin", "argmax") and self.takes("_"):
                    return Call(word, (self.argument(), self.expression()))
                if word in FUNCTIONS or self.position == start + 3 and self.peek(-2).kind == "function":
                    return self.function_call(FUNCTIONS.get(word, word))
                if word == "d" and self.starts_factor():
                    return Call("differential", (self.power(),))
                return {"i": Const("i"), "e": Const("e")}.get(word) or Sym(word)
        self.position = start
        return self.argument()

    def _reals(self) -> Term:
        self.advance()
        letter = self.argument()
        if letter != Sym("R"):
            raise self.unexpected()
        if not self.takes("^"):
            return Call("reals", ())
        size = self.argument()
        return Call("reals", getattr(size, "factors", (size,)) if getattr(size, "sign", "") else (size,))

    def _argument_of_extremum(self) -> Term:
        start = self.advance()
        found = self.special()
        if not isinstance(found, Call) or found.name not in ("minover", "maxover"):
            raise ReadError("read.unexpected", start.at, found=start.text)
        return Call(f"arg{found.name[:3]}", found.args)

    def matrix(self) -> Term:
        begin = self.advance()
        bar = self._column_bar() if begin.text == "array" else None
        outer, self.open_bar = self.open_bar, ""
        rows: list[list[Term]] = [[]]
        while self.token.kind != "end":
            empty = self.sees("&", r"\\") or self.takes_run("{", "}")
            rows[-1].append(Text("") if empty else self.expression())
            if self.takes(r"\\"):
                rows.append([])
            elif self.peek(0).kind != "end":
                self.expect("&")
                if self.peek(0).kind == "end":
                    rows[-1].append(Text(""))
        self.advance()
        self.open_bar = outer
        rows = [row for row in rows if row and row != [Text("")]]
        if any(Const("dots") in row for row in rows):  # TeX leaves the rest of a short row blank
            width = max(map(len, rows))
            rows = [row + [Text("")] * (width - len(row)) for row in rows]
        if len({len(row) for row in rows}) != 1:
            raise ReadError("read.ragged", begin.at)
        found = Matrix(tuple(map(tuple, rows)), bar if bar and bar < len(rows[0]) else None)
        return {"vmatrix": Call("abs", (found,)), "Vmatrix": Call("norm", (found,))}.get(begin.text, found)

    def _column_bar(self) -> int | None:
        self.expect("{")
        columns = ""
        while not self.takes("}"):
            columns += self.advance().text
        left, bar, _ = columns.replace(":", "|").strip("|").partition("|")
        return len(left) if bar else None
