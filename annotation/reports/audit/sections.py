"""What the panel found of a judge's outcomes, in words."""

import math
from typing import Any

from annotation.analysis.panel import TOLERANCE
from annotation.core.prose import count
from annotation.llm.judges import is_practice_grade, judge_label
from annotation.llm.names import guides_in
from annotation.reports.audit.faults import Fault
from annotation.reports.audit.judges import JudgeAudit
from annotation.reports.blocks import ADVICE, Block, RunLinks, Table, Words
from annotation.reports.quotations import quotation, withheld_notes
from annotation.reports.wording import worded

METHOD = (
    "An audit takes the runs whose result rests on a judge's scores: people's first, and the rest "
    "in a recorded random order in which failures and doubtful passes come up three times as fast. "
    "A run is settled when the raters' blind answers allow only one outcome. One rater is enough "
    "where they agree with the judge in play; otherwise a second is asked, and a third on a split."
)
ESTIMATES = (
    "The bounds on a judge's errors are one-sided at 95%, from a martingale for sampling without "
    "replacement (Waudby-Smith and Ramdas 2020), and hold however often they were looked at. For a "
    "player's rate by the panel, its unread runs are filled in from its own read runs of the same "
    "kind, with all other players counting as one run. That interval is Bayesian, and includes the "
    "runs' own sampling error. Tests by the panel are averaged over the same uncertainty. Truth "
    "here means the panel's reading."
)

_TONES = {"cleared": "may_replace", "failed": "may_not", "open": "too_few"}
_LINKS = 12


def judge_name(judge: str) -> str:
    return "phrase judge (practice-grade)" if is_practice_grade(judge) else f"judge {judge}"


def extent(found: JudgeAudit) -> str:
    """Each bound is rounded away from the other."""
    errors = found.errors
    if errors.least == errors.most:
        return f"got {errors.most:,} of {count(errors.runs, 'outcome')} wrong"
    least = f"at least {math.floor(100 * errors.least / errors.runs)}%"
    most = f"at most {math.ceil(100 * errors.most / errors.runs - 1e-9)}%"
    if errors.answer == "failed":
        return f"got {least} of outcomes wrong, and {most}"
    return f"got {most} of outcomes wrong"


def sentence(found: JudgeAudit) -> str:
    name, errors = judge_name(found.judge), found.errors
    if not errors.settled:
        return f"The panel has yet to settle any of the {count(errors.runs, 'run')} of the {name}."
    ending = {
        "cleared": f"That is within the {TOLERANCE:.0%} allowed.",
        "failed": f"That is more than the {TOLERANCE:.0%} allowed.",
        "open": f"It is too soon to say whether it is within the {TOLERANCE:.0%} allowed.",
    }[errors.answer]
    if not found.faults:
        return f"The {name} {extent(found)}. {ending}"
    first = found.faults[0]
    fault = f"scored “{first.question.label}” too {first.direction} in {count(first.runs, 'run')}"
    example = f"as on “{first.examples[0].wording}”"
    return f"The {name} {fault}, {example} It {extent(found)}. {ending}"


def next_step(found: JudgeAudit) -> str:
    errors = found.errors
    if found.minutes:
        return f"About {found.minutes:,} more minutes of rating, in all, should settle it."
    if errors.answer == "open":
        return (
            "To settle it, open an audit under Rating rounds, or "
            "invite another rater to the one that is open."
        )
    if errors.answer == "failed":
        return (
            "Publish the rates by the panel, which are in the report. To mend the judge on the "
            "ratings that you have, go to Mend the judge."
        )
    return "You can publish. The report gives each player's rate by the panel beside the judge's."


def evidence(found: JudgeAudit) -> str:
    errors = found.errors
    said = (
        f"The panel has settled {errors.settled:,} of {count(errors.runs, 'run')} of "
        f"{found.scenario} whose result rests on scores. It failed {len(errors.false_successes):,} "
        f"that the judge passed, and passed {len(errors.false_failures):,} that the judge failed."
    )
    if errors.least < errors.most:
        said += " The bound has 95% confidence, however often you look."
    if guides_in(found.judge):
        said += " Runs that its guidance may have been learnt from are left out"
        said += (
            f", and the {errors.tried} guided judges that were tried are allowed for"
            * (errors.tried > 1)
            + "."
        )
    if found.outside:
        said += f" It says nothing of {count(found.outside, 'run')} that no round could draw."
    return said


def faults_table(found: JudgeAudit) -> Table:
    rows = [
        [
            _fault(fault) if slip is fault.examples[0] else "",
            quotation(slip.wording, slip.mark, slip.withheld),
            worded(fault.question, slip.judged),
            worded(fault.question, slip.panel),
        ]
        for fault in found.faults
        for slip in fault.examples
    ]
    header = ["Question", "The wording", "The judge said", "The panel said"]
    notes = withheld_notes(quote for fault in found.faults for quote in fault.quotes)
    return Table(f"Where {judge_label(found.judge)} errs", header, rows, notes)


def _fault(fault: Fault) -> str:
    return f"{fault.question.label}: too {fault.direction} in {count(fault.runs, 'run')}"


def finding(found: JudgeAudit) -> list[Block]:
    return [
        Words(sentence(found), "finding", _TONES[found.errors.answer]),
        Words(next_step(found), tone=ADVICE),
        Words(evidence(found), "note"),
    ]


def where_it_errs(found: JudgeAudit) -> list[Block]:
    return [faults_table(found), RunLinks(found.errors.wrong[:_LINKS])]


def as_json(found: JudgeAudit) -> dict[str, Any]:
    errors = found.errors
    return {
        "scenario": found.scenario,
        "judge": found.judge,
        "verdict": errors.answer,
        "summary": sentence(found),
        "next": next_step(found),
        "tolerance": TOLERANCE,
        "runs": errors.runs,
        "settled": errors.settled,
        "wrong": len(errors.wrong),
        "at_least": errors.least / errors.runs,
        "at_most": errors.most / errors.runs,
        "runs_outside": found.outside,
        "more_minutes": found.minutes,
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
