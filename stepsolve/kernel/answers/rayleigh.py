"""The extremes of a quotient of two quadratic forms."""

from stepsolve.kernel.core.citing import Place, checks, required
from stepsolve.kernel.theorems.rayleigh import require_quotient, require_rank_one
from stepsolve.model.theorems.rayleigh import Quotient, RankOne
from stepsolve.questions.rayleigh import ExtremeQuotient


@checks(ExtremeQuotient)
def _(goal: ExtremeQuotient, answer: Quotient | RankOne, at: Place) -> None:
    if isinstance(answer, RankOne):
        require_rank_one(answer, at)
    else:
        require_quotient(required(answer, Quotient, "a quotient"), at)
