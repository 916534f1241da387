"""Decide what one sign claims, and whether that is so."""

from dataclasses import replace

from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.steps import say
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.explain import laws
from stepsolve.notes.explain.differences import explained, one_edit, term_factor
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.readings import Outcome, attempt
from stepsolve.notes.interpret.rewriting import alternatives
from stepsolve.notes.interpret.unknowns import is_readable, unknown_in
from stepsolve.notes.judge import excuses, integrals, reductions, rounding, steps
from stepsolve.notes.judge.determinants import from_determinants
from stepsolve.notes.judge.judgement import CONDITION, FOLLOWS, Judgement, Site, accepted, judged, undecided
from stepsolve.notes.judge.slips import follows_from_slips, is_read_off

_PLAIN_VALUES = (build.ZERO, build.ONE, build.IDENTITY, build.ZERO_MATRIX)


def judge_link(site: Site, context: Context) -> Judgement:
    if not is_readable(site.left) or not is_readable(site.right):
        return undecided(say("value.constant-dots"))
    if site.link.sign in ("to", "sim"):
        return reductions.judge_reduction(site, context)
    if site.link.sign == "approx":
        return rounding.judge_approximation(site, context)
    if found := integrals.judge_antiderivative(site, context):
        return found
    for parts in _in_parts(site):
        outcomes = [attempt([each], context, most=2) for each in parts]
        if all(each.is_sound for each in outcomes):
            return accepted(max(outcomes, key=lambda each: each.verdict.status))
    outcome = attempt([site.relation], context, link=site.link)
    if outcome.verdict.failure == "operation":  # the values agree, but the label does not lead from one to the other
        return reductions.judge_label(site, outcome, context)
    if outcome.is_sound and not _is_only_a_bound(site, outcome):
        return accepted(outcome)
    if outcome.is_refuted and follows_from_slips(site, context):
        return FOLLOWS
    if outcome.is_refuted and _frees_unknowns(site, outcome, context):
        return judge_link(site, context)
    if outcome.is_closed:
        return _without_unknowns(site, outcome, context) if outcome.is_refuted else _not_decided(site, outcome)
    return _with_unknowns(site, outcome, context)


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
    return [[(a, "=", b) for a, b in zip(lefts, each, strict=True)] for each in (rights, rights[::-1])]


def _is_only_a_bound(site: Site, outcome: Outcome) -> bool:
    """Small trials pass x + y ≤ 100 and x ≠ 5, which say something else."""
    if outcome.verdict.status == "holds" or site.link.sign == "=" or outcome.is_closed:
        return False
    numbers = [each for each in (site.left, site.right) if not names_in(each)]
    return site.link.sign == "!=" or any(each not in (*_PLAIN_VALUES, build.term(2)) for each in numbers)


def _not_decided(site: Site, outcome: Outcome) -> Judgement:
    is_condition = outcome.reading.unknown and not site.in_chain
    return CONDITION if is_condition else undecided(outcome.verdict.reason)


def _frees_unknowns(site: Site, outcome: Outcome, context: Context) -> bool:
    """After x = 2, another equation in x starts afresh, unless the words or the form show that 2 is put in."""
    used = context.names(site.left, site.right).used
    loose = [key for key in used if key in context.origins and context.origins[key].loose]
    if context.in_case or not outcome.is_closed:
        loose = [key for key in loose if not context.origins[key].supposed]
    near = all(context.paragraph - context.origins[key].paragraph <= 1 for key in loose)
    cues, numbers = site.cues, not names_in(site.right)
    puts_in = numbers and (site.in_chain and not site.is_last or isinstance(site.right, t.Matrix) and near)
    concludes = near and (
        cues.mood == "so" or cues.mood in ("if", "let") and not cues.direct and site.right != build.ZERO
    )
    if not loose or cues.mood != "solve" and (puts_in or concludes and numbers):
        return False
    for key in loose:
        context.forget(Sym.from_key(key))
    return True


def _without_unknowns(site: Site, outcome: Outcome, context: Context) -> Judgement:
    """The two sides have values, and the relation is false of them."""
    cues = site.cues
    if cues.denied or cues.absurd and site.is_last and _is_a_contradiction(site):
        return judged("given", "contradiction")
    if _is_about_sizes(site):
        return CONDITION
    if cues.other_arithmetic:
        return undecided(say("check.modular"))
    if soft := rounding.written_as_equal(site, context) or reductions.written_as_equal(site, context):
        return soft
    if outcome.reading.names.used:
        if is_read_off(site.right, context):
            return FOLLOWS
        if (general := attempt([site.relation], Context())).is_sound and not general.is_closed:
            return accepted(general)
        if not _is_about_the_example(site, context):
            return CONDITION
        if cues.alters and not site.in_chain and isinstance(site.right, t.Num):
            return undecided(say("check.altered"))
    elif cues.mood == "if" and cues.direct and not site.in_chain and isinstance(site.left, t.Num):
        return CONDITION
    return explained(site, outcome, context)


