"""The invitations and reminders that a researcher sends from their own mail program."""

from dataclasses import dataclass
from datetime import date
from urllib.parse import quote, urlencode

from annotation.core.prose import count
from annotation.play.protocol import draft_of, in_force
from annotation.reports.roster import Row, due_date, fee_in_words
from annotation.study import Study
from annotation.study.people import Role
from annotation.study.store import day_in_words

_ASKS = {
    Role.CHAIR: (
        "You are invited to take part in a simulated negotiation, for a study that compares people "
        "with AI models."
    ),
    Role.RATER: (
        "You are invited to read some short texts and say what their wording does, for a study of "
        "how AI is judged."
    ),
    Role.RESEARCHER: "You are invited to help run a study in Penholder.",
}


@dataclass(frozen=True)
class Letters:
    """What every letter to the people of one role says."""

    sender: str
    title: str
    due: date | None
    #: The protocol's time for a chair.
    chair_minutes: int | None

    def address(self, row: Row, link: str | None) -> str:
        """Give a `mailto:` address with an invitation to a link, or with none a reminder."""
        subject, body = self._invitation(row, link) if link else self._reminder(row)
        text = f"Dear {row.name},\n\n{body}\n\nWith thanks,\n{self.sender}".replace("\n", "\r\n")
        fields = urlencode({"subject": subject, "body": text}, quote_via=quote)
        return f"mailto:{quote(row.email or '', safe='@')}?{fields}"

    @property
    def _by(self) -> str:
        by = day_in_words(self.due) if self.due else ""
        return f" It would be a great help if you could finish by {by}." * bool(by)

    def _invitation(self, row: Row, link: str) -> tuple[str, str]:
        minutes = self.chair_minutes if row.role is Role.CHAIR else row.due
        about = "up to" if row.is_provisional else "about"
        time = f" It should take {about} {count(minutes, 'minute')}." if minutes else ""
        fee = f" The honorarium is {fee_in_words(row.fee)}." * bool(row.fee.dollars)
        return "An invitation to a study" + f": {self.title}" * bool(self.title), (
            f"{_ASKS[row.role]}{time}{fee}{self._by}\n\nThis link is yours alone. It works on a "
            f"computer or a tablet, and you can stop and come back by it at any time:\n\n{link}"
        )

    def _reminder(self, row: Row) -> tuple[str, str]:
        subject, stands = "A reminder about our study", "I hope that you can still take part."
        if row.worked_at:
            stands = "Thank you for making a start. All that you did is saved."
        if (last := row.work[-1].assignment).further:
            subject = "Could you give our study a few more minutes?"
            stands = (
                "Thank you for finishing your share. Some texts need another reader. Could you "
                f"give about {count(round(last.minutes or 0), 'minute')} more?"
            ) + f" The honorarium for that is {fee_in_words(last.fee)}." * bool(last.fee.dollars)
        way = "I will send you a workbook if you need one."
        if row.link:
            sent = day_in_words(date.fromisoformat(row.link.created_at[:10]))
            way = (
                f"Your personal link is in my message of about {sent}. If you cannot find it, "
                "please reply, and I will send another."
            )
        return subject, f"{stands}{self._by}\n\n{way}"


def letters(study: Study, role: Role, sender: str) -> Letters:
    frozen, due = in_force(study), due_date(study) if role is Role.RATER else None
    minutes = frozen.protocol.chair_minutes if frozen else None
    return Letters(sender, draft_of(study).title, due, minutes)
