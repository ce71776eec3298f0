"""The roster of one role: follow people, write to them, get them going again, and pay them."""

import streamlit as st

from annotation.actions import people
from annotation.actions import roster as actions
from annotation.actions.desk import Role
from annotation.actions.researcher import Researcher
from annotation.analysis.shortfall import shortfalls
from annotation.core.catalogue import ENGLISH, languages
from annotation.core.prose import count, listed
from annotation.core.wordings import Edit
from annotation.llm.judges import judge_label
from annotation.people.allowance import Stuck, everyone_stuck
from annotation.people.links import Issued, practice_links_note
from annotation.questions.wording import dollars
from annotation.reports.letters import Letters, letters
from annotation.reports.roster import RosterRow, fee_in_words, roster, shortfall_in_words, summary
from annotation.web import frame, inviting, markup, typed
from annotation.web.inviting import ISSUED, SAID


def show(role: Role) -> None:
    """Draw a role's roster: the invitation form, a row for each person, and their pay."""
    desk = frame.desk()
    rows = desk.read(roster, role)
    if rows and role is not Role.RESEARCHER:
        markup.callout(summary(rows), "")
    if role is Role.RATER:
        _offer_to_finish(desk)
    with (
        st.expander(f"Invite {role}s", expanded=not rows or SAID in st.session_state),
        frame.plain_errors(),
    ):
        inviting.invite(desk, role)
    for words in st.session_state.get(SAID, {}).get(role, ()):
        markup.callout(words, "")
    if role is Role.CHAIR and (note := desk.read(practice_links_note)):
        markup.callout(note, "")
    issued = desk.read(actions.still_live, st.session_state.get(ISSUED, {}))
    st.session_state[ISSUED], own = issued, desk.holder()
    language, names = ENGLISH, languages()
    if rows and role is Role.RATER:
        label = "Write invitations and reminders in"
        language = st.radio(label, names, format_func=names.__getitem__, horizontal=True)
    mail = desk.read(letters, role, own.name, language)
    for row in sorted(rows, key=lambda row: row.state != "Stuck"):
        key = row.person, role
        with st.container(border=True, key=f"row-{_key(row)}"), frame.plain_errors():
            _row(desk, row, mail, issued.get(key), is_own=key == (own.pseudonym, own.role))
    if rows and role is not Role.RESEARCHER:
        _payment(desk, role, rows)


def show_stuck(desk: Researcher) -> None:
    """Show each chair who cannot go on, with the button that mends it."""
    for one in desk.read(everyone_stuck):
        with st.container(border=True), frame.plain_errors():
            markup.entry(f"{one.link.name} cannot go on", "", "Stuck")
            _mend(desk, one)


def _mend(desk: Researcher, stuck: Stuck) -> None:
    """Show why a chair is stuck, with a button that raises their cap or retries the model."""
    markup.problem(stuck.cause)
    label = f"Raise their cap to {stuck.cap_in_words}" if stuck.cap else "Ask the model again"
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(_plain(label), key=f"mend-{stuck.link.id}-{stuck.cap}", type="primary"):
            desk.do(actions.unblock_chair, stuck.link.id)
            st.rerun()
        if not stuck.cap:
            st.page_link("pages/settings.py", label="Check your keys →")


def _offer_to_finish(desk: Researcher) -> None:
    """Offer to ask raters for the further minutes that each unfinished round needs."""
    with frame.plain_errors():
        desk.do(actions.admit_new_runs)
    for short in desk.read(shortfalls):
        with st.container(border=True), frame.plain_errors():
            markup.paragraph(desk.read(shortfall_in_words, short))
            label = f"Ask for {count(short.minutes, 'more minute')}"
            if short.requests and st.button(label, key=f"more-{short.round.id}", type="primary"):
                desk.do(actions.ask_for_more, short.round.id)
                said = "Their links now have the further items. Write to each of them, below."
                st.session_state[SAID] = {Role.RATER: [said]}
                st.rerun()


def _row(
    desk: Researcher, row: RosterRow, mail: Letters, issued: Issued | None, *, is_own: bool
) -> None:
    takes_part = row.role is not Role.RESEARCHER
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.entry(row.name, _facts(row), row.state if takes_part or not row.live else "")
        if is_own:
            st.caption("You", width="content")
            return
        key = f"mail-{_key(row)}"
        if issued:
            address = mail.address(row, issued.link)
            st.link_button("Write the invitation", address, key=key, type="primary")
        elif row.awaited and not row.stuck:
            label = "Write the request" if row.work[-1].assignment.further else "Write a reminder"
            st.link_button(label, mail.address(row, None), key=key)
        with st.popover("Link", key=f"link-{_key(row)}"):
            _link(desk, row)
        if takes_part:
            with st.popover("Pay", key=f"pay-{_key(row)}"):
                _pay(desk, row)
    if issued:
        st.code(issued.link, language=None, wrap_lines=True)
    if row.stuck:
        _mend(desk, row.stuck)
    if question := row.question:
        markup.callout(f"{question.why} What are they owed in all?", "")
        sums = {"in proportion": question.in_proportion, "their fee": question.in_full}
        with st.container(horizontal=True):
            for how, amount in sums.items():
                if st.button(_plain(f"{dollars(amount)}, {how}"), key=f"{how}-{_key(row)}"):
                    desk.do(actions.decide_pay, row.person, row.role, amount)
                    st.rerun()


