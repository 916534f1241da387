"""Questions in one line, "GOALS | FACT | FACT", and their answers in one line."""

from pathlib import Path

import stepsolve

_LINES = (Path(__file__).parent / "questions.txt").read_text(encoding="utf-8").splitlines()
QUESTIONS = dict(line.split(" => ") for line in _LINES if line and not line.startswith("#"))


def ask(question, **options):
    goals, *given = question.split(" | ")
    wanted = [goal for goal in goals.split() if goal != "--any"]
    return stepsolve.find(*wanted, given=given, any="--any" in goals, **options)


def _written(value):
    if not hasattr(value, "tolist"):
        return str(value)
    return "[" + "; ".join(" ".join(str(entry).replace(" ", "") for entry in row) for row in value.tolist()) + "]"


def summary(answer):
    def solution(own):
        values = ", ".join(map(_written, own["values"]))
        return values if str(own["when"]) == "True" else f"{values} if {own['when']}"

    return " or ".join(map(solution, answer["solutions"])) or answer["status"]
