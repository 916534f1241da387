"""Small whole-number matrices with a chosen structure."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from random import Random

from stepsolve.methods.linear.cofactors import value_of

Ints = list[list[int]]

# Orthogonal bases with whole entries, as rows.
_ORTHOGONAL: dict[int, tuple[Ints, ...]] = {
    1: ([[1]],),
    2: ([[1, 1], [1, -1]], [[1, 2], [2, -1]], [[1, 3], [3, -1]]),
    3: (
        [[1, 1, 1], [1, -1, 0], [1, 1, -2]],
        [[1, 2, 2], [2, 1, -2], [2, -2, 1]],
        [[1, 1, 0], [1, -1, 0], [0, 0, 1]],
        [[1, 2, 0], [2, -1, 0], [0, 0, 1]],
    ),
    4: (
        [[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]],
        [[1, 1, 0, 0], [1, -1, 0, 0], [0, 0, 1, 1], [0, 0, 1, -1]],
        [[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 0, 0], [0, 0, 1, -1]],
    ),
}


def nonzero(rng: Random, most: int) -> int:
    return rng.randint(1, most) * rng.choice((1, -1))


def times(left: Ints, right: Ints) -> Ints:
    return [
        [sum(a * b for a, b in zip(row, column, strict=True)) for column in zip(*right, strict=True)] for row in left
    ]


def transposed(rows: Ints) -> Ints:
    return [list(each) for each in zip(*rows, strict=True)]


def diagonal(entries: Sequence[int]) -> Ints:
    return [[entry * (i == j) for j in range(len(entries))] for i, entry in enumerate(entries)]


def unimodular(rng: Random, size: int) -> tuple[Ints, Ints]:
    """A matrix of determinant 1 and its inverse, from a few row operations."""
    matrix, inverse = diagonal([1] * size), diagonal([1] * size)
    for _ in range(rng.randint(size + 1, 2 * size + 1)):
        (i, j), k = rng.sample(range(size), 2), rng.choice((1, -1, 1, -1, 2))
        matrix[i] = [a + k * b for a, b in zip(matrix[i], matrix[j], strict=True)]
        for row in inverse:
            row[j] -= k * row[i]
    return matrix, inverse


def equivalent_to(rng: Random, entries: Sequence[int]) -> Ints:
    """A matrix with the rank and the determinant of this diagonal."""
    return times(times(unimodular(rng, len(entries))[0], diagonal(entries)), unimodular(rng, len(entries))[0])


def orthogonal(rng: Random, size: int) -> Ints:
    order, signs = rng.sample(range(size), size), [rng.choice((1, -1)) for _ in range(size)]
    return [[row[k] * signs[k] for k in order] for row in rng.sample(rng.choice(_ORTHOGONAL[size]), size)]


def symmetric(rng: Random, size: int) -> Ints:
    """With whole eigenvalues."""
    basis, shift = orthogonal(rng, size), diagonal([rng.randint(-3, 3)] * size)
    rows = times(times(transposed(basis), diagonal([rng.randint(-2, 2) for _ in basis])), basis)
    return [[a + b for a, b in zip(*pair, strict=True)] for pair in zip(rows, shift, strict=True)]


def outer_sum(left: Ints, weights: Sequence[int], right: Ints) -> Ints:
    """Σ weight·uvᵀ, with any common factor taken out."""
    rows = times(times(transposed(left[: len(weights)]), diagonal(weights)), right[: len(weights)])
    common = gcd(*(each for row in rows for each in row)) or 1
    return [[each // common for each in row] for row in rows]


def square_length(vector: Sequence[int]) -> int:
    return sum(each * each for each in vector)


def are_independent(rows: Ints) -> bool:
    return bool(value_of([list(map(Fraction, row)) for row in times(rows, transposed(rows))]))


def is_worth_doing(rows: Ints, largest: int = 9) -> bool:
    """Small entries, few zeros, no line of zeros, and not triangular."""
    entries, lines = [each for row in rows for each in row], [*rows, *transposed(rows)]
    filled = [i - j for i, row in enumerate(rows) for j, each in enumerate(row) if each]
    small, dense = max(map(abs, entries)) <= largest, 2 * len(filled) > len(entries)
    return small and dense and all(map(any, lines)) and min(filled) < 0 < max(filled)


def typed(rows: Ints) -> str:
    return "; ".join(" ".join(map(str, row)) for row in rows)
