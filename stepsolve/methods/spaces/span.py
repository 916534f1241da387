"""Independence, a maximal independent set, and the other vectors and a target in terms of it."""

from collections.abc import Sequence

from stepsolve.exact.numbers import Scalar
from stepsolve.inputs.matrices import Given
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.case import Case
from stepsolve.methods.cases import Answer, by_cases, domain
from stepsolve.methods.linear.echelon import Start
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import Message, Vector, Work, say
from stepsolve.model.terms import Sym, Term


def _combination(sheet: Worksheet, weights: Sequence[Scalar], names: Sequence[Term]) -> Term:
    return b.add(*(b.mul(sheet.entry(weight), name) for weight, name in zip(weights, names, strict=False)))


def span(sheet: Worksheet, vectors: Sequence[Given], target: Given | None) -> Work:
    everything = [*vectors, *([target] if target else [])]
    if odd := next((each for each in everything if each.shape != vectors[0].shape), None):
        raise InputError("spaces.lengths", first=vectors[0].shape[0], other=odd.shape[0])
    sheet.reserve(*(each.term for each in everything))
    chinese, count = sheet.lang == "zh", len(vectors)
    names = [b.sym(sheet.fresh("α" if chinese else "v", "u").name, k + 1) for k in range(count)]
    goal, matrix = sheet.fresh("β" if chinese else "b", "w"), sheet.fresh("A")
    claims = [define(name, each.term) for name, each in zip([*names, goal], everything, strict=False)]
    words = say("span.problem", target=say("span.problem-target", name=goal) if target else "")
    sheet.problem(words, *claims, notes=[note for each in everything for note in each.notes])
    rows = arithmetic.transposed([each.entries for each in everything])
    whole = domain(sheet, rows)
    sheet.step("span.columns", define(matrix, b.side_by_side(*names) if count > 1 else names[0]))
    augmented = b.side_by_side(matrix, goal, bar=1)
    start = (Start(augmented, rows, count) if target else Start(matrix, rows)).shared(sheet, whole)

    def solve(sheet: Worksheet, case: Case) -> Answer:
        work = start.echelon(sheet, case, "echelon.forward")
        rank, basis = len(work.pivots), [names[j] for j in work.pivots]
        inside = bool(target) and not any(row[-1] for row in work.rows[rank:])
        if rank < count or inside:
            work.backward()
        if work.stages:
            sheet.step("span.backward", work.shown(sheet, bar=start.bar))
        line, columns = chain(b.call("rank", matrix), rank), arithmetic.transposed(work.rows)
        if rank == count:
            sheet.answer(say("span.independent", count=count), line)
        else:
            sheet.answer(say("span.dependent", count=count), line.then("<", count))
            others = (chain(names[j], _combination(sheet, columns[j], basis)) for j in work.free)
            sheet.answer(say("span.basis", basis=basis) if basis else "span.no-basis", *others)
        if inside:
            words = say("span.inside" if rank == count else "span.inside-many", name=goal)
            sheet.answer(words, chain(goal, _combination(sheet, columns[-1], basis)))
        elif target:
            sheet.answer(
                say("span.outside", name=goal),
                chain(b.call("rank", augmented), rank + 1).then(">", b.call("rank", matrix)),
            )
        own = arithmetic.transposed(case.put(rows))
        coefficients: object = (Vector(sheet.column(columns[-1][:rank])) if rank else []) if inside else None
        return {
            "independent": rank == count,
            "rank": rank,
            "indices": [j + 1 for j in work.pivots],
            "basis": [Vector(sheet.column(own[j])) for j in work.pivots],
            "coefficients": coefficients,
        }

    def summary(answer: Answer) -> Message:
        basis: list[Sym] = [names[j - 1] for j in answer["indices"]]
        reach: Message | str = say("span.summary-outside", name=goal) if target else ""
        if (found := answer["coefficients"]) is not None:
            terms = (b.mul(row[0], name) for row, name in zip(found.term.rows if found else (), basis, strict=True))
            reach = say("span.summary-inside", name=goal, combination=b.add(*terms))
        key = (
            "span.summary-independent"
            if answer["independent"]
            else "span.summary-dependent"
            if basis
            else "span.summary-zero"
        )
        return say(key, rank=answer["rank"], basis=basis, target=reach)

    given = {"vectors": [each.term for each in vectors], "target": target.term if target else None}
    return sheet.work("spaces.span", "span.title", given, by_cases(sheet, whole, solve, summary))
