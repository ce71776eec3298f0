"""A loopback server that speaks the Anthropic, Gemini and OpenAI wire formats.

The tests and the benchmarks drive the providers' real SDKs against it. Its replies are canned:
they stand for no model. Where a provider's documents give a rule, such as that thinking is shown
only on request, it keeps to that rule.
"""

import asyncio
import json
import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from tests.vendor_batches import BatchDesk
from tests.vendor_streams import events_of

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
    provider: str
    path: str
    headers: dict[str, str]
    body: dict[str, Any]
    at: float
    method: str = "POST"
    #: The body, where that is not JSON.
    raw: bytes = b""
    #: Among those that are no trial.
    number: int = -1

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

    @property
    def trial(self) -> bool:
        """It only tries a model out, or measures its context."""
        return "check of the connection" in self.system or self.body.get("max_tokens") == 1

    @property
    def streamed(self) -> bool:
        return bool(self.body.get("stream")) or "streamGenerateContent" in self.path

    @property
    def shows_thinking(self) -> bool:
        if self.provider == "anthropic":
            thinking = self.body.get("thinking", {})
            return bool(thinking.get("display") == "summarized" or thinking.get("budget_tokens"))
        config = self.body.get("generationConfig", {}).get("thinkingConfig", {})
        return self.provider != "google" or bool(
            config.get("include_thoughts") or config.get("includeThoughts")
        )


