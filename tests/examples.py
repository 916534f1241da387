"""Every declared example, for the tests that all problems inherit."""

from dataclasses import replace
from functools import cache

from stepsolve.model.steps import Answered
from stepsolve.problems import all_problems
from stepsolve.problems.commands import read_command

EXAMPLES = [f"{name} {example}" for name, problem in all_problems().items() for example in problem.examples]
LANGUAGES = ["zh", "en"]


@cache
def solved(command, lang="en", detail="normal"):
    return read_command(command).solve(lang=lang, detail=detail, time_limit=600)


def posed(command, lang="en"):
    """The goal and the method's work, not yet checked."""
    read = read_command(command)
    return read.problem.work(*read.inputs, **read.options, lang=lang)


def with_answer(problem, change):
    """The same working, with its answer changed."""
    steps = problem.work.steps
    changed = (replace(s, text=Answered(change(s.text.value))) if isinstance(s.text, Answered) else s for s in steps)
    return replace(problem, work=replace(problem.work, steps=tuple(changed)))
