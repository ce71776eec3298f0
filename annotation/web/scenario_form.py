"""Choose a scenario, in disguise or not, and its game's options. Upload or download one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from annotation.actions.scenarios import MAX_EDITION, Uploads, offered_scenario, scenario_labels
from annotation.core.options import Option
from annotation.web import frame, markup, typed

#: More than these are folded away.
_OPEN = 2


def choose_scenario(label: str, *, playable: bool = True) -> str:
    """Ask for a scenario and any disguise, and return its name, such as "sastos~7"."""
    left, right = st.columns([3, 2])
    choices = frame.desk().read(scenario_labels, playable=playable)
    name = left.selectbox(label, choices, format_func=choices.__getitem__)
    seed = right.number_input(
        "Disguise",
        0,
        999_999_999,
        value=None,
        placeholder="None",
        help="Any number. It changes the names and the members’ order, the same way each time.",
    )
    return name if seed is None else f"{name}~{seed}"


def choose_files(label: str, key: str) -> Uploads:
    """Draw an uploader, and return the files just chosen once, so a bad one spoils no other."""
    state, turn = st.session_state, f"{key}-turn"

    def take(widget: str) -> None:
        state[key] = [(file.name, file.getvalue()) for file in state[widget]]
        state[turn] = state.get(turn, 0) + 1

    widget = f"{key}-{state.get(turn, 0)}"
    st.file_uploader(
        label,
        ["yaml", "yml", "zip"],
        accept_multiple_files=True,
        key=widget,
        on_change=take,
        args=(widget,),
        max_upload_size=20,
    )
    found: Uploads = state.pop(key, [])
    return found


def offer_download(name: str, text: Callable[[], str]) -> None:
    st.download_button(
        "Download it",
        text,
        f"{name}.yaml",
        "text/yaml",
        on_click="ignore",
        icon=":material/download:",
    )


def offer_edition(key: str, add: Callable[[str], str], *, disabled: bool = False) -> None:
    """Ask for an edition's name and pass it to `add`, which returns the name that selects it."""
    name = typed.box("A name for this edition", key, limit=MAX_EDITION, placeholder="Pilot")
    with frame.plain_errors():
        if st.button("Add to the study", type="primary", disabled=disabled):
            st.session_state[f"{key}-added"] = add(name)
            typed.reset_boxes(key)
            st.rerun()
    if added := st.session_state.pop(f"{key}-added", None):
        label = frame.desk().read(scenario_labels).get(added, added)
        said = f"Added. Wherever a scenario is chosen, it is now “{label}”."
        markup.callout(said, "may_replace")


def choose_options(
    scenario: str, given: Mapping[str, Any] | None = None, key: str = "option"
) -> dict[str, Any]:
    """Draw a field for each of a game's options, starting from `given`, and return the values."""
    loaded = frame.desk().read(offered_scenario, scenario)
    known = loaded.game.options(loaded.scenario)
    with st.expander("Options of this game") if len(known) > _OPEN else st.container():
        chosen = {
            one.name: _ask(
                one, (given or {}).get(one.name, one.default), f"{key}-{loaded.hash}-{one.name}"
            )
            for one in known
        }
        if known:
            st.caption("Runs are compared only with others that had the same options.")
    return chosen


def _ask(option: Option, value: Any, key: str) -> Any:
    label, about = option.label, option.help or None
    if option.keys:
        markup.entry(label, option.help)
        with st.container(horizontal=True):
            given = {
                name: _for_key(option, name, (value or {}).get(name), f"{key}-{name}")
                for name in option.keys
            }
        return {name: value for name, value in given.items() if value}
    if isinstance(option.default, bool):
        return st.checkbox(label, value, key, about)
    if isinstance(option.default, int):
        return st.number_input(label, 1, value=value, key=key, help=about, width=260)
    index = list(option.choices).index(value if value in option.choices else option.default)
    return st.selectbox(label, option.choices, index, key=key, help=about, width=340)


def _for_key(option: Option, name: str, value: str | None, key: str) -> str | None:
    with st.container(gap=None, width=220):
        if not option.choices:
            return typed.box(name, key, value or "")
        markup.notes([name])
        place = option.choices.index(value) if value in option.choices else None
        return st.selectbox(
            option.name, option.choices, place, key=key, label_visibility="collapsed"
        )


def choose_of(label: str, names: Sequence[str]) -> str:
    """Ask for one of a study's scenarios, if it has several. The choice follows to other pages."""
    if len(names) == 1:
        return names[0]
    key, last = f"scenario of {label}", st.session_state.get("chosen scenario")
    if key not in st.session_state and last in names:
        st.session_state[key] = last
    st.session_state["chosen scenario"] = name = st.selectbox(label, names, key=key)
    return name
