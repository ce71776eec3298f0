"""The batches that have judges read what the panel rated: to try, propose, test or compare."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property, partial
from typing import Literal

from pydantic import Field

from annotation.actions.tuning import (
    NO_RATINGS,
    end_test,
    require_guided,
    require_ratings,
    scenario_of,
    sealed_power,
)
from annotation.analysis.panel import Panel, panel_of
from annotation.analysis.scored import scored_runs
from annotation.core.data import Prose
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.rubric import Item
from annotation.llm.gateway import Gateway, NoAnswerError, together
from annotation.llm.guidance import Guide
from annotation.llm.judges import PHRASES, find_judge, judge_models, judge_name, require_guidance
from annotation.llm.names import guides_in, parse_model, with_guide
from annotation.llm.overnight import BatchLimits
from annotation.play import driver
from annotation.play.outside import cannot_call, is_outside
from annotation.play.plan import Names
from annotation.play.work import Expected, Job, Survey, notes_on, readings
from annotation.rating import halves
from annotation.rating.design import choose_scenario
from annotation.rating.differences import change
from annotation.rating.halves import Answers, PanelLabels
from annotation.rating.proposing import GuidanceWriter, prompts_for
from annotation.reports.batches import tuning_in_words
from annotation.study import Study
from annotation.study.ratings import Purpose

#: Of a judge's answers that are in no figure: on the open half, and as a control.
_APART: Purpose = "practice"
#: The runs that candidates read between two looks at whether they are hopeless.
_STAGE = 12
MAX_CANDIDATES = 20
_NOTHING_RECURS = "No error of the judge recurs in the open half, so nothing is proposed."


class TunePlan(BatchLimits):
    """The plan of a batch that tries, proposes or tests guidance, or compares judges."""

    step: Literal["try", "propose", "test", "compare"]
    #: One judge, or the candidates to compare.
    judges: Names = Field(min_length=1, max_length=MAX_CANDIDATES)
    scenario: Prose | None = None
    #: The model that writes a proposal's rules. The judge itself, if none is named.
    writer: Prose | None = None
    rounds: int = Field(default=3, ge=1, le=10)


class Tuning:
    """A batch in which judges read what the panel rated, for one step of a `TunePlan`."""

    kind = "tune"

    def __init__(self, study: Study, plan: TunePlan) -> None:
        self._study, self.plan = study, plan
        self._loaded = choose_scenario(study, scenario_of(study, plan.judges, plan.scenario))
        self._scenario = self._loaded.scenario.name
        self._outside = [j for j in plan.judges if is_outside(study, self._loaded, j)]
        self._names = list(dict.fromkeys(map(self._stored_name, plan.judges)))
        self._all = halves.panel_ratings(study, self._loaded)
        self._open, self._sealed = halves.halves_of(self._all, study.halves.sealed())
        self._check()
        called = (name for name in self._names if name not in self._outside)
        self.judges = list(dict.fromkeys(m for j in called for m in judge_models(j, self._loaded)))
        self.models = list(self.judges)
        if plan.step == "propose":
            self._writer = parse_model(plan.writer) if plan.writer else self.judges[-1].guided(None)
            self.models = list(dict.fromkeys([*self.judges, self._writer]))
        self.unit = "judge" if plan.step == "compare" else "step"
        self.title = tuning_in_words(plan.step, self._names)
        #: The number of the best guidance that a proposal has found so far.
        self.proposed: int | None = None
        self.notices = notes_on(self.models, plan)

    def _stored_name(self, judge: str) -> str:
        """Return a judge's stored name. Allow an outside judge only to "propose", by a writer."""
        if judge not in self._outside:
            return judge_name(judge, self._loaded, self._study.guides.get)
        if self.plan.step != "propose":
            raise cannot_call(judge)
        if not self.plan.writer:
            raise InputError(
                f"Penholder cannot call {judge}, so another model must write the proposal.",
                command="Name one with --writer provider/model.",
                page="Name one above.",
            )
        require_guidance(judge, self._loaded, self._study.guides.get)
        return judge

    def _check(self) -> None:
        """Refuse a plan whose step lacks the ratings or the kind of judge that it needs."""
        step, judge = self.plan.step, self._names[0]
        if not self._all.labels:
            raise InputError(NO_RATINGS)
        if step != "compare" and (len(self._names) > 1 or judge == PHRASES):
            raise InputError(
                "Name one judge, which is a model. The phrase judge takes no guidance."
            )
        if step == "test":
            require_guided(judge)
            require_ratings(self._sealed, "sealed")
        elif step != "compare":
            require_ratings(self._open, "open")

    def survey(self, study: Study) -> Survey:
        judge, step = self._names[0], self.plan.step
        if step == "compare":
            wanted = [(name, self._for_candidate(name)) for name in self._names]
            jobs = [
                self._job(partial(self._compare, name), [(name, own, True)])
                for name, own in wanted
                if self._unread(name, own, independent=True) and not self._hopeless(name)
            ]
            return Survey(len(wanted) - len(jobs), jobs, None)
        if step == "test":
            sealed, tests = self._sealed, study.halves.tests()
            done = any(t.result and (t.judge, t.evidence) == (judge, sealed.digest) for t in tests)
            job = self._job(
                self._test, [(judge, sealed, True), (with_guide(judge, 0), sealed, False)]
            )
        elif step == "try":
            both = dict.fromkeys([with_guide(judge, None), judge])
            done = not any(self._unread(one, self._open) for one in both)
            job = self._job(self._try, [(one, self._open, False) for one in both])
        elif self._outside:
            done, job = False, Job(self._job(self._propose_untried, []).do, self._writings)
        else:
            # A control has read nothing of the open half, and so stands for each revision.
            revisions = [(with_guide(judge, 0), self._open, False)] * self.plan.rounds
            done, job = False, self._job(self._propose, [(judge, self._open, False), *revisions])
        return Survey(int(done), [] if done else [job], None)

    def _job(
        self,
        work: Callable[[Gateway], Awaitable[None]],
        reads: Sequence[tuple[str, PanelLabels, bool]],
    ) -> Job:
        """Wrap `work` as a job. `reads` has each (judge, ratings, independent) to estimate."""

        async def do(gateway: Gateway) -> str | None:
            try:
                await work(gateway)
            except NoAnswerError as error:
                return str(error)
            return None

        def expected() -> list[Expected]:
            return [
                call
                for judge, ratings, independent in reads
                for call in readings(
                    [m.guided(m.settings.guide or None) for m in judge_models(judge, self._loaded)],
                    self._unread(judge, ratings, independent=independent),
                    self._study.guides.get,
                )
            ]

        return Job(do, expected)

    def _given(self, judge: str, ratings: PanelLabels, *, independent: bool = False) -> Answers:
        """Return the judge's stored answers to the items of these ratings."""
        return halves.answers_by(self._study, ratings, independent=independent).get(judge, {})

    def _unread(self, judge: str, ratings: PanelLabels, *, independent: bool = False) -> list[Item]:
        return ratings.to_read(self._given(judge, ratings, independent=independent))

    async def _read(
        self, gateway: Gateway, name: str, ratings: PanelLabels, purpose: Purpose = _APART
    ) -> Answers:
        """Have a judge answer the items that it has not yet, and return all its answers."""
        study, independent = self._study, purpose == "independent"
        judge = find_judge(name, self._loaded, gateway, study.guides.get)
        unread = self._unread(name, ratings, independent=independent)
        for answers in await together(
            driver.judge_item(study, judge, one, purpose) for one in unread
        ):
            driver.require_readable(name, answers)
        return self._given(name, ratings, independent=independent)

    async def _try(self, gateway: Gateway) -> None:
        """Have the judge read the open half, without its guidance and with it."""
        both = dict.fromkeys([with_guide(self._names[0], None), self._names[0]])
        await together(self._read(gateway, one, self._open) for one in both)

    async def _propose(self, gateway: Gateway) -> None:
        """Have the writer revise the guidance in rounds, trying each on the open half.

        Each revision that does better is listed at once, so a cap loses none of them.
        """
        judge, guides, failed = self._names[0], self._study.guides, list[Guide]()
        writer = GuidanceWriter(gateway, self._writer, self._study.masking.typed())
        best = next(map(guides.get, guides_in(judge)), Guide(scenario=self._scenario))
        given = await self._read(gateway, judge, self._open)
        for _ in range(self.plan.rounds):
            if (revised := await writer.revise(best, self._open, given, failed)) is None:
                break
            name = with_guide(judge, guides.keep(revised, "step")[0])
            answers = await self._read(gateway, name, self._open)
            if change(self._open, given, answers).is_better:
                best, given, self.proposed = revised, answers, guides.keep(revised, "proposed")[0]
            else:
                failed.append(revised)
        if number := self.proposed:
            gateway.notify(f"The proposal is guidance {number}. Read it before you test it.")
        elif failed:
            gateway.notify(
                f"Of {count(len(failed), 'revision')}, none did better on the open half."
            )
        else:
            gateway.notify(_NOTHING_RECURS)

    def _last_reading(self) -> tuple[Guide, Answers]:
        """Return an outside judge's guidance, and its scores with that or else without any."""
        judge, guides = self._names[0], self._study.guides
        guide = next(map(guides.get, guides_in(judge)), Guide(scenario=self._scenario))
        plain = self._given(with_guide(judge, None), self._open)
        return guide, {**plain, **self._given(judge, self._open)}

    def _writings(self) -> list[Expected]:
        """Return the writer's calls that a proposal for an outside judge is expected to make."""
        guide, given = self._last_reading()
        prompts = prompts_for(guide, self._open, given, self._study.masking.typed())
        return [Expected(self._writer, False, prompt) for prompt in prompts]

    async def _propose_untried(self, gateway: Gateway) -> None:
        """Propose one untried revision, since only the researcher can run an outside judge."""
        guide, given = self._last_reading()
        writer = GuidanceWriter(gateway, self._writer, self._study.masking.typed())
        if revised := await writer.revise(guide, self._open, given, ()):
            self.proposed = self._study.guides.keep(revised, "proposed")[0]
            gateway.notify(
                f"The proposal is guidance {self.proposed}. Your judge has not tried it, so read "
                "it with care."
            )
        else:
            gateway.notify(_NOTHING_RECURS)

    async def _test(self, gateway: Gateway) -> None:
        """Test the judge's guidance on the sealed half, and store the result.

        An audit picks runs by the scores of play, so their luck would pass for a later gain. The
        judge without guidance therefore reads the sealed half afresh.
        """
        study, judge, sealed = self._study, self._names[0], self._sealed
        power = sealed_power(study, self._scenario, judge)
        test = study.halves.begin_test(self._scenario, judge, sealed.digest)
        both = await together(
            [
                self._read(gateway, with_guide(judge, 0), sealed),
                self._read(gateway, judge, sealed, "independent"),
            ]
        )
        end_test(study, test, sealed, both, power)

    def _for_candidate(self, judge: str) -> PanelLabels:
        """Return the ratings to compare a judge on: all, less the open half if it is guided."""
        learnt = self._study.halves.open_items() if guides_in(judge) else set()
        return self._all.only(self._all.items.keys() - learnt)

    async def _compare(self, judge: str, gateway: Gateway) -> None:
        """Have a candidate judge read the panel's runs in stages, until done or hopeless.

        It reads in the audit's own order, so that wherever it stops is a fair sample.
        """
        own = self._for_candidate(judge)
        for stop in range(_STAGE, len(own.settled) + _STAGE, _STAGE):
            stage = {case.item for case, _ in own.settled[:stop]}
            await self._read(gateway, judge, own.only(stage), "independent")
            if stop < len(own.settled) and self._hopeless(judge):
                gateway.notify(
                    f"{judge} was dropped after {count(stop, 'run')}: it cannot be cleared."
                )
                return
        await self._read(gateway, judge, own, "independent")

    def _hopeless(self, judge: str) -> bool:
        """Say whether a candidate has failed, or cannot be cleared where a flawless one would."""
        own, panel = self._for_candidate(judge), self._panel.for_judge(judge)
        judged = own.outcomes(self._given(judge, own, independent=True))
        truth = {case.run: bool(reading.outcome) for case, reading in own.settled}
        runs = list(panel.played)
        if not judged:
            return False
        if panel.excess(judged, runs).answer == "failed":
            return True
        flawless, at_best = (panel.excess(one, runs).answer for one in (truth, truth | judged))
        return flawless == "cleared" != at_best

    @cached_property
    def _panel(self) -> Panel:
        runs = (run for run in self._study.runs.all() if run.scenario == self._scenario)
        return panel_of(self._study, scored_runs(self._study, runs))
