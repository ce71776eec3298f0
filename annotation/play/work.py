"""What a batch does, and what that would cost."""

from collections import Counter
from collections.abc import Callable, Collection, Coroutine, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Protocol

from annotation.core.errors import ModelError
from annotation.core.prompt import Prompt
from annotation.core.prose import listed
from annotation.core.rubric import Item
from annotation.llm.costs import Prices, Spending
from annotation.llm.gateway import Gateway
from annotation.llm.guidance import Guides
from annotation.llm.judges import guide_of
from annotation.llm.model_judge import item_prompt
from annotation.llm.names import Model
from annotation.llm.overnight import BatchLimits
from annotation.llm.providers import OVERNIGHT, require_settings
from annotation.llm.wire import Usage
from annotation.study import Study

#: A reply's tokens, thinking included, until the study has replies of that model to go by.
ASSUMED_OUTPUT = 2_000
_CHARACTERS_A_TOKEN = 3.5


@dataclass(frozen=True)
class Expected:
    """A call that a job will make if every reply is usable."""

    model: Model
    judging: bool
    prompt: Prompt


def readings(models: Sequence[Model], items: Sequence[Item], guides: Guides) -> list[Expected]:
    """List the calls that a judge's models would make to rate these items, with every sample.

    A two-step judge is taken to need both steps for everything.
    """
    calls = []
    for model in models:
        guide = guide_of(model, guides)
        calls += [
            Expected(model, True, item_prompt(i, guide)) for i in items
        ] * model.settings.samples
    return calls


@dataclass(frozen=True)
class Job:
    """One run to play, or one run or item to rate."""

    #: Gives why it failed, if it did. It is done again after each overnight wave that it needs.
    do: Callable[[Gateway], Coroutine[Any, Any, str | None]]
    expected: Callable[[], Sequence[Expected]]
    #: Whether what it is about has left the study with its author.
    is_gone: Callable[[], bool] = lambda: False


@dataclass(frozen=True)
class Survey:
    """How far a study already is with some work."""

    done: int
    jobs: Sequence[Job]
    #: The spending on this work so far. If None, it is all that batches of the same plan spent.
    spent: Spending | None


class Work(Protocol):
    """What a batch does: playing runs, rejudging or tuning a judge."""

    #: What the researcher should know before it starts.
    notices: list[str]
    kind: str
    #: What it counts, and what the log of actions calls it.
    unit: str
    title: str

    @property
    def plan(self) -> BatchLimits: ...

    @property
    def models(self) -> Collection[Model]: ...

    @property
    def judges(self) -> Collection[Model]:
        """Those of `models` that rate."""

    def survey(self, study: Study) -> Survey:
        """Count what is done already, and make a job for each thing that is not."""


def spent_on(study: Study, calls: Collection[tuple[str, str]], *, in_play: bool) -> Spending:
    """Sum the spending on these pairs of run and model, either during those runs or after."""
    tallies = (tally for tally in study.calls.tallies() if tally.in_play == in_play)
    return sum((t.spending for t in tallies if (t.run, t.model) in calls), Spending())


def notes_on(models: Collection[Model], plan: BatchLimits) -> list[str]:
    """List notices about how these models will be called, and refuse unusable settings."""
    for model in models:
        require_settings(model)
        if plan.overnight and model.provider == "google" and model.settings.reply == "json":
            raise ModelError(
                f"{model.name} cannot be called overnight, where Google is sent no schema.",
                command="Leave out either reply=json or --overnight.",
                page="Leave out reply=json, or have it answered at once.",
            )
    at_once = dict.fromkeys(model.provider for model in models if model.provider not in OVERNIGHT)
    full_price = (
        f"Calls to {listed(at_once)} are made at once, at the usual price: only "
        f"{listed(OVERNIGHT)} work overnight."
    )
    return ([full_price] if plan.overnight and bool(at_once) else []) + [
        f"{model.base} has no host, so OpenRouter may change hosts between calls. "
        f"Pin one as {model.base}@HOST."
        for model in models
        if model.provider == "openrouter" and not model.host
    ]


