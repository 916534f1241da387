"""The values of an accepted answer, for print and for export."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from stepsolve.exact.generators import IMAGINARY, Root
from stepsolve.exact.numbers import Scalar, denominator, generators, symbols
from stepsolve.exact.projected import Projected
from stepsolve.exact.written import figures
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_matrix, entries
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, chain
from stepsolve.model.patterns import ClosedForm
from stepsolve.model.results import Condition, Result
from stepsolve.model.steps import ByCases, Lang, Projection, Vector, When
from stepsolve.model.terms import Apply, Sym, Term, walk
from stepsolve.questions.goal import AtPoint, Goal


@dataclass(frozen=True)
class ScopePen:
    scope: Scope
    letters: frozenset[Sym]
    lang: Lang
    digits: int

    def fresh(self, *letters: str) -> Sym:
        defined = (Sym.from_key(key) for key in (*self.scope.names, *self.scope.functions))
        return b.first_free(letters, {name.name for name in (*self.letters, *defined)})

    def written(self, term: Term) -> Term:
        scope = self.scope
        while isinstance(term, Sym) and self._is_abbreviation(term) and scope.names[term.key].term != term:
            term = scope.names[term.key].term
        if any(isinstance(part, Apply) or self._is_abbreviation(part) for part in walk(term)):
            return term_of(Evaluator(scope)(term), scope)
        return term

    def with_decimal(self, line: Chain) -> Chain:
        value = Evaluator(self.scope).scalar(line.terms[-1])
        if line.links and line.links[-1].sign == "approx" or symbols(value) or generators(value) <= {IMAGINARY}:
            return line
        return line.then("approx", figures(value, self.digits))

    def stated(self, name: Term) -> Chain:
        value = Evaluator(self.scope)(name)
        if not any(isinstance(part, Root) for entry in entries(value) for part in generators(entry)):
            return chain(name, self.written(name))
        rounded = [list(map(self._rounded, row)) for row in as_matrix(value).rows]
        return chain(name).then("approx", b.matrix(rounded) if isinstance(value, Mat) else rounded[0][0])

    def _rounded(self, value: Scalar) -> Term:
        is_whole = generators(value) <= {IMAGINARY} and denominator(value) == 1
        return term_of(value, self.scope) if is_whole else figures(value, self.digits)

    def _is_abbreviation(self, term: Term) -> bool:
        return isinstance(term, Sym) and term.key in self.scope.names and term not in self.scope.root_names.values()


def exported(goal: Goal[Any], answer: Any, scope: Scope) -> dict[str, Any]:
    """The keys of the answer, each term with its exact value."""
    if isinstance(answer, ByCases) and len(answer.outcomes) == 1 and not goal.lists_a_lone_case:
        answer = answer.outcomes[0].answer
    if not isinstance(answer, ByCases):
        return {**_valued(goal.keys(answer), scope), **goal.shared_keys()}
    cases = [
        {"when": _condition(outcome.when, scope), "answer": _valued(goal.keys(outcome.answer), scope)}
        for outcome in answer.outcomes
    ]
    return {"cases": cases, **goal.shared_keys()}


def _condition(alternatives: tuple[System, ...], scope: Scope) -> Condition:
    value = Evaluator(scope).scalar
    clauses = (
        tuple((value(left), sign, value(right)) for left, sign, right in relations(when)) for when in alternatives
    )
    return Condition(tuple(clauses))


def _valued(item: Any, scope: Scope) -> Any:
    if isinstance(item, Mapping):
        return {key: _valued(part, scope) for key, part in item.items()}
    if isinstance(item, list | tuple):
        return [_valued(part, scope) for part in item]
    if isinstance(item, When):
        return _condition(item.alternatives, scope)
    if isinstance(item, Projection):
        data, centre, onto = (as_matrix(Evaluator(scope)(part)) for part in (item.data, item.centre, item.onto))
        return Result(item.shown, "matrix", Projected(data.rows, tuple(centre), onto.rows))
    if isinstance(item, ClosedForm):
        from stepsolve.exact import indexed

        return Result(item.term, "scalar", ((indexed.exported(item.term, item.count),),))
    if isinstance(item, AtPoint):
        from stepsolve.kernel.decide.entrywise import value_at_point

        found = value_at_point(item.formula, item.like, scope)
        if found.shape == (1, 1):
            return Result(term_of(found.rows[0][0], scope), "scalar", found.rows)
        return Result(term_of(found, scope), "vector" if found.shape[1] == 1 else "matrix", found.rows)
    if not isinstance(item, Vector | Term):
        return item
    term = item.term if isinstance(item, Vector) else item
    value, shown = Evaluator(scope)(term), ScopePen(scope, frozenset(), "en", 0).written(term)
    if isinstance(item, Vector):
        return Result(shown, "vector", tuple((entry,) for entry in as_matrix(value)))
    return Result(shown, "matrix" if isinstance(value, Mat) else "scalar", as_matrix(value).rows)