def _is_about_sizes(site: Site) -> bool:
    """(2×3)(3×4) = 2×4 speaks of the shapes of matrices."""
    if not all(isinstance(each, t.Num | t.Mul) for side in (site.left, site.right) for each in walk(side)):
        return False
    left, right = ([each for each in walk(side) if isinstance(each, t.Num)] for side in (site.left, site.right))
    return len(left) == 4 and left[1] == left[2] and right == left[::3]


def _is_a_contradiction(site: Site) -> bool:
    both = site.left, site.right
    return (
        all(isinstance(each, t.Num | Sym | t.Matrix) for each in both)
        or site.cues.governed
        or build.ZERO in both
        or site.link.sign != "="
    )


def _is_about_the_example(site: Site, context: Context) -> bool:
    """Whether the names mean the values that they were given, or any matrices at all, as in "if AB = BA"."""
    cues, used = site.cues, context.names(site.left, site.right).used
    supposes = cues.mood in ("if", "let", "solve") and cues.direct
    shows_numbers = any(not names_in(each) and each not in _PLAIN_VALUES for each in (site.left, site.right))
    if shows_numbers:
        return site.in_chain or not supposes or isinstance(site.right, t.Matrix) and cues.mood == "let"
    if cues.governed or supposes or cues.for_all is not None or cues.general:
        return False
    age = min((context.paragraph - context.origins[key].paragraph for key in used if key in context.origins), default=0)
    return cues.mood == "so" and age <= 3 or cues.is_wordless or age == 0 and cues.mood in ("", "let")


def _with_unknowns(site: Site, outcome: Outcome, context: Context) -> Judgement:
    """The relation is no identity. It may be a condition, a consequence of conditions, or a false claim."""
    cues = site.cues
    supposes = cues.mood in ("if", "let", "solve") and cues.direct and not site.in_chain
    supposes = supposes or cues.mood == "if" and site.link.sign != "=" and isinstance(site.left, Sym)
    if not supposes and not cues.is_claim and (found := steps.consequence(site.relation, context, site.in_chain)):
        return found
    if cues.denied or cues.other_arithmetic:
        return CONDITION
    if found := from_determinants(site, context):
        return found
    if not outcome.is_refuted:
        is_claim = (
            cues.for_all is not None
            or site.in_chain
            and _is_rewriting(site, outcome)
            or _evaluates(site, outcome, context)
        )
        return undecided(outcome.verdict.reason) if is_claim and not outcome.is_sound else CONDITION
    if not (supposes and cues.mood != "let") and (found := excuses.granted(site, outcome, context)):
        return found
    governed = cues.governed or "fallacies" in context.topics or cues.mood == "solve" or supposes and cues.mood == "if"
    law = (
        None
        if governed and not site.in_chain or site.equated and _is_word(site.left)
        else laws.broken(site, outcome, context)
    )
    if law and (not supposes or cues.names_a_kind) or _is_claimed(site, outcome, context):
        if not cues.is_claim and steps.may_follow(site.relation, context):
            return undecided(say("check.under-conditions"))
        return excuses.doubted(site, outcome, context, law) or law or explained(site, outcome, context)
    if not governed and not supposes and (found := _near_miss(site, outcome, context)):
        return found
    return CONDITION if supposes or site.in_chain else steps.false_step(site, context) or CONDITION


def _is_claimed(site: Site, outcome: Outcome, context: Context) -> bool:
    cues, reading = site.cues, outcome.reading
    if cues.for_all is not None:
        free = reading.letters(site.left, site.right)
        if not cues.for_all and not isinstance(site.left, Sym) or free <= cues.for_all or cues.is_claim:
            return True
    return _evaluates(site, outcome, context) or site.in_chain and _is_rewriting(site, outcome)


def _is_rewriting(site: Site, outcome: Outcome) -> bool:
    """Whether a link of a chain goes on with the same names, and does not bring in a fact from outside."""
    claim = outcome.reading.claims[0]
    left, right = outcome.reading.letters(claim[0]), outcome.reading.letters(claim[2])
    if not left or not right or isinstance(site.left, Sym) or site.link.sign == "!=":
        return False
    if outcome.reading.unknown:
        return site.link.sign == "=" and not any(isinstance(each, t.Apply) for each in (site.left, site.right))
    if _shifts_an_index(site) or _uses_a_convention(site):
        return False
    if _is_word(site.left) and _is_word(site.right) or site.cues.mood == "if" and site.cues.direct:
        return False
    if site.link.sign != "=" and isinstance(site.right, Sym):
        return False
    is_fixed = not outcome.verdict.point or bool(outcome.reading.names.used)  # no equation to solve looks so
    if site.equated and not is_fixed and not any(map(_is_unopened, walk(site.left))):
        return False
    return right == left or right < left and not outcome.reading.scope.shapes


