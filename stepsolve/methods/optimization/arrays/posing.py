"""The goal and the working for a program at any size."""

from contextlib import suppress

from stepsolve.inputs.posed.array_program import ArrayStatement
from stepsolve.messages.errors import InputError, Undecided
from stepsolve.methods.optimization.arrays.dual import dual
from stepsolve.methods.optimization.arrays.lagrangian import Lagrangian
from stepsolve.methods.optimization.arrays.optimum import optimum
from stepsolve.methods.optimization.arrays.rayleigh import forms_of, rayleigh
from stepsolve.methods.optimization.kkt.threshold import of_an_entry, threshold
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.records import terms_in
from stepsolve.questions.array_convexity import KindOfArrays
from stepsolve.questions.array_programs import DualOfArrays, OptimumOfArrays
from stepsolve.questions.goal import Posed
from stepsolve.questions.piecewise import Threshold
from stepsolve.questions.rayleigh import ExtremeQuotient


def posed(problem: str, sheet: Worksheet, statement: ArrayStatement, model: str = "") -> Posed:
    arrays = statement.arrays
    sheet.reserve(*terms_in(arrays))
    asked = arrays, (name := sheet.claim("f", "F", "φ")), statement.notes, model
    if problem == "convex":
        from stepsolve.methods.fitting.gradients.sigma import with_sigma
        from stepsolve.methods.optimization.arrays.convex import convex

        return with_sigma(Posed(goal := KindOfArrays(*asked), convex(sheet, goal)))
    if problem == "dual":
        return Posed(DualOfArrays(*asked), dual(Lagrangian(sheet, arrays, name)))
    if entry := of_an_entry(arrays):
        by_entries = Threshold(entry, b.entry_of(name), statement.notes, arrays.bounds, arrays)
        with suppress(Undecided):
            return Posed(by_entries, threshold(sheet, by_entries))
        raise InputError("arrays.needs-facts")
    if forms := forms_of(arrays):
        return Posed(ExtremeQuotient(*asked), rayleigh(sheet, arrays, name, forms))
    return Posed(OptimumOfArrays(*asked), optimum(Lagrangian(sheet, arrays, name)))
