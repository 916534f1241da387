"""A chain of relations: a verdict for each sign, and what the chain tells us for later."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from stepsolve.exact.numbers import symbols
from stepsolve.kernel.compare import term_of
from stepsolve.kernel.scope import Relation
from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, Link
from stepsolve.model.steps import Message
from stepsolve.model.terms import Sym, Term, names_in, walk
from stepsolve.notes.context import Context, is_indexed, letters, sides
from stepsolve.notes.guard import guarded
from stepsolve.notes.judgement import CONDITION, DEFINITION, FOLLOWS, Judgement, Site, judged, undecided
from stepsolve.notes.links import judge_link
from stepsolve.notes.naming import is_name, judge_naming
from stepsolve.notes.notation import Notation
from stepsolve.notes.prose import Cues
from stepsolve.notes.readings import are_consistent, attempt, is_readable, unknown_in
from stepsolve.notes.statements import RELATIONS, has_matrix

_NAMING = ("=", ":=", "approx", "gets")


class Judged(NamedTuple):
    site: Site
    judgement: Judgement


class Chains:
    """Judges the chains of one formula."""

    def __init__(self, context: Context, notation: Notation, troubles: dict[Term, Message]) -> None:
        self.context, self.notation, self.troubles = context, notation, troubles

    def judge(self, written: Chain, cues: Cues) -> list[Judged]:
        """A verdict for each sign that claims or states something. The context does not take them in yet."""
        if cues.mood == "if" and cues.direct:
            self._free_for_supposing(written)
        chain = self.notation.chain(written)
        relating = [link.sign in RELATIONS for link in chain.links]
        equated = not names_in(chain.terms[-1]) and not has_matrix(chain.terms[-1])
        found: list[Judged] = []
        spoiled = False
        for k, (left, link, right) in enumerate(chain.relations()):
            is_last = k + 1 == len(chain.links)
            site = Site(left, link, right, cues, sum(relating) > 1 or cues.continued, is_last, equated and not is_last)
            if not relating[k] and not self._is_finding(site):
                continue
            judgement = guarded(partial(self._link, site, chain, k, found))
            if judgement.verdict == "wrong" and found and guarded(partial(self._resumes, found[-1], site)) is True:
                judgement, spoiled = judged("follows", "resumed"), False
            else:
                spoiled = spoiled or judgement.verdict in ("wrong", "follows")
            found.append(Judged(site, FOLLOWS if spoiled and judgement.is_sound else judgement))
        return found

    def _resumes(self, before: Judged, site: Site) -> bool:
        """a = b = c with only b miswritten is one slip."""
        link = before.site.link
        if before.judgement.verdict != "wrong" or link.sign != site.link.sign or link.sign not in ("=", "to"):
            return False
        across = Link(link.sign, (*link.operations, *site.link.operations) if link.sign == "to" else ())
        return attempt([(before.site.left, link.sign, site.right)], self.context, link=across, most=2).is_sound

    def _free_for_supposing(self, chain: Chain) -> None:
        """ "If a ≠ 1" speaks of a again as an unknown."""
        origins = self.context.origins
        for name in names_in(*chain.terms) if chain.links and chain.links[0].sign != "=" else ():
            if name.key in origins and origins[name.key].loose:
                self.context.forget(name)

    def _is_finding(self, site: Site) -> bool:
        """x → 0 and X ~ N(0, 1) are no steps, but an arrow between matrices is."""
        if site.link.sign not in ("to", "sim"):
            return site.link.sign == "gets" and isinstance(site.left, Sym)
        shown = [
            has_matrix(each) or isinstance(each, t.Text) and "matrix" in each.text for each in (site.left, site.right)
        ]
        return bool(site.link.operations) or all(shown) or any(shown) and bool(self.context.matrix(site.left))

    def _link(self, site: Site, chain: Chain, k: int, before: list[Judged]) -> Judgement:
        context = self.context
        naming = site.link.sign in _NAMING and all(each.judgement is DEFINITION for each in before) and k == len(before)
        if naming and is_name(site.left) and (k == 0 or self._is_new(site.left)):
            shares = (
                self._is_new(site.right) and isinstance(site.right, Sym) and not site.is_last and site.link.sign == "="
            )
            if shares and self._is_new(site.left) or isinstance(site.right, t.Call) and site.right.name == "set":
                return DEFINITION
            return judge_naming(site, self.notation(site.left), context)
        if k == 0:
            if (
                naming
                and isinstance(site.left, t.Apply)
                and unknown_in(self.notation(site.left), context.scope, deep=False)
            ):
                return DEFINITION
            site = replace(site, left=self.notation(site.left))
        if site.link.sign == ":=" or site.link.sign == "=" and self._names_its_right(site):
            return DEFINITION
        if trouble := self.troubles.get(site.left) or self.troubles.get(site.right):
            return (
                undecided(trouble)
                if trouble.key.startswith("limit.")
                else judged("unchecked", "unreadable", why=trouble)
            )
        if k and site.left == build.ZERO and site.link.sign == "=" and before[-1].judgement is CONDITION:
            return self._after_zero(replace(site, left=chain.terms[k - 1]))
        return judge_link(site, context)

    def _is_new(self, term: Term) -> bool:
        loose = isinstance(term, Sym) and term.key in self.context.origins and self.context.origins[term.key].loose
        return isinstance(term, Sym) and (loose or term in self.context.names(term).free)

    def _names_its_right(self, site: Site) -> bool:
        """[1 2; 3 4] = A names the matrix. Two vectors of names and values, side by side, name each entry."""
        free = self.context.names(site.left).free
        if isinstance(site.right, Sym) and site.right in self.context.names(site.right).free:
            return site.right.accent != "bar" and (not free or isinstance(site.left, t.Matrix))
        return False

    def _after_zero(self, site: Site) -> Judgement:
        """… = 0 = …: the writer goes on from the expression that was set to zero."""
        context = self.context
        if attempt([site.relation], context).is_sound:
            return judge_link(site, context)
        both = [(site.left, "=", build.ZERO)], [(site.right, "=", build.ZERO)]
        if attempt(both[1], context, both[0]).is_sound:  # type: ignore[arg-type]
            return judged("suspect", "equations-chained")
        return judge_link(replace(site, equated=False, cues=replace(site.cues, direct=False)), context)

    def learn(self, written: Chain, found: list[Judged], cues: Cues) -> None:
        """Take in the chain's definitions, conditions and wrong values."""
        context, chain = self.context, self.notation.chain(written)
        for left, link, right in chain.relations():
            if link.sign == "in":
                self._member(self.notation(left), right)
        if not found:
            return
        self._remember_matrices(chain, found)
        self._bind(chain, found, cues)
        if stated := conditions_in(found):
            self.state(stated, cues, found)
        for site, judgement in found:
            if judgement.verdict == "unchecked" and not site.in_chain and len(context.restricted) < 100:
                readable = [each for each in (site.left, site.right) if isinstance(each, Sym)]
                context.restricted |= letters(readable)

    def state(self, stated: list[Relation], cues: Cues, found: list[Judged]) -> None:
        context = self.context
        usable = [
            each for each in stated if all(is_readable(x) and not unknown_in(x, context.scope) for x in sides([each]))
        ]
        usable = [each for each in usable if context.names(*sides([each])).free]
        if cues.denied:
            return
        for relation in usable:
            is_property = (
                relation[1] != "=" or len(context.letters(*sides([relation]))) == 1 and _is_of_a_matrix(relation)
            )
            if cues.mood == "if" and not cues.general or cues.mood in ("let", "if") and is_property:
                if not are_consistent([relation], context):
                    context.scope.assumptions.clear()
                context.assume(relation)
                context.supposed += [relation] * (cues.mood == "if")
        verdicts = {each.judgement.verdict for each in found}
        derived = any(each.judgement.code in ("step", "solution") for each in found)
        context.state(usable, derived, slipped=bool(verdicts & {"wrong", "follows"}))

    def _member(self, name: Term, domain: Term) -> None:
        context = self.context
        if isinstance(domain, Sym) and domain.name == "R" or isinstance(domain, t.Pow) and domain.base == Sym("R"):
            size = domain.exponent if isinstance(domain, t.Pow) else None
            domain = t.Call("reals", () if size is None else size.factors if isinstance(size, t.Mul) else (size,))
        if not isinstance(name, Sym):
            return
        if isinstance(domain, t.Call) and domain.name == "reals":
            if name.key not in context.scope.names and len(domain.args) < 3:
                context.assume((name, "in", domain))
        elif len(context.restricted) < 100:
            context.restricted |= letters([name])

    def _remember_matrices(self, chain: Chain, found: list[Judged]) -> None:
        context = self.context
        if not isinstance(chain.terms[-1], t.Matrix | t.Mul) or not (last := context.matrix(chain.terms[-1])):
            return
        if any(link.sign in ("to", "sim") for link in chain.links):
            if any(each.judgement.verdict == "wrong" or each.judgement.code == "inferred-operation" for each in found):
                context.spoiled = [last, *context.spoiled[:3]]
                context.slip(build.call("rank", chain.terms[0]), build.call("rank", chain.terms[-1]))
        elif last.shape[0] == last.shape[1] > 1 and not symbols(*last) and last not in context.squares:
            is_shifted = any(isinstance(each, t.Add) for each in walk(chain.terms[0]))  # A − λE is no new subject
            context.squares = context.squares if is_shifted else [last, *context.squares[:5]]
        context.topics.add("matrix")

    def _bind(self, chain: Chain, found: list[Judged], cues: Cues) -> None:
        """Names in the leading run of equals signs stand for its value."""
        context = self.context
        run = [found[0]]
        for each in found[1:]:
            if (
                each.site.link.sign not in ("=", ":=")
                or run[-1].site.link.sign not in _NAMING[:2]
                or each.site.left != run[-1].site.right
            ):
                break
            run.append(each)
        if run[0].site.link.sign not in _NAMING:
            return
        terms = [run[0].site.left, *(each.site.right for each in run)]
        slip = next((k for k, each in enumerate(run) if each.judgement.verdict in ("wrong", "follows")), None)
        first = run[0].judgement
        is_new = (
            first is DEFINITION
            or first.code in _NEW_VALUES
            or is_name(terms[0])
            and bool(set(context.names(terms[0]).free) & {terms[0]})
            and first is not CONDITION
        )
        is_new = is_new and (
            slip != 0 or first.code in _NEW_VALUES or bool(context.letters(terms[0]) & context.unknowns)
        )
        heads = [terms[0]] if is_name(terms[0]) and is_new else []
        heads += [
            each.site.right
            for each in run
            if each.judgement is DEFINITION
            and self._is_new(each.site.right)
            and (not each.site.is_last or not heads or has_matrix(each.site.left))
        ]
        body = self._value(terms, run, heads, slip)
        sources = context.names(*(each for each in terms if each not in heads)).used
        for head in heads:
            self._define(head, body, sources, len(terms) == len(heads) + 1, cues)
        if slip is not None:
            for term in terms[: slip + 1]:
                if names_in(term) and is_readable(terms[-1]) and not (run[-1].judgement is CONDITION and len(run) == 1):
                    context.slip(term, terms[-2] if run[-1].judgement is CONDITION else terms[-1])
        self._bind_entries(run)

    def _value(self, terms: list[Term], run: list[Judged], heads: list[Term], slip: int | None) -> Term | None:
        """The last term that we can compute with, before any slip and before the chain is set to a constant."""
        context = self.context
        end = slip + 1 if slip else len(terms)
        sets = (
            run[-1].judgement.verdict != "holds"
            and len(terms) > 2
            and terms[-2] not in heads
            and not names_in(terms[-1])
        )
        if (
            sets
            and end == len(terms)
            and context.names(terms[-2]).free
            and (terms[-1] == build.ZERO or isinstance(terms[0], t.Apply))
        ):
            end -= 1
        for each in reversed(terms[:end]):
            if each not in heads and is_readable(each) and not unknown_in(each, context.scope):
                return each
        return None

    def _define(self, head: Term, body: Term | None, sources: frozenset[str], is_direct: bool, cues: Cues) -> None:
        context = self.context
        name = head.head if isinstance(head, t.Apply) else head
        assert isinstance(name, Sym)
        if body is not None and name.key in context.names(body).used and not context.names(body).free:
            value = context.value(body)  # an update, such as w = w − 0.1g
            body = None if value is None else term_of(value, context.scope)
        names = context.names(body or build.ZERO)
        is_circular = name in names.free or bool({name.key, f"{name.key}()"} & names.used)
        is_entry = not is_indexed(name) and any(map(is_indexed, _unbound(body or build.ZERO)))  # A = (aᵢⱼ)
        if body is None or is_circular or is_entry or cues.denied:
            context.forget(name)
            return
        is_number = isinstance(head, Sym) and not names.free and not context.matrix(body)
        loose = (
            is_number
            and is_direct
            and not names_in(body)
            and (not name.sub or name.name in "xyz")
            and not name.name.isupper()
        )
        supposed = isinstance(head, Sym) and cues.mood == "if" and not context.matrix(body)
        context.define(head, body, sources, loose or supposed and not name.sub, supposed)

    def _bind_entries(self, run: list[Judged]) -> None:
        """(x, y) = (1, 2) gives each name its value."""
        head, context = run[0].site.left, self.context
        if not isinstance(head, t.Matrix) or run[0].judgement.verdict == "wrong":
            return
        names = [each for row in head.rows for each in row]
        value = context.matrix(run[-1].site.right)
        if value and not symbols(*value) and len(names) == len(list(value)) and all(map(self._is_new, names)):
            for name, entry in zip(names, value, strict=True):
                context.define(name, term_of(entry, context.scope))


