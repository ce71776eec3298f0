"""Audit simulated runs in memory, by the same order, dealing and settling as a stored round."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from annotation.analysis.panel import Panel
from annotation.play.protocol import Protocol, Workplan
from annotation.rating import timing
from annotation.rating.audit import asking
from annotation.rating.audit.lineup import AuditCandidate, Draw, line_up, places
from annotation.rating.audit.planning import focus_of, stratum_of
from annotation.rating.audit.screening import screen
from annotation.rating.audit.settling import Ask, Audit, Case
from annotation.rating.audit.stored import LATER, RoundAudit
from annotation.rating.audit_growth import objections
from annotation.rating.dealing import HAND_SECONDS
from annotation.rating.design import Design
from annotation.scenarios import Loaded
from annotation.simulation.world import Attempt, Draft, Rater, World

#: How much of the panel's time has gone when the late runs finish.
LATE = 0.4


def seconds_per_rater(protocol: Protocol, loaded: Loaded) -> float:
    """Return the seconds that each rater has for the items of one of a protocol's scenarios."""
    scenario, guesses = loaded.scenario, Design().guesses if protocol.chairs else 0
    asked = [scenario.rubric.questions[name] for name in loaded.deciding(protocol.versions)]
    besides = timing.seconds_besides(asked, len(scenario.practice), guesses, 0)
    return max(
        timing.TYPICAL_SECONDS, 60 * protocol.rater_minutes / len(protocol.all_cases) - besides
    )


@dataclass
class _Sitting:
    """One simulated rater's progress in an audit: the items held and the time spent."""

    rater: Rater
    hand: deque[Ask] = field(default_factory=deque)
    dealt: list[str] = field(default_factory=list)
    #: By the assumed times, which is how a share is counted.
    spent: float = 0.0


