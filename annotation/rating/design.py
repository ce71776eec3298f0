"""Plan a round: what to draw, how long it will take, and what it will be large enough to say."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from annotation.core.data import Data, Typed, explain
from annotation.core.errors import InputError
from annotation.core.rubric import Question, Rubric
from annotation.rating import sample, timing
from annotation.rating.audit.planning import AuditPlan, auditable, plan_audit, stratum_of
from annotation.rating.deciding import deciding
from annotation.rating.review import Blinded
from annotation.rating.sample import JudgedText, Method, SampledItem, draw_evenly, draw_passages
from annotation.scenarios import DEFAULT_SCENARIO, Loaded
from annotation.study import Study
from annotation.study.people import PERSON, kind_of

#: Items a rater, on one question, before a judge can be tested against that rater.
ENOUGH = 30
MAX_ITEMS = 2_000

#: Aimed for, since a draw may fall a little short.
_AIM = ENOUGH + 2
#: Of the time, unless the researcher says how many whole drafts.
_WHOLE_SHARE = 0.3
_REPEATS = 3


class Design(Data):
    """A researcher's settings for a rating round: what to sample, and the raters and their time."""

    title: Typed = Field(default="", max_length=120)
    #: May be left out if the study has only one.
    scenario: str | None = None
    source: Literal["all", "runs", "imported"] = "all"
    #: Only runs by these players, or only these runs.
    players: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    #: An audit, if the runs can be audited and nothing else is asked for. Otherwise random.
    method: Method | None = None
    #: The deciding ones, if none is named.
    questions: tuple[str, ...] = ()
    raters: int = Field(default=3, ge=1, le=500)
    #: Up to three, if not given.
    per_item: int | None = Field(default=None, ge=1)
    minutes: float = Field(default=60, ge=1, le=6_000)
    whole: int | None = Field(default=None, ge=1, le=MAX_ITEMS)
    #: Three if not given, or none in an audit.
    repeats: int | None = Field(default=None, ge=0, le=20)
    guesses: int = Field(default=4, ge=0, le=20)
    practice: bool = True
    seed: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.k > self.raters:
            raise ValueError(f"an item cannot have {self.k} raters out of {self.raters}")
        if self.method == "audit" and self.checks_rubric:
            raise ValueError(
                "an audit chooses its own questions and whole texts, and takes only runs. Leave "
                "those choices out, or choose another method"
            )
        return self

    @property
    def checks_rubric(self) -> bool:
        """Whether it chooses its own questions, whole texts or imports, and so is no audit."""
        return bool(self.whole or self.questions or self.source == "imported")

    @property
    def k(self) -> int:
        """The number of raters for each item."""
        return self.per_item or min(3, self.raters)

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Design":
        """Parse a design. Raise InputError if it is invalid."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(f"This round cannot be planned: {explain(error)}.") from error


@dataclass(frozen=True)
class Coverage:
    """How many of a planned round's items ask one question, and whether that can test a judge."""

    question: Question
    deciding: bool
    #: In how many final drafts one level more or less would change the outcome.
    pivots: int
    items: int
    per_rater: float
    enough: bool


@dataclass(frozen=True)
class RoundPlan:
    """A rating round that is planned and not yet opened: the items drawn, and their time."""

    #: With its method and its repeats decided.
    design: Design
    loaded: Loaded
    rubric: Rubric
    #: Every text that it could have drawn from.
    sources: Sequence[JudgedText]
    wholes: Sequence[SampledItem]
    passages: Sequence[SampledItem]
    #: How many of each there were to draw from.
    of_wholes: int
    of_passages: int
    #: The runs that those come from.
    frame: tuple[str, ...]
    #: Zero unless both people and models wrote some of the drafts.
    guesses: int
    minutes: float
    #: The study's own raters' time over the time assumed, which went into that.
    pace: float
    coverage: Sequence[Coverage]
    audit: AuditPlan | None = None

    @property
    def drawn(self) -> list[SampledItem]:
        return [*self.wholes, *self.passages]

    @property
    def texts(self) -> list[Blinded]:
        return [one.candidate.source.blinded for one in self.drawn]

    @property
    def drawn_texts(self) -> list[str]:
        """The ids of the texts that the drawn items come from, each once."""
        return list(dict.fromkeys(one.candidate.source.stored.text_id for one in self.drawn))


