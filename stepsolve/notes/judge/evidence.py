"""When a false relation is called wrong.

A false relation more often means that we misread than that the writer erred. So there must be one of these:

1. written-out arithmetic, with no stored name that the steps near it do not bear out;
2. a near miss, which no ordinary assumption explains;
3. a catalogued false law or slip;
4. the user's word that every step is a claim.

Words may acquit, and never convict.
"""

from fractions import Fraction
from functools import partial

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import as_matrix
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.attempts import Outcome, attempt, briefly, exactly, searching
from stepsolve.notes.explain import laws
from stepsolve.notes.explain.differences import explained
from stepsolve.notes.explain.edits import NearMiss, near_miss, weight
from stepsolve.notes.explain.mistakes import named_mistake
from stepsolve.notes.explain.outlines import leaves
from stepsolve.notes.interpret.context import Context, is_indexed
from stepsolve.notes.interpret.entries import implied_meanings
from stepsolve.notes.interpret.readings import Reading, by_a_matrix
from stepsolve.notes.judge import assumptions
from stepsolve.notes.judge.grounds import may_rest_on
from stepsolve.notes.judgement import Judgement, Site, judged

PLAIN_VALUES = (build.ZERO, build.ONE, build.IDENTITY, build.ZERO_MATRIX)
_COINCIDENCE = 3  # nonzero entries that agree, by which a matrix is known to be the one that was meant
_LEAST_WEIGHT = 7  # of a relation that stands alone, and so may be an equation
_MOST_READINGS, _SEARCH = 3, 50_000  # readings, and units of work
_NO_WORDS = 12  # letters of prose


