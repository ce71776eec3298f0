"""Models under names that a reader knows: anthropic/claude-opus-5-5 is Claude Opus 5.5."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from annotation.core.errors import InputError
from annotation.llm.names import Model, models_in
from annotation.study import Study
from annotation.study.snapshots import handle

#: Where a capital first letter is not enough.
_SPELT = {
    one.lower(): one for one in ("GPT", "GLM", "DeepSeek", "MiniMax", "OSS", "QwQ", "SmolLM2")
}
_SETTINGS = {
    "effort": "{} effort",
    "guide": "guidance {}",
    "samples": "{}× read",
    "max_tokens": "up to {} tokens",
    "reasoning_tokens": "{} tokens of thought",
}


def readable_names(names: Iterable[str]) -> dict[str, str]:
    """Map each model's identifier to a name that a reader knows, and any other name to itself.

    Two models that would read alike get their provider added, or else keep their identifiers.
    """
    found = {name: _readable(name) for name in names}
    for fuller in (lambda name: _readable(name, via=True), str):
        taken = Counter(found.values())
        found = {name: fuller(name) if taken[own] > 1 else own for name, own in found.items()}
    return found


def familiar_names(study: Study) -> dict[str, str]:
    """Map each pseudonym, run id and scenario edition's handle to what a researcher's pages say."""
    runs = {run: f"run {number}" for number, run in enumerate(study.runs.ids(), 1)}
    editions = {
        handle(one.scenario, content): str(one)
        for content, one in study.snapshots.editions().items()
    }
    return study.people.real_names() | runs | editions


def renaming(names: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function that replaces each key of `names` in a text with its value.

    A longer name that only begins with a key is left alone.
    """
    changed = sorted((name for name in names if names[name] != name), key=len, reverse=True)
    if not changed:
        return str
    pattern = re.compile(rf"(?<![\w/>])(?:{'|'.join(map(re.escape, changed))})(?![\w/@+>-]|\.\w)")
    return lambda text: pattern.sub(lambda found: names[found[0]], text)


def _readable(name: str, *, via: bool = False) -> str:
    try:
        return ", then ".join(_of_model(model, via=via) for model in models_in(name))
    except InputError:
        return name


def _of_model(model: Model, *, via: bool) -> str:
    """Spell out a model's name with its non-default settings, and with `via` its provider."""
    plain = re.sub(r"(?<![\w.])(v?\d{1,2})-(\d)(?![\w.])", r"\1.\2", model.id.rpartition("/")[2])
    words = " ".join(map(_word, re.split(r"[-_:]+", plain)))
    given = model.settings.model_dump(exclude_defaults=True)
    more = [_SETTINGS.get(key, f"{key} {{}}").format(value) for key, value in given.items()]
    more += [f"via {model.host or model.provider}"] if via else []
    name = re.sub(r"^(GPT|GLM) ", r"\1-", words)
    return f"{name} ({', '.join(more)})" if more else name


def _word(word: str) -> str:
    """Capitalise one word of a model's name as its maker does."""
    if re.fullmatch(r"[\d.]+[bkm]", word):
        return word.upper()
    return word if re.fullmatch(r"o\d", word) else _SPELT.get(word, word[:1].upper() + word[1:])
