"""Personal links: making, reissuing and revoking them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from annotation.core.errors import InputError, ModelError
from annotation.core.options import OTHERS
from annotation.core.prose import listed
from annotation.llm.costs import Prices
from annotation.llm.gateway import Limits
from annotation.llm.judges import PHRASES, has_practice_letters, judge_for
from annotation.llm.names import models_in
from annotation.people.allowance import Allowance, paid_models, stuck
from annotation.people.assignments import assign
from annotation.people.baseline import exposures, yet_to_chair
from annotation.people.cases import first_case, name_of, planned_cases
from annotation.play.plan import (
    AT_STAKE,
    Usual,
    checked,
    first_apart,
    is_paid,
    must_choose,
    usual_judges,
)
from annotation.play.players import seated
from annotation.play.protocol import in_force, scenario_in
from annotation.scenarios import DEFAULT_SCENARIO, Loaded
from annotation.study import Study
from annotation.study.people import Grant, Invitation, Role

_PORT = 8501
MAX_DAYS = 3_650
DEMO = (
    "This study is the demo, which has scripted runs and shows debriefs at once. A real study "
    "needs a file of its own."
)
PRACTICE_LINK = (
    "Their judge is the practice-grade phrase judge, so their run will be compared only with other "
    "runs that were played under it."
)
AGAIN = "Someone of this name was invited before. This is another link for the same person."


@dataclass(frozen=True)
class Issued:
    """A newly made invitation link, with its terms and any cautions for the researcher."""

    name: str
    link: str
    grant: Grant
    #: What the researcher should know before sending it.
    cautions: list[str]


def set_address(study: Study, url: str) -> None:
    """Check and store the public address that the study's links begin with."""
    study.set("address", check_address(url))


def port_of(study: Study) -> int:
    return int(study.setting("port") or _PORT)


def set_port(study: Study, port: int) -> None:
    """Store the local port that links use until the study has a public address."""
    if port_of(study) != port:
        study.set("port", str(port))


def chair_grant(
    study: Study,
    scenario: str | None = None,
    judge: str | None = None,
    options: Mapping[str, Any] | None = None,
    limits: Mapping[str, Any] | None = None,
    person: str | None = None,
) -> Grant:
    """Check and build the terms of a chair's link: its scenario, judge, options and limits.

    Whatever is wrong fails here, and not in front of the chair. A frozen protocol gives whatever is
    not named, if the scenario is one of its cases.
    """
    frozen = in_force(study)
    if frozen and not scenario:
        loaded = first_case(study, frozen, person)
    else:
        loaded = scenario_in(study, scenario or DEFAULT_SCENARIO)
    if frozen and loaded.hash in frozen.case_hashes:
        judge = judge or frozen.protocol.chairs_judge
        options = frozen.protocol.options if options is None else options
        prices = frozen.protocol.data["prices"]
        limits = ({"prices": prices} if prices else {}) | dict(limits or {})
    options = loaded.resolve_options(options)
    if list(loaded.seating("", options).values()).count("") > 1:
        raise InputError("A person takes one seat.")
    for other in options.get(OTHERS, {}).values():
        seated(other, loaded)
    usual = None if judge else _inherited(study, loaded, options)
    judge = judge_for(usual.judge if usual else judge or None, loaded, study.guides.get)
    grant = _limited(Grant(scenario=loaded.hash, judge=judge, options=options), limits or {})
    study.snapshots.keep_scenario(loaded)
    return grant


def _inherited(study: Study, loaded: Loaded, options: Mapping[str, Any]) -> Usual | None:
    """Choose the study's usual LLM judge for a chair who was given none, or raise.

    The result is None where the phrase judge can spoil nothing.
    """
    if not must_choose(study, loaded):
        return None
    judges = usual_judges(study, loaded.scenario.name)
    if not (usual := first_apart(judges, options.get(OTHERS, {}).values())):
        cause = (
            "the study's models had only judges from the companies of the models at this table"
            if judges
            else "no model has finished a run under a model judge in this study"
        )
        raise InputError(
            f"Name a judge for this chair, since {cause}. Give provider/model, or '{PHRASES}',",
            command=f"with --judge. {AT_STAKE}",
            page=f"in the Judge box. {AT_STAKE}",
        )
    try:
        Limits().require_ready(models_in(usual.judge))
    except ModelError as error:
        raise ModelError(
            f"With no judge named, this chair would get {usual.judge}, {usual.why}. {error} "
            "Or name a judge."
        ) from error
    return usual


