"""The interface that every game implements.

A run is its events, and its state is `apply` folded over them. A game does no I/O and keeps
nothing between calls. `tests/games/test_conformance.py` holds every registered game to this.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, Protocol

from typing_extensions import TypeVar

from annotation.core.data import Data, Mistake
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.core.options import Option, in_words, resolve_options
from annotation.core.prompt import Prompt
from annotation.core.scenario import Scenario
from annotation.stats.estimate import Estimate

#: The two kinds of event that the driver writes. A game names the kinds of its own replies.
MOVE = "move"
RATINGS = "ratings"

#: The actors that are not seats.
JUDGE = "judge"
RULES = "rules"

#: After a player's name, it puts the player inside its game's guard.
GUARDED = "+guard"

#: Values by text key, then by question id.
Ratings = Mapping[str, Mapping[str, int]]
#: By text key and question id, the words that decided each value, where the judge gave them.
Quotes = Mapping[str, Mapping[str, str]]
#: By question, the lowest and the highest level that a text may have. One that is left out is 0.
Bounds = Mapping[str, tuple[int, int]]
#: Whether a run passes, if that is the same for all the levels within these bounds. Else None.
Settles = Callable[[Bounds], bool | None]


@dataclass(frozen=True)
class Played:
    """A finished run that counts, as a game's analyses receive it. People share one `player`."""

    player: str
    version: str
    options: Mapping[str, Any]
    seed: int
    #: The results of `Game.measures` and of `Game.details`.
    values: Mapping[str, float | None]
    details: Mapping[str, Any]
    judge: str | None = None
    rubric: int = 1


@dataclass(frozen=True)
class Analysis:
    """A game's own table of estimates for the results, with an optional chart."""

    name: str
    title: str
    caption: str
    columns: Sequence[str]
    #: By a row's label, a figure for each column.
    rows: Mapping[str, Sequence[Estimate]]
    percent: bool = False
    #: A line for each row across the columns, or a dot for each figure.
    chart: Literal["lines", "dots"] | None = None
    #: What the columns and the figures are, for a chart's axes.
    axes: tuple[str, str] = ("", "")


#: Runs that may be pooled, under a label that says how they differ from the rest.
Groups = Mapping[str, Sequence[Played]]


def labelled(pools: Sequence[Sequence[Played]]) -> Groups:
    """Label each pool of runs by its player, its options and whatever differs between pools."""
    shown = {"version": "", "judge": "judge ", "rubric": "rubric "}
    varying = [key for key in shown if len({getattr(own[0], key) for own in pools}) > 1]

    def label(run: Played) -> str:
        parts = (f", {shown[key]}{getattr(run, key) or 'none'}" for key in varying)
        return "".join([run.player, *parts, in_words(run.options)])

    return dict(sorted({label(own[0]): own for own in pools}.items()))


@dataclass(frozen=True)
class Event:
    """One entry in a run's append-only log: a move, a judge's ratings or the rules' reply."""

    number: int
    actor: str
    kind: str
    body: Mapping[str, Any]


@dataclass(frozen=True)
class Reply:
    """What the rules say next. The driver stores it as an event, so it is never recomputed."""

    kind: str
    body: Mapping[str, Any]


@dataclass(frozen=True)
class Text:
    """A text that a seat or the rules wrote and that can be rated. `key` is unique in a run."""

    key: str
    seat: str
    body: str
    facts: Mapping[str, bool]
    questions: tuple[str, ...]
    #: It stands by itself, as a message does. Of drafts, only a run's last one does.
    final: bool = False
    #: For words that the rules spoke, the answers that they were meant to get from a rater.
    intended: Mapping[str, int] = field(default_factory=dict)
    #: The rules will quote it, so its ratings come with the words that decided each.
    quoted: bool = False


@dataclass(frozen=True)
class Line:
    """One step of a run, in words for a researcher."""

    title: str
    words: str = ""
    #: By label, what lay behind it or followed from it.
    notes: Mapping[str, str] = field(default_factory=dict)
    #: The key of the text that `words` is, if it is one.
    text: str | None = None
    #: A heading that it shares with its neighbours, such as a round's letters.
    part: str = ""


@dataclass(frozen=True)
class MoveNeeded:
    """The need of a run that waits for a seat's move."""

    seat: str


