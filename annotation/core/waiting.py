"""Run asynchronous work from ordinary code."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def wait(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, even where a loop is already running, as in a notebook."""
    results: list[T] = []

    # `asyncio.run` takes the repr of its task's result, which for a run is slow.
    async def keep() -> None:
        """Await the work, and put its result in `results`."""
        results.append(await work)

    if _loop_is_running():
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, keep()).result()
    else:
        asyncio.run(keep())
    return results[0]


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
