"""What a study will ask and how. A protocol is a plan of runs, with questions and people added."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from annotation.core.data import Data, Typed, explain
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.core.scenario import DRAWN
from annotation.llm.costs import Dollars
from annotation.play.plan import Entrants, Names, Plan, beside, read_plan
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.protocols import StoredProtocol
from annotation.study.runs import Run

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
    "retention": "How long the data are kept",
    "storage": "Where the data are kept",
    "contact": "Whom a participant can contact",
    "erasure": "How a participant has their data erased",
}
#: The sides whose rates a protocol can expect.
CHAIRS, LEADER, OTHERS = "people", "leader", "others"
USUAL_CHAIRS = 12
MAX_CASES = MAX_ROOMS = 6
MAX_MODELS = 100

_DRAFT = "protocol"

#: A scenario's hash, its options in words, a version and a player.
Cell = tuple[str, str, str, str]


def _named(value: Any) -> Any:
    """Normalise a protocol's questions to settings by name, since one may be a bare name."""
    value = [value] if isinstance(value, str) else value
    if isinstance(value, list | tuple) and all(isinstance(one, str) for one in value):
        value = dict.fromkeys(value)
    if not isinstance(value, Mapping):
        return value
    return {name: {} if aim is None else aim for name, aim in value.items()}


