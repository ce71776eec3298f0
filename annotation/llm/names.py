"""A model's name: `provider/model`, then `@host` and any `+setting=value`.

Whatever changes a model's replies is in its name, so runs under other settings are never pooled.
"""

import re
from functools import cache
from typing import Literal

from pydantic import Field, ValidationError

from annotation.core.data import Data, explain
from annotation.core.errors import InputError

PROVIDERS = ("anthropic", "google", "openai", "openrouter", "local")

#: The separator between the two models of a two-step judge.
THEN = ">"

_ID = re.compile(r"[\w~/][\w.:@~/-]{0,199}", re.ASCII)

# Words in a model's name, or its prefix at OpenRouter, that tell who made it.
_MAKERS = {
    "anthropic": "anthropic|claude",
    "google": "google|gemini|gemma",
    "openai": r"openai|chatgpt|gpt|o\d",
    "x-ai": "x-ai|xai|grok",
    "meta": "meta|llama|muse",
    "deepseek": "deepseek",
    "moonshot": "moonshot|moonshotai|kimi",
    "z-ai": "z-ai|zai|thudm|glm",
    "minimax": "minimax",
    "alibaba": "alibaba|qwen|qwq",
    "mistral": "mistralai|(?:mi[sx]|mini[s]|magis|devs|codes)tral",
    "microsoft": "microsoft|phi",
}
_MODEL_LIKE = re.compile(
    r"""(?x) (?<![a-z])(?:(?:chat)?gpt|llms?|openai|anthropic|deepseek|qwen|mixtral|minimax|glm
        |sonnet|haiku|copilot)(?![a-z])
    | (?<![a-z])(?:claude|gemini|gemma|grok|kimi|llama|mistral|phi|opus|command)[\W_]*
        (?:[kv]?\d|(?:opus|pro|flash|large|small|instruct|judge|score|rating|label|ai|r)(?![a-z]))
    | ^(?:claude|gemini|grok|llama|mistral|bard|model|machine|o[134](?:[\W_](?:mini|pro|preview))
        |(?:ai|model|auto)[\W_](?:judge|rater|score|rating|label))$"""
)


class Settings(Data):
    """The settings that may follow a model's name, as `+setting=value`."""

    #: The cap on a reply, thinking included.
    max_tokens: int = Field(default=16_000, ge=1, le=1_000_000)
    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    #: A budget for thinking, for models that take one in place of an effort.
    reasoning_tokens: int | None = Field(default=None, ge=0, le=1_000_000)
    #: With "json", the server holds a player's reply to its game's schema.
    reply: Literal["free", "json"] = "free"
    #: Whatever else was set in Inspect, which made the calls.
    inspect: str | None = Field(default=None, pattern=r"^[\w.,:-]+$")
    #: How many times a judge reads each item. Odd, so that there is a middle answer.
    samples: int = Field(default=3, ge=1, le=9)
    #: The number of a judge's guidance in its study. 0 is none, but asked afresh, as a control.
    guide: int | None = Field(default=None, ge=0, le=1_000_000)


class Model(Data):
    """A parsed model name: its provider, its id, any pinned host and its settings."""

    provider: str
    id: str
    #: The one host that OpenRouter may use.
    host: str | None = None
    settings: Settings = Settings()

    @property
    def base(self) -> str:
        """The name without its settings, which is what a price belongs to."""
        return f"{self.provider}/{self.id}" + (f"@{self.host}" if self.host else "")

    @property
    def name(self) -> str:
        """The full name, with every setting that is not at its default."""
        given = self.settings.model_dump(exclude_defaults=True)
        return self.base + "".join(f"+{key}={value}" for key, value in given.items())

    def guided(self, number: int | None) -> "Model":
        """Return this model with the guidance of that number, or with none."""
        given = self.settings.model_dump(exclude_unset=True) | {"guide": number}
        return self.model_copy(update={"settings": Settings.model_validate(given)})


def is_model(name: str) -> bool:
    """Say whether a player or rater is a model, and not a person, a script or `phrases`."""
    return name.partition("/")[0] not in {"person", "script", "phrases"}


