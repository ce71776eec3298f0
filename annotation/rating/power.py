"""Work out the sealed test's power before it is run, and the ratings that it still needs.

The judge's errors are counted on the open half. Of the sealed half, only the size is used.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from annotation.llm.guidance import Guide
from annotation.play import driver
from annotation.play.scoring import as_played
from annotation.rating import timing
from annotation.rating.differences import quoted_by
from annotation.rating.halves import Answers, PanelLabels
from annotation.rating.stakes import stakes_of
from annotation.scenarios import Loaded
from annotation.stats.estimate import share_of
from annotation.stats.paired import allowance, groups_needed, power
from annotation.study import Study
from annotation.study.runs import Run

#: The power that a test should have.
WANTED = 0.8


@dataclass(frozen=True)
class Power:
    """The chance that the next sealed test shows a gain, if guidance mends the steady errors."""

    test: int
    #: Of the sealed half: the answers that can change a vote, and the texts that they are on.
    #: Near-duplicates count as one text, here and below.
    answers: int
    texts: int
    #: Of the open half: the texts that have such answers, and those with a steady error on one.
    open_texts: int
    open_errors: int
    #: None if the judge has made no such error.
    value: float | None
    #: The power at each end of the 95% interval on the open half's share of such texts.
    ci: tuple[float, float] | None
    #: What it takes to reach `WANTED`. None if no number of ratings is known to.
    more_texts: int | None
    more_minutes: int | None
    #: About how many sealed texts the panel has yet to read, and the power once it has.
    unread: int
    with_unread: float | None
    #: The texts have sources, so each count of texts is one of sources.
    by_source: bool = False

    @property
    def minutes_on_offer(self) -> int:
        """The part of the rater-minutes needed that the study's unread texts can take up."""
        if not (self.more_texts and self.more_minutes):
            return 0
        return math.ceil(self.more_minutes * min(1, self.unread / self.more_texts))


@dataclass(frozen=True)
class Supply:
    """The rater-minutes that one more text costs, and the number of sealed texts left unread."""

    #: Of rating, for each text that the test can use.
    minutes: float
    unread: int

    @classmethod
    def of(cls, ratings: PanelLabels, seconds: float, runs: float) -> "Supply":
        """Estimate the supply from ratings that took `seconds`, with `runs` sealed runs unread."""
        texts = len({ratings.groups[item] for item, _ in stakes_of(ratings)})
        settled = [ratings.groups[case.run] for case, _ in ratings.settled]
        if not ratings.rules:
            settled = [ratings.groups[item] for item in ratings.items]
        distinct = len(set(settled)) / len(settled) if settled else 1
        return cls(seconds / 60 / max(1, texts), math.floor(runs * distinct))


def power_of(
    open_: PanelLabels,
    given: Answers,
    sealed: PanelLabels,
    *,
    guides: Sequence[Guide],
    test: int,
    supply: Supply,
) -> Power:
    """Give the power of test number `test`, from a judge's unguided answers on the open half."""
    read, steady, slipped = _errors(open_, given)
    at_stake, quoted = stakes_of(sealed), quoted_by(guides, sealed)
    texts = len({sealed.groups[item] for item, _ in at_stake})
    # The test leaves out what guidance quotes, and guidance quotes the errors that it is to mend.
    lost = len({sealed.groups[item] for item, _ in quoted & at_stake.keys()})
    share = share_of(steady, read)
    low, high = share.ci or (0.0, 1.0)

    def rates(errs: float) -> tuple[float, float, float]:
        return max(0.0, errs - lost / max(1, texts)), slipped / max(1, read), allowance(test)

    usual = rates(share.value or 0.0)
    needed = groups_needed(*usual, WANTED)
    more = None if needed is None else max(0, needed - texts)
    return Power(
        test=test,
        answers=len(at_stake.keys() - quoted),
        texts=texts,
        open_texts=read,
        open_errors=steady,
        value=power(texts, *usual) if steady else None,
        ci=(power(texts, *rates(low)), power(texts, *rates(high))) if steady else None,
        more_texts=more,
        more_minutes=None if more is None else 5 * math.ceil(more * supply.minutes / 5),
        unread=supply.unread,
        with_unread=power(texts + supply.unread, *usual) if steady else None,
        by_source=any(item.source for item in open_.items.values()),
    )


def _errors(open_: PanelLabels, given: Answers) -> tuple[int, int, int]:
    """Count the texts with a vote at stake, those with a steady error, and those with a slip.

    An error is steady if the judge makes it on one question in one direction at least half as
    often as its commonest. Rarer ones are taken for slips, which guidance cannot mend.
    """
    at_stake = {key: wrong for key, wrong in stakes_of(open_).items() if key in given}
    kinds: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for (item, question), wrong in at_stake.items():
        if (value := given[item, question].value or 0) in wrong:
            lowest = open_.rubric.questions[question].numbers[0]
            too_high = any(level not in wrong for level in range(lowest, value))
            kinds[question, too_high].add(open_.groups[item])
    counts = Counter({kind: len(groups) for kind, groups in kinds.items()}).most_common()
    usual = [kind for kind, n in counts if n > 1 and 2 * n >= counts[0][1]]
    usual = usual or [kind for kind, _ in counts[:1]]
    steady = {group for kind in usual for group in kinds[kind]}
    slipped = {group for kind in kinds.keys() - set(usual) for group in kinds[kind]}
    return len({open_.groups[item] for item, _ in at_stake}), len(steady), len(slipped)


def supply_of(study: Study, loaded: Loaded, everything: PanelLabels) -> Supply:
    """Estimate a text's cost from the panel's time so far, and count the unread sealed texts."""
    rounds = {one.id for one in study.rounds.all() if one.scenario == loaded.scenario.name}
    tasks = study.tasks.with_purpose("independent")
    spent = sum(
        one.expected_seconds for one in tasks if one.round in rounds and one.state == "done"
    )
    # Ratings that were imported took no time here.
    spent = spent or sum(
        timing.expected_seconds(item.body[item.start : item.stop], len(everything.needed[key]))
        for key, item in everything.items.items()
        if key in everything.needed
    )
    sealed, open_ = study.halves.sealed_runs(), study.halves.open_runs()
    left = [run.id for run in auditable_runs(study, loaded, apart=everything.runs_read | open_)]
    # Half of those that have no half yet will be sealed.
    unread = sum(1 if run in sealed else 0.5 for run in left)
    return Supply.of(everything, spent * timing.pace(tasks), unread)


def auditable_runs(study: Study, loaded: Loaded, apart: Collection[str] = ()) -> list[Run]:
    """List a scenario's finished runs whose result rests on scores, but for those set apart."""
    runs = [run for run in study.runs.all() if run.scenario == loaded.scenario.name]
    runs = [run for run in runs if run.finished_at and run.id not in apart]
    scores, found = driver.scores_of(study, [as_played(run) for run in runs]), []
    for run in runs:
        own = study.snapshots.scenario(run.scenario_hash)
        settles = own.settles(run.terms.version, run.terms.seed)
        is_output = own.game.judging == "on file"
        if (settles or is_output) and not scores[as_played(run)]["fails_regardless"]:
            found.append(run)
    return found
