"""Why something in notes was not read. A bracket is said to be missing only if it is."""

import re

from stepsolve.syntax.layout import closing, is_relation, nesting
from stepsolve.syntax.notes.events import CLOSERS
from stepsolve.syntax.notes.habits import Habits
from stepsolve.syntax.notes.spelling import UNIT
from stepsolve.syntax.tokens import ReadError, Token

_PAIRS = CLOSERS | {"{": "}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
_KNOWN = ("|", r"\|", ",", ";", ".", "&", "!", "'", r"\quad", r"\\")
_OPERATORS = ("+", "-", "*", "/", "^", "_", r"\cdot", r"\times", r"\div", r"\pm")
_PIECE = re.compile(
    r"\\(?:begin|end|text\w*|math\w+)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|[\u4e00-\u9fff]+|[\d.]+|.", re.DOTALL
)


class Reasons(Habits):
    side_start = 0

    def expect(self, mark: str) -> None:
        if not self.takes(mark):
            is_missing = mark in ("|", r"\|") and self._is_odd(mark)
            raise ReadError("read.expected", self.token.at, wanted=mark) if is_missing else self.unexpected()

    def _is_odd(self, bar: str) -> bool:
        ends = self.token.kind in ("stop", "sign") or nesting(self.token) < 0
        return ends and sum(each.text == bar for each in self.tokens[self.side_start : self.position]) % 2 == 1

    def unexpected(self) -> ReadError:
        token, before = self.token, self.peek(-1)
        if token.kind == "mark" and token.text == UNIT:
            return ReadError("read.unit", token.at, found=self._written(token))
        ends = token.kind in ("stop", "end") or is_relation(token) or token.text in (*_PAIRS.values(), r"\\", "&", ",")
        if not ends:
            is_known = (
                token.kind != "mark" or token.text in (*_KNOWN, *_OPERATORS, *_PAIRS) or token.text in self.commands
            )
            return ReadError("read.not-here" if is_known else "read.not-read", token.at, found=self._written(token))
        if unbalanced := self._unbalanced():
            return unbalanced
        needs_more = before.text in _OPERATORS or before.kind == "function" or before.text in self.commands
        if self.position and (needs_more or is_relation(before)):
            return ReadError("read.nothing-after", before.at, found=self._written(before))
        if token.kind == "stop":
            return ReadError("read.unfinished", token.at)
        key = "read.nothing-before" if self.position == self.side_start and is_relation(token) else "read.not-here"
        return ReadError(key, token.at, found=self._written(token))

    def _unbalanced(self) -> ReadError | None:
        """The fault in the brackets around this token, if they have one."""
        opened: list[int] = []
        for position in range(self.side_start, self.position):
            step = nesting(self.tokens[position])
            opened = [*opened, position] if step > 0 else opened[:-1] if step else opened
        if not opened:
            is_stray = self.token.kind == "mark" and nesting(self.token) < 0 and self._has_no_opener()
            return ReadError("read.unopened", self.token.at, found=self.token.text) if is_stray else None
        for start in reversed(opened):
            opener, end = self.tokens[start], closing(self.tokens, start)
            wanted = _PAIRS.get(opener.text) or rf"\end{{{opener.text}}}"
            is_one_sided = opener.text == r"\{" and opener.size == "left" and r"\right." in self.source
            is_short = end is None if opener.kind == "begin" else self._count(wanted) < self._count(opener.text)
            if is_short and not is_one_sided:
                return ReadError("read.expected", self.token.at, wanted=wanted)
        return None

    def _has_no_opener(self) -> bool:
        opener = next(each for each, closer in _PAIRS.items() if closer == self.token.text)
        return self._count(opener) < self._count(self.token.text)

    def _count(self, mark: str) -> int:
        return sum(each.kind == "mark" and each.text == mark for each in self.tokens)

    def _written(self, token: Token) -> str:
        found = _PIECE.match(self.source, token.at)
        return found[0][:40] if found else token.text
