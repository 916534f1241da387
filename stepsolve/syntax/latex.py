"""Terms as LaTeX, in the part of it that TeX, KaTeX and MathJax all know."""

from dataclasses import dataclass
from fractions import Fraction
from string import ascii_letters
from typing import TypeGuard

from stepsolve.model import terms as t
from stepsolve.model.build import is_negative, neg
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import Lang
from stepsolve.model.terms import Term
from stepsolve.syntax.latex_notes import EVALUATIONS, applied, bound_form, evaluation
from stepsolve.syntax.latex_pieces import bracket as bracket
from stepsolve.syntax.latex_pieces import join as join
from stepsolve.syntax.names import MARKS_LATEX, OVER, RAISED, STYLED_LATEX, accents
from stepsolve.syntax.vocabulary import GREEK

_COMMANDS = {letter: f"\\{name}" for name, letter in GREEK.items()} | STYLED_LATEX | MARKS_LATEX
_CONSTANTS = {"pi": r"\pi", "e": r"\mathrm{e}", "i": r"\mathrm{i}", "inf": r"\infty", "zero": "O"}
RISING_DOTS = r"\cdot^{\cdot^{\cdot}}"
_DOTS = {"level": r"\cdots", "upright": r"\vdots", "falling": r"\ddots", "rising": RISING_DOTS}
_RAISED = {"transpose": r"\top", "hermitian": r"\mathrm{H}", "pinv": "+"}
_TEXT_ESCAPES = {char: f"\\{char}" for char in "{}#%&_$"} | {"\\": "∖", "^": "ˆ", "~": "˜"}
_TEXT_ESCAPES |= dict.fromkeys(map(chr, range(32)), " ")
_PRIME = r"\prime"
_MOST_COLUMNS = 10  # that amsmath allows in a bmatrix


@dataclass(frozen=True, slots=True)
class Style:
    """The notation of a language: E, A*, |A| and r₂−2r₁ in Chinese; I, adj A, det A and R₂ ← … in English."""

    lang: Lang = "en"
    identity: str = ""

    @property
    def identity_letter(self) -> str:
        return self.identity or ("E" if self.lang == "zh" else "I")


def decimal(value: Fraction, places: int) -> str:
    digits = str(abs(round(value * 10**places))).rjust(places + 1, "0")
    return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def _number(term: t.Num) -> str:
    if term.places is not None:
        return decimal(term.value, term.places)
    top, bottom = term.value.as_integer_ratio()
    if bottom == 1:
        return str(top)
    return f"\\frac{{{top}}}{{{bottom}}}" if top > 0 else f"-\\frac{{{-top}}}{{{bottom}}}"


def shortened(table: t.Table) -> t.Matrix:
    """A long table by its first and last rows."""
    kept = (*table.rows[: t.TABLE_HEAD], *table.rows[-t.TABLE_TAIL :])
    rows: list[tuple[Term, ...]] = [tuple(map(_as_typed, row)) for row in kept]
    rows.insert(t.TABLE_HEAD, (t.Const("dots"),) * len(rows[0]))
    return t.Matrix(tuple(rows))


def _as_typed(value: Fraction) -> t.Num:
    """A datum as a decimal, if one is exactly equal to it."""
    places = next((k for k in range(value.denominator.bit_length()) if 10**k % value.denominator == 0), None)
    return t.Num(value, places or None)