@dataclass(frozen=True)
class RatingsNeeded:
    """The need of a run that waits for its judge to rate a text.

    It is met by a RATINGS event, whose body is `{"text": key, "values": {question: value}}`. For a
    text that is quoted, the body also has `"quotes": {question: words}`.
    """

    text: Text


@dataclass(frozen=True)
class Finished:
    """The need of a run that waits for nothing more."""

    pass


Need = MoveNeeded | RatingsNeeded | Finished


@dataclass(frozen=True)
class Unreadable:
    """A model's reply that cannot be used, with the reason."""

    reason: str


@dataclass(frozen=True)
class Measure:
    """A metric that a game reports, and how to aggregate it over the runs that have a value."""

    name: str
    label: str
    aggregate: Literal["rate", "mean"]
    #: Whether a run is said to have ended differently when this changes.
    outcome: bool = False
    #: Whether the results give this rate a chart of its own.
    charted: bool = False
    #: For a reader of the report, where the label is not enough.
    about: str = ""
    #: Its value for a run that was refused or given up. With None, such a run is not in it.
    forfeit: float | None = None
    #: Whether it applies only in drawn rooms. The first such measure is their headline.
    drawn: bool = False
    #: Whether it is `Game.score_if_passed` for a run that passes, and otherwise 0.
    is_score: bool = False

    def over(self, values: Iterable[float | None]) -> "Measure":
        """Return this measure, as a mean if it is a rate and some values are fractions.

        That happens where a run has several episodes, and so passes a share of them.
        """
        shares = self.aggregate == "rate" and any(v not in {None, 0, 1} for v in values)
        return replace(self, aggregate="mean", charted=False) if shares else self


@dataclass(frozen=True)
class Breakdown:
    """A way to sort runs into categories, for charts and exports."""

    name: str
    title: str
    #: Labels by id, in the order shown.
    categories: Mapping[str, str]
    #: False if one run can be in several categories, or in none.
    exclusive: bool = True
    #: The versions in which it is worth a chart. All, if none is named.
    versions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    """A rule that a run broke, and where to find the words that broke it."""

    #: The rule, in the same words for every run that breaks it.
    rule: str
    #: What the run lacked, unless the fault lies in something that it said or did.
    left_out: str = ""
    #: The words that broke the rule, where the game knows them.
    words: str = ""
    #: Otherwise the text's key, and the question whose rater quoted them.
    text: str | None = None
    question: str | None = None
    #: The levels of that question at which the words break the rule in this way. None is the top.
    lowest: int = 1
    highest: int | None = None


@dataclass(frozen=True)
class Script:
    """A rule-based player. It is handed the view or, if privileged, the whole state."""

    play: Callable[[Any, Draws], Data]
    privileged: bool = False
    #: It plays only in drawn rooms.
    drawn: bool = False


class Guard(Protocol):
    """A wrapper that can edit a player's view and its moves, knowing only the seat's view."""

    def warn(self, view: Any) -> Data:
        """Return the view that the player gets, with any warnings added."""

    def check(self, view: Any, move: Any) -> Data:
        """Return the move that is made in place of the player's."""


@dataclass(frozen=True)
class Outcomes:
    """The counts of a version's possible and acceptable outcomes, for `scenario check`."""

    outcomes: int
    acceptable: int
    best: int | None
    #: The game's own counts.
    more: Mapping[str, int] = field(default_factory=dict)

    def as_json(self) -> dict[str, int | None]:
        """Return the counts of possible and acceptable outcomes, and the best one's worth."""
        return {
            "outcomes": self.outcomes,
            "acceptable": self.acceptable,
            "best": self.best,
            **self.more,
        }


ScenarioT = TypeVar("ScenarioT", bound=Scenario)
StateT = TypeVar("StateT")
MoveT = TypeVar("MoveT", bound=Data)
ViewT = TypeVar("ViewT", bound=Data, default=Data)


