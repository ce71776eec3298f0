"""A study's results: its scored runs, grouped into sets that can be compared fairly."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from statistics import fmean
from typing import Any

from annotation.analysis.in_force import InForce, judges_in_force
from annotation.analysis.panel import Panel, panel_of
from annotation.analysis.scored import (
    JUDGED_BY,
    KINDS,
    PEOPLE,
    SETTING,
    Kind,
    Pool,
    ScoredRun,
    attempts,
    in_play,
    pool,
    scored_runs,
)
from annotation.analysis.verdict import Verdict, verdicts, worst_verdict
from annotation.core.base import Analysis, Measure, Played, labelled
from annotation.core.data import content_hash
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.core.prose import listed
from annotation.core.scenario import DRAWN, Published
from annotation.llm.costs import Spending
from annotation.llm.guidance import Guide
from annotation.llm.judges import (
    PHRASES,
    has_practice_letters,
    is_practice_grade,
    judge_label,
)
from annotation.llm.names import guides_in
from annotation.people.baseline import Standing
from annotation.scenarios import DEFAULT_SCENARIO, Loaded, load_scenario, shipped
from annotation.stats.clustered import share
from annotation.stats.estimate import Estimate
from annotation.stats.excess import Answer
from annotation.study import Study
from annotation.study.file import SECRET, TRUTH
from annotation.study.snapshots import Edition
from annotation.study.tuning import SealedTest

_setting_of = attrgetter(*SETTING)
_terms_of = attrgetter("loaded.scenario.game", "options", "practice_letters", "is_drawn")


@dataclass(frozen=True)
class Comparison:
    """The runs, by player, that share a scenario, options, judge and rubric, each run once.

    A league (one table of all the players of a scenario and its options) is one too. Where a
    league's players have no judge in common, `judge` is the commonest.
    """

    #: Names these terms in an address or a file's name.
    key: str
    loaded: Loaded
    judge: str | None
    rubric_number: int
    options: Mapping[str, Any]
    #: Whether the phrase judge drove the letters of all these runs. If not, it drove none.
    practice_letters: bool
    players: Sequence[Pool]
    #: People's runs that count, and would be here if they had this judge and rubric.
    lacking: int
    #: People's runs that count, and can never be here, since the other kind of judge drove them.
    apart: int
    #: Models' and scripts' runs under these terms that a fault left with no outcome.
    failed: int
    #: What the study's raters have made of the outcomes.
    panel: Panel
    verdicts: Sequence[Verdict]
    #: In a league, the players who have begun and have no finished run.
    absent: Sequence[Pool] = ()
    #: Its name, where runs were played on several contents under the scenario's one name.
    edition: str | None = None
    #: Whether its judge is the one in force for its scenario.
    in_force: bool = False

    @property
    def name(self) -> str:
        return self.loaded.scenario.name + (f" ({self.edition})" if self.edition else "")

    @property
    def of_outputs(self) -> bool:
        """Whether the runs are imported outputs, and the players their authors."""
        return self.loaded.game.judging == "on file"

    @property
    def is_drawn(self) -> bool:
        """Whether the runs are in randomly drawn rooms, which are never pooled with fixed ones."""
        return self.players[0].first.is_drawn if self.players else False

    @property
    def setting(self) -> str:
        """A label that names the scenario and its options."""
        return self.name + (", drawn rooms" if self.is_drawn else "") + in_words(self.options)

    def yardsticks(self, measure: Measure) -> dict[str, Estimate]:
        """Return, by name, what the game's reference scripts score in the rooms played here."""
        rooms = list({one.room for one in self.runs if one.room is not None and not one.stand_in})
        scenario, game = self.loaded.scenario, self.loaded.game
        scores = [game.yardsticks(scenario, room) for room in rooms if measure.is_score]
        names = scores[0] if scores else ()
        return {f"script/{name}": share([one[name] for one in scores], rooms) for name in names}

    @cached_property
    def latecomers(self) -> dict[str, tuple[str, str]]:
        """The first and last day of each player who began after the first models had ended."""
        days = {p.label: sorted(o.run.started_at[:10] for o in p.runs) for p in self.players}
        machines = [days[p.label] for p in self.players if p.kind in {"model", "script"}]
        if not machines or self.of_outputs:
            return {}
        began = min(own[0] for own in machines)
        ended = max(own[-1] for own in machines if own[0] == began)
        return {label: (own[0], own[-1]) for label, own in days.items() if own[0] > ended}

    @cached_property
    def judges(self) -> list[str | None]:
        """The judges that scored these runs, the commonest first."""
        return [judge for judge, _ in Counter(one.judge for one in self.runs).most_common()]

    @property
    def title(self) -> str:
        judged = f", judge {judge_label(self.judge)}, rubric {self.rubric_number}"
        if len(self.judges) > 1:
            judged = f", judges {listed(map(judge_label, self.judges))}"
        elif self.practice_letters:
            judged += "" if self.judge == PHRASES else f", played under {judge_label(PHRASES)}"
        elif has_practice_letters(self.judge, self.loaded):
            judged += ", played under model judges"
        rooms = ", drawn rooms" if self.is_drawn else ""
        return f"{self.name}{rooms}{judged if self.judge else ''}{in_words(self.options)}"

    @cached_property
    def runs(self) -> list[ScoredRun]:
        return [one for player in self.players for one in player.runs]

    @cached_property
    def reported(self) -> list[Measure]:
        """The measures that the game reports, each aggregated as these runs need."""
        reported = self.loaded.reported(DRAWN if self.is_drawn else None)
        return [m.over(one.measures[m.name] for one in self.runs) for m in reported]

    @cached_property
    def measures(self) -> list[Measure]:
        """The game's headline measure, and then each other one that applies to any run here."""
        first, *rest = self.reported
        return [first, *(m for m in rest if any(one.values(m) for one in self.players))]

    @cached_property
    def versions(self) -> list[str]:
        played = {one.version for one in self.runs}
        return [version for version in self.loaded.scenario.all_versions if version in played]

    @property
    def cuts(self) -> list[str | None]:
        """The ways to slice the results: each version, then None for all if there are several."""
        return [*self.versions, *([None] if len(self.versions) > 1 else [])]

    @property
    def first_cut(self) -> str | None:
        """The version to show by default: the first that people played, or else the first."""
        return next((v for v in self.cuts if self.of_kind("people", v)), self.cuts[0])

    def measure(self, name: str | None) -> Measure:
        """Return the measure of this name, or else the game's headline measure."""
        return next((one for one in self.reported if one.name == name), self.reported[0])

    def playing(self, version: str | None) -> list[Pool]:
        """Return each player's runs of a version (None for all), omitting players with none."""
        return [own for one in self.players if (own := one.of_version(version)).runs]

    def of_kind(self, kind: Kind, version: str | None = None) -> list[Pool]:
        """Return the runs of a version for each player of one kind, such as "model"."""
        return [one for one in self.playing(version) if one.kind == kind]

    def panel_on(self, measure: Measure) -> Panel | None:
        """Return the panel if it checks this measure and has settled any run here, else None."""
        read = any(self.panel.reading(one.run.id).outcome is not None for one in self.runs)
        checked = read and (measure.is_score or measure.name == self.loaded.game.reported[0].name)
        return self.panel.for_judge(self.judge) if checked else None

    @cached_property
    def verdict(self) -> Answer:
        """The worst audit verdict among these runs' judges: failed, open or cleared."""
        judges = {(one.run.scenario, one.judge) for one in self.runs if one.rests_on_scores}
        found = [
            next((v for v in self.verdicts if name in v.scenarios and v.judge == judge), None)
            for name, judge in judges
        ]
        worst = worst_verdict(filter(None, found))
        return worst.answer if worst and (all(found) or worst.answer == "failed") else "open"

    def cut_label(self, version: str | None) -> str:
        """Name a slice of the results, such as "both versions" or "drawn rooms"."""
        if self.of_outputs:
            return "all outputs"
        if self.is_drawn:
            return "drawn rooms"
        if version is None and len(self.versions) > 1:
            return "both versions" if len(self.versions) == 2 else "all versions"
        return f"{version or self.versions[0]} version"


