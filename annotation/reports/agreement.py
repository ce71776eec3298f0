"""Whether the judges agree with the panel, as blocks for a page, a terminal and the report."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from annotation.analysis.agreement import QuestionFigures
from annotation.analysis.faults import JudgeAudit
from annotation.core.prose import count
from annotation.llm.judges import PRACTICE_NOTE, is_practice_grade, judge_label
from annotation.questions.agreement.costs import JudgeCosts
from annotation.questions.agreement.of_study import PanelChecks, StudyAgreement
from annotation.questions.agreement.outcomes import AuditedLeague
from annotation.questions.agreement.result import Agreement, sentence
from annotation.questions.leads import check_in_words, ranking_in_words
from annotation.questions.wording import dollars, figure
from annotation.reports.audit import finding, where_it_errs
from annotation.reports.blocks import Block, Chart, Detail, Table, Words
from annotation.reports.comparison.exhibits import deferred_chart
from annotation.reports.comparison.league import league_chart
from annotation.stats.estimate import Estimate
from annotation.stats.versus import VERDICT_WORDS, ScaleVerdict

#: More rows than this are left to the JSON.
MAX_ROWS = 60

_OUT_OF_REACH = 1_000
_ALPHA = (
    "Krippendorff's alpha with its 95% interval: 1 is perfect agreement, 0 chance. The panel is "
    "the people who rated the texts blind."
)
_TEST = (
    "A judge may replace the panel on a question if it passes the alternative annotator test, the "
    "panel's own alpha is at least 0.667, and the difference is surely above −0.2. Items that "
    "shaped a ruling are left out."
)
_DIAGNOSTIC = (
    "What follows shows on which questions a judge differs from the panel. Where a judge has "
    "outcomes, those alone give its verdict."
)
_RANDOM_SHARE = (
    "In an audit, these figures rest only on the random share of texts that two raters read "
    "regardless. Other second opinions were called by a disagreement, which would bias them."
)


def verdicts_table(found: Agreement, judge: str) -> Table:
    """Tabulate one judge's verdict and its agreement with the panel, a row for each question."""
    rows = []
    for question in _rated(found):
        own = question.judges[judge]
        versus = own.versus
        several = versus.people.value is not None
        rows.append(
            [
                question.asked.label + ("" if question.asked.deciding else "\n(not deciding)"),
                _verdict(own.verdict),
                figure(versus.held_out if several else versus.alpha),
                figure(versus.difference),
                str((versus.held_out if several else versus.alpha).n),
                _notes(
                    e for e in (versus.alpha, versus.people) if e.value is None and versus.alpha.n
                ),
            ]
        )
    header = [
        "Question",
        "By this question alone",
        "Judge's agreement with a rater",
        "Difference from the raters' own agreement",
        "Items",
        "Note",
    ]
    return Table(f"Judge against the panel: {judge_label(judge)}", header, rows, [_ALPHA, _TEST])


def judge_table(question: QuestionFigures, judge: str) -> Table:
    """Tabulate one judge's exact agreement, biases and alternative annotator test on a question."""
    own = question.judges[judge]
    test, leanings = own.versus.test, own.leanings
    tested = count(len(test.contests), "rater")
    none = "No rater has enough items."
    rows = [
        _row("Gives a person's answer", own.versus.exact, percent=True),
        _row("Levels above the panel", own.versus.bias),
        _row("…more for its own company's texts than other models'", leanings["own_company"]),
        _row("…more for models' texts than people's", leanings["model_drafts"]),
        _row("…more for a text twice as long", leanings["length"]),
    ]
    for name, value in {
        "Alternative annotator test: share of raters it matches": test.winning_rate,
        "Alternative annotator test: advantage probability": test.advantage_probability,
    }.items():
        rows.append([name, "—", "0", none] if value is None else [name, f"{value:.2f}", tested, ""])
    title = f"{judge_label(judge)} on {question.asked.label}"
    return Table(title, ["Figure", "Value (95% interval)", "n", "Note"], rows)


