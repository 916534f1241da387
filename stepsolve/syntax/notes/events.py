"""What brackets hold in notes besides values: relations, operations on sets, words, and the bar of p(y | x)."""

from itertools import pairwise

from stepsolve.model.terms import Apply, Sym, Term
from stepsolve.syntax.layout import closing, nesting, outermost
from stepsolve.syntax.names import RELATIONS, SET_OPERATIONS, label
from stepsolve.syntax.notes.names import Names
from stepsolve.syntax.tokens import Token

CLOSERS = {"(": ")", "[": "]", r"\{": r"\}"}
_DIVIDERS = (",", ";", "|", r"\|", ":", "&", r"\\")
_MOST_BARS = 20  # that are counted in one list
_JOINING = {"and": "∧", "且": "∧", "or": "∨", "或": "∨"}
_RELATIONS = frozenset(RELATIONS.values())


def is_infix(token: Token) -> bool:
    if token.kind == "text":
        return token.text in _JOINING
    return token.kind in ("sign", "mark") and (token.text in RELATIONS or token.text in SET_OPERATIONS)


def joined(sign: str, parts: list[Term]) -> Term:
    return Apply(Sym(sign), tuple(parts)) if len(parts) > 1 else parts[0]


class Events(Names):
    def inside(self) -> list[Token]:
        """The outermost tokens in the bracket that opens here."""
        end = closing(self.tokens, self.position)
        return outermost(self.tokens[self.position + 1 : end]) if end else []

    def holds_relation(self) -> bool:
        return any(each.kind == "sign" for each in self.inside())

    def event(self, with_words: bool = True) -> Term:
        """A value, or values joined by relations and operations on sets."""
        operand = self._operand if with_words else self.expression
        operands, signs = [operand()], []
        while is_infix(self.token):
            text = self.advance().text
            signs.append(RELATIONS.get(text) or _JOINING.get(text) or SET_OPERATIONS[text])
            operands.append(operand())
        return _grouped(operands, signs)

    def _operand(self) -> Term:
        if self.takes(r"\neg"):
            with self.deeper():
                return Apply(Sym("¬"), (self._operand(),))
        end, depth, has_words = self.position, 0, False
        is_quantified = self.sees(r"\exists", r"\forall")
        while (token := self.tokens[end]).kind != "stop":
            depth += nesting(token)
            divides = is_infix(token) or token.kind == "mark" and token.text in _DIVIDERS
            if depth < 0 or not depth and divides and not is_quantified:
                break
            has_words, end = has_words or not depth and token.kind == "text", end + 1
        run = self.tokens[self.position : end]
        if has_words or is_quantified or len(run) == 1 and run[0].text in ("+", "-", r"\cdot"):
            self.position = end
            said = " ".join(each.text for each in run if each.text not in ("{", "}", r"\quad"))
            return Sym("•" if said == r"\cdot" else label(said))
        return self.expression()

    def listed(self) -> tuple[tuple[Term, ...], int | None]:
        """What stands between the brackets that open here, and how much of it is left of a bar."""
        closer = CLOSERS[self.advance().text]
        outer, self.open_bar = self.open_bar, ""
        found, bar = [self.event()], None
        while self.sees(",", ";", "|", r"\|", ":"):
            if self.advance().text not in ",;":
                self.takes("|")
                bar = bar or len(found)
            found.append(self.event())
        self.expect(closer)
        self.open_bar = outer
        return tuple(found), bar

    def arguments(self) -> tuple[Term, ...]:
        is_set = self.sees(r"\{")
        found, bar = self.listed()
        return (Apply(Sym("{}"), found, bar),) if is_set and bar else found

    def bar_closes(self) -> bool:
        """A bar opens an absolute value if it has a partner, unlike the first in p(a|b, |c|), and no script."""
        bar, after = self.token, self.peek()
        if bar.size in ("right", "middle") or after.text in ("_", "^"):
            return False
        start = self.position + 1 + (bar.text == after.text == "|" and bar.size != "left")
        depth, partners, is_list = 0, 0, False
        for position in range(start, len(self.tokens)):
            token = self.tokens[position]
            depth += nesting(token)
            if depth < 0 or not depth and (token.kind == "sign" or token.text == r"\\"):
                break
            if not depth and token.text == bar.text:
                if not is_list or bar.size == "left" or partners > _MOST_BARS:
                    return True
                partners += 1
            is_list = is_list or not depth and token.text in (",", ";")
        return partners % 2 == 1


def _grouped(operands: list[Term], signs: list[str]) -> Term:
    """The loosest sign first. ∪ and ∩ join relations where there is one on each side, and otherwise sets."""
    if not signs:
        return operands[0]
    for sign in ("∨", "∧", "∪", "∩"):
        parts = _cut(operands, signs, {sign})
        if len(parts) > 1 and (sign in "∨∧" or all(_RELATIONS.intersection(own) for _, own in parts)):
            return joined(sign, [_grouped(*each) for each in parts])
    if relations := [each for each in signs if each in _RELATIONS]:
        sides = [_grouped(*each) for each in _cut(operands, signs, _RELATIONS)]
        return joined("∩", [Apply(Sym(sign), pair) for sign, pair in zip(relations, pairwise(sides), strict=True)])
    sign = next(each for each in "∪∩∖" if each in signs)
    return joined(sign, [_grouped(*each) for each in _cut(operands, signs, {sign})])


def _cut(operands: list[Term], signs: list[str], at: set[str] | frozenset[str]) -> list[tuple[list[Term], list[str]]]:
    edges = [-1, *(k for k, sign in enumerate(signs) if sign in at), len(signs)]
    return [(operands[a + 1 : b + 1], signs[a + 1 : b]) for a, b in pairwise(edges)]
