"""A protocol as a form. Whatever the form does not show stays as it was."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation.actions.protocol import freeze_protocol, planned_versions, revise_protocol
from annotation.actions.researcher import Researcher
from annotation.actions.scenarios import offered_scenario
from annotation.core.errors import InputError, ModelError, PenholderError, on_page
from annotation.core.scenario import DRAWN
from annotation.core.wordings import Edit
from annotation.llm.names import THEN, parse_model
from annotation.llm.offered import eligible_judges, offered_models, with_price
from annotation.llm.providers import hosts_of
from annotation.play.protocol import (
    FACTS,
    MAX_ROOMS,
    Protocol,
    draft_of,
    in_force,
)
from annotation.questions.catalogue import catalogue, with_questions, written_out
from annotation.questions.planning import Assessed
from annotation.scenarios import Loaded
from annotation.web import markup, scenario_form, typed
from annotation.web.question_fields import Fields, scenarios_with

REFUSED, SUMMARY = "protocol-refused", "summary"

#: Beside each question, and for the `SUMMARY`.
Places = dict[str, DeltaGenerator]

#: The draft that the fields began from, the one that this page last saw, and what they last held.
_BEGUN, _SEEN, _HELD, _TURN = "protocol-begun", "protocol-seen", "protocol-held", "protocol-turn"


def ask(desk: Researcher) -> tuple[dict[str, Any], Places]:
    """Draw the protocol's form. Return its choices, and the containers for what they imply.

    Its text boxes save themselves.
    """
    state, stored = st.session_state, _draft(desk)
    if _key("scenario") not in state:  # Streamlit forgets a page's fields once it is left.
        _begin(stored)
    return _fields(desk, state[_BEGUN], stored)


def save(desk: Researcher, chosen: Mapping[str, Any]) -> None:
    """Save only what was changed here, so that no change made elsewhere is undone."""
    state, seen = st.session_state, st.session_state[_SEEN]
    held, stored = state.setdefault(_HELD, chosen), _draft(desk)
    elsewhere = seen != _choices(stored)
    if chosen != held:
        try:
            stored = desk.do(revise_protocol, partial(_revised, held, chosen, seen))
            # The questions' fields were drawn for the versions that stood before.
            elsewhere |= stored.chairs != chosen["chairs"] or chosen["versions"] != held["versions"]
        except _OvertakenError as error:
            state[REFUSED], elsewhere, stored = on_page(error), True, _draft(desk)
        state.update({_SEEN: _choices(stored), _HELD: chosen})
    if elsewhere:
        _begin(stored)
        st.rerun()


def _draft(desk: Researcher) -> Protocol:
    return written_out(desk.read(draft_of))


def _revised(held: Any, chosen: Any, seen: Any, stands: dict[str, Any]) -> dict[str, Any]:
    """Merge the form's changed choices into the draft's data, and update its questions."""
    found: dict[str, Any] = _changed(held, chosen, seen, stands)
    return with_questions(found | {"questions": stands["questions"]}, found["questions"])


class _OvertakenError(InputError):
    """Someone else changed the same choice of the protocol first."""

    pass


def _changed(held: Any, chosen: Any, seen: Any, stands: Any) -> Any:
    """Return the stored value `stands`, with each choice that differs from what was `held`.

    Raises _OvertakenError if someone else has changed the same choice since it was `seen`.
    """
    if chosen == held:
        return stands
    if isinstance(chosen, dict) and isinstance(held, dict) and isinstance(stands, dict):
        parts = (held, chosen, seen or {}, stands)
        found = {key: _changed(*(one.get(key) for one in parts)) for key in stands | chosen}
        return {key: value for key, value in found.items() if value is not None}
    if chosen is not None and stands not in (seen, chosen):
        raise _OvertakenError(
            "Someone had just changed the same choice, so yours was not saved. The page now shows "
            "theirs."
        )
    return chosen


def _choices(stored: Protocol) -> dict[str, Any]:
    """Return a draft's data, less what its boxes of text hold."""
    boxed = {"title", "about", "players", "judges"}
    return {key: value for key, value in stored.data.items() if key not in boxed}


def _begin(stored: Protocol) -> None:
    """Reset the form's fields to the stored draft."""
    state = st.session_state
    state.update({_BEGUN: stored, _SEEN: _choices(stored), _TURN: state.get(_TURN, 0) + 1})
    state.pop(_HELD, None)


def _words_in(data: Mapping[str, Any], field: str) -> str:
    """Return a field of a draft as its box shows it."""
    if field == "players":
        return "\n".join(" ".join([one["player"], *one["judges"]]) for one in data["players"])
    if field == "judges":
        return " ".join(data["judges"])
    return str(data["title"] if field == "title" else data["about"].get(field, ""))