def against_values(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """Both sides have values, and the relation is false of them."""
    stored = outcome.reading.names.used
    if site.cues.is_claim:
        return explained(site, outcome, context)
    if not stored:
        return explained(site, outcome, context) if _is_written_out(site, outcome, context) else None
    if site.cues.has_a_unit:  # the values may be in other units
        return None
    if lists_names(site.left) and not names_in(site.right) or not may_rest_on(outcome.reading, context):
        return None
    values = [context.value(side) if side else None for side in (outcome.verdict.left, outcome.verdict.right)]
    if (
        site.link.sign != "="
        or outcome.verdict.failure != "value"
        or _differ_in_kind(*values)
        or _differ_in_unit(*values)
    ):
        return None
    names = stored | _matrices_behind(site, context)
    is_measured = not isinstance(values[0], Mat) and not names_in(site.right) and context.stand(names, reach=_NO_WORDS)
    is_shown = is_measured or (shows_a_result(site) or _has_coefficient(site.right)) and context.stand(names)
    is_shown = is_shown or _agreeing_entries(*values) >= _COINCIDENCE and _is_one_edit_off(site, outcome, *values)
    if is_shown or _is_large(values[1]) and named_mistake(site, outcome, context):
        return explained(site, outcome, context)
    return None


def _differ_in_unit(left: object, right: object) -> bool:
    """Grams may have been put in as kilograms."""
    if not isinstance(left, Fraction) or not isinstance(right, Fraction):
        return False
    return any(max(left, right) == min(left, right) * 10**power for power in (2, 3, 6))


def lists_names(term: Term) -> bool:
    """(x, y) = (0, 0) may give the names new values, as x = 0 does."""
    return isinstance(term, t.Matrix) and all(isinstance(entry, Sym) for entry in t.children(term))


def _matrices_behind(site: Site, context: Context) -> frozenset[str]:
    """The names of the matrices whose entries or cofactors the relation has."""
    return frozenset(name.name.upper() for name in names_in(site.left, site.right) if implied_meanings(name, context))


def shows_a_result(site: Site) -> bool:
    """A side is a number or a matrix that was worked out, and not the 0, 1 or I of a general property."""
    return any(not names_in(side) and side not in PLAIN_VALUES for side in (site.left, site.right))


def _has_coefficient(term: Term) -> bool:
    """Av = 2v is about these values, whereas AB = BA may be about any."""
    return isinstance(term, t.Mul) and not names_in(term.factors[0])


def _differ_in_kind(left: object, right: object) -> bool:
    """One is a number, and the other a matrix with several entries."""
    return len({isinstance(value, Mat) and value.shape != (1, 1) for value in (left, right)}) > 1


def _is_large(value: object) -> bool:
    return isinstance(value, Mat) and sum(map(bool, value)) >= 2


def _agreeing_entries(left: object, right: object) -> int:
    """How many entries agree, or would but for one wrong factor in a product: there is no telling of those."""
    if not isinstance(left, Mat) or not isinstance(right, Mat) or left.shape != right.shape:
        return 0
    return sum(bool(a) and a == b for a, b in zip(left, right, strict=True))


def _is_one_edit_off(site: Site, outcome: Outcome, left: object, right: object) -> bool:
    assert isinstance(left, Mat) and isinstance(right, Mat)
    differing = sum(a != b for a, b in zip(left, right, strict=True))
    return differing == 1 and shows_a_result(site) or bool(near_miss(outcome.reading, left_too=False))


def _is_written_out(site: Site, outcome: Outcome, context: Context) -> bool:
    """There is a calculation, and nothing in it is a guess. 0 = 1 alone is a contradiction, or no arithmetic."""
    both = site.left, site.right
    parts = [part for side in both for part in walk(side)]
    if build.IDENTITY in parts:  # with no matrix beside it, I may name an integral
        return any(isinstance(part, t.Matrix) for part in parts) and outcome.verdict.failure == "value"
    is_scaled = build.term(100) in parts and _differ_in_unit(*map(context.value, both))
    if is_scaled or site.is_last and site.cues.has_a_scale:
        return False
    if all(isinstance(side, t.Num | t.Const) for side in both):
        return site.in_chain or any(isinstance(side, t.Num) and side.value.denominator > 1 for side in both)
    if outcome.verdict.failure == "undefined":
        return not any(isinstance(part, t.Matrix) and part.inline for side in both for part in walk(side))
    left, right = map(context.value, both)
    if left is None or right is None or not _differ_in_kind(left, right) and outcome.verdict.failure != "shape":
        return True
    return outcome.verdict.failure == "shape" and as_matrix(left).T.shape == as_matrix(right).shape


def against_formulas(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """The relation has free letters, and fails at some values of them."""
    if site.cues.is_claim and outcome.is_refuted and not _is_set(site):
        return _with_near_miss(site, outcome, context)
    if outcome.reading.letters(site.left, site.right) & context.restricted:
        return None
    if outcome.is_refuted and (law := _false_law(site, outcome, context)):
        return law
    if site.link.sign != "=" or not site.in_chain and "fallacies" in context.topics:
        return None
    if transposed := _transposed_derivative(site, outcome, context):
        return transposed
    is_operation = outcome.is_refuted and not _is_set(site) and is_carried_out(site, outcome, context)
    miss = searching(partial(_near_miss, site, outcome, context, is_operation), _SEARCH)
    if not miss and not (is_operation and _is_plainly_false(site, outcome, context)):
        return None
    unsaid = (*assumptions.USUAL, *(assumptions.OF_SQUARES if miss and "square" in miss.judgement.code else ()))
    if miss and miss.judgement.code == "sign" and not miss.is_whole and miss.reading in outcome.failures:
        unsaid = ()  # an assumption could only make the term vanish, and then it would not be written
    if assumptions.holding_if(unsaid, outcome) or miss and _may_be_zero_or_one(miss):
        return None
    return explained(site, outcome, context, miss)


def _with_near_miss(site: Site, outcome: Outcome, context: Context) -> Judgement:
    return explained(site, outcome, context, near_miss(outcome.reading) if site.link.sign == "=" else None)


def _may_be_zero_or_one(miss: NearMiss) -> bool:
    """A datum or a random variable that is 0 or 1 is its own square."""
    term = dict(miss.judgement.message.args).get("term")
    return "square" in miss.judgement.code and isinstance(term, Sym) and (is_indexed(term) or term.name.isupper())


def _is_set(site: Site) -> bool:
    return site.cues.supposes and not site.cues.names_a_kind and not site.in_chain


def _false_law(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    if not site.in_chain and (site.cues.governed or _is_set(site) or "fallacies" in context.topics):
        return None
    law = laws.broken(site, outcome, context)
    orders = assumptions.ORDERS if law and law.code == "determinant-of-multiple" else ()  # |−A| = −|A| at order 3
    unsaid = (*orders, *["positive"] * site.in_chain)
    return None if not law or assumptions.holding_if(unsaid, outcome) else law


def _transposed_derivative(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    if not isinstance(site.left, t.Deriv) or site.left.style == "nabla" or not by_a_matrix(outcome.reading):
        return None
    turned = build.transpose(site.right)
    is_transposed = attempt([(site.left, "=", turned)], context, most=1).is_sound
    is_apart = (
        is_transposed
        and not assumptions.holding_if(["symmetric"], outcome)
        or is_transposed
        and not outcome.reading.names.used
    )
    return (
        judged("suspect", "derivative-transposed", fix=turned) if is_apart and Sym("Σ") not in site.left.wrt else None
    )


def _have_like_letters(reading: Reading) -> bool:
    """The right side has no letter that the left lacks, and all but one of those that it has."""
    left, right = (reading.letters(side) for side in reading.claims[0][::2])
    return right <= left and len(left - right) <= 1 + bool(reading.names.used)


def _near_miss(site: Site, outcome: Outcome, context: Context, is_operation: bool) -> NearMiss | None:
    is_step = site.in_chain and not (site.is_last and not names_in(site.right)) or is_operation
    cheapest_first = sorted(outcome.failures[:_MOST_READINGS], key=lambda reading: not reading.formal)
    for reading in (*cheapest_first, *assumptions.as_stated(outcome, context)):
        if reading.formal and any(isinstance(part, t.Limit) for part in reading.parts) and not outcome.is_refuted:
            continue  # two limits may agree where their terms do not
        if not may_rest_on(reading, context) or _drops_a_function(reading, site):
            continue
        claim = reading.claims[0]
        has_weight = weight(claim) >= _LEAST_WEIGHT
        is_next_row = site.cues.stacked and reading.names.used and context.stand(reading.names.used, reach=0)
        if not (is_step or is_next_row) and not ((has_weight or reading.names.used) and _have_like_letters(reading)):
            continue
        left_too = reading is outcome.failures[0] and not isinstance(site.left, Sym | t.Apply)
        left_too = left_too and bool(names_in(site.right))
        if not (miss := near_miss(reading, left_too)):
            continue
        stored = reading.names.used
        is_slight = miss.is_whole or leaves(site.right) < 4
        if miss.is_whole and site.equated or is_slight and not context.stand(stored):
            continue  # a factor may be dropped from what is set to zero
        if is_step or has_weight or stored and context.stand(stored):
            return miss
    return None


def _drops_a_function(reading: Reading, site: Site) -> bool:
    """To read V(X) as a product may acquit, and is no ground to convict."""
    heads = {part.head for side in (site.left, site.right) for part in walk(side) if isinstance(part, t.Apply)}
    return reading.is_guess and any(head.name.isupper() and head in reading.parts for head in heads)


def is_carried_out(site: Site, outcome: Outcome, context: Context) -> bool:
    """The left side is an operation that waits to be done, and the right side has no letter that it lacks."""
    if site.link.sign != "=" or site.cues.sets_a_problem and not site.in_chain:
        return False
    left, right = (outcome.reading.letters(side) for side in (site.left, site.right))
    is_constant = not names_in(site.right) and (site.right == build.ZERO or bool(left))
    is_hessian = isinstance(site.left, t.Deriv) and site.left.style == "hessian" and isinstance(site.right, t.Matrix)
    if not right <= left or is_constant and not isinstance(site.left, t.Limit) and not is_hessian:
        return False
    match site.left:
        case t.Deriv() | t.Integral() | t.Limit() | t.Apply(Sym(accent="prime")) | t.Call("transpose", (t.Deriv(),)):
            return True
        case t.Call("differential", (body,)):
            return not isinstance(body, Sym) or bool(context.names(body).used)
        case t.Big(_, index, _, _, body):
            return names_in(body) in ([], [index])
        case t.Call("ln" | "log", (t.Big("prod"),)):
            return True
    has_matrices = (
        any(isinstance(part, t.Matrix) for part in outcome.reading.parts) and not outcome.reading.scope.shapes
    )
    is_determinant = any(isinstance(part, t.Call) and part.name in ("abs", "det") for part in walk(site.left))
    is_result = any(isinstance(part, t.Matrix) and len(part.rows[0]) > 1 for part in walk(site.right))
    has_values = has_matrices or any(context.matrix(name) for name in names_in(site.left))
    return has_values and (is_determinant and not isinstance(site.right, Sym) or is_result and right == left)


def _is_plainly_false(site: Site, outcome: Outcome, context: Context) -> bool:
    """An operation whose result is no near miss is wrong by a catalogued slip, or as arithmetic in one letter."""
    reading = outcome.reading
    if reading.is_guess or not context.stand(reading.names.used):
        return False
    if named_mistake(site, outcome, context):
        return True
    is_arithmetic = len(reading.names.free) == 1 and not reading.scope.shapes and not isinstance(site.right, t.Matrix)
    is_equation = not site.in_chain and not isinstance(site.left, t.Deriv | t.Apply | t.Big) and leaves(site.right) < 5
    return is_arithmetic and not is_equation and briefly(lambda: exactly(reading)).status == "wrong"
