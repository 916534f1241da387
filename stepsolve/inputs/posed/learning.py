"""A function in the notation of machine learning, with its shapes settled. A guess is refused."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from stepsolve.limits import within
from stepsolve.meaning.arrays import SCALAR, Stated, named_sizes, settled
from stepsolve.meaning.broadcasting import Broadcast, Samples, family_of, index_of, is_ones, lifted, ones
from stepsolve.meaning.conventions import is_capital, kinds_among_matrices
from stepsolve.meaning.letters import EULER, letters_of, put
from stepsolve.meaning.shapes import Fit, Kind, Misfit, best_fits, size_as_term
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Sym, Term, children, names_in, rebuild, walk

_MOST_TRIES = 5_000
_OF_ARRAYS = ("transpose", "tr", "det", "hadamard", "diag", "softmax")
_MATRIX_FUNCTIONS = ("exp", "ln", "sqrt", "sin", "cos")


def has_learning_notation(function: Term) -> bool:
    def is_marked(part: Term) -> bool:
        is_operator = isinstance(part, t.Call) and part.name in ("hadamard", "diag", "softmax")
        return is_operator or isinstance(part, t.Big | t.Apply) or part == b.transpose(b.ONE)

    return any(map(is_marked, walk(function)))


def data_name(name: Sym) -> Sym:
    """The name under which a point gives the value: x for xᵢ."""
    return replace(name, sub=()) if index_of(name) else name


def letters(function: Term) -> list[Sym]:
    """One name of each family, without the bounds and the indices of sums."""
    sums = [part for part in walk(function) if isinstance(part, t.Big)]
    counting = {name for own in sums for name in (own.index, own.upper)}
    names = (name for name in letters_of(function) if name not in counting and not is_ones(name))
    return list({family_of(name): name for name in reversed(list(names))}.values())[::-1]


def labelled(name: Sym) -> Sym:
    """The w of S_w is a label: it is no index, and stays when w is varied."""
    return replace(name, sub=tuple(t.Text(index.key) if isinstance(index, Sym) else index for index in name.sub))


class Notation:
    """Writes each sum from 1, a sum over the entries of a ``whole`` vector as 1ᵀ(…), and subscripts as labels."""

    def __init__(self, function: Term, whole: Collection[Sym]) -> None:
        self.whole = {*whole, *names_in(function)}
        self.count = b.first_free("mnNM", {name.name for name in self.whole})
        self.vectors: dict[Sym, Term | None] = {}  # those whose entries were summed, and their lengths
        self._serial = count()
        self.function = self._written(function, ())

    def _ones(self) -> Sym:
        return ones(t.Text(f"ones{next(self._serial)}"))

    def _written(self, term: Term, indices: tuple[Sym, ...]) -> Term:
        match term:
            case Sym(sub=sub) if term in indices or set(names_in(*sub)) & set(indices):
                if len(sub) != 1 or sub[0] not in indices:
                    raise InputError("grad.index", name=term.spelling)
                return term
            case Sym():
                return labelled(term)
            case t.Call("norm", (body, Sym("F") as order)):
                return b.call("norm", self._written(body, indices), order)
            case t.Call("transpose", (b.ONE,)):
                return b.transpose(self._ones())
            case t.Mul((*front, t.Call("transpose") | Sym() as last, b.ONE)):
                return t.Mul((*(self._written(each, indices) for each in (*front, last)), self._ones()))
            case t.Call("norm", (t.Call("exp") as body, b.ONE)):
                return t.Mul((b.transpose(self._ones()), self._written(body, indices)))
            case t.Big(op, index, lower, upper, body, condition):
                is_plain = op == "sum" and lower in (None, b.ONE) and not condition and index not in indices
                is_whole = isinstance(upper, t.Num) and upper.value.denominator == 1 and upper.value > 1
                if not is_plain or not (is_whole or isinstance(upper, Sym | None)) or upper in indices:
                    raise InputError("grad.sum")
                return self._sum(index, upper, self._written(body, (*indices, index)))
        return rebuild(term, lambda part: self._written(part, indices))

    def _sum(self, index: Sym, upper: Term | None, body: Term) -> Term:
        vectors = {name: data_name(name) for name in names_in(body) if index_of(name) == index}
        if self.whole.isdisjoint(vectors.values()):
            return t.Big("sum", index, b.ONE, upper or self.count, body)
        for part in walk(body):
            is_array = isinstance(part, t.Big) or isinstance(part, t.Call) and operator_of(part).needs_matrices
            if is_array and t.mentions(part, index):
                raise InputError("grad.index", name=next(k for k, own in vectors.items() if own in self.whole).spelling)
        self.vectors |= dict.fromkeys(vectors.values(), upper)
        entries = _unbarred(lifted(body, vectors.__contains__), index)
        return t.Mul((b.transpose(self._ones()), put(entries, vectors)))


def _unbarred(term: Term, index: Sym) -> Term:
    """|xᵢ| is of an entry, and must not become a length."""
    term = rebuild(term, lambda part: _unbarred(part, index))
    is_barred = isinstance(term, t.Call) and term.name == "abs" and t.mentions(term, index)
    return b.call("absolute", *children(term)) if is_barred else term


def shape_learning(function: Term, variables: Sequence[Sym], stated: Stated, has_matrices: bool) -> Broadcast:
    """The one reading with a scalar value or, if there is none, with a column."""
    names = list(dict.fromkeys([*variables, *letters(function)]))
    within("variables", len(names))
    usual = kinds_among_matrices(function, names, variables)
    divisors = {part.bottom for part in walk(function) if isinstance(part, t.Frac)} - set(variables)
    options: dict[str, list[Kind]] = {}
    for name in names:
        is_scalar = not has_matrices or name in divisors
        options[family_of(name)] = ["scalar"] if is_scalar else usual[name.key]
        if is_capital(name) and not is_scalar:
            options[family_of(name)] = [kind for kind in usual[name.key] if kind != "vector"]
    options |= {family_of(name): ["matrix"] for name in (*stated.square, *stated.sizes)}
    options |= {family_of(name): [kind] for name, kind in stated.kinds.items()}
    scalars = frozenset(key for key, kinds in options.items() if kinds == ["scalar"])
    known = Samples({family_of(name): sizes for name, sizes in stated.sizes.items()}, scalars=scalars)

    def fitting(is_column: bool) -> list[Fit]:
        def require(fit: Fit) -> None:
            for name in stated.square:
                fit.square(fit(name))
            shape = fit(function)
            if fit.renamed() or bool(shape) != is_column or shape and shape[1] != 1:
                raise Misfit

        return best_fits(known, options, require, _MOST_TRIES)

    is_power = isinstance(function, t.Pow) and function.base != EULER  # of a vector, it may be meant as a norm's
    if not (fits := fitting(False) or not is_power and fitting(True)):
        raise InputError("grad.shapes")
    if doubtful := [name for name in names if len({fit.kinds[family_of(name)] for fit in fits}) > 1]:
        raise InputError("shape.guess", names=[name.spelling for name in doubtful], name=doubtful[0].spelling)
    units = [name for name in names_in(function) if is_ones(name)]
    counts = [name for name in letters_of(function) if name not in names and name not in units]
    bounds = [part.upper for part in walk(function) if isinstance(part, t.Big) and isinstance(part.upper, Sym)]
    written = settled(function, fits[0])
    sizes = named_sizes(fits[0], [*names, *units, *counts, *bounds, Sym("i")], stated)
    by_family = {family_of(name): sizes[name.key] for name in names}
    if any(sizes[name.key][0] not in {size for pair in by_family.values() for size in pair} for name in units):
        raise InputError("grad.shapes")
    shaped = Broadcast(put(written, {name: ones(sizes[name.key][0]) for name in units}), by_family)
    for part in walk(shaped.term):
        _require_rule(part, shaped)
    return shaped


def _require_rule(term: Term, shaped: Broadcast) -> None:
    """Refuse what has no rule, and what a square matrix gives two meanings."""
    rows, columns = shaped.of(term)
    is_square, is_matrix = rows == columns != 1, 1 not in (rows, columns)
    match term:
        case t.Call(name) if is_square and name in _MATRIX_FUNCTIONS:
            raise InputError("grad.square")
        case t.Pow(base, _) if is_square and base == EULER:
            raise InputError("grad.square")
        case t.Add(parts) if is_square and SCALAR in map(shaped.of, parts):
            raise InputError("grad.square")
        case t.Frac(_, bottom) if is_square and shaped.of(bottom) != SCALAR:
            raise InputError("grad.square")
        case t.Call("norm", (body, *order)):
            has_rule = order in ([[], [b.term(2)], [b.ONE]] if 1 in shaped.of(body) else [[Sym("F")]])
        case t.Call("softmax", _):
            has_rule = columns == 1
        case t.Call(name, args):
            is_known = operator_of(term).derivative or name in ("relu", *_OF_ARRAYS)
            has_rule = len(args) == 2 if name in ("max", "min", "hadamard") else bool(is_known) and len(args) == 1
        case t.Pow(base, exponent):
            has_rule = not is_matrix or base == EULER or exponent in map(b.term, (-1, 2, 3, 4))
            has_rule = has_rule and (base == EULER or (rows, columns) == SCALAR or not names_in(exponent))
        case t.Apply(_, args):
            has_rule = len(args) == 1
        case _:
            has_rule = not isinstance(term, t.Matrix | t.Table | t.Deriv | t.Integral | t.Limit)
    if not has_rule:
        raise InputError("grad.shapes")


def lengths_of(shaped: Broadcast, name: Sym) -> tuple[Term, ...]:
    """The length of a column, the rows and columns of anything else, and nothing for a scalar."""
    rows, columns = map(size_as_term, shaped.of(name))
    return (rows, columns) if columns != b.ONE else (rows,) if rows != b.ONE else ()
