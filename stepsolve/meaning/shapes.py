"""The one inference of shapes: which names are scalars, vectors or matrices, and which of their sizes agree.

Convention suggests a kind for each name. The fewest exceptions that make every operation fit are taken, and if those
can be made in two ways, the result is a guess.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count, islice, product
from typing import Literal

from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Sym, Term, walk

Kind = Literal["scalar", "vector", "matrix"]
Size = int | str  # a number, the key of a name, or one that we made up, which has a "#"
Shape = tuple[Size, Size] | None  # None is a scalar

_ZEROS = (build.ZERO, build.ZERO_MATRIX, t.Neg(build.ZERO), build.transpose(build.ZERO))  # of any shape


class Misfit(Exception):
    """The shapes do not fit an operation."""


@dataclass(frozen=True, slots=True)
class Defined:
    """What a name stands for. The ``shape`` of one that ``has_value`` is known without opening its term."""

    key: str
    term: Term
    parameters: tuple[Sym, ...] = ()
    has_value: bool = False
    shape: Shape = None


@dataclass(frozen=True)
class Known:
    """What is known of the names beforehand: the rows and columns ``declared`` for them, by letter.

    In ``typed`` input any function may go entry by entry, and bars may be about any matrix.
    With ``broadcast``, a scalar or a vector may be added to a matrix.
    """

    declared: Mapping[str, tuple[Term, Term]] = field(default_factory=dict)
    typed: bool = True
    broadcast: bool = False

    def letter(self, name: Sym) -> str:
        """What names of one shape share."""
        return name.key

    def definition(self, term: Term) -> Defined | None:
        return None

    def number(self, size: Sym) -> int | None:
        return None

    def fit(self, kinds: Mapping[str, Kind]) -> "Fit":
        return Fit(self, kinds)


class Fit:
    """The shapes that follow from a kind for each free name. Called on a term, it gives the shape or raises Misfit."""

    def __init__(self, known: Known, kinds: Mapping[str, Kind] | None = None) -> None:
        self.known, self.kinds = known, kinds or {}
        self.shapes: dict[str, Shape] = {}
        self.entries: dict[str, Sym] = {}
        self.asked: dict[str, Kind] = {}  # the kinds that have mattered so far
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

    def _kind(self, letter: str) -> Kind:
        if letter in self.kinds:
            self.asked[letter] = self.kinds[letter]
        return self.kinds.get(letter, "scalar")

    def _fresh(self) -> str:
        return f"#{next(self._serial)}"

    def _unite(self, a: Size, b: Size) -> None:
        """A number wins over a name, and a name over a size that we made up. No made-up size is 1."""
        a, b = sorted(map(self.size, (a, b)), key=lambda size: 0 if isinstance(size, int) else 1 + ("#" in size))
        if a != b:
            if isinstance(b, int) or a == 1 or isinstance(a, int) and "blocks" in b:
                raise Misfit
            self._same[b] = a

    def _named(self, size: Term) -> Size:
        if isinstance(size, t.Num):
            return int(size.value)
        if not isinstance(size, Sym):
            return self._fresh()
        return size.key if (number := self.known.number(size)) is None else number

    def alike(self, terms: Sequence[Term]) -> Shape:
        return self._one_of([self(term) for term in terms if term not in _ZEROS])

    def _one_of(self, shapes: list[Shape]) -> Shape:
        for shape in shapes[1:]:
            if shape and shapes[0]:
                self._unite(shape[0], shapes[0][0])
                self._unite(shape[1], shapes[0][1])
            elif shape or shapes[0]:
                raise Misfit
        return shapes[0] if shapes else None

    def _broadcast(self, terms: Sequence[Term]) -> Shape:
        """A scalar is added to every entry, and a vector to every row."""
        arrays = list(filter(None, map(self, terms)))
        if not (matrix := self._one_of([shape for shape in arrays if 1 not in shape])):
            return self._one_of([*arrays])
        for rows, columns in (shape for shape in arrays if 1 in shape):
            self._unite(columns if rows == 1 else rows, matrix[1])
        return matrix

    def _scalar(self, *terms: Term) -> None:
        if any(map(self, terms)):
            raise Misfit

    def square(self, shape: Shape) -> Shape:
        if shape:
            self._unite(*shape)
        return shape

    def __call__(self, term: Term) -> Shape:
        if type(term) is t.Num:
            return None
        shape = self._name(term) if type(term) is Sym else self._shape(term)
        return None if shape == (1, 1) else shape

    def _shape(self, term: Term) -> Shape:
        match term:
            case Sym() | t.Apply():
                return self._name(term)
            case t.Const("identity" | "zero" as name):
                return (size := self._fresh()), size if name == "identity" else self._fresh()
            case t.Add(terms):
                return self._broadcast(terms) if self.known.broadcast else self.alike(terms)
            case t.Neg(body) | t.Group(body):
                return self(body)
            case t.Mul(factors, sign):
                return self._product(factors, sign)
            case t.Frac(top, bottom):
                self._scalar(bottom)
                return self(top)
            case t.Pow(t.Const("e"), exponent) if self.known.typed:
                return self(exponent)
            case t.Pow(base, exponent):
                self._scalar(exponent)
                return self.square(self(base))
            case t.Call():
                return self._call(term)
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
        if definition := self.known.definition(term):
            return self._defined(definition, term)
        if isinstance(term, t.Apply) or term in self._ranges:
            return None
        letter = self.known.letter(term)
        if letter not in self.shapes:
            kind = self._kind(letter)
            declared = self.known.declared.get(letter)
            made = None if kind == "scalar" else (self._fresh(), 1 if kind == "vector" else self._fresh())
            self.shapes[letter] = (self._named(declared[0]), self._named(declared[1])) if declared else made
        if not self.shapes[letter] and term.sub and all(index in self._ranges for index in term.sub):
            self._entry(term)
        return self.shapes[letter]

    def _entry(self, name: Sym) -> None:
        """In a sum, xᵢ is an entry of the vector x, and aᵢⱼ of the matrix A, if those are in hand."""
        parent = Sym(name.name.upper() if len(name.sub) == 2 else name.name, (), name.accent)
        if definition := self.known.definition(parent):
            in_hand = definition.has_value or isinstance(definition.term, t.Matrix)
        else:
            in_hand = self._kind(parent.key) != "scalar"
        if in_hand and (shape := self(parent)):
            for index, size in zip(name.sub, shape[::-1] if shape[0] == 1 else shape, strict=False):
                self._unite(self._ranges[index], size)
            self.entries[name.stem] = parent

    def _defined(self, definition: Defined, term: Term) -> Shape:
        if definition.has_value:
            return definition.shape
        if definition.key not in self._opened:
            self._opened[definition.key], outer = None, self._arguments
            if isinstance(term, t.Apply):
                self._arguments = outer | dict(zip(definition.parameters, map(self, term.args), strict=False))
            self._opened[definition.key], self._arguments = self(definition.term), outer
        return self._opened[definition.key]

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

    def _call(self, call: t.Call) -> Shape:
        operator, args = operator_of(call), call.args
        rule = operator.shape
        if rule in ("scalar", "diagonal") or rule == "function" and not self.known.typed:
            self._scalar(*args)
            return (len(args), len(args)) if rule == "diagonal" else None
        shape = self.alike(args) if rule in ("pairing", "paired") else self(args[0])
        if operator.needs_matrices and not shape and not self._has_matrices(args[0]):
            raise Misfit
        is_matrix = shape is not None and 1 not in shape
        if rule == "vector" and is_matrix:
            raise Misfit
        if rule in ("square", "of-square") or rule == "bars" and is_matrix and not self.known.typed:
            self.square(shape)
        if rule == "transposed":
            return shape and (shape[1], shape[0])
        return None if rule in ("of-square", "bars", "measure", "pairing") else shape

    def _has_matrices(self, term: Term) -> bool:
        """A name that is declared to be 1×1 counts."""
        return any(isinstance(part, Sym | t.Matrix) and self._shape(part) for part in walk(term))

    def _blocks(self, rows: tuple[tuple[Term, ...], ...]) -> Shape:
        cells = [[self(cell) for cell in row] for row in rows]
        blocks = [cell for row in cells for cell in row if cell]
        if not blocks:
            return len(rows), len(rows[0])
        if len(rows) > 1 < len(rows[0]):
            for block in blocks:
                self._unite(block[0], blocks[0][0])
                self.square(block)
            return "#blocks", "#blocks"
        axis = int(len(rows) > 1)  # the size that the blocks share
        for block in blocks:
            self._unite(block[axis], blocks[0][axis])
        sizes = [self.size(cell[1 - axis]) if cell else 1 for row in cells for cell in row]
        along = sum(map(int, sizes)) if all(isinstance(size, int) for size in sizes) else f"#blocks{len(sizes)}"
        return (along, blocks[0][1]) if axis else (blocks[0][0], along)

    def _derivative(self, shape: Shape, variables: list[Shape]) -> Shape:
        for variable in filter(None, variables):
            if shape and (1 not in shape or 1 not in variable):
                raise Misfit
            shape = (variable[0], shape[shape[0] == 1]) if shape else variable
        return shape if variables else (self._fresh(), 1)


def best_fits(
    known: Known, options: Mapping[str, Sequence[Kind]], require: Callable[[Fit], object], most_tries: int
) -> list[Fit]:
    """The fits with the fewest exceptions. More than one means that to take any is to guess.

    ``options`` has each letter's kinds, the usual one first. ``require`` raises Misfit for a fit that will not do.
    """
    fits: list[Fit] = []
    misfits: list[dict[str, Kind]] = []
    fewest = None
    for exceptions, kinds in islice(_choices(options), most_tries):
        if fewest is not None and exceptions > fewest:
            break
        if any(misfit.items() <= kinds.items() for misfit in misfits):
            continue
        fit = known.fit(kinds)
        try:
            require(fit)
        except Misfit:
            misfits.append(fit.asked)
        else:
            fits.append(fit)
            fewest = exceptions
    return fits


def _choices(options: Mapping[str, Sequence[Kind]]) -> Iterator[tuple[int, dict[str, Kind]]]:
    usual = {letter: kinds[0] for letter, kinds in options.items()}
    open_letters = [letter for letter, kinds in options.items() if len(kinds) > 1]
    for exceptions in range(len(open_letters) + 1):
        for chosen in combinations(open_letters, exceptions):
            for kinds in product(*(options[letter][1:] for letter in chosen)):
                yield exceptions, usual | dict(zip(chosen, kinds, strict=True))


def size_as_term(size: Size) -> Term:
    return build.term(size) if isinstance(size, int) else Sym.from_key(size)
