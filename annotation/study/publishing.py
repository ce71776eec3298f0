"""Each chair's choice of whether what they wrote may be published.

It is one row of `consents`, with the words that they agreed to, or with none if they said no.
"""

from collections.abc import Mapping

from annotation.study.store import Store, now

#: Stands in the place of a role.
PUBLICATION = "publication"

_CHOICES = f"SELECT person, at FROM consents WHERE role = '{PUBLICATION}'"  # noqa: S608


class Publishing(Store):
    def choose(self, person: str, agreed_to: str, at: str | None = None) -> None:
        """Store a person's choice on publication. With no words `agreed_to`, it is no."""
        row = {"person": person, "role": PUBLICATION, "text": agreed_to, "at": at or now()}
        with self.writing():
            sql = "DELETE FROM consents WHERE (person, role) = (?, ?)"
            self._db.execute(sql, [person, PUBLICATION])
            self._insert("consents", row)

    def allowed(self) -> dict[str, str]:
        """Give when each person said yes, by pseudonym. Nobody else has consented."""
        return dict(self._db.execute(f"{_CHOICES} AND text != ''").fetchall())

    def refused(self) -> dict[str, str]:
        """Give when each person took their consent back, by pseudonym."""
        return dict(self._db.execute(f"{_CHOICES} AND text = ''").fetchall())

    def honour(self, refused: Mapping[str, str]) -> None:
        """Withdraw again each consent to publish that is no later than its person's refusal."""
        for person, at in self.allowed().items():
            if at <= refused.get(person, ""):
                self.choose(person, "", refused[person])