class SimulatedRound:
    """An in-memory audit of one scenario's simulated runs, which are keyed by id."""

    def __init__(self, world: World, plan: Workplan, runs: Mapping[str, Attempt]) -> None:
        protocol = plan.protocol
        first = next(iter(runs.values()))
        self._world, self._runs, self._loaded = world, runs, first.loaded
        self._share, self._per_item = (
            seconds_per_rater(protocol, first.loaded),
            min(3, protocol.raters),
        )
        self._tops = first.loaded.scenario.rubric.tops
        self._drafts: dict[str, Draft] = {}
        self._seconds: dict[str, float] = {}
        self._having: dict[str, set[str]] = defaultdict(set)
        self._log: list[Callable[[Audit], None]] = []
        self._cases: list[Case] = []
        self._strata: dict[str, str] = {}
        #: The seconds that the raters had left when they stopped.
        self.spare = 0.0
        self._seed = world.luck.random()
        self.audit = self._admit(late=False)
        self._focus = focus_of(plan, self._cases)

    @property
    def draw(self) -> Draw:
        return Draw(self._strata, list(self._strata), self._seed)

    def sit(self, raters: Sequence[Rater], *, together: bool) -> Iterator[Ask]:
        """Have raters work, all at once or in turn, and yield each item as it is answered.

        A slow rater stops with items in hand, and a quick one asks for more.
        """
        sittings, waiting = [_Sitting(rater) for rater in raters], True
        everyone = list(sittings)
        while sittings:
            if waiting and sum(s.spent for s in everyone) >= LATE * self._share * len(everyone):
                self.audit, waiting = self._admit(late=True), False
            own = min(sittings, key=lambda s: s.spent * s.rater.pace) if together else sittings[0]
            dealt = self._deal(own)
            if dealt and own.rater.has_time(
                self._share, own.spent, self.audit.seconds(own.hand[0])
            ):
                yield self._answer(own)
            elif waiting and not dealt and own.rater.has_time(self._share, own.spent, 0):
                self.audit, waiting = self._admit(late=True), False
            else:
                sittings.remove(own)
                if not together:
                    self._do(partial(Audit.release, rater=own.rater.name))
        if waiting:
            self.audit = self._admit(late=True)
        self.spare = sum(self._share - one.spent * one.rater.pace for one in everyone)
        screen([self.audit])

    def _do(self, step: Callable[[Audit], None]) -> None:
        """Apply a change to the audit, and log it to be replayed once later runs have joined."""
        self._log.append(step)
        step(self.audit)

    def _admit(self, *, late: bool) -> Audit:
        """Line up the early or the `late` runs, and rebuild the audit with all answers so far."""
        own = [self._prospect(run, one) for run, one in self._runs.items() if one.late == late]
        earlier = {case.item: case.twice for case in self._cases}
        lined = [
            p.case for p in line_up(own, self._tops, self._per_item, self._world.luck, earlier)
        ]
        self._strata |= {case.run: stratum_of(case) + (LATER if late else "") for case in lined}
        order = places([self.draw])
        self._cases = sorted([*self._cases, *lined], key=lambda case: order[case.run])
        audit = Audit(self._cases, self._tops, self._seconds, self._per_item)
        for step in self._log:
            step(audit)
        return audit

    def _prospect(self, run: str, attempt: Attempt) -> AuditCandidate:
        """Turn a simulated run into a candidate for the audit."""
        loaded, draft = attempt.loaded, attempt.draft
        settles = loaded.settles(attempt.version, attempt.seed)
        if not (draft and settles):
            raise ValueError("Only a run whose result rests on scores can be audited.")
        text, asked = self._item(str(id(draft)), draft, draft.body), tuple(draft.sentences)
        for sentence in draft.sentences.values():
            self._having[sentence].add(run)

        def passage(question: str) -> str | None:
            if question not in loaded.scenario.rubric.scale_ids:
                return None
            return self._item(f"{text} {question}", draft, draft.paragraphs[question])

        judged, person = {question: draft.judged[question] for question in asked}, attempt.by_person
        player = "" if person else attempt.player
        return AuditCandidate(
            Case(run, text, asked, judged, settles, None, False, person, player), {}, passage
        )

    def _item(self, name: str, draft: Draft, words: str) -> str:
        """Register an item's draft and reading time under a name, and return the name."""
        self._drafts[name], self._seconds[name] = draft, timing.expected_seconds(words, 0)
        return name

    def _deal(self, own: _Sitting) -> bool:
        """Top up a rater's items, and say whether they now hold any."""
        audit, name = self.audit, own.rater.name
        if (held := sum(map(audit.seconds, own.hand))) < HAND_SECONDS:
            screen([audit])
            seconds = (
                HAND_SECONDS - held,
                max(self._share, self._share / own.rater.pace) - own.spent - held,
            )
            asks = asking.deal_blocks(
                audit, self._focus, name, own.dealt, seconds, self._world.luck
            )
            self._log += [partial(Audit.give, ask=ask, rater=name) for ask in asks]
            own.hand += asks
            own.dealt += [ask.item for ask in asks]
        return bool(own.hand)

    def _answer(self, own: _Sitting) -> Ask:
        """Have a rater answer their next item, and put any disputed shared sentence to all."""
        ask, name = own.hand.popleft(), own.rater.name
        own.spent += self.audit.seconds(ask)
        draft = self._drafts[ask.item]
        levels = own.rater.read(draft, self._tops)
        for question in ask.questions:
            self._do(
                partial(
                    Audit.vote, item=ask.item, question=question, rater=name, value=levels[question]
                )
            )
        cases = self.audit.cases_of[ask.item] if ask not in self.audit.recurring else []
        for _, question, rater, higher in list(objections(self.audit, cases[:1])):
            is_scale = question in self._loaded.scenario.rubric.scale_ids
            if rater == name and is_scale and (not higher or own.rater.taps()):
                self._put_to_all(draft, question)
        return ask

    def _put_to_all(self, draft: Draft, question: str) -> None:
        sentence = draft.sentences[question]
        if len(runs := self._having[sentence]) > 1 and sentence not in self._drafts:
            ask = Ask(self._item(sentence, draft, sentence), (question,))
            self._do(partial(Audit.put_to_all, ask=ask, seconds=self._seconds[sentence], runs=runs))


def panel_of(rounds: Sequence[SimulatedRound]) -> Panel:
    """Build the panel's readings from these simulated audits as they stand."""
    order, samples = places([one.draw for one in rounds]), []
    for number, one in enumerate(rounds, 1):
        strata = one.draw.strata
        later = {run for run, stratum in strata.items() if LATER in stratum}
        samples.append(RoundAudit(number, one.audit, strata, later, (), order))
    return Panel(samples, {case.run: case.passed for one in rounds for case in one.audit.cases})


def rounds_of(
    world: World, plan: Workplan, scenarios: Mapping[str, Loaded], runs: Mapping[str, Attempt]
) -> list[SimulatedRound]:
    """Open an audit for each of a protocol's cases that has runs whose result rests on scores."""
    hashes = {scenarios[case].hash for case in plan.protocol.all_cases}
    cases: dict[str, dict[str, Attempt]] = defaultdict(dict)
    for run, one in runs.items():
        if one.at_stake and one.loaded.hash in hashes:
            cases[one.loaded.hash][run] = one
    return [SimulatedRound(world, plan, own) for own in cases.values()]
