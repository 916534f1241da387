"""Which free names are scalars, vectors or matrices, and of what sizes.

Convention suggests a kind for each name. The fewest changes to those that make every operation fit are taken.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count, islice
from typing import Literal

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.scope import Definition, Scope
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, children, walk
from stepsolve.notes.context import definition_of, is_indexed, letters

Kind = Literal["scalar", "vector", "matrix"]
Size = int | str
Shape = tuple[Size, Size] | None  # None is a scalar
_ARRAYS = ("vector", "matrix")
_KINDS: tuple[Kind, ...] = ("scalar", "matrix", "vector")
_MOST_TRIES = 120
_OF_MATRICES = ("transpose", "hermitian", "tr", "det", "rank", "adj", "pinv", "norm", "inner", "hadamard")


class _Misfit(Exception):
    pass


def _letter(name: Sym) -> str:
    return next(iter(letters([name])))


class Fit:
    """The shapes that follow from a kind for each free name."""

    def __init__(self, scope: Scope, kinds: dict[str, Kind]) -> None:
        self.scope, self.kinds = scope, kinds
        self.shapes: dict[str, Shape] = {}
        self.entries: dict[str, Sym] = {}
        self._same: dict[Size, Size] = {}
        self._serial = count(1)
        self._ranges: dict[Term, Size] = {}
        self._arguments: dict[Term, Shape] = {}
        self._opened: dict[str, Shape] = {}

    def size(self, size: Size) -> Size:
        while size in self._same:
            size = self._same[size]
        return size

    def renamed(self) -> list[str]:
        """The writer's names for sizes that turned out to equal another size."""
        return [size for size in self._same if isinstance(size, str) and "#" not in size]

    def _fresh(self) -> str:
        return f"#{next(self._serial)}"

    def _unite(self, a: Size, b: Size) -> None:
        """A number wins over a name, and a name over a size that we made up. No made-up size is 1."""
        a, b = sorted(map(self.size, (a, b)), key=lambda size: 0 if isinstance(size, int) else 1 + ("#" in size))
        if a != b:
            if isinstance(b, int) or a == 1 or isinstance(a, int) and "blocks" in b:
                raise _Misfit
            self._same[b] = a

    def _named(self, size: Term) -> Size:
        known = self.scope.names[size.key].value if isinstance(size, Sym) and size.key in self.scope.names else None
        value = size.value if isinstance(size, t.Num) else known
        return int(value) if isinstance(value, Fraction) else size.key if isinstance(size, Sym) else self._fresh()

    def alike(self, terms: list[Term] | tuple[Term, ...]) -> Shape:
        shapes = [self(each) for each in terms if each not in (build.ZERO, build.ZERO_MATRIX)]
        for shape in shapes[1:]:
            if shape and shapes[0]:
                self._unite(shape[0], shapes[0][0])
                self._unite(shape[1], shapes[0][1])
            elif shape or shapes[0]:
                raise _Misfit
        return shapes[0] if shapes else None

    def _scalar(self, *terms: Term) -> None:
        if any(map(self, terms)):
            raise _Misfit

    def _square(self, shape: Shape) -> Shape:
        if shape:
            self._unite(*shape)
        return shape

    def __call__(self, term: Term) -> Shape:
        shape = self._shape(term)
        return None if shape == (1, 1) else shape

    def _shape(self, term: Term) -> Shape:
        match term:
            case Sym() | t.Apply():
                return self._name(term)
            case t.Const("identity" | "zero" as name):
                return (size := self._fresh()), size if name == "identity" else self._fresh()
            case t.Add(terms):
                return self.alike(terms)
            case t.Neg(body) | t.Group(body):
                return self(body)
            case t.Mul(factors, sign):
                return self._product(factors, sign)
            case t.Frac(top, bottom):
                self._scalar(bottom)
                return self(top)
            case t.Pow(base, exponent):
                self._scalar(exponent)
                return self._square(self(base))
            case t.Call(name, args):
                return self._call(name, args)
            case t.Matrix(rows):
                return self._blocks(rows)
            case t.Big(_, index, lower, upper, body):
                self._scalar(*filter(None, (lower, upper)))
                self._ranges[index] = self._named(upper or index)
                return self(body)
            case t.Deriv(body, wrt, style):
                return self._derivative(self(body), [*map(self, wrt)] * (1 + (style == "hessian")))
        return None

    def _name(self, term: Sym | t.Apply) -> Shape:
        if term in self._arguments:
            return self._arguments[term]
        key, definition = definition_of(term, self.scope)
        if definition:
            return self._defined(key, definition, term)
        if isinstance(term, t.Apply) or term in self._ranges:
            return None
        letter = _letter(term)
        if letter not in self.shapes:
            kind = self.kinds.get(letter, "scalar")
            declared = self.scope.shapes.get(letter)
            made = None if kind == "scalar" else (self._fresh(), 1 if kind == "vector" else self._fresh())
            self.shapes[letter] = (self._named(declared[0]), self._named(declared[1])) if declared else made
        if not self.shapes[letter] and term.sub and all(each in self._ranges for each in term.sub):
            self._entry(term)
        return self.shapes[letter]

    def _entry(self, name: Sym) -> None:
        """In a sum, xᵢ is an entry of the vector x, and aᵢⱼ of the matrix A, if those are in hand."""
        parent = Sym(name.name.upper() if len(name.sub) == 2 else name.name, (), name.accent)
        known = self.scope.names.get(parent.key)
        in_hand = isinstance(known.term, t.Matrix) or known.value if known else self.kinds.get(parent.key) in _ARRAYS
        if in_hand and (shape := self(parent)):
            for index, size in zip(name.sub, shape[::-1] if shape[0] == 1 else shape, strict=False):
                self._unite(self._ranges[index], size)
            self.entries[name.stem] = parent

    def _defined(self, key: str, definition: Definition, term: Term) -> Shape:
        if definition.value is not None:
            return definition.value.shape if isinstance(definition.value, Mat) else None
        if key not in self._opened:
            self._opened[key], outer = None, self._arguments
            if isinstance(term, t.Apply):
                self._arguments = outer | dict(zip(definition.parameters, map(self, term.args), strict=False))
            self._opened[key], self._arguments = self(definition.term), outer
        return self._opened[key]

    def _product(self, factors: tuple[Term, ...], sign: str) -> Shape:
        result: Shape = None
        for shape in filter(None, map(self, factors)):
            if result and sign == "cdot" and result[1] == shape[1] == 1:
                self._unite(result[0], shape[0])
                result = None
            elif result:
                self._unite(result[1], shape[0])
                result = None if (result[0], shape[1]) == (1, 1) else (result[0], shape[1])
            else:
                result = shape
        return result

    def _call(self, name: str, args: tuple[Term, ...]) -> Shape:
        if name not in (*_OF_MATRICES, "abs", "pm", "differential", "sigmoid", "relu"):
            self._scalar(*args)
            return (len(args), len(args)) if name == "diag" else None
        shape = self.alike(args) if name in ("inner", "hadamard") else self(args[0])
        if name in ("tr", "det", "adj") or name == "abs" and shape and 1 not in shape:
            self._square(shape)
        if name in _OF_MATRICES and not shape and not self._has_matrices(args[0]):
            raise _Misfit
        if name in ("transpose", "hermitian", "pinv"):
            return shape and (shape[1], shape[0])
        return None if name in ("tr", "det", "abs", "rank", "norm", "inner") else shape

    def _has_matrices(self, term: Term) -> bool:
        return any(isinstance(each, Sym | t.Matrix) and self(each) for each in walk(term))

    def _blocks(self, rows: tuple[tuple[Term, ...], ...]) -> Shape:
        cells = [[self(each) for each in row] for row in rows]
        blocks = [each for row in cells for each in row if each]
        if not blocks:
            return len(rows), len(rows[0])
        if len(rows) > 1 < len(rows[0]):
            for block in blocks:
                self._unite(block[0], blocks[0][0])
                self._square(block)
            return "#blocks", "#blocks"
        axis = int(len(rows) > 1)  # the size that the blocks share
        for block in blocks:
            self._unite(block[axis], blocks[0][axis])
        sizes = [self.size(each[1 - axis]) if each else 1 for row in cells for each in row]
        along = sum(map(int, sizes)) if all(isinstance(each, int) for each in sizes) else f"#blocks{len(sizes)}"
        return (along, blocks[0][1]) if axis else (blocks[0][0], along)

    def _derivative(self, shape: Shape, variables: list[Shape]) -> Shape:
        for variable in filter(None, variables):
            if shape and (1 not in shape or 1 not in variable):
                raise _Misfit
            shape = (variable[0], shape[shape[0] == 1]) if shape else variable
        return shape if variables else (self._fresh(), 1)


