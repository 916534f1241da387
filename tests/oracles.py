"""Seeded inputs, and our answers as NumPy sees them."""

import json
import random

import numpy as np


def random_matrix(seed, rows, columns, entries=range(-5, 6)):
    rng = random.Random(f"{seed} {rows} {columns}")
    return [[rng.choice(entries) for _ in range(columns)] for _ in range(rows)]


def low_rank(seed, rows, columns, rank):
    left, right = random_matrix(seed, rows, rank, range(-2, 3)), random_matrix(seed + 1, rank, columns, range(-2, 3))
    return (np.array(left) @ np.array(right)).tolist()


def answer_of(solution):
    return json.loads(solution.json())["answer"]


def array(value):
    def number(item):
        if isinstance(item, list):
            return [number(each) for each in item]
        return complex(item["re"], item["im"]) if isinstance(item, dict) else item

    return np.array(number(value["approx"]))


def close(left, right):
    return np.shape(left) == np.shape(right) and np.allclose(left, right, rtol=1e-8, atol=1e-8)
