"""What the tools' commands share: help in both languages, and the options of every problem."""

from collections.abc import Callable
from typing import Any

import click

from stepsolve.messages import templates, words
from stepsolve.model.steps import say
from stepsolve.problems.declaration import COMMON


class Tool(click.Command):
    """Its help is ``help.NAME``; a parameter is ``about.NAME.PARAMETER`` or ``about.--PARAMETER``."""

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help", "-h"]

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def row(option: click.Parameter) -> str:
            keys = (f"about.{self.name}.{option.name}", f"about.--{option.name}")
            name = (option.get_help_record(ctx) or ("",))[0]
            about = words(say(next(key for key in keys if key in templates())), ctx.obj)
            return f"  {name:<26} {about}" if len(name) <= 26 else f"  {name}\n  {'':<26} {about}"

        options = "\n".join(row(each) for each in self.params if isinstance(each, click.Option))
        formatter.write(words(say(f"help.{self.name}", options=options), ctx.obj))


def common_options(*names: str) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """The named options of ``COMMON``. One that is not given is None."""

    def add(function: Callable[..., int]) -> Callable[..., int]:
        for each in (each for each in reversed(COMMON) if each.name in names):

            def accept(_context: Any, _option: Any, value: str | None, parameter: Any = each) -> Any:
                return None if value is None else parameter.accept(value)

            metavar = "|".join(each.choices) or each.kind.upper()
            function = click.option(each.flag, metavar=metavar, callback=accept)(function)
        return function

    return add
