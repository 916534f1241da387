"""Which facts about a matrix can be read off a matrix that stands in for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepsolve.meaning.letters import put
from stepsolve.meaning.setting import Setting, is_function_of
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.terms import Term, substitute

_OF_EIGENVALUES = ("invertible", "repeated-eigenvalue", "distinct-eigenvalues")


def diagonal(values: Sequence[Term]) -> Term:
    return b.matrix([value if i == j else 0 for j in range(len(values))] for i, value in enumerate(values))


@dataclass(frozen=True)
class StandIn:
    """The ``matrix`` has the eigenvalues of the ``subject``. It may be similar to it, even orthogonally."""

    subject: Term
    matrix: Term
    is_similar: bool
    is_orthogonal: bool

    @staticmethod
    def of(source: f.Fact, subject: Term, facts: Sequence[f.Fact]) -> "StandIn | None":
        """From a list of eigenvalues or a similar matrix, and whatever the facts say of the subject's kind."""
        is_symmetric = f.Property(subject, "symmetric") in facts
        match source:
            case f.Spectrum(own, values) if own == subject:
                is_similar = is_symmetric or f.Property(subject, "diagonalizable") in facts
                return StandIn(subject, diagonal(values), is_similar, is_symmetric)
            case f.Pair(left, right, "similar", True) if subject in (left, right):
                return StandIn(subject, right if subject == left else left, True, False)
        return None

    def version_of(self, fact: f.Fact, setting: Setting, facts: Sequence[f.Fact]) -> f.Fact | None:
        """The same fact about the stand-in, if the two hold together. The facts may define names by the subject."""
        definitions = setting.definitions(facts, kept=[self.subject])
        opened = f.with_terms(fact, lambda term: put(term, definitions))
        subject = put(self.subject, definitions)
        sides = [side for side in f.terms_of(opened) if setting.arrays_in(side) or setting.shape(side)]
        # A similar matrix is itself one side of the fact, as in tr A = tr B.
        sides = [side for side in sides if not is_function_of(side, self.matrix, setting, self.is_similar)]
        if not (sides and all(is_function_of(side, subject, setting, self.is_similar) for side in sides)):
            return None
        return (
            f.with_terms(opened, lambda term: substitute(term, {subject: self.matrix}))
            if self._keeps(fact, setting)
            else None
        )

    def _keeps(self, fact: f.Fact, setting: Setting) -> bool:
        match fact:
            case f.Value() | f.Relation():
                return setting.is_scalar(fact) or self.is_similar and len(setting.arrays_of(fact)) == 1
            case f.Property(_, "diagonalizable"):
                return self.is_similar
            case f.Property(_, "symmetric" | "positive-definite" | "orthogonal") | f.Inertia():
                return self.is_orthogonal
            case f.Property(_, quality):
                return quality in _OF_EIGENVALUES
        return isinstance(fact, f.Spectrum | f.Eigenvalue)
