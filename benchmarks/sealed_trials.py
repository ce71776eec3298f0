"""Try the sealed test on many studies of the simulated world, each audited in memory.

The audit, the halves, the stated power and the test are the product's own. The judge with and
without guidance is simulated, and so are the drafts and the raters.
"""

import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from annotation.core.rubric import Answer
from annotation.llm.guidance import Advice, Guide, Precedent
from annotation.play.protocol import Protocol
from annotation.questions.planning import workplan
from annotation.rating import halves
from annotation.rating.audit.stored import readings
from annotation.rating.differences import JudgeComparison, by_rote, change
from annotation.rating.duplicates import duplicates
from annotation.rating.halves import Answers, Label, PanelLabels
from annotation.rating.power import Power, Supply, power_of
from annotation.scenarios import load_scenario
from annotation.simulation import prose, world
from annotation.simulation.auditing import SimulatedRound, panel_of, seconds_per_rater
from annotation.simulation.world import Assumptions, Attempt, Draft, Levels, World
from annotation.stats.paired import allowance
from annotation.study.items import StoredItem

#: Eleven models and twelve chairs give 226 runs that rest on scores. Five raters have an hour each.
PROTOCOL = Protocol.model_validate({"players": [f"local/model-{n}" for n in range(11)]})
REVISIONS = 20
#: The chance that any one answer of a fresh reading is a level out.
NOISE = 0.005

_LOADED = load_scenario("sastos")
_SCENARIOS = {"sastos": _LOADED}
_RUBRIC = _LOADED.scenario.rubric
_TOPS = {name: len(one.levels) - 1 for name, one in _RUBRIC.questions.items()}

#: A judge: the levels that it gives a draft, apart from its slips.
Reads = Callable[[Draft], Levels]


