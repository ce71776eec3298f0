"""Line a study's runs up for an audit, and say how far the panel's time will reach."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from annotation.core.data import content_hash
from annotation.core.rubric import Rubric
from annotation.people.baseline import standings
from annotation.play.protocol import Workplan, in_force
from annotation.rating import sample
from annotation.rating.audit import stored
from annotation.rating.audit.asking import seconds_left
from annotation.rating.audit.lineup import AuditCandidate, Draw, line_up, places
from annotation.rating.audit.settling import Audit, Case
from annotation.rating.sample import Candidate, JudgedText
from annotation.rating.timing import SECONDS_A_QUESTION, TYPICAL_SECONDS
from annotation.study import Study
from annotation.study.rounds import Auditing
from annotation.study.runs import Run

#: Claims on the panel's time: of the judge's best player, and of one that no question is about.
_LEADER, _BYSTANDER = 3.0, 0.2


class Auditable:
    """A run's final text as an audit item. Until it is stored, its key is a content hash."""

    def __init__(self, run: Run, source: JudgedText, rubric: Rubric) -> None:
        self.run, self.source, self._rubric = run, source, rubric
        stored = source.stored
        if source.only_whole:  # There may be too many to blind, and only the first are drawn.
            self.key = content_hash([stored.body, stored.source])
        else:
            self.key = content_hash([source.blinded.shown.text, stored.facts])
        self.passages: dict[str, Candidate] = {}

    def whole(self, questions: tuple[str, ...]) -> Candidate:
        """Return the whole text as a candidate item that asks these questions."""
        span, seconds = (0, len(self.source.stored.body)), self.source.seconds(len(questions))
        return Candidate(self.source, span, questions, seconds, self.key)

    def passage(self, scale: str) -> str | None:
        """Find and remember the passage that bears most on a scale, and return its key."""
        if found := sample.passage_on(self.source, self._rubric, scale):
            self.passages[found.key] = found
        return found.key if found else None


@dataclass(frozen=True)
class Queued:
    """A run in an audit's queue, with its whole text and any passage to ask about first."""

    run: Run
    case: Case
    whole: Candidate
    #: The one that it begins with, if any.
    passage: Candidate | None


@dataclass(frozen=True)
class AuditPlan:
    """An audit before it opens: its runs in order, and how many the raters' time should settle."""

    #: The first runs of the order, as many as a round takes at once.
    queue: Sequence[Queued]
    order: Sequence[AuditCandidate]
    #: The most time that each rater has for items, and the raters.
    most: float
    raters: int
    focus: Mapping[str, float]
    #: How many runs the raters' time is expected to settle, and the seconds that all would take.
    runs: int
    seconds: float

    @property
    def share(self) -> float:
        """Each rater's seconds for items: an equal part of the work needed, up to `most`."""
        return min(self.most, max(TYPICAL_SECONDS, self.seconds / self.raters))

    @property
    def people(self) -> int:
        """The number of runs that count toward the human baseline."""
        return sum(one.case.by_person for one in self.order)

    @property
    def record(self) -> Auditing:
        """The part of the plan that is stored with the round."""
        return Auditing(
            seconds=self.share,
            most=self.most,
            strata=tuple(stratum_of(one.case) for one in self.order),
            doubtful=tuple(bool(one.doubts) for one in self.order),
            focus=dict(self.focus),
        )


def stratum_of(case: Case) -> str:
    return stored.BASELINE if case.by_person else "ordinary"


