"""A study's questions, each answered in a sentence with a chart.

They are the frozen protocol's, by its own contrasts, or else those that the data allows.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from annotation.analysis.scored import PEOPLE, Pool, ScoredRun
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.llm.names import is_model
from annotation.play.protocol import ALL, EACH, QUESTIONS, Aim, Change, Frozen, People, in_force
from annotation.reports import judge_answers
from annotation.reports.agreement.study_report import StudyAgreement, latest_agreement
from annotation.reports.blocks import Answer
from annotation.reports.comparison.choosing import natural_pairs
from annotation.reports.comparison.contrasts import (
    Compared,
    compare,
    contrast_json,
    gap_in_words,
    level,
    observe,
)
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.comparison.gathering import Comparison, Findings
from annotation.reports.comparison.league import by_panel, league_chart, standing
from annotation.reports.comparison.ranking import Ranked, some
from annotation.reports.naming import readable_names
from annotation.reports.wording import head_count
from annotation.stats.contrast import Contrast, Observed, contrast
from annotation.study import Study

#: Without a protocol, so many other conditions are set against the first.
_CHANGES = 2
_LEAD = {"higher": "Yes. ", "lower": "No. "}
_NO_PROOF = "That does not show that they are equal."


@dataclass(frozen=True)
class Scope:
    """The runs that a question is asked of."""

    #: One for each case.
    leagues: Sequence[Comparison]
    rivals: Sequence[str]
    #: Seeds from this on are for choosing the best models, and are not tested against people.
    spare: float = float("inf")

    def runs(self, league: Comparison, label: str, version: str | None) -> list[ScoredRun]:
        return [run for one in league.playing(version) if one.label == label for run in one.runs]


def governing(study: Study, scenario: str | None) -> Frozen | None:
    """A protocol is of a whole study, so a report on one scenario of several is outside it."""
    others = scenario and any(run.scenario != scenario for run in study.runs.all())
    return None if others else in_force(study)


def answered(
    study: Study,
    found: Findings,
    frozen: Frozen | None,
    measure: str | None = None,
    *,
    wait: bool = True,
) -> list[Answer]:
    """Unless you `wait`, those on the judge may be a little behind the latest ratings."""
    return answers(found, latest_agreement(study, wait=wait)[0], frozen, measure)


def model_names(found: Findings, *more: str) -> dict[str, str]:
    """What a reader calls each model that played or judged, and any `more`."""
    used = {name for one in found.scored for name in (one.run.player, one.judge) if name}
    return readable_names(sorted(filter(is_model, {*used, *more})))


def answers(
    found: Findings, agreement: StudyAgreement, frozen: Frozen | None, measure: str | None = None
) -> list[Answer]:
    """A protocol's questions keep their own measures, whatever `measure` is."""
    if frozen:
        return list(_planned(found, agreement, frozen))
    return [*_unplanned(found, measure), *judge_answers.allowed(found, agreement)]


def _planned(found: Findings, agreement: StudyAgreement, frozen: Frozen) -> Iterator[Answer]:
    protocol, questions = frozen.protocol, frozen.protocol.questions
    leagues = [found.league_of(one, protocol.options) for one in frozen.case_hashes]
    scope = Scope([one for one in leagues if one], protocol.models)
    if aim := questions.people:
        yield people(
            replace(scope, spare=protocol.seed + protocol.runs) if aim.best else scope, aim
        )
    if questions.best:
        yield best(scope, questions.best)
    if change := questions.change:
        options = protocol.options if change.options is None else change.options
        other = found.league_of(frozen.hashes[change.scenario or protocol.scenario], options)
        yield _change(other, leagues[0], change, protocol.models)
    if questions.judge:
        yield judge_answers.trust(found, agreement)
    if questions.cheap:
        yield judge_answers.cheap(agreement)


