"""Orthogonal vectors, which may have any lengths, and a best approximation, which may be one of many."""

from itertools import combinations

from stepsolve.grading.marking import Paper, as_near, judges, need
from stepsolve.grading.near import Near


def _need_directions(paper: Paper, name: str) -> Near:
    """Each vector is a multiple of ours, other than zero."""
    ours = list(map(as_near, paper.ours["orthogonal"]))
    need(ours, "grade.does-not-exist", name=name)
    theirs = paper.vectors(name, ours[0].shape[0])
    need(theirs.shape[1] == len(ours), "grade.count", found=theirs.shape[1], wanted=len(ours))
    need(theirs.has_independent_columns, "grade.dependent", name=name)
    for k, own in enumerate(ours):
        vector = theirs.columns([k])
        paper.need_zero(vector @ own.T - own @ vector.T, "grade.column", name=name, column=k + 1)
    return theirs


@judges("orthogonalize", "orthogonal")
def orthogonal(paper: Paper) -> None:
    _need_directions(paper, "orthogonal")


@judges("orthogonalize", "orthonormal")
def orthonormal(paper: Paper) -> None:
    paper.need_orthonormal(_need_directions(paper, "orthonormal"), "orthonormal")


@judges("lowrank", "approximation")
def approximation(paper: Paper) -> None:
    ours, theirs = paper.our("approximation"), paper.their("approximation", paper.matrix.shape)
    if paper.ours["unique"]:
        paper.need_equal(theirs, ours, "approximation")
        return
    gap, error = Near.column(paper.matrix - theirs), paper.our("error")
    paper.need_zero(gap.adjoint @ gap - error @ error, "grade.not-best", name="approximation")
    choices = combinations(range(theirs.shape[1]), paper.goal.k + 1)
    need(
        not any(theirs.columns(list(own)).has_independent_columns for own in choices),
        "grade.not-best",
        name="approximation",
    )
