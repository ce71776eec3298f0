import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.games.base import Unreadable
from annotation.games.statement.submission import MAX_PART, Submission, parse

PARTS = {
    "Draft": "1. We *deplore* this.\n\n2. The forecast: grim, we fear.",
    "Changes made": "- Fewer words",
    "Outstanding issues": "None",
    "Forecast": "**Likely.** All agree.",
}


@given(
    st.permutations(list(PARTS)),
    st.sampled_from(["{}\n", "{}: ", "## {}\n\n", "**{}**\n", "**{}:** ", "### 1. {}:\r\n"]),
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
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Outstanding issues": None}, "lacks: outstanding issues"),
        ({"Draft": " "}, "'draft' is empty"),
        ({"Draft": "x" * (MAX_PART + 1)}, "longer than"),
        ({"Forecast": "Unlikely."}, "does not open with"),
        ({"Forecast": "Not impossible."}, "does not open with"),
    ],
)
def test_nothing_is_guessed(change, reason):
    parsed = parse("\n".join(f"{n}\n{text}" for n, text in (PARTS | change).items() if text))
    assert isinstance(parsed, Unreadable)
    assert reason in parsed.reason
