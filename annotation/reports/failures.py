"""Each rule that runs broke: how often for each player, and in what words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from rapidfuzz import fuzz, process

from annotation.analysis.panel import Panel
from annotation.analysis.scored import ScoredRun
from annotation.core.base import Failure
from annotation.core.errors import InputError
from annotation.core.prose import count, sentences
from annotation.people.masking import name_mask
from annotation.play import driver
from annotation.rating.audit.settling import to_blame
from annotation.reports.audit.faults import likeliest
from annotation.reports.blocks import Block, Detail, Quotation, RunLinks, Table, Words
from annotation.reports.comparison.gathering import Findings, findings
from annotation.reports.comparison.ranking import some
from annotation.reports.wording import figure, out_of
from annotation.stats.estimate import Estimate, share_of
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import PERSON, kind_of
from annotation.study.ratings import Rating

#: Out of 100, how alike two wordings must be to stand together, in whatever order their words are.
_ALIKE = 75
#: A wording is set only against so many of the commonest, so that time grows with the runs alone.
_GROUPS = 200
_LONGEST = 300
#: Fewer characters than this are not worth quoting in a report.
_TELLING = 20
_SHOWN, _LINKS = 12, 24


@dataclass(frozen=True)
class Instance:
    scored: ScoredRun
    rule: str
    left_out: str
    #: Those that broke the rule, or that stood in place of what was left out. There may be none.
    words: str
    #: The panel overturned the judge's outcome, so this is by its reading.
    by_panel: bool


@dataclass(frozen=True)
class Broken:
    """One rule of one version of one edition of a scenario."""

    instances: Sequence[Instance]
    #: By player, how many runs could have broken it.
    played: Mapping[str, int]
    #: The scenario, with its edition where several were played, and the version.
    where: str

    @property
    def rule(self) -> str:
        return self.instances[0].rule

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        """By player, the highest first."""
        broke = Counter({one.scored.run.id: one.scored.player for one in self.instances}.values())
        rates = {player: share_of(broke[player], runs) for player, runs in self.played.items()}
        return dict(sorted(rates.items(), key=lambda pair: -(pair[1].value or 0)))

    @cached_property
    def overall(self) -> Estimate:
        return share_of(len(_runs(self.instances)), sum(self.played.values()))

    @cached_property
    def wordings(self) -> list[list[Instance]]:
        """Like wordings together, the commonest first. Each group's first stands for it."""
        same = defaultdict(list)
        for one in self.instances:
            same[one.left_out, " ".join(re.findall(r"\w+", one.words.casefold()))].append(one)
        groups: list[list[Instance]] = []
        leaders: dict[str, dict[int, str]] = defaultdict(dict)
        for (left_out, words), own in sorted(same.items(), key=lambda pair: -len(pair[1])):
            known = leaders[left_out]
            like = process.extractOne(
                words, known, scorer=fuzz.token_sort_ratio, score_cutoff=_ALIKE
            )
            if like:
                groups[like[2]] += own
                continue
            if len(known) < _GROUPS:
                known[len(groups)] = words
            groups.append(own)
        return sorted(groups, key=lambda own: -len(_runs(own)))


def _runs(instances: Iterable[Instance]) -> list[str]:
    return list(dict.fromkeys(one.scored.run.id for one in instances))


def broken_rules(study: Study, found: Findings, player: str | None = None) -> list[Broken]:
    """The most often broken first. Every run that counts is read as its league reads it."""
    runs = {
        one.run.id: one
        for league in found.leagues
        for one in league.runs
        if one.kind != "practice"
        and not one.forfeited
        and player in {None, one.player, one.run.player}
    }
    if player and not runs:
        known = sorted({one.label for league in found.leagues for one in league.players})
        raise InputError(f"No run by '{player}' counts. Choose from: {', '.join(known) or 'none'}.")
    names = {league.loaded.hash: league.name for league in found.leagues}
    where = {key: f"{names[one.run.scenario_hash]}, {one.version}" for key, one in runs.items()}
    played: dict[str, Counter[str]] = defaultdict(Counter)
    for key, one in runs.items():
        played[where[key]][one.player] += 1
    rules = defaultdict(list)
    for each in _instances(study, list(runs.values()), found.panel):
        rules[where[each.scored.run.id], each.rule].append(each)
    listed = (Broken(own, played[place], place) for (place, _), own in rules.items())
    return sorted(listed, key=lambda one: (-len(_runs(one.instances)), one.where, one.rule))


