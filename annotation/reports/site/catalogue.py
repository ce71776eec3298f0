"""The runs that the site speaks of, and the lists of them that its figures lead to."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from annotation.analysis.failures import Breach, BrokenRule
from annotation.analysis.findings import Findings
from annotation.analysis.quoting import Quote
from annotation.analysis.scored import ScoredRun, attempts, in_play
from annotation.core.data import content_hash
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.questions.wording import measure_value
from annotation.reports.site.discretion import Redactor
from annotation.study import Study
from annotation.study.store import day_in_words

_NO_PAGE = {
    "hidden": "it could give away the hidden rules",
    "private": "its chair has not agreed to publish their words",
    "unfinished": "its chair may yet finish it",
}
_UNSETTLED = {
    "unread": "Not read",
    "dealt": "Not read",
    "unclear": "Could not tell",
    "disputed": "In dispute",
}


@dataclass(frozen=True)
class Outcome:
    """A run's result as the site shows it, by the judge or by the panel."""

    words: str
    #: "pass" or "fail", where it is either.
    tone: str = ""
    #: To sort by.
    value: float | None = None


@dataclass(frozen=True)
class RunEntry:
    """One run, as a row of a list or the head of its own page."""

    #: Both are empty for a run that has no page.
    name: str
    page: str
    player: str
    where: str
    judged: Outcome
    #: None if no score can change the result.
    panel: Outcome | None
    rules: Sequence[str]


@dataclass(frozen=True)
class Listing:
    """A page that lists the runs behind one figure."""

    title: str
    #: The figure that these runs make, in words.
    about: str
    entries: Sequence[RunEntry]
    left_out: Sequence[str]


class RunIndex:
    """The site's index of runs, as their leagues score them. It collects the pages linked to."""

    def __init__(
        self,
        study: Study,
        found: Findings,
        rules: Sequence[BrokenRule],
        rename: Callable[[str], str],
    ) -> None:
        self.found, self.rename = found, rename
        self.discretion = Redactor(study, found.scored, (one.rule for one in rules))
        self.counted = {
            one.run.id: one
            for league in found.leagues
            for one in league.runs
            if one.kind != "practice"
        }
        self.runs = {one.run.id: one for one in in_play(attempts(found.scored))} | self.counted
        #: The runs whose reading by the panel no page may show, until the sealed test is run.
        self.sealed = study.halves.withheld_runs()
        self._failures: dict[str, list[Breach]] = {}
        for one in (one for rule in rules for one in rule.instances):
            self._failures.setdefault(one.scored.run.id, []).append(one)
        #: By file name.
        self.listings: dict[str, Listing] = {}
        self.pages: dict[str, ScoredRun] = {}

    def failures(self, one: ScoredRun) -> list[Breach]:
        """List the rules that a run broke. Those of a sealed run are by the judge alone."""
        if one.run.id in self.sealed:
            return [Breach(one, f.rule, f.left_out, Quote(), by_panel=False) for f in one.failures]
        return self._failures.get(one.run.id, [])

    def page_of(self, one: ScoredRun) -> str:
        """Register a run's page to be written and return its path, or "" if it may have no page."""
        if self.discretion.why_no_page(one):
            return ""
        # An imported run's id may be any text, and so is no name for a file.
        name = f"runs/{content_hash(one.run.id)[:16]}.html"
        self.pages[name] = self.runs[one.run.id]
        return name

    def list_of(
        self, title: str, about: str, runs: Iterable[ScoredRun], measure: str | None = None
    ) -> str:
        """Make a page that lists exactly these runs, and give its name."""
        runs = list(runs)
        entries = [self.entry(one, measure) for one in runs]
        # Those with no page come last, in an order that says nothing of who played when.
        entries.sort(key=lambda one: (not one.page, "" if one.page else repr(one)))
        name = f"lists/{content_hash([title, about, sorted(o.run.id for o in runs)])[:16]}.html"
        self.listings[name] = Listing(title, about, entries, self.left_out(runs))
        return name

    def entry(self, one: ScoredRun, measure: str | None = None) -> RunEntry:
        """Describe a run as a row of a list, and register its page if it may have one."""
        page = self.page_of(one)
        rules = [each.rule for each in self.failures(one)] if page else []
        judged, panel = self._outcomes(one, measure)
        return RunEntry(
            name=f"Run {one.run.id[:6]}" if page else "",
            page=page,
            player="A person" if one.run.by_person else self.rename(one.player),
            where=self.where(one),
            judged=judged,
            panel=panel,
            rules=list(dict.fromkeys(rules)),
        )

    def where(self, one: ScoredRun) -> str:
        """Name a run's scenario, version and options, with an alias for a version still hidden."""
        scenario = one.loaded.scenario
        version = f", {one.version} version" if len(scenario.versions) > 1 else ""
        said = f"{scenario.title}{version}{in_words(one.run.terms.options)}"
        return self.discretion.with_aliases(said)

    def _outcomes(self, one: ScoredRun, name: str | None) -> tuple[Outcome, Outcome | None]:
        """Return a run's outcome by the judge, and by the panel if the panel could change it."""
        first, *rest = one.loaded.reported(one.version)
        measure = next((other for other in rest if other.name == name), first)
        value = one.measures.get(measure.name)
        if one.forfeited:
            return Outcome(str(one.dropout).capitalize(), "fail", value), None
        said = measure_value(measure, value)
        tone = {"yes": "pass", "no": "fail"}.get(said, "") if measure is first else ""
        judged = Outcome(f"{measure.label}: {said}", tone, value)
        if measure is not first or not self.found.panel.rests_on_scores(one.run.id):
            return judged, None
        reading = self.found.panel.reading(one.run.id)
        if one.run.id in self.sealed:
            return judged, Outcome("Held back")
        if reading.outcome is None:
            return judged, Outcome(_UNSETTLED[reading.state])
        said, tone = ("yes", "pass") if reading.outcome else ("no", "fail")
        value = reading.outcome * one.score_if_passed
        said = measure_value(measure, value) if one.is_drawn else said
        return judged, Outcome(f"{measure.label}: {said}", tone, value)

    def left_out(self, runs: Iterable[ScoredRun]) -> list[str]:
        """Say how many of these runs have no page, in a sentence for each reason."""
        reasons = Counter(self.discretion.why_no_page(one) for one in runs)
        return [
            f"{count(n, 'run')} {'is' if n == 1 else 'are'} counted in the figures but not shown"
            f"{',' if n == 1 else ', each'} because {_NO_PAGE[why]}."
            for why, n in reasons.items()
            if why
        ]


def days_played(runs: Iterable[ScoredRun]) -> tuple[str, str]:
    """Give the first and last day of these runs in words, and the last as an ISO date."""
    days = sorted((one.run.finished_at or one.run.started_at)[:10] for one in runs)
    ends = dict.fromkeys([days[0], days[-1]])
    return listed((day_in_words(date.fromisoformat(day)) for day in ends), "to"), days[-1]