def _shifts_an_index(site: Site) -> bool:
    """From aₙ₋₁ to aₙ₋₂: the step uses a recurrence."""
    left, right = ({each for each in names_in(side) if each.sub} for side in (site.left, site.right))
    return any(isinstance(index, t.Add) for each in left ^ right for index in each.sub)


def _uses_a_convention(site: Site) -> bool:
    """Kronecker's δᵢⱼ is summed away, or a bias becomes term 0 of a sum."""
    gone = set(names_in(site.left)) - set(names_in(site.right))
    left, right = (
        any(isinstance(each, t.Big) and each.lower == build.ZERO for each in walk(side))
        for side in (site.left, site.right)
    )
    return any(each.name == "δ" and len(each.sub) == 2 or each.key == "b" and right and not left for each in gone)


def _is_word(term: Term) -> bool:
    """A short product of names, such as AᵀA: between two of those stands a property, not a calculation."""
    parts = list(walk(term))
    plain = all(
        isinstance(each, Sym | t.Mul | t.Pow | t.Num | t.Neg | t.Const) or getattr(each, "name", "") == "transpose"
        for each in parts
    )
    opens = any(isinstance(each, t.Pow | t.Call) and isinstance(t.children(each)[0], t.Mul) for each in parts)
    return (
        plain
        and not opens
        and any(each.name.isupper() for each in names_in(term))
        and sum(isinstance(x, Sym) for x in parts) <= 4
    )


def _is_unopened(term: Term) -> bool:
    """Something that a next line would open: a bracket, a sum, a determinant, or a polynomial to factor."""
    if isinstance(term, t.Mul):
        return any(isinstance(each, t.Add) for each in term.factors)
    return (
        isinstance(term, t.Pow | t.Big | t.Deriv | t.Matrix) or isinstance(term, t.Call) and term.name in ("abs", "det")
    )


def _evaluates(site: Site, outcome: Outcome, context: Context) -> bool:
    """Whether the left side is an operation waiting to be carried out, and the right side could be its result."""
    cues, reading = site.cues, outcome.reading
    if site.link.sign != "=" or cues.mood in ("if", "solve") and cues.direct and not site.in_chain:
        return False
    if unknown_in(site.left, context.scope) or unknown_in(site.right, context.scope):
        return False
    if cues.sets_a_problem and not site.in_chain:
        return False
    left, right = reading.letters(site.left), reading.letters(site.right)
    is_constant = not context.names(site.right).free and (outcome.verdict.point or site.right == build.ZERO)
    if not right <= left or is_constant and not _is_constant_claim(site):
        return False
    explicit = any(
        isinstance(each, t.Matrix) or isinstance(each, Sym) and context.matrix(each) for each in walk(site.left)
    )
    for part in walk(site.left):
        match part:
            case t.Deriv() | t.Integral() | t.Limit() | t.Apply(Sym(accent="prime")):
                return part == site.left or not any(
                    isinstance(x, Sym) and x.key in context.scope.names for x in t.children(site.left)
                )
            case t.Big(_, index, _, _, body) if part == site.left and names_in(body) in ([], [index]):
                return True
            case t.Call("ln" | "log", (t.Big("prod"),)) if part == site.left and right:
                return True
            case t.Call("abs" | "det") if explicit and not isinstance(site.right, Sym):
                return True
    shown = (
        site.right.factors[-1]
        if isinstance(site.right, t.Mul) and not context.matrix(site.right.factors[0])
        else site.right
    )
    has_arrays = any(each.key in reading.scope.shapes or context.matrix(each) for each in names_in(site.right))
    is_polynomial = isinstance(site.right, t.Add) and not has_arrays  # AX = A + X is an equation
    is_result = isinstance(shown, t.Matrix) and len(shown.rows[0]) > 1 or is_polynomial
    is_operation = (
        not isinstance(site.left, t.Matrix | Sym | t.Add)
        or isinstance(site.left, t.Add)
        and isinstance(shown, t.Matrix)
    )
    return explicit and is_result and right == left and is_operation


def _is_constant_claim(site: Site) -> bool:
    return isinstance(site.left, t.Limit) and site.cues.mood not in ("let", "if", "solve")


def _near_miss(site: Site, outcome: Outcome, context: Context) -> Judgement | None:
    """(a−b)² = a² − 2ab − b² is not claimed for all values, but one sign would make it true for all."""
    letters = outcome.reading.letters
    opens = isinstance(site.right, t.Add) and any(
        isinstance(each, t.Pow | t.Big | t.Mul) and any(isinstance(x, t.Add) for x in t.children(each))
        for each in walk(site.left)
    )
    if site.link.sign != "=" or not opens or letters(site.left) != letters(site.right):
        return None
    found = one_edit(site, context) or term_factor(site, context)
    return found and replace(found, verdict="suspect", details=(*found.details, say("check.if-identity")))
