"""Bring a study up to a plan's number of runs, doing only what is missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count, islice
from typing import Any

from annotation.core.base import (
    JUDGE,
    MOVE,
    RATINGS,
    RULES,
    Event,
    Finished,
    MoveNeeded,
    RatingsNeeded,
    Text,
)
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.core.prompt import Prompt
from annotation.core.prose import listed
from annotation.core.scenario import DRAWN
from annotation.llm.gateway import ATTEMPTS, Gateway, HaltedError
from annotation.llm.guidance import Guide, Guides
from annotation.llm.judges import PHRASES, find_judge, has_practice_letters, judge_for, judge_models
from annotation.llm.model_judge import item_prompt
from annotation.llm.names import Model, is_model, shared_company
from annotation.play import driver
from annotation.play.plan import (
    MAX_RUNS,
    Entrant,
    Plan,
    choose,
    is_paid,
    must_choose,
    split_note,
    usual_judges,
)
from annotation.play.players import models_at, players_at, scripted_players, seated, take_seats
from annotation.play.protocol import in_force, scenario_in
from annotation.play.scoring import as_played
from annotation.play.seeds import peoples_rooms, seeds
from annotation.play.work import Expected, Job, Survey, notes_on, readings, spent_on
from annotation.scenarios import Loaded, load_scenario
from annotation.study import Study
from annotation.study.runs import Run, Seated, Terms


def rehearse(
    loaded: Loaded, options: Mapping[str, Any], version: str
) -> list[tuple[int, MoveNeeded | RatingsNeeded, Prompt]]:
    """Play a scripted run in memory, to list the prompts that a real run would send.

    Each comes with the number of the event that answers it, and with its need.
    """
    game, scenario = loaded.game, loaded.scenario
    scripts = list(game.scripts(scenario).values())
    if scenario.is_drawn(version):  # The last of them consults, as a model will.
        scripts.reverse()
    script = next(iter(scripts), None)
    if script is None:
        raise InputError(f"An estimate needs a scripted player, and '{scenario.name}' has none.")

    def judge(text: Text) -> Prompt:
        """Build the judge's prompt for a text."""
        return item_prompt(scenario.rubric.item("", text.body, text.facts, text.questions))

    state, number = game.start(scenario, version, 0, options), 0
    needs: list[tuple[int, MoveNeeded | RatingsNeeded, Prompt]] = []
    while True:
        number += 1
        if reply := game.reply(state):
            event = Event(number, RULES, reply.kind, reply.body)
        elif isinstance(need := game.needs(state), Finished):
            later = game.texts(state) if game.judging == "afterwards" else ()
            return needs + [(n, RatingsNeeded(t), judge(t)) for n, t in enumerate(later, number)]
        elif isinstance(need, MoveNeeded):
            view = game.view(state, need.seat)
            needs.append((number, need, game.prompt(view)))
            move = script.play(state if script.privileged else view, Draws(0))
            event = Event(number, need.seat, MOVE, move.model_dump(mode="json"))
        else:
            text = need.text
            needs.append((number, need, judge(text)))
            values = dict.fromkeys(text.questions, 0)
            event = Event(number, JUDGE, RATINGS, {"text": text.key, "values": values})
        state = game.apply(state, event)


@dataclass(frozen=True)
class Pairing:
    """One player, with any others at its table, under one judge."""

    player: str
    judge: str | None
    seats: Mapping[str, Seated] = field(compare=False)
    player_models: Mapping[str, Model] = field(compare=False)
    judge_models: tuple[Model, ...]
    same_company: bool

    @property
    def models(self) -> list[Model]:
        return [*self.player_models.values(), *self.judge_models]


def pair(loaded: Loaded, player: str, judge: str, plan: Plan, guides: Guides) -> Pairing:
    """Check a player and a judge against a plan, and build their pairing."""
    own, scorer = seated(player, loaded), judge_for(judge, loaded, guides)
    seats = take_seats(own, loaded, loaded.resolve_options(plan.options))
    same = [
        require_apart(one.player, judge, allowed=plan.allow_same_company) for one in seats.values()
    ]
    rates = tuple(judge_models(scorer, loaded) if scorer else ())
    return Pairing(own.player, scorer, seats, models_at(seats, loaded), rates, any(same))


def require_apart(player: str, judge: str, *, allowed: bool) -> bool:
    """Refuse a judge from its player's company unless `allowed`, and say whether it is one."""
    company = shared_company(player, judge)
    if company and not allowed:
        raise InputError(
            f"{judge} may not judge {player}: both are from {company}, and a judge may favour its "
            "own company's text.",
            command="Choose another judge, or allow it with --allow-same-company "
            "(allow_same_company in a plan), which is recorded.",
            page="Choose another judge.",
        )
    return company is not None


def _no_guides(number: int) -> Guide:
    """Raise InputError, as the look-up of guidance where there is no study."""
    raise InputError(f"Guidance {number} belongs to a study, and none is given.")


