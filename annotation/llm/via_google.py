"""Google's Gemini API, and its batches."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from google import genai
from google.genai import errors, types

from annotation.core.prompt import Prompt
from annotation.llm import faults, providers, transport
from annotation.llm.names import Model
from annotation.llm.wire import CallFault, Completion, Parameters, Result, Usage, ending

_CUT = {"MAX_TOKENS", "CONTINUATION", "MALFORMED_RESPONSE"}
#: Batches, and names that end in "-latest", are only in this version.
_VERSION = "v1beta"
_ENDED = {"SUCCEEDED", "PARTIALLY_SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED"}
# An error inside a batch has gRPC's code.
_CANCELLED = 1
_STATUS = {3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 11: 400, 16: 401}


class Via:
    """The `BatchClient` for Google."""

    def __init__(self, provider: str, access: providers.Access, patience: float) -> None:
        self.server, self._access = access.server, access
        # Left to itself the SDK prefers aiohttp, which sends a dropped call again unasked.
        self._http = transport.connection(patience)
        options = types.HttpOptions(
            base_url=access.url, api_version=_VERSION, httpx_async_client=self._http
        )
        self._client = genai.Client(vertexai=False, api_key=access.key, http_options=options)
        self.close = self._http.aclose

    async def send(self, model: Model, prompt: Prompt, parameters: Parameters) -> Completion:
        # Either would send further billed requests that no budget had allowed for.
        config = _config(
            prompt,
            parameters,
            automatic_continuation=False,
            automatic_function_calling={"disable": True},
        )
        models = self._client.aio.models
        request: dict[str, Any] = {"model": model.id, "contents": prompt.user, "config": config}
        with _reading():
            if not parameters.streamed:
                return _completion([await models.generate_content(**request)])
            return _completion(
                [one async for one in await models.generate_content_stream(**request)]
            )

    async def models(self) -> set[str]:
        with _reading():
            return {
                one.name.removeprefix("models/")
                async for one in await self._client.aio.models.list(config={"page_size": 1000})
                if one.name and "generateContent" in (one.supported_actions or ())
            }

    async def submit(
        self, token: str, model: Model, prompts: Mapping[str, Prompt], parameters: Parameters
    ) -> str:
        """Submit prompts as one batch job named `token`, and return the provider's id for it."""
        requests = [
            types.InlinedRequest(
                contents=prompt.user, config=_config(prompt, parameters), metadata={"key": name}
            )
            for name, prompt in prompts.items()
        ]
        with _reading():
            job = await self._client.aio.batches.create(
                model=model.id, src=requests, config={"display_name": token}
            )
            if not job.name:
                raise ValueError("not a batch")
            return job.name

    async def find(self, token: str, size: int, since: datetime) -> str | None:
        """Return the id of the batch job named `token`, if it arrived."""
        with _reading():
            async for job in await self._client.aio.batches.list(config={"page_size": 100}):
                if job.display_name == token:
                    return job.name
        return None

    async def results(self, job: str) -> Mapping[str, Result] | None:
        """Return a batch job's results by request id, or None until it has ended.

        It reads the job's own JSON, of which the SDK keeps only what is under "metadata".
        """
        url = f"{self._access.url.rstrip('/')}/{_VERSION}/{job}"
        with _reading():
            response = await self._http.get(url, headers={"x-goog-api-key": self._access.key})
            errors.APIError.raise_for_response(response)
            return _results(response.json())