def model_likeness(name: str) -> Literal["sure", "unsure"] | None:
    """Guess from a rater's name in an imported table whether it is a model.

    "Claude Martin" is not one. The result is None for a name that looks like a person's.
    """
    plain = name.strip().lower()[:200]
    if plain == "phrases" or plain.startswith(tuple(f"{provider}/" for provider in PROVIDERS)):
        return "sure"
    if plain in {"gemma", "kimi", "ai", "phi", "opus"}:
        return "unsure"
    return "sure" if "@" not in plain and _MODEL_LIKE.search(plain) else None


@cache
def parse_model(name: str) -> Model:
    """Parse a name of the form `provider/model@host+setting=value`, or raise InputError."""
    base, *settings = name.strip().split("+")
    provider, _, model_id = base.partition("/")
    model_id, _, host = model_id.partition("@") if provider == "openrouter" else (model_id, "", "")
    well_formed = _ID.fullmatch(model_id) and ".." not in model_id and _ID.fullmatch(host or "any")
    if provider not in PROVIDERS or not well_formed:
        raise InputError(
            f"'{name}' is not a model's name. Write provider/model, where the provider is one "
            f"of: {', '.join(PROVIDERS)}."
        )
    try:
        given = Settings.model_validate(dict(s.partition("=")[::2] for s in settings))
    except ValidationError as error:
        known = ", ".join(Settings.model_fields)
        raise InputError(f"'{name}': {explain(error)}. The settings are: {known}.") from error
    if given.samples % 2 == 0:
        raise InputError(f"'{name}': samples must be odd, so that there is a middle answer.")
    return Model(provider=provider, id=model_id, host=host or None, settings=given)


def models_in(name: str) -> list[Model]:
    """Parse a name into its one model, or into the two of a `CHEAP>STRONG` judge."""
    if len(steps := name.split(THEN)) > 2:
        raise InputError(f"'{name}' has more than two steps. Write CHEAP{THEN}STRONG.")
    return [parse_model(step) for step in steps]


def guides_in(judge: str | None) -> list[int]:
    """List the guidance numbers that a judge's name has in `+guide=` settings, except 0."""
    return [int(number) for number in re.findall(r"\+guide=([1-9]\d*)", judge or "")]


def with_guide(judge: str, number: int | None) -> str:
    """Return a judge's name with this guidance number at each step, or with None without any."""
    if is_callable(judge):
        return THEN.join(model.guided(number).name for model in models_in(judge))
    plain = re.sub(r"\+guide=\d+", "", judge)
    return plain if number is None else f"{plain}+guide={number}"


def is_callable(judge: str) -> bool:
    """Say whether a name is that of a model, or two, that Penholder could call."""
    try:
        return not any(model.settings.inspect for model in models_in(judge))
    except InputError:
        return False


def shared_company(player: str, judge: str) -> str | None:
    """Return a company that made both the player and the judge, or None if there is none."""
    if not (is_model(player) and is_model(judge)):
        return None
    return min(_companies(player) & _companies(judge), default=None)


def maker_words(name: str) -> str:
    """Give a pattern for the words that name a model's company and its families."""
    # An imported author may be called "A", which is a word too.
    companies = sorted(
        one for one in _companies(name) - {"local"} if one in _MAKERS or len(one) > 2
    )
    return "|".join(_MAKERS.get(company, re.escape(company)) for company in companies)


def _companies(name: str) -> set[str]:
    """Return the companies that made a model, going by its name, or else its provider."""
    if THEN in name:
        return set().union(*map(_companies, name.split(THEN)))
    provider, _, model_id = name.strip().lower().partition("+")[0].partition("/")
    if provider in {"anthropic", "google"}:
        return {provider}
    model_id = model_id or provider  # An imported name may have no provider.
    if provider == "openrouter":
        model_id = model_id.partition("@")[0].lstrip("~")
    makers = {
        company
        for company, words in _MAKERS.items()
        if re.search(rf"(?<![a-z0-9])(?:{words})(?![a-z])", model_id)
    }
    if provider == "openrouter":
        return makers | {model_id.partition("/")[0]}
    return makers or {provider}
