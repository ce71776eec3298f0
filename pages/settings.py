"""Providers' keys, and what chairs and raters consent to."""

import streamlit as st

from annotation.actions import keys
from annotation.actions.desk import Role
from annotation.actions.people import change_consent
from annotation.actions.scenarios import games_in, show_other_games
from annotation.core.errors import PenholderError, on_page
from annotation.games.registry import GAMES
from annotation.people.consent import consent_text, is_own
from annotation.web import frame, markup, typed

desk = frame.desk()

STATES = {
    "file": ("Ready", "A key is kept. Enter another to replace it."),
    "environment": (
        "Ready",
        "The server was started with a key, which is used in place of any from here.",
    ),
    None: ("No key", "Paste a key from the provider's site."),
}
SITES = {
    "anthropic": "https://console.anthropic.com/settings/keys",
    "google": "https://aistudio.google.com/apikey",
    "openai": "https://platform.openai.com/api-keys",
    "openrouter": "https://openrouter.ai/keys",
}


def keep(provider: str) -> None:
    """Try and store the API key that was entered, removing it from the page's state at once."""
    key, st.session_state[f"key-{provider}"] = st.session_state.get(f"key-{provider}", ""), ""
    workspace = st.session_state.get(f"workspace-{provider}", "")
    if not (key or workspace):  # The second click of two.
        return
    try:
        said = desk.do(keys.keep_key, provider, key, workspace)
        lacks = any(
            one.needs_workspace for one in desk.read(keys.key_states) if one.provider == provider
        )
        st.session_state["key-said"] = provider, said, "" if lacks else "may_replace"
    except PenholderError as error:
        st.session_state["key-said"] = provider, on_page(error), "may_not"


def show_key(one: keys.KeyState) -> None:
    company, (state, words) = keys.COMPANIES[one.provider], STATES[one.source]
    if one.needs_workspace:
        state, words = "Not ready", "The key needs a workspace's ID, from the provider's site."
    markup.entry(company, words, state)
    if not one.source and (site := SITES.get(one.provider)):
        st.markdown(f"[Get a key from {company}]({site})")
    if one.source != "environment":
        with (
            st.form(f"form-{one.provider}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            is_key = not one.needs_workspace
            st.text_input(
                f"Key for {company}" if is_key else "Workspace ID",
                type="password" if is_key else "default",
                key=f"{'key' if is_key else 'workspace'}-{one.provider}",
                placeholder=None if is_key else "wrkspc_…",
                autocomplete="off",
                label_visibility="collapsed",
            )
            st.form_submit_button("Try it and keep it", on_click=keep, args=(one.provider,))
    if one.source == "file" and st.button("Remove this key", key=f"remove-{one.provider}"):
        desk.do(keys.remove_key, one.provider)
        st.session_state.pop("key-said", None)
        st.rerun()
    provider, *said = st.session_state.get("key-said", [None])
    if provider == one.provider:
        markup.callout(*said)


def edit_consent(role: Role) -> None:
    heading, key, stored = st.container(), f"consent/{role}", desk.read(consent_text, role)
    with frame.plain_errors():
        typed.box(f"What {role}s consent to", key, stored, lines=12)
        st.caption(f"If you change it, every {role} is asked again before going on.")
        if st.button(f"Use this text for {role}s"):
            desk.do(change_consent, typed.edit_of(key, stored), role)
            typed.reset_boxes(key)
            st.session_state[key] = "saved"
            st.rerun()
        if st.session_state.pop(key, None):
            st.success("Saved.")
    with heading:
        markup.entry(
            f"{role.capitalize()}s", "", "Done" if desk.read(is_own, role) else "Still the sample"
        )


of_outputs = frame.is_for_outputs()
st.title("Settings")
st.header("Keys")
st.write(
    "A key lets this study call a company's models, at your expense. It is kept in a file that "
    "only the server's owner can read, and is in no backup, export or log."
)
# A server of one's own is named in the environment, and seldom has a key.
offered = [one for one in desk.read(keys.key_states) if one.provider != "local" or not one.lacking]
for start in range(0, len(offered), 2):
    for column, one in zip(st.columns(2), offered[start : start + 2], strict=False):
        with column, st.container(border=True), frame.plain_errors():
            show_key(one)

st.header("Consent")
st.write(
    "Put in the words that your ethics board approved. To keep a sample as it is, just press "
    "its button."
)
if not of_outputs:
    st.write("A sample also gives what you wrote for the ethics board at the foot of Protocol.")
roles = [Role.RATER] if of_outputs else [Role.CHAIR, Role.RATER]
for column, role in zip(st.columns(2, gap="large"), roles, strict=False):
    with column:
        edit_consent(role)

if not (of_outputs or desk.read(games_in) >= set(GAMES)):
    st.header("Other games")
    st.write(
        "Penholder also has games of dealing, of bargaining over a price, and of acting for "
        "a client."
    )
    st.button("Offer their scenarios too", on_click=desk.do, args=(show_other_games,))
