"""Seeded random programs, against SciPy and against grids of points."""

import random

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import linprog, minimize

import stepsolve


def names(size):
    return sp.symbols(f"x1:{size + 1}")


def integers(rng, *shape, most=4):
    return np.array([rng.randint(-most, most) for _ in range(int(np.prod(shape)))]).reshape(shape)


class Program:
    """Minimize xᵀQx + cᵀx subject to Ax ≤ b, with the first ``equal`` rows as equations."""

    def __init__(self, q, c, a, b, equal=0):
        self.q, self.c, self.a, self.b, self.equal = q, c, a, b, equal
        x = sp.Matrix(names(len(c)))
        self.objective = sp.expand((x.T * sp.Matrix(q) * x)[0] + sp.Matrix(c).dot(x))
        sides = zip(sp.Matrix(a) * x, b, strict=True)
        self.constraints = [f"{left}{'=' if k < equal else '<='}{right}" for k, (left, right) in enumerate(sides)]

    def solved(self, problem=stepsolve.kkt):
        return problem(str(self.objective), st=self.constraints, vars=list(map(str, names(len(self.c))))).answer

    def linear(self, c, q=None, bounds=(None, None), cone=False):
        """SciPy's answer for a linear objective; with ``cone``, over the directions in which Q is zero."""
        k, b = self.equal, self.b * (not cone)
        a_eq = np.vstack([self.a[:k], *([q] if cone else [])])
        b_eq = np.concatenate([b[:k], np.zeros(len(a_eq) - k)])
        return linprog(c, self.a[k:], b[k:], a_eq, b_eq, bounds=bounds)

    def status(self):
        if self.linear(0 * self.c).status == 2:
            return "infeasible"
        return "unbounded" if self.linear(self.c, self.q, (-1, 1), cone=True).fun < -1e-9 else "optimal"

    def least(self, start):
        kinds = [("eq" if k < self.equal else "ineq", row, self.b[k]) for k, row in enumerate(self.a) if row.any()]
        constraints = [{"type": kind, "fun": lambda x, row=row, b=b: b - row @ x} for kind, row, b in kinds]
        found = minimize(lambda x: x @ self.q @ x + self.c @ x, start, constraints=constraints, tol=1e-12)
        return found.fun


def random_program(seed, rank, size=None, count=None):
    """Small entries make degenerate vertices, parallel constraints and segments of optima common."""
    rng = random.Random(seed)
    size, count = size or rng.randint(2, 3), count or rng.randint(2, 6)
    factor = integers(rng, size, size, most=2)[:rank]
    a, b = integers(rng, count, size, most=2), integers(rng, count, most=3) + 2
    return Program(factor.T @ factor, integers(rng, size, most=3), a, b, equal=int(seed % 4 == 0))


@pytest.mark.parametrize("seed", range(40))
def test_linear_programs(seed):
    program = random_program(seed, rank=0)
    answer = program.solved()
    assert answer["status"] == program.status()
    if answer["status"] == "optimal":
        assert float(answer["value"]) == pytest.approx(program.linear(program.c).fun, abs=1e-7)
        face = Program(program.q, program.c, np.vstack([program.a, program.c]), np.append(program.b, 0), program.equal)
        face.b = np.append(program.b, float(answer["value"]) + 1e-10)
        ends = [[face.linear(s * unit, bounds=(-99, 99)).fun for s in (1, -1)] for unit in np.eye(len(program.c))]
        assert answer["unique"] == all(abs(low + high) < 1e-6 for low, high in ends)


@pytest.mark.parametrize("seed", range(40))
def test_convex_quadratic_programs(seed):
    program = random_program(100 + seed, rank=1 + seed % 3)
    answer = program.solved()
    assert answer["status"] == program.status()
    if answer["status"] == "optimal":
        assert answer["unique"] is not None
        assert float(answer["value"]) == pytest.approx(program.least(program.linear(0 * program.c).x), abs=1e-5)


@pytest.mark.parametrize(("size", "count", "rank"), [(4, 8, 4), (6, 12, 3), (8, 16, 0), (12, 16, 12)])
def test_large_programs(size, count, rank):
    program = random_program(size + 1, rank, size, count)
    answer = program.solved()
    assert answer["status"] == program.status()
    if answer["status"] == "optimal":
        assert float(answer["value"]) == pytest.approx(program.least(program.linear(0 * program.c).x), abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_duals_have_no_gap(seed):
    program = random_program(200 + seed, rank=seed % 3, size=2, count=4)
    answer = program.solved(stepsolve.dual)
    assert answer["status"] == program.status()
    if answer["status"] == "optimal":
        assert float(answer["dual_value"]) == pytest.approx(program.least(program.linear(0 * program.c).x), abs=1e-5)
        assert answer["gap"] == 0
    else:
        assert answer["dual_value"] is None


X, Y = sp.symbols("x y")
GRID = np.meshgrid(*[np.linspace(-2, 2, 401)] * 2)


def random_polynomial(rng, degree):
    terms = [X**i * Y**j for i in range(degree + 1) for j in range(degree + 1 - i) if i + j]
    return sum(rng.choice((-3, -2, -1, 1, 2, 3)) * each for each in rng.sample(terms, 4))


@pytest.mark.parametrize("seed", range(16))
def test_nonconvex_programs_on_compact_sets(seed):
    rng = random.Random(seed)
    objective = random_polynomial(rng, 2 + (seed % 4 == 3))
    limits = [X**2 + Y**2 - 4] if seed % 2 else [X - 2, -X - 2, Y - 2, -Y - 2]
    limits.append(rng.randint(1, 2) * X + rng.randint(-2, 2) * Y - rng.randint(0, 2))
    answer = stepsolve.kkt(objective, st=[each <= 0 for each in limits], vars="x,y").answer
    inside = np.all([sp.lambdify((X, Y), each)(*GRID) <= 1e-9 for each in limits], axis=0)
    on_grid = sp.lambdify((X, Y), objective)(*GRID)[inside].min()
    assert answer["status"] == "optimal"
    assert on_grid - 0.4 <= float(answer["value"]) <= on_grid + 1e-6


@pytest.mark.parametrize("seed", range(16))
def test_convexity_of_quadratics_follows_the_eigenvalues(seed):
    rng = random.Random(seed)
    factor, x = integers(rng, 4, 4, most=2)[: 1 + seed % 4], sp.Matrix(names(4))
    matrix = factor.T @ np.diag([rng.choice((1, 1, -1)) for _ in factor]) @ factor
    signs = set(np.sign(np.linalg.eigvalsh(matrix).round(9))) - {0}
    kind = {(1,): "convex", (-1,): "concave", (): "affine"}.get(tuple(signs), "neither")
    assert stepsolve.convex(sp.expand((x.T * sp.Matrix(matrix) * x)[0]) + x[0]).answer["kind"] == kind
