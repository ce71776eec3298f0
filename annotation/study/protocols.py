"""Frozen protocols, each with the document whose hash was recorded."""

import hashlib
from dataclasses import dataclass

from annotation.study.store import Store, now


@dataclass(frozen=True)
class StoredProtocol:
    #: Its number, from 1. Each later protocol amends the one before.
    number: int
    #: JSON, in the protocol's own form.
    content: str
    #: The document whose hash is published, as HTML.
    document: str
    frozen_at: str
    #: The hash that it was frozen with, if a name has since been masked in the document.
    sha256: str | None

    @property
    def hash(self) -> str:
        """The SHA-256 of the protocol's document as it was frozen."""
        return self.sha256 or sha256_of(self.document)


def sha256_of(document: str) -> str:
    """Hash a document as `sha256sum` does its file."""
    return hashlib.sha256(document.encode()).hexdigest()


class Protocols(Store):
    def add(self, content: str, document: str) -> StoredProtocol:
        """Store a newly frozen protocol with its document, and return it."""
        self._insert("protocols", {"content": content, "document": document, "frozen_at": now()})
        return self.all()[-1]

    def reported(self) -> list[StoredProtocol]:
        """List the frozen protocols that the study's findings answer to.

        They are its own. In a study that has only imported runs, they are a bundle's, if just one
        study's were imported.
        """
        sql = """
            SELECT * FROM their_protocols
            WHERE NOT EXISTS (SELECT id FROM runs EXCEPT SELECT run FROM imported) ORDER BY number
        """
        theirs = [] if (own := self.all()) else [StoredProtocol(**row) for row in self._rows(sql)]
        return theirs if theirs and len({one.number for one in theirs}) == len(theirs) else own

    def all(self) -> list[StoredProtocol]:
        return [StoredProtocol(**row) for row in self._rows("SELECT * FROM protocols ORDER BY 1")]
