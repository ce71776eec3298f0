"""Tuning a judge, in words: its guidance, the errors that this mends, and the sealed test."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotation.analysis.quoting import shortened
from annotation.analysis.scored import Rescored
from annotation.core.data import Data
from annotation.core.errors import Message
from annotation.core.prose import count
from annotation.llm.guidance import Guide
from annotation.questions.wording import worded
from annotation.rating.differences import Disagreement, JudgeComparison, PairedErrors
from annotation.rating.power import WANTED, Power
from annotation.reports.blocks import Block, Table, Words
from annotation.stats.paired import Gain, allowance
from annotation.study.tuning import SealedTest

METHOD = (
    "A judge whose name has guide=N was given guidance that no rater saw. The runs were split once "
    "at random, with near-duplicate texts, or the outputs of one source, kept together. "
    "Guidance was learnt from one half. "
    "A guided judge's verdict, and the filling in of unread runs, rest on the other runs "
    "alone. In a sealed test the judge reads the other half with its guidance and, afresh, "
    "without. An answer is left out if its question's guidance quotes the text at length, unless "
    "the guidance does harm on those texts. "
    "The test flips the sign of each group of runs' net gain in the answers that can change an "
    "outcome. "
    "A study's test number k is held to 0.05 / (k (k + 1)), one-sided, so that all of them "
    "together claim a false gain at most 5% of the time."
)
DECISIVE = "answers that can change an outcome"
UNSEAL_NOTE = "That is recorded, and a sealed test will report it."
OPTIMISTIC = "These are the items that the guidance was made from, so they flatter it."

FIRST_SCORES = (
    "The scores without guidance are those that the judge first gave, and not a fresh reading. So "
    "any other change to the judge since then counts toward the difference."
)
#: The files that go to an outside judge.
FRAGMENT, SEALED, OPEN, EVERY = "guidance.txt", "sealed.csv", "open.csv", "all.csv"


class MendCounts(Data):
    """Counts of the answers or outcomes that guidance mended, broke or left wrong, and its gain."""

    mended: int
    broken: int
    still_wrong: int
    gain: Gain

    @classmethod
    def of(cls, pairs: PairedErrors, test: int) -> "MendCounts":
        """Count paired results. `test`, the sealed test's number, sets the gain's interval."""
        counts = {"mended": pairs.mended, "broken": pairs.broken, "still_wrong": pairs.still_wrong}
        return cls(**counts, gain=pairs.gain(test))


class TuningResult(Data):
    """The stored result of a sealed (held-out) test of a judge's guidance.

    Studies hold these for good, so a new field needs a default.
    """

    answers: MendCounts
    outcomes: MendCounts
    is_gain: bool
    #: The answers on texts that their guidance quotes, and the texts that may have been seen.
    quoted: int
    seen: int
    #: What the claim rests on. An earlier release's test has none, and rested on all the answers.
    decisive: MendCounts | None = None
    is_worse: bool = False
    #: As it was stated beforehand.
    power: float | None = None
    #: The judge read the sealed half again without guidance. An outside one need not have.
    afresh: bool = True


def result_of(test: SealedTest) -> TuningResult | None:
    """Parse a sealed test's stored result, or return None if the test did not end."""
    return TuningResult.model_validate_json(test.result) if test.result else None


def disagreement_summary(judge: str, found: Sequence[Disagreement], compared: int) -> str:
    """Say how often a judge differs from the panel in the open half, and its costliest error."""
    if not compared:
        return f"{judge} has not read what the panel rated in the open half."
    steady = [one for one in found if not one.wavers]
    if not found:
        return f"{judge} agrees with the panel on all {count(compared, 'answer')} of the open half."
    share = f"{len(found):,} of {count(compared, 'answer')}"
    said = f"{judge} differs from the panel on {share} in the open half"
    if not steady:
        return f"{said}, and wavered on each. More samples may help more than guidance."
    costs: dict[str, list[int]] = {}
    for one in steady:
        way = "high" if (one.judged.value or 0) > one.level else "low"
        costs.setdefault(f"“{one.label.question.label}” too {way}", []).append(one.outcomes)
    worst, own = max(costs.items(), key=lambda pair: (sum(pair[1]), len(pair[1])))
    cost = f", which costs {count(sum(own), 'outcome')}" if sum(own) else ""
    return f"{said}. Above all it scores {worst}: {count(len(own), 'time')}{cost}."