_NEW_VALUES = (
    "solution",
    "step",
    "eigenvalue",
    "eigenvector",
    "not-a-solution",
    "not-an-eigenvalue",
    "not-an-eigenvector",
    "other-eigenvalue",
)


def _unbound(term: Term) -> list[Sym]:
    """The names that stand in no sum."""
    if isinstance(term, Sym | t.Big):
        return [term] if isinstance(term, Sym) else []
    return [name for each in t.children(term) for name in _unbound(each)]


def conditions_in(found: list[Judged], namings: bool = False) -> list[Relation]:
    """The relations that are not identities, and so say something about their unknowns."""
    return [
        site.relation
        for site, judgement in found
        if site.link.sign in RELATIONS[2:7] or site.link.sign == "="
        if judgement is CONDITION
        or judgement.code in ("step", "does-not-follow", "moved-without-sign")
        or judgement.verdict in ("follows", "wrong")
        and not site.in_chain
        and judgement.code in ("carried-on", "sign")
        or judgement is FOLLOWS
        and site.is_last
        and site.right == build.ZERO
        or namings
        and judgement is DEFINITION
    ]


def _is_of_a_matrix(relation: Relation) -> bool:
    return any(
        isinstance(each, t.Call | t.Pow)
        and any(x.name.isupper() or getattr(each, "name", "") in ("transpose", "norm") for x in names_in(each))
        for side in sides([relation])
        for each in walk(side)
    )
