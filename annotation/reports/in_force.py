"""Which judge each scenario's results are shown by, in words for every page and the report."""

from collections import defaultdict
from collections.abc import Mapping

from annotation.analysis.in_force import InForce
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label


def in_force_in_words(judges: Mapping[str, InForce]) -> str:
    """Name each scenario's judge, and say what it has not read. Empty if no run had a judge."""
    scenarios = defaultdict(list)
    for scenario, one in judges.items():
        adopted = f", adopted on {one.adopted_at[:10]}" if one.adopted_at else ""
        scenarios[judge_label(one.judge) + adopted].append(scenario)
    said = [
        f"The judge in force{f' for {listed(own)}' if len(scenarios) > 1 else ''} is {judge}."
        for judge, own in scenarios.items()
    ]
    if unread := sum(one.unread for one in judges.values()):
        said.append(
            f"It has not read {count(unread, 'run')}. Where another judge has read more of a "
            "table's runs, the table has that judge's scores, and names it."
        )
    return " ".join(said)
