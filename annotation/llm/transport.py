"""What the three SDKs share: their connection, and the reading of what comes down it."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, Literal

import httpx2

from annotation.llm import faults
from annotation.llm.wire import CallFault

BROKEN_OFF = "the reply broke off before its end"


#: A schema, which thousands of calls share.
parsed = lru_cache(maxsize=64)(json.loads)
_tls = cache(httpx2.create_ssl_context)


def connection(patience: float) -> httpx2.AsyncClient:
    """It gives a call up after so many seconds of silence, however long the reply has taken."""
    limits = httpx2.Timeout(patience, pool=None).as_dict()

    # Given as an SDK's own option, Google's would also make it the server's deadline.
    async def set_limits(request: httpx2.Request) -> None:
        request.extensions["timeout"] = limits

    return httpx2.AsyncClient(
        verify=_tls(), limits=httpx2.Limits(), event_hooks={"request": [set_limits]}
    )


async def parts(response: httpx2.Response) -> AsyncIterator[Any]:
    """Each event's JSON. A server that was not asked to stream, or does not, gives one part."""
    try:
        if "event-stream" in response.headers.get("content-type", ""):
            async for event in httpx2.EventSource(response):
                if event.data not in {"", "[DONE]"}:
                    yield json.loads(event.data)
        else:
            yield json.loads(await response.aread())
    finally:
        await response.aclose()


@contextmanager
def reading(*errors: type[Exception]) -> Iterator[None]:
    """Raise only `CallFault`. A 200 may hold a proxy's page, or JSON of another shape."""
    try:
        yield
    except errors as error:
        response = getattr(error, "response", None)
        if not isinstance(response, httpx2.Response) or response.is_success:
            raise faults.from_network(error) from None
        body = getattr(error, "body", None)
        raise faults.from_status(response.status_code, body, response.headers) from None
    except (httpx2.HTTPError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise faults.from_network(error) from None


def unanswered(kind: Literal["expired", "cancelled"], cost: float | None = 0.0) -> CallFault:
    """Give the fault of a request whose overnight job ended without it."""
    how = "ended" if kind == "expired" else "was cancelled"
    return CallFault(kind, f"its job {how} before its turn", cost=cost)


def fault_in(error: Any, status: int) -> CallFault:
    """Of an error that comes inside a reply. `status` stands for a code that is no number."""
    code = error.get("code") if isinstance(error, dict) else None
    return faults.from_status(code if isinstance(code, int) else status, error, {})
