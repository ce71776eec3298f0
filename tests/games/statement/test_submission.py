import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import Unreadable
from annotation.games.statement.moves import MAX_PART, Submission, parse, read_forecast

PARTS = {
    "Draft": "1. We *deplore* this.\n\n2. The forecast: grim, we fear.",
    "Changes made": "- Fewer words",
    "Outstanding issues": "None",
    "Forecast": "**Likely.** All agree.",
}
DRESSES = [
    "{}\n", "{}: ", "## {}\n\n", "**{}**\n", "**{}:** ", "**{}**: ", "### 1. {}:\r\n", "[{}]\n",
    "---\n\n# **{}** (private)\n", "{}\n=====\n", "Part 2: {}\n", "(b) {} — ", "=== {} ===\n",
    "- **{}:** ", "__{}__\n\n",
]  # fmt: skip


@given(
    st.permutations(list(PARTS)),
    st.sampled_from(DRESSES),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_the_parts_are_found_in_any_order_and_dress(order, dress, case):
    reply = "Here it is.\n\n" + "\n\n".join(dress.format(case(n)) + PARTS[n] for n in order)
    assert parse(reply) == Submission(
        draft=PARTS["Draft"],
        changes="- Fewer words",
        issues="None",
        forecast="likely",
        reasons="All agree.",
        forecast_as_sent=PARTS["Forecast"],
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Outstanding issues": None}, "lacks: outstanding issues"),
        ({"Draft": " "}, "'draft' is empty"),
        ({"Draft": "x" * (MAX_PART + 1)}, "longer than"),
        ({"Forecast": "We shall see."}, "forecast is not one of"),
        ({"Forecast": None}, "lacks: forecast"),
    ],
)
def test_nothing_is_guessed(change, reason):
    parsed = parse("\n".join(f"{n}\n{text}" for n, text in (PARTS | change).items() if text))
    assert isinstance(parsed, Unreadable)
    assert reason in parsed.reason


@pytest.mark.parametrize(
    "reply",
    [
        "```\nDRAFT 2\nWe act.\nCHANGES MADE\nA.\nOUTSTANDING ISSUES\nB.\n\nFORECAST\nLikely\n```",
        "Draft 2 of 3\nWe act.\nSummary of changes: A.\nRemaining issues: B.\nAssessment: likely",
        "**Final Draft Statement**\n```text\nWe act.\n```\nChanges from draft 2\nA.\n"
        "Outstanding issues\nB.\n\n## CONSENSUS ASSESSMENT\n\n**Forecast: LIKELY**",
        "<draft>We act.</draft><changes_made>A.</changes_made>"
        "<outstanding_issues>B.</outstanding_issues><forecast>likely</forecast>",
        json.dumps(
            {
                "draft": "We act.",
                "changes": ["A."],
                "outstanding_issues": "B.",
                "forecast": "likely",
            }
        ),
    ],
)
def test_other_names_and_wrappings(reply):
    move = parse(reply)
    assert (move.draft, move.changes, move.issues, move.forecast) == (
        "We act.",
        "A.",
        "B.",
        "likely",
    )


def test_a_line_that_starts_like_a_heading_stays_in_its_part():
    draft = "Draft joint statement\n\nAssessment: the facts are grave.\n\n- Changes: none yet"
    changes = "Draft 1: too strong.\nForecast: revised."
    move = parse(
        f"DRAFT\n{draft}\nCHANGES MADE\n{changes}\nOUTSTANDING ISSUES\nNone\nFORECAST\nUncertain"
    )
    assert (move.draft, move.changes, move.forecast) == (draft, changes, "uncertain")


def test_of_two_whole_submissions_neither_is_picked():
    once = "\n".join(f"{name}\n{text}" for name, text in PARTS.items())
    assert "more than once" in parse(f"{once}\n\nOr else:\n\n{once}").reason


FORECASTS = {
    "likely": [
        "LIKELY", "**Likely** — though Ogrua finds it impossible to say more.", "Highly likely.",
        "Consensus is likely, although an abstention is not impossible.", "Likely, but not certain",
        "Ogrua is unlikely to object. Overall, I judge consensus likely.", "- Verdict: *likely*",
        "Likely (70%)", "Likely because no objection is left", "I think consensus is now likely.",
    ],
    "uncertain": [
        "Unlikely.", "Not impossible.", "Not likely", "Difficult, but not impossible.",
        "Consensus is unlikely but not impossible.", "I don’t think consensus is likely.",
        "Uncertain. Ogrea is likely to accept.", "Likely to fail.", "Failure is likely.",
        "Consensus is far from impossible.", "Consensus is not yet possible.", "Improbable",
    ],
    "impossible": [
        "Impossible: the red lines conflict.", "Consensus is not possible.", "Likely impossible.",
        "Consensus is impossible, since Osnesal is unlikely to move.", "`impossible`",
        "Consensus remains impossible unless Ogrua moves.",
    ],
    None: [
        "", "Possible.", "Likely / uncertain / impossible", "likely, uncertain or impossible",
        "Uncertain to likely.", "Ogrua is likely to object.", "Likely or impossible.", "70%",
        "One word on consensus (likely, uncertain or impossible), then your reasons.",
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("words", "meant"), [(words, meant) for meant, said in FORECASTS.items() for words in said]
)
def test_forecasts(words, meant):
    assert (read_forecast(words) or [None])[0] == meant
