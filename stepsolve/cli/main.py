"""The entry point. It finds the command, and turns every failure into a message and an exit status."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from stepsolve.messages import default_lang, words
from stepsolve.messages.errors import InputError, StepsolveError
from stepsolve.model.steps import Lang, say

# Each is a module here with a click command named ``command``, which returns the exit status.
TOOLS = ("check", "sheet", "fill", "practice", "serve")


def main() -> None:
    gc.set_threshold(200_000, 20, 50)  # a long table is millions of fractions, none of them in a cycle
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    lang = _language(arguments)
    try:
        return _dispatch(list(arguments), lang)
    except StepsolveError as error:
        message, status = error.message, error.exit_status
    except KeyboardInterrupt:
        message, status = say("command.interrupted"), 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return 0
    except Exception as error:
        if os.environ.get("STEPSOLVE_DEBUG"):
            raise
        message, status = say("command.internal", error=f"{type(error).__name__}: {error}"[:200]), 3
    print(f"stepsolve: {words(message, lang)}", file=sys.stderr)
    return status


def _language(arguments: Sequence[str]) -> Lang:
    for word, after in zip(arguments, [*arguments[1:], ""], strict=False):
        chosen = after if word == "--lang" else word.removeprefix("--lang=") if word.startswith("--lang=") else ""
        if chosen in ("zh", "en"):
            return "zh" if chosen == "zh" else "en"
    return default_lang()


def _dispatch(arguments: list[str], lang: Lang) -> int:
    if arguments[:1] == ["--lang"] and len(arguments) > 2:
        arguments = [*arguments[2:], *arguments[:2]]
    if arguments[:1] == ["--version"]:
        from importlib.metadata import version

        print(f"stepsolve {version('stepsolve')}")
        return 0
    if arguments and arguments[0] in TOOLS:
        return _tool(arguments[0], arguments[1:], lang)
    if not arguments or {"--help", "-h"} & set(arguments):
        from stepsolve.cli.usage import overview, problem_help

        named = arguments and not arguments[0].startswith("-")
        print(problem_help(arguments[0], lang) if named else overview(TOOLS, lang))
        return 0
    from stepsolve.cli.solve import solve

    return solve(arguments)


def _tool(name: str, arguments: list[str], lang: Lang) -> int:
    import click

    command = importlib.import_module(f"stepsolve.cli.{name}").command
    try:
        return int(command.main(arguments, f"stepsolve {name}", standalone_mode=False, obj=lang) or 0)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        raise InputError("command.usage", name=name, why=error.format_message()) from None
