"""Parts of a formula that have no value we can compute: unknown functions, expectations, optima, words."""

from collections.abc import Iterable
from dataclasses import replace

from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model import terms as t
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term, children, names_in, walk
from stepsolve.notes.interpret.context import definition_of, letters, names_of

MOMENTS = {"E": "mean", "Var": "spread", "D": "spread", "Cov": "spread"}
OPTIMA = ("minover", "maxover", "argmin", "argmax")
_NOT_EVALUATED = (*OPTIMA, "prime", "at", "between", "where", "entry", "set", "pm", "reals", "cases")
_ACTIVATIONS = ("σ", "softmax", "f", "g", "φ")
_USUALLY_CONSTANT = frozenset("abckμσθλ")


def is_moment(term: Term) -> bool:
    """An expectation, a variance or a covariance. D is a variance only of what looks like a random variable."""
    if not isinstance(term, t.Apply) or term.head.name not in MOMENTS or term.head.accent:
        return False
    count = term.bar or len(term.args)
    if term.head.name == "D":
        return count == 1 and not term.head.sub and any(x.name.isupper() or x.accent for x in names_in(term.args[0]))
    return count == 1 or count == 2 and term.head.name == "Cov"


def is_probability(term: t.Apply) -> bool:
    return term.head.name in ("p", "P", "Pr") or term.bar is not None and term.head.name == "q"


def is_activation(term: t.Apply) -> bool:
    """Whether it is a function, or the derivative of one, that is usually applied to each entry of a vector."""
    return term.head.name in _ACTIVATIONS and len(term.args) == 1 and term.head.accent in ("", "prime")


def is_defined(term: t.Apply, scope: Scope) -> bool:
    definition = scope.functions.get(term.head.key)
    return definition is not None and len(definition.parameters) == len(term.args) and term.bar is None


def family_of(name: Sym) -> str:
    return f"{name.stem}_" if name.sub else name.stem


def random_families(terms: Iterable[Term], scope: Scope) -> set[str]:
    """The names that expectations average over. One that also stands outside them all is a constant."""
    inside: set[Sym] = set()
    outside: set[str] = set(scope.counts)
    opened: set[tuple[str, bool]] = set()
    pending = [(term, False) for term in terms]
    while pending:
        term, is_averaged = pending.pop()
        key, definition = definition_of(term, scope)
        if definition and (key, is_averaged) not in opened:
            opened.add((key, is_averaged))
            pending.append((definition.term, is_averaged))
        if isinstance(term, Sym):
            inside |= {term} if is_averaged else set()
            outside |= set() if is_averaged else {family_of(term)}
        elif is_averaged or definition or not isinstance(term, t.Apply) or is_moment(term):
            pending += [(part, is_averaged or is_moment(term)) for part in children(term)]
    random = {name for name in inside if family_of(name) not in outside}
    likely = {name for name in random if name.key not in _USUALLY_CONSTANT}
    return set(map(family_of, likely or random))


def is_unknown_derivative(term: t.Deriv, scope: Scope) -> bool:
    """The body does not show the variable, so some name in it must depend on that in a way that we are not told."""
    free, used = names_of(scope, term.body)
    shown = letters(free) | used | {f"{name.stem}_" for name in free if name.sub}
    variables = [variable.base if isinstance(variable, t.Pow) else variable for variable in term.wrt]
    if not variables:
        return isinstance(term.body, Sym | t.Apply) and not definition_of(term.body, scope)[1]
    if not all(isinstance(variable, Sym) for variable in variables):
        return True
    is_hidden = not all(name.key in shown or name.sub and f"{name.stem}_" in shown for name in names_in(*variables))
    return is_hidden and (bool(free) or isinstance(term.body, t.Apply) and not used)


def why_unknown(terms: Iterable[Term], scope: Scope) -> Message | None:
    """Why the kernel cannot give the terms values, with the definitions that they use."""
    pending, opened = list(terms), set[str]()
    while pending:
        for part in walk(pending.pop()):
            if reason := _reason(part, scope):
                return reason
            key, definition = definition_of(part, scope)
            if definition and definition.value is None and key not in opened:
                opened.add(key)
                pending.append(definition.term)
    return None


def _reason(term: Term, scope: Scope) -> Message | None:
    match term:
        case t.Apply(Sym("softmax")) if scope.entrywise:
            return None
        case t.Apply(head) if not is_defined(term, scope):
            return (
                say("check.rests-on-a-distribution")
                if is_moment(term)
                else say("check.rests-on-a-function", name=replace(head, accent=""))
            )
        case t.Call(name) if name in _NOT_EVALUATED:
            return say("check.rests-on-an-optimum" if name in OPTIMA else "check.not-worked-out")
        case t.Deriv() if is_unknown_derivative(term, scope):
            return say("check.rests-on-a-dependence")
        case t.Big(condition=condition) if condition:
            return say("check.rests-on-a-range")
        case t.Integral(upper=None):
            return say("check.rests-on-a-range")
    return None


def is_readable(term: Term) -> bool:
    """Words and ellipses may stand only among the arguments of a function."""
    if isinstance(term, t.Text) or term == t.Const("dots"):
        return False
    return isinstance(term, t.Apply | t.Num | Sym) or all(map(is_readable, children(term)))


def is_computable(term: Term, scope: Scope) -> bool:
    return is_readable(term) and not why_unknown([term], scope)
