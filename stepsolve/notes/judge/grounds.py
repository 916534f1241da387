"""Whether the stored names in a reading are firm enough ground to call a step wrong."""

from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.notes.attempts import attempt
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.readings import Reading
from stepsolve.notes.interpret.unknowns import is_moment


def may_rest_on(reading: Reading, context: Context) -> bool:
    """A name that was given a number is a variable again under a derivative, an integral or an expectation."""
    numbers = {key for key in reading.names.used if key in context.origins and context.origins[key].is_number}
    varied = (name for part in reading.parts for name in _varied_in(part)) if numbers else ()
    has_region = any(isinstance(part, t.Integral) and part.lower and not part.upper for part in reading.parts)
    if any(name.key in numbers for name in varied) or has_region and reading.names.used & {"x", "y", "z"}:
        return False
    if any(isinstance(part, t.Apply) and part.head.name in ("o", "O") for part in reading.parts):
        return False  # each o(x) is another function
    stored = (key for key in reading.names.used if reading.scope.names.get(key) is context.scope.names.get(key))
    return context.may_convict(stored) and all(_keeps_to_range(key, reading, context) for key in reading.names.used)


def _keeps_to_range(key: str, reading: Reading, context: Context) -> bool:
    """Whether a formula that may hold only between some bounds is used in general, or at numbers between them."""
    origin = context.origins.get(key.removesuffix("()"))
    if not origin or not origin.bounds:
        return True
    if any(isinstance(part, t.Integral) for part in reading.parts):
        return False
    function = context.scope.functions.get(key.removesuffix("()"))
    if reading.names.free or not function:
        return bool(reading.names.free)
    uses = (part for part in reading.parts if isinstance(part, t.Apply) and f"{part.head.key}()" == key)
    places: list[dict[Term, Term]] = [dict(zip(function.parameters, use.args, strict=False)) for use in uses]
    bounds = [(t.substitute(a, at), sign, t.substitute(b, at)) for at in places for a, sign, b in origin.bounds]
    return all(sign != "in" and attempt([(a, sign, b)], Context(), most=1).is_sound for a, sign, b in bounds)


def _varied_in(term: Term) -> list[Sym]:
    if isinstance(term, t.Deriv):
        return [name for name in (term.body, *term.wrt) if isinstance(name, Sym)]
    return [name for name in names_in(term) if name.name.isupper()] if is_moment(term) else []
