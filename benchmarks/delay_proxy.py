"""A loopback TCP proxy that delays every byte. A browser's own throttle may skip WebSockets."""

import asyncio
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress


@contextmanager
def delayed(port: int, round_trip: float) -> Iterator[int]:
    """Gives a port that leads to `port`, that many seconds further away."""
    started: Future[tuple[int, asyncio.AbstractEventLoop, asyncio.Event]] = Future()

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            half = round_trip / 2
            await asyncio.gather(_carry(reader, far_writer, half), _carry(far_reader, writer, half))

    async def serve() -> None:
        server, done = await asyncio.start_server(connect, "127.0.0.1", 0), asyncio.Event()
        started.set_result((server.sockets[0].getsockname()[1], asyncio.get_running_loop(), done))
        await done.wait()
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    own, loop, done = started.result()
    try:
        yield own
    finally:
        loop.call_soon_threadsafe(done.set)
        thread.join()


async def _carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay: float) -> None:
    line: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def take() -> None:
        while data := await reader.read(1 << 16):
            line.put_nowait((time.monotonic() + delay, data))
        line.put_nowait((time.monotonic() + delay, b""))

    async def give() -> None:
        while True:
            due, data = await line.get()
            await asyncio.sleep(due - time.monotonic())
            if not data:
                writer.close()
                return
            writer.write(data)

    await asyncio.gather(take(), give())