@dataclass(frozen=True)
class EstimateLine:
    """The estimated calls, tokens and cost of one model, as a player or as a judge."""

    model: str
    role: str
    calls: int
    input_tokens: int
    output_tokens: int
    #: Whether the length of a reply is this study's own mean, or assumed.
    measured: bool
    #: The cost as planned, and the cost if every reply is as long as its cap.
    cost: float | None
    worst_cost: float | None
    #: Both prices, whichever is planned.
    cost_at_once: float | None
    cost_overnight: float | None


@dataclass(frozen=True)
class DryRun:
    """An estimate of the missing work's cost, assuming no retries and no cached prompts."""

    runs: int
    done: int
    lines: list[EstimateLine]
    notices: Sequence[str]

    @property
    def calls(self) -> int:
        return sum(line.calls for line in self.lines)

    @property
    def cost(self) -> float | None:
        return _total([line.cost for line in self.lines])

    @property
    def worst_cost(self) -> float | None:
        return _total([line.worst_cost for line in self.lines])

    @property
    def cost_at_once(self) -> float | None:
        return _total([line.cost_at_once for line in self.lines])

    @property
    def cost_overnight(self) -> float | None:
        return _total([line.cost_overnight for line in self.lines])

    def as_json(self) -> dict[str, Any]:
        return {
            "completed": self.done,
            "failed": 0,
            "remaining": self.runs,
            "calls": self.calls,
            "cost": self.cost,
            "worst_cost": self.worst_cost,
            "cost_at_once": self.cost_at_once,
            "cost_overnight": self.cost_overnight,
            "notices": self.notices,
            "models": [vars(line) for line in self.lines],
        }


def dry_run(study: Study, work: Work) -> DryRun:
    """Estimate the calls and cost of what is missing of some work, without calling a model."""
    survey, tallies = work.survey(study), study.calls.tallies()
    groups: dict[tuple[Model, bool], Counter[Prompt]] = {}
    for job in survey.jobs:
        for call in job.expected():
            groups.setdefault((call.model, call.judging), Counter())[call.prompt] += 1
    lines = []
    for (model, judging), prompts in groups.items():
        seen = [
            tally.mean_output
            for tally in tallies
            if (tally.model, tally.judging) == (model.name, judging) and tally.mean_output
        ]
        output = round(fmean(seen)) if seen else min(ASSUMED_OUTPUT, model.settings.max_tokens)
        lines.append(_line(work.plan, model, prompts, output, judging=judging, measured=bool(seen)))
    return DryRun(len(survey.jobs), survey.done, lines, work.notices)


def likely_cost(prices: Prices, model: Model, prompt: Prompt) -> float | None:
    """Estimate one call's cost from its prompt's size and an assumed length of reply."""
    output = min(ASSUMED_OUTPUT, model.settings.max_tokens)
    return prices.cost(model, Usage(round(prompt.size / _CHARACTERS_A_TOKEN), output))


def _line(
    plan: BatchLimits,
    model: Model,
    prompts: Counter[Prompt],
    output: int,
    *,
    judging: bool,
    measured: bool,
) -> EstimateLine:
    """Estimate one model's tokens and cost for these prompts, with `output` tokens a reply."""
    calls = prompts.total()
    tokens = round(sum(prompt.size * n for prompt, n in prompts.items()) / _CHARACTERS_A_TOKEN)
    by_day, by_night = Prices(plan.prices), Prices(plan.prices, overnight=True)
    prices, each = by_night if plan.overnight else by_day, Usage(tokens // calls, output)
    worst = [prices.worst_case(model, p, model.settings.max_tokens) for p in prompts.elements()]
    return EstimateLine(
        model=model.name,
        role="judge" if judging else "player",
        calls=calls,
        input_tokens=tokens,
        output_tokens=output * calls,
        measured=measured,
        cost=_total([prices.cost(model, each)], calls),
        worst_cost=_total(worst),
        cost_at_once=_total([by_day.cost(model, each)], calls),
        cost_overnight=_total([by_night.cost(model, each)], calls),
    )


def _total(costs: list[float | None], times: float = 1.0) -> float | None:
    """Sum some costs and multiply by `times`, or return None if any is unknown."""
    return None if None in costs else times * sum(cost or 0.0 for cost in costs)
