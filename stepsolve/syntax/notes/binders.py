"""Sums, products and extrema, with whatever is written under them."""

from dataclasses import replace
from typing import Literal, NamedTuple

from stepsolve.model.build import ONE
from stepsolve.model.terms import Apply, Big, Call, Const, Matrix, Mul, Num, Sym, Term, names_in
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.names import INFIX
from stepsolve.syntax.notes.events import joined
from stepsolve.syntax.notes.functions import Functions
from stepsolve.syntax.tokens import ReadError

_EXTREMA = {"max": "maxover", "sup": "maxover", "min": "minover", "inf": "minover"}
_EXTREMA |= {name: name for name in ("argmin", "argmax")}


class Range(NamedTuple):
    symbol: Sym
    lower: Term | None = None
    upper: Term | None = None
    condition: Term | None = None


class Binders(Functions):
    def __init__(self, source: str, dialect: Dialect) -> None:
        super().__init__(source, dialect)
        self.commands |= {r"\sum": self._sum, r"\prod": self._sum, r"\arg": self._argument_of}
        self.commands |= {r"\iint": self.integral, r"\iiint": self.integral}

    def below(self) -> list[Term]:
        r"""The items of a subscript, between commas or on the lines of a \substack."""
        if not self.takes("{"):
            return [self.argument()]
        outer, self.open_bar = self.open_bar, ""
        stacked = self.takes_run(r"\substack", "{")
        found = [self.event()]
        while self.takes(",", ";", r"\\", ":", r"\atop"):
            found.append(self.event())
        for _ in range(1 + stacked):
            self.expect("}")
        self.open_bar = outer
        return found

    def bound(self) -> Term:
        """The x = 0 under an integral is its lower bound; any other relation is a region."""
        match self.below() if self.sees("{") else [super().bound()]:
            case [Apply(Sym("="), (Sym(), value))]:
                return value
            case items:
                return joined("∩", items)

    def _sum(self) -> Term:
        start = self.advance()
        items: list[Term] = []
        upper = None
        for _ in range(2):
            if self.takes("^"):
                upper = self.tex_argument()
            elif self.takes("_"):
                items = self.below()
        written = " ".join(self.source[start.at : self.token.at].split())
        body = self.signed(first=True)
        if not items or len(items) == 1 and isinstance(items[0], Num):
            ranges = [Range(_only_index(body, start.at), *items[:1])]
        elif not (ranges := _ranges(items)):
            raise ReadError("read.range", start.at, found=written[:60])
        op: Literal["sum", "prod"] = "sum" if start.text == r"\sum" else "prod"
        body, after = _before_same_index(body, ranges[0].symbol) if op == "prod" else (body, None)
        for each in reversed(ranges):
            top = each.upper or upper
            body = Big(op, each.symbol, each.lower or (top and ONE), top, body, each.condition)
        return Mul((body, after)) if after else body

    def _argument_of(self) -> Term:
        self.advance()
        under = self.below() if self.takes("_") else []
        if self.token.kind == "function" and self.token.text in ("max", "min", "sup", "inf"):
            return self._extremum("arg" + _EXTREMA[self.advance().text][:3], under)
        return Apply(Sym("arg"), (self.power(),))

    def function_call(self, name: str) -> Term:
        if name not in _EXTREMA:
            return super().function_call(name)
        if self.sees("_") or name.startswith("arg"):
            return self._extremum(_EXTREMA[name], [])
        self.takes(r"\quad")
        found = super().function_call(name)
        is_of_set = isinstance(found, Call) and len(found.args) == 1  # the greatest of one thing is not that thing
        return Apply(Sym(name), found.args) if is_of_set and isinstance(found, Call) else found

    def _extremum(self, name: str, under: list[Term]) -> Term:
        under = self.below() if self.takes("_") else under
        self.takes(r"\quad")
        variables = [each for item in under for each in names_in(_subject(item))]
        body = self.reaching(variables, whole=name.startswith("arg"))
        if not under:
            return Apply(Sym(name), (body,))
        return Call(name, (Matrix((tuple(under),), inline=True) if len(under) > 1 else under[0], body))


