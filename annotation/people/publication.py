"""What people allow to be published of a study: their own words, and the rules once they finish."""

from annotation.core.prose import count
from annotation.people.assignments import progress_of
from annotation.people.baseline import standings
from annotation.play.protocol import reported
from annotation.study import Study
from annotation.study.people import PERSON, Role, kind_of
from annotation.study.runs import Run

WORDING = (
    "What I write in this study's negotiations, with my notes, may be shown on a public website, "
    "without my name."
)


def choose(study: Study, person: str, *, allowed: bool) -> None:
    """Store whether a chair consents to publication. Someone who never chose has said no."""
    if allowed != (person in study.publishing.allowed()):
        study.publishing.choose(person, WORDING if allowed else "")


def private_runs(study: Study) -> set[str]:
    """Give the ids of the runs with a person in them who has not consented to publication."""
    allowed = study.publishing.allowed()

    def is_private(run: Run) -> bool:
        players = (seated.player for seated in run.terms.seats.values())
        return any(kind_of(one) == PERSON and one not in allowed for one in players)

    return {run.id for run in study.runs.all() if is_private(run)}


def yet_to_finish(study: Study) -> str | None:
    """Say who could still be helped by learning the hidden rules, if anyone could.

    A chair whose links are all revoked is not waited for. One whose link has only expired is.
    """
    links = [one for one in study.people.invitations() if one.role is Role.CHAIR]
    invited = {one.pseudonym for one in links if not one.revoked}
    gone, runs = {one.pseudonym for one in links} - invited, standings(study).values()
    working = {one.person for one in runs if one.resumable} - gone
    working |= {
        person
        for person in invited
        if any(one.stage != "finished" for one in progress_of(study, person, Role.CHAIR))
    }
    if working:
        verb = "has" if len(working) == 1 else "have"
        return f"{count(len(working), 'chair')} {verb} yet to finish"
    if not (frozen := reported(study)):
        return None
    cases = {study.snapshots.scenario(one).scenario.name for one in frozen.case_hashes}
    played = {one.person for one in runs if one.run.scenario in cases and not one.resumable}
    awaited = frozen.protocol.chairs - len(played)
    return f"the protocol awaits {count(awaited, 'more chair')}" if awaited > 0 else None
