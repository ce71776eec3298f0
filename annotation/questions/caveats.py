"""What a reader must know before relying on a comparison."""

from collections.abc import Collection

from annotation.analysis.findings import Comparison
from annotation.core.prose import count
from annotation.llm.judges import (
    LETTERS_NOTE,
    PRACTICE_NOTE,
    is_practice_grade,
)
from annotation.questions.wording import FAILED_NOTE, SAME_COMPANY_NOTE, SCRIPT_NOTE

PRACTICE_ROW_NOTE = (
    "Practice runs are by people who had already seen the scenario. They are no baseline and are "
    "in no test, and their intervals are clustered by person."
)


REJUDGED_PRACTICE_NOTE = (
    "A model has scored these runs again, but the letters that their players read came from the "
    "practice-grade phrase judge. Do not publish results that rest on it."
)


def audit_warnings(outside: int, *, failed: bool) -> list[str]:
    """Return warnings that the judge failed its audit, or that runs are `outside` the audit."""
    said = ["The judge failed its check, so do not rely on it."] if failed else []
    if outside:
        said.append(f"The audit has yet to take in {outside:,} of these runs.")
    return said


def doubts_on(found: Comparison, players: Collection[str]) -> list[str]:
    """Return warnings that the judge failed its audit, or that it omits these players' runs."""
    runs = (one.run.id for p in found.players if p.label in players for one in p.runs)
    return audit_warnings(sum(map(found.panel.is_outside, runs)), failed=found.verdict == "failed")


def lacking_note(found: Comparison) -> str | None:
    """Return a note on people's runs that this judge and rubric have not scored, if any."""
    if not found.lacking:
        return None
    return (
        f"Not yet rated by this judge and rubric, and so left out here: "
        f"{count(found.lacking, 'run')} by people."
    )


def apart_note(found: Comparison) -> str | None:
    """Return a note on people's runs that were played under the other kind of judge, if any."""
    if not found.apart:
        return None
    theirs = "a model judge" if found.practice_letters else "the phrase judge"
    return (
        f"Played under {theirs}, and so left out here: {count(found.apart, 'run')} by people. "
        f"{LETTERS_NOTE}"
    )


def absences(found: Comparison) -> list[str]:
    """Say why people's runs that count are not here."""
    return [note for note in (lacking_note(found), apart_note(found)) if note]


def grave_caveats(found: Comparison) -> list[str]:
    """Return only the gravest caveats, without which no finding should be read."""
    grave = {SCRIPT_NOTE, PRACTICE_NOTE, REJUDGED_PRACTICE_NOTE, _unscored(found)}
    return [note for note in caveats(found) if note in grave]


def _unscored(found: Comparison) -> str:
    return (
        f"Left out of every figure, with no score from the judge: {count(found.failed, 'output')}."
    )


def caveats(found: Comparison) -> list[str]:
    notes = {
        SCRIPT_NOTE: bool(found.of_kind("script")),
        PRACTICE_NOTE: is_practice_grade(found.judge),
        REJUDGED_PRACTICE_NOTE: found.practice_letters and not is_practice_grade(found.judge),
        PRACTICE_ROW_NOTE: bool(found.of_kind("practice")),
        SAME_COMPANY_NOTE: any(one.same_company for one in found.runs),
        f"{count(found.failed, 'run')} failed. {FAILED_NOTE}": bool(found.failed)
        and not found.of_outputs,
        _unscored(found): bool(found.failed) and found.of_outputs,
    }
    return [note for note, applies in notes.items() if applies]