def _unplanned(found: Findings, name: str | None) -> Iterator[Answer]:
    if not found.leagues:
        return
    main = found.leagues[0]
    rivals = main.of_kind("model") or main.of_kind("script")
    scope, measure = Scope([main], [one.label for one in rivals]), main.measure(name).name
    if rivals and main.of_kind("people"):
        yield people(scope, People(measure=measure))
    if len(rivals) > 1:
        yield best(scope, Aim(measure=measure))
    for first, second in natural_pairs(found)[:_CHANGES]:
        yield _compared(compare(first, second, measure))


def waiting(key: str, why: str) -> Answer:
    return Answer(key, QUESTIONS[key], f"This cannot be answered yet. {why}")


def _measure(scope: Scope, aim: Aim) -> Measure:
    return min(
        (one.measure(aim.measure) for one in scope.leagues), key=lambda m: m.aggregate == "rate"
    )


def _where(scope: Scope, version: str | None) -> str:
    cases = [count(len(scope.leagues), "case")] * (len(scope.leagues) > 1)
    several = version or len(scope.leagues[0].versions) > 1
    return ", ".join([*cases, *[scope.leagues[0].cut_label(version)] * bool(several)])


def people(scope: Scope, aim: People) -> Answer:
    if not any(one.of_kind("people", aim.version) for one in scope.leagues):
        return waiting("people", "No run by a person counts.")
    measure, groups = _measure(scope, aim), _groups(scope, aim)
    if not groups:
        return waiting("people", "The runs to choose the best models on are not all played.")
    panel = all(by_panel(one, measure, None) for one in scope.leagues)
    panel = panel and any(by_panel(one, measure, aim.version) for one in scope.leagues)
    found, heads, judges = _against(scope, aim, groups, panel=panel)
    if not found:
        return waiting("people", "No model has a run to set beside the people's.")
    headline = measure.name == scope.leagues[0].reported[0].name
    is_model = any(one.of_kind("model") for one in scope.leagues)
    sentence = (
        _each(measure, found)
        if len(groups) > 1
        else _pooled(measure, found, groups, headline=headline)
    )
    first = next(iter(found.values()))
    where = ", ".join(filter(None, [_where(scope, aim.version), "by the panel" * panel]))
    notes = [f"{count(first.first.n, 'run')} by {head_count(heads)}{f'; {where}' * bool(where)}."]
    if len(groups) == 1:
        [labels] = groups.values()
        named = f" of {listed(labels)}" if aim.best or aim.against != (ALL,) else ""
        chosen = ", which were chosen on other runs" * bool(aim.best)
        notes.append(f"Against them, {count(first.second.n, 'run')}{named}{chosen}.")
    if not aim.version and len(scope.leagues[0].versions) > 1:
        notes.append("Both sides are weighted to the same mix of versions.")
    if panel and len(groups) == 1:
        [judged] = _against(scope, aim, groups, panel=False)[0].values()
        notes.append(f"By the judge alone: {_levels(measure, judged)}.")
    elif len(judges) > 1 and not panel:
        notes.append("Some had another judge, which may account for part of the gap.")
    figures = {PEOPLE: first.first} | {label: one.second for label, one in found.items()}
    is_rate, title = measure.aggregate == "rate", f"{measure.label}: people and the others"
    axis = measure.label + ", by the panel" * panel
    chart = interval_chart("people", title, axis, figures, percent=is_rate, apart=[PEOPLE])
    data = {
        "measure": measure.name,
        "version": aim.version,
        "by_panel": panel,
        "contrasts": [{"against": groups[k], **contrast_json(one)} for k, one in found.items()],
    }
    asks = QUESTIONS["people"] if is_model else "Do people beat the scripts?"
    return Answer("people", asks, sentence, " ".join(notes), chart, data)


def _groups(scope: Scope, aim: People) -> dict[str, Sequence[str]]:
    """By what each group is called, its players."""
    if aim.against == (EACH,):
        return {label: [label] for label in scope.rivals}
    played = {
        one.label: one.kind for league in scope.leagues for one in league.playing(aim.version)
    }
    named = scope.rivals if aim.against == (ALL,) else aim.against
    labels = _chosen(scope, aim) if aim.best else [one for one in named if one in played] or named
    if len(labels) < 2:
        return dict.fromkeys(labels, labels)
    kind = count(len(labels), played.get(labels[0], "model"))
    return {f"The {'best ' * bool(aim.best)}{kind}": labels}


