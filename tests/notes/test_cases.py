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


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (r"$x=\min\{x-1,\sqrt{x-1}\}$", None),
        ("$(x+3)^2=x^2+3^2$", "x^{2}+6x+9"),
        ("$a^2-2ab+b^2=(a+b)^2=(b+a)^2$", "(a-b)^{2}"),
    ],
)
def test_a_fix_is_what_the_writer_would_write(text, fix):
    assert [each.fix for each in stepsolve.check(text, claim="min" in text).findings if each.verdict == "wrong"] == [
        fix
    ]