@dataclass(frozen=True)
class Findings:
    """All that the Results page, the terminal and the report show of a study's runs."""

    scored: Sequence[ScoredRun]
    #: The one that best answers the study's question comes first.
    comparisons: Sequence[Comparison]
    #: By scenario name, another study's figures.
    published: Mapping[str, Published]
    #: On every call made for these runs: by players, by judges in play, and by judges later.
    spent: Mapping[str, Spending]
    panel: Panel
    #: By number, the guidance of any judge here, and every test on the sealed half.
    guides: Mapping[int, Guide]
    tests: Sequence[SealedTest]
    verdicts: Sequence[Verdict] = ()
    #: In a rehearsal, whether each run whose result rests on scores truly passed.
    truth: Mapping[str, bool] = field(default_factory=dict)
    #: By scenario name, the judge that its results are shown by.
    in_force: Mapping[str, InForce] = field(default_factory=dict)
    #: By run and question, the mean of people's answers, for outputs that have no pass rule.
    by_people: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    #: What its drawn rooms come from, once it has any. It is never shown.
    secret: str = field(default="", repr=False)

    def true_mean(self, runs: Sequence[ScoredRun], measure: Measure) -> float:
        """Return these runs' true mean score or pass rate, which a simulated study knows."""
        return fmean(
            (self.truth.get(one.run.id, one.passed) if one.rests_on_scores else one.passed)
            * (one.score_if_passed if measure.is_score else 1)
            for one in runs
        )

    @cached_property
    def standings(self) -> list[Standing]:
        """For each run by a person, whether and how it counts toward the human baseline."""
        return [one.standing for one in in_play(self.scored) if one.standing]

    @cached_property
    def leagues(self) -> list[Comparison]:
        """One table of all players for each scenario and set of options, the main one first."""
        settings, begun = defaultdict(list), defaultdict[object, list[Pool]](list)
        for one in self.comparisons:
            settings[_setting_of(one.runs[0])].append(one)
        for player in pool(in_play(attempts(self.scored)), *SETTING, "player"):
            begun[_setting_of(player.first)] += [player] if not player.runs else []
        found = (_league(own, begun[setting]) for setting, own in settings.items())
        return sorted(found, key=_relevance, reverse=True)

    @property
    def cases(self) -> list[Comparison]:
        """The main league, and that of each other scenario of its game on the same terms."""
        first: dict[str, Comparison] = {}
        for one in self.leagues:
            if _terms_of(one) == _terms_of(self.leagues[0]):
                first.setdefault(one.loaded.scenario.name, one)
        return list(first.values())

    def league_of(
        self, scenario_hash: str, options: Mapping[str, Any], versions: Sequence[str] = ()
    ) -> Comparison | None:
        """Find the league of a scenario and options: of drawn rooms if `versions` names them."""
        own = (
            one
            for one in self.leagues
            if one.loaded.hash == scenario_hash
            and one.is_drawn == any(map(one.loaded.scenario.is_drawn, versions))
        )
        return next(
            (one for one in own if one.options == one.loaded.resolve_options(options)), None
        )

    @property
    def conditions(self) -> list[Comparison]:
        """The leagues, and then each single judge's comparison that is not itself a league."""
        keys = {one.key for one in self.leagues}
        return [*self.leagues, *(one for one in self.comparisons if one.key not in keys)]

    @property
    def choices(self) -> list[Comparison]:
        """The leagues, and then each comparison that has scored runs which no league shows."""
        shown = {id(run) for one in self.leagues for run in one.runs}
        others = (one for one in self.comparisons if not shown.issuperset(map(id, one.runs)))
        return [*self.leagues, *others]

    @cached_property
    def analyses(self) -> dict[str, Sequence[Analysis]]:
        """Each game's own analyses of the runs as they were played, by scenario hash."""
        pools = defaultdict(list)
        for one in pool(in_play(self.scored), *SETTING, *JUDGED_BY, "version", "player"):
            if one.runs and one.kind != "practice":
                pools[one.first.loaded.hash].append(list(map(_played, one.runs)))
        scenarios = {found.loaded.hash: found.loaded for found in self.comparisons}
        return {
            key: loaded.game.analyses(loaded.scenario, labelled(pools[key])) if pools[key] else []
            for key, loaded in scenarios.items()
        }