@dataclass
class Response:
    body: Any
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0.0
    #: Close the connection in place of answering.
    drop: bool = False
    #: Of a stream: the seconds between two events, and a change to its events.
    pause: float = 0.0
    edit: Callable[[list[Any]], list[Any]] = list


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
    """Each reports 1,000 tokens in, of which 600 were cached, and 300 out, 100 of them thinking.

    A local server counts its prompt, at four characters a token.
    """
    model, thinking = f"{request.model}-dated", thinking * request.shows_thinking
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
    if request.provider == "openai" and _needs_breakpoint(request) != _has_breakpoint(request):
        usage["prompt_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 1000}
    choices = [{"index": 0, "message": said, "finish_reason": stop or "stop"}]
    host = {"provider": "Some host"} if request.provider == "openrouter" else {}
    envelope = {"id": "c", "object": "chat.completion", "created": 0, "model": model}
    return Response({**envelope, **host, "choices": choices, "usage": usage})


def _needs_breakpoint(request: Request) -> bool:
    return request.model.startswith(("gpt-5.6", "gpt-6"))


def _has_breakpoint(request: Request) -> bool:
    return "prompt_cache_breakpoint" in request.body["messages"][0]["content"][0]


def error(
    provider: str, status: int, message: str, headers: Mapping[str, str] | None = None, **more: Any
) -> Response:
    """An error in the provider's own envelope."""
    inner = {"message": message, **more}
    if provider == "anthropic":
        kind = "invalid_request_error" if status == 400 else "api_error"
        return Response({"type": "error", "error": {"type": kind, **inner}}, status, headers or {})
    return Response({"error": {"code": status, "status": "FAILED", **inner}}, status, headers or {})


def _by_the_rules(request: Request) -> Response | None:
    """What the provider would say, whatever the model."""
    if request.provider == "openai" and _has_breakpoint(request) and not _needs_breakpoint(request):
        return error("openai", 400, "prompt_cache_breakpoint is not supported on this model")
    if request.provider == "anthropic" and re.search(
        r"(?i)(think|reason\w*) between <", request.user
    ):
        response = completion(request, "", "refusal")
        response.body["stop_details"] = {"type": "refusal", "category": "reasoning_extraction"}
        return response
    return None


def usual(request: Request) -> Response:
    """A usable reply. No two drafts are the same, so no two runs share a judge's prompt."""
    draft = f"{_DRAFT}(Document {request.number}.)"
    return completion(request, ratings(request) if request.judging else submission(draft))


class VendorServer:
    def __init__(self, latency: float = 0.0, *, keep: bool = True) -> None:
        #: Gives the response to a request, or None for the usual one.
        self.script: Callable[[Request], Response | None] = lambda _: None
        #: Likewise for trial calls, which are in `trials` and nowhere else.
        self.on_trial: Callable[[Request], Response | None] = lambda _: None
        self.trials: list[Request] = []
        #: Likewise for a list of models.
        self.on_list: Callable[[Request], Response | None] = lambda _: None
        #: What each provider lists: by id, whatever is unusual about a model.
        self.models: dict[str, dict[str, dict[str, Any]]] = {}
        #: If set, Anthropic's key reaches several workspaces, and every request must name this one.
        self.workspace: str | None = None
        #: The tokens that a local server holds, or an OpenRouter host. It cuts what is longer.
        #: With 0, a local server reports the same count for every prompt.
        self.context = 1_000_000
        self.batches = BatchDesk(self._answer_in_batch)
        self.arrivals: list[float] = []
        #: Empty unless `keep`.
        self.requests: list[Request] = []
        self.latency = latency
        #: The most requests that were open at once: by provider, and under "" in all.
        self.peak: dict[str, int] = {}
        self._open: dict[str, int] = {}
        self._keep = keep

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
        # A connection that was just accepted starts its task while the others are ending.
        while open_ := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in open_:
                task.cancel()
            await asyncio.wait(open_)

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                request = await self._read(reader)
                if (response := await self._respond(request)).drop:
                    break
                await _write(writer, request, response)
        except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    async def _read(self, reader: asyncio.StreamReader) -> Request:
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (x.partition(": ") for x in lines)}
        raw = await reader.readexactly(int(headers.get("content-length", 0)))
        body, raw = ({}, raw) if raw[:1] != b"{" else (json.loads(raw), b"")
        method, path, _ = first.split()
        provider = path.split("/")[1]
        return Request(provider, path, headers, body, time.time(), method, raw)

    async def _respond(self, request: Request) -> Response:
        named = request.headers.get("anthropic-workspace-id")
        if request.provider == "anthropic" and self.workspace and named != self.workspace:
            if named:
                return error("anthropic", 404, "Not found")
            return error("anthropic", 400, "anthropic-workspace-id is required with this API key")
        if "/v1/models/gemini" in request.path and "-latest" in request.path:
            return error("google", 404, "The model is not found for API version v1")
        if re.search("batch|/files", request.path):
            status, body = self.batches.handle(request, self.url)
            return Response(body, status, drop=not status)
        if request.path.endswith("/endpoints"):
            hosts = [{"tag": "mistral", "provider_name": "Mistral"}]
            return Response({"data": {"endpoints": hosts}}, 200)
        if request.method == "GET":  # A list of models, or what OpenRouter knows of a key.
            return self.on_list(request) or self._list(request)
        for key in ("", request.provider):
            self._open[key] = self._open.get(key, 0) + 1
            if not request.trial:
                self.peak[key] = max(self.peak.get(key, 0), self._open[key])
        response = self._answer(request)
        await asyncio.sleep(request.at + self.latency + response.delay - time.time())
        for key in ("", request.provider):
            self._open[key] -= 1
        return response

    def _list(self, request: Request) -> Response:
        provider, own = request.provider, self.models.get(request.provider, {})
        is_open = provider == "openrouter" and not request.path.endswith("/key")
        if not (is_open or any(key in " ".join(request.headers.values()) for key in KEYS.values())):
            return error(provider, 400 if provider == "google" else 401, "API key not valid.")
        if provider == "google":
            usual = {"supportedGenerationMethods": ["generateContent"]}
            listed = [{"name": f"models/{name}", **usual, **more} for name, more in own.items()]
            return Response({"models": listed})
        listed = [{"id": name, **more} for name, more in own.items()]
        return Response({"data": listed, "has_more": False})

    def _answer_in_batch(self, provider: str, model: str, body: dict[str, Any]) -> Response:
        path = f"/{provider}/models/{model}:batch"
        return self._answer(Request(provider, path, {}, body, time.time()))

    def _answer(self, request: Request) -> Response:
        if request.trial:
            self.trials.append(request)
            response = self.on_trial(request) or completion(request, '{"ready": 1}')
        else:
            request.number = len(self.arrivals)
            self.arrivals.append(request.at)
            self.requests += [request] * self._keep
            response = _by_the_rules(request) or self.script(request) or usual(request)
        if request.provider not in {"local", "openrouter"}:
            return response
        tokens = len(request.system + request.user) // 4
        compresses = {"id": "context-compression", "enabled": False} not in request.body.get(
            "plugins", ()
        )
        if 0 < self.context < tokens and not compresses:
            return error("openrouter", 400, "This endpoint's maximum context length is exceeded.")
        usage = response.body.get("usage") if isinstance(response.body, dict) else None
        if usage and request.provider == "local" and self.context:
            usage["prompt_tokens"] = min(tokens, self.context)
            usage["prompt_tokens_details"] = {"cached_tokens": min(tokens, 600)}
        return response


async def _write(writer: asyncio.StreamWriter, request: Request, response: Response) -> None:
    events = (
        events_of(request, response.body) if request.streamed and response.status == 200 else None
    )
    if events is None:
        plain = isinstance(response.body, str)
        parts = [(response.body if plain else json.dumps(response.body)).encode()]
        kind = "text/html" if plain else "application/json"
    else:
        parts, kind = [_event(one) for one in response.edit(events)], "text/event-stream"
    headers = {"Content-Type": kind, "Transfer-Encoding": "chunked", **response.headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    chunks = [b"%x\r\n%b\r\n" % (len(part), part) for part in [*filter(None, parts), b""]]
    chunks.insert(0, f"HTTP/1.1 {response.status} -\r\n{lines}\r\n".encode())
    for chunk in chunks if response.pause else [b"".join(chunks)]:
        await asyncio.sleep(response.pause)
        writer.write(chunk)


def _event(data: Any) -> bytes:
    if isinstance(data, str):
        return f"data: {data}\n\n".encode()
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()
