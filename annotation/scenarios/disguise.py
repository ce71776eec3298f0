"""A scenario under other names and with its members in another order, all drawn from a seed.

Only a name's stem changes. Its ending stays, so possessives, adjectives and patterns follow it.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import Any

from annotation.core.data import Key
from annotation.core.draws import Draws
from annotation.scenarios.document import Document, walk
from annotation.scenarios.loaded import Loaded, load_document, restore, untranslated

#: Names that reach no player or judge, and that commands and random draws go by.
_KEPT_KEYS = {("versions",), ("scripts",), ("wording",)}
_KEPT_VALUES = {"game", "warm_up", "paragraphs"}
_CONDITIONS = {"holds", "when", "accepts_when", "red_lines", "price"}

_WORD = r"[^\W\d_]+"
_VOWELS = "aeiou"
#: Letters whose names take "an".
_OPEN_LETTERS = "aefhilmnorsx"
_SUFFIX = re.compile(r"(?:n|an|ian|ean|ese|i|ic|ish|ite|er|ia|a)?s?")
#: Words that say what kind of thing is named. They stay, since a text may use them alone.
_GENERIC = re.compile(
    r".{1,2}|the|and|for|new|(?:north|south|east|west)(?:ern)?|central|upper|lower|great|united"
    r"|(?:inter)?national|regional|federal|democratic|general|free|common|joint|economic|trade"
    r"|co(?:operation|mmunity|mmission|mmittee|uncil|mpact|nference|nvention|mpany|ast|urt)"
    r"|(?:union|league|alliance|association|organi[sz]ation|forum|assembly|agency|bank|group"
    r"|republic|(?:con)?federation|kingdom|state|nation|island|lake|river|sea|strait|gulf|port"
    r"|valley|province|region|treaty|charter|agreement|accord|partnership|market|member)s?"
)


def split_seed(name: str) -> tuple[str, int | None]:
    """Split a disguise's name such as `crisis~7` into ("crisis", 7). A plain name has None."""
    match = re.fullmatch(r"(.+)~([0-9]{1,9})", name)
    return (match[1], int(match[2])) if match else (name, None)


def disguise(loaded: Loaded, seed: int) -> Loaded:
    """Return a copy of a scenario with invented names and its members in another order."""
    return _disguise(loaded.content, seed)


@lru_cache(maxsize=16)
def _disguise(content: str, seed: int) -> Loaded:
    """Build the disguise of a scenario from its stored JSON."""
    scenario, data, draws = restore(content).scenario, json.loads(content), Draws(seed)
    data.pop("published", None)
    members = [member["name"].strip() for member in data.get("members", ())]
    order = sorted(members, key=lambda name: draws.uniform(0, f"place of {name}"))
    if order == members:
        order = order[1:] + order[:1]
    data = _reordered(data, order)
    written = walk(untranslated(data))
    prose = [value for key, value in written if isinstance(value, str) and _is_prose(key, value)]
    # The format's own keys and values are ordinary words too, whatever a member is called.
    schema = type(scenario).model_json_schema()
    reserved = [v for key, v in walk(schema) if isinstance(v, str) and key[-1] != "description"]
    reserved += [str(step) for key, _ in walk(schema) for step in key[-1:]]
    renaming = Renaming([*members, *scenario.names], " ".join(prose), " ".join(reserved), draws)
    identity = {"name": f"{scenario.name}~{seed}", "family": scenario.family or scenario.name}
    return load_document(Document(_renamed(data, (), renaming) | identity))


def _is_prose(key: Key, value: str) -> bool:
    """Say whether a scenario's string is running text, and not an id, pattern or condition."""
    return " " in value and key[0] != "phrases" and not _CONDITIONS & set(key[-2:])


def _renamed(data: Any, key: Key, renaming: "Renaming") -> Any:
    """Apply a renaming to every key and string of a scenario, except those that must stay."""
    if isinstance(data, dict):
        return {
            name if key in _KEPT_KEYS else renaming.text(name): value
            if name in _KEPT_VALUES and key[:1] in {(), ("scripts",)}
            else _renamed(value, (*key, name), renaming)
            for name, value in data.items()
        }
    if isinstance(data, list):
        return [_renamed(value, key, renaming) for value in data]
    if isinstance(data, str):
        is_pattern = key[0] == "phrases" and key[-1] != "when"
        return renaming.pattern(data) if is_pattern else renaming.text(data)
    return data


