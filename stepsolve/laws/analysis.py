"""The laws of sums to n, logarithms and derivatives."""

from dataclasses import replace

from stepsolve.laws.context import Context, Use
from stepsolve.meaning.letters import EULER
from stepsolve.meaning.products import summands, whole_number, word
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.operators import operator_of, written_out
from stepsolve.model.terms import Big, Call, Deriv, Frac, Mul, Pow, Sym, Term, mentions


def sums(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Big) and term.upper):
        return None
    body, index, count = term.body, term.index, term.upper
    if not mentions(body, index):
        return Use("sum-constant", Mul((count, body))) if term.op == "sum" else Use("product", Pow(body, count))
    if term.op == "prod":
        if isinstance(body, Pow) and body.base == EULER:
            return Use("exponents", Pow(EULER, replace(term, op="sum", body=body.exponent)))
        is_split = isinstance(body, Mul | Frac) and not any(map(context.shape, t.children(body)))
        return Use("product", t.rebuild(body, lambda part: replace(term, body=part))) if is_split else None
    if isinstance(body, t.Add):
        parts = (
            b.neg(replace(term, body=b.neg(own))) if b.is_negative(own) else replace(term, body=own)
            for own in body.terms
        )
        return Use("sum-linear", b.add(*parts))
    for mean, total in context.premises.means.items():
        if isinstance(total, Big) and total.upper == count:
            member = t.substitute(total.body, {total.index: index})
            if body in (member, b.transpose(member)):
                return Use("mean", Mul((count, mean if body == member else b.transpose(mean))))
    return _constants_out(term, context) or _closed_sum(term, count)


def _constants_out(term: Big, context: Context) -> Use | None:
    def varies(part: Term) -> bool:
        return mentions(part, term.index)

    if isinstance(term.body, Frac) and not varies(term.body.bottom):
        return Use("sum-factor", Mul((Frac(b.ONE, term.body.bottom), replace(term, body=term.body.top))))
    numbers, arrays = context.split(term.body)
    places = [place for place, array in enumerate(arrays) if varies(array)]
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    fixed = [number for number in numbers if not varies(number)]
    if not (fixed or arrays[:start] or arrays[end:]):
        return None
    inside = context.premises.tidy(
        Mul((b.ONE, *filter(varies, numbers), *([word(arrays[start:end])] if places else [])))
    )
    total = replace(term, body=inside)
    ordered = (*arrays[:start], total, *arrays[end:]) if places else (total, word(arrays)) if arrays else (total,)
    return Use("sum-factor", Mul((b.ONE, *fixed, *ordered)))


def _closed_sum(term: Big, count: Term) -> Use | None:
    triangle = Frac(b.mul(count, b.add(count, 1)), b.term(2))
    squares = Frac(b.mul(count, b.add(count, 1), b.add(Mul((b.term(2), count)), 1)), b.term(6))
    closed = {
        b.power(term.index, 1): triangle,
        b.power(term.index, 2): squares,
        b.power(term.index, 3): b.power(triangle, 2),
    }
    return Use("sum-powers", closed[term.body]) if term.body in closed else None


def expanding_summands(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Big) and term.op == "sum") or context.shape(term):
        return None
    body = context.values.written(context.values.scalar(term.body))
    if isinstance(body, Frac) and isinstance(body.top, t.Add):
        body = b.add(
            *(
                b.neg(Frac(b.neg(own), body.bottom)) if b.is_negative(own) else Frac(own, body.bottom)
                for own in body.top.terms
            )
        )
    is_simpler = len(summands(body)) > 1 or len(list(t.walk(body))) < len(list(t.walk(term.body)))
    return Use("multiply-out", replace(term, body=body)) if is_simpler else None


def logarithms(term: Term, context: Context) -> Use | None:
    def ln(part: Term) -> Term:
        return b.call("ln", part)

    match term:
        case Call("log", (body, base)):
            return Use("log-base", Frac(ln(body), ln(base)))
        case Call("lg", (body,)):
            return Use("log-base", Frac(ln(body), ln(b.term(10))))
        case Call("ln", (b.ONE,)):
            return Use("log-exp", b.ZERO)
        case Call("ln", (Pow(t.Const("e"), body),)) | Pow(t.Const("e"), Call("ln", (body,))):
            return Use("log-exp", body)
        case Call("ln", (Pow(base, exponent),)) if context.is_positive(base):
            return Use("log-power", Mul((exponent, ln(base))))
        case Call("ln", (Call("sqrt", (base,)),)) if context.is_positive(base):
            return Use("log-power", Mul((b.frac(1, 2), ln(base))))
        case Call("ln", (Mul(factors),)) if all(map(context.is_positive, factors)):
            return Use("log-product", b.add(*map(ln, factors)))
        case Call("ln", (Big("prod") as product,)) if context.is_positive(product.body):
            return Use("log-product", replace(product, op="sum", body=ln(product.body)))
        case Call("ln", (Frac(top, bottom),)) if context.is_positive(top) and context.is_positive(bottom):
            return Use("log-quotient", b.neg(ln(bottom)) if top == b.ONE else b.sub(ln(top), ln(bottom)))
    return None


