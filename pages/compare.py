"""Any two conditions against each other."""

from dataclasses import replace

import streamlit as st

from annotation.analysis.conditions import compare, natural_pairs
from annotation.analysis.findings import findings
from annotation.questions.contrasts import compared_intervals
from annotation.reports.comparison.contrasts import compared_blocks
from annotation.reports.comparison.exhibits import interval_chart
from annotation.web import blocks, frame

st.title("Compare two conditions")
with st.spinner("Working out the figures"):
    found = frame.desk().read(findings)
named = {one.key: one for one in found.conditions}
if len(named) < 2:
    st.write(
        "It takes finished runs under two conditions. Under Run the models, play them with an "
        "option, in another scenario or a disguise, or have another judge score them."
    )
    st.stop()

usual = next(iter(natural_pairs(found)), found.conditions[1::-1])
first, second = (
    named[st.selectbox(label, named, list(named).index(one.key), lambda key: named[key].title)]
    for label, one in zip(("First", "Second"), usual, strict=True)
)
with st.container(horizontal=True):
    labels = {one.name: one.label for one in first.measures}
    measure = st.selectbox("Measure", labels, format_func=labels.__getitem__, width=340)
    shared = [version for version in first.versions if version in second.versions]
    version = st.selectbox("Version", shared, None, placeholder="All that both have", width=340)
compared = compare(first, second, measure, version)
finding, _, table = compared_blocks(compared)
blocks.show(
    [finding, replace(interval_chart(compared_intervals(compared)), repeats=True), table]
    if compared.players
    else [finding]
)
