"""The verdict on one sign that does not name something."""

from functools import partial

from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.algebra.matrices import determinant
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, names_in, walk
from stepsolve.notes.attempts import Outcome, attempt, searching
from stepsolve.notes.explain.edits import weight
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.rewriting import alternatives
from stepsolve.notes.interpret.unknowns import is_readable
from stepsolve.notes.judge import assumptions, evidence, integrals, reductions, rounding, steps
from stepsolve.notes.judge.determinants import from_determinants
from stepsolve.notes.judge.slips import follows_from_slips, is_echo, is_read_off
from stepsolve.notes.judgement import CONDITION, FOLLOWS, Judgement, Site, accepted, both_values, judged, undecided

_SEARCH = 6_000  # units of work
_SHORT = 20  # names and numbers; in a longer step, the search for what it assumes is not worth its work


def judge_link(site: Site, context: Context) -> Judgement:
    if not is_readable(site.left) or not is_readable(site.right):
        return undecided(say("value.constant-dots"))
    if site.link.sign in ("to", "sim"):
        return reductions.judge_reduction(site, context)
    if site.link.sign == "approx":
        return rounding.judge_approximation(site, context)
    for parts in _in_parts(site):
        outcomes = [attempt([part], context, most=2) for part in parts]
        if all(outcome.is_sound for outcome in outcomes):
            return accepted(max(outcomes, key=lambda outcome: outcome.verdict.status))
    outcome = attempt([site.relation], context, link=site.link)
    if outcome.verdict.failure == "operation":  # the values agree, but the label does not lead from one to the other
        return reductions.judge_label(site, outcome, context)
    if outcome.is_sound:
        return CONDITION if _is_only_a_bound(site, outcome) else confirmed(site, outcome, context)
    if found := integrals.judge_antiderivative(site, context):
        return found
    if outcome.failures and follows_from_slips(site, context):
        return FOLLOWS
    if outcome.failures and _has_brackets_for_bars(site, context):
        return judged("suspect", "matrix-for-determinant")
    if outcome.is_refuted and _frees_unknowns(site, context):
        return judge_link(site, context)
    if outcome.is_closed:
        return of_values(site, outcome, context) if outcome.is_refuted else undecided(outcome.verdict.reason)
    return _of_formulas(site, outcome, context)


def confirmed(site: Site, outcome: Outcome, context: Context) -> Judgement:
    """A step that holds for the stored values, and would not for any others, bears them out."""
    stored = outcome.reading.names.used
    sides = (context.names(side).used for side in (site.left, site.right)) if stored else ()
    are_opened = any(each.value is None for key, each in outcome.reading.scope.names.items() if key in stored)
    if len(set(sides)) > 1 and site.right not in (build.ZERO, build.IDENTITY) or are_opened and not site.in_chain:
        context.bear_out(stored)
    return accepted(outcome)


def _in_parts(site: Site) -> list[list[Relation]]:
    """Sets of relations, any of which would show this one: the objectives of two minima, or the halves of a ±."""
    if site.link.sign != "=":
        return []
    match site.left, site.right:
        case t.Call("argmin" | "argmax" | "minover" | "maxover" as name, (over, first)), t.Call(other, (same, second)):
            return [[(first, "=", second)]] if (name, over) == (other, same) else []
    lefts, rights = alternatives(site.left), alternatives(site.right)
    if len(lefts) != 2 or len(rights) != 2:
        return []
    return [[(a, "=", b) for a, b in zip(lefts, order, strict=True)] for order in (rights, rights[::-1])]


def _is_only_a_bound(site: Site, outcome: Outcome) -> bool:
    """Small trials pass x + y ≤ 100 and x ≠ 5, which say something else."""
    if outcome.verdict.status == "holds" or site.link.sign == "=" or outcome.is_closed:
        return False
    numbers = [side for side in (site.left, site.right) if not names_in(side)]
    return site.link.sign == "!=" or any(number not in (*evidence.PLAIN_VALUES, build.term(2)) for number in numbers)


def _has_brackets_for_bars(site: Site, context: Context) -> bool:
    """A square matrix is set equal to its determinant, or to a polynomial in its own letters."""
    is_written = isinstance(site.left, t.Matrix) and site.link.sign == "=" and site.right != build.ZERO
    matrix, value = (context.matrix(site.left), context.value(site.right)) if is_written else (None, None)
    if not matrix or len(set(matrix.shape)) > 1 or matrix.order == 1 or not isinstance(value, Scalar):
        return False
    is_polynomial = isinstance(site.right, t.Add) and context.letters(site.left) == context.letters(site.right) != set()
    return is_polynomial or determinant(matrix) == value


def _frees_unknowns(site: Site, context: Context) -> bool:
    """After x = 2, another equation in x starts afresh, unless 2 is plainly put in."""
    used = context.names(site.left, site.right).used
    loose = {key: origin for key in used if (origin := context.origins.get(key)) and origin.loose}
    if context.in_case:
        loose = {key: origin for key, origin in loose.items() if not origin.supposed}
    is_result = not names_in(site.right) and site.right != build.ZERO
    is_worked = is_result and (site.in_chain and not site.is_last or isinstance(site.right, t.Matrix))
    are_data = all(not origin.solved and origin.paragraph == context.paragraph for origin in loose.values())
    is_put_in = is_worked or is_result and are_data and site.cues.mood != "" and not site.cues.supposes
    if not loose or is_put_in and site.cues.mood != "solve" and context.stand(loose):
        return False
    for key in loose:
        context.forget(Sym.from_key(key))
    return True