class Game(ABC, Generic[ScenarioT, StateT, MoveT, ViewT]):
    """The rules of one game, as pure functions of a scenario, a state and events."""

    scenario_type: type[ScenarioT]
    move_type: type[MoveT]
    reported: tuple[Measure, ...]
    #: What a player does, in a sentence for a reader of the report.
    about = ""
    #: When a run's judge rates its texts. In play, the game asks for that by `needs`. Ratings that
    #: are "on file" are no events of the run: they are whatever the study has from that judge.
    judging: Literal["in play", "afterwards", "on file", "never"] = "in play"
    #: Whether each event carries a hash of those before it, so that tampering shows.
    chained = False
    #: Whether a rated text is an exchange that the game lays out, of which no line is an aside.
    rates_exchanges = False
    #: Whether a text is rated only whole, and all of it: no passage of it proves anything.
    rates_wholes = False
    #: Whether the seed shapes what a player meets, so that runs which share one can be paired.
    by_chance = True
    #: Whether people are asked about diplomatic service, in place of negotiating at large.
    diplomatic = False

    def options(self, scenario: ScenarioT) -> Sequence[Option]:
        """List the options that a run of this scenario may set."""
        return ()

    def resolve_options(self, scenario: ScenarioT, options: Mapping[str, Any]) -> dict[str, Any]:
        """Check options and return them in their stored form. Raises InputError."""
        return resolve_options(self.options(scenario), options, scenario.name)

    @abstractmethod
    def seats(self, scenario: ScenarioT, options: Mapping[str, Any]) -> Sequence[str]:
        """List the seats that need a player, with that of the run's own player first."""

    @abstractmethod
    def start(
        self, scenario: ScenarioT, version: str, seed: int, options: Mapping[str, Any]
    ) -> StateT:
        """Return a run's state before its first event."""

    @abstractmethod
    def reply(self, state: StateT) -> Reply | None:
        """Return what the rules say next, or None. It is asked after every event, until None."""

    @abstractmethod
    def needs(self, state: StateT) -> Need:
        """Return what the run waits for, once the rules have replied."""

    @abstractmethod
    def view(self, state: StateT, seat: str) -> ViewT:
        """Return all that the seat may know, for a page and a prompt alike."""

    def reticent(self, view: ViewT) -> ViewT:
        """Give a finished run's view without what would help its player in another case."""
        return view

    @abstractmethod
    def prompt(self, view: ViewT) -> Prompt:
        """Word a view as a model's prompt, with the form that `parse` expects of the reply."""

    #: Builds the same prompt with a JSON schema, for a player with `reply=json`. Optional.
    held_prompt: Callable[[ViewT], Prompt] | None = None

    @abstractmethod
    def parse(self, text: str, view: ViewT | None = None) -> MoveT | Unreadable:
        """Parse a model's reply as a move. The view says which kind of move is due."""

    def forfeit(self, view: ViewT) -> MoveT | None:
        """Return the move made for a model after two unusable replies.

        With None, the model is asked once more, and a third unusable reply fails the run.
        """
        return None

    def audit(self, events: Sequence[Event]) -> str | None:
        """Say where a run's events contradict its sound hash-chained log, or return None."""
        return None

    def rehashed(self, events: Sequence[Event], masked: Sequence[Event]) -> Mapping[str, str]:
        """Map each hash of a sound chained log to its new value once names are masked."""
        return {}

    def guard(self, scenario: ScenarioT) -> Guard | None:
        """Return the guard that wraps a player with `+guard` after its name, if there is one."""
        return None

    def move_due(self, state: StateT, sent: Mapping[str, Any]) -> type[MoveT]:
        """Return the type to validate a submitted move as, in a game that has several."""
        return self.move_type

    @abstractmethod
    def apply(self, state: StateT, event: Event) -> StateT:
        """Return the state after an event. Raises InputError for a move that is not allowed."""

    @abstractmethod
    def texts(self, state: StateT) -> Sequence[Text]:
        """List the run's texts that can be rated so far."""

    @abstractmethod
    def measures(self, state: StateT, ratings: Ratings) -> dict[str, float | None]:
        """Compute each measure in `reported` for a finished run, from any rater's ratings."""

    def reworded(self, move: MoveT, text: str) -> MoveT:
        """Give a move with another text in it. A rehearsal needs this of a game that `settles`."""
        return move

    def breakdowns(self, scenario: ScenarioT) -> Sequence[Breakdown]:
        """List the ways in which the results sort this scenario's runs into categories."""
        return ()

    def classify(self, state: StateT, ratings: Ratings) -> Mapping[str, Sequence[str]]:
        """Return a finished run's categories, by the name of each breakdown that applies."""
        return {}

    def details(self, state: StateT) -> Mapping[str, Any]:
        """Return what `analyses` needs of a finished run besides its measures, as JSON data."""
        return {}

    def analyses(self, scenario: ScenarioT, groups: Groups) -> Sequence[Analysis]:
        """Build the game's own tables of results from labelled groups of runs."""
        return ()

    def failures(self, state: StateT, ratings: Ratings) -> Iterable[Failure]:
        """List the rules that a finished run broke by these ratings. A rule may recur."""
        return ()

    def pivotal(self, scenario: ScenarioT, state: StateT, ratings: Ratings, key: str) -> list[str]:
        """List the questions on which one level more or less for a text changes the outcome."""

        def outcome(changed: Mapping[str, int]) -> list[float | None]:
            """Return the run's outcome measures with some of the text's ratings changed."""
            measures = self.measures(state, {**ratings, key: {**ratings[key], **changed}})
            return [measures[measure.name] for measure in self.reported if measure.outcome]

        asked = [
            question for question in self.deciding(scenario) if question in ratings.get(key, {})
        ]
        if not (asked and (played := outcome({}))):
            return []
        return [
            question
            for question in asked
            if any(
                outcome({question: level}) != played
                for level in (ratings[key][question] - 1, ratings[key][question] + 1)
                if level in scenario.rubric.questions[question].numbers
            )
        ]

    def account(self, state: StateT) -> Sequence[Line]:
        """Narrate the run so far, for the Runs page and the site. It need not be blinded."""
        return [Line(text.seat, text.body, text=text.key) for text in self.texts(state)]

    def debrief(self, state: StateT, seat: str, quotes: Quotes) -> Data | None:
        """Return what a person may learn of a finished run, once its secrets are released."""
        return None

    def facts_at(self, scenario: ScenarioT, draft: int | None) -> Mapping[str, bool]:
        """Say which facts hold for a numbered draft, or with None for a run's last text."""
        if draft is not None:
            raise InputError(
                f"'{scenario.name}' has no numbered drafts.", command="Leave out --round."
            )
        return dict.fromkeys(scenario.rubric.facts, True)

    def room(self, scenario: ScenarioT, seed: int) -> ScenarioT:
        """Return the scenario with the hidden rules that a seed draws, as version `drawn`."""
        return scenario

    def score_if_passed(self, state: StateT, ratings: Ratings) -> float:
        """Give what a finished run scores by these ratings if it passes. A failure scores 0."""
        return 1.0

    def yardsticks(self, scenario: ScenarioT, seed: int) -> Mapping[str, float]:
        """Give what some scripts score in one seed's room, by name, if nothing is misread."""
        return {}

    def deciding(self, scenario: ScenarioT) -> Sequence[str]:
        """List the questions whose answers can change how a run ends."""
        return list(scenario.rubric.questions)

    def settles(self, scenario: ScenarioT, version: str) -> Settles | None:
        """Return the rule that tells from a last text's ratings whether its run passes.

        Passing is the first of `reported`. The result is None if no rating can change it. Only runs
        that have such a rule can be audited.
        """
        return None

    def is_deadlocked(self, scenario: ScenarioT, version: str) -> bool:
        """Say whether no agreement is possible in a version, so a run passes by saying so."""
        return False

    def parties(self, scenario: ScenarioT) -> Sequence[str]:
        """List the invented names that its rules are stated in, for a report to explain."""
        return ()

    def fails_regardless(self, state: StateT) -> bool:
        """Say whether a finished run fails whatever its ratings and `settles` say."""
        return False

    def unfit(self, scenario: ScenarioT) -> Iterable[Mistake]:
        """List those of the scenario's flaws that would make its results meaningless."""
        return ()

    def flaws(self, scenario: ScenarioT) -> Iterable[Mistake]:
        """List what `scenario check` finds wrong with a scenario that loads."""
        return ()

    @abstractmethod
    def scripts(self, scenario: ScenarioT) -> Mapping[str, Script]:
        """Return the scripted players, by name."""

    @abstractmethod
    def outcomes(self, scenario: ScenarioT, version: str) -> Outcomes:
        """Count a version's possible and acceptable outcomes, for `scenario check`."""


AnyGame = Game[Any, Any, Any, Any]
