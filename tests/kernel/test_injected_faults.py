"""A method that goes wrong, and carries its error on consistently, is still refused."""

import pytest

import stepsolve
from stepsolve.kernel.core.verify import FailedCheck
from stepsolve.methods import arithmetic
from stepsolve.methods.linear import adjugate, cofactors, elimination
from stepsolve.methods.parameters import case
from stepsolve.methods.spectral import eigenspaces, pca, svd

MATRIX = "1 2 3; 2 2 1; 3 4 3"


def spoil(monkeypatch, owner, name, change):
    right = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: change(right(*args)))


@pytest.mark.parametrize(
    ("owner", "name", "change", "solve"),
    [
        (cofactors, "minor", lambda rows: rows[::-1], lambda: stepsolve.det(MATRIX)),
        (arithmetic, "minor", lambda rows: rows[::-1], lambda: stepsolve.adjugate(MATRIX)),
        (adjugate, "write_adjugate", arithmetic.transposed, lambda: stepsolve.inverse(MATRIX, method="adjugate")),
        (elimination.Elimination, "_live", lambda rows: rows if len(rows) > 1 else [], lambda: stepsolve.rank(MATRIX)),
        (elimination.Elimination, "null_basis", lambda basis: basis[1:] * 2, lambda: stepsolve.solve("1 2 3")),
        (arithmetic, "product", arithmetic.transposed, lambda: stepsolve.calc("A A", let={"A": MATRIX})),
        (case.Case, "doubtful", lambda factors: factors[1:], lambda: stepsolve.inverse("a 1; 1 a")),
        (case.Case, "split", lambda cases: cases[:1], lambda: stepsolve.solve("a 1; 1 a", "1 1")),
        (eigenspaces, "shifted", arithmetic.transposed, lambda: stepsolve.eigen("4 1; 2 3")),
        (svd, "_image", lambda unit: unit.negated(unit.name), lambda: stepsolve.svd("0 1; 1 1; 1 0")),
        (
            pca,
            "_moments",
            lambda pair: ([0 * x for x in pair[0]], pair[1]),
            lambda: stepsolve.pca([[k, k * k] for k in range(20)]),
        ),
    ],
)
def test_the_kernel_refuses(monkeypatch, owner, name, change, solve):
    solve()
    spoil(monkeypatch, owner, name, change)
    with pytest.raises(FailedCheck):
        solve()


def test_a_refused_solution_is_not_printed(monkeypatch, cli):
    spoil(monkeypatch, cofactors, "minor", lambda rows: rows[::-1])
    status, out, error = cli("det", MATRIX)
    assert (status, out) == (3, "") and "failed our own check" in error