def judge_said(one: Disagreement) -> str:
    """Word the judge's side of a disagreement: its answer, its reason and any several samples."""
    samples = ", ".join("—" if value is None else str(value) for value in one.samples)
    parts = [f"{worded(one.label.question, one.judged.value or 0)}.", one.judged.comment]
    if len(one.samples) > 1:
        parts.append(f"(Samples: {samples}.)")
    return " ".join(parts).strip()


def panel_said(one: Disagreement) -> str:
    """Word the panel's side of a disagreement: its answer, its reasons and each rater's value."""
    values = ", ".join(str(answer.value) for answer in one.label.answers)
    given = f"(Raters: {values}.)" if len(one.label.answers) > 1 else "(One rater.)"
    return " ".join([f"{worded(one.label.question, one.level)}.", *one.reasons, given])


def differences_table(title: str, found: Sequence[Disagreement]) -> Table:
    """Tabulate a judge's disagreements with the panel, with the outcomes that each costs."""
    rows = [
        [
            one.label.question.label,
            shortened(one.label.item.source),
            shortened(one.words),
            judge_said(one),
            panel_said(one),
            str(one.outcomes or ""),
        ]
        for one in found
    ]
    return Table(
        title, ["Question", "The source", "The words", "The judge", "The panel", "Outcomes"], rows
    ).trimmed()


def difference_json(one: Disagreement) -> dict[str, Any]:
    return {
        "item": one.label.item.id,
        "question": one.label.question.id,
        "source": one.label.item.source,
        "words": one.words,
        "judge": one.judged.value,
        "reason": one.judged.comment,
        "samples": one.samples,
        "wavers": one.wavers,
        "panel": one.level,
        "reasons": one.reasons,
        "outcomes": one.outcomes,
    }


def before_and_after(
    found: JudgeComparison, mended: Sequence[Disagreement], broken: Sequence[Disagreement]
) -> list[Block]:
    """Say what guidance mends and breaks in the open half, with a table of each."""

    def told(pairs: PairedErrors, what: str) -> str:
        return (
            f"Of {what}, it mends {pairs.mended:,} and breaks "
            f"{pairs.broken:,}; {pairs.still_wrong:,} stay wrong."
        )

    said = [told(found.answers, count(len(found.answers.rows), "answer"))]
    if found.decisive.rows:
        said.append(
            told(found.decisive, f"{len(found.decisive.rows):,} that can change an outcome")
        )
    if found.outcomes.rows:
        said.append(told(found.outcomes, count(len(found.outcomes.rows), "outcome")))
    return [
        Words(" ".join(said)),
        Words(OPTIMISTIC, "note"),
        differences_table("What broke", broken),
        differences_table("What was mended: the judge before", mended),
    ]


