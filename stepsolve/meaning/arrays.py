"""A typed function of vectors and matrices, with its shapes settled. A guess is refused."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from stepsolve.limits import within
from stepsolve.meaning.conventions import kinds_among_matrices
from stepsolve.meaning.letters import letters_of
from stepsolve.meaning.shapes import Fit, Kind, Known, Misfit, Size, best_fits
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Add, Call, Group, Mul, Pow, Sym, Term, children, names_in, rebuild, walk

SCALAR = 1, 1
_SIZE_LETTERS = "nmpqsltkuvjhzc"
_MOST_TRIES = 5_000


@dataclass(frozen=True, slots=True)
class Stated:
    """What facts and values say of the names' shapes."""

    sizes: Mapping[Sym, tuple[Term, Term]] = field(default_factory=dict)
    kinds: Mapping[Sym, Kind] = field(default_factory=dict)
    square: frozenset[Sym] = frozenset()


@dataclass(frozen=True, slots=True)
class Shaped:
    """A term in which bars and dots are written as what they mean, and the rows and columns of each name by its key."""

    term: Term
    sizes: Mapping[str, tuple[Term, Term]]

    def of(self, term: Term) -> tuple[Size, Size]:
        return Fit(Known(self.sizes))(term) or SCALAR

    def with_like(self, name: Sym, other: Sym) -> Shaped:
        return replace(self, sizes={**self.sizes, name.key: self.sizes[other.key]})


def shape_function(function: Term, variables: Sequence[Sym], stated: Stated) -> Shaped:
    """The one reading that gives the function a scalar value."""
    function = _on_reals(function)
    names = list(dict.fromkeys([*variables, *letters_of(function)]))
    within("variables", len(names))
    options = kinds_among_matrices(function, names, variables)
    options |= {name.key: ["matrix"] for name in (*stated.square, *stated.sizes)}
    options |= {name.key: [kind] for name, kind in stated.kinds.items()}
    scalars = {name: (b.ONE, b.ONE) for name, kind in stated.kinds.items() if kind == "scalar"}
    known = Known({name.key: sizes for name, sizes in {**scalars, **stated.sizes}.items()})

    def fitting(fit: Fit) -> bool:
        """Whether the value is a scalar. Sizes with different names are different."""
        for name in stated.square:
            fit.square(fit(name))
        shape = fit(function)
        if fit.renamed():
            raise Misfit
        return shape is None

    def require_scalar(fit: Fit) -> None:
        if not fitting(fit):
            raise Misfit

    fits = best_fits(known, options, require_scalar, _MOST_TRIES)
    if not fits:
        raise InputError("shape.not-scalar" if best_fits(known, options, fitting, _MOST_TRIES) else "shape.misfit")
    if doubtful := [name for name in names if len({fit.kinds[name.key] for fit in fits}) > 1]:
        raise InputError("shape.guess", names=[name.spelling for name in doubtful], name=doubtful[0].spelling)
    settled = _Settling(fits[0], function)(function)
    return Shaped(settled, named_sizes(fits[0], names, stated))


def settled(function: Term, fit: Fit) -> Term:
    """With bars, dots and inner products written as what they mean."""
    return _Settling(fit, function)(function)


def _on_reals(term: Term) -> Term:
    term = rebuild(term, _on_reals)
    simpler = operator_of(term).when_real if isinstance(term, Call) else None
    return simpler(*children(term)) if simpler else term


def named_sizes(fit: Fit, names: Sequence[Sym], stated: Stated) -> dict[str, tuple[Term, Term]]:
    """The sizes that we made up get free letters, the variable's columns first."""
    shapes = {name: tuple(map(fit.size, fit(name) or SCALAR)) for name in names}
    taken = {name.name for name in names_in(*names, *(size for pair in stated.sizes.values() for size in pair))}
    letters = _free_letters(taken)
    terms: dict[Size, Term] = {}
    for size in (*reversed(shapes[names[0]]), *(size for shape in shapes.values() for size in shape)):
        if size not in terms:
            terms[size] = (
                b.term(size) if isinstance(size, int) else next(letters) if "#" in size else Sym.from_key(size)
            )
    return {name.key: (terms[rows], terms[columns]) for name, (rows, columns) in shapes.items()}


def _free_letters(taken: Collection[str]) -> Iterator[Sym]:
    yield from (Sym(letter) for letter in _SIZE_LETTERS if letter not in taken)
    yield from (b.sym("n", number) for number in count(1))


class _Settling:
    """Writes bars as a norm or a determinant, and a dot or an inner product with a transpose."""

    def __init__(self, fit: Fit, function: Term) -> None:
        self.fit = fit
        barred = [part.args[0] for part in walk(function) if isinstance(part, Call) and part.name == "abs"]
        self.distances = [body for body in barred if isinstance(body, Add) and self._may_be_oblong(body)]
        self.has_lengths = any(1 in (fit(body) or ()) for body in barred)

    def _is_matrix(self, term: Term) -> bool:
        return 1 not in (self.fit(term) or SCALAR)

    def _may_be_oblong(self, term: Term) -> bool:
        return self._is_matrix(term) and len(set(map(self.fit.size, self.fit(term) or SCALAR))) > 1

    def __call__(self, term: Term) -> Term:
        match term:
            case Sym():
                return term
            case Pow(Call("abs", (body,)), exponent) if exponent == b.term(2) and self._is_matrix(body):
                if not (self.distances or self.has_lengths and self._may_be_oblong(body)):
                    raise InputError("shape.bars")
                return Pow(self._norm(body, []), exponent)
            case Call("abs", (body,)) if self._is_matrix(body):
                return self._determinant(body)
            case Call("abs" | "norm", (body, *order)):
                return self._norm(body, order)
            case Call("absolute", (body,)) if not self.fit(body):
                return b.call("abs", self(body))
            case Call("transpose" | "tr" | "det", (body,)) if not self.fit(body):
                return self(body)
            case Call("inner", (left, right)):
                product = Mul((b.transpose(left), right))
                return b.call("tr", self(product)) if self._is_matrix(left) else self(product)
            case Mul():
                return self._product(term)
        return rebuild(term, self)

    def _determinant(self, body: Term) -> Term:
        if self.distances:
            raise InputError("shape.bars")
        try:
            self.fit(b.det(body))
        except Misfit:
            raise InputError("shape.bars") from None
        if self.fit.renamed():
            raise InputError("shape.bars")
        return b.det(self(body))

    def _norm(self, body: Term, order: list[Term]) -> Term:
        if not self.fit(body):
            if order == [b.ZERO]:
                raise InputError("shape.misfit")
            return b.call("abs", self(body))
        return b.call("norm", self(body), *(order or [Sym("F")] * self._is_matrix(body)))

    def _product(self, term: Mul) -> Term:
        """An inner product that starts with a row keeps its brackets, since the factors around it may not fit it."""
        factors: list[Term] = []
        for factor in map(self, term.factors):
            so_far, own = self.fit(Mul(tuple(factors))) or SCALAR, self.fit(factor) or SCALAR
            if term.sign == "cdot" and so_far[1] == own[1] == 1 and SCALAR not in (so_far, own):
                factors = [b.transpose(b.mul(*factors))]
            closes = isinstance(factor, Mul) and own[0] == 1 and any(map(self.fit, factor.factors))
            is_crowded = sum(any(map(self.fit, letters_of(each))) for each in term.factors) > 1
            factors.append(Group(factor) if closes and is_crowded and (factors or own == SCALAR) else factor)
        return Mul(tuple(factors))
