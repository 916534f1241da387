"""stepsolve works mathematics by hand, exactly, and checks every step that it prints.

solution = stepsolve.inverse([[1, 2], [3, 4]], method="adjugate", lang="zh")
report = stepsolve.check(r"$2\\times 3 = 5$")
"""

import importlib
from typing import TYPE_CHECKING, Any

from stepsolve.messages.errors import InputError as InputError
from stepsolve.messages.errors import NoAnswer as NoAnswer

if TYPE_CHECKING:
    from stepsolve.documents.document import Document as Document
    from stepsolve.documents.document import join as join
    from stepsolve.grading.grade import grade as grade
    from stepsolve.notes.checker import check as check
    from stepsolve.notes.report.findings import Report as Report
    from stepsolve.problems.facts import *  # noqa: F403
    from stepsolve.problems.fitting import *  # noqa: F403
    from stepsolve.problems.linear import *  # noqa: F403
    from stepsolve.problems.optimization import *  # noqa: F403
    from stepsolve.problems.spaces import *  # noqa: F403
    from stepsolve.problems.spectral import *  # noqa: F403
    from stepsolve.solution import Solution as Solution

# Everything is imported on first use, so that the command starts quickly.
_HOMES = {
    "Solution": "solution",
    "grade": "grading.grade",
    "check": "notes.checker",
    "Report": "notes.report",
    "join": "documents.document",
    "Document": "documents.document",
}


def __getattr__(name: str) -> Any:
    from stepsolve.problems import all_problems

    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if not name.startswith("_") and name in all_problems():
        return getattr(importlib.import_module(f"{__name__}.problems.{all_problems()[name].family}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    from stepsolve.problems import all_problems

    return [*all_problems(), *_HOMES, "InputError", "NoAnswer"]
