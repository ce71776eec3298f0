"""Rounds, blinding, disagreements and tallies in words, for a page and a terminal alike."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, get_args

from annotation.core.prose import count
from annotation.core.rubric import Answer, Question, Rubric
from annotation.llm.judges import judge_label
from annotation.questions.wording import answer_label, level_label, worded
from annotation.rating import timing
from annotation.rating.audit.planning import AuditPlan
from annotation.rating.audit.settling import State
from annotation.rating.design import ENOUGH, RoundPlan
from annotation.rating.doubts import DoubtfulLine, grouped
from annotation.rating.review import Blinded, ReviewLine
from annotation.rating.rounds import RoundProgress, masked
from annotation.rating.rulings import LEAST_VOTES, Dispute, RulingTrial
from annotation.reports.blocks import Table
from annotation.study.items import StoredItem

VERDICTS = {
    "waiting": f"Waiting: each example needs answers from {LEAST_VOTES} raters.",
    "supported": "Supported: most raters read every example as the proposal does.",
    "overruled": "Overruled: most raters read an example otherwise.",
    "split": "Split: an example has no majority. Another rater would settle it.",
}


def blueprint_summary(found: RoundPlan) -> str:
    """Say what a planned round will cover, and how long it should take each rater."""
    design = found.design
    if audit := found.audit:
        runs = count(len(audit.order), "run")
        reach = (
            f"all {runs}" if audit.runs == len(audit.order) else f"about {audit.runs:,} of {runs}"
        )
        return (
            f"An audit of outcomes. In about {found.minutes:.0f} minutes each, "
            f"{count(design.raters, 'rater')} should settle {reach} whose result rests on scores."
        )
    items = round(len(found.drawn) * design.k / design.raters)
    return (
        f"About {found.minutes:.0f} minutes and {count(items, 'item')} a rater. The round has "
        f"{len(found.wholes):,} of {count(found.of_wholes, 'final text')} whole and "
        f"{len(found.passages):,} of {count(found.of_passages, 'passage')}, "
        f"each with {count(design.k, 'rater')}."
    )


def coverage_table(found: RoundPlan) -> Table:
    """Tabulate whether a planned round has enough items for a verdict on each question."""
    rows = [
        [
            one.question.label,
            (f"Yes; one level changes {count(one.pivots, 'run')}" if one.pivots else "Yes")
            if one.deciding
            else "No",
            f"{math.floor(one.per_rater)}",
            "Yes" if one.enough else "No",
        ]
        for one in found.coverage
        if not found.audit
    ]
    header = ["Question", "Deciding", "Items a rater", f"Has the {ENOUGH} that a verdict needs"]
    return Table("What the round can say", header, rows)


def blueprint_advice(found: RoundPlan) -> list[str]:
    """List advice on a planned round: where it falls short, and what its times assume."""
    advice = _audit_advice(found, found.audit) if found.audit else _sample_advice(found)
    if found.design.guesses and not found.guesses:
        advice.append(
            "Raters will not be asked to guess who wrote a text: that needs both people and "
            "models as authors."
        )
    basis = "adjusted to your raters' pace so far" if found.pace != 1 else "and are assumptions"
    advice.append(
        f"Times rest on {timing.WORDS_A_MINUTE} words a minute, with each question's own words "
        f"read once, and {timing.SECONDS_A_QUESTION} seconds an answer, {basis}."
    )
    return advice


def _audit_advice(found: RoundPlan, audit: AuditPlan) -> list[str]:
    early = f", with {count(audit.people, 'run')} by people early on" if audit.people else ""
    advice = [
        f"It takes the runs in a random order{early}. Runs that finish later join it by "
        "themselves, and you can stop at any point."
    ]
    if audit.runs < len(audit.queue):
        hours = audit.seconds * found.pace / 3600
        advice.append(
            f"To settle {len(audit.queue):,} would take about {hours:.1f} hours of rating."
        )
    if found.design.k < 3:
        advice.append(
            "With fewer than three raters for an item, "
            + ("one person's slip overturns a run." if found.design.k == 1 else "a tie stays open.")
        )
    return advice


def _sample_advice(found: RoundPlan) -> list[str]:
    design, advice = found.design, []
    short = [one for one in found.coverage if one.deciding and not one.enough]
    if found.minutes > design.minutes * 1.1:
        advice.append(
            f"This is more than the {design.minutes:g} minutes planned. Take fewer whole texts."
        )
    if design.k < 3:
        advice.append("A verdict on a judge needs two raters an item, and three are advised.")
    if short:
        advice.append(f"A verdict needs about {ENOUGH} items a rater on a question.")
    if any(one.question.kind == "scale" for one in short):
        spent = len(found.passages) < found.of_passages
        advice.append(
            "For more on a scale, ask fewer questions, take fewer whole texts or allow more time."
            if spent
            else "Every passage is in the round already, so only more runs would add to a scale."
        )
    if any(one.question.kind == "flag" for one in short):
        needed = math.ceil(ENOUGH * design.raters / design.k)
        each = fmean(one.candidate.seconds for one in found.wholes) * found.pace
        advice.append(
            f"Yes-or-no questions are asked only of whole texts. A verdict on them takes {needed} "
            f"of those, or about {ENOUGH * each / 60:.0f} minutes a rater."
        )
        if needed > found.of_wholes:
            advice.append(f"The study has {found.of_wholes}, so it needs more runs first.")
    if any(one.enough for one in found.coverage):
        advice.append(f"{ENOUGH} is the least. A judge that is near the line needs many more.")
    if found.passages:
        advice.append("Passages can fail a judge. To pass, it must also match on whole texts.")
    return advice


def blueprint_masks(found: RoundPlan) -> Table:
    """Tabulate the words that a planned round would hide from raters in each text."""
    texts = [replace(one.stored, edits=tuple(one.shown.edits)) for one in found.texts]
    return masks_table(masked(texts))


def blueprint_json(found: RoundPlan) -> dict[str, Any]:
    return {
        "method": found.design.method,
        "audit": found.audit
        and {
            "runs": found.audit.runs,
            "of_runs": len(found.audit.order),
            "people": found.audit.people,
            "minutes_for_all": found.audit.seconds * found.pace / 60,
        },
        "minutes": found.minutes,
        "whole": len(found.wholes),
        "passages": len(found.passages),
        "seed": found.design.seed,
        "questions": {
            one.question.id: {k: v for k, v in vars(one).items() if k != "question"}
            for one in found.coverage
        },
        "hidden": [
            dict(zip(("text", "words"), row, strict=True)) for row in blueprint_masks(found).rows
        ],
    }


def masks_table(found: Sequence[tuple[StoredItem, list[str]]]) -> Table:
    rows = [
        [origin_of(item), "\n".join(w[:300] for w in dict.fromkeys(words))] for item, words in found
    ]
    return Table("Words hidden from raters", ["Text", "Hidden words"], rows)


def origin_of(item: StoredItem) -> str:
    """Name a text by its key, with its run and author if it comes from a run."""
    return f"{item.key} of run {item.run}, by {item.author}" if item.run else item.key


def round_title(found: RoundProgress) -> str:
    round_ = found.round
    return f"Round {round_.id}" + (f": {round_.title}" if round_.title else "")


def round_summary(found: RoundProgress) -> str:
    staffing, state = found.round.staffing, "Closed" if found.round.closed_at else "Open"
    if found.runs is not None:
        waiting = found.runs["disputed"] + found.runs["unclear"]
        return (
            f"{state}. The panel has settled {found.complete:,} of {count(found.items, 'run')}, "
            f"and overturned {found.overturned:,}."
        ) + (
            f" In dispute or unclear, and waiting for another rater: {waiting:,}."
            if waiting
            else ""
        )
    return (
        f"{state}. Of {count(found.items, 'item')}, "
        f"{found.paired:,} have two or more raters "
        f"and {found.complete:,} have all {staffing.per_item}."
    )


def round_progress_json(found: RoundProgress) -> dict[str, Any]:
    """Describe a round's progress: its items, its audit's runs and each rater's work."""
    return {
        "round": found.round.id,
        "title": found.round.title,
        "open": found.round.closed_at is None,
        **{name: getattr(found, name) for name in ("items", "paired", "complete")},
        "audit": None
        if found.runs is None
        else {state: found.runs[state] for state in get_args(State)}
        | {"overturned": found.overturned},
        "raters": {name: vars(one) for name, one in found.raters.items()},
    }


