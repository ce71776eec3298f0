"""Personal links: making, reissuing and revoking them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from annotation.baseline.standing import exposures, yet_to_chair
from annotation.errors import InputError
from annotation.games.options import OTHERS
from annotation.judges import judge_for
from annotation.models.gateway import Limits
from annotation.models.names import Model, is_model, parse_model
from annotation.models.prices import Prices
from annotation.players import seated
from annotation.runner.plan import checked
from annotation.scenarios import DEFAULT_SCENARIO
from annotation.study import Study
from annotation.study.people import Grant, Invitation, Role

_PORT = 8501
MAX_DAYS = 3_650
DEMO = (
    "This study is the demo, which has scripted runs and shows debriefs at once. Give a real study "
    "a file of its own, with --study."
)
AGAIN = "Someone of this name was invited before. This is another link for the same person."


def set_address(study: Study, url: str) -> None:
    study.set("address", check_address(url))


def set_port(study: Study, port: int) -> None:
    """For links, until there is a public address."""
    if (study.setting("port") or str(_PORT)) != str(port):
        study.set("port", str(port))


def chair_grant(
    study: Study,
    scenario: str | None = None,
    judge: str | None = None,
    options: Mapping[str, Any] | None = None,
    limits: Mapping[str, Any] | None = None,
) -> Grant:
    """To the scenario as it stands now. Whatever is wrong fails here, not in front of the chair."""
    loaded = study.snapshots.find(scenario or DEFAULT_SCENARIO)
    options = loaded.settle(options)
    if list(loaded.seating("", options).values()).count("") > 1:
        raise InputError("A person takes one seat.")
    for other in options.get(OTHERS, {}).values():
        seated(other, loaded)
    grant = Grant(scenario=loaded.hash, judge=judge_for(judge or None, loaded), options=options)
    study.snapshots.keep_scenario(loaded)
    return _limited(grant, limits or {})


def paid_models(judge: str | None, options: Mapping[str, Any]) -> list[Model]:
    """Those that a person's run calls: its judge, and any others at the table."""
    names = filter(None, [judge, *options.get(OTHERS, {}).values()])
    return [parse_model(name) for name in dict.fromkeys(names) if is_model(name)]


def _limited(grant: Grant, limits: Mapping[str, Any]) -> Grant:
    merged = checked(Limits, {**grant.limits, **limits})
    if limits and grant.scenario is None:
        raise InputError("Only a chair's link has a cap on spending.")
    for model in paid_models(grant.judge, grant.options) if merged.max_cost is not None else ():
        if not Prices(merged.prices).known(model):
            raise InputError(
                f"The price of {model.base} is not known, so a cap on cost cannot be kept. Give it "
                f"in dollars for a million tokens: --price {model.base}=INPUT,OUTPUT."
            )
    return replace(grant, limits=merged.model_dump(mode="json", exclude_unset=True))


def invite(
    study: Study,
    name: str,
    role: Role,
    url: str | None = None,
    grant: Grant | None = None,
    days: float | None = None,
) -> str:
    """A new link. Its token stands after the #, which a browser sends to no server or log."""
    base = check_address(
        url or study.address or f"http://localhost:{study.setting('port') or _PORT}"
    )
    if days is not None and not 0 < days <= MAX_DAYS:
        raise InputError(f"A link may last for more than 0 and up to {MAX_DAYS:,} days.")
    until = None if days is None else datetime.now(UTC) + timedelta(days)
    with study.writing():
        grant = grant or (chair_grant(study) if role is Role.CHAIR else Grant())
        expires_at = until.isoformat(timespec="milliseconds") if until else None
        return f"{base}/join#{study.people.invite(name, role, grant, expires_at)}"


def reissue(
    study: Study,
    old: Invitation,
    url: str | None = None,
    days: float | None = None,
    limits: Mapping[str, Any] | None = None,
) -> str:
    """On the same terms and for as long as the old link. Their other links of its role stop."""
    if days is None and old.expires_at:
        lasted = datetime.fromisoformat(old.expires_at) - datetime.fromisoformat(old.created_at)
        days = min(lasted / timedelta(1), MAX_DAYS)
    with study.writing():
        revoke(study, old.pseudonym, old.role)
        return invite(study, old.name, old.role, url, _limited(old, limits or {}), days)


def revoke(study: Study, person: str, role: Role | None) -> int:
    """Every link of the person's, or of one role. Gives how many there were."""
    own = [i for i in study.people.invitations(person) if role in {None, i.role} and not i.revoked]
    for invitation in own:
        study.people.revoke(invitation.id)
    return len(own)


def find_person(study: Study, name: str) -> str:
    """The pseudonym, given either it or the name."""
    person = name if study.people.name_of(name) else study.people.pseudonym_of(name)
    if person is None:
        raise InputError(f"Nobody in this study is called '{name}'. See: penholder people")
    return person


def latest_link(study: Study, name: str, role: Role | None) -> Invitation:
    own = {i.role: i for i in study.people.invitations(find_person(study, name))}
    if role is None and len(own) > 1:
        raise InputError(f"{name} has several roles. Give --role, one of: {', '.join(own)}.")
    if not own or (role and role not in own):
        raise InputError(f"{name} has had no such link. Make one with: penholder invite")
    return own[role or next(iter(own))]


def cautions(study: Study, name: str) -> list[str]:
    """What the researcher should know before sending this person a link."""
    person = study.people.pseudonym_of(name) or ""
    return [DEMO] * study.is_demo + [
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
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*/*", parts.path, re.ASCII):
        raise InputError(f"The path in '{url}' may hold only plain letters, digits and hyphens.")
    return url.rstrip("/")
