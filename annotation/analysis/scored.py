"""Scored runs, and the one function that pools them. Every figure about players comes from here."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal

from annotation.core.base import Failure, Measure
from annotation.core.prose import count
from annotation.llm.costs import Spending
from annotation.llm.gateway import ATTEMPTS
from annotation.llm.judges import has_practice_letters
from annotation.people.baseline import Standing, dealt_versions, standings
from annotation.play import driver
from annotation.play.scoring import Score, as_played
from annotation.scenarios import Loaded
from annotation.stats import clustered, estimate
from annotation.stats.estimate import Estimate
from annotation.study import Study
from annotation.study.calls import Tally
from annotation.study.people import kind_of
from annotation.study.runs import Run, Scoring

Kind = Literal["people", "model", "script", "practice"]
#: How an attempt ended without a result, by its player's own doing.
Dropout = Literal["refused", "gave up"]

UNSCORED = "its judge has given no score"

PEOPLE = "People"
PRACTICE = "People (practice)"
KINDS: tuple[Kind, ...] = ("people", "model", "script", "practice")

#: What runs must share to be compared, whoever scores them; and who then does.
SETTING = ("run.scenario_hash", "options", "practice_letters", "is_drawn")
JUDGED_BY = ("judge", "rubric_number")


@dataclass(frozen=True)
class ScoredRun:
    """A run with one judge's scores under one rubric: those from play, or from a rejudging."""

    run: Run
    loaded: Loaded
    judge: str | None
    rubric_number: int
    #: The judge is from a player's own company.
    same_company: bool
    #: Of a person's run.
    standing: Standing | None
    #: None until the run is finished.
    score: Score | None
    #: The calls that were made for it while it was played.
    tallies: Sequence[Tally]
    #: A model's refusal stands even if the run was tried again, and finished.
    dropout: Dropout | None = None
    #: While a person who has left may still come back, it stands in for their concealed version.
    stand_in: str | None = None
    #: Its measures as an attempt that did not pass, where `attempts` has made it one.
    forfeit: Mapping[str, float | None] | None = None

    @property
    def forfeited(self) -> bool:
        """Whether the run was refused or given up, and is being counted as not passing."""
        return self.forfeit is not None

    @property
    def passed(self) -> bool:
        return bool(self.measures[self.loaded.game.reported[0].name])

    @property
    def score_if_passed(self) -> float:
        """The score that the run earns if it passes."""
        return self.score["worth"] if self.score else 1.0

    @property
    def is_drawn(self) -> bool:
        """Whether the members' hidden instructions were drawn at random for this run."""
        return self.loaded.scenario.is_drawn(self.version)

    @property
    def room(self) -> int | None:
        """The seed of the run's drawn room, or None in a fixed version."""
        return self.run.terms.seed if self.is_drawn else None

    @property
    def is_deadlocked(self) -> bool:
        """Whether no agreement was possible, so that the player passes by saying so."""
        met = self.loaded.as_met(self.version, self.run.terms.seed)
        return self.loaded.game.is_deadlocked(met, self.version)

    @property
    def headline(self) -> Measure:
        """The main measure of the run's version."""
        return self.loaded.reported(self.version)[0]

    @property
    def rests_on_scores(self) -> bool:
        """Whether other scores for the final text could change whether the run passed."""
        if not self.score or self.forfeited or self.score["fails_regardless"]:
            return False
        return self.loaded.settles(self.version, self.run.terms.seed) is not None

    @property
    def final_ratings(self) -> Mapping[str, int]:
        """The judge's values for the last text that it read."""
        return next(reversed(list(self.score["ratings"].values())), {}) if self.score else {}

    @property
    def is_rejudged(self) -> bool:
        return (self.judge, self.rubric_number) != (self.run.terms.judge, self.run.rubric_number)

    @cached_property
    def kind(self) -> Kind:
        if self.standing:
            return "people" if self.standing.eligible else "practice"
        seats = self.run.terms.seats.values()
        return "script" if all(kind_of(seated.player) == "script" for seated in seats) else "model"

    @property
    def player(self) -> str:
        """The player's label. People share one, since each person has one run that counts."""
        return {"people": PEOPLE, "practice": PRACTICE}.get(self.kind, self.run.label)

    @property
    def is_output(self) -> bool:
        """Whether this is an imported output, and not a game that was played."""
        return self.loaded.game.judging == "on file"

    @property
    def cluster(self) -> str | int:
        """The key that the run shares with correlated runs: its person, source or room."""
        if self.standing:
            return self.run.player
        return self.run.terms.seed if self.is_output or self.is_drawn else self.run.id

    @property
    def version(self) -> str:
        return self.stand_in or self.run.terms.version

    @property
    def options(self) -> str:
        return json.dumps(self.run.terms.options, sort_keys=True)

    @property
    def practice_letters(self) -> bool:
        """Whether the letters that the player read were driven by the practice-grade judge."""
        return has_practice_letters(self.run.terms.judge, self.loaded)

    @property
    def measures(self) -> Mapping[str, float | None]:
        return self.forfeit or (self.score["measures"] if self.score else {})

    @property
    def categories(self) -> Mapping[str, Sequence[str]]:
        return self.score["categories"] if self.score else {}

    @property
    def failures(self) -> list[Failure]:
        return [Failure(**one) for one in self.score["failures"]] if self.score else []

    @property
    def broken_rules(self) -> list[str]:
        return list(dict.fromkeys(one.rule for one in self.failures))

    def spent(self, *, judging: bool | None = None) -> Spending:
        """Total the run's spending by its judge in play (True), its players (False) or both."""
        return sum((t.spending for t in self.tallies if judging in {None, t.judging}), Spending())

    def redos(self, *, judging: bool) -> int:
        """Count the judge's replies, or else the players', that had to be asked for again."""
        return sum(tally.unusable for tally in self.tallies if tally.judging == judging)


