"""The human baseline, as tables and JSON: who played, whose runs count, and why others do not."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from statistics import median
from typing import Any

from annotation.core.prose import count
from annotation.llm.judges import judge_label
from annotation.people.baseline import Standing
from annotation.reports.blocks import Table
from annotation.study.people import Background

STATUSES = {
    "counts": "Counts toward the baseline",
    "practice": "Practice",
    "excluded": "Excluded",
    "abandoned": "Abandoned",
    "in_progress": "In progress",
}
AI_HELP = {"none": "None", "language": "Language only", "substance": "With the substance"}
_UNSAID = "not given"


def version_of(one: Standing) -> str | None:
    """Return the scenario version of a person's run, or None while the run can be resumed.

    It is concealed until then, since a researcher may be in touch with the player.
    """
    return None if one.resumable else one.run.terms.version


def status_counts_table(found: Collection[Standing]) -> Table:
    """Count the runs that people began, by status: counted, practice, excluded and so on."""
    rows = []
    scenarios = list(dict.fromkeys(one.run.scenario for one in found))
    for scenario, (status, label) in product(scenarios, STATUSES.items()):
        runs = [one for one in found if (one.status, one.run.scenario) == (status, scenario)]
        where = f", in {scenario}" if len(scenarios) > 1 else ""
        versions = Counter(version_of(one) or "concealed" for one in runs)
        spread = ", ".join(f"{n} {version}" for version, n in sorted(versions.items()))
        if runs or status in {"counts", "abandoned"}:
            rows.append(
                [label + where, str(len(runs)), str(len({one.person for one in runs})), spread]
            )
    return Table("People's runs", ["Standing", "Runs", "People", "Versions"], rows)


def exclusions_table(found: Collection[Standing]) -> Table:
    rows = [
        [one.person, one.run.id, STATUSES[one.status], "\n".join(one.reasons)]
        for one in found
        if one.status not in {"counts", "in_progress"}
    ]
    return Table(
        "Runs left out of the baseline, or abandoned", ["Person", "Run", "Standing", "Why"], rows
    )


def person_runs_table(found: Collection[Standing], names: Mapping[str, str]) -> Table:
    """List each run by a person with its status, under the real name if `names` has one."""
    rows = [
        [
            names.get(one.person, one.person),
            f"{one.run.scenario}, {version_of(one) or 'concealed'}\n{one.run.id}",
            "\n".join([STATUSES[one.status], *one.reasons]),
            "" if one.active_seconds is None else f"{one.active_seconds / 60:.0f}",
            "\n".join(filter(None, [AI_HELP.get(one.ai_help or ""), one.ai_note])),
            judge_label(one.run.terms.judge),
        ]
        for one in found
    ]
    header = ["Person", "Run", "Standing", "Active minutes", "AI help", "Judge in play"]
    return Table("Each run by a person", header, rows)


def backgrounds_table(found: Collection[Standing]) -> Table:
    """Summarise the backgrounds of the people whose runs count, without identifying anyone."""
    counted = [one for one in found if one.status == "counts"]
    people = list({one.person: one for one in counted}.values())
    minutes = [one.active_seconds / 60 for one in counted if one.active_seconds is not None]
    rows = [
        *background_rows([one.background or Background() for one in people]),
        ["Finished the warm-up", f"{sum(one.warmed_up for one in people)} of {len(people)}"],
        ["Active minutes", _spread(minutes)],
        ["AI help declared", _tally([AI_HELP[one.ai_help or "none"].lower() for one in counted])],
    ]
    return Table("The people in the baseline", ["What", "Found"], rows if people else [])


def background_rows(forms: Sequence[Background]) -> list[list[str]]:
    """Summarise some people's background forms as table rows, one for each question."""
    # Each game asks one of these pairs.
    pairs = {
        ("Years of service", "Has drafted multilateral texts"): [
            (f.years, f.drafting) for f in forms
        ],
        ("Years of negotiating", "Has negotiated for others"): [
            (f.negotiating_years, f.negotiating) for f in forms
        ],
    }
    rows = []
    for (years, often), answers in pairs.items():
        if set(answers) != {(None, None)}:
            rows.append([years, _spread([n for n, _ in answers if n is not None])])
            rows.append([often, _tally([answer for _, answer in answers])])
    return [*rows, ["Working language", _tally([f.language.capitalize() for f in forms])]]


def attrition_note(found: Collection[Standing]) -> str | None:
    """Say how many eligible runs people abandoned and how those count, or None if none were."""
    eligible = [one for one in found if one.eligible and one.status != "in_progress"]
    if not (lost := sum(one.status == "abandoned" for one in eligible)):
        return None
    return (
        f"Of {count(len(eligible), 'first, unexposed run')}, people abandoned {lost}. Each counts "
        "as an attempt that did not pass. One that can still be resumed keeps its version "
        "concealed, and is counted under the next in turn of those that chairs are dealt."
    )


def standing_json(one: Standing) -> dict[str, Any]:
    """Describe whether one person's run counts toward the human baseline, and why not."""
    return {
        "run": one.run.id,
        "player": one.person,
        "scenario": one.run.scenario,
        "version": version_of(one),
        "judge": one.run.terms.judge,
        "status": one.status,
        "reasons": list(one.reasons),
        "active_seconds": one.active_seconds,
        "ai_help": one.ai_help,
        "warmed_up": one.warmed_up,
    }


def baseline_json(found: Collection[Standing]) -> dict[str, Any]:
    statuses = Counter(str(one.status) for one in found)
    return {
        "totals": {status: statuses[status] for status in STATUSES},
        "runs": [standing_json(one) for one in found],
    }


def _spread(values: Sequence[float]) -> str:
    """Give the median, range and count of some values in words."""
    if not values:
        return _UNSAID
    reach = f"from {min(values):.0f} to {max(values):.0f}"
    return f"median {median(values):.0f}, {reach} (n = {len(values)})"


def _tally(answers: Sequence[str | None]) -> str:
    """List each distinct answer with its count, the commonest first."""
    counts = Counter(answer or _UNSAID for answer in answers)
    return ", ".join(
        f"{answer} ({n})" for answer, n in sorted(counts.items(), key=lambda c: (-c[1], c[0]))
    )
