"""``stepsolve sheet FILE [-o OUT]``."""

from pathlib import Path
from typing import Any

import click

from stepsolve.cli.output import choose_output, progress
from stepsolve.cli.patterns import files_matching
from stepsolve.cli.tools import Tool, common_options
from stepsolve.inputs.files import files_read
from stepsolve.messages.errors import InputError
from stepsolve.render.formats import FORMATS


@click.command("sheet", cls=Tool)
@click.argument("file")
@click.option("-o", "--output", metavar="FILE")
@click.option("--format", type=click.Choice(list(FORMATS)), metavar="|".join(FORMATS))
@click.option("--part", type=click.Choice(["questions", "answers", "key"]), default="key", metavar="PART")
@click.option("--seed", type=int, metavar="S")
@click.option("--fragment", is_flag=True)
@click.option("--width", metavar="WIDTH")
@common_options("lang", "detail", "digits", "identity", "time_limit")
@click.pass_context
def command(
    context: click.Context, /, file: str, output: str | None, format: str | None, fragment: bool, **options: Any
) -> int:
    from stepsolve.documents.sheet import sheet

    chosen = choose_output(format, output, fragment, options.pop("width"), context.obj)
    file, *others = files_matching([file])
    if others:
        raise InputError("sheet.several", paths=[file, *others[:2]])
    with progress(context.obj), files_read() as inputs:
        document = sheet(Path(file), **options)
        content = document.render(chosen.format, fragment, chosen.width)
    chosen.write(content, inputs)
    chosen.tell(document)
    return 0 if document.decided else 3
