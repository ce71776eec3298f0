"""The verdict on each judge. Every page, report and JSON key takes it from `verdicts`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from annotation.analysis.leaning import AuthorBias, Settled, leanings
from annotation.analysis.panel import Panel
from annotation.analysis.scored import ScoredRun, in_play, pool
from annotation.llm.judges import is_practice_grade
from annotation.llm.names import guides_in
from annotation.play.protocol import reported
from annotation.rating.audit.asking import seconds_left
from annotation.stats.estimate import Estimate
from annotation.stats.excess import MARGIN, Answer, Excess
from annotation.study import Study

#: Time is given to the nearest so many minutes above.
_MINUTES = 5
#: A run that no audit has yet is taken to be as long as the first so many that one has.
_USUAL = 20


@dataclass(frozen=True)
class Judged:
    """One judge's outcome for a run, and its answers on the run's final text."""

    passed: bool
    #: Of the final text.
    values: Mapping[str, int]
    #: The judge has rated that text, and has not judged the run.
    on_trial: bool = False


@dataclass(frozen=True)
class Verdict:
    """What the panel has found of one judge, on one scenario or on all of a protocol's cases."""

    scenarios: tuple[str, ...]
    judge: str
    #: How many of the runs were played under it.
    played: int
    judged: Mapping[str, Judged]
    #: All that it answers for, in the random order.
    order: Sequence[str]
    excess: Excess
    panel: Panel
    #: By run, its player or author.
    authors: Mapping[str, str]
    #: By run, the source of each that is an imported output.
    sources: Mapping[str, object]

    @cached_property
    def leanings(self) -> list[AuthorBias]:
        """The authors whom the judge treats unlike the rest.

        An author's outputs for one source count once, as do runs that rest on the same answers.
        """
        reading = self.panel.reading
        firsts = {
            (self.authors[run], self.sources.get(run, reading(run).source)): run
            for run in reversed(self.settled)
        }
        return leanings(
            Settled(author, bool(reading(run).outcome), self.judged[run].passed)
            for (author, _), run in firsts.items()
        )

    @property
    def is_biased(self) -> bool:
        """Whether the judge favours some author, or is harsh on one, by more than the margin."""
        return any(one.gap > MARGIN for one in self.leanings)

    @property
    def answer(self) -> Answer:
        """Whether the judge is "cleared", has "failed", or is still "open"."""
        return "failed" if self.is_biased else self.excess.answer

    @property
    def estimate(self) -> Estimate:
        """How much more often the judge differs from a rater than raters differ, with bounds."""
        return Estimate(self.excess.texts, self.excess.value, self.excess.bounds)

    @property
    def complete(self) -> bool:
        """Whether the panel has settled every run, so that no result rests on the judge."""
        return len(self.settled) == len(self.order)

    @cached_property
    def outside(self) -> int:
        """The number of runs that no round could have drawn. Each counts against the judge."""
        return sum(map(self.panel.is_outside, self.order))

    @property
    def runs(self) -> int:
        """The number of the judge's runs that a round could have drawn."""
        return len(self.order) - self.outside

    @cached_property
    def settled(self) -> list[str]:
        """The ids of the runs that the judge has read and the panel has decided."""
        read = (run for run in self.order if run in self.judged)
        return [run for run in read if self.panel.reading(run).outcome is not None]

    @cached_property
    def wrong(self) -> list[str]:
        """The settled runs that the panel overturned."""
        outcome = self.panel.reading
        return [run for run in self.settled if outcome(run).outcome != self.judged[run].passed]

    @property
    def false_successes(self) -> list[str]:
        return [run for run in self.wrong if self.judged[run].passed]

    @property
    def false_failures(self) -> list[str]:
        return [run for run in self.wrong if not self.judged[run].passed]

    @property
    def lacking(self) -> int:
        """The number of runs that the panel has settled and the judge has not read."""
        unread = (run for run in self.order if run not in self.judged)
        return sum(self.panel.reading(run).outcome is not None for run in unread)

    @cached_property
    def minutes(self) -> int | None:
        """The rater-minutes that an open verdict should still take, or None if none can tell."""
        drawn = [self.panel.cases[run] for run in self.order if run in self.panel.cases]
        audited = [(audit, case) for audit, case in drawn if not audit.in_full]
        if self.answer != "open" or not audited or not (needed := self.excess.runs_needed()):
            return None
        ahead = set(self.order[:needed])
        texts = {c.item: seconds_left(audit, c) for audit, c in audited if c.run in ahead}
        usual = fmean(audit.seconds(audit.form(case)) for audit, case in audited[:_USUAL])
        seconds = sum(texts.values()) + usual * len(ahead - self.panel.cases.keys())
        return _MINUTES * math.ceil(seconds / 60 / _MINUTES) or None