def auditable(
    study: Study, sources: Sequence[JudgedText], rubric: Rubric
) -> Iterator[tuple[Auditable, AuditCandidate]]:
    """Find the runs that count or may yet, and whose result rests on this rubric's questions."""
    runs, people = {run.id: run for run in study.runs.all()}, standings(study)
    levels = {name: question.numbers for name, question in rubric.questions.items()}
    for source in (one for one in sources if one.final and one.stored.run and not one.moot):
        run = runs[str(source.stored.run)]
        loaded, standing = study.snapshots.scenario(run.scenario_hash), people.get(run.id)
        settles = loaded.settles(run.terms.version, run.terms.seed)
        if not settles or (standing and (standing.excluded or standing.ai_help == "substance")):
            continue
        deciding = loaded.deciding([run.terms.version])
        asked = tuple(q for q in deciding if q in source.played)
        if source.only_whole and len(asked) < len(deciding):
            continue  # Its judge has not scored it.
        if all(levels.get(q) == loaded.scenario.rubric.questions[q].numbers for q in asked):
            text, judged = Auditable(run, source, rubric), {q: source.played[q] for q in asked}
            by_person, player = bool(standing and standing.eligible), "" if standing else run.player
            case = Case(run.id, text.key, asked, judged, settles, None, False, by_person, player)
            yield text, AuditCandidate(case, source.values, text.passage, source.only_whole)


def plan_audit(
    study: Study,
    found: Sequence[tuple[Auditable, AuditCandidate]],
    rubric: Rubric,
    *,
    raters: int,
    per_item: int,
    share: float,
    most: int,
    seed: int,
) -> AuditPlan:
    """Put runs in a random order for an audit, and estimate how many the raters will settle."""
    texts = {text.run.id: text for text, _ in found}
    tops = rubric.tops
    earlier = stored.layouts(study, study.rounds.all())[0].values()
    audited = (entry.audit for one in earlier for entry in one.entries.values() if entry.audit)
    luck = random.Random(f"{seed} {sum(len(one.cases) for one in earlier)}")  # noqa: S311
    order = line_up(
        [one for _, one in found], tops, per_item, luck, {a.key: a.twice for a in audited}
    )
    strata = {one.case.run: stratum_of(one.case) for one in order}
    placed = places([*(one.draw for one in earlier), Draw(strata, list(strata), seed)])
    order.sort(key=lambda one: placed[one.case.run])
    queue = []
    for case in (one.case for one in order[:most]):
        text = texts[case.run]
        passage = text.passages.get(case.opening.item) if case.opening else None
        queue.append(Queued(text.run, case, text.whole(case.questions), passage))
    items = (one for queued in queue for one in (queued.whole, queued.passage) if one)
    seconds = {one.key: one.seconds - SECONDS_A_QUESTION * len(one.questions) for one in items}
    known = stored.readings(stored.samples(study))
    settled = {run for run, (_, reading) in known.items() if reading.state == "settled"}
    audit, frozen = Audit([one.case for one in queue], tops, seconds, per_item), in_force(study)
    focus = focus_of(frozen, audit.cases)
    return AuditPlan(queue, order, share, raters, focus, *reach(audit, raters * share, settled))


def focus_of(plan: Workplan | None, cases: Iterable[Case]) -> dict[str, float]:
    """Weight each player's claim on raters' time by what the protocol's questions need.

    With no protocol, every player is taken to be tested and ranked.
    """
    passes = defaultdict(list)
    for case in (case for case in cases if case.player):
        passes[case.player].append(case.passed)
    asked, ranked = (plan.tested, plan.ranked) if plan else (passes, passes)
    focus = {player: 1.0 if player in asked else _BYSTANDER for player in passes}
    if rivals := sorted(passes.keys() & set(ranked)):
        focus[max(rivals, key=lambda player: fmean(passes[player]))] = _LEADER
    return focus


def reach(audit: Audit, seconds: float, settled: Collection[str] = ()) -> tuple[int, float]:
    """Return how many runs `seconds` of rating should settle, and the seconds that all need."""
    total, done_at = 0.0, dict[str, float]()
    firsts = {case.run: (case.breach or case).item for case in audit.cases}
    for case in audit.cases:
        if case.run not in settled and firsts[case.run] not in done_at:
            done_at[firsts[case.run]] = total = total + seconds_left(audit, case)
    return sum(run in settled or done_at[item] <= seconds for run, item in firsts.items()), total