class Printer:
    """With ``pivots``, the pivots of a matrix are boxed."""

    def __init__(self, style: Style, pivots: bool = False) -> None:
        self.style, self.pivots = style, pivots
        self._rows: dict[int, tuple[tuple[Term, ...], list[str]]] = {}  # elimination shares its unchanged rows

    def __call__(self, term: Term) -> str:
        match term:
            case t.Num():
                return _number(term)
            case t.Sym():
                return self._name(term)
            case t.Const("dots", slant):
                return _DOTS[slant]
            case t.Const(name):
                return self.style.identity_letter if name == "identity" else _CONSTANTS[name]
            case t.Text(text):
                return text and rf"\text{{{''.join(_TEXT_ESCAPES.get(char, char) for char in text)}}}"
            case t.Add():
                return "".join(self.summands(term))
            case t.Neg(body):
                return "-" + self._wrapped(body, isinstance(body, t.Add) or is_negative(body))
            case t.Group(body):
                return self._wrapped(body, True)
            case t.Mul():
                return join(self.factors(term))
            case t.Frac(top, bottom):
                return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"
            case t.Pow(base, exponent):
                return self._raised(base, self(exponent))
            case t.Call(name, args):
                return self._call(name, args)
            case t.Apply():
                return applied(term, self)
            case t.Matrix():
                return self.matrix(term)
            case t.Table():
                return self.matrix(shortened(term))
            case t.Big() | t.Integral() | t.Limit():
                return bound_form(term, self, self._operand)
            case t.Deriv():
                return self._derivative(term)

    def summands(self, term: t.Add) -> list[str]:
        """Each term of a sum with its sign."""
        parts = [self._wrapped(each, isinstance(each, t.Add)) for each in term.terms]
        return [parts[0], *(part if part.startswith(("-", r"\pm")) else "+" + part for part in parts[1:])]

    def factors(self, term: t.Mul) -> list[str]:
        """Each factor of a product with the sign that stands before it."""
        parts: list[str] = []
        for position, each in enumerate(term.factors):
            last = position == len(term.factors) - 1
            wrap = (
                isinstance(each, t.Add)
                or (isinstance(each, t.Call) and each.name in ("hadamard", "pm"))
                or (position > 0 and is_negative(each))
                or (not last and _runs_on(each))
                or (isinstance(each, t.Neg) and isinstance(each.body, t.Add))
            )
            text = self._wrapped(each, wrap)
            sign = position and (term.sign or self._needed_sign(term.factors[position - 1], each, text))
            parts.append(join((f"\\{sign}" if sign else "", text)))
        return parts

    def _needed_sign(self, left: Term, right: Term, text: str) -> str:
        """The sign without which two neighbouring factors would be misread."""
        while isinstance(left, t.Mul | t.Neg):
            left = left.factors[-1] if isinstance(left, t.Mul) else left.body
        bracketed = text.startswith(("(", r"\left("))
        inner = right.base if isinstance(right, t.Pow) else right
        inner = inner.body if isinstance(inner, t.Group) else inner
        if text[:1].isdigit() or text.startswith(r"\frac") and not isinstance(right, t.Deriv):
            return "times" if isinstance(left, t.Num) and isinstance(inner, t.Num) else "cdot"
        if bracketed and isinstance(inner, t.Num) and isinstance(left, t.Num | t.Pow):
            return "times"
        if bracketed and isinstance(left, t.Sym) and (left.name in "fghprR" or not isinstance(inner, t.Add)):
            return "cdot"
        return "cdot" if isinstance(left, t.Call) and self._is_open_function(left) else ""

    def _is_open_function(self, term: t.Call) -> bool:
        """Whether the call prints with no brackets, as in det A."""
        if term.name in ("softmax", "diag"):
            return False
        return self._is_named(term.name, term.args) and len(term.args) == 1 and _is_simple(term.args[0])

    def _is_named(self, name: str, args: tuple[Term, ...]) -> bool:
        if name in EVALUATIONS:
            return False
        if name in ("det", "adj", "rank"):
            return self.style.lang == "en" and not (name == "det" and isinstance(args[0], t.Matrix))
        return operator_of(t.Call(name, args)).notation in ("command", "word")

    def _wrapped(self, term: Term, wrap: bool) -> str:
        if not wrap:
            return self(term)
        text = self(term)
        return bracket(text, "[", "]") if isinstance(term, t.Add | t.Mul) and "(" in text else bracket(text)

    def _operand(self, term: Term) -> str:
        return self._wrapped(term, isinstance(term, t.Add) or is_negative(term))

    def _raised(self, base: Term, script: str) -> str:
        match base:
            case t.Num(value, places):
                wrap = value < 0 or (value.denominator > 1 and places is None)
            case t.Sym():
                wrap = any(each in (*RAISED, "prime", "upper") or each[0] == "^" for each in accents(base))
            case t.Call(name, args):
                wrap = name not in ("abs", "norm", "inner") and (name != "det" or self._is_named(name, args))
            case _:
                wrap = not isinstance(base, t.Const | t.Group | t.Apply | t.Matrix | t.Table)
        return f"{self._wrapped(base, wrap)}^{{{script}}}"

    def _name(self, term: t.Sym) -> str:
        text = _COMMANDS.get(term.name, term.name)
        if len(term.name) > 1:
            text = rf"\mathrm{{{term.name}}}" if term.name.isascii() and term.name.isalnum() else self(t.Text(text))
        if term.bold:
            text = rf"\boldsymbol{{{text}}}"
        marks, below = accents(term), term.sub
        for each in marks:
            text = f"{OVER[each]}{{{text}}}" if each in OVER else text
        above = [
            rf"\text{{{each[1:]}}}" if each[0] == "^" and each[1:].isalnum() else RAISED.get(each, "") for each in marks
        ]
        if "upper" in marks and below:
            above[marks.index("upper")], below = f"({self(below[0])})", below[1:]
        if below:
            parts = [self(t.Sym(part.text) if _is_letter(part) else part) for part in below]
            tight = all(len(part) == 1 for part in parts) and sum(part.isdigit() for part in parts) < 2
            text += f"_{{{('' if tight else ',').join(parts)}}}"
        primes = marks.count("prime")
        script = f"^{{{join([*above, *[_PRIME] * primes])}}}" if any(above) else "'" * primes
        return join((r"\Delta" * ("delta" in marks), text, script))

    def _call(self, name: str, args: tuple[Term, ...]) -> str:
        if name == "reals":
            return r"\mathbb{R}" + (f"^{{{self(t.Mul(args, 'times'))}}}" if args else "")
        if name in EVALUATIONS:
            return evaluation(name, args, self)
        first, operator = args[0], operator_of(t.Call(name, args))
        if operator.notation == "raised":
            return self._raised(first, _RAISED[name])
        if name in ("abs", "det") and isinstance(first, t.Matrix) and not first.inline:
            return self.matrix(first, "vmatrix")
        if name in ("det", "adj", "rank") and self.style.lang == "zh":
            if name == "rank":
                return "r" + (self(first) if isinstance(first, t.Matrix) and first.inline else bracket(self(first)))
            return self._raised(first, "*") if name == "adj" else self._call("abs", args)
        parts = list(map(self, args))
        match name:
            case "sqrt":
                return rf"\sqrt{{{parts[0]}}}"
            case "root":
                return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
            case "abs":
                nested = parts[0].startswith("-") or "|" in parts[0]
                return join((r"\left|", f"{{{parts[0]}}}", r"\right|")) if nested else bracket(parts[0], "|", "|")
            case "norm":
                return bracket(parts[0], r"\|", r"\|") + "".join(f"_{{{part}}}" for part in parts[1:])
            case "binom":
                return rf"\binom{{{parts[0]}}}{{{parts[1]}}}"
            case "conj":
                return rf"\overline{{{parts[0]}}}"
            case "inner":
                return bracket(",".join(parts), r"\langle", r"\rangle")
            case "set":
                return bracket(",".join(parts), r"\{", r"\}")
            case "interval":
                return bracket(",".join(parts), "[", "]")
            case "factorial":
                return self._wrapped(first, not _is_simple(first)) + "!"
            case "hadamard":
                second = self._wrapped(args[1], True) if isinstance(args[1], t.Mul) else self._operand(args[1])
                return join((self._operand(first), r"\odot", second))
            case "pm":
                return join((r"\pm", self._operand(first)))
            case "differential":
                return r"\mathrm{d}" + self._wrapped(first, not isinstance(first, t.Sym))
            case "minover" | "maxover":
                return f"\\{name[:3]}_{{{parts[0]}}}{parts[1]}"
            case "argmin" | "argmax":
                return rf"\arg\{name[3:]}_{{{parts[0]}}}{parts[1]}"
        word = operator.spellings.partition(" ")[0] or name
        head = f"\\{word}" if operator.notation == "command" else rf"\operatorname{{{word}}}"
        if name == "log" and len(args) == 2:
            head, parts = f"{head}_{{{parts[1]}}}", parts[:1]
        if self._is_open_function(t.Call(name, args)) or isinstance(first, t.Matrix) and len(args) == 1:
            return join((head, parts[0]))
        return head + (bracket(",".join(parts), r"\{", r"\}") if name in ("max", "min") else bracket(",".join(parts)))

    def _derivative(self, term: t.Deriv) -> str:
        named = isinstance(term.body, t.Sym | t.Apply)
        body = self._wrapped(term.body, not named and not isinstance(term.body, t.Group | t.Big | t.Pow | t.Call))
        if term.style in ("nabla", "hessian"):
            below = "".join(f"_{{{self(each)}}}" for each in term.wrt)
            return join((r"\nabla", below, "^{2}" * (term.style == "hessian"), body))
        d = r"\partial" if term.style == "partial" else r"\mathrm{d}"
        order = f"^{{{len(term.wrt)}}}" * (len(term.wrt) > 1)
        if len(set(term.wrt)) == 1 and order:
            bottom = join((d, self._raised(term.wrt[0], str(len(term.wrt)))))
        else:
            bottom = join(part for each in term.wrt for part in (d, self(each)))
        if named:
            return rf"\frac{{{join((d, order, body))}}}{{{bottom}}}"
        return rf"\frac{{{d}{order}}}{{{bottom}}}{body}"

    def matrix(self, term: t.Matrix, environment: str = "bmatrix") -> str:
        if term.inline:
            parts = list(map(self, term.rows[0]))
            signs = ["", *(r"\mid" if k == term.bar else "," for k in range(1, len(parts)))]
            return bracket(join(piece for pair in zip(signs, parts, strict=True) for piece in pair))
        rows = list(map(self._cells, term.rows))
        for i, j in term.pivots if self.pivots else ():
            size = r"\textstyle " if r"\frac" in rows[i][j] else ""
            rows[i] = [*rows[i][:j], rf"\boxed{{{size}{rows[i][j]}}}", *rows[i][j + 1 :]]
        body, count = r"\\".join(map("&".join, rows)), len(rows[0])
        if term.bar is None and count <= _MOST_COLUMNS:
            return rf"\begin{{{environment}}}{body}\end{{{environment}}}"
        columns = "c" * count if term.bar is None else "c" * term.bar + "|" + "c" * (count - term.bar)
        opener, closer = "[]" if environment == "bmatrix" else "||"
        return rf"\left{opener}\begin{{array}}{{{columns}}}{body}\end{{array}}\right{closer}"

    def _cells(self, row: tuple[Term, ...]) -> list[str]:
        if id(row) not in self._rows:
            cells = [_number(each) if type(each) is t.Num else self(each) for each in row]
            if cells.count(r"\cdots") == len(cells):
                cells = [r"\vdots"] * len(cells)
            if cells[0].startswith("["):  # after a line break, TeX would take it for a length
                cells[0] = f"{{{cells[0]}}}"
            self._rows[id(row)] = (row, cells)
        return self._rows[id(row)][1]


def _is_letter(term: Term) -> TypeGuard[t.Text]:
    """A label of one letter, as in S_b, is set like any other letter."""
    return isinstance(term, t.Text) and len(term.text) == 1 and (term.text in _COMMANDS or term.text in ascii_letters)


def _is_simple(term: Term) -> bool:
    return isinstance(term, t.Sym | t.Const) or (
        isinstance(term, t.Num) and term.value.denominator == 1 and not is_negative(term)
    )


def _runs_on(term: Term) -> bool:
    """Whether the term would swallow a factor written after it."""
    if isinstance(term, t.Mul):
        return _runs_on(term.factors[-1])
    if isinstance(term, t.Neg):
        return _runs_on(neg(term))
    if isinstance(term, t.Deriv):
        return term.style in ("nabla", "hessian") or not isinstance(term.body, t.Sym | t.Apply)
    return isinstance(term, t.Big | t.Limit | t.Integral)


def latex(term: Term, style: Style | None = None) -> str:
    return Printer(style or Style())(term)
