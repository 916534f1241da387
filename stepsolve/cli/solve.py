"""``stepsolve PROBLEM INPUT... [options]``."""

import os
from collections.abc import Sequence

from stepsolve.cli.output import choose_output, progress
from stepsolve.messages import default_lang
from stepsolve.messages.errors import InputError
from stepsolve.problems.commands import read_command
from stepsolve.problems.declaration import COMMON, Parameter
from stepsolve.render.formats import FORMATS

OUTPUT_OPTIONS = (
    Parameter("format", "choice", choices=tuple(FORMATS)),
    Parameter("output", "text"),
    Parameter("fragment", "flag", default=False),
    Parameter("answer", "text", many=True),
)


def solve(arguments: Sequence[str]) -> int:
    command = read_command(arguments, OUTPUT_OPTIONS)
    format, path, fragment, answers = (each.accept(command.options.pop(each.name, None)) for each in OUTPUT_OPTIONS)
    if answers:
        if path is not None or fragment:
            raise InputError("render.answer-output")
        from stepsolve.cli.answer import judge

        return judge(command, answers, format or "text")
    lang = COMMON[0].accept(command.options.get("lang")) or default_lang()
    output = choose_output(format, path, fragment, lang)
    if path and any(_names_file(word, path) for word in (*command.inputs, *command.options.get("let", ()))):
        raise InputError("render.is-input", path=path)
    with progress(lang):
        solution = command.solve()
        content = solution.render(output.format, fragment, output.width)
    output.write(content)
    return 0 if solution.decided else 3


def _names_file(word: str, path: str) -> bool:
    """Whether an input, or the value in NAME=VALUE, is this file."""
    names = (word, word.partition("=")[2].strip())
    return os.path.isfile(path) and any(os.path.isfile(each) and os.path.samefile(each, path) for each in names)