def failures_of(
    study: Study, scenario: str | None = None, player: str | None = None
) -> list[Broken]:
    return broken_rules(study, findings(study, scenario), player)


def as_read(study: Study, one: ScoredRun, panel: Panel) -> tuple[list[Failure], bool]:
    """A run's failures, and whether they are the panel's since it overturned the outcome."""
    if panel.reading(one.run.id).outcome in {None, one.passed} or not one.score:
        return one.failures, False
    (case, reading), play = panel.read[one.run.id], driver.replay(study, one.run.id)
    key, ratings = play.game.texts(play.state)[-1].key, one.score["ratings"]
    if reading.outcome:
        return [], True
    mended = {**ratings[key], **dict(to_blame(case, reading, ratings[key]))}
    return list(play.game.failures(play.state, {**ratings, key: mended})), True


def _instances(study: Study, runs: Sequence[ScoredRun], panel: Panel) -> Iterator[Instance]:
    read = [(one, *as_read(study, one, panel)) for one in runs]
    wanted = {(one.run.id, f.text) for one, own, _ in read for f in own if f.question}
    items = study.items.wholes_of({run for run, _ in wanted})
    texts = {(item.run, item.key): item for item in items if (item.run, item.key) in wanted}
    names = {one.hash: one.id for one in study.snapshots.questions()}
    quotes: dict[tuple[str, str], list[Rating]] = defaultdict(list)
    for rating in study.ratings.of_items(item.id for item in texts.values()):
        quotes[rating.item, names[rating.question]] += [rating] * bool(rating.answer.quote)
    mask = name_mask(study)
    for one, own, overturned in read:
        found = []
        for failure in own:
            words = failure.words
            if failure.question and (item := texts.get((one.run.id, failure.text or ""))):
                given = quotes[item.id, failure.question]
                words = _quoted(item, given, None if overturned else one.judge)
                words = words or likeliest(item, one.loaded.scenario.rubric, failure.question)
            found.append((failure.rule, failure.left_out, _short(mask(words))))
        yield from (Instance(one, *each, overturned) for each in dict.fromkeys(found))


def _quoted(item: StoredItem, given: Sequence[Rating], judge: str | None) -> str:
    """The whole sentences in which this judge's quote lies, or else a rater's."""
    spans = {
        PERSON if kind_of(one.asking.rater) == PERSON else one.asking.rater: one.answer.quote
        for one in given
    }
    if not (span := spans.get(judge or PERSON) or spans.get(PERSON)):
        return ""
    start = item.body.rfind("\n", 0, span[0]) + 1
    line = item.body[start : (item.body + "\n").find("\n", span[1] - 1)]
    touched = [(a, b) for a, b in sentences(line) if a < span[1] - start and span[0] - start < b]
    return line[touched[0][0] : touched[-1][1]] if touched else item.body[slice(*span)]


def _short(words: str) -> str:
    words = " ".join(words.split())
    return words if len(words) <= _LONGEST else f"{words[:_LONGEST]}…"


def _said(one: Instance) -> str:
    quoted = f"“{one.words}”" if one.words else ""
    if not one.left_out:
        return quoted or "No words were quoted."
    return f"Left out: {one.left_out}." + f"\nIt said: {quoted}" * bool(quoted)


def _by(instances: Iterable[Instance]) -> Counter[str]:
    return Counter({one.scored.run.id: one.scored.player for one in instances}.values())


def summary(rules: Sequence[Broken]) -> str:
    if not rules:
        return "No finished run that counts broke a rule."
    runs, first = _runs(one for rule in rules for one in rule.instances), rules[0]
    return (
        f"{count(len(runs), 'run')} broke {count(len(rules), 'rule')} between them. The commonest "
        f"was “{first.rule}”, broken in {out_of(first.overall)} runs ({first.where} version)."
    )


def rules_table(rules: Sequence[Broken]) -> Table:
    rows = [
        [
            one.rule,
            one.where,
            out_of(one.overall),
            "\n".join(
                f"{player}: {out_of(rate)}" for player, rate in one.rates.items() if rate.value
            ),
        ]
        for one in rules
    ]
    note = (
        "A run can break several rules. Where the panel overturned an outcome, it is by the panel."
    )
    return Table("The rules that were broken", ["Rule", "In", "Runs", "By player"], rows, [note])