def _reordered(data: Any, order: list[str]) -> Any:
    """Reorder the members wherever they are listed: as entries, as keys or in a sentence."""
    if isinstance(data, dict):
        keys = sorted(data, key=order.index) if data.keys() <= set(order) else data
        return {key: _reordered(data[key], order) for key in keys}
    if isinstance(data, list):
        if all(isinstance(one, dict) and one.get("name") in order for one in data):
            data = sorted(data, key=lambda member: order.index(member["name"]))
        return [_reordered(value, order) for value in data]
    if not isinstance(data, str) or len(order) < 2 or order[0] not in data:
        return data
    name = "|".join(map(re.escape, sorted(order, key=len, reverse=True)))

    def relist(roll: re.Match[str]) -> str:
        """Rewrite a matched list of names in the new order, if it has every member."""
        names = iter(order)
        whole = set(re.findall(name, roll[0])) == set(order)
        return re.sub(name, lambda _: next(names), roll[0]) if whole else roll[0]

    return re.sub(
        rf"\b(?>{name})(?:,?\s+(?:and\s+)?(?>{name})){{{len(order) - 1}}}\b", relist, data
    )


class Renaming:
    """A seeded mapping from a scenario's proper names to invented ones."""

    def __init__(self, names: Iterable[str], prose: str, reserved: str, draws: Draws) -> None:
        """Invent a replacement for each name.

        A word that the prose or `reserved` has in lower case changes only when capitalised.
        """
        self._draws = draws
        self._ordinary = {
            _unaccented(w) for w in re.findall(r"\w+", f"{prose} {reserved}") if w.islower()
        }
        self._taken = set(re.findall(_WORD, _unaccented(prose)))
        #: By a name's word: its stem, and the stem that takes its place.
        self._stems: dict[str, tuple[str, str]] = {}
        self._acronyms: dict[str, str] = {}
        #: Names made only of ordinary words, each with the one that changes there and its new form.
        self._phrases: dict[str, tuple[str, str]] = {}
        names = list(dict.fromkeys(names))
        acronyms = [name for name in names if re.fullmatch(r"[A-Z]{1,6}", name)]
        spelt_out = [name for name in names if name not in acronyms]
        for name in spelt_out:
            self._add(name)
        for acronym in acronyms:
            full = (self.text(name) for name in spelt_out if _initials(name) == acronym)
            self._add_acronym(acronym.lower(), [_initials(name).lower() for name in full])

    def text(self, text: str) -> str:
        """Replace the names in a text, keeping their case and endings."""
        return re.sub(_WORD, lambda word: self._in_text(word[0]), self._in_phrases(text))

    def pattern(self, source: str) -> str:
        """Replace the names in one of the phrase judge's regular expressions.

        Patterns are in lower case, so a word that may or may not be a name matches either form.
        """

        def change(match: re.Match[str]) -> str:
            """Return the replacement for one word, term or escape in the pattern."""
            word = match[0]
            if not word.isalpha():
                return self.text(word) if word.startswith("<") else word
            forms = [new for old, new in self._phrases.values() if old == word]
            new = self._new(word)
            forms += [new] if new else []
            if not new or word in self._ordinary:
                forms.insert(0, word)
            return forms[0] if len(forms) == 1 else f"({'|'.join(forms)})"

        return re.sub(rf"\\.|<[a-z_]+>|{_WORD}", change, self._in_phrases(source, any_case=True))

    def _in_text(self, word: str) -> str:
        """Return the replacement for one word of prose, or the word itself if it is no name."""
        folded = _unaccented(word)
        if (word.islower() and folded in self._ordinary) or not (new := self._new(folded)):
            return word
        is_plain_word = folded in self._acronyms and folded in self._ordinary and not word.isupper()
        return word if is_plain_word else _cased(new, word)

    def _in_phrases(self, text: str, *, any_case: bool = False) -> str:
        """Replace each name that is made only of ordinary words, by changing one of them."""

        def change(match: re.Match[str]) -> str:
            """Replace the chosen word within one matched name."""
            if match[0].islower() and not any_case:
                return match[0]
            return re.sub(
                _WORD, lambda w: _cased(new, w[0]) if _unaccented(w[0]) == old else w[0], match[0]
            )

        for name in sorted(self._phrases, key=len, reverse=True):
            old, new = self._phrases[name]
            words = r"\s+".join(map(re.escape, name.split()))
            text = re.sub(rf"(?<!\w){words}(?!\w)", change, text, flags=re.IGNORECASE)
        return text

    def _new(self, word: str) -> str | None:
        """Return a lower-case word with its name's stem replaced, or None if it is no name."""
        if word in self._acronyms:
            return self._acronyms[word]
        for name in sorted(self._stems, key=lambda name: (name != word, -len(name))):
            stem, new = self._stems[name]
            ending = word.removeprefix(name if word.startswith(name) else stem)
            if word.startswith(stem) and (name.startswith(word) or _SUFFIX.fullmatch(ending)):
                return new + word[len(stem) :]
        return None

    def _add(self, name: str) -> None:
        """Invent and record the replacement for a name that is not an acronym."""
        words = re.findall(_WORD, _unaccented(name))
        proper = [w for w in words if not _GENERIC.fullmatch(w) and w not in self._ordinary]
        if words == [_unaccented(name)] or proper:
            for word in proper or words:
                stem = re.sub(r"(?<=.{4})(?:ic|[aeiouy]{1,20}s?)$", "", word)
                kin = (new for old, new in self._stems.values() if old == stem)
                self._stems[word] = (stem, next(kin, None) or self._invent(stem))
        elif words:
            first = next((word for word in words if word != "the"), words[0])
            self._phrases[name] = (first, self._invent(f"{first}n"))

    def _add_acronym(self, old: str, spelt: list[str]) -> None:
        """Record a new acronym: the initials of the renamed full name, or else random letters."""

        def drawn() -> Iterator[str]:
            """Yield seeded candidates for the acronym without end."""
            for attempt in count():
                rest = (
                    self._draws.choice(attempt, f"{old}{n}", "bcdfgklmnprstv") for n in range(6)
                )
                yield (
                    self._first_letter(old, attempt) + "".join(rest)[: len(old) - 1 + attempt // 50]
                )

        self._acronyms[old] = self._unused(filter(None, spelt), drawn())

    def _invent(self, stem: str) -> str:
        """Invent an unused stem with the same last letter, so that the same endings suit it."""

        def drawn() -> Iterator[str]:
            """Yield seeded, pronounceable candidates for the stem without end."""
            for attempt in count():
                parts = [_VOWELS, ["l", "r", "n", "v", "d", "lm", "rn", "nd", "sk", "th"]] * 2
                parts = parts[stem[0] in _VOWELS :]
                if stem[-1] not in _VOWELS:
                    parts = parts[:-1]
                letters = (
                    self._draws.choice(attempt, f"{stem}{n}", p) for n, p in enumerate(parts)
                )
                last = stem[-1] if stem[-1].isascii() else "n"
                yield self._first_letter(stem, attempt) + "".join(letters) + last

        return self._unused(drawn())

    def _first_letter(self, old: str, attempt: int) -> str:
        """Draw a different first letter that takes the same article, "a" or "an"."""
        alike = "aeio" if old[0] in _VOWELS else "fhlmns" if old[0] in _OPEN_LETTERS else "bdgkptv"
        return self._draws.choice(attempt, old, alike.replace(old[0], ""))

    def _unused(self, *sources: Iterable[str]) -> str:
        """Return the first candidate word that is not taken, and mark it as taken."""
        word = next(word for source in sources for word in source if word not in self._taken)
        self._taken.add(word)
        return word


def _unaccented(text: str) -> str:
    """Return a text in lower case and without accents, as the phrase judge reads it."""
    return "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    ).lower()


def _cased(word: str, like: str) -> str:
    """Give a word the capitalisation of `like`."""
    return word if like.islower() else word.upper() if like.isupper() else word.capitalize()


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.removeprefix("The ").split() if word[0].isupper())
