"""A report's methods and limits, filled in from the study's records."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.scored import Kind, Pool
from annotation.core.catalogue import primary
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.costs import Spending
from annotation.llm.detection import name_of
from annotation.llm.judges import judge_label
from annotation.play.protocol import Frozen, described
from annotation.questions import verdicts as audit
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.caveats import (
    absences,
    caveats,
    grave_caveats,
)
from annotation.questions.wording import cost_of, head_count
from annotation.rating.doubts import DECIDED
from annotation.reports import baseline, results, tuning
from annotation.reports.blocks import Block, Table, Words
from annotation.reports.comparison.league import judge_split, scoring_basis
from annotation.reports.in_force import in_force_in_words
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
_LEFT_OUT = (
    "A run in which a model refused or gave no usable reply three times in a row{or_people} is an "
    "attempt that did not pass. Each figure is also given without those, and a difference is "
    "claimed only if both agree. A run that a provider's or a judge's fault left unfinished is in "
    "no figure."
)
PRIVACY = (
    "Nobody sees a case or a text by their link before agreeing to a consent text. People appear "
    "under pseudonyms. Anyone may withdraw, which erases all that they wrote."
)
BLIND = (
    "Raters work alone and blind: they see no author, no outcome and no score by a judge or "
    "another rater."
)
BLINDING = (
    "Each text is shown without its formatting, front matter, comments or thinking, and with its "
    "author's own name masked. Its body is found by its structure. A researcher decides whether to "
    "show any other line at either end, unless several authors wrote it. Words that a judge quoted "
    "are never hidden, and style may still tell an author."
)
IN_ROOMS = (
    "Players are compared room by room, by Student's t on the differences, with one person's rooms "
    "as a cluster. Its variance also has the shift that one more failure would make. A mean score "
    "has Wilson's interval on the number of runs that this variance is worth. Where the panel "
    "reads a run, it decides whether the text is adopted, and the judge's scores give its strength."
)
CONTRASTS = (
    "In a contrast, runs are compared within each case and version, with Mantel and Haenszel's "
    "weights. Each side counts as the independent runs that it is worth (Korn and Graubard), which "
    "allows for outcomes that the panel has not read. Rates get "
    "Fisher's test and the melded interval on those numbers. Means get Welch's test, with no side "
    "given less than the pooled variance. Runs that share a seed in a game of chance, or one run "
    "under two judges, are paired: rates by an exact test on signs, and means by Student's."
)
STATISTICS = (
    "Intervals are 95%: Wilson's for rates and Student's for means. Rank groups test every pair of "
    "players in a table by Fisher's exact test or Welch's, with Holm's correction at 5%.",
    "Fisher's test is two-sided by doubling the smaller tail, and the melded interval of Fay, "
    "Proschan and Brittain matches it. Where neither side's mean varies, Fisher's test is used. "
    "No correction is made across questions, measures, versions or judges.",
)
OF_PEOPLE = (
    "A person's several cases count as the independent runs that they are worth, and their "
    "practice runs are clustered. People against each model is a family of its own, with "
    "Bonferroni's correction of both p-values and intervals."
)
INTERVALS = (
    "An interval allows only for chance in the runs. It says where a figure would lie with many "
    "more runs by the same models, on the same cases and prompts. It says nothing of other cases, "
    "other prompts or a later release of a model."
)
UNCORRECTED = (
    "Each question is tested on its own at 5%, and nothing is corrected across questions. The "
    "more there are, the likelier it is that one clear answer is chance."
)
_UNPLANNED = "No frozen protocol governs this report, so every finding is exploratory."
_IN_SHORT = (
    "Intervals are 95%, and “clearly” means a two-sided test at 5%. Rates are compared by Fisher's "
    "test and means by Welch's, within each case and version. "
    "A ranking is corrected for all its pairs (Holm)."
)
_AUDIT_IN_SHORT = (
    "In the audit they read final texts in a recorded random order. A second "
    "rater read a text where the first differed from the judge, and in a random share. A rate “by "
    "the panel” fills in the unread runs from those that were read, and its interval allows for "
    "that."
)
_OF_OUTPUTS = (
    "Intervals are 95%, and “clearly” means a two-sided test at 5%. An author's outputs for one "
    "source are repeats, and count as the independent outputs that they are worth. Two authors who "
    "answer nearly the same sources are compared in pairs: by an exact test on signs for rates, "
    "and by Student's for means. Rates that the panel has read only in part are compared by "
    "Fisher's test, without pairing. A ranking is corrected for all its pairs (Holm). Whether the "
    "judge treats an author unlike the rest is tested within the panel's outcomes (exact "
    "Mantel–Haenszel), allowing for the number of authors but not for repeated looks."
)
_SHOWN_WHOLE = (
    "Each output is shown whole with its source, without its formatting, front matter, comments "
    "or thinking, and with its author's own name masked. The outputs of one source go to a rater "
    "together. Style may still tell an author."
)
#: Further scenarios and options than this are described in the supplement alone.
_DESCRIBED = 3
#: The characters of a case's story that are given.
_STORY = 700
#: On fewer items than this, alpha says little.
_FEW = 20
_MOSTLY = 2 / 3
#: By how an attempt ended, the words for one and for several.
_ENDED = {
    "refused": ("was refused by its model", "were refused by their models"),
    "gave up": ("was given up", "were given up"),
}


def only_outputs(found: Findings) -> bool:
    """Say whether there are runs and all of them are imported outputs, not plays of a game."""
    return bool(found.scored) and all(one.is_output for one in found.scored)


def players_sentence(found: Comparison) -> str:
    """Say in a sentence who played a comparison's scenario, and how many runs they finished."""
    if found.of_outputs:
        authors, sources = len(found.players), len({one.cluster for one in found.runs})
        answer = f", which answer {count(sources, 'source')}" if sources < len(found.runs) else ""
        outputs = f"{count(len(found.runs), 'output')} of “{found.loaded.scenario.title}”"
        return f"{count(authors, 'author')} wrote the {outputs}{answer}."
    people = {e.run.player for one in found.of_kind("people") for e in one.runs}
    kinds: tuple[Kind, ...] = ("model", "script")
    players = [head_count(len(people))] if people else []
    players += [count(len(found.of_kind(kind)), kind) for kind in kinds if found.of_kind(kind)]
    practice = sum(len(one.runs) for one in found.of_kind("practice"))
    runs = count(sum(bool(one.score) for one in found.runs) - practice, "run")
    after = ""
    if ended := Counter(str(one.dropout) for one in found.runs if not one.score):
        after = f" ({listed(f'{n:,} more {_ENDED[how][n > 1]}' for how, n in ended.items())})"
    case = f"“{found.loaded.scenario.title}”{in_words(found.options)}"
    if not players:
        return f"People finished {count(practice, 'practice run')} of {case}."
    more = f", beside {count(practice, 'practice run')} by people" if practice else ""
    return f"{listed(players)} finished {runs} of {case}{after}{more}."


