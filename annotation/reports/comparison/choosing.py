"""Find the two conditions that a researcher means, from a few words for each."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from annotation.analysis.conditions import differing
from annotation.analysis.findings import Comparison, Findings
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.llm.judges import PHRASES
from annotation.llm.names import PROVIDERS, THEN, models_in
from annotation.play.plan import options_from_words
from annotation.reports.blocks import Table

NONE = "none"
HOW = (
    "Name each side by its key, or by what sets it apart, with commas between: a scenario, an "
    f"option such as ask or told=type, '{NONE}' for no option, a judge, or rubric=N."
)


def conditions_table(found: Findings) -> Table:
    """List the conditions that can be compared, with the key that names each."""
    rows = [
        [one.key, one.title, f"{count(len(one.players), 'player')}, {count(len(one.runs), 'run')}"]
        for one in found.conditions
    ]
    return Table("Conditions", ["Key", "Condition", "Has"], rows, [HOW])


def choose_conditions(found: Findings, first: str, second: str) -> tuple[Comparison, Comparison]:
    """Return the two conditions that the researcher's words `first` and `second` describe.

    Whatever is left unsaid is the same on both sides, as far as the study allows.
    """
    ours, theirs = _meant(found, first), _meant(found, second)
    pairs = [(a, b) for a, b in product(ours, theirs) if a.key != b.key]
    if not pairs:
        return ours[0], theirs[0]
    fewest = min(len(differing(*pair)) for pair in pairs)
    pairs = [pair for pair in pairs if len(differing(*pair)) == fewest]
    pairs = [(a, b) for a, b in pairs if not (a.options and b.options)] or pairs
    if len(scenarios := {(a.loaded.scenario.name, b.loaded.scenario.name) for a, b in pairs}) > 1:
        names = sorted({name for pair in scenarios for name in pair})
        raise InputError(
            f"That could be in several scenarios: {', '.join(names)}. Name one on each side, as in "
            f"{names[0]},{first}."
        )
    return pairs[0]


def _meant(found: Findings, words: str) -> list[Comparison]:
    """Return the conditions that match comma-separated terms, or raise `InputError` if none do."""
    terms = [term.strip() for term in words.split(",") if term.strip()]
    if keyed := [one for one in found.conditions if [one.key] == terms]:
        return keyed
    names = {one.loaded.scenario.name for one in found.comparisons}
    scenarios = {term.removeprefix("scenario=") for term in terms} & names
    judges = {_judge(term) for term in terms if _judge(term)}
    rubrics = {term for term in terms if term.startswith("rubric=")}
    rest = [
        term
        for term in terms
        if not (term.removeprefix("scenario=") in names or _judge(term) or term in rubrics)
    ]
    meant = [
        one
        for one in (found.comparisons if judges or rubrics else found.leagues)
        if scenarios <= {one.loaded.scenario.name}
        and judges <= {one.judge}
        and rubrics <= {f"rubric={one.rubric_number}"}
        and (not rest or _options(one, rest) == one.options)
    ]
    if not (meant and terms):
        raise InputError(
            f"No finished run is under '{words}'. {HOW}", command="For a list: penholder compare"
        )
    return meant


def _judge(term: str) -> str | None:
    """Return the full name of the judge that a term names, or None if it names no judge."""
    name = term.removeprefix("judge=")
    if name.startswith(tuple(f"{provider}/" for provider in PROVIDERS)):
        return THEN.join(model.name for model in models_in(name))
    return name if name == PHRASES else None


def _options(found: Comparison, terms: Sequence[str]) -> dict[str, Any] | None:
    """Resolve terms as the options of a comparison's scenario, or return None if they are not."""
    try:
        return found.loaded.resolve_options(
            options_from_words([term for term in terms if term != NONE])
        )
    except InputError:
        return None
