"""The fields in which a research question asks for its settings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation.actions.researcher import Researcher
from annotation.actions.scenarios import scenario_labels
from annotation.llm.offered import eligible_judges, priced_models, with_price
from annotation.play.protocol import Protocol
from annotation.scenarios import Loaded
from annotation.web import markup, scenario_form


def scenarios_with(desk: Researcher, named: Iterable[str]) -> dict[str, str]:
    """Return labels by name for the playable scenarios, after any that a draft has `named`."""
    return {name: name for name in named} | desk.read(scenario_labels, playable=True)


@dataclass
class Fields:
    """The Streamlit implementation of the `Form` in which a research question asks for settings."""

    desk: Researcher
    #: Begins the key of each of its widgets.
    prefix: str
    protocol: Protocol
    loaded: Loaded
    case: str
    case_options: Mapping[str, Any]

    def choice(
        self, name: str, label: str, choices: Mapping[str, str], value: str | None, none: str = ""
    ) -> str | None:
        usual = None if none else 0
        place = list(choices).index(value) if value and value in choices else usual
        key = f"{self.prefix}-{name}"
        return st.selectbox(label, choices, place, choices.__getitem__, key, placeholder=none)

    def number(
        self,
        name: str,
        label: str,
        value: float | None,
        *,
        whole: bool = False,
        most: float | None = None,
        none: str = "",
        help: str = "",  # noqa: A002
    ) -> float | None:
        key = f"{self.prefix}-{name}"
        kind: Any = int if whole else float
        if none:  # A field can be emptied only if it began empty.
            st.session_state.setdefault(key, value)
        terms: dict[str, Any] = {
            "min_value": 1 if whole else None,
            "max_value": most and kind(most),
            "value": None if value is None or none else kind(value),
            "step": kind(1),
            "format": None if whole else "%g",
        }
        found: float | None = st.number_input(
            label, key=key, help=help or None, placeholder=none, **terms
        )
        return found

    def models(self, label: str, value: Sequence[str]) -> list[str]:
        models, key = self.protocol.models, f"{self.prefix}-players"
        named = [name for name in value if name in models]
        return st.multiselect(label, models, named, key=key, placeholder="All", wrap=True)

    def judges(self, label: str, value: Sequence[str]) -> list[str]:
        prices, named = priced_models(), (one.partition("@")[0] for one in self.protocol.judges)
        limit = min((prices[one] for one in named if one in prices), default=math.inf)
        cheaper = (one for one in eligible_judges(self.protocol.models) if prices[one] < limit)
        offered = dict.fromkeys([*value, *cheaper])
        return st.multiselect(
            label,
            offered,
            value,
            with_price,
            f"{self.prefix}-judges",
            placeholder="Choose, or type provider/model",
            accept_new_options=True,
            select_all=False,
            wrap=True,
        )

    def scenario(self, label: str, value: str | None) -> str | None:
        labels = scenarios_with(self.desk, [value] if value else [])
        return self.choice("scenario", label, labels, value, "The same one")

    def options(self, scenario: str, value: Mapping[str, Any]) -> dict[str, Any]:
        return scenario_form.choose_options(scenario, value, f"{self.prefix}-options")

    def note(self, words: str) -> None:
        markup.paragraph(words)

    def row(self) -> DeltaGenerator:
        return st.container(horizontal=True, vertical_alignment="bottom")
