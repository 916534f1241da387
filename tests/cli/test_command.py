import io
import json
import subprocess
import sys

import pytest


def test_an_input_may_start_with_a_minus_sign(cli):
    status, out, _ = cli("det", "-1 1; -4 3", "--format=json")
    assert (status, json.loads(out)["answer"]["det"]["exact"]) == (0, "1")


def test_the_shape_of_the_json(cli):
    found = json.loads(cli("inverse", "1 i; 0 2", "--format", "json")[1])
    assert (found["format_version"], found["problem"], found["method"]) == (1, "inverse", "adjugate")
    assert found["answer"]["inverse"]["exact"] == [["1", "-I/2"], ["0", "1/2"]]
    assert found["answer"]["inverse"]["approx"] == [[1, {"re": 0, "im": -0.5}], [0, 0.5]]
    assert all((step["latex"] is None) == (step["verdict"] is None) for step in found["steps"])


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1,2\r\n3,4\r\n")))
    assert "-2" in cli("det", "-", "--format", "md")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["invers", "1"], "nearest are inverse"),
        (["det"], "MATRIX is missing"),
        (["det", "1", "2"], "put quotes"),
        (["det", "1", "--metod", "x"], "is it --method"),
        (["det", "1", "--method", "guess"], "cofactor, elimination and sarrus"),
        (["det", "1", "--digits"], "needs a value"),
        (["det", "1", "--digits", "0"], "from 1 to 100"),
        (["power", "1"], "--n is missing"),
        (["det", "1 2", "--lang", "zh"], "需要方阵"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, cause):
    status, out, error = cli(*arguments)
    assert (status, out) == (2, "") and cause in error


def test_the_language_comes_from_the_environment(cli, monkeypatch):
    monkeypatch.delenv("STEPSOLVE_LANG")
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert "行列式" in cli("det", "1 2; 3 4")[1]


@pytest.mark.parametrize("arguments", [["--help"], ["inverse", "1 2; 3 4"]])
def test_sympy_is_not_imported_until_it_is_needed(arguments):
    code = f"import sys; from stepsolve.cli.main import run; run({arguments}); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True).returncode == 0
