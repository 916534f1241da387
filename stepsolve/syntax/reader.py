"""Read a term, or a whole formula with its relation signs. Nothing is ever half read."""

from typing import cast

from stepsolve.model.claims import Arrow, Chain, Implication, Link, Operation, Sign, System
from stepsolve.model.terms import Term
from stepsolve.syntax.calculus import Calculus
from stepsolve.syntax.cursor import LATEX, Dialect
from stepsolve.syntax.layout import LABELLED, without_layout
from stepsolve.syntax.operations import read_operations
from stepsolve.syntax.vocabulary import CONNECTIVES

Statement = Chain | System | Implication


def read_term(text: str, dialect: Dialect = LATEX) -> Term:
    reader = Calculus(text, dialect)
    term = reader.expression()
    if reader.token.kind != "stop":
        raise reader.unexpected()
    return term


def read_formula(text: str, dialect: Dialect = LATEX) -> list[Statement]:
    """The statements of a formula, in order. What each one claims is for the caller to decide."""
    return Statements(text, dialect).all()


class Statements(Calculus):
    def all(self) -> list[Statement]:
        self.tokens = without_layout(self.tokens, self.dialect.notes)
        found: list[Statement] = []
        while self.token.kind != "stop":
            if not self.takes(r"\\"):
                found += self.line()
        return found

    def line(self) -> list[Statement]:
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
            elif self.sees_separator() or braced and self.sees(r"\\"):
                self.advance()
            elif token.kind in ("stop", "arrow", "end") or self.sees(r"\\"):
                return System(tuple(chains), has_brace)
            else:
                chains.append(self.chain())
                if self.token.kind in ("number", "letter", "function"):
                    raise self.unexpected()

    def sees_separator(self) -> bool:
        is_joining = self.token.kind == "text" and CONNECTIVES.match(self.token.text)
        return bool(is_joining) or self.sees(",", ";", ".", r"\quad")

    def side(self) -> Term:
        return self.expression()

    def chain(self) -> Chain:
        terms, links = [self.side()], []
        while link := self.link():
            links.append(link)
            terms.append(self.side())
        return Chain(tuple(terms), tuple(links))

    def link(self) -> Link | None:
        token = self.token
        if token.kind == "sign":
            return Link(cast(Sign, self.advance().text), at=token.at)
        if not self.takes(*LABELLED):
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