def raters_table(found: RoundProgress) -> Table:
    """Tabulate each rater's items and minutes in a round, and their overlap with other raters."""
    rows = []
    for name, one in found.raters.items():
        shared = [n for pair, n in found.overlaps.items() if name in pair]
        low, high = min(shared, default=0), max(shared, default=0)
        overlap = "" if not shared else f"{low} to {high}" if low < high else str(low)
        rows.append(
            [found.names[name], str(one.done), str(one.skipped), f"{one.minutes:.0f}", overlap]
        )
    return Table(
        "Raters", ["Rater", "Done", "Skipped", "Minutes", "Shared with each other rater"], rows
    )


def notes_table(found: RoundProgress, withheld: Collection[str]) -> Table:
    """List the notes that came with no answer, but for those on the `withheld` texts."""
    rows = [
        [found.names.get(rater, rater), item.body[item.start : item.stop][:300], note]
        for item, rater, note in found.notes
        if item.text_id not in withheld
    ]
    return Table("Notes with no answer", ["Rater", "Item", "Note"], rows)


def disputes_summary(found: Sequence[Dispute], held_back: int) -> str:
    """Say how many items are in dispute, and how many of those change an outcome."""
    if not found:
        return "Nobody disagrees in the open half." if held_back else "Nobody disagrees so far."
    said, votes = f"Items in dispute: {len(found):,}.", sum(one.changes_vote for one in found)
    if not votes:
        return f"{said} None of them changes an outcome."
    if votes == len(found):
        return f"{said} Each changes an outcome."
    if votes == 1:
        return f"{said} One changes an outcome, and comes first."
    return f"{said} The {votes:,} that change an outcome come first."


