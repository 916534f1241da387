"""Read a term, or a whole formula with its relation signs. Nothing is ever half read."""

from typing import cast

from stepsolve.model.claims import Arrow, Chain, Implication, Link, Operation, Sign, System
from stepsolve.model.terms import Term
from stepsolve.syntax.cursor import LATEX, Dialect
from stepsolve.syntax.forms import Forms
from stepsolve.syntax.operations import read_operations
from stepsolve.syntax.tokens import Token

Statement = Chain | System | Implication

_LAYOUTS = ("aligned", "align", "split", "gathered", "gather", "equation", "eqnarray", "multline")
_LABELLED = (r"\xrightarrow", r"\xlongequal", r"\overset")
_JOINS = ("+", "-", r"\times", r"\cdot", *_LABELLED)


def read_term(text: str, dialect: Dialect = LATEX) -> Term:
    reader = Forms(text, dialect)
    term = reader.expression()
    if reader.token.kind != "stop":
        raise reader.unexpected()
    return term


def read_formula(text: str, dialect: Dialect = LATEX) -> list[Statement]:
    """The statements of a formula, in order. What each one claims is for the caller to decide."""
    return _Statements(text, dialect).all()


class _Statements(Forms):
    def all(self) -> list[Statement]:
        self.tokens = _without_layout(self.tokens)
        found: list[Statement] = []
        while self.token.kind != "stop":
            if not self.takes(r"\\"):
                found += self._line()
        return found

    def _line(self) -> list[Statement]:
        systems, arrows = [self._system()], []
        while self.token.kind == "arrow":
            token = self.advance()
            arrows.append(Arrow("iff" if token.text == "iff" else "implies", token.at))
            systems.append(self._system())
        if self.token.kind != "stop" and not self.sees(r"\\"):
            raise self.unexpected()
        if arrows:
            return [Implication(tuple(systems), tuple(arrows))]
        return [systems[0]] if systems[0].braced else list(systems[0].chains)

    def _system(self, braced: bool = False) -> System:
        chains: list[Chain] = []
        has_brace = braced
        while True:
            token = self.token
            if token.kind == "begin" and token.text == "cases":
                self.advance()
                with self.deeper():
                    chains += self._system(braced=True).chains
                if self.token.kind != "end":
                    raise self.unexpected()
                self.advance()
                has_brace = True
            elif token.kind == "text" or self.sees(",", ";", ".", r"\quad") or braced and self.sees(r"\\"):
                self.advance()
            elif token.kind in ("stop", "arrow", "end") or self.sees(r"\\"):
                return System(tuple(chains), has_brace)
            else:
                chains.append(self._chain())
                if self.token.kind in ("number", "letter", "function"):
                    raise self.unexpected()

    def _chain(self) -> Chain:
        terms, links = [self.expression()], []
        while link := self._link():
            links.append(link)
            terms.append(self.expression())
        return Chain(tuple(terms), tuple(links))

    def _link(self) -> Link | None:
        token = self.token
        if token.kind == "sign":
            return Link(cast(Sign, self.advance().text), at=token.at)
        if not self.takes(*_LABELLED):
            return None
        below: list[Operation] = read_operations(self, "]") if self.takes("[") else []
        self.expect("{")
        operations = (*read_operations(self, "}"), *below)
        if token.text != r"\overset":
            return Link("to" if token.text == r"\xrightarrow" else "=", operations, token.at)
        self.expect("{")
        if self.token.kind != "sign":
            raise self.unexpected()
        sign = cast(Sign, self.advance().text)
        self.expect("}")
        return Link(sign, operations, token.at)


def _without_layout(tokens: list[Token]) -> list[Token]:
    """Drop what only aligns, and the line breaks across which a statement goes on."""
    kept: list[Token] = []
    inside: list[str] = []
    for token in tokens:
        if token.kind in ("begin", "end") and token.text in _LAYOUTS:
            continue
        if token.kind == "begin":
            inside.append(token.text)
        elif token.kind == "end" and inside:
            inside.pop()
        if token.kind == "mark" and token.text == "&" and inside[-1:] in ([], ["cases"]):
            continue
        if not inside and (token.kind in ("sign", "arrow") or token.text in _JOINS):
            start = len(kept)
            while start and kept[start - 1].text in (r"\\", r"\quad"):
                start -= 1
            if token.text not in ("+", "-") or [each.text for each in kept[start:]] == [r"\\", r"\quad"]:
                del kept[start:]
        continues = kept and (kept[-1].kind in ("sign", "arrow") or kept[-1].text == ",")
        if not (token.text == r"\\" and not inside and continues):
            kept.append(token)
    return kept
