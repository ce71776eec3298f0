"""Draft a protocol, and freeze it."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from annotation.core.errors import InputError
from annotation.core.prose import listed
from annotation.people.consent import consent_text
from annotation.play.protocol import Frozen, Protocol, draft_of, in_force, keep_draft, read_frozen
from annotation.questions.catalogue import protocol_from, written_out
from annotation.questions.planning import Assessed, assess, check
from annotation.reports import report_files
from annotation.reports.protocol.document import document
from annotation.scenarios import is_shipped
from annotation.study import Study
from annotation.study.people import Role
from annotation.study.protocols import StoredProtocol


def save_protocol(study: Study, by: str, given: Mapping[str, Any]) -> Protocol:
    """Save the protocol's draft, which sets no default until frozen. Only the first is logged."""
    return revise_protocol(study, by, lambda _: given)


def revise_protocol(
    study: Study, by: str, change: Callable[[dict[str, Any]], Mapping[str, Any]]
) -> Protocol:
    """Apply `change` to the protocol's draft and save it, retrying after a concurrent edit."""
    while True:
        before = draft_of(study)
        given = protocol_from(change(written_out(before).data))
        found = check(study, given)
        # A draft that names no version goes on following its scenarios and questions.
        draft = found.protocol.model_copy(update={"versions": given.versions})
        with study.writing():
            if draft_of(study) != before:
                continue
            if before != draft:
                for name, loaded in found.scenarios.items():
                    if not is_shipped(name):
                        study.snapshots.keep_scenario(loaded)
                keep_draft(study, draft)
                if before == Protocol():
                    study.actions.add(by, "began a protocol")
        return draft


def planned_versions(study: Study) -> tuple[str, ...]:
    """Return the scenario versions that the draft plans. Empty means the usual fixed ones."""
    draft = draft_of(study)
    try:
        return check(study, draft).protocol.versions
    except InputError:
        return draft.versions


def assess_draft(study: Study) -> Assessed:
    """Check the protocol's draft, and estimate its costs and what it could answer."""
    return assess(study, draft_of(study))


def as_frozen(study: Study, found: Assessed) -> Frozen:
    """Build the record that freezing an assessed protocol would store."""
    protocol, scenarios = found.checked.protocol, found.checked.scenarios
    added = {}
    if earlier := in_force(study):
        new = (model for model in protocol.models if model not in earlier.protocol.models)
        added = earlier.added | dict.fromkeys(new, datetime.now(UTC).date())
    return Frozen(
        **dict(found.checked.workplan),
        hashes={name: loaded.hash for name, loaded in scenarios.items()},
        consents={role: consent_text(study, role, protocol) for role in (Role.CHAIR, Role.RATER)},
        caps=found.costs.caps(protocol.max_cost),
        prospects={key: f"{one.analysis} {one.reach}" for key, one in found.prospects.items()},
        doubtful=tuple(key for key, one in found.prospects.items() if not one.answerable),
        added=added,
    )


def _terms(frozen: Frozen, **other: Any) -> object:
    """Return what a protocol commits to, with any `other` values in place of its own."""
    protocol = written_out(frozen.protocol).model_copy(update=other)
    return protocol.data, frozen.hashes, frozen.consents


def matching_frozen(study: Study, found: Assessed) -> StoredProtocol | None:
    """Return the latest frozen protocol if the assessed draft has the same terms, or None."""
    new = _terms(as_frozen(study, found))
    latest = study.protocols.all()[-1:]
    return next((one for one in latest if _terms(read_frozen(one.content)) == new), None)


def freeze_protocol(study: Study, by: str, seen: Protocol | None = None) -> StoredProtocol:
    """Freeze the draft, which must still be the one that was `seen`. A repeat changes nothing."""
    draft = draft_of(study)
    found = assess(study, draft)
    store, own = prepare_freezing(study, by, found), (draft.data, found.checked.protocol.data)
    with study.writing():
        if draft_of(study) != draft or (seen and seen.data not in own):
            raise InputError("The draft was changed elsewhere. Read it again before you freeze it.")
        return store()


def prepare_freezing(study: Study, by: str, found: Assessed) -> Callable[[], StoredProtocol]:
    """Render a protocol's document, and return a function that stores it as frozen.

    Rendering can take many seconds, so only that function is to be called in a transaction.
    """
    if lacking := found.checked.lacking:
        raise InputError(f"Before the protocol can be frozen, name {listed(lacking)}.")
    earlier, same = study.protocols.all(), matching_frozen(study, found)
    written = "" if same else _written(study, found, frozen=True)
    content = as_frozen(study, found).model_dump_json(exclude_none=True)

    def store() -> StoredProtocol:
        latest = study.protocols.all()
        if same or (latest != earlier and latest[-1].content == content):
            return latest[-1]
        if latest != earlier:
            raise InputError("Another protocol was frozen meanwhile. Read it before you amend it.")
        for loaded in found.checked.scenarios.values():
            study.snapshots.keep_scenario(loaded)
        _take_up_fees(study, found.checked.protocol)
        stored = study.protocols.add(content, written)
        study.actions.add(by, f"froze protocol {stored.number}, SHA-256 {stored.hash}")
        return stored

    return store


def _take_up_fees(study: Study, new: Protocol) -> None:
    """Offer new links a fee that this protocol changes, in place of one that the roster set."""
    old = frozen.protocol if (frozen := in_force(study)) else Protocol()
    for role in (Role.CHAIR, Role.RATER):
        if getattr(old, f"{role}_fee") != getattr(new, f"{role}_fee"):
            study.unset(f"rate/{role}")


def protocol_file(study: Study, found: Assessed) -> bytes:
    """Return the frozen protocol's HTML, or the draft's if the draft would be an amendment."""
    if is_amended(study, found):
        return _written(study, found, frozen=False).encode()
    return frozen_file(study, study.protocols.all()[-1])


def frozen_file(study: Study, stored: StoredProtocol) -> bytes:
    """Return a frozen document byte for byte, but with participants' names masked."""
    return study.masking.authored()(stored.document).encode()


def _written(study: Study, found: Assessed, *, frozen: bool) -> str:
    """Render an assessed protocol as HTML, with participants' names masked."""
    page = report_files.html(document(study, found, frozen=frozen))
    return study.masking.authored()(page.decode())


def is_amended(study: Study, found: Assessed) -> bool:
    """Say whether nothing is frozen yet, or the draft differs by more than its description."""
    if not (stored := study.protocols.all()):
        return True
    old, new = read_frozen(stored[-1].content), as_frozen(study, found)
    return _terms(new, title=old.protocol.title, about=old.protocol.about) != _terms(old)


def standing_in_words(study: Study, found: Assessed) -> str:
    """Tell the researcher whether the protocol is a draft, frozen, or changed since freezing."""
    if not (stored := study.protocols.all()):
        return "This is a draft. Once it is frozen, batches, invitations and the round follow it."
    said = (
        f"Frozen on {stored[-1].frozen_at[:10]}. A registry may ask for its document's "
        f"fingerprint (SHA-256), which is {stored[-1].hash}."
    )
    if matching_frozen(study, found):
        return said
    if not is_amended(study, found):
        return (
            f"{said} The report takes your title and particulars as they now stand. There is no "
            "need to freeze it again."
        )
    return (
        f"{said} The draft has changed since. Freezing it again is an amendment, which the report "
        "lists."
    )
