"""One entry of a formula in arrays, as a formula in numbers whose signs can be asked about."""

from collections.abc import Collection

from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import Broadcast, is_ones
from stepsolve.meaning.exponentials import exponent_of
from stepsolve.meaning.letters import EULER
from stepsolve.meaning.products import whole_number
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, Sign, relation
from stepsolve.model.operators import written_out
from stepsolve.model.terms import Sym, Term, names_in, rebuild, walk


class TypicalEntry:
    """A part that is no arithmetic on entries becomes a letter. ``ranges`` are the bounds that such letters have."""

    def __init__(self, shapes: Broadcast) -> None:
        self.shapes, self.letters, self.ranges = shapes, dict[Term, Sym](), list[Chain]()

    def __call__(self, term: Term) -> Term:
        match term:
            case t.Num() | t.Const("pi" | "e"):
                return term
            case Sym():
                return b.ONE if is_ones(term) else term
            case _ if exponent_of(term) or isinstance(term, t.Call) and term.name in ("softmax", "cosh"):
                return self._letter(term, (">", 0))
            case t.Call("sigmoid"):
                return self(written_out(term))
            case t.Call("tanh"):
                return self._letter(term, (">", -1), ("<", 1))
            case t.Call("hadamard", operands):
                return t.Mul(tuple(map(self, operands)))
            case t.Mul((t.Call("transpose", (row,)), column)) if is_ones(row) and exponent_of(column):
                return self._letter(term, (">", 0))
            case t.Mul(factors) if sum(self.shapes.of(factor) != SCALAR for factor in factors) < 2:
                return rebuild(term, self)
            case t.Pow(base, t.Num(exponent)) if exponent.denominator == 1 and 1 in self.shapes.of(base):
                return rebuild(term, self)
            case t.Add() | t.Neg() | t.Group() | t.Frac():
                return rebuild(term, self)
        return self._letter(term)

    def _letter(self, term: Term, *bounds: tuple[Sign, int]) -> Sym:
        if term not in self.letters:
            self.letters[term] = Sym(f"part{len(self.letters)}")
            self.ranges += [relation(self.letters[term], *bound) for bound in bounds]
        return self.letters[term]


def kept_positive(function: Term, variables: Collection[Sym]) -> list[Term]:
    """What varies under a logarithm, a root, a bar of a fraction, or a power that is not a whole number from 0."""
    found = []
    for part in walk(function):
        match part:
            case t.Call("ln" | "lg" | "sqrt", (inner,)) | t.Frac(_, inner):
                found.append(inner)
            case t.Pow(inner, exponent) if inner != EULER and (whole_number(exponent) or -1) < 0:
                found.append(inner)
    return [inner for inner in dict.fromkeys(found) if not set(variables).isdisjoint(names_in(inner))]
