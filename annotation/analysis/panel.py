"""The outcomes that the human raters gave a study's runs, in the audit's random order."""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from annotation.analysis.scored import ScoredRun, in_play
from annotation.llm.names import guides_in
from annotation.rating.audit.settling import Audit, Case, Reading, in_order
from annotation.rating.audit.stored import RoundAudit, furthest, samples
from annotation.stats.excess import Excess, TwoReadings
from annotation.study import Study

#: By run, whether a judge passed it.
Outcomes = Mapping[str, bool]

_UNREAD = Reading()


@dataclass(frozen=True)
class Panel:
    """What the human raters have decided of a study's runs, over all of its rating rounds."""

    samples: Sequence[RoundAudit] = ()
    #: As played, of every run whose result rests on scores.
    played: Outcomes = field(default_factory=dict)
    #: The runs of the open half.
    open_runs: Collection[str] = ()
    #: Those that say nothing of the judge in question, since its guidance may come from them.
    learnt: Collection[str] = ()

    def for_judge(self, judge: str | None) -> "Panel":
        """Return the panel to test a judge by: without the open half if the judge has guidance."""
        return replace(self, learnt=self.open_runs) if guides_in(judge) else self

    @cached_property
    def cases(self) -> dict[str, tuple[Audit, Case]]:
        """The audit and case, by run id, of each drawn run whose result rests on scores."""
        return {run: one for run, one in furthest(self.samples).items() if run in self.played}

    @cached_property
    def read(self) -> dict[str, tuple[Case, Reading]]:
        """The case and the panel's reading of each drawn run, by run id."""
        return {run: (case, audit.reading(case)) for run, (audit, case) in self.cases.items()}

    def reading(self, run: str) -> Reading:
        """Return what the panel has decided of a run, which is "unread" if no round drew it."""
        return self.read[run][1] if run in self.read else _UNREAD

    def rests_on_scores(self, run: str) -> bool:
        """Say whether other scores for a run's final text could change whether it passed."""
        return run in self.played

    def is_outside(self, run: str) -> bool:
        """Whether a run's result rests on scores, and no round could have drawn it."""
        return run in self.played and run not in self._places

    @property
    def set_aside(self) -> list[str]:
        """The raters whose answers are ignored, since screening found that they did not read."""
        return sorted({rater for one in self.samples for rater in one.audit.set_aside})

    @property
    def _places(self) -> Mapping[str, float]:
        return self.samples[0].places if self.samples else {}

    def in_order(self, runs: Iterable[str]) -> list[str]:
        """Sort run ids into the audit's random order, leaving out those in `learnt`.

        A run that is outside every round may fall anywhere in the order.
        """

        def place(run: str) -> float:
            return self._places[run] if run in self._places else random.Random(run).random()  # noqa: S311

        return sorted((run for run in runs if run not in self.learnt), key=place)

    def excess(self, judged: Outcomes, runs: Iterable[str], tried: int = 1) -> Excess:
        """Estimate how much more often a judge differs from a rater than two raters differ.

        The judge need not have read all the `runs`. `tried` is the number of judges compared.
        """
        order = self.in_order(runs)
        return Excess(in_order(map(self._pair, order)), [judged.get(run) for run in order], tried)

    def _pair(self, run: str) -> tuple[str, TwoReadings]:
        """Return the item that a run's reading rests on, and its first two raters' outcomes."""
        if run not in self.cases:
            return run, TwoReadings(self.played[run])
        audit, case = self.cases[run]
        return audit.reading(case).source, audit.pair(case)


def panel_of(study: Study, scored: Sequence[ScoredRun]) -> Panel:
    drawn = samples(study)
    played = {one.run.id: one.passed for one in in_play(scored) if drawn and one.rests_on_scores}
    return Panel(drawn, played, study.halves.open_runs())