def _results(job: dict[str, Any]) -> Mapping[str, Result] | None:
    """Convert a batch job's JSON to results by request id, or None until it has ended."""
    metadata, error = job.get("metadata") or {}, job.get("error") or {}
    state = metadata.get("state", "").rpartition("STATE_")[2]
    if not (job.get("done") or state in _ENDED):
        return None
    output = metadata.get("output") or job.get("response") or {}
    given = (output.get("inlinedResponses") or {}).get("inlinedResponses") or []
    named = ((one, (one.get("metadata") or {}).get("key")) for one in given)
    results = {key: _result(one) for one, key in named if key}
    # Google does not say which requests it had answered, and so billed, when a job was cancelled.
    if state == "CANCELLED" or error.get("code") == _CANCELLED:
        results[""] = transport.unanswered("cancelled", cost=None)
    elif state == "EXPIRED":
        results[""] = transport.unanswered("expired")
    elif state == "FAILED" or error:
        results[""] = faults.of_job(_STATUS.get(error.get("code", 0), 500), error)
    elif len(results) < len(given):
        # Matched by their order, a score could be stored for the wrong text.
        results[""] = CallFault(
            "failed", "its replies do not say which request they answer", cost=None
        )
    elif not results:
        results[""] = CallFault("failed", "it ended without results", cost=None)
    return results


@contextmanager
def _reading() -> Iterator[None]:
    """Turn the Google SDK's errors and network errors in the block into `CallFault`."""
    with transport.reading():
        try:
            yield
        except errors.APIError as error:
            headers = getattr(error.response, "headers", {})
            fault = faults.from_status(error.code, error.details, headers)
            # An error that comes in the midst of a stream may follow words that are billed.
            if "event-stream" in headers.get("content-type", "") and fault.kind == "overload":
                fault.cost = None
            raise fault from None


def _config(prompt: Prompt, parameters: Parameters, **options: Any) -> types.GenerateContentConfig:
    """Build a Gemini request's configuration: system prompt, schema, thinking and limits."""
    if prompt.schema and parameters.structured:
        options["response_mime_type"] = "application/json"
        # In a batch, a schema has been reported to put every reply out of shape, with no error.
        if not parameters.overnight:
            options["response_json_schema"] = transport.parsed(prompt.schema)
    thinking = {
        "include_thoughts": parameters.thinking or None,
        "thinking_level": parameters.effort and parameters.effort.upper(),
        "thinking_budget": parameters.reasoning_tokens,
    }
    if any(value is not None for value in thinking.values()):
        options["thinking_config"] = thinking
    return types.GenerateContentConfig(
        system_instruction=prompt.system,
        max_output_tokens=parameters.max_tokens,
        temperature=parameters.temperature,
        **options,
    )


def _result(one: dict[str, Any]) -> Result:
    """Convert one request's result in a batch to a completion or a fault."""
    if (error := one.get("error") or {}) or not one.get("response"):
        if error.get("code") == _CANCELLED:
            return transport.unanswered("cancelled")
        return faults.from_status(_STATUS.get(error.get("code", 0), 500), error.get("message"), {})
    try:
        with transport.reading():
            reply = types.GenerateContentResponse.model_validate(one["response"], extra="ignore")
            return _completion([reply])
    except CallFault as fault:
        return fault


def _completion(chunks: Sequence[types.GenerateContentResponse]) -> Completion:
    candidates = [chunk.candidates[0] for chunk in chunks if chunk.candidates]
    parts = [part for one in candidates for part in (one.content and one.content.parts) or ()]
    text = "".join(part.text or "" for part in parts if not part.thought)
    stops = [one.finish_reason for one in candidates] + [
        chunk.prompt_feedback.block_reason for chunk in chunks if chunk.prompt_feedback
    ]
    if not (reason := next((stop.value for stop in stops if stop), None)):
        raise CallFault("lost", transport.BROKEN_OFF)
    usage = next((one.usage_metadata for one in reversed(chunks) if one.usage_metadata), None)
    return Completion(
        ending(text, refused=reason not in {"STOP", *_CUT}, cut=reason in _CUT),
        text,
        "".join(part.text or "" for part in parts if part.thought),
        reason,
        answered_by=chunks[0].model_version,
        usage=_usage(usage) if usage else None,
    )


def _usage(usage: types.GenerateContentResponseUsageMetadata) -> Usage:
    thinking = usage.thoughts_token_count or 0
    return Usage(
        input=usage.prompt_token_count or 0,
        output=(usage.candidates_token_count or 0) + thinking,
        cache_read=usage.cached_content_token_count or 0,
        thinking=thinking,
    )
