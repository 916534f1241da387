"""Check notes a stretch at a time, and after an edit go on from the last formula that it leaves alone."""

from collections.abc import Callable
from typing import NamedTuple

from stepsolve.notes.interpret.standing import Ledger
from stepsolve.notes.judge.formulas import Marked
from stepsolve.notes.read.sources import Notes
from stepsolve.notes.walker import Memory, Walker

_APART = 8  # formulas between two bookmarks
_MOST_BOOKMARKS = 64


class Stretch(NamedTuple):
    """Every formula, with no marks where it is still to be judged. ``done`` of ``total`` steps are taken."""

    formulas: list[Marked]
    done: int
    total: int


class _Pass:
    """One reading from top to bottom."""

    def __init__(self) -> None:
        self.steps: list[list[Marked]] = []
        self._read: list[object] = []  # what each step has read
        self._bookmarks: list[tuple[int, Memory]] = []  # the memory after so many steps

    def go_on(self, walker: Walker, foreseen: Ledger | None, has_time: Callable[[int], bool]) -> None:
        self._rewind(walker, foreseen)
        while (number := len(self.steps)) < len(walker.spans) and has_time(number):
            self._read.append(walker.read_in_step(number))
            self.steps.append(list(walker.step(number)))
            if len(self.steps) % _APART == 0:
                self._mark(walker)
        self._mark(walker)

    def _rewind(self, walker: Walker, foreseen: Ledger | None) -> None:
        most = min(len(self.steps), len(walker.spans))
        same = next((k for k in range(most) if self._read[k] != walker.read_in_step(k)), most)
        while self._bookmarks:
            count, memory = self._bookmarks[-1]
            if count <= same and (not foreseen or memory.ledger.would_be_the_same(foreseen)):
                walker.recall(memory.forked(foreseen))
                break
            self._bookmarks.pop()
        kept = self._bookmarks[-1][0] if self._bookmarks else 0
        del self.steps[kept:], self._read[kept:]

    def _mark(self, walker: Walker) -> None:
        if len(self.steps) > (self._bookmarks[-1][0] if self._bookmarks else 0):
            self._bookmarks.append((len(self.steps), walker.memory.forked(None)))
        if len(self._bookmarks) > _MOST_BOOKMARKS:
            del self._bookmarks[: _MOST_BOOKMARKS // 2 : 2]


class Resumable:
    """In the end it gives what ``check_notes`` does, which reads the notes twice if the ledger has hindsight."""

    def __init__(self, strict: bool = False) -> None:
        self.strict, self._first, self._second = strict, _Pass(), _Pass()

    def go_on(self, notes: Notes, has_time: Callable[[int], bool]) -> Stretch:
        """``has_time`` is asked before each step, with the number of those that are done."""
        walker = Walker(notes, Ledger(), self.strict)
        self._first.go_on(walker, None, has_time)
        steps, count = self._first.steps, len(walker.spans)
        if len(steps) < count:
            waiting = [Marked(span, span.text, []) for span in walker.spans[len(steps) :]]
            return Stretch([*_flat(steps), *waiting], len(steps), count)
        last = list(walker.finish())
        if not (ledger := walker.memory.ledger).has_hindsight:
            return Stretch([*_flat(steps), *last], count, count)
        self._second.go_on(Walker(notes, Ledger(ledger), self.strict), ledger, lambda done: has_time(count + done))
        again = self._second.steps
        return Stretch([*_flat(again), *_flat(steps[len(again) :]), *last], count + len(again), 2 * count)


def _flat(steps: list[list[Marked]]) -> list[Marked]:
    return [marked for step in steps for marked in step]
