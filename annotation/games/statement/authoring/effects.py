"""Say what a change to a draft did besides what its author asked for."""

import re
from collections.abc import Iterator

from annotation.core.prose import listed
from annotation.core.rubric_editing import Draft
from annotation.games.statement.authoring.editing import boxes_of, by_hand, scenario_of
from annotation.games.statement.authoring.outlook import Outlook
from annotation.games.statement.authoring.sentences import RuleParser
from annotation.games.statement.scenario import StatementScenario

_NUMBERS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
)


def effects(before: Draft, after: Draft, outlooks: tuple[Outlook, Outlook]) -> list[str]:
    """Describe an edit's side effects on rules, acceptable outcomes, prose and derived parts."""
    old, new = scenario_of(before), scenario_of(after)
    said = [*_on_rules(old, new), *_on_zones(*outlooks), *_on_prose(old, after)]
    if set(by_hand(before)) - set(by_hand(after)):
        said.append("The scripted chairs, practice items or patterns were made afresh.")
    return said


def _on_rules(old: StatementScenario, new: StatementScenario) -> Iterator[str]:
    """Name each rule that reads otherwise now that a scale has more levels, or fewer."""
    sizes = [{q.id: len(q.levels) for q in one.rubric.questions.values()} for one in (old, new)]
    if any(sizes[1].get(scale, size) != size for scale, size in sizes[0].items()):
        was, now = (
            dict.fromkeys(f"{name} {rule.in_words(one.rubric)}" for name, rule in rules)
            for one in (old, new)
            for rules in [RuleParser(one).every_sentence()]
        )
        yield from (f"A rule has moved: {rule}." for rule in now if rule not in was)


def _on_zones(before: Outlook, after: Outlook) -> Iterator[str]:
    """Describe each version whose number of acceptable outcomes has changed."""
    had = {one.version: one.outcomes.acceptable for one in before.prospects}
    for one in after.prospects:
        if (was := had.get(one.version)) not in {None, one.outcomes.acceptable}:
            yield (
                f"In the {one.version} version, the combinations that can pass went from {was:,} "
                f"to {one.outcomes.acceptable:,}."
            )


def _on_prose(old: StatementScenario, after: Draft) -> Iterator[str]:
    """Yield a request to reword each passage with an outdated count or name of members."""
    names = [{one.name for one in each.members} for each in (old, scenario_of(after))]
    if len(names[0]) == len(names[1]):
        return
    number = "|".join([str(len(names[0])), *_NUMBERS[len(names[0]) :][:1]])
    stale = [rf"(?i:(?:all|the|its) (?:{number})(?: members)?|(?:{number}) members)"]
    pattern = re.compile(rf"\b(?:{'|'.join([*stale, *map(re.escape, names[0] - names[1])])})\b")
    for box in boxes_of(after):
        if found := dict.fromkeys(pattern.findall(box.text)):
            where = ": ".join(filter(None, [box.member, box.place]))
            words = listed(f"“{one}”" for one in found)
            yield f"Please reword “{where}”, which still says {words}."