def _chosen(scope: Scope, aim: People) -> list[str]:
    """On the spare runs alone. A tie goes to the one that the protocol names first."""
    measure, means = _measure(scope, aim), {}
    for label in scope.rivals:
        runs = (run for one in scope.leagues for run in scope.runs(one, label, aim.version))
        if values := Pool([run for run in runs if run.run.terms.seed >= scope.spare]).values(
            measure
        ):
            means[label] = fmean(values)
    played = {one.label for league in scope.leagues for one in league.playing(aim.version)}
    if played & set(scope.rivals) - means.keys():
        return []
    return sorted(means, key=lambda label: -means[label])[: aim.best]


def _against(
    scope: Scope, aim: People, groups: Mapping[str, Sequence[str]], *, panel: bool
) -> tuple[dict[str, Contrast], int, set[str | None]]:
    """People against each group that has runs; how many people that is; and whose scores."""
    measure, judges = _measure(scope, aim), set()
    seen: dict[int, list[Observed]] = defaultdict(list)
    for league in scope.leagues:
        sides = [scope.runs(league, PEOPLE, aim.version)]
        for labels in groups.values():
            runs = (run for label in labels for run in scope.runs(league, label, aim.version))
            sides.append([run for run in runs if run.run.terms.seed < scope.spare])
        judges |= {run.judge for side in sides for run in side}
        for place, own in enumerate(observe(league, sides, measure, panel=panel)):
            seen[place] += own
    is_rate = measure.aggregate == "rate"
    found = {
        label: contrast(seen[0], seen[place], is_rate=is_rate, comparisons=len(groups))
        for place, label in enumerate(groups, 1)
    }
    tested = {label: one for label, one in found.items() if one.difference.value is not None}
    return tested, len({one.cluster for one in seen[0]}), judges


def _levels(measure: Measure, found: Contrast) -> str:
    return f"{level(measure, found.first.value)} against {level(measure, found.second.value)}"


def _pooled(
    measure: Measure,
    found: Mapping[str, Contrast],
    groups: Mapping[str, Sequence[str]],
    *,
    headline: bool,
) -> str:
    """Only of a game's `headline` measure is higher known to be better."""
    [(label, one)] = found.items()
    rivals = label if len(groups[label]) == 1 else f"t{label[1:]} together"
    figures = f"{_levels(measure, one)}, {gap_in_words(measure, one.difference)}"
    if not one.difference.clear:
        return (
            f"These runs cannot tell people from {rivals}. On “{measure.label}”, people stand at "
            f"{figures}. {_NO_PROOF}"
        )
    way = "higher" if (one.difference.value or 0) > 0 else "lower"
    return (
        f"{_LEAD[way] * headline}People are clearly {way} than {rivals} on “{measure.label}”: "
        f"{figures}."
    )


def _each(measure: Measure, found: Mapping[str, Contrast]) -> str:
    sides = defaultdict(list)
    for label, one in found.items():
        way = "higher" if (one.difference.value or 0) > 0 else "lower"
        sides[f"are clearly {way} than" if one.difference.clear else "cannot be told from"].append(
            label
        )
    own = level(measure, next(iter(found.values())).first.value)
    said = listed(f"{side} {some(labels, 'and')}" for side, labels in sorted(sides.items()))
    return f"At {own} on “{measure.label}”, people {said}."