def fits(pairs: list[tuple[Term, Term]], free: frozenset[Sym], scope: Scope, scalars: bool = False) -> Iterator[Fit]:
    """The best ways to give the names kinds so that the two sides of each pair are alike."""
    parts = [each for pair in pairs for side in pair for each in walk(side)]
    parts += [
        each
        for kind in (scope.names, scope.functions)
        for d in kind.values()
        if d.value is None
        for each in walk(d.term)
    ]
    usual = _usual_kinds(parts, free, scalars)
    changes: list[tuple[str, Kind]] = [
        (letter, kind)
        for letter in sorted(usual)
        for kind in (_KINDS if letter[0].isupper() else _KINDS[::2])
        if kind != usual[letter] and letter not in scope.shapes
    ]
    budget = iter(range(_MOST_TRIES))
    for number in range(5):
        found = []
        for chosen, _ in zip(combinations(changes, number), budget, strict=False):
            with suppress(_Misfit):
                fit = Fit(scope, usual | dict(chosen))
                for pair in pairs:
                    fit.alike(pair)
                found.append(fit)
        if found:
            yield from islice(found, 2)
            return


def _usual_kinds(parts: list[Term], free: frozenset[Sym], scalars: bool) -> dict[str, Kind]:
    """Capitals are matrices; a small letter is a vector if it is bold, transposed, or last after a matrix."""
    vectors: set[Term] = {each for each in parts if isinstance(each, Sym) and each.bold}
    numbers: set[Term] = set()
    for part in parts:
        match part:
            case t.Call("transpose" | "norm" | "inner", args):
                inside = [
                    x
                    for arg in args[: 1 + (part.name == "inner")]
                    for x in (arg.terms if isinstance(arg, t.Add) else [arg])
                ]
                vectors |= {each.body if isinstance(each, t.Neg) else each for each in inside}
                vectors |= {each.factors[-1] for each in inside if isinstance(each, t.Mul) and _last_is_vector(each)}
            case t.Mul(factors) if _is_matrix_like(factors[-2]) and not scalars:
                vectors.add(factors[-1])
            case t.Frac(_, inner) | t.Pow(_, inner) | t.Big(_, _, _, inner) if inner:
                numbers |= {inner, *(children(inner) if isinstance(inner, t.Add) else ())}
    marked = letters(each for each in vectors if isinstance(each, Sym))

    def kind(name: Sym) -> Kind:
        if name in numbers or name.name in ("λ", "σ") or len(name.name) > 1:
            return "scalar"
        if name.name.isupper():
            return "scalar" if scalars or len(name.sub) > 1 and (is_indexed(name) or not name.bold) else "matrix"
        return "vector" if _letter(name) in marked else "scalar"

    return {_letter(name): kind(name) for name in sorted(free, key=lambda name: name.order)}


def _last_is_vector(product: t.Mul) -> bool:
    return not any(map(_is_matrix_like, product.factors))


def _is_matrix_like(term: Term) -> bool:
    if isinstance(term, t.Add | t.Pow):
        return any(map(_is_matrix_like, children(term)))
    is_capital = isinstance(term, Sym) and term.name.isupper()
    return is_capital or isinstance(term, t.Call) and term.name in ("transpose", "adj", "pinv")


def sized(fit: Fit, scope: Scope) -> Scope:
    """The scope with the shapes that were found."""

    def term(size: Size) -> Term:
        size = fit.size(size)
        return build.term(size) if isinstance(size, int) else Sym.from_key(size)

    shapes = {letter: (term(shape[0]), term(shape[1])) for letter, shape in fit.shapes.items() if shape}
    scope = replace(scope, entries={**scope.entries, **fit.entries}, shapes=shapes)
    return scope.plus(names={size: Definition(term(size)) for size in fit.renamed()})
