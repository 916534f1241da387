"""What is printed is what is checked: a solution holds when read as notes, and stops holding when it is changed."""

import random
import re

import pytest

import stepsolve
from tests.examples import EXAMPLES, LANGUAGES, solved

# A digit that is a value, and not part of a name, an exponent, a label or a decimal.
VALUE_DIGIT = re.compile(r"(?<=[&=(+\- ])(?<![_^]\{-)[1-8](?=[&\\)+\- $^]|$)")
CONSTRAINTS = re.compile(r"\\ge0\\cr\s+&?\\lambda")  # those of a dual problem are stated, and so claim nothing in notes


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("command", EXAMPLES)
def test_every_printed_step_holds_when_read_back(command, lang):
    findings = stepsolve.check(solved(command, lang).markdown()).findings
    assert [each for each in findings if each.verdict not in ("holds", "tested", "given")] == []
    assert any(each.verdict in ("holds", "tested") for each in findings)


@pytest.mark.parametrize("command", EXAMPLES)
def test_a_changed_number_is_caught(command):
    text = solved(command, "zh").markdown()
    working = text.index("**解**")
    spots = [
        formula.start() + digit.start()
        for formula in re.finditer(r"\$\$.+?\$\$", text, re.DOTALL)
        for digit in VALUE_DIGIT.finditer(formula[0])
        if formula.start() > working and not CONSTRAINTS.search(formula[0])
    ]
    spots = random.Random(0).sample(spots, min(6, len(spots)))
    caught = 0
    for at in spots:
        findings = stepsolve.check(f"{text[:at]}{int(text[at]) + 1}{text[at + 1 :]}").findings
        caught += any(each.verdict in ("wrong", "suspect") for each in findings)
    assert 2 * caught >= len(spots)  # some changes leave a step true, as above the diagonal of a determinant
