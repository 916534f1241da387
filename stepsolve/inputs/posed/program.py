"""A function of scalars and its constraints."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from stepsolve.exact.decide import is_real
from stepsolve.exact.domains import KINKED, SMOOTH, has_kink
from stepsolve.exact.numbers import symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import declared_variables, read_formulas, read_unknowns
from stepsolve.limits import within
from stepsolve.meaning import facts as known
from stepsolve.meaning.agreement import open_facts
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain
from stepsolve.model.facts import Fact, Relation, Value
from stepsolve.model.operators import operator_of, written_out
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.syntax.tokens import narrow

_GOAL = re.compile(
    r"""[\s$]* \\? (max|min) (?:imi[sz]e)? (?![a-z]{3}) (?:\\limits)? (?: _ (\{(?:[^{}]|\{[^{}]*\})*\} | \w) )? :?
    (?! \s* (?:\\left)? \\? [(\[{] .* , )  # not the greatest or least of a list""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_CONSTRAINED = 6  # variables: eliminating the multipliers takes a minor for each choice of them


@dataclass(frozen=True, slots=True)
class Statement:
    """``terms`` are the function, if there is one, and both sides of each constraint.

    ``signs`` are the facts about parameters that the methods do not take in: a solution must serve every value.
    """

    program: Program
    terms: tuple[Term, ...]
    parameters: tuple[Sym, ...]
    readings: tuple[Message, ...] = ()
    signs: tuple[Fact, ...] = ()

    @property
    def notes(self) -> list[Message]:
        """What the solution says of how letters were read."""
        bounded = t.names_in(
            *(side for chain in self.program.constraints for side in chain.terms if self._is_bound(chain))
        )
        free = [name for name in self.parameters if name not in bounded]
        parameters = [say("opt.parameters", letters=free)] if free else []
        ambiguous = [each for each in self.program.variables if each.key in ("e", "i", "j", "E", "I")]
        variables = [say("opt.variables", letters=ambiguous)] if ambiguous else []
        return [*self.readings, *variables, *parameters]

    @property
    def unbounded_parameters(self) -> tuple[Sym, ...]:
        return tuple(name for name in self.parameters if name not in map(known.bounded_name, self.signs))

    def _is_bound(self, constraint: Chain) -> bool:
        """Whether a constraint is on parameters alone."""
        return not set(t.names_in(*constraint.terms)) & set(self.program.variables)

    def refuse_parameters(self, problem: str) -> None:
        if self.signs:
            raise known.unusable(self.signs[0], problem)
        if self.parameters:
            raise InputError("input.no-parameters", problem=problem, names=[each.spelling for each in self.parameters])

    @contextmanager
    def without_cases(self, problem: str) -> Iterator[None]:
        """Refuse the parameters if the block cannot decide something without knowing them."""
        try:
            yield
        except Undecided:
            self.refuse_parameters(problem)
            raise

    def require_derivatives(self, problem: str) -> None:
        if any(map(has_kink, self.terms)):
            raise InputError("opt.kink", problem=problem)
        if any(each.links[0].sign == "!=" for each in self.program.constraints):
            raise InputError("opt.not-equal", problem=problem)


def read_program(
    problem: str, function: Any, constraints: Iterable[Any], named: Any, given: Any, maximize: bool
) -> Statement:
    function, named, maximize = without_goal(function, named, maximize)
    return read_statement(problem, function, constraints, named, given, maximize)


def without_goal(function: Any, named: Any, maximize: bool) -> tuple[Any, Any, bool]:
    """The function may follow "max" or "min", whose subscript names the variables."""
    if isinstance(function, str) and (goal := _GOAL.match(text := narrow(function))):
        if maximize and goal[1].lower() == "min":
            raise InputError("opt.two-goals")
        function, maximize = text[goal.end() :], goal[1].lower() == "max"
        named = named or goal[2] and goal[2].removeprefix("{").removesuffix("}")
    return function, named, maximize


def read_extrema(function: Any, constraints: Iterable[Any], named: Any, given: Any) -> Statement:
    """A function with derivatives, under equations, in an open region."""
    statement = read_statement("extrema", function, constraints, named, given)
    statement.refuse_parameters("extrema")
    program, objective = statement.program, _without_bars(statement.program.objective)
    signs = [constraint.links[0].sign for constraint in program.constraints]
    if any(map(has_kink, (objective, *statement.terms[1:]))):
        raise InputError("extrema.kink")
    if {"<=", ">="} & set(signs):
        raise InputError("extrema.closed")
    if not all(symbols(scalar_of(b.sub(*constraint.terms))) for constraint in program.constraints):
        raise InputError("extrema.idle-constraint")
    if signs.count("=") >= len(program.variables):
        raise InputError("extrema.no-freedom")
    if "=" in signs and len(program.variables) > _MOST_CONSTRAINED:
        raise InputError("extrema.many-variables", limit=_MOST_CONSTRAINED)
    readings = (*statement.readings, *[say("extrema.bars")] * (objective != program.objective))
    return replace(statement, program=replace(program, objective=objective), readings=readings)


def _without_bars(term: Term) -> Term:
    """ln|u| is ½ ln u², which has no kink."""
    match term := t.rebuild(term, _without_bars):
        case t.Call("ln", (t.Call("abs", (body,)) | t.Group(t.Call("abs", (body,))),)) if t.names_in(body):
            return t.Frac(b.call("ln", b.power(body, 2)), b.term(2))
    return term


def read_statement(
    problem: str, function: Any, constraints: Iterable[Any], named: Any, given: Any = (), maximize: bool = False
) -> Statement:
    chosen, facts = read_unknowns(named, ()) or declared_variables(function), read_facts(given)
    values, scalars = known.values_of(facts), known.scalars_of(facts)
    declared, constants = {*chosen, *known.declared_by(facts)}, known.constants_of(facts, chosen)
    formulas = read_formulas(function, constraints, declared)
    known.require_relevant(facts, {*chosen, *t.names_in(*formulas.terms)})
    bounds = _bounds(problem, facts, chosen)
    formulas = formulas.meaning(declared, values).in_scalars(chosen, scalars)
    formulas = formulas.with_terms(list(map(_plain, formulas.terms)))
    variables = chosen or [name for name in t.names_in(*formulas.terms) if name not in constants]
    within("variables", len(variables))
    if not variables:
        raise InputError("opt.no-variables")
    if (
        not chosen
        and variables[1:]
        and (doubtful := [fact for fact in bounds if known.bounded_name(fact) in variables])
    ):
        raise InputError("facts.variable-or-parameter", fact=doubtful[0].source)
    is_domain = problem == "convex" and function is not None  # a parameter's sign also says where it is taken
    joining = [fact.chain for fact in bounds if is_domain or known.bounded_name(fact) in variables]
    formulas = replace(
        formulas, relations=(*formulas.relations, *(each for each in joining if each not in formulas.relations))
    )
    within("constraints", len(formulas.relations))
    for term in formulas.terms:
        _check_value(term)
    return Statement(
        Program(formulas.function or b.ZERO, formulas.relations, tuple(variables), maximize),
        formulas.terms,
        tuple(name for name in t.names_in(*formulas.terms) if name not in variables),
        (*known.restated(facts), *formulas.notes),
        tuple(fact for fact in bounds if fact.chain not in joining),
    )


def _bounds(problem: str, facts: Sequence[Fact], chosen: Sequence[Sym]) -> list[Relation]:
    """The bounds on letters with no value. Any fact but those, a parameter's value and "is a scalar" is refused."""
    values = known.values_of(facts)
    for fact in facts:
        if isinstance(fact, Value) and (fact.name in chosen or isinstance(fact.term, t.Matrix)):
            raise known.unusable(fact, problem)
    bounds = []
    for fact in open_facts(facts, values):
        if isinstance(fact, Relation) and (name := known.bounded_name(fact)) and name not in values:
            bounds.append(fact)
        elif not known.says_scalar(fact):
            raise known.unusable(fact, problem)
    return bounds


def _check_value(term: Term) -> None:
    try:
        constants = [scalar_of(each) for each in t.walk(term) if not t.names_in(each) and not isinstance(each, t.Num)]
        if not all(is_real(each) for each in (*constants, scalar_of(term)) if not symbols(each)):
            raise Undefined("value.not-real")
    except (Undecided, Undefined) as error:
        raise InputError("opt.no-value", why=error.message) from None


def _plain(term: Term) -> Term:
    """The term in the functions that the methods know; norms and their like are written out."""
    match term:
        case t.Sym():
            return term
        case t.Call("norm", (body, *order)):
            return _norm(list(map(_plain, t.children(body) if isinstance(body, t.Matrix) else [body])), body, order)
        case t.Call("transpose" | "hermitian" | "tr" | "det", (body,)) if not isinstance(body, t.Matrix):
            return _plain(body)  # of letters that are said to be scalars
        case t.Call("log", (body, base)) if t.names_in(base):
            return t.Frac(b.call("ln", _plain(body)), b.call("ln", _plain(base)))
        case t.Call("root", (body, degree)) if t.names_in(degree):
            return t.Pow(_plain(body), t.Frac(b.ONE, _plain(degree)))
        case t.Call() if operator_of(term).means and not operator_of(term).needs_matrices:
            return _plain(written_out(term))
        case t.Call("lg", (body,)):
            return b.call("log", _plain(body), 10)
        case t.Call("max" | "min", (t.Call("set", args),)) | t.Call("max" | "min", (t.Matrix((args,)),)):
            return _plain(t.Call(term.name, args))
        case t.Call(name) if name not in (*SMOOTH, *KINKED) and t.names_in(term):
            raise InputError("opt.function", name=name, known=["exp", "ln", "sqrt", *KINKED, *SMOOTH[5:]])
        case t.Call(name) if name not in (*SMOOTH, *KINKED):
            _check_value(term)
            return _plain(written(scalar_of(term)))
    return t.rebuild(term, _plain)


def _norm(entries: list[Term], body: Term, order: list[Term]) -> Term:
    if isinstance(body, t.Matrix) and min(len(body.rows), len(body.rows[0])) > 1:
        raise InputError("opt.no-value", why=say("value.not-scalar"))
    sizes = [b.call("abs", each) for each in entries]
    if len(sizes) == 1 or order == [b.ONE]:
        return b.add(*sizes)
    if order == [b.INFINITY]:
        return b.call("max", *sizes)
    if order in ([], [b.term(2)]):
        return b.sqrt(b.add(*(b.power(each, 2) for each in entries)))
    return t.Pow(b.add(*(b.power(each, order[0]) for each in sizes)), t.Frac(b.ONE, order[0]))
