"""The quick sweep, and that the sweep can fail."""

from dataclasses import replace

import pytest

import stepsolve
from stepsolve.problems import all_problems
from tests.sweep import GENERATORS, trial_of
from tests.sweep.draws import Typed
from tests.sweep.trials import Trial, outcome_of

SEED, COUNT = 0, 12


def test_every_problem_has_a_generator():
    assert set(GENERATORS) == set(all_problems())


@pytest.mark.parametrize("problem", GENERATORS)
def test_awkward_input_is_answered_rightly_or_refused_with_a_cause(problem):
    trials = {trial.command(problem): trial for trial in (trial_of(problem, SEED, number) for number in range(COUNT))}
    outcomes = {command: outcome_of(problem, trial, time_limit=30) for command, trial in trials.items()}
    assert {command: cause for command, (status, cause) in outcomes.items() if status == "failed"} == {}
    assert sum(status == "answered" for status, _ in outcomes.values()) >= len(outcomes) / 3


def test_the_answer_to_another_question_fails():
    trial = replace(trial_of("rank", SEED, 0), inputs=[Typed([["a", "1"], ["1", "a"]])])
    assert outcome_of("rank", trial, 60)[0] == "answered"
    assert outcome_of("rank", replace(trial, matrices=[Typed([["a", "1"], ["4", "a"]])]), 60)[0] == "failed"


def test_a_failed_check_of_our_own_fails(monkeypatch):
    monkeypatch.setattr("stepsolve.methods.linear.determinant.value_of", lambda rows: rows[0][0])
    assert outcome_of("det", Trial(["1 2; 3 4"]), 60)[0] == "failed"


def test_an_internal_error_fails(monkeypatch):
    monkeypatch.setattr(stepsolve, "det", lambda *inputs, **options: [][0], raising=False)
    assert outcome_of("det", Trial(["1 2; 3 4"]), 60)[0] == "failed"
