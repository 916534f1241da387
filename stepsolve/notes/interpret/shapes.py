"""A scope as the inference of shapes sees it, and the scope with the shapes that it finds."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeGuard

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.meaning.conventions import is_indexed, kinds_in_notes
from stepsolve.meaning.shapes import Defined, Fit, Kind, Known, Misfit, Shape, Size, best_fits
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.interpret.context import definition_of
from stepsolve.notes.interpret.unknowns import MOMENTS, OPTIMA, is_activation, is_defined, is_moment

_MOST_TRIES = 60


@dataclass(frozen=True)
class _InScope(Known):
    """The members of the ``families`` share a shape: x₁ is like xᵢ."""

    scope: Scope = field(default_factory=Scope)
    families: frozenset[str] = frozenset()

    def letter(self, name: Sym) -> str:
        return f"{name.stem}_" if name.sub and f"{name.stem}_{len(name.sub)}" in self.families else name.key

    def definition(self, term: Term) -> Defined | None:
        key, definition = definition_of(term, self.scope)
        if not definition or isinstance(term, t.Apply) and not is_defined(term, self.scope):
            return None
        shape = definition.value.shape if isinstance(definition.value, Mat) else None
        return Defined(key, definition.term, definition.parameters, definition.value is not None, shape)

    def number(self, size: Sym) -> int | None:
        value = self.scope.names[size.key].value if size.key in self.scope.names else None
        return int(value) if isinstance(value, Fraction) else None

    def fit(self, kinds: Mapping[str, Kind]) -> Fit:
        return (_ByEntries if self.scope.entrywise else _Fit)(self, kinds)


class _Fit(Fit):
    """Also the terms that only notes have. The value of an unknown function has a shape, as a name has."""

    def _shape(self, term: Term) -> Shape:
        match term:
            case t.Apply(head, args) if not self.known.definition(term):
                return self._moment(term) if is_moment(term) else self._unknown(head, args)
            case t.Integral(body=body) | t.Limit(body=body):
                return self(body)
            case t.Big(index=index, upper=None, body=body):
                self(index)
                return self(body)
            case t.Call(name, (_, body)) if name in OPTIMA:
                self(body)
                return None
            case t.Call("where" | "between", (body, *_)):
                return self(body)
            case t.Call("entry", (body, *indices)):
                if not (shape := self(body)) or (1 in shape) != (len(indices) == 1):
                    raise Misfit
                return None
            case t.Call("transpose", (t.Apply() as body,)) if not self(body):
                return None
            case t.Call("cases" | "set" | "prime" | "at"):
                return None
        return super()._shape(term)

    def _moment(self, term: t.Apply) -> Shape:
        first, *rest = map(self, term.args[: term.bar])
        if MOMENTS[term.head.name] == "mean" or not first:
            return first
        return first[0], (rest[0] or first)[0] if rest else first[0]

    def _unknown(self, head: Sym, args: tuple[Term, ...]) -> Shape:
        if head.accent in ("nabla", "hessian"):
            shape = self(args[0])
            return shape and (shape[0], shape[0] if head.accent == "hessian" else shape[1])
        for argument in args:
            with suppress(Misfit):
                self(argument)
        return self(_value_of(head))


class _ByEntries(_Fit):
    """An activation, a quotient, a power and an added number each go through the entries of a vector."""

    def _shape(self, term: Term) -> Shape:
        match term:
            case t.Apply(_, (operand,)) if is_activation(term) and self._vector(operand):
                return self(operand)
            case t.Call("diag", (operand,)) if shape := self._vector(operand):
                return (length := shape[shape[0] == 1]), length
            case t.Call(_, (operand,)) if operator_of(term).shape == "function" and self._vector(operand):
                return self(operand)
            case t.Add(parts) if any(map(self._vector, parts)):
                return self.alike(list(filter(names_in, parts)))
            case t.Frac(top, bottom) if self._vector(bottom):
                return self.alike([top, bottom] if self(top) else [bottom])
            case t.Pow(operand, t.Num()) | t.Pow(t.Const("e"), operand) if self._vector(operand):
                return self(operand)
        return super()._shape(term)

    def _vector(self, term: Term) -> Shape:
        shape = self(term)
        return shape if shape and 1 in shape else None


def _value_of(head: Sym) -> Sym:
    """The name under which a function's shape is kept."""
    return Sym(f"{head.stem}()")


def fits(pairs: list[tuple[Term, Term]], free: frozenset[Sym], scope: Scope, scalars: bool = False) -> list[Fit]:
    """The best ways to give the names kinds so that the two sides of each pair are alike. Two are a guess."""
    families = frozenset(f"{name.stem}_{len(name.sub)}" for name in free if is_indexed(name))
    known = _InScope(scope.shapes, typed=False, scope=scope, families=families)
    definitions = (*scope.names.values(), *scope.functions.values(), *scope.families.values())
    terms = [*(side for pair in pairs for side in pair), *(each.term for each in definitions if each.value is None)]
    parts = [part for term in terms for part in walk(term)]
    options = kinds_in_notes(parts, free | set(filter(None, map(_variable, parts))), known.letter, scalars)
    options |= {letter: kinds[:1] for letter, kinds in options.items() if letter in scope.shapes}
    options |= dict.fromkeys(scope.counts & options.keys(), ["scalar"])
    options |= {_value_of(part.head).key: ["scalar", "vector"] for part in parts if _is_feature_map(part)}
    options |= {_value_of(head).key: ["vector", "scalar"] for head in _vector_functions(parts)}
    return best_fits(known, options, lambda fit: list(map(fit.alike, pairs)), _MOST_TRIES)[:2]


def _is_feature_map(term: Term) -> TypeGuard[t.Apply]:
    return isinstance(term, t.Apply) and term.head.name in "φψΦ" and len(term.args) == 1


def _variable(term: Term) -> Sym | None:
    """What runs over a set or a region, and so may be a vector."""
    if isinstance(term, t.Integral) and not term.upper:
        return term.variable
    return term.index if isinstance(term, t.Big) and not term.upper else None


def _vector_functions(parts: list[Term]) -> list[Sym]:
    """The unknown functions whose values are transposed or measured, or that are bold, as in φ(x)ᵀφ(z)."""
    operands = [part.args[0] for part in parts if isinstance(part, t.Call) and part.name in ("transpose", "norm")]
    summands = [summand for operand in operands for summand in (operand.terms if type(operand) is t.Add else [operand])]
    bold = [part for part in parts if isinstance(part, t.Apply) and part.head.bold]
    return [term.head for term in (*summands, *bold) if isinstance(term, t.Apply) and not is_moment(term)]


def sized(fit: Fit, scope: Scope) -> Scope:
    """The scope with the shapes that were found."""

    def term(size: Size) -> Term:
        size = fit.size(size)
        return build.term(size) if isinstance(size, int) else Sym.from_key(size)

    shapes = {letter: (term(shape[0]), term(shape[1])) for letter, shape in fit.shapes.items() if shape}
    scope = replace(scope, entries={**scope.entries, **fit.entries}, shapes=shapes)
    return scope.plus(names={size: Definition(term(size)) for size in fit.renamed()})