@dataclass(frozen=True)
class Pool:
    """Scored runs that share some keys. Get one from `pool`."""

    #: Those that count.
    runs: Sequence[ScoredRun]
    #: Models' and scripts' runs that have no outcome. They are in no measure.
    failed: Sequence[ScoredRun] = ()
    unfinished: Sequence[ScoredRun] = ()

    @property
    def first(self) -> ScoredRun:
        """The first run, which stands for them all in the keys that they share."""
        return (self.runs or self.begun)[0]

    @property
    def label(self) -> str:
        return self.first.player

    @property
    def kind(self) -> Kind:
        return self.first.kind

    @property
    def begun(self) -> list[ScoredRun]:
        """Every run that was started: counted, failed or unfinished."""
        return [*self.runs, *self.failed, *self.unfinished]

    @property
    def dropouts(self) -> list[ScoredRun]:
        """The attempts that count, though they were refused or given up."""
        return [one for one in self.runs if one.forfeited]

    @property
    def finished(self) -> "Pool":
        """This pool without dropouts. A refused run that was finished later has that result."""
        runs = (replace(one, forfeit=None) if one.forfeited else one for one in self.runs)
        return Pool([one for one in runs if one.score])

    @property
    def retried(self) -> int:
        """The number of counted runs that had failed at least once before."""
        return sum(one.run.failures > 0 for one in self.runs)

    def spent(self) -> Spending:
        return sum((one.spent() for one in self.begun), Spending())

    def redos(self, *, judging: bool) -> int:
        """Count the judges' replies, or else the players', that had to be asked for again."""
        return sum(one.redos(judging=judging) for one in self.begun)

    def of_version(self, version: str | None) -> "Pool":
        """Return a pool of the counted runs of one version, or of all versions for None."""
        return Pool([one for one in self.runs if version in {None, one.version}])

    def values(self, measure: Measure) -> list[float]:
        """List a measure's value for each counted run that it applies to."""
        return [value for one in self.runs if (value := one.measures.get(measure.name)) is not None]

    def estimate(self, measure: Measure) -> Estimate:
        aggregate = "score" if measure.is_score else measure.over(self.values(measure)).aggregate
        return self.summarise(lambda one: one.measures.get(measure.name), aggregate)

    def summarise(
        self, read: Callable[[ScoredRun], float | None], aggregate: str = "rate"
    ) -> Estimate:
        """Estimate a rate, a mean or a score, allowing for runs that share a person or a source."""
        found = [(one, value) for one in self.runs if (value := read(one)) is not None]
        values = [value for _, value in found]
        clusters = [one.cluster for one, _ in found]
        if aggregate == "score":
            return clustered.share(values, clusters)
        return (clustered.rate if aggregate == "rate" else clustered.mean)(values, clusters)

    def cost(self) -> Estimate:
        """Estimate the player's mean cost of a run in dollars. An unknown cost is never 0."""
        spent = [one.spent(judging=False) for one in self.runs]
        if not self.runs:
            return Estimate(0, note="No run was finished.")
        if self.kind != "model":
            return Estimate(0, note="No model was paid to play.")
        if unknown := sum(not one.calls or one.cost is None for one in spent):
            return Estimate(0, note=f"The cost of {count(unknown, 'run')} is unknown.")
        return estimate.mean([one.known for one in spent])

    def judges(self) -> Counter[str | None]:
        return Counter(one.judge for one in self.runs)

    def judges_in_play(self) -> Counter[str | None]:
        """Count the runs by the judge whose scores drove the replies that the player read."""
        return Counter(one.run.terms.judge for one in self.runs)


