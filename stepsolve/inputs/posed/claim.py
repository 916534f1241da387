"""A chain to prove, and its facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from stepsolve.inputs.facts import read_facts
from stepsolve.inputs.formulas import read_matrix_relations
from stepsolve.meaning.conventions import is_capital, written_as_arrays
from stepsolve.meaning.facts import values_of
from stepsolve.meaning.letters import EULER, E, euler_notes, is_euler, letters_of, put, with_identity
from stepsolve.meaning.premises import QUALITIES, Premises
from stepsolve.meaning.products import Products, whole_number
from stepsolve.meaning.setting import inverted
from stepsolve.meaning.sizing import sized
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, relation
from stepsolve.model.operators import operator_of
from stepsolve.model.steps import say
from stepsolve.model.terms import Big, Call, Sym, Term, mentions, names_in, rebuild, walk
from stepsolve.questions.proofs import Assertion
from stepsolve.syntax.latex import latex

_OF_SHAPE_ONLY = ("real", "scalar", "constant", "vector", "matrix", "square")
_OF_ARRAYS = ("transpose", "det", "tr", "adj", "norm", "rank")
_FROBENIUS, _ZERO = Sym("F"), Sym("O")
_MOST_SIGNS = 40


def read_claim(source: Any, given: Any) -> Assertion:
    claim, stated = _chain(source), list(read_facts(given))
    for fact in stated:
        if not isinstance(fact, f.Equation | f.Size | f.Property) or _is_other_quality(fact):
            raise InputError("prove.unusable", fact=fact.source)
    written = [*claim.terms, *(term for fact in stated for term in f.terms_of(fact))]
    constants = _constants(written, [fact.name for fact in stated if isinstance(fact, f.Value)])
    count = _usual_count(written)

    def read(term: Term) -> Term:
        return _with_bounds(put(term, constants), count)

    facts = [f.with_terms(fact, read) for fact in stated]
    sides = list(map(read, claim.terms))
    terms = [*sides, *(term for fact in facts for term in f.terms_of(fact))]
    means = _means(terms, values_of(facts))
    for name, total in list(means.items()):  # the mean of defined members is itself defined
        if isinstance(total, Big) and total.body in values_of(facts):
            facts.append(f.Value(name, b.mul(b.frac(1, total.upper or 1), means.pop(name))))
    sizes = _sizes(sides, facts, means)
    setting = Products(sizes)
    sides = [setting.tidy(setting.settled(side)) for side in sides]
    used = [f.with_terms(fact, lambda own: setting.tidy(setting.settled(own))) for fact in facts if _is_used(fact)]
    terms = [*sides, *(term for fact in used for term in f.terms_of(fact))]
    counts = _counts(terms, setting)
    premises = Premises(sizes, used, means, counts)
    _require_in_reach(terms, premises)
    for link in claim.links:
        if link.sign != "=" and any(map(setting.shape, sides)):
            raise InputError("prove.matrix-order")
    implied = tuple(dict.fromkeys(fact for fact in _implied(terms, premises) if fact not in used))
    has_sigmoid = any(isinstance(part, Call) and part.name == "sigmoid" for term in terms for part in walk(term))
    notes = (*euler_notes(*terms), *[say("read.as-sigmoid")] * has_sigmoid)
    said = tuple(f.Size(name, *shape) for name, shape in sizes.items())
    return Assertion(replace(claim, terms=tuple(sides)), tuple(used), implied, sizes, means, counts, said, notes)


def _chain(source: Any) -> Chain:
    relations = read_matrix_relations(source)
    if not relations or any(first.terms[1] != second.terms[0] for first, second in pairwise(relations)):
        raise InputError("prove.one-chain")
    if len(relations) > _MOST_SIGNS:
        raise InputError("prove.too-long", most=_MOST_SIGNS)
    terms = (relations[0].terms[0], *(own.terms[1] for own in relations))
    return Chain(terms, tuple(own.links[0] for own in relations))


def _is_other_quality(fact: f.Fact) -> bool:
    if not isinstance(fact, f.Property):
        return False
    return fact.quality not in ((*QUALITIES, *_OF_SHAPE_ONLY) if fact.holds else QUALITIES)


def _is_used(fact: f.Fact) -> bool:
    return not (isinstance(fact, f.Size) or isinstance(fact, f.Property) and fact.quality in _OF_SHAPE_ONLY)


def _constants(terms: Sequence[Term], defined: Sequence[Sym]) -> dict[Sym, Term]:
    """Euler's number, and among matrices the identity and the zero matrix."""
    constants: dict[Sym, Term] = {E: EULER} if is_euler(terms, defined) else {}
    names = letters_of(*terms)
    if any(map(is_capital, names)) or written_as_arrays(terms):
        constants |= {name: b.IDENTITY for name in names if with_identity([name], defined)[1]}
        constants |= {} if _ZERO in defined else {_ZERO: b.ZERO_MATRIX}
    return constants