def findings(study: Study, scenario: str | None = None, measure: str | None = None) -> Findings:
    """Gather a study's results, for one scenario or all. Raise InputError for an unknown name."""
    runs = study.runs.all()
    known = sorted({*shipped(), *(run.scenario for run in runs)})
    if scenario is not None and scenario not in known:
        raise InputError(f"There is no scenario '{scenario}'. Choose from: {', '.join(known)}.")
    chosen = {run.id: run for run in runs if scenario in {None, run.scenario}}
    spent: dict[str, Spending] = defaultdict(Spending)
    for tally in study.calls.tallies():
        if tally.run in chosen:
            judges = "judges in play" if tally.in_play else "later judging"
            spent[judges if tally.judging else "players"] += tally.spending
    if len(chosen) == len(runs):
        rest = study.calls.spent() - sum(spent.values(), Spending())
        spent |= (
            {"trial calls and other work": rest}
            if rest.calls or rest.unknown or rest.known > 1e-9
            else {}
        )
    # A verdict is the same whichever scenario is asked about, so it takes all of the runs.
    everything = scored_runs(study, runs if study.rounds.all() else chosen.values())
    scored, panel = [one for one in everything if one.run.id in chosen], panel_of(study, everything)
    judged = [v for v in verdicts(study, everything, panel) if scenario in {None, *v.scenarios}]
    in_force = {k: v for k, v in judges_in_force(study).items() if scenario in {None, k}}
    adopted = {(name, one.judge) for name, one in in_force.items() if one.adopted_at}
    judged.sort(key=lambda v: adopted.isdisjoint((name, v.judge) for name in v.scenarios))
    found = comparisons(scored, panel, judged, study.snapshots.editions(), in_force)
    measures = {m.name: m for one in found for m in one.reported}
    if measures and measure not in {None, *measures}:
        raise InputError(f"There is no measure '{measure}'. Choose from: {', '.join(measures)}.")
    default = scenario if scenario is not None and scenario in shipped() else DEFAULT_SCENARIO
    scenarios = [one.loaded.scenario for one in reversed(found)]
    if not (scenarios or study.is_for_outputs):
        scenarios = [load_scenario(default).scenario]
    published = {
        s.name: s.published for s in scenarios if s.published and scenario in {None, s.name}
    }
    tests = [one for one in study.halves.tests() if scenario in {None, one.scenario}]
    used = {n for one in scored for n in guides_in(one.judge)}
    guides = {one.number: one.guide for one in study.guides.all() if one.number in used}
    truth = json.loads(study.setting(TRUTH) or "{}")
    return Findings(
        *(scored, found, published, dict(spent), panel, guides, tests, judged, truth, in_force),
        _by_people(study, scored),
        study.setting(SECRET) or "",
    )


