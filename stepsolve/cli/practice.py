"""``stepsolve practice PROBLEM [options]``."""

import json
import os
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from stepsolve.cli.output import Output, choose_output, is_among, progress
from stepsolve.cli.tools import Tool, common_options
from stepsolve.limits import time_limit
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import say
from stepsolve.problems.declaration import guarded
from stepsolve.render.formats import FORMATS, render


@click.command("practice", cls=Tool)
@click.argument("problem")
@click.option("--count", type=int, default=5, metavar="N")
@click.option("--size", type=int, metavar="K")
@click.option("--kind", metavar="KIND")
@click.option("--seed", type=int, metavar="S")
@click.option("-o", "--output", metavar="FILE")
@click.option("--key", metavar="FILE")
@click.option("--format", type=click.Choice(list(FORMATS)), metavar="|".join(FORMATS))
@click.option("--fragment", is_flag=True)
@click.option("--width", metavar="WIDTH")
@common_options("lang", "detail", "digits", "identity", "time_limit")
@click.pass_context
def command(
    context: click.Context, /, output: str | None, key: str | None, format: str | None, fragment: bool, **options: Any
) -> int:
    from stepsolve.documents import practice
    from stepsolve.practice import exercises

    lang, seed = options.pop("lang") or context.obj, options.pop("seed")
    seed = random.randrange(1_000_000) if seed is None else seed
    width = options.pop("width")
    sheet_to = choose_output(format, output, fragment, width, lang)
    key = _key_beside(sheet_to.path) if key is None and sheet_to.path else key
    key_to = choose_output(format, key, fragment, width, lang) if key else None
    if key_to and _same_file(sheet_to, key_to):
        raise InputError("practice.same-file")
    with guarded(options) as settled:
        seconds = settled["time_limit"] * max(options["count"], 1)
    with progress(lang), time_limit(seconds):
        sheet = exercises.exercises(
            **{each: options.pop(each) for each in ("problem", "count", "size", "kind")}, seed=seed
        )
        worked = practice.key(sheet, seed, lang, **options)
        listed = json.dumps({"format_version": 1, "seed": seed, "exercises": list(map(asdict, sheet))}) + "\n"
        asked = (
            listed
            if sheet_to.format == "json"
            else render(practice.questions(worked), sheet_to.format, worked.style, fragment, sheet_to.width)
        )
        answered = worked.render(key_to.format, fragment, key_to.width) if key_to else None
    if not (key_to and key_to.path is sheet_to.path is None):
        sheet_to.write(asked)
    if key_to and answered:
        key_to.write(answered)
    if key_to and key_to.path and sheet_to.path:
        print(words(say("practice.written", questions=sheet_to.path, key=key_to.path), lang), file=sys.stderr)
    return 0


def _key_beside(questions: str) -> str:
    """The user has not named this file, so it must be a new one."""
    key = str(Path(questions).with_stem(Path(questions).stem + "-key"))
    if os.path.lexists(key):
        raise InputError("practice.key-exists", path=key)
    return key


def _same_file(first: Output, second: Output) -> bool:
    if first.path is None or second.path is None:
        return False
    return Path(first.path).resolve() == Path(second.path).resolve() or is_among(first.path, [Path(second.path)])
