"""Notation that has a second meaning. Each variant rewrites a term so that it has that meaning."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from string import ascii_letters

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_matrix, is_vector
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in, rebuild, walk
from stepsolve.notes.interpret.context import Context
from stepsolve.syntax.vocabulary import TRIGONOMETRY

Rule = Callable[[Term, Context], Term | None]


def _hat_as_mean(term: Term, context: Context) -> Term | None:
    return (
        replace(term, accent="bar")
        if isinstance(term, Sym) and term.accent == "hat" and not term.sub and term.name in "xy"
        else None
    )


def _brackets_as_product(term: Term, context: Context) -> Term | None:
    if not isinstance(term, t.Apply) or len(term.args) > 1 or term.head.key in context.scope.functions:
        return None
    if term.head == Sym("E"):
        return t.Mul((build.IDENTITY, *term.args)) if "matrix" in context.topics else None
    is_factor = term.head.name in ascii_letters + "αβλμ" and term.head.name not in "fghpqPD" and not term.head.accent
    return (
        t.Mul((term.head, *term.args)) if is_factor or term.head.name in "PD" and "matrix" in context.topics else None
    )


def _tuple_as_column(term: Term, context: Context) -> Term | None:
    written = context.scope.names[term.key].term if isinstance(term, Sym) and term.key in context.scope.names else term
    is_tuple = isinstance(written, t.Matrix) and written.inline and context.value(term) is not None
    return build.transpose(term) if is_tuple and is_vector(context.matrix(term) or Fraction(0)) else None


def _star_as_conjugate(term: Term, context: Context) -> Term | None:
    is_adjugate = "cofactor" in context.topics
    if isinstance(term, t.Call) and term.name == "adj" and not is_adjugate and t.Const("i") in _opened(term, context):
        return t.Call("hermitian", term.args)
    return None


def _spectral_norm(term: Term, context: Context) -> Term | None:
    if isinstance(term, t.Call) and term.name == "norm" and len(term.args) == 1:
        matrix = context.matrix(term.args[0])
        return build.call("norm", *term.args, 2) if matrix and min(matrix.shape) > 1 else None
    return None


def _logarithm(base: int) -> Rule:
    def rule(term: Term, context: Context) -> Term | None:
        if isinstance(term, t.Apply) and (definition := context.scope.functions.get(term.head.key)):
            term = t.substitute(definition.term, dict(zip(definition.parameters, term.args, strict=False)))
        elif not isinstance(term, t.Call):
            return None
        bare = [each for each in walk(term) if isinstance(each, t.Call) and each.name == "log" and len(each.args) == 1]
        if not bare or context.names(term).free:
            return None
        return t.substitute(term, {each: build.call("log", *each.args, base) for each in bare})

    return rule


def _degrees(term: Term, context: Context) -> Term | None:
    if not isinstance(term, t.Call) or term.name not in TRIGONOMETRY[:6]:
        return None
    angle = term.args[0]
    if not context.names(angle).free and isinstance(context.value(angle), Fraction):
        return build.call(term.name, t.Frac(t.Mul((angle, t.Const("pi"))), build.term(180)))
    return None


def _cross_product(term: Term, context: Context) -> Term | None:
    if not isinstance(term, t.Mul) or term.sign != "times" or len(term.factors) != 2:
        return None
    a, b = (context.matrix(each) for each in term.factors)
    if not a or not b or a.shape != b.shape or sorted(a.shape) != [1, 3]:
        return None
    u, v = list(a), list(b)
    cross = build.column(term_of(u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2], context.scope) for k in range(3))
    return cross if a.shape[1] == 1 else build.transpose(cross)


def _loose_slash(term: Term, context: Context) -> Term | None:
    """1/2x read as (1/2)x. The reader marks a product after a slash by a Group."""
    match term:
        case t.Frac(top, t.Group(t.Mul((first, *rest)))):
            return t.Mul((t.Frac(top, first), *rest))
    return None


def _pair_as_inner_product(term: Term, context: Context) -> Term | None:
    is_pair = isinstance(term, t.Matrix) and term.inline and len(term.rows[0]) == 2
    return t.Call("inner", tuple(t.children(term))) if is_pair and all(map(context.matrix, t.children(term))) else None


def _asterisk_as_entrywise(term: Term, context: Context) -> Term | None:
    """The reader marks the factor after an asterisk by a Group."""
    match term:
        case t.Mul((left, t.Group(right)), "cdot") if context.matrix(left) and context.matrix(right):
            return build.call("hadamard", left, right)
    return None


def _asterisk_as_convolution(term: Term, context: Context) -> Term | None:
    """As in neural networks: the kernel slides over the image, and is not flipped."""
    product = _asterisk_as_entrywise(term, context)
    image, kernel = map(context.matrix, t.children(product)) if product else (None, None)
    if not image or not kernel or any(a < b for a, b in zip(image.shape, kernel.shape, strict=True)):
        return None

    def at(top: int, left: int) -> Term:
        products = (x * image.rows[top + i][left + j] for i, row in enumerate(kernel.rows) for j, x in enumerate(row))
        return term_of(sum(products, Fraction(0)), context.scope)

    height, width = (a - b + 1 for a, b in zip(image.shape, kernel.shape, strict=True))
    return build.matrix([at(i, j) for j in range(width)] for i in range(height))


def _broadcast(term: Term, context: Context) -> Term | None:
    """A number, a row or a column that is added to a matrix is repeated to fill it."""
    has_matrix = isinstance(term, t.Add) and any(map(context.matrix, term.terms))
    values = list(map(context.value, t.children(term))) if has_matrix else []
    parts = [as_matrix(each) for each in values if isinstance(each, Mat | Fraction)]
    shapes = {each.shape for each in parts}
    if len(parts) < len(values) or len(shapes) < 2 or symbols(*(x for each in parts for x in each)):
        return None
    height, width = max(shapes)
    if any(rows not in (1, height) or columns not in (1, width) for rows, columns in shapes):
        return None
    filled = (Mat(tuple(row * (width // len(row)) for row in each.rows) * (height // each.shape[0])) for each in parts)
    return t.Add(tuple(term_of(each, context.scope) for each in filled))


def _column_as_binomial(term: Term, context: Context) -> Term | None:
    is_pair = isinstance(term, t.Matrix) and len(term.rows) == 2 and len(term.rows[0]) == 1
    return t.Call("binom", tuple(t.children(term))) if is_pair and "matrix" not in context.topics else None


def _i_as_a_letter(term: Term, context: Context) -> Term | None:
    """Nobody takes the factorial of an imaginary number."""
    is_counting = isinstance(term, t.Call) and term.name in ("factorial", "binom") or _column_as_binomial(term, context)
    return t.substitute(term, {t.Const("i"): Sym("i")}) if is_counting and t.Const("i") in walk(term) else None


def _power_of_argument(term: Term, context: Context) -> Term | None:
    """ln(1 + x)² may be the logarithm of a square, and E(X − μ)² is the mean of one."""
    match term:
        case t.Pow(t.Call(name, (t.Add() as argument,)), power) if name in (*TRIGONOMETRY, "ln", "log", "lg"):
            return build.call(name, t.Pow(argument, power))
        case t.Pow(t.Apply(Sym("E") as head, (t.Add() as argument,), None), power):
            return t.Apply(head, (t.Pow(argument, power),))
    return None


def _long_reach(term: Term, context: Context) -> Term | None:
    """A sum of numbers may run on over what is added to it, as in Σ 2i + 1."""
    match term:
        case t.Add((t.Big("sum") as first, *rest)) if not context.names(term).free and not names_in(*rest):
            return replace(first, body=t.Add((first.body, *rest)))
    return None


def _angle_in_degrees(term: Term, context: Context) -> Term | None:
    if isinstance(term, t.Call) and term.name in ("arcsin", "arccos", "arctan") and not context.names(term).free:
        return t.Frac(t.Mul((build.term(180), term)), t.Const("pi"))
    return None


def _short_reach(term: Term, context: Context) -> Term | None:
    """A product may end with the last factor that has its index."""
    if not isinstance(term, t.Big) or term.op != "prod" or not isinstance(term.body, t.Mul):
        return None
    factors = term.body.factors
    end = max((k + 1 for k, factor in enumerate(factors) if term.index in walk(factor)), default=len(factors))
    return t.Mul((replace(term, body=build.mul(*factors[:end])), *factors[end:])) if end < len(factors) else None


def _opened(term: Term, context: Context) -> list[Term]:
    names = context.scope.names
    return [
        each for x in (term, *(names[key].term for key in context.names(term).used if key in names)) for each in walk(x)
    ]


_RULES: tuple[Rule, ...] = (
    _short_reach,
    _column_as_binomial,
    _hat_as_mean,
    _brackets_as_product,
    _tuple_as_column,
    _loose_slash,
    _star_as_conjugate,
    _spectral_norm,
    _logarithm(2),
    _logarithm(10),
    _degrees,
    _angle_in_degrees,
    _power_of_argument,
    _long_reach,
    _cross_product,
    _pair_as_inner_product,
    _asterisk_as_entrywise,
    _asterisk_as_convolution,
    _broadcast,
    _i_as_a_letter,
)


def applicable(terms: list[Term], context: Context) -> Iterator[Callable[[Term], Term]]:
    parts = [part for term in terms for part in walk(term) if not isinstance(part, t.Num)]
    for rule in _RULES:
        if any(rule(each, context) for each in parts):

            def everywhere(term: Term, rule: Rule = rule) -> Term:
                term = term if isinstance(term, t.Num | Sym) else rebuild(term, everywhere)
                return rule(term, context) or term

            yield everywhere


def other_layout(relation: Relation) -> Relation | None:
    """A derivative by a vector may be laid out as a row, and a tuple may stand for a column."""
    left, sign, right = relation
    is_tuple = any(isinstance(each, t.Matrix) and each.inline for each in (left, right))
    is_derivative = any(isinstance(each, t.Deriv) for each in (left, right))
    return (build.transpose(left), sign, right) if sign == "=" and (is_derivative or is_tuple) else None