def panel_table(found: Agreement) -> Table:
    """Tabulate the inter-rater agreement on each question. It has no rows with a single rater."""
    rows = [
        [
            q.asked.label,
            figure(q.alpha),
            str(q.alpha.n),
            figure(q.panel["exact"], percent=True),
            figure(q.panel["gwet_ac"]),
            q.skew or q.alpha.note or "",
        ]
        for q in _rated(found)
    ]
    header = ["Question", "Alpha (95% interval)", "Items", "Same answer", "Gwet's AC", "Note"]
    return Table("Among the panel", header, rows if found.raters > 1 else [], [_ALPHA])


def coefficients_table(question: QuestionFigures) -> Table:
    """Tabulate every coefficient of the panel's inter-rater agreement on one question."""
    panel, nominal = question.panel, question.asked.scale.level == "nominal"
    rows = [
        _row(f"Krippendorff's alpha, {question.asked.scale.level}", panel["alpha"]),
        *([_row("The same, weighted back", panel["alpha_weighted"])] if question.weighted else []),
        _row("Same answer", panel["exact"], percent=True),
        *([] if nominal else [_row("Within one level", panel["within_one"], percent=True)]),
        _row("Fleiss's kappa", panel["fleiss_kappa"]),
        _row("Gwet's AC1" if nominal else "Gwet's AC2, quadratic", panel["gwet_ac"]),
        *(_row(f"ICC({kind})", found) for kind, found in question.icc.items()),
        ["“Can't tell”", str(question.cant_tell), "", "Left out of every figure."],
    ]
    return Table(
        f"Coefficients: {question.asked.label}",
        ["Figure", "Value (95% interval)", "n", "Note"],
        rows,
    )


def pairs_table(question: QuestionFigures) -> Table:
    """Tabulate Cohen's kappas for each pair of raters on one question."""
    rows = [
        [f"{p.a} and {p.b}", *map(figure, p.kappas.values()), str(p.n), _notes(p.kappas.values())]
        for p in question.pairs[:MAX_ROWS]
    ]
    header = ["Pair", "Cohen's kappa", "Linear", "Quadratic", "Items", "Note"]
    return Table(_cut("Each pair of raters", len(question.pairs)), header, rows)


def raters_table(question: QuestionFigures) -> Table:
    """Tabulate each rater's severity, drift and self-consistency on one question."""
    rows = [
        [
            name,
            str(own.ratings),
            figure(own.severity),
            figure(own.drift),
            _with_n(own.consistency, percent=True) if own.consistency.n else "No repeats",
            "—" if own.alpha_without.value is None else f"{own.alpha_without.value:z.2f}",
            _notes(e for e in (own.severity, own.drift, own.alpha_without) if e.value is None),
        ]
        for name, own in list(question.habits.items())[:MAX_ROWS]
    ]
    header = [
        "Rater",
        "Items",
        "Levels above the others",
        "Drift over a sitting",
        "Same answer on repeats",
        "Alpha without them",
        "Note",
    ]
    return Table(_cut("Each rater", len(question.habits)), header, rows)


def judge_pairs_table(found: Agreement) -> Table:
    """Tabulate Krippendorff's alpha between each pair of judges, on each question."""
    rows = [
        _row(f"{question.asked.label}: {judge_label(a)} and {judge_label(b)}", alpha)
        for question in found.questions.values()
        for (a, b), alpha in question.judge_pairs.items()
    ]
    title = _cut("The judges with each other", len(rows))
    return Table(title, ["Pair", "Alpha (95% interval)", "Items", "Note"], rows[:MAX_ROWS])


def unreadable_table(judge: str, rates: Mapping[str, Estimate]) -> Table:
    """Tabulate, by player, the share of a judge's replies that could not be parsed."""
    rows = [_row(player, rate, percent=True) for player, rate in rates.items()]
    header = ["Player", "Unreadable (95% interval)", "Replies", "Note"]
    return Table(f"Unreadable replies by {judge}", header, rows)


def costs_table(found: JudgeCosts) -> Table:
    """Tabulate each judge's cost per text beside its agreement with the panel and its verdict."""
    rows = [
        [
            f"{number}. {o.label}",
            dollars(o.cost),
            figure(o.excess, percent=True) if o.excess.n else "",
            figure(o.alpha),
            o.weakest or "",
            VERDICT_WORDS[o.verdict.answer],
        ]
        for number, o in enumerate(found.options, 1)
    ]
    header = [
        "Judge",
        "Cost a text",
        "Excess over the raters",
        "Lowest alpha with a person",
        "On",
        "Verdict",
    ]
    return Table("Judges against their cost", header, rows).trimmed()


