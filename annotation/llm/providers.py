"""Where each provider is, its key, and which settings it takes.

A key is read from the environment, or else from the file beside the study."""

import os
import re
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, Literal
from urllib.parse import urlsplit

from annotation.core.errors import ModelError
from annotation.core.waiting import wait
from annotation.llm import keys
from annotation.llm.names import Model
from annotation.llm.wire import BatchClient, CallFault, Completion, Parameters, Result, Usage

# Shorter ones are stand-ins, such as "none", and blanking them would mangle ordinary words.
_SHORTEST_SECRET = 8

#: The providers with a batch API, which costs about half.
OVERNIGHT = ("anthropic", "google", "openai")

#: The entry in the key file that holds the workspace ID for Anthropic's key.
WORKSPACE = "anthropic-workspace"
#: That entry's value while the key is known to need a workspace, and none has been given.
WANTED = "?"

#: Where a provider's interface has no word for some efforts, those that it has.
_EFFORTS = {
    "anthropic": ("low", "medium", "high", "xhigh", "max"),
    "google": ("minimal", "low", "medium", "high", "xhigh"),
}
#: From this version on, OpenAI caches a prompt only up to a breakpoint.
_BREAKPOINTS_FROM = (5, 6)
#: From this version on, Gemini takes a temperature without a word, and ignores it.
_NO_TEMPERATURE_FROM = (3, 6)


@dataclass(frozen=True)
class _Provider:
    module: str
    keys: tuple[str, ...]
    url_variable: str
    url: str | None


_PROVIDERS = {
    "anthropic": _Provider(
        "via_anthropic", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "https://api.anthropic.com"
    ),
    "google": _Provider(
        "via_google",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "https://generativelanguage.googleapis.com/",
    ),
    "openai": _Provider(
        "via_openai", ("OPENAI_API_KEY",), "OPENAI_BASE_URL", "https://api.openai.com/v1"
    ),
    "openrouter": _Provider(
        "via_openai", ("OPENROUTER_API_KEY",), "OPENROUTER_BASE_URL", "https://openrouter.ai/api/v1"
    ),
    "local": _Provider("via_openai", ("LOCAL_API_KEY",), "LOCAL_BASE_URL", None),
}


@dataclass(frozen=True)
class Access:
    """A provider's base URL, API key and workspace."""

    url: str = field(repr=False)
    key: str = field(repr=False)
    workspace: str = ""

    @property
    def server(self) -> str:
        """The URL's host and port, without any credentials."""
        return urlsplit(self.url).netloc.rpartition("@")[2]


def access(provider: str, key: str = "", workspace: str = "") -> Access:
    """Find a provider's URL and key, or raise ModelError. A `key` that is given comes first."""
    known = _PROVIDERS[provider]
    own_url = _read(known.url_variable)
    url = own_url or known.url
    if url is None or not _is_address(url):
        raise ModelError(
            f"Set {known.url_variable} to the server's address, such as http://127.0.0.1:8080/v1."
        )
    variable = key_variable(provider)
    if provider == "anthropic":
        kept = "" if key or _read(variable) else keys.kept().get(WORKSPACE, "")
        named = (workspace, kept, _read("ANTHROPIC_WORKSPACE_ID"))
        workspace = next((one for one in named if one not in {"", WANTED}), kept)
    key = key or _read(variable) or keys.kept().get(provider, "")
    if not key and not (own_url and provider in {"openai", "local"}):
        raise ModelError(
            f"There is no key for {provider}.",
            command=f"Set {variable}, or enter one on the Settings page.",
            page="Enter one under Settings.",
        )
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds a character that no key has. Copy the key again.")
    if workspace == WANTED:
        raise ModelError(
            f"The key for {provider} reaches several workspaces, and needs the ID of one.",
            command="Set ANTHROPIC_WORKSPACE_ID, or enter it on the Settings page.",
            page="Enter it under Settings.",
        )
    if not re.fullmatch(r"[\w-]{0,200}", workspace, re.ASCII):
        raise ModelError("That is not a workspace's ID, which starts with wrkspc_. Copy it again.")
    return Access(url, key or "none", workspace)


def key_variable(provider: str) -> str:
    """Name the environment variable that holds a provider's key, or that should hold it."""
    names = _PROVIDERS[provider].keys if provider in _PROVIDERS else ("the environment",)
    return next(filter(_read, names), names[-1])


