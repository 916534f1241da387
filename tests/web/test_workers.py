import os
import time

import anyio
import pytest

from stepsolve.messages.errors import NoAnswer
from stepsolve.web.workers import Workers

FOR_EVER = 3600


def run(function):
    """In a thread of its own, since Playwright may have a loop running in this one."""
    with anyio.from_thread.start_blocking_portal() as portal:
        portal.call(function)


def test_work_that_does_not_stop_itself_is_ended_with_its_process():
    async def main():
        patient = Workers(FOR_EVER)
        first = await patient.run(os.getpid)
        assert first == await patient.run(os.getpid) != os.getpid()
        with pytest.raises(NoAnswer, match="No answer in 0.2 s"):
            await Workers(0.2, grace=0).run(time.sleep, FOR_EVER)
        assert await patient.run(os.getpid) != first

    run(main)


def test_slow_work_blocks_no_one():
    async def main():
        workers = Workers(FOR_EVER)
        async with anyio.create_task_group() as group:
            for _ in range(3):
                group.start_soon(workers.run, time.sleep, FOR_EVER)
            await anyio.wait_all_tasks_blocked()
            assert await workers.run(abs, -2) == 2
            group.cancel_scope.cancel()

    run(main)


def test_a_process_that_dies_is_reported_and_replaced():
    async def main():
        workers = Workers(FOR_EVER)
        with pytest.raises(NoAnswer, match="ended"):
            await workers.run(os._exit, 1)
        assert await workers.run(abs, -2) == 2

    run(main)
