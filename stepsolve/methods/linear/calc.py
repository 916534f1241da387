"""The problem of evaluating an expression in named matrices."""

import itertools
from collections.abc import Callable, Mapping

from stepsolve.exact.numbers import Scalar
from stepsolve.inputs.entries import read_letters
from stepsolve.inputs.matrices import Given
from stepsolve.messages.errors import InputError, LimitError, Undecided, Undefined
from stepsolve.methods.arithmetic import Rows
from stepsolve.methods.linear.calculator import Calculator
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Claim, chain, define, relation
from stepsolve.model.steps import Message, Vector, Work, say
from stepsolve.model.terms import Apply, Call, Matrix, Sym, Term, names_in, rebuild

Named = Mapping[Sym, Given]


def with_readings(terms: list[Term], named: Named) -> tuple[list[Term], list[Message]]:
    """I and E are the identity unless they are defined, A' is a transpose, and r(A) is a rank."""

    def read(term: Term) -> Term:
        match term:
            case Sym("I" | "E", _, "") if term not in named and not any(
                isinstance(k, Sym) and k.name != "n" for k in term.sub
            ):
                letters.add(term.name)
                return b.IDENTITY
            case Sym(name, sub, "prime") if Sym(name, sub) in named:
                return b.transpose(Sym(name, sub))
            case Apply(Sym("r"), (operand,)):
                return b.mul(term.head, read(operand)) if term.head in named else b.call("rank", read(operand))
            case Matrix((rows,), inline=True) if all(isinstance(each, Matrix) and each.inline for each in rows):
                return read(b.matrix(each.rows[0] for each in rows if isinstance(each, Matrix)))
        return rebuild(term, read)

    letters: set[str] = set()
    terms = list(map(read, terms))
    terms, notes = read_letters(terms, keep=frozenset(name.key for name in named))
    return terms, [*([say("calc.reads-identity", letters=sorted(letters))] if letters else []), *notes]


def oriented(sheet: Worksheet, named: Named, attempt: Callable[[Worksheet, Named], object]) -> Named:
    """A vector with a small letter is a column. If only the other way round fits, that is taken."""
    usual = {
        name: each.transposed if name.name.islower() and each.shape[0] == 1 else each for name, each in named.items()
    }
    vectors = [name for name, each in usual.items() if min(each.shape) == 1 < max(each.shape)]
    if not vectors:
        return usual
    failure = None
    for count in range(min(len(vectors), 2) + 1):
        fitting = []
        for turned in itertools.combinations(vectors, count):
            trial = {name: each.transposed if name in turned else each for name, each in usual.items()}
            try:
                attempt(sheet.scratch(), trial)
                fitting.append(trial)
            except LimitError:
                raise
            except InputError as error:
                failure = failure or error
        if len(fitting) == 1 or named in fitting:
            return fitting[0] if len(fitting) == 1 else named
        if fitting:
            break
    assert failure
    raise failure


def values_of(named: Named) -> dict[Sym, Scalar | Rows]:
    return {name: each.rows[0][0] if each.shape == (1, 1) else each.rows for name, each in named.items()}


def definitions(named: Named) -> list[Claim]:
    return [define(name, each.term.rows[0][0] if each.shape == (1, 1) else each.term) for name, each in named.items()]


def _without_orders(term: Term) -> Term:
    """The F of ‖A‖_F is no matrix."""
    return (
        _without_orders(term.args[0])
        if isinstance(term, Call) and term.name == "norm"
        else rebuild(term, _without_orders)
    )


def calc(sheet: Worksheet, expression: Term, named: Named) -> Work:
    (expression,), notes = with_readings([expression], named)
    if missing := [
        name.key for name in names_in(_without_orders(expression)) if name.name.isupper() and name not in named
    ]:
        raise InputError("calc.undefined", names=missing)
    sheet.reserve(expression, *named, *(each.term for each in named.values()))
    try:
        named = oriented(sheet, named, lambda scratch, trial: Calculator(scratch, values_of(trial))(expression))
        notes += [note for each in named.values() for note in each.notes]
        words = say("calc.problem-with" if named else "calc.problem", expression=expression)
        sheet.problem(words, *definitions(named), notes=notes)
        calculator = Calculator(sheet, values_of(named))
        found = calculator(expression)
    except (Undecided, Undefined) as error:
        raise InputError("calc.no-value", why=error.message) from None
    if found.identity:
        raise InputError("calc.identity-size")
    result = calculator.shown(found)
    line = chain(found.term, result)
    if not found.shape:
        put_in = calculator.with_values(found.term)
        if put_in not in (result, found.term):
            sheet.step("calc.put-in", worked(found.term, put_in, result))
        line = sheet.with_decimal(line, found.scalar)
    sheet.answer(None, line if line.links else relation(result, "=", result))
    value = Vector(result) if found.shape and found.shape[1] == 1 < found.shape[0] else result
    return sheet.work("linear.value", "calc.title", {"expression": found.term}, {"value": value})
