"""Each scenario as an Inspect AI task: `inspect eval penholder/sastos`.

The driver, the prompts and the judge are those of `penholder run`. Inspect makes the calls, with
its own retries and limits, and each sample's store carries the run for `penholder import`.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from inspect_ai import Task, task
from inspect_ai import model as inspect
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import JSONSchema

from annotation.core.data import content_hash
from annotation.core.errors import InputError, ModelError
from annotation.core.files import DEFAULT_STUDY
from annotation.core.options import OTHERS
from annotation.core.prompt import Prompt
from annotation.exchange.inspect_logs import RECORD_KEY, SCENARIO_KEY, record_of
from annotation.llm import faults
from annotation.llm.gateway import ATTEMPTS, INSPECT, Gateway, HaltedError, Limits
from annotation.llm.guidance import Guide
from annotation.llm.judges import PHRASES, Judge
from annotation.llm.model_judge import ModelJudge
from annotation.llm.names import Model, Settings
from annotation.llm.phrase_judge import phrase_judge
from annotation.llm.wire import Completion, Parameters, Usage, ending
from annotation.play import driver
from annotation.play.plan import AT_STAKE, must_choose
from annotation.play.players import ModelPlayer
from annotation.play.playing import require_apart
from annotation.scenarios import Loaded, load_scenario, shipped
from annotation.study import Study
from annotation.study.runs import Seated, Terms

_MEASURES_KEY = "measures"
# Retries are Inspect's to make.
_LIMITS = Limits(tries=1)
#: What else in Inspect's configuration changes a model's replies, and so belongs in its name.
_OTHER_SETTINGS = (
    "best_of", "effort", "extra_body", "fallback_models", "frequency_penalty", "logit_bias",
    "presence_penalty", "reasoning_mode", "seed", "stop_seqs", "system_message", "top_k", "top_p",
    "verbosity",
)  # fmt: skip
#: Inspect's names for what runs on the researcher's own machine, and so costs nothing.
_FREE = (
    "hf/", "llama-cpp-python/", "mockllm/", "ollama/", "openai-api/local/", "sglang/", "vllm/",
)  # fmt: skip


@dataclass(frozen=True)
class _Client:
    """An adapter that lets Penholder's gateway call Inspect's models as it does a provider's."""

    models: dict[Model, inspect.Model]
    server = INSPECT

    async def send(self, model: Model, prompt: Prompt, parameters: Parameters) -> Completion:
        config = inspect.GenerateConfig(max_tokens=parameters.max_tokens)
        if prompt.schema and parameters.structured:
            schema = JSONSchema.model_validate(json.loads(prompt.schema))
            config.response_schema = inspect.ResponseSchema(
                name="answers", json_schema=schema, strict=True
            )
        messages: list[inspect.ChatMessage] = [
            inspect.ChatMessageSystem(content=prompt.system),
            inspect.ChatMessageUser(content=prompt.user),
        ]
        try:
            # From Inspect's cache, each run and each of a judge's samples would be the first again.
            output = await self.models[model].generate(messages, config=config, cache=False)
        except Exception as error:
            status = getattr(error, "status_code", None) or getattr(error, "code", None)
            if not isinstance(status, int):
                raise
            said = getattr(error, "provider_message", None) or str(error)
            raise faults.from_status(status, said, {}) from None
        reason = output.stop_reason if output.choices else "unknown"
        cut = reason in {"max_tokens", "model_length"}
        return Completion(
            ending(output.completion, refused=reason == "content_filter", cut=cut),
            output.completion,
            detail=reason,
            answered_by=output.model,
            usage=_usage(output.usage) if output.usage else None,
        )

    async def close(self) -> None:
        """Do nothing, since Inspect closes its own clients."""


def _usage(usage: inspect.ModelUsage) -> Usage:
    read, written = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
    tokens = usage.input_tokens + read + written
    return Usage(tokens, usage.output_tokens, read, written, usage.reasoning_tokens or 0)


def _named(model: inspect.Model) -> Model:
    """Return Penholder's name for an Inspect model, with the settings that affect replies."""
    config = model.config
    others = config.model_dump(include=set(_OTHER_SETTINGS), exclude_none=True)
    given = {
        "max_tokens": config.max_tokens,
        "effort": config.reasoning_effort or others.pop("effort", None),
        "temperature": config.temperature,
        "reasoning_tokens": config.reasoning_tokens,
        "inspect": ",".join(f"{k}:{_in_a_name(v)}" for k, v in sorted(others.items())) or None,
    }
    settings = Settings.model_validate({k: v for k, v in given.items() if v is not None})
    provider, _, model_id = str(model).partition("/")
    return Model(provider=provider, id=model_id, settings=settings)


def _in_a_name(value: object) -> str:
    """Return a setting's value as it is if short and plain, and otherwise as a short hash."""
    return str(value) if re.fullmatch(r"[\w.-]{1,20}", str(value)) else content_hash(value)[:8]


