"""Invite people, and withdraw their links."""

import streamlit as st

from annotation.desks.access import Role
from annotation.desks.researcher import Guest, ResearcherDesk
from annotation.errors import PenholderError
from annotation.judges import judge_label
from annotation.reports.wording import count
from annotation.ui import markup, options, scenario_choice, signin

ROLES = {
    Role.RATER: "Rater: scores drafts blind",
    Role.CHAIR: "Chair: drafts the statement",
    Role.RESEARCHER: "Researcher: sees everything",
}

desk = signin.desk(ResearcherDesk)

st.title("People")
with st.form("invite"):
    name = st.text_input("Name", help="Only researchers see it. Exports use a pseudonym.")
    role = st.radio("Role", list(ROLES), format_func=ROLES.__getitem__)
    left, right = st.columns(2)
    with left:
        scenario = scenario_choice.choose("A chair's scenario")
    judge = right.text_input(
        "Judge of a chair's drafts",
        placeholder="provider/model",
        help="Left empty, it is the practice-grade phrase judge. A model is paid for by this "
        "server's key.",
    )
    chosen = options.choose()
    if st.form_submit_button("Make a personal link", type="primary"):
        try:
            again = desk.knows(name)
            terms = (scenario, judge.strip(), chosen) if role is Role.CHAIR else ()
            link = desk.invite(name, role, signin.address(), *terms)
            st.session_state["link"] = (name, again, link)
        except PenholderError as error:
            st.session_state.pop("link", None)
            markup.problem(str(error))

if "link" in st.session_state:
    invited, again, link = st.session_state["link"]
    markup.paragraph(f"Send this link to {invited}. Copy it now: it cannot be shown again.")
    st.code(link, language=None, wrap_lines=True)
    if again:
        st.warning("This name was invited before, so the link continues the same person's work.")
    for caution in desk.cautions(invited):
        markup.problem(caution)


def work_of(guest: Guest) -> str:
    if guest.invitation.role is Role.RATER:
        return f", {count(guest.answers, 'answer')}"
    if guest.invitation.role is Role.CHAIR:
        return f", {count(guest.runs, 'finished run')}, judge {judge_label(guest.invitation.judge)}"
    return ""


st.header("Links")
own = desk.holder().id
for guest in reversed(desk.guests()):
    invitation = guest.invitation
    row = st.container(
        border=True, horizontal=True, vertical_alignment="center", key=f"link-{invitation.id}"
    )
    with row:
        markup.entry(
            invitation.name,
            f"{invitation.role.capitalize()}{work_of(guest)}. "
            f"Invited {invitation.created_at[:10]}. Appears as {invitation.pseudonym}.",
        )
        if invitation.revoked:
            st.caption("Revoked", width="content")
        elif invitation.id == own:
            st.caption("Your link", width="content")
        else:
            with st.popover("Revoke"):
                st.write("The link stops working at once. The person's work is kept.")
                st.button(
                    "Revoke this link",
                    key=f"revoke-{invitation.id}",
                    type="primary",
                    on_click=desk.revoke,
                    args=(invitation.id,),
                )