def who_played(found: Findings) -> str:
    """Say who played each of the first few leagues, and count the runs of the rest."""
    said = [players_sentence(one) for one in found.leagues[:_DESCRIBED]]
    if rest := found.leagues[_DESCRIBED:]:
        runs = count(sum(len(one.runs) for one in rest), "run")
        said.append(f"{count(len(rest), 'more condition')} had {runs}.")
    return " ".join(said)


def dropouts_note(*, people: bool) -> str:
    """Say which runs count as failures, and which are in no figure."""
    or_people = ", or that a person gave up or left for a week," if people else ""
    return _LEFT_OUT.format(or_people=or_people)


def in_short(
    study: Study, found: Findings, agreement: StudyAgreement, frozen: Frozen | None
) -> Iterator[Block]:
    """Yield the paragraphs of the report's Methods section. `in_full` has the supplement's."""
    about = described(study).about
    paragraphs = {
        "Researchers": about.get("researchers", ""),
        "Ethics": about.get("ethics", ""),
        "Whom the chairs stand for": about.get("population", "") if found.standings else "",
        "Recruitment": about.get("recruitment", ""),
        "Demographics": about.get("demographics", ""),
        "Pilot": about.get("pilot", ""),
        "Registration": about.get("registration", ""),
        "Data and materials": about.get("sharing", ""),
        "Protocol": _protocol(study) if frozen else _UNPLANNED,
        **_cases(found),
        "Runs": _runs(found),
        "People": _people(found, frozen),
        "The panel": _panel(study, found, agreement),
        "Consent": _consent(study, found, agreement),
        "Statistics": _OF_OUTPUTS if only_outputs(found) else _IN_SHORT if found.leagues else "",
    }
    return (Words(words, lead=lead) for lead, words in paragraphs.items() if words)


