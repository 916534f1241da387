"""The notation of machine learning: functions that go entry by entry, a vector of ones, and a name for each sample."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from stepsolve.meaning.arrays import SCALAR, Shaped
from stepsolve.meaning.shapes import Fit, Kind, Known, Misfit, Shape, Size, size_as_term
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in, rebuild


def ones(size: Term) -> Sym:
    return Sym("1", (size,), bold=True)


def is_ones(term: Term) -> bool:
    return isinstance(term, Sym) and term.name == "1"


def index_of(name: Sym) -> Sym | None:
    """The i of xᵢ. A subscript that is only a label is text."""
    return next((each for each in name.sub if isinstance(each, Sym) and not is_ones(name)), None)


def family_of(name: Sym) -> str:
    """What xᵢ and xⱼ share."""
    return f"{name.stem}_" if index_of(name) else name.key


def hadamard(*factors: Term) -> Term:
    return reduce(lambda left, right: b.call("hadamard", left, right), factors)


def lifted(term: Term, is_array: Callable[[Term], bool]) -> Term:
    """A formula in numbers, as the formula that does the same to each entry of the arrays among its names."""

    def has_arrays(part: Term) -> bool:
        return any(map(is_array, names_in(part)))

    match term := term if isinstance(term, Sym) else rebuild(term, lambda part: lifted(part, is_array)):
        case t.Mul(factors) if len(arrays := list(filter(has_arrays, factors))) > 1:
            return b.mul(*(each for each in factors if not has_arrays(each)), hadamard(*arrays))
        case t.Pow(base, t.Num(count)) if has_arrays(base) and count in range(2, 9):
            return hadamard(*[base] * int(count))
    return term


@dataclass(frozen=True)
class Samples(Known):
    """A summand is added to every entry of an array if its names are all among the ``scalars``; with None, any is."""

    scalars: frozenset[str] | None = None

    def letter(self, name: Sym) -> str:
        return family_of(name)

    def fit(self, kinds: Mapping[str, Kind]) -> "Broadcasting":
        return Broadcasting(self, kinds)


class Broadcasting(Fit):
    known: Samples

    def _shape(self, term: Term) -> Shape:
        match term:
            case t.Add(terms) | t.Call("max" | "min", terms):
                return self.alike([each for each in terms if self(each) or not self._spreads(each)])
            case t.Frac(top, bottom) if self(bottom):
                return self.alike([top, bottom] if self(top) else [bottom])
            case t.Pow(base, exponent) if 1 in (self(base) or ()):
                self._scalar(exponent)
                return self(base)
            case t.Apply(_, (operand,)):
                return self(operand)
            case t.Call("diag", (operand,)):
                if not (shape := self(operand)) or shape[1] != 1:
                    raise Misfit
                return shape[0], shape[0]
            case t.Deriv(body, (variable,), _) if not self(body):
                shape = self(variable)
                return shape and (shape[0], shape[0]) if term.style == "hessian" else shape
        return super()._shape(term)

    def _name(self, term: Sym | t.Apply) -> Shape:
        if isinstance(term, Sym) and is_ones(term):
            return self._named(term.sub[0]) if not isinstance(term.sub[0], t.Text) else f"#{term.sub[0].text}", 1
        return super()._name(term)

    def _entry(self, name: Sym) -> None:
        """xᵢ is a name of its own, and no entry of x."""

    def _spreads(self, term: Term) -> bool:
        return self.known.scalars is None or {family_of(name) for name in names_in(term)} <= self.known.scalars


class Broadcast(Shaped):
    """The sizes are by family."""

    def of(self, term: Term) -> tuple[Size, Size]:
        fit = Samples(self.sizes).fit({})
        rows, columns = fit(term) or SCALAR
        return fit.size(rows), fit.size(columns)

    def with_name(self, name: Sym, like: Term) -> "Broadcast":
        rows, columns = map(size_as_term, self.of(like))
        return replace(self, sizes={**self.sizes, name.key: (rows, columns)})


def shapes_of(sizes: Iterable[tuple[Sym, tuple[Term, Term]]]) -> Broadcast:
    return Broadcast(b.ONE, {family_of(name): size for name, size in sizes})
