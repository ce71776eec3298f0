"""Where each provider is, and its key. Keys are read from the environment and kept nowhere."""

import os
from dataclasses import dataclass, field
from importlib import import_module
from urllib.parse import urlsplit

from annotation.errors import ModelError
from annotation.models.wire import Client

# Shorter ones are stand-ins, such as "none", and blanking them would mangle ordinary words.
_SHORTEST_SECRET = 8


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
    url: str = field(repr=False)
    key: str = field(repr=False)
    key_variable: str

    @property
    def server(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]


def access(provider: str) -> Access:
    known = _PROVIDERS[provider]
    own_url = _read(known.url_variable)
    url = own_url or known.url
    if url is None or not _is_address(url):
        raise ModelError(
            f"Set {known.url_variable} to the server's address, such as http://127.0.0.1:8080/v1."
        )
    variable = next(filter(_read, known.keys), known.keys[-1])
    key = _read(variable)
    if not key and not (own_url and provider in {"openai", "local"}):
        raise ModelError(f"There is no key for {provider}. Set {variable}.")
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{variable} holds a character that no key has. Copy the key again.")
    return Access(url, key or "none", variable)


def connect(provider: str) -> Client:
    """The provider's SDK is loaded only now, since each takes a second or more."""
    found = access(provider)
    client: Client = import_module(f"annotation.models.{_PROVIDERS[provider].module}").Via(
        provider, found
    )
    return client


def without_keys(text: str) -> str:
    """Text from a provider as it may be stored: no key, and no half of a surrogate pair."""
    for known in _PROVIDERS.values():
        for key in map(_read, known.keys):
            if len(key) >= _SHORTEST_SECRET:
                text = text.replace(key, "[key]")
    return text.encode(errors="replace").decode()


def _read(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
