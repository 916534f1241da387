"""Claims as LaTeX."""

import re
from dataclasses import replace

from stepsolve.messages import words
from stepsolve.model.build import MINUS_ONE, ONE, mul, sym, times
from stepsolve.model.claims import (
    Arrow,
    Assume,
    Chain,
    Claim,
    Define,
    Implication,
    Link,
    Operation,
    Optimize,
    Roots,
    Swap,
    System,
    Theorem,
)
from stepsolve.model.terms import Frac, Group, Num, Sym, Term, Text, mentions
from stepsolve.syntax.latex import Printer, join
from stepsolve.syntax.vocabulary import SIGNS

Shown = Chain | System | Implication | Optimize
_CRAMPED = re.compile(r"\\(?:sum|prod|frac(?!\{\d+\}\{\d+\}))")  # too small to read at the size of a matrix entry
ARROWS = {"implies": r"\Rightarrow", "iff": r"\iff"}


def shown(claim: Claim) -> Shown | None:
    """What a reader sees of a claim: nothing marks it as a definition or an assumption."""
    match claim:
        case Define(chain):
            return chain
        case Assume(system):
            return system
        case Roots(equation, _, roots):
            return Implication((System((equation,)), System(roots)), (Arrow("iff"),))
        case Theorem():
            return None
    return claim


class ClaimPrinter(Printer):
    def claim(self, claim: Claim) -> str:
        """The claim on one line."""
        match shown(claim):
            case Chain() as chain:
                rest = (part for _, link, term in chain.relations() for part in (self.link(link), self(term)))
                return join((self(chain.terms[0]), *rest))
            case System() as system:
                return self._system(system)
            case Implication(systems, arrows):
                pairs = zip(arrows, systems[1:], strict=True)
                rest = (part for arrow, system in pairs for part in (ARROWS[arrow.sign], self._system(system)))
                return join((self._system(systems[0]), *rest))
            case Optimize() as program:
                return join(part for row in self.program_rows(program) for part in (r"\quad", *row))[5:].lstrip()
        return ""

    def program_rows(self, program: Optimize) -> list[tuple[str, str]]:
        """The objective after its min or max, and a row for each constraint, the first after s.t."""
        sense = "max" if program.maximize else "min"
        index = program.counted[:1] if program.counted else None
        families = (replace(name, sub=()) if name.sub == index else name for name in program.variables)
        head = rf"\{sense}_{{{','.join(map(self, families))}}}\quad"
        lines = [self._counted(constraint, program.counted) for constraint in program.constraints]
        margins = [r"\text{s.t.}\quad", *[""] * len(lines)]
        return [(head, self.claim(program.objective)), *zip(margins, lines, strict=False)]

    def _counted(self, constraint: Chain, counted: tuple[Sym, Term] | None) -> str:
        if not counted or not any(mentions(side, counted[0]) for side in constraint.terms):
            return self.claim(constraint)
        index, last = map(self, counted)
        return join((self.claim(constraint), r",\quad", index, r"=1,\cdots,", last))

    def _system(self, system: System) -> str:
        lines = list(map(self.claim, system.chains))
        if not system.braced:
            return join(part for line in lines for part in (r",\quad", line))[6:].lstrip()
        lines = [rf"\displaystyle {each}" if _CRAMPED.search(each) else each for each in lines]
        for position, label in enumerate(system.labels):
            lines[position] += f"&{self(Text(words(label, self.style.lang)))}" if label else ""
        return r"\begin{cases}" + r"\\".join(lines) + r"\end{cases}"

    def link(self, link: Link) -> str:
        labels = list(map(self.operation, link.operations))
        if not labels:
            return SIGNS[link.sign]
        if link.sign != "to":
            return rf"\overset{{{self.stacked(labels)}}}{{{SIGNS[link.sign]}}}"
        half = (len(labels) + 1) // 2
        below = self.stacked(labels[half:])
        below = f"[{{{below}}}]" if "]" in below else f"[{below}]" if below else ""
        return rf"\xrightarrow{below}{{{self.stacked(labels[:half])}}}"

    def stacked(self, labels: list[str]) -> str:
        return r"\substack{" + r"\\".join(labels) + "}" if len(labels) > 1 else "".join(labels)

    def operation(self, operation: Operation) -> str:
        letter = operation.axis[0] if self.style.lang == "zh" else operation.axis[0].upper()
        if isinstance(operation, Swap):
            return rf"{letter}_{{{operation.first + 1}}}\leftrightarrow {letter}_{{{operation.second + 1}}}"
        target = f"{letter}_{{{operation.target + 1}}}"
        parts = [self._multiple(factor, letter, index + 1) for factor, index in operation.parts]
        body = parts[0] + "".join(each if each.startswith("-") else f"+{each}" for each in parts[1:])
        if self.style.lang == "en":
            return join((target, r"\leftarrow", body))
        if len(parts) > 1:
            return body
        factor = operation.parts[0][0]
        if divisor := _divisor(factor):
            return join((target, r"\div", self(divisor)))
        return self(times(sym(letter, operation.target + 1), factor))

    def _multiple(self, factor: Term, letter: str, number: int) -> str:
        if not isinstance(factor, Num):
            return self(mul(factor, sym(letter, number)))
        coefficient = self(factor)
        return f"{coefficient[:-1] if coefficient in ('1', '-1') else coefficient}{letter}_{{{number}}}"


def _divisor(factor: Term) -> Term | None:
    """n, bracketed as needed, if the factor is written 1/n."""
    match factor:
        case Num(value) if abs(value.numerator) == 1 and factor not in (ONE, MINUS_ONE):
            return Num(1 / value) if value > 0 else Group(Num(1 / value))
        case Frac(top, bottom) if top == ONE:
            return Group(bottom)
    return None