def plan_round(study: Study, design: Design) -> RoundPlan:
    """Draw a round's items without opening it. The same design, seed and study draw the same."""
    loaded = choose_scenario(study, design.scenario)
    scenario = loaded.scenario
    rubric = study.proposals.in_force(scenario.name, scenario.rubric)
    if not rubric.questions:
        raise InputError(f"The rubric of '{scenario.name}' has no question yet. Write it first.")
    decisive = deciding(study, loaded)
    questions = design.questions or decisive
    asked = [question_of(rubric, name) for name in questions]
    sources = _sources(study, loaded, design)
    may_audit = design.method in {None, "audit"} and not design.checks_rubric
    runs = list(auditable(study, sources, rubric)) if may_audit else []
    if may_audit and not runs and rubric.passes and study.outputs.editions().get(scenario.name):
        raise InputError(
            "No judge has scored these outputs, so there is nothing to audit yet.",
            command="Import a judge's scores with --judges NAME, or have a model score them: "
            "penholder rejudge --judge MODEL. To rate them with no judge, add --method random.",
            page="Bring a judge's scores, or have a model score them, under Bring the outputs.",
        )
    if design.method == "audit" and not runs:
        raise InputError(
            "There is nothing to audit: no result of these runs rests on a judge's scores. Choose "
            "another method."
        )
    method: Method = "audit" if runs else design.method or "random"
    repeats = (0 if runs else _REPEATS) if design.repeats is None else design.repeats
    design = design.model_copy(update={"method": method, "repeats": repeats})

    pace = timing.pace(study.tasks.with_purpose("independent"))
    authors = _authors([text.source for text, _ in runs] or sources)
    guesses = design.guesses if {PERSON, "model"} <= authors else 0
    practice = scenario.practice if design.practice else ()
    extras = timing.seconds_besides(asked, len(practice), guesses, repeats)
    own = max(0.0, design.minutes * 60 - extras) / pace
    audit, pivots = None, sample.pivots(sources)
    if runs:
        audit = plan_audit(
            study,
            runs,
            rubric,
            raters=design.raters,
            per_item=design.k,
            share=max(own, timing.TYPICAL_SECONDS),
            most=MAX_ITEMS,
            seed=design.seed,
        )
    drawn = _lined_up(audit, design) if audit else _draw(design, rubric, sources, decisive, own)
    return RoundPlan(
        design=design,
        loaded=loaded,
        rubric=rubric,
        sources=sources,
        wholes=drawn.wholes,
        passages=drawn.passages,
        of_wholes=drawn.of_wholes,
        of_passages=drawn.of_passages,
        frame=drawn.frame,
        guesses=guesses,
        minutes=(extras + drawn.seconds * pace) / 60,
        pace=pace,
        coverage=[
            Coverage(
                question,
                name in decisive,
                pivots[name],
                drawn.asked[name],
                drawn.asked[name] * drawn.share,
                design.k > 1 and drawn.alike[name] * drawn.share >= ENOUGH,
            )
            for name, question in rubric.questions.items()
            if drawn.asked[name] or name in questions
        ],
        audit=audit,
    )


@dataclass(frozen=True)
class _Draw:
    """The items drawn for a round, with each rater's workload and each question's coverage."""

    wholes: Sequence[SampledItem]
    passages: Sequence[SampledItem]
    of_wholes: int
    of_passages: int
    frame: tuple[str, ...]
    #: Of one rater.
    seconds: float
    #: By question, the items that several raters will read, and one rater's share of those.
    asked: Counter[str]
    share: float
    #: Likewise of whole texts or of passages, whichever are more. A verdict does not pool the two.
    alike: Counter[str]


def _lined_up(audit: AuditPlan, design: Design) -> _Draw:
    """Express an audit's plan as a round's drawn items."""
    strata = {one.case.run: stratum_of(one.case) for one in audit.order}
    passages = [SampledItem(q.passage, None, strata[q.run.id]) for q in audit.queue if q.passage]
    twice = {one.case.item: one.case for one in audit.queue[: audit.runs] if one.case.twice}
    return _Draw(
        [SampledItem(one.whole, None, strata[one.run.id]) for one in audit.queue],
        passages,
        len(strata),
        len(passages),
        tuple(strata),
        audit.share,
        Counter(question for case in twice.values() for question in case.questions),
        min(1, 2 / design.raters),
        Counter(),
    )