def dispute_causes(dispute: Dispute) -> str:
    causes = ["It changes the outcome", *dispute.causes] if dispute.changes_vote else dispute.causes
    return f"{'. '.join(causes)}."


def dispute_table(dispute: Dispute) -> Table:
    """Tabulate each rater's and judge's answer to a disputed item, with reasons and quotes."""
    answers = dispute.panel | {judge_label(judge): a for judge, a in dispute.judges.items()}
    if dispute.adjudicated:
        answers["Adjudicated"] = dispute.adjudicated
    rows = [
        [
            name,
            _reasoned(dispute.question, a),
            dispute.item.body[slice(*a.quote)] if a.quote else "",
        ]
        for name, a in answers.items()
    ]
    return Table("Answers", ["Rater", "Answer and reason", "Deciding words"], rows)


def tally_table(found: RulingTrial) -> Table:
    """Tabulate how the raters answered each example of a proposed ruling."""
    rows = [
        [
            tried.words if len(tried.words) < 300 else f"{tried.words[:300]}…",
            level_label(found.question, tried.proposed),
            f"{tried.votes[tried.proposed]} of {tried.votes.total()}",
            "\n".join(
                _reasoned(found.question, answer).replace("\n", ". ")
                for answer in tried.answers.values()
            ),
        ]
        for tried in found.examples
    ]
    return Table("Tally", ["Example", "Proposed", "Agree", "The raters' answers"], rows)


def _reasoned(question: Question, answer: Answer) -> str:
    """Word an answer with its reason, and say so if the rater found that no answer fits."""
    uncovered = "\nNo answer fits." if answer.uncovered else ""
    return answer_label(question, answer) + uncovered


