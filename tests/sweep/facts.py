"""Questions for ``find``, made of true facts about a secret matrix. The secret must be among the answers."""

from dataclasses import dataclass

import numpy as np
import sympy as sp

from tests.sweep.trials import Trial, near


@dataclass(frozen=True)
class Question:
    """``truths`` are the secret values of the goals, and ``letters`` those of the hidden entries."""

    goals: list
    given: list
    truths: list
    letters: dict


def typed(matrix):
    return "; ".join(" ".join(map(str, row)) for row in matrix.tolist())


def _unimodular(draw, size):
    matrix = sp.eye(size)
    for _ in range(size + 1):
        i, j = draw.sample(range(size), 2)
        matrix[i, :] += draw.choice([1, -1, 2]) * matrix[j, :]
    return matrix


def _secret(draw):
    """A matrix, its eigenvalues and its Jordan form. It is symmetric a third of the time."""
    size = draw.choice([2, 3, 3])
    roots = sorted(draw.choice([-1, 0, 0, 1, 1, 2, 3]) for _ in range(size))
    form = sp.diag(*roots)
    if draw.random() < 1 / 3:
        axis = sp.Matrix([1, draw.choice([1, -1, 2]), draw.choice([0, 1])][:size])
        change = sp.eye(size) - 2 * axis * axis.T / axis.dot(axis)
    else:
        change = _unimodular(draw, size)
        form[0, 1] = int(roots[0] == roots[1] and draw.random() < 0.5)
    return change * form * change.inv(), roots, form


def _true_facts(draw, a, roots, form):
    """Groups of facts, of which each may stand alone."""
    size, root, shift = a.rows, draw.choice(roots), draw.choice([1, 2])
    unit, vector = sp.eye(size), draw.choice((a - root * sp.eye(size)).nullspace())
    right = sp.Matrix([draw.choice([0, 1, -1, 2]) for _ in range(size)]) + unit[:, 0] * 3
    count = "no solution" if a.row_join(right).rank() > a.rank() else "a unique solution"
    count = count if a.det() or count == "no solution" else "infinitely many solutions"
    annuller = sp.prod(sp.Symbol("A") - own * sp.Symbol("E") for own in (set(roots) if form.is_diagonal() else roots))
    groups = [
        [f"|A|={a.det()}"],
        [f"tr(A)={a.trace()}"],
        [f"r(A)={a.rank()}"],
        [f"r(A-{shift}E)={(a - shift * unit).rank()}"],
        [f"|A+{shift}E|={(a + shift * unit).det()}"],
        [f"eigenvalues(A)={','.join(map(str, roots))}"],
        [f"{root} is an eigenvalue of A"],
        [f"u={typed(vector)}", f"Au={root}*u"],
        [f"B={typed(form)}", "A is similar to B"],
        [f"v={typed(right)}", f"Ax=v has {count}"],
        [f"A is {'' if form.is_diagonal() else 'not '}diagonalizable"],
        [f"A is {'' if a.det() else 'not '}invertible"],
        [f"{annuller}=O".replace("**", "^")],
        [f"A^*={typed(a.adjugate())}"],
    ]
    if a.is_symmetric():
        groups += [["A is symmetric"]] * 2
        groups += [[f"inertia(A)={sum(own > 0 for own in roots)},{sum(own < 0 for own in roots)}"]]
        groups += [[f"A is {'' if roots[0] > 0 else 'not '}positive definite"]]
    return groups


def question(draw):
    a, roots, form = _secret(draw)
    size, groups = a.rows, _true_facts(draw, a, roots, form)
    if draw.random() < 0.5:
        places = draw.sample([(i, j) for i in range(size) for j in range(size)], draw.choice([1, 1, 2]))
        letters, shown = {}, a.as_mutable()
        for name, place in zip(sp.symbols("a b"), places, strict=False):
            letters[name], shown[place] = a[place], name
        given = [f"A={typed(shown)}", *(fact for group in draw.sample(groups, draw.choice([1, 2])) for fact in group)]
        return Question(list(map(str, letters)), list(dict.fromkeys(given)), list(letters.values()), letters)
    unit = sp.eye(size)
    goals = {
        "|A^2+E|": (a**2 + unit).det(),
        "|A^*+2E|": (a.adjugate() + 2 * unit).det(),
        "|2A|": (2 * a).det(),
        "tr(A^*)": a.adjugate().trace(),
        "r(A)": a.rank(),
        "r(A^*)": a.adjugate().rank(),
        "r(A-E)": (a - unit).rank(),
        "eigenvalues(A)": sp.Matrix(roots),
        "A": a,
    }
    goal = draw.choice(list(goals))
    given = [f"A is {size}x{size}", *(fact for group in draw.sample(groups, draw.choice([3, 4, 5])) for fact in group)]
    return Question([goal], list(dict.fromkeys(given)), [goals[goal]], {})


def find(draw):
    asked = question(draw)

    def may_be(goal, value, truth):
        """A value that has a free letter is NaN."""
        value, truth = np.ravel(value), np.ravel(np.array(truth, dtype=complex))
        if np.isnan(value).any():
            return True
        return near(np.sort_complex(value) if goal.startswith("eigenvalues") else value, truth)

    def agrees(answer):
        assert any(all(map(may_be, asked.goals, own["values"], asked.truths)) for own in answer["solutions"])

    return Trial(asked.goals, {"given": asked.given}, agrees)


GENERATORS = {"find": find}
