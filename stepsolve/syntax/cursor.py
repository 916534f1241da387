"""A position in a run of tokens, and the choices that a reader has to make."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from stepsolve.limits import within
from stepsolve.syntax.tokens import ReadError, Token, tokenize


@dataclass(frozen=True, slots=True)
class Dialect:
    """``plain``: typed input, where x1 is x₁ and x^10 is x¹⁰. ``functions``: keys of names that take arguments.

    ``slash``: whether a/bc is a/(bc) (``tight``) or refused. ``matrices``: names may be matrices.
    ``notes``: also the looser habits of notes, such as E[X], x^{(i)}, 2^10, (x²)′ and a sum with no index.
    """

    plain: bool = False
    functions: Container[str] = frozenset("fgh")
    slash: Literal["refuse", "tight"] = "refuse"
    matrices: bool = True
    notes: bool = False


LATEX = Dialect()
PLAIN = Dialect(plain=True, functions=frozenset(), matrices=False)


class Cursor:
    def __init__(self, source: str, dialect: Dialect) -> None:
        self.source, self.dialect = source, dialect
        self.tokens = tokenize(source, dialect.plain, sized=dialect.notes)
        self.position = self.depth = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def advance(self) -> Token:
        token = self.token
        if token.kind == "stop":
            raise self.unexpected()
        self.position += 1
        return token

    def sees(self, *marks: str) -> bool:
        token = self.tokens[self.position]
        return token.kind == "mark" and token.text in marks

    def takes(self, *marks: str) -> bool:
        if found := self.sees(*marks):
            self.position += 1
        return found

    def takes_run(self, *texts: str) -> bool:
        """Take the next tokens if they are spelled just so."""
        if found := all(self.peek(ahead).text == text for ahead, text in enumerate(texts)):
            self.position += len(texts)
        return found

    def expect(self, mark: str) -> None:
        if not self.takes(mark):
            raise ReadError("read.expected", self.token.at, wanted=mark)

    def unexpected(self) -> ReadError:
        token = self.token
        if token.kind == "stop":
            return ReadError("read.unfinished", token.at)
        written = self.source[token.at : max(self.peek().at, token.at + 1)].strip()
        return ReadError("read.unexpected", token.at, found=written[:30])

    def skip_group(self) -> None:
        """Pass one token, or a pair of braces and all that is in them."""
        depth = int(self.advance().text == "{")
        while depth:
            text = self.advance().text
            depth += (text == "{") - (text == "}")

    def split_digit(self) -> None:
        r"""TeX takes one digit as an argument: \frac12 is a half."""
        token = self.token
        if token.kind == "number" and re.fullmatch(r"\d[\d.]*\d", token.text):
            rest = Token("number", token.text[1:], token.at + 1)
            self.tokens[self.position : self.position + 1] = [token._replace(text=token.text[0]), rest]

    def deeper(self) -> "_Level":
        return _Level(self)


class _Level:
    """One more level of nesting, for the length of a block. A generator would cost a tenth of the reading time."""

    __slots__ = ("cursor",)

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor

    def __enter__(self) -> None:
        within("nesting", self.cursor.depth + 1)
        self.cursor.depth += 1

    def __exit__(self, *_: object) -> None:
        self.cursor.depth -= 1
