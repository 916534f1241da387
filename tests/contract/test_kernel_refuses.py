"""The kernel takes nothing on trust: a change to any number or status that a solution prints stops the solution."""

import importlib
import pkgutil
from dataclasses import replace

import pytest

import stepsolve.model.theorems
import stepsolve.questions
from stepsolve.exact.expressions import expr_of
from stepsolve.kernel.core import verify as kernel
from stepsolve.kernel.core.citing import check_of
from stepsolve.kernel.core.verify import FailedCheck, verify
from stepsolve.messages import asserts
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model.certificates import Piece
from stepsolve.model.claims import Chain, Implication, System, Theorem, assumed, chain, define, implies, relation
from stepsolve.model.steps import Step, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.convexity import Hessian
from stepsolve.problems import all_problems
from stepsolve.questions.goal import Goal
from stepsolve.solution import Solution
from stepsolve.syntax.latex import Style, latex
from stepsolve.syntax.reader import read_formula
from tests.contract.floating import is_still_true, still_follows
from tests.contract.spoiling import spoilings
from tests.examples import EXAMPLES, posed, with_answer


class Remembering:
    """Decides each step once in each scope, so that only the changed step and those after it are decided again."""

    def __init__(self, monkeypatch):
        self.decided, self.problems, self.scopes = {}, {}, {}
        claims, problem = kernel.Checker._claims, kernel.Checker.problem

        def remembered_claims(checker, step, progress):
            key = id(step.text), id(step.claims), id(progress.scope), progress.supposed, len(progress.answers)
            if key not in self.decided:
                self.decided[key] = *claims(checker, step, replace(progress, cases=())), step, progress
            checked, after, *_ = self.decided[key]
            self.scopes[id(step.text), id(step.claims)] = after.scope
            return replace(checked, steps=step.steps), replace(after, cases=progress.cases, answers=progress.answers)

        def remembered_problem(checker):
            self.problems[checker.goal.__class__] = self.problems.get(checker.goal.__class__) or problem(checker)
            return self.problems[checker.goal.__class__]

        monkeypatch.setattr(kernel.Checker, "_claims", remembered_claims)
        monkeypatch.setattr(kernel.Checker, "problem", remembered_problem)


def printed(problem):
    """None if it says that it could not decide, which is never false."""
    solution = Solution(verify("example", problem, "zh"), Style("zh", ""), "full")
    return solution.json() if solution.decided else None


def leaves_the_line_true(spoiled, memory):
    if (piece := spoiled.innermost(Piece)) and piece[0].rule == "implied" and piece[0].condition == piece[1].condition:
        return True  # another proof for a condition that the others imply, which is then printed too
    if (hessian := spoiled.innermost(Hessian)) and hessian[0].function != hessian[1].function:
        return (expr_of(hessian[0].function) - expr_of(hessian[1].function)).expand().is_number
    line, step = spoiled.innermost(Chain), spoiled.innermost(Step)[1]
    if line is None or not spoiled.outermost(Term):
        return False
    scope = memory.scopes.get((id(step.text), id(step.claims))) or list(memory.scopes.values())[-1]
    if implication := spoiled.innermost(Implication):
        return still_follows(implication[1], scope)
    return is_still_true(*line, [new for _, new in spoiled.path if isinstance(new, Term)], scope)


def described(spoiled):
    step, (old, new) = spoiled.innermost(Step)[0], spoiled.outermost(Term) or spoiled.path[-1]
    show = latex if isinstance(old, Term) and isinstance(new, Term) else lambda value: repr(value)[:40]
    return f"{getattr(step.text, 'key', type(step.text).__name__)}: {show(old)} -> {show(new)}"


@pytest.mark.parametrize("command", EXAMPLES)
def test_every_changed_number_and_status_is_refused(command, monkeypatch):
    problem, memory = posed(command, "zh"), Remembering(monkeypatch)
    original, refused, crashed, missed = printed(problem), 0, 0, []
    for spoiled in spoilings(problem.work):
        try:
            changed = printed(replace(problem, work=spoiled.whole))
        except FailedCheck:
            refused += 1
        except (
            AttributeError,
            LookupError,
            TypeError,
            ValueError,
            Undecided,
        ):  # no longer an answer of the right shape
            crashed += 1
        else:
            missed += [] if changed in (original, None) or leaves_the_line_true(spoiled, memory) else [spoiled]
    assert not missed, "\n".join(map(described, missed))
    assert refused >= max(crashed, 1)


