"""What the way that a letter is written and placed suggests of its kind."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from stepsolve.meaning.shapes import Kind
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Sym, Term, children, names_in, walk

_KINDS: tuple[Kind, ...] = ("scalar", "matrix", "vector")


def is_capital(term: Term) -> bool:
    return isinstance(term, Sym) and len(term.name) == 1 and term.name.isupper()


def _is_latin(term: Term) -> bool:
    """A small Latin letter."""
    return isinstance(term, Sym) and term.name.isascii() and term.name.islower()


def is_indexed(name: Sym) -> bool:
    parts = (part for index in name.sub for part in ((index,) if isinstance(index, Sym) else names_in(index)))
    return any(part.name in ("i", "j", "k", "l", "t", "n") and not part.sub for part in parts)


# In notes, where any formula may be one of numbers


def kinds_in_notes(
    parts: Sequence[Term], free: Iterable[Sym], letter: Callable[[Sym], str], scalars: bool
) -> dict[str, list[Kind]]:
    """Capitals are matrices; a small letter is a vector if it is bold, transposed, or last after a matrix."""
    vectors: set[Term] = {part for part in parts if isinstance(part, Sym) and part.bold}
    numbers: set[Term] = set()
    for part in parts:
        match part:
            case t.Call("transpose" | "norm" | "inner", args):
                inside = [summand for arg in args[: 1 + (part.name == "inner")] for summand in _summands(arg)]
                vectors |= {summand.body if isinstance(summand, t.Neg) else summand for summand in inside}
                products = (summand.factors for summand in inside if isinstance(summand, t.Mul))
                vectors |= {factors[-1] for factors in products if not any(map(_is_matrix_like, factors))}
            case t.Mul(factors) if _is_matrix_like(factors[-2]) and not scalars:
                vectors.add(factors[-1])
            case t.Frac(_, inner) | t.Pow(_, inner) | t.Big(_, _, _, inner) if inner:
                numbers |= {inner, *_summands(inner)}
    marked = {letter(name) for name in vectors if isinstance(name, Sym)}

    def usual(name: Sym) -> Kind:
        if name in numbers or name.name in ("λ", "σ") or len(name.name) > 1:
            return "scalar"
        if name.name.isupper():
            return "scalar" if scalars or len(name.sub) > 1 and (is_indexed(name) or not name.bold) else "matrix"
        return "vector" if letter(name) in marked else "scalar"

    first = {letter(name): usual(name) for name in sorted(free, key=lambda name: name.order)}
    return {
        key: [kind, *(other for other in (_KINDS if key[0].isupper() else _KINDS[::2]) if other != kind)]
        for key, kind in sorted(first.items())
    }


def _summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, t.Add) else (term,)


def _is_matrix_like(term: Term) -> bool:
    if isinstance(term, t.Add | t.Pow):
        return any(map(_is_matrix_like, children(term)))
    is_upper = isinstance(term, Sym) and term.name.isupper()
    return is_upper or isinstance(term, t.Call) and term.name in ("transpose", "adj", "pinv")


# In a typed function that is known to be one of matrices


def kinds_among_matrices(function: Term, names: Iterable[Sym], variables: Collection[Sym]) -> dict[str, list[Kind]]:
    """Capitals are matrices, small Latin letters columns, and most Greek letters scalars.

    A capital can be a scalar only as a coefficient, a divisor or a constant term: never where a matrix would stand.
    """
    placed = set(_placed_as_arrays(function, False))
    bold = {part for part in walk(function) if isinstance(part, Sym) and part.bold}

    def kinds(name: Sym) -> list[Kind]:
        if name.name.isupper():
            is_array = name in variables or name in placed or name in bold
            return ["matrix", "vector"] if is_array else ["matrix", "scalar", "vector"]
        if name in bold:
            return ["vector"]
        is_column = name.name.isascii() or name.name in "θβμ" or name in variables
        return ["vector", "scalar"] if is_column else ["scalar", "vector"]

    return {name.key: kinds(name) for name in names}


def _placed_as_arrays(term: Term, inside: bool) -> Iterator[Sym]:
    match term:
        case Sym():
            yield from [term] * inside
        case t.Frac(body, scalar) | t.Pow(body, scalar) if body != t.Const("e"):
            yield from _placed_as_arrays(body, inside)
            yield from _placed_as_arrays(scalar, False)
        case t.Mul(factors):
            for factor, after in zip(factors, (*factors[1:], b.ONE), strict=True):
                yield from _placed_as_arrays(factor, inside or _is_latin(after) or is_capital(after))
                inside = inside or isinstance(factor, t.Call) and factor.name == "transpose"
        case _:
            measured = isinstance(term, t.Call) and (operator_of(term).needs_matrices or term.name == "abs")
            for part in children(term):
                yield from _placed_as_arrays(part, inside or measured)


# Whether typed input is of matrices at all


def written_as_arrays(terms: Iterable[Term], scalars: Collection[Sym] = ()) -> list[Sym]:
    """The names, other than the known ``scalars``, that are bold, transposed or in a norm; and capitals that are
    inverted or between bars.

    The entries of a vector that is written out, as in ‖(x, y)‖, are not among them.
    """
    names: list[Sym] = []
    for part in (part for term in terms for part in walk(term)):
        match part:
            case Sym(bold=True):
                names.append(part)
            case t.Pow(Sym() as base, b.MINUS_ONE) if is_capital(base):
                names.append(base)
            case t.Call("abs", (body,)):
                names += filter(is_capital, _outside_matrices(body))
            case t.Call(name, args) if operator_of(part).needs_matrices:
                names += (found for arg in args[: 1 if name == "norm" else 2] for found in _outside_matrices(arg))
    return [name for name in dict.fromkeys(names) if name not in scalars]


def _outside_matrices(term: Term) -> list[Sym]:
    if isinstance(term, Sym | t.Matrix):
        return [term] if isinstance(term, Sym) else []
    return [name for part in children(term) for name in _outside_matrices(part)]


def affine_products(terms: Iterable[Term], variables: Collection[Sym]) -> list[tuple[Sym, Sym]]:
    """The A and x of each A*x + b. With those cases, it is hardly a formula in numbers."""
    pairs = []
    for part in (part for term in terms for part in walk(term) if isinstance(part, t.Add) and len(part.terms) == 2):
        first, second = map(_unsigned, part.terms)
        for product, constant in ((first, second), (second, first)):
            match product:
                case t.Mul((Sym() as left, Sym() as right)) if _is_latin(constant) and constant not in variables:
                    pairs += [(left, right)] if is_capital(left) and _is_latin(right) else []
    return pairs


def plainly_numbers(terms: Iterable[Term]) -> Iterator[Term]:
    """What no matrix or vector would be: a divisor, a small letter with a power, a summand beside a number."""
    for part in (part for term in terms for part in walk(term)):
        match part:
            case t.Frac(_, divisor):
                yield divisor
            case t.Pow(base, exponent):
                is_whole = isinstance(exponent, t.Num) and exponent.value.denominator == 1
                yield from [] if is_capital(base) and is_whole else [base]
            case t.Add(summands) if any(isinstance(size, t.Num) and size.value for size in map(_unsigned, summands)):
                for size in map(_unsigned, summands):
                    names = names_in(size)
                    yield from names if len(names) == 1 and isinstance(size, Sym | t.Mul) else []


def _unsigned(term: Term) -> Term:
    return b.neg(term) if b.is_negative(term) else term