@solver
def play(
    scenario: str,
    allow_same_company: bool,
    options: dict[str, Any],
    phrases: bool,
    guide: dict[str, Any] | None = None,
) -> Solver:
    """Return the solver that plays one run of a scenario and stores it in the sample.

    `guide` is the judge's guidance, with a `number` and its `content`.
    """
    loaded = load_scenario(scenario)
    guided = (guide["number"], Guide.model_validate(guide["content"])) if guide else None

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        with Study.scratch() as study:
            player, judge = _take_seats(study, loaded, phrases=phrases, guided=guided)
            scorer = judge.name if judge else None
            same = scorer is not None and require_apart(
                player.name, scorer, allowed=allow_same_company
            )
            players = dict.fromkeys(loaded.game.seats(loaded.scenario, options), player)
            seats = dict.fromkeys(players, Seated(player.name))
            version, seed = state.metadata["version"], state.metadata["seed"]
            terms = Terms(version, seed, seats, scorer, options, same)
            run_id = driver.open_run(study, loaded, terms).run.id
            try:
                played = await driver.advance(study, run_id, players, judge)
            except HaltedError as error:
                # A wrong key or setting would fail every other run too.
                raise ModelError(str(error)) from None
            finally:
                state.store.set(
                    RECORD_KEY, record_of(study, run_id, guided and guided[1]).model_dump_json()
                )
            measures = played.measures
            if run_id in study.calls.refused(ATTEMPTS):
                measures = {one.name: one.forfeit for one in loaded.game.reported}
            state.store.set(_MEASURES_KEY, measures)
            state.store.set("failure", played.run.failure)
        return state

    return solve


def _take_seats(
    study: Study, loaded: Loaded, *, phrases: bool, guided: tuple[int, Guide] | None
) -> tuple[ModelPlayer, Judge | None]:
    """Return the player and the judge for a run, from Inspect's model and its "judge" role."""
    chair, scorer = inspect.get_model(), inspect.model_roles().get("judge")
    number, guide = guided or (None, None)
    models = {_named(chair): chair}
    if isinstance(scorer, inspect.Model):
        models[rates := _named(scorer).guided(number)] = scorer
    elif guided:
        raise InputError("Guidance is for a model: give --model-role judge=PROVIDER/MODEL.")
    client = _Client(models)
    gateway = Gateway(study.calls, _LIMITS, clients={m.provider: client for m in client.models})
    plays = _named(chair)
    player = ModelPlayer(plays.name, plays, loaded.game, gateway)
    if loaded.game.judging == "never":
        return player, None
    if isinstance(scorer, inspect.Model):
        if phrases:
            raise InputError(f"Give either -T judge={PHRASES} or a judge role, and not both.")
        return player, ModelJudge(rates.name, rates, gateway, guide)
    if must_choose(study, loaded) and not (phrases or plays.name.startswith(_FREE)):
        raise InputError(
            f"Name a judge for {plays.name}: --model-role judge=PROVIDER/MODEL, or "
            f"-T judge={PHRASES}. {AT_STAKE}"
        )
    return player, phrase_judge(loaded)


@scorer(metrics=[grouped(mean(), "version", all=False)])
def outcome(measure: str) -> Scorer:
    """Score the game's first measure. A refusal does not pass, and an outage is left unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        values: dict[str, Any] = state.store.get(_MEASURES_KEY, {})
        if values.get(measure) is None:
            return Score.unscored(explanation=state.store.get("failure"))
        return Score(value=values[measure], metadata=values)

    return score


def _register(default: str) -> Callable[..., Task]:
    """Register the Inspect task `penholder/<default>` for a shipped scenario."""

    def build(
        runs: int = 20,
        version: str | None = None,
        seed: int = 0,
        folder: str | None = None,
        allow_same_company: bool = False,
        options: dict[str, Any] | None = None,
        judge: str | None = None,
        guide: int | None = None,
        study: str = DEFAULT_STUDY,
    ) -> Task:
        """`folder` is a scenario of your own. `guide` is the judge's guidance in that `study`."""
        if judge not in {None, PHRASES}:
            raise InputError(f"A model is named as judge by its role: --model-role judge={judge}.")
        loaded = load_scenario(folder or default)
        options = loaded.resolve_options(options)
        if OTHERS in options:
            raise InputError("Inspect seats one model. For several, use penholder run.")
        if version:
            loaded.require_playable(version, options)
        guided = None
        if guide:
            with Study.open(study) as opened:
                guided = {"number": guide, "content": opened.guides.get(guide).model_dump()}
        samples = [
            Sample(loaded.scenario.title, id=f"{v}-{n}", metadata={"version": v, "seed": n})
            for n in range(seed, seed + runs)
            for v in ([version] if version else loaded.scenario.usual_versions)
        ]
        return Task(
            dataset=samples,
            solver=play(folder or default, allow_same_company, options, judge == PHRASES, guided),
            scorer=outcome(loaded.reported(version)[0].name),
            metadata={SCENARIO_KEY: loaded.content},
        )

    # Inspect would put the import package's name, "annotation", before the task's.
    build.__module__ = "penholder"
    return task(name=f"penholder/{default}")(build)


TASKS = {name: _register(name) for name in shipped()}
