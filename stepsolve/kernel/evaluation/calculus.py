"""Sums, products and derivatives.

A sum to a symbolic bound is expanded, its index-free factors are pulled out, and each remaining monomial sum
becomes one opaque generator. A product of positive factors is the exponential of the sum of their logarithms.
Matrix derivatives are taken entry by entry.
"""

from contextlib import suppress
from fractions import Fraction
from functools import reduce

from stepsolve.exact.calculus import derivative, replace, substitute
from stepsolve.exact.generators import Opaque, symbol
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Generator,
    Scalar,
    denominator,
    generators,
    parts,
    product,
    quotient,
    symbols,
    total,
)
from stepsolve.exact.radicals import sqrt
from stepsolve.exact.scalars import function, power
from stepsolve.kernel.algebra import values
from stepsolve.kernel.algebra.logarithms import logarithm
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED, Fact
from stepsolve.kernel.algebra.values import Value, as_scalar, entries
from stepsolve.kernel.evaluation.columns import Column, columns_in, polynomial_sum
from stepsolve.kernel.evaluation.names import Names, unknowns
from stepsolve.limits import within
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Big, Deriv, Frac, Num, Pow, Sym, Term, names_in, walk


def summed(evaluator: Names, term: Big) -> Value:
    if term.lower is None or term.upper is None:
        raise Undecided("kernel.no-bounds")
    low, high = evaluator.whole(term.lower), evaluator.whole(term.upper)
    if low is not None and high is not None:
        return _term_by_term(evaluator, term, low, high)
    index = symbol(Sym(f"index{len(evaluator.bound)}"))
    inner = evaluator.binding({term.index.key: index.value()})
    body = inner(term.body)
    if isinstance(body, Mat | values.Multiple):
        raise Undecided("kernel.needs-trials")
    bounds = evaluator.scalar(term.lower), evaluator.scalar(term.upper)
    if index not in symbols(body):
        count = bounds[1] - bounds[0] + 1
        return body * count if term.op == "sum" else power(body, count)
    if term.op == "prod":
        logs = logarithm(body, evaluator.known.given(*_for_every(term.index, inner)))
        return function("exp", [_symbolic_sum(logs, index, bounds)])
    return _symbolic_sum(body, index, bounds)


def _term_by_term(evaluator: Names, term: Big, low: int, high: int) -> Value:
    columns = columns_in(evaluator, term, high) if low == 1 else {}
    if columns and term.op == "sum":
        with suppress(Undecided, Undefined):
            if (found := _by_columns(evaluator, term, columns)) is not None:
                return found
    within("sum-terms", high - low + 1)
    rows = (
        {term.index.key: Fraction(k), **{key: column[k - 1] for key, column in columns.items()}}
        for k in range(low, high + 1)
    )
    start: Value = ZERO if term.op == "sum" else ONE
    each = (evaluator.binding(dict(row))(term.body) for row in rows)
    return reduce(values.add if term.op == "sum" else values.multiply, each, start)


def _by_columns(evaluator: Names, term: Big, columns: dict[str, Column]) -> Scalar | None:
    """Work the body once, with a symbol for each column. None if the rows must be taken one by one."""
    if any(isinstance(each, Frac | Pow) and _may_divide(each, columns) for each in walk(term.body)):
        return None
    index = symbol(Sym(f"index{len(evaluator.bound)}"))
    standing = {key: symbol(Sym(f"column{len(evaluator.bound)}x{k}")) for k, key in enumerate(columns)}
    body = evaluator.binding({key: each.value() for key, each in {**standing, term.index.key: index}.items()})(
        term.body
    )
    if isinstance(body, Mat | values.Multiple) or index in symbols(body):
        return None
    return polynomial_sum(body, {each: columns[key] for key, each in standing.items()})


def _may_divide(term: Frac | Pow, columns: dict[str, Column]) -> bool:
    """A division by an entry must not be cancelled: the entry may be zero."""
    if isinstance(term, Pow) and isinstance(term.exponent, Num) and term.exponent.value >= 0:
        return False
    return any(name.key in columns for name in names_in(term.bottom if isinstance(term, Frac) else term.base))


def _for_every(index: Sym, evaluator: Names) -> list[Fact]:
    """The assumptions about a general term, such as xᵢ > 0, at the evaluator's index."""
    found: list[Fact] = []
    for left, sign, right in evaluator.scope.assumptions:
        if sign in ALLOWED and any(index in name.sub for name in names_in(left, right)):
            with suppress(Undecided, Undefined):
                found.append((evaluator.scalar(left) - evaluator.scalar(right), ALLOWED[sign]))
    return found


def _symbolic_sum(body: Scalar, index: Generator, bounds: tuple[Scalar, Scalar]) -> Scalar:
    top, below, found = parts(body)[0], denominator(body), []
    inside: Scalar = ONE
    if index in symbols(below):
        from stepsolve.exact.factoring import factorise

        inside = product(each**count for each, count in factorise(below)[1] if index in symbols(each))
    for monomial, coefficient in top.items():
        varying = tuple(pair for pair in monomial if index in pair[0].symbols)
        fixed = quotient({tuple(pair for pair in monomial if pair not in varying): coefficient}, {(): 1})
        found.append(fixed * _monomial_sum(quotient({varying: 1}, {(): 1}) / inside, index, bounds))
    return total(found) * inside / below


