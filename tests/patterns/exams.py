"""The determinants of exams.txt, and their values from the entries as that file gives them."""

import random
from functools import cache
from pathlib import Path

import sympy as sp

import stepsolve

_RECORDS = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n\n")[1:]
EXAMS = {name: (text, *rule.split("; ")) for name, text, rule in map(str.splitlines, _RECORDS)}
_LETTERS = {name: sp.Symbol(name) for name in "abcdmxy"} | {name.upper(): sp.Function(name) for name in "abcdx"}
_LETTERS |= {"alpha": sp.Symbol("α"), "cos": sp.cos}


@cache
def solved(name, lang="zh"):
    return stepsolve.det(EXAMS[name][0], lang=lang, time_limit=600)


def at_seeded_point(expr):
    expr = sp.sympify(expr)
    letters = expr.atoms(sp.core.function.AppliedUndef) | expr.free_symbols
    return expr.xreplace({own: sp.Rational(random.Random(str(own)).randint(8, 999), 7) for own in letters})


def determinant(name, n):
    _, order, rule = EXAMS[name]
    size = eval(order, {"n": n})

    def entry(i, j):
        shapes = {
            "band": lambda below, on, above: {-1: below, 0: on, 1: above}.get(j - i, 0),
            "cross": lambda *arms: arms[2 * (i > n) + (j > n)] if j in (i, size + 1 - i) else 0,
        }
        return at_seeded_point(eval(rule, {"i": i, "j": j, "n": n, **_LETTERS, **shapes}))

    rows = [[entry(i, j) for j in range(1, size + 1)] for i in range(1, size + 1)]
    return sp.Matrix(rows).evalf(200).det(method="berkowitz")
