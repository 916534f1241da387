"""A user's formula for a determinant with ellipses, compared with ours at several orders."""

from stepsolve.grading.marking import Paper, need
from stepsolve.inputs.entries import entry_term, read_letters
from stepsolve.inputs.patterns import with_subscript_n
from stepsolve.kernel.evaluation.orders import agree_at
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Big, Term, names_in, rebuild, walk
from stepsolve.notes.interpret.ellipses import without_dots
from stepsolve.syntax.tokens import ReadError

_FIRST_COUNT, _COUNTS = 3, 12  # a₁a₂⋯aₙ needs no meaning below 3


def need_formula(paper: Paper, name: str) -> None:
    goal, ours = paper.goal, paper.found
    count, source = goal.order.count, paper.theirs[name]
    first = max(ours.least, _FIRST_COUNT)
    try:
        written = entry_term(with_subscript_n(source) if isinstance(source, str) else source)
        (theirs,), _ = read_letters([_with_runs(written)], paper.reader.letters | {"i", "j"})
        _require_known_letters(theirs, paper, name)
        for value in [ours.least] if goal.member else range(first, first + _COUNTS):
            is_right = agree_at(theirs, ours.formula, {} if goal.member else {count: value}, Scope())
            if goal.member:
                need(is_right, "grade.wrong", first=name, place="")
            need(is_right, "grade.at-an-order", name=name, count=count.key, value=value)
    except (ReadError, Undecided, Undefined) as error:
        raise InputError("grade.unreadable", name=name, why=error.message) from None


def _with_runs(term: Term) -> Term:
    return without_dots(rebuild(term, _with_runs))


def _require_known_letters(theirs: Term, paper: Paper, name: str) -> None:
    indices = [part.index for part in walk(theirs) if isinstance(part, Big)]
    known = {letter.name for letter in names_in(*terms_in(paper.goal), *indices)}
    if strangers := sorted({letter.name for letter in names_in(theirs)} - known):
        raise InputError("grade.other-letter", name=name, letters=strangers)
