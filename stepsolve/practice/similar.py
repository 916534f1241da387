"""Another exercise like a given one."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from stepsolve.inputs.matrices import read_matrix
from stepsolve.messages.errors import InputError, NoAnswer, StepsolveError
from stepsolve.practice.exercises import exercises
from stepsolve.practice.makers import MAKERS
from stepsolve.problems.commands import Command, read_command
from stepsolve.solution import Solution

# Problems whose numbers are tidy when those of another's exercises are, with the kind to draw.
_BORROWED: dict[str, tuple[str, str | None]] = {
    "adjugate": ("inverse", None),
    "rref": ("rank", None),
    "charpoly": ("eigen", None),
    "jordan": ("eigen", "defective"),
    "power": ("eigen", None),
    "lowrank": ("svd", None),
    "dual": ("kkt", None),
}
_KEPT_OPTIONS = ("method", "orthogonal", "thin", "of", "n", "k", "detail", "digits", "identity")
_OF_MANY_KINDS = ("calc", "find", "kkt", "dual", "quadratic")  # other numbers keep closer to these than a maker does
_NUMBER = re.compile(r"(?<![\w.^{])(?<!\^-)(?<!\^\()(?<!\^\{-)[1-9]\d?(?![\d.]|\s?[x×]\s?\d)")
_UGLY = re.compile(r"\\(?:sqrt|approx|frac)|\d{3}")
_TRIES, _SECONDS = 30, 6  # for other numbers


def similar(command: Command, seed: int, **common: Any) -> Command:
    """It has been solved, so it has an answer."""
    original, name = command.solve(**common), command.problem.name
    sources = [_drawn(command, seed), _with_other_numbers(command, original, Random(seed), common)]
    for source in [*(sources[::-1] if name in _OF_MANY_KINDS else sources), _examples(command, Random(seed))]:
        for candidate in source:
            if (found := _solved(candidate, common)) and found.steps != original.steps:
                return candidate
    raise NoAnswer("practice.none-similar")


def _solved(command: Command, common: dict[str, Any]) -> Solution | None:
    with suppress(StepsolveError):
        return solution if (solution := command.solve(**common)).decided else None
    return None


def _drawn(command: Command, seed: int) -> Iterator[Command]:
    name, size = command.problem.name, None
    maker, kind = _BORROWED.get(name, (name, "symmetric" if command.options.get("orthogonal") else None))
    if maker not in MAKERS:
        return
    if command.problem.parameters[0].kind == "matrix":
        with suppress(InputError):
            matrix = read_matrix(command.inputs[0])
            if matrix.has_symbols and name != "solve":
                return
            size = min(max(min(matrix.shape), 2), MAKERS[maker].largest_size)
            kind = "parameter" if matrix.has_symbols else kind
    kept = {option: value for option, value in command.options.items() if option in _KEPT_OPTIONS}
    with suppress(InputError):  # there may be none of this size and kind
        for exercise in exercises(maker, 2, size, kind, seed):
            drawn = read_command([name, *exercise.command[1:], *(["--n", kept["n"]] if "n" in kept else [])])
            yield replace(drawn, options=drawn.options | kept)


def _with_other_numbers(command: Command, original: Solution, rng: Random, common: dict[str, Any]) -> Iterator[Command]:
    """Those that come out in the same way, with working that is hardly longer or uglier."""
    numbered = {each.name for each in command.problem.parameters if each.kind in ("matrix", "vector", "formula")}
    working = original.markdown()
    deadline = time.monotonic() + _SECONDS
    for _ in range(_TRIES):
        if time.monotonic() > deadline:
            return
        changes = _Changes(rng)
        options = {name: changes(value) if name in numbered else value for name, value in command.options.items()}
        varied = replace(command, inputs=tuple(map(changes, command.inputs)), options=options)
        if varied != command and (found := _solved(varied, common)) and _outcome(found) == _outcome(original):
            own = found.markdown()
            if len(own) < 1.3 * len(working) and len(_UGLY.findall(own)) <= 1.5 * len(_UGLY.findall(working)) + 2:
                yield varied


def _outcome(solution: Solution) -> list[object]:
    return [value for value in solution.checked.answer.values() if isinstance(value, str | bool)]


class _Changes:
    """Equal numbers stay equal, so a symmetric matrix stays so. Exponents, subscripts and sizes are left alone."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.chosen = rng, dict[str, str]()

    def __call__(self, value: Any) -> Any:
        return list(map(self, value)) if isinstance(value, list) else _NUMBER.sub(self._changed, value)

    def _changed(self, number: re.Match[str]) -> str:
        other = max(1, int(number[0]) + self.rng.choice((-2, -1, 0, 0, 1, 2)))
        return self.chosen.setdefault(number[0], str(other))


def _examples(command: Command, rng: Random) -> Iterator[Command]:
    examples = command.problem.examples
    return (read_command(f"{command.problem.name} {own}") for own in rng.sample(examples, len(examples)))
