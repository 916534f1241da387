"""Definitions and facts, put in; and like terms, collected."""

from stepsolve.exact.numbers import ONE, ZERO, by_powers, numerator, symbols
from stepsolve.laws.context import Context, Use
from stepsolve.laws.values import Sum, Word, is_number, scaled
from stepsolve.meaning.products import word
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.facts import Fact, Value
from stepsolve.model.terms import Mul, Term
from stepsolve.syntax.latex import latex


def definitions(term: Term, context: Context) -> Use | None:
    fact = next((own for own in context.premises.facts if isinstance(own, Value) and own.name == term), None)
    return Use("definition", fact.term, fact) if fact else None


def learn(left: Term, right: Term, fact: Fact, context: Context) -> None:
    """An equation becomes a rule for its heaviest word, or for a number that it gives outright."""
    gap = context.values(b.sub(left, right))
    if context.shape(left) or context.shape(right):
        if solved := _solved(gap, context):
            context.word_rules.setdefault(solved[0], (context.values.term_of(solved[1], True), fact))
        return
    zero = numerator(gap.get((), ZERO))
    names = {name: context.values.written(name.value()) for name in symbols(zero)}
    for name in sorted(names, key=lambda own: (names[own] == left, context.weight([names[own]])), reverse=True):
        powers = by_powers(zero, name)
        rest = powers.get(0, ZERO)
        is_outright = max(powers) == 1 and is_number(powers[1]) and name not in symbols(rest)
        if is_outright and names[name] not in context.premises.wholes:
            context.number_rules[names[name]] = context.values.written(-rest / powers[1]), fact
            return
    if gap:
        context.number_rules[left] = right, fact


def _solved(zero: Sum, context: Context) -> tuple[Word, Sum] | None:
    usable = [own for own in zero if own and is_number(zero[own])]
    if not usable or len(lead := max(usable, key=context.weight)) < max(map(len, zero)):
        return None
    return lead, scaled(-ONE / zero[lead], {own: factor for own, factor in zero.items() if own != lead})


def _place(part: Word, arrays: list[Term], context: Context) -> int | None:
    stretches = ((place, arrays[place : place + len(part)]) for place in range(len(arrays) - len(part) + 1))
    return next((place for place, own in stretches if all(map(context.values.are_equal, own, part))), None)


def facts(term: Term, context: Context) -> Use | None:
    numbers, arrays = context.split(term)
    if not context.shape(term) and not isinstance(term, t.Num):
        subject = word(arrays) if arrays else term
        for old, (new, fact) in context.number_rules.items():
            if subject == old or type(subject) is type(old) and context.values.are_equal(subject, old):
                return Use("fact", Mul((b.ONE, *numbers, new)) if arrays else new, fact)
    for lead, (new, fact) in context.word_rules.items():
        if (place := _place(lead, arrays, context)) is not None:
            return context.spliced("fact", term, place, place + len(lead), new, fact)
    return None


def inverted_sums(term: Term, context: Context) -> Use | None:
    """(U + V)K = I for the inverse K, so UK = I − VK; and likewise on the other side."""
    arrays = context.split(term)[1]
    for place, array in enumerate(arrays):
        if not (isinstance(array, t.Pow) and array.exponent == b.MINUS_ONE and isinstance(array.base, t.Add)):
            continue
        words = context.values(array.base)
        if not (solved := _solved(words, context)):
            continue
        lead, rest = solved
        share: Sum = {(): ONE / words[lead]}
        for start in (place - len(lead), place + 1):
            if start >= 0 and _place(lead, arrays[start : start + len(lead)], context) == 0:
                others = {(*own, array) if start < place else (array, *own): factor for own, factor in rest.items()}
                new = context.values.term_of(share | others, True)
                end = max(start + len(lead), place + 1)
                return context.spliced("inverse-sum", term, min(start, place), end, new)
    return None


def collecting(term: Term, context: Context) -> Use | None:
    """Only where that shortens the term."""
    if not isinstance(term, t.Add | Mul | t.Frac):
        return None
    new = context.values.term_of(context.values(term), bool(context.shape(term)))
    return Use(collecting_law(term), new) if _length(new) < _length(term) else None


def collecting_law(*terms: Term) -> str:
    if (
        terms[1:]
        and len(
            {"".join(sorted(latex(term).replace(r"\cdot", "").replace("+", "").replace(" ", ""))) for term in terms}
        )
        == 1
    ):
        return "reorder"
    parts = [part for term in terms for part in t.walk(term)]
    if any(isinstance(part, t.Frac) and isinstance(part.bottom, t.Add | t.Pow) for part in parts):
        return "fractions"
    factors = [
        own
        for part in parts
        if isinstance(part, Mul | t.Pow)
        for own in t.children(part)[: 1 if isinstance(part, t.Pow) else None]
    ]
    if any(isinstance(own, t.Add) for own in factors):
        return "multiply-out"
    return "collect" if any(isinstance(term, t.Add) for term in terms) else "simplify"


def _length(term: Term) -> int:
    return sum(not isinstance(part, t.Neg | t.Group) for part in t.walk(term))
