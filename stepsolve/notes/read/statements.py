"""Read a formula from notes. A side that cannot be read whole is kept as ``Text``, which holds the reason."""

import re
from collections.abc import Container
from dataclasses import replace
from itertools import accumulate
from typing import cast

from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.model.claims import Arrow, Chain, Implication, Link, Sign, System
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Apply, Call, Const, Matrix, Sym, Term, Text, names_in, walk
from stepsolve.syntax.cursor import Dialect
from stepsolve.syntax.layout import LABELLED, closing, is_relation, nesting
from stepsolve.syntax.notes.arrays import with_matrices, with_piecewise
from stepsolve.syntax.notes.groups import regrouped, without_invisible
from stepsolve.syntax.notes.margins import Margins
from stepsolve.syntax.notes.reasons import Reasons
from stepsolve.syntax.notes.spelling import respelled
from stepsolve.syntax.reader import Statement
from stepsolve.syntax.tokens import ReadError

RELATIONS = ("=", ":=", "!=", "<", "<=", ">", ">=", "approx")
_AS_WORDS = (r"\forall", r"\because", "∵")
_NO_CLAIMS = (
    *(r"\propto", r"\succeq", r"\preceq", r"\succ", r"\prec", r"\subset", r"\subseteq", r"\supset", r"\supseteq"),
    *(r"\subsetneq", r"\perp", r"\notin", r"\parallel", r"\ll", r"\gg", r"\cong", r"\mapsto", r"\nmid"),
)
_LEAD_INS = (r"\therefore", r"\because", r"\forall", r"\exists", "∴", "∵")
_DEFINES = re.compile(r"def|d|Δ|△|triangle|记为?|记作|令|定义", re.IGNORECASE)
_MODULAR = re.compile(r"\\[pb]?mod\b|\bmod\b")
_THOUSANDS = re.compile(r"(?<![\d.,(\[])(\d{1,3})((?:(?:,|\{,\}|\\,|\\thinspace ?)\d{3})+)(?![\d)\]]|,\d)")
_DECIMAL_COMMA = re.compile(r"((?:\\approx|≈)\s*-?(?:0|\d{1,9}(?!,\d{3}(?!\d)))),(?=\d+\s*\Z)")
_ANGLES = re.compile(r"(?:\A|(?<=[=({+,\s]))<([^<>=,]{1,40},[^<>=,]{1,40})>")
_OF_ROWS = re.compile(r"[行列消化]|初等|row|col|elim|redu|ref|gauss|ero|swap|pivot|\b[rcle](?![a-z])", re.IGNORECASE)
_ONLY_ROWS = re.compile(r"行|\b(?:row|r?ref|r)\b", re.IGNORECASE)
_WRITTEN_SIGN = re.compile(r"[=≈≤≥≠<>]|\\(?:approx|[lg]t|[lg]eq?|neq?)(?![A-Za-z])")


