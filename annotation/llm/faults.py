"""What a provider's error means, and what can be done about it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from annotation.llm import providers
from annotation.llm.costs import DEAREST_HOST
from annotation.llm.names import Model
from annotation.llm.wire import CallFault, Kind, Parameters

#: A provider that asks for a longer wait than this stops the work.
LONGEST_WAIT = 900.0

_LEAST_TOKENS = 512
_BAD_KEY = re.compile(r"api_key_invalid|api key (?:not valid|expired)")
_NO_SCOPE = re.compile(r"missing scopes|insufficient permissions")
_WORKSPACE = re.compile(r"anthropic-workspace-id")
_REGION = re.compile(r"location is not supported|unsupported_country|territory not supported")
_NO_CREDIT = re.compile(
    r"insufficient_quota|spend_limit_reached|credit balance|usage limits|key limit exceeded|perday"
    r"|credits are depleted|spend(?:ing)? cap|billing[_ ](?:hard[_ ]limit|error)|budget limit"
)
_BLOCKED = re.compile(
    r"moderation|flagged|content_filter|content filtering|content_policy|guardrail"
    r"|request blocked|usage polic|\"refusal\""
)
_POLICY = re.compile(r"data policy|zero data retention")
_NO_MODEL = re.compile(r"model_not_found|not a valid model|(?:invalid|unknown|unexpected) model")
_NO_HOST_FITS = "requested parameters"
_SCHEMA = r"response_format|schema|output_config\.format|structured|json mode|response_mime"
_UNKNOWN = r"unsupported|unrecogni|unknown|not (?:supported|permitted)"


def from_status(status: int, body: Any, headers: Mapping[str, str]) -> CallFault:
    """Classify a provider's HTTP error as a `CallFault`, by its status and its body."""
    whole = json.dumps(body, default=str).lower()
    wait = _wait(headers, whole)
    kind = _kind(status, whole, waits=wait is not None)
    # A refusal of a key may quote a part of it.
    return CallFault(
        kind, f"HTTP {status}" + ("" if kind == "key" else f": {_message(body)}"), wait
    )


def of_job(status: int, body: Any) -> CallFault:
    """Give the fault of an overnight job that failed. Only a full queue is worth another try."""
    if not body:
        return CallFault("failed", "no reason was given")
    fault = from_status(status, body, {})
    return CallFault("failed", _message(body)) if fault.kind == "overload" else fault


def from_network(error: BaseException) -> CallFault:
    """Classify a network error as a `CallFault`, without its message, which may quote a header."""
    cause: BaseException | None = error
    while cause:
        name = type(cause).__name__
        if name in {"ConnectError", "ConnectTimeout", "UnsupportedProtocol"}:
            return CallFault("unreachable", "no connection could be made")
        if name == "ReadTimeout":
            return CallFault("lost", "it was silent for longer than the time-out")
        cause = cause.__cause__
    return CallFault("lost", f"no reply could be read ({type(error).__name__})")


@dataclass(frozen=True)
class Halt:
    """The reason why the gateway stopped making calls, with a message for the researcher."""

    #: "budget", "asked", "setting", "trial", "job", or the kind of a fault.
    kind: str
    message: str
    #: The next step in a terminal. A halt is stored, and pages show only its message.
    command: str = ""


def fatal(model: Model, fault: CallFault) -> Halt | None:
    """Return a halt if a fault would hit every call to this model and waiting would not help."""
    provider, kind = model.provider, fault.kind
    if kind == "key":
        where = providers.key_variable(provider)
        return Halt(kind, f"{provider} refused the key in {where} for {model.id} ({fault}).")
    if fault.wait and fault.wait > LONGEST_WAIT and kind != "credit":
        return Halt("rate_limit", f"{provider} asks for a wait of {fault.wait / 60:,.0f} minutes.")
    if kind == "price":
        return Halt(
            kind,
            f"No host of {model.base} charges under {DEAREST_HOST} times the price that Penholder "
            "has for it, so the cap on cost could not be kept. Choose another host, or clear the "
            "cap.",
            command=f"Or give the host's price with --price {model.base}=INPUT,OUTPUT.",
        )
    words = {
        "access": f"{provider} does not let this account or key use {model.id} ({fault}).",
        "workspace": f"The key for {provider} needs the ID of one of its workspaces ({fault}). "
        "Enter it under Settings, or set ANTHROPIC_WORKSPACE_ID.",
        "region": f"{provider} does not serve the country that this machine is in ({fault}).",
        "model": f"{provider} does not know the model '{model.id}' ({fault}).",
        "credit": f"The account at {provider} is out of credit or quota ({fault}).",
        "policy": f"No host of {model.base} fits the account's data policy ({fault}). Pin another "
        f"host, or change the privacy settings at {provider}.",
        "truncated": f"{model.name} {fault}, so its reply is not used. Give the server a larger "
        "context: for Ollama, start it with OLLAMA_CONTEXT_LENGTH=16384.",
    }
    return Halt(kind, words[kind]) if kind in words else None


