"""A report's methods and limits, filled in from the study's records."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.scored import Kind, Pool
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.costs import Spending
from annotation.llm.judges import judge_label
from annotation.play.protocol import described
from annotation.questions import verdicts as audit
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.caveats import (
    absences,
    caveats,
    unfit,
)
from annotation.questions.wording import cost_of, head_count
from annotation.reports import baseline, results, tuning
from annotation.reports.blocks import Block, Table, Words
from annotation.reports.comparison.league import basis, split
from annotation.study import Study
from annotation.study.people import PERSON, Background, kind_of

COMPARING = (
    "Every player had the same view of the game, unless marked as privileged, and made the same "
    "kind of move. Players are compared only on one scenario, with the same options. A judge that "
    "has scored every player's runs is used for all, and otherwise each player's judge is named. "
    "The replies that a player read stay those of the judge in play. A run whose letters came from "
    "the phrase judge is compared only with other such runs."
)
PEOPLE = (
    "Only a person's first run of a scenario counts, and only if they had not rated it, seen its "
    "debrief or had access to its rules. Other runs are practice. A run is excluded if its player "
    "declared AI help with the substance or made no declaration, or for a reason that the "
    "researcher gave."
)
LEFT_OUT = (
    "A run that a person gave up or left for a week, or in which a model refused or gave no usable "
    "reply three times in a row, is an attempt that did not pass. Each figure is also given "
    "without those, and a difference is claimed only if both agree. A run that a provider's or a "
    "judge's fault left unfinished is in no figure."
)
PRIVACY = (
    "Nobody sees a case or a text by their link before agreeing to a consent text. People appear "
    "under pseudonyms. Anyone may withdraw, which erases all that they wrote."
)
BLIND = (
    "Raters work alone and blind: they see no author, no outcome and no score by a judge or "
    "another rater, and names and formatting that could betray an author are removed."
)
CONTRASTS = (
    "In a contrast, runs are compared within each case and version, with Mantel and Haenszel's "
    "weights. Each side counts as the independent runs that it is worth (Korn and Graubard), which "
    "allows for a person's several cases and for outcomes that the panel has not read. Rates get "
    "Fisher's test and the melded interval on those numbers. Means get Welch's test, with no side "
    "given less than the pooled variance. Runs that share a seed in a game of chance, or one run "
    "under two judges, are paired: rates by an exact test on signs, and means by Student's."
)
STATISTICS = (
    "Intervals are 95%: Wilson's for rates and Student's for means. Rank groups test every pair of "
    "players in a table by Fisher's exact test or Welch's, with Holm's correction at 5%.",
    "Fisher's test is two-sided by doubling the smaller tail, and the melded interval of Fay, "
    "Proschan and Brittain matches it. Where neither side's mean varies, Fisher's test is used. "
    "Several practice runs by one person are clustered by person. People against each model is a "
    "family of its own, with Bonferroni's correction of both p-values and intervals. No correction "
    "is made across measures, versions or judges.",
)
_UNPLANNED = "No frozen protocol governs this report, so every finding is exploratory."
_IN_SHORT = (
    "Intervals are 95%, and “clearly” means a two-sided test at 5%. Rates are compared by Fisher's "
    "test and means by Welch's, within each case and version, allowing for several runs by one "
    "person. A ranking is corrected for all its pairs (Holm)."
)
_AUDIT_IN_SHORT = (
    "In the audit they read final texts in a recorded random order, and people's early. A second "
    "rater read a text where the first differed from the judge, and in a random share. A rate “by "
    "the panel” fills in the unread runs from those that were read, and its interval allows for "
    "that."
)
#: Further scenarios and options than this are described in the supplement alone.
_DESCRIBED = 3
#: The characters of a case's story that are given.
_STORY = 700
#: On fewer items than this, alpha says little.
_FEW = 20
_MOSTLY = 2 / 3


def who(found: Comparison) -> str:
    people = {e.run.player for one in found.of_kind("people") for e in one.runs}
    kinds: tuple[Kind, ...] = ("model", "script")
    players = [head_count(len(people))] if people else []
    players += [count(len(found.of_kind(kind)), kind) for kind in kinds if found.of_kind(kind)]
    practice = sum(len(one.runs) for one in found.of_kind("practice"))
    runs = count(sum(bool(one.score) for one in found.runs) - practice, "run")
    if ended := Counter(one.dropout for one in found.runs if not one.score):
        runs += f", and {listed(f'{how} {n:,}' for how, n in ended.items())},"
    case = f"“{found.loaded.scenario.title}”{in_words(found.options)}"
    if not players:
        return f"People finished {count(practice, 'practice run')} of {case}."
    more = f", beside {count(practice, 'practice run')} by people" if practice else ""
    return f"{listed(players)} finished {runs} of {case}{more}."


def in_short(
    study: Study, found: Findings, agreement: StudyAgreement, *, planned: bool
) -> Iterator[Block]:
    about = described(study).about
    paragraphs = {
        "Researchers": about.get("researchers", ""),
        "Ethics": about.get("ethics", ""),
        "Whom the chairs stand for": about.get("population", ""),
        "Recruitment": about.get("recruitment", ""),
        "Demographics": about.get("demographics", ""),
        "Pilot": about.get("pilot", ""),
        "Registration": about.get("registration", ""),
        "Data and materials": about.get("sharing", ""),
        "Protocol": _protocol(study) if planned else _UNPLANNED,
        "The case": _case(found),
        "Runs": _runs(found),
        "People": _people(found),
        "The panel": _panel(study, found, agreement),
        "Consent": _consent(study, found, agreement),
        "Statistics": _IN_SHORT if found.leagues else "",
    }
    return (Words(words, lead=lead) for lead, words in paragraphs.items() if words)


def _protocol(study: Study) -> str:
    stored = study.protocols.reported()
    first = f" It was first frozen on {stored[0].frozen_at[:10]}, as {stored[0].hash}."
    return (
        f"The questions and their tests were frozen on {stored[-1].frozen_at[:10]}, in a document "
        f"whose SHA-256 is {stored[-1].hash}.{first * bool(stored[1:])} All else is exploratory."
    )


def _case(found: Findings) -> str:
    """As the judge and the raters were told it."""
    story = found.leagues[0].loaded.scenario.rubric.background if found.leagues else ""
    return textwrap.shorten(story, _STORY, placeholder=" …")


def _runs(found: Findings) -> str:
    if not found.leagues:
        return ""
    said = [who(one) for one in found.leagues[:_DESCRIBED]]
    if more := len(found.leagues[_DESCRIBED:]):
        said.append(f"The supplement has {count(more, 'more condition')}.")
    said.append("Every player had the same view of the game and made the same kind of move.")
    if any(one.dropout for one in found.scored):
        said.append(LEFT_OUT)
    if writer := found.leagues[0].loaded.scenario.written_by:
        said.append(f"The scenario's prose was written by {writer}.")
    if judges := [judge_label(judge) for judge in found.leagues[0].judges if judge]:
        said.append(f"Their texts were scored by {listed(judges)}.")
    total = sum(found.spent.values(), Spending())
    return " ".join(said + [f"Calls to models cost {cost_of(total)}."] * bool(total.calls))


def _people(found: Findings) -> str:
    if not (standings := found.standings):
        return "No person has played, so there is no human baseline." * bool(found.leagues)
    totals, heads = Counter(one.status for one in standings), len({one.person for one in standings})
    ends = listed(
        f"{n:,} {status.replace('_', ' ')}" for status, n in totals.items() if status != "counts"
    )
    facts = baseline.backgrounds_table(standings).rows
    return " ".join(
        [
            f"{head_count(heads)} began {count(len(standings), 'run')}, of which "
            f"{totals['counts']:,} count{f' ({ends})' * bool(ends)}.",
            "They were dealt their version at random, worked alone in a browser with no time "
            "limit, and were asked to use no AI.",
            PEOPLE,
            *(f"{what}: {answer}." for what, answer in facts if not _is_unsaid(answer)),
        ]
    )


def _is_unsaid(answer: str) -> bool:
    return answer.startswith("not given") and "," not in answer


def rater_minutes(study: Study) -> list[float]:
    """Of each rater whose browser timed any item."""
    seconds: dict[str, float] = defaultdict(float)
    for task in (task for one in study.rounds.all() for task in study.tasks.of_round(one.id)):
        seconds[task.asking.rater] += task.seconds
    return [spent / 60 for spent in seconds.values() if spent]


def _panel(study: Study, found: Findings, agreement: StudyAgreement) -> str:
    given = {rater: n for rater, n in study.ratings.counts().items() if kind_of(rater) == PERSON}
    if not given:
        return "No person has checked a judge's scores."
    said = [f"{count(len(given), 'rater')} gave {count(sum(given.values()), 'answer')}."]
    if len(given) > 1 and (share := max(given.values()) / sum(given.values())) > _MOSTLY:
        said.append(f"One of them gave {share:.0%} of those, so the check is mostly one person's.")
    facts = baseline.described([study.sittings.background(one) or Background() for one in given])
    said += [f"{what}: {answer}." for what, answer in facts if not _is_unsaid(answer)]
    if minutes := rater_minutes(study):
        said.append(
            f"The {len(minutes):,} who were timed spent {sum(minutes):,.0f} minutes on the items "
            f"in all (median {median(minutes):,.0f})."
        )
    if raters := found.panel.set_aside:
        said.append(
            f"The answers of {count(len(raters), 'rater')} who did not read were set aside."
        )
    dealt = {task.asking.rater for task in study.tasks.with_purpose("independent")}
    said += [BLIND] * bool(dealt)
    if outside := len(given.keys() - dealt):
        said.append(
            f"The answers of {count(outside, 'rater')} came from outside any round, so nothing "
            "here shows that they were blind."
        )
    said += filter(
        None, [agreement.checks.blind_in_words, _AUDIT_IN_SHORT * agreement.outcomes.audited]
    )
    known = [q.alpha for q in agreement.figures.questions.values() if q.alpha.value is not None]
    alphas, sizes = [one.value or 0 for one in known], [one.n for one in known]
    if alphas and found.leagues:
        reach = " to ".join(dict.fromkeys(f"{value:z.2f}" for value in (min(alphas), max(alphas))))
        said.append(
            f"Agreement among raters (Krippendorff's alpha) was {reach} over "
            f"{count(len(alphas), 'question')}, on as few as {count(min(sizes), 'item')} that "
            f"were rated twice.{' So few items say little, either way.' * (min(sizes) < _FEW)}"
        )
    return " ".join(said)


def _consent(study: Study, found: Findings, agreement: StudyAgreement) -> str:
    gone = study.erasure.count()
    if not (found.standings or agreement.figures.raters or gone):
        return ""
    return f"{PRIVACY} {head_count(gone) if gone else 'Nobody'} withdrew."


def limits(found: Findings, name: str | None) -> Iterator[str]:
    if not found.leagues:
        yield "The figures hold for these raters, texts and questions, and may not for others."
        return
    main = found.leagues[0]
    yield (
        "The case is fictional, and the other parties follow rules. A result here says how a "
        "player did in it, and not how they would do in a real negotiation."
    )
    if main.of_kind("people"):
        yield (
            "The people were not drawn at random, so the intervals hold only for others like them."
        )
    if basis(main, main.measure(name)) == "panel":
        yield "The panel's reading is taken for the truth. Raters can share a misreading."
    elif apart := split(found, main):
        yield apart.in_words
    others = (note for note in caveats(main) if note not in unfit(main))
    yield from filter(None, [*others, *absences(main), baseline.attrition_note(found.standings)])


def in_full(found: Findings) -> Iterator[Block]:
    if found.comparisons:
        yield Words("Runs", "heading")
        yield Words(f"{COMPARING} {LEFT_OUT}")
        yield from map(terms_table, found.choices)
        yield Words(cost(found))
    if found.standings:
        yield Words("People", "heading")
        yield from results.whose_runs_count(found.standings)
    if found.comparisons:
        yield Words("Statistics", "heading")
        yield from map(Words, [*STATISTICS, CONTRASTS])
    if any(not one.audit.in_full for one in found.panel.samples):
        yield Words("The audit", "heading")
        yield Words(audit.METHOD)
    if found.panel.samples:
        yield Words(audit.ESTIMATES)
    yield from tuning.methods(found.guides, found.tests)


def terms_table(found: Comparison) -> Table:
    scenario, runs = found.loaded.scenario, [one.run for one in found.runs]
    first = min(run.started_at for run in runs)[:10]
    last = max(run.finished_at or run.started_at for run in runs)[:10]
    in_play = Counter(run.terms.judge for run in runs)
    rows = [
        ["Scenario", f"{scenario.title} ({scenario.name}, content hash {found.loaded.hash[:12]})"],
        ["Options", ", ".join(f"{k}: {v}" for k, v in found.options.items()) or "None"],
        ["Judge", "\n".join(map(judge_label, found.judges))],
        ["Rubric version", str(found.rubric_number)],
        [
            "Judge in play",
            "\n".join(f"{judge_label(j)}: {count(n, 'run')}" for j, n in in_play.items()),
        ],
        ["Played (UTC)", first if first == last else f"{first} to {last}"],
        ["Players", "\n".join(_played(found, one) for one in found.players)],
        ["Refused or given up", str(sum(one.forfeited for one in found.runs))],
        ["Failed runs, in no figure", str(found.failed)],
        ["People's runs that lack this judge", str(found.lacking)],
    ]
    if found.apart:
        rows.append(["People's runs played under the other kind of judge", str(found.apart)])
    return Table(f"What was played: {found.title}", ["What", "In this study"], rows)


def cost(found: Findings) -> str:
    total = sum(found.spent.values(), Spending())
    if not total.calls:
        return "No call to a model is recorded for these runs."
    parts = "; ".join(f"{what}: {cost_of(spent)}" for what, spent in sorted(found.spent.items()))
    said = (
        f"This work took {count(total.calls, 'call')} to models, failed runs included. The cost "
        f"in US dollars: {cost_of(total)} ({parts})."
    )
    models = (one for each in found.comparisons for one in each.of_kind("model"))
    if unseen := {
        e.run.id for one in models for e in one.finished.runs if not e.spent(judging=False).calls
    }:
        said += f" No call is recorded for {count(len(unseen), 'run')} by models, of unknown cost."
    return said


def _played(found: Comparison, one: Pool) -> str:
    runs = (f"{n:,} {v}" for v in found.versions if (n := len(one.of_version(v).runs)))
    return f"{one.label}: {', '.join(runs)}"
