"""A problem's command line, read by us and never by a shell. A word such as "-1 2; 3 4" is an input, not an option."""

import difflib
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from stepsolve.messages.errors import InputError
from stepsolve.problems import all_problems
from stepsolve.problems.declaration import COMMON, Parameter, Problem

if TYPE_CHECKING:
    from stepsolve.solution import Solution


@dataclass(frozen=True, slots=True)
class Command:
    problem: Problem
    inputs: tuple[Any, ...]
    options: dict[str, Any]

    def solve(self, **defaults: Any) -> "Solution":
        """The command's own options win over ``defaults``."""
        return self.problem.solve(*self.inputs, **defaults | self.options)


def split_words(line: str) -> list[str]:
    r"""Quotes group words, and a backslash is an ordinary character, so that \frac can be typed."""
    lexer = shlex.shlex(re.sub("[“”]", '"', line), posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise InputError("command.open-quote", line=line[:60]) from None


def find_problem(name: str) -> Problem:
    problems, typed = all_problems(), name.lower()
    if typed not in problems:
        near = [
            *(each for each in problems if each.startswith(typed)),
            *difflib.get_close_matches(typed, problems, 3, 0),
        ]
        raise InputError("command.unknown", name=name, hint=list(dict.fromkeys(near))[:3])
    return problems[typed]


def read_command(words: str | Sequence[str], extra: Sequence[Parameter] = ()) -> Command:
    """``PROBLEM INPUT... [options]``. Only the problem's own options, the common ones and ``extra`` are allowed."""
    name, *rest = (split_words(words) if isinstance(words, str) else words) or [""]
    problem = find_problem(name)
    allowed = (*problem.parameters, *problem.table_options, *COMMON, *extra)
    known = {each.flag: each for each in allowed if not each.positional}
    known |= {f"--{each.name}": each for each in known.values() if len(each.name) == 1}
    known |= {f"-{each.name[0]}": each for each in known.values() if each.name in ("output", "n")}
    inputs: list[str] = []
    options: dict[str, Any] = {}
    pending = iter(rest)
    for word in pending:
        flag, attached, value = word.partition("=") if word.startswith("--") else (word, "", "")
        if word == "--":
            inputs += pending
        elif (parameter := known.get(flag)) is None:
            if re.fullmatch(r"--[a-z][a-z-]+", flag):
                raise InputError(
                    "command.unknown-option",
                    problem=name,
                    option=flag,
                    hint=difflib.get_close_matches(flag, known, 1, 0),
                )
            inputs.append(word)
        elif parameter.kind == "flag" and not attached:
            options[parameter.name] = parameter.default is not True
        elif parameter.kind == "flag" or (given := value if attached else next(pending, None)) is None:
            raise InputError("command.option-value" if not attached else "command.flag-value", option=flag)
        elif parameter.many:
            options.setdefault(parameter.name, []).append(given)
        elif options.setdefault(parameter.name, given) != given:
            raise InputError("option.repeated", option=parameter.flag, first=options[parameter.name], second=given)
    _check_counts(problem, inputs, options)
    return Command(problem, tuple(inputs), options)


def _check_counts(problem: Problem, inputs: list[str], options: dict[str, Any]) -> None:
    positional = [each for each in problem.parameters if each.positional]
    example = f"stepsolve {problem.name} {problem.examples[0]}"
    missing = [each for each in positional[len(inputs) :] if each.required]
    missing += [
        each for each in problem.parameters if each.required and not each.positional and each.name not in options
    ]
    if missing:
        raise InputError("command.missing", what=missing[0].label, example=example)
    if len(inputs) > len(positional) and not any(each.many for each in positional):
        raise InputError(
            "command.too-many", problem=problem.name, most=len(positional), count=len(inputs), example=example
        )
