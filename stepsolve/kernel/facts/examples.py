"""A search for sizes, entries and numbers that make facts true. What it finds is then checked like any other value."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Literal, get_args

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Generator, Scalar, symbols
from stepsolve.exact.polynomials import monomials
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.core.claims import define
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.names import unknowns
from stepsolve.kernel.evaluation.scope import Definition
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.formulas import Formula, all_of
from stepsolve.kernel.facts.grounds import Grounds
from stepsolve.kernel.facts.reals import Change, consequences, divided, forced, line_points, solved_outright
from stepsolve.kernel.facts.translation import Translator
from stepsolve.limits import spend, work_budget
from stepsolve.meaning.letters import put
from stepsolve.meaning.setting import is_explicit
from stepsolve.messages.errors import LimitError, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, relation
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Call, Matrix, Mul, Num, Pow, Sym, Term, names_in, walk

_SIZES, _MOST_SIZINGS = (2, 3, 4, 1, 5, 6), 30
_SMALL = tuple(map(Fraction, (0, 1, -1, 2, -2, 3)))
_MULTIPLE = Sym("multiple")
_PER_ATTEMPT, _IN_ALL = 120_000, 1_500_000  # units of work
_Vectors = Literal["unit", "axis", "any"]
_Matrices = Literal["alike", "diagonal", "any"]


@dataclass(frozen=True, slots=True)
class _Pattern:
    """What is tried first for the entries that linear equations leave free."""

    vectors: _Vectors
    matrices: _Matrices


_PATTERNS = [_Pattern(vectors, matrices) for matrices, vectors in product(get_args(_Matrices), get_args(_Vectors))]


def example(
    grounds: Grounds, facts: Sequence[f.Fact], kept: Collection[Generator], accepts: Callable[[Formula], bool]
) -> Translator | None:
    """A reading of every name in which the facts hold. The ``kept`` letters stay free, and ``accepts`` judges
    conditions on them."""
    letters = names_in(*(size for shape in grounds.setting.sizes.values() for size in shape))
    letters = [letter for letter in letters if letter.key not in grounds.scope.names]
    sizings = sorted(product(_SIZES, repeat=len(letters[:4])), key=lambda own: sum(map(_SIZES.index, own)))
    with suppress(LimitError), work_budget(_IN_ALL):
        for sizing in sizings[:_MOST_SIZINGS]:
            sizes = {letter.key: Fraction(size) for letter, size in zip(letters, (*sizing, *[2] * 99), strict=False)}
            for pattern in _Attempt(grounds, facts, sizes, kept).patterns():
                with suppress(LimitError, Undecided, Undefined), work_budget(_PER_ATTEMPT):
                    reading = _Attempt(grounds, facts, sizes, kept).reading(pattern, accepts)
                    if reading and accepts(all_of(map(reading, facts))):
                        return reading
    return None


def _definitions(grounds: Grounds, facts: Sequence[f.Fact]) -> dict[Sym, Term]:
    """The abstract arrays that are formulas in others. None stands in the formula of another."""
    definitions: dict[Sym, Term] = {}
    for fact in facts:
        if not isinstance(fact, f.Value) or fact.name not in grounds.setting.sizes or grounds.is_concrete(fact.name):
            continue
        term = put(fact.term, definitions)
        if fact.name not in (*definitions, *names_in(term)):
            definitions = {name: put(own, {fact.name: term}) for name, own in definitions.items()} | {fact.name: term}
    return definitions


class _Attempt:
    def __init__(
        self, grounds: Grounds, facts: Sequence[f.Fact], sizes: dict[str, Fraction], kept: Collection[Generator]
    ) -> None:
        self.setting, self.facts, self.kept = grounds.setting, facts, frozenset(kept)
        self.scope, self.definitions = grounds.value.scope, _definitions(grounds, facts)
        for key, size in sizes.items():
            self.scope = define(Sym.from_key(key), Num(size), self.scope)
        self.scope = self.scope.plus(names={name.key: Definition(term) for name, term in self.definitions.items()})
        count = Evaluator(self.scope).whole
        self.arrays = {
            name: unknowns(
                Sym(f"of{name.key.replace('_', '').replace('.', '')}"), (count(rows) or 1, count(columns) or 1)
            )
            for name, (rows, columns) in self.setting.sizes.items()
            if name.key not in self.scope.names
        }
        scalars = (
            name
            for name in names_in(_MULTIPLE, *terms_in((facts, grounds.scope.facts)))
            if name not in self.setting.sizes
        )
        self.letters = {name: symbol(name) for name in scalars if name.key not in self.scope.names}
        self.values: Change = {}
        self.preferred = self._preferences()

    def _preferences(self) -> dict[Generator, Scalar]:
        """Each free symbol, in the order in which they get values, with its first value."""
        vectors = [array for array in self.arrays.values() if 1 in array.shape]
        entries = [(x, i == k % len(list(own))) for k, own in enumerate(vectors) for i, x in enumerate(own)]
        matrices = [array for array in self.arrays.values() if 1 not in array.shape]
        places = [(x, i == j) for own in matrices for i, row in enumerate(own.rows) for j, x in enumerate(row)]
        entries += sorted(places, key=lambda pair: pair[1])
        entries += [(letter.value(), True) for letter in self.letters.values() if letter not in self.kept]
        return {letter: ONE * is_one for entry, is_one in entries for letter in symbols(entry)}

    def patterns(self) -> list[_Pattern]:
        """Those that differ here."""
        has_vectors = any(1 in array.shape for array in self.arrays.values())
        has_matrices = any(1 not in array.shape for array in self.arrays.values())
        has_pairs = any(isinstance(fact, f.Pair) and fact.holds for fact in self.facts)
        kinds = {"any", *["diagonal"] * has_matrices, *["alike"] * (has_matrices and has_pairs)}
        return [own for own in _PATTERNS if own.matrices in kinds and (has_vectors or own.vectors == "any")]

    def _translator(self) -> Translator:
        bound: dict[str, Value] = {
            name.key: array.map(lambda entry: substitute(entry, self.values)) for name, array in self.arrays.items()
        }
        bound |= {name.key: self.values[letter] for name, letter in self.letters.items() if letter in self.values}
        return Translator(Evaluator(self.scope).binding(bound), self.setting)

    def _settle(self, change: Change) -> None:
        self.values = {letter: substitute(value, change) for letter, value in self.values.items()} | change

    def _linear(self, formula: Formula, change: Change | None = None) -> Formula:
        """What is left when the change is made, and every equation that gives an entry outright is solved."""
        while change or (change := solved_outright(formula, self.preferred)):
            self._settle(change)
            formula, change = c.put(formula, change), None
        return formula

    def _is_cheap(self, fact: f.Fact) -> bool:
        if isinstance(fact, f.Property):
            return fact.holds and fact.quality in ("symmetric", "diagonal") and isinstance(fact.subject, Sym)
        parts = [part for term in f.terms_of(fact) for part in walk(put(term, self.definitions))]
        is_long = any(
            isinstance(part, Mul) and len(self.setting.arrays_in(part) & self.arrays.keys()) > 2 for part in parts
        )
        operations = (part for part in parts if isinstance(part, Pow | Call) and self.setting.arrays_in(part))
        is_plain = all(isinstance(part, Call) and part.name == "transpose" for part in operations)
        return isinstance(fact, f.Equation) and is_plain and not is_long

    def _conditions(self, facts: Sequence[f.Fact]) -> Formula:
        """An equation is to hold whatever the constants of a general solution are."""
        given = set(map(symbol, names_in(*terms_in(self.facts))))
        constants = tuple(sorted(self.kept - given, key=lambda letter: letter.serial))
        formula = all_of(map(self._translator(), facts))
        tables = (monomials(value, constants) for value in c.equations_of(formula) if symbols(value) - self.kept)
        return all_of((formula, *(c.zero(own) for table in tables if table and constants for own in table.values())))

    def _sparse(self, arrays: list[Mat], as_units: bool) -> Change:
        """Zeros off the diagonal; and for the k-th vector that is still free, off its k-th place."""
        change: Change = {}
        still_free = [array for array in arrays if symbols(*array) - self.values.keys()]
        for k, array in enumerate(still_free):
            for place, entry in enumerate(array):
                row, column = divmod(place, array.shape[1])
                is_main = place == k % max(array.shape) if 1 in array.shape else row == column
                if as_units or not is_main:
                    change |= dict.fromkeys(symbols(entry) - self.values.keys(), ONE * is_main)
        return change

    def reading(self, pattern: _Pattern, accepts: Callable[[Formula], bool]) -> Translator | None:
        cheap = list(filter(self._is_cheap, self.facts))
        pairs = [fact for fact in self.facts if isinstance(fact, f.Pair) and fact.holds and pattern.matrices == "alike"]
        hints = [*(_same(pair) for pair in pairs), *filter(None, map(_multiplied_out, self.facts))]
        formula = self._linear(self._conditions([*cheap, *map(f.related, hints)]))
        if pattern.vectors != "any":
            vectors = [array for array in self.arrays.values() if 1 in array.shape]
            formula = self._linear(formula, self._sparse(vectors, as_units=pattern.vectors == "unit"))
        if pattern.matrices != "any":
            matrices = [array for array in self.arrays.values() if 1 not in array.shape]
            formula = self._linear(formula, self._sparse(matrices, as_units=False))
        for fact in (fact for fact in self.facts if fact not in cheap):
            if formula == c.FALSE:
                return None
            formula = self._linear(all_of((formula, self._conditions([fact]))))
        if (changes := _Points(self.preferred, self._numbers(), accepts).first(formula)) is None:
            return None
        for change in changes:
            self._settle(change)
        self._settle({letter: value for letter, value in self.preferred.items() if letter not in self.values})
        return self._translator()

    def _numbers(self) -> list[Scalar]:
        """Small numbers, those that the facts name as eigenvalues, and those beside the letters that stay free."""
        roots = [root for fact in self.facts if isinstance(fact, f.Spectrum) for root in fact.values]
        named = (self._translator().value.scalar(root) for root in roots if not isinstance(root, Matrix))
        beside = (own.value() + step for own in sorted(self.kept, key=lambda own: own.serial) for step in (1, -1))
        return list(dict.fromkeys([*(root for root in named if symbols(root) <= self.kept), *_SMALL, *beside]))


def _same(pair: f.Pair) -> Chain:
    return relation(pair.left, "=", pair.right)


def _multiplied_out(fact: f.Fact) -> Chain | None:
    """A* = M and A⁻¹ = M make AM a multiple of the identity, which is linear in A."""
    match f.terms_of(fact):
        case (Call("adj", (matrix,)) | Pow(matrix, b.MINUS_ONE) as own, other) if isinstance(fact, f.Relation):
            if fact.chain.links[0].sign == "=" and is_explicit(other):
                return relation(
                    Mul((matrix, other)), "=", Mul((_MULTIPLE if isinstance(own, Call) else b.ONE, b.IDENTITY))
                )
    return None


@dataclass(frozen=True)
class _Points:
    preferred: dict[Generator, Scalar]
    numbers: list[Scalar]
    accepts: Callable[[Formula], bool]

    def first(self, formula: Formula) -> list[Change] | None:
        """Values, each in terms of later ones, under which the formula is accepted."""
        spend(150)
        formula = c.propagated(formula)
        free = c.letters_of(formula).intersection(self.preferred)
        if not free:
            return [] if self.accepts(formula) else None
        if (groups := c.components(formula, free))[1:]:
            changes: list[Change] = []
            for group in groups:
                if (own := self.first(group)) is None:
                    return None
                changes += own
            return changes
        for change, rest in self._ways(formula, free):
            if (later := self.first(rest)) is not None:
                return [change, *later]
        return None

    def _ways(self, formula: Formula, free: frozenset[Generator]) -> Iterator[tuple[Change, Formula]]:
        changes = forced(formula, free)
        equations = c.equations_of(formula)
        if changes is None and (factored := divided(all_of(map(c.zero, equations)))):
            rest = [part for part in c.conjuncts(formula) if part not in c.conjuncts(all_of(map(c.zero, equations)))]
            yield from (({}, all_of((way, *rest))) for way in factored)
            return
        if changes is None and len(equations) >= len(symbols(*equations)) > 1:
            changes = forced(all_of(map(c.zero, consequences(equations))), free)
        if changes is None:
            letter = next(own for own in self.preferred if own in free)
            points = line_points(formula, letter) if c.letters_of(formula) == {letter} else []
            changes = [{letter: value} for value in dict.fromkeys([self.preferred[letter], *self.numbers, *points])]
        yield from ((change, c.put(formula, change)) for change in changes)
