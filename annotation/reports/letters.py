"""The invitations and reminders that a researcher sends from their own mail program."""

from dataclasses import dataclass
from datetime import date
from urllib.parse import quote, urlencode

from annotation.core.catalogue import ENGLISH, Catalogue, catalogue, translatable
from annotation.core.errors import InputError
from annotation.play.protocol import draft_of, in_force
from annotation.questions.wording import dollars
from annotation.reports.roster import RosterRow, due_date, roster
from annotation.study import Study
from annotation.study.assignments import Fee
from annotation.study.people import Role

_ASKS = {
    Role.CHAIR: translatable(
        "You are invited to take part in a simulated negotiation, for a study that compares people "
        "with AI models."
    ),
    Role.RATER: translatable(
        "You are invited to read some short texts and answer questions on them, for a study of "
        "how AI is judged."
    ),
    Role.RESEARCHER: translatable("You are invited to help run a study in Penholder."),
}


@dataclass(frozen=True)
class Letters:
    """Writes the emails that invite or remind the people of one role, in one language."""

    sender: str
    title: str
    due: date | None
    #: The protocol's time for a chair.
    chair_minutes: int | None
    words: Catalogue

    def write(self, row: RosterRow, link: str | None) -> tuple[str, str]:
        """Return the subject and text of an invitation, or of a reminder if there is no `link`."""
        subject, body = self._invitation(row, link) if link else self._reminder(row)
        dear = self.words.gettext("Dear {name},", name=row.name)
        thanks = self.words.gettext("With thanks,")
        return subject, f"{dear}\n\n{body}\n\n{thanks}\n{self.sender}"

    def address(self, row: RosterRow, link: str | None) -> str:
        """Return a `mailto:` URL that opens this person's invitation or reminder, ready to send."""
        subject, text = self.write(row, link)
        fields = urlencode(
            {"subject": subject, "body": text.replace("\n", "\r\n")}, quote_via=quote
        )
        return f"mailto:{quote(row.email or '', safe='@')}?{fields}"

    def _by(self) -> list[str]:
        """Return the sentence that asks for the work by the due date, if there is such a date."""
        if not self.due:
            return []
        day = self.words.day(self.due)
        return [
            self.words.gettext("It would be a great help if you could finish by {day}.", day=day)
        ]

    def _fee(self, fee: Fee) -> str:
        if fee.per == "hour":
            return self.words.gettext("{sum} an hour", sum=dollars(fee.dollars))
        return self.words.gettext("{sum} on finishing", sum=dollars(fee.dollars))

    def _minutes(self, minutes: int) -> str:
        return self.words.ngettext("{n} minute", "{n} minutes", minutes)

    def _invitation(self, row: RosterRow, link: str) -> tuple[str, str]:
        words = self.words
        said = [words.gettext(_ASKS[row.role])]
        if minutes := self.chair_minutes if row.role is Role.CHAIR else row.due:
            time = self._minutes(minutes)
            if row.is_provisional:
                said.append(words.gettext("It should take up to {time}.", time=time))
            else:
                said.append(words.gettext("It should take about {time}.", time=time))
        if row.fee.dollars:
            said.append(words.gettext("The honorarium is {fee}.", fee=self._fee(row.fee)))
        way = words.gettext(
            "This link is yours alone. It works on a computer or a tablet, and you can stop and "
            "come back by it at any time:"
        )
        subject = words.gettext("An invitation to a study")
        if self.title:
            subject = words.gettext("{label}: {words}", label=subject, words=self.title)
        return subject, "\n\n".join([" ".join(said + self._by()), way, link])

    def _reminder(self, row: RosterRow) -> tuple[str, str]:
        words = self.words
        subject = words.gettext("A reminder about our study")
        said = [words.gettext("I hope that you can still take part.")]
        if row.worked_at:
            said = [words.gettext("Thank you for making a start. All that you did is saved.")]
        if (last := row.work[-1].assignment).further:
            subject = words.gettext("Could you give our study a few more minutes?")
            said = [
                words.gettext(
                    "Thank you for finishing your share. Some texts need another reader. Could "
                    "you give about {time} more?",
                    time=self._minutes(round(last.minutes or 0)),
                )
            ]
            if last.fee.dollars:
                fee = self._fee(last.fee)
                said.append(words.gettext("The honorarium for that is {fee}.", fee=fee))
        way = words.gettext("I will send you a workbook if you need one.")
        if row.link:
            way = words.gettext(
                "Your personal link is in my message of about {day}. If you cannot find it, "
                "please reply, and I will send another.",
                day=words.day(date.fromisoformat(row.link.created_at[:10])),
            )
        return subject, f"{' '.join(said + self._by())}\n\n{way}"


def letters(study: Study, role: Role, sender: str, language: str = ENGLISH) -> Letters:
    """Return the writer of a role's emails, with the study's title, due date and expected time."""
    frozen, due = in_force(study), due_date(study) if role is Role.RATER else None
    minutes = frozen.protocol.chair_minutes if frozen else None
    return Letters(sender, draft_of(study).title, due, minutes, catalogue(language))


def letter_to(
    study: Study, name: str, role: Role, link: str | None, language: str
) -> tuple[str, str]:
    """Return the subject and unsigned text of an invitation, or with no `link` of a reminder."""
    person = study.people.pseudonym_of(name) or name
    row = next((row for row in roster(study, role) if row.person == person), None)
    if row is None or not (link or row.awaited):
        raise InputError(f"The study is waiting for no {role} called '{name}'.")
    return letters(study, role, "", language).write(row, link)
