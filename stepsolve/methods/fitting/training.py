"""The models that ``derive`` knows. Each is only a loss, which is worked as ``grad`` works any other."""

from dataclasses import dataclass, replace

from stepsolve.inputs.posed.array_gradient import ArrayGradient
from stepsolve.inputs.posed.gradient import read_gradient
from stepsolve.methods.fitting.array_gradient import array_gradient, goal_of
from stepsolve.methods.fitting.sigma import with_sigma
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model.steps import say
from stepsolve.questions import gradients
from stepsolve.questions.goal import Posed
from stepsolve.questions.training import Training


@dataclass(frozen=True, slots=True)
class Model:
    loss: str
    parameters: str
    facts: tuple[str, ...] = ()
    by_newton: bool = False


MODELS = {
    "logistic": Model(r"-y^T \ln(\sigma(Xw)) - (1-y)^T \ln(1-\sigma(Xw))", "w", by_newton=True),
    "softmax": Model(r"-y^T \ln(softmax(Wx+b))", "W,b", ("1^T y=1",)),
    "backprop": Model(r"\frac12\|W_2 \sigma(W_1 x+b_1)+b_2-y\|^2", "W_2,b_2,W_1,b_1"),
}


def training(sheet: Worksheet, topic: str) -> Posed:
    model = MODELS[topic]
    posed = read_gradient(model.loss, [model.parameters], (), model.facts)
    assert isinstance(posed, ArrayGradient)
    loss = goal_of(sheet, posed, "L")
    worked = with_sigma(Posed(loss, array_gradient(sheet, loss, posed, hessian=model.by_newton)))
    assert isinstance(worked.goal, gradients.ArrayGradient)
    goal = Training(f"derive.{topic}-problem", worked.goal, model.by_newton)
    return Posed(goal, replace(worked.work, title=say(f"derive.title-{topic}")))
