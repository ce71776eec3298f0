"""What a researcher asks to be played, and the judge of a player who is given none."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, ValidationError

from annotation.core.data import Data, Prose, explain
from annotation.core.errors import InputError
from annotation.core.files import read_text
from annotation.core.prose import count, listed
from annotation.core.yaml_text import read_yaml
from annotation.llm.gateway import Limits
from annotation.llm.judges import PHRASES
from annotation.llm.names import Model, is_model, shared_company
from annotation.llm.overnight import BatchLimits
from annotation.scenarios import DEFAULT_SCENARIO, Loaded, is_shipped
from annotation.study import Study
from annotation.study.runs import Run, Seated

LimitsT = TypeVar("LimitsT", bound=Limits)

MAX_RUNS = 100_000

#: One model from each of several companies, for a study that has no fitting judge of its own.
_PROPOSED = (
    "anthropic/claude-sonnet-5-5",
    "openai/gpt-6.1-sol",
    "google/gemini-4-argon",
    "openrouter/mistralai/mistral-large-4-0",
    "openrouter/qwen/qwen3.8-max-prime",
    "openrouter/cohere/command-a-plus",
)

AT_STAKE = (
    "The phrase judge is for practice: it can misread a draft, and rejudging cannot undo the "
    "letters that follow."
)


def _listed(value: Any) -> Any:
    """Wrap a lone string or mapping in a list."""
    return [value] if isinstance(value, str | Mapping) else value


Names = Annotated[tuple[Prose, ...], BeforeValidator(_listed)]


class Entrant(Data):
    """A player with judges of its own, in place of the plan's."""

    player: Prose
    judges: Names = ()


def _entries(value: Any) -> Any:
    """Normalise a plan's players to a list of mappings, since one may be a bare name."""
    if not isinstance(value := _listed(value), list | tuple):
        return value
    return [{"player": entry} if isinstance(entry, str) else entry for entry in value]


Entrants = Annotated[tuple[Entrant, ...], BeforeValidator(_entries)]


class Plan(BatchLimits):
    """A request for runs: the scenario, players, versions, judges and how many runs of each."""

    scenario: Prose = DEFAULT_SCENARIO
    players: Entrants = Field(min_length=1)
    #: The versions to play. With none, the scenario's usual ones.
    versions: Names = ()
    #: The number of runs wanted for each player, version and judge.
    runs: int = Field(ge=1, le=MAX_RUNS)
    #: If none is named, `Playing` chooses for each player.
    judges: Names = ()
    #: Seeds count up from this, so every player meets the same ones.
    seed: int = Field(default=0, ge=0, le=2**53)
    allow_same_company: bool = False
    #: The game's options. Runs under other options are another condition.
    options: dict[str, Any] = Field(default_factory=dict)


def checked(kind: type[LimitsT], data: Mapping[str, Any]) -> LimitsT:
    """Validate data as a plan of this kind, or raise InputError."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise InputError(f"The plan cannot be used: {explain(error)}.") from error


def read_plan(path: Path) -> dict[str, Any]:
    """Read a plan's YAML file. A scenario's path is taken as relative to that file."""
    data = read_yaml(read_text(path), path)
    return data | ({"scenario": beside(path, data["scenario"])} if "scenario" in data else {})


def beside(path: Path, scenario: Any) -> Any:
    """Resolve a scenario's path relative to the file that names it.

    A shipped scenario's name, or a study's own `name@hash`, is left as it is.
    """
    is_folder = isinstance(scenario, str) and not is_shipped(scenario)
    own = is_folder and "@" in scenario and not (path.parent / scenario).exists()
    return str(path.parent / scenario) if is_folder and not own else scenario


@dataclass(frozen=True)
class Usual:
    """A judge that the study has used, as a default, with the reason for choosing it."""

    judge: str
    #: A clause that says who had it.
    why: str


def must_choose(study: Study | None, loaded: Loaded) -> bool:
    """Say whether the phrase judge may not be the default, since it would steer a real run."""
    return loaded.game.judging == "in play" and not (study and study.is_demo)


def usual_judges(study: Study, scenario: str) -> list[Usual]:
    """List the LLM judges of models' finished runs, best first as a default for a scenario.

    This scenario's judges come first, then those that judged more models, then the earlier.
    """
    runs = [run for run in study.runs.all() if run.finished_at and not run.by_person]
    own = [run for run in runs if run.scenario == scenario]
    found: dict[str, Usual] = {}
    for usual in (*_ranked(own, scenario), *_ranked(runs, "in this study")):
        found.setdefault(usual.judge, usual)
    return list(found.values())


def first_apart(usual: Iterable[Usual], players: Collection[str]) -> Usual | None:
    """Return the first judge that is from none of these players' companies, if there is one."""
    apart = (one for one in usual if not any(shared_company(p, one.judge) for p in players))
    return next(apart, None)


