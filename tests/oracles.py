"""Seeded inputs, and our answers as NumPy sees them."""

import json
import random
from functools import reduce

import numpy as np
import sympy as sp
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction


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


def latex_of(solution, key):
    """A formula of the answer, or a list of them, as JSON gives it."""
    value = json.loads(solution.json())["answer"][key]
    return [own["latex"] for own in value] if isinstance(value, list) else value and value["latex"]


def at_data(expr, data, *others):
    """A SymPy matrix expression in NumPy, where its letters have the values. A vector is a column.

    The ``others`` are expressions whose letters may fix more sizes.
    """
    values = {name: np.asarray(value, dtype=float) for name, value in data.items()}
    letters = sp.Tuple(expr, *others).atoms(sp.MatrixSymbol)
    matrices = {own: values[own.name].reshape(len(values[own.name]), -1) for own in letters}
    numbers = {own: float(values[own.name]) for own in expr.free_symbols - {*matrices} if own.name in values}
    for own, value in matrices.items():
        numbers |= {size: count for size, count in zip(own.shape, value.shape, strict=True) if size.is_Symbol}

    def value(part):
        match part:
            case sp.MatrixSymbol():
                return matrices[part]
            case sp.Identity() | sp.OneMatrix() | sp.ZeroMatrix():
                shape = [int(size.subs(numbers)) for size in part.shape]
                return np.eye(*shape) if part.is_Identity else np.full(shape, float(not part.is_ZeroMatrix))
            case ElementwiseApplyFunction():
                return np.vectorize(lambda entry: float(part.function(sp.Float(entry)).subs(numbers)))(value(part.expr))
            case sp.MatPow():
                return np.linalg.matrix_power(value(part.base), int(part.exp))
            case sp.MatrixBase():
                return np.array([list(map(value, row)) for row in part.tolist()])
            case _ if part.is_Atom:
                return float(part.subs(numbers))
        operation = _OPERATIONS.get(type(part)) or (lambda *args: float(part.func(*map(sp.Float, args))))
        return operation(*map(value, part.args))

    return value(expr)


_OPERATIONS = {
    **dict.fromkeys((sp.MatAdd, sp.Add), lambda *parts: sum(parts)),
    **dict.fromkeys((sp.MatMul, sp.Mul), lambda *parts: reduce(np.dot, parts)),
    sp.HadamardProduct: lambda *parts: reduce(np.multiply, parts),
    sp.HadamardPower: np.power,
    sp.Transpose: np.transpose,
    sp.Trace: np.trace,
    sp.Determinant: np.linalg.det,
    sp.DiagMatrix: lambda vector: np.diag(vector.ravel()),
}
