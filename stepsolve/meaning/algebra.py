"""What terms in matrices with no entries are equal to, given some facts.

An array is a sum of words. A determinant, trace, rank or inner product that does not simplify is an *atom*: a symbol
that stands for that number.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from hashlib import sha256
from itertools import combinations, permutations, product
from math import prod

from stepsolve.exact import numbers
from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, by_powers, generators, numerator, reciprocal, symbols
from stepsolve.exact.scalars import constant, function, power
from stepsolve.exact.written import content, written
from stepsolve.limits import within
from stepsolve.meaning import words as w
from stepsolve.meaning.setting import Setting, beside, count_of, rank
from stepsolve.meaning.words import Letter, Sum, Word
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.syntax.latex import latex

Rows = Sequence[Sequence[Scalar]]
Concrete = Callable[[Term], Scalar | Rows | None]  # a term's value, if its arrays all have entries
_IDENTITY: Sum = {(): ONE}
_ATOM = "atom"


class Algebra:
    """Each side of the kernel brings its own arithmetic of ``concrete`` matrices."""

    def __init__(self, setting: Setting, concrete: Concrete, facts: Sequence[f.Fact] = ()) -> None:
        self.setting, self._concrete = setting, concrete
        self.atoms: dict[Generator, Term] = {}
        self.rules = w.Rules(self._determinant_of_letter, self._entry)
        self._definitions = setting.definitions(facts)
        self._solved: dict[Generator, Scalar] = {}
        self._sums: dict[Term, Sum] = {}
        self._untransposed: list[Sum] = []  # zeros whose transposes are learnt when a transpose is next met
        self._kinds = {(fact.subject, fact.quality) for fact in facts if isinstance(fact, f.Property) and fact.holds}
        equations = [fact for fact in facts if isinstance(fact, f.Equation) and fact.chain.links[0].sign == "="]
        of_scalars = [fact.chain.terms for fact in equations if setting.is_scalar(fact)]
        of_arrays = [fact.chain.terms for fact in equations if not setting.is_scalar(fact)]
        of_arrays += [pair for fact in facts for pair in self._inverse_equations(fact)]
        for left, right in (*of_scalars, *of_arrays, *of_scalars * bool(of_arrays)):
            with suppress(Undecided, Undefined):
                self._learn(left, right)
            self._sums = {}

    def _inverse_equations(self, fact: f.Fact) -> list[tuple[Term, Term]]:
        """What is known of the inverse of an orthogonal matrix, and of one whose columns have names."""
        match fact:
            case f.Property(matrix, "orthogonal", True):
                turned = b.transpose(matrix)
                return [
                    (b.inverse(matrix), turned),
                    *((b.mul(*own), b.IDENTITY) for own in permutations((matrix, turned))),
                ]
            case f.Value(name, t.Matrix((columns,), inline=True)) if (name, "invertible") in self._kinds:
                if all(map(self.setting.is_column, columns)):
                    return [
                        (b.mul(b.inverse(name), own), w.unit(j, len(columns)).base) for j, own in enumerate(columns)
                    ]
        return []

    def _learn(self, left: Term, right: Term) -> None:
        gap = w.less(self(left), self(right))
        if not (self.setting.shape(left) or self.setting.shape(right)):
            self._solve(numerator(gap.get((), ZERO)))
            return
        columns = self._columns(gap, self._width(left, right))
        is_of_columns = columns and any(letter.form == "unit" for letter in max(gap, key=w.heaviness, default=())[-1:])
        for zero in columns if is_of_columns else (gap, *columns):
            self.rules.learn(zero)
            self._untransposed.append(zero)

    def _solve(self, zero: Scalar) -> None:
        for atom in (own for own in self.atoms if own in generators(zero)):
            powers = by_powers(zero, atom)
            if max(powers) == 1 and not symbols(powers[1]) and atom not in symbols(powers.get(0, ZERO)):
                change = {atom: -powers.get(0, ZERO) / powers[1]}
                self._solved = {other: substitute(value, change) for other, value in self._solved.items()} | change
                self.rules.forget()
                return

    # Questions

    def scalar(self, term: Term) -> Scalar:
        if any(words := self(term)):
            raise Undecided("value.not-scalar")
        return words.get((), ZERO)

    def are_equal(self, left: Term, right: Term) -> bool:
        gap = self.settled(w.less(self(left), self(right)))
        columns = self._columns(gap, self._width(left, right))
        return self._is_zero(gap) or bool(columns) and all(map(self._is_zero, columns))

    def _is_zero(self, words: Sum) -> bool:
        ratios = (w.ratio(words, self.rules.reduced(zero)) for zero in self.rules.unoriented)
        return not words or any(ratio is not None and not symbols(numbers.denominator(ratio)) for ratio in ratios)

    def columns(self, term: Term) -> list[Sum]:
        """Empty if their number is a letter."""
        return [self(term)] if self.setting.is_column(term) else self._columns(self(term), self._width(term))

    def _width(self, *sides: Term) -> int | None:
        return next(filter(None, (self.setting.counts(side)[1] for side in sides if self.setting.shape(side))), None)

    def _columns(self, words: Sum, width: int | None) -> list[Sum]:
        places = range(width) if width and width > 1 else ()
        return [self.settled(self.rules.times(words, {(w.unit(j, len(places)),): ONE})) for j in places]

    def rows(self, term: Term) -> list[list[Scalar]] | None:
        """The entries of an array, if the facts give them."""
        (height, _), columns = self.setting.counts(term), self.columns(term)
        if not (height and columns and all(w.is_numeric(word) for column in columns for word in column)):
            return None
        places = [(w.unit(i, height),) for i in range(height)] if height > 1 else [()]
        return [[column.get(place, ZERO) for column in columns] for place in places]

    def written(self, value: Scalar) -> Term:
        return written(value, self.atoms)

    def term_of(self, words: Sum) -> Term:
        """An array, heaviest word first."""
        ordered = sorted(words, key=lambda word: (-w.heaviness(word)[0], word))
        summands = [b.mul(self.written(words[word]), word_term(word)) for word in ordered]
        if len(summands) == 2 and b.is_negative(summands[0]) > b.is_negative(summands[1]):
            summands.reverse()
        return b.add(*summands) if summands else b.ZERO_MATRIX

    # Terms as sums of words

    def __call__(self, term: Term) -> Sum:
        if term not in self._sums:
            self._sums[term] = self.settled(self._sum(term))
        return self._sums[term]

    def settled(self, words: Sum) -> Sum:
        """Reduced, and with the values of the atoms that have one."""
        words = self.rules.reduced(words)
        return (
            w.added([{word: substitute(own, self._solved) for word, own in words.items()}]) if self._solved else words
        )

    def _sum(self, term: Term) -> Sum:
        if (value := self._concrete(term)) is not None:
            return {(): value} if isinstance(value, Scalar) else of_rows(value)
        match term:
            case Sym() if meant := self._definitions.get(term) or self.setting.entries.get(term):
                return self(meant)
            case t.Const(name):
                return {} if name == "zero" else _IDENTITY if name == "identity" else {(): constant(name)}
            case t.Add(terms):
                return w.added(map(self, terms))
            case t.Neg(body):
                return w.scaled(-ONE, self(body))
            case t.Group(body):
                return self(body)
            case t.Mul(factors):
                return reduce(self.rules.times, map(self, factors))
            case t.Frac(top, bottom):
                return w.scaled(reciprocal(self.scalar(bottom)), self(top))
            case t.Pow(base, exponent):
                return self._power(base, self.scalar(exponent))
            case t.Call(name, args):
                return self._call(name, args)
            case t.Matrix((columns,), inline=True) if all(map(self.setting.is_column, columns)):
                rows: list[Sum] = [{(w.unit(j, len(columns)).T,): ONE} for j in range(len(columns))]
                return w.added(map(self.rules.times, map(self, columns), rows))
        return {(self._letter(term),): ONE}

    def _letter(self, base: Term) -> Letter:
        if not (shape := self.setting.shape(base)):
            raise Undecided("value.not-scalar")
        return Letter("", False, latex(base), shape, base, (base, "symmetric") in self._kinds)

    def _power(self, base: Term, exponent: Scalar) -> Sum:
        if not self.setting.shape(base):
            return {(): power(self.scalar(base), exponent)}
        if not isinstance(exponent, Fraction) or exponent.denominator > 1:
            raise Undecided("value.matrix-power")
        within("exponent", abs(int(exponent)))
        result, factor = _IDENTITY, self._inverse(base) if exponent < 0 else self(base)
        for bit in bin(abs(int(exponent)))[2:]:
            result = self.rules.times(self.rules.times(result, result), factor if bit == "1" else _IDENTITY)
        return result

    def _inverse(self, base: Term) -> Sum:
        """An inverse that is written exists, and so do those of its square factors."""
        match base:
            case Sym() if base in self._definitions:
                return self._inverse(self._definitions[base])
            case t.Group(body):
                return self._inverse(body)
            case t.Mul(factors) if self._are_square(factors):
                return self(t.Mul(tuple(map(b.inverse, reversed(factors)))))
            case t.Call("adj", (body,)):
                return w.scaled(reciprocal(self._determinant(body)), self(body))
        if not (words := self(base)):
            raise Undefined("value.singular")
        if monomial := self._monomial(words):
            factor, word = monomial
            inverses = (replace(own, form="" if own.form else "inverse") for own in reversed(word))
            return {tuple(inverses): reciprocal(factor)}
        inverse: Sum = {(replace(self._letter(base), form="inverse", key=_key(words)),): ONE}
        self.rules.learn(w.less(self.rules.times(words, inverse), _IDENTITY))
        self.rules.learn(w.less(self.rules.times(inverse, words), _IDENTITY))
        return inverse

    def _are_square(self, factors: Iterable[Term]) -> bool:
        return all(self.setting.order(factor) or not self.setting.shape(factor) for factor in factors)

    def _monomial(self, words: Sum) -> tuple[Scalar, Word] | None:
        """The factor and the word, if there is one word, of square names and their inverses."""
        ((word, factor), *others) = words.items()
        is_plain = all(own.form in ("", "inverse") and isinstance(own.base, Sym) for own in word)
        return (factor, word) if is_plain and not others and self._are_square(own.base for own in word) else None

    def _call(self, name: str, args: tuple[Term, ...]) -> Sum:
        first = args[0]
        match name:
            case "transpose":
                while self._untransposed:
                    self.rules.learn(w.transposed(self._untransposed.pop(0)))
                    self._sums = {}
                return w.transposed(self(first))
            case "adj":
                return self._adjugate(first)
            case "det":
                return {(): self._determinant(first)}
            case "tr":
                return {(): self._trace(self(first), self.setting.order(first))}
            case "rank":
                return {(): self._rank(first)}
        return {(): function(name, list(map(self.scalar, args)))}

    def _adjugate(self, base: Term) -> Sum:
        """adj A = |A|A⁻¹, if the factors of A are known to be invertible."""
        monomial = self._monomial(words) if (words := self(base)) else None
        is_regular = monomial and all((letter.base, "invertible") in self._kinds for letter in monomial[1])
        if monomial and is_regular and not symbols(monomial[0]):
            return w.scaled(self._determinant(base), self._inverse(base))
        return {(replace(self._letter(base), form="adj"),): ONE}

    # Numbers that are measured of arrays

    def _atom(self, key: str, shown: Term) -> Scalar:
        atom = symbol(Sym(_ATOM + sha256(key.encode()).hexdigest()[:16]))
        self.atoms.setdefault(atom, shown)
        return self._solved.get(atom, atom.value())

    def _entry(self, word: Word) -> Scalar:
        first, *inside, last = word
        size = count_of(last.shape[0]) or 0
        if (
            last.form == "unit" and first == last.T and w.place_of(last) == size - 1
        ):  # the diagonal adds up to the trace
            others = (self.rules.reduced({(w.unit(k, size).T, *inside, w.unit(k, size)): ONE}) for k in range(size - 1))
            return self._trace_of_word(tuple(inside), last.shape[0]) - w.added(others).get((), ZERO)
        least = min(word, w.flipped(word))
        return self._atom(_key({least: ONE}), word_term(least))

    def _rank(self, body: Term) -> Scalar:
        if not (words := self(body)):
            return ZERO
        return self._atom("rank" + min(_key(_primitive(own)[1]) for own in (words, w.transposed(words))), rank(body))

    def _trace(self, words: Sum, order: Term | None) -> Scalar:
        return numbers.total(factor * self._trace_of_word(word, order) for word, factor in words.items())

    def _trace_of_word(self, word: Word, order: Term | None) -> Scalar:
        if not word:
            return self.scalar(order or b.ONE)
        turns = [word[k:] + word[:k] for k in range(len(word))]
        for turn in turns:
            if (simpler := self.rules.reduced({turn: ONE})) != {turn: ONE}:
                return self._trace(simpler, turn[0].shape[0])
        least = min(*turns, *map(w.flipped, turns))
        return self._atom("trace" + _key({least: ONE}), b.call("tr", word_term(least)))

    def _determinant(self, body: Term) -> Scalar:
        """By the way that it is written, as far as that goes: |AB| = |A||B|, |kA| = kⁿ|A|, |A*| = |A|ⁿ⁻¹."""
        if isinstance(value := self._concrete(b.det(body)), Scalar):
            return value
        if not (size := self.setting.order(body)):
            return self.scalar(body)
        order = self.scalar(size)
        match body:
            case t.Group(inner) | t.Call("transpose", (inner,)):
                return self._determinant(inner)
            case t.Call("adj", (inner,)):
                return power(self._determinant(inner), order - 1)
            case t.Pow(base, exponent):
                return power(self._determinant(base), self.scalar(exponent))
            case t.Neg(inner):
                return power(-ONE, order) * self._determinant(inner)
            case t.Mul(factors) if self._are_square(factors) and b.IDENTITY not in factors:
                parts = (power(self._determinant(own), ONE if self.setting.shape(own) else order) for own in factors)
                return numbers.product(parts)
            case t.Matrix((columns,), inline=True) if all(map(self.setting.is_column, columns)):
                return self._by_columns(list(map(self, columns)))
        return self._of_sum(self(body), body, size)

    def _of_sum(self, words: Sum, body: Term, size: Term) -> Scalar:
        if not words:
            return ZERO
        if set(words) == {()}:
            return power(words[()], self.scalar(size))
        if monomial := self._monomial(words):
            factor, word = monomial
            parts = (power(self._determinant_of_letter(own.base), -ONE if own.form else ONE) for own in word)
            return power(factor, self.scalar(size)) * numbers.product(parts)
        if any(letter.form == "unit" for word in words for letter in word) or not count_of(size):
            return self._atom("det" + _key(words), b.det(body))
        factor, primitive = _primitive(words)
        return power(factor, self.scalar(size)) * self._atom("det" + _key(primitive), b.det(self.term_of(primitive)))

    def _determinant_of_letter(self, base: Term) -> Scalar:
        return self._atom("det" + latex(base), b.det(base)) if isinstance(base, Sym) else self._determinant(base)

    def _by_columns(self, columns: list[Sum]) -> Scalar:
        """A determinant is linear in each column, and changes its sign when two are exchanged."""
        within("sum-terms", prod(map(len, columns)))
        total: Scalar = ZERO
        for chosen in (words for words in product(*columns) if len(set(words)) == len(words)):
            side = (-ONE) ** sum(first > second for first, second in combinations(chosen, 2))
            factor = numbers.product(column[word] for column, word in zip(columns, chosen, strict=True))
            shown = b.det(beside(map(word_term, sorted(chosen))))
            total += side * factor * (ONE if all(map(w.is_numeric, chosen)) else self._atom(latex(shown), shown))
        return total


def atoms_in(*values: Scalar) -> frozenset[Generator]:
    return frozenset(own for own in symbols(*values) if isinstance(own, Symbol) and own.name.name.startswith(_ATOM))


def word_term(word: Word) -> Term:
    """With powers for the letters that repeat."""
    runs: list[tuple[Letter, int]] = []
    for letter in word:
        runs.append((letter, runs.pop()[1] + 1) if runs and runs[-1][0] == letter else (letter, 1))
    return b.mul(*(b.power(letter.term, times) for letter, times in runs)) if runs else b.IDENTITY


def of_rows(rows: Rows) -> Sum:
    height, width = len(rows), len(rows[0])
    entries = {(i, j): entry for i, row in enumerate(rows) for j, entry in enumerate(row) if entry != 0}
    lefts = [(w.unit(i, height),) if height > 1 else () for i in range(height)]
    rights = [(w.unit(j, width).T,) if width > 1 else () for j in range(width)]
    return {lefts[i] + rights[j]: entry for (i, j), entry in entries.items()}


def _primitive(words: Sum) -> tuple[Fraction, Sum]:
    """A rational factor, and what it leaves: the same for all rational multiples of a sum."""
    lead = words[max(words, key=w.heaviness)]
    if not all(isinstance(own, Fraction) for own in words.values()) or not isinstance(lead, Fraction):
        return ONE, words
    factor = lead / reduce(lambda scale, own: scale * content(own * scale / lead).denominator, words.values(), 1)
    return factor, w.scaled(1 / factor, words)


def _key(words: Sum) -> str:
    return repr(sorted(([(own.form, own.is_flipped, own.key) for own in word], repr(words[word])) for word in words))
