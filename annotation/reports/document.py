"""The report: the answers first, then quotations, methods and limits. The rest is a supplement."""

from collections.abc import Iterator, Sequence

from annotation.analysis.findings import Findings, findings
from annotation.play.protocol import Frozen, described
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.catalogue import catalogue
from annotation.questions.caveats import (
    grave_caveats,
)
from annotation.reports import checklist, failures, methods, results
from annotation.reports.answers import answers, answers_for_study, governing_protocol, model_names
from annotation.reports.blocks import Block, Words
from annotation.reports.comparison.exhibits import analysis_chart
from annotation.reports.comparison.league import league_table, scoring_basis
from annotation.reports.glossary import Glossary
from annotation.reports.latest import latest_agreement
from annotation.reports.naming import renaming
from annotation.reports.printed import Document, Section, section, today
from annotation.reports.private_words import PrivateWords
from annotation.reports.protocol.departures import departures
from annotation.reports.runs import score_warning_blocks, score_warnings
from annotation.reports.supplement import supplement_and_appendix
from annotation.study import Study

_UNCHECKED = "No person has checked the judge, and these results rest on its scores."
_QUOTATIONS = 4
#: Of cases, each with its table. The supplement has the others.
_TABLED = 3


def document(study: Study, scenario: str | None = None, measure: str | None = None) -> Document:
    """Build a study's report. Players are ranked by `measure`, or else by their game's first."""
    found, (agreement, _) = findings(study, scenario, measure), latest_agreement(study)
    frozen, rules = governing_protocol(study, scenario), failures.broken_rules(study, found)
    answered = answers(found, agreement, frozen, measure)
    judges = [*agreement.figures.verdicts, *(one.judge for one in agreement.outcomes.judges)]
    names = model_names(found, *judges, *(frozen.names if frozen else ()))
    familiar, unnamed = renaming(names), study.masking.authored()

    private = PrivateWords(study, (one.loaded for one in found.scored))

    def rename(words: str) -> str:
        return familiar(unnamed(private.concealed(words)))

    order = next((one.data.get("version") for one in answered if one.key == "best"), None)
    tabled = found.cases[:_TABLED]
    quoted = failures.best_quotations(rules, _QUOTATIONS, private.runs)
    main: dict[str, Sequence[Block]] = {
        "Findings": [*_opening(found, agreement, measure), *answered],
        "Every player": [
            block
            for one in tabled
            for block in (
                league_table(found, one, one.measure(measure), order),
                *results.deadlocks(one),
            )
        ],
        "The words that failed": [Words(failures.summary(rules)), *quoted] if rules else [],
        "A text that passed": failures.one_that_passed(study, found),
        "Methods": list(methods.in_short(study, found, agreement, frozen)),
        "Limits": list(_limits(study, found, frozen, measure)),
    }
    sections = [section(title, blocks, "", rename) for title, blocks in main.items()]
    supplement, appendix = supplement_and_appendix(
        found,
        agreement,
        frozen,
        described(study),
        answered=answered,
        tabled=tabled,
        rules=rules,
        measure=measure,
        names=names,
        rename=rename,
    )

    def explained(file: Sequence[Section]) -> list[Section]:
        return Glossary(found.leagues, unnamed).annotated([one for one in file if one.blocks])

    return Document(
        "Study report",
        unnamed((frozen and described(study).title) or _title(found, agreement)),
        today(),
        explained(sections),
        explained(supplement),
        names,
        study.is_rehearsal,
        explained(appendix),
    )


def terminal_results(study: Study, scenario: str | None, measure: str | None) -> list[Block]:
    """Return all of a study's results for a terminal.

    The agreement tables, the methods and other studies' figures are left to the report.
    """
    found = findings(study, scenario, measure)
    if not found.scored:
        return [Words("There are no runs yet.")]
    runs = {one.run.id for one in found.scored}
    own = (one for each in found.analyses.values() for one in each if one.chart != "lines")
    frozen = governing_protocol(study, scenario)
    departed = " ".join(departures(study, found)) if frozen else ""
    return [
        *answers_for_study(study, found, frozen, measure),
        *([Words(departed, lead="Departures from the protocol, so far")] if departed else []),
        *(
            block
            for one in found.choices
            for block in results.whole_comparison(found, one, one.measure(measure))
        ),
        *map(analysis_chart, own),
        *results.behind_the_figures(found),
        *results.whose_runs_count(found.standings),
        *score_warning_blocks([mark for mark in score_warnings(study) if mark.run in runs]),
    ]


def _title(found: Findings, agreement: StudyAgreement) -> str:
    titles = dict.fromkeys(one.loaded.scenario.title for one in found.leagues)
    rated = "A panel's ratings" if agreement.figures.raters else "A study with no results yet"
    return " · ".join(titles) or rated


def _opening(found: Findings, agreement: StudyAgreement, name: str | None) -> Iterator[Block]:
    """Yield what a reader needs in order to follow the answers, and whatever undermines them."""
    if not found.leagues:
        if not (agreement.figures.raters or methods.only_outputs(found)):
            yield Words(
                "No run that counts is finished, and nobody has rated, so there are no results."
            )
        return
    main = found.leagues[0]
    measure, checked = main.measure(name), bool(agreement.figures.raters)
    several = [one for one in found.cases if one.of_outputs] if found.cases[1:] else []
    by_panel = scoring_basis(main, measure) == "panel"
    said = {
        main.loaded.game.about: True,
        measure.about: not several,
        **{f"In “{one.loaded.scenario.title}”: {one.measure(name).about}": True for one in several},
        "An automatic judge scores each text.": main.judge,
        "A panel of people checks it, blind.": main.judge and checked,
        "Each finding gives the judge's result, and then what the panel makes of it.": by_panel,
        methods.who_played(found): True,
    }
    yield Words(" ".join(words for words, applies in said.items() if words and applies))
    at_stake = any(map(main.loaded.rests_on_scores, main.versions))
    cautions = list(dict.fromkeys(note for one in found.cases for note in grave_caveats(one)))
    if at_stake and not checked:
        cautions.append(_UNCHECKED)
    if cautions:
        yield Words(" ".join(cautions), "caution")


def _limits(
    study: Study, found: Findings, frozen: Frozen | None, name: str | None
) -> Iterator[Block]:
    """Yield the report's Limits section, with any departures from the protocol."""
    yield from map(Words, methods.limits(found, name))
    if frozen:
        listed = " ".join(departures(study, found)) or "The records show none."
        yield Words(listed, lead="Departures from the protocol")
    if frozen and frozen.doubtful:
        asks = " ".join(catalogue()[key].asks for key in frozen.doubtful)
        yield Words(f"The protocol foresaw that a study of this size might well not answer: {asks}")
    if found.standings and (missing := checklist.missing(described(study))):
        yield Words(missing, lead="What only the researcher can supply")