def key_source(provider: str) -> Literal["environment", "file"] | None:
    """Say where a provider's API key comes from, or return None if it has none."""
    if _read(key_variable(provider)):
        return "environment"
    return "file" if provider in keys.kept() else None


def lacking(provider: str) -> str | None:
    """Say why a provider cannot be called, such as a missing key, or return None if it can."""
    try:
        access(provider)
    except ModelError as error:
        return error.message
    return None


def list_models(client: BatchClient) -> set[str]:
    """List a provider's models, and close the client. A key that fails raises `CallFault`."""

    async def ask() -> set[str]:
        try:
            return await client.models()
        finally:
            await client.close()

    return wait(ask())


def hosts_of(model: Model) -> dict[str, str]:
    """Ask OpenRouter which hosts serve a model. Gives each one's name, by what follows an @."""
    import httpx2

    found = access("openrouter")
    url = f"{found.url.rstrip('/')}/models/{model.id}/endpoints"
    try:
        reply = httpx2.get(url, headers={"Authorization": f"Bearer {found.key}"}, timeout=10)
        hosts = reply.raise_for_status().json()["data"]["endpoints"]
        return {str(one["tag"]): str(one["provider_name"]) for one in hosts}
    except (httpx2.HTTPError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{found.server} did not list the hosts of {model.id}.") from error


def connect(provider: str, patience: float, found: Access | None = None) -> BatchClient:
    """Make a provider's client. Its SDK is loaded only now, since each takes a second or more.

    `patience` is the seconds of silence after which a call is given up.
    """
    found = found or access(provider)
    module = import_module(f"annotation.llm.{_PROVIDERS[provider].module}")
    client: BatchClient = module.Via(provider, found, patience)
    return client


def require_settings(model: Model) -> None:
    """Raise ModelError for settings that a model's provider cannot take.

    A trial call finds whatever else the model rejects.
    """
    given, provider, why = model.settings, model.provider, None
    if given.inspect:
        why = "only Inspect can send these settings"
    elif given.effort and given.effort not in _EFFORTS.get(provider, [given.effort]):
        why = f"{provider} takes only these efforts: {', '.join(_EFFORTS[provider])}"
    elif given.temperature is not None and _version(model, "gemini") >= _NO_TEMPERATURE_FROM:
        why = "Gemini ignores a temperature from version 3.6 on"
    elif given.reasoning_tokens is not None and provider in {"openai", "local"}:
        why = f"{provider} takes an effort, and no reasoning_tokens"
    elif given.reasoning_tokens is not None and given.effort and provider != "anthropic":
        why = f"{provider} takes either an effort or reasoning_tokens, and not both"
    if why:
        raise ModelError(f"{model.name} cannot be called: {why}.")


def _version(model: Model, family: str) -> tuple[int, int]:
    """Return a model's major and minor version, or (0, 0) if it is of another family."""
    found = re.search(rf"\b{family}-(\d+)(?:\.(\d+))?", model.id)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def first_parameters(model: Model) -> Parameters:
    """Build the request parameters that a model is first tried with, before any rejection."""
    given = model.settings
    return Parameters(
        given.max_tokens,
        given.effort,
        given.temperature,
        reasoning_tokens=given.reasoning_tokens,
        thinking=model.provider in {"anthropic", "google"},
        breakpoint=model.provider == "openai" and _version(model, "gpt") >= _BREAKPOINTS_FROM,
        streamed=True,
    )


def storable(result: Result) -> Result:
    """Remove API keys from a provider's result, and turn a blocked request into a refusal."""
    if isinstance(result, CallFault):
        message = without_keys(str(result))[:500]
        if result.kind == "blocked":
            return Completion("refused", detail=message, usage=Usage(0, 0), cost=result.cost)
        return CallFault(result.kind, message, result.wait, result.cost)
    words: dict[str, Any] = {
        name: without_keys(str(said))
        for name in ("text", "thinking", "detail", "answered_by", "host")
        if (said := getattr(result, name)) is not None
    }
    return replace(result, **words)


def without_keys(text: str) -> str:
    """Replace every known API key in a text with "[key]", and any lone surrogate with "?"."""
    set_here = (_read(name) for known in _PROVIDERS.values() for name in known.keys)
    for key in (*set_here, *keys.kept().values()):
        if len(key) >= _SHORTEST_SECRET:
            text = text.replace(key, "[key]")
    return text.encode(errors="replace").decode()


def _read(variable: str) -> str:
    """Return an environment variable's trimmed value, or "" if it is not set."""
    return os.environ.get(variable, "").strip()


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