class Protocol(Plan):
    """A study's preregistration: a plan of runs, with its questions, people and budget."""

    title: Typed = Field(default="", max_length=200)
    #: By question, its settings. Each question's own module gives them their meaning.
    questions: Annotated[dict[str, dict[str, Any]], BeforeValidator(_named)] = Field(
        default_factory=lambda: _named(["people", "best", "judge"])
    )
    players: Entrants = Field(default=(), max_length=MAX_MODELS)
    runs: int = Field(default=20, ge=1, le=1_000)
    #: Further scenarios, which every chair and every model plays too.
    cases: Names = Field(default=(), max_length=MAX_CASES - 1)
    chairs: int = Field(default=USUAL_CHAIRS, ge=0, le=200)
    #: In the drawn version, how many rooms of each case a chair plays.
    rooms: int = Field(default=1, ge=1, le=MAX_ROOMS)
    chair_minutes: int = Field(default=60, ge=1, le=6_000)
    #: By version, its share of the chairs. Even, if none is given.
    weights: dict[str, Annotated[int, Field(ge=0, le=9)]] = Field(default_factory=dict)
    raters: int = Field(default=5, ge=0, le=500)
    rater_minutes: int = Field(default=60, ge=1, le=6_000)
    #: The budget for the whole study, and then the fee for each chair and each rater.
    budget: Dollars | None = None
    chair_fee: Dollars = 0
    rater_fee: Dollars = 0
    about: dict[str, Annotated[Typed, Field(max_length=2_000)]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        """Require at least one question, and only known keys under `about`."""
        if unknown := self.about.keys() - FACTS.keys():
            raise ValueError(f"'about' has no '{min(unknown)}'. It takes: {', '.join(FACTS)}")
        if not self.questions:
            raise ValueError("choose at least one question")
        return self

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Protocol":
        """Validate data as a protocol, or raise InputError."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(f"The protocol cannot be used: {explain(error)}.") from error

    @property
    def data(self) -> dict[str, Any]:
        """The protocol as JSON data, with defaults written out so that its meaning is fixed."""
        return self.model_dump(mode="json", exclude_none=True)

    @property
    def all_cases(self) -> list[str]:
        return [self.scenario, *self.cases]

    @property
    def is_drawn(self) -> bool:
        return DRAWN in self.versions

    @property
    def rooms_each(self) -> int:
        """How many times a chair plays each case."""
        return self.rooms if self.is_drawn else 1

    @property
    def peoples_rooms(self) -> int:
        """How many rooms of a case the chairs draw in all. Every model plays those too."""
        return self.chairs * self.rooms if self.is_drawn else 0

    @property
    def runs_each(self) -> int:
        """How many runs of each version and case every model plays."""
        return max(self.runs, self.peoples_rooms)

    @property
    def models(self) -> list[str]:
        return [entry.player for entry in self.players]

    @property
    def chairs_judge(self) -> str | None:
        """The judge of people's runs, which is the first that the protocol names."""
        return next(iter([*self.judges, *(j for one in self.players for j in one.judges)]), None)

    def judges_of(self, player: str) -> Sequence[str]:
        """Return a player's own judges, or else the protocol's."""
        own = (entry.judges for entry in self.players if entry.player == player)
        return next(own, ()) or self.judges

    def dealt(self, loaded: Loaded) -> list[str]:
        """List the versions that chairs are assigned, each as often as its weight."""
        usual = self.versions or loaded.scenario.peoples_versions
        return [v for v, n in (self.weights or dict.fromkeys(usual, 1)).items() for _ in range(n)]


def read_protocol(path: Path) -> dict[str, Any]:
    """Read a protocol's YAML file. Scenarios' paths are taken as relative to that file."""
    given = read_plan(path)
    protocol = Protocol.checked(given)
    questions = {
        name: own | ({"scenario": beside(path, own["scenario"])} if "scenario" in own else {})
        for name, own in protocol.questions.items()
    }
    return given | {"cases": [beside(path, one) for one in protocol.cases], "questions": questions}


class Batch(Data):
    """Runs that a protocol calls for. A batch plays only what those before it have not."""

    title: str
    #: The question that needs it. With none, every model plays it.
    question: str | None = None
    scenario: str
    options: dict[str, Any]
    players: tuple[str, ...]
    #: The scenario's usual ones, if none is named.
    versions: tuple[str, ...]
    runs: int

    def cells(self, loaded: Loaded) -> list[Cell]:
        """List the combinations of scenario, options, version and player that it plays."""
        options = in_words(loaded.resolve_options(self.options))
        versions = self.versions or loaded.scenario.usual_versions
        return [(loaded.hash, options, *pair) for pair in product(versions, self.players)]


class Workplan(Data):
    """A protocol, with what its questions need of the rest of the study."""

    protocol: Protocol
    batches: tuple[Batch, ...]
    #: The judges that will be tried besides those in play.
    candidates: tuple[str, ...] = ()
    #: The models whose rates some question tests, and those of which it asks which is best.
    tested: tuple[str, ...] = ()
    ranked: tuple[str, ...] = ()
    #: By side, the rate of passes that is expected. The leader is the first of those ranked.
    expected: dict[str, float] = Field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The names of every player and judge."""
        protocol = self.protocol
        own = (judge for one in protocol.players for judge in one.judges)
        return [*protocol.models, *protocol.judges, *own, *self.candidates]

    def plan_of(self, batch: Batch) -> Plan:
        """Build the plan that plays one of the protocol's batches."""
        protocol = self.protocol
        own = batch.model_dump(include={"scenario", "options", "versions", "runs"})
        own["players"] = [one for one in protocol.players if one.player in batch.players]
        return Plan.model_validate({key: getattr(protocol, key) for key in Plan.model_fields} | own)


class Frozen(Workplan):
    """A protocol as a study stores it for good. A new field therefore needs a default."""

    #: Each scenario's content hash at the freeze, by its name in the protocol.
    hashes: dict[str, str]
    #: The consent text, by role.
    consents: dict[str, str]
    #: For each of its batches, the most that it may spend.
    caps: tuple[float | None, ...]
    #: By question, what it was expected to detect.
    prospects: dict[str, str]
    #: The questions that it was not expected to answer.
    doubtful: tuple[str, ...] = ()
    #: By each model that an amendment added, the day of that amendment.
    added: dict[str, date] = Field(default_factory=dict)

    @property
    def case_hashes(self) -> list[str]:
        return [self.hashes[case] for case in self.protocol.all_cases]

    def planned_runs(self, study: Study) -> dict[Cell, int]:
        """Count the runs planned for each scenario, options, version and player."""
        planned: dict[Cell, int] = {}
        for batch in self.batches:
            for cell in batch.cells(study.snapshots.scenario(self.hashes[batch.scenario])):
                runs = batch.runs * max(1, len(self.protocol.judges_of(cell[3])))
                planned[cell] = max(runs, planned.get(cell, 0))
        return planned

    @staticmethod
    def cell_of(run: Run) -> Cell:
        """Return a run's scenario hash, options, version and player."""
        return run.scenario_hash, in_words(run.terms.options), run.terms.version, run.player

    def plans(self) -> list[dict[str, Any]]:
        """Give each batch as a plan's keys, with its cap."""
        return [
            self.plan_of(batch).model_dump(mode="json", exclude_defaults=True)
            | {"scenario": batch.scenario, "max_cost": cap}
            for batch, cap in zip(self.batches, self.caps, strict=True)
        ]


@lru_cache(maxsize=8)
def read_frozen(content: str) -> Frozen:
    return Frozen.model_validate_json(content)


def in_force(study: Study) -> Frozen | None:
    """Return the protocol that the study froze last, or None if it has frozen none."""
    return _latest(study.protocols.all())


def scenario_in(study: Study, name: str, versions: Collection[str] = ()) -> Loaded:
    """Find a scenario as the frozen protocol has it, or else as the study or the release does."""
    if (frozen := in_force(study)) and name in frozen.hashes:
        kept = study.snapshots.scenario(frozen.hashes[name])
        if set(versions) <= set(kept.scenario.all_versions):
            return kept
    return study.snapshots.find(name, versions)


def reported(study: Study) -> Frozen | None:
    """Give the protocol that findings answer to: the one in force, or else an imported one."""
    return _latest(study.protocols.reported())


def _latest(stored: list[StoredProtocol]) -> Frozen | None:
    """Parse the last of some stored protocols, or return None if there are none."""
    return read_frozen(stored[-1].content) if stored else None


def described(study: Study) -> Protocol:
    """Give the protocol whose title and particulars a report takes."""
    theirs = None if study.protocols.all() else reported(study)
    return theirs.protocol if theirs else draft_of(study)


def draft_of(study: Study) -> Protocol:
    """Return the draft protocol: as last saved, or else as frozen, or else the default one."""
    if (saved := study.setting(_DRAFT)) is not None:
        return Protocol.checked(json.loads(saved))
    return frozen.protocol if (frozen := in_force(study)) else Protocol()


def keep_draft(study: Study, protocol: Protocol) -> None:
    study.set(_DRAFT, json.dumps(protocol.data))
