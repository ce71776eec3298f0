"""The base of each role's interface to a study: the role check, and the saving of work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, Protocol, TypeVar

from pydantic import Field

from annotation.core.catalogue import translatable
from annotation.core.data import Data
from annotation.core.errors import AccessError, InputError, on_page
from annotation.study import Study
from annotation.study.changes import Change, Fields, Rivals
from annotation.study.people import Invitation, Role

__all__ = ["Desk", "Role", "sign_in"]

Opener = Callable[[], AbstractContextManager[Study]]

INVALID_LINK = translatable(
    "This link is not valid. It may have expired. Please ask for a new one."
)

ChangeT = TypeVar("ChangeT", bound=Change)
ChangeT_contra = TypeVar("ChangeT_contra", bound=Change, contravariant=True)


def sign_in(path: Path, token: str) -> Invitation | None:
    """Return the invitation that a link's token belongs to, or None if the token is not valid."""
    with Study.open(path) as study:
        return study.people.holder(token)


class Desk:
    """One role's interface to a study, which checks the holder's token on every call."""

    role: ClassVar[Role]

    def __init__(self, study: Path | Opener, token: str, acting_as: str | None = None) -> None:
        """Bind a token to a study. `acting_as` is the pseudonym that the token must have."""
        self._opener = partial(Study.open, study) if isinstance(study, Path) else study
        self._token = token
        self._acting_as = acting_as

    def holder(self) -> Invitation:
        with self._open() as (_, invitation):
            return invitation

    def arrive(self) -> None:
        """Record that the token's holder has opened their page."""
        with self._open() as (study, invitation):
            study.people.seen(invitation.id)

    @contextmanager
    def _open(self) -> Iterator[tuple[Study, Invitation]]:
        """Open the study, check the token's role and owner, and yield study and invitation."""
        with self._opener() as study:
            invitation = study.people.holder(self._token)
            if invitation is None:
                raise AccessError(INVALID_LINK)
            if invitation.role is not self.role:
                raise AccessError(f"This needs a {self.role}'s link.")
            if self._acting_as not in {None, invitation.pseudonym}:
                # An open tab must not file one person's work under whoever signed in next.
                raise AccessError(
                    translatable(
                        "Someone else's link was opened in this browser. Open yours again."
                    )
                )
            yield study, invitation


class SaveRequest(Data, Generic[ChangeT]):
    """A browser's request to save changes. With no changes, it only asks what is new."""

    #: The person's latest revision that the page has heard of.
    since: str | None = None
    #: Revisions that the device holds from earlier visits.
    holds: tuple[str, ...] = ()
    changes: tuple[ChangeT, ...] = Field(default=(), max_length=100)


class Slot(Data):
    """One saved unit of a person's work, such as an answer, with any conflicting values."""

    slot: str
    revision: str
    fields: dict[str, str]
    rivals: Rivals
    at: str | None = None
    #: By field, the latest of its values, where a restored backup is why it has rivals.
    newest: dict[str, str] = Field(default_factory=dict)


class SaveReply(Data):
    """The reply to a save: the slots that changed since, and any changes that were refused."""

    #: Revisions that the study does not have, since a backup was restored. Nothing else is done
    #: until the device has had the chance to offer their work again.
    lost: tuple[str, ...] = ()
    latest: str | None = None
    slots: tuple[Slot, ...] = ()
    #: Why, by a change's id. All the others are committed.
    refused: dict[str, str] = Field(default_factory=dict)
    #: It differs once the page should ask again where the person stands.
    progress: str = ""


class Slots(Protocol[ChangeT_contra]):
    """The store of one person's work. Both methods raise InputError for another's slot."""

    def read(self, slot: str) -> Fields: ...

    def write(self, change: ChangeT_contra) -> Iterable[str]:
        """Reconcile the change with the slot, and return the fields that it altered."""


def sync_changes(
    study: Study, person: str, saving: SaveRequest[ChangeT], slots: Slots[ChangeT]
) -> SaveReply:
    """Apply a browser's changes, and return the slots revised since it last heard."""
    with study.writing() if saving.changes else study.reading():
        if lost := study.changes.lacking(person, filter(None, [saving.since, *saving.holds])):
            return SaveReply(lost=tuple(lost))
        refused = _apply(study, person, saving.changes, slots)
        revisions, found = study.changes.revisions(person, saving.since), []
        for slot, revision in revisions.items():
            with suppress(InputError):  # Its item has left with an author who withdrew.
                fields, rivals = dict(slots.read(slot)), study.changes.rivals(person, slot)
                found.append(
                    Slot(
                        slot=slot,
                        revision=revision,
                        fields=fields,
                        rivals=rivals,
                        at=study.changes.saved_at(person, revision),
                        newest=study.changes.newest(person, slot, fields) if rivals else {},
                    )
                )
        latest = next(reversed(revisions.values()), saving.since)
        return SaveReply(latest=latest, slots=tuple(found), refused=refused)


def _apply(
    study: Study, person: str, changes: Sequence[ChangeT], slots: Slots[ChangeT]
) -> dict[str, str]:
    """Store each change that is new, and return why any was refused, by the change's id."""
    refused = {}
    for change in changes:
        if study.changes.lacking(person, [change.id]):
            try:
                with study.writing():
                    study.changes.add(person, change, slots.write(change))
            except InputError as error:
                refused[change.id] = on_page(error)
    return refused
