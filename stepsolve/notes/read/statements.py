"""Read a formula from notes. A side that cannot be read whole is kept as ``Text``, which holds the reason."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import cast

from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Arrow, Chain, Implication, Link, Sign, System
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Call, Const, Matrix, Sym, Term, Text, names_in, walk
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.habits import Habits
from stepsolve.syntax.layout import LABELLED, is_relation, nesting
from stepsolve.syntax.reader import Statement
from stepsolve.syntax.tokens import ReadError

RELATIONS = ("=", ":=", "!=", "<", "<=", ">", ">=", "approx")
_AS_WORDS = (r"\forall", r"\because", "∵")
_MODULAR = re.compile(r"\\[pb]?mod\b|\bmod\b")
_THOUSANDS = re.compile(r"(?<![\d.,(\[])(\d{1,3})((?:(?:,|\{,\}|\\,|\\thinspace ?)\d{3})+)(?![\d)\]]|,\d)")
_ANGLES = re.compile(r"(?:\A|(?<=[=({+,\s]))<([^<>=,]{1,40},[^<>=,]{1,40})>")
_OF_ROWS = re.compile(r"[行列消化]|初等|row|col|elim|redu|ref|gauss|ero|swap|pivot|\b[rcle](?![a-z])", re.IGNORECASE)
_WRITTEN_SIGN = re.compile(r"[=≈≤≥≠<>]|\\(?:approx|[lg]t|[lg]eq?|neq?)(?![A-Za-z])")


class Reader(Habits):
    """``troubles`` says why a ``Text``, or the sign at an offset, was not read. ``words`` is the text in it."""

    def __init__(self, source: str, functions: Container[str], plain: bool) -> None:
        source = _THOUSANDS.sub(lambda found: re.sub(r"\D", "", found[0]).ljust(len(found[0])), source)
        source = _ANGLES.sub(r"⟨\1⟩", source)
        super().__init__(source, Dialect(plain, functions, "tight", notes=True))
        self.troubles: dict[Term | int, Message] = {}
        self.words = [(each.at, each.text) for each in self.tokens if each.kind == "text" or each.text in _AS_WORDS]

    def statements(self) -> list[Statement]:
        if _MODULAR.search(self.source):
            raise ReadError("check.modular")
        return [each for statement in self.all() for each in _rearranged(statement)]

    def sees_separator(self) -> bool:
        after = self.peek()
        is_lead_in = after.kind in ("letter", "number", "begin", "function") or after.text in self.commands
        is_label = self.token.kind == "text" and (is_lead_in or after.kind in ("stop", "end", "arrow"))
        return super().sees_separator() or is_label or self.sees(r"\therefore", r"\because", r"\forall", "∴", "∵")

    def _at_end_of_side(self) -> bool:
        token = self.token
        return is_relation(token) or token.kind in ("stop", "end") or self.sees(r"\\") or super().sees_separator()

    def side(self) -> Term:
        start, trouble = self.position, None
        if self.peek(-1).text == "," and start > 1 and self._is_decimal_comma():
            trouble = say("check.decimal-comma")
        try:
            term = self.between(self.expression(), start)
            if not self._at_end_of_side():
                raise self.unexpected()
        except InputError as error:
            trouble = error.message
        if trouble is None:
            return self._with_list(term)
        self.position, self.open_bar, depth = start, "", 0
        while self.token.kind != "stop" and (depth > 0 or not self._at_end_of_side()):
            depth += nesting(self.advance())
        unread = Text(self.source[self.tokens[start].at : self.token.at])
        self.troubles[unread] = trouble
        return unread

    def _is_decimal_comma(self) -> bool:
        """0,5+0,5=1: a comma tight between digits, after something that is no statement."""
        before, at = self.tokens[self.position - 2], self.token
        if before.kind != "number" or at.kind != "number" or before.at + len(before.text) + 1 != at.at:
            return False
        earlier = self.tokens[max(0, self.position - 12) : self.position - 1][::-1]
        return not next((is_relation(each) for each in earlier if is_relation(each) or each.text == ","), False)

    def _with_list(self, first: Term) -> Term:
        """After a sign, 1,2,3 and "1 or 2" are lists of values."""
        members = [first]
        while self.position > 1 and (self.sees(",") or self.token.text in ("or", "或", "和", "and")):
            start = self.position
            self.advance()
            try:
                member = self.expression()
            except InputError:
                member = None
            is_value = member is not None and (not names_in(member) or Const("dots") in members)
            if member is None or not is_value or is_relation(self.token) or not self._at_end_of_side():
                self.position, self.open_bar = start, ""
                break
            members.append(member)
        return Call("set", tuple(members)) if len(members) > 1 else first

    def link(self) -> Link | None:
        """A label that is no row operation, such as a remark, leaves the sign bare."""
        start, token = self.position, self.token
        try:
            return super().link()
        except InputError:
            self.position, self.open_bar = start + 1, ""
        if self.takes("["):
            while not self.takes("]"):
                self.advance()
        label = self.position
        self.skip_group()
        defines = any(
            each.text in ("def", "d", r"\triangle", "Δ", "记", "令") for each in self.tokens[label : self.position]
        )
        remark = re.sub(r"\\[A-Za-z]+", " ", self.source[token.at : self.token.at])
        if token.text == LABELLED[0] and re.search(r"[^\W\d_]", remark) and not _OF_ROWS.search(remark):
            self.troubles[token.at] = say("read.operation")
        if token.text not in (r"\overset", r"\underset"):
            return Link("=" if token.text == LABELLED[1] else "to", at=token.at)
        braced = self.takes("{")
        inner = self.advance()
        if braced:
            self.expect("}")
        sign = cast(Sign, inner.text) if inner.kind == "sign" else "to"
        return Link(":=" if defines and sign == "=" else sign, at=token.at)


def signs_in(source: str) -> list[int]:
    """The offsets of the relation signs in a formula that cannot be read at all."""
    found, depth = [], 0
    for each in re.finditer(rf"[{{}}]|{_WRITTEN_SIGN.pattern}|\\.", source):
        depth += (each[0] == "{") - (each[0] == "}")
        found += [each.start()] if depth <= 0 and _WRITTEN_SIGN.fullmatch(each[0]) else []
    return found


def has_matrix(term: Term) -> bool:
    return any(isinstance(each, Matrix) and not each.inline for each in walk(term))


def _rearranged(statement: Statement) -> list[Statement]:
    """People put ⇒ between matrices and → between equations."""
    if isinstance(statement, Chain):
        return [_with_arrows(statement)]
    if isinstance(statement, Implication) and all(len(each.chains) == 1 for each in statement.systems):
        chains = [each.chains[0] for each in statement.systems]
        pairs = zip(chains, chains[1:], strict=False)
        between_matrices = all(isinstance(a.terms[-1], Matrix) and isinstance(b.terms[0], Matrix) for a, b in pairs)
        if between_matrices and not all(each.links for each in chains):
            links = list(chains[0].links)
            for arrow, chain in zip(statement.arrows, chains[1:], strict=True):
                links += [Link("to", at=arrow.at), *chain.links]
            return [Chain(tuple(term for each in chains for term in each.terms), tuple(links))]
    return [statement]


def _with_arrows(chain: Chain) -> Statement:
    links = chain.links
    cuts = [
        k
        for k, link in enumerate(links[1:-1], 1)
        if link.sign == "to" and links[k - 1].sign in RELATIONS and links[k + 1].sign in RELATIONS
        if not link.operations and not _is_reduction(chain.terms[k], chain.terms[k + 1])
    ]
    if not cuts:
        return chain
    edges = zip([-1, *cuts], [*cuts, len(links)], strict=True)
    parts = (replace(chain, terms=chain.terms[a + 1 : b + 1], links=links[a + 1 : b]) for a, b in edges)
    return Implication(tuple(System((each,)) for each in parts), tuple(Arrow("implies", links[k].at) for k in cuts))


def _is_reduction(left: Term, right: Term) -> bool:
    return isinstance(left, Matrix) and len(left.rows[0]) > 1 and isinstance(right, Matrix | Sym)
