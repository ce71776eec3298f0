"""Where a judge errs: the questions that it misread, and the wording."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from annotation.analysis.panel import Panel
from annotation.analysis.quoting import Claim, Mark, Quote, Quoter, Withheld
from annotation.analysis.reasons import Reasons
from annotation.analysis.verdict import Verdict
from annotation.core.rubric import Question
from annotation.rating.audit.settling import to_blame
from annotation.stats.estimate import share_of
from annotation.study import Study

#: Of each fault.
_EXAMPLES = 3

Direction = Literal["high", "low"]


@dataclass(frozen=True)
class JudgeSlip:
    """One run on which a judge's answer to a question differs from the panel's."""

    run: str
    judged: int
    #: The nearest level that the panel allows.
    panel: int
    #: The deciding sentence, as raters read it. Empty if none was marked, or it is withheld.
    wording: str
    mark: Mark | None = None
    withheld: Withheld | None = None
    #: Of an imported output that is not withheld: the judge's reason, and the raters' notes.
    reason: str = ""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class JudgeFault:
    """The runs that a judge got wrong by scoring one question too high, or too low."""

    question: Question
    direction: Direction
    runs: int
    #: Confirmed wordings first. Where nothing can be quoted there is one, with no wording.
    examples: Sequence[JudgeSlip]
    #: Each run's quotation, or why it has none.
    quotes: Sequence[Quote] = ()


def faults_of(
    study: Study, panel: Panel, judge: str, wrong: Mapping[str, Mapping[str, int]]
) -> list[JudgeFault]:
    """Group a judge's wrong outcomes in one scenario by the question and direction of its error.

    `wrong` has, by run id, the judge's answers on each run that it got wrong.
    """
    if not wrong:
        return []
    texts = study.items.several(panel.read[run][0].item for run in wrong)
    first, *_ = texts.values()
    loaded = study.snapshots.scenario(study.items.scenario_of(first.text_id))
    questions, imported = loaded.scenario.rubric.questions, loaded.game.judging == "on file"
    # Runs with the same text share an item, and the judge may have quoted from any of them.
    bodies = {one.body for one in texts.values()}
    copies = [one for one in study.items.wholes_of(wrong) if one.body in bodies]
    quoter = Quoter(study, panel, [*copies, *texts.values()])
    own = {one.run: one.id for one in copies}
    reasons = Reasons(study, [*own.values(), *texts] if imported else (), panel.set_aside)
    slips: dict[tuple[str, Direction], list[tuple[JudgeSlip, Quote]]] = defaultdict(list)
    for run, values in wrong.items():
        case, reading = panel.read[run]
        for name, level in to_blame(case, reading, values):
            judged, top = values[name], questions[name].top
            claim = Claim(name, 0, judged - 1) if judged > level else Claim(name, judged + 1, top)
            quote = quoter.quote(texts[case.item].body, claim, judge, judged, level)
            if quote.words and judged > level and not quote.singled_out:
                # The panel's lower answer does not show that these are the words that misled it.
                quote = replace(quote, mark="judge only")
            if imported and not (quote.words or quote.withheld):
                quote = quoter.stand_in(texts[case.item].body)
            slip = JudgeSlip(run, judged, level, quote.words, quote.mark, quote.withheld)
            if imported and quote.words:
                low, high = reading.bounds[name]
                reason = reasons.of_judge(own.get(run, case.item), name, judge, judged)
                notes = reasons.of_raters(case.item, name, range(low, high + 1))
                slip = replace(slip, reason=reason, notes=notes)
            slips[name, "high" if judged > level else "low"].append((slip, quote))
    return [_fault(questions[name], way, each) for (name, way), each in slips.items()]


def _fault(
    question: Question, way: Direction, slips: Sequence[tuple[JudgeSlip, Quote]]
) -> JudgeFault:
    """Summarise the errors on one question in one direction, with a few distinct examples."""
    often = Counter(quote.key for _, quote in slips)
    ordered = sorted(
        slips, key=lambda one: (one[1].mark != "confirmed by raters", -often[one[1].key])
    )
    worded: dict[str, tuple[JudgeSlip, Quote]] = {}
    for slip, quote in ordered:
        if quote.words:
            worded.setdefault(quote.key, (slip, quote))
    examples = [slip for slip, _ in worded.values()][:_EXAMPLES]
    examples = examples or [max((slip for slip, _ in slips), key=lambda one: bool(one.withheld))]
    # What an open text has too is not held back.
    quotes = [worded[quote.key][1] if quote.key in worded else quote for _, quote in slips]
    return JudgeFault(question, way, len(slips), examples, quotes)


@dataclass(frozen=True)
class JudgeAudit:
    """The panel's verdict on one judge, with the questions that the judge misread."""

    verdict: Verdict
    #: The commonest first.
    faults: Sequence[JudgeFault]

    @property
    def judge(self) -> str:
        return self.verdict.judge

    def flips_json(self) -> dict[str, Any]:
        """Return as JSON data the settled runs that the judge wrongly passed or failed."""
        found = self.verdict
        successes = sum(found.judged[run].passed for run in found.settled)
        return {
            "runs": len(found.settled),
            "false_successes": found.false_successes,
            "false_failures": found.false_failures,
            "false_success_rate": vars(share_of(len(found.false_successes), successes)),
        }


def judge_audits(study: Study, verdicts: Iterable[Verdict]) -> list[JudgeAudit]:
    """Pair each verdict with its judge's faults, the commonest first."""
    found = []
    for one in verdicts:
        wrong: dict[str, dict[str, Mapping[str, int]]] = defaultdict(dict)
        for run in one.wrong:
            wrong[study.runs.get(run).scenario][run] = one.judged[run].values
        faults = (f for own in wrong.values() for f in faults_of(study, one.panel, one.judge, own))
        found.append(JudgeAudit(one, sorted(faults, key=lambda fault: -fault.runs)))
    return found
