"""Makers of the exercises of a first course that are more than one computation."""

from fractions import Fraction
from math import prod
from random import Random

from stepsolve.methods.linear.cofactors import value_of
from stepsolve.practice import tidy
from stepsolve.practice.tidy import Ints, is_worth_doing, nonzero, typed


def _of_rank(rng: Random, height: int, width: int, rank: int) -> Ints:
    """The reduced form is chosen first, so the coefficients of its other columns are whole."""
    pivots = [0, *sorted(rng.sample(range(1, width), rank - 1))]
    form = [[int(j == own) if j in pivots else rng.randint(-2, 3) * (j > own) for j in range(width)] for own in pivots]
    return tidy.times(tidy.equivalent_to(rng, [1] * height), [*form, *[[0] * width] * (height - rank)])


def rank(rng: Random, size: int, kind: str) -> list[str] | None:
    rows = _of_rank(rng, size, size + 1, size - (kind == "deficient"))
    return [typed(rows)] if is_worth_doing(rows) else None


def span(rng: Random, size: int, kind: str) -> list[str] | None:
    is_dependent = kind == "deficient"
    rows = _of_rank(rng, size + is_dependent, size + 1, size)
    *vectors, last = (typed([column]) for column in tidy.transposed(rows))
    is_new = len({*vectors, last}) == size + 1 and (is_dependent or tidy.are_independent(tidy.transposed(rows)[:-1]))
    return [*vectors, *["--target"] * (not is_dependent), last] if is_worth_doing(rows) and is_new else None


def system_with_parameter(rng: Random, size: int) -> list[str] | None:
    """The last equation depends on the others for one value of a, and then agrees with them for one value of b."""
    rows = _of_rank(rng, size, size + 1, size - 1)
    leading = [row[: size - 1] for row in rows[: size - 1]]
    if not is_worth_doing(rows) or not tidy.are_independent(leading):
        return None
    texts = [list(map(str, row)) for row in rows]
    texts[-1][-2:] = "a", "b"
    return ["; ".join(" ".join(row[:-1]) for row in texts), " ".join(row[-1] for row in texts)]


def matrix_equation(rng: Random, size: int, kind: str) -> list[str] | None:
    factor, shift = tidy.equivalent_to(rng, [1] * size), rng.choice((1, 2))
    unknown = [[rng.randint(-2, 3) for _ in range(2)] for _ in range(size)]
    shifted = [[entry + shift * (i == j) for j, entry in enumerate(row)] for i, row in enumerate(factor)]
    multiple = f"{shift}" * (shift > 1)
    equation, named = {
        "left": ("AX=B", [factor, tidy.times(factor, unknown)]),
        "right": ("XA=B", [factor, tidy.times(tidy.transposed(unknown), factor)]),
        "collect": (f"AX={multiple}X+B", [shifted, tidy.times(factor, unknown)]),
        "cancel": (f"AX+{f'{shift**2}' * (shift > 1)}E=A^2+{multiple}X", [shifted]),
    }[kind]
    if not all(is_worth_doing(rows, 5 if rows is named[0] else 9) for rows in named):
        return None
    return [
        equation,
        *(word for name, rows in zip("AB", named, strict=False) for word in ("--let", f"{name}={typed(rows)}")),
    ]


def _signed(number: int, letters: str) -> str:
    return f"{'+-'[number < 0]}{abs(number) if abs(number) > 1 or not letters else ''}{letters}" if number else ""


def quadratic(rng: Random, size: int, kind: str) -> list[str] | None:
    if kind == "orthogonal":
        rows = tidy.symmetric(rng, size)
    elif kind == "products":
        upper = [[nonzero(rng, 3) * (i < j) for j in range(size)] for i in range(size)]
        upper[0][1] = 1 if size > 2 else nonzero(rng, 4)
        rows = [[upper[i][j] + upper[j][i] for j in range(size)] for i in range(size)]
    else:
        forms = [[int(i == j) or rng.randint(-2, 2) * (i < j) for j in range(size)] for i in range(size)]
        weights = tidy.diagonal([1, *(nonzero(rng, 3) for _ in range(size - 1))])
        rows = tidy.times(tidy.times(tidy.transposed(forms), weights), forms)
    if not is_worth_doing(rows, 6) and (kind, size) != ("products", 2):
        return None
    squares = (_signed(rows[k][k], f"x{k + 1}^2") for k in range(size))
    products = (_signed(2 * rows[i][j], f"x{i + 1}x{j + 1}") for i in range(size) for j in range(i + 1, size))
    return ["".join((*squares, *products)).removeprefix("+"), *["--method", "orthogonal"] * (kind == "orthogonal")]


def find(rng: Random, size: int, kind: str) -> list[str] | None:
    first, second, third = (nonzero(rng, 3) for _ in range(3))
    values = rng.sample((-2, -1, 1, 2, 3), size)
    if kind == "determinant":
        goal = f"|{_signed(first, 'A^{-1}').removeprefix('+')}{_signed(second, 'A^*')}|"
        facts = [f"A is {size}x{size}", f"|A|={third}"] if first > 0 and 0 < abs(first + second * third) <= 4 else []
    elif kind == "eigenvalues":
        goal = f"|A^2{_signed(first, 'A')}{_signed(second, 'E')}|"
        is_tidy = all(0 < abs(value**2 + first * value + second) <= 9 for value in values)
        facts = [f"A is {size}x{size}", f"eigenvalues(A)={','.join(map(str, values))}"] if is_tidy else []
    elif kind == "inverse":
        goal = f"(A{_signed(third, 'E')})^{{-1}}"
        is_tidy = 0 < abs(third**2 - first * third + second) <= 7
        facts = ["A is n x n", f"A^2{_signed(first, 'A')}{_signed(second, 'E')}=O"] if is_tidy else []
    else:
        return _similar(rng, values)
    return [goal, *(word for fact in facts for word in ("--given", fact))] if facts else None


def _similar(rng: Random, values: list[int]) -> list[str] | None:
    """An entry of A and one of the diagonal matrix are hidden."""
    basis, inverse = tidy.unimodular(rng, len(values))
    rows = tidy.times(tidy.times(basis, tidy.diagonal(values)), inverse)
    rest = value_of([list(map(Fraction, row[:-1])) for row in rows[:-1]])
    if not is_worth_doing(rows, 5) or rest == prod(values[:-1]):
        return None
    matrix, listed = typed(rows).rpartition(" ")[0] + " x", ",".join(map(str, values[:-1]))
    return ["x", "y", "--given", f"A={matrix}", "--given", f"B=diag({listed},y)", "--given", "A is similar to B"]