def factoring_logarithms(term: Term, context: Context) -> Use | None:
    """What is under a logarithm is put over one denominator and factored, so that the laws apply."""
    if not (isinstance(term, Call) and term.name == "ln"):
        return None
    body = context.values.written(context.values.scalar(term.args[0]), as_product=True)
    new = b.call("ln", body)
    return Use("fractions", new) if logarithms(new, context) else None


def powers(term: Term, context: Context) -> Use | None:
    is_whole = context.premises.is_whole
    match term:
        case Call("sqrt", (Pow(base, t.Num(2)),)):
            return Use("root-square", b.call("abs", base))
        case Call("abs", (body,)) if context.is_positive(body):
            return Use("absolute", body)
        case Pow(Pow(base, inner), outer) if not context.shape(base) and t.names_in(inner, outer):
            if is_whole(inner) and is_whole(outer) or context.is_positive(base):
                return Use("exponents", Pow(base, Mul((inner, outer))))
    return None


def sigmoids(term: Term, context: Context) -> Use | None:
    return Use("sigmoid", written_out(term)) if isinstance(term, Call) and term.name == "sigmoid" else None


def hyperbolics(term: Term, context: Context) -> Use | None:
    if not (isinstance(term, Call) and term.name in ("sinh", "cosh", "tanh")):
        return None
    rising, falling = Pow(EULER, term.args[0]), Pow(EULER, b.neg(term.args[0]))
    odd, even = b.sub(rising, falling), b.add(rising, falling)
    return Use("hyperbolic", {"sinh": b.frac(odd, 2), "cosh": b.frac(even, 2), "tanh": b.frac(odd, even)}[term.name])


def derivatives(term: Term, context: Context) -> Use | None:
    """Of a number, by a number, a vector or a matrix."""
    if not isinstance(term, Deriv):
        return None
    if term.wrt[1:]:
        return Use("derivative-repeated", replace(term, body=replace(term, wrt=term.wrt[:-1]), wrt=term.wrt[-1:]))
    (name,), body = term.wrt, term.body
    if not isinstance(name, Sym) or term.style == "hessian" or context.shape(body):
        return None

    def slope(part: Term) -> Term:
        return b.ONE if part == name else replace(term, body=part)

    def varies(part: Term) -> bool:
        return mentions(part, name)

    match body:
        case _ if not varies(body):
            return Use("derivative-constant", b.ZERO_MATRIX if context.shape(name) else b.ZERO)
        case Sym():
            return Use("derivative-power", b.ONE)
        case t.Add(parts):
            signed = (b.neg(slope(b.neg(own))) if b.is_negative(own) else slope(own) for own in filter(varies, parts))
            return Use("derivative-linear", b.add(*signed))
        case t.Neg(inner):
            return Use("derivative-linear", b.neg(slope(inner)))
        case Big("sum"):
            return Use("derivative-linear", replace(body, body=slope(body.body)))
        case Mul() | Call("tr" | "det") if use := _of_arrays(body, name, context):
            return use
        case Mul(factors) if not any(map(context.shape, factors)):
            moving = [place for place, factor in enumerate(factors) if varies(factor)]
            products = (Mul((*factors[:place], *factors[place + 1 :], slope(factors[place]))) for place in moving)
            return Use("derivative-product" if moving[1:] else "derivative-linear", b.add(*products))
        case Frac(top, bottom) if not varies(bottom):
            return Use("derivative-linear", Mul((Frac(b.ONE, bottom), slope(top))))
        case Frac(top, bottom):
            gained = b.mul(bottom, slope(top)) if varies(top) else b.ZERO
            return Use("derivative-quotient", Frac(b.sub(gained, Mul((top, slope(bottom)))), Pow(bottom, b.term(2))))
        case Pow(base, exponent) if not varies(exponent):
            times = whole_number(exponent)
            outer = Mul((exponent, b.power(base, b.sub(exponent, 1) if times is None else times - 1)))
            return Use("derivative-power" if base == name else "derivative-chain", Mul((outer, slope(base))))
        case Pow(base, exponent) if context.is_positive(base):
            inner = exponent if base == EULER else Mul((exponent, b.call("ln", base)))
            return Use("derivative-table" if inner == name else "derivative-chain", Mul((body, slope(inner))))
        case Call(_, (inner,)) if (rule := operator_of(body).derivative) and not operator_of(body).kink:
            return Use("derivative-table" if inner == name else "derivative-chain", Mul((rule(inner), slope(inner))))
    return None


def _of_arrays(body: Term, name: Sym, context: Context) -> Use | None:
    """The gradient of an inner product or a trace has a summand for each place where the variable stands."""
    if body == b.det(name) and context.is_invertible(name):
        return Use("derivative-det", Mul((body, b.transpose(b.inverse(name)))))
    is_trace = isinstance(body, Call) and body.name == "tr"
    numbers, arrays = context.split(t.children(body)[0] if is_trace else body)
    places = [place for place, array in enumerate(arrays) if mentions(array, name)]
    is_plain = all(arrays[place] in (name, b.transpose(name)) for place in places)
    if not (places and is_plain) or any(mentions(number, name) for number in numbers):
        return None
    parts = []
    for place in places:
        before, after = arrays[:place], arrays[place + 1 :]
        rest = word([*after, *before])
        parts.append(context.product(numbers, [b.transpose(rest)] if arrays[place] == name else [rest]))
    return Use("derivative-form", b.add(*parts))
