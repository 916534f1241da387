"""``stepsolve PROBLEM INPUT... --answer NAME=VALUE``."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from stepsolve.grading.grade import grade
from stepsolve.messages.errors import InputError
from stepsolve.problems.commands import Command


def judge(command: Command, answers: Sequence[str], format: str) -> int:
    if format not in ("text", "json"):
        raise InputError("grade.format")
    found = grade(command.problem.name, *command.inputs, answer=answers, **command.options)
    if format == "json":
        print(json.dumps({"format_version": 1, "ok": found.ok, **asdict(found)}, ensure_ascii=False))
    else:
        print(*(f"{', '.join(each.names)}: {each.message}" for each in found.marks), sep="\n")
    return 0 if found.ok else 1
