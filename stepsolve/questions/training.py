"""The derivatives of a model's loss, from which it is trained."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, define
from stepsolve.model.steps import Formula, Step
from stepsolve.questions.goal import Goal, Keys, Pen, line
from stepsolve.questions.gradients import ArrayDerivatives, ArrayGradient


@dataclass(frozen=True)
class Training(Goal[ArrayDerivatives]):
    """``model`` is the key of the words that introduce the loss."""

    entrywise = True
    model: str
    loss: ArrayGradient
    by_newton: bool

    def statement(self) -> Iterator[Step]:
        yield line(self.model)
        yield from self.loss.statement()

    def domain(self) -> Iterable[Chain]:
        return ()

    def _newton(self, answer: ArrayDerivatives) -> Define:
        (variable,), (gradient, hessian) = self.loss.variables, answer.values
        return define(b.hat(variable), b.sub(variable, b.mul(b.inverse(hessian), gradient)))

    def answer_steps(self, answer: ArrayDerivatives, pen: Pen) -> Iterator[Step]:
        yield from self.loss.answer_steps(answer, pen)
        if self.by_newton:
            yield line("derive.newton", self._newton(answer))

    def keys(self, answer: ArrayDerivatives) -> Keys:
        result = self._newton(answer).chain if self.by_newton else System(answer.lines)
        return {"result": Formula(result), **self.loss.keys(answer)}

    def shared_keys(self) -> Keys:
        return self.loss.shared_keys()