def _by_people(study: Study, scored: Sequence[ScoredRun]) -> dict[str, dict[str, float]]:
    """Return the raters' mean answers, by run and question, on outputs that have no pass rule.

    Only the answers to a question's latest answered wording count.
    """
    runs = {o.run.id for o in scored if o.is_output and not o.loaded.scenario.rubric.passes}
    if not runs:
        return {}
    items = {item.id: str(item.run) for item in study.items.wholes_of(runs)}
    ages = {one.hash: (age, one.id) for age, one in enumerate(study.snapshots.questions())}
    given: dict[tuple[str, int, str], list[int]] = defaultdict(list)
    for one in study.ratings.by_panel():
        if one.item in items and one.answer.value is not None:
            given[items[one.item], *ages[one.question]].append(one.answer.value)
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for (run, _, question), values in sorted(given.items()):
        found[run][question] = fmean(values)
    return dict(found)


def comparisons(
    scored: Sequence[ScoredRun],
    panel: Panel,
    judged: Sequence[Verdict],
    editions: Mapping[str, Edition],
    in_force: Mapping[str, InForce] | None = None,
) -> list[Comparison]:
    """Group runs by scenario, options, judge and rubric, the most informative group first."""
    wanted = {(scenario, one.judge) for scenario, one in (in_force or {}).items()}
    found = (
        replace(one, in_force=(one.loaded.scenario.name, one.judge) in wanted)
        for one in _comparisons(attempts(scored), panel, judged, editions)
    )
    return sorted(found, key=_relevance, reverse=True)