class Playing:
    """The batch work of playing a plan's missing runs."""

    kind = unit = "run"

    def __init__(
        self, plan: Plan, loaded: Loaded | None = None, study: Study | None = None
    ) -> None:
        """Check a plan, and pair each player with its judges.

        A paid model with no judge gets one from the `study`, and is refused without a study.
        """
        if study and not loaded:
            loaded = scenario_in(study, plan.scenario, plan.versions)
        self.loaded = loaded or load_scenario(plan.scenario)
        self.versions = list(dict.fromkeys(plan.versions or self.loaded.scenario.usual_versions))
        for version in self.versions:
            self.loaded.require_playable(version, plan.options)
        self.options = self.loaded.resolve_options(plan.options)
        self.title = f"runs of {self.loaded.scenario.name}"
        self.notices: list[str] = []
        entries = tuple(self._with_judges(study, plan, entry) for entry in plan.players)
        #: With every judge named, so that the stored batch goes on as it began.
        self.plan = plan.model_copy(update={"players": entries})
        self._require_rooms()
        guides = study.guides.get if study else _no_guides
        self.pairings = list(
            dict.fromkeys(
                pair(self.loaded, entry.player, judge, plan, guides)
                for entry in entries
                for judge in entry.judges
            )
        )
        if len(self.pairings) * len(self.versions) * plan.runs > MAX_RUNS * 2:
            raise InputError(f"A plan may have at most {MAX_RUNS * 2:,} runs in all.")
        self.models = list(dict.fromkeys(m for pairing in self.pairings for m in pairing.models))
        self.judges = {model for pairing in self.pairings for model in pairing.judge_models}
        self.notices += notes_on(self.models, plan)
        judged: dict[str, list[str]] = {}
        for one in (one for one in self.pairings if one.player_models and one.judge):
            judged.setdefault(one.player, []).append(str(one.judge))
        usual = usual_judges(study, self.loaded.scenario.name) if study and len(judged) > 1 else []
        self.notices += filter(None, [split_note(judged, usual)])
        self.notices += [
            f"{one.player} plays under the practice-grade phrase judge, so its runs are compared "
            "only with other such runs."
            for one in self.pairings
            if has_practice_letters(one.judge, self.loaded) and any(map(is_paid, one.models))
        ]
        self._rehearsal = cache(partial(rehearse, self.loaded, self.options))

    def _require_rooms(self) -> None:
        """Refuse a script that plays only drawn rooms, unless those are all that is asked for."""
        scripts = scripted_players(self.loaded)
        for name in (one.player for one in self.plan.players if one.player in scripts):
            if scripts[name].script.drawn and self.versions != [DRAWN]:
                raise InputError(
                    f"{name} plays only drawn rooms.",
                    command=f"Add --version {DRAWN}.",
                    page=f"Choose the version “{DRAWN}” alone.",
                )

    def _with_judges(self, study: Study | None, plan: Plan, entry: Entrant) -> Entrant:
        """Return a player with its judges: as named, from the protocol, or else by default."""
        if named := entry.judges or plan.judges:
            return Entrant(player=entry.player, judges=named)
        own, frozen = seated(entry.player, self.loaded), study and in_force(study)
        if frozen and self.loaded.hash in frozen.hashes.values() and is_model(own.player):
            planned = frozen.protocol.judges_of(own.player)
            if planned and not any(shared_company(own.player, judge) for judge in planned):
                self.notices.append(
                    f"As the protocol has it, {own.player} plays under {listed(planned)}."
                )
                return Entrant(player=entry.player, judges=tuple(planned))
        seats = take_seats(own, self.loaded, self.options)
        paid = any(map(is_paid, models_at(seats, self.loaded).values()))
        if not (paid and must_choose(study, self.loaded)):
            return Entrant(player=entry.player, judges=(PHRASES,))
        begun = [
            run
            for run in (study.runs.played_by(own.player) if study else ())
            if (run.scenario_hash, run.terms.seats, run.terms.options)
            == (self.loaded.hash, seats, self.options)
            and run.terms.version in self.versions
        ]
        usual = usual_judges(study, self.loaded.scenario.name) if study else []
        chosen = choose(seats, begun, usual, allow_same_company=plan.allow_same_company)
        self.notices.append(
            f"No judge was named, so {own.player} plays under {chosen.judge}, {chosen.why}."
        )
        return Entrant(player=entry.player, judges=(chosen.judge,))

    def survey(self, study: Study) -> Survey:
        """Count the plan's finished runs, and make a job for each of the others."""
        done, calls = 0, set()
        jobs: list[tuple[tuple[bool, int], Job]] = []
        drawn = {version: self._rooms(study, version) for version in self.versions}
        places = {seed: n for rooms in drawn.values() for n, seed in enumerate(rooms)}
        for pairing in self.pairings:
            for version, rooms in drawn.items():
                runs = self._runs(study, pairing, version, rooms)
                whole = self._whole(study, pairing, runs)
                done += len(whole)
                calls |= {(run.id, model.name) for run in runs for model in pairing.models}
                used = {run.terms.seed for run in runs}
                free = (seed for seed in rooms or count(self.plan.seed) if seed not in used)
                wanted = [(run.terms.seed, run.id) for run in runs if run.id not in whole]
                for seed, run_id in [
                    *wanted,
                    *((s, None) for s in islice(free, (len(rooms) or self.plan.runs) - len(runs))),
                ]:
                    terms = self._terms(pairing, version, seed)
                    job = Job(
                        partial(self._play, study, pairing, terms, [run_id]),
                        partial(self._expected, study, pairing, version, run_id),
                    )
                    jobs.append(((run_id is None, places.get(seed, seed)), job))
        # Begun runs first, then seed by seed, so that a batch that stops early is still balanced.
        jobs.sort(key=lambda entry: entry[0])
        return Survey(done, [job for _, job in jobs], spent_on(study, calls, in_play=True))

    def is_played(self, study: Study) -> bool:
        """Say whether every run is over. A refusal is an attempt, and need not be tried again."""
        refused = study.calls.refused(ATTEMPTS)
        for version in self.versions:
            rooms = self._rooms(study, version)
            for pairing in self.pairings:
                runs = self._runs(study, pairing, version, rooms)
                over = self._whole(study, pairing, runs) | {r.id for r in runs if r.id in refused}
                if len(over) < (len(rooms) or self.plan.runs):
                    return False
        return True

    def _rooms(self, study: Study, version: str) -> list[int]:
        """List the drawn version's seeds: the plan's rooms, and any that a person drew."""
        if not self.loaded.scenario.is_drawn(version):
            return []
        own = islice(seeds(study.secret(), self.plan.seed, drawn=True), self.plan.runs)
        return list(dict.fromkeys([*own, *peoples_rooms(study, self.loaded, self.options)]))

    def _whole(self, study: Study, pairing: Pairing, runs: Sequence[Run]) -> set[str]:
        """Return the ids of the finished runs, except those whose judge failed afterwards."""
        finished = [run for run in runs if run.finished_at]
        if not (pairing.judge_models and self.loaded.game.judging == "afterwards"):
            return {run.id for run in finished}
        scores = driver.scores_of(study, list(map(as_played, finished)))
        return {one.run for one, score in scores.items() if score["ratings"] or not score["texts"]}

    def _terms(self, pairing: Pairing, version: str, seed: int) -> Terms:
        return Terms(
            version, seed, pairing.seats, pairing.judge, self.options, pairing.same_company
        )

    def _runs(
        self, study: Study, pairing: Pairing, version: str, rooms: Sequence[int]
    ) -> list[Run]:
        """List the stored runs that count toward a pairing's target in one version."""
        runs = [
            run
            for run in study.runs.played_by(pairing.player)
            if run.scenario_hash == self.loaded.hash
            and replace(run.terms, same_company=pairing.same_company)
            == self._terms(pairing, version, run.terms.seed)
        ]
        if rooms:
            by_seed = {r.terms.seed: r for r in sorted(runs, key=lambda r: bool(r.finished_at))}
            return [by_seed[seed] for seed in rooms if seed in by_seed]
        return sorted(runs, key=lambda run: run.finished_at is None)[: self.plan.runs]

    async def _play(
        self,
        study: Study,
        pairing: Pairing,
        terms: Terms,
        opened: list[str | None],
        gateway: Gateway,
    ) -> str | None:
        """Open or resume a run and play it out. Return why it failed, or None.

        `opened` holds the run's id once it has one, for the next overnight wave.
        """
        players = players_at(terms.seats, self.loaded, gateway)
        judge = (
            find_judge(pairing.judge, self.loaded, gateway, study.guides.get)
            if pairing.judge
            else None
        )
        run_id = opened[0] = opened[0] or driver.open_run(study, self.loaded, terms).run.id
        try:
            play = await driver.advance(study, run_id, players, judge)
        except HaltedError:
            study.runs.discard_if_unplayed(run_id)
            raise
        if play.unrated:
            gateway.notify(
                f"{play.unrated}. A game that had ended keeps its outcome, and lacks only the "
                "measures that need a judge. The same command asks the judge again."
            )
        return play.run.failure

    def _expected(
        self, study: Study, pairing: Pairing, version: str, run_id: str | None
    ) -> Sequence[Expected]:
        """List the model calls that a run has yet to make, for an estimate of cost."""
        if not pairing.models:
            return []
        played = study.runs.last_event(run_id) if run_id else 0
        calls = []
        for number, need, prompt in self._rehearsal(version):
            if number <= played:
                continue
            if isinstance(need, RatingsNeeded):
                text, rubric = need.text, self.loaded.scenario.rubric
                item = rubric.item("", text.body, text.facts, text.questions)
                calls += readings(pairing.judge_models, [item], study.guides.get)
            elif model := pairing.player_models.get(need.seat):
                calls.append(Expected(model, False, prompt))
        return calls
