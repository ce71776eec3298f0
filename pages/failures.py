"""The rules that runs broke, and the words that broke them."""

import streamlit as st

from annotation.analysis.findings import findings
from annotation.questions.wording import out_of
from annotation.reports import failures
from annotation.reports.blocks import Detail, Words
from annotation.reports.glossary import Glossary
from annotation.reports.methods import only_outputs
from annotation.web import blocks, figures, frame, markup

researcher = frame.desk()

st.title("The words that failed")
with st.spinner("Reading the runs"):
    found = researcher.read(findings)
figures.name_the_judge(researcher)
players = {
    one.label for league in found.leagues for one in league.players if one.kind != "practice"
}
player = st.selectbox(
    "Author" if only_outputs(found) else "Player",
    sorted(players),
    None,
    placeholder="All",
    width=420,
)
rules = researcher.read(failures.broken_rules, found, player)
blocks.show([Words(failures.summary(rules), "finding")])
if not rules:
    st.stop()

blocks.show(
    [Detail(f"Every rule, by {failures.writer_noun(rules)}", [failures.rules_table(rules)])]
)
named = {(one.rule, one.where): one for one in rules}
chosen = named[
    st.selectbox(
        "Rule", named, format_func=lambda key: f"{out_of(named[key].overall)} · {key[0]} ({key[1]})"
    )
]
markup.heading(chosen.rule)
markup.notes([Glossary(found.leagues).explain(f"{chosen.rule} {chosen.where}")])
blocks.show(failures.rule_blocks(chosen))
st.page_link("pages/runs.py", label="All its runs →", query_params={"rule": chosen.rule})
