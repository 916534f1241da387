"""``stepsolve PROBLEM INPUT... [options]``."""

import sys
from collections.abc import Sequence

from stepsolve.problems.commands import read_command
from stepsolve.problems.declaration import Parameter

OUTPUT_OPTIONS = (
    Parameter("format", "choice", choices=("text", "md", "tex", "html", "pdf", "docx", "json")),
    Parameter("output", "text"),
    Parameter("fragment", "flag", default=False),
    Parameter("answer", "text", many=True),
)


def solve(arguments: Sequence[str]) -> int:
    command = read_command(arguments, OUTPUT_OPTIONS)
    format, output, fragment, answers = (each.accept(command.options.pop(each.name, None)) for each in OUTPUT_OPTIONS)
    solution = command.solve()
    sys.stdout.write(str(solution.render(format or "text", fragment)))
    return 0 if solution.decided else 3
