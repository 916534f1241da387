"""Each problem is declared once, as a typed function. Its command, help, form and contract tests come from that.

A declaration imports its method only when it is called, so that ``--help`` is quick.
"""

import importlib
from functools import cache

from stepsolve.problems.declaration import DECLARED, Problem

FAMILIES = ("facts", "linear", "spectral", "spaces", "fitting", "optimization")


@cache
def all_problems() -> dict[str, Problem]:
    for family in FAMILIES:
        importlib.import_module(f"{__name__}.{family}")
    return dict(sorted(DECLARED.items(), key=lambda pair: FAMILIES.index(pair[1].family)))
