"""The time limit: how work is stopped on any platform, in any thread or with none, and leaves nothing broken.

Work that is out of time stops at its next ``checkpoint``. Libraries have none, so a moment later it is stopped wherever
it is, unless that is inside an import or a clean-up.
"""

import inspect
import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from types import FrameType
from typing import NoReturn

from stepsolve.messages.errors import NoAnswer

_GRACE = 0.05  # seconds to reach a checkpoint, and to unwind before being stopped again
_RETRY = 0.005
_LONGEST_WAIT = 20 * 86_400  # the system counts a wait in milliseconds, in 31 bits
_TIDYING = frozenset(("__enter__", "__exit__", "__del__"))
_TIDYING_MODULES = ("weakref", "_weakrefset")


class _Interrupt(BaseException):
    """Not an Exception, so that libraries let it pass."""

    def __del__(self) -> None:
        """Python drops a hook that raises. If this was swallowed, the work goes on, and needs the hook again."""
        if (limit := _thread.limit) and limit.hook:
            sys.settrace(limit.hook)


@dataclass(slots=True)
class _Limit:
    deadline: float
    owner: FrameType | None  # the frame with the ``with`` statement
    shields: list[object]  # one for each uninterrupted block; nested limits share the list
    hook: Callable[[FrameType, str, object], None] | None = None
    interrupted: bool = False

    def may_stop_in(self, frame: FrameType | None) -> bool:
        while frame and frame is not self.owner:
            if _must_finish(frame):
                return False
            frame = frame.f_back
        return not self.shields


def _must_finish(frame: FrameType) -> bool:
    """A module that is left half imported, or a clean-up half done, would break later calls."""
    is_import = frame.f_code.co_filename.startswith("<frozen importlib")
    return is_import or frame.f_code.co_name in _TIDYING or frame.f_globals.get("__name__") in _TIDYING_MODULES


class _Thread(threading.local):
    limit: _Limit | None = None  # the one that runs out first


_thread = _Thread()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise NoAnswer if the block takes longer, whatever the block catches.

    A single arithmetic operation cannot be interrupted; the limits on digits and exponents keep those short.
    """
    outer = _thread.limit
    limit = _Limit(monotonic() + seconds, _frame_of_with(), outer.shields if outer else [])
    if limit.deadline >= (outer.deadline if outer else math.inf):
        yield
        return
    precision = _precision()
    release = _watch_from_a_thread(limit) or _watch_each_call(limit)
    try:
        try:
            _thread.limit = limit
            yield
        finally:
            _thread.limit = outer
            release()
    except (_Interrupt, Exception):  # a library may have turned the interruption into an error of its own
        if not limit.interrupted:
            raise
    if limit.interrupted:
        _restore_precision(precision)
    if limit.interrupted or monotonic() > limit.deadline:
        if outer and outer.interrupted:
            raise _Interrupt
        raise NoAnswer("limit.time", seconds=f"{seconds:g}") from None


def checkpoint() -> None:
    """Stop here if the time is up."""
    limit = _thread.limit
    if limit and monotonic() > limit.deadline and limit.may_stop_in(sys._getframe()):
        stop()


def stop() -> NoReturn:
    """End the work, whose time is known to be up."""
    assert _thread.limit
    _thread.limit.interrupted = True
    raise _Interrupt


@contextmanager
def uninterrupted() -> Iterator[float | None]:
    """Let the block finish before the time limit stops the work. Gives the seconds that are left, if any are set."""
    if (limit := _thread.limit) is None:
        yield None
        return
    limit.shields.append(object())
    try:
        yield min(max(limit.deadline - monotonic(), 0), _LONGEST_WAIT)
    finally:
        limit.shields.pop()


def _frame_of_with() -> FrameType | None:
    """The nearest caller that is not part of a context manager."""
    frame = sys._getframe().f_back
    while frame and (frame.f_code.co_flags & inspect.CO_GENERATOR or frame.f_globals.get("__name__") == "contextlib"):
        frame = frame.f_back
    return frame


def _watch_from_a_thread(limit: _Limit) -> Callable[[], None] | None:
    """Costs the work nothing. Gives the function that ends the watch, or None where there are no threads."""
    try:
        import ctypes

        raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
    except (ImportError, AttributeError):
        return None
    worker, lock, done = threading.get_ident(), threading.Lock(), threading.Event()
    arguments = ctypes.c_ulong(worker), ctypes.py_object(_Interrupt)

    def interrupt() -> bool:
        looked = monotonic()
        may_stop = limit.may_stop_in(sys._current_frames().get(worker))
        has_not_moved = monotonic() - looked < sys.getswitchinterval()  # it waits so long for its turn to run
        if may_stop and has_not_moved:
            limit.interrupted = True
            raise_in_thread(*arguments)
        return may_stop and has_not_moved

    def watch() -> None:
        due = limit.deadline + _GRACE
        while not done.wait(min(due - monotonic(), _LONGEST_WAIT)):
            with lock:
                if monotonic() >= due and not done.is_set():
                    due = monotonic() + (_GRACE if interrupt() else _RETRY)

    def release() -> None:
        with lock:
            done.set()

    try:
        threading.Thread(target=watch, daemon=True).start()
    except RuntimeError:
        return None
    return release


def _watch_each_call(limit: _Limit) -> Callable[[], None]:
    """With no threads, the interpreter reads the clock at each call of a function. That slows the work."""
    due, before = limit.deadline + _GRACE, sys.gettrace()

    def on_call(frame: FrameType, _event: str, _argument: object) -> None:
        nonlocal due
        if monotonic() > due and not frame.f_code.co_flags & inspect.CO_GENERATOR:  # it may be being discarded
            may_stop = limit.may_stop_in(frame)
            due = monotonic() + (_GRACE if may_stop else _RETRY)
            if may_stop:
                stop()

    limit.hook = on_call
    sys.settrace(on_call)
    return lambda: sys.settrace(before)


def _precision() -> int:
    """mpmath's working precision is global, and its functions do not all put it back when they are interrupted."""
    context = getattr(sys.modules.get("mpmath"), "mp", None)
    return int(context.prec) if context else sys.float_info.mant_dig


def _restore_precision(bits: int) -> None:
    if context := getattr(sys.modules.get("mpmath"), "mp", None):
        context.prec = bits
