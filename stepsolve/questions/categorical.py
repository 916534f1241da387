"""The probabilities of a categorical distribution, by maximum likelihood or under a Dirichlet prior."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, assumed, chain, relation
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, Message, Step, Vector, say
from stepsolve.model.terms import Big, Sym, Term, Text, names_in
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks
from stepsolve.questions.joint import Parameter

INDEX, SIZE, LOG = map(Sym, "kKℓ")
_LISTED = 30  # the most observations that are printed


@dataclass(frozen=True)
class CategoricalEstimation(Goal[tuple[Chain, ...]]):
    """The answer has a line for each of the ``indices``. With no ``categories`` there are K, and k stands for any.

    ``concentrations`` are the prior's parameters, one for each index.
    """

    categories: tuple[Term, ...]
    sample: tuple[Term, ...] = field(metadata=UNPRINTED)
    concentrations: tuple[Term, ...]
    notes: tuple[Message, ...] = field(metadata=UNPRINTED)
    letter: str  # of the probabilities

    @property
    def indices(self) -> list[Term]:
        return [b.term(k + 1) for k in range(len(self.categories))] or [INDEX]

    @property
    def probabilities(self) -> list[Sym]:
        return [b.sym(self.letter, k) for k in self.indices]

    @property
    def counts(self) -> list[Sym]:
        return [b.sym("N", k) for k in self.indices]

    def total(self, terms: Sequence[Term]) -> Term:
        """The sum over the categories, from a term for each index."""
        return b.add(*terms) if self.categories else Big("sum", INDEX, b.ONE, SIZE, terms[0])

    def domain(self) -> Iterable[Chain]:
        return ()

    def statement(self) -> Iterator[Step]:
        kind = say("categorical.map" if self.concentrations else "categorical.mle")
        if self.categories:
            yield line(say("categorical.problem", kind=kind, categories=self.categories, names=self.probabilities))
        else:
            yield line(say("categorical.problem-general", kind=kind))
        if self.concentrations:
            yield line(say("categorical.prior", values=self.concentrations))
        if letters := [own for own in self.concentrations if names_in(own)]:
            yield line("mle.where", assumed(*(relation(own, ">=", 1) for own in dict.fromkeys(letters))))
        yield from self._observations()

    def _observations(self) -> Iterator[Step]:
        if self.sample:
            key = "categorical.sample" if len(self.sample) <= _LISTED else "categorical.sample-long"
            yield line(say(key, values=self.sample[:_LISTED], count=len(self.sample)))
        else:
            yield line("categorical.sample-general")
        yield from remarks(self.notes)

    def answer_steps(self, answer: tuple[Chain, ...], pen: Pen) -> Iterator[Step]:
        yield line("joint.map-answer" if self.concentrations else "mle.answer", *map(Define, answer))

    def keys(self, answer: tuple[Chain, ...]) -> Keys:
        values = [own.exact_end for own in answer]
        if not self.categories:
            return {"estimates": {"p": Formula(chain(self.probabilities[0], values[0]))}}
        labels = [own.text if isinstance(own, Text) else own for own in self.categories]
        return {"estimates": {"p": Vector(b.column(values))}, **({"categories": labels} if self.sample else {})}


@dataclass(frozen=True)
class TableEstimation(CategoricalEstimation):
    """The probabilities are ``formulas`` in several parameters. The answer has a line for each parameter."""

    formulas: tuple[Term, ...]
    parameters: tuple[Parameter, ...]
    conditions: tuple[Chain, ...]

    def domain(self) -> Iterable[Chain]:
        return () if self.sample else [relation(self.total(self.counts), ">", 0)]

    def statement(self) -> Iterator[Step]:
        names = [own.name for own in self.parameters]
        yield line(say("categorical.table", names=names, categories=self.categories, formulas=self.formulas))
        if self.conditions:
            yield line("mle.where", System(self.conditions))
        yield from self._observations()

    def answer_steps(self, answer: tuple[Chain, ...], pen: Pen) -> Iterator[Step]:
        yield line("joint.mle-inside" if self.conditions and not self.sample else "mle.answer", *map(Define, answer))

    def keys(self, answer: tuple[Chain, ...]) -> Keys:
        return {"estimates": {own.key: found.exact_end for own, found in zip(self.parameters, answer, strict=True)}}
