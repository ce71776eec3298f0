"""A protocol as a form. Whatever the form does not show stays as it was."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation.actions.protocol import freeze_protocol, revise_protocol
from annotation.actions.researcher import Researcher
from annotation.actions.scenarios import offered_scenario, scenario_labels
from annotation.core.errors import InputError, PenholderError, on_page
from annotation.core.wordings import Edit
from annotation.llm.costs import priced_models, with_price
from annotation.play.protocol import (
    ALL,
    EACH,
    FACTS,
    QUESTIONS,
    Aim,
    Change,
    People,
    Protocol,
    draft_of,
)
from annotation.reports.protocol.document import Assessed
from annotation.scenarios import Loaded
from annotation.web import scenario_form, typed

REFUSED, SUMMARY = "protocol-refused", "summary"

#: Beside each question, and for the `SUMMARY`.
Places = dict[str, DeltaGenerator]

#: The draft that the fields began from, the one that this page last saw, and what they last held.
_BEGUN, _SEEN, _HELD, _TURN = "protocol-begun", "protocol-seen", "protocol-held", "protocol-turn"
_RIVALS = {
    ALL: "All the models, pooled",
    "best": "The best few, chosen on further runs",
    "named": "Some that I name now, pooled",
    EACH: "Each model by itself",
}
_SIDES = {
    "people": ("people", "the models"),
    "best": ("the best", "a rival"),
    "change": ("the changed runs", "the others"),
}


def ask(desk: Researcher) -> tuple[dict[str, Any], Places]:
    """Give the choices as they stand in the fields, and where to say what follows from them.

    Its boxes of text save themselves.
    """
    state, stored = st.session_state, desk.read(draft_of)
    if _key("scenario") not in state:  # Streamlit forgets a page's fields once it is left.
        _begin(stored)
    return _fields(desk, state[_BEGUN], stored)


def save(desk: Researcher, chosen: Mapping[str, Any]) -> None:
    """Save only what was changed here, so that no change made elsewhere is undone."""
    state, seen = st.session_state, st.session_state[_SEEN]
    held, stored = state.setdefault(_HELD, chosen), desk.read(draft_of)
    elsewhere = seen != _choices(stored)
    if chosen != held:
        try:
            stored = desk.do(revise_protocol, partial(_changed, held, chosen, seen))
        except _OvertakenError as error:
            state[REFUSED], elsewhere, stored = on_page(error), True, desk.read(draft_of)
        state.update({_SEEN: _choices(stored), _HELD: chosen})
    if elsewhere:
        _begin(stored)
        st.rerun()


class _OvertakenError(InputError):
    pass


def _changed(held: Any, chosen: Any, seen: Any, stands: Any) -> Any:
    """Give what stands, with each choice that differs from what its field had `held`."""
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
    """Give a draft's data, less what its boxes of text hold."""
    data = {
        k: v for k, v in stored.data.items() if k not in {"title", "about", "players", "judges"}
    }
    data["questions"].get("cheap", {}).clear()
    return data


def _begin(stored: Protocol) -> None:
    state = st.session_state
    state.update({_BEGUN: stored, _SEEN: _choices(stored), _TURN: state.get(_TURN, 0) + 1})
    state.pop(_HELD, None)


def _words_in(data: Mapping[str, Any], field: str) -> str:
    """Give a field of a draft as its box shows it."""
    if field == "players":
        return "\n".join(" ".join([one["player"], *one["judges"]]) for one in data["players"])
    if field == "judges":
        return " ".join(data["judges"])
    if field == "cheap":
        return "\n".join(data["questions"].get("cheap", {}).get("judges", ()))
    return str(data["title"] if field == "title" else data["about"].get(field, ""))


def _with_words(data: dict[str, Any], field: str, words: str) -> dict[str, Any]:
    if field == "players":
        entries = (line.split() for line in words.splitlines() if line.strip())
        data["players"] = [{"player": player, "judges": own} for player, *own in entries]
        if people := data["questions"].get("people"):
            known = {ALL, EACH, *(one["player"] for one in data["players"])}
            people["against"] = [name for name in people["against"] if name in known] or [ALL]
    elif field == "cheap":
        data["questions"]["cheap"] = {"judges": words.split()}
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
        asked = [
            q
            for q, words in QUESTIONS.items()
            if st.checkbox(words, q in old.questions.asked, _key(q))
        ]
        st.subheader("The runs")
        data = _runs(desk, old, stored)
        loaded = desk.read(offered_scenario, data["scenario"])
        own = old.options if data["scenario"] == old.scenario else {}
        data["options"] = scenario_form.choose_options(data["scenario"], own, _key("options"))
    with right:
        st.subheader("Your people, hours and money")
        data |= _means(old, loaded)
        places = {SUMMARY: st.container()}
    questions = {}
    for name in asked:
        st.subheader(QUESTIONS[name])
        fields, places[name] = st.columns(2, gap="large")
        with fields:
            questions[name] = _question(desk, name, old, stored, data)
    st.subheader("The document")
    _box(desk, stored, "title", "Title", limit=200)
    with st.expander("For an ethics board, and for the report"):
        for fact, words in FACTS.items():
            _box(desk, stored, fact, words, lines=2, limit=2_000)
    return data | {"questions": questions}, places


def _scenarios(desk: Researcher, old: Protocol) -> dict[str, str]:
    changed = [old.questions.change.scenario] if old.questions.change else []
    named = {name: name for name in (*old.all_cases, *changed) if name}
    return named | desk.read(scenario_labels, playable=True)


