"""The Chat Completions API: OpenAI's own with its batches, OpenRouter's, and any like server's."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Final

import httpx2
import openai
from pydantic_core import to_json

from annotation.core.prompt import Prompt
from annotation.core.replies import split_thinking
from annotation.llm import faults, providers, transport
from annotation.llm.names import Model
from annotation.llm.wire import CallFault, Completion, Parameters, Result, Usage, ending

_ENDPOINT: Final = "/v1/chat/completions"
_LABEL = "penholder"


class Via:
    """The `BatchClient` for OpenAI, OpenRouter and any OpenAI-compatible server."""

    def __init__(self, provider: str, access: providers.Access, patience: float) -> None:
        self.server, self._provider = access.server, provider
        self._client = openai.AsyncOpenAI(
            api_key=access.key,
            base_url=access.url,
            max_retries=0,
            http_client=transport.connection(patience),
        )
        self._headers: dict[str, Any] = {}
        if provider != "openai":
            self._headers = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        if provider == "openrouter":
            self._headers["X-OpenRouter-Metadata"] = "enabled"
        self.close = self._client.close

    async def send(self, model: Model, prompt: Prompt, parameters: Parameters) -> Completion:
        body = _request(model, prompt, parameters)
        if parameters.streamed:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        with transport.reading(openai.APIError):
            response: Any = await self._client.post(
                "/chat/completions",
                content=to_json(body),
                options={"headers": self._headers, "security": {"bearer_auth": True}},
                cast_to=httpx2.Response,
                stream=True,
                stream_cls=None,
            )
            return _completion([part async for part in transport.parts(response)])

    async def models(self) -> set[str]:
        with transport.reading(openai.APIError):
            if self._provider == "openrouter":  # Its list is open to all, and so tries no key.
                await self._client.get(
                    "/key",
                    options={"headers": self._headers, "security": {"bearer_auth": True}},
                    cast_to=httpx2.Response,
                )
            today = datetime.now(UTC).date().isoformat()
            listed = self._client.models.list(extra_headers=self._headers)
            return {m.id async for m in listed if not m.shutdown_date or m.shutdown_date > today}

    async def submit(
        self, token: str, model: Model, prompts: Mapping[str, Prompt], parameters: Parameters
    ) -> str:
        """Upload prompts as one batch job labelled `token`, and return the provider's id."""
        common = {"method": "POST", "url": _ENDPOINT}
        lines = "".join(
            json.dumps({"custom_id": name, "body": _request(model, prompt, parameters), **common})
            + "\n"
            for name, prompt in prompts.items()
        )
        with transport.reading(openai.APIError):
            upload = (f"{token}.jsonl", lines.encode())
            file = await self._client.files.create(file=upload, purpose="batch")
            job = await self._client.batches.create(
                input_file_id=file.id,
                endpoint=_ENDPOINT,
                completion_window="24h",
                metadata={_LABEL: token},
            )
            return job.id

    async def find(self, token: str, size: int, since: datetime) -> str | None:
        """Return the id of the batch job labelled `token`, if it arrived."""
        with transport.reading(openai.APIError):
            async for job in self._client.batches.list(limit=100):
                if (job.metadata or {}).get(_LABEL) == token:
                    return job.id
                if job.created_at < since.timestamp():
                    break
        return None

    async def results(self, job: str) -> Mapping[str, Result] | None:
        """Return a batch job's results by request id, or None until it has ended."""
        with transport.reading(openai.APIError):
            found = await self._client.batches.retrieve(job)
            if found.status not in {"completed", "failed", "expired", "cancelled"}:
                return None
            results: dict[str, Result] = {}
            if found.status == "cancelled":
                results[""] = transport.unanswered("cancelled")
            elif found.status == "failed":
                error = next(iter((found.errors and found.errors.data) or ()), None)
                status = 429 if error and error.code == "token_limit_exceeded" else 400
                results[""] = faults.of_job(status, error.to_dict() if error else None)
            for file in filter(None, [found.output_file_id, found.error_file_id]):
                lines = (await self._client.files.content(file)).content.splitlines()
                results |= {one["custom_id"]: _result(one) for one in map(json.loads, lines)}
            return results


