"""One input to a problem, and how it ends: answered, refused with a cause, slow, or failed."""

import json
import random
import re
import shlex
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import sympy as sp

import stepsolve
from tests.oracles import array
from tests.sweep.draws import Typed

VALUES = [sp.Rational(value) for value in ("0", "1", "-1", "2", "-2", "1/2", "3")]


@dataclass(frozen=True)
class Trial:
    """``agrees(answer, *matrices)`` asserts that the answer is right. It gets NumPy arrays: the answer's values and
    the ``matrices`` (by default, those among the inputs), at each of several values of any parameters.

    ``defined``: the input has a value, so "it divides by zero" and the like are no fair refusal.
    """

    inputs: list
    options: dict = field(default_factory=dict)
    agrees: Callable | None = None
    matrices: list | None = None
    defined: bool = True

    @property
    def keywords(self):
        given = {name: value for name, value in self.options.items() if value is not None}
        return {name: str(value) if isinstance(value, Typed) else value for name, value in given.items()}

    def command(self, problem):
        words = ["stepsolve", problem, *map(str, self.inputs)]
        for name, value in self.keywords.items():
            if isinstance(value, bool):
                words.append(f"--{name}" if value else f"--no-{name}")
            else:
                words += [
                    word for item in (value if isinstance(value, list) else [value]) for word in (f"--{name}", item)
                ]
        return shlex.join(map(str, words))


def outcome_of(problem, trial, time_limit):
    """The status, and its cause."""
    try:
        solve = getattr(stepsolve, problem)
        solution = solve(*map(str, trial.inputs), **trial.keywords, lang="en", time_limit=time_limit)
        assert solution.text() and solution.markdown()
        answer = json.loads(solution.json())["answer"]
        if not solution.decided:
            return "refused", "undecided"
        if trial.agrees:
            _compare(trial, answer)
    except (stepsolve.InputError, stepsolve.NoAnswer) as error:
        falsely_undefined = trial.defined and isinstance(error.__cause__, ArithmeticError)
        if "fault in stepsolve" in str(error) or falsely_undefined:
            return "failed", str(error)
        return "slow" if "--time-limit" in str(error) else "refused", str(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return "failed", f"{error!r} at {place.filename}:{place.lineno}: {place.line}"
    return "answered", ""


def _compare(trial, answer):
    typed = trial.matrices or [item for item in trial.inputs if isinstance(item, Typed)]
    cases = [(parsed(case["when"]), case["answer"]) for case in answer.get("cases", [])] or [(sp.true, answer)]
    for point in _points({name for matrix in typed for name in matrix.symbols}, [when for when, _ in cases]):
        matrices = [matrix.at(point) for matrix in typed]
        if all(np.isfinite(matrix).all() for matrix in matrices):
            holding = [own for when, own in cases if when.subs(point) == sp.true]
            assert len(holding) == 1, f"{len(holding)} cases hold at {point}"
            try:
                trial.agrees(numeric(holding[0], point), *matrices)
            except AssertionError as error:
                raise AssertionError(f"a wrong answer at {point}").with_traceback(error.__traceback__) from None


def parsed(text):
    """x1 may come back as x_1."""
    return sp.sympify(sp.sympify(re.sub(r"(?<=[a-z])_(?=\d)", "", text)))


def _points(names, conditions):
    """Small values of the parameters, and the special values that the cases name."""
    names, draw = sorted(names, key=str), random.Random(0)
    points = [{name: draw.choice(VALUES) for name in names} for _ in range(6 if names else 1)]
    for when in conditions:
        equations = [equation for equation in when.atoms(sp.Eq) if equation.lhs in names]
        if equations and not when.has(sp.CRootOf):
            base = dict.fromkeys(names, sp.Integer(3))
            points.append(base | {equation.lhs: equation.rhs.subs(base) for equation in sorted(equations, key=str)})
    return points


def numeric(item, point):
    if isinstance(item, list):
        return [numeric(part, point) for part in item]
    if not isinstance(item, dict):
        return item
    if "latex" not in item:
        return {key: numeric(part, point) for key, part in item.items()}
    if item.get("approx") is not None:
        return array(item)
    return _evaluated(item["exact"], point) if item.get("exact") else None


def _evaluated(exact, point):
    """NaN where letters remain."""
    if isinstance(exact, list):
        return np.array([_evaluated(part, point) for part in exact])
    value = parsed(exact).subs(point)
    return complex(value) if value.is_number and not value.has(sp.zoo) else np.nan


def near(left, right):
    """Equal, but for the rounding of floats of the size of the largest entry."""
    size = max(np.abs(left).max(initial=1), np.abs(right).max(initial=1))
    return np.shape(left) == np.shape(right) and np.allclose(left, right, rtol=0, atol=1e-7 * size)


def rank(matrix):
    return np.linalg.matrix_rank(matrix, tol=1e-13 * max(1, np.abs(matrix).max()))