def of_values(site: Site, outcome: Outcome, context: Context) -> Judgement:
    """The two sides have values, and the relation is false of them."""
    cues, stored = site.cues, outcome.reading.names.used
    if cues.denied or cues.absurd and site.is_last and _is_a_contradiction(site):
        return judged("given", "contradiction")
    if _is_about_sizes(site) or _is_supposed(site, stored, context):
        return CONDITION
    if cues.other_arithmetic:
        return undecided(say("check.modular"))
    if soft := rounding.written_as_equal(site, context) or reductions.written_as_equal(site, context):
        return soft
    if stored and (is_read_off(site.right, context) or is_echo(site.right, context)):
        return FOLLOWS
    if stored and cues.alters and not site.in_chain:
        return undecided(say("check.altered"))
    if found := evidence.against_values(site, outcome, context):
        return found
    if not stored:
        return judged("unchecked", "not-arithmetic", both_values(outcome))
    if not evidence.shows_a_result(site):
        return CONDITION
    context.lapse(stored)
    return judged("unchecked", "other-meaning", both_values(outcome), lines=context.lines_of(stored))


def _is_supposed(site: Site, stored: frozenset[str], context: Context) -> bool:
    """The words take the relation as given, or say it of any matrices at all, as in "if AB = BA"."""
    cues = site.cues
    if not stored:
        return cues.supposes and not site.in_chain and isinstance(site.left, t.Num)
    if cues.is_sought and not site.in_chain:
        return True
    if not evidence.shows_a_result(site):
        return (cues.governed or cues.supposes or cues.general) and not cues.is_alone
    if cues.supposes and not site.in_chain:
        context.lapse(stored)
    return cues.supposes and not site.in_chain


def _is_about_sizes(site: Site) -> bool:
    """(2×3)(3×4) = 2×4 speaks of the shapes of matrices."""
    if not all(isinstance(part, t.Num | t.Mul) for side in (site.left, site.right) for part in walk(side)):
        return False
    left, right = ([part for part in walk(side) if isinstance(part, t.Num)] for side in (site.left, site.right))
    return len(left) == 4 and left[1] == left[2] and right == left[::3]


def _is_a_contradiction(site: Site) -> bool:
    both = site.left, site.right
    is_bare = all(isinstance(side, t.Num | Sym | t.Matrix) for side in both)
    return is_bare or site.cues.governed or build.ZERO in both or site.link.sign != "="


def _of_formulas(site: Site, outcome: Outcome, context: Context) -> Judgement:
    """The relation is no identity. It may be a condition, a consequence of conditions, or a false step."""
    cues = site.cues
    is_given = cues.supposes and not site.in_chain
    is_given = is_given or cues.mood == "if" and site.link.sign != "=" and isinstance(site.left, Sym)
    if not is_given and not cues.is_alone and (found := steps.consequence(site.relation, context, site.in_chain)):
        return found
    if cues.denied or cues.other_arithmetic or _compares_two_things(site, context):
        return CONDITION
    if found := from_determinants(site, context):
        return found
    is_step = cues.is_alone or _is_rewriting(site) or not is_given and evidence.is_carried_out(site, outcome, context)
    if not outcome.failures:
        return undecided(outcome.reading.unknown or outcome.verdict.reason) if is_step else CONDITION
    if not (is_given and cues.mood != "let") and (found := assumptions.granted(site, outcome, context)):
        return found
    if is_given and cues.mood != "let" or cues.is_claim and not is_step and steps.is_premise(site, context):
        return CONDITION
    is_claimed_step = cues.is_claim and not site.in_chain
    found = steps.false_step(site, context) if is_claimed_step else None
    if found := found or evidence.against_formulas(site, outcome, context):
        return steps.consequence(site.relation, context, site.in_chain, thorough=True) or found
    if is_step or cues.is_universal and outcome.is_refuted:
        return _needing_more(outcome)
    return CONDITION if site.in_chain or is_given else steps.false_step(site, context) or CONDITION


def _compares_two_things(site: Site, context: Context) -> bool:
    """|A − E| = |B − E| says the same of two matrices. With parameters in them, it is an equation for those."""
    left, right = (context.names(side).used for side in (site.left, site.right))
    if site.in_chain or len(left - right) != 1 or len(right - left) != 1:
        return False
    (first,), (second,) = left - right, right - left
    return t.substitute(site.left, {Sym.from_key(first): Sym.from_key(second)}) == site.right


def _is_rewriting(site: Site) -> bool:
    """A link of a chain that goes on with a formula, and does not name it or set it to a number."""
    is_named = any(isinstance(side, Sym) or evidence.lists_names(side) for side in (site.left, site.right))
    has_letters = not is_named and bool(names_in(site.left) and names_in(site.right))
    cues = site.cues
    is_stated = cues.supposes and (cues.mood != "let" or not (cues.stacked or cues.names_a_kind))
    return site.in_chain and has_letters and site.link.sign == "=" and not is_stated


def _needing_more(outcome: Outcome) -> Judgement:
    """The step is false as it stands, and nothing shows that to be the writer's slip."""
    is_short = weight(outcome.reading.claims[0]) <= _SHORT
    topics = (*assumptions.USUAL, *assumptions.OF_DATA) if is_short else ()
    if found := searching(partial(assumptions.holding_if, topics, outcome, most=1), _SEARCH):
        return judged("unchecked", "needs-assumption", assumption=found[1])
    if outcome.reading.unknown:
        return undecided(outcome.reading.unknown)
    return judged("unchecked", "needs-assumption", assumption=say("check.is-unwritten"))