def _request(model: Model, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    """Build the body of a Chat Completions request."""
    routed = model.provider == "openrouter"
    # Other servers may ignore the newer name, and with it the cap.
    newer = model.provider == "openai" and not parameters.older_cap
    request: dict[str, Any] = {
        "model": model.id,
        "max_completion_tokens" if newer else "max_tokens": parameters.max_tokens,
    }
    system: Any = prompt.system
    if routed and "claude" in model.id:
        system = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
    if parameters.breakpoint:
        system = [{"type": "text", "text": system, "prompt_cache_breakpoint": {"mode": "explicit"}}]
        # Or each draft would be written to the cache too, at a premium, and never read.
        request["prompt_cache_options"] = {"mode": "explicit"}
    request["messages"] = [
        {"role": "system", "content": system},
        {"role": "user", "content": prompt.user},
    ]
    if parameters.temperature is not None:
        request["temperature"] = parameters.temperature
    if effort := parameters.effort:
        request |= {"reasoning": {"effort": effort}} if routed else {"reasoning_effort": effort}
    if parameters.reasoning_tokens is not None:
        request["reasoning"] = {"max_tokens": parameters.reasoning_tokens}
    if prompt.schema and parameters.structured:
        schema = {"name": "answers", "strict": True, "schema": transport.parsed(prompt.schema)}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    if routed:
        # Without require_parameters, a host that lacks one would drop it unseen.
        pin = {"only": [model.host], "allow_fallbacks": False} if model.host else {}
        request["provider"] = {**pin, "require_parameters": True}
        if parameters.max_price:
            request["provider"]["max_price"] = parameters.max_price
        # For a host with a small context, OpenRouter would otherwise cut out the prompt's middle.
        request["plugins"] = [{"id": "context-compression", "enabled": False}]
    return request


def _result(line: dict[str, Any]) -> Result:
    """Convert one line of a batch's output to a completion or a fault."""
    if not (response := line.get("response")):
        error = line.get("error") or {}
        if str(error.get("code")).startswith("batch_"):
            return transport.unanswered("cancelled" if "cancel" in error["code"] else "expired")
        return transport.fault_in(error, 500)
    if response["status_code"] != httpx2.codes.OK:
        return faults.from_status(response["status_code"], response.get("body"), {})
    try:
        with transport.reading():
            return _completion([response["body"]])
    except CallFault as fault:
        return fault


def _completion(parts: list[dict[str, Any]]) -> Completion:
    """Assemble a completion from a stream's chunks or one whole reply, or raise `CallFault`."""
    body = {name: value for part in parts for name, value in part.items() if value}
    choices = [choice for part in parts for choice in (part.get("choices") or [])[:1]]
    said = [choice.get("delta") or choice.get("message") or {} for choice in choices]
    usage = body.get("usage") or {}
    charge = usage.get("cost")
    # With the researcher's own key at the host, OpenRouter states only its fee.
    cost = float(charge) if isinstance(charge, int | float) and not usage.get("is_byok") else None
    reason = next((c["finish_reason"] for c in reversed(choices) if c.get("finish_reason")), "")
    # OpenRouter reports a host's failure inside a 200, and charges for it only if it says so.
    if error := next(filter(None, (one.get("error") for one in (body, *choices))), None):
        fault = transport.fault_in(error, 502)
        raise CallFault(fault.kind, str(fault), cost=cost or 0.0)
    if reason == "error":
        raise CallFault("overload", "the host failed in the middle of its reply", cost=cost or 0.0)
    if not choices or (not reason and "message" not in choices[0]):
        raise CallFault("lost", transport.BROKEN_OFF)
    refusal = _joined(one.get("refusal") for one in said)
    text = _joined(one.get("content") for one in said) or refusal
    thinking = _joined(one.get("reasoning") or one.get("reasoning_content") for one in said)
    # Some servers leave thinking in the text.
    inline, text = split_thinking(text)
    return Completion(
        ending(text, refused=reason == "content_filter" or bool(refusal), cut=reason == "length"),
        text,
        thinking + inline,
        reason,
        answered_by=body.get("model"),
        host=_host(body),
        usage=_usage(usage) if usage.get("prompt_tokens") else None,
        cost=cost,
    )


def _joined(contents: Iterable[Any]) -> str:
    """Concatenate the text of message contents, each a string or a list of parts."""
    return "".join(
        "".join(part["text"] for part in content if part.get("type") == "text")
        if isinstance(content, list)
        else str(content or "")
        for content in contents
    )


def _host(body: dict[str, Any]) -> str | None:
    """Return the host that OpenRouter says served a reply, if it says."""
    named = body.get("provider") or body.get("openrouter_metadata")
    return named if named is None or isinstance(named, str) else json.dumps(named)


def _usage(usage: dict[str, Any]) -> Usage:
    cache = usage.get("prompt_tokens_details") or {}
    return Usage(
        input=int(usage["prompt_tokens"]),
        output=int(usage["completion_tokens"]),
        cache_read=cache.get("cached_tokens") or 0,
        cache_write=cache.get("cache_write_tokens") or 0,
        thinking=(usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0,
    )
