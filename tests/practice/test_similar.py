from itertools import pairwise

import pytest

from stepsolve.practice.similar import similar
from stepsolve.problems import all_problems
from stepsolve.problems.commands import read_command
from stepsolve.render.revealing import count_steps, revealed


@pytest.mark.parametrize("name", all_problems())
def test_every_problem_has_another_exercise_whose_steps_open_one_by_one(name):
    command = read_command(f"{name} {all_problems()[name].examples[0]}")
    other = similar(command, seed=1)
    blocks = other.solve().outline()
    assert other.problem.name == name and blocks != command.solve().outline()
    stages = [revealed(blocks, steps) for steps in range(count_steps(blocks) + 1)]
    assert count_steps(stages[0]) == 0 and stages[-1] == blocks
    assert all(before != after for before, after in pairwise(stages))
