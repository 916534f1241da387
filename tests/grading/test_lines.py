import pytest

from stepsolve.grading.lines import judge_lines
from stepsolve.problems.commands import read_command
from stepsolve.render.revealing import revealed


@pytest.mark.parametrize(
    ("typed", "shown", "lines", "verdict"),
    [
        ('rref "1 2 1; 2 4 3"', 0, ["~ [1 2 1; 0 0 1]", "-> 1 2 0; 0 0 1"], "holds"),
        ('rref "1 2 1; 2 4 3"', 0, ["-> 1 2 1; 0 1 1"], "wrong"),
        ('solve "2 1; 1 3" "3 5"', 0, ["-> 1 3 5; 0 -5 -7"], "holds"),
        ('solve "2 1; 1 3" "3 5"', 0, ["5x_2=7"], "holds"),
        ('solve "2 1; 1 3" "3 5"', 0, ["5x_2=8"], "suspect"),
        ('det "1 2; 3 4"', 0, ["= 1*4-2*3"], "holds"),
        ('det "1 2; 3 4"', 0, ["|A| = 1*4+2*3"], "wrong"),
        ('det "1 2; 3 4"', 1, ["= 4-6", "= -3"], "wrong"),
        ('det "1 2 3; 2 2 1; 3 4 3"', 0, ["= |1 2 3; 0 -2 -5; 0 -2 -6|"], "holds"),
        ('inverse "1 2; 3 4"', 0, ["A^* = 4 -3; -2 1"], "wrong"),
        ('inverse "1 2; 3 4"', 0, [r"A^{-1}=-\frac12\begin{bmatrix}4&-2\\-3&1\end{bmatrix}"], "holds"),
        ('inverse "1 2; 3 4"', 0, ["= -2 1; 3/2 -1/2"], "unchecked"),
        ('eigen "4 1; 2 3"', 0, ["|λE-A| = λ^2-7λ+11"], "wrong"),
        ('eigen "4 1; 2 3"', 0, ["-> 1 -1; 0 0"], "unchecked"),
        ('eigen "4 1; 2 3"', 0, ["ξ_1=[2;2]"], "unchecked"),
    ],
)
def test_a_next_line_is_judged(typed, shown, lines, verdict):
    solution = (command := read_command(typed)).solve(lang="en")
    assert judge_lines(command, solution, revealed(solution.outline(), shown), lines).verdict == verdict