def _rated(found: Agreement) -> list[QuestionFigures]:
    """Return the questions that decide outcomes, then the others that the panel has answered."""
    shown = [q for q in found.questions.values() if q.asked.deciding or q.items]
    return sorted(shown, key=lambda question: not question.asked.deciding)


def _verdict(found: ScaleVerdict) -> str:
    """Word a verdict on one question, with its reason or the further ratings that it needs."""
    answer = VERDICT_WORDS[found.answer]
    if found.answer == "too_few" and (found.more or 0) > _OUT_OF_REACH:
        return f"Too close to call: it would take about {found.more:,} more ratings"
    if found.answer == "too_few" and found.more:
        return f"{answer}: about {found.more:,} more"
    return answer if found.answer == "may_replace" else f"{answer}: {found.reason}"


def _row(name: str, found: Estimate, *, percent: bool = False) -> list[str]:
    return [name, figure(found, percent=percent), str(found.n), found.note or ""]


def _with_n(found: Estimate, *, percent: bool) -> str:
    return figure(found, percent=percent) + (f", n = {found.n}" if found.n else "")


def _notes(figures: Iterable[Estimate]) -> str:
    """Join the distinct notes of some estimates."""
    return " ".join(dict.fromkeys(found.note for found in figures if found.note))


def _cut(title: str, rows: int) -> str:
    """Return a table's title, saying so if only the first `MAX_ROWS` rows are shown."""
    return f"{title} (the first {MAX_ROWS} of {rows:,})" if rows > MAX_ROWS else title


def verdicts(found: Agreement) -> list[Block]:
    """Say whether each judge may replace the panel, with notes on what is awaited or weighted."""
    said = found.verdicts.items() if found.raters else ()
    return [
        *(Words(sentence(judge, one), "finding", one.answer) for judge, one in said),
        *(Words(note) for note in (found.waiting_for, found.weighting) if note),
    ]


def judge_blocks(found: Agreement, judge: str) -> list[Block]:
    """Return a judge's table of verdicts, with a warning if the judge is only fit for practice."""
    practice = [Words(PRACTICE_NOTE, "note")] if is_practice_grade(judge) else []
    return [verdicts_table(found, judge), *practice]


def among_judges(found: Agreement) -> list[Block]:
    """Return the table of the judges' agreement with each other, as a folded block."""
    return [Detail("The judges with each other", [judge_pairs_table(found)])]


def question_blocks(question: QuestionFigures) -> list[Block]:
    """Return the panel's tables for one question: coefficients, pairs of raters and each rater."""
    kinds = (coefficients_table, pairs_table, raters_table)
    return [table(question) for table in kinds]


def judge_outcome_blocks(found: StudyAgreement, one: JudgeAudit) -> list[Block]:
    """Give the verdict on a judge's outcomes, its effect on the ranking, and where it errs."""
    league = found.outcomes.league_of(one)
    return [
        *finding(one),
        *(_ranking_check_blocks(league) if league else ()),
        *where_it_errs(one),
    ]


def _ranking_check_blocks(league: AuditedLeague) -> list[Block]:
    """Say and chart whether the judge's ranking of players survives the panel's corrections."""
    if not (found := league.corrected):
        return []
    one = league.comparison
    checked = check_in_words(one, found.ranking_check)
    where = f"{one.setting}, {one.cut_label(league.version)}"
    said = f"By the judge ({where}): {ranking_in_words(found.by_judge)} {checked}"
    return [Words(said), league_chart(one, one.reported[0], league.version)]


def verdicts_by_questions(found: StudyAgreement) -> list[Block]:
    """Give the verdict, from agreement on the questions, on each judge that has no outcomes."""
    return verdicts(replace(found.figures, verdicts=dict(found.by_questions)))


def on_coefficients(found: StudyAgreement) -> list[Block]:
    """Say what the coefficients rest on, and what they decide."""
    notes = [_DIAGNOSTIC] if found.outcomes.judges else []
    notes += [_RANDOM_SHARE] if found.outcomes.audited else []
    return [Words(note, "note") for note in notes]