def _link(desk: Researcher, row: RosterRow) -> None:
    if link := row.link:
        st.write("A new link stops the old one. Either way, the person's work is kept.")
        if st.button("Make a new link", key=f"reissue-{_key(row)}-{link.id}"):
            base = frame.link_base()
            new = desk.do(people.reissue_link, row.person, row.role, base, link=link.id)
            st.session_state[ISSUED][row.person, row.role] = new
            st.rerun()
        if row.live and st.button("Stop their link", key=f"revoke-{_key(row)}"):
            desk.do(people.revoke_links, row.person, row.role)
            st.rerun()
    else:
        st.write("They have only had workbooks. To give them a link, invite them by this name.")

    def save(edit: Edit) -> None:
        desk.do(actions.correct_address, row.person, edit)

    key = f"address/{row.role}/{row.person}"
    typed.box("Their email address", key, row.email or "", save=save, saves="leaving")


def _pay(desk: Researcher, row: RosterRow) -> None:
    markup.paragraph(f"By their terms they have earned {dollars(row.earned)} so far.")
    with st.form(f"sum-{_key(row)}-{row.owed}", border=False):
        amount = st.number_input("Dollars owed in all", 0.0, 1e6, float(row.owed), 5.0, "%g")
        if st.form_submit_button("Set this sum"):
            desk.do(actions.decide_pay, row.person, row.role, amount)
            st.rerun()
    if row.outdated and st.button("Put them on today's terms", key=f"amend-{_key(row)}"):
        desk.do(actions.amend_terms, row.role, [row.person])
        st.rerun()


def _facts(row: RosterRow) -> str:
    """Return two lines: a person's progress and pay, and what is known of their link."""
    link, stands = row.link, []
    facts = [row.email, f"Invited {row.invited_at[:10]}" if link else "By workbook"]
    if link and link.expires_at:
        facts.append(f"{'valid until' if row.live else 'expired'} {link.expires_at[:10]}")
    if row.role is not Role.RESEARCHER:
        timed = "assumed" if any(one.assumed for one in row.work) else "active"
        stands = [
            row.progress,
            count(row.minutes, f"{timed} minute"),
            fee_in_words(row.fee) if row.fee.dollars else "",
            f"owed {dollars(row.owed)}" if row.fee.dollars or row.owed else "",
        ]
        facts += [
            row.seen_at and f"last seen {row.seen_at[:16].replace('T', ' at ')} UTC",
            listed(row.cases),
            f"judge {judge_label(link.judge)}" if link and link.judge else None,
        ]
    return "\n".join(" · ".join(filter(None, line)) for line in (stands, facts) if line)


def _payment(desk: Researcher, role: Role, rows: list[RosterRow]) -> None:
    st.header("Terms and payment")
    if outdated := [row for row in rows if row.outdated]:
        who = (
            listed(row.name for row in outdated) if len(outdated) < 6 else f"{len(outdated)} people"
        )
        markup.paragraph(
            f"A new link would have other terms than were given to {who}. They keep theirs unless "
            "you change them. Either way, they keep what they have earned and any case that they "
            "have begun."
        )
        if st.button("Put them on today's terms"):
            desk.do(actions.amend_terms, role, [row.person for row in outdated])
            st.rerun()
    undecided = sum(bool(row.question) for row in rows)
    markup.paragraph(
        f"In all, {role}s are owed {dollars(sum(row.owed for row in rows))} so far."
        + (
            f" The pay of {count(undecided, role)} is yet to be decided, above."
            if undecided
            else ""
        )
    )
    st.download_button(
        "Download the sheet for payment",
        lambda: desk.do(actions.payment_sheet),
        "payment.csv",
        "text/csv",
        on_click="ignore",
        help="Chairs and raters, under their real names. Keep it apart from the research data.",
    )


def _key(row: RosterRow) -> str:
    return f"{row.role}-{row.links[0].id if row.links else row.person}"


def _plain(label: str) -> str:
    """Keep a button's dollar sign from beginning a formula."""
    return label.replace("$", r"\$")
