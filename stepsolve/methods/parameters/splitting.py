"""Cases on real parameters: the exam question "for which a …?".

A method works as if it knew the case. When it must know whether something is zero, it raises ``Split``; the
driver then narrows the case and runs it again, on scratch paper. Only the final cases are written out.
"""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any

from stepsolve.exact.calculus import substitute
from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import Root
from stepsolve.exact.numbers import Scalar, denominator, generators, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.trigonometry import angles
from stepsolve.messages.errors import NoAnswer, Undefined
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.parameters.case import Case, Split, in_order
from stepsolve.methods.parameters.conditions import Condition, as_system, conditions, joined
from stepsolve.methods.roots import listed_roots
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import terms as t
from stepsolve.model.claims import Assume
from stepsolve.model.steps import ByCases, Label, Outcome, say
from stepsolve.model.theorems.linear import Domain

_MOST_CASES = 64
Solver = Callable[[Worksheet, Case], object]  # it returns the goal's answer in that case


def domain(sheet: Worksheet, rows: Matrix) -> Case:
    """Where the entries are defined. The sheet says so, if that is not everywhere."""
    entries = [each for row in rows for each in row]
    case = Case(parametric=bool(symbols(*entries)))
    as_written = [scalar_of(own.terms[0]) for own in domain_of(*sheet.inputs) if own.links[0].sign == "!="]
    for divisor in (*map(denominator, entries), *as_written):  # a²/a has no value at 0, though it is a elsewhere
        case = replace(case, nonzero=(*case.nonzero, *case.doubtful(divisor))) if symbols(divisor) else case
    if case.nonzero:
        _name_roots(sheet, case.nonzero)
        sheet.write("problem", Domain(as_system(conditions(sheet, case))), ())
    return case


def by_cases(sheet: Worksheet, start: Case, solve: Solver) -> None:
    """Write each case with its working, then the answer, in which cases that end alike are merged.

    With nothing to split on, ``solve`` just writes on the sheet.
    """
    cases = _find_cases(sheet, start, solve) if start.parametric else [start]
    if cases == [start]:
        solve(sheet, start)
        return
    merged: list[tuple[list[list[Condition]], object]] = []
    with sheet.inside("cases.split"):
        _name_roots(sheet, (factor for case in cases for factor in case.met))
        assumed = conditions(sheet, start)
        for number, case in enumerate(cases, 1):
            when = [condition for condition in conditions(sheet, case) if condition not in assumed]
            heading = say("cases.case", number=Label(number), when=Assume(as_system(when)))
            with sheet.inside(heading, role="case"), sheet.continuing():
                answer = solve(sheet, case)
            if alike := next((whens for whens, other in merged if _ends_alike(other, answer, case)), None):
                alike.append(when)
            else:
                merged.append(([when], answer))
    sheet.answer(ByCases(tuple(Outcome(tuple(map(as_system, joined(whens))), answer) for whens, answer in merged)))


def _find_cases(sheet: Worksheet, start: Case, solve: Solver) -> list[Case]:
    """Narrow the cases until ``solve`` gets through each. The general case comes first."""
    found, pending = list[Case](), [start]
    while pending:
        case, scratch = pending.pop(0), sheet.scratch()
        try:
            _name_roots(scratch, case.met)
            solve(scratch, case)
            found.append(case)
        except Split as split:
            pending[:0] = case.narrowed(split)
        if len(found) + len(pending) > _MOST_CASES:
            raise NoAnswer("cases.too-many", limit=_MOST_CASES)
    return found


def _name_roots(sheet: Worksheet, factors: Iterable[Scalar]) -> None:
    """Name the special values that square roots do not give."""
    for factor in (each for each in factors if len(symbols(each)) == 1 and not angles(each)):
        roots = [each for root in Case().roots(factor) for each in generators(root) if isinstance(each, Root)]
        if any(each not in sheet.names for each in roots):
            first = 1 + sum(isinstance(each, Root) for each in sheet.names)
            sheet.note("cases.special-values", listed_roots(sheet, factor, in_order(symbols(factor))[0], first)[0])


def _ends_alike(general: Any, special: Any, case: Case) -> bool:
    """Whether an earlier answer, with this case's values put in, is this case's answer."""
    if isinstance(general, t.Matrix) and isinstance(special, t.Matrix):
        return _ends_alike(general.rows, special.rows, case)
    if is_dataclass(general) and type(general) is type(special) and not isinstance(general, t.Term):
        compared = (field.name for field in fields(general) if field.compare)
        return all(_ends_alike(getattr(general, name), getattr(special, name), case) for name in compared)
    if isinstance(general, list | tuple) and isinstance(special, list | tuple):
        pairs = zip(general, special, strict=False)
        return len(general) == len(special) and all(_ends_alike(a, c, case) for a, c in pairs)
    if isinstance(general, t.Term) and isinstance(special, t.Term):
        try:
            value = substitute(scalar_of(general), case.values)
        except Undefined:
            return False
        return case.is_nonzero(denominator(value)) and value == substitute(scalar_of(special), case.values)
    return bool(general == special)
