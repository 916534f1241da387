"""What facts say of the goals: no solution is lost, and each one that is listed fits the facts."""

from collections.abc import Iterator
from functools import partial

from stepsolve.exact.generators import symbol
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.facts import formulas as c
from stepsolve.kernel.facts.examples import example
from stepsolve.kernel.facts.formulas import Formula
from stepsolve.kernel.facts.grounds import CONTRADICTION, Grounds
from stepsolve.kernel.facts.reals import implies
from stepsolve.kernel.theorems.deductions import covers
from stepsolve.meaning.spectral import diagonal
from stepsolve.messages.errors import Undecided
from stepsolve.model import facts as f
from stepsolve.model.claims import relation
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.questions.facts import Findings, Search, Solution


@checks(Search)
def _(goal: Search, answer: Findings, at: Place) -> None:
    """Every branch of the working ends in a contradiction or in a listed solution, and each of those has an example."""
    require(bool(answer.solutions) == (answer.status in ("found", "possible")), "the status")
    if answer.status == "undecided":
        return
    is_one_enough = goal.any_one and answer.status == "found"
    ends = [Grounds(goal, scope) for scope in _ends(goal, at.scope, is_one_enough)]
    reached = {solution: [end for end in ends if _ends_in(end, solution)] for solution in answer.solutions}
    require(len(reached) == len(answer.solutions) and all(reached.values()), "a derivation of each solution")
    require(is_one_enough or all(any(end in own for own in reached.values()) for end in ends), "every solution")
    for solution, own in reached.items() if answer.status == "found" else ():
        _require_fit(solution, own, goal, bool(at.scope.cases))


def _ends(goal: Search, scope: Scope, is_one_enough: bool) -> Iterator[Scope]:
    """The ends of the branches that met no contradiction."""
    require(is_one_enough or not scope.has_choices, "that nothing was chosen")
    if CONTRADICTION in scope.facts:
        return
    if not scope.cases:
        yield scope
        return
    headings = [heading for heading, _ in scope.cases]
    require(is_one_enough or covers(headings, Grounds(goal, scope, scope.facts)), "every case")
    for _, inner in scope.cases:
        yield from _ends(goal, inner, is_one_enough)


def _when(solution: Solution, grounds: Grounds) -> Formula:
    ways = ([grounds.of_atoms(relation(*own)) for own in relations(system)] for system in solution.when)
    return c.any_of(map(c.all_of, ways))


def _facts_of(solution: Solution, goal: Search) -> list[f.Fact]:
    pairs = zip(goal.sought, solution.values, strict=True)
    return [sought.fact(value) for sought, value in pairs if sought.subject != value or sought.shape]


def _ends_in(end: Grounds, solution: Solution) -> bool:
    scalars = Grounds(end.goal, end.scope, list(filter(end.setting.is_scalar, end.scope.facts)))
    is_reached = all(_is_derived(fact, scalars) for fact in _facts_of(solution, end.goal))
    return is_reached and implies(scalars.by_atoms(), _when(solution, scalars))


def _is_derived(fact: f.Fact, grounds: Grounds) -> bool:
    """It is known, but perhaps for the values that letters have got since; or it follows from the entries."""
    subject, *values = f.terms_of(fact)
    for known in (own for own in grounds.scope.facts if type(own) is type(fact) and not grounds.setting.is_scalar(own)):
        is_equation = not isinstance(known, f.Relation) or known.chain.links[0].sign == "="
        other, *others = f.terms_of(known)
        if is_equation and other == subject and _are_same(values, others, fact, grounds):
            return True
    return grounds.shows(fact)


def _are_same(values: list[Term], others: list[Term], fact: f.Fact, grounds: Grounds) -> bool:
    if values == others or not grounds.is_concrete(*values, *others):
        return values == others
    if isinstance(fact, f.Spectrum):
        return grounds.shows(f.Spectrum(diagonal(values), tuple(others)))
    return all(grounds.relates(value, "=", other) for value, other in zip(values, others, strict=True))


def _require_fit(solution: Solution, ends: list[Grounds], goal: Search, has_cases: bool) -> None:
    """Wherever the solution's condition holds, the facts hold with its values, for some values of the other names."""
    sizes = names_in(*terms_in(goal.sizes))
    letters = [name for name in names_in(*terms_in(solution)) if name not in (*goal.sizes, *sizes, *goal.entries)]
    require(set(sizes).isdisjoint(set(solution.values) & {own.subject for own in goal.sought}), "a value for a size")
    bare = Grounds(goal, Scope(shapes=ends[0].scope.shapes))
    regions = [_fitting_region(solution, end, letters, has_cases) for end in ends]
    if not implies(_when(solution, bare), c.any_of(regions)):
        raise Undecided("find.no-example")


def _fitting_region(solution: Solution, end: Grounds, letters: list[Sym], has_cases: bool) -> Formula:
    """The values of the solution's letters that this branch is shown to reach."""
    goal, shown = end.goal, frozenset(map(symbol, letters))
    bound = [letter for letter in letters if letter.key in end.scope.names]
    kept = shown - set(map(symbol, bound))
    conditions = Grounds(goal, end.scope, [fact for fact in end.scope.facts if not end.setting.arrays_of(fact)])
    region = c.all_of(part for part in c.conjuncts(conditions.by_entries()) if c.letters_of(part) <= kept)
    facts = [*goal.facts, *(fact for fact in end.assumed if end.setting.arrays_of(fact))]
    values, accepts = _facts_of(solution, goal), partial(implies, region)
    reading = example(end, facts, kept, accepts)
    if reading and not accepts(c.all_of(map(reading, values))):
        require(kept or has_cases, "the goal's value in an example")  # else every example has it
        reading = example(end, [*facts, *values], kept, accepts)
    is_empty = region != c.TRUE and not example(end, facts, (), lambda formula: formula == c.TRUE)
    if not reading or is_empty:
        return c.FALSE
    return c.all_of((region, *(c.zero(symbol(own).value() - reading.value.scalar(own)) for own in bound)))
