"""What is known at a point of the search, and the moves that add to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.meaning.algebra import Algebra
from stepsolve.meaning.setting import Setting, Shape, has_identity, is_explicit, measured
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.facts.values import Unit, Values, entries_of
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.claims import Theorem, relation
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Sym, Term, children, names_in, walk
from stepsolve.model.theorems.deductions import Inference
from stepsolve.questions.facts import Search, Sought

_Kind = TypeVar("_Kind")
Writer = Callable[[Worksheet], object]


def _nothing(sheet: Worksheet) -> None:
    pass


@dataclass(frozen=True)
class Move:
    """A step that is written only if it ``is_kept``, or if a written one rests on what it gives.

    ``notes`` are results of working, such as a reduced matrix, which later moves may go on from.
    """

    write: Writer = _nothing
    rests_on: tuple[Hashable, ...] = ()  # facts, the keys of notes, and terms whose matrices must have their entries
    conclusions: tuple[f.Fact, ...] = ()
    settles: tuple[f.Fact, ...] = ()  # facts that need no further look
    notes: Mapping[Hashable, Any] = field(default_factory=dict)
    sizes: Mapping[Sym, Shape] = field(default_factory=dict)  # of new names
    case: Case | None = None
    branches: tuple[Case, ...] = ()
    resumes: tuple[Tactic, Any] | None = None  # the tactic and the subject that called for the branches
    joins: Literal["", "previous", "next"] = ""  # the step whose number it shares
    is_kept: bool = False
    is_contradiction: bool = False


def citing(theorem: Theorem, work: Writer | None = None, **more: Any) -> Move:
    """The move that does any work, and then cites the theorem."""

    def write(sheet: Worksheet) -> None:
        if work:
            work(sheet)
        sheet.note(theorem, *(theorem.displayed if isinstance(theorem, Inference) else ()))

    premises = getattr(theorem, "premises", ())
    conclusions = tuple(map(f.gist, theorem.conclusions)) if isinstance(theorem, Inference) else ()
    rests_on = (*premises, *terms_in(theorem), *more.pop("rests_on", ()))
    return Move(write, rests_on, conclusions, **more)


def equal(first: b.Like, *rest: b.Like) -> f.Relation:
    """first = … = last, without the terms that would only repeat the one before."""
    line = worked(b.term(first), *map(b.term, rest))
    return f.Relation(line if line.links else relation(first, "=", rest[-1]))


@dataclass(frozen=True)
class Board:
    """An array is *abstract* until a fact gives its entries. The ``case`` has what is known of the letters."""

    goal: Search
    setting: Setting
    pen: Worksheet  # only to write terms with
    facts: tuple[f.Fact, ...]
    case: Case = field(default_factory=Case)
    settled: frozenset[f.Fact] = frozenset()
    notes: Mapping[Hashable, Any] = field(default_factory=dict)
    memory: dict[Hashable, Any] = field(default_factory=dict)  # what stays true until the case changes

    def after(self, move: Move) -> Board:
        return replace(
            self,
            setting=self.setting.with_sizes(move.sizes),
            facts=tuple(dict.fromkeys((*self.facts, *move.conclusions))),
            case=move.case or self.case,
            settled=self.settled.union(move.settles),
            notes={**self.notes, **move.notes},
            memory={} if move.case or any(is_explicit(own) for own in terms_in(move.conclusions)) else self.memory,
        )

    def is_new(self, move: Move) -> bool:
        has_news = not (set(move.conclusions) <= set(self.facts) and set(move.settles) <= self.settled)
        return (
            has_news
            or move.is_contradiction
            or bool(move.branches or move.case or move.notes.keys() - self.notes.keys())
        )

    def knows(self, *facts: f.Fact) -> bool:
        return all(f.gist(fact) in self.facts for fact in facts)

    def of_kind(self, kind: type[_Kind]) -> list[_Kind]:
        return [fact for fact in self.facts if isinstance(fact, kind)]

    def relations(self) -> list[f.Equation]:
        return [fact for fact in self.facts if isinstance(fact, f.Equation)]

    def has(self, subject: Term, quality: f.Quality) -> bool:
        return f.Property(subject, quality) in self.facts

    def spectrum(self, subject: Term) -> f.Spectrum | None:
        return next((fact for fact in self.of_kind(f.Spectrum) if fact.subject == subject), None)

    # Names and terms

    @cached_property
    def terms(self) -> list[Term]:
        """The goals, and all that the facts speak of."""
        goals = [own.subject for own in self.goal.sought]
        of_entries = [own for own in goals if self.setting.entries.keys() & set(names_in(own))]
        for goal in filter(self.abstract_in, of_entries):
            with suppress(Undecided, Undefined):  # a sum of entries may be a trace
                goals.append(self.plain.written(self.plain.scalar(goal)))
        return [*goals, *(own for fact in self.facts for own in f.terms_of(fact))]

    def problem_terms(self) -> list[Term]:
        """The goals, and what the given facts speak of."""
        return [
            *(own.subject for own in self.goal.sought),
            *(term for own in self.goal.facts for term in f.terms_of(own)),
        ]

    def measured(self, *measures: str) -> list[Term]:
        """What the goals and facts take these measures of."""
        return list(dict.fromkeys(call.args[0] for call in measured(self.terms, *measures)))

    @cached_property
    def names(self) -> list[Sym]:
        return names_in(*terms_in(self.goal), *self.terms)

    def fresh(self, *letters: str) -> Sym:
        return b.first_free(letters, {name.name for name in self.names})

    def fresh_list(self, count: int, *letters: str) -> list[Sym]:
        """k, or k₁, k₂, …."""
        letter = self.fresh(*letters)
        return [letter] if count == 1 else [b.sym(letter.name, k + 1) for k in range(count)]

    def next_names(self, count: int, *letters: str) -> list[Sym]:
        """The next of ξ₁, ξ₂, …, with the first of the letters that the problem does not use."""
        letter = b.first_free(letters, {name.name for name in names_in(*terms_in(self.goal))}).name
        taken = sum(name.name == letter for name in self.names)
        return [b.sym(letter, taken + k + 1) for k in range(count)]

    # Matrices with entries

    @cached_property
    def written(self) -> dict[Sym, f.Value]:
        """The fact that gives each matrix its entries."""
        written: dict[Sym, f.Value] = {}
        for fact in self.of_kind(f.Value):
            has_entries = is_explicit(fact.term) and not any(map(self.setting.shape, children(fact.term)))
            if has_entries and self.setting.arrays_in(fact.term) <= written.keys():
                written.setdefault(fact.name, fact)
        return written

    @cached_property
    def values(self) -> Values:
        if "values" not in self.memory:
            matrices: dict[Sym, Rows] = {}
            self.memory["values"] = Values(matrices, self.setting.entries, self.case)
            for name, fact in self.written.items():
                matrices[name] = self.memory["values"].rows(fact.term)
        values: Values = self.memory["values"]
        return values

    def abstract_in(self, *terms: Term) -> frozenset[Sym]:
        return self.setting.arrays_in(*terms).difference(self.written)

    def has_entries(self, fact: f.Fact) -> bool:
        return self.setting.arrays_of(fact) <= self.written.keys()

    def has_letters(self, *terms: Term) -> bool:
        """Whether a letter with no value stands in the terms, or in the entries of their matrices."""
        arrays = (self.values.matrices.get(name, []) for name in self.setting.arrays_in(*terms))
        letters = (name for name in names_in(*terms) if not self.setting.arrays_in(name))
        return bool(symbols(*(x for rows in arrays for x in entries_of(rows)), *map(self.values.scalar, letters)))

    def is_of_letters(self, fact: f.Fact) -> bool:
        """Whether it relates numbers, and has no array in it."""
        return isinstance(fact, f.Equation) and not any(map(self.has_arrays, fact.chain.terms))

    def has_arrays(self, term: Term) -> bool:
        return bool(self.setting.arrays_in(term)) or has_identity(term) or any(map(is_explicit, walk(term)))

    # Matrices without

    def _concrete(self, term: Term) -> Scalar | Rows | None:
        if self.abstract_in(term):
            return None
        if (key := ("value", term)) not in self.memory:
            self.memory[key] = None
            depends = any(self.has_letters(rank) for rank in measured([term], "rank"))
            with suppress(Split, Undecided):
                self.memory[key] = None if depends or isinstance(value := self.values(term), Unit) else value
        known: Scalar | Rows | None = self.memory[key]
        return known

    def using(self, facts: Sequence[f.Fact]) -> Algebra:
        if (key := ("algebra", tuple(facts), len(self.setting.sizes))) not in self.memory:
            self.memory[key] = Algebra(self.setting, self._concrete, facts)
        algebra: Algebra = self.memory[key]
        return algebra

    def by_names(self, facts: Sequence[f.Fact]) -> Algebra:
        """With every matrix taken as a letter, though it has entries."""
        return Algebra(self.setting, lambda term: None if self.has_arrays(term) else self.values.scalar(term), facts)

    @property
    def plain(self) -> Algebra:
        return self.using(())

    @cached_property
    def laws(self) -> tuple[f.Fact, ...]:
        """The facts that the algebra can use."""

        def is_law(fact: f.Fact) -> bool:
            if isinstance(fact, f.Property):
                return fact.holds and fact.quality in ("symmetric", "invertible", "orthogonal")
            is_worked = all(map(self.abstract_in, measured(f.terms_of(fact), "det", "tr")))
            return is_equation(fact) and is_worked and not measured(f.terms_of(fact), "rank")

        return tuple(fact for fact in self.facts if is_law(fact) and not self.has_entries(fact))

    @cached_property
    def algebra(self) -> Algebra:
        """A law that the earlier ones give is left out, so that it is seldom built anew."""
        kept: tuple[f.Fact, ...] = tuple(own for own in self.laws if own in self.goal.facts)
        for law in (own for own in self.laws if own not in kept):
            if ("follows", law) not in self.memory:
                self.memory["follows", law] = self._follows(law, kept)
            kept += () if self.memory["follows", law] else (law,)
        return self.using(kept)

    def _follows(self, law: f.Fact, others: Sequence[f.Fact]) -> bool:
        with suppress(Undecided, Undefined):
            return isinstance(law, f.Relation) and self.using(others).are_equal(*law.chain.terms)
        return False

    def needed(self, shows: Callable[[Algebra], object], laws: Iterable[f.Fact] | None = None) -> tuple[f.Fact, ...]:
        """Few of the laws that are enough."""
        return fewest(self.laws if laws is None else tuple(laws), lambda some: shows(self.using(some)))

    def needed_for(self, left: Term, right: Term, *, laws: Iterable[f.Fact] | None = None) -> tuple[f.Fact, ...]:
        return self.needed(lambda algebra: algebra.are_equal(left, right), laws)

    def array_equations(self) -> list[f.Equation]:
        """Those with an abstract array."""
        return [own for own in self.laws if isinstance(own, f.Equation) and not self.setting.is_scalar(own)]

    def unsettled(self) -> list[f.Fact]:
        """The facts about matrices with entries that are still to be seen through.

        Once all the given facts have entries, what was derived about the matrices that were unknown adds nothing.
        """
        left: list[f.Fact] = [
            own
            for own in self.facts
            if own not in self.settled and self.has_entries(own) and not isinstance(own, f.Among)
        ]
        if not all(map(self.has_entries, self.goal.facts)):
            return left
        solved = {name for name in self.goal.sizes if self.written.get(name) not in self.goal.facts}
        solved -= {form.matrix for form in self.goal.forms}
        return [own for own in left if own in self.goal.facts or self.setting.arrays_of(own).isdisjoint(solved)]

    # The goals

    def result(self, sought: Sought) -> f.Fact | None:
        """The fact that answers a goal in matrices."""
        subject = sought.subject
        for fact in self.facts:
            match fact:
                case f.Spectrum(own) if (own, "eigenvalues") == (subject, sought.aspect):
                    return fact
                case f.Inertia(own) if (own, "inertia") == (subject, sought.aspect):
                    return fact
                case f.Value() | f.Relation() if sought.aspect == "value" and is_equation(fact):
                    own, value = fact.chain.terms
                    has_entries = is_explicit(value) and not self.setting.arrays_in(value)
                    if own == subject and (has_entries if sought.shape else not self.has_arrays(value)):
                        return fact
        formula: f.Fact | None = self.notes.get(("formula", subject))
        return formula

    def open_goals(self) -> list[Sought]:
        return [own for own in self.goal.sought if self.has_arrays(own.subject) and not self.result(own)]

    def wanted_arrays(self) -> frozenset[Sym]:
        """The abstract names that open goals have, also through what defines them."""
        wanted = self.abstract_in(*(own.subject for own in self.open_goals()))
        for fact in self.of_kind(f.Value) * 2:
            wanted |= self.abstract_in(fact.term) if fact.name in wanted else frozenset()
        return wanted


def is_equation(fact: f.Fact) -> bool:
    return isinstance(fact, f.Equation) and fact.chain.links[0].sign == "="


def fewest(facts: Sequence[f.Fact], is_enough: Callable[[tuple[f.Fact, ...]], object]) -> tuple[f.Fact, ...]:
    """The earliest are left out first, so that a step goes on from the steps before it. Halves are tried at once."""

    def without(kept: tuple[f.Fact, ...], doubtful: Sequence[f.Fact]) -> tuple[f.Fact, ...]:
        with suppress(Split, Undecided, Undefined):
            if is_enough(fewer := tuple(own for own in kept if own not in doubtful)):
                return fewer
        half = len(doubtful) // 2
        return without(without(kept, doubtful[:half]), doubtful[half:]) if half else kept

    return without(tuple(facts), facts) if facts else ()


@dataclass(frozen=True)
class Tactic:
    subjects: Callable[[Board], Iterable[Any]]
    moves: Callable[[Board, Any], Iterator[Move]]


def on(subjects: Callable[[Board], Iterable[Any]]) -> Callable[[Callable[[Board, Any], Iterator[Move]]], Tactic]:
    """Make a tactic, which is tried on each of the subjects."""
    return lambda moves: Tactic(subjects, moves)


def each(kind: type) -> Callable[[Board], list[Any]]:
    return lambda board: board.of_kind(kind)


def once(board: Board) -> list[None]:
    return [None]
