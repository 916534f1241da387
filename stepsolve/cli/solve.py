"""``stepsolve PROBLEM INPUT... [options]``."""

from collections.abc import Sequence

from stepsolve.cli.output import choose_output, progress
from stepsolve.cli.patterns import files_matching
from stepsolve.inputs.files import file_named, files_read
from stepsolve.messages import default_lang
from stepsolve.messages.errors import InputError
from stepsolve.problems.commands import read_command
from stepsolve.problems.declaration import COMMON, Parameter, guarded
from stepsolve.render.formats import FORMATS

OUTPUT_OPTIONS = (
    Parameter("format", "choice", choices=tuple(FORMATS)),
    Parameter("output", "text"),
    Parameter("fragment", "flag", default=False),
    Parameter("width", "text"),
    Parameter("answer", "text", many=True),
)


def solve(arguments: Sequence[str]) -> int:
    command = read_command(_with_files(arguments), OUTPUT_OPTIONS)
    chosen = (option.accept(command.options.pop(option.name, None)) for option in OUTPUT_OPTIONS)
    format, path, fragment, width, answers = chosen
    if answers:
        if path is not None or fragment or width is not None:
            raise InputError("render.answer-output")
        from stepsolve.cli.answer import judge

        return judge(command, answers, format or "text")
    lang = COMMON[0].accept(command.options.get("lang")) or default_lang()
    output = choose_output(format, path, fragment, width, lang)
    with progress(lang), files_read() as inputs, guarded(command.options):
        solution = command.solve()
        content = solution.render(output.format, fragment, output.width)
    output.write(content, inputs)
    output.tell(solution)
    if not solution.decided:
        return 3
    return 1 if solution.checked.answer.get("status") == "false" else 0


def _with_files(arguments: Sequence[str]) -> list[str]:
    """With the patterns among the inputs expanded. Only what ends as a file's name does is one: x*y is a formula."""
    words = list[str]()
    for before, word in zip(["", *arguments], arguments, strict=False):
        names_inputs = file_named(word) and before not in ("-o", "--output")
        words += files_matching([word]) if names_inputs else [word]
    return words