def _monomial_sum(body: Scalar, index: Generator, bounds: tuple[Scalar, Scalar]) -> Scalar:
    import sympy as sp

    from stepsolve.exact.bridge import from_sympy, to_sympy

    expr, variable, limits = to_sympy(body), to_sympy(index.value()), tuple(map(to_sympy, bounds))
    if expr.is_polynomial(variable) and not expr.atoms(sp.Function):
        return from_sympy(sp.expand(sp.summation(expr, (variable, *limits))))
    depth = max((len(each.atoms(sp.Sum)) for each in expr.atoms(sp.Sum)), default=0)
    name = "ijkl"[depth] if depth < 4 else f"i{depth}"  # one name for each depth, so that equal sums are identical
    dummy = sp.Symbol(name, integer=True)  # no name of a user's is declared an integer
    return from_sympy(sp.Sum(expr.xreplace({variable: dummy}), (dummy, *limits)))


def derived(evaluator: Names, term: Deriv) -> Value:
    wrt = list(term.wrt) or _free_names(evaluator, term.body)
    inner, variables, point = _varied(evaluator, wrt)
    if term.style in ("partial", "d"):
        found = reduce(_by, (variables[each] for each in wrt), inner(term.body))
    else:
        variable = variables[wrt[0]] if len(wrt) == 1 else Mat.of([as_scalar(variables[each])] for each in wrt)
        found = _by(inner(term.body), variable)
        found = _by(found, variable) if term.style == "hessian" else found
    if isinstance(found, Mat):
        return found.map(lambda entry: _off_kinks(substitute(entry, point), evaluator))
    return _off_kinks(substitute(as_scalar(found), point), evaluator)


def _off_kinks(value: Scalar, evaluator: Names) -> Scalar:
    """The derivative of sign u is zero where u is not, and the step that comes from a maximum is (1 + sign u)/2."""
    changes: dict[Generator, Scalar] = {}
    for each in generators(value):
        if isinstance(each, Opaque) and (name := each.expr.func.__name__) in ("DiracDelta", "Heaviside"):
            from stepsolve.exact.bridge import from_sympy

            if evaluator.known.is_nonzero(inner := from_sympy(each.expr.args[0])):
                changes[each] = ZERO if name == "DiracDelta" else (1 + function("sign", [inner])) / 2
    return replace(value, changes)


def _free_names(evaluator: Names, body: Term) -> list[Term]:
    """The names that the body depends on in the end, even if they now have values."""
    probe = type(evaluator)(evaluator.scope)
    probe(body)
    scope = evaluator.scope
    leaves = [key for key in probe.used - set(scope.functions) if key not in scope.names or not scope.names[key].uses]
    if not leaves:
        raise Undecided("kernel.no-variable")
    return [*sorted(map(Sym.from_key, leaves), key=lambda name: name.order)]


def _varied(evaluator: Names, wrt: list[Term]) -> tuple[Names, dict[Term, Value], dict[Generator, Scalar]]:
    """An evaluator in which the variables are fresh symbols, those symbols, and the values to put back."""
    bound: dict[str, Value] = {}
    variables: dict[Term, Value] = {}
    point: dict[Generator, Scalar] = {}
    for each in dict.fromkeys(wrt):
        squared = isinstance(each, Pow) and each.exponent == Num(Fraction(2))
        name = each.base if isinstance(each, Pow) and squared else each
        if not isinstance(name, Sym):
            raise Undecided("kernel.no-variable")
        now = evaluator(each)
        fresh = Sym(f"varied{len(evaluator.bound)}x{len(bound)}")
        positive = squared or name.key in evaluator.scope.positive
        variable: Value = unknowns(fresh, now.shape) if isinstance(now, Mat) else symbol(fresh, positive).value()
        key = Sym(name.name, tuple(_index(evaluator, k) for k in name.sub), name.accent).key
        bound[key] = sqrt(as_scalar(variable)) if squared else variable  # by σ²: σ is its positive root
        variables[each] = variable
        point |= {next(iter(symbols(a))): b for a, b in zip(entries(variable), entries(now), strict=True)}
    return evaluator.binding(bound), variables, point


def _index(evaluator: Names, index: Term) -> Term:
    value = evaluator.bound.get(index.key) if isinstance(index, Sym) else None
    return Num(value) if isinstance(value, Fraction) else index


def _by(value: Value, variable: Value) -> Value:
    def partial(entry: Scalar, by: Scalar) -> Scalar:
        return derivative(entry, next(iter(symbols(by))))

    if isinstance(value, values.Multiple):
        raise Undecided("value.size-unknown")
    if not isinstance(variable, Mat):
        by = as_scalar(variable)
        return value.map(lambda entry: partial(entry, by)) if isinstance(value, Mat) else partial(value, by)
    if not isinstance(value, Mat) or value.shape == (1, 1):
        return variable.map(lambda by: partial(as_scalar(value), by))
    if min(value.shape) > 1 or min(variable.shape) > 1:
        raise Undecided("kernel.tensor")
    return Mat.of((partial(entry, by) for entry in value) for by in variable)
