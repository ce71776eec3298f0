"""The report: the answers first, then quotations, methods and limits. The rest is a supplement."""

from collections.abc import Iterator, Sequence

from annotation.analysis.conditions import compare, natural_pairs
from annotation.analysis.failures import Broken
from annotation.analysis.findings import Findings, findings
from annotation.core.prose import count
from annotation.play.protocol import Frozen, Protocol, described
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.catalogue import catalogue
from annotation.questions.caveats import (
    unfit,
)
from annotation.reports import agreement as judging
from annotation.reports import checklist, failures, methods, results
from annotation.reports.answers import answers, governing, model_names
from annotation.reports.blocks import ADVICE, Block, Table, Words
from annotation.reports.comparison.contrasts import compared_blocks
from annotation.reports.comparison.exhibits import analysis_chart
from annotation.reports.comparison.league import basis, league_table
from annotation.reports.latest import latest_agreement
from annotation.reports.naming import renaming
from annotation.reports.printed import Document, behind, section, today
from annotation.reports.protocol.departures import departures
from annotation.study import Study

_UNCHECKED = "No person has checked the judge, and these results rest on its scores."
_QUOTATIONS = 4
#: Of each rule's wordings, in the supplement.
_WORDINGS = 5

#: A title, its blocks, and any terms that its tables and charts should carry.
_Part = tuple[str, Sequence[Block], str]


def document(study: Study, scenario: str | None = None, measure: str | None = None) -> Document:
    """Players are ranked and compared by `measure`, or else by their game's first."""
    found, (agreement, _) = findings(study, scenario, measure), latest_agreement(study)
    frozen, rules = governing(study, scenario), failures.broken_rules(study, found)
    answered = answers(found, agreement, frozen, measure)
    judges = [*agreement.figures.verdicts, *(one.judge for one in agreement.outcomes.judges)]
    names = model_names(found, *judges, *(frozen.names if frozen else ()))
    familiar, unnamed = renaming(names), study.masking.authored()

    def rename(words: str) -> str:
        return familiar(unnamed(words))

    order = next((one.data.get("version") for one in answered if one.key == "best"), None)
    quoted = failures.telling(rules, _QUOTATIONS)
    main: dict[str, Sequence[Block]] = {
        "Findings": [*_opening(found, agreement, measure), *answered],
        "Every player": [
            league_table(found, one, one.measure(measure), order) for one in found.leagues[:1]
        ],
        "The words that failed": [Words(failures.summary(rules)), *quoted] if rules else [],
        "Methods": list(methods.in_short(study, found, agreement, planned=bool(frozen))),
        "Limits": list(_limits(study, found, frozen, measure)),
    }
    parts = list(_supplement(found, agreement, frozen, described(study), rules, measure))
    folded = [("The figures behind the findings", list(behind(answered)), "")]
    folded += [(f"More on: {title}", list(behind(blocks)), terms) for title, blocks, terms in parts]
    known = [[readable, name] for name, readable in names.items() if readable != name]
    supplement = [
        *(section(*part, rename) for part in (*parts, *folded)),
        section("The models' identifiers", [Table("The models", ["Called", "Identifier"], known)]),
    ]
    sections = [section(title, blocks, "", rename) for title, blocks in main.items()]
    return Document(
        "Study report",
        unnamed((frozen and described(study).title) or _title(found, agreement)),
        today(),
        [one for one in sections if one.blocks],
        [one for one in supplement if one.blocks],
        names,
        study.is_rehearsal,
    )


def _title(found: Findings, agreement: StudyAgreement) -> str:
    titles = dict.fromkeys(one.loaded.scenario.title for one in found.leagues)
    rated = "A panel's ratings" if agreement.figures.raters else "A study with no results yet"
    return " · ".join(titles) or rated


def _opening(found: Findings, agreement: StudyAgreement, name: str | None) -> Iterator[Block]:
    """What a reader needs in order to follow the answers, and whatever undermines them."""
    if not found.leagues:
        if not agreement.figures.raters:
            yield Words(
                "No run that counts is finished, and nobody has rated, so there are no results."
            )
        return
    main = found.leagues[0]
    others = sum(len(one.runs) for one in found.leagues[1:])
    measure, checked = main.measure(name), bool(agreement.figures.raters)
    said = {
        methods.who(main): True,
        f"Other conditions had {count(others, 'more run')}.": others,
        main.loaded.game.about: True,
        measure.about: True,
        "An automatic judge scores each text.": main.judge,
        "A panel of people checks it, blind.": main.judge and checked,
        "Each finding gives the judge's result, and then what the panel makes of it.": basis(
            main, measure
        )
        == "panel",
    }
    yield Words(" ".join(words for words, applies in said.items() if words and applies))
    at_stake = any(main.loaded.game.settles(main.loaded.scenario, v) for v in main.versions)
    cautions = [*unfit(main), *[_UNCHECKED] * (at_stake and not checked)]
    if cautions:
        yield Words(" ".join(cautions), "caution")


def _limits(
    study: Study, found: Findings, frozen: Frozen | None, name: str | None
) -> Iterator[Block]:
    yield from map(Words, methods.limits(found, name))
    if frozen:
        listed = " ".join(departures(study, found)) or "The records show none."
        yield Words(listed, lead="Departures from the protocol")
    if frozen and frozen.doubtful:
        asks = " ".join(catalogue()[key].asks for key in frozen.doubtful)
        yield Words(f"The protocol foresaw that a study of this size might well not answer: {asks}")
    if found.standings and (missing := checklist.missing(described(study))):
        yield Words(missing, lead="What only the researcher can supply")


def _supplement(
    found: Findings,
    agreement: StudyAgreement,
    frozen: Frozen | None,
    draft: Protocol,
    rules: Sequence[Broken],
    measure: str | None,
) -> Iterator[_Part]:
    for one in found.choices:
        yield (
            one.title,
            results.whole_comparison(found, one, one.measure(measure)),
            f"Terms: {one.title}.",
        )
    compared = (compare(a, b, b.measure(measure).name) for a, b in natural_pairs(found))
    yield (
        "One condition against another",
        [block for one in compared for block in compared_blocks(one)],
        "",
    )
    yield "Every rule that was broken", failures.overview(rules, _WORDINGS) if rules else [], ""
    yield (
        "A closer look",
        [analysis_chart(one) for own in found.analyses.values() for one in own],
        "",
    )
    yield (
        "Does the judge agree with people?",
        [
            block
            for block in judging.of_study(agreement, by_question=not found.leagues)
            if not (isinstance(block, Words) and block.tone == ADVICE)
        ],
        "",
    )
    in_full = [
        *methods.in_full(found),
        checklist.table(found, frozen, draft),
        *results.behind_the_figures(found),
    ]
    yield "Methods in full", in_full, ""
    published = found.published.values() if found.scored or not agreement.figures.raters else ()
    yield (
        "Published figures, for reference",
        [b for one in published for b in results.for_reference(one)],
        "",
    )
