"""Invitation links, and the role check that every desk makes on every call."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from annotation.baseline.standing import exposures, yet_to_chair
from annotation.errors import AccessError, InputError
from annotation.games.base import settled_options
from annotation.judges import DEFAULT_JUDGE, judge_model
from annotation.scenarios import DEFAULT_SCENARIO
from annotation.study import Study
from annotation.study.people import Invitation, Role

__all__ = ["Desk", "Role", "cautions", "invite", "sign_in"]

INVALID_LINK = "This link is not valid, or has been withdrawn. Please ask for a new one."


def invite(
    study: Study,
    name: str,
    role: Role,
    url: str,
    scenario: str | None = None,
    judge: str | None = None,
    options: Mapping[str, Any] | None = None,
) -> str:
    """A new personal link. A chair is invited to the scenario as it stands now."""
    base = check_address(url)
    if role is not Role.CHAIR:
        if scenario or judge or options:
            raise InputError("Only a chair is invited to a scenario, under a judge and options.")
        return f"{base}/join/{study.people.invite(name, role)}"
    loaded = study.snapshots.find(scenario or DEFAULT_SCENARIO)
    loaded.scenario.require_game()
    model = judge_model(judge or DEFAULT_JUDGE, loaded)  # Fail now, and not in front of the chair.
    judge = model.name if model else DEFAULT_JUDGE
    loaded.require_options(options := settled_options(options or {}))
    with study.writing():
        study.snapshots.keep_scenario(loaded)
        return f"{base}/join/{study.people.invite(name, role, loaded.hash, judge, options)}"


def cautions(study: Study, name: str) -> list[str]:
    """What the researcher should know of a person's first run, if that is yet to end."""
    person = study.people.pseudonym_of(name) or ""
    return [
        f"Their run will be practice, and will not count toward the baseline. {' '.join(seen)}"
        for family in yet_to_chair(study, person)
        if (seen := exposures(study, person, family))
    ]


def check_address(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.query or parts.fragment:
        raise InputError(f"'{url}' is not an address such as https://study.example.org.")
    return url.rstrip("/")


def sign_in(path: Path, token: str) -> Invitation | None:
    with Study.open(path) as study:
        return study.people.holder(token)


class Desk:
    """A study as one token's holder may use it. Holding a desk grants nothing by itself."""

    role: ClassVar[Role]

    def __init__(self, path: Path, token: str, acting_as: str | None = None) -> None:
        """`acting_as` is the pseudonym that the caller believes the token to have."""
        self._path = path
        self._token = token
        self._acting_as = acting_as

    def holder(self) -> Invitation:
        with self._open() as (_, invitation):
            return invitation

    @contextmanager
    def _open(self) -> Iterator[tuple[Study, Invitation]]:
        with Study.open(self._path) as study:
            invitation = study.people.holder(self._token)
            if invitation is None:
                raise AccessError(INVALID_LINK)
            if invitation.role is not self.role:
                raise AccessError(f"This needs a {self.role}'s link.")
            if self._acting_as not in {None, invitation.pseudonym}:
                # An open tab must not file one person's work under whoever signed in next.
                raise AccessError(
                    "Someone else's link was opened in this browser. Open yours again."
                )
            yield study, invitation
