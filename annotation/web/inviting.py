"""The form that invites people: a pasted list, shown as a table to correct, and their terms."""

from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from annotation.actions import roster as actions
from annotation.actions.desk import Role
from annotation.actions.researcher import Researcher
from annotation.core.data import content_hash
from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.people.allowance import MAX_COST
from annotation.people.assignments import fee_on_offer
from annotation.people.roster import Invitee, read_list
from annotation.play.protocol import in_force
from annotation.study.assignments import Fee
from annotation.web import frame, scenario_form, typed

AS_PLANNED = "With the protocol’s cases, options and judge"
#: In a page's state: the links made in this visit by person and role, since the study keeps only
#: their hashes, and by role what was said of the latest.
ISSUED, SAID = "issued", "roster-said"

_PER = {"person": "once they finish", "hour": "an active hour"}


def invite(desk: Researcher, role: Role) -> None:
    """Draw the form that invites a pasted list of people to a role."""
    text = typed.box(
        "Names",
        f"invite/{role}",
        lines=3,
        placeholder="A. Example, a.example@example.org\nB. Example",
        help=(
            "One a line, with an email address if you like. You can paste from a spreadsheet or a "
            "mail program. Only researchers see these: exports use a pseudonym."
        ),
    )
    seen = st.session_state.get(f"shown-{role}")
    invitees, st.session_state[f"shown-{role}"] = _corrected(text), text
    planned = role is Role.CHAIR and desk.read(in_force) and st.checkbox(AS_PLANNED, value=True)
    chair = _terms() if role is Role.CHAIR and not planned else {}
    with st.container(horizontal=True):
        if role is not Role.RESEARCHER:
            _fee(desk, role)
        days = st.number_input(
            "Days until it expires", 1, 3650, None, placeholder="Never", width=200
        )
    if not invitees:
        st.button("Read the list")
    elif st.button("Make personal links", type="primary"):
        if seen != text:
            raise InputError("The list has changed. Please check the table, and press again.")
        found = desk.do(actions.invite_list, invitees, role, frame.link_base(), chair, days)
        typed.reset_boxes(f"invite/{role}")
        fresh = st.session_state.setdefault(ISSUED, {})
        fresh |= {(person, role): one for person, one in found.issued.items()}
        st.session_state[SAID] = {role: _about(found, {one.name for one in fresh.values()})}
        st.rerun()


def _corrected(text: str) -> list[Invitee]:
    """Show how a list was read, and give it as the researcher has corrected it."""
    if not (read := read_list(text)):
        return []
    st.write(
        f"The list was read as {count(len(read), 'name')}. Correct any cell that is wrong, or "
        "clear a row, before you make the links."
    )
    rows = st.data_editor(
        [{"Name": one.name, "Email": one.email or ""} for one in read],
        num_rows="dynamic",
        key=f"invitees-{content_hash(text)}",
    )
    cells = ([(row.get(name) or "").strip() for name in ("Name", "Email")] for row in rows)
    return [Invitee(name, email or None) for name, email in cells if name or email]


def _fee(desk: Researcher, role: Role) -> None:
    fee = desk.read(fee_on_offer, role)
    key = f"fee-{role}-{fee}"

    def change() -> None:
        given = {name: st.session_state[f"{key}-{name}"] for name in ("dollars", "per")}
        desk.do(actions.offer_fee, role, Fee(**given))

    st.number_input(
        "Fee in dollars",
        0.0,
        1e6,
        float(fee.dollars),
        25.0,
        "%g",
        f"{key}-dollars",
        help="For the links that you make from now on. Each person keeps the fee of their own.",
        on_change=change,
        width=180,
    )
    place = list(_PER).index(fee.per)
    st.selectbox("Paid", _PER, place, _PER.__getitem__, f"{key}-per", on_change=change, width=220)


def _about(found: actions.Invited, shown: set[str]) -> list[str]:
    """Return what to tell the researcher about the links that were just made."""
    issued = list(found.issued.values())
    said = (
        ["Send each link below now. For safety, it cannot be shown again once you reload."]
        if issued or shown
        else []
    )
    if already := [name for name in found.already if name not in shown]:
        said.append(f"Invited already, and given no second link: {listed(already)}.")
    if any(urlsplit(one.link).hostname in {"localhost", "127.0.0.1"} for one in issued):
        said[0] += " These work on this computer only. For others, put the study online first."
    for caution in dict.fromkeys(caution for one in issued for caution in one.cautions):
        whose = [one.name for one in issued if caution in one.cautions]
        said.append(caution if len(whose) == len(issued) else f"{listed(whose)}: {caution}")
    return said


def _terms() -> dict[str, Any]:
    """Draw the fields for a chair's scenario, judge, options and cap, and return their values."""
    left, middle, right = st.columns([5, 4, 3])
    with left:
        scenario = scenario_form.choose_scenario("Scenario")
    with middle:
        judge = typed.box(
            "Judge",
            "invite/judge",
            placeholder="provider/model, or phrases",
            help="Left empty in a game that is judged in play, it is the judge that most of the "
            "study's models had. In other games, and in the demo, it is the practice-grade phrase "
            "judge. A model is paid for by this server's key.",
        )
    cap = right.number_input("Cap in dollars", 0.0, None, None, placeholder=f"{MAX_COST:g}")
    return {
        "scenario": scenario,
        "judge": judge.strip(),
        "options": scenario_form.choose_options(scenario),
        "limits": {} if cap is None else {"max_cost": cap},
    }
