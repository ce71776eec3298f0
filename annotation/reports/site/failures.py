"""The site's page of broken rules and the words that broke them, each linked to its runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotation.analysis.failures import Breach, BrokenRule, runs_by_player, runs_of
from annotation.core.prose import count
from annotation.questions.quotations import quotation
from annotation.questions.wording import out_of
from annotation.reports.site.catalogue import RunIndex

#: Of each rule's wordings. The list of the rule's runs leads to the rest.
_SHOWN = 12


@dataclass(frozen=True)
class BreachRow:
    """How a run broke a rule."""

    rule: str
    left_out: str
    words: str
    #: Who stands behind the words, or else why there are none.
    mark: str


@dataclass(frozen=True)
class WordingRow:
    """One wording that broke a rule, with the players who used it and a link to their runs."""

    fault: BreachRow
    players: str
    #: Words for a link, and the run's own page or a list of several.
    runs: str
    page: str


@dataclass(frozen=True)
class RuleRow:
    """One broken rule on the site's page of failures, with its leading wordings."""

    rule: str
    where: str
    broken_in: str
    page: str
    wordings: Sequence[WordingRow]
    notes: Sequence[str]
    of_outputs: bool


def fault(one: Breach) -> BreachRow:
    """Describe one breach of a rule for the site, saying why if its words cannot be quoted."""
    quote = one.quote
    if one.words or (one.left_out and not quote.withheld):
        return BreachRow(one.rule, one.left_out, one.words, quote.mark or "")
    return BreachRow(one.rule, one.left_out, "", quotation("", None, quote.withheld))


def rule(catalogue: RunIndex, broken: BrokenRule) -> RuleRow:
    """Build a broken rule's entry on the page of failures, and register its lists of runs.

    The wordings are grouped afresh, so that none is led by a run that may not be shown.
    """
    # To name a sealed run that only the panel faults would show the panel's answer.
    named = [
        o for o in broken.instances if not (o.by_panel and o.scored.run.id in catalogue.sealed)
    ]
    runs = [catalogue.runs[run] for run in runs_of(named)]
    shown = [one for one in named if not catalogue.discretion.why_no_page(one.scored)]
    groups = replace(broken, instances=shown).wordings
    where, notes = catalogue.where(broken.instances[0].scored), catalogue.left_out(runs)
    about = f"{where}. It was broken in {out_of(broken.overall)} runs."
    if sealed := len(runs_of(broken.instances)) - len(runs):
        notes.append(f"Not named, since the panel's reading is sealed: {count(sealed, 'run')}.")
        about += f" {notes[-1]}"
    if rest := len(groups[_SHOWN:]):
        notes.append(f"The runs have {count(rest, 'more wording')}.")
    title = f"Runs that broke the rule “{broken.rule}”"
    page = catalogue.list_of(title, about, runs) if runs else ""
    wordings = [_wording(catalogue, own) for own in groups[:_SHOWN]]
    return RuleRow(
        broken.rule,
        where,
        out_of(broken.overall),
        page,
        wordings,
        notes,
        broken.instances[0].scored.is_output,
    )


def _wording(catalogue: RunIndex, own: Sequence[Breach]) -> WordingRow:
    first, runs = fault(own[0]), [catalogue.runs[run] for run in runs_of(own)]
    players = runs_by_player(own).most_common()
    by = ", ".join(f"{catalogue.rename(player)} ({n:,})" for player, n in players)
    if len(runs) == 1:
        return WordingRow(first, by, "Read the run", catalogue.page_of(runs[0]))
    about = f"In words like “{first.words}”" if first.words else first.mark
    about = f"Left out: {first.left_out}. {about}" if first.left_out else about
    page = catalogue.list_of(f"Runs that broke the rule “{first.rule}”", about, runs)
    return WordingRow(first, by, f"Read the {count(len(runs), 'run')}", page)