def _protocol(study: Study) -> str:
    """Say when the protocol was frozen and give its hash, or say that this is a rehearsal."""
    if study.is_rehearsal:
        return "The rehearsal follows a copy of the protocol, with simulated models in it."
    stored = study.protocols.reported()
    first = f" It was first frozen on {stored[0].frozen_at[:10]}, as {stored[0].hash}."
    amended = first if len(stored) > 1 else ""
    return (
        f"The questions and their tests were frozen on {stored[-1].frozen_at[:10]}, in a document "
        f"whose SHA-256 is {stored[-1].hash}.{amended} All else is exploratory."
    )


def _cases(found: Findings) -> dict[str, str]:
    """Tell each case as the judge and the raters were told it, and say if a model wrote it."""
    scenarios = [one.loaded.as_met(one.versions[0], 0) for one in found.leagues]
    most = _STORY if len({one.title for one in scenarios}) <= _DESCRIBED else _STORY // 3
    told: dict[str, str] = {}
    for one in scenarios:
        story = textwrap.shorten(one.rubric.background, most, placeholder=" …")
        writer = f"This case's prose was written by {one.written_by}." if one.written_by else ""
        told.setdefault(f"The case “{one.title}”", f"{story} {writer}".strip())
    return told


def _runs(found: Findings) -> str:
    """Write the Methods paragraph on how runs were played and scored, and what they cost."""
    if not found.leagues:
        return ""
    said = ["Every player had the same view of the game and made the same kind of move."]
    if only_outputs(found):
        said = ["Each imported output counts as one run by its author."]
    for league in [one for one in found.leagues if one.is_drawn][:1]:
        said += [league.reported[0].about, IN_ROOMS]
    if any(one.dropout for one in found.scored):
        said.append(dropouts_note(people=bool(found.standings)))
    judges = dict.fromkeys(judge for one in found.leagues for judge in one.judges if judge)
    if judges:
        said.append(f"The texts were scored by {listed(map(judge_label, judges))}.")
    if any(one.adopted_at for one in found.in_force.values()):
        said.append(in_force_in_words(found.in_force))
    total = sum(found.spent.values(), Spending())
    if total.calls:
        calls = "Simulated calls, at invented prices," if found.truth else "Calls to models"
        said.append(f"{calls} cost {cost_of(total)}.")
    return " ".join(said)


def _people(found: Findings, frozen: Frozen | None) -> str:
    """Write the Methods paragraph on the human baseline: who played, and whose runs count."""
    if not (standings := found.standings):
        planned = frozen and frozen.protocol.chairs and found.leagues
        return "No person has played, so there is no human baseline." if planned else ""
    totals, heads = Counter(one.status for one in standings), len({one.person for one in standings})
    ends = listed(
        f"{n:,} {status.replace('_', ' ')}" for status, n in totals.items() if status != "counts"
    )
    facts = baseline.backgrounds_table(standings).rows
    return " ".join(
        [
            f"{head_count(heads)} began {count(len(standings), 'run')}, of which "
            f"{totals['counts']:,} count{f' ({ends})' if ends else ''}.",
            "They were dealt their version or room at random, worked alone in a browser with no "
            "time limit, and were asked to use no AI.",
            PEOPLE,
            *(f"{what}: {answer}." for what, answer in facts if not _is_unsaid(answer)),
        ]
    )


def _is_unsaid(answer: str) -> bool:
    """Say whether a summary of a background question shows that nobody answered it."""
    return answer.startswith("not given") and "," not in answer


def rater_minutes(study: Study) -> list[float]:
    """Return the total minutes of each rater whose browser timed any item."""
    seconds: dict[str, float] = defaultdict(float)
    for task in (task for one in study.rounds.all() for task in study.tasks.of_round(one.id)):
        seconds[task.asking.rater] += task.seconds
    return [spent / 60 for spent in seconds.values() if spent]