class Reader(Reasons):
    """``troubles`` says why a ``Text``, or the sign at an offset, was not read. ``words`` is the text in it."""

    def __init__(self, source: str, functions: Container[str], plain: bool) -> None:
        source = _DECIMAL_COMMA.sub(r"\1.", source)
        source = _THOUSANDS.sub(lambda found: re.sub(r"\D", "", found[0]).ljust(len(found[0])), source)
        source = _ANGLES.sub(r"⟨\1⟩", source)
        super().__init__(source, Dialect(plain, functions, "tight", notes=True))
        self.troubles: dict[Term | int, Message] = {}
        self.extents: dict[int, tuple[int, int]] = {}  # where each side starts and ends, by its identity
        self.words = [(each.at, each.text) for each in self.tokens if each.kind == "text" or each.text in _AS_WORDS]
        within("nesting", max(accumulate(map(nesting, self.tokens), lambda depth, step: max(0, depth + step))))
        tokens = with_matrices(self.tokens, plain) if plain or "[" in source else self.tokens
        tokens = regrouped(respelled(without_invisible(tokens), source, plain))
        self.tokens = Margins(source).cleared(with_piecewise(tokens) if r"\begin" in source else tokens)
        self._aside_ends: set[int] = set()  # the offsets of the brackets that close a condition, as in y = x (x > 0)

    def statements(self) -> list[Statement]:
        if _MODULAR.search(self.source):
            raise ReadError("check.modular")
        return [each for statement in self.all() for each in _rearranged(statement)]

    def line(self) -> list[Statement]:
        """A line that cannot be read costs only its own signs."""
        start = self.position
        try:
            return super().line()
        except InputError as error:
            self.position, self.open_bar = start, ""
            links = []
            while self.token.kind != "stop" and not self.sees(r"\\"):
                if self.token.kind == "sign":
                    links.append(Link(cast(Sign, self.token.text), at=self.token.at))
                self.position = (closing(self.tokens, self.position) or self.position) + 1
            unread = self._unread(start, error.message)
            return [Chain((unread,) * (len(links) + 1), tuple(links))]

    def sees_separator(self) -> bool:
        after = self.peek()
        is_lead_in = after.kind in ("letter", "number", "begin", "function") or after.text in self.commands
        is_label = self.token.kind == "text" and (is_lead_in or after.kind in ("stop", "end", "arrow"))
        return self._sees_divider() or is_label or self.sees(*_LEAD_INS)

    def _sees_divider(self) -> bool:
        token = self.token
        if super().sees_separator():
            return True
        if token.kind != "mark":
            return False
        if token.text == "(" and self._opens_aside():
            return True
        is_mid = self.source.startswith(r"\mid", token.at) and not self.bar_closes()
        return token.text in _NO_CLAIMS or token.at in self._aside_ends or is_mid

    def _opens_aside(self) -> bool:
        if not self.holds_relation() or not (end := closing(self.tokens, self.position)):
            return False
        after = self.tokens[end + 1]
        if is_aside := after.kind in ("stop", "end", "arrow", "text") or after.text in (r"\\", r"\quad", *",.;"):
            self._aside_ends.add(self.tokens[end].at)
        return is_aside

    def _at_end_of_side(self) -> bool:
        token = self.token
        is_end = is_relation(token) or token.kind in ("stop", "end") or self.sees(r"\\", *_LEAD_INS)
        return is_end or self._sees_divider()

    def side(self) -> Term:
        start, trouble = self.position, None
        self.side_start = start
        if self.peek(-1).text == "," and start > 1 and self._is_decimal_comma():
            trouble = say("check.decimal-comma")
        try:
            term = self.expression()
            if not self._at_end_of_side():
                raise self.unexpected()
        except InputError as error:
            trouble = error.message
        if trouble is None:
            term = self._with_list(term)
            self.extents[id(term)] = self.tokens[start].at, self.token.at
            return term
        self.position, self.open_bar = start, ""
        self._pass_side()
        return self._unread(start, trouble)

    def _pass_side(self) -> None:
        """After a bracket that is never closed, only a sign that starts a line ends the side."""
        is_open = False
        while self.token.kind != "stop" and not self.sees(r"\\"):
            ends = not self.sees("(") and self._at_end_of_side()
            if ends and (not is_open or self.token.kind == "end" or self._starts_line()):
                return
            end = closing(self.tokens, self.position)
            is_open = is_open or end is None and nesting(self.token) > 0
            self.position = (end or self.position) + 1

    def _starts_line(self) -> bool:
        return self.source[max(0, self.token.at - 20) : self.token.at].rstrip().endswith(("&", r"\\"))

    def _unread(self, start: int, trouble: Message) -> Text:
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
        if token.kind == "sign" and self.peek().text in ("^", "_"):  # \mathop{=}\limits^{…}
            self.advance()
            while self.takes("^", "_"):
                self.skip_group()
            is_definition = self._defines(start + 2) and token.text == "="
            return Link(":=" if is_definition else cast(Sign, token.text), at=token.at)
        try:
            return super().link()
        except InputError:
            self.position, self.open_bar = start + 1, ""
        if self.takes("["):
            while not self.takes("]"):
                self.advance()
        label = self.position
        self.skip_group()
        defines = self._defines(label)
        remark = re.sub(r"\\[A-Za-z]+", " ", self.source[token.at : self.token.at])
        if token.text == LABELLED[0] and re.search(r"[^\W\d_]", remark) and not _OF_ROWS.search(remark):
            self.troubles[token.at] = say("read.operation")
        if token.text not in (r"\overset", r"\underset"):
            by_rows = bool(_ONLY_ROWS.search(remark)) and not re.search("列|col", remark)
            return Link("to" if token.text != LABELLED[1] else ":=" if defines else "=", at=token.at, by_rows=by_rows)
        braced = self.takes("{")
        inner = self.advance()
        if braced:
            self.expect("}")
        sign = cast(Sign, inner.text) if inner.kind == "sign" else "to"
        return Link(":=" if defines and sign == "=" else sign, at=token.at)

    def _defines(self, start: int) -> bool:
        """Whether the label from ``start`` to here makes a definition."""
        said = "".join(each.text for each in self.tokens[start : self.position] if each.text != r"\mathrm")
        return bool(_DEFINES.fullmatch(re.sub(r"[\\{}.\s]", "", said)))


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
        return [_with_arrows(_as_objective(statement))]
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


def _as_objective(chain: Chain) -> Chain:
    """min f = x² + y², by x and y, says what f is: a least value would not have the variables in it."""
    match chain:
        case Chain((Call("minover" | "maxover", (over, Sym() | Apply() as name)), formula), (Link("=") as link,)):
            has_optimum = any(isinstance(part, Call) and part.name.endswith("over") for part in walk(formula))
            if not has_optimum and any(variable.stem in _stems(over) for variable in names_in(formula)):
                return Chain((name, formula), (replace(link, sign=":="),))
    return chain


def _stems(term: Term) -> set[str]:
    return {name.stem for name in names_in(term)}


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
