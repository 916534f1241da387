"""The topics of ``derive``. A model is only a formula, worked as ``grad``, ``kkt`` or ``dual`` works any other."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from stepsolve.inputs.posed.array_gradient import ArrayGradient
from stepsolve.inputs.posed.array_program import read_arrays
from stepsolve.inputs.posed.gradient import read_gradient
from stepsolve.methods.fitting import derive
from stepsolve.methods.fitting.gradients.array_gradient import array_gradient, goal_of
from stepsolve.methods.fitting.gradients.sigma import with_sigma
from stepsolve.methods.fitting.likelihood import gaussian
from stepsolve.methods.optimization.arrays.posing import posed
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.steps import say
from stepsolve.questions import gradients
from stepsolve.questions.derivations import DERIVATIONS
from stepsolve.questions.goal import Posed
from stepsolve.questions.training import Training


@dataclass(frozen=True, slots=True)
class Loss:
    formula: str
    parameters: str
    facts: tuple[str, ...] = ()
    by_newton: bool = False

    def __call__(self, sheet: Worksheet, topic: str) -> Posed:
        read = read_gradient(self.formula, [self.parameters], (), self.facts)
        assert isinstance(read, ArrayGradient)
        loss = goal_of(sheet, read, "L")
        worked = with_sigma(Posed(loss, array_gradient(sheet, loss, read, hessian=self.by_newton)))
        assert isinstance(worked.goal, gradients.ArrayGradient)
        return Posed(Training(f"derive.{topic}-problem", worked.goal, self.by_newton), worked.work)


@dataclass(frozen=True, slots=True)
class Model:
    problem: Literal["kkt", "dual"]
    objective: str
    variables: str
    constraints: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()

    def __call__(self, sheet: Worksheet, topic: str) -> Posed:
        statement = read_arrays(self.problem, self.objective, self.constraints, self.variables, self.facts)
        assert statement
        return posed(self.problem, sheet, statement, f"derive.{topic}-problem")


def _scripted(sheet: Worksheet, topic: str) -> Posed:
    goal = DERIVATIONS[topic]()
    return Posed(goal, derive.derive(sheet, goal, topic))


_MARGIN, _HALF_NORM = "y_i(w^T x_i+b)", r"\frac12\|w\|^2"
_TOPICS: dict[str, Callable[[Worksheet, str], Posed]] = {
    **dict.fromkeys(DERIVATIONS, _scripted),
    "gaussian": lambda sheet, _: gaussian.derivation(sheet),
    "logistic": Loss(r"-y^T \ln(\sigma(Xw)) - (1-y)^T \ln(1-\sigma(Xw))", "w", by_newton=True),
    "softmax": Loss(r"-y^T \ln(softmax(Wx+b))", "W,b", ("1^T y=1",)),
    "backprop": Loss(r"\frac12\|W_2 \sigma(W_1 x+b_1)+b_2-y\|^2", "W_2,b_2,W_1,b_1"),
    "lda": Model("kkt", r"max \frac{(w^T(\mu_0-\mu_1))^2}{w^T S_w w}", "w", facts=("S_w is positive definite",)),
    "svm-dual": Model("dual", _HALF_NORM, "w,b", (f"{_MARGIN}>=1",)),
    "svm-soft": Model(
        "dual", _HALF_NORM + r"+C\sum_{i=1}^m \xi_i", "w,b,ξ", (rf"{_MARGIN}>=1-\xi_i", r"\xi_i>=0"), ("C>0",)
    ),
}


def derivation(sheet: Worksheet, topic: str) -> Posed:
    worked = _TOPICS[topic](sheet, topic)
    return replace(worked, work=replace(worked.work, title=say(f"derive.title-{topic}")))
