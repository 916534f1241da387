"""What a judge works with: the problem, our answer, the user's, and the ways to object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from stepsolve.grading.near import Near
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_matrix, operate
from stepsolve.messages.errors import InputError, StepsolveError
from stepsolve.model.results import Result
from stepsolve.model.steps import say


class Wrong(StepsolveError):
    """The user's answer lacks a property that it must have."""


@dataclass(frozen=True, slots=True)
class Paper:
    """``given`` holds the problem's inputs as exact values; ``theirs`` is what the user typed, by name."""

    given: Mapping[str, Any]
    ours: Mapping[str, Any]
    theirs: Mapping[str, Any]

    def input(self, name: str) -> Near:
        return Near.exact(self.given[name])

    def our(self, name: str) -> Near:
        if self.ours[name] is None:
            raise Wrong("grade.does-not-exist", name=name)
        return as_near(self.ours[name])

    def their(self, name: str, *shapes: tuple[int, int]) -> Near:
        """The user's matrix, in one of these shapes. A row serves for a column."""
        found = Near.read(self.theirs[name])
        for each in (found, found.T) if min(found.shape) == 1 else (found,):
            if each.shape in shapes:
                return each
        raise Wrong("grade.shape", name=name, found=found.value.size_text, wanted="{}×{}".format(*shapes[0]))

    def either(self, name: str, *shapes: tuple[int, int]) -> Near | None:
        return self.their(name, *shapes) if name in self.theirs else None

    def diagonal(self, name: str, size: int) -> Near | None:
        """A square matrix, which may be given by its diagonal alone."""
        found = self.either(name, (size, size), (size, 1))
        if found is None or found.shape[1] == size:
            return found
        return Near(*(as_matrix(operate("diag", [each])) for each in (found.value, found.slack)))

    def point(self) -> Near:
        """The values given to the problem's unknowns by name, as a column."""
        names = self.ours["variables"]
        if not set(names) <= self.theirs.keys():
            raise InputError("grade.whole-point", names=names)
        given = [self.their(name, (1, 1)) for name in names]
        return Near(Mat.beside(each.value for each in given), Mat.beside(each.slack for each in given)).T

    def vectors(self, name: str, length: int) -> list[Near]:
        """The ways to read a list of vectors, as columns. Typed rows come first: that is how lists are typed."""
        found = Near.read(self.theirs[name])
        ways = [each for each in (found.T, found) if each.shape[0] == length]
        if not ways:
            raise Wrong("grade.vector-length", name=name, length=length)
        return ways


@dataclass(frozen=True, slots=True)
class Judge:
    """It judges whichever of its names the user gave, together; with ``variables``, the problem's unknowns too."""

    names: tuple[str, ...]
    variables: bool
    test: Callable[[Paper], None]


JUDGES: dict[str, list[Judge]] = {}


def judges(problem: str, *names: str, variables: bool = False) -> Callable[[Callable[[Paper], None]], Judge]:
    def register(test: Callable[[Paper], None]) -> Judge:
        JUDGES.setdefault(problem, []).append(judge := Judge(names, variables, test))
        return judge

    return register


def as_near(result: Result) -> Near:
    return Near.exact(Mat.of(result.rows))


def need(condition: object, key: str, /, **args: Any) -> None:
    if not condition:
        raise Wrong(key, **args)


def need_equal(left: Near, right: Near, first: str, second: str = "") -> None:
    """``first`` and ``second`` name the sides; with no second name, the right side is simply the truth."""
    need(left.shape == right.shape, "grade.shape", name=first, found=left.value.size_text, wanted=right.value.size_text)
    if stray := (left - right).stray():
        place = say("grade.entry", row=stray[0], column=stray[1]) if max(left.shape) > 1 else ""
        raise Wrong("grade.differs" if second else "grade.wrong", first=first, second=second, place=place)


def need_zero_where(matrix: Near, name: str, key: str, below: bool = True, above: bool = True) -> None:
    height, width = matrix.shape
    places = ((i, j) for i in range(height) for j in range(width) if below and i > j or above and i < j)
    need(not any(matrix.part([i], [j]).stray() for i, j in places), key, name=name)


def need_orthonormal(matrix: Near, name: str) -> None:
    need(
        (matrix.adjoint @ matrix).matches(Near.exact(Mat.identity(matrix.shape[1]))), "grade.not-orthonormal", name=name
    )