def power_in_words(found: Power) -> str:
    """State the next sealed test's power and, if it is low, what would raise it."""
    if not found.open_texts:
        return (
            "The sealed test's power is not known, since the judge has read no answer of the open "
            "half that can change an outcome."
        )
    if found.value is None:
        return (
            "The sealed test is unlikely to show a gain, since the judge makes no error that "
            f"changes an outcome in the open half's {count(found.open_texts, _unit(found))}."
        )
    low, high = found.ci or (0.0, 1.0)
    interval = f" ({low:.0%} to {high:.0%})" if round(100 * low) < round(100 * high) else ""
    said = (
        f"The sealed test's power is {_chance(found.value)}{interval}. That is its chance to show "
        "a gain, if guidance mends the judge's usual errors and adds none."
    )
    if found.value >= WANTED or found.more_texts == 0:
        return said
    if found.more_texts is None:
        return (
            f"{said} More ratings are unlikely to help, since the test leaves out the answers on "
            "texts that the guidance quotes. Use advice in place of precedents that recur."
        )
    said += (
        f" To reach {WANTED:.0%} it needs about {found.more_minutes:,} more rater-minutes, on "
        f"{count(found.more_texts, f'more sealed {_unit(found)}')}."
    )
    if (short := found.more_texts - found.unread) <= 0:
        return said
    if found.unread:
        reached = _chance(found.with_unread or 0)
        said += f" The study has about {found.unread:,} unread, which would give {reached}."
    more = count(2 * short, "more source" if found.by_source else "more run")
    return f"{said} That takes about {more}, since half will be sealed."


def power_basis(found: Power) -> str:
    """Give the counts of errors and sealed answers that the sealed test's power rests on."""
    return (
        f"In the open half, the judge's usual errors can change the outcome on "
        f"{found.open_errors:,} of {count(found.open_texts, _unit(found))}. The sealed half has "
        f"{count(found.answers, 'answer')} that can change an outcome, on "
        f"{count(found.texts, _unit(found))}. Near-duplicates count as one."
    )


def power_blocks(found: Power) -> list[Block]:
    low = found.value is None or found.value < WANTED
    said: list[Block] = [Words(power_in_words(found), "caution" if low else "plain")]
    if found.value is not None:
        said.append(Words(power_basis(found), "note"))
    return said


def power_json(found: Power) -> dict[str, Any]:
    return vars(found) | {"wanted": WANTED, "summary": power_in_words(found)}


def _unit(found: Power) -> str:
    return "source" if found.by_source else "text"


def _chance(value: float) -> str:
    if value < 0.005:
        return "under 1%"
    return "over 99%" if value > 0.995 else f"about {value:.0%}"


def finding_in_words(test: SealedTest, found: TuningResult) -> str:
    """Say whether a sealed test showed the judge better with guidance, and by how much."""
    claim, noun = (found.decisive, DECISIVE) if found.decisive else (found.answers, "answers")
    if not claim.gain.n:
        return f"Test {test.number} of {test.judge} had no sealed {noun} to go by."
    verdict = "is better than" if found.is_gain else "is not shown to be better than"
    verdict = "is worse than" if found.is_worse else verdict
    said = f"On the sealed half, {test.judge} {verdict} the same judge without guidance. "
    said += f"It gets right {_points(claim.gain, noun)}"
    outcomes = found.outcomes.gain
    return said + (f", and {_points(outcomes, 'outcomes')}." if outcomes.n else ".")


def _points(gain: Gain, noun: str) -> str:
    """Word a gain as so many more or fewer of every 100, with its interval."""
    value, (low, high) = gain.value or 0.0, gain.ci or (0.0, 0.0)
    more = "fewer" if value < 0 else "more"
    interval = f"{100 * low:+z.1f} to {100 * high:+z.1f}"
    return f"{100 * abs(value):.1f} {more} of every 100 {noun} ({interval})"


def sealed_test(test: SealedTest, found: TuningResult) -> list[Block]:
    """Give a sealed test's finding, with a table of what guidance mended and broke."""
    parts = {
        DECISIVE.capitalize(): found.decisive,
        "Outcomes": found.outcomes,
        "All answers": found.answers,
    }
    rows = [
        [name, *(f"{n:,}" for n in (one.gain.n, one.mended, one.broken, one.still_wrong))]
        for name, one in parts.items()
        if one and one.gain.n
    ]
    notes = [
        f"This is the study's test {test.number}, so its intervals are "
        f"{100 * (1 - 2 * allowance(test.number)):.4g}% ones. A later test needs more evidence."
    ]
    if found.power is not None:
        notes.append(f"Its power was {_chance(found.power)}.")
    if not found.afresh:
        notes.append(FIRST_SCORES)
    if found.quoted:
        notes.append(
            f"Left out, since guidance quotes their text: {count(found.quoted, 'answer')}."
        )
    tone = "may_replace" if found.is_gain else "may_not" if found.is_worse else "too_few"
    header = ["Of", "Compared", "Mended", "Broken", "Still wrong"]
    said: list[Block] = [
        Words(finding_in_words(test, found), "finding", tone),
        Table("The sealed test", header, rows, notes),
    ]
    if found.seen:
        said.append(Words(seen_note(found.seen), "caution"))
    return said