def best(scope: Scope, aim: Aim) -> Answer:
    if not scope.leagues:
        return waiting("best", "No model has finished a run.")
    league, measure = _merged(scope), _measure(scope, aim)
    ranked = standing(league, measure, aim.version).rows
    rows = [row for row in ranked if row.label in scope.rivals and row.letters]
    if len(rows) < 2:
        return waiting("best", "It takes two models with finished runs.")
    (top, *rest), kind = (
        rows,
        next(one.kind for one in league.players if one.label == rows[0].label),
    )
    near = [row for row in rest if set(row.letters) & set(top.letters)]
    panel = bool(by_panel(league, measure, aim.version))
    said = _standing_in_words(measure, kind, top, near, [row for row in rest if row not in near])
    where = ", ".join(filter(None, [_where(scope, aim.version), "by the panel" * panel]))
    note = f"{count(len(rows), kind)}{f'; {where}' * bool(where)}."
    note += " Not all had the same judge." * (len(league.judges) > 1 and not panel)
    data = {
        "measure": measure.name,
        "version": aim.version,
        "by_panel": panel,
        "highest": top.label,
    }
    asks = QUESTIONS["best"].replace("model", kind)
    return Answer(
        "best",
        asks,
        said,
        note,
        league_chart(league, measure, aim.version),
        {**data, "not_told_from": [row.label for row in near]},
    )


def _standing_in_words(
    measure: Measure, kind: str, top: Ranked, near: Sequence[Ranked], lower: Sequence[Ranked]
) -> str:
    def named(rows: Sequence[Ranked], others: str) -> str:
        if len(rows) < 3:
            return listed(f"{row.label} ({level(measure, row.estimate.value)})" for row in rows)
        return f"{others} {len(rows)} (who score {_span(measure, rows)})"

    at = f"on “{measure.label}”, at {level(measure, top.estimate.value)}"
    if not near:
        return f"{top.label} is highest {at}, and is clearly above {named(lower, 'the other')}."
    tied = [top.label, *(row.label for row in near if row.estimate.value == top.estimate.value)]
    said = (
        f"No one {kind} stands out. {some(tied, 'and')} {'tie' if tied[1:] else 'is highest'} {at}."
    )
    if close := [row for row in near if row.label not in tied]:
        said += f" The lead over {named(close, 'the next')} could be chance."
    else:
        said += " That does not show that they are equal."
    return said + (f" {top.label} is clearly above {named(lower, 'the other')}." if lower else "")


def _span(measure: Measure, rows: Sequence[Ranked]) -> str:
    return " to ".join(
        dict.fromkeys(level(measure, row.estimate.value) for row in (rows[-1], rows[0]))
    )


def _merged(scope: Scope) -> Comparison:
    """Each model's runs of all the cases. People's are not independent, and so are left out."""
    first, *rest = scope.leagues
    if not rest:
        return first
    runs = (
        [run for one in scope.leagues for run in scope.runs(one, label, None)]
        for label in scope.rivals
    )
    return replace(first, players=[Pool(own) for own in runs if own])


def _change(
    changed: Comparison | None, usual: Comparison | None, aim: Change, models: Sequence[str]
) -> Answer:
    sides = [
        replace(one, players=own)
        for one in (changed, usual)
        if one
        and (own := [player for player in one.playing(aim.version) if player.label in models])
    ]
    if len(sides) < 2:
        return waiting("change", "The models have not played under both conditions.")
    return _compared(compare(sides[0], sides[1], aim.measure, aim.version))


def _compared(found: Compared) -> Answer:
    pooled = found.pooled
    runs = (
        f"{pooled.first.n:,} runs against {pooled.second.n:,}{', paired by seed' * pooled.paired}."
    )
    options = found.first.loaded.game.options(found.first.loaded.scenario)
    meanings = [
        f"“{one.name}”: {one.label[0].lower()}{one.label[1:]}."
        for one in options
        if found.first.options.get(one.name) != found.second.options.get(one.name)
    ]
    unproven = f" {_NO_PROOF}" * (
        pooled.difference.value is not None and not pooled.difference.clear
    )
    return Answer(
        "change",
        QUESTIONS["change"],
        found.sentence + unproven,
        " ".join([*meanings, runs]),
        found.chart(),
        found.as_json(),
    )
