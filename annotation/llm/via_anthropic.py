"""Anthropic's Messages API, and its batches."""

import re
from collections.abc import AsyncIterator, Mapping
from datetime import datetime
from typing import Any

import anthropic
import httpx2
from pydantic_core import to_json

from annotation.core.prompt import Prompt
from annotation.llm import providers, transport
from annotation.llm.names import Model
from annotation.llm.wire import CallFault, Completion, Parameters, Result, Usage, ending

_CUT = {"max_tokens", "model_context_window_exceeded", "schema_enforcement_failed", "pause_turn"}
_WORKSPACE = "anthropic-workspace-id"
#: An error inside a stream or a batch has only its type.
_STATUS = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
}


class Via:
    """The `BatchClient` for Anthropic."""

    def __init__(self, provider: str, access: providers.Access, patience: float) -> None:
        self.server = access.server
        self._client = anthropic.AsyncAnthropic(
            api_key=access.key,
            base_url=access.url,
            max_retries=0,
            default_headers={_WORKSPACE: access.workspace} if access.workspace else None,
            http_client=transport.connection(patience),
        )
        self.close = self._client.close

    async def send(self, model: Model, prompt: Prompt, parameters: Parameters) -> Completion:
        body = _request(model, prompt, parameters) | {"stream": parameters.streamed}
        with transport.reading(anthropic.APIError):
            response: Any = await self._client.post(
                "/v1/messages",
                content=to_json(body),
                cast_to=httpx2.Response,
                stream=True,
                stream_cls=None,
            )
            return _completion(await _message(transport.parts(response)))

    async def models(self) -> set[str]:
        with transport.reading(anthropic.APIError):
            listed = self._client.models.list(limit=1000)
            ids = {one.id async for one in listed if one.lifecycle != "retired"}
            # An id with a date also answers to its name without one.
            return ids | {re.sub(r"-\d{8}$", "", one) for one in ids}

    async def submit(
        self, token: str, model: Model, prompts: Mapping[str, Prompt], parameters: Parameters
    ) -> str:
        """Submit prompts as one batch job, and return the provider's id for it."""
        requests = [
            {"custom_id": name, "params": _request(model, prompt, parameters)}
            for name, prompt in prompts.items()
        ]
        with transport.reading(anthropic.APIError):
            batches = self._client.messages.batches
            return (await batches.create(requests=[], extra_body={"requests": requests})).id

    async def find(self, token: str, size: int, since: datetime) -> str | None:
        """Find an unconfirmed job's id. Batches have no name here, so it goes by the results."""
        unended = False
        with transport.reading(anthropic.APIError):
            async for batch in self._client.messages.batches.list(limit=100):
                if batch.created_at < since:
                    break
                if sum(batch.request_counts.to_dict().values()) == size and not batch.archived_at:  # type: ignore[arg-type]
                    results = await self.results(batch.id)
                    unended |= results is None
                    if any(name.startswith(token) for name in results or ()):
                        return batch.id
        if unended:
            raise CallFault("overload", "a batch that may be ours has not ended")
        return None

    async def results(self, job: str) -> Mapping[str, Result] | None:
        """Return a batch job's results by request id, or None until it has ended."""
        batches = self._client.messages.batches
        with transport.reading(anthropic.APIError):
            batch = await batches.retrieve(job)
            if batch.archived_at:
                return {"": CallFault("lost", "its result was not collected in time")}
            if batch.processing_status != "ended":
                return None
            lines = await batches.results(job)
            return {
                one.custom_id: _result(one.result.to_dict(warnings=False)) async for one in lines
            }


def _request(model: Model, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    """Build the body of a Messages API request."""
    output: dict[str, Any] = {"effort": parameters.effort} if parameters.effort else {}
    if prompt.schema and parameters.structured:
        output["format"] = {"type": "json_schema", "schema": transport.parsed(prompt.schema)}
    # Newer models think unasked, but keep it to themselves unless a display is named.
    thinking: Any = {"type": "adaptive", "display": "summarized"} if parameters.thinking else None
    if (budget := parameters.reasoning_tokens) is not None:
        thinking = {"type": "enabled", "budget_tokens": budget} if budget else {"type": "disabled"}
    request = {
        "model": model.id,
        "max_tokens": parameters.max_tokens,
        "system": [{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": prompt.user}],
        "output_config": output or None,
        "temperature": parameters.temperature,
        "thinking": thinking,
    }
    return {name: value for name, value in request.items() if value is not None}


async def _message(events: AsyncIterator[Any]) -> dict[str, Any]:
    """Assemble one message from a stream's events, or raise `CallFault` if it breaks off."""
    message: dict[str, Any] = {}
    async for event in events:
        match event["type"]:
            case "message":
                message = event
            case "message_start":
                message = event["message"]
            case "content_block_start":
                message["content"].append(event["content_block"])
            case "content_block_delta" if event["delta"]["type"] in {
                "text_delta",
                "thinking_delta",
            }:
                kind = event["delta"]["type"].removesuffix("_delta")
                message["content"].append({"type": kind, kind: event["delta"][kind]})
            case "message_delta":
                counts = {k: v for k, v in (event.get("usage") or {}).items() if v is not None}
                message |= event["delta"] | {"usage": (message.get("usage") or {}) | counts}
            case "error":
                fault = _fault(event)
                raise CallFault(
                    fault.kind, str(fault), cost=None if message.get("content") else 0.0
                )
    if not message.get("stop_reason"):
        raise CallFault("lost", transport.BROKEN_OFF)
    return message


def _fault(body: Any) -> CallFault:
    """Classify an error that came inside a stream or a batch."""
    return transport.fault_in(body, _STATUS.get(body["error"]["type"], 500))


def _result(result: Any) -> Result:
    """Convert one request's result in a batch to a completion or a fault."""
    if result["type"] == "succeeded":
        return _completion(result["message"])
    if result["type"] == "errored":
        return _fault(result["error"])
    if result["type"] == "canceled":
        return transport.unanswered("cancelled")
    return transport.unanswered("expired")


def _completion(message: dict[str, Any]) -> Completion:
    def joined(kind: str) -> str:
        return "".join(block[kind] for block in message["content"] if block["type"] == kind)

    text, reason = joined("text"), message.get("stop_reason") or ""
    details = message.get("stop_details") or {}
    return Completion(
        ending(text, refused=reason == "refusal", cut=reason in _CUT),
        text,
        joined("thinking"),
        ": ".join(filter(None, [reason, details.get("category"), details.get("explanation")])),
        answered_by=message.get("model"),
        usage=_usage(message["usage"]) if message.get("usage") else None,
    )


def _usage(usage: dict[str, Any]) -> Usage:
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    return Usage(
        input=usage["input_tokens"] + read + written,
        output=usage["output_tokens"],
        cache_read=read,
        cache_write=written,
        thinking=(usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
    )
