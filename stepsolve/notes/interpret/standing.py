"""A stored name, or a guess at notation, counts against a step only while the steps near it bear it out."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable

NEAR = 160  # letters of prose


class Ledger:
    """When each thing was borne out, by a clock that counts the letters of prose.

    Later steps count too. So if any bore out a thing that an earlier step had asked about, the notes are read once
    more, with the first reading's ledger as ``foreseen``.
    """

    def __init__(self, foreseen: "Ledger | None" = None) -> None:
        self._times: dict[Hashable, tuple[int, ...]] = {}
        self._foreseen = foreseen
        self._refused: list[tuple[Hashable, int, int, int]] = []
        self._foretold: dict[tuple[Hashable, int, int], int] = {}  # what ``foreseen`` has answered

    def forked(self, foreseen: "Ledger | None") -> "Ledger":
        twin = Ledger(foreseen)
        twin._times, twin._refused, twin._foretold = dict(self._times), list(self._refused), dict(self._foretold)
        return twin

    def would_be_the_same(self, foreseen: "Ledger") -> bool:
        """Whether another first reading would have given every answer that this one has had."""
        return all(foreseen._own(*asked) == count for asked, count in self._foretold.items())

    def bear_out(self, thing: Hashable, now: int) -> None:
        self._times[thing] = (*self._times.get(thing, ()), now)

    def count(self, thing: Hashable, now: int, since: int = 0, reach: int = NEAR) -> int:
        return self._between(thing, max(since, now - reach), now + reach)

    def _between(self, thing: Hashable, start: int, end: int) -> int:
        if self._foreseen:
            self._foretold[thing, start, end] = self._foreseen._own(thing, start, end)
        return max(self._own(thing, start, end), self._foretold.get((thing, start, end), 0))

    def _own(self, thing: Hashable, start: int, end: int) -> int:
        times = self._times.get(thing, ())
        return bisect_right(times, end) - bisect_left(times, start)

    def stands(self, thing: Hashable, now: int, since: int = 0, reach: int = NEAR, least: int = 1) -> bool:
        """Whether it is borne out so often near this time, not counting what came before ``since``."""
        if self.count(thing, now, since, reach) < least:
            self._refused.append((thing, max(since, now - reach), now + reach, least))
            return False
        return True

    @property
    def has_hindsight(self) -> bool:
        return any(self._between(thing, start, end) >= least for thing, start, end, least in self._refused)