def pool(scored: Iterable[ScoredRun], *keys: str) -> list[Pool]:
    """Group the runs that count by these attributes, in the order of each group's first run.

    This alone decides who counts. A person's run does if it is finished and not excluded, and so
    does any dropout among `attempts`. A practice run is only ever pooled with other practice. A
    run is in a pool once: if it was scored several times, then by the latest rubric, and as it was
    played if that is one of those.
    """
    key_of = attrgetter(*keys) if keys else lambda _: None
    groups: dict[object, dict[str, ScoredRun]] = defaultdict(dict)
    for one in scored:
        if one.forfeited or one.standing is None or one.standing.status in {"counts", "practice"}:
            group = groups[key_of(one), one.kind == "practice"]
            group[one.run.id] = max(
                group.get(one.run.id, one), one, key=lambda s: (s.rubric_number, not s.is_rejudged)
            )
    found = []
    for group in groups.values():
        rest = [one for one in group.values() if not (one.score or one.forfeited)]
        counted = [one for one in group.values() if one.score or one.forfeited]
        failed = [one for one in rest if one.run.failure]
        found.append(Pool(counted, failed, [one for one in rest if not one.run.failure]))
    return found


def attempts(scored: Sequence[ScoredRun]) -> list[ScoredRun]:
    """Return the runs with each refusal and give-up counted as not passing. Outages stay out.

    No judge has a say in a dropout, so it is repeated under each judge of its player's other runs.
    """
    if not any(one.dropout for one in scored):
        return list(scored)
    setting_of, judged_by = attrgetter(*SETTING), attrgetter(*JUDGED_BY)
    #: By setting, player and reading, the judges in play of the finished runs.
    read: dict[object, dict[str, dict[Any, set[str | None]]]] = defaultdict(dict)
    applying: dict[object, set[str]] = defaultdict(set)
    for one in (one for one in scored if one.score):
        readings = read[setting_of(one)].setdefault(one.player, defaultdict(set))
        readings[judged_by(one)].add(one.run.terms.judge)
        applying[one.loaded.hash, one.version].update(
            name for name, value in one.measures.items() if value is not None
        )
    found = []
    for one in scored:
        if not one.dropout:
            found.append(one)
            continue
        names = applying.get((one.loaded.hash, one.version))
        values = dict.fromkeys(m.name for m in one.loaded.game.reported)
        values |= {m.name: _forfeit(m, names) for m in one.loaded.reported(one.version)}
        lost = replace(one, forfeit=values)
        players = read[setting_of(one)]
        own = players.get(one.player) or {k: set() for each in players.values() for k in each}
        ours = [key for key, judges in own.items() if one.run.terms.judge in judges] or list(own)
        if one.score or not ours:
            found.append(lost)
        else:
            found += [replace(lost, judge=judge, rubric_number=rubric) for judge, rubric in ours]
    return found


def _forfeit(measure: Measure, applying: Collection[str] | None) -> float | None:
    """Give a dropout's value, unless the measure applies to no finished run of its version."""
    return measure.forfeit if applying is None or measure.name in applying else None


