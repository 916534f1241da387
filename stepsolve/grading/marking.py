"""What a judge works with: the problem, our answer, the user's, and the ways to object."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from stepsolve.exact.decide import approximate, sign
from stepsolve.exact.numbers import ZERO
from stepsolve.grading.near import Entry, Near
from stepsolve.grading.rounding import Condition, conditions_for
from stepsolve.grading.written import Reader
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import InputError, StepsolveError
from stepsolve.model.claims import Chain, System
from stepsolve.model.results import Result
from stepsolve.model.steps import say

_TRANSPOSE = r"(?:\^\{?T\}?|ᵀ)"
_COLUMNS = re.compile(rf"(?:\([^;^]*\){_TRANSPOSE}[,，\s]*)+")


class Wrong(StepsolveError):
    """The user's answer lacks a property that it must have."""


@dataclass(frozen=True, slots=True)
class Paper:
    """One reading of ``theirs``, which is what the user typed, by name. ``ours`` are the keys of what we ``found``.

    With ``rounding``, decimals may be rounded, and ``conditions`` collects what their true values must meet.
    With ``in_columns``, a list of vectors is read from the columns of what was typed.
    """

    goal: Any
    found: Any
    ours: Mapping[str, Any]
    theirs: Mapping[str, Any]
    reader: Reader
    rounding: bool = False
    in_columns: bool = False
    conditions: list[Condition] = field(default_factory=list)
    numbered: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # the keys given as λ₁, λ₂, …
    assumed: tuple[Chain, ...] = ()  # of the parameters, in the case that is being marked

    @property
    def place(self) -> Place:
        """Where the problem's entries are defined, and the case holds."""
        return Place(self.goal, Scope(assumptions=tuple(relations(System((*self.goal.domain(), *self.assumed))))))

    @property
    def matrix(self) -> Near:
        """The problem's matrix."""
        return Near.exact(Mat.of(self.goal.matrix.rows))

    def our(self, name: str) -> Near:
        if self.ours[name] is None:
            raise Wrong("grade.does-not-exist", name=name)
        return as_near(self.ours[name])

    def read(self, name: str) -> Near:
        """A vector may be typed as (1, 2)^T, and so may each of a list."""
        source = self.theirs[name]
        is_listed = isinstance(source, str) and _COLUMNS.fullmatch(source.strip())
        return self.reader.matrix(name, re.sub(_TRANSPOSE, "", source) if is_listed else source, self.rounding)

    def scalar(self, name: str) -> Near:
        """A scalar may have spaces in it, as an entry of a matrix may not."""
        return self.reader.matrix(name, [[self.theirs[name]]], self.rounding)

    def their(self, name: str, *shapes: tuple[int, int]) -> Near:
        """The user's matrix, in one of these shapes. A row serves for a column."""
        found = self.read(name)
        for way in (found, found.T) if min(found.shape) == 1 else (found,):
            if way.shape in shapes:
                return way
        raise Wrong("grade.shape", name=name, found=found.value.size_text, wanted="{}×{}".format(*shapes[0]))

    def either(self, name: str, *shapes: tuple[int, int]) -> Near | None:
        return self.their(name, *shapes) if name in self.theirs else None

    def diagonal(self, name: str, size: int) -> Near | None:
        """A square matrix, which may be given by its diagonal alone."""
        found = self.either(name, (size, size), (size, 1))
        if found is None or found.shape[1] == size:
            return found
        return Near.of([entry if i == j else Entry(ZERO) for j in range(size)] for i, entry in enumerate(found))

    def point(self) -> Near:
        """The values given to the problem's unknowns by name, as a column."""
        names = self.ours["variables"]
        if not set(names) <= self.theirs.keys():
            raise InputError("grade.whole-point", names=names)
        return Near.column(entry for name in names for entry in self.their(name, (1, 1)))

    def vectors(self, name: str, length: int, *, either_way: bool = True) -> Near:
        """A list of vectors, as columns. Where the shape allows both, they were typed as rows."""
        found = self.read(name)
        ways = [way for way in (found.T, found) if way.shape[0] == length]
        if not ways:
            raise Wrong("grade.vector-length", name=name, length=length)
        return ways[-1 if self.in_columns and either_way else 0]

    def need_zero(self, entries: Iterable[Entry], key: str, /, **args: Any) -> None:
        for entry in entries:
            need(entry.may_be_zero, key, **args)
            if not entry.is_exact:
                self.conditions.extend(conditions_for(approximate(entry.value), entry.blur))

    def need_not_positive(self, entry: Entry, key: str, /, **args: Any) -> None:
        need(entry.may_be_zero or sign(entry.value) < 0, key, **args)
        if not entry.is_exact:
            self.conditions.extend(conditions_for(approximate(entry.value), entry.blur, or_negative=True))

    def need_equal(self, left: Near, right: Near, first: str, second: str = "") -> None:
        """``first`` and ``second`` name the sides; with no second name, the right side is simply the truth."""
        sizes = {"found": left.value.size_text, "wanted": right.value.size_text}
        need(left.shape == right.shape, "grade.shape", name=first, **sizes)
        gap = left - right
        stray = gap.stray()
        place = say("grade.entry", row=stray[0], column=stray[1]) if stray and max(left.shape) > 1 else ""
        self.need_zero(gap, "grade.differs" if second else "grade.wrong", first=first, second=second, place=place)

    def need_zero_where(self, matrix: Near, name: str, key: str, below: bool = True, above: bool = True) -> None:
        entries = ((i, j, entry) for i, row in enumerate(matrix.rows) for j, entry in enumerate(row))
        self.need_zero((entry for i, j, entry in entries if below and i > j or above and i < j), key, name=name)

    def need_orthonormal(self, matrix: Near, name: str) -> None:
        gap = matrix.adjoint @ matrix - Near.exact(Mat.identity(matrix.shape[1]))
        self.need_zero(gap, "grade.not-orthonormal", name=name)


@dataclass(frozen=True, slots=True)
class Judge:
    """It judges whichever of its names the user gave, together; with ``variables``, the problem's unknowns too."""

    names: tuple[str, ...]
    variables: bool
    test: Callable[[Paper], None]
    more: Callable[[Paper], Iterable[str]] | None = None  # names that depend on the problem

    def names_on(self, paper: Paper) -> list[str]:
        return [
            *self.names,
            *(paper.ours["variables"] if self.variables else ()),
            *(self.more(paper) if self.more else ()),
        ]


JUDGES: dict[str, list[Judge]] = {}


def judges(
    problem: str, *names: str, variables: bool = False, more: Callable[[Paper], Iterable[str]] | None = None
) -> Callable[[Callable[[Paper], None]], Judge]:
    def register(test: Callable[[Paper], None]) -> Judge:
        JUDGES.setdefault(problem, []).append(judge := Judge(names, variables, test, more))
        return judge

    return register


def as_near(result: Result) -> Near:
    return Near.exact(Mat.of(result.rows))


def need(condition: object, key: str, /, **args: Any) -> None:
    if not condition:
        raise Wrong(key, **args)