def _blinding(study: Study) -> Iterator[str]:
    """Say how texts were blinded, and who decided the lines in doubt."""
    designs = [one.staffing.sampling for one in study.rounds.all() if one.staffing.sampling]
    if any("blinding" in one for one in designs):
        yield _SHOWN_WHOLE if study.is_for_outputs else BLINDING
    if any("blinding" not in one for one in designs):
        yield "In rounds of an earlier release, fixed English cues chose the lines to hide."
    texts = study.items.several(one.item for one in study.rounds.sampled()).values()
    overrides = {one.text_id: one.overrides for one in texts}
    if choices := [choice for own in overrides.values() for choice in own.values()]:
        ways = (re.match(f"{DECIDED} (.*?):", one.what) for one in study.actions.all())
        how = listed(dict.fromkeys(found[1] for found in ways if found))
        hidden = choices.count("hide")
        yield (
            f"The researchers hid {count(hidden, 'line')} and showed {len(choices) - hidden:,}"
            f"{f', deciding them {how}' if how else ''}."
        )


def _panel(study: Study, found: Findings, agreement: StudyAgreement) -> str:
    """Write the Methods paragraph on the raters: who they were, their blinding and agreement."""
    given = {rater: n for rater, n in study.ratings.counts().items() if kind_of(rater) == PERSON}
    if not given:
        return "No person has checked a judge's scores."
    said = [f"{count(len(given), 'rater')} gave {count(sum(given.values()), 'answer')}."]
    if len(given) > 1 and (share := max(given.values()) / sum(given.values())) > _MOSTLY:
        said.append(f"One of them gave {share:.0%} of those, so the check is mostly one person's.")
    facts = baseline.background_rows(
        [study.sittings.background(one) or Background() for one in given]
    )
    said += [f"{what}: {answer}." for what, answer in facts if not _is_unsaid(answer)]
    if minutes := rater_minutes(study):
        said.append(
            f"The {count(len(minutes), 'timed rater')} spent "
            f"{count(round(sum(minutes)), 'minute')} on the items in all "
            f"(median {median(minutes):,.0f})."
        )
    said += _translated(study)
    if raters := found.panel.set_aside:
        said.append(
            f"The answers of {count(len(raters), 'rater')} who did not read were set aside."
        )
    dealt = {task.asking.rater for task in study.tasks.with_purpose("independent")}
    said += [BLIND, *_blinding(study)] if dealt else []
    if outside := len(given.keys() - dealt):
        said.append(
            f"The answers of {count(outside, 'rater')} came from outside any round, so nothing "
            "here shows that they were blind."
        )
    said += filter(
        None,
        [agreement.checks.blind_in_words, (_AUDIT_IN_SHORT if agreement.outcomes.audited else "")],
    )
    known = [q.alpha for q in agreement.figures.questions.values() if q.alpha.value is not None]
    alphas, sizes = [one.value or 0 for one in known], [one.n for one in known]
    if alphas and found.leagues:
        reach = " to ".join(dict.fromkeys(f"{value:z.2f}" for value in (min(alphas), max(alphas))))
        said.append(
            f"Agreement among raters (Krippendorff's alpha) was {reach} over "
            f"{count(len(alphas), 'question')}, on as few as {count(min(sizes), 'item')} that "
            "were rated twice."
        )
        if min(sizes) < _FEW:
            said.append("So few items say little, either way.")
    return " ".join(said)


def _translated(study: Study) -> Iterator[str]:
    """Say how many answers were given to a translation of their question."""
    answers: dict[str, int] = defaultdict(int)
    for scenario_hash, language, number in study.ratings.by_language():
        if primary(language) != primary(study.snapshots.scenario(scenario_hash).scenario.language):
            found = study.snapshots.translations(scenario_hash).get(language)
            how = " (model-translated)" if found and found.by == "model" else ""
            answers[f"{name_of(language)}{how}"] += number
    if answers:
        each = listed(f"{number:,} in {name}" for name, number in sorted(answers.items()))
        yield (
            "Some answers were given to a translation of the question, and are pooled with the "
            f"rest: {each}."
        )


def _consent(study: Study, found: Findings, agreement: StudyAgreement) -> str:
    """Write the Methods paragraph on consent and withdrawals, or "" if no person took part."""
    gone = study.erasure.count()
    if not (found.standings or agreement.figures.raters or gone):
        return ""
    return f"{PRIVACY} {head_count(gone) if gone else 'Nobody'} withdrew."


def interval_scope(found: Findings) -> str:
    """Say what the report's confidence intervals generalise to, and what they do not."""
    if not only_outputs(found):
        return INTERVALS
    return (
        "An interval says where a figure would lie with many more outputs by the same authors, on "
        "sources like these. It says nothing of other tasks, other prompts or a later release of "
        "a model."
    )


