"""A study's questions, each answered in a sentence with a chart.

They are the frozen protocol's, by its own contrasts, or else those that the data allows.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from annotation.analysis.conditions import Compared, compare, natural_pairs
from annotation.analysis.contrast import Finding, Seen, Valued, find, observe
from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.league import Corrected, by_panel
from annotation.analysis.ranking import Ranked, Ranking, ranking
from annotation.analysis.scored import PEOPLE, Pool, ScoredRun
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.llm.names import is_model
from annotation.play.protocol import ALL, EACH, QUESTIONS, Aim, Change, Frozen, People, reported
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.caveats import (
    doubts_on,
)
from annotation.questions.contrasts import (
    compared_in_words,
    compared_intervals,
    compared_json,
    dropouts_in,
    finding_json,
    gap_in_words,
    level,
    levels,
    panel_on,
)
from annotation.questions.leads import check_in_words, dropouts_in_words, league_intervals, some
from annotation.questions.result import Intervals
from annotation.questions.wording import head_count
from annotation.reports import judge_answers
from annotation.reports.blocks import Answer
from annotation.reports.comparison.exhibits import charted
from annotation.reports.latest import latest_agreement
from annotation.reports.naming import readable_names
from annotation.stats.contrast import Contrast, contrast
from annotation.stats.estimate import Estimate
from annotation.study import Study

#: Without a protocol, so many other conditions are set against the first.
_CHANGES = 2
_NO_PROOF = "That does not show that they are equal."


@dataclass(frozen=True)
class Scope:
    """The runs that a question is asked of."""

    study: Findings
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
    return None if others else reported(study)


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
    scope = Scope(found, [one for one in leagues if one], protocol.models)
    if aim := questions.people:
        yield people(
            replace(scope, spare=protocol.seed + protocol.runs) if aim.best else scope, aim
        )
    if questions.best:
        yield best(scope, questions.best)
    if change := questions.change:
        options = protocol.options if change.options is None else change.options
        other = found.league_of(frozen.hashes[change.scenario or protocol.scenario], options)
        yield _change(found, other, leagues[0], change, protocol.models)
    if questions.judge:
        yield judge_answers.trust(found, agreement)
    if questions.cheap:
        yield judge_answers.cheap(found, agreement)


def _unplanned(found: Findings, name: str | None) -> Iterator[Answer]:
    if not found.leagues:
        return
    main = found.leagues[0]
    rivals = main.of_kind("model") or main.of_kind("script")
    scope, measure = Scope(found, [main], [one.label for one in rivals]), main.measure(name).name
    if rivals and main.of_kind("people"):
        yield people(scope, People(measure=measure))
    if len(rivals) > 1:
        yield best(scope, Aim(measure=measure))
    for first, second in natural_pairs(found)[:_CHANGES]:
        yield _compared(found, compare(first, second, measure))


def waiting(key: str, why: str) -> Answer:
    return charted(key, QUESTIONS[key], f"This cannot be answered yet. {why}")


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
    found = _against(scope, aim, groups)
    if not found:
        return waiting("people", "No model has a run to set beside the people's.")
    first, where = next(iter(found.values())), _where(scope, aim.version)
    heads = head_count(len({one.run.run.player for one in first.sides[0]}))
    notes = [f"{count(first.judged.first.n, 'run')} by {heads}{f'; {where}' if where else ''}."]
    if len(groups) == 1:
        [labels] = groups.values()
        named = f" of {listed(labels)}" if aim.best or aim.against != (ALL,) else ""
        chosen = ", which were chosen on other runs" if aim.best else ""
        notes.append(f"Against them, {count(first.judged.second.n, 'run')}{named}{chosen}.")
    if not aim.version and len(scope.leagues[0].versions) > 1:
        notes.append("Both sides are weighted to the same mix of versions.")
    judges = {seen.run.judge for one in found.values() for side in one.sides for seen in side}
    if len(judges) > 1 and not first.by_panel:
        notes.append("Some had another judge, which may account for part of the gap.")
    read = {label: one.best for label, one in found.items() if one.by_panel}
    chart = Intervals(
        "people",
        f"{measure.label}: people and the others",
        measure.label,
        _sides({label: one.judged for label, one in found.items()}),
        percent=measure.aggregate == "rate",
        apart=[PEOPLE],
        by_panel=_sides(read),
    )
    data = {
        "measure": measure.name,
        "version": aim.version,
        "by_panel": bool(read),
        "contrasts": [{"against": groups[k], **finding_json(one)} for k, one in found.items()],
    }
    is_model = any(one.of_kind("model") for one in scope.leagues)
    asks = QUESTIONS["people"] if is_model else "Do people beat the scripts?"
    said = _each(scope, measure, found) if groups.keys() - found.keys() or len(found) > 1 else ""
    said = said or _pooled(scope, measure, found, groups)
    truth = _truth(scope.study, first, ("people", "the others")) if len(found) == 1 else ""
    return charted("people", asks, said, " ".join(notes), chart, data, truth)


def _sides(found: Mapping[str, Contrast]) -> dict[str, Estimate]:
    people = {PEOPLE: next(iter(found.values())).first} if found else {}
    return people | {label: one.second for label, one in found.items()}


def _truth(whole: Findings, found: Finding, names: tuple[str, str]) -> str:
    """Say in a rehearsal how often each side truly passed, weighted as the finding is."""
    if not (whole.truth and found.status):
        return ""
    sides = (
        [replace(one.judged, value=whole.true_rate([one.run])) for one in side]
        for side in found.sides
    )
    true = contrast(*sides, is_rate=True)
    ours, theirs = true.first.value, true.second.value
    return f"In truth it is {ours:.0%} for {names[0]}, and {theirs:.0%} for {names[1]}."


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


def _against(scope: Scope, aim: People, groups: Mapping[str, Sequence[str]]) -> dict[str, Finding]:
    """Set people against each group that has runs."""
    measure, seen = _measure(scope, aim), defaultdict[int, list[Seen]](list)
    checked = any(by_panel(one, measure, aim.version) for one in scope.leagues)
    for league in scope.leagues:
        sides = [scope.runs(league, PEOPLE, aim.version)]
        for labels in groups.values():
            runs = (run for label in labels for run in scope.runs(league, label, aim.version))
            sides.append([run for run in runs if run.run.terms.seed < scope.spare])
        panel = league.panel.for_judge(league.judge) if checked else None
        for place, own in enumerate(observe(panel, sides, measure)):
            seen[place] += own

    def test(first: Sequence[Valued], second: Sequence[Valued]) -> Contrast:
        sides = [one for _, one in first], [one for _, one in second]
        return contrast(*sides, is_rate=measure.aggregate == "rate", comparisons=len(groups))

    cleared = all(one.verdict == "cleared" for one in scope.leagues)
    found = {
        label: find(seen[0], seen[place], measure, test, cleared=cleared)
        for place, label in enumerate(groups, 1)
    }
    return {label: one for label, one in found.items() if one.judged.difference.value is not None}


def _pooled(
    scope: Scope,
    measure: Measure,
    found: Mapping[str, Finding],
    groups: Mapping[str, Sequence[str]],
) -> str:
    [(label, finding)] = found.items()
    one, by = finding.judged, " by the judge" if finding.status else ""
    rivals = label if len(groups[label]) == 1 else f"t{label[1:]} together"
    figures = f"{levels(measure, one)}, {gap_in_words(measure, one.difference)}"
    if one.difference.clear:
        way = "higher" if (one.difference.value or 0) > 0 else "lower"
        said = f"People are clearly {way} than {rivals} on “{measure.label}”{by}: {figures}."
    else:
        said = (
            f"These runs cannot tell people from {rivals}{by}. On “{measure.label}”, people stand "
            f"at {figures}. {_NO_PROOF}"
        )
    # Only of a game's first measure is higher known to be better.
    lead = _lead(finding) if measure.name == scope.leagues[0].reported[0].name else ""
    more = [*dropouts_in(finding, measure), *panel_on(finding, measure, scope.leagues)]
    return " ".join(filter(None, [lead, said, *more]))


def _lead(found: Finding) -> str:
    """Answer in a word whether people do better, by the panel wherever it overturns the judge."""
    overturned = found.status == "overturns"
    gap = (found.best if overturned else found.judged).difference
    if not gap.clear:
        return "The panel finds no clear difference." if overturned else ""
    word = "Yes" if (gap.value or 0) > 0 else "No"
    if overturned:
        return f"{word}, by the panel."
    return f"{word} by the judge, but not confirmed." if found.status == "open" else f"{word}."


def _each(scope: Scope, measure: Measure, found: Mapping[str, Finding]) -> str:
    sides, statuses = defaultdict(list), defaultdict(list)
    for label, one in found.items():
        gap = one.judged.difference
        way = "higher" if (gap.value or 0) > 0 else "lower"
        sides[f"are clearly {way} than" if gap.clear else "cannot be told from"].append(label)
        statuses[str(one.status)].append(label)
    first = next(iter(found.values()))
    at = f"At {level(measure, first.judged.first.value)} on “{measure.label}”"
    each = listed(f"{side} {some(labels, 'and')}" for side, labels in sorted(sides.items()))
    players = [
        Pool([one.run for one in side])
        for side in (first.sides[0], *(f.sides[1] for f in found.values()))
    ]
    said = [f"{at}{' by the judge' if first.status else ''}, people {each}."]
    said.append(dropouts_in_words(players, measure))
    verbs = {"overturns": "overturns", "confirms": "confirms", "open": "has not settled"}
    if first.status:
        each = listed(
            f"{verb} this for {some(statuses[status], 'and')}"
            for status, verb in verbs.items()
            if status in statuses
        )
        said.append(f"The panel {each}.")
        if "open" in statuses:
            said += dict.fromkeys(
                d for one in scope.leagues for d in doubts_on(one, [PEOPLE, *found])
            )
    return " ".join(filter(None, said))


def best(scope: Scope, aim: Aim) -> Answer:
    if not scope.leagues:
        return waiting("best", "No model has finished a run.")
    league, measure = _merged(scope), _measure(scope, aim)
    rows, near = _contenders(ranking(league, measure, aim.version), scope)
    if len(rows) < 2:
        return waiting("best", "It takes two models with finished runs.")
    players = [one for one in league.playing(aim.version) if one.label in scope.rivals]
    top, kind, read = rows[0], players[0].kind, by_panel(league, measure, aim.version)
    lower = [row for row in rows[1:] if row not in near]
    said = [
        _standing_in_words(measure, kind, top, near, lower),
        dropouts_in_words(players, measure),
    ]
    judged = {"highest": top.label, "not_told_from": [row.label for row in near]}
    data: dict[str, Any] = {"measure": measure.name, "version": aim.version, **judged}
    data |= {"by_panel": bool(read), "by_judge": judged, "panel": None}
    where, truth = _where(scope, aim.version), ""
    note = f"{count(len(rows), kind)}{f'; {where}' if where else ''}."
    if read:
        (leader, *_), level_with = _contenders(read.ranking, scope)
        status, sentence = _lead_by_the_panel(read, top.label, leader, lower, scope)
        said = ["By the judge:", *said, sentence]
        data |= {"highest": leader.label, "not_told_from": [row.label for row in level_with]}
        data["panel"] = status
    elif len(league.judges) > 1:
        note += " Not all had the same judge."
    if read and scope.study.truth:
        true = {one.label: scope.study.true_rate(one.runs) for one in players}
        highest = max(true, key=lambda label: (true[label], label == top.label))
        own = "" if highest == top.label else f", and {top.label} is at {true[top.label]:.0%}"
        truth = f"In truth {highest} is highest, at {true[highest]:.0%}{own}."
    asks, chart = (
        QUESTIONS["best"].replace("model", kind),
        league_intervals(league, measure, aim.version),
    )
    return charted("best", asks, " ".join(filter(None, said)), note, chart, data, truth)


def _contenders(ranked: Ranking, scope: Scope) -> tuple[list[Ranked], list[Ranked]]:
    """Give the models in order, and those that cannot be told from the first."""
    rows = [row for row in ranked.rows if row.label in scope.rivals and row.letters]
    return rows, [row for row in rows[1:] if set(row.letters) & set(rows[0].letters)]


def _lead_by_the_panel(
    read: Corrected, top: str, leader: Ranked, lower: Sequence[Ranked], scope: Scope
) -> tuple[str, str]:
    """Say what the panel makes of the lead of the judge's `top`. Its own highest is `leader`."""
    found = {
        (high, low)
        for high, low in read.ranking.apart
        if {high, low} <= set(scope.rivals) and (top in {high, low} or high == leader.label)
    }
    # A lead by another that the judge saw too changes nothing.
    found -= {pair for pair in read.by_judge.apart if top not in pair}
    checked = read.check({(top, row.label) for row in lower}, found, scope.rivals)
    said = check_in_words(read.league, checked)
    if leader.label != top and checked.status != "open" and read.rates[leader.label].by_panel:
        said += f" Its own highest figure is {leader.label}'s, at {leader.estimate.value:.0%}."
    return checked.status, said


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
    whole: Findings,
    changed: Comparison | None,
    usual: Comparison | None,
    aim: Change,
    models: Sequence[str],
) -> Answer:
    sides = [
        replace(one, players=own)
        for one in (changed, usual)
        if one
        and (own := [player for player in one.playing(aim.version) if player.label in models])
    ]
    if len(sides) < 2:
        return waiting("change", "The models have not played under both conditions.")
    return _compared(whole, compare(sides[0], sides[1], aim.measure, aim.version))


def _compared(whole: Findings, found: Compared) -> Answer:
    pooled = found.pooled.judged
    paired = ", paired by seed" if pooled.paired else ""
    notes = [f"{pooled.first.n:,} runs against {pooled.second.n:,}{paired}."]
    options = found.first.loaded.game.options(found.first.loaded.scenario)
    meanings = [
        f"“{one.name}”: {one.label[0].lower()}{one.label[1:]}."
        for one in options
        if found.first.options.get(one.name) != found.second.options.get(one.name)
    ]
    said = compared_in_words(found)
    if pooled.difference.value is not None and not pooled.difference.clear:
        said += "" if found.pooled.best.difference.clear else f" {_NO_PROOF}"
    first, second = (f"“{label}”" for label in found.labels)
    truth, note = _truth(whole, found.pooled, (first, second)), " ".join([*meanings, *notes])
    return charted(
        "change",
        QUESTIONS["change"],
        said,
        note,
        compared_intervals(found),
        compared_json(found),
        truth,
    )