def with_step(command, step, at=0):
    problem = posed(command)
    return replace(
        problem, work=replace(problem.work, steps=(*problem.work.steps[:at], step, *problem.work.steps[at:]))
    )


def answering(command, value):
    return with_answer(posed(command), lambda _: value)


A, X = Sym("A"), Sym("x")
INVERSE, KKT = 'inverse "1 2; 3 4"', 'kkt "x^2+y^2" --st "x+y>=1"'


@pytest.mark.parametrize(
    ("command", "step"),
    [
        (INVERSE, Step(say("inverse.none", matrix=A))),  # a sentence with no theorem
        (INVERSE, Step(say("inverse.backward"), role="answer")),  # an Answer of the method's own
        (INVERSE, Step(say("step.just", what=3))),
        (INVERSE, Step(say("step.just", what=b.mul(3, A)))),
        (INVERSE, Step(None, (define(A, b.matrix([[1, 0], [0, 1]])),))),  # another input
        (INVERSE, Step(None, (chain(b.mul(3, A)),))),
        (INVERSE, Step(None, (System((relation(b.det(A), "=", 7),)),))),
        (KKT, Step(None, (define(Sym("x", accent="star"), 99),))),  # a result with no check
        (KKT, Step(None, (define(X, Sym("y")),))),  # a value for a letter of the problem
        (KKT, Step(None, (relation(b.power(X, 2), "<", 100),))),
        (KKT, Step(None, (relation(b.call("sin", b.add(X, Sym("y"))), "<", b.add(2, b.call("cos", X))),))),
        (KKT, Step(None, tuple(read_formula(r"x^2=x\Rightarrow\frac{x^2}{x}=\frac{x}{x}\Rightarrow x=1")))),
        ('det "a 1; 1 a"', Step(None, (assumed(relation(Sym("a"), ">", 1)),))),  # a narrower problem
    ],
)
def test_a_method_cannot_say_what_it_likes(command, step):
    verify("example", with_step(command, Step(say("inverse.backward"))))
    with pytest.raises(FailedCheck):
        verify("example", with_step(command, step))


@pytest.mark.parametrize(
    ("command", "value"),
    [(INVERSE, None), ("derive ridge", chain(b.plus(1, 1), 2)), ("derive pca", implies(chain(X, 1), chain(1, X)))],
)
def test_only_the_answer_to_the_goal_is_accepted(command, value):
    with pytest.raises(FailedCheck):
        verify("example", answering(command, value))


def test_a_solution_has_just_one_answer():
    problem = posed(INVERSE)
    (answer,) = (step for step in problem.work.steps if step.role == "answer")
    for steps in ((), (answer, answer), (Step(None, steps=(answer,), role="case"),)):
        with pytest.raises(FailedCheck):
            verify("example", replace(problem, work=replace(problem.work, steps=steps)))


def kinds(package, base):
    modules = (
        importlib.import_module(f"{package.__name__}.{own.name}") for own in pkgutil.iter_modules(package.__path__)
    )
    classes = {kind for module in modules for kind in vars(module).values() if isinstance(kind, type)}
    return sorted((kind for kind in classes if issubclass(kind, base) and not kind.__subclasses__()), key=repr)


@pytest.mark.parametrize("kind", [*kinds(stepsolve.model.theorems, Theorem), *kinds(stepsolve.questions, Goal)])
def test_each_theorem_and_goal_has_a_check(kind):
    assert callable(check_of(kind))
    assert not issubclass(kind, Theorem) or not kind.__doc__.startswith(f"{kind.__name__}(")  # it states itself


@pytest.mark.parametrize("command", EXAMPLES)
def test_what_a_theorem_says_no_method_may_say(command):
    steps = (step for top in posed(command).work.steps for step in top.walk())
    said = (step.text.words() for step in steps if isinstance(step.text, Theorem))
    assert [words.key for words in said if not asserts(words.key)] == []


@pytest.mark.parametrize("problem", all_problems().values(), ids=all_problems())
def test_every_method_has_an_example(problem):
    for parameter in problem.parameters:
        if parameter.name == "method":
            used = {posed(f"{problem.name} {example}").work.method for example in problem.examples}
            assert used >= set(parameter.choices)
