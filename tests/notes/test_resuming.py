"""Checking in stretches, and again after an edit, gives what one whole check gives."""

import random
import re
from pathlib import Path

import pytest

import stepsolve
from stepsolve.notes.checker import report_on
from stepsolve.notes.read.sources import notes_of
from stepsolve.notes.resuming import Resumable

CASES = sorted((Path(__file__).parent / "cases").iterdir())


def findings(checker, text, stride):
    """And the steps that were taken for them."""
    notes, done, taken = notes_of(text, "<text>", "md"), 0, []

    def has_time(step):
        taken.append(step)
        return step <= done + stride

    while (stretch := checker.go_on(notes, has_time)).done < stretch.total:
        done = stretch.done
    return report_on(notes, stretch.formulas, "en").findings, taken


@pytest.mark.parametrize("seed", range(4))
def test_edits_give_the_findings_of_a_fresh_check(seed):
    rng, checker = random.Random(seed), Resumable()
    text = re.sub(r"<!-- case:.*?-->", "## Example", rng.choice(CASES).read_text("utf-8"))[:2500]
    for _ in range(4):
        assert findings(checker, text, rng.randint(0, 12))[0] == stepsolve.check(text, lang="en", kind="md").findings
        at = rng.randrange(len(text))
        text = (
            text[:at]
            + rng.choice(["", "7", "$", "\n# B\n", "<!-- stepsolve-ignore -->"])
            + text[at + rng.randint(0, 2) :]
        )


def test_an_edit_does_not_start_again_from_the_top():
    lines, checker = ["$a=2$", *(f"${k}a={2 * k}$" for k in range(2, 60))], Resumable()
    findings(checker, "\n\n".join(lines), 100)
    lines[50] = "$a+a+1=6$"
    found, taken = findings(checker, "\n\n".join(lines), 100)
    assert min(taken) >= 40 and found == stepsolve.check("\n\n".join(lines), lang="en").findings


def test_a_stretch_has_the_findings_so_far():
    stretch = Resumable().go_on(notes_of("$1=2$\n\n$3=4$", "<text>", "md"), lambda done: done < 1)
    assert (stretch.done, stretch.total, [len(each.marks) for each in stretch.formulas]) == (1, 2, [1, 0])