def _parts(terms: Sequence[Term]) -> list[Term]:
    return [part for term in terms for part in walk(term)]


def _usual_count(terms: Sequence[Term]) -> Term | None:
    """Where a sum with no bounds ends: at n, or where all the others do."""
    ends = {part.upper for part in _parts(terms) if isinstance(part, Big) and part.upper} or {Sym("n")}
    return ends.pop() if len(ends) == 1 else None


def _with_bounds(term: Term, count: Term | None) -> Term:
    term = term if isinstance(term, Sym) else rebuild(term, lambda part: _with_bounds(part, count))
    if isinstance(term, Big) and not (term.lower or term.upper or term.condition):
        term = replace(term, lower=b.ONE, upper=count)
    if isinstance(term, Big) and not (
        term.lower == b.ONE and term.upper and (isinstance(term.upper, Sym) or (whole_number(term.upper) or 0) > 0)
    ):
        raise InputError("prove.bounds", part=latex(term)[:60])
    return term


def _means(terms: Sequence[Term], defined: dict[Sym, Term]) -> dict[Sym, Term]:
    """x̄ is the mean of the xᵢ, over the one range in which they are summed."""
    means: dict[Sym, Term] = {}
    sums = [part for part in _parts(terms) if isinstance(part, Big)]
    for name in names_in(*terms):
        if name.accent != "bar" or name in defined:
            continue
        over = [own for own in sums if Sym(name.name, (own.index,)) in names_in(own.body, put(own.body, defined))]
        if name.sub or len({own.upper for own in over}) != 1:
            raise InputError("prove.which-mean", name=latex(name))
        means[name] = replace(over[0], op="sum", body=Sym(name.name, (over[0].index,)))
    return means


def _sizes(sides: Sequence[Term], facts: Sequence[f.Fact], means: dict[Sym, Term]) -> dict[Sym, tuple[Term, Term]]:
    """The members of a family have one shape, which is that of their mean."""

    def plain(term: Term) -> Term:
        is_frobenius = isinstance(term, Call) and term.name == "norm" and term.args[1:] == (_FROBENIUS,)
        return b.call("norm", plain(t.children(term)[0])) if is_frobenius else rebuild(term, plain)

    terms = [*sides, *(term for fact in facts for term in f.terms_of(fact))]
    indices = {part.index for part in _parts(terms) if isinstance(part, Big)}
    members = [name for name in names_in(*terms) if indices & set(name.sub)]
    alike: list[tuple[Term, Term]] = [(name, other) for name, other in pairwise(members) if name.stem == other.stem]
    alike += [(name, t.children(total)[-1]) for name, total in means.items()]
    links: list[f.Fact] = [
        f.Relation(relation(plain(left), "=", plain(right))) for left, right in (*pairwise(sides), *alike)
    ]
    links += [f.with_terms(fact, plain) for fact in facts]
    ends = names_in(*(part.upper for part in _parts(terms) if isinstance(part, Big) and part.upper))
    links += [f.Property(name, "scalar") for name in ends]
    defined = [fact.name for fact in facts if isinstance(fact, f.Value) and is_capital(fact.name)]
    errors = []
    for numbers in ([], *([name] for name in defined), defined):  # a capital may be defined as a number, as L is
        try:
            sizes = sized([*links, *(f.Property(name, "scalar") for name in numbers)], (), ()).sizes
        except InputError as error:
            errors.append(error)
        else:
            return _with_order_named(sizes, sides, facts)
    is_claim = errors[0].message.key == "find.misfit" and not errors[0].message.args["fact"]
    raise InputError("prove.misfit") if is_claim else errors[0]


def _with_order_named(
    sizes: dict[Sym, tuple[Term, Term]], sides: Sequence[Term], facts: Sequence[f.Fact]
) -> dict[Sym, tuple[Term, Term]]:
    """In |kA| = kⁿ|A|, n is the order, if there is just one and no fact names it."""
    orders = {size for shape in sizes.values() for size in shape} - {b.ONE}
    order, parts = Sym("n"), _parts(sides)
    is_measured = any(isinstance(part, Call) and part.name in ("abs", "det", "adj", "tr") for part in parts)
    is_taken = any(
        isinstance(part, Big) or isinstance(part, t.Pow) and part.exponent == order and part.base in sizes
        for part in parts
    )
    is_stated = any(isinstance(fact, f.Size) for fact in facts)
    if len(orders) != 1 or is_stated or is_taken or not is_measured or order not in names_in(*sides) or order in sizes:
        return sizes
    return {
        name: (b.ONE if rows == b.ONE else order, b.ONE if columns == b.ONE else order)
        for name, (rows, columns) in sizes.items()
    }


