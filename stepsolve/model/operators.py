"""The operators: how each is spelled, what it takes and gives, where it is real, and its derivative.

The reader, the printers, the inference of shapes and the methods' rules read this table. The kernel has values and
derivatives of its own, so that a fault here cannot confirm itself.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Call, Const, Frac, Pow, Term

ShapeRule = Literal[
    "scalar",  # scalars to a scalar
    "function",  # of a scalar; typed input may also apply it to each entry
    "entrywise",  # keeps any shape
    "vector",  # a vector to one like it
    "transposed",
    "square",  # a square matrix to one like it
    "of-square",  # a square matrix to a scalar
    "measure",  # a matrix or a vector to a scalar
    "bars",  # an absolute value, a length or a determinant, by what is between them
    "pairing",  # two of one shape to a scalar
    "paired",  # two of one shape to a third
    "diagonal",
]
# A command of TeX (\sin), an upright word (tr), a mark raised after the operand, marks on both sides, or another form.
Notation = Literal["command", "word", "raised", "enclosing", "other"]
_OF_MATRICES = ("vector", "transposed", "square", "of-square", "measure", "pairing", "paired")
_ANY_NUMBER = range(1, 10**6)


@dataclass(frozen=True, slots=True)
class Operator:
    """``spellings`` are read everywhere, and ``typed`` ones only in plain text. Each is a list of words.

    ``domain`` bounds the real arguments that give a real value; a ``kink`` is at 0, or where two arguments meet.
    ``when_real`` is the operator on real arguments, if that is simpler. ``means`` writes it in other operators.
    """

    name: str
    shape: ShapeRule
    notation: Notation = "other"
    spellings: str = ""
    typed: str = ""
    arity: range = range(1, 2)
    domain: tuple[tuple[Sign, int], ...] = ()
    kink: bool = False
    derivative: Callable[[Term], Term] | None = None
    when_real: Callable[[Term], Term] | None = None
    means: Callable[[Term], Term] | None = None

    @property
    def needs_matrices(self) -> bool:
        return self.shape in _OF_MATRICES


def _function(name: str, slope: Callable[[Term], Term], typed: str = "", *domain: tuple[Sign, int]) -> Operator:
    return Operator(name, "function", "command", name, typed, domain=domain, derivative=slope)


def _shorthand(typed: str, means: Callable[[Term], Term]) -> Operator:
    """A word that the reader replaces at once, so that no term has it."""
    return Operator(typed.split()[0], "function", typed=typed, means=means)


def _squared(name: str, u: Term) -> Term:
    return b.power(b.call(name, u), 2)


def _exp(u: Term) -> Term:
    return Pow(Const("e"), u)


def _arc(u: Term) -> Term:
    return b.frac(1, b.sqrt(b.sub(1, b.power(u, 2))))


_POSITIVE: tuple[tuple[Sign, int], ...] = ((">", 0),)
_UNIT: tuple[tuple[Sign, int], ...] = ((">=", -1), ("<=", 1))
_TWO, _ONE_OR_TWO = range(2, 3), range(1, 3)

_TRIGONOMETRIC = (
    _function("sin", lambda u: b.call("cos", u)),
    _function("cos", lambda u: b.neg(b.call("sin", u))),
    _function("tan", lambda u: b.add(_squared("tan", u), 1)),
    _function("cot", lambda u: b.neg(b.add(_squared("cot", u), 1))),
    _function("sec", lambda u: b.mul(b.call("tan", u), b.call("sec", u))),
    _function("csc", lambda u: b.neg(b.mul(b.call("cot", u), b.call("csc", u))), "cosec"),
    _function("arcsin", _arc, "asin", *_UNIT),
    _function("arccos", lambda u: b.neg(_arc(u)), "acos", *_UNIT),
    _function("arctan", lambda u: b.frac(1, b.add(b.power(u, 2), 1)), "atan"),
    _function("sinh", lambda u: b.call("cosh", u)),
    _function("cosh", lambda u: b.call("sinh", u)),
    _function("tanh", lambda u: b.sub(1, _squared("tanh", u))),
)
_OF_SCALARS = (
    _function("exp", _exp),
    _function("ln", lambda u: b.frac(1, u), "", *_POSITIVE),
    _function("lg", lambda u: b.frac(1, b.mul(u, b.call("ln", 10))), "", *_POSITIVE),
    Operator("log", "function", "command", "log", arity=_ONE_OR_TWO, domain=_POSITIVE),  # log(x, base)
    Operator(
        "sqrt",
        "function",
        "enclosing",
        typed="sqrt",
        domain=((">=", 0),),
        derivative=lambda u: b.frac(1, b.mul(2, b.sqrt(u))),
    ),
    Operator("root", "function", "enclosing", arity=_TWO),  # root(x, n)
    Operator("max", "scalar", "command", "max", "Max", _ANY_NUMBER, kink=True),
    Operator("min", "scalar", "command", "min", "Min", _ANY_NUMBER, kink=True),
    Operator("absolute", "function", "word", "abs", "Abs", kink=True, derivative=lambda u: b.call("sign", u)),
    Operator("sign", "function", "word", "sign sgn", kink=True, derivative=lambda _: b.ZERO),
    Operator("relu", "entrywise", "word", "relu ReLU", kink=True, means=lambda u: b.call("max", u, 0)),
    Operator(
        "sigmoid",
        "entrywise",
        "word",
        "sigmoid",
        "Sigmoid expit",
        derivative=lambda u: b.mul(b.call("sigmoid", u), b.sub(1, b.call("sigmoid", u))),
        means=lambda u: Frac(b.ONE, b.add(1, _exp(b.neg(u)))),
    ),
    Operator("factorial", "function", typed="factorial"),
    Operator("binom", "scalar", "enclosing", typed="binom", arity=_TWO),
    Operator("conj", "function", "enclosing", when_real=lambda u: u),
)
_OF_ARRAYS = (
    Operator("abs", "bars", "enclosing", kink=True, derivative=lambda u: b.call("sign", u)),
    Operator("norm", "measure", "enclosing", typed="norm", arity=_ONE_OR_TWO),  # norm(x, p)
    Operator("det", "of-square", "command", "det"),
    Operator("tr", "of-square", "word", "tr Tr trace"),
    Operator("rank", "measure", "word", "rank"),
    Operator("adj", "square", "word", "adj"),
    Operator("diag", "diagonal", "word", "diag", arity=_ANY_NUMBER),
    Operator("transpose", "transposed", "raised", typed="transpose"),
    Operator("hermitian", "transposed", "raised", when_real=b.transpose),
    Operator("pinv", "transposed", "raised"),
    Operator("inner", "pairing", "enclosing", arity=_TWO),
    Operator("hadamard", "paired", arity=_TWO),
    Operator(
        "softmax",
        "vector",
        "word",
        typed="softmax Softmax",
        means=lambda u: Frac(b.call("exp", u), b.call("norm", b.call("exp", u), 1)),
    ),
)
_OF_NOTATION = (
    Operator("pm", "entrywise"),
    Operator("differential", "entrywise"),
    Operator("reals", "scalar", "enclosing", arity=range(3)),  # reals(sizes...)
    Operator("set", "scalar", "enclosing", arity=_ANY_NUMBER),
    Operator("interval", "scalar", "enclosing", arity=_TWO),
    *(Operator(name, "scalar", "word", arity=_TWO) for name in ("argmin", "argmax", "minover", "maxover")),  # (x, f)
    Operator("prime", "scalar", "word"),
    Operator("at", "scalar", "word", arity=_TWO),  # at(f′, x)
    Operator("between", "scalar", "word", arity=range(3, 5)),  # between(F, a, b), and the variable if it is written
    Operator("where", "scalar", "word", arity=range(3, 4)),  # where(F, x, a)
    Operator("entry", "scalar", "word", arity=range(2, 4)),  # entry(A, i, j)
    Operator("cases", "scalar", "word", arity=_ANY_NUMBER),  # cases(value, condition, value, condition, ...)
)
_SHORTHANDS = (
    _shorthand("inv", b.inverse),
    _shorthand("cbrt", lambda u: b.call("root", u, 3)),
    _shorthand("softplus", lambda u: b.call("ln", b.add(1, b.call("exp", u)))),
    _shorthand("logit", lambda u: b.call("ln", Frac(u, b.sub(1, u)))),
    _shorthand("logdet", lambda u: b.call("ln", b.det(u))),
    _shorthand("logsumexp lse LSE", lambda u: b.call("ln", b.call("norm", b.call("exp", u), 1))),
    _shorthand("log1p", lambda u: b.call("ln", b.add(1, u))),
    _shorthand("expm1", lambda u: b.sub(b.call("exp", u), 1)),
)

OPERATORS = {operator.name: operator for operator in (*_TRIGONOMETRIC, *_OF_SCALARS, *_OF_ARRAYS, *_OF_NOTATION)}
SHORTHANDS = {operator.name: operator for operator in _SHORTHANDS}
TRIGONOMETRY = tuple(operator.name for operator in _TRIGONOMETRIC)


def operator_of(call: Call) -> Operator:
    """A function that came from SymPy may have no entry; it is one of scalars."""
    return OPERATORS.get(call.name) or Operator(call.name, "scalar", "word")


def written_out(call: Call) -> Term:
    """The call in other operators, if the table has such a form."""
    means = operator_of(call).means
    return means(*call.args) if means else call