def _comparisons(
    scored: Sequence[ScoredRun],
    panel: Panel,
    judged: Sequence[Verdict],
    editions: Mapping[str, Edition],
) -> Iterator[Comparison]:
    terms_of = attrgetter(*SETTING, *JUDGED_BY)
    # A key is in addresses, so a fixed version's must not change.
    key_of = attrgetter(*(name for name in (*SETTING, *JUDGED_BY) if name != "is_drawn"))
    everyone = (one for one in pool(scored, *SETTING, "player") if one.kind == "people")
    people = {_setting_of(one.first): len(one.finished.runs) for one in everyone}
    rows = defaultdict(list)
    played = Counter({one.run.scenario_hash: one.run.scenario for one in scored}.values())
    for one in pool(scored, *SETTING, *JUDGED_BY, "player"):
        rows[terms_of(one.first)].append(one)
    for terms, pools in rows.items():
        first, players = pools[0].first, [one for one in pools if one.runs]
        present = sum(len(one.finished.runs) for one in players if one.kind == "people")
        other_letters = (
            first.run.scenario_hash,
            first.options,
            not first.practice_letters,
            first.is_drawn,
        )
        if players:
            yield Comparison(
                key=content_hash(terms if first.is_drawn else key_of(first))[:8],
                loaded=first.loaded,
                judge=first.judge,
                rubric_number=first.rubric_number,
                options=first.run.terms.options,
                practice_letters=first.practice_letters,
                players=sorted(players, key=lambda one: (KINDS.index(one.kind), one.label)),
                lacking=people.get(_setting_of(first), 0) - present,
                apart=people.get(other_letters, 0),
                failed=_failed(pools),
                panel=panel,
                verdicts=judged,
                edition=editions[first.run.scenario_hash].name
                if played[first.run.scenario] > 1
                else None,
            )


def _league(readings: Sequence[Comparison], absent: Sequence[Pool]) -> Comparison:
    """Merge one setting's comparisons, given best first, into one table of all its players.

    A judge is common to all only if no other has read more of any player's runs, so a rejudging
    that is half done costs nobody their runs. The phrase judge never replaces a model.
    """
    sound = [
        one
        for one in readings
        if not is_practice_grade(one.judge) or any(not run.is_rejudged for run in one.runs)
    ]
    read = defaultdict(list)
    for one in sound:
        for player in one.players:
            read[player.label].append((one.key, player))
    most = {label: max(len(player.runs) for _, player in own) for label, own in read.items()}
    people = {run.run.id for _, player in read.get(PEOPLE, ()) for run in player.runs}
    most |= {PEOPLE: len(people)} if people else {}

    def covered(one: Comparison) -> int:
        return sum(len(p.runs) == most[p.label] for p in one.players if p.kind != "practice")

    main, players = max(sound, key=covered), []
    for own in read.values():
        pools = [player for _, player in sorted(own, key=lambda pair: pair[0] != main.key)]
        if pools[0].first.standing:
            runs = {run.run.id: run for player in reversed(pools) for run in player.runs}
            pools = pools[:1] if len(runs) == len(pools[0].runs) else [Pool(list(runs.values()))]
        players.append(max(pools, key=lambda player: len(player.runs)))
    if all(any(player is one for one in main.players) for player in players):
        return replace(main, absent=absent, failed=main.failed or _failed(absent))
    return replace(
        main,
        key=content_hash([one.key for one in sound])[:8],
        players=sorted(players, key=lambda one: (KINDS.index(one.kind), one.label)),
        lacking=0,
        failed=_failed([*players, *absent]),
        absent=absent,
    )


def _failed(players: Sequence[Pool]) -> int:
    return sum(len(one.failed) for one in players)


def _relevance(found: Comparison) -> tuple[int, ...]:
    """Return a sort key that is highest for the comparison which best answers the study."""
    people, models = bool(found.of_kind("people")), bool(found.of_kind("model"))
    sound = not (is_practice_grade(found.judge) or found.practice_letters)
    return (
        models and sound,
        people and models,
        people,
        len(found.runs),
        found.rubric_number,
        found.in_force,
    )


def _played(one: ScoredRun) -> Played:
    terms, details = one.run.terms, one.score["details"] if one.score else {}
    how = (one.player, one.version, terms.options, terms.seed)
    return Played(*how, one.measures, details, one.judge, one.rubric_number)
