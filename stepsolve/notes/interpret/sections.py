"""How long what was said lasts: to the end of its case, its example or its section."""

import copy
import re
from collections.abc import Callable

from stepsolve.notes.interpret.context import Context
from stepsolve.notes.read import prose
from stepsolve.notes.read.breaks import Break, breaks


class Sections:
    """Keeps the ``context`` for the place that the words have reached. ``is_one``: only cases divide the notes."""

    def __init__(self, context: Context, is_one: bool) -> None:
        self.context, self.is_one = context, is_one
        self.is_answer = False  # the last label was "Answer"
        self._outer: list[tuple[Break, Context]] = []  # the open cases, and what was known before each
        self._level = 0  # of the heading under which the present names were defined
        self._items: dict[str, int] = {}  # the formula at which the latest item of each style of list began
        self._writers: tuple[Context, list[tuple[Break, Context]], int] | None = None  # kept during a filled solution

    def forked(self, twin_of: Callable[[Context], Context]) -> "Sections":
        """A copy that shares nothing that changes."""

        def cases(outer: list[tuple[Break, Context]]) -> list[tuple[Break, Context]]:
            return [(mark, twin_of(context)) for mark, context in outer]

        twin = copy.copy(self)
        twin.context, twin._outer, twin._items = twin_of(self.context), cases(self._outer), dict(self._items)
        if self._writers:
            context, outer, level = self._writers
            twin._writers = twin_of(context), cases(outer), level
        return twin

    def read(self, words: str) -> None:
        found = list(breaks(words))
        self.context.clock += 0 if self.is_one else prose.length(words)
        for start, mark in found:
            self._break(mark, words[start : start + 40])
        self.context.paragraph += len(re.findall(r"\n\s*\n", words))
        since = next((start for start, mark in reversed(found) if mark.kind != "item"), 0)
        self.context.topics.update(prose.topics(words[since:]))

    def enter_solution(self) -> None:
        """A solution that ``fill`` wrote has names of its own."""
        self._writers = self._writers or (self.context, self._outer, self._level)
        self._outer = []
        self._enter(Context())

    def leave_solution(self) -> None:
        if self._writers:
            (context, self._outer, self._level), self._writers = self._writers, None
            self._enter(context)

    def _break(self, mark: Break, words: str) -> None:
        if mark.kind == "item":
            if not self.is_one:
                self._next_item(mark)
            return
        while self._outer and (mark.kind != "case" or self._outer[-1][0].level >= mark.level):
            self._enter(self._outer.pop()[1])
        self.is_answer = bool(re.match(r"\W*(?:答案|Answer)", words))
        if mark.kind == "case":
            self._outer.append((mark, self.context.copy()))
            self.context.in_case = True
        elif mark.kind == "step" or self.is_one:
            self.context.retract()
        elif mark.kind == "example" or mark.kind == "section" and not 0 < self._level < mark.level:
            self._enter(Context())
            self._level = mark.level
        if mark.kind == "section" and not self.context.origins:
            self._level = mark.level

    def _next_item(self, item: Break) -> None:
        """What the item before brought in may or may not be meant in this one. What stood before the list is."""
        if not item.is_first:
            self.context.lapse_since(self._items.get(item.style, 0))
        self._items[item.style] = self.context.formula

    def _enter(self, context: Context) -> None:
        before, self.context = self.context, context
        context.paragraph, context.formula, context.clock = before.paragraph, before.formula, before.clock
        context.ledger = before.ledger
