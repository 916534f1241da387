"""Work runs in other processes, which are ended when it takes too long or nobody waits for it any more."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import anyio
import anyio.to_process

from stepsolve.messages.errors import NoAnswer

_Result = TypeVar("_Result")

# More than the cores, since a quick problem should share a core with slow ones and not wait for them.
MOST_WORKERS = max(8, os.cpu_count() or 1)


class Workers:
    """A job stops itself at ``seconds``. ``grace`` more is for starting; then its process is ended."""

    def __init__(self, seconds: float, grace: float = 15) -> None:
        self.seconds, self.grace = seconds, grace
        self._places = anyio.Semaphore(MOST_WORKERS)

    async def run(self, job: Callable[..., _Result], *arguments: Any) -> _Result:
        async with self._places:
            with anyio.move_on_after(self.seconds + self.grace):
                try:
                    alone = anyio.CapacityLimiter(1)
                    return await anyio.to_process.run_sync(job, *arguments, cancellable=True, limiter=alone)
                except anyio.BrokenWorkerProcess:
                    raise NoAnswer("serve.worker-ended") from None
        raise NoAnswer("limit.time", seconds=f"{self.seconds:g}")
