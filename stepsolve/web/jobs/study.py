"""A student's own work on a problem: her answer, her next line, and another exercise."""

import re

from stepsolve.grading.grade import Mark, grade
from stepsolve.grading.lines import judge_lines
from stepsolve.grading.names import verdict_in
from stepsolve.limits import within
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import Lang, say
from stepsolve.practice.similar import similar
from stepsolve.web.errors import failure
from stepsolve.web.forms import values_of
from stepsolve.web.jobs.solving import filled_in, shown_part, solved
from stepsolve.web.requests import Asked, Reply, as_json, without_styles

_NEXT_ROW = re.compile(r"[ \t;]*\n(?=[ \t]*[-+\d.][^=\n]*$)", re.MULTILINE)  # of a matrix that goes on


def _lines(asked: Asked) -> list[str]:
    within("formula", len(text := asked.get("text", "")))
    if not (lines := [line.strip() for line in _NEXT_ROW.sub("; ", text.strip()).splitlines() if line.strip()]):
        raise InputError("serve.nothing-typed")
    return lines


def mark(asked: Asked) -> Reply:
    command = solved(asked)[0].command
    problem = command.problem.name
    try:
        lines = _lines(asked)
        found = grade(problem, *command.inputs, answer=lines, lang=asked.lang, **command.options)
    except InputError as error:  # the problem is solved, so the fault is in the answer
        return failure(error, asked.lang, problem=problem)
    in_words = {verdict.partition("=")[0]: text for text in lines if (verdict := verdict_in(text))}
    return as_json(marks=[_mark(own, in_words.get(own.names[0]), asked.lang) for own in found.marks])


def _mark(mark: Mark, her_words: str | None, lang: Lang) -> dict[str, object]:
    """An answer in words is named by them."""
    message = words(say("serve.not-so"), lang) if her_words and not mark.right else mark.message
    return {"names": [her_words] if her_words else mark.names, "right": mark.right, "message": message}


def line(asked: Asked) -> Reply:
    filled, solution = solved(asked)
    judged = judge_lines(filled.command, solution, shown_part(solution.outline(), asked), _lines(asked))
    html = without_styles(judged.report.html(fragment=True))
    return as_json(verdict=judged.verdict, message=words(judged.message, asked.lang), html=html)


def another(asked: Asked) -> Reply:
    return as_json(values=values_of(similar(filled_in(asked).command, asked.get("seed", 0), lang=asked.lang)))
