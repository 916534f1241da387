"""What follows from some known facts, at a place in the working."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED
from stepsolve.kernel.algebra.values import Multiple
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import define
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.formulas import Formula, all_of
from stepsolve.kernel.facts.reals import implies
from stepsolve.kernel.facts.translation import Translator
from stepsolve.meaning.algebra import Algebra, Rows
from stepsolve.meaning.setting import Setting, count_of, has_identity, is_explicit, measured
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Chain, Sign, relation
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Matrix, Sym, Term, children, names_in, walk
from stepsolve.model.theorems.deductions import Inference
from stepsolve.questions.facts import Search

CONTRADICTION = f.Relation(relation(0, "=", 1))
_Check = TypeVar("_Check", bound=Callable[..., Any])


class Grounds:
    """The scope has the names that have entries, and the letters that have values. Any other array is abstract."""

    def __init__(self, goal: Search, scope: Scope, premises: Sequence[f.Fact] = ()) -> None:
        self.goal, self.scope, self.premises = goal, scope, tuple(premises)
        self.assumed = [f.related(relation(*own)) for own in scope.assumptions]
        self.setting = Setting({Sym.from_key(key): shape for key, shape in scope.shapes.items()}, goal.entries)
        self.value = Evaluator(replace(scope, positive=frozenset(), assumptions=(), reached={}))
        self.translated = Translator(self.value, self.setting)

    @staticmethod
    def at(place: Place, premises: Sequence[f.Fact] = ()) -> "Grounds":
        grounds = Grounds(place.asked(Search), place.scope, premises)
        require(all(map(grounds.knows, premises)), "that the premises are known")
        return grounds

    def knows(self, fact: f.Fact) -> bool:
        return fact in self.scope.facts or fact in self.assumed

    def is_concrete(self, *terms: Term) -> bool:
        return all(name.key in self.scope.names for name in self.setting.arrays_in(*terms))

    def has_entries(self, fact: f.Fact) -> bool:
        return all(name.key in self.scope.names for name in self.setting.arrays_of(fact))

    def is_fresh(self, *names: Sym) -> bool:
        used = {name.key for name in names_in(*terms_in((self.goal, self.scope.facts)))} | set(self.scope.names)
        return len(set(names)) == len(names) and used.isdisjoint(name.key for name in names)

    def _concrete(self, term: Term) -> Scalar | Rows | None:
        """The rank of a matrix with letters is left to be an atom."""
        if not self.is_concrete(term):
            return None
        with suppress(Undecided):
            value = self.value(term)
            return None if isinstance(value, Multiple) else value.rows if isinstance(value, Mat) else value
        return None

    def _number(self, term: Term) -> Scalar | None:
        has_arrays = self.setting.arrays_in(term) or has_identity(term) or any(map(is_explicit, walk(term)))
        return None if has_arrays else self.value.scalar(term)

    @cached_property
    def plain(self) -> Algebra:
        """With no facts."""
        return Algebra(self.setting, self._concrete)

    @cached_property
    def algebra(self) -> Algebra:
        return Algebra(self.setting, self._concrete, self.premises)

    def by_names(self, facts: Sequence[f.Fact]) -> Algebra:
        """With every matrix taken as a letter, though it has entries."""
        return Algebra(self.setting, self._number, facts)

    def are_equal(self, left: Term, right: Term) -> bool:
        """Of arrays."""
        if self.is_concrete(left, right) and self.shows(f.Relation(relation(left, "=", right))):
            return True
        shapes = {
            self.setting.shape(side) for side in (left, right) if self.setting.arrays_in(side) or is_explicit(side)
        }
        return len(shapes) <= 1 and self.algebra.are_equal(left, right)

    def relates(self, left: b.Like, sign: Sign, right: b.Like, *also: Formula) -> bool:
        return self.shows(f.Relation(relation(left, sign, right)), *also)

    def shows(self, fact: f.Fact, *also: Formula) -> bool:
        """Whether the fact follows from the premises, the assumptions of the case, and any further conditions."""
        if fact in self.premises:
            return True
        if self.setting.is_scalar(fact):
            assert isinstance(fact, f.Equation)
            with suppress(Undecided):
                wanted = self.of_atoms(fact.chain)
                if wanted == c.TRUE or implies(all_of((*also, self.by_atoms(), self._whole_ranks(fact))), wanted):
                    return True
        if not self.has_entries(fact):
            return False
        wanted = self.translated(fact)
        return wanted == c.TRUE or implies(self.by_entries(), wanted)

    def of_atoms(self, chain: Chain) -> Formula:
        ((left, link, right),) = chain.relations()
        return c.signed(self.plain.scalar(left) - self.plain.scalar(right), ALLOWED[link.sign])

    def by_atoms(self) -> Formula:
        """What the relations between numbers say. A size is at least 1."""
        known = [fact for fact in (*self.premises, *self.assumed) if self.setting.is_scalar(fact)]
        sizes = names_in(*(size for shape in self.setting.sizes.values() for size in shape))
        chains = [fact.chain for fact in known if isinstance(fact, f.Equation)]
        formulas = [self._whole_ranks(*known)]
        for chain in (*chains, *(relation(size, ">=", 1) for size in sizes)):
            with suppress(Undecided, Undefined):
                formulas.append(self.of_atoms(chain))
        return all_of(formulas)

    def _whole_ranks(self, *facts: f.Fact) -> Formula:
        """A rank is a whole number, from 0 to the lesser size."""
        formulas = []
        for rank in measured((term for fact in facts for term in f.terms_of(fact)), "rank"):
            sizes = self.setting.shape(rank.args[0]) or (b.ONE,)
            formulas += [self.of_atoms(relation(rank, "<=", size)) for size in sizes]
            formulas.append(self.of_atoms(relation(rank, ">=", 0)))
            if counts := list(filter(None, map(count_of, sizes))):
                formulas.append(c.any_of(self.of_atoms(relation(rank, "=", k)) for k in range(min(counts) + 1)))
        return all_of(formulas)

    def rank_by_entries(self, rank: Term) -> Formula:
        """The atom is the rank that the entries give."""
        counts = range(min(filter(None, self.setting.counts(children(rank)[0])), default=0) + 1)
        ways = (relation(rank, "=", count) for count in counts)
        return c.any_of(all_of((self.of_atoms(own), self.translated(f.Relation(own)))) for own in ways)

    def by_entries(self, with_premises: bool = True) -> Formula:
        facts = (*self.premises, *self.assumed) if with_premises else self.assumed
        return all_of(self.translated(fact) for fact in facts if self.has_entries(fact))

    def learning(self, facts: Iterable[f.Fact]) -> Scope:
        """The scope in which the facts are known. A name for a matrix that is written out has that value."""
        scope = replace(self.scope, facts=(*self.scope.facts, *(learnt := list(map(f.gist, facts)))))
        for fact in learnt:
            match fact:
                case f.Value(name, Matrix(inline=False) as term) if name.key not in scope.names:
                    if not any(self.setting.shape(entry) or not self.is_concrete(entry) for entry in children(term)):
                        scope = define(name, term, scope)
        return scope


def infers(kind: type[Inference]) -> Callable[[_Check], _Check]:
    """Enter the check of an inference, ``(theorem, grounds)``. If it passes, the conclusions are known.

    It may return the scope to go on from.
    """

    def enter(check: _Check) -> _Check:
        @checks(kind)
        def _(theorem: Inference, at: Place) -> Scope:
            require(theorem.conclusions, "a conclusion")
            grounds = Grounds.at(at, theorem.premises)
            return Grounds(grounds.goal, check(theorem, grounds) or at.scope).learning(theorem.conclusions)

        return check

    return enter


def links_of(fact: f.Fact) -> list[f.Fact]:
    """A conclusion, sign by sign."""
    if not isinstance(fact, f.Equation):
        return [fact]
    return [f.related(relation(left, link.sign, right)) for left, link, right in fact.chain.relations()]


def sole(items: Sequence[Any], kind: Any) -> Any:
    """The one premise or conclusion of this kind."""
    own = [item for item in items if isinstance(item, kind)]
    require(len(own) == 1, "the form of the step")
    return own[0]


def only_equation(theorem: Inference) -> Chain:
    """The conclusion of a theorem that has just one."""
    chain: Chain = sole([sole(theorem.conclusions, f.Fact)], f.Equation).chain
    require(all(link.sign == "=" for link in chain.links), "an equation")
    return chain
