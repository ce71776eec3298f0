"""What a study will ask and how. A protocol is a plan of runs, with questions and people added."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from annotation.core.data import Data, Prose, Typed, explain
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.llm.costs import Dollars
from annotation.play.plan import Entrants, Names, Plan, beside, read_plan
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.protocols import StoredProtocol
from annotation.study.runs import Run

QUESTIONS = {
    "people": "Do people beat the models?",
    "best": "Which model is best?",
    "change": "Does an option or a scenario change things?",
    "judge": "Can the judge be trusted?",
    "cheap": "How cheap can the judge be?",
}
#: What only a researcher knows, and the report of a human baseline must say.
FACTS = {
    "researchers": "Who runs the study, and whether any of them takes part",
    "population": "Whom the chairs stand for",
    "recruitment": "How chairs and raters are recruited and screened",
    "pilot": "Any pilot, or check of the case by experts",
    "ethics": "The ethics review",
    "registration": "Where the protocol is registered",
    "sharing": "Where the data and materials will be published",
    "demographics": "Demographics beyond experience and language",
}
ALL, EACH = "all", "each"
MAX_CASES = 6
MAX_MODELS = 100

_DRAFT = "protocol"

#: A scenario's hash, its options in words, a version and a player.
Cell = tuple[str, str, str, str]
Number = Annotated[float, Field(allow_inf_nan=False)]


class Aim(Data):
    """One question's primary measure, and the truth that its power is worked out for."""

    #: The game's first, if none is named.
    measure: Prose | None = None
    #: All of them, if none is named.
    version: Prose | None = None
    expect: tuple[Number, Number] = (0.9, 0.5)
    #: For a graded measure, the standard deviation from run to run.
    spread: Number | None = Field(default=None, gt=0)
    #: The correlation between one person's cases, or between two runs that share a seed.
    alike: float = Field(default=0.3, ge=0, le=0.95)


class People(Aim):
    expect: tuple[Number, Number] = (0.5, 0.9)
    #: All models pooled, each by itself, or these pooled.
    against: Names = (ALL,)
    #: Or else so many of the best pooled, as chosen on `choose_on` further runs of each.
    best: int | None = Field(default=None, ge=1)
    choose_on: int = Field(default=10, ge=1, le=1_000)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.best and self.against != (ALL,):
            raise ValueError("give 'against' or 'best', and not both")
        if not self.against:
            raise ValueError(f"'against' takes {ALL}, {EACH}, or the names of some models")
        return self


class Change(Aim):
    """The models play the first case again, under these options or as this scenario."""

    expect: tuple[Number, Number] = (0.9, 0.7)
    options: dict[str, Any] | None = None
    scenario: Prose | None = None


class Trust(Data):
    pass


class Cheap(Data):
    judges: Names = ()


class Questions(Data):
    people: People | None = None
    best: Aim | None = None
    change: Change | None = None
    judge: Trust | None = None
    cheap: Cheap | None = None

    @property
    def asked(self) -> list[str]:
        return [name for name in QUESTIONS if getattr(self, name) is not None]


def _named(value: Any) -> Any:
    """A question that is only named is asked in the usual way."""
    value = [value] if isinstance(value, str) else value
    if isinstance(value, list | tuple) and all(isinstance(one, str) for one in value):
        value = dict.fromkeys(value)
    if not isinstance(value, Mapping):
        return value
    return {name: {} if aim is None else aim for name, aim in value.items()}