def _ranked(runs: Iterable[Run], where: str) -> list[Usual]:
    """Rank the LLM judges of these runs by how many models each has judged."""
    everyone: set[str] = set()
    had: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        models = {one.player for one in run.terms.seats.values() if is_model(one.player)}
        if models and run.terms.judge:
            everyone |= models
            if is_model(run.terms.judge):
                had[run.terms.judge] |= models
    sizes, ranked = [len(models) for models in had.values()], []
    for judge in sorted(had, key=lambda judge: -len(had[judge])):
        size = len(had[judge])
        who = f"{size} of the {len(everyone)} models" if len(everyone) > 1 else "the one model"
        tied = (
            " (on a tie, the judge that was used first is taken)" if sizes.count(size) > 1 else ""
        )
        ranked.append(Usual(judge, f"which judged {who} that played {where}{tied}"))
    return ranked


def split_note(judged: Mapping[str, Collection[str]], usual: Sequence[Usual]) -> str | None:
    """Word a warning if the players in `judged` have no judge in common, or return None."""
    if not judged or set.intersection(*map(set, judged.values())):
        return None
    own = dict.fromkeys(judge for judges in judged.values() for judge in judges)
    judge = judge_apart(judged, [*own, *(one.judge for one in usual)])
    return (
        f"These players will be under different judges ({listed(own)}), so a gap between them may "
        "be the judges' doing. Give them all one judge from a company that none of them belongs to"
        + (f", such as {judge}." if judge else ".")
    )


def judge_apart(players: Collection[str], known: Iterable[str] = ()) -> str | None:
    """Suggest a judge from none of these players' companies, preferring one that is `known`."""
    judges = [*filter(is_model, known), *_PROPOSED]
    return next((j for j in judges if not any(shared_company(p, j) for p in players)), None)


def is_paid(model: Model) -> bool:
    """Say whether calls to a model cost money, as all but a local one's do."""
    return model.provider != "local"


def choose(
    seats: Mapping[str, Seated],
    begun: Sequence[Run],
    usual: Sequence[Usual],
    *,
    allow_same_company: bool,
) -> Usual:
    """Choose the judge for a table with a paid model and no judge named, or raise InputError.

    `begun` are its runs of the plan, under any judge. A table keeps the judge that it began under,
    or the same command would pay for its runs again.
    """
    players = list(dict.fromkeys(one.player for one in seats.values()))
    who, had = listed(players), Counter(run.terms.judge for run in begun)
    # A judge that has never seen a run to its end may be a misspelt one.
    own = max((one.judge for one in usual), key=had.__getitem__, default=None)
    if had[PHRASES] > (had[own] if own else 0):
        raise InputError(
            f"{who} has {count(had[PHRASES], 'run')} of this plan under the phrase judge, which a "
            f"paid model gets only by name. Name '{PHRASES}' as the judge to go on with those, or "
            "name a model to pay for new runs under it.",
            command=f"The first is --judge {PHRASES}.",
        )
    if own and had[own]:
        return Usual(own, "under which its runs of this plan began")
    if found := first_apart(usual, () if allow_same_company else players):
        passed = "" if found is usual[0] else f". {usual[0].judge} is from its own company"
        return Usual(found.judge, found.why + passed)
    cause = (
        f"the study's models had only judges from its own company ({usual[0].judge})"
        if usual
        else "no model has finished a run under a model judge in this study"
    )
    raise InputError(
        f"Name a judge for {who}, since {cause}. Give provider/model, or '{PHRASES}',",
        command=f"with --judge or as the plan's judges. {AT_STAKE}",
        page=f"in the Judge box. {AT_STAKE}",
    )


def options_from_words(given: Sequence[str]) -> dict[str, Any]:
    """Parse `name=value` options as YAML. A bare name is true, and `a.b=c` is `a: {b: c}`."""
    options: dict[str, Any] = {}
    for name, equals, value in (option.partition("=") for option in given):
        line = f"{json.dumps(name.strip())}: {value if equals else 'true'}"
        [(name, read)] = read_yaml(line, f"The option '{name}'").items()
        name, dot, key = name.partition(".")
        earlier = options.get(name) if isinstance(options.get(name), dict) else {}
        options[name] = {**(earlier or {}), key: read} if dot else read
    return options
