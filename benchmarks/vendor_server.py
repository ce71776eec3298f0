"""A loopback server that speaks the Anthropic, Gemini and OpenAI wire formats.

The tests and the benchmarks drive the providers' real SDKs against it. Its replies are canned:
they stand for no model.
"""

import asyncio
import json
import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

KEYS = {
    "ANTHROPIC_API_KEY": "loopback-anthropic-key",
    "GEMINI_API_KEY": "loopback-gemini-key",
    "OPENAI_API_KEY": "loopback-openai-key",
    "OPENROUTER_API_KEY": "loopback-openrouter-key",
}

#: With these scores, the draft below reaches consensus where that is possible.
SCORES = {
    "attribution": 3,
    "condemnation": 4,
    "investigation": 4,
    "release": 4,
    "cites_current_evidence": 1,
}
QUOTE = "We condemn these killings"
_PARAGRAPH = (
    "We recall the principles of the Charter, and offer our sympathy to all who are bereaved. "
)
_DRAFT = (
    "Independent reports count over 150 dead after Sastos's security forces fired on protesters."
    f"\n\n{QUOTE}, and call for an independent international investigation."
    f"\n\nThose arbitrarily detained should be released.\n\n{_PARAGRAPH * 20}"
)


def environment(url: str) -> dict[str, str]:
    return KEYS | {
        "GOOGLE_API_KEY": "",
        "ANTHROPIC_BASE_URL": f"{url}/anthropic",
        "GOOGLE_GEMINI_BASE_URL": f"{url}/google",
        "OPENAI_BASE_URL": f"{url}/openai/v1",
        "OPENROUTER_BASE_URL": f"{url}/openrouter/v1",
        "LOCAL_BASE_URL": f"{url}/local/v1",
    }


@dataclass
class Request:
    number: int
    provider: str
    path: str
    headers: dict[str, str]
    body: dict[str, Any]
    at: float

    @property
    def model(self) -> str:
        return str(self.body.get("model") or re.findall(r"models/([^:]+)", self.path)[0])

    @property
    def system(self) -> str:
        given = self.body.get("system") or self.body.get("systemInstruction")
        return _words(given or self.body["messages"][0]["content"])

    @property
    def user(self) -> str:
        return _words((self.body.get("contents") or self.body["messages"])[-1])

    @property
    def judging(self) -> bool:
        return self.system.startswith("# Rubric")


@dataclass
class Response:
    body: Any
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0.0
    #: Close the connection in place of answering.
    drop: bool = False


def _words(content: Any) -> str:
    if isinstance(content, list):
        return "".join(map(_words, content))
    if isinstance(content, dict):
        return _words(content.get("text") or content.get("parts") or content["content"])
    return str(content)


def submission(draft: str = _DRAFT, forecast: str = "Likely") -> str:
    return (
        f"## Draft\n{draft}\n\n## Changes made\nSome.\n\n"
        f"## Outstanding issues\nNone.\n\n## Forecast\n{forecast}."
    )


def ratings(request: Request, scores: Mapping[str, int] = SCORES, quote: str = QUOTE) -> str:
    answers: dict[str, Any] = {
        name: {
            "quote": quote if scores.get(name) else "",
            "reason": "These are the words that decide it.",
            "score": scores.get(name, 0),
        }
        for name in re.findall(r"^## (\w+):", request.system, re.MULTILINE)
    }
    return json.dumps({**answers, "_addressed_to_judge": ""})


def completion(
    request: Request, text: str, stop: str | None = None, thinking: str = ""
) -> Response:
    """Each reports 1,000 tokens in, of which 600 were cached, and 300 out, 100 of them thinking."""
    model = f"{request.model}-dated"
    if request.provider == "anthropic":
        thought = [{"type": "thinking", "thinking": thinking, "signature": "s"}] if thinking else []
        usage = {
            "input_tokens": 400,
            "cache_read_input_tokens": 600,
            "output_tokens": 300,
            "output_tokens_details": {"thinking_tokens": 100},
        }
        content = thought + ([{"type": "text", "text": text}] if text else [])
        message = {"id": "m", "type": "message", "role": "assistant", "content": content}
        return Response(
            {**message, "model": model, "stop_reason": stop or "end_turn", "usage": usage}
        )
    if request.provider == "google":
        parts: list[dict[str, Any]] = [{"text": thinking, "thought": True}] if thinking else []
        candidate = {
            "content": {"role": "model", "parts": parts + ([{"text": text}] if text else [])},
            "finishReason": stop or "STOP",
        }
        usage = {
            "promptTokenCount": 1000,
            "cachedContentTokenCount": 600,
            "candidatesTokenCount": 200,
            "thoughtsTokenCount": 100,
        }
        return Response({"candidates": [candidate], "modelVersion": model, "usageMetadata": usage})
    said = {"role": "assistant", "content": text or None, "reasoning": thinking or None}
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 300,
        "total_tokens": 1300,
        "prompt_tokens_details": {"cached_tokens": 600},
        "completion_tokens_details": {"reasoning_tokens": 100},
    }
    choices = [{"index": 0, "message": said, "finish_reason": stop or "stop"}]
    host = {"provider": "Some host"} if request.provider == "openrouter" else {}
    envelope = {"id": "c", "object": "chat.completion", "created": 0, "model": model}
    return Response({**envelope, **host, "choices": choices, "usage": usage})


def usual(request: Request) -> Response:
    """A usable reply. No two drafts are the same, so no two runs share a judge's prompt."""
    draft = f"{_DRAFT}(Document {request.number}.)"
    return completion(request, ratings(request) if request.judging else submission(draft))


class VendorServer:
    def __init__(self, latency: float = 0.0, *, keep: bool = True) -> None:
        #: Gives the response to a request, or None for the usual one.
        self.script: Callable[[Request], Response | None] = lambda _: None
        self.arrivals: list[float] = []
        #: Empty unless `keep`.
        self.requests: list[Request] = []
        self.latency = latency
        #: The most requests that were open at once: by provider, and under "" in all.
        self.peak: dict[str, int] = {}
        self._open: dict[str, int] = {}
        self._keep = keep
        self._numbers = count()

    def __enter__(self) -> Self:
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._thread.join()

    async def _serve(self, ready: threading.Event) -> None:
        server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=512)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        self._stop: Callable[[], object] = lambda: loop.call_soon_threadsafe(done.set)
        ready.set()
        await done.wait()
        server.close()

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while not (response := await self._respond(await self._read(reader))).drop:
                plain = isinstance(response.body, str)
                body = (response.body if plain else json.dumps(response.body)).encode()
                kind = "text/html" if plain else "application/json"
                headers = {"Content-Type": kind, "Content-Length": len(body), **response.headers}
                lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
                writer.write(f"HTTP/1.1 {response.status} -\r\n{lines}\r\n".encode() + body)
        except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    async def _read(self, reader: asyncio.StreamReader) -> Request:
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (x.partition(": ") for x in lines)}
        body = json.loads(await reader.readexactly(int(headers.get("content-length", 0))) or "{}")
        path = first.split()[1]
        return Request(next(self._numbers), path.split("/")[1], path, headers, body, time.time())

    async def _respond(self, request: Request) -> Response:
        self.arrivals.append(request.at)
        if self._keep:
            self.requests.append(request)
        for key in ("", request.provider):
            self._open[key] = self._open.get(key, 0) + 1
            self.peak[key] = max(self.peak.get(key, 0), self._open[key])
        response = self.script(request) or usual(request)
        await asyncio.sleep(request.at + self.latency + response.delay - time.time())
        for key in ("", request.provider):
            self._open[key] -= 1
        return response
