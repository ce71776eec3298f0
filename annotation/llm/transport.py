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


#: Parses a JSON schema, with a cache, since thousands of calls share one.
parsed = lru_cache(maxsize=64)(json.loads)
_tls = cache(httpx2.create_ssl_context)


def connection(patience: float) -> httpx2.AsyncClient:
    """Make an HTTP client that gives up on a call after `patience` seconds of silence."""
    limits = httpx2.Timeout(patience, pool=None).as_dict()

    # Given as an SDK's own option, Google's would also make it the server's deadline.
    async def set_limits(request: httpx2.Request) -> None:
        request.extensions["timeout"] = limits

    return httpx2.AsyncClient(
        verify=_tls(), limits=httpx2.Limits(), event_hooks={"request": [set_limits]}
    )


async def parts(response: httpx2.Response) -> AsyncIterator[Any]:
    """Yield the JSON of each event in a streamed response, or of the whole body if unstreamed."""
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
    """Turn SDK errors, network errors and malformed replies in the block into `CallFault`."""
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
    """Classify an error that came inside a reply. `status` is used if it has no numeric code."""
    code = error.get("code") if isinstance(error, dict) else None
    return faults.from_status(code if isinstance(code, int) else status, error, {})