def _with_words(data: dict[str, Any], field: str, words: str) -> dict[str, Any]:
    """Put a text box's words into a field of the draft's data, and return the data."""
    if field == "players":
        entries = (line.split() for line in words.splitlines() if line.strip())
        data["players"] = [{"player": player, "judges": own} for player, *own in entries]
        known = {one["player"] for one in data["players"]}
        for own in (own for own in data["questions"].values() if "players" in own):
            own["players"] = [name for name in own["players"] if name in known]
    elif field in FACTS:
        data["about"][field] = words
    else:
        data[field] = words.split() if field == "judges" else words
    return data


def _box(desk: Researcher, stored: Protocol, field: str, label: str, **look: Any) -> None:
    def write(edit: Edit) -> None:
        desk.do(revise_protocol, lambda d: _with_words(d, field, edit.onto(_words_in(d, field))))

    typed.box(label, f"protocol/{field}", _words_in(stored.data, field), save=write, **look)


def freeze(desk: Researcher, shown: Assessed) -> None:
    try:
        desk.do(freeze_protocol, shown.checked.protocol)
    except PenholderError as error:
        st.session_state[REFUSED] = on_page(error)


def _key(name: str) -> str:
    return f"protocol-{st.session_state.get(_TURN)}-{name}"


def _fields(desk: Researcher, old: Protocol, stored: Protocol) -> tuple[dict[str, Any], Places]:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Your questions")
        ticks = st.container()
        st.subheader("The runs")
        data = _runs(desk, old, stored)
        loaded = desk.read(offered_scenario, data["scenario"])
        asked = [
            kind
            for key, kind in catalogue().items()
            if (kind.fits(loaded) or key in old.questions)
            and ticks.checkbox(kind.asks, key in old.questions, _key(key))
        ]
        own = old.options if data["scenario"] == old.scenario else {}
        data["options"] = scenario_form.choose_options(data["scenario"], own, _key("options"))
    with right:
        st.subheader("Your people, hours and money")
        planned = stored.model_copy(update={"versions": desk.read(planned_versions)})
        data |= _resource_fields(old, loaded, drawn=planned.is_drawn)
        places = {SUMMARY: st.container()}
    questions = {}
    for kind in asked:
        st.subheader(kind.asks)
        fields, places[kind.key] = st.columns(2, gap="large")
        form = Fields(desk, _key(kind.key), planned, loaded, data["scenario"], data["options"])
        with fields:
            questions[kind.key] = kind.model_validate(old.questions.get(kind.key, {})).ask(form)
    st.subheader("The document")
    _box(desk, stored, "title", "Title", limit=200)
    with st.expander("For an ethics board, and for the report"):
        st.caption("The sample consent texts take the last four of these, word for word.")
        for fact, words in FACTS.items():
            _box(desk, stored, fact, words, saves="leaving", lines=2, limit=2_000)
    return data | {"questions": questions}, places


def _runs(desk: Researcher, old: Protocol, stored: Protocol) -> dict[str, Any]:
    """Draw the fields for scenarios, models, judge and runs, and return the choices."""
    labels = scenarios_with(desk, old.all_cases)
    first = st.selectbox("Scenario", labels, 0, labels.__getitem__, _key("scenario"))
    cases = st.multiselect(
        "Further cases",
        labels,
        old.cases,
        labels.__getitem__,
        _key("cases"),
        help="Every chair plays them all, in a balanced order, and so does every model.",
        placeholder="None",
    )
    _box(
        desk,
        stored,
        "players",
        "Models",
        saves="leaving",
        lines=3,
        placeholder="anthropic/claude-opus-5-5\nopenai/gpt-6.1-sol",
        help="One a line, as provider/model. After a space, a model may have a judge of its own.",
    )
    _look_up(desk, "players", "Add a model from the price list", offered_models())
    about = "It scores every draft, so choose a large, recent model. Your raters will check it."
    _box(desk, stored, "judges", "Judge", saves="leaving", placeholder="provider/model", note=about)
    label = "Take a judge from a company that has no model in play"
    _look_up(desk, "judges", label, eligible_judges(stored.models))
    _offer_hosts(desk, stored)
    versions = _versions(desk, old, first)
    about = (
        "Every model plays these, and any further rooms that the chairs draw. A question below "
        "can ask for more of its own."
    )
    return {
        "scenario": first,
        "cases": cases,
        "runs": st.number_input(
            "Runs of each version", 1, 1_000, old.runs, key=_key("runs"), help=about
        ),
        "versions": versions,
    }


def _versions(desk: Researcher, old: Protocol, first: str) -> tuple[str, ...]:
    """Ask whether the rooms are drawn or fixed, of a scenario that has both."""
    scenario = desk.read(lambda study: study.snapshots.find(first, [DRAWN])).scenario
    named, frozen = old.versions if first == old.scenario else (), desk.read(in_force)
    if not scenario.has_rooms:
        return named
    stands = named or (frozen.protocol.versions if frozen else (DRAWN,))
    was_drawn = DRAWN in stands and not old.weights
    is_drawn = st.radio(
        "The members' instructions",
        (True, False),
        0 if was_drawn else 1,
        lambda drawn: "Drawn afresh for each room" if drawn else "Fixed, as in the published study",
        _key(f"drawn-{first}"),
        help="Findings from drawn rooms hold for rooms in general. A fixed version is one puzzle.",
    )
    if is_drawn == was_drawn:
        return named
    return (DRAWN,) if is_drawn else tuple(scenario.usual_versions)