class Protocol(Plan):
    title: Typed = Field(default="", max_length=200)
    questions: Annotated[Questions, BeforeValidator(_named)] = Questions(
        people=People(), best=Aim(), judge=Trust()
    )
    players: Entrants = Field(default=(), max_length=MAX_MODELS)
    runs: int = Field(default=20, ge=1, le=1_000)
    #: Further scenarios, which every chair and every model plays too.
    cases: Names = Field(default=(), max_length=MAX_CASES - 1)
    chairs: int = Field(default=12, ge=0, le=200)
    chair_minutes: int = Field(default=60, ge=1, le=6_000)
    #: By version, its share of the chairs. Even, if none is given.
    weights: dict[str, Annotated[int, Field(ge=0, le=9)]] = Field(default_factory=dict)
    raters: int = Field(default=5, ge=0, le=500)
    rater_minutes: int = Field(default=60, ge=1, le=6_000)
    #: For everything, and then for each chair and each rater.
    budget: Dollars | None = None
    chair_fee: Dollars = 0
    rater_fee: Dollars = 0
    about: dict[str, Annotated[Typed, Field(max_length=2_000)]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if unknown := self.about.keys() - FACTS.keys():
            raise ValueError(f"'about' has no '{min(unknown)}'. It takes: {', '.join(FACTS)}")
        if not self.questions.asked:
            raise ValueError(f"choose at least one question of: {', '.join(QUESTIONS)}")
        return self

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Protocol":
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(f"The protocol cannot be used: {explain(error)}.") from error

    @property
    def data(self) -> dict[str, Any]:
        """With its defaults written out, so that a later release cannot change its meaning."""
        return self.model_dump(mode="json", exclude_none=True)

    @property
    def all_cases(self) -> list[str]:
        return [self.scenario, *self.cases]

    @property
    def models(self) -> list[str]:
        return [entry.player for entry in self.players]

    @property
    def names(self) -> list[str]:
        """Of every player and judge."""
        cheaper = self.questions.cheap.judges if self.questions.cheap else ()
        return [
            *self.models,
            *self.judges,
            *(j for one in self.players for j in one.judges),
            *cheaper,
        ]

    @property
    def chairs_judge(self) -> str | None:
        return next(iter([*self.judges, *(j for one in self.players for j in one.judges)]), None)

    def judges_of(self, player: str) -> Sequence[str]:
        own = (entry.judges for entry in self.players if entry.player == player)
        return next(own, ()) or self.judges

    def batches(self) -> Iterator[tuple[str, Plan]]:
        """Each with what it is for. One fills only what those before it have not."""
        people, change = self.questions.people, self.questions.change
        if not self.players:
            return
        main = Plan.model_validate({key: getattr(self, key) for key in Plan.model_fields})
        for case in self.all_cases:
            yield f"The runs of {case}", (plan := main.model_copy(update={"scenario": case}))
            if people and people.best:
                versions = (people.version,) if people.version else plan.versions
                more = {"runs": self.runs + people.choose_on, "versions": versions}
                yield f"Runs of {case} to choose the best on", plan.model_copy(update=more)
        if change and (change.options is not None or change.scenario):
            changed = {
                "scenario": change.scenario or self.scenario,
                "options": self.options if change.options is None else change.options,
                "versions": (change.version,) if change.version else self.versions,
            }
            yield "The runs under the change", main.model_copy(update=changed)

    def dealt(self, loaded: Loaded) -> list[str]:
        """The versions that chairs are dealt, each as often as its weight."""
        usual = self.versions or loaded.scenario.peoples_versions
        return [v for v, n in (self.weights or dict.fromkeys(usual, 1)).items() for _ in range(n)]


def read_protocol(path: Path) -> dict[str, Any]:
    """A scenario's folder is found from the file's own."""
    data = Protocol.checked(read_plan(path)).data
    if "scenario" in (change := data["questions"].get("change", {})):
        change["scenario"] = beside(path, change["scenario"])
    return data | {"cases": [beside(path, case) for case in data["cases"]]}


class Frozen(Data):
    """Studies hold these for good, so a new field needs a default."""

    protocol: Protocol
    #: By its name in the protocol, each scenario's content as it then stood.
    hashes: dict[str, str]
    #: By role.
    consents: dict[str, str]
    #: For each of its batches, the most that it may spend.
    caps: tuple[float | None, ...]
    #: By question, what it was expected to detect.
    prospects: dict[str, str]
    #: The questions that it was not expected to answer.
    doubtful: tuple[str, ...] = ()

    @property
    def case_hashes(self) -> list[str]:
        return [self.hashes[case] for case in self.protocol.all_cases]

    def planned_runs(self, study: Study) -> dict[Cell, int]:
        planned: dict[Cell, int] = {}
        for _, plan in self.protocol.batches():
            loaded = study.snapshots.scenario(self.hashes[plan.scenario])
            versions = plan.versions or loaded.scenario.usual_versions
            for version, player in product(versions, self.protocol.models):
                cell = loaded.hash, in_words(loaded.settle(plan.options)), version, player
                runs = plan.runs * max(1, len(self.protocol.judges_of(player)))
                planned[cell] = max(runs, planned.get(cell, 0))
        return planned

    @staticmethod
    def cell_of(run: Run) -> Cell:
        return run.scenario_hash, in_words(run.terms.options), run.terms.version, run.player

    def batches(self) -> list[tuple[str, dict[str, Any]]]:
        return [
            (title, given | {"scenario": plan.scenario, "max_cost": cap})
            for (title, plan), cap in zip(self.protocol.batches(), self.caps, strict=True)
            for given in [plan.model_dump(mode="json", exclude_defaults=True)]
        ]


@lru_cache(maxsize=8)
def read_frozen(content: str) -> Frozen:
    return Frozen.model_validate_json(content)


def in_force(study: Study) -> Frozen | None:
    """The one that was frozen last."""
    return _latest(study.protocols.all())


def reported(study: Study) -> Frozen | None:
    """Give the protocol that findings answer to: the one in force, or else an imported one."""
    return _latest(study.protocols.reported())


def _latest(stored: list[StoredProtocol]) -> Frozen | None:
    return read_frozen(stored[-1].content) if stored else None


def described(study: Study) -> Protocol:
    """Give the protocol whose title and particulars a report takes."""
    theirs = None if study.protocols.all() else reported(study)
    return theirs.protocol if theirs else draft_of(study)


def draft_of(study: Study) -> Protocol:
    """As it was last saved, or frozen, or else the usual one."""
    if (saved := study.setting(_DRAFT)) is not None:
        return Protocol.checked(json.loads(saved))
    return frozen.protocol if (frozen := in_force(study)) else Protocol()


def keep_draft(study: Study, protocol: Protocol) -> None:
    study.set(_DRAFT, json.dumps(protocol.data))
