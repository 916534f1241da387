"""A function and its constraints as the user gave them, read and checked."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from stepsolve.exact.decide import is_real
from stepsolve.exact.domains import KINKED, SMOOTH, has_kink
from stepsolve.exact.numbers import symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.formulas import read_expression, read_relations, read_unknowns
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Quoted, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.syntax.tokens import narrow

_GOAL = re.compile(
    r"""[\s$]* \\? (max|min) (?:imi[sz]e)? (?![a-z]{3}) (?:\\limits)? (?: _ (\{(?:[^{}]|\{[^{}]*\})*\} | \w) )? :?
    (?! \s* (?:\\left)? \\? [(\[{] .* , )  # not the greatest or least of a list""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Statement:
    """``terms`` are the function, if there is one, and both sides of each constraint."""

    program: Program
    terms: tuple[Term, ...]
    parameters: tuple[Sym, ...]

    @property
    def notes(self) -> list[Message]:
        """What the solution says of how letters were read."""
        euler = any(each == t.Const("e") for term in self.terms for each in t.walk(term))
        parameters = [say("opt.parameters", letters=list(self.parameters))] if self.parameters else []
        ambiguous = [each for each in self.program.variables if each.key in ("e", "i", "j", "E", "I")]
        variables = [say("opt.variables", letters=ambiguous)] if ambiguous else []
        return [*[say("input.reads-euler")] * euler, *variables, *parameters]

    @property
    def given(self) -> dict[str, Any]:
        return {
            "program": self.program,
            "letters": [Quoted(each) for each in (*self.program.variables, *self.parameters)],
        }

    @property
    def listed(self) -> dict[str, Any]:
        return {"variables": [each.spelling for each in self.program.variables]}

    def refuse_parameters(self, problem: str) -> None:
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


def read_program(sheet: Worksheet, function: Any, constraints: Iterable[Any], named: Any, maximize: bool) -> Statement:
    """The function may follow "max" or "min", whose subscript names the variables."""
    if isinstance(function, str) and (goal := _GOAL.match(text := narrow(function))):
        if maximize and goal[1].lower() == "min":
            raise InputError("opt.two-goals")
        function, maximize = text[goal.end() :], goal[1].lower() == "max"
        named = named or goal[2] and goal[2].removeprefix("{").removesuffix("}")
    return read_statement(sheet, function, constraints, named, maximize)


def read_statement(
    sheet: Worksheet, function: Any, constraints: Iterable[Any], named: Any, maximize: bool = False
) -> Statement:
    objective = [] if function is None else [_plain(read_expression(function))]
    relations = [
        relation(_plain(a), link.sign, _plain(c))
        for each in read_relations(constraints)
        for a, link, c in each.relations()
    ]
    within("constraints", len(relations))
    terms = (*objective, *(side for each in relations for side in each.terms))
    variables = read_unknowns(named, terms)
    within("variables", len(variables))
    if not variables:
        raise InputError("opt.no-variables")
    for term in terms:
        _check_value(term)
    sheet.reserve(*terms, *variables)
    program = Program(objective[0] if objective else b.ZERO, tuple(relations), tuple(variables), maximize)
    return Statement(program, terms, tuple(each for each in t.names_in(*terms) if each not in variables))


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
        case t.Call("absolute", args):
            return _plain(t.Call("abs", args))
        case t.Call("log", (body, base)) if t.names_in(base):
            return t.Frac(b.call("ln", _plain(body)), b.call("ln", _plain(base)))
        case t.Call("root", (body, degree)) if t.names_in(degree):
            return t.Pow(_plain(body), t.Frac(b.ONE, _plain(degree)))
        case t.Call("relu", (body,)):
            return b.call("max", _plain(body), 0)
        case t.Call("lg", (body,)):
            return b.call("log", _plain(body), 10)
        case t.Call("sigmoid", (body,)):
            return t.Frac(b.ONE, b.add(1, t.Pow(t.Const("e"), b.neg(_plain(body)))))
        case t.Call("max" | "min", (t.Call("set", args),)) | t.Call("max" | "min", (t.Matrix((args,)),)):
            return _plain(t.Call(term.name, args))
        case t.Call("max" | "min", (_,)):
            raise InputError("opt.lone-extreme", name=term.name)
        case t.Call(name) if name not in (*SMOOTH, *KINKED) and t.names_in(term):
            raise InputError("opt.function", name=name, known=["exp", "ln", "sqrt", *KINKED, *SMOOTH[5:]])
        case t.Call(name) if name not in (*SMOOTH, *KINKED):
            _check_value(term)
            return _plain(Worksheet().term(scalar_of(term)))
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