def verdicts(study: Study, scored: Sequence[ScoredRun], panel: Panel) -> list[Verdict]:
    """Give a verdict on each judge that has outcomes on a round's runs.

    A protocol's cases that have a round are taken together, since the panel's time is split
    among them.
    """
    if not panel.samples:
        return []
    frozen, drawn = reported(study), {one.scenario for one in study.rounds.all()}
    hashes = frozen.case_hashes if frozen else ()
    names = (study.snapshots.scenario(one).scenario.name for one in hashes)
    cases = tuple(name for name in dict.fromkeys(names) if name in drawn)
    return compute_verdicts(scored, panel, _on_trial(study, panel), cases)


def compute_verdicts(
    scored: Sequence[ScoredRun],
    panel: Panel,
    on_trial: Mapping[str, Mapping[str, Judged]],
    cases: tuple[str, ...] = (),
) -> list[Verdict]:
    """Compute each judge's verdict, first for the judges that most runs were played under.

    A judge that runs were played under was not picked for its result. All the others that the
    researcher tried share one 5% chance of being cleared by luck.
    """
    players = {one.run.id: one.judge for one in in_play(scored)}
    scopes: dict[tuple[str, ...], list[ScoredRun]] = defaultdict(list)
    for one in (one for each in pool(scored, "judge") for one in each.runs):
        if panel.rests_on_scores(one.run.id):
            scopes[cases if one.run.scenario in cases else (one.run.scenario,)].append(one)
    found = []
    for scope, own in scopes.items():
        runs, judges = list(dict.fromkeys(one.run.id for one in own)), _by_judge(own, on_trial)
        played = {j: sum(players[run] == j for run in judged) for j, judged in judges.items()}
        tried = [judge for judge in judges if not played[judge] or guides_in(judge)]
        authors = {one.run.id: one.player for one in own}
        sources = {one.run.id: one.cluster for one in own if one.is_output}
        for judge, judged in judges.items():
            # One that read only what the panel did is weighed as a judge of all the runs.
            whole, its = any(one.on_trial for one in judged.values()), panel.for_judge(judge)
            order = its.in_order(runs if whole else judged)
            outcomes = {run: one.passed for run, one in judged.items()}
            excess = its.excess(outcomes, order, len(tried) if judge in tried else 1)
            found.append(
                Verdict(scope, judge, played[judge], judged, order, excess, its, authors, sources)
            )
    found = [one for one in found if one.runs]
    return sorted(found, key=lambda one: (-one.played, is_practice_grade(one.judge), one.judge))


def worst_verdict(found: Iterable[Verdict]) -> Verdict | None:
    """Pick the verdict that speaks for several: a failure, else one that is open, else any."""
    order = ("failed", "open", "cleared")
    return min(found, key=lambda one: order.index(one.answer), default=None)


def _by_judge(
    scored: Sequence[ScoredRun], on_trial: Mapping[str, Mapping[str, Judged]]
) -> dict[str, dict[str, Judged]]:
    """Return each judge's outcomes by run id, from its scored runs or else from `on_trial`."""
    runs, found = {one.run.id for one in scored}, defaultdict[str, dict[str, Judged]](dict)
    for judge, judged in on_trial.items():
        if own := {run: one for run, one in judged.items() if run in runs}:
            found[judge] = own
    for one in scored:
        found[str(one.judge)][one.run.id] = Judged(one.passed, one.final_ratings)
    return found


def _on_trial(study: Study, panel: Panel) -> dict[str, dict[str, Judged]]:
    """Return, by judge and run, the outcomes implied by judges' ratings of a round's texts."""
    finals = {e.run: e.item for e in study.rounds.sampled() if e.part == "whole" and e.run}
    names = {question.hash: question.id for question in study.snapshots.questions()}
    rated: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for round_id in (one.round for one in panel.samples):
        for item, wording, judge, value in study.ratings.votes(round_id, people=False):
            if value is not None:
                rated[item][judge][names[wording]] = value
    # A judge that played a text's copy has not thereby been tried on the others.
    played = {finals[run.id]: run.terms.judge for run in study.runs.all() if run.id in finals}
    found: dict[str, dict[str, Judged]] = defaultdict(dict)
    for run, (_, case) in panel.cases.items():
        copied = {j: own for j, own in rated[case.item].items() if j != played[case.item]}
        for judge, values in (copied | rated[finals[run]]).items():
            if values.keys() >= set(case.questions):
                found[judge][run] = Judged(case.outcome(values), values, on_trial=True)
    return found
