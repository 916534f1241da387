"""The kernel's checks of ``find``: a lost solution, a false one and a false deduction are all stopped."""

from dataclasses import replace

import pytest

import stepsolve
from stepsolve.methods.facts import endings, search
from stepsolve.methods.facts.board import Board, citing, equal, on, once
from stepsolve.model import build as b
from stepsolve.model.terms import Sym
from stepsolve.model.theorems.deductions import Follows
from tests.facts.asking import ask

TWO_ROOTS = "a | A=a 1 1; 1 a 1; 1 1 a | |A|=0"


def is_withheld(question):
    try:
        return not ask(question, lang="en").decided
    except stepsolve.NoAnswer as error:
        return "fault in stepsolve" in str(error)


def test_the_true_working_passes():
    assert not is_withheld(TWO_ROOTS)


def test_a_solution_that_is_left_out_of_the_list(monkeypatch):
    merged = endings.merged
    monkeypatch.setattr(endings, "merged", lambda reached: merged(reached)[:1])
    assert is_withheld(TWO_ROOTS)


def test_a_case_that_is_left_out_of_the_working(monkeypatch):
    cases = search._cases
    monkeypatch.setattr(search, "_cases", lambda *arguments: list(cases(*arguments))[:1])
    assert is_withheld(TWO_ROOTS)


def test_a_candidate_that_was_not_held_against_a_fact(monkeypatch):
    """Of a = 1 and a = −2, only one gives the rank 2."""
    unsettled = Board.unsettled
    monkeypatch.setattr(Board, "unsettled", lambda board: [own for own in unsettled(board) if "r(" not in own.source])
    assert is_withheld(f"{TWO_ROOTS} | r(A)=2")


def test_a_condition_that_is_left_off(monkeypatch):
    merged = endings.merged
    unconditional = endings.Solution(()).when
    monkeypatch.setattr(
        endings, "merged", lambda reached: tuple(replace(x, when=unconditional) for x in merged(reached))
    )
    assert is_withheld("a | A=a 1; 1 a | A is positive definite")


@pytest.mark.parametrize(
    ("question", "left", "right"),
    [
        ("A | A is 2x2 | A^2=A", Sym("A"), b.IDENTITY),
        ("B | A is 2x2 | B is 2x2 | AB=O | A!=O", Sym("B"), b.ZERO_MATRIX),
        ("BA | A is 2x3 | B is 3x2 | AB=E", b.mul(Sym("B"), Sym("A")), b.IDENTITY),
    ],
)
def test_a_deduction_that_holds_only_of_numbers(monkeypatch, question, left, right):
    @on(once)
    def blunder(board, _):
        yield citing(Follows(board.goal.facts, (equal(left, right),)), is_kept=True)

    monkeypatch.setattr(search, "DEDUCTIONS", (blunder, *search.DEDUCTIONS))
    with pytest.raises(stepsolve.NoAnswer):
        ask(question)
