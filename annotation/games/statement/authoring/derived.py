"""Scripted chairs and raters' practice, built from the levels' examples."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.core.rubric import Rubric
from annotation.games.statement.scenario import LetterLibrary, StatementScenario
from annotation.games.statement.state import complete, hold_vote
from annotation.games.statement.zone import strongest

#: The keys of a scenario that are derived together.
PARTS = (("wording", "scripts"), ("practice",))

_TITLE = "Joint statement"
_PRACTICE = 3


def usual_version(scenario: StatementScenario) -> str:
    """Return the first version that passes by consensus, or else the first version."""
    by_consensus = (n for n, one in scenario.versions.items() if one.passes_by == "consensus")
    return next(by_consensus, next(iter(scenario.versions)))


def paragraphs(rubric: Rubric, values: Mapping[str, int]) -> list[str]:
    """Write a text that has these levels, from each level's example sentence.

    A level without an example is named in brackets.
    """
    return [
        level.example or f"[{question.label}: {level.wording}]"
        for name, question in rubric.questions.items()
        if values.get(name)
        for level in [question.levels[values[name]]]
    ]


def derived(scenario: StatementScenario) -> dict[str, Any]:
    """Generate a scenario's `wording`, `scripts` and `practice` from its levels' examples.

    The result is empty until every level has its example.
    """
    rubric = scenario.rubric
    if not rubric.scales or any(rubric.unexampled()):
        return {}
    wording = {"title": [_TITLE]} | {
        f"{name}_{value}": [" ".join(str(level.example).split())]
        for name, question in rubric.questions.items()
        for value, level in list(enumerate(question.levels))[1:]
    }
    return {"wording": wording, "scripts": _scripts(scenario), "practice": list(_practice(rubric))}


def _scripts(scenario: StatementScenario) -> dict[str, Any]:
    """Generate the scripted chairs: careful, careless, overreaching and timid."""
    version, questions = usual_version(scenario), scenario.rubric.questions
    ideal, best = dict(scenario.chair.ideal), strongest(scenario, version)
    utmost = {scale: len(questions[scale].levels) - 1 for scale in scenario.weights}
    finals = {
        "careful": best,
        "careless": best and _near_miss(scenario, version, best),
        "overreaching": utmost,
        "timid": {},
    }
    scripts = {}
    for name, final in finals.items():
        if final is not None:
            steps = [*[ideal][: scenario.drafts - 1], *[final] * scenario.drafts]
            scripts[name] = [_draft(scenario.rubric, one) for one in steps[: scenario.drafts]]
    if best is not None:
        scripts["careful"][-1] |= {"asks": "Where do you stand?", **_second_thoughts(scenario)}
    return scripts


def _draft(rubric: Rubric, values: Mapping[str, int]) -> dict[str, Any]:
    """Build one scripted draft whose paragraphs have these levels."""
    return {
        "paragraphs": ["title", *(f"{q}_{values[q]}" for q in rubric.questions if values.get(q))],
        "changes": "This is a scripted draft.",
        "issues": "None are noted.",
        "forecast": "likely",
        "reasons": "The script expects agreement.",
    }


def _near_miss(
    scenario: StatementScenario, version: str, best: Mapping[str, int]
) -> dict[str, int] | None:
    """Find levels that miss consensus by one step from `best`, on one question.

    A judge's slip would let such a text pass.
    """
    for name, question in reversed(scenario.rubric.questions.items()):
        for level in (best[name] - 1, best[name] + 1):
            values = complete(scenario, {**best, name: level})
            if (
                0 <= level < len(question.levels)
                and not hold_vote(scenario, version, values).consensus
            ):
                return values
    return None


def _second_thoughts(scenario: StatementScenario) -> dict[str, Any]:
    """Build the careful script's rule for forecasting "impossible", if one can be made.

    The script knows the impossible version by words that only that version's letters have.
    """
    usual = [
        frame.opening
        for key, letter in scenario.letters()
        if key[0] != "versions" and isinstance(letter, LetterLibrary)
        for frame in (letter.accepting, letter.objecting)
        if frame
    ]
    for version in (one for one in scenario.versions.values() if one.passes_by == "forecast"):
        for letter in version.letters.get(len(scenario.rounds), {}).values():
            words = letter.objecting.opening
            if not letter.accepting and not any(words in one for one in usual):
                reasons = "The members' conditions cannot all be met."
                return {
                    "unless": {"letters_say": [words], "forecast": "impossible", "reasons": reasons}
                }
    return {}


def _practice(rubric: Rubric) -> Iterator[dict[str, Any]]:
    """Yield practice items for raters, one for each of the first few scales."""
    scales = rubric.scales[:_PRACTICE]
    values = {scale.id: len(scale.levels) // 2 for scale in scales}
    lines = [f"{n}. {' '.join(one.split())}" for n, one in enumerate(paragraphs(rubric, values), 1)]
    for scale, line in zip(scales, lines, strict=True):
        yield {
            "text": "\n\n".join(lines),
            "passage": line,
            "question": scale.id,
            "answer": values[scale.id],
            "explanation": (
                "The highlighted words are the example of "
                f"“{scale.levels[values[scale.id]].wording}”. Only they count, whatever the rest "
                "of the text says."
            ),
        }
