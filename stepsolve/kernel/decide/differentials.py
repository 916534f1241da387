"""Differentials, as derivatives along a direction: d f(x) is the derivative of f(x + t·dx) by t, at zero.

The names that vary are those whose own differentials stand in the relation; the others are constant.
"""

from collections.abc import Mapping

from stepsolve.kernel.evaluation.scope import Definition, Relation, Scope
from stepsolve.messages.errors import Undecided
from stepsolve.model.build import ZERO
from stepsolve.model.terms import Add, Apply, Call, Deriv, Mul, Sym, Term, names_in, rebuild, substitute, walk

_ALONG = Sym("along")


def varying(relations: list[Relation], scope: Scope) -> frozenset[Sym]:
    """The free names whose own differentials stand in the relations."""
    nodes = (each for left, _, right in relations for each in (*walk(left), *walk(right)))
    moved = (each.args[0] for each in nodes if isinstance(each, Call) and each.name == "differential")
    return frozenset(each for each in moved if isinstance(each, Sym) and each.key not in scope.names)


def as_derivatives(relation: Relation, scope: Scope) -> tuple[Relation, Scope, bool]:
    """The relation without differentials, its scope, and whether this is its only reading: one declared variable."""
    names = varying([relation], scope)
    directions = {name: Sym(f"d{name.name}", name.sub, name.accent) for name in names}
    shapes = {d.key: scope.shapes[name.key] for name, d in directions.items() if name.key in scope.shapes}
    inner = scope.plus(names={_ALONG.key: Definition(ZERO)}, shapes=shapes)
    moved: dict[Term, Term] = {name: Add((name, Mul((_ALONG, d)))) for name, d in directions.items()}

    def rewritten(term: Term) -> Term:
        if isinstance(term, Call) and term.name == "differential":
            return Deriv(substitute(_opened(term.args[0], scope.names), moved), (_ALONG,))
        return rebuild(term, rewritten)

    certain = len(names) == 1 and all(name.key in scope.shapes for name in names)
    return (rewritten(relation[0]), relation[1], rewritten(relation[2])), inner, certain


def _opened(term: Term, names: Mapping[str, Definition]) -> Term:
    """The term with its definitions written out, so that every place where a variable stands can be seen."""
    if isinstance(term, Apply | Deriv) or isinstance(term, Sym) and names_in(*term.sub):
        raise Undecided("kernel.no-variable")
    if isinstance(term, Sym) and term.key in names:
        return _opened(names[term.key].term, {key: each for key, each in names.items() if key != term.key})
    return rebuild(term, lambda part: _opened(part, names))