def judge_notes(study: Study, grant: Grant, *, named: bool) -> list[str]:
    """List what the researcher should know about the judge of a link that they have just made."""
    if grant.scenario is None:
        return []
    loaded = study.snapshots.scenario(grant.scenario)
    practice = [PRACTICE_LINK] if has_practice_letters(grant.judge, loaded) else []
    if (frozen := in_force(study)) and loaded.hash in frozen.case_hashes and not named:
        cases = listed(name_of(study, case) for case in planned_cases(study, loaded.hash))
        return [
            f"As the protocol has it, they play {cases} under {grant.judge or 'no judge'}.",
            *practice,
        ]
    if practice:
        return practice
    if named or not (usual := _inherited(study, loaded, grant.options)):
        return []
    models, prices = models_in(usual.judge), Prices(checked(Allowance, grant.limits).prices)
    unpriced = " Its price is not known, so the link has a cap on calls, and none in dollars."
    return [
        f"No judge was named, so theirs is {usual.judge}, {usual.why}."
        + (unpriced if any(is_paid(model) and not prices.known(model) for model in models) else "")
    ]


def practice_links(study: Study) -> list[Invitation]:
    """List the live links whose chairs have not begun and would play under the phrase judge."""
    found = []
    for one in study.people.invitations():
        if one.state == "live" and one.scenario and one.judge == PHRASES:
            loaded = study.snapshots.scenario(one.scenario)
            begun = (run.scenario for run in study.runs.played_by(one.pseudonym))
            if must_choose(study, loaded) and loaded.scenario.name not in begun:
                found.append(one)
    return found


def practice_links_note(study: Study) -> str | None:
    """Word a warning about the chairs who would play under the phrase judge, if any would."""
    if not (names := list(dict.fromkeys(one.name for one in practice_links(study)))):
        return None
    return (
        f"Invited under the phrase judge, and not yet begun: {listed(names)}. {AT_STAKE} Unless "
        "you meant that, revoke each link and invite the person again with a model as judge."
    )


