"""What the notes have said so far: definitions, conditions, and the writer's own wrong values."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.core import claims
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Definition, Relation, Scope, without
from stepsolve.kernel.evaluation.scope import sides as sides
from stepsolve.limits import work_budget
from stepsolve.meaning.conventions import is_indexed as is_indexed
from stepsolve.meaning.patterns.reading import Reading
from stepsolve.messages.errors import StepsolveError
from stepsolve.model.terms import (
    Apply,
    Big,
    Call,
    Deriv,
    Integral,
    Limit,
    Matrix,
    Num,
    Sym,
    Term,
    children,
    names_in,
    walk,
)
from stepsolve.notes.interpret.standing import NEAR, Ledger

# Only so much is remembered, the latest, so that the work for a formula does not grow with the notes.
MOST_NAMES, MOST_CONDITIONS, MOST_ASSUMPTIONS = 300, 8, 24
_PRIMES = ("prime", "prime-prime")
_VALUE = 200_000  # units of work


class Origin(NamedTuple):
    """Where a name was defined. A ``loose`` one is an unknown given a number, which the next equation may reuse."""

    line: int
    paragraph: int
    formula: int
    since: int = 0  # the time on the ledger's clock before which nothing bears it out
    sources: frozenset[str] = frozenset()  # the names that its value was worked out from
    loose: bool = False
    solved: bool = False  # it was an unknown before it was defined
    supposed: bool = False  # by "if" or in a case
    is_function: bool = False  # it was written out in unknowns
    is_number: bool = False
    is_tentative: bool = False  # it may hold only at one point or in one case, or be one of two meanings
    bounds: tuple[Relation, ...] = ()  # on its variable, stated next to it


class Condition(NamedTuple):
    """Relations stated together. ``derived``: they were shown to follow from an earlier condition."""

    relations: tuple[Relation, ...]
    line: int
    formula: int
    clock: int
    derived: bool = False
    slipped: bool = False  # they come from a wrong step


class Known(NamedTuple):
    """What a term that we cannot work out, such as p(y|m) or E[X], was said to equal."""

    value: Term
    line: int


class Seen(NamedTuple):
    matrix: Mat
    clock: int


class Family(NamedTuple):
    """The determinants of one pattern, which a name such as Dₙ or D stands for."""

    reading: Reading
    picture: Term
    subscripts: int
    clock: int  # when a step last bore it out
    has_slipped: bool = False


class Names(NamedTuple):
    free: frozenset[Sym]
    used: frozenset[str]  # keys of the definitions that were opened


def names_of(scope: Scope, *terms: Term) -> Names:
    """The names that the terms rest on in the end."""
    free: set[Sym] = set()
    used: set[str] = set()

    def visit(term: Term, bound: frozenset[Sym]) -> None:
        kind = type(term)
        if kind is Sym or kind is Apply:
            if kind is Sym and bound and term in bound:
                return
            key, definition = definition_of(term, scope)
            if definition and key not in used:
                used.add(key)
                if definition.value is None:
                    visit(definition.term, bound.union(definition.parameters))
            if isinstance(term, Sym):
                if not definition:
                    note(term, bound)
                return
        elif isinstance(term, Big):
            bound = bound | {term.index}
        elif isinstance(term, Limit) or isinstance(term, Integral) and term.lower:
            bound = bound | {term.variable}
        elif isinstance(term, Call) and term.name == "norm" and term.args[1:] == (Sym("F"),):
            term = Call("norm", term.args[:1])
        for part in children(term):
            if type(part) is not Num:
                visit(part, bound)

    def note(name: Sym, bound: frozenset[Sym]) -> None:
        if not (bound and name.sub and _is_listed(name, scope) and bound.issuperset(names_in(*name.sub))):
            free.add(name)
        elif len(name.sub) > 1:
            used.add(Sym(name.name, name.sub[:1], name.accent).key)

    for term in terms:
        visit(term, frozenset())
    return Names(frozenset(free), frozenset(used))


def definition_of(term: Term, scope: Scope) -> tuple[str, Definition | None]:
    if isinstance(term, Apply):
        return f"{term.head.key}()", scope.functions.get(term.head.key)
    if not isinstance(term, Sym):
        return "", None
    if (key := term.key) in scope.names or not term.sub:
        return key, scope.names.get(key)
    return f"{term.stem}_", scope.families.get((term.stem, len(term.sub)))


def _is_listed(name: Sym, scope: Scope) -> bool:
    """xᵢ in a sum, where x₁, x₂, … have values, or x₁ᵢ, where x₁ is a vector of data."""
    if len(name.sub) > 1:
        return isinstance(name.sub[0], Num) and f"{name.stem}_{name.sub[0].value}" in scope.names and is_indexed(name)
    return f"{name.stem}_1" in scope.names and f"{name.stem}_2" in scope.names and is_indexed(name)


def letters(names: Iterable[Sym]) -> frozenset[str]:
    """The names, with a family such as xᵢ counted once."""
    return frozenset(f"{each.stem}_" if is_indexed(each) else each.key for each in names)


@dataclass
class Context:
    scope: Scope = field(default_factory=Scope)
    origins: dict[str, Origin] = field(default_factory=dict)
    slips: dict[Term, Term] = field(default_factory=dict)  # the wrong value that the writer found for a term
    conditions: list[Condition] = field(default_factory=list)
    known: dict[Term, Known] = field(default_factory=dict)
    families: dict[str, Family] = field(default_factory=dict)  # by the stem of the name
    supposed: list[Relation] = field(default_factory=list)  # what the latest "if" assumes
    unknowns: set[str] = field(default_factory=set)  # letters that have been used with no value
    valued: dict[str, int] = field(default_factory=dict)  # the formula in which each letter last got a value
    restricted: set[str] = field(default_factory=set)  # letters under a condition that we cannot use
    squares: list[Seen] = field(default_factory=list)  # the square matrices that have been worked out
    latest: Seen | None = None  # the last matrix of numbers that was written or worked out
    spoiled: list[Mat] = field(default_factory=list)  # where wrong reductions ended
    echoes: list[Value] = field(default_factory=list)  # what a wrong cofactor makes of the inverse and its parts
    topics: set[str] = field(default_factory=set)
    count: Term = Sym("n")  # the latest upper bound of a sum
    focus: Term | None = None  # the matrix whose determinant or adjugate was last spoken of
    bounded: tuple[int, tuple[Relation, ...]] = (-2, ())  # the latest formula that is a bound, and its relations
    in_case: bool = False
    line: int = 0
    paragraph: int = 0
    formula: int = 0
    clock: int = 0
    ledger: Ledger = field(default_factory=Ledger)

    def copy(self) -> Context:
        twin = copy.copy(self)
        vars(twin).update({name: each.copy() for name, each in vars(self).items() if hasattr(each, "copy")})
        return twin

    def names(self, *terms: Term) -> Names:
        return names_of(self.scope, *terms)

    def letters(self, *terms: Term) -> frozenset[str]:
        return letters(self.names(*terms).free)

    def is_new(self, term: Term) -> bool:
        """Whether the term is a name with no value, or an unknown that may be given another."""
        if not isinstance(term, Sym):
            return False
        return self.origins[term.key].loose if term.key in self.origins else term in self.names(term).free

    def value(self, term: Term) -> Value | None:
        """In the free names, if there are any. A sum or an integral in those is not worked out."""
        if any(isinstance(part, Big | Integral | Limit) for part in walk(term)) and self.names(term).free:
            return None
        with suppress(StepsolveError), work_budget(_VALUE):
            return Evaluator(self.scope)(term)
        return None

    def matrix(self, term: Term) -> Mat | None:
        return value if self._may_be_a_matrix(term) and isinstance(value := self.value(term), Mat) else None

    def _may_be_a_matrix(self, term: Term, depth: int = 6) -> bool:
        for part in walk(term):
            definition = definition_of(part, self.scope)[1]
            if isinstance(part, Matrix | Deriv) or isinstance(part, Call) and part.name == "diag":
                return True
            if definition and (
                isinstance(definition.value, Mat)
                or definition.value is None
                and depth
                and self._may_be_a_matrix(definition.term, depth - 1)
            ):
                return True
        return False

    def define(
        self,
        head: Term,
        body: Term,
        sources: Iterable[str] = (),
        loose: bool = False,
        supposed: bool = False,
        is_tentative: bool = False,
    ) -> None:
        """A new meaning for a name ends whatever was worked out from the old one."""
        name = head.head if isinstance(head, Apply) else head
        assert isinstance(name, Sym)
        free = self.names(body).free
        solved = bool(letters([name]) & self.unknowns) and (loose or bool(free))
        had_a_formula = name.key in self.origins and not self.origins[name.key].is_number and not self.matrix(name)
        self.forget(name)
        if loose:
            others = (each for each in self.scope.assumptions if self.letters(*sides([each])) != {name.key})
            self.scope = claims.assume([(head, "=", body)], replace(self.scope, assumptions=tuple(others)))
        else:
            self.scope = claims.define(head, body, self.scope, has_unknowns=bool(free))
        origin = Origin(
            self.line,
            self.paragraph,
            self.formula,
            sources=frozenset(sources) - {name.key},
            loose=loose,
            solved=solved,
            supposed=supposed,
            is_function=len(free) > 1,
            is_number=not free and not isinstance(head, Apply) and not self.matrix(name),
            is_tentative=is_tentative or had_a_formula and bool(free),
        )
        self.record(name, origin)
        self.note_unknowns(body)
        if isinstance(head, Apply) and len(head.args) == 1 and not name.accent:
            for order, accent in enumerate(_PRIMES, 1):
                slope = Apply(Sym(name.name, name.sub, accent), head.args)
                self.scope = claims.define(slope, Deriv(head, head.args * order, "d"), self.scope)

    def record(self, name: Sym, origin: Origin) -> None:
        self.origins[name.key], self.valued[name.name] = origin, origin.formula
        self.bear_out([name.key])
        if len(self.origins) > MOST_NAMES:
            self._drop(next(iter(self.origins)))

    def _origins_of(self, keys: Iterable[str]) -> list[tuple[str, Origin]]:
        stems = {key.removesuffix("()") for key in keys}
        return [(key, self.origins[key]) for key in sorted(stems) if key in self.origins]

    def lines_of(self, keys: Iterable[str]) -> list[int]:
        return sorted({origin.line for _, origin in self._origins_of(keys)}) or [self.line]

    def bear_out(self, keys: Iterable[str]) -> None:
        for key, origin in self._origins_of(keys):
            self.ledger.bear_out((key, origin.formula), self.clock)

    def stand(self, keys: Iterable[str], reach: int = NEAR) -> bool:
        """Whether the steps near here bear out all these definitions."""
        origins = self._origins_of(keys)
        standing = [self.ledger.stands((key, old.formula), self.clock, old.since, reach) for key, old in origins]
        return all(standing) and not any(old.is_tentative for _, old in origins)  # the ledger notes each refusal

    def may_convict(self, keys: Iterable[str]) -> bool:
        """Whether none of these definitions is tentative, or has lapsed and not been borne out since."""
        origins = self._origins_of(keys)
        return not any(old.is_tentative or old.since and not self.stand([key]) for key, old in origins)

    def forget_solution(self, name: Sym) -> None:
        """An unknown gets another value, so the values that were found along with its old one end too."""
        if (old := self.origins.get(name.key)) and old.solved and old.loose:
            together = [key for key, each in self.origins.items() if each.solved and each.formula >= old.formula]
            for key in together:
                self.forget(Sym.from_key(key))

    def lapse(self, keys: Iterable[str]) -> None:
        """The names may have new meanings from here on. They can still confirm a step, which then bears them out."""
        self.origins |= {key: origin._replace(since=self.clock) for key, origin in self._origins_of(keys)}

    def lapse_since(self, formula: int) -> None:
        """Whatever was brought in after that formula is no longer near."""
        self.clock += 1
        self.lapse([key for key, origin in self.origins.items() if origin.formula > formula])
        self.conditions = [old._replace(clock=-NEAR) if old.formula > formula else old for old in self.conditions]

    def see(self, seen: Seen, is_subject: bool) -> None:
        """Keep a matrix of numbers in hand. A square one may be the subject of eigenvalues."""
        self.latest = seen
        if is_subject and len(set(seen.matrix.shape)) == 1:
            self.squares = [seen, *(other for other in self.squares[:5] if other.matrix != seen.matrix)]

    def equate(self, term: Term, value: Term) -> None:
        if term not in walk(value):
            self.known = dict([*without(self.known, term).items(), (term, Known(value, self.line))][-MOST_ASSUMPTIONS:])

    def note_unknowns(self, *terms: Term) -> None:
        if len(self.unknowns) < MOST_NAMES:
            self.unknowns |= self.letters(*terms)

    def forget(self, name: Sym) -> None:
        if name.key not in self.origins:
            return
        for key in [name.key, *(key for key, origin in self.origins.items() if name.key in origin.sources)]:
            self._drop(key)
        self.slips = {term: value for term, value in self.slips.items() if name not in names_in(term)}

    def suppositions(self) -> list[str]:
        """The unknowns to which an "if" in this paragraph gave values."""
        here = ((key, each) for key, each in self.origins.items() if each.paragraph == self.paragraph)
        return [key for key, each in here if each.supposed and each.loose]

    def refute(self) -> None:
        """What "if" supposed has led to a contradiction, and is given up."""
        self.retract()
        for key in self.suppositions():
            self.forget(Sym.from_key(key))

    def _drop(self, key: str) -> None:
        name = Sym.from_key(key)
        del self.origins[key]
        self.slips.pop(name, None)
        scope = self.scope
        self.scope = replace(
            scope,
            names=without(scope.names, key),
            functions=without(scope.functions, key, *(Sym(name.name, name.sub, mark).key for mark in _PRIMES)),
            families=without(scope.families, (name.stem, len(name.sub))) if is_indexed(name) else scope.families,
        )

    def slip(self, term: Term, value: Term) -> None:
        if term not in walk(value):
            self.slips = dict([*self.slips.items(), (term, value)][-MOST_ASSUMPTIONS:])

    def state(self, relations: Iterable[Relation], derived: bool = False, slipped: bool = False) -> None:
        if stated := tuple(relations):
            self.note_unknowns(*sides(stated))
            self.conditions = [
                *self.conditions,
                Condition(stated, self.line, self.formula, self.clock, derived, slipped),
            ]
            del self.conditions[:-MOST_CONDITIONS]

    def assume(self, relation: Relation, supposed: bool = False) -> None:
        scope = claims.assume([relation], self.scope)
        self.scope = replace(scope, assumptions=scope.assumptions[-MOST_ASSUMPTIONS:])
        self.supposed = [*self.supposed, *[relation] * supposed][-MOST_ASSUMPTIONS:]

    def retract(self) -> None:
        """End what the last "if" assumed."""
        kept = tuple(each for each in self.scope.assumptions if each not in self.supposed)
        positive = self.scope.positive - {name.key for name in names_in(*sides(self.supposed))}
        self.scope = replace(self.scope, assumptions=kept, positive=positive)
        self.supposed = []
