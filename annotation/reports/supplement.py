"""What stands behind the report: a supplement for a referee, and an appendix with all the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from annotation.analysis.conditions import compare, natural_pairs
from annotation.analysis.failures import BrokenRule
from annotation.analysis.findings import Comparison, Findings
from annotation.play.protocol import Frozen, Protocol
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.reports import agreement as judging
from annotation.reports import checklist, failures, methods, results
from annotation.reports.blocks import ADVICE, Block, Table, Words
from annotation.reports.comparison.contrasts import compared_blocks
from annotation.reports.comparison.exhibits import analysis_chart
from annotation.reports.comparison.league import league_table
from annotation.reports.printed import Section, folded_blocks, length_of, section

#: The supplement's sections stop here, which leaves room for its notes within 6,000 words.
_MOST_WORDS = 5_500
#: Of each rule's wordings.
_WORDINGS = 5

#: A title, its blocks, and any terms that its tables and charts should carry.
_Part = tuple[str, Sequence[Block], str]


def supplement_and_appendix(
    found: Findings,
    agreement: StudyAgreement,
    frozen: Frozen | None,
    draft: Protocol,
    *,
    answered: Sequence[Block],
    tabled: Sequence[Comparison],
    rules: Sequence[BrokenRule],
    measure: str | None,
    names: Mapping[str, str],
    rename: Callable[[str], str],
) -> tuple[list[Section], list[Section]]:
    """Sort the evidence into the sections of the supplement and those of the appendix.

    `tabled` are the leagues that the report itself shows. The supplement always has the methods. A
    section that would take it past its length goes to the appendix.
    """
    known = [[readable, name] for name, readable in names.items() if readable != name]
    in_full = [*methods.in_full(found), checklist.table(found, frozen, draft)]
    always = [
        section("Methods in full", in_full, "", rename),
        section("The models' identifiers", [Table("The models", ["Called", "Identifier"], known)]),
    ]
    wanted = [
        ("The figures behind the findings", list(folded_blocks(answered)), ""),
        *_for_a_referee(found, agreement, tabled, rules, measure),
    ]
    rest = list(_the_rest(found, agreement, rules, measure))
    rest += [
        (f"More on: {t}", list(folded_blocks(own)), terms) for t, own, terms in (*wanted[1:], *rest)
    ]

    kept, over, room = [], [], _MOST_WORDS - sum(map(length_of, always))
    for one in (section(*part, rename) for part in wanted):
        if length_of(one) <= room:
            kept.append(one)
            room -= length_of(one)
        else:
            over.append(one)
    supplement, appendix = [*kept, *always], [*over, *(section(*part, rename) for part in rest)]
    return [one for one in supplement if one.blocks], [one for one in appendix if one.blocks]


def _for_a_referee(
    found: Findings,
    agreement: StudyAgreement,
    tabled: Sequence[Comparison],
    rules: Sequence[BrokenRule],
    measure: str | None,
) -> Iterator[_Part]:
    """Give the parts that a referee reads, the most needed first."""
    relied_on = {judge for one in found.leagues for judge in one.judges}
    judges = judging.for_a_referee(agreement, relied_on)
    yield "Does the judge agree with people?", _without_advice(judges), ""
    others = (one for one in found.leagues if not any(one is shown for shown in tabled))
    tables = [league_table(found, one, one.measure(measure), None) for one in others]
    yield "Every player in the other conditions", tables, ""
    compared = (compare(a, b, b.measure(measure).name) for a, b in natural_pairs(found))
    yield "One condition against another", [b for one in compared for b in compared_blocks(one)], ""
    yield "Every rule that was broken", [failures.rules_table(rules)], ""
    analyses = [analysis_chart(one) for own in found.analyses.values() for one in own]
    yield "A closer look", analyses, ""
    published = found.published.values() if found.scored or not agreement.figures.raters else ()
    reference = [block for one in published for block in results.for_reference(one)]
    yield "Published figures, for reference", reference, ""


def _the_rest(
    found: Findings, agreement: StudyAgreement, rules: Sequence[BrokenRule], measure: str | None
) -> Iterator[_Part]:
    """Yield the parts that go only into the appendix."""
    for one in found.choices:
        blocks = results.whole_comparison(found, one, one.measure(measure))
        yield one.title, blocks, f"Terms: {one.title}."
    yield "The words that failed", [failures.wordings_table(one, _WORDINGS) for one in rules], ""
    if agreement.figures.raters:
        judges = judging.of_study(agreement, by_question=not found.leagues)
        yield "Every judge and every question", _without_advice(judges), ""
    terms = [*map(methods.terms_table, found.choices), *results.behind_the_figures(found)]
    yield "What was played", terms, ""


def _without_advice(blocks: Sequence[Block]) -> list[Block]:
    return [one for one in blocks if not (isinstance(one, Words) and one.tone == ADVICE)]