def _look_up(desk: Researcher, field: str, label: str, names: Iterable[str]) -> None:
    """Offer a name to add to the models, or to take the judge's place."""

    def change(name: str, data: dict[str, Any]) -> dict[str, Any]:
        kept = _words_in(data, field) if field == "players" else ""
        return _with_words(data, field, f"{kept}\n{name}")

    _offer(desk, f"look-up-{field}", label, {name: with_price(name) for name in names}, change)


def _offer_hosts(desk: Researcher, stored: Protocol) -> None:
    """Offer the hosts of each model that goes through OpenRouter and has none."""
    names = dict.fromkeys([*stored.judges, *stored.models])
    for name in (one for one in names if one.startswith("openrouter/") and THEN not in one):
        if (model := parse_model(name)).host:
            continue
        try:
            hosts = _hosts_of(model.base)
        except ModelError as error:
            why = "OpenRouter may send it to any of several companies, which cannot be listed yet."
            markup.notes([f"{model.id} has no host. {why} {on_page(error)}"])
            continue
        pinned = {
            model.model_copy(update={"host": tag}).name: f"{own} ({tag})"
            for tag, own in hosts.items()
        }
        _offer(
            desk, f"host-{name}", f"Choose a host for {model.id}", pinned, partial(_renamed, name)
        )


@st.cache_data(ttl=3_600, show_spinner=False)
def _hosts_of(name: str) -> dict[str, str]:
    return hosts_of(parse_model(name))


def _renamed(old: str, new: str, data: Any) -> Any:
    """Put a model's new name wherever a draft has its old one."""
    if isinstance(data, dict):
        return {key: _renamed(old, new, value) for key, value in data.items()}
    if isinstance(data, list):
        return [_renamed(old, new, value) for value in data]
    return new if data == old else data


def _offer(
    desk: Researcher,
    name: str,
    label: str,
    choices: Mapping[str, str],
    change: Callable[[str, dict[str, Any]], dict[str, Any]],
) -> None:
    """Draw a list from which a choice changes the draft at once."""
    state, key = st.session_state, _key(name)

    def take() -> None:
        chosen, state[key] = state[key], None
        try:
            if chosen:
                desk.do(revise_protocol, partial(change, chosen))
        except PenholderError as error:
            state[REFUSED] = on_page(error)

    st.selectbox(
        label,
        choices,
        None,
        choices.__getitem__,
        key=key,
        on_change=take,
        placeholder=label,
        label_visibility="collapsed",
    )


def _resource_fields(old: Protocol, loaded: Loaded, *, drawn: bool) -> dict[str, Any]:
    """Draw the fields for people, minutes, fees, budget and rooms, and return their values."""
    data: dict[str, Any] = {}
    for role, most in (("chair", 200), ("rater", 500)):
        heads, minutes, fee = (f"{role}s", f"{role}_minutes", f"{role}_fee")
        first, second, third = st.columns(3)
        data[heads] = first.number_input(
            heads.capitalize(), 0, most, getattr(old, heads), key=_key(heads)
        )
        data[minutes] = second.number_input(
            f"Minutes a {role}", 1, 6_000, getattr(old, minutes), 15, key=_key(minutes)
        )
        data[fee] = third.number_input(
            f"Dollars a {role}", 0.0, 1e9, float(getattr(old, fee)), 25.0, "%g", _key(fee)
        )
    data["budget"] = st.number_input(
        "Budget in dollars, for everything",
        0.0,
        1e9,
        old.budget,
        100.0,
        "%g",
        _key("budget"),
        placeholder="No limit",
    )
    if drawn:
        about = "Each takes about 45 minutes. No room gives away the next."
        rooms = st.number_input(
            "Rooms a chair", 1, MAX_ROOMS, old.rooms, key=_key("rooms"), help=about
        )
        return data | {"rooms": rooms, "weights": {}}
    usual, weights = old.dealt(loaded), {}
    versions = [
        v for v in loaded.scenario.versions if v in (*usual, *loaded.scenario.peoples_versions)
    ]
    usual = usual if set(usual) <= set(versions) else list(versions)
    for column, version in (
        zip(st.columns(len(versions)), versions, strict=True) if versions[1:] else ()
    ):
        weights[version] = column.number_input(
            f"Share of chairs: {version} version",
            0,
            9,
            usual.count(version),
            key=_key(f"weight-{version}"),
            help="With 3 and 1, three chairs in four are dealt the first version.",
        )
    even = set(weights.values()) <= {1} and not old.weights
    return data | {"rooms": old.rooms, "weights": {} if even else weights}
