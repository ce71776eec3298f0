"""A person takes back their consent."""

from dataclasses import dataclass

from annotation.exchange.masking import name_mask
from annotation.judges.quotes import locate
from annotation.rating.blinding import shown_of
from annotation.reports.wording import count
from annotation.study import Study


@dataclass(frozen=True)
class Withdrawn:
    person: str
    runs: int
    #: Their own, and those that others gave to their drafts.
    ratings: int
    #: Those beside the study, which may still hold the person.
    backups: list[str]

    @property
    def in_words(self) -> str:
        return (
            f"{self.person}: the name, links and consent, {count(self.runs, 'run')} and "
            f"{count(self.ratings, 'rating')}, by them or of their texts."
        )

    @property
    def caution(self) -> str:
        kept = f" Beside the study are: {', '.join(self.backups)}." if self.backups else ""
        return f"Earlier backups, exports and workbooks are not changed, so delete those.{kept}"


def withdraw(study: Study, person: str, by: str, *, preview: bool = False) -> Withdrawn:
    with study.trying() if preview else study.writing():
        mask = name_mask(study, study.people.name_of(person))
        deleted = study.erasure.erase(person, _quoted(study, person))
        study.erasure.mask(mask)
        for round_ in study.rounds.open_ones():
            if all(entry.part == "practice" for entry in study.rounds.entries(round_.id)):
                study.rounds.set_closed(round_.id, closed=True)
        study.actions.add(by, f"withdrew {person}")
    if not preview:
        study.erasure.sweep()
    return Withdrawn(person, deleted["runs"], deleted["ratings"], list(map(str, study.backups())))


def _quoted(study: Study, person: str) -> set[str]:
    """The person's words that adopted rulings quote."""
    quoted = set()
    for proposal in study.proposals.all():
        entries = (e for e in study.rounds.entries(proposal.trial) if e.author == person)
        for text in (shown_of(study.items.get(entry.item)).text for entry in entries):
            precedents = proposal.ruling.precedents if proposal.ruling else ()
            quoted |= {one.words for one in precedents if locate(one.words, text)}
    return quoted
