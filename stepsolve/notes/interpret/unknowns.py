"""Parts of a formula that have no value we can compute: undefined functions, optima, words."""

from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.model import terms as t
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term, names_in, rebuild, walk
from stepsolve.notes.interpret.context import letters, names_of

_NOT_EVALUATED = ("minover", "maxover", "argmin", "argmax", "prime", "at", "between", "set", "pm", "reals")


def hidden_dependence(term: Term, scope: Scope) -> Message | None:
    """A derivative by a variable that the body does not show: some name in it must depend on the variable."""
    for each in walk(term):
        if isinstance(each, t.Deriv) and each.wrt:
            free, used = names_of(scope, each.body)
            shown = letters(free) | used
            if not all(name.key in shown or name.sub and f"{name.stem}_" in shown for name in names_in(*each.wrt)):
                return say("check.hidden-dependence", name=each.wrt[0]) if free else None
    return None


class Atoms:
    """Puts a free name in place of each value that we cannot work out, such as that of an undefined function."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.found: dict[Term, Sym] = {}
        self.unknown: Message | None = None

    def __call__(self, term: Term) -> Term:
        if isinstance(term, t.Num | Sym) or not (name := unknown_in(term, self.scope, deep=False)):
            return term if isinstance(term, t.Num | Sym) else rebuild(term, self)
        self.unknown = self.unknown or say("value.unknown-function", name=name)
        indices = tuple(each for each in names_in(*(x for x in walk(term) if isinstance(x, Sym))) if each.key in "ijk")
        return self.found.setdefault(term, Sym(f"value{len(self.found)}", indices))


def unknown_in(term: Term, scope: Scope, deep: bool = True) -> str | None:
    """The name of something in the term that has no meaning we can compute with."""
    for each in walk(term) if deep else [term]:
        match each:
            case t.Apply(head, args) if head.key not in scope.functions or len(
                scope.functions[head.key].parameters
            ) != len(args):
                return head.name
            case t.Call(name) if name in _NOT_EVALUATED:
                return name.removesuffix("over")
            case t.Deriv(body, wrt):
                if isinstance(body, Sym) and body not in wrt and body in names_of(scope, body).free:
                    return body.name
                if inside := unknown_in(body, scope):
                    return inside
    return None


def is_readable(term: Term) -> bool:
    return not any(isinstance(each, t.Text) or each == t.Const("dots") for each in walk(term))


def is_computable(term: Term, scope: Scope) -> bool:
    return is_readable(term) and not unknown_in(term, scope)