def scored_runs(study: Study, runs: Iterable[Run] | None = None) -> list[ScoredRun]:
    """Load these runs, or all: each with its scores from play, and again for each rejudging."""
    chosen = {run.id: run for run in (study.runs.all() if runs is None else runs)}
    people, again = standings(study), defaultdict(list)
    tallies: dict[str | None, list[Tally]] = defaultdict(list)
    for tally in study.calls.tallies():
        tallies[tally.run] += [tally] if tally.in_play else []
    for done in study.runs.rejudgings():
        again[done.run].append((Scoring(done.run, done.judge, done.rubric_id), done.same_company))
    finished = [run for run in chosen.values() if run.finished_at]
    rejudged = (scoring for run in finished for scoring, _ in again[run.id])
    scores = driver.scores_of(study, [*map(as_played, finished), *rejudged])
    numbers, found = study.snapshots.rubric_numbers(), []
    refused, left = study.calls.refused(ATTEMPTS), Counter[str]()
    for run in chosen.values():
        played = ScoredRun(
            run=run,
            loaded=study.snapshots.scenario(run.scenario_hash),
            judge=run.terms.judge,
            rubric_number=run.rubric_number,
            same_company=run.terms.same_company,
            standing=people.get(run.id),
            score=scores.get(as_played(run)),
            tallies=tallies[run.id],
        )
        if played.standing and played.standing.gave_up:
            played = replace(played, dropout="gave up")
            if played.standing and played.standing.resumable:
                versions = dealt_versions(study, played.loaded)
                played = replace(played, stand_in=versions[left[run.scenario] % len(versions)])
                left[run.scenario] += 1
        elif run.id in refused and not played.standing:
            played = replace(played, dropout="refused")
        elif played.is_output and set(played.measures.values()) == {None}:
            unscored = replace(run, failure=UNSCORED)
            played = replace(played, run=unscored, score=None)
        found.append(played)
        for by, same_company in again[run.id]:
            judged = replace(played, run=run, judge=by.judge, rubric_number=numbers[by.rubric_id])
            if by != as_played(run):
                found.append(replace(judged, same_company=same_company, score=scores[by]))
    return found


def in_play(scored: Iterable[ScoredRun]) -> list[ScoredRun]:
    """Keep the runs as they were scored during play, and drop the rejudgings."""
    return [one for one in scored if not one.is_rejudged]


@dataclass(frozen=True)
class Rescored:
    """One run under two sets of scores. Its players saw only replies from the scores of play."""

    before: ScoredRun
    after: ScoredRun

    @property
    def changes(self) -> dict[Measure, tuple[float | None, float | None]]:
        """The outcome measures that differ, each with its value before and after."""
        outcomes = (measure for measure in self.after.loaded.game.reported if measure.outcome)
        both = {m: (self.before.measures[m.name], self.after.measures[m.name]) for m in outcomes}
        return {measure: pair for measure, pair in both.items() if pair[0] != pair[1]}


def rescorings(scored: Sequence[ScoredRun]) -> list[Rescored]:
    """Pair each rejudging with the same run as it was scored during play."""
    played = {one.run.id: one for one in in_play(scored)}
    return [Rescored(played[one.run.id], one) for one in scored if one.is_rejudged]


def under_ruling(study: Study, scenario: str, question: str, rubric_number: int) -> list[Rescored]:
    """Pair each run that was rejudged under a ruling with how it would stand without the ruling.

    The latter has the same judge's last earlier answer to the question, and all else unchanged.
    """
    scored = scored_runs(study, (run for run in study.runs.all() if run.scenario == scenario))
    earlier = {
        (one.run.id, one.judge): one.score
        for one in sorted(scored, key=attrgetter("rubric_number"))
        if one.rubric_number < rubric_number
    }
    ruled = (one for one in scored if one.is_rejudged and one.rubric_number == rubric_number)
    found = []
    for after in (one for group in pool(ruled, "judge") for one in group.runs):
        if (then := earlier.get((after.run.id, after.judge))) and (now := after.score):
            ratings = {
                key: {
                    **values,
                    **{q: v for q, v in then["ratings"].get(key, {}).items() if q == question},
                }
                for key, values in now["ratings"].items()
            }
            if ratings != now["ratings"]:
                play = driver.replay(study, after.run.id)
                now = now | {"measures": play.game.measures(play.state, ratings)}
            found.append(Rescored(replace(after, score=now), after))
    return found
