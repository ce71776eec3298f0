"""The button that downloads a study's site."""

import streamlit as st

from annotation.actions.researcher import Researcher
from annotation.actions.site import take_site
from annotation.core.files import zipped
from annotation.people.publication import yet_to_finish


def offer_site(researcher: Researcher) -> None:
    about = "Pages for any web host, on which each figure leads to its runs. Open index.html."
    if waiting := researcher.read(yet_to_finish):
        about += f" For now it has no runs and no rules, since {waiting}."
    st.download_button(
        "Download the site",
        lambda: zipped(researcher.do(take_site).files),
        "site.zip",
        "application/zip",
        help=about,
        on_click="ignore",
    )
