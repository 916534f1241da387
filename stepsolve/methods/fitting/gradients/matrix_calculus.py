"""Differentials and gradients of a scalar function of vectors and matrices.

A scalar is a SymPy expression in atoms: norms, traces, determinants and products from a row to a column.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.meaning.arrays import SCALAR, Shaped
from stepsolve.meaning.letters import letters_of
from stepsolve.meaning.shapes import size_as_term
from stepsolve.methods.fitting.gradients.derivatives import differentiate
from stepsolve.methods.fitting.notation import d
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Call, Frac, Group, Mul, Neg, Num, Pow, Sym, Term, rebuild, substitute

Factors = tuple[Term, ...]
PROBE = Sym("probe")


@dataclass(frozen=True, slots=True)
class Product:
    """A scalar times matrices. With no factors it is a multiple of the identity, or a scalar."""

    scale: Any
    factors: Factors = ()


def flipped(factors: Sequence[Term]) -> Factors:
    """The factors of the transpose."""
    return tuple(map(_transposed, reversed(factors)))


def _transposed(factor: Term) -> Term:
    match factor:
        case Call("transpose", (body,)):
            return body
        case Call("diag"):
            return factor
    return b.transpose(factor)


def _is(term: Term, name: str) -> bool:
    return isinstance(term, Call) and term.name == name


class Calculus:
    def __init__(self, shapes: Shaped, variable: Sym) -> None:
        self.shapes, self.variable = shapes, variable
        self.atoms: dict[Any, Term] = {}
        self._typed: dict[Term, Term] = {}  # each sum of scalars in the user's own order

    def _varies(self, term: Term) -> bool:
        return self.variable in letters_of(term)

    def _is_entrywise(self, term: Term) -> bool:
        """Whether a quotient or a power goes entry by entry."""
        return False

    # From terms to scalars and products, and back

    def _atom(self, term: Term) -> Any:
        same = (term, Mul(flipped(term.factors))) if isinstance(term, Mul) else (term,)
        found = next((name for name, each in self.atoms.items() if each in same), None)
        found = expr_of(b.sym("ϡ", len(self.atoms))) if found is None else found
        self.atoms.setdefault(found, term)
        return found

    def scalar(self, term: Term) -> Any:
        match term:
            case Mul(factors):
                return self.product(1, factors).scale
            case Call("transpose", (body,)):
                return self.scalar(body)
            case Call("norm" | "tr" | "det"):
                return self._atom(term)
            case Sym():
                return expr_of(term)
        found = expr_of(rebuild(term, lambda part: term_of(self.scalar(part))))
        if isinstance(term, Add) and found.is_Add:
            self._typed.setdefault(term_of(found), term)
        return found

    def product(self, scale: Any, factors: Iterable[Term]) -> Product:
        """Open the inner products, and take out the scalars and each run from a row to a column."""
        scale, kept, pending = sp.S(scale), list[Term](), list(factors)[::-1]
        while pending:
            each = pending.pop()
            match each:
                case Mul(inner):
                    pending += reversed(inner)
                case _ if self.shapes.of(each) == SCALAR:
                    scale *= self.scalar(each)
                case Group(body) | Neg(body) | Frac(body) if not self._is_entrywise(each):
                    scale *= (
                        -1 if isinstance(each, Neg) else 1 / self.scalar(each.bottom) if isinstance(each, Frac) else 1
                    )
                    pending.append(body)
                case Pow(base, Num(exponent)) if exponent > 0 and not self._is_entrywise(each):
                    pending += [base] * int(exponent)
                case Call("transpose", (Mul() | Group() | Neg() | Frac() | Call("transpose") as body,)) if (
                    not self._is_entrywise(body)
                ):
                    opened = self.product(scale, [body])
                    scale = opened.scale
                    pending += reversed(flipped(opened.factors))
                case _ if each not in (b.IDENTITY, b.transpose(b.IDENTITY)):
                    kept.append(each)
                    rows = [k for k, factor in enumerate(kept) if self.shapes.of(factor)[0] == 1]
                    if rows and self.shapes.of(each)[1] == 1:
                        scale *= self._atom(Mul(tuple(kept[rows[-1] :])))
                        del kept[rows[-1] :]
        return Product(scale, tuple(kept))

    def _restored(self, term: Term, is_factor: bool = False) -> Term:
        if isinstance(term, Sym) and (atom := self.atoms.get(expr_of(term))):
            return Group(atom) if is_factor and isinstance(atom, Mul) else atom
        return self._typed.get(term) or rebuild(term, lambda part: self._restored(part, isinstance(term, Mul)))

    def _scaled(self, scale: Any, factors: Sequence[Term]) -> Term:
        shown = term_of(min(scale, sp.factor(scale), key=sp.count_ops))
        return b.mul(self._restored(shown, is_factor=bool(factors)), *factors)

    def symmetrized(self, products: Iterable[Product], symmetric: Sequence[Sym]) -> list[Product]:
        """The products with Sᵀ as S and (S⁻¹)ᵀ as S⁻¹, for each symmetric S."""
        same: dict[Term, Term] = {b.transpose(m): m for name in symmetric for m in (name, b.inverse(name))}
        return [Product(each.scale, tuple(substitute(factor, same) for factor in each.factors)) for each in products]

    def shown(self, products: Iterable[Product], is_scalar: bool = False) -> Term:
        """The sum, with like terms collected, and Ax + Aᵀx as (A + Aᵀ)x."""
        like: dict[Factors, Any] = {}
        for each in products:
            like[each.factors] = like.get(each.factors, 0) + each.scale
        groups: dict[tuple[Any, Factors, bool], list[Term]] = {}  # by scale, tail, and whether there are heads
        for factors, scale in like.items():
            if len(factors) == 2 and self.shapes.of(factors[1])[1] == 1:
                groups.setdefault((scale, factors[1:], True), []).append(factors[0])
            else:
                groups[scale, factors or (b.IDENTITY,) * (not is_scalar), False] = []
        terms = ((scale, [b.add(*heads), *rest] if heads else [*rest]) for (scale, rest, _), heads in groups.items())
        return b.add(*(self._scaled(scale, factors) for scale, factors in terms))

    # The gradient: what multiplies the variable's differential, carried inwards from the outside

    def gradient(self, scalar: Any) -> list[Product]:
        own = differentiate(scalar, expr_of(self.variable))
        found = [Product(own)] if own != 0 else []
        for name, atom in list(self.atoms.items()):
            if self._varies(atom) and (slope := differentiate(scalar, name)) != 0:
                found += self._pulled(name, atom, slope)
        return found

    def _pulled(self, name: Any, atom: Term, slope: Any) -> list[Product]:
        """The gradient of an atom, times the slope."""
        return self._through(*self._opened(name, atom, slope))

    def weighted(self, term: Term, weight: Term) -> list[Product]:
        """The gradient of tr(Gᵀ·term), with the weight G held fixed."""
        return self._through((term,), Product(sp.S.One, (weight,)))

    def _opened(self, name: Any, atom: Term, slope: Any) -> tuple[Factors, Product]:
        """M and G such that slope × d(atom) = tr(Gᵀ dM)."""
        match atom:
            case Call("norm", (body, Num(order))) if order == 1:
                return (body,), Product(slope, (b.call("sign", body),))
            case Call("norm", (body, *_)):
                return (body,), Product(slope / name, (body,))
            case Call("det", (body,)):
                return (body,), Product(slope * name, (b.transpose(b.inverse(body)),))
            case Call("tr", (body,)):
                return (body,), Product(slope)
        assert isinstance(atom, Mul)
        return atom.factors, Product(slope)

    def _through(self, factors: Factors, weight: Product) -> list[Product]:
        """The gradient of tr(Gᵀ·product of the factors), with the weight G held fixed."""
        found = []
        for k, factor in enumerate(factors):
            if self._varies(factor):
                around = (*flipped(factors[:k]), *weight.factors, *flipped(factors[k + 1 :]))
                found += self._into(factor, self.product(weight.scale, around))
        return found

    def _into(self, term: Term, weight: Product) -> list[Product]:
        match term:
            case Sym():
                return [weight]
            case Call("sign"):
                return []
            case Add(terms):
                return [each for part in terms for each in self._through((part,), weight)]
            case Call("transpose", (body,)):
                return self._through((body,), Product(weight.scale, flipped(weight.factors)))
            case Pow(base, b.MINUS_ONE):
                side = b.transpose(term)
                return self._through((base,), Product(-weight.scale, (side, *weight.factors, side)))
        opened = self.product(1, [term])
        found = self._through(opened.factors, Product(weight.scale * opened.scale, weight.factors))
        for each in self.gradient(opened.scale):
            found.append(Product(each.scale * self._inner(weight, opened.factors), each.factors))
        return found

    def _inner(self, weight: Product, factors: Factors) -> Any:
        """tr(Gᵀ·product of the factors)."""
        cycle = (*flipped(weight.factors), *factors)
        start = next((k for k, each in enumerate(cycle) if self.shapes.of(each)[0] == 1), None)
        if start is None:
            return weight.scale * self._atom(b.call("tr", b.mul(*cycle or [b.IDENTITY])))
        return self.product(weight.scale, cycle[start:] + cycle[:start]).scale

    def hessian(self, gradient: list[Product]) -> list[Product]:
        """By a vector: H, from the gradient Hu of uᵀ∇f."""
        self.shapes = self.shapes.with_like(PROBE, self.variable)
        along = sum((self.product(g.scale, [b.transpose(PROBE), *g.factors]).scale for g in gradient), sp.S.Zero)
        return self._from_probe(along)  # H is symmetric; this order reads better

    def jacobian(self, column: Term) -> list[Product]:
        """J, from the gradient Jᵀu of uᵀ·column."""
        self.shapes = replace(self.shapes, sizes={**self.shapes.sizes, PROBE.key: self._sizes(column)})
        return self._from_probe(self.product(1, [b.transpose(PROBE), column]).scale)

    def _sizes(self, term: Term) -> tuple[Term, Term]:
        rows, columns = map(size_as_term, self.shapes.of(term))
        return rows, columns

    def _from_probe(self, along: Any) -> list[Product]:
        return [Product(each.scale, flipped(each.factors)) for each in self._without_probe(self.gradient(along))]

    def _without_probe(self, products: list[Product]) -> list[Product]:
        """M, where the products add up to M times the probe."""
        found = []
        for each in products:
            if each.factors[-1:] == (PROBE,):
                found.append(Product(each.scale, each.factors[:-1]))
            for name, atom in self.atoms.items():
                if isinstance(atom, Mul) and sp.S(each.scale).has(name) and PROBE in letters_of(atom):
                    row = atom.factors if atom.factors[-1] == PROBE else flipped(atom.factors)
                    found.append(Product(each.scale.diff(name), each.factors + row[:-1]))
        return found

    # The differential as the rules give it, with nothing yet collected

    def differential(self, term: Term) -> Term:
        if not self._varies(term):
            return b.ZERO
        if self.shapes.of(term) == SCALAR:
            return self._of_scalar(self.scalar(term))
        match term:
            case Sym():
                return d(term)
            case Add(terms):
                return b.add(*map(self.differential, terms))
            case Call("transpose", (body,)):
                return b.transpose(self.differential(body))
            case Pow(base, b.MINUS_ONE):
                return b.neg(b.mul(term, _bracketed(self.differential(base), True, True), term))
        opened = self.product(1, [term])
        moved = (self._scaled(opened.scale, each) for each in self._each_moved(opened.factors))
        change = self._of_scalar(opened.scale)
        return b.add(*moved, b.mul(Group(change) if isinstance(change, Mul) else change, *opened.factors))

    def _each_moved(self, factors: Factors) -> list[Factors]:
        changes = ((k, self.differential(each)) for k, each in enumerate(factors) if self._varies(each))
        return [
            (*factors[:k], _bracketed(change, k > 0, k < len(factors) - 1), *factors[k + 1 :]) for k, change in changes
        ]

    def _of_scalar(self, scalar: Any) -> Term:
        summands = [self._scaled(differentiate(scalar, expr_of(self.variable)), [d(self.variable)])]
        for name, atom in list(self.atoms.items()):
            if self._varies(atom) and (slope := differentiate(scalar, name)) != 0:
                factors, weight = self._opened(name, atom, slope)
                if isinstance(atom, Mul):
                    change = b.add(*(b.mul(*each) for each in self._each_moved(factors)))
                elif self.shapes.of(factors[0])[0] != 1 or not weight.factors:
                    change = b.mul(*flipped(weight.factors), _bracketed(self.differential(factors[0])))
                else:
                    change = b.mul(_bracketed(self.differential(factors[0]), False, True), *flipped(weight.factors))
                if not isinstance(atom, Mul) and 1 not in self.shapes.of(factors[0]):
                    change = b.call("tr", change.body if isinstance(change, Group) else change)
                summands.append(change if weight.scale == 1 else self._scaled(weight.scale, [change]))
        return b.add(*summands)


def _bracketed(change: Term, preceded: bool = True, followed: bool = False) -> Term:
    """Brackets keep a sign in its place, and keep dX·B from reading as d(XB)."""
    return Group(change) if preceded and b.is_negative(change) or followed and not _is(change, "transpose") else change