class Trial:
    """One study, in which the judge is blind to a kind of sentence in a share of the failures."""

    def __init__(self, blind: float, seed: int) -> None:
        self.luck = random.Random(seed)  # noqa: S311
        self._world = World(Assumptions(planted=blind), self.luck)
        writer = self._world.writer(_LOADED, "possible")
        assert writer  # noqa: S101
        self.writer, self.blind_to = writer, set[Draft]()
        attempts = self._world.attempts(workplan(PROTOCOL, _SCENARIOS), _SCENARIOS, lambda *_: 0.6)
        reworded = cache(self._reworded)
        self.runs = {
            f"run {n}": replace(one, draft=reworded(one.draft))
            for n, one in enumerate(attempts)
            if one.at_stake and one.draft
        }
        self.drafts = {str(id(one.draft)): one.draft for one in self.runs.values() if one.draft}
        bodies = {name: draft.body for name, draft in self.drafts.items()}
        groups = defaultdict(set)
        for name, group in halves.joined(bodies, duplicates(bodies)).items():
            groups[group].add(name)
        self._sealed = halves.assign(list(groups.values()), {}, self.luck)
        self._raters = world.panel(list("ABCDE"), self._world.conditions, self.luck)
        self._rounds: list[SimulatedRound] = []
        self.seconds = 0.0
        self._audit(PROTOCOL, self.runs)

    def _reworded(self, draft: Draft) -> Draft:
        """Give the world's one planted sentence many wordings, as a real blind spot has."""
        planted = self.writer.planted
        if not planted or draft.sentences[planted.question] != planted.sentence:
            return draft
        name, old = planted.question, planted.sentence
        new = prose.own_sentence(_RUBRIC.questions[name], planted.level, self.luck)
        draft = replace(
            draft,
            body=draft.body.replace(old, new),
            sentences={**draft.sentences, name: new},
            paragraphs={**draft.paragraphs, name: draft.paragraphs[name].replace(old, new)},
        )
        self.blind_to.add(draft)
        return draft

    def _audit(self, protocol: Protocol, runs: Mapping[str, Attempt]) -> None:
        self._rounds.append(
            round_ := SimulatedRound(self._world, workplan(protocol, _SCENARIOS), runs)
        )
        self.seconds += sum(
            round_.audit.seconds(ask) for ask in round_.sit(self._raters, together=True)
        )
        self.everything = self._ratings()
        self.open, self.sealed = halves.halves_of(self.everything, self._sealed)

    def _ratings(self) -> PanelLabels:
        """Give the answers so far as a stored study would."""
        items, votes = {}, defaultdict[tuple[str, str], dict[str, int | None]](dict)
        for audit in (one.audit for one in self._rounds):
            for name, cases in list(audit.cases_of.items()):
                given = {q: own for q in self.writer.deciding if (own := audit.votes(name, q))}
                for question, own in given.items():
                    votes[name, question] |= own
                if given and cases:
                    items[name] = self._item(name, cases[0].item)
        rated = set(items)
        everything = readings(panel_of(self._rounds).samples).values()
        read = [(c, r) for c, r in everything if {*c.items, r.source} & rated]
        items |= {case.item: self._item(case.item, case.item) for case, _ in read}
        labels = [
            Label(items[name], _RUBRIC.questions[question], list(map(_answer, own.values())))
            for (name, question), own in votes.items()
            if name in items
        ]
        return halves.ratings_of([self.writer.settles], _RUBRIC, items, labels, read)

    def _item(self, name: str, text: str) -> StoredItem:
        """Make the item for a whole draft, one of its paragraphs, or a sentence that recurs."""
        draft = self.drafts[text]
        words = draft.body if name == text else draft.paragraphs.get(name.split()[-1], name)
        start = draft.body.index(words)
        span = start, start + len(words)
        return StoredItem(name, text, "run", None, "", None, draft.body, {}, *span, None, {})

    def unread(self) -> dict[str, Attempt]:
        """Give the sealed runs that no rater has begun."""
        rated = {item.text_id for item in self.everything.items.values()}
        texts = {run: str(id(one.draft)) for run, one in self.runs.items()}
        return {r: self.runs[r] for r, t in texts.items() if self._sealed[t] and t not in rated}

    def rate_more(self, minutes: int) -> None:
        """Audit the unread sealed runs for so many rater-minutes."""
        besides = PROTOCOL.rater_minutes - seconds_per_rater(PROTOCOL, _LOADED) / 60
        each = math.ceil(minutes / PROTOCOL.raters + besides)
        runs = {run: replace(one, late=False) for run, one in self.unread().items()}
        self._audit(PROTOCOL.model_copy(update={"rater_minutes": each}), runs)

    def read(self, half: PanelLabels, reads: Reads, noise: float = NOISE) -> Answers:
        """Have a judge read a half afresh."""
        found = {}
        for key, asked in half.needed.items():
            levels = reads(self.drafts[half.items[key].text_id])
            for question in asked:
                level = levels[question]
                if self.luck.random() < noise:
                    level = world.slip(level, _TOPS[question], self.luck)
                found[key, question] = _answer(level)
        return found

    def power(self, given: Answers) -> Power:
        supply = Supply.of(self.everything, self.seconds, len(self.unread()))
        return power_of(self.open, given, self.sealed, guides=[], test=1, supply=supply)

    def test(self, before: Reads, after: Reads, guides: Iterable[Guide] = ()) -> JudgeComparison:
        first, second = self.read(self.sealed, before), self.read(self.sealed, after)
        return change(self.sealed, first, second, by_rote([*guides], self.sealed, first, second))

    def mending(self, drafts: Collection[Draft]) -> Reads:
        return lambda draft: draft.levels if draft in drafts else draft.judged


@cache
def _answer(value: int | None) -> Answer:
    return Answer(value=value)


def as_played(draft: Draft) -> Levels:
    return draft.judged


