"""Independence, a maximal independent set, and the other vectors and a target in terms of it."""

from stepsolve.methods import arithmetic
from stepsolve.methods.linear.echelon import Start
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases, domain
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import define
from stepsolve.model.steps import Work
from stepsolve.questions.systems import Span, Spanned


def span(sheet: Worksheet, goal: Span) -> Work:
    names, target, count = [vector.name for vector in goal.vectors], goal.target, len(goal.vectors)
    rows = arithmetic.transposed([vector.entries for vector in (*goal.vectors, *filter(None, [target]))])
    whole, matrix = domain(sheet, rows), sheet.fresh("A")
    sheet.step("span.columns", define(matrix, b.side_by_side(*names) if count > 1 else names[0]))
    start = Start(b.side_by_side(matrix, target.name, bar=1), rows, count) if target else Start(matrix, rows)
    start = start.shared(sheet, whole)

    def solve(sheet: Worksheet, case: Case) -> Spanned:
        work = start.echelon(sheet, case, "echelon.forward")
        rank = len(work.pivots)
        inside = bool(target) and not any(row[-1] for row in work.rows[rank:])
        if rank < count or inside:
            work.backward()
        if work.stages:
            sheet.step("span.backward", work.shown(sheet, bar=start.bar))
        coefficients = [tuple(map(sheet.entry, column[:rank])) for column in arithmetic.transposed(work.rows)]
        vectors = arithmetic.transposed(case.put(rows))
        answer = Spanned(
            places=tuple(work.pivots),
            basis=tuple(sheet.column(vectors[j]) for j in work.pivots),
            target=coefficients[-1] if inside else None,
            others=tuple(coefficients[j] for j in work.free),
            matrix=matrix,
        )
        sheet.answer(answer)
        return answer

    by_cases(sheet, whole, solve)
    return sheet.work("span.title")
