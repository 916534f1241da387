"""A scope as the inference of shapes sees it, and the scope with the shapes that it finds."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.meaning.conventions import kinds_in_notes
from stepsolve.meaning.shapes import Defined, Fit, Known, Size, best_fits
from stepsolve.model import build
from stepsolve.model.terms import Sym, Term, walk
from stepsolve.notes.interpret.context import definition_of, letters

_MOST_TRIES = 120


@dataclass(frozen=True)
class _InScope(Known):
    scope: Scope = field(default_factory=Scope)

    def letter(self, name: Sym) -> str:
        return next(iter(letters([name])))

    def definition(self, term: Term) -> Defined | None:
        key, definition = definition_of(term, self.scope)
        if not definition:
            return None
        shape = definition.value.shape if isinstance(definition.value, Mat) else None
        return Defined(key, definition.term, definition.parameters, definition.value is not None, shape)

    def number(self, size: Sym) -> int | None:
        value = self.scope.names[size.key].value if size.key in self.scope.names else None
        return int(value) if isinstance(value, Fraction) else None


def fits(pairs: list[tuple[Term, Term]], free: frozenset[Sym], scope: Scope, scalars: bool = False) -> list[Fit]:
    """The best ways to give the names kinds so that the two sides of each pair are alike. Two are a guess."""
    known = _InScope(scope.shapes, typed=False, scope=scope)
    definitions = (*scope.names.values(), *scope.functions.values())
    terms = [*(side for pair in pairs for side in pair), *(each.term for each in definitions if each.value is None)]
    options = kinds_in_notes([part for term in terms for part in walk(term)], free, known.letter, scalars)
    options |= {letter: kinds[:1] for letter, kinds in options.items() if letter in scope.shapes}
    return best_fits(known, options, lambda fit: list(map(fit.alike, pairs)), _MOST_TRIES)[:2]


def sized(fit: Fit, scope: Scope) -> Scope:
    """The scope with the shapes that were found."""

    def term(size: Size) -> Term:
        size = fit.size(size)
        return build.term(size) if isinstance(size, int) else Sym.from_key(size)

    shapes = {letter: (term(shape[0]), term(shape[1])) for letter, shape in fit.shapes.items() if shape}
    scope = replace(scope, entries={**scope.entries, **fit.entries}, shapes=shapes)
    return scope.plus(names={size: Definition(term(size)) for size in fit.renamed()})
