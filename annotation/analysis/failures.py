"""Each rule that runs broke: how often for each player, and in what words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, get_args

from rapidfuzz import fuzz, process

from annotation.analysis.panel import Panel
from annotation.analysis.quoting import Claim, Mark, Quote, Quoter, sealed_bodies, shortened
from annotation.analysis.reasons import Reasons
from annotation.analysis.scored import ScoredRun
from annotation.core.base import Failure, Ratings
from annotation.play import driver
from annotation.rating.passages import key_of
from annotation.stats.estimate import Estimate, share_of
from annotation.study import Study

#: Out of 100, how alike two wordings must be to stand together, in whatever order their words are.
_ALIKE = 75
#: A wording is set only against so many of the commonest, so that time grows with the runs alone.
MOST_GROUPS = 200
_MARKS = (*get_args(Mark), None)


@dataclass(frozen=True)
class Breach:
    """One run's breach of one rule, with the words that are quoted for it."""

    scored: ScoredRun
    rule: str
    left_out: str
    #: The words that broke the rule, or that stood in place of what was left out.
    quote: Quote
    #: The panel's scores give the run other failures than the judge's do, and these are they.
    by_panel: bool

    @property
    def words(self) -> str:
        return self.quote.words


@dataclass(frozen=True)
class BrokenRule:
    """All the breaches of one rule in one version of one edition of a scenario."""

    instances: Sequence[Breach]
    #: By player, how many runs could have broken it.
    played: Mapping[str, int]
    #: The scenario, with its edition where several were played, its options and the version.
    where: str
    #: Wordings that the judge faulted there, under any rule, in runs where the panel overruled it.
    struck: Sequence[Quote]

    @property
    def rule(self) -> str:
        return self.instances[0].rule

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        """The share of each player's runs that broke the rule, the highest first."""
        broke = runs_by_player(self.instances)
        rates = {player: share_of(broke[player], runs) for player, runs in self.played.items()}
        return dict(sorted(rates.items(), key=lambda pair: -(pair[1].value or 0)))

    @cached_property
    def overall(self) -> Estimate:
        """The share of all players' runs that broke the rule."""
        return share_of(len(runs_of(self.instances)), sum(self.played.values()))

    @cached_property
    def wordings(self) -> list[list[Breach]]:
        """The breaches grouped by similar wording: rater-confirmed first, then the commonest.

        Each group's first instance stands for it. Groups with no quoted words come last.
        """
        same = defaultdict(list)
        for one in self.instances:
            kind = one.left_out, one.quote.mark, one.quote.withheld
            same[kind, one.quote.key if one.words else ""].append(one)
        groups: list[list[Breach]] = []
        leaders: dict[object, dict[int, str]] = defaultdict(dict)
        for (kind, words), own in sorted(same.items(), key=lambda pair: -len(pair[1])):
            known = leaders[kind]
            like = process.extractOne(
                words, known, scorer=fuzz.token_sort_ratio, score_cutoff=_ALIKE
            )
            if like:
                groups[like[2]] += own
                continue
            if len(known) < MOST_GROUPS:
                known[len(groups)] = words
            groups.append(own)
        return sorted(groups, key=lambda own: (attestation_rank(own[0]), -len(runs_of(own))))


def attestation_rank(one: Breach) -> int:
    """Return a sort key for a breach: the lower, the better attested its quotation."""
    return _MARKS.index(one.quote.mark)


def runs_of(instances: Iterable[Breach]) -> list[str]:
    """List the ids of the runs that these breaches are in, each once."""
    return list(dict.fromkeys(one.scored.run.id for one in instances))


def runs_by_player(instances: Iterable[Breach]) -> Counter[str]:
    return Counter({one.scored.run.id: one.scored.player for one in instances}.values())


def rules_broken(
    study: Study, panel: Panel, places: Mapping[str, Sequence[ScoredRun]], *, unsealed: bool = False
) -> list[BrokenRule]:
    """List the rules that runs broke, commonest first. `places` has the runs by setting label."""
    where = {one.run.id: place for place, own in places.items() for one in own}
    played = {place: Counter(one.player for one in own) for place, own in places.items()}
    scenarios, rules = defaultdict(list), defaultdict(list)
    struck: dict[str, set[Quote]] = defaultdict(set)
    for one in (one for own in places.values() for one in own):
        scenarios[one.run.scenario].append(_as_read(study, one, panel))
    for runs in scenarios.values():
        quoting = _Quoting(study, panel, runs, unsealed=unsealed)
        for read in runs:
            one, place = read.scored, where[read.scored.run.id]
            by_panel = read.failures != one.failures
            quoted = ((f.rule, f.left_out, quoting.quote(read, f)) for f in read.failures)
            for rule, left_out, quote in dict.fromkeys(quoted):
                rules[place, rule].append(Breach(one, rule, left_out, quote, by_panel))
            as_judged = read._replace(corrected=read.judged)
            lost = (quoting.quote(as_judged, f) for f in one.failures if f not in read.failures)
            struck[place].update(quote for quote in lost if quote.withheld == "overturned")
    found = (
        BrokenRule(_from_open(own), played[place], place, list(struck[place]))
        for (place, _), own in rules.items()
    )
    return sorted(found, key=lambda one: (-len(runs_of(one.instances)), one.where, one.rule))