def text_labels(found: RoundPlan) -> dict[str, str]:
    """Map the id of each text that a planned round could show to a label, drawn texts first."""
    labels, seen = {}, Counter[str]()
    for source in found.sources:
        label = origin_of(source.stored)
        seen[label] += 1
        labels[source.stored.text_id] = f"{label} ({seen[label]})" if seen[label] > 1 else label
    return {text_id: labels[text_id] for text_id in found.drawn_texts} | labels


def exposed_table(found: RoundPlan) -> Table:
    """List the lines that stay visible in a planned round and may give away a text's author."""
    drawn = set(found.drawn_texts)
    texts = (one.blinded for one in found.sources if one.stored.text_id in drawn)
    rows = [
        [origin_of(text.stored), _words(line)[:300], line_note(line, fixed=text.fixed)]
        for text in texts
        if text.exposed
        for line in text.lines()
        if line.exposed
    ]
    return Table("Lines that may tell raters who wrote a text", ["Text", "Line", "Why"], rows)


def line_note(line: ReviewLine, *, fixed: bool) -> str:
    """Say why a line is hidden from raters or shown. A `fixed` text has already gone to raters."""
    if fixed:
        return "It was not hidden when raters first read this text." if line.exposed else ""
    if line.held and line.shown:
        return f"{line.held} It {'would otherwise be hidden' if line.exposed else 'stays in view'}."
    if line.override:
        did = {"hide": "Hidden", "show": "Shown", "restore": "Restored"}[line.override]
        return f"{did} by a researcher."
    if line.doubtful:
        return f"It is in doubt, and the suggestion is to {'show' if line.shown else 'hide'} it."
    return ""


def doubts_table(lines: Sequence[DoubtfulLine]) -> Table:
    """List the lines that a researcher must decide to hide or show, each with a suggestion."""
    rows = [
        [one.words[:300], "hide" if one.hide else "show", f"{len(one.places):,}"]
        for group in grouped(lines)
        for one in group
    ]
    return Table("Lines in doubt", ["Line", "Suggestion", "Texts"], rows)


def doubts_json(lines: Sequence[DoubtfulLine]) -> list[dict[str, Any]]:
    return [
        {
            "text": text,
            "line": line,
            "words": one.words,
            "suggestion": "hide" if one.hide else "show",
        }
        for one in lines
        for text, line in one.places
    ]


def texts_table(texts: Sequence[Blinded]) -> Table:
    rows = [
        [one.stored.text_id, origin_of(one.stored), ("Yes" if one.fixed else "")] for one in texts
    ]
    return Table("Texts", ["Id", "Text", "Fixed"], rows)


def lines_table(found: Blinded) -> Table:
    """Tabulate a blinded text line by line: what raters see, what is hidden, and why."""
    rows = [
        [
            str(line.number),
            "".join("" if hidden else words for words, hidden in line.pieces),
            "\n".join(line.hidden),
            line_note(line, fixed=found.fixed),
        ]
        for line in found.lines()
    ]
    return Table("Line by line", ["Line", "Shown", "Hidden", "Note"], rows)


def text_json(found: Blinded) -> dict[str, Any]:
    return {"text": found.stored.text_id, "name": origin_of(found.stored), "fixed": found.fixed}


def lines_json(found: Blinded) -> dict[str, Any]:
    lines = [
        {
            "line": line.number,
            "words": _words(line),
            "hidden": line.hidden,
            "override": line.override,
            "doubtful": line.doubtful,
            "note": line_note(line, fixed=found.fixed),
        }
        for line in found.lines()
    ]
    return {**text_json(found), "shown": found.shown.text, "lines": lines}


def _words(line: ReviewLine) -> str:
    return "".join(words for words, _ in line.pieces)


def rubric_table(rubric: Rubric) -> Table:
    rows = [
        [one.label, one.ask, "\n".join(worded(one, number) for number in one.numbers)]
        for one in rubric.questions.values()
    ]
    return Table("Questions", ["Question", "Asks", "Answers"], rows)