def cheapest(costs: JudgeCosts) -> list[Block]:
    """Say which is the cheapest judge that will do, with a chart or table of quality by cost.

    Quality is measured by outcomes or, where the panel has settled none, by agreement.
    """
    options, table = costs.options, costs_table(costs)
    by_outcomes = any(one.excess.n for one in options)
    figures = [one.excess if by_outcomes else one.alpha for one in options]
    drawn = [e for one, e in zip(options, figures, strict=True) if None not in (one.cost, e.value)]
    lines = "run from one 95% bound to the other" if by_outcomes else "are 95% intervals"
    draw = deferred_chart("judges_against_cost", options, figures, by_outcomes)
    key = " ".join(f"{number}: {one.label}." for number, one in enumerate(options, 1))
    chart = Chart("judges", table, f"{key} The lines {lines}.", draw)
    return [Words(costs.in_words), chart if len(drawn) > 1 else table]


def cost_and_blinding_blocks(found: StudyAgreement) -> list[Block]:
    """Say what the judges cost, and whether the blind held."""
    blocks: list[Block] = []
    if len(found.costs.options) > 1:
        blocks += [Words("How cheap can a judge be?", "heading"), *cheapest(found.costs)]
    if blind := found.checks.blind_in_words:
        blocks += [Words("Did the blind hold?", "heading"), Words(blind)]
    return blocks


def ratings_blocks(found: Agreement, *, by_question: bool) -> list[Block]:
    """Give the verdicts and agreement tables for some ratings, and with `by_question` in detail."""
    return [*verdicts(found), *_coefficients(found, by_question=by_question)]


def _coefficients(found: Agreement, *, by_question: bool) -> list[Block]:
    """Return the agreement tables: each judge against the panel, the panel, and judge pairs."""
    if not found.raters:
        return []
    blocks = [block for judge in found.verdicts for block in judge_blocks(found, judge)]
    blocks.append(panel_table(found))
    for question in (one for one in found.questions.values() if one.items and by_question):
        blocks += question_blocks(question)
        blocks += [judge_table(question, judge) for judge in found.verdicts]
    return [*blocks, *among_judges(found)]


def in_brief(found: StudyAgreement) -> list[Block]:
    """Give the verdict on each judge and the next step, in words with no table or chart."""
    audited = found.outcomes.settled or found.outcomes.judges[:1]
    blocks = [
        b for one in audited for b in judge_outcome_blocks(found, one) if isinstance(b, Words)
    ]
    return [*blocks, *verdicts_by_questions(found)]


def for_a_referee(found: StudyAgreement, relied_on: Collection[str | None]) -> list[Block]:
    """Give each judge's verdict and, for the judges that the results rely on, their errors.

    The coefficients are given only where no outcome is settled, since they then decide.
    """
    if not (found.figures.raters and (settled := found.outcomes.settled)):
        return of_study(found, by_question=False)
    blocks: list[Block] = []
    for one in settled:
        said, *_ = finding(one)
        blocks += [*finding(one), *where_it_errs(one)] if one.judge in relied_on else [said]
    costs = [costs_table(found.costs)] if len(found.costs.options) > 1 else []
    return [*blocks, *verdicts_by_questions(found), *costs, consistency_table(found.checks)]


def of_study(found: StudyAgreement, *, by_question: bool) -> list[Block]:
    """Give a study's whole account of its judges: verdicts, errors, coefficients and checks."""
    if not found.figures.raters:
        return verdicts(found.figures)
    outcomes = [
        block for one in found.outcomes.settled for block in judge_outcome_blocks(found, one)
    ]
    unreadable = [unreadable_table(*one) for one in found.unreadable.items()]
    return [
        *outcomes,
        *([Words("The questions one by one", "heading")] if outcomes else ()),
        *verdicts_by_questions(found),
        *on_coefficients(found),
        *_coefficients(found.figures, by_question=by_question),
        Detail("Unreadable replies", unreadable),
        consistency_table(found.checks),
        *cost_and_blinding_blocks(found),
    ]


def consistency_table(found: PanelChecks) -> Table:
    """Tabulate how often each rater gave the same answer to a repeated item."""
    rows = [[name, figure(e, percent=True), str(e.n)] for name, e in found.consistency.items()]
    header = ["Rater", "Same answer (95% interval)", "Answers repeated"]
    return Table("Each rater against themselves", header, rows)