def seen_note(seen: int) -> str:
    """Warn that a researcher may have seen the panel's answers on `seen` sealed texts."""
    return (
        f"A researcher may have seen the panel's answers on {count(seen, 'sealed text')}: in a "
        "dispute, a run or an export, or while the text was not sealed. Guidance that was written "
        "with those in mind does better in a test than it deserves."
    )


def held_back(number: int, noun: str) -> str:
    """Say how many things a page or a command leaves out for being sealed, and why."""
    return (
        f"{count(number, noun)} {'is' if number == 1 else 'are'} held back. Half of the texts are "
        "sealed until a judge's guidance has been tested on them."
    )


def import_command(file: str, scenario: str, judge: str) -> str:
    return shlex.join(["penholder", "import", file, "--scenario", scenario, "--judges", judge])


def import_step(lacking: str, file: str, scenario: str, judge: str) -> Message:
    """Return the sentence `lacking`, with how to import an outside judge's missing scores."""
    return Message(
        lacking,
        command=f"Have your judge score {file}, which `penholder tune export` writes. "
        f"Then: {import_command(file, scenario, judge)}",
        page=f"Have your judge score {file}, and import that under the judge's name {judge}.",
    )


def moved_in_words(runs: Sequence[Rescored]) -> str:
    """Say in how many rejudged runs the outcome changed."""
    if not any(measure.outcome for measure in runs[0].after.loaded.game.reported):
        return f"It has scored {count(len(runs), 'run')} again."
    moved = sum(bool(one.changes) for one in runs)
    return f"The outcome moves in {moved:,} of {count(len(runs), 'rejudged run')}."


def how_to_score(questions: Sequence[str]) -> str:
    """Tell a researcher how to have an outside judge score the exported files with guidance."""
    return (
        f"Paste {FRAGMENT} into your judge's prompt, after its rubric, and change nothing else. "
        f"Put its scores in a file's new columns: {', '.join(questions)}. Keep the id column. The "
        "files hold nobody's answers, so the sealed half stays sealed."
    )


def guide_table(number: int, guide: Guide) -> Table:
    """Tabulate a judge's guidance: the advice and precedents (few-shot examples) by question."""
    rows = []
    for question, one in guide.questions.items():
        if one.advice:
            rows.append([question, one.advice, ""])
        rows += [
            [question, f"“{p.words}” {p.reason}".strip(), str(p.level)] for p in one.precedents
        ]
    return Table(
        f"Guidance {number}", ["Question", "Advice, or a precedent and its reason", "Level"], rows
    )


def methods(guides: Mapping[int, Guide], tests: Sequence[SealedTest]) -> Iterator[Block]:
    """Yield the report's methods on judges' guidance, with each guide and each sealed test."""
    if guides or tests:
        yield Words("The judge's guidance", "heading")
        yield Words(METHOD)
        yield from (guide_table(number, guide) for number, guide in guides.items())
        for test in tests:
            found = result_of(test)
            said = (
                finding_in_words(test, found)
                if found
                else f"It was of {test.judge}, and did not end."
            )
            if found and not found.afresh:
                said += f" {FIRST_SCORES}"
            yield Words(f"Test {test.number}. {said}")
        if seen := max((one.seen for one in map(result_of, tests) if one), default=0):
            yield Words(seen_note(seen))