def adapt(
    model: Model, sent: Parameters, rejection: str, *, schema: bool
) -> tuple[Parameters, str] | Halt | None:
    """Return parameters without what a provider rejected, and a description of the change.

    A setting in the model's name is never given up, or the name would be untrue: the result is then
    a halt. It is None if the rejection names nothing that can be changed.
    """
    said, given = rejection.lower(), model.settings
    # OpenRouter does not say which parameter its hosts lack.
    any_will_do, unknown = _NO_HOST_FITS in said, re.search(_UNKNOWN, said)
    of_schema = schema and sent.structured and (any_will_do or re.search(_SCHEMA, said))
    of_cap = not unknown and (re.search(r"max\w{0,30}tokens", said) or str(sent.max_tokens) in said)
    own_cap = "max_tokens" in given.model_fields_set
    half = sent.max_tokens // 2
    remedies: list[tuple[object, dict[str, Any], str]] = [
        (sent.streamed and re.search(r"\bstream", said), {"streamed": False}, "cannot stream"),
        (sent.breakpoint and "prompt_cache" in said, {"breakpoint": False}, "takes no cache mark"),
        (
            sent.thinking and re.search(r"think|thought", said),
            {"thinking": False},
            "rejects the request for its thinking, so none is asked for",
        ),
        (
            of_schema and given.reply == "free",
            {"structured": False},
            "rejects structured output, so it is only asked for JSON",
        ),
        (
            "max_completion_tokens" in said and unknown and not sent.older_cap,
            {"older_cap": True},
            "rejects max_completion_tokens, so max_tokens is sent",
        ),
        (
            of_cap and not own_cap and half >= _LEAST_TOKENS and "budget" not in said,
            {"max_tokens": half},
            f"rejects the usual cap on replies, so it is now {half:,}",
        ),
    ]
    if found := next((one for one in remedies if one[0]), None):
        return replace(sent, **found[1]), found[2]
    of_thought = any_will_do or re.search(r"effort|reasoning|thinking", said)
    blamed = {
        "temperature": given.temperature is not None and (any_will_do or "temperature" in said),
        "effort": given.effort and of_thought,
        "reasoning_tokens": given.reasoning_tokens is not None and of_thought,
        "max_tokens": own_cap and of_cap,
        "reply": given.reply == "json" and of_schema,
    }
    if names := [f"{name}={getattr(given, name)}" for name, is_so in blamed.items() if is_so]:
        return Halt(
            "setting",
            f"{model.base} does not take {' or '.join(names)} ({rejection}). Change that in its "
            "name, or leave it out.",
        )
    return None


def _kind(status: int, body: str, *, waits: bool) -> Kind:
    """Choose the kind of fault for an HTTP status and its lower-cased body."""
    tests: list[tuple[object, Kind]] = [
        (status < 500 and _NO_SCOPE.search(body), "access"),
        (status < 500 and _WORKSPACE.search(body), "workspace"),
        (status < 500 and _REGION.search(body), "region"),
        (status == 401 or _BAD_KEY.search(body), "key"),
        (status < 500 and (_NO_CREDIT.search(body) or (status == 402 and not waits)), "credit"),
        (status in {402, 429}, "rate_limit"),
        (status in {408, 409} or status >= 500, "overload"),
        (status == 404 and _POLICY.search(body), "policy"),
        (status == 404 and "max price" in body, "price"),
        (status != 404 and _BLOCKED.search(body), "blocked"),
        (_NO_MODEL.search(body) or (status == 404 and _NO_HOST_FITS not in body), "model"),
        (status == 403, "access"),
    ]
    return next((kind for holds, kind in tests if holds), "rejected")


def _message(body: Any) -> str:
    """Extract the innermost message from a provider's error body, on one line."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        # OpenRouter wraps what its host said.
        metadata = body.get("metadata")
        body = f"{inner} {metadata.get('raw', '')}" if isinstance(metadata, dict) else inner
    return " ".join(str(body).split())


def _wait(headers: Mapping[str, str], body: str) -> float | None:
    """Return the seconds that a provider asks us to wait before a retry, if it says."""
    given = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", milliseconds := headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if re.fullmatch(r"\d+(\.\d+)?", given):
        return float(given)
    if delay := re.search(r'"retrydelay": "(\d+(?:\.\d+)?)s"', body):
        return float(delay[1])
    try:
        return max(0.0, (parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None
