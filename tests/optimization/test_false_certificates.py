"""A fault in a method, carried on consistently, must not get a false answer past the kernel."""

from dataclasses import replace
from fractions import Fraction

import pytest

from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.methods.optimization import forms
from stepsolve.methods.optimization.convexity import curvature, regions
from stepsolve.methods.optimization.duality import value as dual_value
from stepsolve.methods.optimization.kkt import active_sets, analysis, bounds, curves, slopes
from stepsolve.methods.optimization.kkt.supports import Freedom
from stepsolve.methods.optimization.tools import algebra, signs
from stepsolve.model import build
from stepsolve.model.claims import Roots
from stepsolve.model.steps import Answered, Step
from stepsolve.questions.optimization import NoOptimum
from tests.examples import posed


def refused(command, change=lambda answer: answer):
    """The answer is refused by its own judge, even with no steps to trip over."""
    problem = posed(command)
    steps = [step for top in problem.work.steps for step in top.walk()]
    roots = [Step(None, tuple(own for own in step.claims if isinstance(own, Roots))) for step in steps]
    (answer,) = (replace(step, text=Answered(change(step.text.value))) for step in steps if step.role == "answer")
    with pytest.raises(FailedCheck, match="a premise of the theorem"):
        verify("faulty", replace(problem, work=replace(problem.work, steps=(*roots, answer))))


def test_a_flipped_sign_in_the_standard_form(monkeypatch):
    monkeypatch.setitem(forms._FLIPPED, "<=", "<=")
    refused('kkt "x^2" --st "x<=-1"')


def test_a_lost_solution(monkeypatch):
    def losing(*args):
        found = algebra.real_solutions(*args)
        return found and replace(found, points=[each for each in found.points if each[0] != -2])

    monkeypatch.setattr(active_sets, "real_solutions", losing)
    refused('kkt "3x^4+4x^3-12x^2"')


def test_a_skipped_active_set(monkeypatch):
    monkeypatch.setattr(
        analysis, "active_sets", lambda problem: (e for e in active_sets.active_sets(problem) if e != [1])
    )
    refused('kkt "-x^2" --st "-1<=x<=2"')


def test_forgotten_irregular_points(monkeypatch):
    monkeypatch.setattr(analysis, "irregular_points", lambda *_: [])
    refused('kkt "x" --st "y^2=x^3*(1-x)"')


@pytest.mark.parametrize("command", ['kkt "x^2*e^(-x)" --st "x>=1"', 'kkt "x*e^(-x)" --st "x<=5"'])
def test_false_slopes(monkeypatch, command):
    monkeypatch.setattr(slopes, "_slope", lambda problem, name, *_: slopes.Slope(name, problem.f, [1]))
    refused(command)


def test_a_false_bound(monkeypatch):
    monkeypatch.setattr(bounds.Bounds, "_rises", lambda *_: True)
    refused('kkt "x^3-3x"')


@pytest.mark.parametrize(
    "command", ['convex "x^3"', 'convex "x^2+3x*y+y^2-x^4"', 'convex --st "y>=x^3"', 'kkt "x^3-3x"']
)
def test_a_false_sign(monkeypatch, command):
    monkeypatch.setattr(
        signs.Prover, "prove", lambda self, value, strict=False: signs.Lemma(signs.written(value), True)
    )
    refused(command)


@pytest.mark.parametrize(
    "function", ["max(-x^2,y)", "ln(|x|+1)", "exp(-|x|)", "sqrt(|x|)", "|x|+min(x,y)", "1/(1+|x|)"]
)
def test_a_composition_in_the_wrong_direction(monkeypatch, function):
    monkeypatch.setattr(curvature, "sides_of", lambda _: {1, -1})
    refused(f'convex "{function}"')


def test_a_hessian_across_a_kink(monkeypatch):
    monkeypatch.setattr(curvature, "smooth_domain", lambda *_: [])
    monkeypatch.setattr(curvature.Finder, "_is_composed", lambda *_: False)
    refused('convex "x^2-sqrt(x^2)"')


def test_a_false_interval(monkeypatch):
    monkeypatch.setattr(regions.Region, "_is_interval", lambda *_: True)
    refused('convex --st "x^2>=1"')


def test_a_false_claim_of_uniqueness(monkeypatch):
    monkeypatch.setattr(Freedom, "pinning", lambda self: [Fraction(1)] * len(self.problem.gs))
    refused('kkt "x" --st "x>=0" --st "y>=0"')


def test_a_ray_that_leaves_the_feasible_set(monkeypatch):
    monkeypatch.setattr(curves, "straight_ray", lambda problem, t: [-t.value()])
    refused('kkt "x" --st "x>=0"')


def test_a_contradiction_with_a_negative_weight(monkeypatch):
    monkeypatch.setattr(analysis, "affine_contradiction", lambda _: analysis.Inequality((Fraction(1), Fraction(-1))))
    refused('kkt "x^2" --st "x>=2" --st "x>=1"')


def test_a_dual_value_that_hides_a_gap(monkeypatch):
    honest = dual_value.convex_parts
    monkeypatch.setattr(
        dual_value, "convex_parts", lambda problem, weights, **_: honest(problem, [0 * w for w in weights])
    )
    refused('dual "x" --st "x^2=1" --st "x>=0"')


@pytest.mark.parametrize(("command", "change"), [
    (
        'kkt "x^2" --st "x>=1"',
        lambda own: replace(own, points=(replace(own.points[0], multipliers=None, descent=(1,)),)),
    ),
    ('kkt "x+y" --st "x+y>=1"', lambda own: replace(own, unique=None)),
    ('kkt "x" --st "x>0"', lambda own: NoOptimum("unbounded", None)),
    ('convex "x^2"', lambda own: replace(own, shapes=(replace(own.shapes[0], kind="affine"),))),
    ('dual "x^2" --st "x>=1"', lambda own: replace(own, dual_value=None, gap=None)),
    ('dual "x^3" --st "x>=1"', lambda own: replace(own, dual_value=build.ONE)),
])  # fmt: skip
def test_a_plausible_wrong_answer(command, change):
    refused(command, change)
