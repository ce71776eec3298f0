"""Keep and remove providers' keys."""

from dataclasses import dataclass
from typing import Literal

from annotation.core.errors import InputError, ModelError
from annotation.llm import keys, providers
from annotation.llm.names import PROVIDERS
from annotation.llm.wire import CallFault
from annotation.study import Study

COMPANIES = {
    "anthropic": "Anthropic",
    "google": "Google",
    "openai": "OpenAI",
    "openrouter": "OpenRouter",
    "local": "Your own model server",
}
_LONGEST = 1_000
_PATIENCE = 20.0
_PASSING = {"rate_limit", "overload", "lost"}


@dataclass(frozen=True)
class KeyState:
    """Where a provider's API key comes from, and whether the provider can be called."""

    provider: str
    source: Literal["environment", "file"] | None
    #: Why it cannot be called, if it cannot.
    lacking: str | None

    @property
    def needs_workspace(self) -> bool:
        if (self.provider, self.source) != ("anthropic", "file") or not self.lacking:
            return False
        return keys.kept().get(providers.WORKSPACE) == providers.WANTED


def key_states(_: Study) -> list[KeyState]:
    return [KeyState(one, providers.key_source(one), providers.lacking(one)) for one in PROVIDERS]


def keep_key(study: Study, by: str, provider: str, key: str, workspace: str = "") -> str:
    """Try an API key with its provider, store it, and return a message for the researcher.

    A workspace, which only Anthropic has, may come alone, for the key that is stored.
    """
    study.require_real("keep a key")
    if workspace := workspace.strip():
        key = key or keys.kept().get(provider, "")
    key = key.strip().strip("\"'“”")
    if not (0 < len(key) <= _LONGEST and key.isascii() and key.isprintable() and " " not in key):
        raise InputError(
            "That is not a key. Copy it again from the provider's site, with nothing else."
        )
    try:
        found = providers.access(provider, key, workspace)
        said, is_wanted = _try(provider, found)
    except ModelError as error:
        raise InputError(f"The key was not kept. {error}") from error
    if _keep(study, provider, key, providers.WANTED if is_wanted else workspace):
        study.actions.add(by, f"changed the key for {provider}")
    return said


def _try(provider: str, found: providers.Access) -> tuple[str, bool]:
    """Try a key by listing models. Return a message, and whether the key needs a workspace.

    Raises ModelError for a key that is not worth storing.
    """
    try:
        providers.list_models(providers.connect(provider, _PATIENCE, found))
    except CallFault as fault:
        why = providers.without_keys(str(fault).replace(found.key, "[key]"))[:500].rstrip(".")
        if fault.kind == "access":
            untried = "may not list models, so it could not be tried. A batch will try it"
            return f"The key is kept, but {untried}.", False
        if fault.kind == "credit":
            return f"The key is kept, but its account is out of credit or quota ({why}).", False
        if fault.kind == "workspace" and not found.workspace:
            return "The key is kept, but reaches several workspaces. Enter the ID of one.", True
        causes = {
            "key": "does not know it. Copy it again from the provider's site",
            "region": f"does not serve the country that this machine is in ({why})",
            "unreachable": "could not be reached. Try again in a moment",
        }
        if found.workspace and fault.kind in {"workspace", "model"}:
            causes[fault.kind] = f"does not take it with the workspace {found.workspace} ({why})"
        passing = ". Try again in a moment" if fault.kind in _PASSING else ""
        cause = causes.get(fault.kind, f"did not accept the request ({why}){passing}")
        raise ModelError(f"{found.server} {cause}.") from None
    return f"{COMPANIES[provider]} accepted the key. It is kept, and is not shown again.", False


def _keep(study: Study, provider: str, key: str | None, workspace: str = "") -> bool:
    """Store a key with its workspace, or with None remove both. Says whether either changed."""
    moved = provider == "anthropic" and keys.keep(study.path, providers.WORKSPACE, workspace)
    return keys.keep(study.path, provider, key) or moved


def remove_key(study: Study, by: str, provider: str) -> None:
    study.require_real("remove a key")
    if _keep(study, provider, None):
        study.actions.add(by, f"removed the key for {provider}")
