"""Withdraw a person: erase what they wrote, and mask their name in what others wrote."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from annotation.core.prose import count
from annotation.llm.guidance import phrases_of, plain_words, stands_in
from annotation.llm.quotes import locate
from annotation.study.items import edited

if TYPE_CHECKING:
    from annotation.study.file import Study

#: The setting that holds a withdrawal's result until the file's bytes are rid of the person too.
_UNSWEPT = "unswept"


@dataclass(frozen=True)
class Withdrawn:
    """What a person's withdrawal erased, or would erase."""

    person: str
    runs: int
    #: Their own, and those that others gave to their drafts.
    ratings: int
    #: Those beside the study, which may still hold the person.
    backups: list[str]
    #: It was begun earlier, and cut short.
    resumed: bool = False
    #: The dollars that the person had earned. The study keeps no record of them afterwards.
    owed: float = 0.0

    @property
    def in_words(self) -> str:
        """What was erased, as the end of a sentence for the researcher."""
        if self.resumed:
            return (
                f"what an interrupted withdrawal left of {self.person}. Nobody now in the study "
                "has the name that you gave."
            )
        pay = f" They earned ${self.owed:,.2f}, and their row in the pay sheet goes too."
        return (
            f"{self.person}: the name, links and consent, {count(self.runs, 'run')} and "
            f"{count(self.ratings, 'rating')}, by them or of their texts.{pay if self.owed else ''}"
        )

    @property
    def caution(self) -> str:
        """A warning that earlier backups and exports may still hold the person."""
        kept = f" Beside the study are: {', '.join(self.backups)}." if self.backups else ""
        return f"Earlier backups, exports and workbooks are not changed, so delete those.{kept}"


def withdraw(study: "Study", person: str, by: str, *, preview: bool = False) -> Withdrawn:
    """Erase a person from the study for good, or with `preview` only count what would go."""
    if preview:
        result = person, *study.erasure.extent(person)
    else:
        with study.writing():
            result = erase(study, person, by)
        study.keep_promises()
        finish_withdrawal(study)
    return Withdrawn(*result, list(map(str, study.backups())))


def erase(study: "Study", person: str, by: str) -> tuple[str, int, int]:
    """Erase a person in the caller's transaction, and count their deleted runs and ratings."""
    names = study.masking.names(only=person)
    study.guides.forget(_quotes_them(study, person))
    deleted = study.erasure.erase(person, _quoted(study, person))
    if names:
        study.masking.rewrite(names.masked, partial(names.masked, only_sure=True))
    study.forget_snapshots()
    for round_ in study.rounds.open_ones():
        if all(entry.part == "practice" for entry in study.rounds.entries(round_.id)):
            study.rounds.set_closed(round_.id, closed=True)
    study.actions.add(by, f"withdrew {person}")
    result = (person, deleted["runs"], deleted["ratings"])
    study.set(_UNSWEPT, json.dumps(result))
    return result


def finish_withdrawal(study: "Study", *, preview: bool = False) -> Withdrawn | None:
    """Sweep from the file the bytes that an unfinished withdrawal left, if there is one."""
    if (unswept := study.setting(_UNSWEPT)) is None:
        return None
    if not preview:
        study.sweep()
        with study.writing():
            if study.setting(_UNSWEPT) == unswept:  # Or a later one has yet to be swept.
                study.unset(_UNSWEPT)
    person, runs, ratings = json.loads(unswept)
    return Withdrawn(person, runs, ratings, list(map(str, study.backups())), resumed=True)


def _quotes_them(study: "Study", person: str) -> Callable[[str], bool]:
    """Give a test of whether words in a judge's guidance are from the person's drafts or notes."""
    if not study.guides.all():
        return lambda _: False
    runs = study.runs.played_by(person)
    drafts = {item.body for run in runs for item in study.items.of_run(run.id)}
    mask = study.masking.typed()
    notes = {mask(r.answer.comment) for r in study.ratings.history() if r.asking.rater == person}
    own = [plain_words(text) for text in (*drafts, *notes)]
    phrases = phrases_of(own)
    return lambda words: (
        any(stands_in(plain_words(words), text) for text in own)
        or not phrases.isdisjoint(phrases_of([words]))
    )


def _quoted(study: "Study", person: str) -> set[str]:
    """Find the person's words that adopted rulings quote."""
    quoted = set()
    for proposal in study.proposals.all():
        entries = (e for e in study.rounds.entries(proposal.trial) if e.author == person)
        items = (study.items.get(entry.item) for entry in entries)
        for text in (edited(item.body, item.edits or ()) for item in items):
            precedents = proposal.ruling.precedents if proposal.ruling else ()
            quoted |= {one.words for one in precedents if locate(one.words, text)}
    return quoted
