"""Every declared example, for the tests that all problems inherit."""

from functools import cache

from stepsolve.problems import all_problems
from stepsolve.problems.commands import read_command

EXAMPLES = [f"{name} {example}" for name, problem in all_problems().items() for example in problem.examples]
LANGUAGES = ["zh", "en"]


@cache
def solved(command, lang="en", detail="normal"):
    return read_command(command).solve(lang=lang, detail=detail, time_limit=600)
