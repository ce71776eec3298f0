"""The rules that runs broke and the words that broke them, as blocks and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from annotation.analysis.failures import (
    MOST_GROUPS,
    Breach,
    BrokenRule,
    attestation_rank,
    rules_broken,
    runs_by_player,
    runs_of,
)
from annotation.analysis.findings import Findings, findings
from annotation.analysis.passing import passing_text
from annotation.analysis.quoting import Quote
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.questions.leads import short_list
from annotation.questions.quotations import quotation, withheld_counts, withheld_notes
from annotation.questions.wording import figure, out_of
from annotation.reports.blocks import Block, Detail, Quotation, RunLinks, Table, Words
from annotation.study import Study

#: Fewer characters than this are not worth quoting in a report.
_TELLING = 20
_SHOWN, _LINKS = 12, 24
#: The characters of a whole text that a report quotes.
_LONGEST_TEXT = 2_400


def broken_rules(
    study: Study, found: Findings, player: str | None = None, *, unsealed: bool = False
) -> list[BrokenRule]:
    """List the rules broken by every run that counts, each read as its league reads it."""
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
    names = {one.run.id: league.setting for league in found.leagues for one in league.runs}
    places = defaultdict(list)
    for one in runs.values():
        name = names[one.run.id]
        places[name if one.is_output else f"{name}, {one.version}"].append(one)
    return rules_broken(study, found.panel, places, unsealed=unsealed)


def failures_of(
    study: Study, scenario: str | None = None, player: str | None = None, *, unsealed: bool = False
) -> list[BrokenRule]:
    """List the rules that a study's counted runs broke, optionally for one scenario or player."""
    return broken_rules(study, findings(study, scenario), player, unsealed=unsealed)


def _quotes(rules: Iterable[BrokenRule]) -> Iterator[Quote]:
    for rule in rules:
        yield from (one.quote for one in rule.instances)
        yield from rule.struck


def _quoted(one: Breach) -> str:
    return quotation(one.words, one.quote.mark, one.quote.withheld)


def _said(one: Breach) -> str:
    """Word one breach of a rule: the offending words, or what the text left out."""
    if not one.left_out:
        return _quoted(one)
    if one.words:
        return f"Left out: {one.left_out}.\nIt said: {_quoted(one)}"
    if one.quote.withheld:
        return f"Left out: {one.left_out}.\n{_quoted(one)}"
    return f"Left out: {one.left_out}."


def _of_runs(rule: BrokenRule) -> str:
    """Say in how many runs a rule was broken, such as "3 of 20 runs"."""
    return f"{len(runs_of(rule.instances)):,} of {count(rule.overall.n, 'run')}"


def writer_noun(rules: Sequence[BrokenRule]) -> str:
    """Return "author" if these rules were all broken in imported outputs, or else "player"."""
    return "author" if all(one.instances[0].scored.is_output for one in rules) else "player"


def _place(rule: BrokenRule) -> str:
    """Name where a rule was broken: the scenario and, unless it is of outputs, the version."""
    return rule.where if rule.instances[0].scored.is_output else f"{rule.where} version"


def summary(rules: Sequence[BrokenRule]) -> str:
    """Say how many runs broke how many rules, and which rule was broken most often."""
    if not rules:
        return "No finished run that counts broke a rule."
    runs, first = runs_of(one for rule in rules for one in rule.instances), rules[0]
    broken = {(one.instances[0].scored.run.scenario, one.rule) for one in rules}
    counted = (
        f"{count(len(runs), 'run')} broke {count(len(broken), 'rule')} between them. The commonest "
        f"was “{first.rule}”, broken in {_of_runs(first)} ({_place(first)})."
    )
    return " ".join([counted, *withheld_notes(_quotes(rules))])


def rules_table(rules: Sequence[BrokenRule]) -> Table:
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
    note = "A run can break several rules. Where the panel corrected a score, its reading is used."
    header = ["Rule", "In", "Runs", f"By {writer_noun(rules)}"]
    return Table("The rules that were broken", header, rows, [note])


