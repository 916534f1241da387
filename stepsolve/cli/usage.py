"""Help, written from the problems' declarations."""

from collections.abc import Iterable

from stepsolve.cli.solve import OUTPUT_OPTIONS
from stepsolve.messages import templates, words
from stepsolve.model.steps import Lang, say
from stepsolve.problems import all_problems
from stepsolve.problems.commands import find_problem
from stepsolve.problems.declaration import COMMON, Parameter


def _table(rows: Iterable[tuple[str, str]], width: int) -> str:
    return "\n".join(
        f"  {name:<{width}} {text}" if len(name) <= width else f"  {name}\n  {'':<{width}} {text}"
        for name, text in rows
    )


def overview(tools: Iterable[str], lang: Lang) -> str:
    problems, others = (
        _table(((name, words(say(f"about.{name}"), lang)) for name in names), 12) for names in (all_problems(), tools)
    )
    return words(say("help.overview", problems=problems, tools=others), lang)


def problem_help(name: str, lang: Lang) -> str:
    problem = find_problem(name)

    def row(parameter: Parameter) -> tuple[str, str]:
        key = next(key for key in (f"about.{name}.{parameter.name}", f"about.--{parameter.name}") if key in templates())
        value = "|".join(map(str, parameter.choices)) or ("" if parameter.kind == "flag" else parameter.kind.upper())
        return parameter.label if parameter.positional else f"{parameter.flag} {value}", words(say(key), lang)

    own = _table(map(row, problem.parameters), 26)
    if problem.table_options:
        own += "\n\n" + words(say("help.tables", options=_table(map(row, problem.table_options), 26)), lang)
    inputs = [each.label + "..." * each.many for each in problem.parameters if each.positional]
    return words(
        say(
            "help.problem",
            usage=" ".join(["stepsolve", name, *inputs]),
            about=say(f"about.{name}"),
            own=own,
            common=_table(map(row, (*COMMON, *OUTPUT_OPTIONS)), 26),
            examples="\n".join(f"  stepsolve {name} {each}" for each in problem.examples[:4]),
        ),
        lang,
    )
