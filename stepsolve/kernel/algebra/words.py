"""Matrices of any size, as sums of words in letters that do not commute.

What is equal here is equal at every size. A word that is 1×1, and a trace, becomes one scalar symbol, the same for
each rotation and for the transpose. An inverse is a letter of its own, which nothing cancels.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from stepsolve.exact.calculus import derivative
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, symbols
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Sym

Shape = tuple[str, str]
UNIT, ANY = "1", "any"  # sizes: of a vector's short side, and of an identity that fits whatever it meets
SCALAR: Shape = UNIT, UNIT


@dataclass(frozen=True, order=True, slots=True)
class Letter:
    name: str
    shape: Shape
    flipped: bool = False
    symmetric: bool = False

    @property
    def T(self) -> Letter:
        return self if self.symmetric else replace(self, shape=(self.shape[1], self.shape[0]), flipped=not self.flipped)


Word = tuple[Letter, ...]


def _flipped(word: Word) -> Word:
    return tuple(each.T for each in reversed(word))


@dataclass(frozen=True, slots=True)
class Words:
    """The coefficient of each word. The empty word is the identity, or 1."""

    terms: Mapping[Word, Scalar]
    shape: Shape = SCALAR

    @staticmethod
    def of(word: Word) -> Words:
        return Words({word: ONE}, (word[0].shape[0], word[-1].shape[1]) if word else (ANY, ANY))

    @property
    def T(self) -> Words:
        return Words({_flipped(word): c for word, c in self.terms.items()}, (self.shape[1], self.shape[0]))

    @property
    def scalar(self) -> Scalar:
        if self.shape != SCALAR:
            raise Undecided("kernel.needs-trials")
        return self.terms.get((), ZERO)

    @property
    def text(self) -> str:
        return repr(sorted(map(repr, self.terms.items())))

    def __add__(self, other: Words) -> Words:
        if any(each.shape == SCALAR and each.scalar == 0 for each in (self, other)):  # a bare 0 has any shape
            return other if self.shape == SCALAR and self.scalar == 0 else self
        terms = {
            word: self.terms.get(word, ZERO) + other.terms.get(word, ZERO) for word in {**self.terms, **other.terms}
        }
        shape = _fit(self.shape[0], other.shape[0]), _fit(self.shape[1], other.shape[1])
        if () in terms:
            _fit(*shape)
        return Words({word: c for word, c in terms.items() if c != 0}, shape)

    def scaled(self, factor: Scalar) -> Words:
        return Words({word: c * factor for word, c in self.terms.items() if factor != 0}, self.shape)


def number(value: Scalar) -> Words:
    return Words({(): value})


def added(parts: Iterable[Words]) -> Words:
    return sum(parts, number(ZERO))


def _fit(one: str, other: str) -> str:
    if one != other and (ANY not in (one, other) or UNIT in (one, other)):
        raise Undecided("kernel.needs-trials")
    return other if one == ANY else one


class Algebra:
    """Products, traces and differentials. It remembers what each symbol and letter that it made stands for."""

    def __init__(self) -> None:
        self.traces: dict[Generator, Word] = {}
        self.determinants: dict[Generator, Words] = {}
        self.inverses: dict[str, Words] = {}
        self._orders: dict[str, Scalar] = {}

    def times(self, left: Words, right: Words) -> Words:
        if SCALAR in (left.shape, right.shape):
            return right.scaled(left.scalar) if left.shape == SCALAR else left.scaled(right.scalar)
        inner = _fit(left.shape[1], right.shape[0])
        rows, columns = (inner if each == ANY else each for each in (left.shape[0], right.shape[1]))
        spend(len(left.terms) * len(right.terms) * 10)
        result = Words({}, (rows, columns))
        for (u, a), (v, b) in ((x, y) for x in left.terms.items() for y in right.terms.items()):
            word, factor = self._without_scalars(u + v)
            result += Words({word: a * b * factor}, (rows, columns))
        return result

    def _without_scalars(self, word: Word) -> tuple[Word, Scalar]:
        """Take out each run from a row to a column."""
        start = next((k for k, each in enumerate(word) if each.shape[0] == UNIT), len(word))
        end = next((k + 1 for k in range(start, len(word)) if word[k].shape[1] == UNIT), None)
        if end is None:
            return word, ONE
        rest, factor = self._without_scalars(word[:start] + word[end:])
        return rest, factor * self._trace_of(word[start:end])

    def _trace_of(self, word: Word) -> Scalar:
        least = min(each[k:] + each[:k] for each in (word, _flipped(word)) for k in range(len(word)))
        return self._symbol(self.traces, "trace", least)

    @staticmethod
    def _symbol(table: dict[Generator, Word] | dict[Generator, Words], kind: str, meaning: Word | Words) -> Scalar:
        found = next((each for each, known in table.items() if known == meaning), None)
        found = found or symbol(Sym(f"{kind}{len(table)}"))
        table[found] = meaning  # type: ignore[assignment]
        return found.value()

    def trace(self, value: Words) -> Scalar:
        if value.shape == SCALAR:
            return value.scalar
        if (size := value.shape[0]) != value.shape[1] or size == ANY:
            raise Undecided("kernel.needs-trials")
        order = self._orders.setdefault(size, symbol(Sym(f"order{len(self._orders)}")).value())
        return sum((c * (self._trace_of(word) if word else order) for word, c in value.terms.items()), ZERO)

    def inverse(self, value: Words) -> Words:
        if value.T.text < value.text:
            return self.inverse(value.T).T
        self.inverses[value.text] = value
        return Words.of((Letter(value.text, (_fit(*value.shape),) * 2, symmetric=value == value.T),))

    def determinant(self, value: Words) -> Scalar:
        return self._symbol(self.determinants, "determinant", min(value, value.T, key=lambda each: each.text))

    def differential(self, value: Words, moves: Mapping[str, Words], scalars: Mapping[Generator, Scalar]) -> Words:
        """The change of first order, when the named letters and the scalar symbols move by the amounts given."""

        def of_symbol(name: Generator) -> Scalar:
            if name in self.traces:
                return self.trace(of_word(self.traces[name]))
            if (matrix := self.determinants.get(name)) is not None:
                return name.value() * self.trace(self.times(self.inverse(matrix), of(matrix)))
            return scalars.get(name, ZERO)

        def of_letter(letter: Letter) -> Words:
            if letter.flipped:
                return of_letter(letter.T).T
            if letter.name in self.inverses:
                inverse = Words.of((letter,))
                return self.times(self.times(inverse, of(self.inverses[letter.name])), inverse).scaled(-ONE)
            return moves.get(letter.name, Words({}, letter.shape))

        def of_word(word: Word) -> Words:
            places = ([Words.of((each,)) for each in word] for _ in word)
            return added(self.product([*row[:k], of_letter(word[k]), *row[k + 1 :]]) for k, row in enumerate(places))

        def of(whole: Words) -> Words:
            result = Words({}, whole.shape)
            for word, c in whole.terms.items():
                change = sum((derivative(c, name) * of_symbol(name) for name in symbols(c)), ZERO)
                result += of_word(word).scaled(c) + Words({word: ONE}, whole.shape).scaled(change)
            return result

        return of(value)

    def product(self, factors: list[Words]) -> Words:
        return factors[0] if len(factors) == 1 else self.times(self.product(factors[:-1]), factors[-1])

    def gradient(self, change: Words, step: Letter) -> Words:
        """G, where the change is tr(Gᵀ·step) for a scalar, or Gᵀ·step for a column."""
        if change.shape != SCALAR and (change.shape[1], step.shape[1]) != SCALAR:
            raise Undecided("kernel.tensor")
        shape = (step.shape[1] if change.shape == SCALAR else change.shape[0]), step.shape[0]
        result = Words({}, shape)
        for word, c in change.terms.items():
            if word[-1:] == (step,):
                result += Words({word[:-1]: c}, shape)
            for name in symbols(c) & self.traces.keys():
                for cycle in (each for each in (self.traces[name], _flipped(self.traces[name])) if step in each):
                    k = cycle.index(step)
                    result += Words({word + cycle[k + 1 :] + cycle[:k]: derivative(c, name)}, shape)
        return result.T
