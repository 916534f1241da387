"""The extremes of a quotient of two quadratic forms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepsolve.model.claims import System, relation
from stepsolve.model.steps import Formula, Step, say
from stepsolve.model.terms import Apply, Sym, Term, Text
from stepsolve.model.theorems.programs import optimum_word
from stepsolve.model.theorems.rayleigh import Quotient, RankOne
from stepsolve.questions.array_programs import NO_OPTIMUM, AboutArrays
from stepsolve.questions.goal import Keys, Pen, line
from stepsolve.questions.optimization import starred


@dataclass(frozen=True)
class ExtremeQuotient(AboutArrays[Quotient | RankOne]):
    def statement(self) -> Iterable[Step]:
        return self.posing("opt.problem")

    def _extreme(self, answer: Quotient) -> Term:
        which = Text("max" if self.arrays.program.maximize else "min")
        return Apply(Sym(answer.multiplier.name, (which,)), (answer.matrix,))

    def answer_steps(self, answer: Quotient | RankOne, pen: Pen) -> Iterator[Step]:
        program = self.arrays.program
        (x,), optimum = program.variables, optimum_word(program.maximize)
        points = say("rayleigh.normalized" if program.constraints else "rayleigh.any-length")
        if isinstance(answer, RankOne):
            words = say("rayleigh.answer-rank-one", column=answer.column, direction=answer.direction, points=points)
            yield line(words, System((relation(starred(self.name), "=", answer.value),)))
        else:
            which = say("rayleigh.greatest" if program.maximize else "rayleigh.least")
            yield line(say("rayleigh.answer", optimum=optimum, matrix=answer.matrix, which=which, x=x, points=points))

    def keys(self, answer: Quotient | RankOne) -> Keys:
        quotient, (x,) = answer.quotient if isinstance(answer, RankOne) else answer, self.arrays.program.variables
        conditions = [quotient.eigenvector, *self.arrays.program.constraints]
        keys = {**NO_OPTIMUM, "status": "optimal", "unique": False, "conditions": list(map(Formula, conditions))}
        if not isinstance(answer, RankOne):
            return {**keys, "value": Formula(self._extreme(answer))}
        keys |= {"value": self.exported(answer.value), "direction": self.exported(answer.direction, like=x)}
        return self.with_result(keys, answer.direction)
