"""A study as static pages that need no server: the report, and the runs behind its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from annotation.analysis.findings import findings
from annotation.core.prose import printable
from annotation.reports.document import document
from annotation.reports.failures import broken_rules, summary
from annotation.reports.naming import renaming
from annotation.reports.site.catalogue import RunIndex
from annotation.reports.site.failures import rule
from annotation.reports.site.folder import with_manifest
from annotation.reports.site.front import FrontPage
from annotation.reports.site.run import RunPages
from annotation.study import Study
from annotation.study.file import SIMULATED_NOTE

INDEX, FAILURES = "index.html", "failures.html"

_TRUTH = "A figure “in truth” is what the simulation was made to hold, which no real study has."
_REAL_RULES = "Its rules are those of the real study, so keep it from anyone who has yet to chair."


@dataclass(frozen=True)
class Site:
    """The files of a study's static website, with notes on it for the researcher."""

    #: By path within the site, with the front page first.
    files: Mapping[str, bytes]
    #: For the researcher: what it leaves out and why, and whether it is simulated.
    notes: Sequence[str]


def site(study: Study, scenario: str | None = None, measure: str | None = None) -> Site:
    """Build the static website of the report that the same `scenario` and `measure` give."""
    report, found = document(study, scenario, measure), findings(study, scenario, measure)
    broken, familiar = broken_rules(study, found), renaming(report.names)
    unnamed = cache(study.masking.authored())
    catalogue = RunIndex(study, found, broken, lambda words: familiar(unnamed(words)))
    waiting = catalogue.discretion.waiting
    parts = FrontPage(catalogue, measure).parts(report)
    rules = [] if waiting else [rule(catalogue, one) for one in broken]
    left_out = catalogue.left_out(catalogue.counted.values())
    if waiting:
        left_out = [
            f"The rules of this study are still hidden, since {waiting}. Until then this site "
            "leaves out every run's drafts, letters and vote, the words that failed, and any "
            "sentence of the report that quotes a run or names a rule or a scale. Versions of a "
            "case go by colours. The figures count every run."
        ]
    shared = {
        "report": report,
        "simulated": f"{SIMULATED_NOTE} {_TRUTH}" if report.simulated else "",
        "has_failures": bool(rules),
    }

    def page(name: str, template: str, **more: Any) -> tuple[str, bytes]:
        root = "../" * name.count("/")
        return name, _templates().get_template(template).render(shared, root=root, **more).encode()

    pages = [page(INDEX, INDEX, parts=parts, left_out=left_out, waiting=waiting)]
    if rules:
        pages.append(page(FAILURES, FAILURES, rules=rules, summary=summary(broken)))
    pages += [page(name, "list.html", listing=one) for name, one in catalogue.listings.items()]
    runs = RunPages(study, catalogue)
    pages += [page(n, "run.html", run=runs.page(one)) for n, one in list(catalogue.pages.items())]
    static = {one.name: one.read_bytes() for one in (files(__package__) / "static").iterdir()}
    notes = [*left_out, SIMULATED_NOTE, _REAL_RULES] if report.simulated else left_out
    return Site(with_manifest(dict(pages) | static), notes)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_as_text,
    )
    environment.tests["a"] = lambda block, kind: type(block).__name__ == kind
    return environment


def _as_text(value: object) -> object:
    """Blank out control codes, which no page may hold."""
    if type(value) is str and not value.replace("\n", "").isprintable():
        return printable(value)
    return value
