"""Read eigenvalues, determinants, traces and inertia off a list of eigenvalues, or off a similar matrix."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from stepsolve.exact.calculus import substitute as put_values
from stepsolve.exact.decide import is_real
from stepsolve.exact.numbers import Scalar, product, symbols, total
from stepsolve.meaning.letters import put
from stepsolve.meaning.setting import count_of, is_function_of, measured, rank, shifted
from stepsolve.meaning.spectral import StandIn
from stepsolve.methods.facts import numbers
from stepsolve.methods.facts.board import Board, Move, citing, equal, fewest, is_equation, on
from stepsolve.methods.facts.examiner import Examiner
from stepsolve.methods.facts.tactics.entries import established, working
from stepsolve.methods.facts.tactics.kinds import abstract_squares
from stepsolve.methods.linear.cofactors import multiplied
from stepsolve.methods.parameters.case import Split
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model.terms import Call, Mul, Pow, Term, names_in, substitute
from stepsolve.model.theorems.spectra import HoldsOfStandIn, RankOfSpectrum, SameInertia, StandsIn, Transformed


def _reading(
    board: Board, source: f.Fact, subject: Term, conclusion: f.Fact, wording: str = "", *also: f.Fact
) -> Iterator[Move]:
    """The move that reads the conclusion off the stand-in, with the facts that this takes, if it can be read there."""
    kinds = [f.Property(subject, "symmetric"), f.Property(subject, "diagonalizable")]
    definitions = [own for own in board.of_kind(f.Value) if own.name in board.setting.definitions(board.facts)]
    facts: tuple[f.Fact, ...] = (*definitions, *filter(board.knows, kinds))

    def is_enough(facts: tuple[f.Fact, ...]) -> bool:
        stand_in = StandIn.of(source, subject, facts)
        return bool(stand_in and stand_in.version_of(f.gist(conclusion), board.setting, facts))

    if not board.knows(conclusion) and is_enough(facts):
        yield citing(StandsIn((source, *fewest(facts, is_enough)), (*also, conclusion), subject, wording))


def _functions_of(board: Board, subject: Term) -> list[tuple[Term, Term]]:
    """The other square matrices on the board that are made from this one: as written, and in terms of it."""
    definitions = board.setting.definitions(board.facts, kept=[subject])
    terms = [
        *abstract_squares(board),
        *(own.subject for own in board.of_kind(f.Spectrum) if board.abstract_in(own.subject)),
    ]
    opened = ((own, put(own, definitions)) for own in dict.fromkeys(terms) if own != subject)
    return [(own, formula) for own, formula in opened if is_function_of(formula, subject, board.setting, False)]


def _abstract_spectra(board: Board) -> list[f.Spectrum]:
    return [own for own in board.of_kind(f.Spectrum) if board.abstract_in(own.subject)]


@on(_abstract_spectra)
def measure(board: Board, spectrum: f.Spectrum) -> Iterator[Move]:
    """The determinant, the trace, the rank and the inertia of the matrix itself."""
    matrix, values = spectrum.subject, list(map(board.values.scalar, spectrum.values))
    terms, pen = list(map(board.pen.term, values)), board.pen
    determinant = equal(b.det(matrix), multiplied(terms), pen.factored(product(values)))
    yield from _reading(board, spectrum, matrix, determinant, "determinant")
    if matrix in board.measured("tr") or board.setting.entries:
        trace = equal(b.call("tr", matrix), b.plus(*terms), pen.term(total(values)))
        yield from _reading(board, spectrum, matrix, trace, "trace")
    zeros = sum(not value for value in values)
    if all(board.case.is_nonzero(value) for value in values if value):
        counted, diagonalizable = equal(rank(matrix), len(values) - zeros), f.Property(matrix, "diagonalizable")
        if zeros <= 1:
            yield citing(RankOfSpectrum((spectrum,), (counted,), "rank-simple"))
        elif board.knows(diagonalizable):
            yield citing(RankOfSpectrum((spectrum, diagonalizable), (counted,), "rank-diagonalizable"))
    is_sought = any(own.subject == matrix and own.aspect == "value" for own in board.goal.sought)
    if is_sought and len(set(values)) == 1:
        yield from _reading(board, spectrum, matrix, equal(matrix, b.mul(terms[0], b.IDENTITY)), "scalar-matrix")
    if not symbols(*values) and len(set(values)) == len(values) and not board.has(matrix, "diagonalizable"):
        yield from _reading(board, spectrum, matrix, f.Property(matrix, "distinct-eigenvalues"))
    if board.has(matrix, "symmetric") and all(map(is_real, values)):
        signs = list(map(board.case.sign_of, values))
        inertia = f.Inertia(matrix, b.term(signs.count(1)), b.term(signs.count(-1)))
        yield from _reading(board, spectrum, matrix, inertia, "signs")


@on(_abstract_spectra)
def map_eigenvalues(board: Board, spectrum: f.Spectrum) -> Iterator[Move]:
    subject = spectrum.subject
    stand_in = StandIn.of(spectrum, subject, ())
    assert stand_in

    def of(formula: Term) -> tuple[Term, ...]:
        rows = board.values.rows(substitute(formula, {subject: stand_in.matrix}))
        return tuple(board.pen.term(row[k]) for k, row in enumerate(rows))

    for matrix, formula in _functions_of(board, subject):
        if not board.spectrum(matrix):
            mapped, adjugates = f.Spectrum(matrix, of(formula)), measured([formula], "adj")
            if adjugates:
                determinant = equal(b.det(subject), board.pen.factored(board.values.scalar(b.det(stand_in.matrix))))
                inner = (f.Spectrum(own, of(own)) for own in adjugates if own != matrix)
                yield from _reading(board, spectrum, subject, mapped, "mapped-adjugate", determinant, *inner)
            else:
                yield from _reading(board, spectrum, subject, mapped, "mapped")
        for kind in filter(board.knows, (f.Property(subject, "symmetric"), f.Property(subject, "diagonalizable"))):
            yield from _reading(board, spectrum, subject, replace(kind, subject=matrix))


@on(_abstract_spectra)
def hold_against(board: Board, spectrum: f.Spectrum) -> Iterator[Move]:
    """Another fact about the matrix, said of its eigenvalues. That narrows their letters, or is a contradiction."""
    for fact in board.facts:
        is_given_kind = isinstance(fact, f.Property | f.Inertia) and fact in board.goal.facts
        is_about_roots = isinstance(fact, f.Eigenvalue | f.Spectrum) and fact != spectrum
        if (is_given_kind or is_about_roots) and ("held", fact, spectrum) not in board.memory:
            yield from _held_against(board, spectrum, fact)


def _held_against(board: Board, spectrum: f.Spectrum, fact: f.Fact) -> Iterator[Move]:
    def version_by(facts: tuple[f.Fact, ...]) -> f.Fact | None:
        stand_in = StandIn.of(spectrum, spectrum.subject, facts)
        return stand_in.version_of(fact, board.setting, facts) if stand_in else None

    version = version_by(board.facts)
    if not (version and board.has_entries(version)):
        return
    board.memory["held", fact, spectrum] = True
    with suppress(Split):
        if Examiner(board.pen.scratch(), board).conditions(version) == []:
            return
    definitions = [own for own in board.of_kind(f.Value) if not board.has_entries(own)]
    kinds = [own for own in board.of_kind(f.Property) if own.subject == spectrum.subject]
    needed = fewest([*definitions, *kinds], version_by)
    yield citing(HoldsOfStandIn((spectrum, fact, *needed), (version,), spectrum.subject))


def _similar_pairs(board: Board) -> list[tuple[f.Pair, Term, Term]]:
    pairs = [own for own in board.of_kind(f.Pair) if own.holds and own.kind == "similar"]
    sides = [(own, *terms) for own in pairs for terms in ((own.left, own.right), (own.right, own.left))]
    return [(pair, subject, other) for pair, subject, other in sides if board.abstract_in(subject)]


@on(_similar_pairs)
def read_off_similar(board: Board, sides: tuple[f.Pair, Term, Term]) -> Iterator[Move]:
    pair, subject, other = sides
    definitions = board.setting.definitions(board.facts, kept=[subject])
    for call in () if board.abstract_in(other) else measured(board.problem_terms(), "det", "tr", "rank"):
        formula = put(call, definitions)
        if board.abstract_in(call) and is_function_of(formula, subject, board.setting, True):
            wording = "similar" if call.args[0] == subject else "similar-functions"
            yield from _reading(board, pair, subject, equal(call, substitute(formula, {subject: other})), wording)
    if board.spectrum(subject):
        return
    if known := board.spectrum(other):
        yield citing(StandsIn((pair, known), (f.Spectrum(subject, known.values),), subject, "similar"))
    elif not board.abstract_in(other):
        yield working(board, lambda examiner: examiner.state_eigenvalues(other), established)


def _unsettled_spectra(board: Board) -> list[f.Fact]:
    spectral = (own for own in board.facts if isinstance(own, f.Pair | f.Spectrum))
    return [own for own in spectral if own not in board.settled and board.has_entries(own)]


@on(_unsettled_spectra)
def equate_invariants(board: Board, fact: f.Pair | f.Spectrum) -> Iterator[Move]:
    """The trace and the determinant, and if those leave letters free, |kE − A| for small k."""
    subject = f.terms_of(fact)[0]
    stand_in = StandIn.of(fact, subject, ())
    if not stand_in or ("equated", fact) in board.notes or not board.has_letters(*f.terms_of(fact)):
        return
    order = count_of(board.setting.order(subject)) or 0
    shifts = (shifted(subject, b.term(k)) for k in (1, -1, 2, -2, 3, -3)[: max(order - 2, 0)])
    gaps: list[Scalar] = []
    conclusions: list[f.Fact] = []
    for call in (b.call("tr", subject), b.det(subject), *map(b.det, shifts)):
        other = substitute(call, {subject: stand_in.matrix})
        gap = board.values.scalar(call) - board.values.scalar(other)
        if any(put_values(gap, case.values) for case in numbers.solved(gaps, board.case)):
            gaps.append(gap)
            conclusions.append(
                equal(call, other if isinstance(fact, f.Pair) else board.pen.term(board.values.scalar(other)))
            )
    if conclusions:
        is_trace_alone = [f.terms_of(own)[0] for own in conclusions] == [b.call("tr", subject)]
        has_shifts = any(f.terms_of(own)[0] not in (b.call("tr", subject), b.det(subject)) for own in conclusions)
        if isinstance(fact, f.Pair):
            wording = "similar-functions" if has_shifts else "similar"
        else:
            wording = "trace" if is_trace_alone else "trace-and-determinant"
        yield citing(StandsIn((fact,), tuple(conclusions), subject, wording), notes={("equated", fact): True})


def conjugations(board: Board, fact: f.Fact) -> Iterator[tuple[Term, Term, Term | None, bool]]:
    """The P, A and B of P⁻¹AP = B, AP = PB or PᵀAP = B, and whether it is the last. With no B, it is any diagonal."""
    sides: list[tuple[Term | None, ...]] = [f.terms_of(fact), f.terms_of(fact)[::-1]] if is_equation(fact) else []
    sides += (
        [(fact.subject, None)] if isinstance(fact, f.Property) and fact.holds and fact.quality == "diagonal" else []
    )
    for left, right in sides:
        match left, right:
            case Mul((Pow(change, b.MINUS_ONE), matrix, other)), _ if change == other:
                yield change, matrix, right, False
            case Mul((Call("transpose", (change,)), matrix, other)), _ if change == other and board.setting.order(
                change
            ):
                yield change, matrix, right, True
            case Mul((matrix, change)), Mul((other, image)) if change == other and board.setting.order(image):
                yield change, matrix, image, False


@on(Board.array_equations)
def recognise_transforms(board: Board, fact: f.Equation) -> Iterator[Move]:
    for change, matrix, image, is_transposed in conjugations(board, fact):
        if image and fact in board.goal.facts and change not in names_in(matrix, image) and board.abstract_in(change):
            if is_transposed and board.knows(orthogonal := f.Property(change, "orthogonal")):
                yield citing(Transformed((orthogonal, fact), (f.Pair(matrix, image, "similar"),), change))
            elif board.knows(regular := f.Property(change, "invertible")):
                yield citing(
                    Transformed(
                        (regular, fact), (f.Pair(matrix, image, "congruent" if is_transposed else "similar"),), change
                    )
                )


def _congruent_pairs(board: Board) -> list[f.Pair]:
    return [
        own for own in board.of_kind(f.Pair) if own.holds and own.kind == "congruent" and not board.has_entries(own)
    ]


@on(_congruent_pairs)
def share_inertia(board: Board, pair: f.Pair) -> Iterator[Move]:
    for subject, other in ((pair.left, pair.right), (pair.right, pair.left)):
        if known := [own for own in board.of_kind(f.Inertia) if own.subject == other]:
            yield citing(SameInertia((pair, known[0]), (replace(known[0], subject=subject),)))
        elif not board.abstract_in(other):
            yield from _counting_squares(board, other)


def _counting_squares(board: Board, matrix: Term) -> Iterator[Move]:
    if counts := Examiner(board.pen.scratch(), board).inertia(matrix):
        inertia = f.Inertia(matrix, *map(b.term, counts))
        yield working(board, lambda examiner: examiner.inertia(matrix), lambda _: established(inertia))
