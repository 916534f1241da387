"""The examples in the docs are run, and what the docs state is compared with the product."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from stepsolve.limits import LIMITS
from stepsolve.problems import all_problems
from tests.examples import solved
from tests.oracles import answer_of, array, close
from tests.render import github

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(console|python)\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def run_session(cli, session):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        program, *arguments = shlex.split(command, comments=True)
        status, out, error = cli(*arguments)
        wanted = re.search(r"# exit (\d)$", command)
        assert (program, status) == ("stepsolve", int(wanted[1]) if wanted else 0), f"{command}\n{error}"
        printed = iter(line.strip() for line in (out + error).splitlines())
        for line in (each.strip() for each in shown.splitlines()):
            assert line in ("...", "") or line in printed, f"{command} does not print {line!r}:\n{out}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, body in blocks(page):
        if kind == "console":
            run_session(cli, body)
        else:
            exec(body, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.[a-z]+)(?:#[\w-]+)?\)", text_of(page))
    assert [each for each in targets if not (page.parent / each).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_formulas_keep_to_githubs_rules(page):
    assert github.faults(text_of(page)) == []


def test_the_reference_has_every_problem_and_limit():
    text = text_of(ROOT / "docs" / "reference.md")
    assert [name for name in all_problems() if f"`{name}" not in text] == []
    assert re.findall(r"\| ([\d,]+) \|$", text.partition("## Limits")[2], re.MULTILINE) == [
        f"{x:,}" for x in LIMITS.values()
    ]
    assert f"the {len(all_problems())} problems" in text_of(ROOT / "README.md")


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", text_of(ROOT / "README.md"), re.MULTILINE)
    assert command in text_of(ROOT / ".ci" / "run")


def test_the_five_worked_problems_are_current_and_match_numpy(cli):
    page = ROOT / "docs" / "five.zh.md"
    assert cli("fill", page, "--check")[0] == 0
    commands = re.findall(r"<!-- stepsolve: (.*) --lang zh -->", text_of(page))
    inverse, norms, frobenius, eigen, svd, pca = (answer_of(solved(each)) for each in commands)
    matrices = [np.array([row.split() for row in shlex.split(each)[1].split(";")], dtype=float) for each in commands]
    assert close(array(inverse["inverse"]), np.linalg.inv(matrices[0]))
    assert close(
        [array(norms[key]) for key in ("l1", "l2", "inf")], [np.linalg.norm(matrices[1][0], p) for p in (1, 2, np.inf)]
    )
    assert close(array(frobenius["norm"]), np.linalg.norm(matrices[2]))
    values, vectors = np.linalg.eig(matrices[3])
    for space in eigen["eigenspaces"]:
        ours, theirs = array(space["basis"][0]), vectors[:, np.argmin(abs(values - array(space["value"])))]
        assert np.allclose(abs(ours) / np.linalg.norm(ours), abs(theirs), atol=1e-6)
    u, s, vt = np.linalg.svd(matrices[4])
    assert (
        close(abs(array(svd["U"])), abs(u))
        and close(np.diag(array(svd["S"])), s)
        and close(abs(array(svd["V"])), abs(vt.T))
    )
    assert close(abs(array(pca["scores"])), abs(matrices[5] @ np.linalg.eigh(np.cov(matrices[5].T))[1][:, 1:]))