def separating_table(rules: Sequence[Broken]) -> Table:
    """For a scenario's author: first the rule on which the players' rates are most spread."""
    broken = Counter(run for one in rules for run in _runs(one.instances))

    def spread(one: Broken) -> float:
        mean = one.overall.value or 0
        return sum(r.n * ((r.value or 0) - mean) ** 2 for r in one.rates.values()) / one.overall.n

    def at_the_end(one: Broken, end: int) -> str:
        rate = list(one.rates.values())[end]
        alike = [
            f"{name}: {out_of(own)}" for name, own in one.rates.items() if own.value == rate.value
        ]
        return some(alike, "and") if spread(one) else "All alike"

    rows = [
        [
            one.rule,
            one.where,
            out_of(one.overall),
            f"{sum(broken[run] == 1 for run in _runs(one.instances)):,}",
            at_the_end(one, 0),
            at_the_end(one, -1),
        ]
        for one in sorted(rules, key=spread, reverse=True)
    ]
    note = (
        "The rule on which players differ most comes first. A rule that is not here was broken by "
        "nobody, and so separated nobody. With few runs, much of a difference is chance."
    )
    header = ["Rule", "In", "Broken in", "Runs that broke no other", "Most by", "Least by"]
    return Table("Which rules did the separating", header, rows, [note])


def wordings_table(one: Broken, most: int | None = _SHOWN) -> Table:
    rows = [
        [
            _said(own[0]),
            f"{len(_runs(own)):,}",
            some([f"{player}: {n}" for player, n in _by(own).most_common()], "and"),
            own[0].scored.run.id,
        ]
        for own in one.wordings[:most]
    ]
    rest = len(one.wordings) - len(rows)
    notes = [f"The export's table of failures has {count(rest, 'rarer wording')} too."] * bool(rest)
    return Table(f"{one.rule} ({one.where})", ["The words", "Runs", "By", "As in run"], rows, notes)


def in_full(one: Broken) -> list[Block]:
    """For a page: each wording with its runs, and then each player's rate."""
    blocks: list[Block] = []
    for own in one.wordings:
        others = list(dict.fromkeys(f"“{each.words}”" for each in own))[1:]
        like = f" Like it: {some(others, 'and')}" * bool(others)
        by = ", ".join(f"{player}: {n}" for player, n in _by(own).most_common())
        blocks += [
            Words(_said(own[0])),
            Words(f"{by}.{like}", "note"),
            RunLinks(_runs(own)[:_LINKS]),
        ]
    rows = [[name, out_of(rate), figure(rate, percent=True)] for name, rate in one.rates.items()]
    rates = Table("How often each player broke it", ["Player", "Runs", "Rate (95% interval)"], rows)
    return [
        *blocks[: 3 * _SHOWN],
        Detail("Rarer wordings", blocks[3 * _SHOWN : 3 * _GROUPS]),
        rates,
    ]


def overview(rules: Sequence[Broken], most: int | None = _SHOWN) -> list[Block]:
    wordings = [wordings_table(one, most) for one in rules]
    return [Words(summary(rules), "finding"), rules_table(rules), *wordings]


def telling(rules: Sequence[Broken], most: int) -> list[Quotation]:
    """The commonest wording of the commonest rules. Words that broke one come before omissions."""
    chosen = []
    for rule in rules:
        worded = (own for own in rule.wordings if len(own[0].words) >= _TELLING)
        chosen += [(rule, own) for own in islice(worded, 1)]
    found: dict[str, Quotation] = {}
    for rule, (first, *like) in sorted(chosen, key=lambda pair: bool(pair[1][0].left_out)):
        who = "A person" if first.scored.standing else first.scored.player
        lacking = f" The fault is in what the text left out ({first.left_out})." * bool(
            first.left_out
        )
        about = (
            f"{who}, in run {first.scored.run.id[:6]} ({rule.where} version), broke the rule "
            f"“{rule.rule}”.{lacking} It was broken in {out_of(rule.overall)} runs, "
            f"{len(_runs([first, *like])):,} of them in words like these."
        )
        found.setdefault(first.words, Quotation(first.words, about))
    return list(found.values())[:most]


def as_json(rules: Sequence[Broken]) -> dict[str, Any]:
    return {
        "summary": summary(rules),
        "rules": [
            {
                "scenario": one.instances[0].scored.run.scenario,
                "version": one.instances[0].scored.version,
                "rule": one.rule,
                "runs": len(_runs(one.instances)),
                "of": one.overall.n,
                "players": {player: vars(rate) for player, rate in one.rates.items()},
                "wordings": [
                    {"words": own[0].words, "left_out": own[0].left_out, "runs": _runs(own)}
                    for own in one.wordings
                ],
            }
            for one in rules
        ],
    }
