"""What the panel found of a judge's outcomes, in words."""

import math
from collections.abc import Iterable
from typing import Any

from annotation.analysis.faults import JudgeAudit
from annotation.analysis.verdict import Verdict
from annotation.core.prose import count, listed
from annotation.llm.judges import is_practice_grade
from annotation.llm.names import guides_in
from annotation.questions.quotations import quotation
from annotation.rating.audit import screening
from annotation.rating.audit.settling import TWICE
from annotation.stats.excess import MARGIN
from annotation.stats.versus import Answer

ALLOWED = f"{100 * MARGIN:.0f} points"
STANDARD = (
    "A judge's excess is how much more often it differs from a rater, on the outcome, than two "
    f"raters differ. It is cleared once that is shown to be under {ALLOWED}, and fails once it is "
    "shown to be over, or once the judge is shown to favour one author or be harsh on one."
)
ESTIMATES = (
    f"{STANDARD} Each bound is one-sided at 95%, by betting (Waudby-Smith and Ramdas 2024), and "
    "holds however often it was looked at. A run that is unread or in dispute counts against the "
    "bound, and a repeated text never helps to clear a judge. Judges that were tried after the "
    "runs were played share one 5% chance of being cleared by luck. For a player's rate by the "
    "panel, its unsettled runs are filled in from its own settled texts of the same kind, each "
    "counted once, with all other players counting as one text. That interval is Bayesian, and "
    "includes the runs' own sampling error. Until three of a player's texts are settled, or one "
    "is overturned, the judge's figure is shown and marked. Tests by the panel are averaged over "
    "the same uncertainty. Truth here means the panel's reading."
)

#: Each verdict as `judges.<name>.verdict` has it, which is also a finding's tone.
MAY_REPLACE: dict[str, Answer] = {"cleared": "may_replace", "failed": "may_not", "open": "too_few"}

#: The most characters of a judge's error that a sentence quotes.
_QUOTED = 160


def method(*, of_outputs: bool) -> str:
    """Describe the method of an audit, of runs or of imported outputs, for a report."""
    early = "People's runs are read early."
    recurring = " A disputed sentence that several runs share goes to every rater."
    if of_outputs:
        early, recurring = "Each is read with the other outputs of its source.", ""
    return (
        "An audit takes the runs whose result rests on a judge's scores, in a recorded random "
        f"order that later runs are shuffled into. {early} One rater reads each text. A second "
        "reads it if the first differs from the judge in play, if three or more runs share it, or "
        f"in a random {TWICE:.0%}, and a third settles a split.{recurring} Once there is a verdict "
        "on the judge, the remaining time goes to the players that the questions are about. "
        f"{screening.RULE}"
    )


def judge_name(judge: str) -> str:
    return "phrase judge (practice-grade)" if is_practice_grade(judge) else f"judge {judge}"


def _points(value: int) -> str:
    return str(value).replace("-", "−")


def interval(found: Verdict) -> str:
    """Format the bounds on a judge's excess disagreement in points, rounded outwards."""
    low, high = (round(100 * bound, 6) for bound in found.excess.bounds)
    return f"{_points(math.floor(low))} to {_points(math.ceil(high))}"


def excess_in_words(found: Verdict) -> str:
    """Say how often a judge differs from a rater, and two raters differ, to follow its name."""
    excess, texts = found.excess, count(found.excess.texts, "text")
    if excess.from_rater is None:
        return f"has {count(found.runs, 'run')} to answer for, and no rater has read one yet."
    differs = f"differs from a rater on {excess.from_rater:.0%} of outcomes"
    if excess.between_raters is None:
        return f"{differs}, over {texts}. No second rater has read those on which it differs."
    points = round(100 * excess.from_rater) - round(100 * excess.between_raters)
    unit = "point" if abs(points) == 1 else "points"
    return (
        f"{differs}, and two raters differ on {excess.between_raters:.0%}, over {texts}. That is "
        f"an excess of {_points(points)} {unit} ({interval(found)})."
    )


def hours(minutes: int) -> str:
    """Format further rating time, as "40 more minutes" or, rounded up, "1.5 more hours"."""
    if minutes < 60:
        return f"{minutes} more minutes"
    rounded = math.ceil(minutes / 30) / 2
    return "1 more hour" if rounded == 1 else f"{rounded:g} more hours"


def _who(found: Verdict) -> str:
    """Return the word for whoever wrote the texts that a verdict is about."""
    return "author" if found.sources else "player"


def conclusion(found: Verdict) -> str:
    """Say that the judge is cleared or has failed, or what it would take to decide."""
    if found.answer == "cleared":
        return f"It is under the {ALLOWED} allowed, so the judge is cleared."
    if found.excess.answer == "failed":
        return f"It is over the {ALLOWED} allowed, so the judge has failed."
    if found.is_biased:
        return f"It does not treat every {_who(found)} alike, so the judge has failed."
    said = "The judge is neither cleared nor failed"
    if found.lacking:
        return f"{said}: it has not read {count(found.lacking, 'run')} that the panel has."
    if found.minutes:
        return f"{said}: about {hours(found.minutes)} of rating should settle that."
    if found.complete:
        return (
            f"{said}: these texts are too few to show which. The panel has settled all "
            f"{count(found.runs, 'run')}, so its figures do not rest on the judge."
        )
    return f"{said}, and reading the rest of these runs is unlikely to show which."


