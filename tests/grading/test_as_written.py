"""Answers under the names that the working prints, general solutions, and answers by cases."""

from pathlib import Path

import pytest

import stepsolve
from stepsolve.messages.errors import InputError
from stepsolve.problems.commands import read_command

LINES = Path(__file__).with_name("as_written.txt").read_text(encoding="utf-8").splitlines()[1:]


def verdict(command, answers, lang):
    command = read_command(command)
    try:
        grade = stepsolve.grade(command.problem.name, *command.inputs, answer=answers, lang=lang, **command.options)
    except InputError:
        return "refused"
    return "right" if grade.ok else "wrong"


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("lang", ["zh", "en"])
def test_an_answer_is_marked_as_it_was_written(line, lang):
    command, answers, expected = line.split(" => ")
    assert verdict(command, answers.split(" & "), lang) == expected


def test_a_mark_has_the_name_that_was_typed():
    grade = stepsolve.grade("eigen", "2 1; 1 2", answer=["λ1=3, λ2=1"], lang="en")
    assert [mark.names for mark in grade.marks] == [("λ1", "λ2")]


def test_a_case_that_is_too_wide_is_told_where_it_fails():
    grade = stepsolve.grade("rank", "1 1 a; 1 a 1; a 1 1", answer=["a=1: r=1", "a≠1: r=3"], lang="en")
    assert [mark.right for mark in grade.marks] == [True, False]
    assert grade.marks[1].message.startswith("at a=-2")