def _before_same_index(body: Term, index: Sym) -> tuple[Term, Term | None]:
    """∏ᵢ xᵢ ∏ᵢ yᵢ is two products side by side."""
    if not isinstance(body, Mul):
        return body, None
    *first, last = body.factors
    head = last.factors[0] if isinstance(last, Mul) else last
    if not isinstance(head, Big) or head.index != index:
        return body, None
    return Mul(tuple(first), body.sign) if len(first) > 1 else first[0], last


def _subject(item: Term) -> Term:
    is_relation = isinstance(item, Apply) and item.head.name in INFIX - {"∩"}
    return item.args[0] if is_relation and isinstance(item, Apply) else item


def _only_index(body: Term, at: int) -> Sym:
    below = {each for name in names_in(body) for each in name.sub if isinstance(each, Sym)}
    indices = {each for each in below if not each.accent}
    if len(indices) != 1:
        raise ReadError("read.no-index", at)
    return indices.pop()


def _letters(term: Term) -> list[Sym]:
    """The names in i, in ij and in (x, y); none if it is anything else."""
    parts = term.factors if isinstance(term, Mul) else term.rows[0] if isinstance(term, Matrix) else (term,)
    names = [each for each in parts if isinstance(each, Sym)]
    return names if len(names) == len(parts) else []


def _ranges(items: list[Term]) -> list[Range]:
    """The indices from the outermost in, or none if the items do not show them."""
    match items:
        case [Apply(Sym("="), (Sym() as index, first)), *between, Const("dots"), last] if _counts(first, between):
            return [Range(index, first, last)]
    ranges: list[Range] = []
    waiting: list[Sym] = []
    for item in items:
        if letters := _letters(item):
            waiting += letters
            continue
        if not isinstance(item, Apply) or item.head.name not in INFIX:
            return []
        known = {each.symbol for each in ranges}
        letters = [each for each in _letters(item.args[0]) if each not in known]
        if item.head.name == "=" and letters and not set(letters) & set(waiting):
            ranges += [Range(each, item.args[1]) for each in (*waiting, *letters)]
        elif not waiting and not ranges and (chained := _chained(item)):
            ranges += chained
        elif item.head.name == "∈" and letters and not set(letters) & set(waiting):
            ranges += [Range(each, condition=replace(item, args=(each, item.args[1]))) for each in waiting]
            ranges += [*map(Range, letters[:-1]), Range(letters[-1], condition=item)]
        else:
            ranges += map(Range, waiting or ([] if known & set(names_in(item)) else letters))
            if not ranges:
                return []
            earlier = ranges[-1].condition
            ranges[-1] = ranges[-1]._replace(condition=joined("∩", [earlier, item] if earlier else [item]))
        waiting = []
    return [*ranges, *map(Range, waiting)]


def _counts(first: Term, between: list[Term]) -> bool:
    """Whether 1, 2, …, n goes by ones."""
    if not between:
        return True
    return isinstance(first, Num) and between == [Num(first.value + k + 1) for k in range(len(between))]


def _chained(item: Apply) -> list[Range]:
    """1 ≤ i ≤ n and 1 ≤ i < j ≤ n."""
    links = [each for each in item.args if isinstance(each, Apply) and each.head.name in ("<", "≤", "≠")]
    if item.head.name != "∩" or len(links) != len(item.args):
        return []
    indices = [each.args[1] for each in links[:-1] if isinstance(each.args[1], Sym)]
    if len(indices) != len(links) - 1 or links[0].head.name == "≠" or links[-1].head.name == "≠":
        return []
    ranges = [Range(each, links[0].args[0], links[-1].args[1]) for each in indices]
    rest: list[Term] = [each for k, each in enumerate(links) if each.head.name != "≤" or 0 < k < len(links) - 1]
    return [*ranges[:-1], ranges[-1]._replace(condition=joined("∩", rest) if rest else None)]