def _limited(grant: Grant, limits: Mapping[str, Any]) -> Grant:
    """Return a link's terms with new limits merged in. A cap in dollars needs known prices."""
    merged = checked(Allowance, {**grant.limits, **limits})
    if limits and grant.scenario is None:
        raise InputError("Only a chair's link has a cap on spending.")
    for model in paid_models(grant) if merged.max_cost is not None else ():
        if not Prices(merged.prices).known(model):
            raise InputError(
                f"The price of {model.base} is not known, so a cap on cost cannot be kept.",
                command="Give it in dollars for a million tokens: "
                f"--price {model.base}=INPUT,OUTPUT. Or leave the cap out, and the link has a "
                "cap on calls.",
                page="Clear the cap, and the link has a cap on calls.",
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
    """Invite a person in a role, and return their link.

    Its token stands after the #, which a browser sends to no server or log.
    """
    base = check_address(url or study.address or f"http://localhost:{port_of(study)}")
    if days is not None and not 0 < days <= MAX_DAYS:
        raise InputError(f"A link may last for more than 0 and up to {MAX_DAYS:,} days.")
    until = None if days is None else datetime.now(UTC) + timedelta(days)
    with study.writing():
        grant = grant or (chair_grant(study) if role is Role.CHAIR else Grant())
        expires_at = until.isoformat(timespec="milliseconds") if until else None
        return f"{base}/join#{enlist(study, name, role, grant, expires_at)}"


def enlist(
    study: Study, name: str, role: Role, grant: Grant | None = None, expires_at: str | None = None
) -> str:
    """Make a link's token, and store the assignment that it leads to."""
    with study.writing():
        assign(study, study.people.register(name), role, grant)
        return study.people.invite(name, role, grant, expires_at)


def issue(
    study: Study,
    name: str,
    role: Role,
    url: str | None,
    chair: Mapping[str, Any],
    days: float | None,
) -> Issued:
    """Make a link, with cautions for the researcher. `chair` holds `chair_grant`'s arguments."""
    if role is not Role.RESEARCHER:
        study.require_real("invite anyone")
    with study.writing():
        person = study.people.pseudonym_of(name)
        again = [AGAIN] if person else []
        grant = chair_grant(study, **chair, person=person) if role is Role.CHAIR else Grant()
        link = invite(study, name, role, url, grant, days)
        judged = judge_notes(study, grant, named=bool(chair.get("judge")))
        held = stuck(study, study.people.invitations(study.people.register(name))[-1])
        capped = [f"{held.cause} It would take {held.cap_in_words}."] if held and held.cap else []
        return Issued(name, link, grant, [*judged, *capped, *again, *cautions(study, name)])


def reissue(
    study: Study,
    old: Invitation,
    url: str | None = None,
    days: float | None = None,
    limits: Mapping[str, Any] | None = None,
) -> str:
    """Make a new link on an old one's terms, and revoke the person's links of that role."""
    if days is None and old.expires_at:
        lasted = datetime.fromisoformat(old.expires_at) - datetime.fromisoformat(old.created_at)
        days = min(lasted / timedelta(1), MAX_DAYS)
    with study.writing():
        revoke(study, old.pseudonym, old.role)
        return invite(study, old.name, old.role, url, _limited(old, limits or {}), days)


def revoke(study: Study, person: str, role: Role | None, link: int | None = None) -> int:
    """Revoke a person's links: all, those of one role, or one by id. Return how many."""
    own = [i for i in _links_of(study, person, link) if role in {None, i.role} and not i.revoked]
    for invitation in own:
        study.people.revoke(invitation.id)
    return len(own)


def find_person(study: Study, name: str) -> str:
    """Return a person's pseudonym, given either it or their name, or raise InputError."""
    person = name if study.people.name_of(name) else study.people.pseudonym_of(name)
    if person is None:
        raise InputError(
            f"Nobody in this study is called '{name}'.", command="See: penholder people"
        )
    return person


def find_researcher(study: Study, name: str | None) -> str:
    """Return the pseudonym of the named researcher, or else of the study's only one."""
    invited = study.people.invitations(find_person(study, name) if name else None)
    found = {one.pseudonym for one in invited if one.role is Role.RESEARCHER}
    if len(found) > 1:
        raise InputError(
            "This study has several researchers.", command="Say which you are, with --by NAME."
        )
    if not found:
        raise InputError(
            "This is recorded under a researcher's name.",
            command="First run: penholder invite "
            f"{repr(name) if name else 'NAME'} --role researcher",
        )
    return found.pop()


def _links_of(study: Study, person: str, link: int | None) -> list[Invitation]:
    """List a person's invitations, or only the one whose id is `link`."""
    return [one for one in study.people.invitations(person) if link in {None, one.id}]


def latest_link(study: Study, name: str, role: Role | None, link: int | None = None) -> Invitation:
    """Return a person's latest invitation in a role, which may be None if they have just one."""
    own = {i.role: i for i in _links_of(study, find_person(study, name), link)}
    if role is None and len(own) > 1:
        raise InputError(
            f"{name} has several roles.", command=f"Give --role, one of: {', '.join(own)}."
        )
    if not own or (role and role not in own):
        raise InputError(f"{name} has had no such link.", command="Make one with: penholder invite")
    return own[role or next(iter(own))]


def cautions(study: Study, name: str) -> list[str]:
    """List what the researcher should know before sending this person a link."""
    person = study.people.pseudonym_of(name) or ""
    return ([DEMO] if study.is_demo else []) + [
        f"Their run will be practice, and will not count toward the baseline. {' '.join(seen)}"
        for family in yet_to_chair(study, person)
        if (seen := exposures(study, person, family))
    ]


def check_address(url: str) -> str:
    """Check that a URL can be the study's public address, and return it without a last slash."""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.query or parts.fragment:
        raise InputError(f"'{url}' is not an address such as https://study.example.org.")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*/*", parts.path, re.ASCII):
        raise InputError(f"The path in '{url}' may hold only plain letters, digits and hyphens.")
    return url.rstrip("/")
