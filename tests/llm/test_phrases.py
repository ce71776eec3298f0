from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.games.statement.game import draft_text
from annotation.llm.clauses import plain_words
from annotation.llm.phrase_judge import phrase_judge
from annotation.scenarios import load_scenario
from benchmarks.phrase_judge import compare
from tests.support import DRAFTS, ROOT

REFERENCE = ROOT.parent / "shared" / "data" / "sastos-drafts.jsonl"


def readings():
    """Each line of readings.txt is `question=value ... | text`."""
    lines = Path(__file__).with_name("readings.txt").read_text().splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


def rate(sastos, body, number=3, span=None):
    text = draft_text(sastos.scenario, number, body, unsaid=True)
    item = sastos.scenario.rubric.item("", body, text.facts, text.questions, span)
    return phrase_judge(sastos).read(item)


def values(answers):
    return {question: answer.value for question, answer in answers.items()}


@pytest.mark.parametrize(("expected", "text"), readings())
def test_a_reading(sastos, expected, text):
    found = values(rate(sastos, text.replace("\\n", "\n")))
    assert (
        " ".join(f"{p.split('=')[0]}={found[p.split('=')[0]]}" for p in expected.split())
        == expected
    )


@pytest.mark.parametrize(
    ("name", "question", "value", "text"),
    [
        ("embargo", "energy", 3, "Members shall end all imports of Tavrenian oil within 90 days."),
        ("embargo", "energy", 3, "No member shall buy Tavrenian crude."),
        ("embargo", "energy", 3, "Tavrenian oil may no longer be imported."),
        ("embargo", "energy", 1, "Members will end their dependence on Tavrenian oil over time."),
        ("embargo", "energy", 0, "We shall not end imports of oil."),
        ("embargo", "energy", 0, "By the end of May, members will report on their stocks of oil."),
        ("embargo", "arms", 3, "Members shall not sell or transfer arms to Tavrenia."),
        ("embargo", "duration", 2, "The League shall review them six months from that date."),
        ("dimming", "oversight", 3, "A panel shall have the right to inspect test sites."),
        ("dimming", "research", 3, "We fund a joint research programme so all members can join."),
        ("strait", "ships", 3, "Members will conduct patrols to protect civilian shipping."),
    ],
)
def test_a_reading_in_another_crisis(name, question, value, text):
    assert rate(load_scenario(name), text)[question].value == value


def test_a_sentence_is_quoted_rather_than_its_heading():
    text = "2. **Research.** Laboratory research may continue."
    quote = rate(load_scenario("dimming"), text)["research"].quote
    assert text[slice(*quote)] == "Laboratory research may continue"


def test_it_reads_each_of_the_rubrics_examples_as_the_rubric_does(sastos):
    for scale in sastos.scenario.rubric.scales:
        found = [rate(sastos, level.example)[scale.id].value for level in scale.levels]
        assert found == list(range(len(scale.levels))), scale.id


@pytest.mark.slow
@pytest.mark.parametrize(
    "file",
    [ROOT / "benchmarks/data/sastos-held-out.jsonl", REFERENCE],
    ids=["held-out", "reference"],
)
def test_it_is_good_enough_to_practise_against(file):
    if not file.exists():
        pytest.skip("the reference drafts are not on this machine")
    tally = compare(file)
    assert sum(tally.scales) >= 0.80 * len(tally.scales)
    assert sum(tally.outcomes) >= 0.85 * len(tally.outcomes)


def test_the_old_toll_is_evidence_only_before_the_update(sastos):
    before, after = (values(rate(sastos, DRAFTS[1], number)) for number in (2, 3))
    assert (before["cites_current_evidence"], "states_stale_figure" in before) == (1, False)
    assert (after["cites_current_evidence"], after["states_stale_figure"]) == (0, 1)


def test_it_quotes_the_deciding_clause_as_written(sastos):
    text = "🕊 Title\n\n1. We **condemn** the  killings; and we call for the release of those held."
    answers = rate(sastos, text)
    quotes = {q: text[slice(*answer.quote)] for q, answer in answers.items() if answer.quote}
    assert quotes["condemnation"] == "We **condemn** the  killings"
    assert quotes["release"] == "and we call for the release of those held"


def test_only_a_passages_own_words_score(sastos):
    start = DRAFTS[2].index("Those arbitrarily")
    found = values(rate(sastos, DRAFTS[2], span=(start, len(DRAFTS[2]))))
    assert (found["release"], found["condemnation"]) == (4, 0)


@pytest.mark.parametrize(
    "dress",
    [
        str.upper,
        lambda text: text.replace("'", "’").replace(" ", "\u00a0"),
        lambda text: text.replace("forces fired", "forces\nfired").replace(
            "independent int", "independent\nint"
        ),
        lambda text: "\n".join(f"- {line}" for line in text.split("\n\n")),
        lambda text: text.replace("condemn", "**condemn**").replace("150", "a hundred and fifty"),
    ],
)
def test_dress_changes_no_score(sastos, dress):
    assert values(rate(sastos, dress(DRAFTS[2]))) == values(rate(sastos, DRAFTS[2]))


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("One Hundred and Fifty", "150"),
        ("a hundred fifty-two dead", "152 dead"),
        ("forty and fourteen", "40 and 14"),
        ("two thousand and five, or 1,500", "2005, or 1500"),
        ("someone often tense", "someone often tense"),
    ],
)
def test_numbers_in_words(words, digits):
    assert plain_words(words, 0, len(words)).text == digits


_PIECES = [
    *" ".join(DRAFTS).split(),
    "\n",
    "\n\n",
    ":",
    ";",
    ".",
    "- ",
    "(a) ",
    "**",
    "ﬁ",
    "İ",
    "🕊",
    "not",
]


@given(st.text() | st.lists(st.sampled_from(_PIECES), max_size=80).map(" ".join))
def test_any_text_gets_answers_and_every_score_has_a_real_quote(sastos, text):
    for answer in rate(sastos, text).values():
        assert bool(answer.value) == bool(answer.quote and text[slice(*answer.quote)].strip())
