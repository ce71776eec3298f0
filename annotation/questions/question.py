"""The base class of research questions, and the types that its methods take and return."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self
from typing import Protocol as Interface

from annotation.analysis.findings import Comparison, Findings
from annotation.core.data import Data
from annotation.play.protocol import Batch, Frozen, Protocol, Workplan
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.result import Result
from annotation.scenarios import Loaded
from annotation.stats.foresight import ENOUGH

_NEARLY = 0.7


class Form(Interface):
    """The form in which a question asks for its settings. `name` is unique in one question."""

    #: The draft as it stands, and its first case with the options that are chosen for it.
    protocol: Protocol
    loaded: Loaded
    case: str
    case_options: Mapping[str, Any]

    def choice(
        self, name: str, label: str, choices: Mapping[str, str], value: str | None, none: str = ""
    ) -> str | None:
        """Ask for one of `choices`. With words for `none`, it may be left empty."""

    def number(
        self,
        name: str,
        label: str,
        value: float | None,
        *,
        whole: bool = False,
        most: float | None = None,
        none: str = "",
        help: str = "",  # noqa: A002
    ) -> float | None:
        """Ask for a number. A `whole` one is at least 1."""

    def models(self, label: str, value: Sequence[str]) -> list[str]:
        """Ask for some of the protocol's models. An empty choice stands for all."""

    def judges(self, label: str, value: Sequence[str]) -> list[str]:
        """Ask for judges, offering those that are eligible and cheaper than the protocol's."""

    def scenario(self, label: str, value: str | None) -> str | None: ...

    def options(self, scenario: str, value: Mapping[str, Any]) -> dict[str, Any]: ...

    def note(self, words: str) -> None: ...

    def row(self) -> AbstractContextManager[object]:
        """Return a context in which the fields that are asked for are set side by side."""


@dataclass(frozen=True)
class NameResolvers:
    """Functions that spell a name as runs record it, and raise InputError for an unknown one."""

    player: Callable[[str], str]
    judge: Callable[[str], str]
    scenario: Callable[[str], str]


@dataclass(frozen=True)
class Needs:
    """What one question needs of a study. `Workplan` explains the fields."""

    batches: Sequence[Batch] = ()
    candidates: Sequence[str] = ()
    tested: Sequence[str] = ()
    ranked: Sequence[str] = ()
    expected: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Planned:
    """A workplan with its scenarios, each under its name in the protocol."""

    workplan: Workplan
    scenarios: Mapping[str, Loaded]

    @property
    def protocol(self) -> Protocol:
        return self.workplan.protocol

    @property
    def loaded(self) -> Loaded:
        """The protocol's first scenario."""
        return self.scenarios[self.protocol.scenario]

    @property
    def versions(self) -> list[str]:
        """The scenario versions that the models play."""
        return list(self.protocol.versions or self.loaded.scenario.usual_versions)

    @property
    def is_drawn(self) -> bool:
        """Whether the models play in randomly drawn rooms, and not in fixed versions."""
        return self.loaded.scenario.is_drawn(self.versions[0])


@dataclass(frozen=True)
class PowerAnalysis:
    """What a question can find, before the study has any data."""

    #: The primary measure and contrast.
    analysis: str
    #: What it can detect, or why it cannot.
    reach: str
    answerable: bool
    power: float | None = None
    #: What would make it answerable.
    advice: str = ""
    #: The chance that the judge finds the difference and the panel confirms it.
    confirmed: float | None = None
    #: How many runs the panel should settle.
    settled: int | None = None

    @property
    def verdict(self) -> str:
        """A few sentences on whether the question can be answered as planned, with advice."""
        can = "It can be answered." if self.answerable else "It cannot be answered as planned."
        if not self.answerable and ENOUGH > round(self.power or 0, 2) >= _NEARLY:
            can = f"It falls a little short of the usual {ENOUGH:.0%} power."
        return f"{can} {self.reach} {self.advice}".strip()


@dataclass(frozen=True)
class Evidence:
    """All that a study has collected, and the protocol that it answers to."""

    findings: Findings
    agreement: StudyAgreement
    frozen: Frozen | None

    @property
    def leagues(self) -> Sequence[Comparison]:
        """The leagues of the protocol's cases, in its order. With no protocol, every league."""
        return leagues_of(self.findings, self.frozen) if self.frozen else self.findings.leagues


def leagues_of(findings: Findings, frozen: Frozen) -> list[Comparison]:
    """Return the league of each case that has runs under a protocol's options and versions."""
    terms = frozen.protocol.options, frozen.protocol.versions
    return list(filter(None, (findings.league_of(one, *terms) for one in frozen.case_hashes)))


@dataclass(frozen=True)
class StandIns:
    """The simulated models, judge and scale that replace a protocol's own in a rehearsal."""

    models: Mapping[str, str]
    #: None in a game that has no judge.
    cheap_judge: str | None
    #: Of the runs that are planned, the share that it plays.
    share: float = 1.0


class ResearchQuestion(Data):
    """The base class of research questions. Its fields are a question's settings in a protocol.

    A subclass must define `power_analysis` and `answer`.
    """

    #: Its key in a protocol and in JSON, its words, and its place among the others.
    key: ClassVar[str]
    asks: ClassVar[str]
    place: ClassVar[int]
    needs_chairs: ClassVar[bool] = False

    @classmethod
    def fits(cls, loaded: Loaded) -> bool:
        """Say whether a protocol with this first scenario may ask the question."""
        return True

    def ask(self, form: Form) -> dict[str, Any]:
        """Show the question's settings in a form, and return the values that the form now has."""
        return {}

    def spelt(self, spelling: NameResolvers) -> Self:
        """Return a copy with each player, judge and scenario named as runs record it."""
        return self

    def check(self, planned: Planned) -> None:
        """Raise InputError for settings that could not be carried out."""

    def lacking(self) -> str | None:
        """Say what must be named before the protocol is frozen."""
        return None

    def needs(self, protocol: Protocol) -> Needs:
        """Return the batches of runs, the judges and the models that the question needs."""
        return Needs()

    @abstractmethod
    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        """Work out what the question could find in a study of the planned size."""

    def assumes(self, planned: Planned) -> str:
        """Say in words what the question's power analysis assumes."""
        return ""

    def rehearsed(self, stand_ins: StandIns) -> Self | None:
        """Return the question as a simulated rehearsal asks it, or None to leave it out."""
        return None if self.lacking() else self

    def after_adding(self, model: str, protocol: Protocol) -> Self:
        """Return the question as it stands once a model is added to the frozen `protocol`."""
        return self

    @abstractmethod
    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        """Answer the question from the runs and ratings, as the frozen protocol asks it."""

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        """Give whatever answers the data allow, in a study that has no protocol."""
        return iter(())

    @classmethod
    def volunteer(cls, evidence: Evidence) -> Iterator[Result]:
        """Give any answer that a reader needs although the protocol does not ask for it."""
        return iter(())