def omissions(found: Verdict) -> list[str]:
    """Return sentences on the runs and raters that a judge's verdict leaves out."""
    said = []
    if found.outside:
        runs = count(found.outside, "later run")
        said.append(f"The audit has yet to take in {runs}, of which it says nothing.")
    texts = {found.panel.reading(run).source for run in found.settled}
    if found.sources and not found.complete and (ahead := len(texts) - found.excess.texts) > 0:
        said.append(
            f"Another {count(ahead, 'output')} that the panel read with their sources count toward "
            "the authors' rates, and toward the excess only once the random order reaches them."
        )
    if raters := found.panel.set_aside:
        who = count(len(raters), "rater")
        said.append(f"The answers of {who} who did not read are set aside ({listed(raters)}).")
    return said


def leanings(found: Verdict, judge: str = "It") -> list[str]:
    """Name each author or player whom the judge treats unlike the rest."""
    said, who, texts = [], _who(found), "outputs" if found.sources else "texts"
    for one in found.leanings:
        way, by_panel, by_judge = "is harsh on", "passed", "failed"
        if one.favours:
            way, by_panel, by_judge = "favours", "failed", "passed"
        said.append(
            f"{judge} {way} {one.author}: of that {who}'s {texts} that the panel {by_panel}, it "
            f"{by_judge} {one.own[0]:,} of {one.own[1]:,}, against {one.others[0]:,} of "
            f"{one.others[1]:,} for the other {who}s."
        )
    return said


def commonest_fault(found: JudgeAudit) -> list[str]:
    """Name the question that the judge misreads most, with its wording if that is known."""
    for fault in found.faults[:1]:
        slip, example = fault.examples[0], "."
        if 0 < len(slip.wording) <= _QUOTED:
            example = f", as on {quotation(slip.wording, slip.mark, slip.withheld)}."
        way = f"too {fault.direction} in {count(fault.runs, 'run')}"
        return [f"It scored “{fault.question.label}” {way}{example}"]
    return []


def sentence(found: JudgeAudit) -> str:
    """Summarise a judge's audit: its error rate, verdict, biases, caveats and commonest fault."""
    verdict = found.verdict
    said = f"The {judge_name(found.judge)} {excess_in_words(verdict)} {conclusion(verdict)}"
    return " ".join([said, *leanings(verdict), *omissions(verdict), *commonest_fault(found)])


def next_step(found: Verdict) -> str:
    """Tell the researcher what to do next, given the verdict on a judge."""
    if found.answer == "failed" or found.leanings:
        return (
            "Publish the rates by the panel, which are in the report. To mend the judge on the "
            "ratings that you have, go to Mend the judge."
        )
    if found.outside:
        return (
            "Later runs join an open audit when a rater next opens their link. If it is closed, "
            "reopen it under Rating rounds."
        )
    if found.lacking and found.answer == "open":
        return "Have it read what the panel has, under Mend the judge."
    if found.minutes:
        return "Invite another rater, or ask your raters to press “I have time for more”."
    if found.answer == "open" and not found.complete:
        return "To read more of these runs, open an audit under Rating rounds, or invite a rater."
    return "You can publish. The report gives each player's rate by the panel beside the judge's."


def evidence(found: Verdict) -> str:
    """Describe the standard and the counts of runs that a judge's verdict rests on."""
    said = [
        STANDARD,
        "Each bound has 95% confidence, however often you look.",
        f"The panel has settled {len(found.settled):,} of {count(found.runs, 'run')} of "
        f"{listed(found.scenarios)} whose result rests on scores. It failed "
        f"{len(found.false_successes):,} that the judge passed, and passed "
        f"{len(found.false_failures):,} that the judge failed.",
    ]
    if guides_in(found.judge):
        said.append("Runs that its guidance may have been learnt from are left out.")
    if found.excess.tried > 1:
        said.append(f"The {found.excess.tried} judges that were tried are allowed for.")
    return " ".join(said)


def as_json(found: Iterable[JudgeAudit]) -> list[dict[str, Any]]:
    """Return JSON data for each judge and scenario. A protocol's cases share one verdict."""
    return [{"scenario": name, **_json(one)} for one in found for name in one.verdict.scenarios]


def _json(found: JudgeAudit) -> dict[str, Any]:
    verdict, excess = found.verdict, found.verdict.excess
    return {
        "scenarios": verdict.scenarios,
        "judge": found.judge,
        "verdict": verdict.answer,
        "summary": sentence(found),
        "next": next_step(verdict),
        "tolerance": MARGIN,
        "differs_from_rater": excess.from_rater,
        "raters_differ": excess.between_raters,
        "excess": excess.value,
        "at_least": excess.bounds[0],
        "at_most": excess.bounds[1],
        "texts": excess.texts,
        "judges_tried": excess.tried,
        "raters_set_aside": verdict.panel.set_aside,
        "runs": verdict.runs,
        "settled": len(verdict.settled),
        "wrong": len(verdict.wrong),
        "runs_outside": verdict.outside,
        "more_minutes": verdict.minutes,
        "leanings": [vars(one) for one in verdict.leanings],
        "faults": [
            {
                "question": fault.question.id,
                "direction": fault.direction,
                "runs": fault.runs,
                "examples": [vars(slip) for slip in fault.examples],
            }
            for fault in found.faults
        ],
    }
