"""How often each judge gets a run's pass or failure wrong, and the rates once that is corrected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.analysis.faults import JudgeAudit, judge_audits
from annotation.analysis.findings import Comparison, findings
from annotation.analysis.league import CorrectedLeague, corrected
from annotation.analysis.verdict import worst_verdict
from annotation.questions import verdicts
from annotation.stats.estimate import Estimate
from annotation.stats.versus import ScaleVerdict
from annotation.study import Study

_UNREAD = "The panel has settled no run of these terms."
_PRACTICE = "Practice runs are no baseline, and have no rate by the panel."


@dataclass(frozen=True)
class AuditedLeague:
    """One version's table of players, with the panel's correction of it."""

    comparison: Comparison
    version: str
    #: None until the panel has settled a run of these terms.
    corrected: CorrectedLeague | None


@dataclass(frozen=True)
class OutcomeAudit:
    """The audit of each judge's passes and failures, and the league tables that it corrects."""

    #: The judge in play first.
    judges: Sequence[JudgeAudit] = ()
    leagues: Sequence[AuditedLeague] = ()
    #: Some round is an audit.
    audited: bool = False

    @property
    def settled(self) -> list[JudgeAudit]:
        """The audits of the judges for which a rater has read at least one run."""
        return [one for one in self.judges if one.verdict.excess.from_rater is not None]

    def of(self, judge: str) -> JudgeAudit | None:
        """Return a judge's worst audit over all scenarios, or None if it has no outcomes."""
        own = [one for one in self.judges if one.judge == judge]
        worst = worst_verdict(one.verdict for one in own)
        return next((one for one in own if one.verdict is worst), None)

    def league_of(self, found: JudgeAudit) -> AuditedLeague | None:
        """Return the first panel-corrected league whose results rest on this judge's scores."""
        for one in self.leagues:
            own = one.comparison.loaded.scenario.name in found.verdict.scenarios
            own = own and one.comparison.judge == found.judge
            if own and one.corrected and not one.corrected.fixed:
                return one
        return None

    def verdict(self, judge: str, by_questions: ScaleVerdict) -> ScaleVerdict:
        """Say whether a judge may replace the panel: by its audit, or else `by_questions`."""
        if not (found := self.of(judge)):
            return by_questions
        said = f"it {verdicts.excess_in_words(found.verdict)} {verdicts.conclusion(found.verdict)}"
        return ScaleVerdict(verdicts.MAY_REPLACE[found.verdict.answer], said.removesuffix("."))

    def at_fault(self, judge: str) -> set[str]:
        """Return the ids of the questions that a judge misread in the audits that it failed."""
        failed = (a for a in self.judges if a.judge == judge and a.verdict.answer == "failed")
        return {fault.question.id for one in failed for fault in one.faults}

    def as_json(self) -> dict[str, Any]:
        return {
            "outcomes": verdicts.as_json(self.judges),
            "flips": {a.judge: a.flips_json() for a in reversed(self.judges) if a.verdict.settled},
            "corrected": list(self._corrected()),
        }

    def _corrected(self) -> Iterator[dict[str, Any]]:
        for one in self.leagues:
            found, rates = one.comparison, one.corrected.rates if one.corrected else {}
            for player in found.playing(one.version):
                why = _PRACTICE if player.kind == "practice" else _UNREAD
                own = rates.get(player.label)
                yield {
                    "scenario": found.loaded.scenario.name,
                    "version": one.version,
                    "player": player.label,
                    "judge": found.judge,
                    "rubric": found.rubric_number,
                    "by_judge": vars(player.estimate(found.reported[0])),
                    "corrected": vars(own.estimate if own else Estimate(0, note=why)),
                    "basis": own and ("panel" if own.by_panel else "judge"),
                }


def outcomes(study: Study) -> OutcomeAudit:
    """Gather a study's judge audits and corrected leagues. Empty if no round has drawn runs."""
    if not any(one.staffing.frame for one in study.rounds.all()):
        return OutcomeAudit()
    found = findings(study)
    settled = {
        one.run.scenario_hash
        for one in found.scored
        if found.panel.reading(one.run.id).outcome is not None
    }
    leagues = [
        AuditedLeague(one, version, corrected(one, one.reported[0], version))
        for one in found.comparisons
        if one.loaded.hash in settled
        for version in one.versions
    ]
    audited = any(not one.audit.in_full for one in found.panel.samples)
    return OutcomeAudit(judge_audits(study, found.verdicts), leagues, audited)
