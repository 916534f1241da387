"""``stepsolve sheet FILE [-o OUT]``."""

from pathlib import Path
from typing import Any

import click

from stepsolve.cli.output import choose_output, progress
from stepsolve.cli.tools import Tool, common_options
from stepsolve.messages.errors import InputError
from stepsolve.render.formats import FORMATS


@click.command("sheet", cls=Tool)
@click.argument("file", type=Path)
@click.option("-o", "--output", metavar="FILE")
@click.option("--format", type=click.Choice(list(FORMATS)), metavar="|".join(FORMATS))
@click.option("--fragment", is_flag=True)
@common_options("lang", "detail", "digits", "identity", "time_limit")
@click.pass_context
def command(
    context: click.Context, /, file: Path, output: str | None, format: str | None, fragment: bool, **options: Any
) -> int:
    from stepsolve.documents.sheet import sheet

    chosen = choose_output(format, output, fragment, context.obj)
    if chosen.path and Path(chosen.path).exists() and file.exists() and file.samefile(chosen.path):
        raise InputError("sheet.overwrites", path=chosen.path)
    with progress(context.obj):
        document = sheet(file, **options)
        content = document.render(chosen.format, fragment, chosen.width)
    chosen.write(content)
    return 0 if document.decided else 3
