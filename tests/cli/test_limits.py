"""Input past a limit is refused by name, within a cap on memory."""

import subprocess
import sys

import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20,) * 2)
from stepsolve.cli.main import main
main()
"""


def capped(*arguments):
    pytest.importorskip("resource", reason="a cap on memory needs the resource module")
    return subprocess.run([sys.executable, "-c", CAPPED, *map(str, arguments)], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["calc", "9^9^9^9"], "exponent"),
        (["det", "1e999999"], "digits"),
        (["det", "9" * 5000], "digits"),
        (["det", "(" * 50_000 + "1" + ")" * 50_000], "nesting"),
        (["calc", "(" * 50_000 + "1" + ")" * 50_000], "nesting"),
        (["det", "(x+y+1)^5000"], "degree"),
        (["calc", "100000!"], "digits"),
        (["power", "2 1; 1 2", "--n", 10**9], "exponent"),
        (["calc", "A^9999", "--let", "A=99 1; 1 99"], "digits"),
        (["eigen", "; ".join(["1 " * 13] * 13)], "spectral"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_formula_past_a_limit(arguments, limit):
    done = capped(*arguments)
    assert done.returncode == 2 and "past the limit" in done.stderr and limit in done.stderr


@pytest.mark.parametrize("problem", ["det", "pca"])
def test_a_huge_file(tmp_path, problem):
    (tmp_path / "huge.csv").write_text(("1," * 1999 + "1\n") * 2000)
    done = capped(problem, tmp_path / "huge.csv")
    assert done.returncode == 2 and "columns" in done.stderr


def test_a_hundred_thousand_rows_fit_in_the_cap(tmp_path):
    lines = (f"{k % 97}.{k % 10},{k * k % 89},{k * 7 % 1009}" for k in range(100_000))
    (tmp_path / "long.csv").write_text("x,y,z\n" + "\n".join(lines))
    assert capped("pca", tmp_path / "long.csv", "-k", 2, "--time-limit", 600).returncode == 0
