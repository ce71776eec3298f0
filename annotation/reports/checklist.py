"""What the report of a human baseline must say, after Wei and others (2025, arXiv 2506.13776)."""

from collections import Counter

from annotation.analysis.findings import Findings
from annotation.analysis.scored import in_play
from annotation.core.prose import count, listed
from annotation.core.scenario import DRAWN
from annotation.play.protocol import FACTS, Frozen, Protocol
from annotation.questions.wording import dollars, head_count
from annotation.reports import baseline, methods
from annotation.reports.blocks import Table

_SOURCE = "The items follow the checklist of Wei and others (2025, arXiv 2506.13776)."
_PAY = "What chairs and raters were paid, and any bonus"


def researcher_items(protocol: Protocol) -> dict[str, str | None]:
    """Map each checklist item that only the researcher can supply to their answer, or None."""
    pay = (
        f"As planned: {dollars(protocol.chair_fee)} a chair and {dollars(protocol.rater_fee)} a "
        "rater."
    )
    given = {asked: protocol.about.get(key) for key, asked in FACTS.items()}
    return given | {_PAY: pay if protocol.chair_fee or protocol.rater_fee else None}


def missing(draft: Protocol) -> str:
    """Say which checklist items the researchers have yet to supply, or return "" if none."""
    lacking = [
        what[0].lower() + what[1:] for what, said in researcher_items(draft).items() if not said
    ]
    if not lacking:
        return ""
    said = "; ".join(lacking)
    return (
        f"{said[0].upper()}{said[1:]}. The researchers have yet to enter these on their "
        f"Protocol page. {_SOURCE}"
    )


def table(found: Findings, frozen: Frozen | None, draft: Protocol) -> Table:
    """Fill in the human-baseline checklist from the records. It is empty if no person played."""
    standings = found.standings
    counted = [one for one in standings if one.status == "counts"]
    each, totals = (
        Counter(one.person for one in counted),
        Counter(str(one.status) for one in standings),
    )
    cases = Counter(f"{one.run.scenario}, {one.run.terms.version}" for one in counted)
    models = [len(one.runs) for league in found.leagues for one in league.of_kind("model")]
    judged = {(one.kind, one.judge) for league in found.leagues for one in league.runs}
    judges = [{judge for own, judge in judged if own == kind} for kind in ("people", "model")]
    planned = frozen.prospects.get("people") if frozen else None
    facts = {
        "How many people": head_count(len(each)),
        "What they played": listed(f"{case} ({n:,})" for case, n in sorted(cases.items()))
        or "Nothing that counts",
        "Cases a person": _span(list(each.values())),
        "Runs a model, in each condition": _span(models),
        "Order and allocation": (
            "Rooms drawn from the study's secret seeds."
            if counted and all(one.run.terms.version == DRAWN for one in counted)
            else "Versions from concealed permuted blocks."
        )
        + (" Cases in an order from a Latin square." if frozen and frozen.protocol.cases else ""),
        "Power analysis": planned or "None was frozen beforehand.",
        "Earlier exposure, and exclusions": methods.PEOPLE,
        "Runs left out": f"Of {count(len(standings), 'run')}: "
        + listed(
            f"{totals[s]:,} {s.replace('_', ' ')}" for s in baseline.STATUSES if s != "counts"
        ),
        **{row[0]: row[1] for row in baseline.backgrounds_table(standings).rows},
        "Interface": "People used a web page, and models were sent the same content as text.",
        "Instructions": (
            "The same mandate and replies. People also had a welcome, and models a format to "
            "reply in."
        ),
        "Tools": (
            "Models had none. People were asked to use no AI, and declared any help. Nobody "
            "watched them."
        ),
        "Effort": "It was not matched. People had no time limit, and models a cap on each reply.",
        "Explanations": "None were collected after the run.",
        "Measure and rubric": "The same for people and models.",
        "Scoring": "By the same judges."
        if judges[0] == judges[1]
        else "Not all by the same judges.",
        "Tests and uncertainty": "As under Statistics. Every figure has its interval.",
        "If those left out had counted": _robustness(found),
    }
    rows = [
        *facts.items(),
        *(
            (what, said or "For the researcher to supply.")
            for what, said in researcher_items(draft).items()
        ),
    ]
    return Table(
        "The human baseline", ["What", "In this study"], rows if standings else [], [_SOURCE]
    )


def _span(values: list[int]) -> str:
    """Give the range of some counts in words, such as "2 to 5"."""
    return (
        " to ".join(dict.fromkeys(f"{n:,}" for n in (min(values), max(values))))
        if values
        else "None"
    )


def _robustness(found: Findings) -> str:
    """Say how people's pass rate would change if their excluded runs counted.

    The rate is of first, unexposed runs, by the judge in play and the game's first measure.
    """
    own = [one for one in in_play(found.scored) if one.standing and one.standing.eligible]
    own = [one for one in own if one.loaded.game is own[0].loaded.game]
    if not own or (measure := own[0].loaded.game.reported[0]).aggregate != "rate":
        return "Not worked out."
    runs = Counter(
        (one.standing and one.standing.status, bool(one.measures.get(measure.name))) for one in own
    )
    kept = runs["counts", True] + runs["counts", False] + sum(bool(one.dropout) for one in own)
    passes, excluded = runs["counts", True], runs["excluded", True] + runs["excluded", False]
    if not excluded:
        return "No first run was excluded."
    return (
        f"“{measure.label}” by the judge in play is {passes:,} of {kept:,}. With the excluded "
        f"runs it would be {passes + runs['excluded', True]:,} of {kept + excluded:,}."
    )
