"""``stepsolve fill NOTES... [--check]``."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stepsolve.cli.patterns import files_matching
from stepsolve.cli.tools import Tool, common_options
from stepsolve.messages import words
from stepsolve.model.steps import Message, say

if TYPE_CHECKING:
    from stepsolve.documents.fill import Filled


@click.command("fill", cls=Tool)
@click.argument("notes", nargs=-1, required=True)
@click.option("--check", is_flag=True)
@click.option("--width", metavar="WIDTH")
@common_options("lang", "time_limit")
@click.pass_context
def command(context: click.Context, /, notes: tuple[str, ...], check: bool, **options: Any) -> int:
    from stepsolve.documents.fill import fill

    files = [fill(Path(name), **options) for name in files_matching(notes)]
    for file in () if check else files:
        file.require_writable()
    for file in files:
        if not check:
            file.save()
        for message in _report(file, check):
            click.echo(words(message, context.obj))
    slots = [slot for file in files for slot in file.slots]
    if any(slot.state == "conflict" or (check and slot.due) for slot in slots):
        return 1
    return 0 if check or all(slot.decided for slot in slots) else 3


def _report(file: "Filled", check: bool) -> Iterator[Message]:
    for slot, line in zip(file.slots, [each.marker.line for each in file.slots] if check else file.lines, strict=True):
        if slot.state != "current":
            key = f"fill.{'was-' if slot.due and not check else ''}{slot.state}"
            yield say("document.at", place=f"{file.path}:{line}", why=say(key))
        for note in slot.notes if slot.due and not check else ():
            yield say("document.at", place=f"{file.path}:{line}", why=note)
        if not slot.decided:
            yield say("document.at", place=f"{file.path}:{line}", why=say("fill.undecided"))
    if all(slot.state == "current" for slot in file.slots):
        yield say("fill.all-current" if file.slots else "fill.no-markers", path=file.path)
    if file.lacks:
        yield say("fill.preamble", path=file.path, lines="\n  ".join(file.lacks))
