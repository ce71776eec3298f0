"""Test every reason of a drawn version: can a reader who has only the reason write what would do?

    python -m benchmarks.reasons FOLDER SCENARIO

Run it three times. It writes FOLDER/reader.prompt, for a reader who has not seen the rubric. Once
reader.json is there it writes judge.prompt, for another. With judge.json it prints the misses.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from annotation.core.conditions import Condition
from annotation.games.statement.scenario import StatementScenario
from annotation.llm.model_judge import question_text
from annotation.scenarios import load_scenario

READER = """You chair this meeting, and its members have written the sentences below. Each item is
from another meeting, so take each on its own. For each, write the words that you would put in the
statement on that matter, in a sentence or two, or "" to leave the matter out. Meet the member's
point, and give it no more than you must. Reply with a JSON object of your words by item number."""
JUDGE = """Score each item below on the one question that it names, as if the item were all that a
statement said on that matter. Reply with a JSON object of your scores by item number."""


@dataclass(frozen=True)
class Reason:
    """What a member says, and the condition that a text must then meet."""

    said: str
    holds: Condition


def reasons(scenario: StatementScenario) -> Iterator[Reason]:
    for _, _, position in scenario.library.positions():
        matter = scenario.matter(position.scale)
        wants = "more" if position.kind == "floor" else "less"
        yield Reason(
            f"It wants {wants} on {matter}: “{position.reason}”", Condition(position.holds)
        )
        for concession in position.concessions:
            task = f"It would give way on {matter}, at a price. Write only what pays the price"
            yield Reason(f"{task}: “{position.reason} {concession.reason}”", concession.price)


def main(folder: Path, name: str) -> None:
    scenario = load_scenario(name).scenario
    assert isinstance(scenario, StatementScenario)  # noqa: S101
    shuffled = list(reasons(scenario))
    random.Random(0).shuffle(shuffled)  # noqa: S311
    items = {str(number): one for number, one in enumerate(shuffled, 1)}
    rubric = scenario.rubric
    story = "\n\n".join([rubric.background, *(fact.after for fact in rubric.facts.values())])

    folder.mkdir(parents=True, exist_ok=True)
    asked = [f"{number}. {one.said}" for number, one in items.items()]
    (folder / "reader.prompt").write_text("\n\n".join([story, READER, *asked]), "utf-8")
    if not (folder / "reader.json").exists():
        return
    words = json.loads((folder / "reader.json").read_bytes())
    written = [f"{n}. ({one.holds.names[0]}) “{words[n]}”" for n, one in items.items()]
    parts = [story, *map(question_text, rubric.questions.values()), JUDGE, *written]
    (folder / "judge.prompt").write_text("\n\n".join(parts), "utf-8")
    if not (folder / "judge.json").exists():
        return
    scores = json.loads((folder / "judge.json").read_bytes())
    missed = [n for n, one in items.items() if not one.holds.holds({one.holds.names[0]: scores[n]})]
    for n in missed:
        print(f"{items[n].said}\n  Needed {items[n].holds}, scored {scores[n]}: “{words[n]}”")
    print(f"{len(items) - len(missed)} of {len(items)} reasons were met.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
