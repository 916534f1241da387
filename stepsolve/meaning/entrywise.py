"""Where NumPy works entry by entry and a textbook does not."""

from collections.abc import Callable, Collection

from stepsolve.messages.errors import InputError
from stepsolve.model.build import IDENTITY
from stepsolve.model.terms import Add, Call, Group, Neg, Pow, Sym, Term, walk

Shape = Callable[[Term], tuple[int, int] | None]
_MATRIX_FUNCTIONS = ("exp", "sqrt", "ln", "sin", "cos")
_OF_SQUARE_MATRICES = ("det", "abs", "adj", "rank", "tr")


def refuse_two_meanings(expression: Term, shape: Shape, columns: Collection[Sym], is_numpy: bool) -> None:
    """``columns`` are the vectors that were typed as columns. With ``is_numpy``, a function was written as NumPy's."""

    def is_square(term: Term) -> bool:
        return (size := shape(term)) is not None and size[0] == size[1] > 1

    def adds_scalar(term: Term) -> bool:
        parts = _summands(term)
        return any(map(is_square, parts)) and any(shape(part) is None and not _has_identity(part) for part in parts)

    for part in walk(expression):
        match part:
            case Call(name, (operand,)) if name in _MATRIX_FUNCTIONS and is_square(operand) and not is_numpy:
                raise InputError("calc.matrix-function", name="log" if name == "ln" else name)
            case Call(name, (operand,)) if name in _OF_SQUARE_MATRICES and adds_scalar(operand):
                raise InputError("calc.scalar-in-algebra")
            case Pow(base, _) if adds_scalar(base):
                raise InputError("calc.scalar-in-algebra")
            case Add() if any(min(shape(own) or (1,)) > 1 for own in _summands(part)):
                for column in (own for own in _summands(part) if isinstance(own, Sym) and own in columns):
                    raise InputError("calc.column-added", name=column.key)


def _summands(term: Term) -> list[Term]:
    match term:
        case Add(parts):
            return [own for part in parts for own in _summands(part)]
        case Group(body) | Neg(body):
            return _summands(body)
    return [term]


def _has_identity(term: Term) -> bool:
    return IDENTITY in walk(term)