def _runs(desk: Researcher, old: Protocol, stored: Protocol) -> dict[str, Any]:
    labels = _scenarios(desk, old)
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
    _look_up(desk, "players", "Add a model from the price list")
    left, right = st.columns([3, 2])
    with left:
        _box(desk, stored, "judges", "Judge", saves="leaving", placeholder="provider/model")
        _look_up(desk, "judges", "Take the judge from the price list")
    st.caption("No model may be judged by its own company, so choose the judge from another.")
    return {
        "scenario": first,
        "cases": cases,
        "runs": right.number_input("Runs of each version", 1, 1_000, old.runs, key=_key("runs")),
        "versions": old.versions if first == old.scenario else (),
    }


def _look_up(desk: Researcher, field: str, label: str) -> None:
    """Offer a name to add to the models, or to take the judge's place."""
    state, key = st.session_state, _key(f"look-up-{field}")

    def take() -> None:
        name, state[key] = state[key], None

        def change(data: dict[str, Any]) -> dict[str, Any]:
            kept = _words_in(data, field) * (field == "players")
            return _with_words(data, field, f"{kept}\n{name or ''}")

        try:
            desk.do(revise_protocol, change)
        except PenholderError as error:
            state[REFUSED] = on_page(error)

    st.selectbox(
        label,
        priced_models(),
        None,
        with_price,
        key=key,
        on_change=take,
        placeholder=label,
        label_visibility="collapsed",
    )


def _means(old: Protocol, loaded: Loaded) -> dict[str, Any]:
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
    return data | {"weights": {} if even else weights}


def _question(
    desk: Researcher, name: str, old: Protocol, stored: Protocol, data: Mapping[str, Any]
) -> Mapping[str, Any]:
    questions, scenario = old.questions, data["scenario"]
    loaded = desk.read(offered_scenario, scenario)
    if name == "people":
        people = questions.people or People()
        return _rivals(people, list(stored.models)) | _aim(name, people, loaded)
    if name == "best":
        return _aim(name, questions.best or Aim(), loaded)
    if name == "change":
        change, labels = questions.change or Change(), _scenarios(desk, old)
        place = list(labels).index(change.scenario) if change.scenario else None
        other = st.selectbox(
            "Another scenario",
            labels,
            place,
            labels.__getitem__,
            _key("other"),
            placeholder="The same one",
        )
        before = old.options if change.options is None else change.options
        options = scenario_form.choose_options(other or scenario, before, _key("changed"))
        same = not other and loaded.settle(options) == loaded.settle(data["options"])
        return {"scenario": other, "options": None if same else options} | _aim(
            name, change, loaded
        )
    if name == "cheap":
        label = "Cheaper judges to try"
        _box(desk, stored, "cheap", label, saves="leaving", lines=3, note="One a line.")
        return {}
    st.write("The raters audit the outcomes, in the time that you give them above.")
    return {}


def _rivals(old: People, models: list[str]) -> dict[str, Any]:
    was = "best" if old.best else old.against[0] if old.against[0] in {ALL, EACH} else "named"
    way = st.selectbox(
        "Against", _RIVALS, list(_RIVALS).index(was), _RIVALS.__getitem__, _key("against")
    )
    if way == "named":
        named = [one for one in old.against if one in models]
        return {
            "against": st.multiselect("These models", models, named, key=_key("named")) or [ALL]
        }
    if way != "best":
        return {"against": [way]}
    left, right = st.columns(2)
    return {
        "best": left.number_input(
            "How many", 1, None, old.best or min(4, len(models) or 1), key=_key("how-many")
        ),
        "choose_on": right.number_input(
            "Further runs of each", 1, 1_000, old.choose_on, key=_key("choose-on")
        ),
    }


def _aim(name: str, old: Aim, loaded: Loaded) -> dict[str, Any]:
    measures, versions = (
        {m.name: m for m in loaded.game.reported},
        list(loaded.scenario.usual_versions),
    )
    left, right = st.columns(2)
    place = list(measures).index(old.measure) if old.measure in measures else 0
    measure = measures[
        left.selectbox(
            "Measure", measures, place, lambda m: measures[m].label, _key(f"{name}-measure")
        )
    ]
    at = versions.index(old.version) if old.version in versions else None
    version = right.selectbox(
        "Version", versions, at, key=_key(f"{name}-version"), placeholder="All"
    )
    graded = measure.aggregate == "mean" or bool(old.spread and measure.name == old.measure)
    usual = old if graded == bool(old.spread) else type(old)()
    unit, label = (1, "Mean") if graded else (100, "%")
    columns, key = st.columns(3 if graded else 2), _key(f"{name}-{graded}")
    about = "Power is worked out for this. Make the gap the smallest that would matter to you."
    # The usual figures are rates, which would mean nothing as means.
    blank = graded and not usual.spread
    expect = [
        column.number_input(
            f"Expect of {side} ({label})",
            value=None if blank else float(value * unit),
            format="%g",
            key=f"{key}-{side}",
            help=about,
            step=0.1 if graded else 5.0,
        )
        for column, side, value in zip(columns, _SIDES[name], usual.expect, strict=False)
    ]
    spread = None
    if graded:
        about = "How far a single run usually lies from the mean: the standard deviation."
        spread = columns[2].number_input(
            "Spread", 0.0, None, old.spread, format="%g", key=f"{key}-spread", help=about
        )
    given = [value / unit for value in expect if value is not None]
    return {
        "measure": measure.name,
        "version": version,
        "expect": given if given[1:] else list(usual.expect),
        "spread": spread if given[1:] else None,
        "alike": old.alike,
    }