def limits(found: Findings, name: str | None) -> Iterator[str]:
    """Yield the paragraphs on the study's limitations. `name` is the measure that is reported."""
    if not found.leagues:
        yield "The figures hold for these raters, texts and questions, and may not for others."
        return
    main = found.leagues[0]
    if not only_outputs(found):
        yield (
            "Every case is fictional, and the other parties follow rules. A result here says how "
            "a player did in it, and not how they would do in a real negotiation."
        )
    yield f"{interval_scope(found)} {UNCORRECTED}"
    if any(one.of_kind("people") for one in found.cases):
        yield (
            "The people were not drawn at random, so their intervals hold only for others like "
            "them."
        )
    if scoring_basis(main, main.measure(name)) == "panel":
        yield "The panel's reading is taken for the truth. Raters can share a misreading."
    elif apart := judge_split(found, main):
        yield apart.in_words
    several = len(found.cases) > 1
    for one in found.cases:
        notes = [*(note for note in caveats(one) if note not in grave_caveats(one)), *absences(one)]
        if notes:
            yield " ".join([f"In “{one.loaded.scenario.title}”:", *notes] if several else notes)
    if attrition := baseline.attrition_note(found.standings):
        yield attrition


def in_full(found: Findings) -> Iterator[Block]:
    """Yield the supplement's full methods: runs, people, statistics, the audit and guidance."""
    if found.comparisons:
        yield Words("Runs", "heading")
        if not only_outputs(found):
            yield Words(f"{COMPARING} {dropouts_note(people=bool(found.standings))}")
        yield conditions_table(found)
        yield Words(cost(found))
    if found.standings:
        yield Words("People", "heading")
        yield from results.whose_runs_count(found.standings)
    if found.comparisons:
        yield Words("Statistics", "heading")
        if not only_outputs(found):
            yield from map(Words, [*STATISTICS, CONTRASTS])
        if any(one.of_outputs for one in found.comparisons):
            yield Words(_OF_OUTPUTS)
    if found.comparisons and found.standings:
        yield Words(OF_PEOPLE)
    if any(not one.audit.in_full for one in found.panel.samples):
        yield Words("The audit", "heading")
        yield Words(audit.method(of_outputs=only_outputs(found)))
    if found.panel.samples:
        yield Words(audit.ESTIMATES)
    yield from tuning.methods(found.guides, found.tests)


def conditions_table(found: Findings) -> Table:
    """Tabulate each league's scenario hash, judges, rubric, dates and number of attempts."""
    rows = [
        [
            one.setting,
            one.loaded.hash[:12],
            "\n".join(map(judge_label, one.judges)),
            str(one.rubric_number),
            _days(one),
            f"{len(one.runs):,}",
            f"{sum(run.forfeited for run in one.runs):,}",
        ]
        for one in found.leagues
    ]
    header = ["Condition", "Content hash", "Judge", "Rubric", "Played (UTC)", "Attempts"]
    return Table("The conditions", [*header, "With no result"], rows)


def _days(found: Comparison) -> str:
    first = min(one.run.started_at for one in found.runs)[:10]
    last = max(one.run.finished_at or one.run.started_at for one in found.runs)[:10]
    return first if first == last else f"{first} to {last}"


def terms_table(found: Comparison) -> Table:
    """Tabulate what one comparison's runs were: scenario, options, judges, dates and players."""
    scenario, runs = found.loaded.scenario, [one.run for one in found.runs]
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
        ["Played (UTC)", _days(found)],
        ["Players", "\n".join(_played(found, one) for one in found.players)],
        ["Refused or given up", str(sum(one.forfeited for one in found.runs))],
        ["Failed runs, in no figure", str(found.failed)],
    ]
    if found.lacking:
        rows.append(["People's runs that lack this judge", str(found.lacking)])
    if found.apart:
        rows.append(["People's runs played under the other kind of judge", str(found.apart)])
    return Table(f"What was played: {found.title}", ["What", "In this study"], rows)


def cost(found: Findings) -> str:
    """Say how many calls to models the runs took, and what those cost."""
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
    """Name a player with its number of runs in each version."""
    runs = (f"{n:,} {v}" for v in found.versions if (n := len(one.of_version(v).runs)))
    return f"{one.label}: {', '.join(runs)}"
