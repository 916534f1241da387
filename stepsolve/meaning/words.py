"""Sums of words in matrices and vectors, which do not commute, and their reduction by known equations.

The unit vectors e₁, e₂, … are letters too, so that a matrix of numbers is Σ mᵢⱼeᵢeⱼᵀ, and (α, β) is αe₁ᵀ + βe₂ᵀ.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model.terms import Term, children

_WEIGHTS = {"": 1, "adj": 20, "inverse": 20, "unit": 0}  # a heavier word is rewritten into lighter ones
_LONGEST_WORD, _MOST_WORDS = 300, 2_000


@dataclass(frozen=True, order=True, slots=True)
class Letter:
    """The ``base``, or its inverse or adjugate. The base of a unit vector is its column of numbers."""

    form: Literal["", "adj", "inverse", "unit"]
    is_flipped: bool
    key: str
    shape: tuple[Term, Term] = field(compare=False)
    base: Term = field(compare=False)
    is_symmetric: bool = field(default=False, compare=False)

    @property
    def T(self) -> Letter:
        if self.is_symmetric:
            return self
        return replace(self, is_flipped=not self.is_flipped, shape=(self.shape[1], self.shape[0]))

    @property
    def term(self) -> Term:
        forms = {"inverse": b.inverse(self.base), "adj": b.call("adj", self.base)}
        own = forms.get(self.form, self.base)
        return b.transpose(own) if self.is_flipped else own


Word = tuple[Letter, ...]
Sum = Mapping[Word, Scalar]  # the empty word is 1, or the identity


def unit(place: int, length: int) -> Letter:
    column = b.column(int(k == place) for k in range(length))
    return Letter("unit", False, f"{place:02}/{length}", (b.term(length), b.ONE), column)


def place_of(letter: Letter) -> int:
    return int(letter.key.partition("/")[0])


def flipped(word: Word) -> Word:
    return tuple(letter.T for letter in reversed(word))


def transposed(words: Sum) -> Sum:
    return {flipped(word): factor for word, factor in words.items()}


def heaviness(word: Word) -> tuple[int, int, Word]:
    return sum(_WEIGHTS[letter.form] for letter in word), len(word), word


def is_numeric(word: Word) -> bool:
    return all(letter.form == "unit" for letter in word)


def scaled(factor: Scalar, words: Sum) -> Sum:
    return {word: factor * own for word, own in words.items()} if factor != 0 else {}


def added(parts: Iterable[Sum]) -> Sum:
    total: dict[Word, Scalar] = {}
    for words in parts:
        for word, factor in words.items():
            total[word] = total.get(word, ZERO) + factor
    if len(total) > _MOST_WORDS:
        raise Undecided("find.too-long")
    return {word: factor for word, factor in total.items() if factor != 0}


def less(left: Sum, right: Sum) -> Sum:
    return added((left, scaled(-ONE, right)))


def ratio(words: Sum, other: Sum) -> Scalar | None:
    """c, if the first is c times the second, which is not zero."""
    if not other:
        return None
    factor = words.get(first := next(iter(other)), ZERO) / other[first]
    return None if less(words, scaled(factor, other)) else factor


class Rules:
    """Each rule rewrites the heaviest word of an equation. Whatever they reduce to zero is zero."""

    def __init__(self, determinant: Callable[[Term], Scalar], entry: Callable[[Word], Scalar]) -> None:
        """``entry`` gives the number that a word from a row to a column is."""
        self._determinant, self._entry = determinant, entry
        self._rules: dict[Word, Sum] = {}
        self._reduced: dict[Word, Sum] = {}
        self.unoriented: list[Sum] = []  # zeros whose heaviest word has a factor that may vanish

    def learn(self, zero: Sum) -> None:
        if not (zero := self.reduced(zero)):
            return
        lead = max(zero, key=heaviness)
        if symbols(zero[lead]) or is_numeric(lead):
            self.unoriented.append(zero)
            return
        outdated = {old: rest for old, rest in self._rules.items() if _place_in(lead, old) is not None}
        self._rules = {old: rest for old, rest in self._rules.items() if old not in outdated}
        self._rules[lead] = less({lead: ONE}, scaled(1 / zero[lead], zero))
        self.forget()
        for old, rest in outdated.items():
            self.learn(less({old: ONE}, rest))

    def forget(self) -> None:
        self._reduced = {}

    def times(self, left: Sum, right: Sum) -> Sum:
        return added(scaled(x * y, self._of_word(u + v)) for u, x in left.items() for v, y in right.items())

    def reduced(self, words: Sum) -> Sum:
        return added(scaled(factor, self._of_word(word)) for word, factor in words.items())

    def _of_word(self, word: Word) -> Sum:
        spend(3)
        if len(word) > _LONGEST_WORD:
            raise Undecided("find.too-long")
        if (known := self._reduced.get(word)) is None:
            if rewriting := self._rewriting(word):
                start, end, middle = rewriting
                known = self.reduced({word[:start] + own + word[end:]: factor for own, factor in middle.items()})
            else:
                known = {word: ONE}
            self._reduced[word] = known
        return known

    def _rewriting(self, word: Word) -> tuple[int, int, Sum] | None:
        """A stretch of the word, and what it equals."""
        for k, (left, right) in enumerate(pairwise(word)):
            forms = {left.form, right.form}
            if forms == {"unit"} and left.is_flipped:
                return k, k + 2, {(): ONE} if left.key == right.key else {}
            if forms == {"unit"} and right == left.T and place_of(left) + 1 == len(children(left.base)):
                others = (unit(place, place_of(left) + 1) for place in range(place_of(left)))  # Σ eᵢeᵢᵀ = E
                return k, k + 2, {(): ONE} | {(own, own.T): -ONE for own in others}
            if (left.key, left.is_flipped) == (right.key, right.is_flipped) and forms in ({"", "inverse"}, {"", "adj"}):
                return k, k + 2, {(): self._determinant(left.base) if "adj" in forms else ONE}
        for lead, rest in self._rules.items():
            if (place := _place_in(lead, word)) is not None:
                return place, place + len(lead), rest
        start = next((k for k, letter in enumerate(word) if letter.shape[0] == b.ONE), len(word))
        end = next((k + 1 for k in range(start, len(word)) if word[k].shape[1] == b.ONE), None)
        return None if end is None else (start, end, {(): self._entry(word[start:end])})


def _place_in(part: Word, word: Word) -> int | None:
    return next((k for k in range(len(word) - len(part) + 1) if word[k : k + len(part)] == part), None)