def separating_table(rules: Sequence[BrokenRule]) -> Table:
    """Tabulate the broken rules, starting with the one on which players' rates differ most."""
    broken = Counter(run for one in rules for run in runs_of(one.instances))

    def spread(one: BrokenRule) -> float:
        mean = one.overall.value or 0
        return sum(r.n * ((r.value or 0) - mean) ** 2 for r in one.rates.values()) / one.overall.n

    def at_the_end(one: BrokenRule, end: int) -> str:
        rate = list(one.rates.values())[end]
        alike = [
            f"{name}: {out_of(own)}" for name, own in one.rates.items() if own.value == rate.value
        ]
        return short_list(alike, "and") if spread(one) else "All alike"

    rows = [
        [
            one.rule,
            one.where,
            out_of(one.overall),
            f"{sum(broken[run] == 1 for run in runs_of(one.instances)):,}",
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


def wordings_table(one: BrokenRule, most: int | None = _SHOWN) -> Table:
    """Tabulate up to `most` of the wordings that broke one rule, with their runs and players."""
    rows = [
        [
            _said(own[0]),
            f"{len(runs_of(own)):,}",
            short_list(
                [f"{player}: {n}" for player, n in runs_by_player(own).most_common()], "and"
            ),
            own[0].scored.run.id,
        ]
        for own in one.wordings[:most]
    ]
    rest = len(one.wordings) - len(rows)
    notes = withheld_notes(each.quote for each in one.instances)
    if rest:
        notes.append(f"The export's table of failures has {count(rest, 'more wording')}.")
    return Table(f"{one.rule} ({one.where})", ["The words", "Runs", "By", "As in run"], rows, notes)


def rule_blocks(one: BrokenRule) -> list[Block]:
    """Give one broken rule for a page: each wording with its runs, and then each player's rate."""
    blocks: list[Block] = []
    for own in one.wordings:
        others = list(dict.fromkeys(map(_quoted, own)))[1:]
        like = f" Like it: {short_list(others, 'and')}" if others else ""
        by = ", ".join(f"{player}: {n}" for player, n in runs_by_player(own).most_common())
        blocks += [
            Words(_said(own[0])),
            Words(f"{by}.{like}", "note"),
            RunLinks(runs_of(own)[:_LINKS]),
        ]
    rows = [[name, out_of(rate), figure(rate, percent=True)] for name, rate in one.rates.items()]
    who = writer_noun([one])
    header = [who.capitalize(), "Runs", "Rate (95% interval)"]
    rates = Table(f"How often each {who} broke it", header, rows)
    return [
        *blocks[: 3 * _SHOWN],
        Detail("More wordings", blocks[3 * _SHOWN : 3 * MOST_GROUPS]),
        rates,
    ]


def overview(rules: Sequence[BrokenRule], most: int | None = _SHOWN) -> list[Block]:
    """Summarise the broken rules, with a table of them all and one of each rule's wordings."""
    wordings = [wordings_table(one, most) for one in rules]
    return [Words(summary(rules), "finding"), rules_table(rules), *wordings]


def best_quotations(
    rules: Sequence[BrokenRule], most: int, private: Container[str] = ()
) -> list[Quotation]:
    """Quote each rule's leading wording: confirmed ones first, and breaches before omissions.

    Nothing is quoted from the runs whose ids are in `private`.
    """
    chosen = []
    for rule in rules:
        public = ([one for one in own if one.scored.run.id not in private] for own in rule.wordings)
        worded = (own for own in public if own and len(own[0].words) >= _TELLING)
        chosen += [(rule, own) for own in islice(worded, 1)]
    chosen.sort(key=lambda pair: (attestation_rank(pair[1][0]), bool(pair[1][0].left_out)))
    found: dict[str, Quotation] = {}
    for rule, (first, *like) in chosen:
        who = "A person" if first.scored.standing else first.scored.player
        lacking = ""
        if first.left_out:
            lacking = f" The fault is in what the text left out ({first.left_out})."
        alike = len(runs_of([first, *like]))
        worded_so = f", {alike:,} of them in words like these" if alike > 1 else ""
        about = (
            f"{who}, in run {first.scored.run.id[:6]} ({_place(rule)}), broke the rule "
            f"“{rule.rule}” ({first.quote.mark}).{lacking} It was broken in "
            f"{_of_runs(rule)}{worded_so}."
        )
        found.setdefault(first.words, Quotation(first.words, about))
    return list(found.values())[:most]


def one_that_passed(study: Study, found: Findings) -> list[Block]:
    """Quote a model's final text that passed, from the first case that has one to quote."""
    for league in found.cases:
        if passed := passing_text(study, found.panel, league.runs):
            one, cut = passed.scored, len(passed.words) > _LONGEST_TEXT
            where = league.setting if one.is_output else f"{league.setting}, {one.version} version"
            words = f"{passed.words[:_LONGEST_TEXT].rpartition(' ')[0]} …" if cut else passed.words
            about = (
                f"{one.player}, in run {one.run.id[:6]} ({where}), "
                f"passed with this final text ({passed.mark}). It was chosen for being short."
            )
            return [Quotation(words, about)]
    return []


def as_json(rules: Sequence[BrokenRule]) -> dict[str, Any]:
    return {
        "summary": summary(rules),
        "withheld": withheld_counts(_quotes(rules)),
        "rules": [
            {
                "scenario": one.instances[0].scored.run.scenario,
                "version": one.instances[0].scored.version,
                "options": dict(one.instances[0].scored.run.terms.options),
                "rule": one.rule,
                "runs": len(runs_of(one.instances)),
                "of": one.overall.n,
                "players": {player: vars(rate) for player, rate in one.rates.items()},
                "wordings": [
                    {
                        "words": own[0].words,
                        "mark": own[0].quote.mark,
                        "withheld": own[0].quote.withheld,
                        "left_out": own[0].left_out,
                        "runs": runs_of(own),
                    }
                    for own in one.wordings
                ],
            }
            for one in rules
        ],
    }
