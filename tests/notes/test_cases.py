"""Small notes with their expected findings, in cases/*.md. The expectations are model-labelled.

A case starts with ``<!-- case: NAME | FINDINGS -->``. FINDINGS lists, in order, the verdict and code of each sign
that is neither sound nor given, and then how many signs hold or are tested.
"""

import re
from pathlib import Path

import pytest

import stepsolve
from stepsolve.messages import templates

HERE = Path(__file__).parent
CASES = [
    pytest.param(text, expected, id=f"{path.stem}: {name}")
    for path in sorted(HERE.glob("cases/*.md"))
    for name, expected, text in re.findall(
        r"^<!-- case: (.+?) \| (.+?) -->\n(.*?)(?=^<!-- case:|\Z)", path.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
]


def outline(findings):
    told = [f"{each.verdict} {each.code}" for each in findings if each.verdict not in ("holds", "tested", "given")]
    return ", ".join([*told, f"{sum(each.verdict in ('holds', 'tested') for each in findings)} sound"])


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_findings(text, expected):
    assert outline(stepsolve.check(text, lang="zh").findings) == expected


def test_every_code_is_documented():
    manual = (HERE.parents[1] / "docs" / "check.md").read_text("utf-8")
    codes = [key.removeprefix("finding.") for key in templates() if key.startswith("finding.")]
    assert [code for code in codes if f"`{code}`" not in manual] == []
