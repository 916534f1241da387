"""From facts to facts: the steps of algebra and of logic by which ``find`` goes on."""

from dataclasses import dataclass
from typing import ClassVar

from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.facts import Fact, Independence, Pair, Property, Relation, Solutions, in_words, terms_of
from stepsolve.model.records import terms_in
from stepsolve.model.steps import Message, say, strung
from stepsolve.model.terms import Call, Matrix, Sym, Term, walk

_TESTS = (
    "similar", "congruent", "diagonalizable", "positive-definite", "repeated-eigenvalue", "distinct-eigenvalues",
    "none", "some", "one", "infinite",
)  # fmt: skip


def is_bulky(fact: Fact) -> bool:
    """Whether a matrix is written out in it, so that it does not fit into a sentence."""
    return any(isinstance(part, Matrix) and not part.inline for term in terms_of(fact) for part in walk(term))


def _equation(fact: Fact) -> Message:
    return say("find.the-equation") if is_bulky(fact) else say("find.spaced", what=in_words(fact))


def _condition(fact: Fact) -> Message:
    return say("find.the-condition") if is_bulky(fact) else say("find.quoted", what=in_words(fact))


def _is_displayed(fact: Fact) -> bool:
    return isinstance(fact, Relation) and (is_bulky(fact) or len(fact.chain.links) > 1)


@dataclass(frozen=True)
class Inference(Theorem):
    """Wherever the premises hold, so do the conclusions. Each premise must be known by then."""

    premises: tuple[Fact, ...]
    conclusions: tuple[Fact, ...]
    law: ClassVar[str] = ""

    @property
    def displayed(self) -> list[System]:
        """The conclusions that stand under the sentence."""
        own = filter(_is_displayed, self.conclusions)
        return [System((fact.chain,)) for fact in own if isinstance(fact, Relation)]

    def reason(self) -> Message | None:
        return say(f"law.{self.law}") if self.law else None

    def lead(self) -> Message:
        said, law = [in_words(fact) for fact in self.premises if not is_bulky(fact)], self.reason()
        is_shown_above = any(is_bulky(fact) and isinstance(fact, Relation) for fact in self.premises)
        key = "find.since" + "-facts" * bool(said) + "-law" * bool(law)
        key += "-above" * (is_shown_above and not said)
        return say(key, premises=strung(said) if said else "", law=law or "")

    def words(self) -> Message:
        inline = [in_words(fact) for fact in self.conclusions if not _is_displayed(fact)]
        key = "find.so" + "-inline" * bool(inline) + "-displayed" * bool(self.displayed)
        return say(key, lead=self.lead(), results=strung(inline) if inline else "")


@dataclass(frozen=True)
class Given(Theorem):
    """The facts of the problem hold."""


@dataclass(frozen=True)
class MatrixOfForm(Inference):
    """A quadratic form is xᵀAx for just one symmetric A."""

    form: Sym

    def lead(self) -> Message:
        return say("find.matrix-of-form", form=self.form)


@dataclass(frozen=True)
class Means(Inference):
    """The conclusions are part of what the one premise means."""


@dataclass(frozen=True)
class Follows(Inference):
    """Each sign of each conclusion follows from the premises by the algebra of matrices and of real numbers."""

    wording: str = ""  # the message "law.<wording>", which names the chief law that is used

    def reason(self) -> Message | None:
        return say(f"law.{self.wording}") if self.wording else None


@dataclass(frozen=True)
class Multiplied(Inference):
    """The first premise, multiplied on the left and on the right and rearranged, is the conclusion."""

    left: Term | None = None
    right: Term | None = None

    def lead(self) -> Message:
        sides = [
            say(f"find.on-{side}", factor=own) for side, own in (("left", self.left), ("right", self.right)) if own
        ]
        equation = _equation(self.premises[0])
        parts = (part for term in terms_in((self.premises[0], self.left, self.right)) for part in walk(term))
        has_adjugate = any(isinstance(part, Call) and part.name == "adj" for part in parts)
        return say(
            "find.multiplied" if sides else "find.rearranged",
            equation=equation,
            sides=sides,
            using=say("find.by-adjugate") if has_adjugate else "",
        )


@dataclass(frozen=True)
class Determinants(Inference):
    """Equal square matrices have equal determinants, and |AB| = |A||B|."""

    def lead(self) -> Message:
        equation = _equation(self.premises[0])
        return say("find.determinants", equation=equation)


@dataclass(frozen=True)
class Cancelled(Inference):
    """If the columns of F are independent, then FX = FY just when X = Y."""

    factor: Term
    law = "cancelled"


@dataclass(frozen=True)
class Solved(Inference):
    """The conditions on real numbers follow from the premises. From here on, a letter that they solve has its value."""

    def lead(self) -> Message:
        said = [in_words(fact) for fact in self.premises if not is_bulky(fact)]
        return say("find.solved", premises=strung(said)) if said else say("find.since")


@dataclass(frozen=True)
class Candidates(Theorem):
    """The premises leave no other possibility than these."""

    premises: tuple[Fact, ...]
    alternatives: tuple[System, ...]

    def words(self) -> Message:
        said = strung(list(map(in_words, self.premises)))
        return say("find.candidates", premises=said, alternatives=strung(list(self.alternatives), "find.or"))


@dataclass(frozen=True)
class Examined(Theorem):
    """The fact is known. The sentence gives the test for facts of its kind."""

    fact: Fact

    def words(self) -> Message:
        match self.fact:
            case Pair(kind=kind) | Property(quality=kind) | Solutions(count=kind) if kind in _TESTS:
                test: Message | str = say(f"test.{kind}")
            case _:
                test = say("test.independent") if isinstance(self.fact, Independence) else ""
        return say("find.examine", fact=_condition(self.fact), test=test)


@dataclass(frozen=True)
class Amounts(Theorem):
    """In this case, a known fact about matrices with entries holds just when the conditions do."""

    fact: Fact
    conditions: tuple[Chain, ...]

    def words(self) -> Message:
        fact = _condition(self.fact)
        if len(self.conditions) == 1:
            return say("find.amounts-inline", fact=fact, conditions=System(self.conditions))
        return say("find.amounts" if self.conditions else "find.fits", fact=fact)


@dataclass(frozen=True)
class Impossible(Theorem):
    """The known premises cannot hold together in this case."""

    premises: tuple[Fact, ...]

    def words(self) -> Message:
        said = list(map(_condition, self.premises))
        return say("find.impossible-together" if said[1:] else "find.impossible", facts=strung(said))


@dataclass(frozen=True)
class AllSolutions(Inference):
    """Linear equations with known coefficients have just these solutions, where the fresh ``constants`` are free."""

    constants: tuple[Sym, ...] = ()

    def lead(self) -> Message:
        return say("find.general", constants=list(self.constants)) if self.constants else say("find.since")


@dataclass(frozen=True)
class NoSolution(Theorem):
    """The known equations are linear in the unknown, and r(A) < r(A, b)."""

    equations: tuple[Fact, ...]
    unknown: Sym

    def words(self) -> Message:
        return say("find.no-solution", unknown=self.unknown)


@dataclass(frozen=True)
class Lettered(Inference):
    """The entries of a matrix may be called by fresh letters."""

    def lead(self) -> Message:
        return say("find.lettered")


@dataclass(frozen=True)
class Named(Inference):
    """A fresh name may stand for an array."""

    def lead(self) -> Message:
        return say("find.named")


@dataclass(frozen=True)
class Chosen(Inference):
    """Where one solution is asked for, any values may be tried."""

    def lead(self) -> Message:
        return say("find.chosen")
