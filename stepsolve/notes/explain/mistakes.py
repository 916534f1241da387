"""The catalogue of slips in calculation. Each gives what the slip would have made of the left side."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.decide.compare import term_of
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Add, Call, Deriv, Mul, Pow, Sym, Term, names_in, walk
from stepsolve.notes.attempts import Outcome, attempt
from stepsolve.notes.explain import laws
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.entries import implied_meanings
from stepsolve.notes.interpret.rewriting import rewritten
from stepsolve.notes.judgement import Judgement, Site, judged

Slips = Iterator[tuple[str, Term]]
_MOST_TRIED = 40
_SHIFT = Sym("shift")  # is 0, and is added to the inside of a function


def named_mistake(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    if site.link.sign != "=":
        return None
    if code := _swapped(site, context) or _mismatched_signs(site, context):
        return judged("wrong", code, fix=b.neg(site.right) if code == "swap-needs-sign" else None)

    def slips(term: Term) -> Slips:
        yield from _in_matrices(term, context)
        yield from _in_derivatives(term, context)

    context = context.copy()
    context.define(_SHIFT, b.ZERO)
    for code, believed in islice(rewritten(site.left, slips), _MOST_TRIED):
        if attempt([(believed, "=", site.right)], context, most=1).is_sound:
            return judged("wrong", code)
    found = laws.broken(site, outcome, context)
    return found and replace(found, details=(), fix=None if outcome.is_closed else found.fix)


def _square(term: Term, context: Context) -> Mat | None:
    matrix = context.matrix(term)
    return matrix if matrix and 1 < matrix.shape[0] == matrix.shape[1] <= 5 else None


def _in_matrices(term: Term, context: Context) -> Slips:
    match term:
        case Call("adj", (inner,)) | Pow(inner, b.MINUS_ONE) if matrix := _square(inner, context):
            adjugate = b.call("adj", inner)
            scale = b.ONE if isinstance(term, Call) else t.Frac(b.ONE, b.det(inner))
            signs = b.matrix([(-1) ** (i + j) for j in range(matrix.order)] for i in range(matrix.order))
            yield "adjugate-not-transposed", b.mul(scale, b.transpose(adjugate))
            yield "cofactor-sign", b.mul(scale, b.call("hadamard", signs, adjugate))
            if isinstance(term, Pow):
                yield "inverse-needs-determinant", adjugate
                if all(matrix):
                    yield "entrywise", term_of(matrix.map(lambda entry: 1 / entry), context.scope)
        case Call("det" | "abs", (inner,)) if matrix := _square(inner, context):
            for each in (matrix, matrix.T):
                for i, row in enumerate(each.rows if matrix.order > 2 else each.rows[:1]):
                    minors = [b.det(term_of(each.without(i, j), context.scope)) for j in range(len(row))]
                    yield (
                        "cofactor-sign",
                        Add(tuple(Mul((term_of(a, context.scope), m)) for a, m in zip(row, minors, strict=True))),
                    )
        case Mul((first, second)) if context.matrix(first) and context.matrix(second):
            yield "matrices-do-not-commute", Mul((second, first))
            yield "entrywise", b.call("hadamard", first, second)
        case Pow(inner, t.Num(exponent)) if exponent in (2, 3) and (matrix := _square(inner, context)):
            yield "entrywise", term_of(matrix.map(lambda entry: entry ** int(exponent)), context.scope)
        case Call("norm", (inner, *order)) if context.matrix(inner):
            yield "norm-needs-root", Pow(term, b.term(2))
            if order == [b.ONE] and (matrix := context.matrix(inner)):
                yield "norm-needs-absolute-value", b.add(*(term_of(each, context.scope) for each in matrix))
        case Sym(name="A" | "C") if term.key not in context.scope.names:
            meanings = implied_meanings(term, context)
            yield from (("cofactor-sign", b.neg(meaning.term)) for meaning in meanings if meaning.role == "cofactor")


def _in_derivatives(term: Term, context: Context) -> Slips:
    if isinstance(term, t.Apply) and term.head.accent == "prime" and term.head.key in context.scope.functions:
        definition = context.scope.functions[term.head.key]
        term = definition.term if definition.parameters == term.args else term
    if not isinstance(term, Deriv) or len(term.wrt) != 1:
        return
    body, (variable,) = _written_out(term.body, context), term.wrt

    def varies(part: Term) -> bool:
        return variable in names_in(part)

    def outer_only(part: Term) -> Slips:
        inner = part.exponent if isinstance(part, Pow) and varies(part.exponent) else next(iter(t.children(part)), None)
        if isinstance(part, Pow | Call) and inner and inner != variable and varies(inner):
            yield "lost-inner-derivative", t.substitute(part, {inner: Add((inner, _SHIFT))})

    for code, shifted in rewritten(body, outer_only):
        yield code, Deriv(shifted, (_SHIFT,), "d")
    if isinstance(body, Mul) and sum(map(varies, body.factors)) == 2:
        yield "product-rule", Mul(tuple(replace(term, body=each) if varies(each) else each for each in body.factors))


def _written_out(term: Term, context: Context, depth: int = 4) -> Term:
    scope = context.scope
    if isinstance(term, Sym) and depth and term.key in scope.names and scope.names[term.key].value is None:
        return _written_out(scope.names[term.key].term, context, depth - 1)
    if isinstance(term, t.Apply) and depth and (definition := scope.functions.get(term.head.key)):
        return _written_out(
            t.substitute(definition.term, dict(zip(definition.parameters, term.args, strict=False))), context, depth - 1
        )
    return term


def _swapped(site: Site, context: Context) -> str | None:
    """Two determinants, one with rows or columns of the other exchanged, that differ just in sign."""
    found = [
        context.matrix(each.args[0])
        for side in (site.left, site.right)
        for each in walk(side)
        if isinstance(each, Call) and each.name in ("det", "abs")
    ]
    if len(found) != 2 or not found[0] or not found[1]:
        return None
    pairs = (found[0], found[1]), (found[0].T, found[1].T)
    is_swap = any(a != c and set(a.rows) == set(c.rows) for a, c in pairs)
    return "swap-needs-sign" if is_swap and attempt([(site.left, "=", b.neg(site.right))], context).is_sound else None


def _mismatched_signs(site: Site, context: Context) -> str | None:
    """A = UΣVᵀ, which would hold if some columns of U changed sign."""
    for whole, product in ((site.left, site.right), (site.right, site.left)):
        factors = [context.matrix(each) for each in product.factors] if isinstance(product, Mul) else []
        target = context.matrix(whole)
        if len(factors) != 3 or not target or not (factors[0] and factors[1] and factors[2]):
            continue
        u, s, v = factors
        assert u and s and v
        if (
            u.shape[0] == target.shape[0]
            and v.shape[1] == target.shape[1]
            and (u.T @ u).equals(Mat.identity(u.shape[1]))
        ):
            middle = u.T @ target @ v.T
            if middle.shape == s.shape and middle.map(lambda each: each * each).equals(s.map(lambda each: each * each)):
                return "svd-signs"
    return None
