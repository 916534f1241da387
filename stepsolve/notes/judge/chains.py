"""A chain of relations: a verdict for each sign."""

from dataclasses import replace
from functools import partial

from stepsolve.model import build
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, Link
from stepsolve.model.steps import Message
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.notes.attempts import attempt
from stepsolve.notes.guard import guarded
from stepsolve.notes.interpret.context import Context
from stepsolve.notes.interpret.notation import Notation
from stepsolve.notes.interpret.unknowns import is_defined
from stepsolve.notes.judge.learning import NAMING, learn
from stepsolve.notes.judge.links import judge_link
from stepsolve.notes.judge.naming import is_name, judge_naming
from stepsolve.notes.judge.patterns import judge_pattern
from stepsolve.notes.judgement import CONDITION, DEFINITION, FOLLOWS, Judged, Judgement, Site, judged, undecided
from stepsolve.notes.read.prose import Cues
from stepsolve.notes.read.statements import RELATIONS, has_matrix


class Chains:
    """Judges the chains of one formula."""

    def __init__(self, context: Context, notation: Notation, troubles: dict[Term | int, Message]) -> None:
        self.context, self.notation, self.troubles = context, notation, troubles

    def judge(self, written: Chain, cues: Cues) -> list[Judged]:
        """A verdict for each sign that claims or states something. The context does not take them in yet."""
        if cues.mood == "if" and cues.direct:
            self._free_for_supposing(written)
        self._free_for_new_values(written)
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
            as_written = replace(site, left=written.terms[k], right=written.terms[k + 1])
            of_pattern = guarded(partial(judge_pattern, as_written, self.notation, self.context))
            is_settled = of_pattern and of_pattern.verdict != "unchecked"
            judgement = of_pattern if of_pattern and is_settled else guarded(partial(self._link, site, chain, k, found))
            if judgement.verdict == "wrong" and found and guarded(partial(self._resumes, found[-1], site)) is True:
                judgement, spoiled = judged("follows", "resumed"), False
            else:
                spoiled = spoiled or judgement.is_spoiled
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
        """The words "if a ≠ 1" speak of a again as an unknown."""
        origins = self.context.origins
        for name in names_in(*chain.terms) if chain.links and chain.links[0].sign != "=" else ():
            if name.key in origins and origins[name.key].loose:
                self.context.forget(name)

    def _free_for_new_values(self, chain: Chain) -> None:
        """λ₁ = λ₂ = 3 gives both names a value, whatever they had."""
        *names, value = chain.terms
        if len(names) < 2 or names_in(value) or any(link.sign != "=" for link in chain.links):
            return
        if all(isinstance(name, Sym) and name.key in self.context.origins for name in names[1:]):
            is_other = any(self.context.value(name) != self.context.value(value) for name in names)
            are_numbers = all(isinstance(name, Sym) and not self.context.names(name).free for name in names[1:])
            for name in names_in(*names) if is_other and are_numbers and isinstance(names[0], Sym) else ():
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
        naming = site.link.sign in NAMING and all(each.judgement is DEFINITION for each in before) and k == len(before)
        if naming and is_name(site.left) and (k == 0 or self.context.is_new(site.left)):
            shares = (
                self.context.is_new(site.right)
                and isinstance(site.right, Sym)
                and not site.is_last
                and site.link.sign == "="
            )
            if shares and self.context.is_new(site.left) or isinstance(site.right, t.Call) and site.right.name == "set":
                return DEFINITION
            return judge_naming(site, self.notation(site.left), context)
        if k == 0:
            site = replace(site, left=self.notation(site.left))
        if site.link.sign == ":=" or site.link.sign == "=" and self._names_its_right(site):
            return DEFINITION
        if trouble := next(filter(None, map(self.troubles.get, (site.left, site.right, site.link.at))), None):
            if k == 0 and naming and self._gives_a_value(site, CONDITION):
                return DEFINITION
            return (
                undecided(trouble)
                if trouble.key.startswith("limit.")
                else judged("unchecked", "unreadable", why=trouble)
            )
        if k and site.left == build.ZERO and site.link.sign == "=" and before[-1].judgement is CONDITION:
            return self._after_zero(replace(site, left=chain.terms[k - 1]))
        found = judge_link(site, context)
        return DEFINITION if k == 0 and naming and self._gives_a_value(site, found) else found

    def _gives_a_value(self, site: Site, found: Judgement) -> bool:
        """p(y|m) = … or E[X] = … says what something unknown is, if it does not follow from what was said."""
        is_open = found is CONDITION or found.verdict == "unchecked" and found.code != "past-limit"
        return is_open and isinstance(site.left, t.Apply) and not is_defined(site.left, self.context.scope)

    def _names_its_right(self, site: Site) -> bool:
        """[1 2; 3 4] = A names the matrix."""
        free = self.context.names(site.left).free
        if isinstance(site.right, Sym) and site.right in self.context.names(site.right).free:
            return site.right.accent != "bar" and (not free or isinstance(site.left, t.Matrix))
        return False

    def _after_zero(self, site: Site) -> Judgement:
        """… = 0 = …: the writer goes on from the expression that was set to zero."""
        context = self.context
        if attempt([site.relation], context).is_sound:
            return judge_link(site, context)
        if attempt([(site.right, "=", build.ZERO)], context, [(site.left, "=", build.ZERO)]).is_sound:
            return judged("suspect", "equations-chained")
        return judge_link(replace(site, equated=False, cues=replace(site.cues, direct=False)), context)

    def take(self, written: Chain, cues: Cues) -> list[Judged]:
        """Judge the chain, and let the context take it in."""
        found = self.judge(written, cues)
        if guarded(lambda: learn(self.notation.chain(written), found, cues, self.context)):
            for name in names_in(written.terms[0])[:1]:  # its value was past a limit, so its old one must go
                self.context.forget(name)
        return found
