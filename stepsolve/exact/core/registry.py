"""Each generator is made once for each identity, and lives as long as a value uses it."""

import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from stepsolve.exact.core.field import Generator

_G = TypeVar("_G", bound=Generator)
_KNOWN: WeakValueDictionary[Hashable, Generator] = WeakValueDictionary()
LOCK = threading.RLock()


def once(key: Hashable, make: Callable[[], _G]) -> _G:
    with LOCK:
        if (found := _KNOWN.get(key)) is None:
            found = _KNOWN[key] = make()
    return cast(_G, found)
