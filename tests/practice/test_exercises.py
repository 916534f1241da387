import json
import re

import numpy as np
import pytest

from stepsolve.practice.exercises import exercises
from stepsolve.practice.makers import MAKERS
from stepsolve.problems.commands import read_command

KINDS = [(problem, kind) for problem, maker in MAKERS.items() for kind in (*maker.kinds, *maker.apart)]


def is_tidy_and_of_its_kind(problem, kind, answer):
    if problem == "det":
        return (answer["det"] == 0) == (kind == "singular")
    if problem == "inverse":
        return not answer["invertible"] if kind == "singular" else all((2 * x).is_integer for x in answer["inverse"])
    if problem == "rank":
        return answer["rank"] == (3 if kind == "full" else 2)
    if problem == "span":
        return answer["independent"] == (kind == "full") and all(x.is_integer for x in answer["coefficients"] or ())
    if problem == "calc":
        return all(x.is_integer for x in answer["value"])
    if problem == "quadratic":
        return all(x.is_integer for x in answer["D"])
    if problem == "find":
        return answer["status"] == "found" and len(answer["solutions"]) == 1
    if kind == "parameter":
        return sorted(case["answer"]["status"] for case in answer["cases"]) == ["infinite", "none", "unique"]
    if problem == "solve":
        return answer["status"] == kind and all(x.is_integer for x in answer["particular"] or ())
    if problem == "eigen":
        spaces = answer["eigenspaces"]
        repeated = any(each["multiplicity"] > 1 for each in spaces)
        fits = (repeated, answer["diagonalizable"]) == (kind != "distinct", kind != "defective")
        return fits and all(each["value"].is_integer for each in spaces)
    if problem == "diagonalize":
        return not answer["diagonalizable"] if kind == "defective" else all(x.is_integer for x in answer["D"])
    if problem == "svd":
        squares = [x**2 for x in answer["S"].diagonal()]
        fits = (0 in squares, len(set(squares)) < len(squares)) == (kind == "singular", kind == "repeated")
        return fits and all(x.is_integer for x in squares)
    if problem == "kkt":
        active = any(answer["multipliers"][0])
        return active == (kind != "interior") and all(x.is_integer for x in answer["points"][0].values())
    return (
        all(x.is_integer for x in answer["variances" if problem == "pca" else "coefficients"])
        and answer.get("sse") != 0
    )


@pytest.mark.parametrize(("problem", "kind"), KINDS)
def test_exercises_are_tidy_and_of_the_kind_asked_for(problem, kind):
    for exercise in exercises(problem, 4, 3, kind, seed=1):
        assert max(int(each) for each in re.findall(r"\d+", " ".join(exercise.command))) <= 25
        assert is_tidy_and_of_its_kind(problem, kind, read_command(exercise.command).solve().answer)


@pytest.mark.parametrize("problem", MAKERS)
def test_every_size_gives_different_exercises(problem):
    for size in range(2, MAKERS[problem].largest_size + 1):
        assert len({tuple(each.command) for each in exercises(problem, 12, size, "mixed")}) == 12


def test_nothing_to_diagonalize_is_already_triangular():
    for exercise in exercises("diagonalize", 40, 2, "mixed"):
        matrix = np.array([row.split() for row in exercise.command[1].split(";")], dtype=int)
        assert matrix[0, 1] and matrix[1, 0]


def test_a_seed_gives_the_same_sheet_in_every_run(cli):
    sheet = json.loads(cli("practice", "inverse", "--count", 2, "--size", 2, "--seed", 1, "--format", "json")[1])
    assert [each["command"] for each in sheet["exercises"]] == [["inverse", "2 7; 1 4"], ["inverse", "2 -3; -1 1"]]


@pytest.mark.parametrize("suffix", ["md", "tex", "html", "docx", "txt"])
def test_questions_and_key_are_separate_documents(cli, tmp_path, suffix):
    assert cli("practice", "det", "--count", 2, "--seed", 3, "-o", tmp_path / f"week.{suffix}")[0] == 0
    questions, key = ((tmp_path / f"{name}.{suffix}").read_bytes() for name in ("week", "week-key"))
    assert len(key) > len(questions)
    assert suffix == "docx" or b"Answer." in key and b"Answer." not in questions


def test_an_impossible_kind_lists_the_possible(cli):
    status, _, error = cli("practice", "solve", "--kind", "defective")
    assert status == 2 and "unique, infinite, none" in error