class _Read(NamedTuple):
    """A run's failures once the panel's corrections are applied to the judge's scores."""

    scored: ScoredRun
    failures: list[Failure]
    #: The judge's scores, and the same with the panel's corrections.
    judged: Ratings
    corrected: Ratings


def _as_read(study: Study, one: ScoredRun, panel: Panel) -> _Read:
    """Work out a run's failures, with each score moved to the nearest that the panel allows."""
    judged = one.score["ratings"] if one.score else {}
    bounds = panel.reading(one.run.id).bounds if panel.rests_on_scores(one.run.id) else {}
    if bounds and judged:
        *_, key = judged
        nearest = dict(judged[key])
        for question in nearest.keys() & bounds.keys():
            low, high = bounds[question]
            nearest[question] = min(max(nearest[question], low), high)
        if nearest != judged[key]:
            play, corrected = driver.replay(study, one.run.id), {**judged, key: nearest}
            if key == play.game.texts(play.state)[-1].key:
                return _Read(
                    one, list(play.game.failures(play.state, corrected)), judged, corrected
                )
    return _Read(one, one.failures, judged, judged)


class _Quoting:
    """A finder of the words to quote for each failure in one scenario's runs."""

    def __init__(
        self, study: Study, panel: Panel, runs: Sequence[_Read], *, unsealed: bool
    ) -> None:
        failures = [(r.scored.run.id, f) for r in runs for f in (*r.failures, *r.scored.failures)]
        wanted = {(run, failure.text) for run, failure in failures if failure.question}
        items = study.items.wholes_of({run for run, _ in wanted})
        self._texts = {(one.run, one.key): one for one in items if (one.run, one.key) in wanted}
        texts = list(self._texts.values())
        self._quoter = Quoter(study, panel, texts, unsealed=unsealed) if texts else None
        outputs = {one.scored.run.id for one in runs if one.scored.is_output}
        self._reasons = Reasons(
            study, (one.id for one in texts if one.run in outputs), panel.set_aside
        )
        moved = {run for run, failure in failures if failure.words}
        self._sealed = _sealed_by_run(study, moved) if moved and not unsealed else {}
        self._mask = study.masking.typed()

    def quote(self, read: _Read, failure: Failure) -> Quote:
        """Quote the words that caused a failure, or return why they are withheld."""
        one, question, key = read.scored, failure.question, failure.text or ""
        if words := failure.words:
            if any(body in words or words in body for body in self._sealed.get(one.run.id, ())):
                return Quote(withheld="sealed", key=key_of(words))
            return Quote(shortened(self._mask(words)), "found by the rules", key=key_of(words))
        if not (self._quoter and question and (item := self._texts.get((one.run.id, key)))):
            return Quote()
        top = one.loaded.scenario.rubric.questions[question].top
        claim = Claim(question, failure.lowest, top if failure.highest is None else failure.highest)
        judged, level = read.judged[key][question], read.corrected[key][question]
        quote = self._quoter.quote(item.body, claim, one.judge, judged, level)
        if quote.words or quote.withheld or not one.is_output:
            return quote
        # A judge that did not find this failure gave its reason for something else.
        reason = self._reasons.of_judge(item.id, question, one.judge, judged)
        notes = self._reasons.of_raters(item.id, question, range(claim.lowest, claim.highest + 1))
        return self._quoter.stand_in(item.body, reason if claim.has(judged) else "", *notes[:1])


def _sealed_by_run(study: Study, runs: Iterable[str]) -> dict[str | None, list[str]]:
    """Return, by run id, the texts of these runs that are in the sealed (held-out) half."""
    found, sealed = defaultdict(list), sealed_bodies(study)
    for item in study.items.wholes_of(runs) if sealed else ():
        if item.body in sealed:
            found[item.run].append(item.body)
    return found


def _from_open(instances: Sequence[Breach]) -> list[Breach]:
    """Give a sealed text's breach the quotation of any open text with the same words.

    The breaches in open texts come first.
    """
    quoted = {one.quote.key: one.quote for one in instances if one.words}
    sealed = [one for one in instances if one.quote.withheld == "sealed"]
    return [
        *(one for one in instances if one.quote.withheld != "sealed"),
        *(replace(one, quote=quoted.get(one.quote.key, one.quote)) for one in sealed),
    ]
