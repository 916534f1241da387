"""The catalogue of false laws. Each gives what a writer who believes it would write, and what is true."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from math import prod
from typing import NamedTuple

from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Add, Call, Frac, Mul, Pow, Sym, Term, names_in, walk
from stepsolve.notes.attempts import Outcome, attempt
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.rewriting import rewritten
from stepsolve.notes.judgement import Judgement, Site, counterexample, judged

_MOST_TRIED = 24
_TWO = b.term(2)
_REVERSED: dict[Sign, Sign] = {"<=": ">=", ">=": "<=", "<": ">=", ">": "<="}
_NOT_ADDITIVE = {"det": "determinant", "rank": "function", "adj": "function", "sqrt": "root", "ln": "logarithm"}
_NOT_ADDITIVE |= {"log": "logarithm", "lg": "logarithm"} | dict.fromkeys(("sin", "cos", "tan", "exp"), "function")


class Law(NamedTuple):
    code: str
    believed: Term
    true: Term | None = None


def _is_matrix(term: Term) -> bool:
    return any(isinstance(each, t.Matrix) or isinstance(each, Sym) and each.name.isupper() for each in walk(term))


def _signed(change: Callable[[Term], Term], term: Term) -> Term:
    return b.neg(change(b.neg(term))) if b.is_negative(term) else change(term)


def _scaled(term: Term) -> tuple[Term, Term] | None:
    """A number and the matrix or vector that it multiplies."""
    if isinstance(term, t.Neg):
        return b.MINUS_ONE, term.body
    if isinstance(term, Mul) and not _is_matrix(term.factors[0]):
        return term.factors[0], b.mul(*term.factors[1:])
    return None


def _of_products(term: Term) -> Iterator[Law]:
    match term:
        case Call("transpose" | "adj" | "hermitian" as name, (Mul(factors),)) if name != "adj" or all(
            map(_is_matrix, factors)
        ):
            parts = [
                Call(name, (each,)) if _is_matrix(each) or name != "adj" and each is factors[-1] else each
                for each in factors
            ]
            code = "adjugate-of-product" if name == "adj" else "transpose-of-product"
            yield Law(code, Mul(tuple(parts)), Mul(tuple(parts[::-1])))
        case Pow(Mul(factors), b.MINUS_ONE) if _is_matrix(term):
            parts = [b.inverse(each) for each in factors]
            yield Law("inverse-of-product", Mul(tuple(parts)), Mul(tuple(parts[::-1])))
        case Pow(Mul(factors), exponent) if sum(map(_is_matrix, factors)) > 1:
            yield Law("matrices-do-not-commute", Mul(tuple(Pow(each, exponent) for each in factors)))
        case Call("tr" | "rank" | "ln" | "log" as name, (Mul(factors),)):
            each_apart = tuple(Call(name, (each,)) for each in factors)
            yield Law("function-of-product", Mul(each_apart), Add(each_apart) if name in ("ln", "log") else None)
            if name == "tr" and len(factors) == 3:
                first, second, third = factors
                yield Law(
                    "trace-not-cyclic",
                    b.call("tr", Mul((second, first, third))),
                    b.call("tr", Mul((third, first, second))),
                )
        case Call("ln" | "log" as name, (Frac(top, bottom),)):
            above, below = b.call(name, top), b.call(name, bottom)
            yield Law("function-of-product", Frac(above, below), b.sub(above, below))
        case t.Big("sum", index, _, _, Mul(factors)) if sum(index in walk(each) for each in factors) == 2:
            apart = tuple(t.Group(replace(term, body=each)) if index in walk(each) else each for each in factors)
            yield Law("sum-of-products", Mul(apart))
        case t.Big("sum", _, _, _, Pow(base, exponent)) if not isinstance(base, t.Num):
            yield Law("sum-of-products", Pow(replace(term, body=base), exponent))


def _of_multiples(term: Term) -> Iterator[Law]:
    inner = term.base if isinstance(term, Pow) else term.args[0] if isinstance(term, Call) and term.args else None
    if not inner or not (split := _scaled(inner)):
        return
    number, rest = split
    match term:
        case Call("abs" | "det" | "adj" as name) if _is_matrix(rest):
            order = b.sub(Sym("n"), 1) if name == "adj" else Sym("n")
            code = "adjugate-of-multiple" if name == "adj" else "determinant-of-multiple"
            yield Law(code, b.mul(number, b.call(name, rest)), b.mul(b.power(number, order), b.call(name, rest)))
            yield Law(
                code,
                b.mul(b.call("abs", number), b.call(name, rest)),
                b.mul(b.power(number, order), b.call(name, rest)),
            )
        case Call("norm" | "abs" as name, (_, *order)):
            size = Call(name, (rest, *order))
            yield Law("norm-needs-absolute-value", b.mul(number, size), b.mul(b.call("abs", number), size))
        case Pow(_, b.MINUS_ONE) if _is_matrix(rest):
            yield Law("inverse-of-multiple", b.mul(number, b.inverse(rest)), b.mul(b.frac(1, number), b.inverse(rest)))


def _squared(terms: tuple[Term, ...]) -> Term:
    """a² + 2ab + b², with the numbers multiplied out."""
    first, second = (
        b.term(each.value**2) if isinstance(each, t.Num) else b.power(b.neg(each) if b.is_negative(each) else each, 2)
        for each in terms
    )
    number = 2 * prod(each.value for each in terms if isinstance(each, t.Num))
    return b.add(first, b.mul(number, *(each for each in terms if not isinstance(each, t.Num))), second)


def _of_sums(term: Term) -> Iterator[Law]:
    match term:
        case Pow(Add((first, second)), exponent) if exponent == _TWO and _is_matrix(first) and _is_matrix(second):
            squares = [b.power(b.neg(each) if b.is_negative(each) else each, 2) for each in (first, second)]
            true = b.add(squares[0], b.mul(first, second), b.mul(second, first), squares[1])
            yield Law("matrices-do-not-commute", b.add(squares[0], b.mul(2, first, second), squares[1]), true)
        case Mul((Add((first, second)), Add((third, fourth)))) if _is_matrix(first) and _is_matrix(second):
            if first == third and second == b.neg(fourth):
                true = b.add(b.power(first, 2), b.mul(first, fourth), b.mul(second, first), b.mul(second, fourth))
                yield Law("matrices-do-not-commute", b.add(b.power(first, 2), b.mul(second, fourth)), true)
    match term:
        case Pow(Add(terms), exponent) if isinstance(exponent, t.Num | Sym):
            code = "inverse-of-sum" if exponent == b.MINUS_ONE else "power-of-sum"
            plain = [b.power(b.neg(each) if b.is_negative(each) else each, exponent) for each in terms]
            opened = _squared(terms) if exponent == _TWO and len(terms) == 2 and not _is_matrix(term) else None
            yield Law(code, Add(tuple(_signed(lambda each: b.power(each, exponent), x) for x in terms)), opened)
            yield Law(code, Add(tuple(plain)), opened)
        case Pow(base, Add(terms)) if names_in(*terms):
            yield Law(
                "function-of-sum",
                Add(tuple(Pow(base, each) for each in terms)),
                Mul(tuple(Pow(base, each) for each in terms)),
            )
        case Frac(top, Add(terms)) if len(names_in(*terms)) > 1 or not names_in(*terms):
            yield Law("inverse-of-sum", Add(tuple(_signed(lambda each: Frac(top, each), x) for x in terms)))
        case Call(name, (Add(terms),)) if name in _NOT_ADDITIVE or name == "abs" and _is_matrix(term):
            kind = _NOT_ADDITIVE.get(name, "determinant")
            code = "determinant-of-sum" if kind == "determinant" else "function-of-sum"
            yield Law(code, Add(tuple(_signed(lambda each: b.call(name, each), x) for x in terms)))
            if kind == "root" and all(isinstance(each, Pow) and each.exponent == _TWO for each in terms):
                yield Law(code, Add(tuple(t.children(each)[0] for each in terms)))
            if kind == "logarithm":
                yield Law(code, Mul(tuple(b.call(name, each) for each in terms)))
        case t.Big("sum", index, lower, upper, body, None) if lower == b.ONE and upper:
            parts = body.terms if isinstance(body, Add) else (body,)
            fixed = [each for each in parts if index not in walk(each)]
            rest = [replace(term, body=b.add(*(each for each in parts if each not in fixed)))] * (
                len(fixed) < len(parts)
            )
            if fixed:
                yield Law(
                    "constant-summed-once", b.add(*rest, *fixed), b.add(*rest, *(b.mul(upper, each) for each in fixed))
                )


def false_laws(term: Term) -> Iterator[Law]:
    for laws in (_of_products, _of_multiples, _of_sums):
        yield from laws(term)


def _keeps_terms(term: Term) -> bool:
    """Under a sum, an integral, a trace or an expectation, the cross terms that a false law drops may well vanish."""
    return not isinstance(term, t.Big | t.Integral | t.Limit | t.Apply) and getattr(term, "name", "") != "tr"


def broken(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """The false law, if there is one, by which one side would give the other."""
    sign = site.link.sign
    if sign != "=":
        found = _reversed(site, context)
        return found and replace(found, details=(counterexample(outcome),))
    for start, end in ((site.left, site.right), (site.right, site.left)):
        for (law, part), believed in islice(
            rewritten(start, lambda x: (((each, x), each.believed) for each in false_laws(x)), _keeps_terms),
            _MOST_TRIED,
        ):
            if not site.in_chain and not outcome.is_closed and part != start and not isinstance(start, Pow):
                continue  # standing alone, only the law itself is a claim
            if attempt([(believed, "=", end)], context, most=1).is_sound and (names_in(end) or outcome.is_closed):
                fix = t.substitute(start, {part: law.true}) if law.true and start is site.left else None
                return judged("wrong", law.code, *([] if outcome.is_closed else [counterexample(outcome)]), fix=fix)
    return None


def _reversed(site: Site, context: Context) -> Judgement | None:
    """An inequality of norms or ranks that always holds the other way round."""
    measured = all(
        any(isinstance(each, Call) and each.name in ("norm", "rank", "abs") for each in walk(side)) and names_in(side)
        for side in (site.left, site.right)
    )
    other = _REVERSED.get(site.link.sign)
    if (
        other
        and measured
        and site.link.sign in ("<=", ">=")
        and attempt([(site.left, other, site.right)], context).is_sound
    ):
        return judged("wrong", "inequality-reversed")
    return None