def _counts(terms: Sequence[Term], setting: Products) -> tuple[Sym, ...]:
    parts = _parts(terms)
    ends = [part.upper for part in parts if isinstance(part, Big) and part.upper]
    powers = [part.exponent for part in parts if isinstance(part, t.Pow) and setting.shape(part.base)]
    return tuple(names_in(*ends, *powers, *(size for shape in setting.sizes.values() for size in shape)))


def _require_in_reach(terms: Sequence[Term], premises: Premises) -> None:
    indices = {part.index for part in _parts(terms) if isinstance(part, Big)}
    ranges = {(part.index, part.upper) for part in _parts(terms) if isinstance(part, Big)}
    if len(ranges) > len(indices):
        raise InputError("prove.two-ranges")
    for name, value in premises.values.items():
        is_captured = any(mentions(value, index) and not mentions(name, index) for index in indices)
        if name in (*premises.wholes, *indices, _FROBENIUS) or is_captured:
            raise InputError("prove.defined-count", name=name.spelling)
    for part in _parts(list(map(premises.opened, terms))):
        if (
            isinstance(part, Call)
            and part == b.call("norm", part.args[0])
            and b.ONE not in (premises.shape(part.args[0]) or (b.ONE,))
        ):
            raise InputError("prove.which-norm", part=latex(part)[:60])
        if _is_out_of_reach(part, premises, indices):
            raise InputError("prove.out-of-reach", part=latex(part)[:60])
    names = letters_of(*terms)
    for name in names:  # aᵢⱼ beside A, xᵢ beside the vector x, or a defined rᵢ beside rⱼ
        whole = Sym(name.name.upper() if name.sub[1:] else name.name, (), name.accent)
        kin = [own for own in names if own != name and own.stem == name.stem and own.sub]
        if (
            name.sub
            and name not in premises.sizes
            and whole in premises.sizes
            or name in premises.values
            and kin
            and names_in(*name.sub)
        ):
            raise InputError("prove.entries", name=latex(name))
    for derivative in (part for part in _parts(terms) if isinstance(part, t.Deriv)):
        _require_free_variable(derivative, premises)


def _is_out_of_reach(part: Term, premises: Premises, indices: set[Sym]) -> bool:
    match part:
        case t.Matrix() | t.Table() | t.Apply() | t.Integral() | t.Limit() | t.Text() | t.Const("dots" | "inf" | "i"):
            return True
        case Call(name, args) if name not in _OF_ARRAYS:
            is_of_numbers = operator_of(part).shape in ("function", "bars") or name in (
                "sigmoid",
                "max",
                "min",
                "relu",
                "binom",
            )
            return not is_of_numbers or any(map(premises.shape, args))
        case Call(name, (body, *_)):
            return name != "transpose" and not premises.arrays_in(body)
        case t.Pow(base, exponent) if premises.shape(base):
            return whole_number(exponent) is None and not isinstance(exponent, Sym)
        case t.Pow(_, exponent):
            return bool(premises.shape(exponent))
        case Big(op, _, _, upper, body):
            return upper in indices or op == "prod" and bool(premises.shape(body))
    return False


def _require_free_variable(derivative: t.Deriv, premises: Premises) -> None:
    """A letter that might depend on the variable, or a fact that ties the variable, would change the derivative."""
    tied = {*premises.values, *premises.wholes, *names_in(*(side for pair in premises.equations for side in pair))}
    body = premises.opened(derivative.body)
    is_plain = [isinstance(name, Sym) and not names_in(*name.sub) and name not in tied for name in derivative.wrt]
    if not (is_plain and all(is_plain) and set(derivative.wrt) & set(names_in(body))):
        raise InputError("prove.variable", part=latex(derivative)[:60])


def _implied(terms: Sequence[Term], premises: Premises) -> Iterator[f.Fact]:
    """What is written has a value."""
    for part in _parts(terms):
        if isinstance(part, t.Frac) and letters_of(part.bottom) and part.bottom not in premises.wholes:
            yield f.Relation(relation(part.bottom, "!=", 0))
        elif isinstance(part, Call) and letters_of(part.args[0]):
            yield from (f.Relation(relation(part.args[0], *bound)) for bound in operator_of(part).domain)
    for base in inverted(terms):
        if premises.shape(base):
            yield f.Property(base, "invertible")
        elif letters_of(base) and not isinstance(base, t.Const):
            yield f.Relation(relation(base, "!=", 0))