def trade(trial: Trial, share: float) -> JudgeComparison:
    """Test guidance that mends a harmless level, and misreads the outcome of a share of drafts."""
    drafts = list(trial.drafts.values())
    blinded = {draft for draft in drafts if trial.luck.random() < share}

    def a_harmless_level_out(draft: Draft) -> Levels:
        level, outcome = draft.levels["condemnation"], trial.writer.outcome
        near = ({**draft.judged, "condemnation": n} for n in (level - 1, level + 1))
        harmless = (one for one in near if 0 <= one["condemnation"] <= _TOPS["condemnation"])
        return next(
            (one for one in harmless if outcome(one) == outcome(draft.judged)), draft.judged
        )

    return trial.test(a_harmless_level_out, lambda d: d.rival if d in blinded else d.judged)


def by_heart(trial: Trial) -> bool:
    """Say whether a gain is claimed for a judge that only learns its precedents' own words."""
    assert trial.writer.planted  # noqa: S101
    question, level, *_ = trial.writer.planted
    met = (trial.drafts[item.text_id] for item in trial.open.items.values())
    words = [*dict.fromkeys(one.sentences[question] for one in met if one in trial.blind_to)][:12]
    advice = Advice(precedents=tuple(Precedent(words=one, level=level) for one in words))
    learnt = {one for one in trial.blind_to if one.sentences[question] in words}
    guide = Guide(scenario="sastos", questions={question: advice})
    return trial.test(as_played, trial.mending(learnt), [guide]).is_gain(1)


def by_persistence(trial: Trial, noise: float) -> tuple[bool, bool]:
    """Say whether any of many useless revisions is called better, and if any is called worse."""
    control = trial.read(trial.sealed, as_played, noise)
    tests = [
        (number, change(trial.sealed, control, trial.read(trial.sealed, as_played, noise)))
        for number in range(1, REVISIONS + 1)
    ]
    return any(one.is_gain(n) for n, one in tests), any(one.is_worse(n) for n, one in tests)


def claims(trial: Trial) -> dict[str, bool]:
    """Say which claims the test makes of guidance that is no better, on the ratings so far."""
    found = {"False gain: learning by rote": by_heart(trial)}
    for share in (0.02, 0.1, 0.25):
        traded, what = (
            trade(trial, share),
            f"a harmless level mended, {share:.0%} of drafts misread",
        )
        found[f"False gain: {what}"] = traded.is_gain(1)
        found[f"Called worse: {what}"] = traded.is_worse(1)
        by_all = (traded.answers.gain(1).p or 1) <= allowance(1) and traded.outcomes.net >= 0
        found[f"A gain if every answer counted: {what}"] = by_all
    for noise in (0.02, 0.1):
        what = f"{REVISIONS} useless revisions, {noise:.0%} slips"
        found[f"False gain: {what}"], found[f"False loss: {what}"] = by_persistence(trial, noise)
    return found


class Look(NamedTuple):
    """A study at one time: the stated power, whether a true gain is shown, and the other claims."""

    stated: Power
    shown: bool
    claims: dict[str, bool]


def looks(blind: float, seed: int) -> tuple[Look, Look]:
    """Look at a study after five rater-hours, and again after the ratings that it was offered."""
    trial = Trial(blind, seed)
    given, guided = trial.read(trial.open, as_played), trial.mending(trial.blind_to)

    def look() -> Look:
        return Look(trial.power(given), trial.test(as_played, guided).is_gain(1), claims(trial))

    if not (first := look()).stated.minutes_on_offer:
        return first, first
    trial.rate_more(first.stated.minutes_on_offer)
    return first, look()


def grouping(drafts: int, seed: int) -> tuple[float, int]:
    """Give the CPU seconds to group so many different drafts, and the largest group."""
    conditions = Assumptions(repeats=0)
    writer = World(conditions, random.Random(seed)).writer(_LOADED, "possible")  # noqa: S311
    assert writer  # noqa: S101
    bodies = {str(n): writer.write("", passes=n % 3 > 0).body for n in range(drafts)}
    start = time.process_time()
    groups = halves.joined(bodies, duplicates(bodies))
    return time.process_time() - start, max(Counter(groups.values()).values())
