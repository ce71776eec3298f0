"""The models that a page offers: those that have a price and can be called."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from time import monotonic

from annotation.core.errors import ModelError
from annotation.llm import providers
from annotation.llm.costs import Prices
from annotation.llm.names import parse_model, shared_company
from annotation.llm.wire import BatchClient, CallFault, Usage

#: The length of a page, in tokens.
_PAGE = 700
_NO_TEXT = re.compile(
    r"audio|banana|embed|guard|image|live|realtime|robot|search|transcribe|tts|voxtral|[:]"
)
#: OpenAI lists these with the rest, but they take no chat completions.
_NO_CHAT = re.compile(r"gpt-.*(?:-pro|codex|cyber|healthcare|instruct|-law|rosalind)")
#: Each provider, with how the ids of one company's models begin there.
_FAMILIES = (
    ("anthropic", "claude-"),
    ("google", "gemini-"),
    ("openai", "gpt-"),
    *(
        ("openrouter", f"{company}/")
        for company in "mistralai x-ai deepseek qwen moonshotai z-ai minimax meta cohere".split()  # noqa: SIM905
    ),
)
#: Without a provider's own list, versions before these are left out, since many are retired.
_RECENT = {"anthropic": [4, 6], "google": [3], "openai": [5, 4]}
#: The seconds for which a provider's list is kept, and for which its failure to give one is.
_LIST_KEPT, _FAILURE_KEPT = 3_600, 120
_PATIENCE = 5.0

_lists: dict[tuple[str, providers.Access], tuple[float, set[str]]] = {}


def offered_models() -> list[str]:
    """List the priced models that their providers serve, or else that are recent."""
    served = _served()

    def is_served(provider: str, _: str, model_id: str) -> bool:
        if own := served.get(provider):
            return model_id in own
        return _version(model_id) >= _RECENT.get(provider, [])

    return [name for name in priced_models() if is_served(*name.partition("/"))]


def eligible_judges(players: Collection[str]) -> list[str]:
    """List the offered models that are from none of these players' companies."""
    return [name for name in offered_models() if not any(shared_company(p, name) for p in players)]


def with_price(name: str) -> str:
    """Label a model with its cost in cents for a page read and written, if that is known."""
    cost = priced_models().get(name)
    return f"{name} ({cost * 100:.2g}¢ a page)" if cost else name


@cache
def priced_models() -> dict[str, float]:
    """List the large companies' models that write text, with each company's newest first.

    Each has the dollars for a page read and a page written. Some may be retired.
    """
    from genai_prices import data

    names = [
        f"{provider.id}/{model.id}"
        for own, family in _FAMILIES
        for provider in data.providers
        if provider.id == own
        for model in sorted(provider.models, key=lambda one: _version(one.id), reverse=True)
        if model.id.startswith(family)
        and not (model.deprecated or _NO_TEXT.search(model.id) or _NO_CHAT.match(model.id))
    ]
    prices = Prices({})
    costs = {name: prices.cost(parse_model(name), Usage(_PAGE, _PAGE)) for name in names}
    return {name: cost for name, cost in costs.items() if cost}


def _version(model_id: str) -> list[int]:
    """Extract up to two version numbers from a model's id, for sorting."""
    return [int(number) for number in re.findall(r"(?<![\d])\d(?!\w)", model_id)][:2]


def _served() -> dict[str, set[str]]:
    """Return the model ids that each provider with a key lists, cached for a while."""
    known = []
    for provider in dict(_FAMILIES):
        with suppress(ModelError):
            known.append((provider, providers.access(provider)))
    due = [one for one in known if one not in _lists or _lists[one][0] <= monotonic()]
    clients = [providers.connect(provider, _PATIENCE, access) for provider, access in due]
    with ThreadPoolExecutor() as pool:
        for one, ids in zip(due, pool.map(_ids, clients), strict=True):
            _lists[one] = monotonic() + (_LIST_KEPT if ids else _FAILURE_KEPT), ids
    return {provider: _lists[provider, access][1] for provider, access in known}


def _ids(client: BatchClient) -> set[str]:
    """Ask a provider for its model ids. A failure gives an empty set."""
    try:
        return providers.list_models(client)
    except CallFault:
        return set()
