"""Exercises with tidy numbers, drawn from a seed."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from stepsolve.messages.errors import InputError
from stepsolve.practice.makers import MAKERS

MOST_EXERCISES = 100
_TRIES = 60_000  # for each exercise


@dataclass(frozen=True, slots=True)
class Exercise:
    command: list[str]
    kind: str


def exercises(
    problem: str,
    count: int = 5,
    size: int | None = None,
    kind: str | None = None,
    seed: int | str = 0,
    besides: Sequence[Exercise] = (),
) -> list[Exercise]:
    """Different exercises, none of them among those ``besides``. The same arguments always give the same ones."""
    if problem not in MAKERS:
        raise InputError("practice.problem", name=problem, names=list(MAKERS))
    maker = MAKERS[problem]
    size = maker.usual_size if size is None else size
    for option, value, low, high in (("--count", count, 1, MOST_EXERCISES), ("--size", size, 2, maker.largest_size)):
        if not low <= value <= high:
            raise InputError("option.range", option=option, low=low, high=high)
    possible = [each for each in maker.kinds if (problem, each, size) != ("diagonalize", "repeated", 2)]
    if kind not in (None, "mixed", *possible, *maker.apart):
        raise InputError("option.choice", option="--kind", value=kind, choices=[*possible, *maker.apart, "mixed"])
    rng, found = Random(seed), list[Exercise]()
    for each in itertools.islice(itertools.cycle(possible if kind == "mixed" else [kind or possible[0]]), count):
        seen = [exercise.command for exercise in (*besides, *found)]
        made = (Exercise([problem, *x], each) for _ in range(_TRIES) if (x := maker.make(rng, size, each)))
        if not (fresh := next((exercise for exercise in made if exercise.command not in seen), None)):
            raise InputError("practice.too-few", found=len(found))
        found.append(fresh)
    return found