def _draw(
    design: Design, rubric: Rubric, sources: Sequence[JudgedText], decisive: list[str], own: float
) -> _Draw:
    """Sample whole texts and passages to fill `own`, which is each rater's seconds for items."""
    questions, pivots = design.questions or decisive, sample.pivots(sources)
    finals = sample.wholes(sources, rubric, {*decisive, *questions})
    cut = sample.passages(sources, rubric, questions)
    share = design.k / design.raters
    seconds = own / share
    luck, each = random.Random(design.seed), fmean(final.seconds for final in finals)  # noqa: S311
    count = design.whole or math.floor(seconds * (_WHOLE_SHARE if cut else 1) / each)
    if design.whole is None:
        # Time that the passages cannot fill goes to whole drafts.
        count = max(count, math.floor((seconds - sum(c.seconds for c in cut)) / each))
    count = max(1, min(count, len(finals), MAX_ITEMS))
    wholes = draw_evenly(finals, count, luck)
    ranked = sorted(questions, key=lambda name: (name not in decisive, -pivots[name]))
    wanted = dict.fromkeys(ranked, _AIM / share)
    passages = draw_passages(
        cut, design.method or "random", seconds - count * each, wanted, MAX_ITEMS - count, luck
    )
    drawn = [one.candidate for one in (*wholes, *passages)]
    of_wholes, of_passages = (
        Counter(question for one in part for question in one.candidate.questions)
        for part in (wholes, passages)
    )
    return _Draw(
        wholes,
        passages,
        len(finals),
        len(cut),
        tuple(run for final in finals if (run := final.source.stored.run)),
        sum(candidate.seconds for candidate in drawn) * share,
        of_wholes + of_passages,
        share,
        of_wholes | of_passages,
    )


def texts_to_draw(study: Study, scenario: str | None, runs: Sequence[str] = ()) -> list[JudgedText]:
    """List the texts that a round could draw from: those of these runs, or else all."""
    return _sources(study, choose_scenario(study, scenario), Design(runs=tuple(runs)))


def question_of(rubric: Rubric, name: str, value: int | None = None) -> Question:
    """Return a rubric's question. Raise InputError if it is unknown or lacks the level `value`."""
    if (question := rubric.questions.get(name)) is None:
        known = ", ".join(rubric.questions)
        raise InputError(f"There is no question '{name}'. Choose from: {known}.")
    if value is not None and value not in question.numbers:
        raise InputError(f"'{question.label}' has no level {value}.")
    return question


def choose_scenario(study: Study, name: str | None) -> Loaded:
    """Return the study's scenario of this name, or its only one. Raise InputError if unclear."""
    known = study.snapshots.latest()
    if name is None and len(known) == 1:
        return next(iter(known.values()))
    name = name or (DEFAULT_SCENARIO if study.is_demo else None)
    if not known:
        raise InputError("There is nothing to rate yet: no run is finished and no text imported.")
    if name not in known:
        raise InputError(f"Name one of the study's scenarios: {', '.join(known)}.")
    return known[name]


def _sources(study: Study, loaded: Loaded, design: Design) -> list[JudgedText]:
    """List the texts of the finished runs and the imports that a design selects."""
    name = loaded.scenario.name
    runs = [run for run in study.runs.all() if run.scenario == name and run.finished_at]
    if unknown := set(design.players) - {run.player for run in runs}:
        raise InputError(f"No finished run of '{name}' has the player '{min(unknown)}'.")
    chosen = [
        run
        for run in runs
        if (design.source != "imported" or loaded.game.judging == "on file")
        and (not design.players or run.player in design.players)
        and (not design.runs or run.id in design.runs)
    ]
    imported = []
    if design.source == "imported" or (
        design.source == "all" and not (design.players or design.runs)
    ):
        imported = [i for i in study.items.of_scenario(name) if i.origin == "import" and i.whole]
    found = sample.sources(study, loaded, chosen, imported)
    if not found:
        raise InputError("There is nothing to rate: no finished run or imported text fits.")
    return found


def _authors(sources: Sequence[JudgedText]) -> set[str]:
    """Return the kinds of author, such as person or model, that wrote these texts."""
    return {kind_of(source.stored.author) for source in sources if source.stored.author}
