"""Awkward entries and matrices, as text that both we and SymPy read."""

import random
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import sympy as sp

WHOLE = ["0", "0", "1", "1", "-1", "2", "-2", "3", "5"]
RATIONAL = {
    "whole": WHOLE,
    "sparse": ["0", "0", "0", "1"],
    "fractions": ["1/2", "-2/3", "3/4", "1/7", "-5/2"],
    "decimals": ["0.1", "-0.25", "1.5", "2.0", "0.3"],
    "large": ["100", "-999", "64", "0.01"],
}
REAL = RATIONAL | {
    "radicals": ["sqrt(2)", "-sqrt(2)", "sqrt(3)", "1+sqrt(2)", "1/sqrt(2)", "sqrt(8)"],
    "constants": ["pi", "1", "ln(2)", "0"],
    "cube root": ["2^(1/3)", "1", "2"],
    "nested root": ["sqrt(1+sqrt(2))", "1", "0"],
}
NUMBERS = REAL | {"complex": ["I", "-I", "1+I", "2-I", "I/2"]}
# A and B stand for the names that are drawn.
PARAMETERS = {
    "one": ["A", "A", "-A", "A+1", "A-1", "2*A", "A^2", "1-A", "A/2"],
    "two": ["A", "B", "A", "B", "A*B", "A+B", "A-1"],
    "denominators": ["A", "A", "1/A", "1/(A-1)", "A/(A+1)", "1/(A^2+1)", "(A^2-1)/(A-1)"],
    "two denominators": ["A", "B", "1/A", "A/B", "1/(A-B)"],
    "with radicals": ["A", "A", "A-1", "2*A", "sqrt(2)", "sqrt(2)*A", "sqrt(3)", "A*B"],
    "with complex": ["A", "A", "A+1", "I", "I*A", "A+I"],
    "functions": ["A", "sqrt(A)", "exp(A)", "cos(A)", "sin(A)", "ln(A)", "abs(A)"],
}
REAL_PARAMETERS = {kind: entries for kind, entries in PARAMETERS.items() if kind != "with complex"}
ANY = NUMBERS | PARAMETERS
NAMES = ["a", "b", "t", "k", "x", "λ", "n", "c", "x1", "k1", "A", "P", "S", "r", "μ"]


@cache
def expression(text):
    names = {name: sp.Symbol(name) for name in re.findall(r"[^\W\d]\w*(?![\w(])", text) if name not in ("I", "pi")}
    return sp.sympify(text, locals=names, rational=True)


def number(text, at):
    """The value of typed text at a point; NaN where it divides by zero or takes a function outside the reals."""
    below = map(expression, re.findall(r"/(\([^()]*\)|\w+(?![\w(]))", text))
    value = expression(text).subs(at)
    outside = "I" not in text and value.is_real is False
    return np.nan if outside or not value.is_finite or any(part.subs(at) == 0 for part in below) else complex(value)


@dataclass(frozen=True)
class Typed:
    """A matrix, entry by entry as it is typed."""

    rows: list

    def __str__(self):
        return "; ".join(map(" ".join, self.rows))

    @property
    def symbols(self):
        return {name for row in self.rows for entry in row for name in expression(entry).free_symbols}

    def at(self, point):
        return np.array([[number(entry, point) for entry in row] for row in self.rows], dtype=complex)

    def columns(self, start, stop):
        return Typed([row[start:stop] for row in self.rows])


class Draw(random.Random):
    """``large`` allows the sizes that take seconds."""

    def __init__(self, seed, large):
        super().__init__(seed)
        self.large = large

    def size(self):
        return self.choice([1, 2, 2, 2, 3, 3, 3, 4] if self.large else [1, 2, 2, 3])

    def maybe(self, *values):
        """One of the values, or None, which leaves an option out."""
        return self.choice([None, *values])

    def matrix(self, height=None, width=None, kinds=ANY, symmetric=False):
        height, width = height or self.size(), width or self.size()
        names = dict(zip("AB", self.sample(NAMES, 2), strict=True))
        special = [re.sub("[AB]", lambda name: names[name[0]], text) for text in self.choice(list(kinds.values()))]
        share = self.choice([0.3, 0.6, 1] if height * width < 9 else [0.2, 0.4])
        rows = [[self.choice(special if self.random() < share else WHOLE) for _ in range(width)] for _ in range(height)]
        rows = self._degenerate(rows)
        if height == width and (symmetric or self.random() < 0.2):
            rows = [[rows[min(i, j)][max(i, j)] for j in range(width)] for i in range(height)]
        return Typed(rows)

    def square(self, kinds=ANY, symmetric=False):
        size = self.size()
        return self.matrix(size, size, kinds, symmetric)

    def _degenerate(self, rows):
        """Half the time, the rows with a structure that makes ranks fall or eigenvalues repeat."""
        first, width = rows[0], len(rows[0])
        match self.randrange(16):
            case 0:
                return [*rows[:-1], first]
            case 1:
                return [*rows[:-1], [f"-2*({entry})" for entry in first]]
            case 2:
                return [["0"] * width, *rows[1:]]
            case 3:
                return [["0", *row[1:]] for row in rows]
            case 4:
                return [[entry if j >= i else "0" for j, entry in enumerate(row)] for i, row in enumerate(rows)]
            case 5:
                return [[first[0] if i == j else first[-1] for j in range(width)] for i in range(len(rows))]
            case 6:
                return [[f"({row[0]})*({entry})" for entry in first] for row in rows]
            case 7:
                return [[entry if abs(i - j) < 2 else "0" for j, entry in enumerate(row)] for i, row in enumerate(rows)]
        return rows

    def polynomial(self, monomials, coefficients=("1", "1", "-1", "2", "-3", "1/2", "0.5")):
        chosen = self.sample(monomials, self.randint(1, min(4, len(monomials))))
        return "+".join(f"{self.choice(coefficients)}*{monomial}" for monomial in chosen).replace("+-", "-")
